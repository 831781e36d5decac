"""One labeling, exactly: from a float solution to the true margin, where floats cannot tell it from Delta."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from flint import arb_mat, fmpq

from ...kernel.queries import sign_of, simplify
from ...kernel.records.interval import precision
from ...kernel.rules.separation import inner_products
from ...measuring.from_exact import as_ball
from ...results import Evidence
from ...terms import ZERO, Term, apply, num
from ..cloud import Cloud
from .exact_reals import Undecided, exact, solve_exactly, term_of
from .hulls import Solution

#: Exact arithmetic is not tried on more entries, or more supporting points, than these.
MAX_EXACT_ENTRIES = 200_000
_MAX_SUPPORT = 128
_DENOMINATORS = (64, 10**4, 10**7)


class Optimum(NamedTuple):
    """The margin, with the weights and the functional that show it. In l_2 the functional is a combination of the points."""

    margin: Term
    weights: list[Term]
    functional: list[Term]


def optimum(cloud: Cloud, rows: np.ndarray, labels: np.ndarray, guess: Solution) -> Optimum | None:
    """The exact margin of the labeled rows, or None if it was not found."""
    too_large = cloud.numbers.floats.size > MAX_EXACT_ENTRIES or np.count_nonzero(guess.weights) > _MAX_SUPPORT
    if too_large or cloud.evidence != Evidence.RIGOROUS:
        return None
    try:
        find = _nearest_points if cloud.p.is_euclidean else _simple_optimum
        return find(cloud, rows.tolist(), labels.tolist(), guess)
    except Undecided:
        return None


def _nearest_points(cloud: Cloud, rows: list[int], labels: list[int], guess: Solution) -> Optimum:
    """Wolfe's algorithm for the nearest point of a polytope, started on the points that floats chose."""
    groups = [int(label < 0 and cloud.affine) for label in labels]
    share = fmpq(1, 1 + cloud.affine)

    def product(i: int, j: int) -> Any:
        return exact(cloud.products(rows[j])[rows[i]]) * (labels[i] * labels[j])

    def spread_over(support: Sequence[int]) -> dict[int, Any]:
        return {i: share / sum(groups[j] == groups[i] for j in support) for i in support}

    weights = spread_over(np.flatnonzero(guess.weights).tolist())
    sides = range(1 + cloud.affine)
    while True:
        support = list(weights)
        system = [[*(product(i, j) for j in support), *(-(groups[i] == side) for side in sides)] for i in support]
        system += [[*(int(groups[j] == side) for j in support), *(0 for _ in sides)] for side in sides]
        solved = solve_exactly(system, [0] * len(support) + [share] * len(sides))
        if solved is None:
            # Only a guess can be affinely dependent: a point that the algorithm adds lies off the others' span.
            weights = spread_over([groups.index(side) for side in sides])
            continue
        target, levels = dict(zip(support, solved, strict=False)), solved[len(support) :]
        steps = [weights[i] / (weights[i] - target[i]) for i in support if target[i] <= 0]
        step = min(steps, default=1)
        weights = {i: moved for i in support if (moved := weights[i] + step * (target[i] - weights[i])) > 0}
        if steps:
            continue
        squared = share * sum(levels)
        others = [i for i in range(len(rows)) if i not in weights] if squared > 0 else []
        slacks = {i: sum(weight * product(i, j) for j, weight in weights.items()) - levels[groups[i]] for i in others}
        wrong = [i for i in others if slacks[i] < 0]
        if not wrong:
            terms = [term_of(weights.get(i, 0)) for i in range(len(rows))]
            signed = [term if label > 0 else -term for term, label in zip(terms, labels, strict=True)]
            return Optimum(apply("sqrt", term_of(squared)) if squared > 0 else ZERO, terms, signed)
        weights[min(wrong, key=slacks.__getitem__)] = fmpq(0)


def _simple_optimum(cloud: Cloud, rows: list[int], labels: list[int], guess: Solution) -> Optimum | None:
    """Round the guess to simple fractions, and ask the kernel whether the two bounds then meet."""
    points = cloud.in_kernel(rows)
    for weights in _roundings(guess.weights, labels, cloud.affine):
        margin = points.margin_at_most(labels, weights)
        if sign_of(margin) == 0:
            return Optimum(ZERO, weights, [ZERO] * len(guess.functional))
        for functional in _functionals(cloud, rows, labels, weights, guess.functional):
            if all(points.realises([labels], [functional], margin)):
                return Optimum(margin, weights, functional)
    return None


def _roundings(weights: np.ndarray, labels: list[int], affine: bool) -> list[list[Term]]:
    found = {}
    for denominator in _DENOMINATORS:
        rounded = [Fraction(weight).limit_denominator(denominator) for weight in weights.tolist()]
        imbalance = sum(weight * label for weight, label in zip(rounded, labels, strict=True))
        if sum(rounded) == 1 and (imbalance == 0 or not affine):
            found[tuple(rounded)] = list(map(num, rounded))
    return list(found.values())


def _functionals(
    cloud: Cloud, rows: list[int], labels: list[int], weights: list[Term], guess: np.ndarray
) -> Iterator[list[Term]]:
    if cloud.p.is_polyhedral:
        scaled = (guess / (np.abs(guess).max() or 1)).tolist()
        yield from ([num(Fraction(entry).limit_denominator(denominator)) for entry in scaled] for denominator in _DENOMINATORS)
        return
    signed = [num(weight.value * label) for weight, label in zip(weights, labels, strict=True)]
    difference = inner_products([signed], list(zip(*(cloud.rows[row] for row in rows), strict=True)))[0]
    signs = [sign_of(entry) for entry in difference]
    if None not in signs:
        largest = apply("abs", next(entry for entry, sign in zip(difference, signs, strict=True) if sign))
        power = cloud.p.term - 1
        yield [
            simplify(sign * (sign * x / largest) ** power) if sign else ZERO for x, sign in zip(difference, signs, strict=True)
        ]


def hulls_meet(cloud: Cloud, rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> bool:
    """Whether the supporting points certainly give z = 0, by a square system whose solution Arb shows to be positive."""
    support = np.flatnonzero(weights)
    if cloud.gram or len(support) != cloud.unit.shape[1] + 1 + cloud.affine or len(support) > _MAX_SUPPORT:
        return False
    with precision():
        columns = [
            [1, *[label] * cloud.affine, *(as_ball(entry) * label for entry in cloud.numbers.terms(row))]
            for row, label in zip(rows[support].tolist(), labels[support].tolist(), strict=True)
        ]
        right = arb_mat([[index == 0] for index in range(len(support))])
        try:
            return all(weight > 0 for weight in arb_mat(columns).transpose().solve(right).entries())
        except ZeroDivisionError:
            return False
