"""Totals over all signs of a function of s_1 x_1 + ... + s_n x_n, from two tables of partial sums.

The first sign is fixed, since a norm does not see the overall sign. Integer arrays give exact totals.
"""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from ..workers.progress import Progress

#: How many numbers are added at a time: few enough to stay in the processor's cache.
_BLOCK_NUMBERS = 2**16


def _table(start: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Every signed sum of the rows, added to `start`, one a column."""
    sums = start[:, None]
    for vector in vectors[:, :, None]:
        sums = np.concatenate([sums + vector, sums - vector], axis=1)
    return sums


def total_over_signs(vectors: np.ndarray, measure: Callable[[np.ndarray], np.ndarray]) -> float | int:
    """`measure` takes sums along axis 0 to numbers. The cost is 2^(n-1) times the dimension; the memory is far less."""
    size, dimension = vectors.shape
    inner = min(size - 1, max(1, int(math.log2(_BLOCK_NUMBERS / dimension))))
    middle = min(size - 1 - inner, inner)
    right = _table(np.zeros_like(vectors[0]), vectors[size - inner :])
    totals, patterns = [], 2 ** (size - 1 - inner - middle)
    with Progress("summing over signs", 2 ** (size - 1 - inner)) as progress:
        for pattern in range(patterns):
            signs = np.array([1] + [1 - 2 * (pattern >> bit & 1) for bit in range(size - 1 - inner - middle)])
            for left in _table(signs @ vectors[: len(signs)], vectors[len(signs) : size - inner]).T:
                totals.append(measure(right + left[:, None]).sum().item())
                progress.advance()
    return math.fsum(totals) if vectors.dtype.kind == "f" else sum(totals)


def total_of_l1_norms(vectors: np.ndarray) -> float | int:
    """The same for the l_1 norm, in about 2^(n/2) steps a coordinate.

    In one coordinate the sum is a + b, one from each table. The b are symmetric, and the mean of |a + b| and |a - b| is
    max(|a|, |b|). So each entry counts as often as the other table has a smaller one, which sorting tells.
    """
    half, totals = (len(vectors) + 1) // 2, []
    with Progress("summing over signs", vectors.shape[1]) as progress:
        for column in vectors.T[:, :, None]:
            lefts = np.sort(np.abs(_table(column[0], column[1:half])[0]))
            rights = np.sort(np.abs(_table(column[0] * 0, column[half:])[0]))
            totals.append((lefts * np.searchsorted(rights, lefts, "right")).sum().item())
            totals.append((rights * np.searchsorted(lefts, rights, "left")).sum().item())
            progress.advance()
    return math.fsum(totals) if vectors.dtype.kind == "f" else sum(totals)
