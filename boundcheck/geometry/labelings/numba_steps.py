"""`steps.settle_euclidean` for numba, which compiles it once and keeps it on disk. Only `speed.py` imports this.

Every loop runs over a whole padded row and has no branch, so that the compiler turns it into vector instructions.
"""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numba
import numpy as np

from .numpy_steps import MAX_STEPS, OPEN, REALISED, TOO_CLOSE

_PADDING = 8
#: A search for the least entry takes the least of integer keys: a float's bits, with its index in the last ten.
_INDEX = 1023
_HIDDEN = 1e200
#: Fewer rows than this do not repay a thread.
_ROWS_A_THREAD = 1500


def _compiled(function: Callable[..., Any]) -> Any:
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"}}
    try:
        return numba.njit(cache=True, **options)(function)
    except RuntimeError:  # There is nowhere to write the cache.
        return numba.njit(**options)(function)


@numba.njit(inline="always")
def _key(positive: float, index: int) -> int:
    """Positive floats are ordered as their bits are."""
    return np.float64(positive).view(np.int64) & ~_INDEX | index  # type: ignore[return-value]


def settle_in_threads(gram: np.ndarray, labels: np.ndarray, weights: np.ndarray, *limits: Any) -> np.ndarray:
    """Rows are independent, so the outcomes are the same for any number of threads. NUMBA_NUM_THREADS caps it."""
    threads = min(numba.config.NUMBA_NUM_THREADS, len(labels) // _ROWS_A_THREAD)  # type: ignore[attr-defined]
    if threads < 2:
        return settle_euclidean(gram, labels, weights, *limits)
    # Threads of our own, which end with the call: numba's pool does not survive a fork.
    first, *others = zip(np.array_split(labels, threads), np.array_split(weights, threads), strict=True)
    with ThreadPoolExecutor(threads - 1) as pool:
        later = [pool.submit(settle_euclidean, gram, *part, *limits) for part in others]
        return np.concatenate([settle_euclidean(gram, *first, *limits), *(part.result() for part in later)])


@_compiled
def settle_euclidean(
    gram: np.ndarray, labels: np.ndarray, weights: np.ndarray, affine: bool, below: float, above: float, slack: float
) -> np.ndarray:
    count, size = labels.shape
    width = -(-size // _PADDING) * _PADDING
    products, lift = np.zeros((size, width)), 1e-300
    for i in range(size):
        lift = max(lift, 2 * gram[i, i])
        for j in range(size):
            products[i, j] = gram[i, j]
    outcomes = np.full(count, OPEN, dtype=np.int8)
    signs, current, values, direction, change = (
        np.zeros(width),
        np.zeros(width),
        np.zeros(width),
        np.zeros(width),
        np.zeros(width),
    )
    # Added to the values, these make them positive, and hide the points outside a class. Through 0 there is only a first class.
    first, second, support = np.full(width, _HIDDEN), np.full(width, _HIDDEN), np.empty(size + 1, dtype=np.uint64)
    for row in range(count):
        for i in range(size):
            signs[i], current[i] = labels[row, i], weights[row, i]
        for i in range(width):
            first[i] = lift if (signs[i] > 0 if affine else signs[i] != 0) else _HIDDEN
            second[i] = lift if affine and signs[i] < 0 else _HIDDEN
        steps, fresh, squared, curvature = 0, True, 0.0, 0.0
        while True:
            if fresh:
                held, squared, curvature = 0, 0.0, 0.0
                for i in range(size):
                    support[held] = i
                    held += current[i] > 0
                for i in range(width):
                    values[i] = 0.0
                for j in support[:held]:
                    signed = current[j] * signs[j]
                    for i in range(width):
                        values[i] += signed * products[j, i]
                for i in range(width):
                    values[i] *= signs[i]
                    squared += current[i] * values[i]
            low_first = low_second = high_first = high_second = np.iinfo(np.int64).max
            for i in range(width):
                low_first, low_second = (
                    min(low_first, _key(first[i] + values[i], i)),
                    min(low_second, _key(second[i] + values[i], i)),
                )
                negated = -values[i] if current[i] > 0 else _HIDDEN
                high_first, high_second = (
                    min(high_first, _key(first[i] + negated, i)),
                    min(high_second, _key(second[i] + negated, i)),
                )
            source, target = high_first & _INDEX, low_first & _INDEX
            gap, excess = values[target], values[source] - values[target]
            if affine:
                other_source, other_target = high_second & _INDEX, low_second & _INDEX
                gap, other_excess = (gap + values[other_target]) / 2, values[other_source] - values[other_target]
                source = other_source if other_excess > excess else source
                target = other_target if other_excess > excess else target
                excess = max(excess, other_excess)
            # The keys lose ten bits, so the least value may be smaller than the one they point to by this much.
            gap -= lift * 2.0**-40
            too_close = squared + slack < below * below
            realised = gap > slack and (gap - slack) ** 2 > above * above * (abs(squared) + slack)
            if too_close or realised or steps == MAX_STEPS or not min(excess, squared) > slack + lift * 2.0**-40:
                if fresh:
                    outcomes[row] = TOO_CLOSE if too_close else REALISED if realised else OPEN
                    break
                in_first, in_second, fresh = 0.0, 0.0, True
                for i in range(width):
                    in_first += current[i] if first[i] < _HIDDEN else 0.0
                    in_second += current[i] if second[i] < _HIDDEN else 0.0
                for_first, for_second = 1 / ((1 + affine) * in_first), 1 / (2 * in_second) if affine else 0.0
                for i in range(width):
                    current[i] *= for_first if first[i] < _HIDDEN else for_second
                for i in range(size):
                    weights[row, i] = current[i]
                continue
            given, taken = signs[target], signs[source]
            kept_share = (change[source] - change[target]) / curvature if curvature > 0 else 0.0
            bend = products[source, source] + products[target, target] - 2 * given * taken * products[source, target]
            curvature = max(bend - kept_share * kept_share * curvature, 1e-100)
            for i in range(width):
                change[i] = kept_share * change[i] + (given * products[target, i] - taken * products[source, i]) * signs[i]
            tightest = 0
            for i in range(width):
                direction[i] = kept_share * direction[i] + (i == target) - (i == source)
                tightest = max(tightest, _key(-direction[i] / (current[i] + 1e-200), i))
            emptied = tightest & _INDEX
            room = current[emptied] / max(-direction[emptied], 1e-100)
            length = min(excess / curvature, room)
            for i in range(width):
                moved = current[i] + length * direction[i]
                current[i] = moved if moved > 1e-15 else 0.0
                values[i] += length * change[i]
            squared -= length * (2 * excess - length * curvature)
            steps, fresh, curvature = steps + 1, False, curvature if length < room else 0.0
    return outcomes
