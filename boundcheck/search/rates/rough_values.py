"""Rough values at astronomical points, from which paths and constants are guessed. Nothing here decides anything."""

from __future__ import annotations

from flint import arb

from ...kernel.goal import Goal
from ...numerics.balls import Point
from ...numerics.evaluator import ROUGH, value_at
from ...terms import OO, Term, num
from ..proving.samples import samples_of
from .constants import simple_above


def has_sums(term: Term) -> bool:
    return any(part.is_binder for part in term.subterms())


def rough_value(term: Term, point: Point) -> arb:
    """As `value_at`, but long sums and products are estimated."""
    return value_at(term, point, ROUGH)


def largest_ratio(domain: Goal, small: Term, large: Term) -> arb | None:
    """Of small/large at the domain's samples; None if it seems infinite, or is never found."""
    samples, ratios = samples_of(domain.asking(small <= large)), []
    is_endless = OO in (large - small).subterms()
    sides = [
        [rough_value(side, point) for point in samples.points] if is_endless else samples.values(side) for side in (small, large)
    ]
    for above, below in zip(*sides, strict=True):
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
