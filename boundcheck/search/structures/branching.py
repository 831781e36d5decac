"""The cases of an `or`, a `piecewise` or an `indicator`. All three are lazy, so a part is looked at only where it is reached."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.evident.definedness import evident_truth
from ...kernel.goal import Goal
from ...terms import ONE, ZERO, Relation, Term, apply, relations_of
from ..proving.plan import Move, Node, applying, tactic
from .driver import routine, shows
from .summing.sum_steps import defining, substituting
from .summing.views import free_parts

BRANCHING = ("piecewise", "indicator")


def as_branches(term: Term) -> tuple[Term, Term, Term]:
    """Its value where the first test is met, that test, and its value elsewhere."""
    if term.op == "indicator":
        return ONE, term.args[0], ZERO
    branch, test, *rest = term.args
    return branch, test, apply("piecewise", *rest) if len(rest) > 1 else rest[0]


def _open_link(goal: Goal, test: Term) -> Relation | None:
    for side in test.args if test.op == "or" else (test,):
        if evident_truth(goal.context, side) is not False:
            links = relations_of(side) or ()
            return next((link for link in links if not shows(goal, link)), None)
    return None


def _outermost(goal: Goal) -> Iterator[Term]:
    """Those that no other one may skip, and whose own tests hold no other."""

    def visit(term: Term, free: set[Term]) -> Iterator[Term]:
        is_due = term.op in BRANCHING and term in free
        for part in () if term.is_scalar else [as_branches(term)[1]] if is_due else term.args:
            yield from visit(part, free)
        if is_due:
            yield term

    for relation in (goal.conclusion, *goal.hypotheses):
        for side in relation.sides:
            yield from visit(side, set(free_parts(side)))


def _branch(node: Node, term: Term) -> None:
    met, test, otherwise = as_branches(term)
    node = defining(node, *(side for link in relations_of(test) or () for side in link.sides))
    truth = evident_truth(node.goal.context, test)
    if truth is not None:
        taken = met if truth else otherwise
        substituting(node, term, taken, partial(_same, taken=taken))
    elif (link := _open_link(node.goal, test)) is not None:
        defining(node, *link.sides).apply("split", on=link)


def _same(node: Node, taken: Term) -> None:
    """The branch that is taken must have a value, which may need the cases of a later test."""
    routine(node if node.goal.obstacle(taken) is None else node.then("cut", lemma=taken.eq(taken)))


@tactic(0.005, looks_for=BRANCHING)
def branches(goal: Goal) -> Iterator[Move]:
    """Split on the first test that is open. Where a test is settled, the branch that it picks takes the term's place."""
    for term in _outermost(goal):
        yield Move(0.005, partial(_branch, term=term), final=True)
        return


@tactic(0.006, looks_for=["or"])
def alternatives(goal: Goal) -> Iterator[Move]:
    """One case for each side of an `or` among the conditions."""
    for assumption in goal.assumptions:
        if assumption.op == "or" and not any(_is_met(goal, side) for side in assumption.args):
            yield Move(0.006, applying("cases", assumption=assumption), final=True)
            return


def _is_met(goal: Goal, side: Term) -> bool:
    """An instance of `all(... or ...)` comes back after its cases were taken."""
    links = relations_of(side)
    return all(link in goal.premises for link in links) if links else side in goal.assumptions
