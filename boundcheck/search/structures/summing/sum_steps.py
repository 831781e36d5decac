"""Pieces of proof that the tactics for sums share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ....kernel.goal import Goal
from ....kernel.records.opaques import domain_of
from ....numerics.effort import remembered
from ....terms import ONE, ZERO, CertificateError, Relation, Term, num
from ...proving.plan import Node
from ..assumption_instances import instantiated
from ..driver import is_provable, routine, shows
from ..probes import probe_of
from ..scalar_closing import try_scalars
from .views import is_fold, is_weight, view_of, with_atom

#: What the search may spend on a condition, before the case in which it fails is treated apart.
SIDE_ALLOWANCE = 0.25


def combination(pairs: Iterable[tuple[Term, Term]]) -> Term:
    """Coefficients and sums, written as `add_up` reads them."""
    total = ZERO
    for coefficient, fold in pairs:
        is_negative = coefficient.op == "num" and coefficient.value < 0 and total is not ZERO
        size = num(-coefficient.value) if is_negative else coefficient
        if size is not ZERO:
            part = fold if size is ONE else size if fold is ONE else size * fold
            total = part if total is ZERO else total - part if is_negative else total + part
    return total


def without_weight(term: Term) -> Term | None:
    """A combination of terms that each begin with an outcome's weight, divided by it."""
    if is_weight(term) or term is ZERO:
        return ZERO if term is ZERO else ONE
    if term.op == "mul" and is_weight(term.args[0]):
        return term.args[1]
    parts = [without_weight(argument) for argument in term.args] if term.op in ("add", "sub", "mul") else [None, None]
    if parts[1] is not None and term.op == "mul":
        return term.args[0] if parts[1] is ONE else term.args[0] * parts[1]
    if parts[0] is None or parts[1] is None:
        return None
    return parts[0] + parts[1] if term.op == "add" else parts[0] - parts[1]


class AddedUp(NamedTuple):
    #: The relation at one index; for means, without the outcome's weight.
    pointwise: Node
    rest: Node


def adding_up(node: Node, relation: Relation) -> AddedUp:
    pointwise, *_, rest = node.apply("add_up", relation=relation)
    left, right = map(without_weight, pointwise.goal.conclusion.sides)
    if left is not None and right is not None:
        pointwise, weighted = pointwise.apply("cut", lemma=Relation(left, relation.op, right))
        _weighing(weighted, Relation(left, relation.op, right))
    return AddedUp(pointwise, rest)


def _weighing(node: Node, relation: Relation) -> None:
    """The goal is the relation times a weight. That needs none of the other premises, which are costly to read."""
    each = next((part for part in node.goal.conclusion.gap.subterms() if is_weight(part)), None)
    if each is None or node.goal.conclusion in node.goal.premises:
        return
    needed = [r for r in node.goal.premises if r.gap.is_scalar], [each > 0, relation]
    if shows(node.goal.keeping(*needed).without_idle_integers(), node.goal.conclusion):
        instantiated(node, each).keeping(*needed).close("evident")


def defining(node: Node, *terms: Term) -> Node:
    """Go on with the terms defined. Where that needs a condition that may fail, the other case is left to the search."""
    for term in terms:
        while found := node.goal.obstacle(term):
            if found.part.is_binder:
                node = node.then("alike", left=found.part, right=found.part)
                continue
            cases = (domain_of(found.part) or ([], False))[0] if found.part.args else []
            doubtful = [[c for c in case if not shows(node.goal, c)] for case in cases]
            probe = probe_of(node.goal)
            case = min(doubtful, key=lambda case: sum(int(probe.fails(c).sum()) for c in case), default=[])
            if not case or found.certain:
                raise CertificateError(f"{found.part} may be undefined")
            node = assuming(node, _signed(node.goal, case[0]))
    return node


def _signed(goal: Goal, condition: Relation) -> Relation:
    signs = (condition.gap > 0, condition.gap < 0) if condition.op == "!=" else ()
    return next((sign for sign in signs if probe_of(goal).size and probe_of(goal).allows(sign)), condition)


def assuming(node: Node, condition: Relation) -> Node:
    """Go on with a defined condition: proved if that is easy, and otherwise as the first of two cases."""
    if shows(node.goal, condition):
        return node
    is_needed = condition.gap is node.goal.conclusion.gap
    if not is_needed and probe_of(node.goal).confirms(condition) and is_provable(node.goal.asking(condition), SIDE_ALLOWANCE):
        return node.then("cut", lemma=condition)
    if (edge := _edge_of(node.goal, condition)) is None:
        return node.apply("split", on=condition)[0]
    inner, boundary = node.apply("split", on=Relation(edge.left, edge.op[0], edge.right))
    boundary.saying(f"Then {edge.left} == {edge.right}.").apply("substitute", old=edge.left, new=edge.right)
    return inner.knowing(condition)


def _edge_of(goal: Goal, condition: Relation) -> Relation | None:
    """A variable's own bound, if the condition seems to fail only where that is met with equality."""
    probe = probe_of(goal)
    fails = probe.fails(condition) | (probe.values(condition.gap) == 0)
    for bound in (turned for hypothesis in goal.hypotheses for turned in (hypothesis, hypothesis.mirrored())):
        is_own = bound.op in ("<=", ">=") and bound.left.op == "var" and bound.variables <= condition.variables
        is_tight = probe.values(bound.gap) == 0
        if is_own and bound.right.is_scalar and is_tight.any() and (fails == is_tight).all():
            return bound
    return None


def substituting(node: Node, old: Term, new: Term, prove: Callable[[Node], object] | None = None) -> Node:
    """Go on with `new` for `old`, and known to be defined."""
    equal, node = node.apply("cut", lemma=old.eq(new))
    if prove:
        prove(equal)
    return node.then("substitute", old=old, new=new)


def suffices(goal: Goal, atom: Term, bound: Term) -> bool:
    """Whether the goal seems to stay true with the bound in the atom's place."""
    probe, stronger = probe_of(goal), with_atom(goal.conclusion, atom, bound)
    return probe.allows(stronger) and probe.has_values(stronger.gap)


@remembered
def used_bounds() -> set[Relation]:
    """Those that this search has put in the place of their atoms."""
    return set()


def bounding(node: Node, bound: Relation, *further: Relation) -> list[Node]:
    """Leave the goal with the bound's right side for the atom on its left. The nodes that must prove the bounds are returned."""
    proofs = []
    for relation in (bound, *further):
        proof, node = node.apply("cut", lemma=relation)
        proofs.append(proof)
        used_bounds().add(relation)
    stronger = with_atom(node.goal.conclusion, bound.left, bound.right)
    last = routine(node.then("cut", lemma=stronger))
    last.summarised = True
    try_scalars(last, hiding=[] if is_fold(bound.right) else [bound.right])
    return proofs


def needed_side(goal: Goal, atom: Term) -> list[str]:
    """ "<=" if an upper bound on the atom would help, and ">=" if a lower one would."""
    if goal.conclusion.op in ("==", "!="):
        return []
    return {1: [">="], -1: ["<="], 0: ["<=", ">="]}[view_of(goal).probe.direction(goal.conclusion, atom)]
