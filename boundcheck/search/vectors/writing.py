"""An identity as steps of the kernel, and in words."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TypeAlias

from ...kernel.goal import Goal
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
    labels: dict[Term, str] = {}
    for source in (source for _, row in parts for source in row.sources):
        if source.relation.gap not in labels:
            labels[source.relation.gap] = label = f"({setting.next_label()})"
            rest.saying(f"{label} {source.reason}, {source.relation}.")
            following = source.derive(rest) if source.derive else rest
            for child in rest.children[:-1]:
                child.summarised = True
            rest = following
    rest.saying(_in_words(summands, labels))
    if rest.goal.context.is_empty:
        rest.apply("evident")
    else:
        rest.apply("combine", summands=summands, multiplier=factor)


def _in_words(summands: list[Term], labels: dict[Term, str]) -> str:
    text = " + ".join(map(str, summands))
    for gap, label in sorted(labels.items(), key=lambda item: -item[0].size):
        text = text.replace(f"({gap})", label).replace(str(gap), label)
    if not text or text in labels.values():
        return f"Expanded, that is {text}." if text else "The two sides are the same when they are expanded."
    meaning = " A number in brackets stands for the larger side minus the smaller." * (len(labels) > 0 and "(1)" in text)
    return f"Expanded, the difference is {text}, where no term is negative.{meaning}"
