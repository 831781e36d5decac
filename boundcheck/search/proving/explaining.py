"""A finished proof, as a few lines of prose."""

from __future__ import annotations

from ...kernel.goal import Goal
from .engine import Engine
from .plan import Node

MOST_LINES, WIDEST = 14, 220


def explain(engine: Engine, goals: list[Goal]) -> tuple[str, ...]:
    """The deepest levels of the argument are left out until it fits."""
    lines: list[tuple[int, str]] = []
    for goal in goals:
        told = _tell(engine, engine.proofs[goal], len(goals) > 1) or [(len(goals) > 1, _evident(goal))]
        lines += [(0, f"{goal.conclusion}:")] * (len(goals) > 1) + told
    depth = max(level for level, _ in lines)
    while depth > 0 and sum(level <= depth for level, _ in lines) > MOST_LINES:
        depth -= 1
    shown = ["  " * level + _clipped(text) for level, text in lines if level <= depth]
    return (*shown, "The smaller steps are in the certificate.") if len(shown) < len(lines) else tuple(shown)


def _clipped(text: str) -> str:
    return text if len(text) <= WIDEST else f"{text[: WIDEST // 2]} ... {text[-WIDEST // 2 :]}"


def _evident(goal: Goal) -> str:
    if goal.context.is_empty:
        return "The conditions contradict each other."
    form = goal.context.form(goal.conclusion.gap)
    if not form.coefficient:
        return "Both sides are the same in normal form."
    return f"The difference is {form}, whose sign is evident." if form.term.variables else f"The difference is {form}."


def _tell(engine: Engine, node: Node, level: int) -> list[tuple[int, str]]:
    node = engine.resolved(node)
    lines = [(level, node.note)] if node.note else []
    for position, child in enumerate(node.children):
        last = position == len(node.children) - 1
        if node.rule == "split":
            told = _tell(engine, child, level + 2)
            lines += [(level + 1, f"If {child.goal.hypotheses[-1]}:"), *told] if told else []
        elif node.rule == "slide" and position >= len(node.children) - 2:
            lines += _slide_part(engine, node, child, level + (not last))
        elif last and node.rule != "fact":
            lines += _tell(engine, child, level)
        elif node.rule == "fact":
            lines += _tell(engine, child, level)
        elif told := _tell(engine, child, level + 2):
            lines += [(level + 1, f"{child.goal.conclusion}:"), *told]
    return lines


def _slide_part(engine: Engine, slide: Node, part: Node, level: int) -> list[tuple[int, str]]:
    value = part.goal.context.form(part.goal.conclusion.left if part is not slide.children[-1] else part.goal.conclusion.gap)
    if part is slide.children[-1]:
        return [(level, f"There it is {value}."), *_tell(engine, part, level)]
    return [(level, f"Its derivative is {value}, which is {part.goal.conclusion.op} 0."), *_tell(engine, part, level + 1)]
