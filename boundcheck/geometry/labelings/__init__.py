"""Counting the labelings that a margin allows."""
