"""Kernel integral operators as matrices, by quadrature."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..measuring.arguments import read_count, read_rows
from ..measuring.arrays import as_array
from ..terms import InputError

MAX_NODES = 4000


class Quadrature:
    """Nodes r_i with weights mu_i, standing for a measure mu. Every value is multiplied by sqrt(mu_i).

    Euclidean norms of vectors are then L2 norms of functions, a matrix's Frobenius norm is its kernel's L2 norm, and its
    singular values approach the integral operator's.

    >>> grid = Quadrature.gauss(100)
    >>> round(float(np.trace(grid.operator(min))), 9)    # the covariance of Brownian motion has trace 1/2
    0.5
    """

    def __init__(self, nodes: ArrayLike, weights: ArrayLike) -> None:
        points, masses = read_rows(nodes, "nodes"), read_rows(weights, "weights")
        if masses.shape != (len(points), 1) or (masses < 0).any():
            raise InputError(f"weights must be {len(points)} nonnegative numbers, one for each node.")
        _check_size(len(points))
        self.nodes, self.weights = points[:, 0] if points.shape[1] == 1 else points, masses[:, 0]

    @classmethod
    def gauss(cls, size: int, start: float = 0, end: float = 1) -> Quadrature:
        """Gauss-Legendre nodes for Lebesgue measure on [start, end]: exact for polynomials of degree below 2*size."""
        from scipy.special import roots_legendre

        size = read_count(size, "size")
        _check_size(size)
        if not -math.inf < start < end < math.inf:
            raise InputError(f"the interval needs finite ends with start < end, not {start} and {end}.")
        nodes, weights = roots_legendre(size)
        return cls(start + (end - start) * (nodes + 1) / 2, (end - start) * weights / 2)

    def vector(self, function: Callable[[Any], Any]) -> np.ndarray:
        """A function of one node, as a vector."""
        values = as_array([[function(r)] for r in self.nodes], "the function's values at the nodes")
        return np.sqrt(self.weights) * values[:, 0]

    def operator(self, kernel: Callable[[Any, Any], Any]) -> np.ndarray:
        """The matrix of v -> the integral of kernel(r, s) v(s) dmu(s). The kernel is called on one pair of nodes at a time."""
        values = as_array([[_number(kernel(r, s)) for s in self.nodes] for r in self.nodes], "the kernel's values at the nodes")
        roots = np.sqrt(self.weights)
        return roots[:, None] * values * roots


def _number(value: Any) -> Any:
    """An indicator such as s <= r counts as 0 or 1."""
    return float(value) if isinstance(value, bool | np.bool_) else value


def _check_size(size: int) -> None:
    if size > MAX_NODES:
        raise InputError(f"{size} nodes make a matrix of {size**2} entries; the most is {MAX_NODES} nodes.")
