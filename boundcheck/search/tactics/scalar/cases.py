"""Tactics that follow a gap's structure: definedness, normal forms, factors and cases."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.evident.forms import constant_part
from ....kernel.goal import Goal
from ....kernel.records.signs import NEGATIVE, POSITIVE, decided
from ....terms import ONE, ZERO, Relation, Term
from ...proving.gaps import core_of, difficulty, like, ordered
from ...proving.plan import Move, Node, domain_cases, is_evident, tactic
from ...proving.samples import samples_of

KINKS = ("abs", "min", "max", "floor", "ceil")


@tactic(0)
def definedness(goal: Goal) -> Iterator[Move]:
    """Prove the condition that the innermost doubtful part needs; or, if that differs from place to place, split."""
    obstacle = goal.context.obstacle(goal.conclusion.gap)
    if obstacle is None or obstacle.certain:
        return
    samples, cases = samples_of(goal), domain_cases(obstacle.part)
    missing = [[condition for condition in case if not is_evident(goal, condition)] for case in cases]
    for conditions in missing:
        if conditions and all(map(samples.allows, conditions)):
            yield Move(0, partial(_show, conditions))
    for conditions in missing[:1] if len(cases) > 1 else ():
        for condition in conditions[:1]:
            yield Move(0.3, partial(cases_on, condition))


def _show(relations: list[Relation], node: Node) -> None:
    node.knowing(*relations)


def cases_on(relation: Relation, node: Node) -> list[Node]:
    return node.defining(*relation.sides).apply("split", on=relation)


@tactic(0)
def simplification(goal: Goal) -> Iterator[Move]:
    """Go over to the normal form where that loses a variable, or is much shorter."""
    gap, context = goal.conclusion.gap, goal.context
    core = core_of(context, gap, weak=goal.conclusion.op in ("<=", ">=", "=="))
    if core.form.term.variables < gap.variables or _binders(core.form.term) < _binders(gap):
        yield Move(0, partial(to_core, core.term, core.scale.term))
    elif (opened := _without_decided_kinks(goal, gap)) is not gap:
        yield Move(0, partial(to_core, opened, ONE))
    elif (tidied := context.form(gap).term).size * 1.5 < gap.size:
        yield Move(0, partial(to_core, tidied, ONE))


def to_core(core: Term, scale: Term, node: Node) -> Node:
    wanted = like(node.goal, core)
    if wanted == node.goal.conclusion:
        return node
    return node.defining(scale).then("rewrite", to=wanted, **({} if scale is ONE else {"factor": scale}))


def normalised(node: Node) -> Node:
    """Go on with the gap in normal form."""
    gap, context = node.goal.conclusion.gap, node.goal.context
    if context.obstacle(gap) or is_evident(node.goal, node.goal.conclusion):
        return node
    core = core_of(context, gap)
    if core.term.size > 2 * gap.size + 20:
        return node
    return (
        to_core(core.term, core.scale.term, node) if not core.scale.term.variables else to_core(context.form(gap).term, ONE, node)
    )


def _binders(term: Term) -> int:
    return sum(part.op in ("sum", "prod") for part in term.subterms())


def _kinks(term: Term) -> int:
    return sum(part.op in KINKS for part in term.subterms())


def _without_decided_kinks(goal: Goal, term: Term) -> Term:
    for part in term.subterms():
        if part.op in KINKS and _kinks(plain := goal.context.form(part).term) < _kinks(part):
            return _without_decided_kinks(goal, term.replace({part: plain}))
    return term


@tactic(0.015)
def factors(goal: Goal) -> Iterator[Move]:
    """A product has the sign of its factors."""
    context, samples = goal.context, samples_of(goal)
    weak = goal.conclusion.op in ("<=", ">=")
    core = core_of(context, goal.conclusion.gap, weak).form
    if goal.conclusion.op == "==" or not core.powers or list(core.powers.values()) == [1]:
        return
    wanted, changing = [], []
    for base, exponent in core.powers.items():
        direction, term = samples.direction(base.term), base.term
        if direction:
            wanted.append(ordered(term, ZERO, direction, not weak or constant_part(exponent) < 0))
        elif constant_part(exponent) % 2 == 0:
            wanted.append(term.ne(0))
        else:
            changing.append(term)
    if len(changing) > 1 or (changing and goal.conclusion.op != "!="):
        yield Move(0.1, partial(cases_on, min(changing, key=lambda term: (difficulty(context, term), term.size)) >= 0))
    else:
        wanted += [term.ne(0) for term in changing]
        yield Move(
            0.02,
            lambda node: node.saying(f"It factors as {context.form(goal.conclusion.gap)}.").knowing(*wanted).apply("evident"),
        )


@tactic(0)
def two_sided(goal: Goal) -> Iterator[Move]:
    """An equality is two inequalities, and a disequality one."""
    left, right = goal.conclusion.sides
    if goal.conclusion.op == "==":
        yield Move(
            0.5, lambda node: node.saying("Show both inequalities.").knowing(left <= right, left >= right).apply("evident")
        )
    elif goal.conclusion.op == "!=" and (direction := samples_of(goal).direction(left - right)):
        yield Move(
            0,
            lambda node: node.then("rewrite", to=left > right) if direction > 0 else node.knowing(left < right).apply("evident"),
        )


@tactic(0.035)
def kinks(goal: Goal) -> Iterator[Move]:
    """Open an abs, min or max, or set aside the points where the base of a power is 0. The innermost comes first."""
    context, samples = goal.context, samples_of(goal)
    for part in context.form(goal.conclusion.gap).term.subterms(bound=True):
        if part.op in ("abs", "min", "max"):
            test = part.args[0] >= (0 if part.op == "abs" else part.args[1])
        elif part.op == "pow" and part.args[1].op != "num" and not decided(context.signs(part.args[0])):
            test = part.args[0] > 0 if context.signs(part.args[0]) & POSITIVE else part.args[0] < 0
        else:
            continue
        if not test.variables <= goal.conclusion.variables or context.obstacle(test.gap):
            continue
        if samples.allows(test) or (part.op != "pow" and samples.allows(test := test.left <= test.right)):
            yield Move(0.02, partial(_show, [test]))
        yield Move(0.05, partial(cases_on, test), final=part.op == "pow" and not context.signs(part.args[0]) & NEGATIVE)
        return
