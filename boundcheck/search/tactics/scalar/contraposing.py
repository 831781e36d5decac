"""Arguing by contradiction: a hypothesis takes the place of the conclusion."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.goal import Goal
from ....kernel.replay import CONTRADICTION
from ....terms import ONE, Relation, Term, var
from ...proving.gaps import by_variable, core_of, is_algebraic, is_inequality
from ...proving.isolating import solve
from ...proving.plan import Move, Node, domain_cases, is_evident, tactic
from ...proving.samples import explicit_bounds, samples_of
from .polynomial import by_algebra


def _denying(goal: Goal, relation: Relation) -> Goal | None:
    """That the hypothesis fails wherever the others hold, if that seems true."""
    needed = (c for part in relation.gap.subterms() for case in domain_cases(part) for c in case if c.variables)
    rest = (*(other for other in goal.hypotheses if other != relation), *(c for c in needed if is_evident(goal, c)))
    opposite = goal.asking(relation.negated()).keeping(rest, ())
    samples = samples_of(opposite)
    return opposite if samples.points and samples.allows(opposite.conclusion) else None


@tactic(0.1)
def emptiness(goal: Goal) -> Iterator[Move]:
    """No point was found: perhaps the other hypotheses rule one out."""
    for relation in sorted(goal.hypotheses, key=lambda relation: -relation.gap.size):
        if opposite := _denying(goal, relation):
            yield Move(0.2, partial(_contradict, opposite))


@tactic(0.06, looks_for=["log", "log2", "exp", "pow", "sin", "cos", "tan", "tanh", "atan", "erf", "erfc", "gamma", "factorial"])
def contraposition(goal: Goal) -> Iterator[Move]:
    """A variable that a condition bounds or fixes only implicitly is given a plain bound by the denial of the conclusion."""
    context, conclusion = goal.context, goal.conclusion
    if not is_inequality(conclusion) or context.obstacle(conclusion.gap):
        return
    for relation in goal.hypotheses:
        implicit = [name for name in relation.variables & conclusion.variables if not explicit_bounds((relation,), name)]
        if not implicit or is_algebraic(core_of(context, relation.gap).form):
            continue
        is_bounded = any(_is_linear(goal, name) for name in implicit)
        is_solved = any(explicit_bounds((relation,), name) for name in relation.variables)
        is_useful = not is_solved or (is_bounded and relation.gap.size > conclusion.gap.size)
        if is_useful and (opposite := _denying(goal.given(conclusion.negated()), relation)):
            cost = 0.065 if is_algebraic(context.form(conclusion.gap)) else 0.2
            yield from _budgets(goal, relation, opposite) if is_solved else ()
            yield Move(cost if is_bounded else 0.4, partial(_contrapose, opposite))


def _budgets(goal: Goal, relation: Relation, opposite: Goal) -> Iterator[Move]:
    """For a condition f <= t, solve the conclusion for t. What is left is a lower bound on f, such as Pinsker's."""
    for name in sorted(relation.variables):
        bounds = [bound for bound in explicit_bounds((relation,), name) if bound.op == ">="]
        least = solve(goal.context, goal.conclusion.gap, name) if bounds else None
        if least is not None and samples_of(opposite).supports(var(name) < least):
            side = [r for r in [goal.conclusion.negated().subs({name: 0})] if samples_of(opposite).supports(r)]
            yield Move(0.06, partial(_by_budget, bounds[0], least, side, opposite))


def _by_budget(bound: Relation, least: Term, side: list[Relation], opposite: Goal, node: Node) -> None:
    budget, spent = bound.sides
    _, denied = node.apply("split", on=node.goal.conclusion)
    proof, rest = denied.saying(f"Here {budget < least}, which is at most {spent}.").apply("cut", lemma=spent > budget)
    rest.apply("evident")
    proof = proof.keeping(list(opposite.hypotheses), []).defining(least)
    enough, _ = proof.apply("via", bound=least - budget)
    enough = enough.then("rewrite", to=spent >= least).knowing(*side)
    enough.keeping([*(r for r in opposite.hypotheses if budget.name not in r.variables), *side], [])


def _is_linear(goal: Goal, name: str) -> bool:
    groups = by_variable(core_of(goal.context, goal.conclusion.gap).parts, name)
    return {key.term for key in groups} == {ONE, var(name)}


def _contrapose(opposite: Goal, node: Node) -> None:
    _, denied = node.apply("split", on=node.goal.conclusion)
    _contradict(opposite, denied)


def _contradict(opposite: Goal, node: Node) -> None:
    proof, rest = node.saying(f"Show that the other conditions rule out {opposite.conclusion.negated()}.").apply(
        "cut", lemma=opposite.conclusion
    )
    proof.keeping(list(opposite.hypotheses), [])
    rest.apply("evident")


@tactic(0)
def contradiction(goal: Goal) -> Iterator[Move]:
    """No point was found: perhaps polynomial arithmetic rules them all out."""

    def build(node: Node) -> None:
        proof, rest = node.apply("cut", lemma=CONTRADICTION)
        by_algebra(100_000, proof)
        rest.apply("evident")

    yield Move(0, build)
