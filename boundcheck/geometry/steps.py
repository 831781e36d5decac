"""Many labelings at once: cheap steps on the hulls' weights, until one of the two bounds on the margin decides.

A step moves weight within a class, from the point that lies farthest from the other class to the one that lies nearest.
Labels are +1, -1, or 0 for a point that is left out. `tuned.py` holds the Euclidean loop again, for numba.
"""

from __future__ import annotations

import numpy as np

from .norms import dual_vectors, norms

TOO_CLOSE, REALISED, OPEN = 0, 1, 2
#: The most steps for one labeling. The allowance for rounding grows with it.
MAX_STEPS = 1000
#: One solver call takes about as long as this many vectorised steps.
_STEPS_PER_SOLVE = 8
_COORDINATE_STEPS = 40
_STEP_SHARES = 0.5 ** np.arange(10)


def _choose(values: np.ndarray, labels: np.ndarray, weights: np.ndarray, affine: bool) -> tuple[np.ndarray, ...]:
    """From the signed values of a functional: its gap, and the points to take weight from and to give it to."""
    rows = np.arange(len(values))
    if not affine:
        lowest = np.where(labels != 0, values, np.inf).argmin(axis=1)
        return values[rows, lowest], np.where(weights > 0, values, -np.inf).argmax(axis=1), lowest
    positive = labels > 0
    plus, minus = np.where(positive, values, np.inf).argmin(axis=1), np.where(labels < 0, values, np.inf).argmin(axis=1)
    least_plus, least_minus = values[rows, plus], values[rows, minus]
    excess = values - np.where(positive, least_plus[:, None], least_minus[:, None])
    source = np.where(weights > 0, excess, -np.inf).argmax(axis=1)
    return (least_plus + least_minus) / 2, source, np.where(positive[rows, source], plus, minus)


def settle_euclidean(
    gram: np.ndarray, labels: np.ndarray, weights: np.ndarray, affine: bool, below: float, above: float, slack: float
) -> np.ndarray:
    """The outcome of each row, for a Delta between `below` and `above`, if inner products err by at most `slack`.

    `weights` are the start, and are improved in place.
    """
    outcomes, rows = np.full(len(labels), OPEN, dtype=np.int8), np.arange(len(labels))
    signs, current = labels.astype(float), weights
    values = ((current * signs) @ gram) * signs
    for step in range(MAX_STEPS):
        gap, source, target = _choose(values, signs, current, affine)
        squared = np.einsum("ij,ij->i", current, values)
        realised = gap - slack > above * np.sqrt(np.abs(squared) + slack)
        too_close = squared + slack < below * below
        outcomes[rows[realised]], outcomes[rows[too_close]] = REALISED, TOO_CLOSE
        going = ~(realised | too_close) & (squared - gap > slack) & (step + 1 < MAX_STEPS)
        if np.count_nonzero(going) * _STEPS_PER_SOLVE * 4 <= step:
            going[:] = False
        if not going.all():
            weights[rows[~going]] = current[~going]
            rows, signs, current, values, source, target = (x[going] for x in (rows, signs, current, values, source, target))
        if not len(rows):
            break
        at = np.arange(len(rows))
        change = signs * (gram[target] * signs[at, target, None] - gram[source] * signs[at, source, None])
        curvature = np.maximum(change[at, target] - change[at, source], 1e-300)
        moved = np.minimum(current[at, source], (values[at, source] - values[at, target]) / curvature)
        current[at, source] -= moved
        current[at, target] += moved
        values += moved[:, None] * change
    return outcomes


def smoothed(p: float) -> float:
    """An exponent near p whose norm has no corners for the steps to stick at."""
    return min(max(p, 1.1), 12.0)


def settle_in_coordinates(
    points: np.ndarray, labels: np.ndarray, weights: np.ndarray, affine: bool, below: float, above: float, slack: float, p: float
) -> np.ndarray:
    """The same in l_p, if the combinations of the points err by at most `slack` in norm."""
    outcomes, rows = np.full(len(labels), OPEN, dtype=np.int8), np.arange(len(labels))
    q = np.inf if p == 1 else 1 / (1 - 1 / p)
    for _ in range(_COORDINATE_STEPS):
        signs, current = labels[rows], weights[rows]
        nearest = (current * signs) @ points
        functionals = dual_vectors(nearest, smoothed(p))
        gap, source, target = _choose((functionals @ points.T) * signs, signs, current, affine)
        realised = gap > (above + slack) * norms(functionals, q)
        too_close = norms(nearest, p) + slack < below
        outcomes[rows[realised]], outcomes[rows[too_close]] = REALISED, TOO_CLOSE
        rows, nearest, source, target = (x[~(realised | too_close)] for x in (rows, nearest, source, target))
        if not len(rows):
            break
        direction = points[target] * labels[rows, target, None] - points[source] * labels[rows, source, None]
        tried = weights[rows, source, None] * _STEP_SHARES
        lengths = norms(nearest[:, None] + tried[:, :, None] * direction[:, None], smoothed(p))
        moved = tried[np.arange(len(rows)), lengths.argmin(axis=1)]
        weights[rows, source] -= moved
        weights[rows, target] += moved
    return outcomes
