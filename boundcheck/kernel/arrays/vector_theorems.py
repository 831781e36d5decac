"""Vectors by their coordinates, and the ranges of sums of vectors or matrices."""

from __future__ import annotations

from ...terms import DIM, OO, Kind, Sort, Term, apply
from ..opening import are_equal
from ..records.atoms import is_integer
from .theorem_form import Statement, Theorem, ranging, require_total

REAL, VECTOR, MATRIX = Sort.REAL, Sort.VECTOR, Sort.MATRIX


def _size_at(x: Term, index: Term) -> Term:
    return apply("abs", apply("coordinate", x, index))


def _power_sum(x: Term, p: Term) -> Statement:
    return [p >= 1], [(apply("norm", x, p) ** p).eq(ranging("sum", lambda i: _size_at(x, i) ** p, 1, DIM, x, p))]


def _largest(x: Term) -> Statement:
    return [], [apply("norm", x, OO).eq(ranging("maxover", lambda i: _size_at(x, i), 1, DIM, x))]


def _products(x: Term, y: Term) -> Statement:
    products = ranging("sum", lambda i: apply("coordinate", x, i) * apply("coordinate", y, i), 1, DIM, x, y)
    return [], [apply("inner", x, y).eq(products)]


def _split_total(total: Term, middle: Term) -> Statement:
    require_total(total)
    halves = total.rebound(last=middle) + total.rebound(first=middle + 1)
    return [is_integer(middle), total.first - 1 <= middle, middle <= total.last], [are_equal(total, halves)]


def _shift_total(total: Term) -> Statement:
    require_total(total)
    return [], [are_equal(total, total.rebound(total.at(total.index + 1), first=total.first - 1, last=total.last - 1))]


VECTOR_THEOREMS: dict[str, Theorem] = {
    "norm.coordinates": Theorem([(VECTOR, REAL)], _power_sum),
    "norm.largest": Theorem([(VECTOR,)], _largest),
    "inner.coordinates": Theorem([(VECTOR, VECTOR)], _products),
    "norm.unit": Theorem([()], lambda u: ([], [apply("norm", u).eq(1)]), new=(Kind(VECTOR),)),
    "total.split": Theorem([(VECTOR, REAL), (MATRIX, REAL)], _split_total),
    "total.shift": Theorem([(VECTOR,), (MATRIX,)], _shift_total),
}
