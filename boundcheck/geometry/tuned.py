"""`steps.settle_euclidean` as a loop for numba, which compiles it once and keeps it on disk."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from functools import cache

import numpy as np

from .steps import MAX_STEPS, OPEN, REALISED, TOO_CLOSE, settle_euclidean

#: Fewer labelings than this take less time in numpy than numba takes to load.
_WORTH_LOADING = 512


def euclidean_steps(labelings: int) -> Callable[..., np.ndarray]:
    """The fastest way to settle so many labelings. Set BOUNDCHECK_NUMBA=0 for numpy alone."""
    wanted = labelings >= _WORTH_LOADING or compiled.cache_info().currsize
    return (compiled() if wanted and os.environ.get("BOUNDCHECK_NUMBA") != "0" else None) or settle_euclidean


@cache
def compiled() -> Callable[..., np.ndarray] | None:
    try:
        import numba
    except ImportError:
        return None
    if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
        return None
    try:
        return numba.njit(cache=True, nogil=True)(_settle)
    except RuntimeError:  # There is nowhere to write the cache.
        return numba.njit(nogil=True)(_settle)


def _settle(
    gram: np.ndarray, labels: np.ndarray, weights: np.ndarray, affine: bool, below: float, above: float, slack: float
) -> np.ndarray:
    count, size = labels.shape
    outcomes = np.full(count, OPEN, dtype=np.int8)
    values, signs = np.empty(size), np.empty(size)
    # Adding these to the signed values hides the points of other classes from a search for the least, without a branch.
    hide_from_first, hide_from_second = np.empty(size), np.empty(size)
    for row in range(count):
        for i in range(size):
            signs[i], values[i] = labels[row, i], 0.0
            hide_from_first[i] = 0.0 if (labels[row, i] > 0 if affine else labels[row, i] != 0) else np.inf
            hide_from_second[i] = 0.0 if affine and labels[row, i] < 0 else np.inf
        for j in range(size):
            if weights[row, j] > 0:
                signed = weights[row, j] * signs[j]
                for i in range(size):
                    values[i] += signed * gram[j, i]
        for _ in range(MAX_STEPS):
            squared, least_first, least_second, first, second = 0.0, np.inf, np.inf, 0, 0
            for i in range(size):
                value = values[i] * signs[i]
                squared += weights[row, i] * value
                first = i if value + hide_from_first[i] < least_first else first
                least_first = min(least_first, value + hide_from_first[i])
                second = i if value + hide_from_second[i] < least_second else second
                least_second = min(least_second, value + hide_from_second[i])
            gap = (least_first + least_second) / 2 if affine else least_first
            if squared + slack < below * below:
                outcomes[row] = TOO_CLOSE
                break
            if gap - slack > above * math.sqrt(abs(squared) + slack):
                outcomes[row] = REALISED
                break
            if squared - gap <= slack:
                break
            excess, source = 0.0, 0
            for i in range(size):
                above_least = values[i] * signs[i] - (least_first if hide_from_first[i] == 0 else least_second)
                above_least = above_least if weights[row, i] > 0 else 0.0
                source = i if above_least > excess else source
                excess = max(excess, above_least)
            target = first if hide_from_first[source] == 0 else second
            curvature = gram[source, source] + gram[target, target] - 2 * signs[source] * signs[target] * gram[source, target]
            moved = min(weights[row, source], excess / max(curvature, 1e-300))
            weights[row, source] -= moved
            weights[row, target] += moved
            given, taken = moved * signs[target], moved * signs[source]
            for i in range(size):
                values[i] += given * gram[target, i] - taken * gram[source, i]
    return outcomes
