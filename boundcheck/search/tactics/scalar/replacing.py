"""Putting a bound in the place of a subterm."""

from __future__ import annotations

from ....kernel.goal import Goal
from ....terms import Relation, Term
from ...proving.gaps import core_of, is_inequality, like
from ...proving.plan import Node, is_evident
from ...proving.samples import samples_of
from .cases import to_core
from .new_variables import new_variable
from .tidying import range_bounds


def _holder(goal: Goal, part: Term) -> tuple[Term, Term | None]:
    """The gap if the part stands in it; else its core, with the scale."""
    if part in goal.conclusion.gap.subterms():
        return goal.conclusion.gap, None
    core = core_of(goal.context, goal.conclusion.gap)
    return core.term, core.scale.term


def polarity(goal: Goal, part: Term) -> str:
    """How a bound on the part must point to be of use: "<=", ">=", or "" if the gap is not monotone in it."""
    whole = _holder(goal, part)[0]
    direction = samples_of(goal).direction(whole.replace({part: part + part * part / (1 + part * part) / 1000}) - whole)
    return {1: ">=", -1: "<=", 0: ""}[direction]


def fits(goal: Goal, part: Term, op: str, bound: Term) -> bool:
    """Whether the goal still seems true with the bound in the part's place."""
    return samples_of(goal).supports(like(goal, _holder(goal, part)[0].replace({part: bound})))


def _by_monotonicity(node: Node, whole: Term, part: Term, op: str, bound: Term) -> Node:
    """The gap is not linear in the part: leave it to the search to show it monotone in a new variable."""
    goal, u = node.goal, new_variable(node.goal)
    conditions = [*goal.hypotheses, *range_bounds(goal, part, u), Relation(u, op, bound)]
    statement = whole.replace({part: u}) >= whole.replace({part: bound})
    return node.then("lemma", statement=statement, conditions=conditions, integers=sorted(goal.integers), at={u.name: part})


def replace(node: Node, part: Term, op: str, bound: Term) -> Node:
    """Go on with the bound for the part, given that `part op bound` is at hand."""
    if (rest := node.unless_evident()) is not node:
        return rest
    whole, scale = _holder(node.goal, part)
    node = node if scale is None else to_core(whole, scale, node)
    if op == "==" or not is_inequality(node.goal.conclusion):
        return node.then("substitute", old=part, new=bound)
    changed = whole.replace({part: bound})
    if not is_evident(node.goal, whole >= changed):
        node = _by_monotonicity(node, whole, part, op, bound)
    strict = node.goal.conclusion.op in ("<", ">") and is_evident(node.goal, whole > changed)
    return node.then("via", bound=changed, **({"strict": True} if strict else {}))
