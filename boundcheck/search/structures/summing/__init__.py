"""Tactics for finite sums, products and extremes, and so for means and probabilities."""
