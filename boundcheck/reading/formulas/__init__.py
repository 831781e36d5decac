"""Tokens as terms, by one grammar."""
