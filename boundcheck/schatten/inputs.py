"""Check what a user passes: matrices, streams, radii and exponents."""

from __future__ import annotations

import math
import numbers
from typing import Any

import numpy as np

from ..reading import read_value
from ..reading.data import as_array, nearest_float
from ..terms import ONE, ZERO, InputError, Term


def matrix(data: Any, name: str) -> np.ndarray:
    """A finite float matrix, from an array, nested lists or a DataFrame."""
    return as_array(data, name)


def rows(data: Any, name: str) -> np.ndarray:
    """One vector a row. A flat list holds vectors of one coordinate."""
    array = as_array(data, name, ndim=(1, 2))
    return array.reshape(len(array), -1)


def stream(xs: Any, ys: Any) -> tuple[np.ndarray, np.ndarray]:
    inputs, targets = rows(xs, "xs"), rows(ys, "ys")
    if len(inputs) != len(targets):
        raise InputError(f"xs has {len(inputs)} rows and ys has {len(targets)}. Give each one row a round.")
    if max(np.abs(inputs).max(), np.abs(targets).max()) > 1e100:
        raise InputError("the stream has entries beyond 1e100, whose squared losses would overflow. Rescale it.")
    return inputs, targets


def _real(value: Any, name: str) -> float:
    if type(value) is float or (type(value) is int and abs(value) < 1e300):
        return float(value)
    try:
        return nearest_float(read_value(value))
    except InputError as error:
        raise InputError(f"{name} must be a number: {error}") from None


def exponent(p: Any, name: str = "p") -> float:
    if not (value := _real(p, name)) >= 1:
        raise InputError(f"{name} = {p!s:.40} is out of range: it must be at least 1, and may be infinite.")
    return value


def radius(c: Any, name: str = "c") -> float:
    if not 0 < (value := _real(c, name)) < math.inf:
        raise InputError(f"{name} = {c!s:.40} is out of range: it must be positive and finite.")
    return value


def probability(chance: Any) -> float:
    if not 0 < (value := _real(chance, "error_probability")) < 1:
        raise InputError(f"error_probability = {chance!s:.40} must lie strictly between 0 and 1.")
    return value


def count(number: Any, name: str, least: int = 1) -> int:
    if isinstance(number, bool) or not isinstance(number, numbers.Integral) or int(number) < least:
        raise InputError(f"{name} must be a whole number, at least {least}, not {number!r:.40}.")
    return int(number)


def exact_radius(c: Any) -> Term:
    radius(c)
    return read_value(c)


def exact_reciprocal(p: Any) -> Term:
    """1/p, which is 0 at p = oo."""
    return ZERO if exponent(p) == math.inf else ONE / read_value(p)
