"""Exact point sets, as NumPy arrays of SymPy numbers."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..measuring.arguments import read_count, read_real
from ..terms import ZERO, Term, apply, num

MAX_SIZE = 2000


def in_sympy(term: Term) -> Any:
    from ..symbolic import to_sympy

    return to_sympy(term)


def basis(n: int, R: Any = 1) -> np.ndarray:
    """R times the first n unit vectors, one a row. They have norm R in every l_p.

    k of them against the others have the margin R*(k^(1-p) + (n-k)^(1-p))^(1/p)/2.

    >>> basis(2, R=0.5)
    array([[1/2, 0],
           [0, 1/2]], dtype=object)
    """
    n = read_count(n, "n", most=MAX_SIZE)
    points = np.full((n, n), in_sympy(ZERO), dtype=object)
    np.fill_diagonal(points, in_sympy(read_real(R, "R", strict=True)))
    return points


def simplex(n: int, R: Any = 1) -> np.ndarray:
    """The n vertices of a regular simplex around 0, in dimension n - 1, each of Euclidean norm R.

    k of them against the others have the margin R*n/(2*sqrt((n-1)*k*(n-k))). No n points of the ball are easier to shatter.

    >>> simplex(3)
    array([[sqrt(3)/2, 1/2],
           [-sqrt(3)/2, 1/2],
           [0, -1]], dtype=object)
    """
    n, radius = read_count(n, "n", most=MAX_SIZE), in_sympy(read_real(R, "R", strict=True))
    if n == 1:
        return np.array([[radius]], dtype=object)
    points = np.full((n, n - 1), in_sympy(ZERO), dtype=object)
    for k in range(1, n):
        # Helmert's orthonormal basis of the vectors whose entries add up to 0.
        entry = radius * in_sympy(apply("sqrt", num(n) / ((n - 1) * k * (k + 1))))
        points[:k, k - 1], points[k, k - 1] = entry, -k * entry
    return points
