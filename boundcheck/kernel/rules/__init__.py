"""The rules. Each takes a goal and returns what is left to prove, or raises."""
