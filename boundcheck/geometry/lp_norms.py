"""l_p norms in floats, safe from overflow, and their dual vectors."""

from __future__ import annotations

import math

import numpy as np
from flint import arb

from ..kernel.records.interval import precision
from ..measuring.arguments import Exponent
from ..measuring.from_exact import as_ball, float_above
from .cloud import EPS


def norms(vectors: np.ndarray, p: float, axis: int = -1) -> np.ndarray:
    sizes = np.abs(vectors)
    if p == 1:
        return sizes.sum(axis=axis)
    largest = sizes.max(axis=axis, keepdims=True)
    if p != math.inf:
        sizes /= np.where(largest > 0, largest, 1)
        largest = largest * (sizes**p).sum(axis=axis, keepdims=True) ** (1 / p)
    return largest.squeeze(axis)


def dual_vectors(vectors: np.ndarray, p: float) -> np.ndarray:
    """For each z a w with w.z = norm_q(w) * norm_p(z), whose largest entry has size 1. p is finite."""
    sizes = np.abs(vectors)
    largest = sizes.max(axis=-1, keepdims=True)
    return np.sign(vectors) * (sizes / np.where(largest > 0, largest, 1)) ** (p - 1)


def norm_above(vector: np.ndarray, p: Exponent) -> float:
    """A float that is certainly at least the norm. NumPy promises no accuracy for powers, so Arb takes those."""
    if p.is_polyhedral or p.is_euclidean:
        return float(norms(vector, p.value)) * (1 + (len(vector) + 4) * EPS)
    if p.value > 1e12:
        # In dimension d the norm is at most d^(1/p) times the largest entry, and log(d) < 20.
        return float(np.abs(vector).max()) * (1 + 40 / p.value + 4 * EPS)
    with precision():
        power = as_ball(p.term)
        powers = [arb(abs(entry)) ** power for entry in vector.tolist() if entry]
        return float_above(sum(powers) ** (1 / power)) if powers else 0.0
