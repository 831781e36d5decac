"""Check what a user passes: sequences of vectors, streams, radii and exponents."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..measuring.arguments import read_exponent, read_real
from ..measuring.arrays import as_array, nearest_float
from ..terms import InputError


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


def exponent(p: Any, name: str = "p") -> float:
    return float(p) if type(p) in (int, float) and 1 <= p < 1e300 else read_exponent(p, name).value


def radius(c: Any, name: str = "c") -> float:
    if type(c) in (int, float) and 0 < c < 1e300:
        return float(c)
    if not 0 < (value := nearest_float(read_real(c, name, strict=True))) < math.inf:
        raise InputError(f"{name} is beyond the range of floats. Rescale the problem.")
    return value
