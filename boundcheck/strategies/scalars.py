"""Exponents, signs, seeds and sizes."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..measuring.arguments import read_count
from ..terms import InputError

_FAVOURITE_EXPONENTS = tuple(map(Fraction, ("2", "1", "3/2", "3", "4", "5/4", "6", "11/10", "10")))
_EXPONENT_GRID = 48


def sizes(name: str, size: Any, least: int = 1) -> st.SearchStrategy[int]:
    """`size` is a whole number, or a strategy that draws one."""
    if isinstance(size, st.SearchStrategy):
        return size.map(lambda drawn: read_count(drawn, name, least))
    return st.just(read_count(size, name, least))


def exponents(low: Any = 1, high: Any = math.inf) -> st.SearchStrategy[Any]:
    """Exponents p from `low` to `high`, as Fractions, and `math.inf` if `high` is. The ends and 2 come up often.

    The others lie on a grid in 1/p, in which norms vary evenly.
    """
    try:
        first, last = (math.inf if float(end) == math.inf else Fraction(str(end)) for end in (low, high))
    except (TypeError, ValueError):
        raise InputError(f"the ends of a range of exponents must be numbers or math.inf, not {low!r} and {high!r}.") from None
    if not 0 < first <= last or not isinstance(first, Fraction):
        raise InputError(f"exponents need 0 < low <= high, with low finite; got {low} and {high}.")
    start, end = 1 / first, Fraction(0) if last == math.inf else 1 / Fraction(last)
    reciprocals = [start + (end - start) * Fraction(step, _EXPONENT_GRID) for step in range(_EXPONENT_GRID + 1)]
    favourites = [p for p in dict.fromkeys((*_FAVOURITE_EXPONENTS[:2], first, last, *_FAVOURITE_EXPONENTS)) if first <= p <= last]
    return st.sampled_from(favourites) | st.sampled_from([1 / share if share else math.inf for share in reciprocals])


def seeds() -> st.SearchStrategy[int]:
    """Seeds for `numpy.random.default_rng`: the cheap way to a large random instance, though not one that can be climbed."""
    return st.integers(0, 2**32 - 1)


def signs(size: Any) -> st.SearchStrategy[np.ndarray]:
    """Arrays of `size` entries, each 1 or -1."""
    sign = st.sampled_from([1.0, -1.0])
    return sizes("size", size).flatmap(lambda length: st.lists(sign, min_size=length, max_size=length)).map(np.array)
