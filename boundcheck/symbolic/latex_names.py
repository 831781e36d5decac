"""Names as LaTeX that reads back as the same names."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..terms import (
    Term,
)

GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi omega
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell""".split()  # noqa: SIM905
ACCENTS = ("hat", "bar", "tilde", "check", "dot", "underline")
_SIMPLE_INDEX = re.compile(r"(?:[A-Za-z0-9 ,+-]|\\(?:" + "|".join(GREEK) + "))+")


@dataclass(frozen=True)
class Names:
    free: frozenset[str]
    #: The indices, and the names that take one. A variable's subscript must not look like either.
    letters: frozenset[str]
    indexed: frozenset[str]

    @classmethod
    def of(cls, terms: Iterable[Term], free: frozenset[str]) -> Names:
        parts = [part for term in terms for part in term.subterms(bound=True)]
        indexed = {part.args[0].name for part in parts if part.op in ("entry", "coordinate")}
        letters = {part.index.name for part in parts if part.is_binder} | (set("ijk") if indexed else set())
        return cls(free, frozenset(letters), frozenset(indexed))

    def text(self, name: str) -> str:
        stem, *marks = name.split("_")
        return name_text(
            name,
            whole=bool(set(marks) - {*ACCENTS, "star", "prime"}) and (stem in self.indexed or not self.letters.isdisjoint(marks)),
        )


def name_text(name: str, *, whole: bool = False) -> str:
    stem, *marks = name.split("_")
    if "" in marks or whole:
        return r"\mathit{" + name.replace("_", r"\_") + "}"
    text = f"\\{stem}" if stem in GREEK else stem if len(stem) == 1 else rf"\mathit{{{stem}}}"
    while marks and marks[0] in ACCENTS:
        text = f"\\{marks.pop(0)}{{{text}}}"
    scripts = [
        f"\\{mark}" if mark in GREEK else rf"\mathrm{{{mark}}}" if len(mark) > 1 and mark.isalpha() else mark for mark in marks
    ]
    return f"{text}_{{{','.join(scripts)}}}" if scripts else text


def with_index(name: str, index: str) -> str:
    is_subscript = (
        "_" not in name
        and _SIMPLE_INDEX.fullmatch(index)
        and not index.startswith("-")
        and not re.search("[A-Za-z] [A-Za-z]", index)
    )
    return f"{name}_{{{index}}}" if is_subscript else f"{name}[{index}]"
