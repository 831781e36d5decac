"""Exact arithmetic for algorithms that are written for numbers: rationals as fmpq, and other terms as `Real`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from flint import fmpq, fmpq_mat

from ...kernel.queries import sign_of, simplify
from ...measuring.from_exact import as_fmpq, as_term
from ...terms import Term, num

_MAX_TERM_SIZE = 600


class Undecided(ArithmeticError):
    """The kernel cannot tell a sign, or the terms have grown too large to ask."""


def exact(term: Term) -> Any:
    if term.size > _MAX_TERM_SIZE:
        raise Undecided
    return as_fmpq(term.value) if term.op == "num" else Real(term)


def term_of(number: Any) -> Term:
    return number.term if isinstance(number, Real) else num(number) if isinstance(number, int) else as_term(number)


def _operation(combine: Callable[[Term, Term], Term]) -> Callable[[Real, Any], Any]:
    return lambda self, other: exact(simplify(combine(self.term, term_of(other))))


def _comparison(*signs: int) -> Callable[[Real, Any], bool]:
    def compare(self: Real, other: Any) -> bool:
        sign = sign_of(self.term - term_of(other))
        if sign is None:
            raise Undecided
        return sign in signs

    return compare


class Real:
    """A closed term whose comparisons are certain, or raise Undecided."""

    def __init__(self, term: Term) -> None:
        self.term = term

    __add__ = __radd__ = _operation(lambda a, b: a + b)
    __mul__ = __rmul__ = _operation(lambda a, b: a * b)
    __sub__, __rsub__ = _operation(lambda a, b: a - b), _operation(lambda a, b: b - a)
    __truediv__, __rtruediv__ = _operation(lambda a, b: a / b), _operation(lambda a, b: b / a)
    __lt__, __le__, __gt__, __ge__ = _comparison(-1), _comparison(-1, 0), _comparison(1), _comparison(0, 1)


def solve_exactly(matrix: list[list[Any]], right: list[Any]) -> list[Any] | None:
    """The solution of a square system, or None if it is singular."""
    if not any(isinstance(entry, Real) for row in matrix for entry in row):
        try:
            return fmpq_mat(matrix).solve(fmpq_mat(len(right), 1, right)).entries()
        except ZeroDivisionError:
            return None
    rows = [[fmpq(x) if isinstance(x, int) else x for x in (*row, end)] for row, end in zip(matrix, right, strict=True)]
    for column in range(len(rows)):
        found = next((index for index in range(column, len(rows)) if rows[index][column] < 0 or rows[index][column] > 0), None)
        if found is None:
            return None
        rows[column], rows[found] = rows[found], rows[column]
        pivot = [entry / rows[column][column] for entry in rows[column]]
        rows = [[entry - row[column] * other for entry, other in zip(row, pivot, strict=True)] for row in rows]
        rows[column] = pivot
    return [row[-1] for row in rows]
