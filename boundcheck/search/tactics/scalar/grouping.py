"""Sorting the summands of a gap into two groups, each of which has the sign by itself."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from ....kernel.goal import Goal
from ....kernel.records.signs import NOUGHT
from ....terms import ONE, Term
from ...proving.gaps import core_of, difficulty, is_inequality, is_strict, signed_summands, total
from ...proving.plan import Move, Node, is_evident, tactic
from ...proving.samples import movable, samples_of
from .cases import to_core

MOST_SUMMANDS, MOST_GROUPINGS = 9, 8
SHARES = [Fraction(share) for share in ("1/2", "2/3", "1/3", "3/4", "1/4")]


@tactic(0.14)
def sharing(goal: Goal) -> Iterator[Move]:
    """Sort the summands into two groups, each of which has the sign by itself."""
    if not is_inequality(goal.conclusion):
        return
    context = goal.context
    core = core_of(context, goal.conclusion.gap, weak=not is_strict(goal.conclusion))
    written = signed_summands(goal.conclusion.gap)
    multiplied = [monomial.scaled(c).term for monomial, c in core.parts.items()]
    here, found = difficulty(context, goal.conclusion.gap), []
    for terms, scale in ((written, ONE), (multiplied, core.scale.term)):
        for first, second in itertools.islice(_groupings(goal, terms), MOST_GROUPINGS):
            easier, harder = sorted(difficulty(context, group) for group in (first, second))
            move = Move(0.15 if harder < here - 0.6 else 0.5, partial(_share, first, second, total(terms), scale))
            found.append((harder + easier / 4, move))
    yield from (move for _, move in sorted(found, key=lambda option: option[0])[:2])


def _groupings(goal: Goal, terms: list[Term]) -> Iterator[tuple[Term, Term]]:
    if not 3 <= len(terms) <= MOST_SUMMANDS:
        return
    rows, samples, places = _scaled_rows(goal, terms), samples_of(goal), range(len(terms))
    for size in range(1, len(terms) // 2 + 1):
        for group in itertools.combinations(places, size):
            if all(-1e-12 <= sum(row[i] for i in group) <= sum(row) + 1e-12 for row in rows):
                first, second = total(terms[i] for i in group), total(terms[i] for i in places if i not in group)
                if samples.allows(first >= 0) and samples.allows(second >= 0):
                    yield first, second


def _scaled_rows(goal: Goal, terms: list[Term]) -> list[list[float]]:
    """The terms' values at each sample, as shares of the largest."""
    rows = []
    for row in zip(*map(samples_of(goal).values, terms), strict=True):
        if all(value.is_finite() for value in row) and (largest := max(abs(value.mid()).mid() for value in row)) > 0:
            rows.append([float(value / largest) for value in row])
    return rows


def _share(first: Term, second: Term, whole: Term, scale: Term, node: Node) -> None:
    goal = node.goal
    node = to_core(
        whole, scale, node.saying(f"Treat the parts {goal.context.form(first)} and {goal.context.form(second)} one by one.")
    )
    strict = is_strict(goal.conclusion) and not samples_of(goal).signs(first) & NOUGHT and not is_evident(goal, second > 0)
    node.apply("via", bound=second, **({"strict": True} if strict else {}))


@tactic(0.16, looks_for=["log", "log2", "exp", "pow", "sqrt"])
def halving(goal: Goal) -> Iterator[Move]:
    """One summand outweighs all the others: share it out between two groups of them, each with a condition of its own."""
    if not is_inequality(goal.conclusion) or len(goal.conclusion.variables) < 3:
        return
    context, samples = goal.context, samples_of(goal)
    core = core_of(context, goal.conclusion.gap, weak=not is_strict(goal.conclusion))
    terms = [monomial.scaled(c).term for monomial, c in core.parts.items()]
    if not 3 <= len(terms) <= MOST_SUMMANDS:
        return
    rows, found = _scaled_rows(goal, terms), []
    for lead, name in itertools.product(range(len(terms)), movable(core.term)):
        # The others are sorted by whether they hold one variable.
        group = [i for i, term in enumerate(terms) if i != lead and name in term.variables]
        others = [i for i in range(len(terms)) if i != lead and i not in group]
        if not group or not others or samples.direction(terms[lead]) <= 0:
            continue
        for share in SHARES:
            if all(-1e-12 <= share * row[lead] + sum(row[i] for i in group) <= sum(row) + 1e-12 for row in rows):
                first = total([share * terms[lead], *(terms[i] for i in group)])
                second = total([(1 - share) * terms[lead], *(terms[i] for i in others)])
                if first.variables != second.variables:
                    count = len(first.variables) + len(second.variables)
                    found.append((count, Move(0.16, partial(_share, first, second, core.term, core.scale.term))))
                break
    yield from (move for _, move in sorted(found, key=lambda option: option[0])[:1])
