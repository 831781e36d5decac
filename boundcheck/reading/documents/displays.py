"""One display of a document, with the comments that go with it, as steps."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from ...terms import InputError
from ..derivation import Derivation, read_derivation
from .directives import Assumptions, Directive
from .macros import Macro, expand

_LABEL = re.compile(r"^(?:[^%\n\\]|\\.)*?\\label\s*\{([^{}\n]*)\}", re.MULTILINE)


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


def read_display(
    blank: Display, text: str, directives: list[Directive], macros: Mapping[str, Macro], assumptions: Assumptions
) -> Display:
    """`blank` says where the display is, and `text` is all of it, delimiters included."""
    display = replace(blank, label=label[1] if (label := _LABEL.search(text)) else "")
    try:
        formula = expand(text, macros)
        own = [expand(directive.conditions, macros) for directive in directives if directive.conditions]
        where = [*assumptions.bearing_on([formula, *own]), *own]
        display = replace(display, derivation=read_derivation(formula, where, first_line=display.line, file=display.file))
        for directive in directives:
            display = _with_erratum(display, directive, text) if directive.verb == "erratum" else display
    except InputError as error:
        return replace(display, derivation=None, problem=str(error))
    return display


def _with_erratum(display: Display, directive: Directive, text: str) -> Display:
    lines = [step.line for step in display.derivation.steps] if display.derivation else []
    if directive.steps:
        if not all(1 <= number <= len(lines) for number in directive.steps):
            raise InputError(
                f"the erratum at line {directive.line} names a step that is not there. Steps count from 1 to {len(lines)}."
            )
        return replace(display, errata=display.errata | {number - 1 for number in directive.steps})
    places = list(range(len(lines)))
    if directive.line >= display.line:
        # Within a display, a comment on a line of its own is about the next step, and any other about the step that it ends.
        stands_alone = text.split("\n")[directive.line - display.line].lstrip().startswith("%")
        later, earlier = [line for line in lines if line > directive.line], [line for line in lines if line <= directive.line]
        line = later[0] if later and (stands_alone or not earlier) else earlier[-1]
        places = [place for place in places if lines[place] == line]
        if len(places) > 1:
            raise InputError(
                f"line {line} has several steps. Give the erratum's number, as in `% boundcheck: erratum {places[0] + 1}`."
            )
    return replace(display, errata=display.errata | {places[0]}) if len(places) == 1 else replace(display, fails_somewhere=True)
