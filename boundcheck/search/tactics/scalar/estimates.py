"""Replace a function by a standard bound. The bounds are lemmas that the search proves in turn, never axioms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.goal import Goal
from ....terms import Relation, Term
from ...proving.gaps import core_of, difficulty, is_call, is_inequality
from ...proving.plan import Move, Node, tactic
from ...proving.samples import samples_of
from ...standard_bounds import StandardBound, bounds_on
from .cases import normalised
from .replacing import fits, polarity, replace
from .tidying import range_bounds

MOST_CALLS, MOST_ESTIMATES = 12, 3


@tactic(0.3)
def estimates(goal: Goal) -> Iterator[Move]:
    if not is_inequality(goal.conclusion):
        return
    context, samples, gap = goal.context, samples_of(goal), goal.conclusion.gap
    found: list[tuple[Term, Term, partial[None]]] = []
    parts = dict.fromkeys([*gap.subterms(), *core_of(context, gap).term.subterms()])
    calls = [part for part in parts if part.variables and is_call(part)]
    for part in calls[:MOST_CALLS]:
        op = polarity(goal, part)
        if not op:
            continue
        for instance in bounds_on(part, "close"):
            stated = instance.relation
            is_useful = stated.op == op and stated != goal.conclusion
            if is_useful and all(map(samples.allows, instance.conditions)) and fits(goal, part, op, stated.right):
                found.append((part, stated.right, partial(_by_lemma, instance)))
        for relation in range_bounds(goal, part, part):
            if relation.op[0] == op[0] and fits(goal, part, op, relation.right):
                found.append((part, relation.right, partial(_by_range, relation)))
    here = difficulty(context, gap)
    priced = [
        (difficulty(context, gap.replace({part: bound})) if part in gap.subterms() else here - 0.3, build)
        for part, bound, build in found[:10]
    ]
    for left, build in sorted(priced, key=lambda option: option[0])[:MOST_ESTIMATES]:
        yield Move(0.3 if left < here - 0.2 else 0.55, build)


def _by_lemma(instance: StandardBound, node: Node) -> None:
    rest, stated = node.saying(f"Use {instance.lemma}.").instance_of(instance.general, instance.at)
    normalised(replace(rest, stated.left, stated.op, stated.right).back_to(node.goal))


def _by_range(relation: Relation, node: Node) -> None:
    normalised(replace(node.saying(f"Use {relation}."), relation.left, relation.op, relation.right))
