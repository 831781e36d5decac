"""The largest t with signed_i.w + y_i*b >= t and norm_q(w) <= 1, by a solver. Its multipliers are the hulls' weights.

Each function returns (weights, functional). `labels` is None for hyperplanes through 0.
"""

from __future__ import annotations

import numpy as np


def _margin_rows(signed: np.ndarray, labels: np.ndarray | None) -> np.ndarray:
    """The constraints' coefficients of b, if there is one, and of t."""
    ones = np.ones((len(signed), 1))
    return ones if labels is None else np.hstack([-labels[:, None], ones])


def linear_program(signed: np.ndarray, labels: np.ndarray | None, p: float) -> tuple[np.ndarray, np.ndarray]:
    """For p = 1 or oo. The simplex method ends on a vertex, whose coordinates are simple if the data are."""
    from scipy.optimize import linprog

    size, dimension = signed.shape
    last = _margin_rows(signed, labels)
    # The functional is the difference of two parts in [0, 1].
    rows, limits = np.hstack([-signed, signed, last]), np.zeros(size)
    if p > 2:
        rows, limits = np.vstack([rows, np.arange(rows.shape[1]) < 2 * dimension]), np.append(limits, 1)
    cost = np.zeros(rows.shape[1])
    cost[-1] = -1
    bounds = [(0, 1)] * (2 * dimension) + [(None, None)] * last.shape[1]
    options = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10, "presolve": False}
    found = linprog(cost, rows, limits, bounds=bounds, method="highs-ds", options=options)
    if not found.success:
        return np.ones(size), np.zeros(dimension)
    return -found.ineqlin.marginals[:size], found.x[:dimension] - found.x[dimension : 2 * dimension]


def conic_program(signed: np.ndarray, labels: np.ndarray | None, p: float) -> tuple[np.ndarray, np.ndarray]:
    """For 1 < p < oo, with |w_j|^q <= r_j as power cones and the r_j adding up to at most 1."""
    import clarabel
    from scipy.sparse import csc_matrix

    size, dimension = signed.shape
    last = _margin_rows(signed, labels)
    # The variables are w, then b and t, then r.
    dense, axes = np.hstack([-signed, last]), np.arange(dimension)
    shares, cone_rows = dense.shape[1] + axes, size + 1 + 3 * axes
    at_rows, at_columns = np.nonzero(dense)
    entries = np.concatenate([dense[at_rows, at_columns], np.ones(dimension), -np.ones(2 * dimension)])
    at_rows = np.concatenate([at_rows, np.full(dimension, size), cone_rows, cone_rows + 2])
    matrix = csc_matrix((entries, (at_rows, np.concatenate([at_columns, shares, shares, axes]))))
    limits, cost = np.zeros(matrix.shape[0]), np.zeros(matrix.shape[1])
    limits[size] = limits[cone_rows + 1] = 1
    cost[dense.shape[1] - 1] = -1
    cones = [clarabel.NonnegativeConeT(size + 1), *[clarabel.PowerConeT(1 - 1 / p)] * dimension]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads = False, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-12
    settings.max_step_fraction = 0.9
    found = clarabel.DefaultSolver(csc_matrix((len(cost), len(cost))), cost, matrix, limits, cones, settings).solve()
    return np.array(found.z[:size]), np.nan_to_num(np.array(found.x[:dimension]), posinf=0, neginf=0)
