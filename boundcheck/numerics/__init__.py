"""Untrusted arithmetic on terms: values at points, simple numbers, roots, digits, and the count of steps."""
