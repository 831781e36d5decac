"""A symmetric matrix of coefficients as a sum of squares, by completing them one at a time."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import TypeAlias

from ...kernel.evident.context import Context
from ...terms import ONE, Term
from .coefficients import Coefficient
from .programme import Block, Row

Matrix: TypeAlias = dict[tuple[int, int], Coefficient]


def doubtful_divisors(context: Context, coefficient: Coefficient) -> list[Term]:
    """Those that are not evidently other than 0."""
    divisors = (base.term for base, e in coefficient.form.powers.items() if isinstance(e, int | Fraction) and e < 0)
    return [divisor for divisor in divisors if not context.shows(divisor.ne(0))]


def _combination(block: Block, pivot: int, ratios: dict[int, Coefficient]) -> Term:
    combination = block.basis[pivot]
    for member, ratio in ratios.items():
        size, part = (-ratio if ratio.sign < 0 else ratio).term, block.basis[member]
        part = part if size is ONE else size if part is ONE else size * part
        combination = combination - part if ratio.sign < 0 else combination + part
    return combination


def squares(context: Context, block: Block, matrix: Matrix) -> Iterator[tuple[Coefficient, Row, list[Coefficient]]]:
    """Each square with its weight, and the coefficients inside it. Where the matrix is not psd, some weight is negative."""
    left = list(range(len(block.basis)))

    def ratios_at(pivot: int) -> dict[int, Coefficient]:
        return {j: matrix[pivot, j] / matrix[pivot, pivot] for j in left if j != pivot and matrix[pivot, j]}

    def demerit(pivot: int) -> tuple[int, int]:
        doubtful = {divisor for ratio in ratios_at(pivot).values() for divisor in doubtful_divisors(context, ratio)}
        return len(doubtful), matrix[pivot, pivot].term.size

    while pivots := [i for i in left if matrix[i, i].values.all()]:
        pivot = min(pivots, key=demerit)
        ratios = ratios_at(pivot)
        left.remove(pivot)
        for j, k in itertools.combinations_with_replacement(ratios, 2):
            matrix[j, k] = matrix[k, j] = matrix[j, k] - ratios[j] * matrix[pivot, k]
        yield matrix[pivot, pivot], block.square(_combination(block, pivot, ratios)), list(ratios.values())
    for i, j in itertools.combinations_with_replacement(left, 2):
        if entry := matrix[i, j]:
            # Off the diagonal no square is left to take it, so its weight is negative wherever it is not 0.
            yield entry if i == j else -(entry * entry), block.square(block.basis[i]), []
