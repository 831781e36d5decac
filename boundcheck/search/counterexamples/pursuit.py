"""From a seeming failure to a small witness that the kernel has confirmed."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ...kernel.records.interval import Interval
from ...kernel.witness import UNSURE, Finding
from ...kernel.witnesses.examining import Examined, examine_instance
from ...numerics.effort import Exhausted
from ...terms import ZERO, Claim, Declined, Term
from ..instances.layouts import Shape
from ..instances.tracked import Array
from .arena import OUTSIDE, Arena, Scored
from .evolving import generations, starts
from .exact_witnesses import exact_witness
from .plainer import length, plainer

#: Steps charged for each question to the kernel, beyond those for the size of the instance.
_COST_OF_ASKING = 1500
_MOST_SMALLER_SHAPES = 14


@dataclass(frozen=True)
class InstanceFailure:
    """A witness, and the kernel's finding that the claim is false or undefined there."""

    point: dict[str, Any]
    finding: Finding
    sides: tuple[Term | Interval, ...]


class Pursuit:
    def __init__(self, claim: Claim, arena_of: Callable[[Shape], Arena | None]) -> None:
        self.claim, self.arena_of = claim, arena_of
        self.failure: InstanceFailure | None = None
        #: An instance at which the claim seems to fail, though the kernel could not confirm it.
        self.suspect: dict[str, Any] | None = None
        #: How many more false and how many more undefined instances may be followed up in vain.
        self.patience = {"is_false": 0, "is_undefined": 0}
        self._asked: dict[tuple[Shape, bytes], tuple[dict[str, Any], Examined]] = {}

    def _ask(self, arena: Arena, numbers: Array) -> tuple[dict[str, Any], Examined]:
        key = arena.layout.shape, numbers.tobytes()
        if key not in self._asked:
            self._asked[key] = {}, Examined(UNSURE)
            with suppress(Declined, OverflowError, RecursionError):
                witness = exact_witness(arena, numbers)
                self._asked[key] = witness, examine_instance(self.claim, witness)
            with suppress(Exhausted):
                arena.spend(_COST_OF_ASKING + 3 * arena.layout.steps)
        return self._asked[key]

    def is_member(self, arena: Arena, numbers: Array) -> bool:
        """Whether the kernel finds the instance in the domain."""
        with suppress(Declined, OverflowError, RecursionError):
            return (
                examine_instance(Claim((ZERO, ZERO), ("==",), self.claim.domain), exact_witness(arena, numbers)).finding.state
                == "true"
            )
        return False

    def follow(self, arena: Arena, scored: Scored, may_shorten: bool) -> None:
        """Sets `failure` if the kernel confirms one of the seeming failures among these instances."""
        for kind in self.patience:
            if self.failure is None and self.patience[kind] > 0 and (start := _likeliest(arena, scored, kind)) is not None:
                self.patience[kind] -= 1
                if self._confirms(arena, start, kind) and may_shorten:
                    self._shorten(arena, start, kind)

    def _confirms(self, arena: Arena, start: Array, kind: str) -> bool:
        trail = plainer(arena, start, lambda scored: getattr(scored, kind))
        states = []
        for position in dict.fromkeys([len(trail) - 1, len(trail) // 2, min(1, len(trail) - 1)]):
            witness, examined = self._ask(arena, trail[position])
            if examined.finding.state in ("false", "undefined"):
                self.failure = InstanceFailure(witness, *examined)
                return True
            states.append(examined.finding.state)
        if "true" not in states and "unsure" in states and self.suspect is None and _is_clear(arena.scored(start[None])):
            self.suspect = self._ask(arena, trail[-1])[0] or None
        return False

    def _shorten(self, arena: Arena, numbers: Array, kind: str) -> None:
        """Bisect each size in turn, and the largest ones together."""
        smallest, tries = (arena, numbers), _MOST_SMALLER_SHAPES
        sizes = _sizes(arena.layout.shape)
        largest = [axis for axis, size in enumerate(sizes) if size == max(sizes)]
        for axes in ([largest] if len(largest) > 1 else []) + [[axis] for axis in np.argsort(sizes)[::-1]]:
            low = 0
            while (high := _sizes(smallest[0].layout.shape)[axes[0]]) - low > 1 and (tries := tries - 1) >= 0:
                middle = (low + high) // 2
                *lengths, dim, support = (
                    middle if axis in axes else n for axis, n in enumerate(_sizes(smallest[0].layout.shape))
                )
                other = self.arena_of(Shape(tuple(lengths), dim, support, arena.layout.shape.entangled))
                if other and (found := _failing_like(other, *smallest, kind)) is not None:
                    smallest = other, found
                else:
                    low = middle
        if smallest[0] is not arena:
            self._confirms(*smallest, kind)


def _sizes(shape: Shape) -> tuple[int, ...]:
    return (*shape.sizes, shape.dim, shape.support)


def _is_clear(scored: Scored) -> bool:
    """Ties, poles and hairs' breadths that the kernel cannot confirm are most often rounding."""
    return bool(scored.is_false[0] and scored.slack[0] < -1e-4)


def _likeliest(arena: Arena, scored: Scored, kind: str) -> Array | None:
    """The plainest failure, unless it vanishes with the last digits of the instance."""
    failing = scored.rows(getattr(scored, kind))
    if not len(failing.numbers):
        return None
    failing = failing.rows(np.argsort(failing.slack, kind="stable")[:60])
    lengths = length(arena, failing.numbers)
    chosen = np.argmin(lengths + 30 * (failing.slack > -1e-4))
    numbers = failing.numbers[chosen]
    if lengths[chosen] < 5 * arena.count or failing.slack[chosen] < -1e-2:
        return numbers
    shaken = arena.scored(numbers * (1 + 1e-9 * arena.rng.normal(size=(24, arena.count))))
    is_inside = (shaken.slack < OUTSIDE) | shaken.is_undefined
    return numbers if getattr(shaken, kind).sum() >= 0.8 * is_inside.sum() > 0 else None


def _failing_like(arena: Arena, larger: Arena, numbers: Array, kind: str) -> Array | None:
    """A failure of a smaller shape: drawn, cut from the larger one, or found by a short descent from these."""
    sample = arena.drawn(128)
    cells, known = arena.cells(sample.numbers[:2].copy()), larger.cells(numbers[None])
    for key, cell in cells.items():
        if key in known and all(have >= want for have, want in zip(known[key].shape[1:], cell.shape[1:], strict=True)):
            cell[0] = known[key][0][tuple(slice(size) for size in cell.shape[1:])]
            cell[1] = known[key][0][tuple(slice(-size, None) for size in cell.shape[1:])]
    cut = arena.scored(arena.numbers(cells, 2))
    parents = np.concatenate([cut.numbers, starts(sample, arena.rng)[:4]])
    for scored in islice((part for group in ([sample, cut], generations(arena, parents)) for part in group), 14):
        if (found := _likeliest(arena, scored, kind)) is not None:
            return found
    return None
