import math
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog, minimize


def plain_margin(points, labels, p=2, affine=True):
    """The least norm of a combination of the signed points, by general solvers that share no code with the library."""
    points, labels = np.asarray(points, dtype=float), np.asarray(labels)
    if affine and len(set(labels)) == 1:
        return math.inf
    (size, dimension), signed = points.shape, points * labels[:, None]
    rows, totals = (np.array([labels > 0, labels < 0], float), [0.5, 0.5]) if affine else (np.ones((1, size)), [1.0])
    if p in (1, math.inf):
        caps = np.eye(dimension) if p == 1 else np.ones((dimension, 1))
        cost, padding = np.append(np.zeros(size), np.ones(caps.shape[1])), np.zeros((len(rows), caps.shape[1]))
        above = np.block([[signed.T, -caps], [-signed.T, -caps]])
        return linprog(cost, above, np.zeros(len(above)), np.hstack([rows, padding]), totals).fun
    found = minimize(
        lambda a: (np.abs(a @ signed) ** p).sum(),
        (rows / rows.sum(axis=1, keepdims=True)).T @ totals,
        jac=lambda a: p * signed @ (np.sign(a @ signed) * np.abs(a @ signed) ** (p - 1)),
        bounds=[(0, 1)] * size,
        constraints={"type": "eq", "fun": lambda a: rows @ a - totals, "jac": lambda a: rows},
        method="SLSQP",
        options={"ftol": 1e-16, "maxiter": 500},
    )
    return found.fun ** (1 / p)


@pytest.fixture
def oracle_margin():
    return plain_margin


@pytest.fixture
def oracle_margins():
    """The margins of the labelings whose first label is +1."""
    return lambda points, *options: np.array(
        [plain_margin(points, (1, *rest), *options) for rest in product((1, -1), repeat=len(points) - 1)]
    )


@pytest.fixture(autouse=True)
def numpy_alone(monkeypatch):
    monkeypatch.setenv("BOUNDCHECK_NUMBA", "0")
