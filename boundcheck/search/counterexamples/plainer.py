"""Making a failing instance plainer, in floats: as many zeros, ones and short fractions as will keep it failing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..instances.tracked import Array
from .arena import Arena, Scored

_DENOMINATORS = np.array([1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 16, 20, 25, 50, 100, 1000, 10**4, 10**5, 10**6])
_PLAIN = np.array([0, 1, -1, 2, 1 / 2, -2, 3, -1 / 2, 1 / 4, 3 / 4, 1 / 3, 4, 10, 1 / 10])
_UNRECOGNISED, _ROWS, _MOST_TURNS = 40.0, 300, 40


def _fraction_cost(numbers: Array) -> Array:
    scaled = abs(numbers)[..., None] * _DENOMINATORS
    tops = np.round(scaled)
    costs = np.log2(1 + tops) + np.log2(_DENOMINATORS)
    return np.where((abs(scaled - tops) <= 1e-12 * scaled), costs, np.inf).min(-1)


def length(arena: Arena, numbers: Array) -> Array:
    """Roughly, how many bits it takes to write each instance down. A function's parameters count less, as they are not shown."""
    costs = np.minimum(
        _fraction_cost(numbers),
        np.minimum(_fraction_cost(numbers * numbers) + 8, _UNRECOGNISED + abs(np.log2(abs(numbers) + 1e-300)) / 50),
    )
    arena.spend(numbers.size // 8)
    weights = np.where(arena.is_shown, 1, 0.5) * np.where(arena.is_free, 1, 0.3)
    return (costs + 0.3 * (numbers < 0)) @ weights


def plainer(arena: Arena, start: Array, is_kept: Callable[[Scored], Array]) -> list[Array]:
    """Ever plainer instances that are kept, beginning with `start`."""
    trail, best, idle = [start], length(arena, start[None])[0], 0
    while idle < 2 and len(trail) < _MOST_TURNS and arena.count:
        proposals = np.concatenate(list(_proposals(arena, trail[-1])))
        scored = arena.scored(proposals, 0.3)
        kept = scored.numbers[is_kept(scored)]
        lengths = length(arena, kept)
        if len(kept) and lengths.min() < best - 0.01:
            trail.append(kept[lengths.argmin()])
            best, idle = lengths.min(), 0
        else:
            idle += 1
    return trail


def _rounded(numbers: Array, digits: Array) -> Array:
    unit = 10.0 ** (np.floor(np.log10(abs(numbers) + 1e-300)) + 1 - digits)
    return np.round(numbers / unit) * unit


def _proposals(arena: Arena, x: Array) -> Iterator[Array]:
    rng, count = arena.rng, arena.count
    rows = max(40, min(_ROWS, 30_000 // count))
    position, pivot = np.arange(count), rng.choice(count, (rows, 1), p=_shares(arena, x))
    is_kin = arena.name == arena.name[pivot]

    def coarse(numbers: Array) -> Array:
        grid = rng.choice([1, 1, 1, 2, 2, 3, 4, 5, 10, 20, 100], (rows, 1))
        rounded = _rounded(numbers, rng.choice([1, 1, 2, 3, 4, 6], (rows, 1)))
        return np.where(rng.random((rows, 1)) < 0.7, np.round(numbers * grid) / grid, rounded)

    # One number, one cell, one name, some numbers or all: rounded, or set to something plain.
    scopes: list[Any] = [
        position == pivot,
        position == pivot,
        arena.cell == arena.cell[pivot],
        is_kin,
        rng.random((rows, count)) < 0.3,
        True,
    ]
    scope = np.choose(rng.integers(0, len(scopes), (rows, 1)), np.broadcast_arrays(*scopes))
    plain = _PLAIN[np.minimum(rng.geometric(0.25, (rows, 1)) - 1, len(_PLAIN) - 1)]
    near = (
        x
        + (x == np.round(x)) * rng.choice([-1, 0, 1], (rows, 1))
        + x * rng.choice([0, 0, 0.1, 0.5], (rows, 1)) * rng.normal(size=(rows, count))
    )
    yield np.where(scope, np.where(rng.random((rows, 1)) < 0.5, plain, coarse(near)), x)
    # Many claims are homogeneous: rescale some names so that one number is plain, each name by a power of one factor.
    factor = rng.choice([1, 1, 2, 3, 4, 10], (rows, 1)) / np.where(x[pivot] == 0, 1, x[pivot])
    factor = np.where(rng.random((rows, 1)) < 0.7, abs(factor), factor)
    powers = rng.choice([0, 0, 1, 1, 1, 2, -1], (rows, arena.name.max() + 1))[:, arena.name]
    powers = np.where(is_kin, 1, np.choose(rng.integers(0, 3, (rows, 1)), [0, 1, powers]))
    scaled = x * factor**powers
    yield np.where(rng.random((rows, 1)) < 0.3, scaled, coarse(scaled))


def _shares(arena: Arena, x: Array) -> Array:
    """Long numbers are changed most often."""
    weights = (0.2 + np.minimum(_fraction_cost(x), 12)) * np.where(arena.is_free, 1, 0.1)
    return weights / weights.sum()
