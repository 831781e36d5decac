"""Proof search. Every move is spelt out in kernel rules, and a proof counts only once the kernel has replayed it."""

from .attempt import Attempt, ProofSearch, levels_within

__all__ = ["Attempt", "ProofSearch", "levels_within"]
