"""One display of a document, with the comments that go with it, as steps."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ...terms import InputError
from ...tex.items import Formula, Item, Text, source
from ..derivation import Derivation, read_derivation
from .directives import Assumptions, Directive

#: The environments whose kind says how their lines join.
_LAYOUTS = ("multline", "gather", "eqnarray", "align")


@dataclass(frozen=True)
class Display:
    """A display's steps, or the `problem` that kept it, a comment or an input file from being read."""

    file: str
    line: int
    #: Whether a comment asked for it. If not, a failure may only mean that a condition is missing.
    marked: bool = True
    label: str = ""
    derivation: Derivation | None = None
    problem: str = ""
    #: The places, from 0, of the steps that are declared to fail.
    errata: frozenset[int] = frozenset()
    #: Whether it is declared an erratum without saying at which step.
    fails_somewhere: bool = False


def read_display(formula: Formula, file: str, directives: list[Directive], assumptions: Assumptions) -> Display:
    display = Display(file, formula.line, bool(directives), next(iter(formula.labels), ""))
    if problem := formula.problem or next((directive.problem for directive in directives if directive.problem), ""):
        return replace(display, problem=problem)
    try:
        text = _latex(formula)
        own = [directive.conditions for directive in directives if directive.conditions]
        where = [*assumptions.bearing_on([text, *own]), *own]
        display = replace(display, derivation=read_derivation(text, where, first_line=display.line, file=file))
        for directive in directives:
            display = _with_erratum(display, directive, formula) if directive.verb == "erratum" else display
    except InputError as error:
        return replace(display, derivation=None, problem=str(error))
    return display


def _latex(formula: Formula) -> str:
    """The formula for the reader of claims, with each token on its own line of the file."""
    name = formula.environment if formula.environment in _LAYOUTS else "align" if len(formula.rows) > 1 else "equation"
    parts, line = [f"\\begin{{{name}}}"], formula.line
    for number, row in enumerate(formula.rows):
        parts += [" \\\\ "] if number else []
        if aside := "".join(map(_quoted, row.intertext)):
            parts.append(f"\\intertext{{{aside}}}")
        for token in row.tokens:
            if token.file == formula.file and token.line > line:
                parts.append("\n" * (token.line - line))
                line = token.line
            elif parts[-1][0] == "\\" and parts[-1][-1].isalpha() and token.text[0] not in " {([^_":
                parts.append(" ")
            parts.append(token.text)
    return "".join(parts) + f"\n\\end{{{name}}}"


def _quoted(item: Item) -> str:
    if isinstance(item, Formula):
        return f"${source(item.tokens)}$"
    return re.sub(r"[\\{}$%]", "", item.text) if isinstance(item, Text) else ""


def _with_erratum(display: Display, directive: Directive, formula: Formula) -> Display:
    lines = [step.line for step in display.derivation.steps] if display.derivation else []
    if directive.steps:
        if not all(1 <= number <= len(lines) for number in directive.steps):
            raise InputError(
                f"the erratum at line {directive.line} names a step that is not there. Steps count from 1 to {len(lines)}."
            )
        return replace(display, errata=display.errata | {number - 1 for number in directive.steps})
    places = list(range(len(lines)))
    comment = next((comment for comment in formula.comments if comment.line == directive.line), None)
    if comment:
        # Within a display, a comment on a line of its own is about the next step, and any other about the step that it ends.
        later, earlier = [line for line in lines if line > directive.line], [line for line in lines if line <= directive.line]
        line = later[0] if later and (comment.alone or not earlier) else earlier[-1]
        places = [place for place in places if lines[place] == line]
        if len(places) > 1:
            raise InputError(
                f"line {line} has several steps. Give the erratum's number, as in `% boundcheck: erratum {places[0] + 1}`."
            )
    return replace(display, errata=display.errata | {places[0]}) if len(places) == 1 else replace(display, fails_somewhere=True)
