"""The rules that write a finite sum or product in another way."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial, reduce

from ...terms import CertificateError, Term, apply
from ..goal import AnyTerm, Goal, Goals
from ..records.atoms import exp
from ..records.folds import FOLDS
from .adding_up import equality, require_fold


def singled_out(fold: Term, at: Term) -> list[Term]:
    """What comes before the term at this index, that term, and what comes after. At an end, one part is left out."""
    before = [] if at is fold.first else [fold.rebound(last=at - 1)]
    after = [] if at is fold.last else [fold.rebound(first=at + 1)]
    return [*before, fold.at(at), *after]


def joined(fold: Term, parts: list[Term]) -> Term:
    return reduce(partial(apply, FOLDS[fold.op].pair), parts)


def single_out(goal: Goal, fold: AnyTerm, at: Term) -> Goals:
    """sum(f, a, b) is defined     D |- a <= t <= b     D, sum(f, a, b) == sum(f, a, t - 1) + f(t) + sum(f, t + 1, b) |- C
    ------------------------------------------------------------------------------------------------------------- single_out
                                                         D |- C
    t is an integer. Likewise for a product; and for a maximum or a minimum, none of whose parts may be empty.
    """
    require_fold(fold, *FOLDS)
    goal.require_defined(fold)
    goal.require_integers(at)
    may_be_empty = FOLDS[fold.op].empty is not None
    above = fold.first <= at if may_be_empty or at is fold.first else fold.first < at
    below = at <= fold.last if may_be_empty or at is fold.last else at < fold.last
    return goal.asking(above), goal.asking(below), goal.knowing(equality(fold, joined(fold, singled_out(fold, at))))


def _pairs(goal: Goal, double: Term) -> tuple[Term, Term, Goal]:
    """New integers for the outer and the inner index, and the goal with both in their ranges."""
    outer, inside = goal.inside(double)
    inner, inside = inside.inside(double.at(outer))
    return outer, inner, inside


def _covered(goal: Goal, double: Term, other: Term) -> Iterator[Goal]:
    outer, inner, inside = _pairs(goal, double)
    for index, fold in ((inner, other), (outer, other.at(inner))):
        yield inside.asking(fold.first <= index)
        yield inside.asking(index <= fold.last)


def swap(goal: Goal, left: Term, right: Term) -> Goals:
    """the sums run over the same pairs     D |- f(i, j) == g(j, i) there     D, sum_i sum_j f == sum_j sum_i g |- C
    ---------------------------------------------------------------------------------------------------------------- swap
                                                       D |- C
    Four goals put each pair (i, j) of the left sum in the ranges of the right one, and four more do the converse. So both
    add up the same finitely many numbers. An inner range may depend on the outer index, as in a triangle.
    """
    for fold in (left, right):
        require_fold(fold, "sum")
        require_fold(fold.body, "sum")
    if strangers := (left.variables | right.variables) - goal.variables:
        raise CertificateError(f"the goal has no variable {min(strangers)}")
    i, j, inside = _pairs(goal, left)
    same_terms = inside.asking(left.at(i).at(j).eq(right.at(j).at(i)))
    return *_covered(goal, left, right), *_covered(goal, right, left), same_terms, goal.knowing(left.eq(right))


def exponentiate(goal: Goal, fold: Term) -> Goals:
    """sum(f, a, b) is defined     D, exp(sum(f, a, b)) == prod(exp(f), a, b) |- C
    ------------------------------------------------------------------------------ exponentiate
                                      D |- C
    exp(x + y) = exp(x)*exp(y), and on an empty range both sides are 1.
    """
    require_fold(fold, "sum")
    goal.require_defined(fold)
    return (goal.knowing(exp(fold).eq(apply("prod", exp(fold.body), fold.index, *fold.ends))),)
