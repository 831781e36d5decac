"""A finished proof, as a few lines of prose."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...kernel.goal import Goal
from ...terms import Term
from .engine import Engine
from .plan import Node

MOST_LINES, LONGEST_TERM, WIDEST = 14, 90, 240
#: The kernel's own names for the index of a sum, and for variables called as the constants are.
_RENAMED = re.compile(r"\b(i|e|pi)_\b")


class _Line(NamedTuple):
    depth: int
    text: str


def explain(engine: Engine, goals: list[Goal]) -> tuple[str, ...]:
    """The deepest levels of the argument are left out until it fits."""
    lines: list[_Line] = []
    for goal in goals:
        told = _tell(engine, engine.proofs[goal]) or [_Line(0, _evident(goal))]
        lines += _under(f"For {goal.conclusion}:", told) if len(goals) > 1 else told
    depth = max(line.depth for line in lines)
    while depth > 0 and sum(line.depth <= depth for line in lines) > MOST_LINES:
        depth -= 1
    shown = [line for line in lines if line.depth <= depth][: 2 * MOST_LINES]
    texts = [
        "  " * line.depth + _clipped(line.text + " ..." * (line.text.endswith(":") and line.depth == depth)) for line in shown
    ]
    return (*texts, "The smaller steps are in the certificate.") if len(shown) < len(lines) else tuple(texts)


def _clipped(text: str) -> str:
    text = _RENAMED.sub(r"\1", text)
    return text if len(text) <= WIDEST else f"{text[: WIDEST // 2]} ... {text[-WIDEST // 2 :]}"


def _under(heading: str, lines: list[_Line]) -> list[_Line]:
    return [_Line(0, heading), *(_Line(line.depth + 1, line.text) for line in lines)]


def _short(goal: Goal, term: Term) -> str | None:
    """The term in normal form, unless that is too long to read."""
    text = str(goal.context.form(term))
    return text if len(text) <= LONGEST_TERM else None


def _evident(goal: Goal) -> str:
    if goal.context.is_empty:
        return "The conditions contradict each other."
    form, text = goal.context.form(goal.conclusion.gap), _short(goal, goal.conclusion.gap)
    if not form.coefficient:
        return "Both sides are the same in normal form."
    if not form.term.variables:
        return f"The difference is {text}." if text and not form.powers else "Ball arithmetic gives the sign of the difference."
    return f"The difference is {text}, whose sign is evident." if text else "The sign of the difference is evident."


def _tell(engine: Engine, node: Node) -> list[_Line]:
    if node.summarised and not node.rule:
        return []
    node = engine.resolved(node)
    lines = [_Line(0, node.note)] if node.note else []
    if node.summarised or not node.children:
        return lines
    *premises, last = node.children
    if node.rule == "split":
        for case in node.children:
            told, heading = _tell(engine, case), f"Where {case.goal.hypotheses[-1]}"
            lines += _under(f"{heading}:", told) if told else [_Line(0, f"{heading} it is evident.")]
        return lines
    if node.rule == "slide":
        return lines + _slide(engine, premises[-1], last)
    if node.rule == "fact":
        return lines + [line for child in node.children for line in _tell(engine, child)]
    if node.rule == "induct":
        return lines + _under("The step:", _tell(engine, last))
    for premise in premises if node.rule != "lemma" else ():
        if told := _tell(engine, premise):
            lines += _under(f"First, {premise.goal.conclusion}:", told) if len(told) > 1 or node.rule == "cut" else told
    return lines + _tell(engine, last)


def _slide(engine: Engine, slope: Node, end: Node) -> list[_Line]:
    text, sign = _short(slope.goal, slope.goal.conclusion.left), f"{slope.goal.conclusion.op} 0"
    told = _tell(engine, slope)
    heading = f"Its derivative, {text}, is {sign}" if text else f"Its derivative is {sign}"
    lines = _under(f"{heading}:", told) if told else [_Line(0, f"{heading}.")]
    value, rest = _short(end.goal, end.goal.conclusion.gap), _tell(engine, end)
    if value is None:
        return lines + rest
    return [*lines, _Line(0, f"At that end it is {value}."), *rest]
