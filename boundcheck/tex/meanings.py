"""What a token can mean, and the groups at whose end a meaning is forgotten."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .macro_arguments import Parameter
from .standard import DRAWING
from .stream import Categories, Lexeme, Runaway

MAX_GROUP_DEPTH = 255  # TeX's own


@dataclass(frozen=True, slots=True)
class Meaning:
    #: Why this may not be the meaning that TeX would have.
    doubt: str = field(default="", kw_only=True, compare=False)


@dataclass(frozen=True, slots=True)
class Macro(Meaning):
    #: Tokens, and the places of arguments, from 0.
    body: tuple[str | int, ...]
    parameters: tuple[Parameter, ...] = ()
    #: The tokens that must follow its name.
    prefix: tuple[str, ...] = ()
    #: Whether \edef leaves it alone.
    protected: bool = False
    #: Whether it stands in for a command of LaTeX or a package, which the document may not have loaded.
    built_in: bool = field(default=False, compare=False)
    #: Whether it uses boxes or internal commands, and so may only draw a symbol.
    is_intricate: bool = field(default=False, compare=False)

    def draws(self, meanings: dict[str, Meaning], depth: int = 3) -> bool:
        helpers = (meanings.get(part) for part in set(self.body) if isinstance(part, str) and "@" in part and depth)
        return not DRAWING.isdisjoint(self.body) or any(
            isinstance(each, Macro) and each.draws(meanings, depth - 1) for each in helpers
        )


@dataclass(frozen=True, slots=True)
class Symbol(Meaning):
    """A character or a command that the reader hands on, whatever its name has come to mean since."""

    text: str


@dataclass(frozen=True, slots=True)
class Primitive(Meaning):
    """A command that the reader carries out. `act` takes the expander and the token."""

    name: str
    act: Callable[[Any, Lexeme], None] = field(compare=False)
    expandable: bool = False
    #: Whether \fi ends it.
    conditional: bool = False


@dataclass(frozen=True, slots=True)
class Register(Meaning):
    """A counter. Its Value is kept under `key`."""

    key: str


@dataclass(frozen=True, slots=True)
class Value(Meaning):
    number: int | None


@dataclass(slots=True)
class Group:
    #: "{", "begingroup", "environment", "formula" or "file".
    kind: str
    categories: Categories
    #: Whether mathematics was being set outside it.
    was_math: bool
    #: An environment's name.
    name: str = ""
    after: Callable[[], None] | None = None
    #: From \aftergroup.
    then: tuple[Lexeme, ...] = ()
    saved: dict[str, Meaning | None] = field(default_factory=dict)


class SaveStack:
    """TeX's save stack."""

    def __init__(self, meanings: dict[str, Meaning]) -> None:
        self.meanings = meanings
        self.groups: list[Group] = []

    def assign(self, name: str, meaning: Meaning | None, *, globally: bool = False) -> None:
        if globally:
            for group in self.groups:
                group.saved.pop(name, None)
        elif self.groups:
            self.groups[-1].saved.setdefault(name, self.meanings.get(name))
        self._put(name, meaning)

    def _put(self, name: str, meaning: Meaning | None) -> None:
        if meaning is None:
            self.meanings.pop(name, None)
        else:
            self.meanings[name] = meaning

    def open(self, group: Group) -> None:
        if len(self.groups) >= MAX_GROUP_DEPTH:
            raise Runaway(f"opens over {MAX_GROUP_DEPTH} groups, in a loop or past the limit. Close them.")
        self.groups.append(group)

    def forget_local_meanings(self) -> None:
        saved = self.groups[-1].saved
        while saved:
            self._put(*saved.popitem())

    def innermost(self, kind: str, name: str | None = None) -> int | None:
        """How many groups lie outside the innermost one of this kind."""
        for depth in range(len(self.groups) - 1, -1, -1):
            if self.groups[depth].kind == kind and name in (None, self.groups[depth].name):
                return depth
        return None
