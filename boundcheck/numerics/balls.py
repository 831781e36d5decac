"""Arb balls as the search uses them: points, conversions, and the judging of signs and ties."""

from __future__ import annotations

from fractions import Fraction

from flint import arb, fmpq

Point = dict[str, arb]

NIL, UNIT, HALF, NAN = arb(0), arb(1), arb(0.5), arb.nan()
#: A number with more bits before or after its point is never written out.
MAX_BITS = 30_000
NARROW = arb(2) ** -20


class Undefined(Exception):
    """The term has no value at the point."""


class Unsure(Exception):
    """More precision is needed."""


class TooHard(Exception):
    """No precision would help."""


def magnitude(x: arb) -> int:
    """About log2|x|; 0 for 0."""
    mantissa, exponent = x.mid().man_exp()
    return int(mantissa.bit_length() + exponent)


def fraction(x: arb | fmpq) -> Fraction:
    """A ball's midpoint, or a rational, as a Fraction."""
    if isinstance(x, arb):
        if not x.is_finite() or abs(magnitude(x)) > MAX_BITS:
            raise TooHard
        x = x.mid().fmpq()
    return Fraction(int(x.p), int(x.q))


def rational(x: Fraction | int) -> fmpq:
    return fmpq(x.numerator, x.denominator)


class Judge:
    """At the last precision that is tried, a ball around 0 is taken for an exact tie, which only the kernel can confirm."""

    def __init__(self) -> None:
        self.bits = 64
        #: Whether a ball around 0 is now taken for a tie, and whether that has happened.
        self.snapping = self.tied = False
        #: Whether a value was only estimated, so that more precision will not help.
        self.rough = False

    def sign(self, x: arb) -> int:
        if x > NIL:
            return 1
        if x < NIL:
            return -1
        if not x.is_zero():
            self._tie(x.is_finite())
        return 0

    def whole(self, x: arb) -> arb | None:
        """The integer that x is, if it is one."""
        if x.is_integer():
            return x
        if not x.contains_integer():
            return None
        self._tie(x.rad() < NARROW)
        return (x.mid() + HALF).floor()

    def _tie(self, plausible: bool) -> None:
        if self.rough:
            raise TooHard
        if not (self.snapping and plausible):
            raise Unsure
        self.tied = True
