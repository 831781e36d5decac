"""Tables of exact numbers, on which the classics are measured."""

from __future__ import annotations

from operator import mul
from typing import Any

from hypothesis import strategies as st

#: A quantity, and the bound's parameters there.
Measured = tuple[Any, dict[str, Any]]


def tables(entries: Any, widest: int, longest: int, shortest: int = 1) -> Any:
    """Lists of rows of one width."""
    return st.integers(1, widest).flatmap(
        lambda n: st.lists(st.lists(entries, min_size=n, max_size=n), min_size=shortest, max_size=longest)
    )


def dot(one: Any, other: Any) -> Any:
    return sum(map(mul, one, other))
