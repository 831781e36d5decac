"""Lists of conditions as domains."""
