"""The algebra of vectors and matrices, and the classical theorems about them and about unknown functions."""
