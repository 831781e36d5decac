"""Conditions, formulas and strategies that several of the paper's bounds share."""

from __future__ import annotations

from fractions import Fraction

from hypothesis import strategies as st

SAMPLES = "ell integer, ell >= 1"
TYPE = "T >= 1, 1 < p <= 2"
TYPES = st.sampled_from([Fraction(3, 2), Fraction(2), Fraction(5, 4), Fraction(4, 3), Fraction(7, 4)])
DECAYS = st.sampled_from([Fraction(2), Fraction(3), Fraction(3, 2), Fraction(5), Fraction(10)])


def hilbert_entropy(r: str, Delta: str) -> str:
    """Theorem 6."""
    return f"(sqrt(ell)*{r}/{Delta} + 1)*(1 + log(ell + 1))".replace("*1/", "/")


def banach_entropy(eta: str, gamma: str, Delta: str) -> str:
    """Theorem 7."""
    return f"({eta}^(-{eta})*(1 - {eta})^({eta} - 1)*(ell/log(ell + 1)*(3*T*r/{Delta})^{gamma})^{eta} + 64)*log(ell + 1)"


def sample_sizes(least_digits: int, most_digits: int) -> st.SearchStrategy[int]:
    """Round numbers, spread evenly over their numbers of digits."""
    return st.builds(lambda digit, zeros: digit * 10**zeros, st.integers(1, 9), st.integers(least_digits - 1, most_digits - 1))


def short_below(value: float) -> Fraction:
    """A number of six digits, a little below a positive float."""
    return Fraction(f"{value * (1 - 1e-5):.5e}")
