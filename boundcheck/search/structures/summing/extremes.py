"""A maximum is one of its terms, and is at least each of them; and so is a sum of terms that are not negative."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.goal import Goal
from ....terms import ONE, Relation, Term, fresh_name, var
from ...proving.plan import Move, Node, tactic
from ..assumption_instances import index_context, reads_of
from ..scalar_closing import atoms_of
from .sum_signs import holds_termwise
from .sum_steps import adding_up, bounding, defining, needed_side, suffices
from .views import folds_in, inside_of, is_pointwise, is_weight, outer_sums, sums_like, view_of, with_atom

EXTREMES = ("maxover", "minover")


def _indices_for(goal: Goal, fold: Term) -> list[Term]:
    """Those in its range at which the goal reads one of its sequences."""
    light, families = index_context(goal), {read.family for read in reads_of(fold)}
    reads = [
        read
        for r in (goal.conclusion, *goal.hypotheses)
        for read in reads_of(r.gap)
        if read.family in families or fold.op != "sum"
    ]
    indices = dict.fromkeys(light.form(index).term for read in reads for index in read.indices if index is not None)
    own = {index for read in reads_of(fold) for index in read.indices}
    return [i for i in indices if i not in own and light.shows(fold.first <= i) and light.shows(i <= fold.last)]


def _members(node: Node, pairs: list[tuple[Term, Term]]) -> None:
    for fold, index in pairs:
        node = node.then("member", fold=fold, at=index)


def _new_members(goal: Goal, folds: list[Term]) -> list[tuple[Term, Term]]:
    def is_known(fold: Term, index: Term) -> bool:
        return Relation(fold.at(index), ">=" if fold.op == "minover" else "<=", fold) in goal.premises

    defined = (fold for fold in folds if goal.obstacle(fold) is None)
    return [(fold, index) for fold in defined for index in _indices_for(goal, fold) if not is_known(fold, index)]


@tactic(0, looks_for=EXTREMES)
def members_of_extremes(goal: Goal) -> Iterator[Move]:
    if pairs := _new_members(goal, [fold for fold in folds_in(goal.conclusion, *goal.hypotheses) if fold.op in EXTREMES]):
        yield Move(0, partial(_members, pairs=pairs))


@tactic(0.02, looks_for=["sum"])
def members_of_sums(goal: Goal) -> Iterator[Move]:
    sums = [fold for fold in outer_sums(goal.conclusion, *goal.hypotheses) if not is_weight(fold.body)]
    if pairs := [(fold, index) for fold, index in _new_members(goal, sums) if holds_termwise(goal, fold, ">=")]:
        yield Move(0.02 if is_pointwise(goal) else 0.25, partial(_members, pairs=pairs))


def _attain(node: Node, fold: Term) -> None:
    k = var(fresh_name("k", node.goal.variables | {part.index.name for part in fold.subterms(bound=True) if part.is_binder}))
    node = node.saying(f"Let {fold} be attained at {k}.").then("attained", fold=fold, index=k)
    if fold in atoms_of(node.goal.conclusion):
        node.apply("cut", lemma=with_atom(node.goal.conclusion, fold, fold.at(k)))


def _is_attained(goal: Goal, fold: Term) -> bool:
    return any(relation.left is fold and relation.op == "==" for relation in goal.hypotheses)


@tactic(0.02, looks_for=EXTREMES)
def attaining(goal: Goal) -> Iterator[Move]:
    wanted = atoms_of(goal.conclusion)
    for fold in atoms_of(goal.conclusion, *goal.hypotheses):
        if fold.op in EXTREMES and not _is_attained(goal, fold):
            is_hard_side = fold in wanted and needed_side(goal, fold) != [">=" if fold.op == "maxover" else "<="]
            yield Move(0.02 if is_hard_side else 0.12, partial(_attain, fold=fold))


def _averaging(node: Node, fold: Term, op: str, weighted: Term, total: Term, bound: Term) -> None:
    [proof] = bounding(defining(node.saying(f"Compare {fold} with an average."), bound), Relation(fold, op, bound))
    adding_up(proof, Relation(fold * total, op, weighted))


@tactic(0.05, looks_for=EXTREMES)
def averaging(goal: Goal) -> Iterator[Move]:
    """A minimum is at most any weighted average."""
    view = view_of(goal)
    for fold in (atom for atom in atoms_of(goal.conclusion) if atom.op in EXTREMES):
        op = "<=" if fold.op == "minover" else ">="
        totals = sums_like(goal, fold) if op in needed_side(goal, fold) else []
        for total in reversed(totals):
            inside = inside_of(goal, fold, total)
            weighted = inside.summed(inside.body(fold) if total.body is ONE else inside.body(total) * inside.body(fold))
            bound = weighted / view.value_of(total)
            if inside.shows(inside.body(total) >= 0) and suffices(goal, fold, bound):
                yield Move(0.06, partial(_averaging, fold=fold, op=op, weighted=weighted, total=total, bound=bound))
