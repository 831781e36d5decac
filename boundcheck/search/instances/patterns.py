"""Values for all the entries of one name: small integers, random numbers, and the patterns that are often extremal."""

from __future__ import annotations

import numpy as np

from .tracked import Array

_SMALL = np.array(
    [0, 0, 0, 1, 1, 1, 1, 1, -1, -1, -1, 2, 2, -2, 3, -3, 1 / 2, 1 / 2, -1 / 2, 4, 1 / 3, 1 / 4, 3 / 2, 3 / 4, 10, 0.1]
)
_RATIOS = np.array([2, 1 / 2, -1, 3, 1 / 3, 10, 0.1, 0.9, 1.1, 3 / 2, 2 / 3, -1 / 2])
_EXPONENTS = np.array([1, -1, 1 / 2, -1 / 2, 2, -2])


def numbers(rng: np.random.Generator, rows: int, count: int) -> Array:
    """The first half of the rows has small fractions, so that ties and zeros occur, and a witness is short."""
    small = rng.choice(_SMALL, (rows, count))
    spread = rng.choice([0, 0, 1, 3], (rows, 1))
    wide = rng.normal(size=(rows, count)) * np.exp(spread * rng.normal(size=(rows, count)) + rng.normal(size=(rows, 1)))
    return np.where(np.arange(rows)[:, None] < (rows + 1) // 2, small, wide)


def patterned(rng: np.random.Generator, rows: int, places: Array) -> Array:
    """A value for each row and place. A place is a row of `places`: indices, then any outcome and coordinates."""
    count = len(places)
    loose = numbers(rng, rows, count)
    axes = [axis - axis.min() for axis in places.T if axis.max() > axis.min()]
    if not axes:
        return loose
    levels = numbers(rng, rows, 2)
    high, low = np.where(levels[:, :1] == 0, 1, levels[:, :1]), levels[:, 1:] * rng.integers(0, 2, (rows, 1))
    shaped = high
    for axis in axes:
        shaped = shaped * _profile(rng, rows, axis)
    if len(axes) > 1:
        # Basis vectors, simplices, diagonal matrices and triangular tables.
        first, last = axes[0], axes[-1]
        meets = np.where(rng.random((rows, 1)) < 0.8, first % (last.max() + 1) == last, first >= last)
        shaped = np.where(rng.random((rows, 1)) < 0.4, np.where(meets, shaped, 0), shaped)
    shaped = np.clip(np.where(shaped == 0, low, shaped), -1e12, 1e12)
    return np.where(rng.random((rows, 1)) < (0.35 if count <= 6 else 0.75), shaped, loose)


def _profile(rng: np.random.Generator, rows: int, axis: Array) -> Array:
    """Constant, one spike, two levels, geometric, a power of the index, or anything."""
    length = axis.max() + 1
    cut = rng.choice([0, length - 1, length // 2, -1], (rows, 1))
    cut = np.where(cut < 0, rng.integers(0, length, (rows, 1)), cut)
    geometric = rng.choice(_RATIOS, (rows, 1)) ** np.minimum(axis, 250)
    power = (axis + 1.0) ** rng.choice(_EXPONENTS, (rows, 1))
    choices = [
        1.0,
        1.0,
        1.0,
        axis == cut,
        axis == cut,
        axis < cut,
        axis >= cut,
        geometric,
        power,
        numbers(rng, rows, length)[:, axis],
    ]
    return np.choose(rng.integers(0, len(choices), (rows, 1)), choices)


def probabilities(rng: np.random.Generator, rows: int, count: int) -> Array:
    """Weights that are yet to be normalised: equal, in small ratios, or with a rare outcome."""
    weights = abs(numbers(rng, rows, count))
    rare = np.where(np.arange(count) == rng.integers(0, count, (rows, 1)), 1, rng.choice([9, 99, 999], (rows, 1)))
    kind = rng.random((rows, 1))
    return np.where(kind < 0.3, 1, np.where(kind < 0.45, rare, np.where(weights > 0, weights, 1)))
