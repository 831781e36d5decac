"""Eigenvalues of symmetric matrices, exact or enclosed, and what is defined by them."""

from __future__ import annotations

from fractions import Fraction
from functools import reduce

from flint import fmpq, fmpq_mat, fmpq_poly

from ..constants.closed_reals import NOUGHT, Real, need
from ..records.interval import NIL, Interval, fraction
from .exact_arrays import Arrays, Matrix, Vector, entries, entrywise, identity, transpose

_TWO = Fraction(2)


class Spectra(Arrays):
    def __init__(self) -> None:
        super().__init__()
        # One root has one name, so that it cancels against itself.
        self._roots: dict[str, list[Real]] = {}
        self._spectra: dict[Matrix, Vector] = {}

    def symmetric(self, matrix: Matrix) -> bool:
        return all(
            row[j] == matrix[j][i] or self.holds(row[j], "==", matrix[j][i]) for i, row in enumerate(matrix) for j in range(i)
        )

    def psd(self, matrix: Matrix) -> bool:
        return all(self.holds(value, ">=") for value in self.eigenvalues(matrix))

    def pd(self, matrix: Matrix) -> bool:
        return all(self.holds(value, ">") for value in self.eigenvalues(matrix))

    def eigmin(self, matrix: Matrix) -> Real:
        return reduce(lambda a, b: self.apply("min", a, b), self.eigenvalues(matrix))

    def eigmax(self, matrix: Matrix) -> Real:
        return reduce(lambda a, b: self.apply("max", a, b), self.eigenvalues(matrix))

    def schatten(self, matrix: Matrix, p: Real) -> Real:
        if p == 2:
            return self.norm(entries(matrix))
        if matrix == transpose(matrix):
            return self.norm(self.eigenvalues(matrix), p)
        # The eigenvalues of A^T A are not negative, though their enclosures may reach below 0.
        squares = self._spectrum(self.times(transpose(matrix), matrix))
        return self.norm(tuple(self.apply("sqrt", self.apply("abs", square)) for square in squares), p)

    def expm(self, matrix: Matrix) -> Matrix:
        return self._function_of("exp", matrix)

    def logm(self, matrix: Matrix) -> Matrix:
        return self._function_of("log", matrix)

    def sqrtm(self, matrix: Matrix) -> Matrix:
        return self._function_of("sqrt", matrix)

    def _function_of(self, op: str, matrix: Matrix) -> Matrix:
        """f(A) = p(A) for any polynomial p that agrees with f on the spectrum. This is Newton's form of one."""
        nodes: list[Real] = []
        for value in self.eigenvalues(matrix):
            if all(value != node and self.holds(value, "!=", node) for node in nodes):
                nodes.append(value)
        differences, unit = [self.apply(op, node) for node in nodes], identity(len(matrix))
        result, product = self.scale(NOUGHT, unit), unit
        for order, node in enumerate(nodes, 1):
            result = self.plus(result, self.scale(differences[0], product))
            product = self.times(product, self.minus(matrix, self.scale(node, unit)))
            differences = [
                self.apply("div", self.minus(differences[i + 1], differences[i]), self.minus(nodes[i + order], nodes[i]))
                for i in range(len(differences) - 1)
            ]
        # It is symmetric, and this makes that evident.
        return tuple(tuple(result[min(i, j)][max(i, j)] for j in range(len(unit))) for i in range(len(unit)))

    def eigenvalues(self, matrix: Matrix) -> Vector:
        """In no order, each as often as it occurs."""
        need(self.symmetric(matrix))
        return self._spectrum(matrix)

    def _spectrum(self, symmetric: Matrix) -> Vector:
        if symmetric not in self._spectra:
            self._spectra[symmetric] = self._computed(entrywise(self.plainest, symmetric))
        return self._spectra[symmetric]

    def _computed(self, matrix: Matrix) -> Vector:
        if all(row[j] == NOUGHT for i, row in enumerate(matrix) for j in range(i)):
            return tuple(row[i] for i, row in enumerate(matrix))
        if all(isinstance(x, Fraction) for x in entries(matrix)):
            _, factors = _for_flint(matrix).charpoly().factor()
            return tuple(root for factor, times in factors for root in self._roots_of(factor) * times)
        if len(matrix) == 2:
            (a, b), (_, d) = matrix
            middle, radius = self.shrink(self.plus(a, d), _TWO), self.norm((self.shrink(self.minus(a, d), _TWO), b))
            return self.minus(middle, radius), self.plus(middle, radius)
        return self._perturbed(matrix)

    def _roots_of(self, factor: fmpq_poly) -> list[Real]:
        """Of an irreducible factor of a symmetric matrix's characteristic polynomial. All are real."""
        *lower, top = (Fraction(int(c.p), int(c.q)) for c in factor.coeffs())
        if len(lower) == 1:
            return [-lower[0] / top]
        if len(lower) == 2:
            middle = -lower[1] / (2 * top)
            radius = self.apply("sqrt", middle * middle - lower[0] / top)
            return [self.minus(middle, radius), self.plus(middle, radius)]
        if str(factor) not in self._roots:
            self._roots[str(factor)] = [self.enclosed(Interval.of(root.real)) for root, _ in factor.complex_roots()]
        return self._roots[str(factor)]

    def _perturbed(self, matrix: Matrix) -> Vector:
        """By Weyl's inequality, the eigenvalues can be paired with those of a symmetric matrix nearby, within its distance."""
        size = range(len(matrix))
        spans = [[self.span(matrix[min(i, j)][max(i, j)]) for j in size] for i in size]
        nearby = tuple(tuple(fraction(span.lo) for span in row) for row in spans)
        distance = sum(((span - span) for row in spans for span in row), Interval(NIL, NIL))
        roots = _for_flint(nearby).charpoly().complex_roots()
        return tuple(self.enclosed(Interval.of(root.real) + distance) for root, times in roots for _ in range(times))


def _for_flint(matrix: Matrix) -> fmpq_mat:
    return fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row if isinstance(x, Fraction)] for row in matrix])
