"""What a batch asks of its layout, and what the parts of an evaluation ask of their batch."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from ...terms import Term
from .outcome_spaces import Key, Space
from .survey import Survey
from .tracked import Array

Indices: TypeAlias = Mapping[str, Any]


class Shaped(Protocol):
    survey: Survey
    space: Space
    sizes: Indices
    dim: int
    width: int

    def size_of(self, name: str) -> int: ...

    def draw(self, keys: Sequence[Key], rows: int) -> dict[Key, Array]: ...


class Evaluating(Protocol):
    is_exact: bool
    nesting: int

    @property
    def layout(self) -> Shaped: ...

    def number(self, value: Any) -> Array: ...

    def stored(self, key: Key) -> Array: ...

    def value(self, term: Term, at: Indices) -> Array: ...

    def note_error(self, error: Array) -> None: ...
