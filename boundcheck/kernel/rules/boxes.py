"""The rule that encloses a gap on a box, piece by piece."""

from __future__ import annotations

import itertools
import math
import re
from collections import Counter

from flint import arb

from ...terms import CertificateError, Term, var
from ..evident.derivative import slope
from ..evident.enclosure import Enclosure
from ..goal import Goal, Goals
from ..records.interval import BITS, INFINITY, MINUS_INFINITY, NIL, UNIT, Interval, precision
from ..records.signs import ALLOWED, NONNEGATIVE, NONPOSITIVE, within

Box = dict[str, Interval]
HIGHEST_ORDER, MOST_BITS = 8, 4096
_MOVE = re.compile(r"([sluth])([0-9]{1,3})")


def enclose(goal: Goal, lower: dict[str, Term], upper: dict[str, Term], moves: str, bits: int = BITS) -> Goals:
    """C is defined     D lies in the box     on each piece of the box, C's gap has its sign or a hypothesis fails
    -------------------------------------------------------------------------------------------------------------- enclose
                                                      D |- C
    `moves` walks the pieces depth first. With the goal's variables in alphabetical order: s3 halves the fourth;
    l3 and u3 fix it at its lower or upper end, where the gap is least; t2 closes a piece by a Taylor form of order 2,
    t0 by plain intervals; h1 closes it because the second hypothesis fails. A face may lie outside D, so no h follows l or u.
    """
    if not 32 <= bits <= MOST_BITS:
        raise CertificateError(f"{bits} bits is not a usable precision")
    goal.require_defined(goal.conclusion.gap)
    names = sorted(goal.variables)
    for bound in [*(var(name) >= end for name, end in lower.items()), *(var(name) <= end for name, end in upper.items())]:
        goal.require_evident(bound)
    with precision(bits):
        pieces = [(first_box(names, lower, upper), False)]
        for move in moves.split():
            match = _MOVE.fullmatch(move)
            if not match or not pieces:
                raise CertificateError(f"the move {move[:10]!r} is unknown, or comes after the last piece")
            box, on_face = pieces.pop()
            pieces += reversed(_after(goal, names, box, on_face, match[1], int(match[2])))
    if pieces:
        raise CertificateError("a piece of the box is left open")
    return ()


def first_box(names: list[str], lower: dict[str, Term], upper: dict[str, Term]) -> Box:
    at = Enclosure({})
    return {
        n: Interval(at(lower[n]).lo if n in lower else MINUS_INFINITY, at(upper[n]).hi if n in upper else INFINITY) for n in names
    }


def _after(goal: Goal, names: list[str], box: Box, on_face: bool, kind: str, number: int) -> list[tuple[Box, bool]]:
    """The pieces that one move leaves, each with whether it lies on a face."""
    gap, on = goal.conclusion.gap, Enclosure(box)
    if kind == "t" and number <= HIGHEST_ORDER:
        span = taylor(gap, on, number)
        if span and within(span.signs, ALLOWED[goal.conclusion.op]):
            return []
    if kind == "h" and not on_face and number < len(goal.premises):
        hypothesis = goal.premises[number]
        if not on(hypothesis.gap).signs & ALLOWED[hypothesis.op]:
            return []
    if kind == "s" and number < len(names):
        return [(half, on_face) for half in halves(box, names[number], names[number] in goal.integers and not on_face)]
    if kind in "lu" and number < len(names) and (face := least_face(gap, on, names[number], kind == "l")):
        goal.require_inequality()
        return [(face, True)]
    raise CertificateError(f"the move {kind}{number} fails on the piece {box}")


def middle(span: Interval) -> arb:
    """A point of the span: near its geometric middle if the ends differ greatly in size."""
    lo, hi = span.lo, span.hi
    if hi <= NIL and lo < NIL:
        return middle(-span).neg(True)
    if lo < NIL and not span.is_finite:
        return NIL
    if not hi.is_finite():
        point = max(UNIT, 2 * lo, lo * lo, key=arb.mid)
    elif lo >= NIL and hi > 16 * (lo if lo > NIL else UNIT):
        point = ((lo if lo > NIL else UNIT) * hi).sqrt().log_base(2).mid().floor()
        point = arb(2) ** point
    else:
        point = (lo + hi) / 2
    return min(max(point.mid(), lo), hi) if point.is_finite() else lo


def halves(box: Box, name: str, integer: bool) -> list[Box]:
    span, at = box[name], middle(box[name])
    left, right = (at.floor().upper(), (at.floor() + 1).lower()) if integer else (at, at)
    return [box | {name: Interval(lo, hi)} for lo, hi in ((span.lo, left), (right, span.hi)) if lo <= hi]


def least_face(gap: Term, on: Enclosure, name: str, lower: bool) -> Box | None:
    """The face on which the gap is least, if it is monotone towards it."""
    rate, end = slope(gap, name), on.box[name].lo if lower else on.box[name].hi
    if not (end.is_finite() and on.is_total(gap) and on.is_total(rate)):
        return None
    return {**on.box, name: Interval(end, end)} if within(on(rate).signs, NONNEGATIVE if lower else NONPOSITIVE) else None


def taylor(gap: Term, on: Enclosure, order: int) -> Interval | None:
    """The Taylor polynomial at the centre, with derivatives of the last order taken over the whole box."""
    if order == 0:
        return on(gap)
    free = sorted(name for name in gap.variables if not on.box[name].is_point)
    if not all(on.box[name].is_finite for name in free) or not on.is_total(gap):
        return None
    points = {name: min(max(((span.lo + span.hi) / 2).mid(), span.lo), span.hi) for name in free for span in [on.box[name]]}
    centre = Enclosure({**on.box, **{name: Interval(point, point) for name, point in points.items()}})
    total = centre(gap)
    derivatives: dict[tuple[str, ...], Term] = {(): gap}
    for degree in range(1, order + 1):
        for names in itertools.combinations_with_replacement(free, degree):
            derivatives[names] = partial = slope(derivatives[names[:-1]], names[-1])
            if not on.is_total(partial):
                return None
            term = (on if degree == order else centre)(partial)
            for name, count in Counter(names).items():
                term *= (on.box[name] - centre.box[name]) ** Interval.of(count) / Interval.of(math.factorial(count))
            total += term
    return total
