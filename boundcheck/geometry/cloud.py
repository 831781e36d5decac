"""Points in l_p, as floats of about unit size with a bound on their error, and exactly on demand."""

from __future__ import annotations

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ..kernel.rules.separation import Points, inner_products, is_gram_matrix
from ..measuring.arguments import Exponent, read_exponent
from ..measuring.arrays import Numbers, as_numbers
from ..numerics.digits import nearest_float
from ..results import Evidence
from ..terms import InputError, Term

EPS = float(np.finfo(float).eps)
TINY = 5e-324
MAX_GRAM_SIZE = 5000
#: Up to this size a Gram matrix is checked exactly; a larger one counts as floating.
_EXACT_GRAM_SIZE = 32
#: The share of its largest entry by which a computed Gram matrix may miss being one.
_GRAM_TOLERANCE = 1e-6


class Cloud:
    """`unit` is the points, moved to the origin if hyperplanes are affine, and divided by 2^`exponent`.

    Each entry of column j is within `noise[j]` of its exact value. Points that stand for a Gram matrix have inner
    products within `residual` of it, in the same units.
    """

    def __init__(self, numbers: Numbers, p: Exponent, *, affine: bool, gram: bool = False) -> None:
        self.numbers, self.p, self.affine, self.gram = numbers, p, affine, gram
        floats, residual = _factor(numbers.floats) if gram else (numbers.floats, 0.0)
        top, bottom = floats.max(axis=0), floats.min(axis=0)
        self.centre = top / 2 + bottom / 2 if affine else np.zeros_like(top)
        reach = np.maximum(top - self.centre, self.centre - bottom)
        self.exponent = math.frexp(reach.max())[1]
        with np.errstate(over="ignore"):
            self.unit = np.ldexp(floats - self.centre, -self.exponent)
            self.reach = np.ldexp(reach, -self.exponent)
            self.noise = np.minimum(np.ldexp(2 * EPS * np.maximum(top, -bottom) + TINY, -self.exponent) + TINY, 1e100)
            self.residual = float(np.ldexp(residual, -2 * self.exponent))
        self._products: dict[int, list[Term]] = {}

    @classmethod
    def read(cls, points: Any, p: Any, affine: bool, gram: bool) -> Cloud:
        exponent = read_exponent(p)
        if gram and not exponent.is_euclidean:
            raise InputError(f"inner products fix distances only in l_2. Give the points themselves for p = {exponent.term}.")
        return cls(as_numbers(points, "the Gram matrix" if gram else "points"), exponent, affine=bool(affine), gram=bool(gram))

    def __len__(self) -> int:
        return len(self.unit)

    def take(self, rows: Any) -> Cloud:
        return Cloud(self.numbers.take(np.ix_(rows, rows) if self.gram else rows), self.p, affine=self.affine, gram=self.gram)

    def classes(self) -> np.ndarray:
        """For each point, the first point that is exactly the same."""
        floats = self.numbers.floats
        _, firsts, inverse = np.unique(floats + 0.0, axis=0, return_index=True, return_inverse=True)
        found = firsts[inverse.ravel()]
        if not self.numbers.is_float:
            # Different exact points may round to the same floats.
            seen: dict[tuple[Term, ...], int] = {}
            for row in np.flatnonzero(np.bincount(found)[found] > 1).tolist():
                found[row] = seen.setdefault(tuple(self.numbers.terms(row)), row)
        return found

    def distinct(self) -> Cloud:
        rows = np.unique(self.classes())
        return self if len(rows) == len(self) else self.take(rows)

    def to_unit(self, length: Term) -> tuple[float, float]:
        """Floats below and above a length, in the units of `unit`."""
        scaled = min(nearest_float(length * Fraction(2) ** -self.exponent), 1e100)
        return max(0.0, scaled * (1 - 4 * EPS) - TINY), scaled * (1 + 4 * EPS) + TINY

    def from_unit(self, length: float) -> float:
        with np.errstate(over="ignore"):
            return float(np.ldexp(length, self.exponent))

    @cached_property
    def evidence(self) -> Evidence:
        """Rounding can leave a Gram matrix with a negative eigenvalue, and then it has no exact points."""
        exact = not self.gram or (len(self) <= _EXACT_GRAM_SIZE and is_gram_matrix(self.rows))
        return Evidence.RIGOROUS if exact else Evidence.FLOATING

    @cached_property
    def rows(self) -> list[list[Term]]:
        return [self.numbers.terms(index) for index in range(len(self))]

    def products(self, index: int) -> list[Term]:
        """The exact inner products of one point with all of them."""
        if index not in self._products:
            self._products[index] = self.rows[index] if self.gram else inner_products([self.rows[index]], self.rows)[0]
        return self._products[index]

    def in_kernel(self, rows: Sequence[int] | None = None) -> Points:
        chosen = self.rows if rows is None else [self.rows[row] for row in rows]
        return Points(chosen, self.p.term, affine=self.affine, gram=self.gram)


def _factor(gram: np.ndarray) -> tuple[np.ndarray, float]:
    """Points with these inner products, and a bound on by how much they miss."""
    size, largest = len(gram), float(np.abs(gram).max())
    if gram.shape != (size, size):
        raise InputError(f"a Gram matrix must be square, but its shape is {gram.shape}. For points, leave out gram=True.")
    if size > MAX_GRAM_SIZE:
        raise InputError(f"the Gram matrix has {size:,} rows; the limit is {MAX_GRAM_SIZE:,}. Use a sample of the points.")
    if not largest:
        return np.zeros((size, 1)), TINY
    scaled = gram / largest
    asymmetry = np.abs(scaled - scaled.T)
    if asymmetry.max() > _GRAM_TOLERANCE:
        row, column = np.unravel_index(asymmetry.argmax(), gram.shape)
        raise InputError(f"the Gram matrix is not symmetric: row {row}, column {column} differs from row {column}, column {row}.")
    values, vectors = np.linalg.eigh(scaled)
    kept = values > EPS * values[-1]
    points = vectors[:, kept] * np.sqrt(values[kept])
    missed = float(np.abs(points @ points.T - scaled).max())
    if missed > _GRAM_TOLERANCE:
        raise InputError(
            f"the Gram matrix has the negative eigenvalue {values[0] * largest:.3g}, so no points have these inner products. "
            "Use a positive semidefinite kernel."
        )
    return points * math.sqrt(largest), (missed + 2 * (points.shape[1] + 8) * EPS) * largest + TINY
