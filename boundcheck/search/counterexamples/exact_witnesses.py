"""From an instance in floats to a witness: exact numbers, in the form that a verdict prints and the kernel reads."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...numerics.simplest import neatest
from ...terms import WITH_GRADIENTS, Declined, Term, num
from ..instances.instance_batch import Batch
from ..instances.outcome_spaces import Key
from ..instances.tracked import Array, Tracked, floats, tracked
from .arena import Arena

_LONGEST_TERM = 3000


def exact_witness(arena: Arena, numbers: Array) -> dict[str, Any]:
    """Each float becomes the fraction that it stands for, and what equations define is worked out anew. May raise Declined."""
    layout, survey = arena.layout, arena.layout.survey
    batch = Batch(layout, 1, arena.cells(tracked(numbers[None])), is_exact=True)
    arena.recipe.apply(batch, np.zeros((1, 1), bool))
    batch.forget()
    batch.calls = {}
    if survey.arities:
        for side in arena.claim.sides:
            batch.value(side, layout.sizes)
        arena.recipe.shortfall(batch)
    arena.spend(8 * batch.take_steps() + 10 * arena.count)
    witness: dict[str, Any] = {name: num(size) for name, size in layout.sizes.items()}
    if survey.has_space:
        witness["dim"] = num(layout.dim)
    keys = [key for key in batch.cells if "." not in key[0] and not layout.is_weights(key)]
    values = {key: _terms(batch.cells[key][0, 0]) for key in keys if key[0] not in survey.random}
    if survey.random - survey.signs:
        signs = list(layout.space.signs) if survey.dependent else []
        witness["P"], laws = _law(batch, [*signs, *(key for key in keys if key[0] in survey.random)])
        values |= laws
    for name, index in batch.cells:
        if name.endswith(".level"):
            function = name.partition(".")[0], index
            values[function] = {"points": _points(batch, function)}
    unlisted = set() if survey.dependent else survey.signs
    for name in sorted(arena.claim.variables - unlisted - set(witness) - ({"Id"} if survey.has_space else set())):
        entries = {",".join(map(str, index)): values[name, index] for other, index in sorted(values) if other == name}
        witness[name] = entries if survey.kind(name).rank else entries.get("", {"points": []})
    return witness


def _terms(array: Any) -> Any:
    if isinstance(array, np.ndarray):
        return [_terms(part) for part in array]
    term = Tracked.of(array).term
    if term is None or term.size > _LONGEST_TERM:
        raise Declined("a number cannot be written down")
    return term if term.op == "num" or term.size > 200 else neatest(term)


def _law(batch: Batch, keys: list[Key]) -> tuple[list[Term], dict[Key, Any]]:
    """The weights and each name's values, with outcomes that no name tells apart made one."""
    space = batch.layout.space
    count = space.count if batch.layout.survey.dependent else space.listed
    weights = batch.weights()[0, :count] * (space.count // count)
    columns = [np.broadcast_to(cell := batch.cell(key)[0], (space.count, *cell.shape[1:])) for key in keys]
    merged: dict[tuple[float, ...], list[int]] = {}
    for outcome in range(count):
        label = tuple(x for column in columns for x in floats(column[outcome : outcome + 1]).ravel())
        merged.setdefault(label, []).append(outcome)
    groups = [merged[label] for label in sorted(merged)]
    values = {key: [_terms(column[group[0]]) for group in groups] for key, column in zip(keys, columns, strict=True)}
    return [_terms(weights[group].sum()) for group in groups], values


def _points(batch: Batch, function: Key) -> list[list[Any]]:
    survey, name = batch.layout.survey, function[0]
    has_gradients = any(stated.op in WITH_GRADIENTS for stated in survey.classes.get(name, ()))
    points: dict[tuple[float, ...], list[Any]] = {}
    for xs, values, gradients in (batch.calls or {}).get(function, ()):
        for x, value, gradient in zip(np.broadcast_to(xs, gradients.shape)[0], values[0], gradients[0], strict=True):
            place = tuple(float(f"{near:.12g}") for near in floats(x))
            if np.isfinite(place).all() and place not in points:
                shown = [x[0], value, gradient[0]] if survey.arities[name] == 1 else [x, value, gradient]
                points[place] = [_terms(part) for part in shown[: 3 if has_gradients else 2]]
    return [points[place] for place in sorted(points)]
