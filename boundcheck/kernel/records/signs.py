"""Sets of possible signs, as three bits. The empty set is the sign of a term at no point at all."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction

NEGATIVE, NOUGHT, POSITIVE = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE, ANY = 3, 5, 6, 7
#: The signs of a relation's gap at which the relation is true.
ALLOWED = {"<": POSITIVE, ">": POSITIVE, "<=": NONNEGATIVE, ">=": NONNEGATIVE, "==": NOUGHT, "!=": NONZERO}


def within(signs: int, allowed: int) -> bool:
    return not signs & ~allowed


def decided(signs: int) -> bool:
    return signs in (0, NEGATIVE, NOUGHT, POSITIVE)


def of_number(value: Fraction | int) -> int:
    if not value:
        return NOUGHT
    return POSITIVE if value.numerator > 0 else NEGATIVE


def negate(signs: int) -> int:
    return signs & NOUGHT | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def times(a: int, b: int) -> int:
    return (b if a & POSITIVE else 0) | (negate(b) if a & NEGATIVE else 0) | (NOUGHT if a & NOUGHT and b else 0)


def plus(a: int, b: int) -> int:
    if a & negate(b) & NONZERO:
        return ANY
    return (a | b) & NONZERO | a & b & NOUGHT


def extreme(pick: Callable[[Iterable[int]], int], each: list[int]) -> int:
    """The signs of a min or a max. The three bits are in the order of the numbers that they stand for."""
    possible = [[sign for sign in (NEGATIVE, NOUGHT, POSITIVE) if sign & signs] or [NOUGHT] for signs in each]
    lowest, highest = pick(map(min, possible)), pick(map(max, possible))
    return sum(sign for sign in (NEGATIVE, NOUGHT, POSITIVE) if lowest <= sign <= highest)


def raised(signs: int, exponent: Fraction | int) -> int:
    """The signs of a power with a rational exponent, where it is defined."""
    if exponent == 0:
        return POSITIVE
    if exponent.denominator != 1:
        signs &= NONNEGATIVE
    elif exponent.numerator % 2 == 0:
        signs = (signs | negate(signs)) & NONNEGATIVE
    return signs & NONZERO if exponent < 0 else signs
