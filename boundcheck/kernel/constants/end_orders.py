"""How large a term is for all 0 < h <= delta: an interval times h^a*L^b, where L = log(1/h) > 1. This settles a singular end."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from ...terms import ZERO, Declined, Term, apply, relations_of, var
from ..evident.context import context_of
from ..evident.derivative import slope
from ..evident.enclosure import Enclosure
from ..records.atoms import ATOMS
from ..records.interval import NIL, UNIT, WHOLE, Interval, fraction
from ..records.signs import ALLOWED, within
from .closed_reals import need

H = var("h")
NEAREST = Fraction(1, 4)
#: What vanishes faster than every power is bounded by this one.
_FLAT = Fraction(12)
_0, _1, _ONE = Fraction(0), Fraction(1), Interval(UNIT, UNIT)


class Magnitude(NamedTuple):
    """The value lies in span*h^a*L^b, wherever there is one."""

    span: Interval
    a: Fraction = _0
    b: Fraction = _0

    def times(self, other: Magnitude) -> Magnitude:
        return Magnitude(self.span * other.span, self.a + other.a, self.b + other.b)

    def raised(self, exponent: Fraction) -> Magnitude:
        return Magnitude(self.span ** Interval.of(exponent), self.a * exponent, self.b * exponent)


def integral_near_zero(term: Term, delta: Fraction) -> Interval:
    """Over 0 < h <= delta <= NEAREST; the whole line if nothing is known. Raises NoValue if it certainly has no value."""
    if obstacle := context_of((H > 0, delta >= H)).obstacle(term):
        need(not obstacle.certain)
        return WHOLE
    end = _End(delta)
    try:
        span, a, b = found = end.magnitude(term)
    except Declined:
        return WHOLE
    if a > -1:
        power = a if b == 0 else (a - 1) / 2
        return end.rebased(found, power, _0) * end.delta ** Interval.of(power + 1) / Interval.of(power + 1)
    if a == -1 and b < -1:
        return span * end.logarithm ** Interval.of(b + 1) / Interval.of(-b - 1)
    # h^a*L^b has no integral here, so neither has a term that keeps its sign and is no smaller than a multiple of that.
    need(not abs(span).lo > NIL)
    return WHOLE


class _End:
    def __init__(self, delta: Fraction) -> None:
        self.delta = Interval.of(delta)
        self.logarithm = -self.delta.log()
        self.closed = Enclosure({H.name: Interval(NIL, self.delta.hi)})

    def values(self, a: Fraction, b: Fraction) -> Interval:
        """Those of h^a*L^b. For a > 0 it rises with h as long as a*L >= b, and has its maximum where a*L = b."""
        if a < 0 or (a == 0 and b > 0):
            return _ONE / self.values(-a, -b)
        if a == b == 0:
            return _ONE
        if a == 0 or (Interval.of(a) * self.logarithm).lo >= Interval.of(b).hi:
            return Interval(NIL, (self.delta ** Interval.of(a) * self.logarithm ** Interval.of(b)).hi)
        return Interval(NIL, (Interval.of(b / a) ** Interval.of(b) * Interval.of(-b).exp()).hi)

    def rebased(self, size: Magnitude, a: Fraction = _0, b: Fraction = _0) -> Interval:
        """Holds the value over h^a*L^b."""
        return size.span * self.values(size.a - a, size.b - b)

    def magnitude(self, term: Term) -> Magnitude:
        if term is H:
            return Magnitude(_ONE, _1)
        if term.op in ("piecewise", "indicator"):
            branch, test, otherwise = term.args if term.op == "piecewise" else (ZERO + 1, term.args[0], ZERO)
            return self.magnitude(branch if self._holds(test) else otherwise)
        if term.is_scalar and not term.variables:
            span = self.closed(term)
            return Magnitude(span, _FLAT if abs(span).hi.is_zero() else _0)
        if term.op not in ATOMS:
            raise Declined(f"the size of {term.op} is not known")
        if term.op not in ("mul", "div", "neg", "pow", "sqrt", "abs") and self._vanishes(term):
            return Magnitude(self.closed(slope(term, H.name)), _1)  # The mean value theorem.
        return self._by_operation(term)

    def _vanishes(self, term: Term) -> bool:
        """Whether it is 0 at h = 0, and has a slope from there to delta."""
        try:
            is_smooth = self.closed.is_total(term) and self.closed.is_total(slope(term, H.name))
        except Declined:
            return False
        return is_smooth and context_of().shows(term.subs({H.name: 0}).eq(0))

    def _holds(self, test: Term) -> bool:
        (relation,) = relations_of(test) or []
        signs = self.magnitude(relation.gap).span.signs
        if signs & ALLOWED[relation.op] and not within(signs, ALLOWED[relation.op]):
            raise Declined("a test may change near the end")
        return within(signs, ALLOWED[relation.op])

    def _by_operation(self, term: Term) -> Magnitude:
        op, (x, *others) = term.op, term.args
        if op in ("mul", "div", "exp"):
            return self._product(term)
        if op in ("min", "max") and len(others) == 1:
            return self.magnitude(x if self._holds(apply("<=" if op == "min" else ">=", x, *others)) else others[0])
        sizes = [self.magnitude(argument) for argument in term.args]
        if op in ("add", "sub", "neg", "abs"):
            _, a, b = min(sizes, key=lambda size: (size.a, -size.b))
            return Magnitude(ATOMS[op].enclose(*(self.rebased(size, a, b) for size in sizes)), a, b)
        if op == "sqrt":
            return sizes[0].raised(_1 / 2)
        if op == "pow" and not (exponent := context_of((H > 0,)).form(others[0])).powers and exponent.coefficient:
            return sizes[0].raised(Fraction(exponent.coefficient))
        if op == "pow" and sizes[0].span.lo > NIL:
            return self._exponential(self._logarithm(sizes[0]).times(sizes[1]))
        if op == "log" and not others:
            return self._logarithm(sizes[0])
        if op == "erfc" and sizes[0].span.lo >= NIL:
            return Magnitude(Interval(NIL, UNIT)).times(self.magnitude(apply("exp", -(x**2))))
        return Magnitude(ATOMS[op].enclose(*map(self.rebased, sizes)))

    def _product(self, term: Term) -> Magnitude:
        """Exponentials are joined first, since one may outweigh another."""
        factors = _factors(term, 1)
        sizes = [self.magnitude(factor).raised(Fraction(sign)) for factor, sign in factors if factor.op != "exp"]
        if exponents := [sign * factor.args[0] for factor, sign in factors if factor.op == "exp"]:
            sizes.append(self._exponential(self.magnitude(reduce(Term.__add__, exponents))))
        return reduce(Magnitude.times, sizes)

    def _logarithm(self, size: Magnitude) -> Magnitude:
        """log(s*h^a*L^b) = log(s) - a*L + b*log(L), and 0 < log(L) < sqrt(L)."""
        span, a, b = size
        if a == b == 0:
            return Magnitude(span.log())
        rest = span.log() * self.values(_0, -_1) + Interval.of(b) * self.values(_0, -_1 / 2)
        return Magnitude(Interval.of(-a) + rest, _0, _1)

    def _exponential(self, size: Magnitude) -> Magnitude:
        span, a, b = size
        if a < 0 <= b and span.hi < NIL:
            # With y = h^a and c = -span.hi, the value over h^FLAT is at most exp(-c*y)*y^m, which falls once c*y >= m.
            c, m, least = -Interval(span.hi, span.hi), Interval.of(_FLAT / -a), self.delta ** Interval.of(a)
            y = least if (c * least).lo >= m.hi else m / c
            return Magnitude(Interval(NIL, ((-c * y).exp() * y**m).hi), _FLAT)
        if a < 0 <= b and span.lo > NIL:
            return self._exponential(Magnitude(-span, a, b)).raised(-_1)
        if (a, b) == (0, 1) and span.hi.is_finite():
            # exp(c*L) = h^-c, which grows with c.
            return Magnitude(Interval(NIL, UNIT), -Fraction(math.ceil(fraction(span.hi) * 1024), 1024))
        return Magnitude(self.rebased(size).exp())


def _factors(term: Term, sign: int) -> list[tuple[Term, int]]:
    if term.op not in ("mul", "div"):
        return [(term, sign)]
    return _factors(term.args[0], sign) + _factors(term.args[1], sign if term.op == "mul" else -sign)
