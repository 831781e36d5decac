"""What a claim says at one exact point. Only this refutes a claim, or shows it undefined."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ..terms import RATES, Claim, Relation, Term
from .evident.context import Context
from .records.atoms import is_integer
from .records.interval import precision


class Finding(NamedTuple):
    #: "outside" the domain, "true", "false", "undefined", or "unsure".
    state: str
    #: The link of the claim that fails.
    link: Relation | None = None
    #: The part of the claim that has no value.
    subterm: Term | None = None


UNSURE, OUTSIDE = Finding("unsure"), Finding("outside")


def examine(claim: Claim, point: Mapping[str, Term]) -> Finding:
    """`point` gives every variable a closed term. A rate f <~ g is false where g <= 0 < f, since no constant helps there."""
    if not claim.variables <= set(point) or any(value.variables for value in point.values()):
        return UNSURE
    if claim.domain.assumptions or claim.domain.scope:
        # A prover may ignore a condition. A witness must meet them all.
        return UNSURE
    with precision():
        context = Context((), frozenset())
        if any(context.obstacle(value) for value in point.values()):
            return UNSURE
        conditions = [*(is_integer(point[name]) for name in sorted(claim.domain.integers)), *claim.domain.conditions]
        inside = [_truth(context, condition.subs(point)) for condition in conditions]
        if False in inside:
            return OUTSIDE
        if None in inside:
            return UNSURE
        obstacles = [found for side in claim.sides if (found := context.obstacle(side.subs(point)))]
        if any(found.certain for found in obstacles):
            parts = (part for side in claim.sides for part in side.subterms())
            culprit = next(part for part in parts if (found := context.obstacle(part.subs(point))) and found.certain)
            return Finding("undefined", subterm=culprit)
        if obstacles:
            return UNSURE
        truths = [_link_truth(context, link.subs(point)) for link in claim.links]
    if False in truths:
        return Finding("false", claim.links[truths.index(False)])
    return UNSURE if None in truths else Finding("true")


def _truth(context: Context, relation: Relation) -> bool | None:
    if found := context.obstacle(relation.gap):
        return False if found.certain else None
    holds, fails = context.shows(relation), context.shows(relation.negated())
    return None if holds == fails else holds


def _link_truth(context: Context, link: Relation) -> bool | None:
    if link.op not in RATES:
        return _truth(context, link)
    pairs = link.rate_pairs
    if any(_truth(context, large <= 0) and _truth(context, small > 0) for small, large in pairs):
        return False
    # Some K > 0 gives f <= K*g at this point if g > 0 or f < 0, and any does if f <= 0 <= g.
    ways = [[[large > 0], [small < 0], [small <= 0, large >= 0]] for small, large in pairs]
    return all(any(all(_truth(context, r) for r in way) for way in pair) for pair in ways) or None
