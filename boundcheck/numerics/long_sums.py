"""Sums and products at a point: term by term when short, and estimated when long or infinite."""

from __future__ import annotations

import operator
from collections.abc import Callable
from enum import Enum
from functools import cache, reduce
from typing import NamedTuple

from flint import arb, ctx

from ..terms import OO, Term
from .balls import HALF, NIL, UNIT, Judge, Point, TooHard, Undefined, fraction
from .effort import spend

#: So many terms at each end of a long sum are added as they are, by the fine estimate and by the rough one.
_HEAD, _ROUGH_HEAD = 48, 8
_LONGEST_ROUGH = 2**50
_ERROR = arb(2) ** -34


class _Folding(NamedTuple):
    empty: arb
    combine: Callable[[arb, arb], arb]
    #: A value, combined with itself so many times.
    repeat: Callable[[arb, int], arb]
    #: To the scale on which values add up, and back.
    to_sum: Callable[[arb], arb]
    from_sum: Callable[[arb], arb]


FOLDS = {
    "sum": _Folding(NIL, operator.add, operator.mul, operator.pos, operator.pos),
    "prod": _Folding(UNIT, operator.mul, operator.pow, arb.log, arb.exp),
}
_UNEVEN = ("floor", "ceil", "sin", "cos", "tan", *FOLDS)
Summand = Callable[[arb], arb]


class Estimating(Enum):
    """What is done about a sum that is too long to add up."""

    #: It has no value.
    NONE = 0
    #: A series gets the fine estimate, and a finite sum no value.
    SERIES = 1
    #: By the Euler-Maclaurin formula, to about ten digits.
    FINE = 2
    #: In blocks that widen away from the ends: right within a small factor, which is enough to guess a rate.
    ROUGH = 3


class Sums:
    def __init__(self, judge: Judge, evaluate: Callable[[Term, Point], arb]) -> None:
        self.judge, self.evaluate = judge, evaluate
        #: The most terms that are added one by one.
        self.longest, self.estimate = 100, Estimating.SERIES
        #: Partial sums that depend on no other variable are kept, so they may run this many times further.
        self.kept_further = 100
        self.partial: dict[tuple[Term, int, int], list[arb]] = {}

    def value(self, term: Term, point: Point) -> arb:
        body, index, (first, last) = term.body, term.index, term.ends
        inner = dict(point)

        def summand(position: arb) -> arb:
            inner[index.name] = position
            return self.evaluate(body, inner)

        start = self._end(first, point)
        if last is OO:
            return self._estimated(term, summand, start, None)
        count = max(0, self._end(last, point) - start + 1)
        is_kept = body.variables <= {index.name} and not first.variables and self.judge.bits <= 256
        if count > self.longest * (self.kept_further if is_kept else 1):
            return self._estimated(term, summand, start, start + count - 1)
        empty, combine = FOLDS[term.op].empty, FOLDS[term.op].combine
        partial = self.partial.setdefault((term, start, self.judge.bits), [empty]) if is_kept else [empty]
        for position in range(start + len(partial) - 1, start + count):
            partial.append(combine(partial[-1], summand(arb(position))))
        return partial[count]

    def _end(self, end: Term, point: Point) -> int:
        value = self.evaluate(end, point)
        integer = value if self.estimate is Estimating.ROUGH else self.judge.whole(value)
        if integer is None:
            raise Undefined
        return round(fraction(integer))

    def _estimated(self, term: Term, summand: Summand, start: int, stop: int | None) -> arb:
        """The ball's radius is a guess, and no precision narrows it."""
        if self.estimate is Estimating.NONE or (self.estimate is Estimating.SERIES and stop is not None):
            raise TooHard
        self.judge.rough = True
        if self.estimate is Estimating.ROUGH:
            return _in_blocks(term, summand, start, stop)
        if self.judge.bits > 256 or (stop is not None and stop - start > 2**200):
            raise TooHard
        folding = FOLDS[term.op]
        return folding.from_sum(self._long_sum(term, lambda position: folding.to_sum(summand(position)), start, stop))

    def _long_sum(self, term: Term, summand: Summand, start: int, stop: int | None) -> arb:
        head = [summand(arb(start + offset)) for offset in range(_HEAD)]
        total = sum(head, NIL)
        if stop is None and all(a * b < 0 for a, b in zip(head[-16:], head[-15:], strict=False)):
            return self._alternating(summand, start, head)
        if stop is None and max(abs(value.mid()) for value in head[-8:]) < abs(total) * _ERROR**2:
            return total * arb(1, _ERROR)
        if any(part.op in _UNEVEN and term.index.name in part.variables for part in term.body.subterms()):
            raise TooHard
        try:
            if stop is None:
                total += self._tail(lambda distance: summand(start + distance), None)
            else:
                half = arb(stop - start) * HALF
                total += sum((summand(arb(stop - offset)) for offset in range(_HEAD)), NIL)
                total += self._tail(lambda distance: summand(start + distance), half)
                total += self._tail(lambda distance: summand(stop - distance), half)
        except Undefined:  # Between two integers, which says nothing of the sum.
            raise TooHard from None
        return self._converged(total) * arb(1, _ERROR)

    def _converged(self, total: arb) -> arb:
        if total.is_nan():
            raise TooHard
        if not total.is_finite():
            self.judge.tied = True  # Only the kernel can tell whether it diverges.
            raise Undefined
        return total

    def _alternating(self, summand: Summand, start: int, head: list[arb]) -> arb:
        """Euler's method: average the last partial sums again and again."""
        if abs(summand(arb(start + 2**40))) * 2 > abs(head[-1]):
            return self._converged(arb.pos_inf())
        partial = [sum(head[:count], NIL) for count in range(_HEAD - 15, _HEAD + 1)]
        while len(partial) > 1:
            partial = [(a + b) * HALF for a, b in zip(partial, partial[1:], strict=False)]
        return partial[0] * arb(1, _ERROR)

    def _tail(self, f: Summand, end: arb | None) -> arb:
        """f(48) + f(49) + ... as an integral from 47.5 to `end`, in the variable log(i), with the midpoint correction."""
        near = [f(arb(_HEAD + offset)) for offset in range(-2, 2)]
        total = (near[2] - near[1]) / 24 - (near[3] - 3 * near[2] + 3 * near[1] - near[0]) * 17 / 5760
        low, width = (_HEAD - HALF).log().mid(), UNIT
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


def _in_blocks(term: Term, summand: Summand, start: int, stop: int | None) -> arb:
    length = _LONGEST_ROUGH if stop is None else stop - start + 1
    if length > _LONGEST_ROUGH or any(part.is_binder for part in term.body.subterms()):
        raise TooHard
    if stop is None:
        blocks = _blocks(length, start, 1)
    else:
        blocks = _blocks(length // 2, start, 1) + _blocks(length - length // 2, stop, -1)
    spend(len(blocks) * term.body.size / 400)
    folding = FOLDS[term.op]
    return reduce(folding.combine, (folding.repeat(summand(arb(middle)), width) for middle, width in blocks), folding.empty)


def _blocks(length: int, origin: int, direction: int) -> list[tuple[int, int]]:
    """The middles and widths of blocks that cover `length` terms, and widen with their distance from the origin."""
    found, done = [], 0
    while done < length:
        width = 1 if done < _ROUGH_HEAD else min(done // 2, length - done)
        found.append((origin + direction * (done + width // 2), width))
        done += width
    return found


def _integral(f: Summand, low: arb, high: arb, scale: arb) -> arb:
    """Gauss-Legendre quadrature, halving the range where the halves disagree with the whole."""

    def rule(a: arb, b: arb) -> arb:
        middle, radius = (a + b) * HALF, (b - a) * HALF
        return (sum((weight * f((middle + radius * node).mid()) for node, weight in _nodes()), NIL) * radius).mid()

    total, pending = NIL, [(low, high, rule(low, high))]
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
