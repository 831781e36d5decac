"""Sums: closed forms, the integral test, comparison term by term, and infinite series."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from ...kernel.forms import as_form
from ...kernel.goal import Goal
from ...kernel.series import NoLimit, find_limit
from ...terms import ONE, OO, ZERO, Relation, Term, apply
from .binomials import binomial_sums
from .inducting import folds, unfold
from .plan import Move, Node, is_evident
from .primitives import antiderivative, antidifference
from .replacing import fits, polarity, replace
from .samples import samples_of
from .shape import core_of, is_inequality
from .solving import solve
from .structure import cases_on, normalised
from .variables import new_variable

HEADS, SHIFTS = (0, 1, 2, 4, 10, 30, 60), (0, 1, Fraction(1, 2))


def _at(fold: Term, index: Term) -> Term:
    return fold.args[0].subs({fold.args[1].name: index})


def _along(goal: Goal, fold: Term, after: Term) -> tuple[Term, Goal]:
    """A new integer that runs through the range from `after` on."""
    n = new_variable(goal, "n")
    ends = [n >= after] + [n <= fold.args[3]] * (fold.args[3] is not OO)
    return n, Goal(n >= after, (*goal.hypotheses, *ends), (), goal.integers | {n.name})


def sums(goal: Goal) -> Iterator[Move]:
    context = goal.context
    yield from binomial_sums(goal)
    found = folds(core_of(context, goal.conclusion.gap).term)
    for fold in folds(goal.conclusion.gap):
        yield from _zero_powers(goal, fold)
    for fold in found[:2]:
        first, last = fold.args[2:]
        if not is_evident(goal, last >= first - 1):
            yield Move(0.05, partial(cases_on, last >= first))
        elif fold.op == "sum":
            yield from _closed_form(goal, fold)
            yield from _integral_test(goal, fold) if is_inequality(goal.conclusion) else ()
        if is_inequality(goal.conclusion):
            yield from _termwise(goal, fold, found)


def _zero_powers(goal: Goal, fold: Term) -> Iterator[Move]:
    """0^i is 0 but for i = 0, so that term is set aside."""
    first, last = fold.args[2:]
    for part in fold.args[0].subterms():
        if part.op == "pow" and fold.args[1].name in part.args[1].variables and not goal.context.form(part.args[0]).coefficient:
            for end, middle in ((first, first), (last, last - 1)):
                if is_evident(goal, part.args[1].subs({fold.args[1].name: end}).eq(0)):
                    yield Move(
                        0.02,
                        partial(_split_at, fold, middle) if is_evident(goal, last >= first) else partial(cases_on, last >= first),
                    )


def _split_at(fold: Term, middle: Term, node: Node) -> None:
    rest = node.using("sum.split", fold, middle)
    normalised(rest.then("substitute", old=fold, new=rest.goal.known[-1].right).back_to(node.goal))


def _closed_form(goal: Goal, fold: Term) -> Iterator[Move]:
    n, along = _along(goal, fold, fold.args[2])
    primitive = antidifference(along.context, _at(fold, n), n.name)
    if primitive is None:
        return
    start = primitive.subs({n.name: fold.args[2] - 1})
    obstacle = goal.context.obstacle(start)
    if obstacle and obstacle.part.op == "div" and not samples_of(goal).allows(obstacle.part.args[1].ne(0)):
        yield Move(0.1, partial(cases_on, obstacle.part.args[1].ne(0)))
    else:
        yield Move(0.05, partial(_telescope, fold, n, fold.args[2] - 1, "==", primitive - start, normalised))


def _integral_test(goal: Goal, fold: Term) -> Iterator[Move]:
    """Past a head of single terms, each term lies on one side of an integral over a unit interval."""
    first, last = fold.args[2:]
    n, along = _along(goal, fold, first)
    op, primitive = polarity(goal, fold), antiderivative(along.context, _at(fold, n), n.name)
    for head in HEADS if op and primitive else ():
        after = goal.context.form(first + (head - 1)).term
        for shift in SHIFTS:
            here, before, start = (primitive.subs({n.name: at + shift}) for at in (n, n - 1, after))  # type: ignore[union-attr]
            bound = apply("sum", *fold.args[:3], after) + here - start
            tail, later = _along(goal, fold, after + 1)[1], goal.given(last >= after)
            step = Relation(_at(fold, n), op, here - before)
            if goal.context.obstacle(start) or not samples_of(tail.asking(step)).supports(step):
                continue
            if fits(later, fold, op, bound.subs({n.name: last})):
                if is_evident(goal, last >= after):
                    step_proof = partial(_mean_value, _at(fold, n), primitive, n, shift, op)
                    yield Move(0.08 + 0.02 * bool(shift), partial(_telescope, fold, n, after, op, bound, step_proof))
                else:
                    yield Move(0.1, partial(cases_on, last >= after))
                return


def _telescope(fold: Term, n: Term, after: Term, op: str, bound: Term, step_proof: Callable[[Node], object], node: Node) -> None:
    """Show sum(f, first, n) op bound(n) by induction from n = after, and use it at the sum's own end."""
    goal, last = node.goal, fold.args[3]
    statement = Relation(apply("sum", *fold.args[:3], n), op, bound)
    conditions, value = [*goal.hypotheses, n >= after, n <= last], bound.subs({n.name: last})
    node.saying(f"By induction, {fold} {op} {goal.context.form(value)}.")
    general, *_, rest = node.apply(
        "lemma", statement=statement, conditions=conditions, integers=sorted(goal.integers | {n.name}), at={n.name: last}
    )
    step = general.then("induct", variable=n.name, start=after)
    plain, earlier = Goal(statement, step.goal.hypotheses, (), step.goal.integers), step.goal.known[-1]
    step = unfold(step.defining(statement.gap), n.name)
    if op == "==":
        step = step.then("substitute", old=earlier.left, new=earlier.right)
    else:
        step = step.then("via", bound=step.goal.context.form(step.goal.conclusion.gap - earlier.gap).term)
    step_proof(step.back_to(plain))
    normalised(replace(rest, fold, op, value).back_to(goal))


def _mean_value(body: Term, primitive: Term, n: Term, shift: Fraction | int, op: str, node: Node) -> None:
    """A term against the integral over an interval that grows from n to unit length: the difference starts flat at 0."""
    goal, t = node.goal, new_variable(node.goal, "t")
    upper, lower = (primitive.subs({n.name: n + offset * t if offset else n}) for offset in (shift, shift - 1))
    statement = Relation(t * body, op, upper - lower)
    conditions = [*goal.hypotheses, t >= 0, t <= 1]
    general = node.apply("lemma", statement=statement, conditions=conditions, integers=sorted(goal.integers), at={t.name: ONE})[0]
    general.saying("The terms are monotone." if shift in (0, 1) else "The terms are convex or concave.")
    for _ in range(2 if shift in (0, 1) else 3):
        general = general.defining(general.goal.conclusion.gap).apply("slide", variable=t.name, to=ZERO, side=1)[-2]


def _termwise(goal: Goal, fold: Term, found: list[Term]) -> Iterator[Move]:
    """Compare with another sum over the same range, or with the first or the last term."""
    op = polarity(goal, fold)
    n, along = _along(goal, fold, fold.args[2])
    others = [other for other in found if other is not fold and other.op == fold.op and other.args[2:] == fold.args[2:]]
    steady = [
        apply(fold.op, _at(fold, end), *fold.args[1:]) for end in fold.args[2:] if not goal.context.obstacle(_at(fold, end))
    ]
    for other in others + steady if op else ():
        step = Relation(_at(fold, n), op, _at(other, n))
        if samples_of(along.asking(step)).supports(step) and fits(goal, fold, op, goal.context.form(other).term):
            yield Move(0.07, partial(_compare, fold, op, other))


def _compare(fold: Term, op: str, other: Term, node: Node) -> None:
    proof, rest = node.saying(f"Term by term, {fold} {op} {other}.").apply(
        "cut", lemma=fold <= other if op == "<=" else other <= fold
    )
    proof.apply("termwise")
    normalised(replace(rest, fold, op, other).back_to(node.goal))


def series(goal: Goal) -> Iterator[Move]:
    """An infinite sum is defined once it is known to converge."""
    obstacle = goal.context.obstacle(goal.conclusion.gap)
    if not obstacle or obstacle.part.op != "sum" or obstacle.part.args[3] is not OO:
        return
    fold, context = obstacle.part, goal.context
    n, along = _along(goal, fold, fold.args[2])
    body = along.context.form(_at(fold, n))
    if undecided := [
        part.args[0]
        for part in body.term.subterms()
        if part.op == "pow" and n.name in part.args[1].variables and not is_evident(goal, part.args[0].ne(0))
    ]:
        yield Move(0.05, partial(cases_on, undecided[0] > 0))
    if fold.args[2] is ONE and [base.term for base in body.powers] == [n] and body.coefficient == 1:
        yield Move(0.02, partial(_as_zeta, fold, as_form(next(iter(body.powers.values()))).scaled(-1).term))
    if primitive := antidifference(along.context, body.term, n.name):
        yield Move(0.05, partial(_sum_up, fold, n, primitive))
    unknown = new_variable(along, "s")
    wanted = solve(context, goal.conclusion.gap.replace({fold: unknown}), unknown.name)
    head = apply("sum", *fold.args[:3], fold.args[2] + 20)
    if (
        wanted is not None
        and is_inequality(goal.conclusion)
        and polarity(goal.asking(goal.conclusion.replace({fold: head})), head) == "<="
    ):
        yield Move(0.1, partial(_bound_series, fold, wanted, fold.args[2]))
    if primitive := antiderivative(along.context, body.term, n.name):
        try:
            end = find_limit(context, primitive, n.name, OO, -1)
        except NoLimit:
            return
        for length in (0, 3, 60) if end not in (OO, -OO) else ():
            upto = context.form(fold.args[2] + length).term
            yield Move(
                0.2, partial(_bound_series, fold, apply("sum", *fold.args[:3], upto) + end - primitive.subs({n.name: upto}), upto)
            )


def _as_zeta(fold: Term, s: Term, node: Node) -> None:
    rest = node.saying(f"{fold} is zeta({s}).").using("zeta.series", s)
    listed = rest.goal.known[-1]
    if listed.left is not fold:
        raise NoLimit("the series is spelt otherwise")
    rest.then("substitute", old=fold, new=listed.right).back_to(node.goal)


def _sum_up(fold: Term, n: Term, primitive: Term, node: Node) -> None:
    rest = node.defining(primitive.subs({n.name: fold.args[2]})).then("telescope", series=fold, index=n, primitive=primitive)
    value = rest.goal.known[-1].right
    node.saying(f"{fold} telescopes to {rest.goal.context.form(value)}.")
    rest.then("substitute", old=fold, new=value).back_to(node.goal)


def _bound_series(fold: Term, bound: Term, upto: Term, node: Node) -> None:
    node.saying(f"The partial sums of {fold} rise, and stay at most {bound}.")
    rest = node.defining(bound).then("converge", series=fold, bound=bound, upto=upto)
    head = rest.goal.known[-2].left
    if not is_evident(rest.goal, rest.goal.conclusion):
        op = polarity(node.goal.asking(node.goal.conclusion.replace({fold: head})), head)
        rest.then("via", bound=node.goal.conclusion.gap.replace({fold: bound if op == "<=" else head})).back_to(node.goal)
