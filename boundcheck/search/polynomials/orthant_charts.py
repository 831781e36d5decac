"""A system's domain as an orthant: new variables that are not negative, in which the gap is one homogeneous polynomial."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from flint import fmpq_mat, fmpq_mpoly_ctx

from ...kernel.records.signs import NONNEGATIVE, POSITIVE, within
from ...numerics.effort import spend
from .systems import Signed, System

MOST_VARIABLES, MOST_BASES, MOST_CHOICES = 7, 130, 4


class Chart(NamedTuple):
    """At the coordinates, `polynomial` is `multiplier` times the gap's polynomial, up to a multiple of the equalities."""

    polynomial: Any
    coordinates: list[Signed]
    multiplier: Signed
    #: How many of the last coordinates have another degree than the rest, and so are not to be compared with them.
    slacks: int = 0

    @property
    def signs(self) -> tuple[int, ...]:
        return tuple(POSITIVE if coordinate.is_strict else NONNEGATIVE for coordinate in self.coordinates)


def charts(system: System) -> Iterator[Chart]:
    if system.denial is None or not 0 < len(system.unknowns) <= MOST_VARIABLES:
        return
    target = -system.denial.polynomial
    if all(within(signs, NONNEGATIVE) for signs in system.signs):
        yield from _by_scaling(system, target)
    yield from _linear(system, target)


def _ring(count: int) -> Any:
    return fmpq_mpoly_ctx.get(("z", count), "lex")


def by_degree(polynomial: Any) -> dict[int, Any]:
    parts: dict[int, dict[tuple[int, ...], Any]] = {}
    for degrees, coefficient in polynomial.terms():
        parts.setdefault(int(sum(degrees)), {})[degrees] = coefficient
    return {degree: polynomial.context().from_dict(terms) for degree, terms in sorted(parts.items())}


def _homogenised(parts: dict[int, Any], above: Any, below: Any, step: int) -> Any:
    """above/below has the degree `step` and the value 1. Its powers raise each part to the highest degree; below is cleared."""
    most = (max(parts) - min(parts)) // step
    counts = {degree: (max(parts) - degree) // step for degree in parts}
    return sum(parts[degree] * above**count * below ** (most - count) for degree, count in counts.items())


def _linear(system: System, target: Any) -> Iterator[Chart]:
    """With 1 as one more unknown, linear conditions cut out a cone. Any basis of them gives an orthant that holds it."""
    equalities = [_affine_row(equality.polynomial) for equality in system.equalities if equality.degree == 1]
    faces = [*(fact for fact in system.inequalities if fact.degree == 1), system.one]
    rows = [_affine_row(face.polynomial) for face in faces]
    free = len(system.unknowns) + 1 - len(equalities)
    if free < 1 or not target:
        return
    bases = []
    for chosen in itertools.islice(itertools.combinations(range(len(faces)), free), MOST_BASES):
        spend(0.1)
        matrix = fmpq_mat([*(rows[k] for k in chosen), *equalities])
        if matrix.det():
            inverse = matrix.inv()
            left_out = sum(any(entry < 0 for entry in row[:free]) for row in (fmpq_mat(rows) * inverse).tolist())
            bases.append((left_out, chosen, inverse))
    # The best orthant implies the most faces; one that implies them all is the cone itself.
    bases.sort(key=lambda basis: basis[0])
    is_exact, ring = bool(bases) and bases[0][0] == 0, _ring(free)
    for _, chosen, inverse in bases[: 1 if is_exact else MOST_CHOICES]:
        spend(1 + len(target) * int(target.total_degree()) / 60)
        *images, one = (sum(gen * entry for gen, entry in zip(ring.gens(), row, strict=False)) for row in inverse.tolist())
        parts = {degree: part.compose(*images, ctx=ring) for degree, part in by_degree(target).items()}
        yield Chart(_homogenised(parts, one, one**0, 1), [faces[k] for k in chosen], system.one)


def _affine_row(polynomial: Any) -> list[Any]:
    count = polynomial.context().nvars()
    return [polynomial[tuple(int(k == place) for k in range(count))] for place in range(count + 1)]


def _by_scaling(system: System, target: Any) -> Iterator[Chart]:
    """A condition with two degrees, such as a*b + b*c + c*a <= 1, says what the number 1 is worth in the unknowns."""
    parts = by_degree(target)
    gens = system.quotients.ring.gens()
    own = [Signed(gen, term, signs == POSITIVE) for gen, term, signs in zip(gens, system.unknowns, system.signs, strict=True)]
    for condition in (*system.equalities, *system.inequalities):
        sides = by_degree(condition.polynomial)
        if len(sides) != 2 or len(parts) < 2 or condition.degree < 2:
            continue
        (low_degree, low), (high_degree, high) = sides.items()
        step, sign = high_degree - low_degree, 1 if low.leading_coefficient() > 0 else -1
        below = Signed(low * sign, system.term(low * sign), True)
        if any((degree - min(parts)) % step for degree in parts) or not system.context.shows(below.term > 0):
            continue
        spend(2 + len(target) / 10)
        power = (max(parts) - min(parts)) // step
        multiplier = system.one if below.polynomial.is_one() else Signed(below.polynomial**power, below.term**power, True)
        is_equality = any(condition is equality for equality in system.equalities)
        coordinates = own if is_equality else [*own, condition]
        ring = _ring(len(coordinates))
        lifted = _lifting(ring, len(own))
        slack = 0 if is_equality else ring.gens()[-1]
        polynomial = _homogenised(
            {d: lifted(part) for d, part in parts.items()}, (slack - lifted(high)) * sign, lifted(below.polynomial), step
        )
        yield Chart(polynomial, coordinates, multiplier, len(coordinates) - len(own))


def _lifting(ring: Any, count: int) -> Any:
    return lambda polynomial: polynomial.compose(*ring.gens()[:count], ctx=ring)


def with_ratios(chart: Chart) -> Iterator[Chart]:
    """For a chart whose last coordinate is 1: the running products of the others, as in a = x/y, b = y/z for a*b*c == 1."""
    *others, last = chart.coordinates
    if len(others) < 2 or last.degree or not all(coordinate.is_strict for coordinate in others):
        return
    for order in (range(len(others)), range(len(others) - 1, -1, -1)):
        rows = [([degrees[k] for k in order], c) for degrees, c in chart.polynomial.terms()]
        # The k-th variable is the k-th running product over the one before it.
        moved = [([*(a - b for a, b in zip(row, [*row[1:], 0], strict=True)), -row[0]], c) for row, c in rows]
        lowest = [min(column) for column in zip(*(row for row, _ in moved), strict=True)]
        terms = {tuple(int(degree - low) for degree, low in zip(row, lowest, strict=True)): c for row, c in moved}
        coordinates = [*itertools.accumulate((others[k] for k in order), Signed.times), last]
        yield Chart(chart.polynomial.context().from_dict(terms), coordinates, _monomial(chart.multiplier, coordinates, lowest))


def _monomial(start: Signed, coordinates: Sequence[Signed], lowest: Sequence[int]) -> Signed:
    """The factor that clears the lowest degrees. Only its term is used, and that may be a quotient."""
    powers = (coordinate.term ** -int(low) for coordinate, low in zip(coordinates, lowest, strict=True) if low)
    return start._replace(term=math.prod(powers, start=start.term))
