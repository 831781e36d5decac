"""A structured proof in words. Bookkeeping is left out, and sums over outcomes are shown as means and probabilities again."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...kernel.goal import Goal
from ...kernel.opening import is_random_family, outcome_count
from ...terms import ZERO, Relation, symbol
from ..proving.engine import Engine
from ..proving.explaining import explain
from ..proving.plan import Node

MOST_LINES, MOST_SCALAR_LINES, WIDEST = 24, 3, 260
#: Of these tactics only the last goal is told, which is the one that they prepare.
_PREPARING = ("instances", "fold_facts", "forgetting", "unfolding", "members_of_extremes", "inner_means", "atom_facts")
_ROUTINE_RULES = ("evident", "algebra", "combine", "restate", "substitute", "rewrite", "name")
Line = tuple[int, str]


def narrate(engine: Engine, goals: list[Goal]) -> tuple[str, ...]:
    """The deepest levels of the argument are left out until it fits."""
    lines: list[Line] = []
    for goal in goals:
        told = list(_tell(engine, engine.proofs[goal])) or [(0, "It follows at once from the conditions.")]
        lines += _under(f"For {goal.conclusion}:", told) if len(goals) > 1 else told
    depth = max(level for level, _ in lines)
    while depth and sum(level <= depth for level, _ in lines) > MOST_LINES:
        depth -= 1
    shown = ["  " * level + _clipped(spoken(text, goals[0])) for level, text in lines if level <= depth]
    return (*shown, "The smaller steps are in the certificate.") if len(shown) < len(lines) else tuple(shown)


def _clipped(text: str) -> str:
    return text if len(text) <= WIDEST else f"{text[: WIDEST // 2]} ... {text[-WIDEST // 2 :]}"


def _under(heading: str, lines: list[Line]) -> list[Line]:
    return [(0, heading), *((level + 1, text) for level, text in lines)]


def _tell(engine: Engine, start: Node) -> Iterator[Line]:
    if start.summarised and not start.rule:
        return
    node = engine.resolved(start)
    if start.note and start is not node:
        yield 0, start.note
    if node.tactic in _PREPARING:
        yield from _tell(engine, list(node.holes())[-1])
        return
    if node.note:
        yield 0, node.note
    if node.summarised or not node.children:
        return
    if node.rule == "split":
        yield from _cases(engine, node)
        return
    *premises, last = node.children
    rest = list(_tell(engine, last))
    if node.rule == "cut":
        yield from _cut(engine, node, has_sequel=bool(rest))
    elif node.rule in _TELLERS:
        yield from _TELLERS[node.rule](engine, premises[0]) if premises else ()
    yield from rest


def _cases(engine: Engine, node: Node) -> Iterator[Line]:
    told = [(case.goal.hypotheses[-1], list(_tell(engine, case))) for case in node.children]
    (usual, main), (_, other) = told
    if len(main) > len(other) <= 2 and usual.right is ZERO:
        yield 0, f"Let {usual}; the other case is direct."
        yield from main
        return
    for condition, lines in told if main or other else ():
        yield from _under(f"Where {condition}:", lines) if lines else [(0, f"Where {condition} it is direct.")]


def _induction(engine: Engine, each: Node) -> list[Line]:
    if each.rule != "split":
        return [(level + 1, text) for level, text in _tell(engine, each)]
    base, step = each.children
    first, later = list(_tell(engine, base)), list(_tell(engine, step))
    wanted = f"From j - 1 to j, the step needs {list(step.holes())[-1].goal.conclusion}."
    lines = [*(_under("The first case:", first) if first else [(0, "The first case is direct.")]), *_under(wanted, later)]
    return [(level + 1, text) for level, text in lines]


def _added_up(engine: Engine, premise: Node) -> list[Line]:
    is_mean = "P[" in str(premise.goal.conclusion) and premise.rule == "cut"
    each = premise.children[0] if is_mean else premise
    told, wanted = list(_tell(engine, each)), each.goal.conclusion
    heading = f"Take the mean of {wanted}." if is_mean else f"Add up {wanted}."
    return _under(heading, told) if told or wanted.op != "==" else []


def _cut(engine: Engine, node: Node, has_sequel: bool) -> list[Line]:
    wanted = node.children[0].goal.conclusion
    if wanted.op == "==" and node.tactic != "increments":
        is_news = node.children[-1].rule == "substitute" and node.tactic == "linearity"
        return [(0, f"By linearity, {wanted}.")] if is_news else []
    told = list(_tell(engine, node.children[0]))
    if not told or (len(told) == 1 and _is_minor(wanted)):
        return []
    if not has_sequel:
        return told if told[0][1].startswith("For real") else [(0, f"It is enough that {wanted}."), *told]
    return [(level + 1, text) for level, text in told] if str(wanted) in node.note else _under(f"First, {wanted}:", told)


def _is_minor(relation: Relation) -> bool:
    return relation.op == "==" or (relation.right is ZERO and relation.left.is_binder)


def _scalar(engine: Engine, lemma: Node) -> list[Line]:
    def is_routine(node: Node) -> bool:
        node = engine.resolved(node)
        return node.rule in _ROUTINE_RULES and all(map(is_routine, node.children))

    if lemma.rule or is_routine(lemma):
        return []
    outline = [(0, line) for line in explain(engine, [lemma.goal]) if not line.startswith((" ", "The smaller"))]
    told = [(level, text) for level, text in outline if not text.endswith(("...", ":"))]
    # Half an argument would mislead, so a long one is only opened.
    told = told if len(told) == len(outline) <= MOST_SCALAR_LINES else told[:1]
    return _under(f"For real numbers, {lemma.goal}.", told)


_TELLERS = {"lemma": _scalar, "add_up": _added_up, "induction": _induction}


def _closing(text: str, opening: int) -> int:
    """Where the bracket that opens at this place closes."""
    depth = 0
    for place in range(opening, len(text)):
        depth += (text[place] in "([") - (text[place] in ")]")
        if not depth:
            return place
    return len(text)


def spoken(text: str, goal: Goal) -> str:
    """The text with E[...] and P[...] for the sums over outcomes, and with no outcome in a random name."""
    text, count = re.sub(r"(?<=[\w)\]])\*1(?![\w./^])", "", text), outcome_count(goal.scope)
    if count is None:
        return text
    names = "|".join(name for name, kind in goal.scope if is_random_family(symbol(name, kind))) or "(?!)"
    for match in reversed(list(re.finditer(rf"\bsum\(|\b(?:{names})\[", text))):
        start, end = match.start(), _closing(text, match.end() - 1)
        inner = text[match.end() : end]
        if match[0] != "sum(":
            indices = inner.rpartition(", ")[0]
            text = text[: match.end() - 1] + (f"[{indices}]" if indices else "") + text[end + 1 :]
        elif mean := re.fullmatch(rf"P\[(\w+)\](?:\*(.*))?, \1, 1, {count}", inner):
            text = text[:start] + _mean_text(mean[2]) + text[end + 1 :]
    return text


def _mean_text(term: str | None) -> str:
    if term is None:
        return "1"
    for opening, letter in (("indicator(", "P"), ("(", "E")):
        if term.startswith(opening) and _closing(term, len(opening) - 1) == len(term) - 1:
            return f"{letter}[{term[len(opening) : -1]}]"
    return f"E[{term}]"
