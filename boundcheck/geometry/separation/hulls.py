"""One labeling, in floats: the nearest points of its two hulls, a separating functional, and what these two prove.

Weights a_i >= 0 with sum 1, half on each class if hyperplanes are affine, give z = sum of a_i*y_i*x_i, and the margin
is at most norm_p(z). A functional gives a margin that is attained. Solvers propose both; `enclose` allows for rounding.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ...workers.progress import Progress
from ..cloud import EPS, Cloud
from ..lp_norms import dual_vectors, norm_above, norms
from .programs import conic_program, linear_program

#: How heavily least squares holds the two classes to the same weight.
_BALANCE = 1e4
_CLOSE_ENOUGH = 1e-13
_FIRST_ROWS = 200


class Solution(NamedTuple):
    weights: np.ndarray
    functional: np.ndarray


def gap(values: np.ndarray, labels: np.ndarray, affine: bool) -> float:
    """The margin that a functional of norm 1 attains, from its values at the points."""
    return float((values[labels > 0].min() - values[labels < 0].max()) / 2 if affine else (values * labels).min())


def offset(values: np.ndarray, labels: np.ndarray, affine: bool) -> float:
    """What puts the hyperplane halfway between the classes."""
    return -float(values[labels > 0].min() + values[labels < 0].max()) / 2 if affine else 0.0


def solve(cloud: Cloud, rows: np.ndarray | slice, labels: np.ndarray) -> Solution:
    """Solve on a few points, add those that the answer gets wrong, and repeat. Affine labelings need both classes."""
    points, affine = cloud.unit[rows], cloud.affine
    if len(points) <= _FIRST_ROWS:
        return _solve_all(cloud, points, labels)
    functional = (balanced(np.ones(len(points)), labels, affine) * labels) @ points
    values = labels * (points @ functional)
    sides = [np.flatnonzero(labels == side) for side in (1, -1)]
    chosen = np.concatenate([side[np.argsort(values[side])[: _FIRST_ROWS // 4]] for side in sides])
    with Progress("finding the margin", 1) as progress:
        while True:
            found = _solve_all(cloud, points[chosen], labels[chosen])
            values = points @ found.functional
            values = labels * (values + offset(values[chosen], labels[chosen], affine))
            attained = values[chosen].min()
            wrong = np.flatnonzero(values < attained)
            if attained <= 0 or not len(wrong):
                break
            more = max(_FIRST_ROWS // 4, np.count_nonzero(found.weights) * (1 + (2 * len(wrong) > len(chosen))) // 2)
            chosen = np.concatenate([chosen, wrong[np.argsort(values[wrong])[:more]]])
            progress.advance(max(0.0, 1 - math.log(len(wrong)) / math.log(len(points)) - progress.done))
    weights = np.zeros(len(points))
    weights[chosen] = found.weights
    return Solution(weights, found.functional)


def _solve_all(cloud: Cloud, points: np.ndarray, labels: np.ndarray) -> Solution:
    p, affine = cloud.p, cloud.affine
    if p.is_euclidean:
        return _least_squares(points, labels, affine)
    # Within rounding of p = 1 or oo the cones degenerate, and the linear program's answer is as good.
    flat = not 1 + 1e-9 < p.value < 1e9
    program = linear_program if flat else conic_program
    weights, functional = program(points * labels[:, None], labels if affine else None, p.value)
    dense = balanced(weights, labels, affine)
    sparse = balanced(np.where(dense > 1e-7 * dense.max(), dense, 0), labels, affine)
    weights = min(sparse, dense, key=lambda each: float(norms((each * labels) @ points, p.value)))
    if not flat:
        derived = dual_vectors((weights * labels) @ points, p.value)
        functional = max(functional, derived, key=lambda each: _attained(points, labels, each, p.dual.value, affine))
    return Solution(weights, functional)


def _attained(points: np.ndarray, labels: np.ndarray, functional: np.ndarray, q: float, affine: bool) -> float:
    return gap(points @ functional, labels, affine) / float(norms(functional, q)) if functional.any() else 0.0


def _least_squares(points: np.ndarray, labels: np.ndarray, affine: bool) -> Solution:
    """The nearest point of a hull is a nonnegative least squares problem (Lawson and Hanson's least distance).

    The row that balances the classes is a penalty on the offset. Moving the origin onto the hyperplane makes it exact.
    """
    from scipy.optimize import nnls

    target = np.zeros(points.shape[1] + 2)
    target[1] = 1
    for _ in range(3 if affine else 1):
        system = np.vstack([labels * (_BALANCE * affine), np.ones(len(points)), points.T * labels])
        try:
            weights = balanced(nnls(system, target, maxiter=30 * len(points) + 100)[0], labels, affine)
        except RuntimeError:
            weights = balanced(conic_program(points * labels[:, None], labels if affine else None, 2)[0], labels, affine)
        functional = (weights * labels) @ points
        length = math.sqrt(functional @ functional)
        if length < _CLOSE_ENOUGH / 100:
            break
        if _attained(points, labels, functional, 2, affine) < length * (1 - _CLOSE_ENOUGH):
            # A short z has lost digits in its direction. The equations of the supporting points have not.
            support, sides = points[weights > 0], labels[weights > 0].astype(float)
            refined = np.linalg.lstsq(support - affine * support.mean(axis=0), sides - affine * sides.mean())[0]
            functional = max(functional, refined, key=lambda each: _attained(points, labels, each, 2, affine))
        if _attained(points, labels, functional, 2, affine) >= length * (1 - _CLOSE_ENOUGH) - _CLOSE_ENOUGH / 10:
            break
        points = points - weights @ points
    return Solution(weights, functional)


def balanced(weights: np.ndarray, labels: np.ndarray, affine: bool) -> np.ndarray:
    """Any proposal, made into valid weights."""
    weights = np.where(np.isfinite(weights) & (weights > 0), weights, 0.0)
    for group in (labels > 0, labels < 0) if affine else (labels != 0,):
        mass = weights[group].sum()
        weights[group] = (weights[group] / mass if mass else 1 / group.sum()) / (1 + affine)
    return weights


def enclose(cloud: Cloud, rows: np.ndarray | slice, labels: np.ndarray, solution: Solution) -> tuple[float, float]:
    """Bounds on the exact margin, in the cloud's units.

    A float sum of k products errs by less than k*EPS/2 times the sum of their sizes, in any order. The rest of each
    allowance covers the few operations after it, and the weights' sums, which are 1 only up to rounding.
    """
    points, (weights, functional) = cloud.unit[rows], solution
    support = np.flatnonzero(weights)
    error = (2 * len(support) + 8) * EPS * cloud.reach + cloud.noise + 1e-300
    high = norm_above(np.abs((weights[support] * labels[support]) @ points[support]) + error, cloud.p)
    error = ((points.shape[1] + 8) * EPS * cloud.reach + cloud.noise) @ np.abs(functional) + 1e-300
    attained = gap(points @ functional, labels, cloud.affine) - float(error) * (1 + 1e-6)
    low = attained / norm_above(functional, cloud.p.dual) * (1 - 2 * EPS) if attained > 0 else 0.0
    if cloud.residual:
        # The squared margin is a least value of a^T K a over weights whose sizes add up to 1.
        low = math.sqrt(max(0.0, low * low * (1 - 4 * EPS) - cloud.residual)) * (1 - 2 * EPS)
        high = math.sqrt(high * high + cloud.residual) * (1 + 4 * EPS)
    return low, high
