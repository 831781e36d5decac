"""From a document to its steps, each with its hypotheses and its symbols."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..tex.items import Document
from .notation.clauses import Clause
from .notation.nodes import head_of, sym
from .notation.vocabulary import CONNECTIVES, ORDERS
from .steps import Step
from .surroundings.cues import Role, first_sentence
from .surroundings.hypotheses import Hypothesis, is_definite, is_unknown, under_braces
from .surroundings.in_force import InForce, is_hedged, put_forward
from .surroundings.passages import Passage, Walk, asides
from .surroundings.usage import Usage

_EXCUSES = re.compile(r"contradict|absurd|impossible|wrong|incorrect|approximately|roughly|heuristic|up to (a )?(const|log)|abus")
#: A display that lists events or alternatives deduces none of them from another.
_LISTS = re.compile(r"\b(two|three|four|these|following|below) (events|cases|conditions)\b[^.§]*$|\bone of the following\b")
_SETS = re.compile(r"\b(take|taking|with|substituting|plugging( in)?)\W*$")
_QUALIFIER = re.compile(r"\b(for|where|with|since|because|as|by|using)\b|\\forall")


def steps(document: Document, wanted: Callable[[str, int], bool] = lambda file, line: True) -> list[Step]:
    """A step for each relation of a display, for each display without one, and for each inline relation that a proof deduces.

    The whole document is read, but only the steps at a `wanted` file and line are made.
    """
    walk, usage = Walk(document), Usage()
    for passage in walk.passages:
        usage.note(passage.number, passage.clauses, passage.before, passage.after)
    in_force, found = InForce(walk), list[Step]()
    for passage in walk.passages:
        in_force.enter(passage)
        is_in_proof = passage.block is not None and passage.block.role == "proof"
        if passage.formula.is_display or (is_in_proof and passage.role in (Role.DEDUCED, Role.SHOWN)):
            found += _steps_of(passage, in_force, usage, wanted)
        in_force.leave(passage)
    return found


def _steps_of(passage: Passage, in_force: InForce, usage: Usage, wanted: Callable[[str, int], bool]) -> Iterator[Step]:
    formula, clauses = passage.formula, passage.clauses
    if not any(clause.signs for clause in clauses):
        if formula.is_display and wanted(formula.file, formula.line):
            problem = passage.problem or next(
                (side.text for clause in clauses for side in clause.sides if side.op == "unread"), ""
            )
            standing = "unread" if problem else "statement"
            yield Step(formula.file, formula.line, passage.item, standing=standing, reason=problem or "it holds no relation")
        return
    tokens = formula.tokens
    words = passage.sentence + first_sentence(passage.after.lstrip(" ."))
    sentence = in_force.walk.passages[max(passage.number - passage.sentence.count("§"), 0) : passage.number]
    is_approximate = any(sign.text == r"\approx" for other in sentence for clause in other.clauses for sign in clause.signs)
    for place, clause in enumerate(clauses):
        shared: Step | None = None
        for at, sign in enumerate(clause.signs):
            token = tokens[sign.place]
            standing, reason = _standing(passage, place, at)
            if not wanted(token.file, token.line) or (not formula.is_display and standing not in ("step", "either")):
                continue
            step = Step(
                token.file, token.line, passage.item, sign.place, tuple(clause.sides), tuple(x.text for x in clause.signs), at,
                standing, reason, is_inline=not formula.is_display,
            )  # fmt: skip
            if standing in ("step", "either"):
                shared = shared or _with_context(step, passage, place, in_force, usage)
                is_excused = _EXCUSES.search(words) is not None or _may_define(passage, clause, at, standing)
                is_excused |= _LISTS.search(passage.sentence) is not None or _has_a_generic_constant(step)
                is_excused |= is_approximate or any(
                    said <= passage.number + 6 for block in passage.blocks for said in block.contradictions
                )
                step = replace(
                    step,
                    hypotheses=shared.hypotheses,
                    table=shared.table,
                    is_annotated=bool(clause.trail) or passage.formula.rows[-1].tag != "",
                    is_excused=is_excused,
                    words=f"{words} {clause.trail.lower()}",
                )
            yield step


def _standing(passage: Passage, place: int, at: int) -> tuple[str, str]:
    """Whether a relation is a step, and if not, why."""
    clauses, role, block = passage.clauses, passage.role, passage.block
    clause = clauses[place]
    sign, left, right = clause.signs[at].text, *clause.sides[at : at + 2]
    is_stated = block is not None and block.role != "proof"
    is_chain = at > 0 and ORDERS.get(clause.signs[0].text) == "=="
    is_premise = place + 1 < len(clauses) and clauses[place + 1].lead in CONNECTIVES and clause.lead not in CONNECTIVES
    if sign in (":=", "=:", r"\gets", r"\mapsto"):
        return "statement", "it defines"
    if _is_qualifier(clause) or clause.also or is_hedged(clauses, place) or (is_premise and not is_chain):
        return "statement", "it is a condition, or is stated under one"
    is_put = is_stated or (role in (Role.DEFINED, Role.SUPPOSED, Role.PASSING, Role.MENTIONED) and clause.lead not in CONNECTIVES)
    problem = next((side.text for side in (left, right) if side.op == "unread"), "")
    if not problem and sign not in ORDERS:
        problem = f"only equalities and inequalities are decided, and this is {sign}"
    if not problem and not (is_definite(left) and is_definite(right)):
        problem = "a side stands for no one value, such as an order of growth"
    if is_put and (problem or (at == 0 and is_stated) or (role in (Role.SUPPOSED, Role.MENTIONED) and not is_chain)):
        return "statement", "it states, assumes or defines"
    if problem:
        return "unread", problem
    is_naming = at == 0 and sign == "=" and is_unknown(left) and head_of(left).text not in right.symbols
    if (is_put and not is_chain) or is_stated or (is_naming and role == Role.SHOWN and block is None):
        return "either", "it states, assumes or defines"
    return "step", ""


def _may_define(passage: Passage, clause: Clause, at: int, standing: str) -> bool:
    """Whether a relation may give a symbol a new meaning, or set a condition, so that it need not agree with what went before."""
    is_naming = is_unknown(clause.sides[0]) and clause.signs[0].text == "="
    if at or standing == "step":
        return (
            at == 0
            and is_naming
            and len(clause.signs) == 1
            and len(passage.clauses) == 1
            and (passage.block is None or _SETS.search(passage.sentence) is not None)
        )
    return (
        passage.block is not None
        and passage.block.role != "proof"
        or passage.role != Role.DEFINED
        or is_naming
        or len(clause.signs) == 1
    )


def _has_a_generic_constant(step: Step) -> bool:
    """Whether the larger side is C times something, and the smaller has a C too, which may have grown on the way."""
    order, constant = ORDERS.get(step.sign, "=")[0], sym("C")
    small, large = (step.left, step.right) if order == "<" else (step.right, step.left)
    return order != "=" and large.op == "mul" and large.args[0] is constant and constant.text in small.symbols


def _is_qualifier(clause: Clause) -> bool:
    is_range = len(clause.sides[0].symbols) <= 1 and clause.sides[0].size <= 3
    return _QUALIFIER.search(clause.lead.lower()) is not None and (is_range or "for" not in clause.lead)


def _with_context(step: Step, passage: Passage, place: int, in_force: InForce, usage: Usage) -> Step:
    clauses = passage.clauses
    notes, keys = asides(passage.formula) if passage.formula.is_display else ([], [])
    others = [
        clause
        for at, clause in enumerate(clauses)
        if at != place and (_is_qualifier(clause) or (at < place and not is_hedged(clauses, at)))
    ]
    beside = [h for clause in reversed(others) for h in put_forward(passage, clause)]
    beside += [replace(h, file=step.file, line=step.line) for clause in notes for h in put_forward(passage, clause)]
    braces = [said for side in step.sides for said in under_braces(side)]
    beside += [Hypothesis(left, sign.strip(":"), right, step.file, step.line, passage.number) for left, sign, right in braces]
    symbols = frozenset().union(*(side.symbols for side in step.sides))
    hypotheses = in_force.bearing_on(passage, symbols, beside, keys)
    trees = [*step.sides, *(side for h in hypotheses for side in (h.left, h.right))]
    names = {part.text for tree in trees for part in tree.walk() if part.op == "sym"}
    return replace(step, hypotheses=tuple(hypotheses), table=usage.table(passage.number, names))
