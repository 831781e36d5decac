"""One variable: cut the line at equality points, and cut off the ends at which bisection would not stop."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from ....kernel.evident.derivative import derivative
from ....kernel.goal import Goal
from ....kernel.records.interval import fraction
from ....kernel.records.signs import NOUGHT, POSITIVE
from ....numerics.evaluator import value_at
from ....numerics.simplest import simplest_between
from ....terms import OO, Term, num, var
from ...proving.gaps import difficulty, is_inequality, is_strict
from ...proving.plan import Move, Node, tactic
from ...proving.samples import samples_of, sign
from .bisecting import open_ends
from .cases import cases_on
from .sliding import View, end_value, ends, price_of, views

HIGHEST_CONTACT = 9


@tactic(0.09)
def collars(goal: Goal) -> Iterator[Move]:
    samples = samples_of(goal)
    if (
        len(goal.conclusion.variables) != 1
        or goal.scope
        or len(samples.points) < 8
        or len(samples.points[0]) > 1
        or not is_inequality(goal.conclusion)
    ):
        return
    [name] = goal.conclusion.variables
    x, places = var(name), [fraction(point[name].mid()) for point in samples.points]
    signs = samples.each_sign(goal.conclusion.gap)
    for index, place in enumerate(places):
        nearest = place.limit_denominator(64)
        if signs[index] == NOUGHT and POSITIVE in signs[:index] and POSITIVE in signs[index:] and abs(nearest - place) < 1e-40:
            yield Move(0.09, partial(cases_on, x <= nearest))
            return
    here = difficulty(goal.context, goal.conclusion.gap)
    for side in open_ends(goal)[:1]:
        end = ends(goal, name, side)[0].to
        yield from [move for view in views(goal, name)[0][:2] for move in _by_contact(goal, view, end, side, places)][:1]
        for view in views(goal, name)[0]:
            cut = _steady_until(goal, view.slope, side, places)
            first = next((s for s in samples.each_sign(view.slope)[::side] if s & ~NOUGHT), 0)
            if cut is None:
                continue
            if (first == POSITIVE) == (side > 0):
                found = end_value(goal, view, end, side)
                if not found or not samples.supports(found[0] >= 0):
                    continue
            yield Move(price_of(goal, view, here) + 0.05, partial(cases_on, x <= cut if side > 0 else x >= cut))


def _steady_until(goal: Goal, term: Term, side: int, places: list[Fraction]) -> Term | None:
    """A simple number, well before the first change of the term's sign as seen from one end."""
    signs = [(place, s) for place, s in zip(places, samples_of(goal).each_sign(term), strict=True) if s & ~NOUGHT][::side]
    turn = next((index for index, (_, s) in enumerate(signs) if s != signs[0][1]), 0)
    if turn < 2:
        return None
    cut = simplest_between(*sorted((signs[max(turn - 4, turn // 2 - 1)][0], signs[turn - 2 if turn > 3 else turn - 1][0])))
    return num(cut) if places[0] < cut < places[-1] else None


def _by_contact(goal: Goal, view: View, end: Term, side: int, places: list[Fraction]) -> Iterator[Move]:
    """The gap vanishes at the end, and is smooth there: climb back from the first derivative that does not vanish."""
    if end in (OO, -OO):
        return
    at, term = {view.name: value_at(end, {})}, view.term
    for order in range(HIGHEST_CONTACT):
        found = sign(value_at(term, at))
        if found != NOUGHT or term.size > 3000:
            if found & ~NOUGHT and order and not goal.context.obstacle(term.subs({view.name: end})):
                near = [place for place in places if abs(place - places[0 if side > 0 else -1]) <= 2]
                cut = _steady_until(goal, term, side, places)
                if (cut is None or not near[0] <= cut.value <= near[-1]) and len(near) < len(places):
                    last = near[::side][-4:]
                    cut = num(simplest_between(min(last), max(last))) if len(near) > 4 else None
                yield Move(0.09 + 0.02 * order, partial(_climb, view, end, side, order, cut))
            return
        term = derivative(term, view.name)


def _climb(view: View, end: Term, side: int, order: int, cut: Term | None, node: Node) -> None:
    x = var(view.name)
    if cut is not None:
        node = cases_on(x <= cut if side > 0 else x >= cut, node)[0]
    node = view.enter(node)
    strict = is_strict(node.goal.conclusion)
    for _ in range(order):
        node = node.defining(node.goal.conclusion.gap)
        node = node.apply("slide", variable=view.name, to=end, side=side, **({"strict": True} if strict else {}))[-2]
