"""Schatten norms, and projection on their balls."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..measuring.arguments import float_exponent, float_radius
from ..measuring.arrays import as_array

_NEWTON_STEPS = 100


def norm(A: ArrayLike, p: Any = 2) -> float:
    """The Schatten p-norm: the l_p norm of the singular values, for 1 <= p <= oo.

    p = 1 is the trace norm, p = 2 the Frobenius norm, and p = oo the operator norm. On rank one they all agree.

    >>> [norm([[3, 0], [0, -4]], p) for p in (1, 2, float("inf"))]
    [7.0, 5.0, 4.0]
    """
    return float(schatten_norms(as_array(A, "A"), float_exponent(p)))


def modulus(A: ArrayLike) -> np.ndarray:
    """|A| = (A^T A)^(1/2), the positive semidefinite matrix with ||A x|| = || |A| x || for all x.

    It is made from A's own singular values: the root of A^T A would lose half the digits of the small ones.

    >>> modulus([[0, -2], [0, 0]]).tolist()
    [[0.0, 0.0], [0.0, 2.0]]
    """
    _, values, right = np.linalg.svd(as_array(A, "A"), full_matrices=False)
    root = (right.T * values) @ right
    return root / 2 + root.T / 2 + 0.0


def project(A: ArrayLike, c: Any, p: Any = 2) -> np.ndarray:
    """The matrix of Schatten p-norm at most c that is nearest to A in the Frobenius norm.

    It keeps A's singular vectors, and projects the singular values on the l_p ball.

    >>> project([[3, 0], [0, 2]], c=2, p=1).tolist()
    [[1.5, 0.0], [0.0, 0.5]]
    """
    return projections(as_array(A, "A"), float_radius(c), float_exponent(p))


def conjugate(p: float) -> float:
    """The q with 1/p + 1/q = 1."""
    return math.inf if p == 1 else 1.0 if p == math.inf else p / (p - 1)


def lp_norms(values: np.ndarray, p: float) -> np.ndarray:
    """The l_p norms of nonnegative numbers, along the last axis. No power overflows, whatever p is."""
    if p == 1:
        return values.sum(axis=-1)
    largest = values.max(axis=-1)
    if p == math.inf:
        return largest
    shares = values / np.where(largest > 0, largest, 1)[..., None]
    with np.errstate(under="ignore"):
        return largest * (shares**p).sum(axis=-1) ** (1 / p)


def schatten_norms(stack: np.ndarray, p: float) -> np.ndarray:
    if p == 2:
        return lp_norms(np.abs(stack).reshape(*stack.shape[:-2], -1), 2)
    return lp_norms(np.linalg.svd(stack, compute_uv=False), p)


def projections(stack: np.ndarray, c: float, p: float) -> np.ndarray:
    """`project` on the last two axes, unchecked."""
    if p == 2:
        return stack * (c / np.maximum(schatten_norms(stack, 2), c))[..., None, None]
    left, values, right = np.linalg.svd(stack, full_matrices=False)
    outside = lp_norms(values, p) > c
    if not outside.any():
        return stack.copy()
    values[outside] = c * _onto_unit_sphere(values[outside] / c, p)
    return np.where(outside[..., None, None], (left * values[..., None, :]) @ right, stack)


def _onto_unit_sphere(rows: np.ndarray, p: float) -> np.ndarray:
    """The nearest points of the unit l_p ball to rows that lie outside it, each nonnegative and sorted downwards."""
    if p == math.inf:
        return np.minimum(rows, 1)
    if p == 1:
        below_top = rows - rows[:, :1]  # Subtracting the threshold from a huge value would leave nothing of the answer.
        thresholds = (below_top.cumsum(axis=1) - 1) / np.arange(1, rows.shape[1] + 1)
        nearest = np.maximum(below_top - thresholds.max(axis=1, keepdims=True), 0)
    else:
        with np.errstate(all="ignore"):
            nearest = _by_multiplier(rows, p)
    return nearest / lp_norms(nearest, p)[:, None]


def _by_multiplier(rows: np.ndarray, p: float) -> np.ndarray:
    """The nearest point x solves x + m*x^(p-1) = row. Newton's method on log(m), kept in a bracket, makes ||x||_p = 1."""
    # The multiplier is ||row - x||_q, which the triangle inequality brackets.
    high = np.log(lp_norms(rows, conjugate(p)))
    low = np.log(np.maximum(lp_norms(rows, p) - 1, 1e-18) / rows.shape[1])
    level = np.clip(np.log(lp_norms(rows - rows / lp_norms(rows, p)[:, None], conjugate(p))), low, high)
    for _ in range(_NEWTON_STEPS):
        nearest, pull = _shrunk(rows, np.exp(level)[:, None], p)
        size = lp_norms(nearest, p)
        error = np.log(size)
        settled = (np.abs(error) < 1e-14) | (high - low < 1e-14 * np.maximum(1, np.abs(level)))
        if settled.all():
            break
        low, high = np.where(error > 0, level, low), np.where(error > 0, high, level)
        slopes = (nearest / size[:, None]) ** p * pull / np.maximum(nearest + (p - 1) * pull, 1e-300)
        proposed = level + error / slopes.sum(axis=1)
        level = np.where(settled, level, np.where((low < proposed) & (proposed < high), proposed, (low + high) / 2))
    return np.where(size[:, None] > 0, nearest, rows == rows[:, :1])


def _shrunk(rows: np.ndarray, multiplier: np.ndarray, p: float) -> tuple[np.ndarray, np.ndarray]:
    """x and m*x^(p-1), which add up to the row. The unknown z is whichever of x and x^(p-1) makes the equation convex."""
    power, curved, straight = (p - 1, multiplier, 1.0) if p > 2 else (1 / (p - 1), 1.0, multiplier)
    z = np.minimum(rows / straight, (rows / curved) ** (1 / power))
    for _ in range(_NEWTON_STEPS):
        slope = curved * z ** (power - 1)
        step = ((slope + straight) * z - rows) / (power * slope + straight)
        z -= step
        if (np.abs(step) * power <= 1e-9 * z).all() or (np.abs(step) <= 1e-15 * z).all():
            break
    return (z, curved * z**power) if p > 2 else (z**power, straight * z)
