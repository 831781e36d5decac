"""Infinite sums without parameters, by the ratio test and by comparison with a power of the index.

With the index written 1/h, the whole tail from N on is the bounded range 0 < h <= 1/N.
"""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from flint import arb

from ...terms import Term, apply, num, var
from ..caches import remembered
from ..records.atoms import log
from ..records.interval import NIL, UNIT, WHOLE, Interval, precision
from .enclosure import Enclosure

if TYPE_CHECKING:
    from .context import Context

_HEADS = (64, 2048)


def _tail_range(context: Context, term: Term, index: Term, start: int) -> Interval | None:
    """The range of a term at all real indices from `start` on, if it is defined there."""
    h = var("h")
    tail = type(context)((h > 0, h <= Fraction(1, start)), frozenset())
    rewritten = term.subs({index.name: 1 / h})
    return None if tail.obstacle(rewritten) else tail.enclose(rewritten).meet(tail.enclose(tail.form(rewritten).term))


def _ratio(context: Context, body: Term, index: Term, start: int) -> Interval | None:
    """The range of each term over the one before, at integer indices, if no term is 0. A factor (-1)^i cancels here."""
    i = var("i")
    tail = type(context)((i >= start,), frozenset([i.name]))
    quotient = body.subs({index.name: i + 1}) / body.subs({index.name: i})
    if tail.obstacle(quotient):
        return None
    plain = tail.form(quotient).term
    return tail.enclose(plain).meet(_tail_range(context, plain, i, start) or WHOLE)


def _starts(context: Context, term: Term) -> list[int]:
    first = context.form(term.first)
    return [] if first.powers else [max(int(first.coefficient), 1) + head for head in _HEADS]


def _decay(body: Term, index: Term) -> Fraction:
    """A guess at s, where the terms fall like index^-s. Any guess is sound."""
    near, far = (abs(Enclosure({index.name: Interval.of(2**bits)})(body)).log() for bits in (60, 61))
    slope = (near - far) / Interval.of(2).log()
    return Fraction(float(slope.lo)).limit_denominator(100_000) if slope.is_finite and 1 < slope.lo < 50 else Fraction(2)


def _geometric(ratio: Interval) -> Interval:
    """Holds 1 + r1 + r1*r2 + ..., for any numbers r1, r2, ... in `ratio`, which lies within (-1, 1)."""
    one, size = Interval.of(1), abs(ratio)
    return one / (one - ratio) if ratio.lo >= NIL else one + size.hull(-size) / (one - size)


@remembered(256)
def enclose_series(context: Context, term: Term) -> Interval | None:
    """The value of a sum whose terms are defined, or None unless it is shown to converge."""
    body, index, first = term.body, term.index, term.first
    found = None
    with precision():
        for start in _starts(context, term):
            tail = None
            ratio = _ratio(context, body, index, start)
            if ratio and abs(ratio).hi < UNIT:
                tail = Enclosure({index.name: Interval.of(start)})(body) * _geometric(ratio)
            elif (s := _decay(body, index)) > 1 and (weight := _tail_range(context, body * index**s, index, start)):
                # Hurwitz's zeta is the sum of i^-s from `start` on.
                tail = weight * Interval.of(Interval.of(s).ball.zeta(arb(start)))
            if tail and tail.is_finite:
                found = Enclosure({})(apply("sum", body, index, context.form(first).term, start - 1)) + tail
                if found.hi - found.lo < abs(found).lo * 1e-30:
                    break
    return found


def diverges(context: Context, term: Term) -> bool:
    """Whether the terms stay away from 0, or keep one sign and are no smaller than a multiple of 1/i or 1/(i*log(i))."""
    body, index = term.body, term.index
    for start in _starts(context, term):
        for weight in (num(1), index, index * log(index)):
            span = _tail_range(context, body * weight, index, start)
            if span and abs(span).lo > NIL:
                return True
        ratio = _ratio(context, body, index, start)
        if ratio and abs(ratio).lo >= UNIT:
            return True
    return False
