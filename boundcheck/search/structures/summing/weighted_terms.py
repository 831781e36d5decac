"""Ways to see the terms of several sums as one weight times functions of one coordinate."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from ....kernel.evident.context import context_of
from ....kernel.evident.derivative import slope
from ....kernel.goal import Goal
from ....numerics.effort import remembered, spend
from ....terms import ONE, ZERO, Declined, Relation, Term, relations_of, var
from ...instances.tracked import Array
from ...proving.isolating import solve
from ..probes import is_false
from .views import Inside, inside_of, inverted, is_mean, is_weight, sums_like, view_of

#: The coordinate.
T = var("coordinate__")
MOST_SUMS, MOST_LANDMARKS = 7, 5


class Chart:
    """`functions` has each fitting sum's term over the weight, in T and the view's variables. `total` is the weights' sum."""

    def __init__(self, goal: Goal, inside: Inside, total: Term, coordinate: Term) -> None:
        self.goal, self.inside, self.total, self.coordinate = goal, inside, total, coordinate
        self.functions: dict[Term, Term] = {}
        self.target = ZERO
        self.landmarks: list[Term] = []
        self.means: list[Term] = []
        self._values: dict[tuple[Term, Term], Array] = {}
        self._hidden = inside.hide(coordinate)
        signs = [sign for sign in (T > 0, T >= 0) if inside.shows(sign.replace({T: coordinate}))]
        self._context = context_of((*inside.context.hypotheses, *signs[:1]), goal.integers)

    @property
    def size(self) -> int:
        return self.target.size + self._hidden.size

    def express(self, hidden: Term) -> Term | None:
        """The term as a function of the coordinate, if it seems to be one."""
        spend(0.1)
        for changes in self._substitutions(hidden):
            with suppress(Declined):
                found = self._context.form(hidden.replace(changes)).term
                true_values = self.inside.probe.values(self.inside.show(hidden))
                if not self.inside.moves(found) and not is_false(self.at(found, self.coordinate), "==", true_values).any():
                    return found
        return None

    def _substitutions(self, hidden: Term) -> Iterator[dict[Term, Term]]:
        yield {self._hidden: T}
        for name in sorted(self._hidden.variables & hidden.variables):
            if self.inside.moves(var(name)) and (value := inverted(self._hidden, var(name), T)) is not None:
                yield {var(name): value}

    def at(self, function: Term, point: Term) -> Array:
        if (function, point) not in self._values:
            self._values[function, point] = self.inside.probe.values(self.inside.show(function).replace({T: point}))
        return self._values[function, point]

    def _root(self, relation: Relation) -> Term | None:
        gap = self.express(relation.gap) if self.inside.moves(relation.gap) else relation.gap
        if gap is None or T.name not in gap.variables:
            return None
        root = inverted(gap, T, ZERO)
        root = solve(self._context, gap, T.name) if root is None else root
        return None if root is None else self.inside.show(self._context.form(root).term)

    def find_points(self) -> None:
        """The thresholds of events, the ends of the coordinate's range, 0 and 1; and the coordinate's mean, if it is known."""
        events = [r for part in self.target.subterms() if part.op == "indicator" for r in relations_of(part.args[0]) or ()]
        own = [
            r
            for r in self.inside.premises
            if r.op != "!=" and any(self.inside.moves(var(n)) for n in r.variables & self._hidden.variables)
        ]
        kinks = [
            part.args[0].eq(part.args[-1] if part.op != "abs" else 0)
            for part in self.target.subterms()
            if part.op in ("abs", "max", "min")
        ]
        roots = [root for relation in (*events, *own, *kinks) if (root := self._root(relation)) is not None]
        signs = [-ONE] if any(r.left.op == "pow" and r.right is ONE for r in own) else []
        self.landmarks = list(dict.fromkeys([*roots, *signs, ZERO, ONE]))[:MOST_LANDMARKS]
        self.means = list(dict.fromkeys(self.mean_of(1, (each,)) for each, f in self.functions.items() if self._degree(f) == 1))

    def _derivatives(self, function: Term) -> list[Term]:
        """The function and its derivatives at 0, if it is a polynomial of degree at most 2."""
        found = []
        with suppress(Declined):
            for _ in range(3):
                found.append(self.inside.show(self._context.form(function.replace({T: ZERO})).term))
                if (function := self._context.form(slope(function, T.name)).term) is ZERO:
                    return found
        return []

    def _degree(self, function: Term) -> int:
        return len(self._derivatives(function)) - 1

    def mean_of(self, exponent: int, known: tuple[Term, ...]) -> Term:
        """The weighted mean of the coordinate or of its square, in terms of these sums."""
        view = view_of(self.goal)
        fold = next(each for each in known if self._degree(self.functions[each]) == exponent)
        constant, *higher = self._derivatives(self.functions[fold])
        mean = view.value_of(fold) / view.value_of(self.total) - constant
        return view.simplified(mean / higher[0] if exponent == 1 else 2 * (mean - higher[0] * self.mean_of(1, known)) / higher[1])

    def partners(self, edge: Term, known: tuple[Term, ...]) -> list[Term]:
        """The other point of the law on two points, one of them the edge, that has the known mean and variance."""
        if sorted(self._degree(self.functions[each]) for each in known) != [0, 1, 2]:
            return []
        mean, square = self.mean_of(1, known), self.mean_of(2, known)
        with suppress(Declined):
            return [view_of(self.goal).simplified((square - edge * mean) / (mean - edge))]
        return []

    def spread(self, known: tuple[Term, ...]) -> Relation:
        """That the variance is not negative."""
        return self.mean_of(1, known) ** 2 <= self.mean_of(2, known)


def _coordinates(inside: Inside, fold: Term, total: Term, others: list[Term]) -> Iterator[Term]:
    """The ratios of other terms to the weight; and the parts of the target's term on which it may depend alone."""
    weight = inside.body(total)
    yield from (inside.simplified(inside.body(other) / weight) for other in others if other is not total and other is not fold)
    hidden = inside.hide(inside.body(fold))
    parts = [
        side for part in hidden.subterms() if part.op == "indicator" for r in relations_of(part.args[0]) or () for side in r.sides
    ]
    parts += [part for part in hidden.subterms() if part.op in ("var", "abs")]
    yield from (inside.show(part) for part in parts if not is_weight(inside.show(part)))


@remembered
def charts_for(goal: Goal, fold: Term) -> list[Chart]:
    sums = sums_like(goal, fold)
    sums = (
        sums[: MOST_SUMS - 1] + sums[MOST_SUMS - 1 :][-1:]
        if not is_mean(fold)
        else sorted(sums, key=lambda s: not is_weight(s.body))[:MOST_SUMS]
    )
    inside, view = inside_of(goal, fold, *sums), view_of(goal)
    others = [each for each in sums if view.hide(each) is not view.hide(fold)]
    totals = [each for each in others if inside.shows(inside.body(each) >= 0)] if inside.probe.size else []
    charts = []
    for total in totals:
        for coordinate in itertools.islice(dict.fromkeys(_coordinates(inside, fold, total, others)), MOST_SUMS + 2):
            if inside.index.name in coordinate.variables and inside.probe.confirms(coordinate.eq(coordinate)):
                with suppress(Declined):
                    charts += _filled(Chart(goal, inside, total, coordinate), fold, others)
    return charts


def _filled(chart: Chart, fold: Term, others: list[Term]) -> list[Chart]:
    inside = chart.inside

    def function_of(each: Term) -> Term | None:
        return chart.express(inside.form(inside.body(each) / inside.body(chart.total)).term)

    if (target := function_of(fold)) is None:
        return []
    chart.target = target
    found = {each: function_of(each) for each in others}
    chart.functions = {each: f for each, f in found.items() if f is not None and all(p.op != "indicator" for p in f.subterms())}
    if chart.total not in chart.functions:
        return []
    chart.find_points()
    return [chart]
