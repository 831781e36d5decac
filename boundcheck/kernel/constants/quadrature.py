"""An enclosure of an integral without parameters, or the certainty that it has no value.

Each integral is a sum of integrals over 0 < h <= 1 that can be singular at h = 0 alone. The panel with the widest enclosure is
halved until their sum is narrow. A panel counts only if the integrand is shown to have a value all over it.
"""

from __future__ import annotations

import heapq
import math
from contextlib import suppress
from fractions import Fraction
from itertools import count

from ...terms import OO, ZERO, Declined, Term, apply, num, relations_of
from ..evident.context import context_of
from ..evident.derivative import slope
from ..evident.enclosure import Enclosure
from ..records.interval import NIL, WHOLE, Interval
from ..records.signs import ALLOWED, within
from .closed_reals import need
from .end_orders import NEAREST, H, integral_near_zero

MOST_PANELS, _MOST_CASES = 500, 64


def enclose_integral(body: Term, x: Term, first: Term, last: Term, tolerance: float) -> Interval:
    """Raises NoValue if it certainly diverges, or if the integrand has no value on a whole interval."""
    if not body.variables <= {x.name} or first.variables or last.variables:
        raise Declined("an integral has a parameter")
    order = count()
    panels: list[tuple[float, Fraction, int, Term, Fraction, Fraction, Interval]] = []

    def add_panel(integrand: Term, low: Fraction, high: Fraction) -> None:
        span = _panel(integrand, low, high)
        width = float(span.hi - span.lo) if span.is_finite else math.inf
        heapq.heappush(panels, (-width, low - high, next(order), integrand, low, high, span))

    for path, speed in _paths(first, last):
        add_panel(body.subs({x.name: path}) * speed, Fraction(0), Fraction(1))
    while 0 < len(panels) < MOST_PANELS:
        width, size = -sum(panel[0] for panel in panels), sum(float(abs(panel[-1]).lo) for panel in panels)
        if width <= tolerance * size:
            break
        *_, integrand, low, high, _ = heapq.heappop(panels)
        add_panel(integrand, low, (low + high) / 2)
        add_panel(integrand, (low + high) / 2, high)
    return sum((panel[-1] for panel in panels), Interval(NIL, NIL))


def _paths(first: Term, last: Term) -> list[tuple[Term, Term]]:
    """Pairs (x(h), weight) such that the integral of f is the sum of the integrals of f(x(h))*weight."""
    if first in (OO, -OO):
        if first is last:
            raise Declined("both ends are the same infinity")
        backwards = [(path, -speed) for path, speed in _paths(ZERO if last in (OO, -OO) else last, first)]
        return backwards + (_paths(ZERO, last) if last in (OO, -OO) else [])
    if last in (OO, -OO):
        direction = num(1 if last is OO else -1)
        return [(first + direction * H, direction), (first + direction / H, direction / H**2)]
    if context_of().shows(first.eq(last)):
        return []
    if not context_of().shows(first.ne(last)):
        raise Declined("the ends may be equal")
    half = context_of().form((last - first) / 2).term
    return [(first + half * H, half), (last - half * H, half)]


def _panel(integrand: Term, low: Fraction, high: Fraction) -> Interval:
    """The whole line if nothing is known, not even that there is a value."""
    over = Enclosure({H.name: Interval.of(low).hull(Interval.of(high))})
    cases = _cases(integrand, over)
    if cases and all(map(over.is_total, cases)):
        values = over(cases[0])
        for case in cases[1:]:
            values = values.hull(over(case))
        crude = values * Interval.of(high - low)
        return crude.meet(_simpson(cases[0], low, high, over)) if len(cases) == 1 else crude
    if low == 0 and high <= NEAREST:
        return integral_near_zero(integrand, high)
    obstacle = context_of((low < H, high >= H)).obstacle(integrand)
    need(not (obstacle and obstacle.certain))
    return WHOLE


def _cases(term: Term, over: Enclosure) -> list[Term]:
    """Terms without `piecewise` or `indicator`, one of which is the term at each point. Empty if a test may have no value."""
    if term.is_scalar:
        return [term]
    if term.op == "indicator":
        return _cases(apply("piecewise", 1, term.args[0], 0), over)
    if term.op == "piecewise":
        branch, test, otherwise = term.args
        (relation,) = relations_of(test) or []
        gaps = _cases(relation.gap, over)
        if not gaps or not all(map(over.is_total, gaps)):
            return []
        may_hold = any(over(gap).signs & ALLOWED[relation.op] for gap in gaps)
        may_fail = not all(within(over(gap).signs, ALLOWED[relation.op]) for gap in gaps)
        taken = [_cases(part, over) for part, may in ((branch, may_hold), (otherwise, may_fail)) if may]
        return [case for cases in taken for case in cases] if all(taken) else []
    rows: list[tuple[Term, ...]] = [()]
    for argument in term.args:
        rows = [(*row, case) for case in _cases(argument, over) for row in rows]
    return [apply(term.op, *row) for row in rows] if len(rows) <= _MOST_CASES and not term.is_binder else []


def _simpson(term: Term, low: Fraction, high: Fraction, over: Enclosure) -> Interval:
    """Simpson's rule exceeds the integral by width^5/2880 times some value of the fourth derivative."""
    derivative, width = term, high - low
    with suppress(Declined):
        for _ in range(4):
            derivative = slope(derivative, H.name)
            if not over.is_total(derivative):
                return WHOLE
        left, middle, right = (Enclosure({H.name: Interval.of(h)})(term) for h in (low, low + width / 2, high))
        rule = Interval.of(width / 6) * (left + Interval.of(4) * middle + right)
        return rule - Interval.of(width**5 / 2880) * over(derivative)
    return WHOLE
