"""Induction on an integer that ends a sum, or stands in a factorial or an exponent."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ....kernel.evident.forms import Form
from ....kernel.goal import Goal
from ....terms import OO, CertificateError, Relation, Term, var
from ...proving.gaps import core_of, difficulty, is_inequality, is_strict, mentions
from ...proving.plan import Move, Node, Used, tactic
from ...proving.samples import explicit_bounds, samples_of
from ..scalar.new_variables import new_variable
from ..scalar.polynomial import eliminate, eliminated


def folds(term: Term) -> list[Term]:
    return [part for part in term.subterms() if part.op in ("sum", "prod") and part.last is not OO]


@tactic(0.14)
def inductions(goal: Goal) -> Iterator[Move]:
    core = core_of(goal.context, goal.conclusion.gap)
    for name in sorted(goal.integers & core.term.variables) if goal.conclusion.op != "!=" else ():
        moving = [fold for fold in folds(core.term) if name in fold.variables]
        if any(name in fold.body.variables | fold.first.variables for fold in moving):
            continue
        powers = [(b, e) for monomial in core.parts for b, e in monomial.powers.items() if mentions(b, e, name)]
        if moving or any(base.term.op == "gamma" for base, _ in powers):
            cost = 0.14
        elif any(isinstance(e, Form) and name not in base.term.variables for base, e in powers):
            cost = 0.5
        else:
            continue
        for bound in explicit_bounds(goal.hypotheses, name):
            if bound.op == ">=":
                yield Move(cost, partial(_induct, name, bound.right))


def unfold(node: Node, name: str) -> Node:
    """In an induction step, split each sum where it ended one step earlier."""
    for fold in folds(node.goal.conclusion.gap):
        if name in fold.last.variables:
            node, halves = node.using("sum.split", fold, fold.last.subs({name: var(name) - 1}))
            node = node.then("substitute", old=fold, new=halves.right)
    return node


def index_along(goal: Goal, fold: Term, after: Term) -> tuple[Term, Goal]:
    """A new integer that runs through the range from `after` on."""
    n = new_variable(goal, "n")
    ends = [n >= after] if fold.last is OO else [n >= after, n <= fold.last]
    return n, goal.asking(n >= after).keeping((*goal.hypotheses, *ends), ()).with_integer(n.name)


def bound_by_induction(
    node: Node, fold: Term, n: Term, after: Term, op: str, bound: Term, step_proof: Callable[[Node], object]
) -> Used:
    """Show fold(f, first, n) op bound(n) by induction from n = after, and go on with that at the sum's own end."""
    statement = Relation(fold.rebound(last=n), op, bound)
    general = index_along(node.goal, fold, after)[1].asking(statement)
    used = node.instance_of(general, {n.name: fold.last})
    step = node.children[0].then("induct", variable=n.name, start=after)
    plain, earlier = step.goal.keeping(step.goal.hypotheses, ()), statement.subs({n.name: n - 1})
    step = unfold(step.defining(statement.gap), n.name)
    if op == "==":
        step.saying(f"The new term is {fold.at(n).eq(bound - earlier.right)}.", summarised=True)
        step = step.then("substitute", old=earlier.left, new=earlier.right)
    else:
        step = step.then("via", bound=step.goal.context.form(step.goal.conclusion.gap - earlier.gap).term)
    step_proof(step.back_to(plain))
    return used


def _induct(name: str, start: Term, node: Node) -> None:
    step = node.then("induct", variable=name, start=start)
    earlier = step.goal.conclusion.subs({name: var(name) - 1})
    plain = step.goal.keeping(step.goal.hypotheses, (r for r in step.goal.known if r != earlier))
    step = unfold(step.defining(step.goal.conclusion.gap), name)
    goal, options = step.goal, []
    for base in dict.fromkeys(base for monomial in core_of(goal.context, earlier.gap).parts for base in monomial.powers):
        remainder = eliminated(goal, earlier, base) if base.term.op != "var" or base.term.name != name else None
        if remainder and samples_of(goal).allows(remainder >= 0 if is_inequality(earlier) else remainder.eq(0)):
            options.append((difficulty(goal.context, remainder), remainder))
    if not options:
        raise CertificateError("the step does not follow from the hypothesis alone")
    rest = eliminate(step, min(options, key=lambda option: option[0])[1], is_strict(earlier))
    rest.back_to(plain)
