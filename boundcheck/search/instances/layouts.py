"""A shape is a choice of lengths, dimension and support. Its layout lists the cells and the conditions that it then has."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...terms import MATRIX_CLASSES, PREDICTABLE, RELATIONS, Declined, Sort, Term, apply, symbol
from .instance_batch import AXES, LONGEST_RANGE, Batch
from .interfaces import Indices
from .outcome_spaces import Key, Space, product_space
from .patterns import patterned, probabilities
from .sample_functions import part_shapes
from .survey import Survey, plain
from .tracked import Array

MOST_NUMBERS = 6000


class Shape(NamedTuple):
    #: The values of the survey's sizes.
    sizes: tuple[int, ...] = ()
    dim: int = 1
    #: How many values a random name takes, or each one of an independent family.
    support: int = 1
    #: Whether names are independent only as far as the conditions say.
    entangled: bool = False


class Demand(NamedTuple):
    """One condition at one choice of its indices."""

    condition: Term
    at: Indices
    reads: tuple[Key, ...]


class Layout:
    def __init__(self, survey: Survey, shape: Shape, rng: np.random.Generator) -> None:
        self.survey, self.shape, self.rng, self.dim = survey, shape, rng, shape.dim
        self.sizes: Indices = dict(zip(survey.sizes, shape.sizes, strict=True))
        self.width = self.dim ** max((AXES.get(kind.sort, 0) for kind in survey.kinds.values()), default=0)
        self.space = Space()
        self.steps = 0
        self.demands: list[Demand] = []
        self.keys: list[Key] = []
        self._explore()
        if survey.random or survey.is_spelt_out:
            self.space = self._space()
            self._explore()
        if sum(math.prod(self.cell_shape(key)) for key in self.keys) > MOST_NUMBERS:
            raise Declined("too many numbers")

    def size_of(self, name: str) -> int:
        return self.dim if name == "dim" else self.space.count

    def _explore(self) -> None:
        """Evaluate everything once, to see what is read."""
        probe = Batch(self, 1, _Ones(self))
        for name in self.survey.singles:
            if name not in self.sizes:
                probe.cell((name, ()))
        for name in self.survey.classes:
            if not self.survey.kind(name).rank:
                probe.function((name, ()))
        for term in self.survey.terms:
            probe.value(term, self.sizes)
        self.demands = [demand for condition in self.survey.conditions for demand in self._unrolled(probe, condition, self.sizes)]
        for position in range(len(self.space.factors)):
            probe.stored(("P", (position,)))
        self.keys = sorted(probe.cells)
        self.demands[:0] = [demand for key in self.keys for demand in self.declared(key)]
        self.steps += probe.take_steps() + 3 * len(self.keys)

    def declared(self, key: Key) -> Iterator[Demand]:
        name, index = key
        for op in sorted(self.survey.declared.get(name, ())):
            if name not in self.survey.by_outcome:
                subject = symbol(name, self.survey.kind(name))
                indices = [symbol(f"_{position}", self.survey.kind("")) for position in range(len(index))]
                at = {variable.name: value for variable, value in zip(indices, index, strict=True)}
                yield Demand(apply(op, apply("entry", subject, *indices) if index else subject), at, (key,))

    def _unrolled(self, probe: Batch, condition: Term, at: Indices) -> Iterator[Demand]:
        if condition.op == "chain":
            for link in condition.args:
                yield from self._unrolled(probe, plain(link), at)
            return
        ends = [self._constant(probe, end, at) for end in condition.ends] if condition.op == "all" else []
        if ends and ends[0] is not None and ends[1] is not None:
            if ends[1] - ends[0] > LONGEST_RANGE:
                raise Declined("too long a range")
            for index in range(ends[0], ends[1] + 1):
                yield from self._unrolled(probe, condition.body, {**at, condition.index.name: index})
            return
        probe.forget()
        probe.reads = {}
        for part in condition.args if condition.op in (*RELATIONS, *MATRIX_CLASSES, "integer") else [condition]:
            probe.value(part, at)
        reads, probe.reads = tuple(probe.reads), None
        yield Demand(condition, at, reads)

    def _constant(self, probe: Batch, end: Term, at: Indices) -> int | None:
        if (whole := probe.whole(end, at)) is not None or not end.variables <= {*at, "dim"}:
            return whole
        value = float(probe.value(end, at)[0, 0])
        return int(value) if value.is_integer() else None

    def _space(self) -> Space:
        survey = self.survey
        signs = [key for key in self.keys if key[0] in survey.signs]
        families = [[key for key in self.keys if key[0] in family and key not in signs] for family in survey.families]
        others = survey.random - survey.signs.union(survey.dependent, *survey.families)
        has_others = bool(others) or not (survey.signs or survey.families)
        space = product_space(self.shape.support, families, has_others, signs, self.rng if self.shape.entangled else None)
        for name, index in (key for key in self.keys if key[0] in survey.dependent):
            sees_all = survey.kind(name).dependence != PREDICTABLE
            space.let_depend((name, index), [sign for sign in signs if sees_all or sign[1][:1] < index[:1]])
        return space

    def cell_shape(self, key: Key) -> tuple[int, ...]:
        """Without the axis of instances."""
        name, _, part = key[0].partition(".")
        if part:
            return 1, *part_shapes(self.survey.arities.get(name, 1) or self.dim)[part]
        if self.is_weights(key):
            return (int(self.space.factors[key[1][0]].max()) + 1,)
        levels = int(self.space.levels[key].max()) + 1 if key in self.space.levels else self.space.listed
        is_free = key in self.space.levels or not any(name in family for family in self.survey.families)
        return levels if name in self.survey.random and is_free else 1, *[self.dim] * AXES[self.survey.kind(name).sort]

    def is_weights(self, key: Key) -> bool:
        return key[0] == "P" and bool(self.space.factors)

    def draw(self, keys: Sequence[Key], rows: int) -> dict[Key, Array]:
        """Values that follow patterns, and may not yet meet the conditions."""
        cells: dict[Key, Array] = {}
        for (name, shape), group in groupby(keys, lambda key: (key[0], self.cell_shape(key))):
            alike = list(group)
            if self.is_weights(alike[0]):
                shared, is_shared = probabilities(self.rng, rows, *shape), self.rng.random((rows, 1)) < 0.7
                cells |= {key: np.where(is_shared, shared, probabilities(self.rng, rows, *shape)) for key in alike}
                continue
            inner = np.indices(shape).reshape(len(shape), -1).T
            outer = np.array([key[1] for key in alike], int).reshape(len(alike), -1)
            places = np.hstack([outer.repeat(len(inner), 0), np.tile(inner, (len(alike), 1))])
            values = patterned(self.rng, rows, places).reshape(rows, len(alike), *shape)
            if name.endswith(".bends"):
                # The curvature is cut to its class, and the class's limits are the extremal ones.
                values = values * self.rng.choice([1, 1, 100], (rows, *[1] * (values.ndim - 1)))
            if self.keys and alike[0] not in self.keys:
                values = self._as_declared(name, values)
            cells |= {key: values[:, position] for position, key in enumerate(alike)}
        self.steps += 40 * len({key[0] for key in keys}) + sum(array.size for array in cells.values()) // 60
        return cells

    def _as_declared(self, name: str, values: Array) -> Array:
        """For an entry that no condition reads, and that nothing will mend."""
        if name not in self.survey.declared:
            return values
        if self.survey.kind(name).sort is Sort.REAL:
            return np.round(values)
        return values @ values.swapaxes(-1, -2) + np.eye(self.dim)


class _Ones(dict[Key, Array]):
    """Cells that are all 1, and come into being when they are read."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    def __contains__(self, key: object) -> bool:
        return True

    def __missing__(self, key: Key) -> Array:
        self[key] = np.ones((1, *self.layout.cell_shape(key)))
        return self[key]
