"""One claim at one shape. An instance is a row of numbers here, and is scored by how nearly the claim fails at it."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...kernel.evident.normal import summands
from ...terms import RATES, ZERO, Claim, Relation
from ..instances.float_operations import add, subtract
from ..instances.instance_batch import Batch
from ..instances.mending import Recipe
from ..instances.outcome_spaces import Key
from ..instances.tracked import Array

#: A failure in floats must exceed this part of the size of the claim's terms.
TOLERANCE = 1e-7
_FLOOR = 1e-11
#: A score above this marks an instance outside the domain.
OUTSIDE = 10


class Scored(NamedTuple):
    """Each field has an entry for each instance."""

    numbers: Array
    #: The least gap of a link, as a part of the size of its terms. Outside the domain it is OUTSIDE plus the distance.
    slack: Array
    #: The same gap in absolute terms, squeezed into (-1, 1).
    gap: Array
    #: The smaller side over the larger one, where both are positive; else 0.
    ratio: Array
    is_false: Array
    is_undefined: Array

    @property
    def fails(self) -> Array:
        return self.is_false | self.is_undefined

    @property
    def holds(self) -> Array:
        return (self.slack < OUTSIDE) & ~self.fails

    def rows(self, chosen: Any) -> Scored:
        return Scored(*(field[chosen] for field in self))


class Arena:
    def __init__(self, claim: Claim, recipe: Recipe, spend: Callable[[int], None]) -> None:
        self.claim, self.recipe, self.layout, self.spend = claim, recipe, recipe.layout, spend
        self.rng = self.layout.rng
        self.shapes = {key: self.layout.cell_shape(key) for key in self.layout.keys}
        counts = [math.prod(shape) for shape in self.shapes.values()]
        self.starts = np.cumsum([0, *counts])
        self.count = sum(counts)
        names = sorted({key[0] for key in self.shapes})
        #: For each number: which name it belongs to, which cell, and whether no equation defines it.
        self.name = np.repeat([names.index(key[0]) for key in self.shapes], counts).astype(int)
        self.cell = np.repeat(np.arange(len(counts)), counts)
        self.is_free = np.repeat([key not in recipe.defined for key in self.shapes], counts).astype(bool)
        self.is_shown = np.repeat(["." not in key[0] for key in self.shapes], counts).astype(bool)

    def cells(self, numbers: Array) -> dict[Key, Array]:
        spans = zip(self.shapes.items(), self.starts, self.starts[1:], strict=False)
        return {key: numbers[:, start:end].reshape(len(numbers), *shape) for (key, shape), start, end in spans}

    def numbers(self, cells: dict[Key, Array], rows: int) -> Array:
        parts = [np.broadcast_to(cells[key], (rows, *shape)).reshape(rows, -1) for key, shape in self.shapes.items()]
        return np.concatenate([np.zeros((rows, 0)), *parts], 1)

    def drawn(self, rows: int) -> Scored:
        before = self.layout.steps
        numbers = self.numbers(self.layout.draw(self.layout.keys, rows), rows)
        self.spend(self.layout.steps - before)
        return self.scored(numbers, 0.7)

    def scored(self, numbers: Array, inward: float | Array = 0.0) -> Scored:
        """The instances, mended. `inward` is the chance that one moves inside a bound that it breaks, and not onto it."""
        rows = len(numbers)
        batch = Batch(self.layout, rows, self.cells(numbers))
        missed = self.recipe.apply(batch, (self.rng.random(rows) < inward)[:, None])
        links = [_measured(batch, link) for link in self.claim.links]
        slack, gap, ratio, is_false = (np.array([link[part] for link in links]) for part in range(4))
        numbers = self.numbers(batch.cells, rows)
        is_sound = ~batch.doubtful & np.isfinite(numbers).all(1) & ~np.isinf(gap).any(0)
        is_inside, has_value = is_sound & (missed == 0), ~np.isnan(gap).any(0)
        penalty = OUTSIDE + np.where(is_sound & (missed > 0), missed, 1000)
        self.spend(batch.take_steps() + 12 * len(self.recipe.mends) + 5 * len(self.layout.demands) + 40 + numbers.size // 150)
        slack, gap = (np.where(is_inside & has_value, part.min(0), penalty) for part in (slack, gap / (1 + abs(gap))))
        return Scored(numbers, slack, gap, ratio.max(0), is_inside & has_value & is_false.any(0), is_inside & ~has_value)


def _measured(batch: Batch, link: Relation) -> tuple[Array, Array, Array, Array]:
    """The slack, the gap, the ratio, and where the link is false."""
    parts = [[sign * batch(part) for sign, part in summands(side)] for side in link.sides]
    left, right = (_total(side) for side in parts)
    small, large = (right, left) if link.op[0] == ">" else (left, right)
    gap, size = subtract(large, small), sum(abs(part) for side in parts for part in side)
    noise = TOLERANCE * size + _FLOOR + batch.error
    if link.op in RATES:
        is_false = ((large <= 0) & (small > noise)) | ((small <= 0) & (large > noise) & (link.op == "~~"))
    elif link.op in ("==", "!="):
        is_false = abs(gap) > noise if link.op == "==" else gap == 0
        gap = -abs(gap) if link.op == "==" else abs(gap)
    else:
        is_false = (gap < -noise) | ((gap == 0) & (link.op in ("<", ">")))
    # A lone term against 0 has no size to be measured by.
    is_lone = ZERO in link.sides and sum(map(len, parts)) == 2
    slack = (gap + batch.error) / (size + (1 if is_lone else _FLOOR / TOLERANCE))
    return slack, gap, np.where((small > 0) & (large > 1e-6), np.minimum(small / large, 1), 0), is_false


def _total(parts: list[Array]) -> Array:
    total = parts[0]
    for part in parts[1:]:
        total = add(total, part)
    return total
