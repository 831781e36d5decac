"""Heavy-tailed laws. A sampler is a function `(rng, size)` that returns `size` independent points, one a row.

These pickle, so they can be sent to other processes.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..measuring.arguments import read_count, read_real
from ..measuring.arrays import as_numbers, check_size
from ..numerics.digits import nearest_float
from ..terms import InputError

Sampler = Callable[[np.random.Generator, int], Any]
MAX_DIMENSION = 1_000_000


def power_law_sampler(C: Any, alpha: Any, dimension: int, *, extremal: bool = False) -> Sampler:
    """Independent coordinates with |x_i| <= C*i^(-alpha): uniform in that range, or at its ends if `extremal`.

    >>> np.abs(power_law_sampler(1, 2, 2, extremal=True)(np.random.default_rng(0), 1))
    array([[1.  , 0.25]])
    """
    return partial(_bounded, _envelope(C, alpha, dimension), extremal)


def sparse_sampler(C: Any, alpha: Any, dimension: int) -> Sampler:
    """Independent coordinates, of which x_i is 1 with probability min(1, C*i^(-alpha)), and otherwise 0.

    >>> sparse_sampler(1, 2, 4)(np.random.default_rng(0), 100_000).mean(axis=0).round(2)
    array([1.  , 0.25, 0.11, 0.06])
    """
    return partial(_indicators, _envelope(C, alpha, dimension))


def _envelope(C: Any, alpha: Any, dimension: int) -> np.ndarray:
    scale, decay = nearest_float(read_real(C, "C", strict=True)), nearest_float(read_real(alpha, "alpha"))
    return scale * np.arange(1.0, read_count(dimension, "dimension", most=MAX_DIMENSION) + 1) ** -decay


def _bounded(envelope: np.ndarray, extremal: bool, rng: np.random.Generator, size: int) -> np.ndarray:
    shares = 2 * _uniform(rng, size, len(envelope)) - 1
    return np.copysign(envelope, shares) if extremal else envelope * shares


def _indicators(envelope: np.ndarray, rng: np.random.Generator, size: int) -> np.ndarray:
    return (_uniform(rng, size, len(envelope)) < envelope).astype(float)


def _uniform(rng: np.random.Generator, size: int, dimension: int) -> np.ndarray:
    if not isinstance(rng, np.random.Generator):
        raise InputError(f"a sampler is called as sampler(numpy.random.default_rng(seed), size), not with {rng!r:.40} first.")
    check_size((read_count(size, "size"), dimension), "the sample")
    return rng.random((int(size), dimension))


def call_sampler(sampler: Sampler, rng: np.random.Generator, size: int) -> Any:
    check_size((size,), "the sample")
    try:
        return sampler(rng, size)
    except (TypeError, AttributeError) as error:
        raise InputError(f"the sampler failed when called as sampler(rng, {size}), with a NumPy generator: {error}") from error


def draw_points(sampler: Sampler, rng: np.random.Generator, size: int) -> np.ndarray:
    points = as_numbers(call_sampler(sampler, rng, size), "the sampler's points").given
    if len(points) != size:
        raise InputError(f"the sampler was asked for {size} points and returned {len(points)} rows. Return one point a row.")
    return points
