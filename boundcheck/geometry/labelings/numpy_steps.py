"""Many labelings at once: cheap steps on the hulls' weights, until one of the two bounds on the margin decides.

A step moves weight within a class, from the point that lies farthest from the other class to the one that lies nearest.
In l_2 each step is made conjugate to the one before, which halves their number and ends the zigzag of hard cases.
Labels are +1, -1, or 0 for a point that is left out. `tuned.py` holds the Euclidean loop again, for numba.
"""

from __future__ import annotations

import numpy as np

from ..lp_norms import dual_vectors, norms

TOO_CLOSE, REALISED, OPEN = 0, 1, 2
#: The most steps for one labeling, in l_2 and in other norms.
MAX_STEPS, COORDINATE_STEPS = 400, 40
#: One solver call takes about as long as this many vectorised steps.
_STEPS_PER_SOLVE = 30
_STEP_SHARES = 0.5 ** np.arange(10)
#: Adding this to a value hides it from a search for the least, which is quicker than masking.
_HIDDEN = 1e200


def _classes(labels: np.ndarray, affine: bool) -> np.ndarray:
    """Along a new first axis, 1 for the members of each class. Through 0 all points form one class."""
    return np.array([labels > 0, labels < 0] if affine else [labels != 0], dtype=float)


def _nearest(values: np.ndarray, hidden: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each class and row, the point whose signed value is least, and that value. Their mean is the gap."""
    points = (values + hidden).argmin(axis=2)
    return points, values[np.arange(len(values)), points]


def _pair(
    values: np.ndarray, weights: np.ndarray, classes: np.ndarray, points: np.ndarray, least: np.ndarray
) -> tuple[np.ndarray, ...]:
    """For each row, the points to take weight from and to give it to."""
    excess = values - np.einsum("cij,ci->ij", classes, least)
    excess *= weights > 0
    source, rows = excess.argmax(axis=1), np.arange(len(values))
    target = np.where(classes[0, rows, source], points[0], points[-1])
    return np.where(excess[rows, source] > 0, source, target), target


def _outcomes(gap: np.ndarray, squared: np.ndarray, below: float, above: float, slack: float) -> np.ndarray:
    realised = gap - slack > above * np.sqrt(np.abs(squared) + slack)
    return np.where(squared + slack < below * below, TOO_CLOSE, np.where(realised, REALISED, OPEN)).astype(np.int8)


def settle_euclidean(
    gram: np.ndarray, labels: np.ndarray, weights: np.ndarray, affine: bool, below: float, above: float, slack: float
) -> np.ndarray:
    """The outcome of each row, for a Delta between `below` and `above`, if inner products err by at most `slack`.

    `weights` are the start, and are improved in place. An outcome is always read off values computed afresh from them.
    """

    def judge(signs: np.ndarray, classes: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        values = ((weights * signs) @ gram) * signs
        gap = _nearest(values, _HIDDEN * (1 - classes))[1].mean(axis=0)
        return _outcomes(gap, np.einsum("ij,ij->i", weights, values), below, above, slack), values

    signs, classes = labels.astype(float), _classes(labels, affine)
    outcomes, values = judge(signs, classes, weights)
    rows = np.flatnonzero(outcomes == OPEN)
    if len(rows):
        signs, classes = signs[rows], classes[:, rows]
        improved = np.maximum(_improve(gram, signs, classes, weights[rows], values[rows], (below, above, slack)), 0)
        improved /= np.einsum("cij,ci->ij", classes, len(classes) * np.einsum("cij,ij->ci", classes, improved)) + (signs == 0)
        weights[rows], outcomes[rows] = improved, judge(signs, classes, improved)[0]
    return outcomes


def _improve(
    gram: np.ndarray, signs: np.ndarray, classes: np.ndarray, weights: np.ndarray, values: np.ndarray, limits: tuple[float, ...]
) -> np.ndarray:
    """Better weights. The running values drift, so they only say when to stop."""
    improved, hidden, slack = weights.copy(), _HIDDEN * (1 - classes), limits[2]
    rows: np.ndarray = np.arange(len(weights))
    going: np.ndarray = np.ones(len(rows), dtype=bool)
    # The last step's direction in the weights, what it does to the values, and the curvature along it (0: none to keep).
    direction, change, curvature = np.zeros_like(weights), np.zeros_like(weights), np.zeros(len(rows))
    for step in range(MAX_STEPS):
        points, least = _nearest(values, hidden)
        gap, squared = least.mean(axis=0), np.einsum("ij,ij->i", weights, values)
        going &= (_outcomes(gap, squared, *limits) == OPEN) & (squared - np.maximum(gap, 0) > slack)
        left = np.count_nonzero(going)
        if left * _STEPS_PER_SOLVE <= step:
            break
        if left < 0.75 * len(rows):
            improved[rows], kept = weights, np.flatnonzero(going)
            rows, going, signs, weights, values, direction, change, curvature = (
                part.take(kept, axis=0) for part in (rows, going, signs, weights, values, direction, change, curvature)
            )
            classes, hidden, points, least = (part.take(kept, axis=1) for part in (classes, hidden, points, least))
        at, (source, target) = np.arange(len(rows)), _pair(values, weights, classes, points, least)
        kept_share = (change[at, source] - change[at, target]) / np.where(curvature > 0, curvature, np.inf)
        direction *= kept_share[:, None]
        direction[at, source] -= 1
        direction[at, target] += 1
        change *= kept_share[:, None]
        change += (
            gram.take(target, axis=0) * signs[at, target, None] - gram.take(source, axis=0) * signs[at, source, None]
        ) * signs
        curvature = np.maximum(np.einsum("ij,ij->i", direction, change), 1e-100)
        length = (values[at, source] - values[at, target]) / curvature
        strain = direction / (weights + 1e-200)
        emptied = strain.argmin(axis=1)
        room = 1 / np.maximum(-strain[at, emptied], 1e-100)
        blocked = going & (room <= length)
        length = (np.minimum(length, room) * going)[:, None]
        weights += length * direction
        values += length * change
        np.maximum(weights, 0, out=weights)
        weights[at[blocked], emptied[blocked]] = 0
        curvature[blocked | ~going] = 0
    improved[rows] = weights
    return improved


def smoothed(p: float) -> float:
    """An exponent near p whose norm has no corners for the steps to stick at."""
    return min(max(p, 1.1), 12.0)


def settle_in_coordinates(
    points: np.ndarray, labels: np.ndarray, weights: np.ndarray, affine: bool, below: float, above: float, slack: float, p: float
) -> np.ndarray:
    """The same in l_p, if the combinations of the points err by at most `slack` in norm."""
    outcomes, rows = np.full(len(labels), OPEN, dtype=np.int8), np.arange(len(labels))
    q = np.inf if p == 1 else 1 / (1 - 1 / p)
    for _ in range(COORDINATE_STEPS):
        signs, current = labels[rows], weights[rows]
        nearest = (current * signs) @ points
        functionals = dual_vectors(nearest, smoothed(p))
        values, classes = (functionals @ points.T) * signs, _classes(signs, affine)
        lowest, least = _nearest(values, _HIDDEN * (1 - classes))
        source, target = _pair(values, current, classes, lowest, least)
        realised = least.mean(axis=0) > (above + slack) * norms(functionals, q)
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
