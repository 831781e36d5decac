"""Infinite sums."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.evident.forms import as_form
from ....kernel.evident.one_sided_limits import NoLimit, find_limit
from ....kernel.goal import Goal
from ....terms import ONE, OO, Term
from ...proving.gaps import is_inequality
from ...proving.isolating import solve
from ...proving.plan import Move, Node, is_evident, tactic
from ..scalar.cases import cases_on
from ..scalar.new_variables import new_variable
from ..scalar.replacing import polarity
from .antidifferences import antiderivative, antidifference
from .induction import index_along


@tactic(0.035, looks_for=["sum"])
def series(goal: Goal) -> Iterator[Move]:
    """An infinite sum has a closed form, or partial sums that stay below a bound."""
    infinite = [part for part in goal.conclusion.gap.subterms() if part.op == "sum" and part.last is OO]
    if not infinite:
        return
    fold, context = infinite[0], goal.context
    n, along = index_along(goal, fold, fold.first)
    body = along.context.form(fold.at(n))
    if undecided := [
        part.args[0]
        for part in body.term.subterms()
        if part.op == "pow" and n.name in part.args[1].variables and not is_evident(goal, part.args[0].ne(0))
    ]:
        yield Move(0.05, partial(cases_on, undecided[0] > 0))
    if fold.first is ONE and [base.term for base in body.powers] == [n] and body.coefficient == 1:
        yield Move(0.035, partial(_as_zeta, fold, as_form(next(iter(body.powers.values()))).scaled(-1).term))
    if primitive := antidifference(along.context, body.term, n.name):
        yield Move(0.05, partial(_sum_up, fold, n, primitive))
    unknown = new_variable(along, "s")
    wanted = solve(context, goal.conclusion.gap.replace({fold: unknown}), unknown.name)
    head = fold.rebound(last=fold.first + 20)
    if (
        wanted is not None
        and is_inequality(goal.conclusion)
        and polarity(goal.asking(goal.conclusion.replace({fold: head})), head) == "<="
    ):
        yield Move(0.1, partial(_bound_series, fold, wanted, fold.first))
    if primitive := antiderivative(along.context, body.term, n.name):
        try:
            end = find_limit(context, primitive, n.name, OO, -1)
        except NoLimit:
            return
        # A head of many terms in a variable would have an enormous normal form.
        lengths = (0, 1) if fold.first.variables else (0, 3, 60)
        for length in lengths if end not in (OO, -OO) else ():
            upto = context.form(fold.first + length).term
            yield Move(0.2, partial(_bound_series, fold, fold.rebound(last=upto) + end - primitive.subs({n.name: upto}), upto))


def _as_zeta(fold: Term, s: Term, node: Node) -> None:
    rest, identity = node.saying(f"{fold} is zeta({s}).").using("zeta.series", s)
    rest.then("substitute", old=fold, new=identity.right).back_to(node.goal)


def _sum_up(fold: Term, n: Term, primitive: Term, node: Node) -> None:
    rest = node.defining(primitive.subs({n.name: fold.first})).then("telescope", series=fold, index=n, primitive=primitive)
    value = next(r.right for r in reversed(rest.goal.known) if r.left is fold)
    node.saying(f"{fold} telescopes to {rest.goal.context.form(value)}.")
    rest.then("substitute", old=fold, new=value).back_to(node.goal)


def _bound_series(fold: Term, bound: Term, upto: Term, node: Node) -> None:
    node.saying(f"The partial sums of {fold} rise, and stay at most {bound}.")
    rest = node.defining(bound).then("converge", series=fold, bound=bound, upto=upto)
    head = fold.rebound(last=upto)
    if not is_evident(rest.goal, rest.goal.conclusion):
        op = polarity(node.goal.asking(node.goal.conclusion.replace({fold: head})), head)
        rest.then("via", bound=node.goal.conclusion.gap.replace({fold: bound if op == "<=" else head})).back_to(node.goal)
