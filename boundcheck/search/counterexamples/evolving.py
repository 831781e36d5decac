"""Descent on the slack by several climbers at once. Each keeps the best of its children, and learns a direction from them all."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..instances.tracked import Array
from .arena import OUTSIDE, Arena, Scored

CLIMBERS, _CHILDREN = 8, 32
#: Beyond this, rounding errors pass for failures.
_LARGEST = 1e7
_STRIDES = np.array([0.25, 0.5, 1, 2, 4, 8, 16, 50])


def starts(sample: Scored, rng: np.random.Generator) -> Array:
    """Some of the best instances and some others. Sides that are equal already are a poor start."""
    order = np.argsort(np.where(abs(sample.slack) < 1e-9, 1, sample.slack), kind="stable")
    inside = max(int((sample.slack < OUTSIDE).sum()), min(len(order), 16))
    ranks = [0, *(int(inside * rng.random() ** 3) for _ in range(CLIMBERS - 1))]
    return sample.numbers[order[ranks]]


def generations(arena: Arena, parents: Array) -> Iterator[Scored]:
    """The children of each generation, until no climber gains any more."""
    rng, climbers = arena.rng, len(parents)
    each = np.arange(climbers)
    is_absolute = (each % 4 == 3)[:, None]
    best, reach = np.full(climbers, np.inf), np.full(climbers, 0.3)
    path, slope, idle = np.zeros_like(parents), np.zeros_like(parents), 0
    while idle < 6 and arena.is_free.any():
        units = _units(arena, parents)
        spread = reach[:, None] * 3.0 ** rng.normal(size=(climbers, _CHILDREN))
        noise = _noise(arena, (climbers, _CHILDREN))
        steps = noise * np.minimum(spread, 3)[..., None]
        # Half of the children follow what earlier generations have learnt.
        strides = len(_STRIDES)
        steps[:, :strides] = _STRIDES[:, None] * (slope * reach[:, None])[:, None]
        steps[:, strides : strides + 4] = _STRIDES[1:5, None] * path[:, None]
        children = np.clip(parents[:, None] + units[:, None] * _stretched(steps, parents), -_LARGEST, _LARGEST)
        scored = arena.scored(children.reshape(-1, arena.count), 0.1)
        arena.spend(60 + children.size // 30)
        yield scored
        scores = np.where(is_absolute, scored.gap.reshape(climbers, -1), scored.slack.reshape(climbers, -1))
        winner = scores.argmin(1)
        gain = best - scores[each, winner]
        slope = _downhill(slope, steps[:, strides + 4 :], scores[:, strides + 4 :] - best[:, None])
        is_better = gain > 0
        taken = np.where(is_better[:, None], steps[each, winner], 0)
        reach = np.clip(np.where(is_better, np.sqrt(reach * abs(taken).max(1)), reach / 2), 1e-7, 1)
        path = 0.75 * path + taken
        parents = np.where(is_better[:, None], scored.numbers.reshape(climbers, _CHILDREN, -1)[each, winner], parents)
        best = np.minimum(best, scores[each, winner])
        idle = 0 if ((gain > 0.003 * abs(best)) & (abs(best) > 1e-8)).any() else idle + 1


def _units(arena: Arena, parents: Array) -> Array:
    """Each number moves in proportion to its size, and a little in proportion to the others of its name, so that 0 can move."""
    belongs = arena.name[:, None] == np.arange(arena.name.max() + 1)
    typical = (abs(parents) @ belongs / belongs.sum(0))[:, arena.name]
    share = arena.rng.choice([0.001, 0.1, 0.5], (len(parents), 1))
    return np.where(arena.is_free, abs(parents) + np.where(typical > 0, share * typical, 0.3), 0)


def _stretched(steps: Array, parents: Array) -> Array:
    """Long steps away from 0 multiply."""
    return np.where(steps * parents[:, None] > 0, np.sign(steps) * np.expm1(np.minimum(abs(steps), 5)), steps)


def _noise(arena: Arena, shape: tuple[int, int]) -> Array:
    """Moves of all numbers, of one or a few, of a whole name or cell, and of a name's earlier entries against its later."""
    rng, count = arena.rng, arena.count
    noise = rng.normal(size=(*shape, count))
    free = np.flatnonzero(arena.is_free)
    pivot, kind = rng.choice(free, (*shape, 1)), rng.integers(0, 8, (*shape, 1))
    position, is_kin = np.arange(count), arena.name == arena.name[pivot]
    common = noise[..., :1]
    choices = [
        noise / 2,
        noise / 2,
        noise * (position == pivot),
        noise * ((position == pivot) | (rng.random(noise.shape) < 2 / len(free))),
        noise * is_kin,
        common * is_kin,
        noise * (arena.cell == arena.cell[pivot]),
        common * is_kin * np.where(common > 0, position >= pivot, position <= pivot) * np.sign(noise[..., -1:]),
    ]
    return np.choose(kind, choices)


def _downhill(slope: Array, steps: Array, rises: Array) -> Array:
    """A running estimate of the direction of steepest descent, with largest entry 1."""
    lengths = np.sqrt((steps * steps).sum(-1)) + 1e-300
    rates = np.where(abs(rises) < OUTSIDE / 2, rises, 0) / lengths
    found = -(rates[..., None] * steps / lengths[..., None]).sum(1)
    joined = 0.5 * slope + found / (abs(found).max(1, keepdims=True) + 1e-300)
    return joined / (abs(joined).max(1, keepdims=True) + 1e-300)
