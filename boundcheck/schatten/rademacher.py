"""The sequential Rademacher complexity of the squared loss of a Schatten ball, on a given tree."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..measuring.arguments import float_exponent, float_radius
from ..results import Evidence, Measurement
from ..terms import InputError
from .norms import conjugate, lp_norms, projections, schatten_norms
from .trees import in_own_span, predictable_pair, sign_patterns, vectors_along

MAX_ROUNDS = 12
MOST_STEPS = 400
_SHIFTS = np.logspace(-12, 1, 27)


def sequential_rademacher(x: Any, y: Any, c: Any, p: Any, *, tolerance: float = 1e-9) -> Measurement:
    """E sup_f sum_t s_t ||f x_t - y_t||^2 over operators of Schatten p-norm at most c: a sum, with no absolute value.

    `x` and `y` each hold one vector a row, or are a `Tree`. The targets lie in an infinite-dimensional space, so f may
    also map into directions that no target uses. The supremum is not concave. `.value` is attained by operators found
    by ascent, which stops when a step gains less than `tolerance`; `.high` comes from a dual bound, and is close to it
    for p >= 2.

    >>> round(sequential_rademacher([[1]], [[1]], c=1, p=2).value, 6)    # a loss of 4, or minus a loss of 0
    2.0
    """
    first, second, T = predictable_pair(x, y, ("x", "y"))
    c, p = float_radius(c), float_exponent(p)
    if T > MAX_ROUNDS:
        raise InputError(f"{T} rounds need 2^{T} optimisations; the most is {MAX_ROUNDS} rounds. Use a shorter tree.")
    signs = sign_patterns(T)
    inputs, targets = (in_own_span(vectors_along(part, signs)) for part in (first, second))
    targets = np.pad(targets, ((0, 0), (0, 0), (0, max(0, inputs.shape[2] - targets.shape[2]))))
    # With f = c*g the sum is tr(g A g^T) + 2<g, B> over the unit ball, plus a term of mean 0.
    signed = inputs * signs[:, :, None]
    A, B = c**2 * signed.swapaxes(1, 2) @ inputs, -c * targets.swapaxes(1, 2) @ signed
    scale = float(max(np.abs(A).max(), np.abs(B).max())) or 1.0
    A, B = A / scale, B / scale
    operators, attained = _ascend(A, B, p, tolerance)
    value, high = scale * float(attained.mean()), scale * float(np.maximum(_dual_bound(A, B, operators, p), attained).mean())
    slack = 1e-12 * scale
    return Measurement(value, value - slack, high + slack, Evidence.FLOATING, method=f"all 2^{T} paths, by ascent and duality")


def _objective(A: np.ndarray, B: np.ndarray, g: np.ndarray) -> np.ndarray:
    return (g * (g @ A + 2 * B)).sum(axis=(-2, -1))


def _ascend(A: np.ndarray, B: np.ndarray, p: float, tolerance: float) -> tuple[np.ndarray, np.ndarray]:
    """Projected gradient ascent for all paths at once. Only the concave part limits the step, so no step goes down."""
    curvatures, axes = np.linalg.eigh(A)
    step = 1 / np.maximum(-curvatures[:, 0], 0.02)[:, None, None]
    # The noise breaks symmetries that would hold the ascent at a saddle.
    noise = np.random.default_rng(0).standard_normal(B.shape[1:])
    starts = [B + 0.05 * noise]
    if p < 2:  # Here there are local maxima, and the best is often of rank one, along A's top eigenvector.
        top = axes[:, :, -1:]
        starts.append(100 * (B + 0.01 * noise) @ top @ top.swapaxes(1, 2))
    best, highest = np.zeros_like(B), np.zeros(len(B))
    for start in starts:
        g = projections(start, 1, p)
        values, moving = _objective(A, B, g), np.arange(len(B))
        for _ in range(MOST_STEPS):
            a, b = A[moving], B[moving]
            g[moving] = projections(g[moving] + step[moving] * (g[moving] @ a + b), 1, p)
            before, values[moving] = values[moving], _objective(a, b, g[moving])
            moving = moving[values[moving] - before > tolerance]
            if not len(moving):
                break
        best, highest = np.where((values > highest)[:, None, None], g, best), np.maximum(values, highest)
    return best, highest


def _dual_bound(A: np.ndarray, B: np.ndarray, g: np.ndarray, p: float) -> np.ndarray:
    """For M >= 0 with M > A, the objective is at most ||M||_r + tr(B (M - A)^-1 B^T), r being conjugate to max(p/2, 1).

    At a maximum the gradient is g M for such an M. That one is tried, plus multiples of the identity.
    """
    r, size = conjugate(max(p / 2, 1)), A.shape[1]
    gradient = g @ A + B
    if p == math.inf:
        multiplier = g.swapaxes(1, 2) @ gradient
        weights, axes = np.linalg.eigh(multiplier + multiplier.swapaxes(1, 2))
        weights = np.maximum(weights / 2, 0)
    else:
        squares, axes = np.linalg.eigh(g.swapaxes(1, 2) @ g)
        weights = np.maximum((g * gradient).sum(axis=(1, 2)), 0)[:, None] * np.clip(squares, 0, 1) ** (max(p, 2) / 2 - 1)
    room, directions = np.linalg.eigh((axes * weights[:, None, :]) @ axes.swapaxes(1, 2) - A)
    pulls = ((B @ directions) ** 2).sum(axis=1)
    shifts = np.maximum(-room[:, :1], 0) + size * _SHIFTS
    bounds = lp_norms(weights[:, None, :] + shifts[:, :, None], r) + (
        pulls[:, None, :] / (room[:, None, :] + shifts[:, :, None])
    ).sum(axis=2)
    by_hoelder = lp_norms(np.maximum(np.linalg.eigvalsh(A), 0), r) + 2 * schatten_norms(B, conjugate(p))
    return np.minimum(bounds.min(axis=1), by_hoelder)
