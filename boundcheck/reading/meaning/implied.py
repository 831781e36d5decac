"""Conditions that the notation takes for granted: a count is whole, and the Loewner order is of symmetric matrices."""

from __future__ import annotations

from ...terms import MATRIX_CLASSES
from ..drafts import ONE, Draft, draft, free_in, parts_of, var, with_offset
from ..formulas.names import Context
from .shapes import DECLARATIONS, DIM, MATRIX, Shapes


def integers(sides: list[Draft], conditions: list[Draft], context: Context) -> list[Draft]:
    """Who writes x_n or sums x_i up to n means n to be whole. Unless something else is said of it, it counts from 1."""
    stating = [each for each in conditions if each.op not in DECLARATIONS]
    parts = parts_of([*sides, *stating])
    typeset = [
        part for part in parts if part.op == "entry" and part.name in context.known.subscripted | context.known.superscripted
    ]
    places = [index for entry in typeset for index in entry.args]
    places += [
        end for part in parts if part.is_binder and not set(typeset).isdisjoint(part.parts()) for end in part.bound_parts[2]
    ]
    names = {with_offset(place)[0].name for place in places if with_offset(place)[0].op == "var"} & free_in([*sides, *stating])
    stated = {each.args[0].name for each in conditions if each.op in ("integer", "real", ":=") and each.args[0].op == "var"}
    bounded = free_in(each for each in stating if not any(part.op == "entry" for part in each.parts()))
    implied = []
    for name in sorted(names - stated - {DIM.name}):
        implied += [draft("integer", var(name)), *([] if name in bounded else [draft(">=", var(name), ONE)])]
        context.notes.append(
            f"{name} is taken to be {'an' if name in bounded else 'a positive'} integer, since it counts entries"
        )
    return implied


def symmetries(sides: list[Draft], conditions: list[Draft], shapes: Shapes, context: Context) -> list[Draft]:
    """The Loewner order and eigenvalues are of symmetric matrices, and the matrix of a norm is positive definite."""
    parts = parts_of([*sides, *conditions])
    classed = {part.args[0].key for part in parts if part.op in MATRIX_CLASSES}
    classed |= {part.args[0].key for part in parts if part.op in (":=", "==")}
    implied: dict[tuple[str, int], str] = {}
    for part in parts:
        word, subjects = ("pd", part.args[1:]) if part.op == "norm" else ("symmetric", part.args)
        if part.op == "gap" or (part.op in ("eigmax", "eigmin", "norm") and context.is_typeset):
            for subject in (each for formula in subjects for each in _summands(formula)):
                is_open = subject.key in shapes.reasons or part.op == "gap"
                if (
                    is_open
                    and shapes.of(subject) == MATRIX
                    and subject.key not in classed
                    and subject.name.split("_")[0] not in ("I", "Id")
                ):
                    key = subject.name, len(subject.args)
                    implied[key] = "pd" if implied.get(key) == "pd" else word
    result = []
    for (name, rank), word in implied.items():
        indices = [var(f"{'ij'[place % 2]}{place // 2 or ''}") for place in range(rank)]
        condition = draft(word, draft("entry", *indices, name=name) if rank else var(name))
        for index in reversed(indices):
            condition = draft("every", condition, index)
        result.append(condition)
        context.notes.append(f"{name} is taken to be {'positive definite' if word == 'pd' else word}")
    return result


def _summands(formula: Draft) -> list[Draft]:
    if formula.op in ("add", "sub", "neg", "sum", "pow"):
        return [each for part in formula.args[: 1 if formula.op in ("sum", "pow") else None] for each in _summands(part)]
    return [formula] if formula.key else []
