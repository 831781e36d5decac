"""What an entry is (a Bound with its properties, a Lemma), finding entries in files, and running many."""
