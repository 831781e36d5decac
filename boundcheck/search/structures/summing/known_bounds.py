"""Uses of what the conditions say: inside a sum, of the cases of an event or a sign, and against each other."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.goal import Goal
from ....kernel.replay import CONTRADICTION
from ....terms import ONE, ZERO, Relation, Term, apply, relations_of
from ...proving.plan import Move, Node, tactic
from ..driver import shows
from ..probes import draw_for
from ..scalar_closing import atoms_of
from .linearity import normalised
from .sum_steps import adding_up, bounding, needed_side, suffices
from .views import Inside, folds_in, inside_of, is_weight, open_sums, view_of

MOST_BOUNDS = 3


def _bounded_terms(inside: Inside, body: Term, op: str) -> Iterator[Term]:
    """The term with known bounds in the place of its parts: all that fit at once, and then each alone."""
    changes = [
        (part, bound.right)
        for part in reversed(list(body.subterms()))
        if inside.index.name in part.variables and not is_weight(part) and part.sort is body.sort
        for bound in inside.bounds_of(part)
        if inside.probe.confirms(Relation(body, op, body.replace({part: bound.right})))
    ]
    changes.sort(key=lambda change: inside.index.name not in change[1].variables)
    yield body.replace(dict(reversed(changes)))
    yield from (body.replace({part: bound}) for part, bound in changes)


def _replace_terms(node: Node, bound: Relation) -> None:
    adding_up(bounding(node, Relation(bound.left, bound.op, normalised(node.goal, bound.right)))[0], bound)


@tactic(0.06, looks_for=["sum"])
def bounds_inside(goal: Goal) -> Iterator[Move]:
    for fold in open_sums(goal):
        inside = inside_of(goal, fold)
        for op in needed_side(goal, fold):
            body = inside.body(fold)
            terms = [
                t
                for t in dict.fromkeys(_bounded_terms(inside, body, op))
                if t is not body and inside.probe.allows(Relation(body, op, t))
            ]
            bounds = [inside.summed(term) for term in terms if suffices(goal, fold, inside.summed(term))]
            for bound in bounds[:MOST_BOUNDS]:
                yield Move(0.08, partial(_replace_terms, bound=Relation(fold, op, bound)))


def _cases(node: Node, on: Relation) -> None:
    node.apply("split", on=on)


@tactic(0.005, looks_for=["indicator", "rademacher"])
def events_and_signs(goal: Goal) -> Iterator[Move]:
    """An event happens or not, and a sign is 1 or -1."""
    for atom in atoms_of(goal.conclusion):
        tests = relations_of(atom.args[0]) or [] if atom.op == "indicator" else []
        for test in tests:
            if not shows(goal, test) and not shows(goal, test.negated()):
                yield Move(0.005, partial(_cases, on=test), final=True)
                return
        if (atom**2).eq(ONE) in goal.premises:
            yield Move(0.005, partial(_two_signs, sign=atom))


def _two_signs(node: Node, sign: Term) -> None:
    for case, value in zip(node.apply("split", on=sign > 0), (ONE, -ONE), strict=True):
        case.apply("substitute", old=sign, new=value)


def _against(node: Node, hypothesis: Relation, opposite: Relation) -> None:
    proof = node.saying(f"The other conditions give {opposite}.").apply("cut", lemma=opposite)[0]
    proof.keeping([other for other in proof.goal.hypotheses if other != hypothesis], [])


@tactic(0.02, looks_for=["sum", "prod", "maxover", "minover"])
def opposing(goal: Goal) -> Iterator[Move]:
    """To show that the conditions contradict each other, derive from the others the opposite of one."""
    if goal.conclusion != CONTRADICTION:
        return
    for hypothesis in (r for r in goal.hypotheses if folds_in(r) and not any(is_weight(f.body) for f in folds_in(r))):
        rest = goal.keeping([other for other in goal.hypotheses if other != hypothesis], [])
        draw_for(rest.asking(hypothesis))
        sides = [Relation(hypothesis.left, op, hypothesis.right) for op in "<>"]
        for opposite in sides if hypothesis.op == "==" else [hypothesis.negated()]:
            yield Move(0.02, partial(_against, hypothesis=hypothesis, opposite=opposite))


def _zero_apart(node: Node, base: Term) -> None:
    node.apply("split", on=base > 0)[1].apply("substitute", old=base, new=ZERO)


@tactic(0.02, looks_for=["pow"])
def vanishing_bases(goal: Goal) -> Iterator[Move]:
    """The laws of powers with unknown exponents need a positive base."""
    view = view_of(goal)
    for base, exponent in (part.args for part in goal.conclusion.gap.subterms() if part.op == "pow" and part.args[1].variables):
        is_a_power_sum = base.op == "norm" and base.args[1:] == (exponent,)
        if base.scope and not is_a_power_sum and not folds_in(base.eq(0)) and view.shows(base >= 0) and not view.shows(base > 0):
            yield Move(0.02, partial(_zero_apart, base=base), final=True)


def _added(node: Node, total: Term, op: str) -> None:
    point = node.saying(f"Add up the conditions: {total} {op} 0.").apply("add_up", relation=Relation(total, op, ZERO))[0]
    if point.goal.conclusion.left.op == "sum":
        point.apply("add_up", relation=point.goal.conclusion)


@tactic(0.3, looks_for=["all"])
def conditions_added_up(goal: Goal) -> Iterator[Move]:
    """A condition on all pairs of indices, added up."""
    for outer in goal.assumptions if open_sums(goal) else ():
        links = relations_of(outer.body.body) if outer.op == "all" and outer.body.op == "all" else None
        if links and len(links) == 1 and links[0].op in ("<=", ">=", "==") and outer.ends == outer.body.ends:
            total = apply("sum", apply("sum", links[0].gap, outer.body.index, *outer.ends), outer.index, *outer.ends)
            if total.eq(total) not in goal.premises and not any(total in relation.sides for relation in goal.premises):
                yield Move(0.3, partial(_added, total=total, op="==" if links[0].op == "==" else ">="))
