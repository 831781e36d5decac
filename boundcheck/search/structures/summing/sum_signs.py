"""What is always worth knowing of a fold: that it has a value, its sign, and that a mean lies between its term's bounds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.goal import Goal
from ....numerics import effort
from ....terms import ONE, ZERO, Relation, Term, apply
from ...proving.plan import Move, Node, tactic
from ..assumption_instances import index_context
from ..atom_facts import AtomFact, adding_facts
from ..driver import is_provable, shows
from ..scalar_closing import atoms_of, by_scalars
from .sum_steps import adding_up, used_bounds, without_weight
from .views import folds_in, inside_of, is_fold, is_index, is_mean, sums_like, view_of

FOLD_OPS = ("sum", "prod", "maxover", "minover")


def holds_termwise(goal: Goal, fold: Term, op: str) -> bool:
    """Whether each term compares so with 0, for an easy reason."""
    inside = inside_of(goal, fold)
    each = Relation(inside.body(fold), op, ZERO)
    if inside.shows(each):
        return True
    # A sum's sign is a convenience, and is not worth a search unless its term is itself a fold.
    is_nested = is_fold(each.left) or (fold.op == "prod" and bool(folds_in(each)))
    return is_nested and inside.probe.confirms(each) and is_provable(inside.goal.asking(each))


def _sign(goal: Goal, fold: Term) -> Relation | None:
    may_be_empty = not index_context(goal).shows(fold.first <= fold.last)
    signs = (Relation(fold, op, ZERO) for op in ((">=", "<=") if may_be_empty else (">", ">=", "<", "<=")))
    return next((sign for sign in signs if view_of(goal).shows(sign) or holds_termwise(goal, fold, sign.op)), None)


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


def _mean_within(node: Node, bound: Relation) -> Node:
    proof, rest = node.apply("cut", lemma=Relation(bound.left, bound.op, bound.right.args[0]))
    by_scalars(adding_up(proof, bound).rest, [bound, bound.right.args[1].eq(1)])
    return rest


def _nonnegative_product(node: Node, fold: Term) -> Node:
    proof, rest = node.apply("cut", lemma=fold >= 0)
    compared, last = proof.apply("cut", lemma=fold.rebound(ZERO) <= fold)
    compared.apply("termwise")
    last.apply("evident")
    return rest


def _facts(goal: Goal, fold: Term, is_identity: bool) -> Iterator[AtomFact]:
    sign = _sign(goal, fold) if fold.op == "sum" and not is_identity else None
    is_new = sign is not None and not view_of(goal).shows(sign)
    if sign is not None and is_new:
        yield AtomFact(sign, lambda node: adding_up(node, sign).rest)
    elif not goal.plainly_shows(fold.eq(fold)):
        yield AtomFact(fold.eq(fold), lambda node: node.then("alike", left=fold, right=fold))
    for bound in _mean_bounds(goal, fold) if fold.op == "sum" and not is_identity else ():
        yield AtomFact(Relation(fold, bound.op, bound.right.args[0]), partial(_mean_within, bound=bound))
    if fold.op == "prod" and not is_identity and holds_termwise(goal, fold, ">="):
        yield AtomFact(fold >= 0, partial(_nonnegative_product, fold=fold))


@tactic(0, looks_for=FOLD_OPS)
def fold_facts(goal: Goal) -> Iterator[Move]:
    # Below a goal that has had the facts of a fold, they are among the premises, or are being proved.
    had: dict[Term, list[Goal]] = effort.current.get().memory.setdefault(fold_facts, {})
    facts, folds = list[AtomFact](), list[Term]()
    is_identity = goal.conclusion.op == "==" and ZERO not in goal.conclusion.sides
    valued = (relation for relation in goal.known if relation.op == "==" and relation.right.op == "var")
    for fold in folds_in(goal.conclusion, *goal.hypotheses, *valued):
        is_done = any(set(earlier.premises) <= set(goal.premises) for earlier in had.get(fold, ()))
        # The facts of a fold may rest on those of the folds inside it, so it waits for the next turn.
        if facts and set(folds_in(fold.eq(0))) & {fact.relation.left for fact in facts}:
            break
        if not is_done or not goal.plainly_shows(fold.eq(fold)):
            facts += [fact for fact in _facts(goal, fold, is_identity) if fact.relation not in goal.premises]
            folds += [] if is_identity else [fold]
    if facts:
        yield Move(0, partial(_adding, facts=facts, folds=folds, had=had))
    for fold in () if facts else folds:
        had.setdefault(fold, []).append(goal)


def _adding(node: Node, facts: list[AtomFact], folds: list[Term], had: dict[Term, list[Goal]]) -> None:
    last = adding_facts(node, facts)
    for fold in folds:
        had.setdefault(fold, []).append(last.goal)


def _is_about_one_fold(relation: Relation) -> bool:
    return relation.left is relation.right or (is_fold(relation.left) and relation.right.op == "num" and relation.op != "==")


@tactic(0, looks_for=FOLD_OPS)
def forgetting(goal: Goal) -> Iterator[Move]:
    """What was shown of folds that no longer occur only slows the kernel down."""
    used = used_bounds() if goal.obstacle(goal.conclusion.gap) is None else set()
    doubtful = [relation for relation in goal.known if _is_about_one_fold(relation) or relation in used]
    needed = set(folds_in(goal.conclusion, *goal.hypotheses, *(r for r in goal.known if r not in doubtful)))
    idle = [r for r in doubtful if folds_in(r) and needed.isdisjoint(atoms_of(r.left))]
    if len(idle) > 1:
        yield Move(0, lambda node: node.keeping(list(goal.hypotheses), [r for r in goal.known if r not in idle]))


def _vanishing(node: Node, fold: Term) -> None:
    each = node.saying(f"Each term of {fold} is 0.").apply("generalise", statement=_all_zero(fold))[0]
    each.summarised = True
    each.apply("member", fold=fold, at=each.goal.hypotheses[-1].left)


def _all_zero(fold: Term) -> Term:
    body = without_weight(fold.body)
    return apply("all", (fold.body if body is None else body).eq(0).term, fold.index, *fold.ends)


@tactic(0, looks_for=["sum"])
def vanishing_sums(goal: Goal) -> Iterator[Move]:
    """Terms that are not negative, and add up to 0, are all 0."""
    for fold in folds_in(*goal.hypotheses):
        is_new = fold.op == "sum" and _all_zero(fold) not in goal.assumptions and not _is_within(goal, fold)
        if is_new and view_of(goal).shows(fold <= 0) and holds_termwise(goal, fold, ">="):
            yield Move(0, partial(_vanishing, fold=fold))


def _is_within(goal: Goal, fold: Term) -> bool:
    """Whether the goal is already at some index of this range."""
    return any(r.op == "<=" and r.right is fold.last and is_index(r.left.name) for r in goal.hypotheses)


def _positive(node: Node, fold: Term, other: Term) -> None:
    zero = node.saying(f"If {fold} were 0, so would be each of its terms, and {other} too.").apply("split", on=fold > 0)[1]
    each = adding_up(zero, other <= 0).pointwise
    each.apply("member", fold=fold, at=each.goal.hypotheses[-1].left)


@tactic(0.02, looks_for=["sum"])
def positive_sums(goal: Goal) -> Iterator[Move]:
    """A sum is positive if its terms vanish only with those of a positive sum."""
    fold = goal.conclusion.left
    if goal.conclusion.op in (">", "!=") and goal.conclusion.right is ZERO and fold.op == "sum" and shows(goal, fold >= 0):
        for other in sums_like(goal, fold):
            if other.body is not ONE and shows(goal, other > 0):
                yield Move(0.02, partial(_positive, fold=fold, other=other))
