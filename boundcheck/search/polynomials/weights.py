"""Weights that make polynomials add up to 0. A linear programme in floats chooses which to use; the weights are exact."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from flint import fmpq, fmpq_mat

from ...numerics.effort import spend

Column = dict[tuple[int, ...], Any]


def vanishing_weights(polynomials: Sequence[Any], are_strict: Sequence[bool]) -> dict[int, fmpq] | None:
    """Positive weights for some of the polynomials, by position, with at least one strict polynomial among them."""
    spend(0.2 + sum(map(len, polynomials)) / 700)
    columns = _cancellable({position: polynomial.to_dict() for position, polynomial in enumerate(polynomials)})
    for position, column in columns.items():
        if are_strict[position]:
            column[()] = fmpq(1)
    if not any(() in column for column in columns.values()):
        return None
    chosen = _support(columns)
    return _exactly({position: columns[position] for position in chosen}) if chosen else None


def _cancellable(columns: dict[int, Column]) -> dict[int, Column]:
    """A polynomial is of no use if one of its monomials has the same sign in all the others."""
    signed = {position: [(m, c > 0) for m, c in column.items()] for position, column in columns.items()}
    while True:
        present = {entry for entries in signed.values() for entry in entries}
        kept = {key: entries for key, entries in signed.items() if all((m, not positive) in present for m, positive in entries)}
        if len(kept) == len(signed):
            return {position: columns[position] for position in kept}
        signed = kept


def _support(columns: dict[int, Column]) -> list[int]:
    import numpy as np
    from scipy.optimize import linprog
    from scipy.sparse import csc_array

    rows: dict[tuple[int, ...], int] = {(): 0}
    values, places, starts = [], [], [0]
    for column in columns.values():
        largest = max((abs(c) for m, c in column.items() if m), default=fmpq(1))
        values += [float(c / largest) if m else 1.0 for m, c in column.items()]
        places += [rows.setdefault(m, len(rows)) for m in column]
        starts.append(len(values))
    spend(2 + len(values) * len(rows) / 40_000)
    matrix = csc_array((values, places, starts), shape=(len(rows), len(columns)))
    target = np.eye(1, len(rows))[0]
    # Shorter and earlier polynomials make a plainer identity, and so are cheaper.
    costs = np.diff(starts) * (1 + np.arange(len(columns)) / len(columns))
    options = {"maxiter": 20 * len(rows) + 100, "primal_feasibility_tolerance": 1e-10}
    found = linprog(costs, A_eq=matrix, b_eq=target, method="highs-ds", options=options)
    return [position for position, weight in zip(columns, found.x, strict=True) if weight > 0] if found.status == 0 else []


def _exactly(columns: dict[int, Column]) -> dict[int, fmpq] | None:
    monomials = sorted({m for column in columns.values() for m in column} | {()})
    spend(len(columns) ** 2 * len(monomials) / 30_000)
    table = fmpq_mat([[*(column.get(m, 0) for column in columns.values()), 0 if m else 1] for m in monomials])
    reduced, rank = table.rref()
    positions, weights = list(columns), {}
    for row in reduced.tolist()[:rank]:
        pivot = next(place for place, entry in enumerate(row) if entry)
        if pivot == len(positions) or row[-1] < 0:
            return None
        if row[-1]:
            weights[positions[pivot]] = row[-1]
    return weights
