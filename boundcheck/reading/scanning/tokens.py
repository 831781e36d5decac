"""Tokens, which every notation is scanned into, and the text that they point at."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Protocol

from ...terms import InputError, error_at
from ...terms.limits import MAX_DEPTH

OPENERS = ("OPEN", "FENCE")
CLOSERS = ("CLOSE", "UNFENCE")
_PREFIXES = ("FUNCTION", "BIG", "FRACTION", "NABLA", "INTEGRAL")
STARTS_OPERAND = frozenset({"NUMBER", "NAME", "CONSTANT", "SET", "BAR", "UNKNOWN", *_PREFIXES, *OPENERS})
ENDS_OPERAND = frozenset({"NUMBER", "NAME", "CONSTANT", "SET", "POSTFIX", "KIND", "DOTS", "BAR", "UNKNOWN", *CLOSERS})
#: The value of the brackets that LaTeX's braces make: they group, but do not show.
UNSEEN = ""
NAME_IT = "Write a letter in its place, and say among the conditions what is known of it."


class Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


@dataclass(slots=True)
class Token:
    """`type` is a terminal of the grammar, or one that is gone before parsing: BAR, ASIDE, NABLA, UNKNOWN and their like."""

    type: str
    value: str
    start: int
    end: int
    #: A name's font, a row's environment, or "bare" on the unseen brackets around a script that had no braces.
    style: str = ""
    #: The letters in a name's subscript, on which its value may depend.
    mentions: frozenset[str] = frozenset()
    #: For UNKNOWN: the cause and the remedy.
    complaint: tuple[str, str] = ("", "")
    #: A name's subscript as it was written, if that could be an index.
    subscript: str = ""
    #: Whether an index follows this name.
    is_indexed: bool = False
    #: Whether it is a sign for something other than real numbers, such as a norm's bar or the mean.
    is_structural: bool = False
    #: For KIND: the words beyond those for numbers, each with the tokens of its constant, as the L of `L-smooth`.
    said: list[tuple[str, list[Token]]] = field(default_factory=list)

    def is_separator(self, *values: str) -> bool:
        return self.type == "SEP" and self.value in values


def closing_places(tokens: list[Token]) -> dict[int, int]:
    """For the place of each opening bracket, that of the one that closes it."""
    closing, opened = {}, []
    for index, token in enumerate(tokens):
        if token.type in OPENERS:
            opened.append(index)
        elif token.type in CLOSERS and opened:
            closing[opened.pop()] = index
    return closing


@dataclass(frozen=True)
class Source:
    """One text as it was given. `role` names it in errors."""

    text: str
    role: str
    latex: bool = False
    mathematica: bool = False
    #: Whether it holds conditions only.
    conditions: bool = False
    #: Whether it is part of a derivation, where a remark beside a line justifies it and does not restrict it.
    derivation: bool = False
    #: The number of its first line, in the file that it came from.
    first_line: int = 1

    def line_of(self, place: Span) -> int:
        return self.first_line + self.text.count("\n", 0, place.start)

    def quote(self, first: Span, last: Span | None = None) -> str:
        words = " ".join(self.text[first.start : (last or first).end].split())
        words = "".join(character if character.isprintable() else " " for character in words)
        return words if len(words) <= 80 else f"{words[:38]} ... {words[-38:]}"

    def unreadable(self, first: Span, cause: str, remedy: str, last: Span | None = None) -> InputError:
        return self._error(f"cannot read {self.role}", first, last or first, cause, remedy)

    def ambiguous(self, first: Span, cause: str, readings: tuple[str, str], last: Span | None = None) -> InputError:
        remedy = f"Write {readings[0]} or {readings[1]}."
        return self._error(f"{self.role} is ambiguous", first, last or first, cause, remedy)

    def _error(self, problem: str, first: Span, last: Span, cause: str, remedy: str) -> InputError:
        message = str(error_at(problem, self.text, first.start, last.end, cause=cause, remedy=remedy))
        return InputError(re.sub(r"(?<= at line )[0-9]+(?=, column)", str(self.line_of(first)), message, count=1))

    def too_deep(self, place: Span) -> InputError:
        cause = f"more than {MAX_DEPTH} levels of brackets or operations, which is the limit"
        return self.unreadable(place, cause, "Name a part of it, or split the claim.")

    @property
    def times(self) -> str:
        return r" \cdot " if self.latex else "*"
