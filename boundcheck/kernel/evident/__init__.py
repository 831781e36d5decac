"""What follows from hypotheses by a fixed computation, with no search."""
