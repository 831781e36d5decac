"""The search for the moves of `subdivide`: order the variables and take their differences, until no coefficient is negative."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

from ...kernel.evident.quotients import monomial_signs
from ...kernel.records.signs import POSITIVE
from ...kernel.rules.orthant import Cone, halves
from ...numerics.effort import spend


class Subdivision:
    """Only the first `count` variables are compared. `leaves` says whether a cone that stays open may be left as a goal."""

    def __init__(self, count: int, is_strict: bool, leaves: Callable[[Cone], bool]) -> None:
        self.count, self.is_strict, self.leaves = count, is_strict, leaves
        self.found: dict[tuple[str, tuple[int, ...], int], list[str] | None] = {}

    def moves(self, cone: Cone, rounds: int) -> list[str] | None:
        """A round cuts a cone into one for each order of its variables. Symmetry makes many of these alike."""
        if self._is_closed(cone):
            return ["c"]
        key = (str(cone[0]), cone[1] if self.is_strict else (), rounds)
        if key not in self.found:
            if is_negative_at_a_corner(cone):
                self.found[key] = None
            elif rounds:
                self.found[key] = self._ordered(
                    cone, [k for k, degree in enumerate(cone[0].degrees()[: self.count]) if degree > 0], rounds
                )
            else:
                self.found[key] = ["g"] if self.leaves(cone) else None
        return self.found[key]

    def _is_closed(self, cone: Cone) -> bool:
        polynomial, signs = cone
        spend(0.05 + len(polynomial) / 150)
        if any(coefficient < 0 for coefficient in polynomial.coeffs()):
            return False
        return not self.is_strict or monomial_signs(polynomial, signs) == POSITIVE

    def _ordered(self, cone: Cone, unsorted: list[int], rounds: int) -> list[str] | None:
        if len(unsorted) < 2:
            return self.moves(cone, rounds - 1)
        return self._least(cone, unsorted, unsorted[0], [], rounds)

    def _least(self, cone: Cone, unsorted: list[int], least: int, above: list[int], rounds: int) -> list[str] | None:
        """`least` is the smallest so far, and has been taken off each of `above`."""
        if self._is_closed(cone):
            return ["c"]
        waiting = [k for k in unsorted if k != least and k not in above]
        if not waiting:
            return self._ordered(cone, above, rounds)
        other = waiting[0]
        larger, smaller = halves(cone, other, least)
        first = self._least(larger, unsorted, least, [*above, other], rounds)
        # Those above the old least are above the new one too, but only the old least has had it taken off.
        second = first and self._least(smaller, [k for k in unsorted if k not in above], other, [least], rounds)
        return first and second and [f"{other}-{least}", *first, *second]


def is_negative_at_a_corner(cone: Cone) -> bool:
    """At a point whose coordinates are 0 or 1."""
    polynomial, signs = cone
    return any(polynomial(*corner) < 0 for corner in _corners(len(signs)))


def _corners(count: int) -> Iterator[tuple[int, ...]]:
    return itertools.islice(itertools.product((1, 0), repeat=count), 64)
