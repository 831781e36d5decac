"""Points of the domain: first the simplest, in order; then random ones at every scale, around the landmarks."""

from __future__ import annotations

import random
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import count, islice, product

from flint import arb, fmpq

from ...numerics.balls import fraction, magnitude
from ...numerics.functions import TURN
from ...numerics.simplest import complexity, folded
from ...terms import ONE, ZERO, Term, function, num, var
from .landmarks import Landmarks, Plan, Recurring, Stage, families_of
from .problem import OFFSET, Coordinate, Sample, Terrain

floor, ceil, exp, absolute = map(function, ("floor", "ceil", "exp", "abs"))
#: Small numbers, the simplest first.
SIMPLE = sorted(
    {
        num(sign * Fraction(text))
        for sign in (1, -1)
        for text in ["0", "1", "2", "3", "4", "5", "10", "100", "1/2", "1/3", "2/3", "3/2", "1/4", "3/4", "1/10", "9/10", "1/100"]
    },
    key=lambda term: (complexity(term), term.value),
)
SIMPLE_INTEGERS = [*(term for term in SIMPLE if term.value.denominator == 1), *map(num, range(6, 40))]
_EXTREME_DIGITS = (12, 40, 150, 600, 1500)
_TRIES = 8
_PLANS = 6


class Sampler:
    def __init__(self, problem: Terrain, rng: random.Random) -> None:
        self.problem, self.rng = problem, rng
        self.landmarks = Landmarks(problem)
        self.plans = [self.landmarks.plan()]
        #: Whether turning points and other orders of the variables are used. They take a little longer to find.
        self.thorough = False
        self._usable: dict[tuple[Stage, frozenset[str], bool], tuple[list[Term], list[Recurring]]] = {}

    def be_thorough(self) -> None:
        if not self.thorough:
            self.thorough = True
            self.plans += [self.landmarks.plan(self.rng) for _ in range(_PLANS if 1 < len(self.problem.names) < 16 else 0)]

    def places(self, stage: Stage, before: Sample) -> tuple[list[Term], list[Recurring]]:
        """The stage's edges and landmarks that need no variable that is still to come."""
        known = frozenset(coordinate.name for coordinate in before)
        key = (stage, known, self.thorough)
        if key not in self._usable:
            marks, families = ([], []) if stage.is_pinned else self.landmarks.of(stage.name, self.thorough)
            recurring = [edge for edge in stage.edges if TURN.name in edge.variables]
            families = [*families, *(family for edge in recurring for family in families_of(edge, stage.name))]
            places = [*(edge.subs({TURN.name: 0}) for edge in stage.edges), *marks]
            self._usable[key] = (
                [place for place in dict.fromkeys(places) if place.variables <= known],
                [family for family in families if family.counter.variables <= known | {stage.name}],
            )
        return self._usable[key]

    # The simplest points

    def simplest(self, plan: Plan) -> Iterator[Sample]:
        """Samples in order of the sum of their coordinates' ranks, among the values that the conditions allow."""
        options: dict[Sample, tuple[list[Coordinate], Iterator[Coordinate]]] = {}

        def option(before: Sample, rank: int) -> Coordinate | None:
            if before not in options:
                options[before] = [], self._simple_options(plan[len(before)], before)
            found, more = options[before]
            found += islice(more, max(0, rank + 1 - len(found)))
            return found[rank] if rank < len(found) else None

        def complete(before: Sample, ranks: int) -> Iterator[Sample]:
            """An empty sample is a dead end. It is yielded so that the caller can count the work."""
            if len(before) == len(plan):
                yield before
                return
            for rank in range(ranks + 1) if len(before) + 1 < len(plan) else [ranks]:
                if (coordinate := option(before, rank)) is None:
                    self.problem.effort.spent += 5
                    yield ()
                    return
                yield from complete((*before, coordinate), ranks - rank)

        for ranks in islice(count(), 80):
            yield from complete((), ranks)

    def _simple_options(self, stage: Stage, before: Sample) -> Iterator[Coordinate]:
        name, places = stage.name, self.places(stage, before)[0]
        if name in self.problem.integers:
            numbers = SIMPLE_INTEGERS
            near = [Coordinate(name, shape, fmpq(step)) for step in (0, 1, -1) for p in places for shape in _rounded(p)]
        else:
            numbers = SIMPLE
            near = [Coordinate(name, place) if stage.is_pinned else self._beside(name, place, 0) for place in places]
            if not stage.is_pinned:
                edges = places[: len(stage.edges)]
                near += [Coordinate(name, _between(a, b), fmpq(1, 2)) for a, b in zip(edges, edges[1:], strict=False)]
                near += [self._beside(name, edge, step) for edge in edges for step in (1, -1)]
        plain = [] if stage.is_pinned else [Coordinate.at(name, number) for number in numbers]
        seen: list[arb] = []
        for coordinate in (*plain[:5], *near, *plain[5:]):
            sample = (*before, coordinate)
            if self.problem.admits(sample, stage.conditions):
                value = self.problem.value(var(name), sample)
                if value is not None and not (value.is_exact() and value in seen):
                    seen.append(value)
                    yield coordinate

    def _beside(self, name: str, place: Term, step: int | fmpq) -> Coordinate:
        return Coordinate(name, folded("add", place, OFFSET), fmpq(step))

    def extremes(self, plan: Plan, start: Sample) -> Iterator[Sample]:
        """`start` with one variable at a time moved very near to an edge or to 0, or very far out."""
        for digits in _EXTREME_DIGITS:
            for position, stage in enumerate(plan):
                is_integer = stage.name in self.problem.integers
                edges = self.places(stage, start[:position])[0][: len(stage.edges)]
                moves = [(ZERO, fmpq(10) ** digits)]
                moves += [] if is_integer else [(place, fmpq(10) ** -digits) for place in dict.fromkeys([ZERO, *edges])]
                for (place, size), sign in product([] if stage.is_pinned else moves, (1, -1)):
                    yield (*start[:position], self._beside(stage.name, place, sign * size), *start[position + 1 :])

    # Random points

    def draw(self) -> tuple[Sample, bool]:
        """A random sample, and whether each variable met its conditions."""
        rng = self.rng
        digits = self.problem.bits // 3
        spread = rng.choices((1, 2, 5, 15, 50 + digits, 400 + 2 * digits), (30, 25, 20, 13, 9, 3))[0]
        sample: Sample = ()
        inside = True
        for stage in rng.choice(self.plans):
            for _ in range(_TRIES if inside else 1):
                coordinate = self._coordinate(stage, sample, spread if rng.random() < 0.75 else 1)
                if not stage.conditions or self.problem.admits((*sample, coordinate), stage.conditions):
                    break
            else:
                inside = False
            sample = (*sample, coordinate)
        return sample, inside

    def _coordinate(self, stage: Stage, before: Sample, spread: int) -> Coordinate:
        rng, name = self.rng, stage.name
        self.problem.effort.spent += 15
        places, families = self.places(stage, before)
        is_integer = name in self.problem.integers
        if stage.is_pinned and not families:
            place = rng.choice(places)
            return Coordinate(name, floor(place) if is_integer else place)
        coordinate = self._free_coordinate(stage, places, before, spread)
        if families and (stage.is_pinned or rng.random() < 0.5):
            coordinate = self._at_nearest(rng.choice(families), (*before, coordinate), spread) or coordinate
        if not is_integer:
            return coordinate
        if coordinate.shape is OFFSET:
            return coordinate._replace(offset=fmpq(coordinate.offset.ceil()))
        return coordinate._replace(shape=rng.choice((floor, ceil))(coordinate.shape))

    def _free_coordinate(self, stage: Stage, places: list[Term], before: Sample, spread: int) -> Coordinate:
        rng, name = self.rng, stage.name
        is_integer = name in self.problem.integers
        chance = rng.random()
        if chance < 0.12:
            return Coordinate.at(name, rng.choice(SIMPLE_INTEGERS if is_integer else SIMPLE))
        edges = places[: len(stage.edges)]
        if chance < 0.30 and len(edges) > 1:
            return Coordinate(name, _between(*rng.sample(edges, 2)), fmpq(rng.randrange(1, 1000), 1000))
        place = self._place(edges, places, before)
        if chance < 0.46 and place is not ZERO:
            return self._beside(name, place, 0)
        if chance > 0.985 and spread > 2:
            # Scales such as exp(10^9), at which a logarithm is large.
            return Coordinate(name, folded(rng.choice(("add", "add", "sub")), place, exp(OFFSET)), self._offset(min(spread, 30)))
        offset = self._offset(spread)
        if place is not ZERO and rng.random() < (0.5 if place.variables else 0.2):
            return Coordinate(name, _scaled(place), offset)
        return self._beside(name, place, 1 / offset if is_integer and abs(offset) < 1 else offset)

    def _place(self, edges: list[Term], places: list[Term], before: Sample) -> Term:
        rng = self.rng
        chance = rng.random()
        if chance < 0.45 and edges:
            return rng.choice(edges)
        if chance < 0.65 and places:
            return rng.choice(places)
        if chance < 0.72 and before:
            return var(rng.choice(before).name)
        return rng.choice([ONE, ONE / 2, *self.problem.constants]) if chance > 0.92 else ZERO

    def _offset(self, spread: int) -> fmpq:
        rng = self.rng
        size = fmpq(int(10 ** (2 + rng.random())), 100) * fmpq(10) ** rng.randrange(-spread, spread)
        return size if rng.random() < 0.6 else -size

    def _at_nearest(self, family: Recurring, sample: Sample, spread: int) -> Coordinate | None:
        """The family's member that is next to the sample's last coordinate, or a point just beside it."""
        turns = self.problem.value(family.counter, sample)
        if turns is None or abs(magnitude(turns)) > 2000:
            return None
        if magnitude(turns) > 20:
            turns = self.problem.value(family.counter, sample, magnitude(turns) + 10) or turns
        turn = round(fraction(turns) - Fraction(1, 2)) + self.rng.choice((0, 0, 1, 1, 2, -1))
        offset = self._offset(2 * spread) if self.rng.random() < 0.5 else fmpq(0)
        beside = self._beside(sample[-1].name, family.place, 1 / offset if abs(offset) > 1 else offset)
        return beside._replace(turn=turn)


@lru_cache(maxsize=1024)
def _between(a: Term, b: Term) -> Term:
    return a + OFFSET * (b - a)


@lru_cache(maxsize=1024)
def _scaled(place: Term) -> Term:
    return place * (1 + OFFSET)


def _rounded(place: Term) -> list[Term]:
    return [floor(place) + OFFSET, ceil(place) + OFFSET]
