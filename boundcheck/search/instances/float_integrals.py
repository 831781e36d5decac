"""Integrals in floats, by the double exponential rule of Takahasi and Mori, with an estimate of the error."""

from __future__ import annotations

import numpy as np

from ...terms import OO, Term
from .interfaces import Evaluating, Indices
from .tracked import Array, floats

_STEP = 1 / 12
_GRID = np.arange(-36, 37) * _STEP
#: The odds h/(1 - h) of the nodes h in (0, 1), and the steps of their logarithm.
_ODDS, _STEPS = np.exp(np.pi * np.sinh(_GRID)), np.pi * np.cosh(_GRID) * _STEP
#: The part of the terms that swings nearly as fast as the grid allows bounds the error. Being complex, it cannot just cancel.
_RIPPLE = np.exp(0.9j * np.pi * np.arange(len(_GRID)))


def integrate(batch: Evaluating, term: Term, at: Indices) -> Array:
    if batch.is_exact:
        return batch.number(np.nan)
    odds, steps = (array.reshape(-1, *[1] * (2 + batch.nesting)) for array in (_ODDS, _STEPS))
    first, last = (floats(batch.value(end, at)) for end in term.ends)
    is_endless = [end in (OO, -OO) for end in term.ends]
    if all(is_endless):
        nodes, density = odds - 1 / odds, (odds + 1 / odds) * (np.sign(last) - np.sign(first)) / 2
    elif any(is_endless):
        start, direction = (last, np.sign(first)) if is_endless[0] else (first, np.sign(last))
        nodes, density = start + direction * odds, odds * (-direction if is_endless[0] else direction)
    else:
        nodes, density = (first + last * odds) / (1 + odds), (last - first) * odds / (1 + odds) ** 2
    batch.nesting += 1
    try:
        values = batch.value(term.body, {**at, term.index.name: nodes})
    finally:
        batch.nesting -= 1
    # Rounding can put a node onto a singular end.
    is_at_end = np.isclose(nodes, first, 1e-14, 0) | np.isclose(nodes, last, 1e-14, 0)
    masses = np.where(is_at_end, 0, values * density)
    parts, sizes = masses * steps, abs(masses)
    total = parts.sum(0)
    batch.note_error(3 * 2 * abs(np.tensordot(_RIPPLE, parts, 1)) + 100 * (sizes[:3].sum(0) + sizes[-3:].sum(0)))
    diverges = [(sizes[end] > 1e-3 * sizes.max(0)) & (sizes[end] > 0.8 * sizes[inner]) for end, inner in ((0, 2), (-1, -3))]
    return np.where(diverges[0] | diverges[1], np.nan, total)
