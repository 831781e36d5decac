"""A small linear programme in exact arithmetic.

Exponents must cancel exactly, and SciPy takes longer to import than a rate takes to prove.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Generic, NamedTuple, TypeVar

from flint import fmpq

Key = TypeVar("Key", bound=Hashable)


class Cheapest(NamedTuple, Generic[Key]):
    #: The positive weight of each column that is used, by position; None if the target is out of reach.
    weights: dict[int, Fraction] | None
    #: If it is out of reach, a direction in which the target rises and no column does.
    direction: dict[Key, Fraction]


def cheapest_combination(
    target: Mapping[Key, Fraction], columns: Sequence[Mapping[Key, Fraction]], costs: Sequence[float]
) -> Cheapest[Key]:
    """Weights >= 0 with which the columns add up to the target, at the least cost.

    >>> cheapest_combination({"n": Fraction(1)}, [{"n": Fraction(2)}, {"n": Fraction(-1)}], [1, 1]).weights
    {0: Fraction(1, 2)}
    >>> cheapest_combination({"n": Fraction(1)}, [{"n": Fraction(-1)}], [1])
    Cheapest(weights=None, direction={'n': Fraction(1, 1)})
    """
    keys = list(dict.fromkeys(key for vector in (target, *columns) for key in vector))
    signs = {key: -1 if target.get(key, 0) < 0 else 1 for key in keys}
    table = _Tableau(len(columns))
    for key in keys:
        entries = {j: vector[key] for j, vector in (*enumerate(columns), (_VALUE, target)) if vector.get(key)}
        table.add_row({j: fmpq(signs[key] * entry.numerator, entry.denominator) for j, entry in entries.items()})
    reduced = table.minimise({j: fmpq(1) for j in table.basis})
    if reduced.get(_VALUE):
        prices = (1 - reduced.get(len(columns) + i, fmpq(0)) for i in range(len(keys)))
        return Cheapest(None, {key: signs[key] * _fraction(price) for key, price in zip(keys, prices, strict=True)})
    table.drive_out_slacks()
    table.minimise({j: fmpq(round(1000 * cost), 1000) for j, cost in enumerate(costs)})
    return Cheapest({j: _fraction(row[_VALUE]) for j, row in zip(table.basis, table.rows, strict=True) if _VALUE in row}, {})


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


#: The column that holds each row's right side.
_VALUE = -1
_NIL, GREEDY_PIVOTS = fmpq(0), 40
_Row = dict[int, Any]


def _subtract(row: _Row, other: _Row, factor: Any) -> None:
    for j, entry in other.items():
        if value := row.get(j, _NIL) - factor * entry:
            row[j] = value
        else:
            del row[j]


class _Tableau:
    """A sparse simplex tableau. Columns from `width` on are the slacks that start in the basis, and never come back."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.rows: list[_Row] = []
        self.basis: list[int] = []

    def add_row(self, row: _Row) -> None:
        self.basis.append(self.width + len(self.rows))
        self.rows.append(row | {self.basis[-1]: fmpq(1)})

    def pivot(self, i: int, j: int, *others: _Row) -> None:
        self.rows[i] = chosen = {k: entry / self.rows[i][j] for k, entry in self.rows[i].items()}
        for row in (*self.rows, *others):
            if row is not chosen and j in row:
                _subtract(row, chosen, row[j])
        self.basis[i] = j

    def minimise(self, costs: _Row) -> _Row:
        """The reduced costs at the optimum, or where the cost is found to have no floor."""
        reduced = {j: cost for j, cost in costs.items() if cost}
        for j, row in zip(self.basis, self.rows, strict=True):
            if j in reduced:
                _subtract(reduced, row, reduced[j])
        pivots = 0
        while entering := [j for j, cost in reduced.items() if 0 <= j < self.width and cost < _NIL]:
            # The steepest column is quicker; the first one (Bland's rule) cannot cycle.
            j = min(entering, key=reduced.__getitem__) if (pivots := pivots + 1) < GREEDY_PIVOTS else min(entering)
            limits = [
                (row.get(_VALUE, _NIL) / row[j], self.basis[i], i) for i, row in enumerate(self.rows) if row.get(j, _NIL) > _NIL
            ]
            if not limits:
                break
            self.pivot(min(limits)[2], j, reduced)
        return reduced

    def drive_out_slacks(self) -> None:
        for i in range(len(self.rows)):
            if self.basis[i] >= self.width and (usable := [j for j in self.rows[i] if 0 <= j < self.width]):
                self.pivot(i, min(usable))
