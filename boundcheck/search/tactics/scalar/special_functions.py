"""Gamma, digamma, zeta and their kin, by the facts that the kernel lists."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.goal import Goal
from ....kernel.records.facts import FACTS
from ....terms import ONE, ZERO, Term, apply, num
from ...proving.gaps import core_of, is_inequality, is_strict
from ...proving.plan import Move, Node, is_evident, tactic
from ...proving.samples import samples_of
from ..sums.induction import folds
from .cases import cases_on, normalised
from .new_variables import new_variable
from .polynomial import eliminate, eliminated
from .replacing import replace
from .tidying import range_bounds


@tactic(0.1, looks_for=["binomial", "factorial", "gamma", "loggamma", "digamma", "zeta", "atan", "sum"])
def classical(goal: Goal) -> Iterator[Move]:
    """The listed facts on gamma, digamma and zeta, and the cases that open a binomial coefficient."""
    context, samples = goal.context, samples_of(goal)
    core = core_of(context, goal.conclusion.gap)
    for part in core.term.subterms():
        if part.op == "binomial":
            n, k = part.args
            for condition in [c for c in (k >= 0, k <= n) if not is_evident(goal, c)][:1]:
                yield Move(0.1, partial(cases_on, condition))
        if part.op == "atan" and part.variables and is_evident(goal, part.args[0] > 0) and part.args[0].op == "div":
            yield Move(0.35, partial(_by_identity, "atan.reciprocal", list(part.args)))
    if not is_inequality(goal.conclusion):
        return
    for base in dict.fromkeys(base for monomial in core.parts for base in monomial.powers if base.term.variables):
        for name, at in _facts_on(base.term, core.term):
            premises, conclusion = FACTS[name](*at)
            remainder = eliminated(goal, conclusion, base) if all(map(samples.allows, premises)) else None
            if remainder and samples.supports(remainder >= 0) and samples.allows(core.term >= remainder):
                yield Move(0.1, partial(_by_fact, name, at, remainder))
                break


def _facts_on(part: Term, whole: Term) -> list[tuple[str, list[Term]]]:
    if part.op == "log" and part.args[0].op == "gamma":
        x = part.args[0].args[0]
        others = [other.args[0] for other in whole.subterms() if other.op == "gamma" and other is not part.args[0]]
        stirling = [(f"gamma.stirling_{kind}", [x]) for kind in ("plain", "upper", "lower")]
        return stirling + [("gamma.tangent", [x, at]) for at in (ONE, *others, *(other + 1 for other in others))]
    if part.op == "gamma":
        x, others = part.args[0], [other.args[0] for other in whole.subterms() if other.op == "gamma" and other is not part]
        below = [("gamma.log_convex", [other, x - other]) for other in others]
        return below + [("gamma.log_convex", [x, other + step - x]) for other in others for step in (0, 1)]
    if part.op == "digamma":
        return [(f"digamma.{kind}", list(part.args)) for kind in ("upper", "lower_plain", "lower")]
    if part.op == "sum" and part.first is ONE and (s := _decay(part)):
        return [(f"zeta.tail_{side}", [s, part.last]) for side in ("lower", "upper")]
    if part.op == "sum" and part.first is ZERO and any(inner.op == "gamma" for inner in part.body.subterms()):
        bases = [inner.args[0] for inner in part.body.subterms() if inner.op == "pow" and inner.args[1] is part.index]
        return [("exp.series", [x, part.last]) for x in [*bases, ONE]]
    if part.op == "zeta":
        ends = [fold.last for fold in folds(whole)] + [ZERO, ONE, num(2), num(4), num(10)]
        return [(f"zeta.tail_{side}", [part.args[0], end]) for end in ends for side in ("lower", "upper")]
    return []


def _decay(fold: Term) -> Term | None:
    """s, if the terms are index^-s."""
    body, index = fold.body, fold.index
    if body.op == "pow" and body.args[0] is index:
        return -body.args[1]
    return (
        body.args[1].args[1]
        if body.op == "div" and body.args[0] is ONE and body.args[1].op == "pow" and body.args[1].args[0] is index
        else None
    )


@tactic(0.035, looks_for=["lambertw"])
def inverses(goal: Goal) -> Iterator[Move]:
    """Lambert's W goes away in the variable w = W(x)."""
    for part in goal.conclusion.gap.subterms():
        if part.op == "lambertw" and part.variables:
            yield Move(0.06, partial(_name_lambertw, part))


def _name_lambertw(part: Term, node: Node) -> None:
    goal, w = node.goal, new_variable(node.goal, "w")
    bounds = range_bounds(goal, part, w) + [r for r in (w >= 1, w <= 1) if samples_of(goal).allows(r.subs({w.name: part}))]
    node = node.saying(f"Write {w} for {part}.").knowing(*(r.subs({w.name: part}) for r in bounds))
    node = node.using("lambertw.inverse", part.args[0]).rest.then("name", variable=w, value=part)
    node.keeping([*(r for r in node.goal.hypotheses if r != w.eq(part)), *bounds, part.args[0].eq(w * apply("exp", w))], [])


def _by_fact(name: str, at: list[Term], remainder: Term, node: Node) -> None:
    rest, fact = node.using(name, *at)
    node.saying(f"By Stirling's series, {fact}." if "stirling" in name else f"Use {fact}.")
    normalised(eliminate(rest, remainder, is_strict(fact)).back_to(node.goal))


def _by_identity(name: str, at: list[Term], node: Node) -> None:
    rest, identity = node.using(name, *at)
    normalised(replace(rest.saying(f"Use {identity}."), identity.left, "==", identity.right).back_to(node.goal))
