"""Where reading stands: the open files, groups and tests, and what is in doubt."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from .assembling import Output
from .files import Files
from .items import Problem
from .meanings import Group, Macro, Meaning, SaveStack, Symbol
from .stream import Lexeme, Stream

_DEFINER = re.compile(r"\\([gex]?def|let|\w+[cC]ommand|@unknowable)")


@dataclass
class Frame:
    """A file that is being read."""

    name: str
    #: Where its own inputs are looked for first.
    folder: str = ""
    #: "text", "package", "subfile", or "preamble" for a main file that only lends its preamble.
    kind: str = "text"
    options: tuple[str, ...] = ()
    #: Why TeX may not read this part of it.
    doubt: str = ""
    #: Goes back to the file that has input it.
    resume: Callable[[], None] | None = None


@dataclass
class Records:
    """What the document has declared, for good."""

    files: list[str] = field(default_factory=list)
    #: Each package or class, with its options.
    packages: dict[str, tuple[str, ...]] = field(default_factory=dict)
    #: The printed name of each kind of statement.
    statements: dict[str, str] = field(default_factory=dict)
    at_begin_document: list[Lexeme] = field(default_factory=list)
    has_begun: bool = False
    characters: int = 0


class State:
    def __init__(self, files: Files, meanings: dict[str, Meaning], stream: Stream) -> None:
        self.files, self.meanings = files, meanings
        self.scope, self.stream, self.out, self.records = SaveStack(meanings), stream, Output(), Records()
        self.frames: list[Frame] = []
        self.math = False
        #: Whether \global or \protected stands before the present assignment.
        self.prefixes: set[str] = set()
        #: For each open conditional, its token and why it could not be decided, or "".
        self.conditionals: list[tuple[Lexeme, str]] = []
        #: Doubts that last while more than so many tokens are pending.
        self.passing: list[tuple[int, str]] = []
        #: The last doubt that was met, for a command that wants to know whether its argument had one.
        self.met = ""

    @property
    def doubt(self) -> str:
        """Why TeX may not be reading what is being read now."""
        if self.passing:
            return self.passing[-1][1]
        return next((doubt for _, doubt in self.conditionals if doubt), self.frames[-1].doubt if self.frames else "")

    def taint(self, reason: str) -> None:
        if reason:
            self.met = reason
            if self.out.formula and not self.out.formula.problem:
                self.out.formula.problem = reason

    def doubtfully(self, tokens: list[Lexeme], reason: str) -> None:
        """Read these tokens next, and trust no definition or formula that comes of them."""
        self.taint(reason)
        self.passing.append((len(self.stream.pending), reason))
        self.stream.push(tokens)

    def undecided(self, test: Lexeme, reason: str = "") -> None:
        """Both branches of this conditional are read, and neither is trusted."""
        reason = reason or cannot_decide(test)
        self.taint(reason)
        self.conditionals.append((test, reason))

    def report(self, place: Lexeme, kind: str, reason: str) -> None:
        self.taint(reason)
        self.out.emit(Problem(place[1], place[2], kind, reason))

    def define(self, name: str, meaning: Meaning | None, *, globally: bool = False, doubt: str = "") -> None:
        old = self.meanings.get(name)
        if doubt or self.doubt:
            if old == meaning and not doubt and not globally and "\\global" not in self.prefixes:
                return
            if isinstance(old, Macro) and (defined := _defined_by(old)):
                # It may still mean the old thing, so its use casts doubt on whatever that would have defined.
                meaning = meaning if isinstance(meaning, Macro) else Macro(())
                meaning = replace(meaning, body=(*(part for each in defined for part in ("\\@unknowable", each)), *meaning.body))
            meaning = replace(meaning or Symbol(name), doubt=doubt or self.doubt)
        self.scope.assign(name, meaning, globally=globally or "\\global" in self.prefixes)

    def open_group(self, kind: str, name: str = "", after: Callable[[], None] | None = None) -> None:
        self.scope.open(Group(kind, self.stream.categories, self.math, name, after))

    def close_groups(self, depth: int) -> None:
        """Close all but the outermost `depth` groups."""
        groups = self.scope.groups
        while len(groups) > depth:
            self.scope.forget_local_meanings()
            group = groups.pop()
            self.stream.categories, self.math = group.categories, group.was_math
            self.stream.pending.extend(reversed(group.then))
            if group.after:
                group.after()


def _defined_by(macro: Macro) -> list[str]:
    parts = [part for part in macro.body if isinstance(part, str) and part not in "{* "]
    return list({name: None for definer, name in pairwise(parts) if _DEFINER.fullmatch(definer) and name[0] == "\\"})


def cannot_decide(test: Lexeme) -> str:
    return (
        f"it depends on {test[0]} at {test[1]}:{test[2]}, which cannot be decided without running TeX. "
        "Keep only the branch that is meant."
    )
