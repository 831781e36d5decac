"""A sum whose terms rise and then fall is at most their integral and their peak together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from ....kernel.evident.derivative import derivative
from ....kernel.goal import Goal
from ....kernel.records.atoms import minimum
from ....terms import ONE, ZERO, Term
from ...proving.isolating import solve
from ...proving.plan import Move, Node, is_evident
from ...proving.samples import samples_of
from ..scalar.cases import cases_on, normalised
from ..scalar.new_variables import new_variable
from ..scalar.replacing import fits, polarity, replace
from .antidifferences import antiderivative
from .induction import bound_by_induction, index_along


def peak_test(goal: Goal, fold: Term) -> Iterator[Move]:
    n, along = index_along(goal, fold, fold.first)
    context, body = along.context, fold.at(n)
    peak = solve(context, derivative(body, n.name), n.name) if polarity(goal, fold) == "<=" else None
    if peak is None or goal.context.obstacle(fold.at(peak)) or not samples_of(along).supports(body <= fold.at(peak)):
        return
    primitive, peak = antiderivative(context, body, n.name), goal.context.form(peak).term
    if primitive is None:
        return
    for after in (fold.first, goal.context.form(fold.first - 1).term):
        integral = primitive - primitive.subs({n.name: after})
        starts_low = samples_of(goal).supports(fold.rebound(last=after) <= fold.at(minimum(after, peak)))
        if goal.context.obstacle(primitive.subs({n.name: after})) or not starts_low:
            continue
        if fits(goal.given(fold.last >= after), fold, "<=", integral.subs({n.name: fold.last}) + fold.at(peak)):
            is_ready = is_evident(goal, fold.last >= after)
            yield Move(
                0.1, _Hill(goal, fold, n, after, peak, integral).bound if is_ready else partial(cases_on, fold.last >= after)
            )
            return


class _Hill:
    """The terms f rise from `after` to `peak`, and then fall. Their running maximum is g(x) = f(min(x, peak))."""

    def __init__(self, goal: Goal, fold: Term, n: Term, after: Term, peak: Term, integral: Term) -> None:
        self.goal, self.fold, self.n, self.after, self.peak, self.integral = goal, fold, n, after, peak, integral

    def highest(self, x: Term) -> Term:
        return self.fold.at(minimum(x, self.peak))

    def bound(self, node: Node) -> None:
        """The sum up to n is at most the integral up to n and g(n)."""
        fold, n, last = self.fold, self.n, self.fold.last
        value = self.integral.subs({n.name: last}) + fold.at(self.peak)
        shown = self.goal.context.form
        node.saying(f"The terms rise up to {self.peak} and then fall. By their integral and peak, {fold} <= {shown(value)}.")
        proof, rest = node.apply("cut", lemma=fold <= value)
        induction = proof.saying("", summarised=True)
        proof, stated = bound_by_induction(induction, fold, n, self.after, "<=", self.integral + self.highest(n), self._step)
        if self.after is fold.first:
            self._start(next(induction.holes()))
        before, _ = cases_on(last <= self.peak, proof.subtracting(stated).back_to(self.goal))
        self._by_monotony(self._deciding(before, last, last), rising=[(last, self.peak)])
        normalised(replace(rest, fold, "<=", value).back_to(self.goal))

    def _start(self, node: Node) -> None:
        """The first term is at most g there."""
        first, peak = self.after, self.peak
        early, late = cases_on(first <= peak, node.then("substitute", old=self.n, new=first))
        self._deciding(early, first, first)
        self._by_monotony(self._deciding(late, first, peak), falling=[(peak, first)])

    def _step(self, node: Node) -> None:
        """All along [n - 1, n], the terms are at least f(n) - g(n) + g(n - 1)."""
        n, peak, t = self.n, self.peak, new_variable(node.goal, "t")
        least, x = self.fold.at(n) - self.highest(n) + self.highest(n - 1), n - t
        general = node.goal.asking(t * least <= self.integral - self.integral.subs({n.name: x})).given(t >= 0, t <= 1)
        node.instance_of(general, {t.name: ONE})
        *_, slope, _ = node.children[0].defining(general.conclusion.gap).apply("slide", variable=t.name, to=ZERO, side=1)
        slope = slope.defining(slope.goal.conclusion.gap).then("rewrite", to=least <= self.fold.at(x))
        early, later = cases_on(n <= peak, slope)
        self._by_monotony(self._deciding(self._deciding(early, n, n), n - 1, n - 1), rising=[(n - 1, x)])
        late, across = cases_on(n - 1 >= peak, self._deciding(later, n, peak))
        self._by_monotony(self._deciding(late, n - 1, peak), falling=[(x, n)])
        before, beyond = cases_on(x <= peak, self._deciding(across, n - 1, n - 1))
        self._by_monotony(before, rising=[(n - 1, x)], falling=[(peak, n)])
        self._by_monotony(beyond, rising=[(n - 1, peak)], falling=[(x, n)])

    def _deciding(self, node: Node, x: Term, smaller: Term) -> Node:
        return node.then("substitute", old=minimum(x, self.peak), new=smaller)

    def _by_monotony(
        self, node: Node, rising: Sequence[tuple[Term, Term]] = (), falling: Sequence[tuple[Term, Term]] = ()
    ) -> None:
        """The goal is the sum of the comparisons between the terms at these pairs of points."""
        f, y = self.fold.at, new_variable(self.goal, "y")
        x = new_variable(self.goal, "x")
        up = self.goal.asking(f(x) <= f(y)).keeping((*self.goal.hypotheses, x >= self.after, x <= y, y <= self.peak), ())
        down = self.goal.asking(f(x) >= f(y)).keeping((*self.goal.hypotheses, x >= self.peak, x <= y), ())
        plain = node.goal
        for general, pairs in ((up, rising), (down, falling)):
            for low, high in pairs:
                rest, comparison = node.instance_of(general, {x.name: low, y.name: high})
                node = rest.subtracting(comparison).back_to(plain)
