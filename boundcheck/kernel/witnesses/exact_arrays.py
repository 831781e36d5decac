"""Vectors and square matrices of closed reals, as tuples and tuples of rows."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from ...terms import OO, Declined
from ..constants.closed_reals import NOUGHT, UNITY, Real, Reals, need

Vector: TypeAlias = tuple[Real, ...]
Matrix: TypeAlias = tuple[Vector, ...]
#: A number, a vector or a matrix.
Value: TypeAlias = Any
_LARGEST_EXPONENT = 1000


def entrywise(function: Callable[..., Real], *arrays: Value) -> Value:
    if not isinstance(arrays[0], tuple):
        return function(*arrays)
    return tuple(entrywise(function, *parts) for parts in zip(*arrays, strict=True))


def entries(array: Value) -> Vector:
    return tuple(x for part in array for x in entries(part)) if isinstance(array, tuple) else (array,)


def identity(size: int) -> Matrix:
    return tuple(tuple(UNITY if i == j else NOUGHT for j in range(size)) for i in range(size))


def transpose(matrix: Matrix) -> Matrix:
    return tuple(zip(*matrix, strict=True))


class Arrays(Reals):
    """Each public method is the operation of that name."""

    def plus(self, a: Value, b: Value) -> Value:
        return entrywise(lambda x, y: self.apply("add", x, y), a, b)

    def minus(self, a: Value, b: Value) -> Value:
        return entrywise(lambda x, y: self.apply("sub", x, y), a, b)

    def opposite(self, array: Value) -> Value:
        return entrywise(lambda x: self.apply("neg", x), array)

    def scale(self, factor: Real, array: Value) -> Value:
        return entrywise(lambda x: self.apply("mul", factor, x), array)

    def shrink(self, array: Value, divisor: Real) -> Value:
        return entrywise(lambda x: self.apply("div", x, divisor), array)

    def inner(self, x: Vector, y: Vector) -> Real:
        return self.total([self.apply("mul", a, b) for a, b in zip(x, y, strict=True)])

    def outer(self, x: Vector, y: Vector) -> Matrix:
        return tuple(self.scale(a, y) for a in x)

    def times(self, matrix: Matrix, other: Value) -> Value:
        if isinstance(other[0], tuple):
            return transpose(tuple(self.times(matrix, column) for column in transpose(other)))
        return tuple(self.inner(row, other) for row in matrix)

    def transpose(self, matrix: Matrix) -> Matrix:
        return transpose(matrix)

    def trace(self, matrix: Matrix) -> Real:
        return self.total([row[i] for i, row in enumerate(matrix)])

    def coordinate(self, array: Value, *indices: Real) -> Real:
        for index in map(self.integer, indices):
            need(1 <= index <= len(array))
            array = array[index - 1]
        return array

    def equal(self, a: Value, b: Value) -> bool:
        """The second may be the number 0."""
        return all(self.holds(x, "==") for x in entries(self.minus(a, b) if isinstance(b, tuple) else a))

    def norm(self, x: Vector, p: Real = Fraction(2)) -> Real:
        if p == 2:
            return self.apply("sqrt", self.total([self.apply("pow", a, p) for a in x]))
        sizes = [self.apply("abs", a) for a in x]
        if p is OO:
            return reduce(lambda a, b: self.apply("max", a, b), sizes)
        need(self.holds(p, ">=", UNITY))
        return self.apply("pow", self.total([self.apply("pow", size, p) for size in sizes]), self.apply("div", UNITY, p))

    def power(self, matrix: Matrix, exponent: Real) -> Matrix:
        count = self.integer(exponent)
        if abs(count) > _LARGEST_EXPONENT:
            raise Declined("too high a power of a matrix")
        return reduce(self.times, [matrix if count >= 0 else self.inv(matrix)] * abs(count), identity(len(matrix)))

    def rank(self, matrix: Matrix) -> Real:
        return Fraction(self._eliminated(matrix)[0])

    def det(self, matrix: Matrix) -> Real:
        return self._eliminated(matrix)[1]

    def inv(self, matrix: Matrix) -> Matrix:
        rank, _, inverse = self._eliminated(matrix)
        need(rank == len(matrix))
        return inverse

    def _eliminated(self, matrix: Matrix) -> tuple[int, Real, Matrix]:
        """Gauss-Jordan elimination beside the identity: the rank, the determinant, and at full rank the inverse."""
        size = len(matrix)
        rows = [row + unit for row, unit in zip(matrix, identity(size), strict=True)]
        rank = 0
        determinant: Real = UNITY
        for column in range(size):
            place = next((i for i in range(rank, size) if self.holds(rows[i][column], "!=")), None)
            if place is None:
                determinant = NOUGHT
                continue
            if place != rank:
                rows[rank], rows[place] = rows[place], rows[rank]
                determinant = self.apply("neg", determinant)
            determinant = self.apply("mul", determinant, rows[rank][column])
            pivot = self.shrink(rows[rank], rows[rank][column])
            rows = [pivot if i == rank else self.minus(row, self.scale(row[column], pivot)) for i, row in enumerate(rows)]
            rank += 1
        return rank, determinant, tuple(row[size:] for row in rows)
