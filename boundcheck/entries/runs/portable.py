"""A bound that can be sent to another process, although its properties are any functions at all."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..bound import Bound


@dataclass(frozen=True)
class Portable:
    """A bound, with the way to `find` it again: in the catalogue, or in its file. Only that way is pickled."""

    here: Bound | None
    find: Callable[[], Bound] | None = None

    @property
    def bound(self) -> Bound:
        if self.here is not None:
            return self.here
        assert self.find is not None
        return self.find()

    def __reduce__(self) -> tuple[Any, ...]:
        return Portable, (None if self.find else self.here, self.find)
