"""The simplest fraction in a range: for witnesses, for cuts in a proof, and for the ends of an answer."""

from __future__ import annotations

from fractions import Fraction


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator in [low, high], by continued fractions.

    >>> simplest_between(Fraction("3.14"), Fraction("3.15"))
    Fraction(22, 7)
    """
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    a, b, c, d = low.numerator, low.denominator, high.numerator, high.denominator
    top, bottom, top_before, bottom_before = 1, 0, 0, 1
    while -(-a // b) * d > c:
        whole = a // b
        top, bottom, top_before, bottom_before = whole * top + top_before, whole * bottom + bottom_before, top, bottom
        a, b, c, d = d, c - whole * d, b, a - whole * b
    whole = -(-a // b)
    return Fraction(whole * top + top_before, whole * bottom + bottom_before)
