"""Bound a sum by others: a combination of their terms lies above its term, and touches it where the extreme case has mass.

With one double point at the mean this is Jensen's inequality. With the ends of the range, a threshold, or a free point of
tangency it gives the bounds of Markov, Chebyshev, Cantelli, Paley and Zygmund, Hoeffding and Bennett. The idea is that of
the Markov-Krein theory of moments.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ....kernel.evident.derivative import slope
from ....kernel.goal import Goal
from ....numerics.effort import spend
from ....terms import Declined, Relation, Term, num, var
from ...proving.plan import Move, Node, tactic
from ..assumption_instances import instantiated
from ..probes import NOISE
from ..scalar_closing import try_scalars
from .sum_steps import adding_up, bounding, combination, defining, needed_side
from .views import open_sums, view_of
from .weighted_terms import Chart, T, charts_for

FEWEST_ROWS, MOST_MOVES = 12, 3


class Contact(NamedTuple):
    """A point, and the order of the derivative that agrees there."""

    point: Term
    order: int


class Fit(NamedTuple):
    chart: Chart
    op: str
    #: The sums whose terms are combined.
    known: tuple[Term, ...]
    contacts: tuple[Contact, ...]
    #: At each point, the value that the target's indicator is given.
    events: tuple[int, ...]


def _derivative(function: Term, order: int) -> Term:
    for _ in range(order):
        function = slope(function, T.name)
    return function


def _determinant(rows: Sequence[Sequence[Any]]) -> Any:
    if len(rows) == 1:
        return rows[0][0]
    minors = [row[0] * _determinant([other[1:] for other in rows if other is not row]) for row in rows]
    return minors[0] - minors[1] if len(rows) == 2 else minors[0] - minors[1] + minors[2]


def _solved(rows: list[list[Any]], values: list[Any]) -> list[Any]:
    """Cramer's rule, on terms or on arrays."""
    whole = _determinant(rows)
    swapped = ([[*row[:k], value, *row[k + 1 :]] for row, value in zip(rows, values, strict=True)] for k in range(len(rows)))
    return [_determinant(each) / whole for each in swapped]


def _target_at(chart: Chart, event: int) -> Term:
    return chart.target.replace({part: num(event) for part in chart.target.subterms() if part.op == "indicator"})


def _contacts(chart: Chart, known: tuple[Term, ...]) -> Iterator[tuple[Contact, ...]]:
    def touching(point: Term, times: int) -> tuple[Contact, ...]:
        return tuple(Contact(point, order) for order in range(times))

    points = [*chart.means, *chart.landmarks]
    yield from (touching(point, len(known)) for point in points)
    if len(known) == 2:
        yield from ((Contact(a, 0), Contact(b, 0)) for a, b in itertools.combinations(chart.landmarks, 2))
    if len(known) == 3:
        for edge in chart.landmarks:
            yield from (
                (Contact(edge, 0), *touching(point, 2)) for point in [*points, *chart.partners(edge, known)] if point is not edge
            )


def _fits(goal: Goal, chart: Chart, fold: Term, ops: list[str], count: int) -> Iterator[Fit]:
    probe, functions = chart.inside.probe, chart.functions
    others = [each for each in functions if each is not chart.total]
    choices = (
        [(each,) for each in functions]
        if count == 1
        else [(chart.total, *rest) for rest in itertools.combinations(others, count - 1)]
    )
    has_event = _target_at(chart, 0) is not chart.target
    target, here = (
        chart.at(chart.target, chart.coordinate),
        {each: chart.at(f, chart.coordinate) for each, f in functions.items()},
    )
    for known in choices:
        for contacts in _contacts(chart, known):
            spend(0.15)
            points = list(dict.fromkeys(contact.point for contact in contacts))
            rows = [[chart.at(_derivative(functions[each], c.order), c.point) for each in known] for c in contacts]
            for events in itertools.product((0, 1) if has_event else (0,), repeat=len(points)):
                values = [
                    chart.at(_derivative(_target_at(chart, events[points.index(c.point)]), c.order), c.point) for c in contacts
                ]
                weights = _solved(rows, values)
                parts = [each * here[known_sum] for each, known_sum in zip(weights, known, strict=True)]
                excess, noise = sum(parts) - target, NOISE * (sum(map(abs, parts)) + abs(target)) + 1e-9
                is_usable = np.isfinite(excess)
                for op in ops if is_usable.sum() >= FEWEST_ROWS else ():
                    if not ((excess if op == "<=" else -excess) < -noise).any():
                        terms = [each * probe.values(known_sum) for each, known_sum in zip(weights, known, strict=True)]
                        bound = sum(terms)
                        is_sharp = is_usable & (sum(map(abs, terms)) <= 1e4 * (abs(bound) + 1e-3))
                        instead = {fold: np.where(is_sharp, bound, np.nan)}
                        has_values = 2 * np.isfinite(probe.values(goal.conclusion.gap, instead)).sum() > is_sharp.sum()
                        if has_values and probe.allows(goal.conclusion, instead):
                            yield Fit(chart, op, known, contacts, events)


def _build(node: Node, fold: Term, fit: Fit) -> None:
    chart, view = fit.chart, view_of(node.goal)
    points = list(dict.fromkeys(contact.point for contact in fit.contacts))
    # A point that is no number stays in one piece, so that the scalar lemma can have a variable for it.
    names = {point: point if point.op == "num" else var(f"point__{k}") for k, point in enumerate(points)}
    events = dict(zip(points, fit.events, strict=True))

    def at(function: Term, contact: Contact) -> Term:
        return _derivative(function, contact.order).replace({T: names[contact.point]})

    rows = [[at(chart.functions[each], contact) for each in fit.known] for contact in fit.contacts]
    general = _solved(rows, [at(_target_at(chart, events[contact.point]), contact) for contact in fit.contacts])
    back = {name: point for point, name in names.items()}
    weights = [chart.inside.show(chart.inside.context.form(each).term).replace(back) for each in general]
    if fit.contacts[-1].point not in (*chart.landmarks, *chart.means):
        node = node.knowing(chart.spread(fit.known))
    node = defining(node, *points, *weights)
    bound = view.simplified(combination((each, view.value_of(known)) for each, known in zip(weights, fit.known, strict=True)))
    side, places = "above" if fit.op == "<=" else "below", " or ".join(map(str, points))
    node.saying(f"Bound the terms of {fold} from {side}, with equality where {chart.coordinate} is {places}.")
    [proof] = bounding(defining(node, bound), Relation(fold, fit.op, bound))
    shown = weights if len(weights) < 3 else map(view.simplified, weights)
    each = adding_up(proof, Relation(fold, fit.op, combination(zip(shown, fit.known, strict=True)))).pointwise
    _by_the_chart(each, fit, weights, points)


def _by_the_chart(node: Node, fit: Fit, weights: list[Term], points: list[Term]) -> None:
    """The relation at one index is the weight times one in a single variable."""
    chart, index = fit.chart, node.goal.hypotheses[-1].left
    coordinate = chart.coordinate.replace({chart.inside.index: index})

    def shown(function: Term) -> Term:
        return chart.inside.show(function).replace({T: coordinate})

    line = combination((each, shown(chart.functions[known])) for each, known in zip(weights, fit.known, strict=True))
    relation = Relation(shown(chart.target), fit.op, line)
    if not any(part.op == "indicator" for part in chart.target.subterms()):
        node = defining(instantiated(node, *node.goal.conclusion.sides), coordinate)
        core = node if relation == node.goal.conclusion else node.apply("cut", lemma=relation)[0]
        try_scalars(core, hiding=[coordinate, *(point for point in points if point.op != "num")])


def _moves(goal: Goal, counts: tuple[int, ...], cost: float) -> Iterator[Move]:
    found: list[tuple[int, Term, Fit]] = []
    for fold in open_sums(goal):
        ops = needed_side(goal, fold)
        for chart, count in itertools.product(charts_for(goal, fold) if ops else (), counts):
            try:
                with np.errstate(all="ignore"):
                    fits = list(itertools.islice(_fits(goal, chart, fold, ops, count), 2))
            except Declined:
                continue
            found += [(8 * count + chart.size + sum(c.point.size for c in fit.contacts) // 4, fold, fit) for fit in fits]
    for rank, (_, fold, fit) in enumerate(sorted(found, key=lambda each: each[0])[:MOST_MOVES]):
        yield Move(cost + rank / 10, partial(_build, fold=fold, fit=fit))


@tactic(0.04, looks_for=["sum"])
def lines(goal: Goal) -> Iterator[Move]:
    return _moves(goal, (1, 2), 0.045)


@tactic(0.045, looks_for=["sum"])
def parabolas(goal: Goal) -> Iterator[Move]:
    return _moves(goal, (3,), 0.047)
