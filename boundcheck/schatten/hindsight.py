"""The best fixed operator on a stream, with a duality gap that shows how good it is."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..measuring.arguments import float_exponent, float_radius, read_stream
from ..results import Evidence, Measurement
from .norms import conjugate, projections, schatten_norms

#: The search ends when the duality gap is this share of the loss of predicting 0.
GAP = 1e-11
MOST_STEPS = 5000
_STEPS_BETWEEN_CHECKS = 5
ROUNDING = 16 * float(np.finfo(float).eps)


def best_in_hindsight(xs: ArrayLike, ys: ArrayLike, c: Any, p: Any) -> Measurement:
    """The least of sum_t ||f x_t - y_t||^2 over operators f of Schatten p-norm at most c.

    `.operator` attains `.value`. `.low` comes from the dual problem, so `.gap` bounds the error however the search went.
    A step costs one SVD, of a size that is at most the number of rounds and both dimensions.

    >>> best = best_in_hindsight(np.eye(4), np.eye(4), c=1, p=1)    # the trace 1 is spread evenly
    >>> round(best.value, 9), best.operator.diagonal().round(9).tolist()
    (2.25, [0.25, 0.25, 0.25, 0.25])
    """
    inputs, targets = read_stream(xs, ys)
    c, p = float_radius(c), float_exponent(p)
    # In the singular bases of the inputs the loss is a constant plus ||f*scales - goal||^2, with `scales` acting on columns.
    rounds, scales, directions = np.linalg.svd(inputs, full_matrices=False)
    kept = scales > scales[0] * ROUNDING
    operator, gap, neglected = np.zeros((targets.shape[1], inputs.shape[1])), 0.0, 0.0
    total = float((targets**2).sum())
    if kept.any() and total > 0:
        outputs, goal = np.linalg.qr(targets.T @ rounds[:, kept])
        size = total**0.5
        reduced, gap = _least_squares(scales[kept] / scales[0], goal / size, c * scales[0] / size, p)
        operator, gap = outputs @ reduced @ directions[kept] * (size / scales[0]), gap * total
        neglected = 2 * c * size * float(scales[~kept].sum())
    value = float(((inputs @ operator.T - targets) ** 2).sum())
    low = max(0.0, value - gap - neglected - ROUNDING * total)
    details = {"operator": operator, "gap": value - low}
    return Measurement(value, low, value + ROUNDING * total, Evidence.FLOATING, method="ADMM with a duality gap", details=details)


def _least_squares(scales: np.ndarray, goal: np.ndarray, c: float, p: float) -> tuple[np.ndarray, float]:
    """The f of the ball that minimises ||f*scales - goal||^2, and how far above the minimum it may be.

    ADMM solves the quadratic exactly at each step, so ill-conditioned inputs slow it far less than gradient descent.
    """
    free = goal / scales
    if schatten_norms(free, p) <= c:
        return free, 0.0
    q = conjugate(p)

    def dual(multiplier: np.ndarray) -> float:
        return float((multiplier * (free - multiplier / (4 * scales**2))).sum() - c * schatten_norms(multiplier, q))

    # The gradient at 0 sets the first penalty: it is about the multiplier's size over the ball's.
    penalty = float(np.sqrt((scales**2).mean()) * max(scales[0] / 10, float(np.linalg.norm(goal)) / c / 2))
    best = inside = projections(free if scales[-1] > scales[0] / 2 else goal * scales / (scales**2 + penalty), c, p)
    push = -(inside * scales - goal) * scales / penalty
    high, low = np.inf, 0.0
    for step in range(0, MOST_STEPS, _STEPS_BETWEEN_CHECKS):
        residual = inside * scales - goal
        loss, gradient = float((residual**2).sum()), 2 * residual * scales
        if loss < high:
            best, high = inside, loss
        low = max(low, loss - float((gradient * inside).sum() + c * schatten_norms(gradient, q)), dual(2 * penalty * push))
        if high - low <= GAP:
            break
        for _ in range(_STEPS_BETWEEN_CHECKS):
            before, unbounded = inside, (goal * scales + penalty * (inside - push)) / (scales**2 + penalty)
            inside = projections(unbounded + push, c, p)
            push = push + unbounded - inside
        if step < MOST_STEPS // 2:
            change = _rebalancing(unbounded - inside, inside, inside - before, push)
            penalty, push = penalty * change, push / change
    return best, max(0.0, high - low)


def _rebalancing(infeasibility: np.ndarray, point: np.ndarray, move: np.ndarray, push: np.ndarray) -> float:
    """The factor on the penalty that keeps the relative primal and dual residuals alike."""
    primal, size, dual, force = (float(np.linalg.norm(part)) + 1e-100 for part in (infeasibility, point, move, push))
    imbalance = (primal / size) / (dual / force)
    return 1.0 if 0.2 < imbalance < 5 else float(np.clip(imbalance**0.5, 0.2, 5))
