"""Weights with which Hoelder's inequality turns a sum of roots into a rational inequality that seems to hold."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from flint import arb

from ...kernel.goal import Goal
from ...numerics.effort import spend
from ...numerics.evaluator import value_at
from ...terms import ONE, Relation, Term, num, var
from .systems import product

POINTS = 60
Point = dict[str, float]


class RootSum(NamedTuple):
    """sum(roots) <= bound if `is_small`, else >=. The powers are the roots and the bound to the `degree`, as rational terms."""

    roots: list[Term]
    bound: Term
    is_small: bool
    degree: int
    powers: list[Term]
    bound_power: Term


def hoelder_gap(powers: Sequence[Any], weights: Sequence[Any], bound_power: Any, degree: int, is_small: bool) -> tuple[Any, Any]:
    """The larger and the smaller side of the rational inequality, for terms or for arrays of floats."""

    def total(parts: Iterator[Any]) -> Any:
        return reduce(lambda a, b: a + b, parts)

    pairs, weight = list(zip(powers, weights, strict=True)), total(iter(weights))
    if is_small:
        return bound_power, weight ** (degree - 1) * total(power / w ** (degree - 1) for power, w in pairs)
    return weight ** (degree + 1), bound_power * total(w ** (degree + 1) / power for power, w in pairs)


def plausible_weights(goal: Goal, claim: RootSum) -> Iterator[list[Term]]:
    """The simplest first. One root's weight is a linear form times a factor of its power; symmetry gives the others theirs."""
    import numpy as np

    names, points = sorted(goal.variables), _points(goal)
    if len(points) < POINTS // 3:
        return
    known: dict[Term, Any] = {}

    def values(term: Term) -> Any:
        if term not in known:
            spend(term.size * len(points) / 500)
            known[term] = np.array([_value(term, point) for point in points])
        return known[term]

    powers = [values(power) for power in claim.powers]
    orders = [_order_for(goal, claim.powers[0], power, names) for power in claim.powers]
    sizes = [Fraction(values(root)[0] / values(claim.roots[0])[0]).limit_denominator(12) or 1 for root in claim.roots]
    is_symmetric = len(orders) > 1 and all(orders)
    factors = [
        ONE,
        *(base.term**way for base in goal.context.form(claim.powers[0]).powers for way in (1, -1) if base.term.variables),
    ]
    candidates = itertools.product(_linear_forms(len(names)), factors) if is_symmetric else [((1, *[0] * len(names)), ONE)]
    for coefficients, factor in candidates:
        spend(0.05)
        moves = [order or {name: var(name) for name in names} for order in orders]
        unknowns = [[ONE, *(move[name] for name in names)] for move in moves]
        weights = [
            float(size) * values(factor.subs(move)) * sum(c * values(x) for c, x in zip(coefficients, own, strict=True))
            for size, move, own in zip(sizes, moves, unknowns, strict=True)
        ]
        with np.errstate(all="ignore"):
            large, small = hoelder_gap(powers, weights, values(claim.bound_power), claim.degree, claim.is_small)
        if np.all(large >= small * (1 - 1e-11)):
            forms = (
                reduce(Term.__add__, (product(num(c), x) for c, x in zip(coefficients, own, strict=True) if c))
                for own in unknowns
            )
            yield [product(num(size), form, factor.subs(move)) for size, form, move in zip(sizes, forms, moves, strict=True)]


def _linear_forms(count: int) -> list[tuple[int, ...]]:
    """A constant, then the coefficient of each variable."""
    choices = itertools.product(range(2), *[range(5 if count <= 3 else 3)] * count)
    return sorted((choice for choice in choices if math.gcd(*choice) == 1), key=sum)


def _order_for(goal: Goal, first: Term, other: Term, names: list[str]) -> dict[str, Term] | None:
    """A renaming that turns the first term into the other; a rotation if there is one."""
    rotations = [(*names[k:], *names[:k]) for k in range(len(names))]
    for order in (*rotations, *itertools.permutations(names)):
        renaming = dict(zip(names, map(var, order), strict=True))
        if goal.context.form(first.subs(renaming)) == goal.context.form(other):
            return renaming
    return None


def _points(goal: Goal) -> list[Point]:
    """Positive points, scaled to meet an equality: first the centre, then some near it, and some far from it."""
    rng, names, found = random.Random(0), sorted(goal.variables), []
    scale = next((hypothesis for hypothesis in goal.hypotheses if hypothesis.op == "=="), None)
    spend(2 if scale is None else 10)
    for attempt in range(3 * POINTS):
        spread = rng.choice((0.01, 0.2, 1, 1, 3)) if attempt else 0
        size = rng.choice((1, 1, 0.1, 0.4, 3)) if attempt else 1
        point = _scaled({name: size * math.exp(rng.gauss(0, spread)) for name in names}, scale)
        if point and all(_value(r.gap, point) >= 0 for r in goal.hypotheses if r is not scale):
            found.append(point)
        if len(found) == POINTS:
            break
    return found


def _scaled(point: Point, equality: Relation | None) -> Point | None:
    from scipy.optimize import brentq

    def at(logarithm: float) -> Point:
        return {name: value * math.exp(logarithm) for name, value in point.items()}

    def gap(logarithm: float) -> float:
        return 0.0 if equality is None else _value(equality.gap, at(logarithm))

    if equality is None:
        return point
    return at(brentq(gap, -8, 8, xtol=1e-15, disp=False)) if gap(-8) * gap(8) < 0 else None


def _value(term: Term, point: Point) -> float:
    return float(value_at(term, {name: arb(value) for name, value in point.items()}))
