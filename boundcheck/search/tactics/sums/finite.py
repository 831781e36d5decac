"""Finite sums and products: closed forms, and the integral and ratio tests."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from ....kernel.evident.forms import Form
from ....kernel.goal import Goal
from ....terms import ONE, ZERO, Relation, Term
from ...proving.gaps import core_of, is_inequality
from ...proving.plan import Move, Node, is_evident, tactic
from ...proving.samples import samples_of
from ..scalar.cases import cases_on, normalised
from ..scalar.new_variables import new_variable
from ..scalar.replacing import fits, polarity, replace
from .antidifferences import antiderivative, antidifference, antiquotient
from .binomials import binomial_sums
from .comparing import crossovers, heads, split_at, term_by_term
from .induction import bound_by_induction, folds, index_along
from .peaks import peak_test
from .tilting import poisson_tails

SHIFTS = (0, 1, Fraction(1, 2))


@tactic(0.035, looks_for=["sum", "prod", "binomial"])
def sums(goal: Goal) -> Iterator[Move]:
    context = goal.context
    yield from binomial_sums(goal)
    yield from poisson_tails(goal)
    found = folds(core_of(context, goal.conclusion.gap).term)
    for fold in folds(goal.conclusion.gap):
        yield from _zero_powers(goal, fold)
    for fold in found[:2]:
        first, last = fold.ends
        if not is_evident(goal, last >= first - 1):
            yield Move(0.05, partial(cases_on, last >= first))
        elif fold.op == "prod":
            yield from _closed_product(goal, fold)
        elif fold.op == "sum":
            yield from _ratio_test(goal, fold) if is_inequality(goal.conclusion) else ()
            yield from _closed_form(goal, fold)
            if is_inequality(goal.conclusion):
                yield from _integral_test(goal, fold)
                yield from peak_test(goal, fold)
                yield from crossovers(goal, fold)
        if is_inequality(goal.conclusion):
            yield from term_by_term(goal, fold, found)


def _zero_powers(goal: Goal, fold: Term) -> Iterator[Move]:
    """0^i is 0 but for i = 0, so that term is set aside."""
    first, last = fold.ends
    for part in fold.body.subterms():
        if part.op == "pow" and fold.index.name in part.args[1].variables and not goal.context.form(part.args[0]).coefficient:
            for end, middle in ((first, first), (last, last - 1)):
                if is_evident(goal, part.args[1].subs({fold.index.name: end}).eq(0)):
                    yield Move(
                        0.02,
                        partial(split_at, fold, middle) if is_evident(goal, last >= first) else partial(cases_on, last >= first),
                    )


def _closed_form(goal: Goal, fold: Term) -> Iterator[Move]:
    n, along = index_along(goal, fold, fold.first)
    primitive = antidifference(along.context, fold.at(n), n.name)
    if primitive is None:
        return
    start = primitive.subs({n.name: fold.first - 1})
    obstacle = goal.context.obstacle(start)
    if obstacle and obstacle.part.op == "div" and not samples_of(goal).allows(obstacle.part.args[1].ne(0)):
        yield Move(0.1, partial(cases_on, obstacle.part.args[1].ne(0)))
    else:
        yield Move(0.05, partial(_telescope, fold, n, fold.first - 1, "==", primitive - start, normalised))


def _closed_product(goal: Goal, fold: Term) -> Iterator[Move]:
    n, along = index_along(goal, fold, fold.first)
    if primitive := antiquotient(along.context, fold.at(n), n.name):
        before = fold.first - 1
        yield Move(0.05, partial(_telescope, fold, n, before, "==", primitive / primitive.subs({n.name: before}), normalised))


def _ratio_test(goal: Goal, fold: Term) -> Iterator[Move]:
    """Terms that fall at least geometrically: the tail from n on is at most a multiple of term n."""
    n, along = index_along(goal, fold, fold.first)
    body, last = fold.at(n), fold.last
    if polarity(goal, fold) != "<=" or not any(
        isinstance(e, Form) or b.term.op == "gamma" for b, e in along.context.form(body).powers.items()
    ):
        return
    for head in heads(fold)[:5]:
        after = goal.context.form(fold.first + (head - 1)).term
        first, second = (fold.at(after + k) for k in (1, 2))
        tail = index_along(goal, fold, after + 1)[1]
        if goal.context.obstacle(second / first) or not samples_of(goal).supports(second < first):
            continue
        weight = goal.context.form(first / (first - second)).term
        bound = fold.rebound(last=after) + weight * (first - fold.at(n + 1))
        step = fold.at(n + 1) * first <= body * second
        if samples_of(tail.asking(step)).supports(step) and fits(
            goal.given(last >= after), fold, "<=", bound.subs({n.name: last})
        ):
            ready = is_evident(goal, last >= after)
            yield Move(
                0.11, partial(_telescope, fold, n, after, "<=", bound, normalised) if ready else partial(cases_on, last >= after)
            )
            return


def _integral_test(goal: Goal, fold: Term) -> Iterator[Move]:
    """Past a head of single terms, each term lies on one side of an integral over a unit interval."""
    first, last = fold.ends
    n, along = index_along(goal, fold, first)
    op, primitive = polarity(goal, fold), antiderivative(along.context, fold.at(n), n.name)
    if not op or primitive is None:
        return
    for head in heads(fold):
        after = goal.context.form(first + (head - 1)).term
        for shift in SHIFTS:
            here, before, start = (primitive.subs({n.name: at + shift}) for at in (n, n - 1, after))
            bound = fold.rebound(last=after) + here - start
            tail, later = index_along(goal, fold, after + 1)[1], goal.given(last >= after)
            step = Relation(fold.at(n), op, here - before)
            if goal.context.obstacle(start) or not samples_of(tail.asking(step)).supports(step):
                continue
            if fits(later, fold, op, bound.subs({n.name: last})):
                if is_evident(goal, last >= after):
                    step_proof = partial(_mean_value, fold.at(n), primitive, n, shift, op)
                    yield Move(0.08 + 0.02 * bool(shift), partial(_telescope, fold, n, after, op, bound, step_proof))
                else:
                    yield Move(0.1, partial(cases_on, last >= after))
                return


def _telescope(fold: Term, n: Term, after: Term, op: str, bound: Term, step_proof: Callable[[Node], object], node: Node) -> None:
    rest, stated = bound_by_induction(node, fold, n, after, op, bound, step_proof)
    rest.saying(f"So {fold} {op} {node.goal.context.form(stated.right)}.")
    normalised(replace(rest, fold, op, stated.right).back_to(node.goal))


def _mean_value(body: Term, primitive: Term, n: Term, shift: Fraction | int, op: str, node: Node) -> None:
    """A term against the integral over an interval that grows from n to unit length: the difference starts flat at 0."""
    goal, t = node.goal, new_variable(node.goal, "t")
    upper, lower = (primitive.subs({n.name: n + offset * t if offset else n}) for offset in (shift, shift - 1))
    statement = Relation(t * body, op, upper - lower)
    conditions = [*goal.hypotheses, t >= 0, t <= 1]
    general = node.apply("lemma", statement=statement, conditions=conditions, integers=sorted(goal.integers), at={t.name: ONE})[0]
    shape = "monotone" if shift in (0, 1) else "convex or concave"
    compared = f"{statement.subs({t.name: ONE})}, where the right side is an integral of the terms over a unit interval"
    general.saying(f"As the terms are {shape}, {compared}.", summarised=True)
    for _ in range(2 if shift in (0, 1) else 3):
        general = general.defining(general.goal.conclusion.gap).apply("slide", variable=t.name, to=ZERO, side=1)[-2]
