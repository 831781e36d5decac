"""An identity as steps of the kernel, and in words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TypeAlias

from ...kernel.goal import Goal
from ...kernel.opening import WEIGHTS
from ...terms import ONE, ZERO, Term
from ..proving.plan import Node
from .coefficients import Coefficient
from .programme import Row
from .setting import REMAINDER, Setting, sign_of

Parts: TypeAlias = Sequence[tuple[Coefficient, Row]]


def summand(coefficient: Coefficient, row: Row) -> Term:
    return coefficient.term if row is REMAINDER else row.term if coefficient.term is ONE else coefficient.term * row.term


def strict_multiplier(goal: Goal, parts: Parts) -> Coefficient | None:
    """For a strict goal, that of a strict row which is to be shown positive."""
    positive = [c for c, row in parts if row.op == ">" and c.values.min() > 0 and sign_of(goal.conclusion) == ">"]
    return max(positive, key=lambda coefficient: goal.context.shows(coefficient.term > 0), default=None)


def with_signs(setting: Setting, node: Node, parts: Parts) -> Node:
    """Go on with the signs of the multipliers."""
    strict = strict_multiplier(node.goal, parts)
    for coefficient, row in parts:
        if row.op != "==":
            node = setting.showing(node, coefficient.term > 0 if coefficient is strict else coefficient.term >= 0)
    return node


def write(setting: Setting, node: Node, parts: Parts, factor: Term = ONE) -> None:
    """Close the goal, whose gap times the positive factor is the sum of the parts."""
    summands = [summand(*part) for part in parts]
    # With one summand alone for the gap, `combine` would take it to have the sign of the denial.
    total = reduce(Term.__add__, summands if len(summands) > 1 else [ZERO, *summands])
    expanding, rest = with_signs(setting, node, parts).apply("via", bound=total if factor is ONE else total / factor)
    setting.identity(expanding)
    sources = {source.relation.gap: source for _, row in parts for source in row.sources}
    is_alone = len(summands) == 1 and any(_multiplier(summands[0], gap) for gap in sources)
    labels = {gap: "this" if is_alone or not each.reason else f"({setting.next_label()})" for gap, each in sources.items()}
    for gap, source in sources.items():
        if source.reason:
            rest.saying(f"{labels[gap].removeprefix('this')} {source.reason}, {source.relation}.")
        following = source.derive(rest) if source.derive else rest
        for child in rest.children[:-1]:
            # What is cited by its name needs no proof.
            child.summarised = source.reason.startswith("By ") or source.relation != node.goal.conclusion
        rest = following
    is_the_goal = is_alone and node.goal.conclusion.gap in sources
    rest.saying(
        "" if is_the_goal else _in_words(summands, labels, setting.eliminations.in_words(node.goal.conclusion.gap, *sources)),
        summarised=True,
    )
    if rest.goal.context.is_empty:
        rest.apply("evident")
    else:
        rest.apply("combine", summands=summands, multiplier=factor)


def _multiplier(term: Term, gap: Term) -> Term | None:
    """What the gap is multiplied by in the term, apart from an outcome's weight."""
    if term is gap:
        return ONE
    if term.op == "mul" and term.args[0] is gap:
        return term.args[1]
    inner = _multiplier(term.args[1], gap) if term.op == "mul" else None
    if inner is None or (term.args[0].op == "entry" and term.args[0].args[0] is WEIGHTS):
        return inner
    return term.args[0] if inner is ONE else term.args[0] * inner


def _in_words(summands: list[Term], labels: dict[Term, str], put_in: str) -> str:
    cited, others = list[str](), list[Term]()
    for term in summands:
        found = [(label, c) for gap, label in labels.items() if (c := _multiplier(term, gap))]
        cited += [label if c is ONE else f"{label} times {c}" for label, c in found[:1]]
        others += [] if found else [term]
    if not cited and not others:
        return f"{put_in}The two sides are the same when they are expanded."
    if not cited:
        *before, final = map(str, others)
        total = f"the sum of {', '.join(before)} and {final}, none of which is negative" if before else final
        return f"{put_in}Expanded, the difference is {total}."
    *first, last = [*cited, *(f"{term} >= 0" for term in others)]
    if first:
        return f"{put_in}Add {', '.join(first)} and {last}, and expand."
    return f"{put_in}Now expand." if last in labels.values() else f"{put_in}Take {last}, and expand."
