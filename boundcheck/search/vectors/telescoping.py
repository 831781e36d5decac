"""Adding up the inequality of one step, in which a potential falls."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.goal import Goal
from ...kernel.records.facts import FACTS
from ...terms import ZERO, Relation, Term
from ..proving.plan import Node
from .potentials import recurrences, steps_at, sums_over, with_bounds


def by_steps(node: Node, total: Term, potential: Term | None, prove_step: Callable[[Node], None]) -> tuple[Node, Relation]:
    """Go on with the sum being at least the potential's fall over the range, given a proof of that for one step."""
    name, first, after = total.index.name, total.first, node.goal.context.form(total.last + 1).term
    if potential is None:
        relation = total.rebound(ZERO) <= total
        termwise, rest = node.apply("cut", lemma=relation)
        prove_step(termwise.then("termwise"))
        return rest, relation
    compared = total.rebound(potential - potential.subs({name: total.index + 1})) <= total
    relation = total >= potential.subs({name: first}) - potential.subs({name: after})
    showing, rest = node.apply("cut", lemma=relation)
    termwise, showing = showing.apply("cut", lemma=compared)
    prove_step(termwise.then("termwise"))
    showing.summarised = True
    whole = total.rebound(potential, last=after)
    showing = _defining(with_bounds(showing, [relation.right]), whole)
    summands = [compared.gap]
    for fact, at, sign in (
        ("sum.split", (whole, first), 1),
        ("sum.split", (whole, total.last), -1),
        ("sum.shift", (whole.rebound(first=first + 1),), 1),
    ):
        showing, equality = _defining(showing, *_pieces(fact, at)).using(fact, *at)
        summands.append(sign * equality.gap)
    expanding, signed = showing.apply("via", bound=sum(summands, ZERO))
    expanding.apply("expand")
    signed.apply("combine", summands=summands)
    return rest, relation


def _pieces(fact: str, at: tuple[Term, ...]) -> list[Term]:
    return [part for part in FACTS[fact](*at)[1].gap.subterms() if part.op == "sum" and part.index is at[0].index]


def _defining(node: Node, *sums: Term) -> Node:
    """Go on with these sums evidently defined. That each term is, may rest on an assumption."""
    for each in sums:
        if node.goal.context.obstacle(each):
            showing, node = node.apply("cut", lemma=each <= each)
            showing.apply("termwise")
    return node


def needs_peeling(goal: Goal, binder: Term) -> bool:
    """Whether some recurrence stops short of the range's last index."""
    index, inside = goal.inside(binder)
    return len(steps_at(inside, index)) < len(recurrences(goal))


def peeled(node: Node, binder: Term) -> tuple[Node, Term]:
    """Go on with the last term of each sum over this range split off. With the node comes a binder for the shorter range."""
    before, sums = node.goal.context.form(binder.last - 1).term, sums_over(node.goal, binder)
    node = with_bounds(node, [each.at(end) for each in sums for end in each.ends])
    for each in sums:
        node = node.then("single_out", fold=each, at=each.last)
    return node, binder.rebound(last=before)
