"""Closed intervals with exact, possibly infinite ends. Arb is used at the ends only, since wide balls lose signs.

One contract: a result holds the value at every choice of arguments at which the operation is defined.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction

from flint import arb, ctx, fmpq

from .signs import NEGATIVE, NOUGHT, POSITIVE

BITS = 128
INFINITY, MINUS_INFINITY, NIL, UNIT = arb.pos_inf(), arb.neg_inf(), arb(0), arb(1)
_precision_lock = threading.RLock()


@contextmanager
def precision(bits: int = BITS) -> Iterator[None]:
    """Arb's precision is process-wide, so one thread at a time works in the kernel."""
    with _precision_lock, ctx.workprec(bits):
        yield


def down(ball: arb) -> arb:
    end = ball.lower()
    return end if end.is_finite() else MINUS_INFINITY


def up(ball: arb) -> arb:
    end = ball.upper()
    return end if end.is_finite() else INFINITY


def fraction(end: arb) -> Fraction:
    """The exact value of a finite end of moderate size."""
    mantissa, exponent = map(int, end.man_exp())
    if abs(exponent) > 100_000:
        raise OverflowError("too large or too small to write out")
    return Fraction(mantissa) * Fraction(2) ** exponent


def _product(a: arb, b: arb) -> arb:
    # An infinite end stands for large finite values, so 0 times it is 0.
    return NIL if a.is_zero() or b.is_zero() else a * b


class Interval:
    __slots__ = ("lo", "hi")

    def __init__(self, lo: arb, hi: arb) -> None:
        self.lo, self.hi = lo, hi

    @staticmethod
    def of(value: arb | Fraction | int) -> Interval:
        ball = arb(value) if isinstance(value, arb | int) else arb(fmpq(value.numerator, value.denominator))
        return Interval(down(ball), up(ball))

    def __repr__(self) -> str:
        return f"[{float(self.lo)}, {float(self.hi)}]"

    @property
    def ball(self) -> arb:
        return self.lo.union(self.hi)

    @property
    def is_finite(self) -> bool:
        return self.lo.is_finite() and self.hi.is_finite()

    @property
    def is_point(self) -> bool:
        return self.lo == self.hi

    @property
    def may_hold_integer(self) -> bool:
        # Arb's floor of an infinite end is nan, with which every comparison is false.
        return not self.is_finite or not self.hi.floor() < self.lo

    @property
    def signs(self) -> int:
        below = NEGATIVE if self.lo < NIL else 0
        at_nil = NOUGHT if self.lo <= NIL <= self.hi else 0
        above = POSITIVE if self.hi > NIL else 0
        return below | at_nil | above

    def meet(self, other: Interval) -> Interval:
        """The common part. Where there is none, no value has to be held, and either interval will do."""
        lo, hi = max(self.lo, other.lo), min(self.hi, other.hi)
        return Interval(lo, hi) if lo <= hi else other

    def hull(self, other: Interval) -> Interval:
        return Interval(min(self.lo, other.lo), max(self.hi, other.hi))

    def __neg__(self) -> Interval:
        return Interval(self.hi.neg(True), self.lo.neg(True))

    def __abs__(self) -> Interval:
        return self if self.lo >= NIL else -self if self.hi <= NIL else Interval(NIL, max(self.lo.neg(True), self.hi))

    def __add__(self, other: Interval) -> Interval:
        return Interval(down(self.lo + other.lo), up(self.hi + other.hi))

    def __sub__(self, other: Interval) -> Interval:
        return Interval(down(self.lo - other.hi), up(self.hi - other.lo))

    def __mul__(self, other: Interval) -> Interval:
        a, b, c, d = self.lo, self.hi, other.lo, other.hi
        if a >= NIL:
            return Interval(down(_product(a if c >= NIL else b, c)), up(_product(b if d >= NIL else a, d)))
        if b <= NIL:
            return Interval(down(_product(a if d >= NIL else b, d)), up(_product(b if c >= NIL else a, c)))
        if c >= NIL or d <= NIL:
            return other * self
        return Interval(min(down(a * d), down(b * c)), max(up(a * c), up(b * d)))

    def __truediv__(self, other: Interval) -> Interval:
        if other.lo < NIL < other.hi or other.lo == other.hi == NIL:
            return WHOLE
        if other.hi <= NIL:
            return -self / -other
        if self.is_point and other.is_point:
            return Interval.of(self.lo / other.lo)
        return self * Interval(down(UNIT / other.hi) if other.hi.is_finite() else NIL, up(UNIT / other.lo))

    def __pow__(self, exponent: Interval) -> Interval:
        if exponent.is_point and exponent.lo.is_integer() and abs(exponent.lo) < 2**256:
            return self._whole_power(int(exponent.lo.unique_fmpz()))
        size = (abs(self).log() * exponent).exp() if not abs(self).hi.is_zero() else Interval(NIL, UNIT)
        # A negative base has a power only at an integer exponent, of either parity.
        return size.hull(-size) if self.lo < NIL and exponent.may_hold_integer else size

    def _whole_power(self, n: int) -> Interval:
        if n <= 0:
            return Interval(UNIT, UNIT) if n == 0 else Interval(UNIT, UNIT) / self._whole_power(-n)
        if n % 2:
            return self.rising(lambda x: x**n, WHOLE)
        return abs(self).rising(lambda x: x**n, HALF_LINE)

    def exp(self) -> Interval:
        # Arb gives up on astronomical arguments; the value at a tamer one still bounds that end.
        limit = arb(2) ** ctx.prec
        tame = Interval(min(self.lo, limit), max(self.hi, -limit))
        return tame.rising(arb.exp, HALF_LINE)

    def log(self) -> Interval:
        return self.rising(arb.log, WHOLE, HALF_LINE)

    def rising(self, function: Callable[[arb], arb], values: Interval, domain: Interval | None = None) -> Interval:
        """The image under a function that never falls on `domain`, and stays within `values`."""
        inside = self if domain is None else self.meet(domain)
        at_lo = function(inside.lo) if inside.lo.is_finite() else arb.nan()
        at_hi = arb.nan() if not inside.hi.is_finite() else at_lo if inside.is_point else function(inside.hi)
        return Interval(max(down(at_lo), values.lo), min(up(at_hi), values.hi))


WHOLE = Interval(MINUS_INFINITY, INFINITY)
HALF_LINE = Interval(NIL, INFINITY)
