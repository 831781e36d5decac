"""Sums and products at a point: term by term when short, and estimated by the Euler-Maclaurin formula when long or infinite."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from flint import arb, ctx

from ..terms import OO, Term
from .evaluator import HALF, ONE, ZERO, Point, TooHard, Undefined, fraction

if TYPE_CHECKING:
    from .evaluator import Evaluator

#: Partial sums that depend on no other variable are kept, so they may run this many times further.
KEPT_FURTHER = 100
#: So many terms at each end of a long sum are added as they are.
_HEAD = 48
_ERROR = arb(2) ** -34
_ROUGH = ("floor", "ceil", "sin", "cos", "tan", "sum", "prod")
Summand = Callable[[arb], arb]


class Sums:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        #: The most terms that are added one by one, and whether longer finite sums are estimated.
        self.longest, self.estimating = 100, False
        self._partial: dict[tuple[Term, int, int], list[arb]] = {}

    def value(self, term: Term, point: Point) -> arb:
        body, index, first, last = term.args
        inner = dict(point)

        def summand(position: arb) -> arb:
            inner[index.name] = position
            return self.evaluator.value(body, inner)

        start = self._end(first, point)
        if last is OO:
            return self._estimate(term, summand, start, None)
        count = max(0, self._end(last, point) - start + 1)
        is_kept = body.variables <= {index.name} and not first.variables and self.evaluator.bits <= 256
        if count > self.longest * (KEPT_FURTHER if is_kept else 1):
            if not self.estimating:
                raise TooHard
            return self._estimate(term, summand, start, start + count - 1)
        empty, combine = (ZERO, operator.add) if term.op == "sum" else (ONE, operator.mul)
        partial = self._partial.setdefault((term, start, self.evaluator.bits), [empty]) if is_kept else [empty]
        for position in range(start + len(partial) - 1, start + count):
            partial.append(combine(partial[-1], summand(arb(position))))
        return partial[count]

    def _end(self, end: Term, point: Point) -> int:
        integer = self.evaluator.whole(self.evaluator.value(end, point))
        if integer is None:
            raise Undefined
        return int(fraction(integer))

    def _estimate(self, term: Term, summand: Summand, start: int, stop: int | None) -> arb:
        """The ball's radius is a guess, and no precision narrows it."""
        self.evaluator.rough = True
        if self.evaluator.bits > 256 or (stop is not None and stop - start > 2**200):
            raise TooHard
        if term.op == "prod":
            return self._long_sum(term, lambda position: summand(position).log(), start, stop).exp()
        return self._long_sum(term, summand, start, stop)

    def _long_sum(self, term: Term, summand: Summand, start: int, stop: int | None) -> arb:
        head = [summand(arb(start + offset)) for offset in range(_HEAD)]
        total = sum(head, ZERO)
        if stop is None and all(a * b < 0 for a, b in zip(head[-16:], head[-15:], strict=False)):
            return self._alternating(summand, start, head)
        if stop is None and max(abs(value.mid()) for value in head[-8:]) < abs(total) * _ERROR**2:
            return total * arb(1, _ERROR)
        if any(part.op in _ROUGH and term.args[1].name in part.variables for part in term.args[0].subterms()):
            raise TooHard
        try:
            if stop is None:
                total += self._tail(lambda distance: summand(start + distance), None)
            else:
                half = arb(stop - start) * HALF
                total += sum((summand(arb(stop - offset)) for offset in range(_HEAD)), ZERO)
                total += self._tail(lambda distance: summand(start + distance), half)
                total += self._tail(lambda distance: summand(stop - distance), half)
        except Undefined:  # Between two integers, which says nothing of the sum.
            raise TooHard from None
        return self._converged(total) * arb(1, _ERROR)

    def _converged(self, total: arb) -> arb:
        if total.is_nan():
            raise TooHard
        if not total.is_finite():
            self.evaluator.tied = True  # Only the kernel can tell whether it diverges.
            raise Undefined
        return total

    def _alternating(self, summand: Summand, start: int, head: list[arb]) -> arb:
        """Euler's method: average the last partial sums again and again."""
        if abs(summand(arb(start + 2**40))) * 2 > abs(head[-1]):
            return self._converged(arb.pos_inf())
        partial = [sum(head[:count], ZERO) for count in range(_HEAD - 15, _HEAD + 1)]
        while len(partial) > 1:
            partial = [(a + b) * HALF for a, b in zip(partial, partial[1:], strict=False)]
        return partial[0] * arb(1, _ERROR)

    def _tail(self, f: Summand, end: arb | None) -> arb:
        """f(48) + f(49) + ... as an integral from 47.5 to `end`, in the variable log(i), with the midpoint correction."""
        near = [f(arb(_HEAD + offset)) for offset in range(-2, 2)]
        total = (near[2] - near[1]) / 24 - (near[3] - 3 * near[2] + 3 * near[1] - near[0]) * 17 / 5760
        low, width = (_HEAD - HALF).log().mid(), ONE
        for _ in range(36):
            high = low + width if end is None else min(low + width, end.log().mid())
            piece = _integral(lambda u: f(u.exp().mid()) * u.exp(), low, high, abs(total.mid()))
            total += piece
            if not total.is_finite():
                raise TooHard
            if (end is not None and high == end.log().mid()) or (end is None and abs(piece) <= abs(total) * _ERROR / 16):
                return total
            if end is None and low > 4096 and abs(piece) > abs(total) * (1 - _ERROR):
                break
            low, width = high, width * 2
        return arb.pos_inf()


def _integral(f: Summand, low: arb, high: arb, scale: arb) -> arb:
    """Gauss-Legendre quadrature, halving the range where the halves disagree with the whole."""

    def rule(a: arb, b: arb) -> arb:
        middle, radius = (a + b) * HALF, (b - a) * HALF
        return (sum((weight * f((middle + radius * node).mid()) for node, weight in _nodes()), ZERO) * radius).mid()

    total, pending = ZERO, [(low, high, rule(low, high))]
    for _ in range(12):
        a, b, whole = pending.pop(0)
        middle = ((a + b) * HALF).mid()
        left, right = rule(a, middle), rule(middle, b)
        if abs(left + right - whole) > (scale + abs(whole)) * _ERROR:
            pending += [(a, middle, left), (middle, b, right)]
        else:
            total += left + right
        if not pending:
            break
    return sum((whole for _, _, whole in pending), total)


@cache
def _nodes() -> list[tuple[arb, arb]]:
    with ctx.workprec(64):
        return [arb.legendre_p_root(7, k, weight=True) for k in range(7)]
