"""A line of a proof: plain text that knows which of its parts are formulas."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from ..symbolic.latex_names import GREEK
from ..terms import NO_SCOPE, OO, RATES, RELATIONS, InputError, Scope, Term, names_in, read_condition, read_term

INDENT = "  "
_LINKS = (*RELATIONS, *RATES, "=", "->")
_WORD = re.compile(r"[A-Za-z]+([-'][A-Za-z]+)*|\(\d+\)|z3")
#: Before these a lone `a` is a name, and before any other word it is the article.
_AFTER_A_NAME = ("and", "are", "at", "be", "by", "for", "from", "in", "is", "on", "or", "times", "to", "with")


class Formula(NamedTuple):
    """One term, or terms with relations between them."""

    sides: tuple[Term, ...]
    ops: tuple[str, ...] = ()

    def __str__(self) -> str:
        links = (f" {'=' if op == '==' else op} {side}" for op, side in zip(self.ops, self.sides[1:], strict=True))
        return f"{self.sides[0]}{''.join(links)}"


Part: TypeAlias = str | Formula


class Sentence(str):
    """Its text is indented by its depth in the argument."""

    parts: tuple[Part, ...]
    depth: int

    def __new__(cls, parts: Iterable[Part], depth: int = 0) -> Sentence:
        parts = tuple(parts)
        sentence = super().__new__(cls, INDENT * depth + "".join(map(str, parts)))
        sentence.parts, sentence.depth = parts, depth
        return sentence

    def __reduce__(self) -> tuple[Any, ...]:
        return Sentence, (self.parts, self.depth)

    @property
    def formulas(self) -> list[Formula]:
        return [part for part in self.parts if isinstance(part, Formula)]

    def deeper(self, levels: int = 1) -> Sentence:
        return Sentence(self.parts, self.depth + levels)

    def ending(self, mark: str) -> Sentence:
        """With this in the place of its closing mark."""
        *parts, last = self.parts
        return Sentence((*parts, last.rstrip(".:") + mark) if isinstance(last, str) else (*self.parts, mark), self.depth)


def as_sentence(text: str, variables: Iterable[str] = (), scope: Scope = NO_SCOPE) -> Sentence:
    """Find the formulas in a line that holds terms as they print. What cannot be read as a formula stays text.

    >>> as_sentence("Use a tangent at a, and log(1 + a) <= a.", ["a"]).formulas
    [Formula(sides=(a,), ops=()), Formula(sides=(log(1 + a), a), ops=('<=',))]
    """
    if isinstance(text, Sentence):
        return text
    variables, stripped = frozenset(variables), text.lstrip(" ")
    names, runs = variables | names_in(scope), list(_runs(stripped))
    parts: list[Part] = [""]
    for run, following in zip(runs, [*runs[1:], [""]], strict=True):
        written = " ".join(run)
        core = written.rstrip(".,:;")
        is_article = written in ("a", "A") and following[0] not in _AFTER_A_NAME
        is_prose = is_article or (_WORD.fullmatch(core) and not (len(core) == 1 or core in names or core in GREEK))
        formula = None if is_prose else _read([*run[:-1], run[-1].rstrip(".,:;")], variables, scope)
        parts[-1:] = [parts[-1], formula, f"{written[len(core) :]} "] if formula else [f"{parts[-1]}{written} "]
    parts[-1] = str(parts[-1])[:-1]
    return Sentence(filter(None, parts), (len(text) - len(stripped)) // len(INDENT))


def _words(text: str) -> Iterator[str]:
    """What stands between the spaces that no bracket encloses."""
    depth, start = 0, 0
    for mark in re.finditer(r"[][() ]", text):
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if mark[0] == " " and depth <= 0:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]


def _runs(text: str) -> Iterator[list[str]]:
    """The words, in groups that signs hold together."""
    run: list[str] = []
    for word in _words(text):
        if run and not {word, run[-1]} & {"+", "-", *_LINKS}:
            yield run
            run = []
        run.append(word)
    yield run


def _read(run: list[str], variables: frozenset[str], scope: Scope) -> Formula | None:
    places = [place for place, word in enumerate(run) if word in _LINKS]
    texts = [" ".join(run[start + 1 : end]) for start, end in zip([-1, *places], [*places, len(run)], strict=True)]
    for read in (read_term, read_condition):
        with suppress(InputError):
            sides = ({"oo": OO, "-oo": -OO}.get(text) or read(text, variables, scope) for text in texts)
            return Formula(tuple(sides), tuple(run[place] for place in places))
    return None
