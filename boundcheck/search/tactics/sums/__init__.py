"""Tactics for sums and products of known terms."""
