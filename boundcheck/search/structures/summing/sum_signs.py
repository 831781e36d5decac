"""What is always worth knowing of a fold: that it has a value, its sign, and that a mean lies between its term's bounds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.goal import Goal
from ....numerics import effort
from ....terms import ONE, ZERO, Relation, Term, apply
from ...proving.plan import Move, Node, is_evident, tactic
from ..driver import is_provable
from ..instances import index_context
from .sum_steps import adding_up, without_weight
from .views import folds_in, inside_of, is_mean, sums_like, view_of

FOLD_OPS = ("sum", "prod", "maxover", "minover")


def holds_termwise(goal: Goal, fold: Term, op: str) -> bool:
    """Whether each term compares so with 0, for an easy reason."""
    inside = inside_of(goal, fold)
    each = Relation(inside.body(fold), op, ZERO)
    if inside.shows(each):
        return True
    is_nested = any(inside.index.name in part.variables for part in folds_in(each))
    return is_nested and inside.probe.confirms(each) and is_provable(inside.goal.asking(each))


def _sign(goal: Goal, fold: Term) -> Relation | None:
    may_be_empty = not index_context(goal).shows(fold.first <= fold.last)
    for op in (">=", "<=") if may_be_empty else (">", ">=", "<", "<="):
        if goal.context.obstacle(fold) is None and goal.context.shows(Relation(fold, op, ZERO)):
            return None
        if holds_termwise(goal, fold, op):
            return Relation(fold, op, ZERO)
    return None


def _mean_bounds(goal: Goal, mean: Term) -> Iterator[Relation]:
    """A weighted mean of entries, or a probability, lies within any bounds that do not depend on the index."""
    inside, view = inside_of(goal, mean), view_of(goal)
    if mean.body.op != "mul":
        return
    for weights, value in (inside.body(mean).args, inside.body(mean).args[::-1]):
        total = inside.summed(weights)
        if value.op in ("entry", "indicator") and view.value_of(total) is ONE and inside.shows(weights >= 0):
            for bound in [value <= 1] if value.op == "indicator" else inside.bounds_of(value):
                if (
                    inside.index.name not in bound.right.variables
                    and bound.right is not ZERO
                    and (is_mean(mean) or "=" in bound.op)
                ):
                    yield Relation(mean, bound.op, bound.right * total)


def _mean_within(node: Node, bound: Relation) -> None:
    plain = Relation(bound.left, bound.op, bound.right.args[0])
    adding_up(node if plain == node.goal.conclusion else node.apply("cut", lemma=plain)[0], bound)


def _nonnegative_product(node: Node, fold: Term) -> None:
    zeros = fold.rebound(ZERO)
    compared, rest = node.apply("cut", lemma=fold >= 0)[0].apply("cut", lemma=zeros <= fold)
    compared.apply("termwise")
    rest.apply("evident")


def _facts(goal: Goal, fold: Term) -> Iterator[tuple[Relation, Move]]:
    if fold.op == "sum" and (sign := _sign(goal, fold)) is not None:
        yield sign, Move(0, partial(adding_up, relation=sign))
    if goal.context.obstacle(fold):
        yield fold.eq(fold), Move(0, lambda node: node.apply("alike", left=fold, right=fold))
    elif fold.op == "sum":
        for bound in _mean_bounds(goal, fold):
            yield Relation(fold, bound.op, bound.right.args[0]), Move(0, partial(_mean_within, bound=bound))
    elif fold.op == "prod" and holds_termwise(goal, fold, ">="):
        yield fold >= 0, Move(0, partial(_nonnegative_product, fold=fold))


@tactic(0, looks_for=FOLD_OPS)
def fold_facts(goal: Goal) -> Iterator[Move]:
    # Below a goal that has had the facts of a fold, they are among the premises, or are being proved.
    had: dict[Term, list[Goal]] = effort.current.get().memory.setdefault(fold_facts, {})
    for fold in folds_in(goal.conclusion, *goal.hypotheses):
        is_defined = goal.context.obstacle(fold) is None
        if is_defined and any(_is_below(goal, earlier) for earlier in had.get(fold, ())):
            continue
        for fact, move in _facts(goal, fold):
            if not is_evident(goal, fact):
                yield move
                return
        had.setdefault(fold, []).append(goal)


def _is_below(goal: Goal, earlier: Goal) -> bool:
    return set(earlier.premises) <= set(goal.premises)


def _vanishing(node: Node, fold: Term) -> None:
    each = node.saying(f"Each term of {fold} is 0.").apply("generalise", statement=_all_zero(fold))[0]
    each.apply("member", fold=fold, at=each.goal.hypotheses[-1].left)


def _all_zero(fold: Term) -> Term:
    body = without_weight(fold.body)
    return apply("all", (fold.body if body is None else body).eq(0).term, fold.index, *fold.ends)


@tactic(0, looks_for=["sum"])
def vanishing_sums(goal: Goal) -> Iterator[Move]:
    """Terms that are not negative, and add up to 0, are all 0."""
    for fold in folds_in(*goal.hypotheses):
        is_new = fold.op == "sum" and _all_zero(fold) not in goal.assumptions and not _is_within(goal, fold)
        if is_new and is_evident(goal, fold <= 0) and holds_termwise(goal, fold, ">="):
            yield Move(0, partial(_vanishing, fold=fold))


def _is_within(goal: Goal, fold: Term) -> bool:
    """Whether the goal is already at some index of this range."""
    return any(r.op == "<=" and r.right is fold.last and r.left.name.startswith("j") for r in goal.hypotheses)


def _positive(node: Node, fold: Term, other: Term) -> None:
    zero = node.saying(f"If {fold} were 0, so would be each of its terms, and {other} too.").apply("split", on=fold > 0)[1]
    each = adding_up(zero, other <= 0).pointwise
    each.apply("member", fold=fold, at=each.goal.hypotheses[-1].left)


@tactic(0.02, looks_for=["sum"])
def positive_sums(goal: Goal) -> Iterator[Move]:
    """A sum is positive if its terms vanish only with those of a positive sum."""
    fold = goal.conclusion.left
    if goal.conclusion.op in (">", "!=") and goal.conclusion.right is ZERO and fold.op == "sum" and is_evident(goal, fold >= 0):
        for other in sums_like(goal, fold):
            if other.body is not ONE and is_evident(goal, other > 0):
                yield Move(0.02, partial(_positive, fold=fold, other=other))
