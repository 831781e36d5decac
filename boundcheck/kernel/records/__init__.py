"""What is trusted of each function, binder and classical fact, and the intervals and signs that say it."""
