"""The margin of one labeling."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..measuring.arguments import read_labels
from ..measuring.from_exact import measured_formula
from ..results import Evidence, Measurement
from ..terms import ZERO, Term
from .cloud import TINY, Cloud
from .lp_norms import norms
from .separation.exact_margin import hulls_meet, optimum
from .separation.hulls import Solution, enclose, offset, solve

#: Up to this many coordinates in all, the margin is also sought exactly.
_SMALL = 1500


def margin(points: Any, labels: Any, p: Any = 2, *, affine: bool = True, gram: bool = False) -> Measurement:
    """The largest distance in l_p that a hyperplane can keep from both classes: half the distance between their hulls.

    It is 0 if the hulls meet, and infinite if there is one class. With `affine=False` the hyperplane passes through 0.
    With `gram=True`, `points` is the matrix of their inner products, as a kernel gives it.

    `.low` is attained by the hyperplane `.functional @ x + .offset = 0`, whose functional has dual norm 1. `.high` is
    half the distance between `.hull_points`, one of each class, which `.weights` combines from the rows. For a Gram
    matrix `.coefficients` gives the functional as a combination of the points. Small cases also have `.exact`.

    >>> margin([[2, 0], [1, 2], [-1, 1], [0, -2]], [1, 1, -1, -1])
    sqrt(5)/2 = 1.118033988749895 (rigorous)
    >>> margin([[1, 0], [0, 1]], [1, -1], p=1).exact
    1
    """
    cloud = Cloud.read(points, p, affine, gram)
    return margin_of(cloud, read_labels(labels, len(cloud)))


def margin_of(cloud: Cloud, labels: np.ndarray, *, exactly: bool = True) -> Measurement:
    if cloud.affine and len(set(labels.tolist())) == 1:
        level = {"functional": np.zeros(cloud.unit.shape[1]), "offset": math.inf * labels[0]}
        return Measurement(math.inf, math.inf, math.inf, Evidence.RIGOROUS, method="one class", details=level)
    solution = solve(cloud, slice(None), labels)
    low, high = enclose(cloud, slice(None), labels, solution)
    details = _witnesses(cloud, labels, solution)
    if exactly and (term := _exact_margin(cloud, labels, solution, low)) is not None:
        return measured_formula(term, "exact nearest points of the hulls", **details)
    nearest = float(norms((solution.weights * labels) @ cloud.unit, cloud.p.value))
    value = cloud.from_unit(min(max(nearest, low), high)) if low else 0.0
    low, high = max(0.0, min(cloud.from_unit(low), np.finfo(float).max) - TINY), cloud.from_unit(high) + TINY
    return Measurement(value, low, high, cloud.evidence, method="a functional and a pair of hull points", details=details)


def _exact_margin(cloud: Cloud, labels: np.ndarray, solution: Solution, low: float) -> Term | None:
    rows = np.arange(len(cloud))
    if not low and hulls_meet(cloud, rows, labels, solution.weights):
        return ZERO
    found = optimum(cloud, rows, labels, solution) if cloud.numbers.floats.size <= _SMALL else None
    return None if found is None else found.margin


def _witnesses(cloud: Cloud, labels: np.ndarray, solution: Solution) -> dict[str, Any]:
    weights = solution.weights * (1 + cloud.affine)
    found: dict[str, Any] = {"weights": weights, "support": np.flatnonzero(weights)}
    if cloud.gram:
        signed = weights * labels
        values = cloud.numbers.floats @ signed
        length = math.sqrt(max(0.0, signed @ values)) or 1.0
        return found | {"coefficients": signed / length, "offset": offset(values / length, labels, cloud.affine)}
    points = cloud.numbers.floats
    functional = solution.functional / (norms(solution.functional, cloud.p.dual.value) or 1)
    if cloud.affine:
        ends = (weights * (labels > 0)) @ points, (weights * (labels < 0)) @ points
    else:
        # Through 0, each point stands with its mirror image in the other class.
        ends = (weights * labels) @ points, -(weights * labels) @ points
    return found | {"functional": functional, "offset": offset(points @ functional, labels, cloud.affine), "hull_points": ends}
