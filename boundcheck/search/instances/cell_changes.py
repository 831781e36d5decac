"""Ways to change some cells so that one condition holds. Each leaves alone the instances at which it holds already.

Where `inward` is set, a value that broke a bound goes to the inside; elsewhere it stops at the bound.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from ...terms import MATRIX_CLASSES, ZERO, Term
from . import float_operations as on
from .instance_batch import AXES, Batch, widened
from .layouts import Demand
from .outcome_spaces import Key
from .tracked import Array, floats, like

_MOST_COORDINATES = 6


def shortfall(batch: Batch, demand: Demand) -> Array:
    """For each instance: 0 if the condition holds, and else a rough measure, at most 2, of how far it is from holding."""
    condition, at = demand.condition, demand.at
    if condition.op in ("<", "<=", ">", ">=", "=="):
        left, right = (batch.value(side, at) for side in condition.args)
        gap = floats(on.subtract(left, right) if condition.op[0] != "<" else on.subtract(right, left))
        holds = gap == 0 if condition.op == "==" else gap >= 0 if condition.op[-1] == "=" else gap > 0
        missed = np.where(holds, 0, 1e-9 + abs(gap) / (1 + abs(floats(left)) + abs(floats(right))))
    elif condition.op in MATRIX_CLASSES:
        values = on.spectrum(batch.value(condition.args[0], at))[0]
        holds = {"symmetric": np.isfinite(values), "psd": values >= 0, "pd": values > 0}[condition.op][..., 0]
        missed = np.where(holds, 0, 1e-9 + abs(values[..., 0]) / (1 + abs(values).max(-1)))
    elif condition.op == "integer":
        value = floats(batch.value(condition.args[0], at))
        missed = abs(value - np.round(value))
    else:
        missed = 1 - batch.value(condition, at)
    return np.fmin(missed, 2).max(-1)


def _for_cell(batch: Batch, key: Key, array: Array, join: Callable[..., Array] | None = None) -> Array:
    """From an entry for each outcome to one for each value that the cell holds."""
    count, space = batch.cells[key].shape[1], batch.layout.space
    if array.shape[1] == 1 or (count == array.shape[1] and key not in space.levels):
        return array
    levels = space.levels.get(key, space.coarse) if count > 1 else 0 * space.coarse
    columns = [array[:, levels == level] for level in range(count)]
    return np.stack([column[:, 0] if join is None else join(column, axis=1) for column in columns], 1)


def _change(batch: Batch, key: Key, where: Array, values: Array) -> None:
    old = batch.cells[key]
    is_usable = where & np.isfinite(floats(values))
    batch.put(key, np.where(is_usable, values, old))


def normalise(batch: Batch, key: Key) -> None:
    weights = batch.cells[key] * 0 + 1 if batch.layout.space.is_uniform else abs(batch.cells[key])
    batch.put(key, on.divide(weights, weights.sum(1, keepdims=True)))


def define(batch: Batch, key: Key, other: Term, demand: Demand) -> None:
    value = batch.cells[key] * 0 if other is ZERO else _for_cell(batch, key, batch.value(other, demand.at))
    _change(batch, key, np.True_, value)


def confine(batch: Batch, key: Key, bounds: Sequence[tuple[str, Term, Demand]], inward: Array) -> None:
    """Each bound is the cell's relation to a term that does not read it."""
    x, sides = batch.cells[key], []
    for symbol, join, gather, none in ((">", np.maximum, np.max, -np.inf), ("<", np.minimum, np.min, np.inf)):
        own = [(op, _for_cell(batch, key, batch.value(term, d.at), gather)) for op, term, d in bounds if op[0] == symbol]
        sides.append((reduce(join, [value for _, value in own] or [np.full((1, 1), none)]), any(op == symbol for op, _ in own)))
    below, above = sides
    for (near, is_strict), (far, _), direction in ((below, above, 1), (above, below, -1)):
        if not np.isfinite(floats(near)).any():
            continue
        beyond = direction * on.subtract(near, x)
        is_broken = floats(beyond) >= 0 if is_strict else floats(beyond) > 0
        if is_broken.any():
            beyond = np.where(floats(beyond) == 0, 1, beyond) * batch.number(1)
            inside = np.where(np.isinf(floats(far)), near + direction * beyond, near + (far - near) * beyond / (1 + beyond))
            edge = near + (inside - near) / 100 if is_strict else near
            _change(batch, key, is_broken, np.where(inward, inside, edge))


def round_off(batch: Batch, key: Key) -> None:
    batch.put(key, like(batch.cells[key], np.round(floats(batch.cells[key]))))


def snap(batch: Batch, key: Key, targets: Sequence[Term], demand: Demand) -> None:
    """Meet an `or` by the nearest of the values that its sides name."""
    x = batch.cells[key]
    values = [_for_cell(batch, key, batch.value(target, demand.at)) for target in targets]
    nearest = reduce(lambda a, b: np.where(abs(floats(b - x)) < abs(floats(a - x)), b, a), values)
    _change(batch, key, _for_cell(batch, key, batch.value(demand.condition, demand.at), np.min) != 1, nearest)


def anchor(batch: Batch, gradient: Term, demand: Demand) -> None:
    """Make a gradient vanish, by putting the function's centre there."""
    function = batch.key_of(gradient.args[0], demand.at)
    if function:
        centre, slope = ((f"{function[0]}.{part}", function[1]) for part in ("centre", "slope"))
        point = batch.value(gradient.args[1], demand.at)[:, :1]
        batch.put(slope, batch.cells[slope] * 0)
        _change(batch, centre, np.True_, point if point.ndim == 3 else point[..., None])


def solve_array(batch: Batch, key: Key, demand: Demand, inward: Array) -> None:
    """An equation of vectors or matrices, or a matrix's class, where the cell enters with a number as its factor."""
    condition, at, old = demand.condition, demand.at, batch.cells[key]
    subject, axes = condition.args[0], AXES[condition.args[0].sort]
    if condition.op == "equal" and condition.args[1] is not ZERO:
        subject = subject - condition.args[1]
    now = batch.value(subject, at)
    wanted = now * 0 if condition.op == "equal" else _in_class(now, condition.op, widened(inward, 2))
    if batch.key_of(subject, at) == key:
        return _change(batch, key, np.True_, wanted)
    batch.put(key, old + 1)
    factor = (batch.value(subject, at) - now)[(..., *[slice(1)] * axes)]
    batch.put(key, old)
    return _change(batch, key, np.True_, on.add(old, _for_cell(batch, key, on.divide(wanted - now, factor))))


def _in_class(matrix: Array, kind: str, inward: Array) -> Array:
    size = matrix.shape[-1]
    symmetric = np.where(np.tri(size, dtype=bool), on.transpose(matrix), matrix)
    if kind == "symmetric":
        return symmetric
    values, vectors = on.spectrum(symmetric)
    is_inside = widened(values[..., 0] > 0 if kind == "pd" else values[..., 0] >= 0, 2)
    floor = 1e-3 * abs(values).max(-1, keepdims=True) * (kind == "pd")
    nearest = like(matrix, (vectors * np.maximum(values, floor)[..., None, :]) @ on.transpose(vectors))
    square = matrix @ on.transpose(matrix)
    if kind == "pd":
        square = square + np.eye(size) * widened(~(on.spectrum(square)[0][..., 0] > 0), 2)
    return np.where(is_inside, symmetric, np.where(inward, square, nearest))


def slide(batch: Batch, keys: Sequence[Key], way: str, demand: Demand, inward: Array) -> None:
    """Scale the cells, or move them along a line, to where the parabola through three values of the gap is 0."""
    op, (left, right) = demand.condition.op, demand.condition.args
    old = {key: batch.cells[key] for key in keys}

    def gap() -> Array:
        difference = on.subtract(batch.value(left, demand.at), batch.value(right, demand.at))
        difference = -difference if op[0] == "<" else difference
        return _for_cell(batch, keys[0], difference, np.min) if len(keys) == 1 else difference.min(1, keepdims=True)

    def gap_at(step: Array, directions: dict[Key, Array]) -> Array:
        for key, direction in directions.items():
            batch.put(key, on.add(old[key], widened(step, old[key].ndim - 2) * direction))
        return gap()

    here = gap()
    is_broken = floats(here) != 0 if op == "==" else floats(here) < 0 if op[-1] == "=" else floats(here) <= 0
    if not is_broken.any():
        return
    one = batch.number(1)
    directions = old if way == "scale" else {key: _direction(batch, key, lambda k, d: gap_at(one, {k: d})) for key in keys}
    ahead, behind = gap_at(one, directions), gap_at(-one, directions)
    slope, bend = (ahead - behind) / 2, on.subtract(ahead + behind, 2 * here) / 2
    root = on.sqrt(slope * slope - 4 * bend * here)
    curved = on.divide(np.where(floats(slope) < 0, -root, root) - slope, 2 * bend)
    step: Array = np.where(abs(floats(bend)) > 1e-9 * abs(floats(slope)), curved, on.divide(-here, slope))
    if op != "==":
        further = step * (2 + step) if way == "scale" else 2 * step
        step = np.where(inward, further, step if op[-1] == "=" else step + (further - step) / 100)
    gap_at(np.where(is_broken & np.isfinite(floats(step)), step, 0 * one), directions)


def _direction(batch: Batch, key: Key, gap_along: Callable[[Key, Array], Array]) -> Array:
    """For a vector, the gradient of the gap."""
    old = batch.cells[key]
    if batch.layout.is_weights(key):
        return np.eye(old.shape[1])[0] - np.eye(old.shape[1])[-1]
    if old.ndim == 4:
        return np.eye(old.shape[-1])
    if old.ndim != 3 or old.shape[-1] > _MOST_COORDINATES:
        return np.ones(1)
    slopes = [gap_along(key, unit) - gap_along(key, -unit) for unit in np.eye(old.shape[-1])]
    batch.put(key, old)
    return np.stack(slopes, -1)
