"""Claims up to a constant: the search for an explicit constant with a proof, or for a path along which the ratio is unbounded."""

from .rate_search import LEVELS, RateSearch

__all__ = ["LEVELS", "RateSearch"]
