"""The order of the search over instances. Work is counted in steps, so a seed gives the same instances on every machine."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from ...numerics.effort import Exhausted
from ...terms import Claim, Declined
from ..instances.generator import Generator
from ..instances.layouts import Shape
from ..instances.tracked import Array
from .arena import OUTSIDE, TOLERANCE, Arena, Scored
from .evolving import generations, starts
from .exact_witnesses import exact_witness
from .plainer import length, plainer
from .pursuit import InstanceFailure, Pursuit


class Stint(NamedTuple):
    """One round's work. A step is about five microseconds."""

    small_shapes: int
    rows: int
    sampling: int
    longest: int
    long_sampling: int
    descending: int
    generations: int
    #: How many seeming failures may be followed up in vain.
    patience: int


STINTS = (
    Stint(8, 128, 6_000, 0, 0, 0, 0, 1),
    Stint(24, 256, 15_000, 32, 10_000, 25_000, 20, 2),
    Stint(60, 512, 30_000, 128, 50_000, 100_000, 50, 3),
    Stint(120, 1024, 60_000, 400, 90_000, 250_000, 120, 4),
)


class _Confirmed(Exception):
    pass


class InstanceSearch:
    """Call `advance` with 0, 1, 2 and 3, until it returns a failure.

    >>> from boundcheck.terms import read_claim
    >>> InstanceSearch(read_claim("sum(x[i], i, 1, n)^2 <= 2*sum(x[i]^2, i, 1, n)", "n integer")).advance(0).point
    {'n': 3, 'x': {'1': 1, '2': 1, '3': 1}}
    """

    tolerance = TOLERANCE

    def __init__(self, claim: Claim, seed: int = 0) -> None:
        self.claim, self.generator = claim, Generator(claim.domain, claim.sides, seed)
        self.pursuit = Pursuit(claim, self._arena)
        self.out_of_time = False
        self._steps, self._held, self._deadline = 0, 0, float("inf")
        #: Whether the kernel has seen an instance of the domain, and how often it may still be asked about one.
        self._has_member, self._doubts = False, 0
        self._samples: dict[Shape, Scored] = {}
        self._tightest: tuple[float, Arena, Array] | None = None

    @property
    def failure(self) -> InstanceFailure | None:
        return self.pursuit.failure

    @property
    def suspect(self) -> dict[str, Any] | None:
        return self.pursuit.suspect

    @property
    def cases(self) -> int:
        """The instances at which the claim held. They count once the kernel has confirmed that the domain is not empty."""
        return self._held if self._has_member else 0

    def tightest(self) -> tuple[float, dict[str, Any] | None] | None:
        """The ratio of the sides that came nearest to 1, and where."""
        if self._tightest is None:
            return None
        (ratio, arena, numbers), self._deadline = self._tightest, float("inf")
        with suppress(Declined, OverflowError, RecursionError), np.errstate(all="ignore"):
            trail = plainer(arena, numbers, lambda scored: scored.holds & (scored.ratio >= ratio - 0.0005))
            return ratio, exact_witness(arena, trail[-1])
        return ratio, None

    def advance(self, level: int, deadline: float = float("inf")) -> InstanceFailure | None:
        stint, self._deadline, self._doubts = STINTS[level], deadline, 4
        self.pursuit.patience = dict.fromkeys(self.pursuit.patience, stint.patience)
        try:
            with np.errstate(all="ignore"):
                self._round(level, stint)
        except _Confirmed:
            pass
        except Exhausted:
            self.out_of_time = True
        return self.failure

    def _round(self, level: int, stint: Stint) -> None:
        generator = self.generator
        if level != 1:
            with suppress(Declined):
                generator.choose_handles(at_random=level == 2)
        small = list(islice(generator.shapes(), stint.small_shapes))
        for shape in self._within(stint.sampling, small):
            self._sample(
                shape, stint.rows * (8 if len(small) == 1 and level else 1), may_shorten=level > 0 or shape not in small[:8]
            )
        if stint.longest:
            long = [shape for shape in generator.shapes(long=True) if max(*shape.sizes, shape.dim, 1) <= stint.longest]
            for shape in self._within(stint.long_sampling, sorted(long, key=_oddity)):
                self._sample(shape, stint.rows // 4, may_shorten=True)
        if not self.claim.is_rate:
            for shape in self._within(stint.descending, self._promising(level)):
                self._descend(shape, stint)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if time.monotonic() > self._deadline:
            raise Exhausted

    def _within(self, steps: int, shapes: Iterable[Shape]) -> Iterator[Shape]:
        limit = self._steps + self.generator.steps + steps
        for shape in shapes:
            if self._steps + self.generator.steps >= limit:
                return
            yield shape

    def _arena(self, shape: Shape) -> Arena | None:
        recipe = self.generator.recipe(shape)
        return Arena(self.claim, recipe, self._spend) if recipe else None

    def _sample(self, shape: Shape, rows: int, may_shorten: bool) -> None:
        if arena := self._arena(shape):
            with suppress(Declined):
                bulk = arena.count + arena.layout.space.count * arena.layout.width
                self._samples[shape] = sample = arena.drawn(max(16, min(rows, 60_000 // bulk)) if arena.count else 1)
                self._note(arena, sample, may_shorten)

    def _promising(self, level: int) -> Iterator[Shape]:
        """In turn, shapes of middling size, and those whose samples came nearest to failing. Then again, from other starts."""
        shapes = [shape for shape, sample in self._samples.items() if sample.numbers.size and sample.slack.min() < 1000]
        inside = [shape for shape in shapes if self._samples[shape].slack.min() < OUTSIDE] or shapes
        middling = sorted(shapes, key=lambda s: sum(abs(n - 2.4) for n in s.sizes) + abs(s.dim - 1.8) + abs(s.support - 2.2))
        nearest = sorted(inside, key=lambda shape: _nearness(self._samples[shape]))
        order = list(dict.fromkeys(shape for pair in zip(middling, nearest, strict=False) for shape in pair))
        for _ in range(1 + 2 * level):
            yield from order

    def _descend(self, shape: Shape, stint: Stint) -> None:
        if arena := self._arena(shape):
            with suppress(Declined):
                share = self._steps + stint.descending // 4
                for scored in islice(generations(arena, starts(self._samples[shape], arena.rng)), stint.generations):
                    self._note(arena, scored, may_shorten=True)
                    if self._steps > share:
                        return

    def _note(self, arena: Arena, scored: Scored, may_shorten: bool) -> None:
        if scored.fails.any():
            try:
                self.pursuit.follow(arena, scored, may_shorten)
            finally:
                if self.failure:
                    raise _Confirmed
        held = scored.rows(scored.holds)
        self._held += len(np.unique(held.numbers @ np.sin(np.arange(1, arena.count + 1))))
        if not len(held.numbers):
            return
        if not self._has_member and self._doubts > 0:
            self._doubts -= 1
            plainest = held.numbers[length(arena, held.numbers[:32]).argmin()]
            self._has_member = self.pursuit.is_member(arena, plainest)
        # The first, simpler instance keeps its place unless the new one is visibly tighter.
        if held.ratio.max() > (self._tightest[0] + 0.0005 if self._tightest else 0) and not self.claim.is_rate:
            self._tightest = float(held.ratio.max()), arena, held.numbers[held.ratio.argmax()]


def _oddity(shape: Shape) -> tuple[float, int]:
    """Long shapes come by length. At each, the other sizes are best as long, or 2, or 1."""
    sizes = (*shape.sizes, shape.dim)
    longest = max(sizes)
    odd = sum(0 if n in (longest, 2) else 0.3 if n == 1 else 1.5 for n in sizes) + abs(shape.support - 2) + shape.entangled
    return np.log2(longest) / 4 + odd, longest


def _nearness(sample: Scored) -> float:
    """The least slack, but for instances at which the sides are equal."""
    return float(np.where(sample.slack < 1e-6, 0.5, sample.slack).min())
