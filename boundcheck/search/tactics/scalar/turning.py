"""A gap that turns once in a variable: it is least at the turn, or at the ends."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from ....kernel.evident.derivative import NotDifferentiable, derivative
from ....kernel.goal import Goal
from ....kernel.records.signs import NEGATIVE, NOUGHT, POSITIVE
from ....terms import ONE, ZERO, Relation, Term, num, var
from ...proving.gaps import core_of, difficulty, is_strict, like
from ...proving.isolating import solve
from ...proving.plan import Move, Node, tactic
from ...proving.samples import explicit_bounds, movable, samples_of
from .cases import cases_on
from .sliding import MOST_SLIDES, Destination, View, end_value, ends, price_of, reach, slide_along, views


@tactic(0.07)
def turns(goal: Goal) -> Iterator[Move]:
    """The gap, or a multiple of it, turns once in a variable."""
    samples, here, moves = samples_of(goal), difficulty(goal.context, goal.conclusion.gap), []
    for name in movable(goal.conclusion.gap):
        options, unsigned = views(goal, name)
        for position, view in enumerate(options):
            if samples.signs(view.slope) & ~NOUGHT == POSITIVE | NEGATIVE:
                moves += [*_to_root(goal, view, here, position < 3), *_chords(goal, view, here)]
        for term in dict.fromkeys(unsigned):
            moves.append(Move(0.4, partial(cases_on, term > 0 if samples.direction(term) >= 0 else term < 0)))
    yield from sorted(moves, key=lambda move: move.cost)[:MOST_SLIDES]


def _to_root(goal: Goal, view: View, here: float, by_factors: bool) -> Iterator[Move]:
    """The derivative changes sign where the variable passes a simple term."""
    context, samples, x = goal.context, samples_of(goal), var(view.name)
    others = [var(name) for name in movable(goal.conclusion.gap) if name != view.name]
    guesses: list[Term] = [
        ZERO,
        ONE,
        *others,
        num(Fraction(1, 2)),
        *(-other for other in others),
        *(1 - other for other in others),
    ]

    def turns_at(root: Term) -> int:
        return (
            samples.direction(view.slope * (x - root))
            if samples.direction(x - root) == 0 and samples.signs(x - root) & POSITIVE
            else 0
        )

    root = next(filter(turns_at, guesses), None)
    if root is None and by_factors:
        changing = [
            base.term for base in core_of(context, view.slope, weak=True).form.powers if samples.direction(base.term) == 0
        ]
        roots = [context.form(found).term for term in changing if (found := solve(context, term, view.name)) is not None]
        root = next(filter(turns_at, roots), None)
    if root is None:
        # It turns more than once: cut at one of the turns.
        crossed = (guess for guess in guesses[:4] if samples.signs(x - guess) & ~NOUGHT == POSITIVE | NEGATIVE)
        for guess in [guess for guess in crossed if others and samples.signs(view.slope.subs({view.name: guess})) == NOUGHT][:1]:
            yield Move(0.25, partial(cases_on, x <= guess))
        return
    price = price_of(goal, view, here) + 0.025
    value = view.term.subs({view.name: root})
    if turns_at(root) > 0 and samples.supports(value >= 0):
        yield Move(price + 0.01 * difficulty(context, value), partial(_slide_to_root, view, root, value))
        return
    # The turn may lie outside the variable's range for some values of the others.
    for bound in explicit_bounds(goal.hypotheses, view.name) if turns_at(root) > 0 else ():
        inside = Relation(root, bound.op, bound.right)
        if samples.direction(inside.gap) == 0 and samples_of(goal.given(inside)).supports(value >= 0):
            yield Move(price + 0.02, partial(cases_on, inside))
            return
    yield Move(price + 0.15, partial(cases_on, x <= root))


def _slide_to_root(view: View, root: Term, value: Term, node: Node) -> None:
    x = var(view.name)
    node = view.enter(node.defining(root))
    wanted = like(node.goal, view.term).subs({view.name: root})
    if not is_strict(wanted) or not samples_of(node.goal).signs(value) & NOUGHT:
        for half, side in zip(node.apply("split", on=x <= root), (-1, 1), strict=True):
            slide_along(half, view.name, root, side)
    else:
        node.apply("split", on=x <= root)


def _chords(goal: Goal, view: View, here: float) -> Iterator[Move]:
    samples = samples_of(goal)
    try:
        bend = derivative(view.slope, view.name)
    except NotDifferentiable:
        return
    if samples.signs(bend) & POSITIVE:
        return
    chosen = []
    for side in (1, -1):
        options = ((end, end_value(goal, view, end.to, side)) for end in ends(goal, view.name, side))
        chosen += [(end, *found) for end, found in options if found and samples.supports(like(goal, found[0]))][:1]
    if len(chosen) == 2:
        left = sum(difficulty(goal.context, value) for _, value, _ in chosen)
        yield Move(price_of(goal, view, here, bend) + 0.08 + 0.01 * left, partial(_chord, view, chosen))


def _chord(view: View, chosen: list[tuple[Destination, Term, bool]], node: Node) -> None:
    (low, _, low_limit), (high, _, high_limit) = chosen
    node = view.enter(reach(reach(node, view, low), view, high))
    node.apply("chord", variable=view.name, low=low.to, high=high.to, low_limit=low_limit, high_limit=high_limit)
