"""From a point at which a claim fails to the simplest one nearby."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from ...numerics.balls import MAX_BITS, fraction, magnitude, rational
from ...numerics.closed_forms import closed_forms
from ...numerics.simplest import complexity, decimal_exponent, roundings, simplest_between
from ...terms import Term, num, var
from .domain_points import SIMPLE
from .problem import OFFSET, Coordinate, Sample, Terrain

_PASSES = 3
_DIGITS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 55, 70)


def shrink(
    problem: Terrain, sample: Sample, edges: dict[str, list[Term]], fails: Callable[[Sample], bool], steps: float
) -> Sample:
    """Simplify one coordinate at a time, for as long as `fails` stays true. Later coordinates follow if they are tied to it."""
    shrinker = _Shrinker(problem, sample, fails, problem.steps + steps)
    for _ in range(_PASSES):
        before = shrinker.sample
        for position in range(len(sample)):
            shrinker.simplify(position, edges[sample[position].name])
        if shrinker.sample is before:
            break
    return shrinker.sample


class _Shrinker:
    def __init__(self, problem: Terrain, sample: Sample, fails: Callable[[Sample], bool], limit: float) -> None:
        self.problem, self.fails, self.limit = problem, fails, limit
        self.sample, self.point = sample, problem.exact(sample)

    def simplify(self, position: int, edges: list[Term]) -> None:
        name = self.sample[position].name
        if any(self._try(position, Coordinate.at(name, number)) for number in SIMPLE):
            return
        for edge in edges if name not in self.problem.integers else ():
            self._try(position, Coordinate.at(name, edge))
        if (shape := self.sample[position].shape).op == "add" and name not in self.problem.integers:
            self._try(position, self.sample[position]._replace(shape=shape.args[1]))
        value = self.problem.value(var(name), self.sample, 250)
        if value is not None and abs(magnitude(value)) < MAX_BITS:
            known = self.point[name]
            self._simplify_offset(position, Coordinate(name, OFFSET), known.value if known.op == "num" else fraction(value))
            if self.point[name].op != "num":
                forms = [form for sign in (1, -1) for form in closed_forms(sign * abs(value), 120, self.problem.constants)[:1]]
                any(self._try(position, Coordinate.at(name, form)) for form in forms)
        coordinate = self.sample[position]
        if coordinate.shape is not OFFSET and coordinate.offset:
            self._simplify_offset(position, coordinate, fraction(coordinate.offset))
        for turn in (0, 1, -1, 2, -2, 3, 4, 5, 6, 7, 8) if abs(coordinate.turn) > 2 else ():
            if self._try(position, coordinate._replace(turn=turn)):
                break

    def _simplify_offset(self, position: int, model: Coordinate, offset: Fraction) -> None:
        def changed(new: Fraction) -> Coordinate:
            return model._replace(offset=rational(new))

        def fails_at(new: Fraction) -> bool:
            return self._fails(position, changed(new)) is not None

        candidates = [offset, *_nearby(offset)]
        if offset and abs(exponent := decimal_exponent(offset)) > 1:
            # First the power of ten that is nearest to 1, then the digits.
            sign = 1 if offset > 0 else -1
            candidates.append(sign * Fraction(10) ** _nearest_to_zero(exponent, lambda k: fails_at(sign * Fraction(10) ** k)))
        if model.name in self.problem.integers and 2 < abs(offset) < 10**6 and offset.denominator == 1:
            candidates.append(Fraction(_nearest_to_zero(int(offset), lambda n: fails_at(Fraction(n)))))
        if model.shape is not OFFSET:
            candidates += [number.value for number in SIMPLE]
        for candidate in sorted(dict.fromkeys(candidates), key=lambda value: complexity(num(value))):
            if self._try(position, changed(candidate)):
                return

    def _fails(self, position: int, coordinate: Coordinate) -> Sample | None:
        is_whole = coordinate.offset.q == 1 or coordinate.shape.op in ("floor", "ceil")
        if self.problem.steps > self.limit or (coordinate.name in self.problem.integers and not is_whole):
            return None
        sample = (*self.sample[:position], coordinate, *self.sample[position + 1 :])
        return sample if self.fails(sample) else None

    def _try(self, position: int, coordinate: Coordinate) -> bool:
        """Take the coordinate if the claim still fails, and the point is simpler."""
        now = complexity(self.point[coordinate.name])
        if coordinate.shape is OFFSET and complexity(num(fraction(coordinate.offset))) >= now:
            return False
        if (sample := self._fails(position, coordinate)) is None:
            return False
        point = self.problem.exact(sample)
        if total_complexity(point) >= total_complexity(self.point):
            return False
        self.sample, self.point = sample, point
        return True


def total_complexity(point: dict[str, Term]) -> float:
    return sum(map(complexity, point.values()))


def _nearby(value: Fraction) -> Iterator[Fraction]:
    yield from (Fraction(math.floor(value)), Fraction(math.ceil(value)))
    for digits in _DIGITS:
        yield from roundings(value, digits)
    if Fraction(1, 1000) < abs(value) < 1000:
        for bits in (1, 2, 3, 4, 5, 6, 8, 10, 14, 20, 40):
            error = abs(value) / 2**bits
            yield from (simplest_between(value - error, value), simplest_between(value, value + error))


def _nearest_to_zero(start: int, fails: Callable[[int], bool]) -> int:
    """Bisect between 0 and `start`, as if the failures were an interval."""
    near, far = 0, start
    while abs(far - near) > 1:
        middle = (near + far) // 2
        near, far = (near, middle) if fails(middle) else (middle, far)
    return far
