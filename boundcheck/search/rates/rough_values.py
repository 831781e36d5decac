"""Rough values at astronomical points, from which paths and constants are guessed. Nothing here decides anything."""

from __future__ import annotations

import math
from functools import lru_cache

from flint import arb

from ...kernel.goal import Goal
from ...kernel.records.interval import precision
from ...numerics.effort import spend
from ...terms import BINDERS, OO, Term, num, var
from ..proving.samples import BITS, NAN, Point, samples_of, value_at
from .constants import simple_above

#: A long sum is taken term by term this far from each end, and in blocks between.
EXACT_TERMS, LONGEST_SUM = 8, 2**50


@lru_cache(maxsize=2000)
def _folds_named(term: Term) -> tuple[Term, dict[str, Term]]:
    folds = {f"sum___{number}": part for number, part in enumerate(term.subterms()) if part.op in BINDERS}
    return term.replace({part: var(name) for name, part in folds.items()}), folds


def has_sums(term: Term) -> bool:
    return bool(_folds_named(term)[1])


def rough_value(term: Term, point: Point) -> arb:
    """As `value_at`, but long sums and products are estimated."""
    plain, folds = _folds_named(term)
    with precision(BITS):
        return value_at(plain, point | {name: _rough_fold(fold, point) for name, fold in folds.items()} if folds else point)


def _rough_fold(fold: Term, point: Point) -> arb:
    body, index, first, last = fold.args
    start = value_at(first, point)
    count = arb(LONGEST_SUM) if last is OO else value_at(last, point) - start + 1
    if not count <= LONGEST_SUM or has_sums(body):
        return value_at(fold, point)
    length = max(0, round(float(count))) if count > 0 else 0
    blocks = (
        _blocks(length // 2, 0, 1) + _blocks(length - length // 2, length - 1, -1) if last is not OO else _blocks(length, 0, 1)
    )
    spend(len(blocks) * body.size / 400)
    values = [(value_at(body, point | {index.name: start + offset}), width) for offset, width in blocks]
    if fold.op == "prod":
        return math.prod((value**width for value, width in values), start=arb(1))
    return sum((value * width for value, width in values), arb(0)) if values or length == 0 else NAN


def _blocks(length: int, origin: int, direction: int) -> list[tuple[int, int]]:
    """The middles and widths of blocks that cover `length` terms, and widen with their distance from the origin."""
    found, done = [], 0
    while done < length:
        width = 1 if done < EXACT_TERMS else min(done // 2, length - done)
        found.append((origin + direction * (done + width // 2), width))
        done += width
    return found


def largest_ratio(domain: Goal, small: Term, large: Term) -> arb | None:
    """Of small/large at the domain's samples; None if it seems infinite, or is never found."""
    samples, ratios = samples_of(domain.asking(small <= large)), []
    for above, below in zip(samples.values(small), samples.values(large), strict=True):
        if below > 0 and (ratio := above / below).is_finite() and ratio.rad() < 1e-3 * abs(ratio):
            ratios.append(ratio.mid())
        elif above > 0 and below <= 0:
            return None
    return max(ratios, default=None)


def guessed_constants(domain: Goal, small: Term, large: Term) -> list[Term]:
    """Constants worth trying. One with room to spare suits bisection; an exact one suits algebra."""
    most = largest_ratio(domain, small, large)
    if most is None or most > 1e6:
        return [num(1)] if samples_of(domain).allows(small <= large) else []
    return list(dict.fromkeys(simple_above(most * factor) for factor in (1.5, 1 - 1e-9, 6)))
