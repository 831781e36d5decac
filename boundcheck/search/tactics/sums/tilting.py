"""Tails of binomial and Poisson sums, by Chernoff's tilt."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ....kernel.goal import Goal
from ....kernel.records.atoms import exp, gamma
from ....kernel.records.facts import FACTS
from ....terms import ONE, OO, ZERO, Relation, Term
from ...proving.gaps import is_inequality
from ...proving.plan import Move, Node, is_evident
from ...proving.samples import samples_of
from ..scalar.cases import cases_on, normalised
from ..scalar.new_variables import new_variable
from ..scalar.replacing import fits, polarity, replace
from .induction import folds


class Tail(NamedTuple):
    """The fold's terms are lead*ratio^i, times binomial(n, i) or, with no n, over factorial(i)."""

    fold: Term
    n: Term | None
    ratio: Term
    lead: Term
    #: Whether it runs from 0 up to its edge, and not from its edge on.
    is_lower: bool

    @property
    def edge(self) -> Term:
        return self.fold.last if self.is_lower else self.fold.first

    def whole(self, x: Term) -> Term:
        """At least the sum over all i, with x for the ratio and no lead."""
        return (x + 1) ** self.n if self.n else exp(x)

    def bound(self, tilt: Term) -> Term:
        return self.lead * tilt**-self.edge * self.whole(self.ratio * tilt)

    def leaning(self, tilt: Term) -> Relation:
        return tilt <= 1 if self.is_lower else tilt >= 1


def tilts(goal: Goal, tail: Tail) -> Iterator[Move]:
    if not is_inequality(goal.conclusion) or polarity(goal, tail.fold) != "<=":
        return
    k, n, ratio = tail.edge, tail.n, tail.ratio
    if n:
        options = [(k / (n * ratio), [k > 0, k <= n]), (k / ((n - k) * ratio), [k > 0, k < n]), (ONE, [k >= 0, k <= n])]
    else:
        options = [(k / ratio, [k > 0, ratio > 0]), (ONE, [k >= 0, ratio > 0])]
    for tilt, needs in options:
        missing = [relation for relation in needs if not is_evident(goal, relation)]
        inside, leaning, cost = goal.given(*missing), tail.leaning(tilt), 0.06
        if not samples_of(inside).allows(leaning):
            # Where the tail takes in the mean, the tilt would point the wrong way, and the whole sum must do.
            if not fits(inside.given(leaning.negated()), tail.fold, "<=", tail.bound(ONE)):
                continue
            inside, missing, cost = inside.given(leaning), [*missing, leaning], 0.1
        if samples_of(inside).points and fits(inside, tail.fold, "<=", tail.bound(tilt)):
            yield Move(cost, partial(cases_on, missing[0]) if missing else partial(_tilt, tail, tilt))


def poisson_tails(goal: Goal) -> Iterator[Move]:
    for fold in folds(goal.conclusion.gap):
        if fold.op != "sum" or not any(part.op in ("factorial", "gamma") for part in fold.body.subterms()):
            continue
        j = new_variable(goal, "j")
        weight = goal.context.over(j.name, ZERO, OO).form(fold.at(j) * gamma(j + 1)).term
        ratio, lead = (goal.context.form(term).term for term in (weight.subs({j.name: j + 1}) / weight, weight.subs({j.name: 0})))
        if j.name not in ratio.variables and is_evident(goal, fold.last >= fold.first - 1):
            yield from tilts(goal, Tail(fold, None, ratio, lead, is_evident(goal, fold.first.eq(0))))


def part_within(node: Node, whole: Term, most: Term, middle: Term, is_head: bool) -> tuple[Node, Term]:
    """Given whole <= most, go on with that bound on the part of the sum up to the middle, or beyond it."""
    halves = FACTS["sum.split"](whole, middle)[1].right
    part, _ = halves.args if is_head else halves.args[::-1]
    proof, rest = node.apply("cut", lemma=part <= most)
    spare, _ = proof.apply("via", bound=most - whole)
    spare.using("sum.split", whole, middle).rest.then("substitute", old=whole, new=halves)
    return rest, part


def _tilt(tail: Tail, tilt: Term, node: Node) -> None:
    """Weigh term i by tilt^(i - k), which is at least 1 on the range; then let the range be everything."""
    goal, fold, k, shown = node.goal, tail.fold, tail.edge, node.goal.context.form
    x, scale = shown(tail.ratio * tilt).term, tail.lead * tilt**-k
    bound, source = scale * tail.whole(x), "the binomial theorem" if tail.n else "the series of exp"
    node.saying(f"Weigh each term by a power of {shown(tilt)}, and use {source}: {fold} <= {shown(bound)}.")
    proof, rest = node.knowing(tail.leaning(tilt)).apply("cut", lemma=fold <= bound)
    proof.saying("", summarised=True)
    proof, theorem = proof.using("binomial.theorem", tail.n, x, ONE) if tail.n else proof.using("exp.series", x, fold.last)
    proof, part = part_within(proof, theorem.left, tail.whole(x), k if tail.is_lower else k - 1, tail.is_lower)
    weighted = part.rebound(scale * part.body, first=fold.first, last=fold.last)
    compared, proof = proof.apply("cut", lemma=fold <= weighted)
    compared.back_to(goal).knowing(tail.leaning(tilt)).apply("termwise")
    proof.then("via", bound=bound - weighted)
    normalised(replace(rest, fold, "<=", bound).back_to(goal))
