"""A product of positive terms is the exponential of a sum."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.goal import Goal
from ....kernel.records.atoms import exp, log
from ....terms import Term, apply
from ...proving.plan import Move, Node, tactic
from ..scalar_closing import atoms_of
from .inducting import is_in_an_induction
from .sum_signs import holds_termwise
from .sum_steps import substituting
from .views import inside_of, is_fold


def _by_logarithms(node: Node, fold: Term) -> None:
    inside = inside_of(node.goal, fold)
    logs = inside.summed(inside.simplified(log(inside.body(fold))) if fold.body.op == "exp" else log(inside.body(fold)))

    def prove(equal: Node) -> None:
        equal = equal.then("alike", left=logs, right=logs).then("exponentiate", fold=logs)
        equal.apply("alike", left=fold, right=equal.goal.known[-1].right)

    substituting(node.saying(f"Take logarithms: {fold.eq(exp(logs))}."), fold, exp(logs), prove)


def _unless_zero(node: Node, fold: Term) -> None:
    positive = node.apply("split", on=fold > 0)[0]
    each, rest = positive.apply("generalise", statement=apply("all", (fold.body > 0).term, fold.index, *fold.ends))
    each.apply("single_out", fold=fold, at=each.goal.hypotheses[-1].left)
    _by_logarithms(rest, fold)


@tactic(0.03, looks_for=["prod"])
def logarithms_of_products(goal: Goal) -> Iterator[Move]:
    if is_in_an_induction(goal):
        return
    for fold in (atom for atom in atoms_of(goal.conclusion, *goal.hypotheses) if atom.op == "prod" and is_fold(atom)):
        if holds_termwise(goal, fold, ">"):
            yield Move(0.03, partial(_by_logarithms, fold=fold))
            return
        if holds_termwise(goal, fold, ">=") and (fold <= 0) not in goal.hypotheses:
            yield Move(0.05, partial(_unless_zero, fold=fold))
