"""Proofs that take instances of given lemmas."""
