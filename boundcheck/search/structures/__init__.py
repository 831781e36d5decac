"""Proofs of claims about sequences, random variables, vectors, matrices and functions."""
