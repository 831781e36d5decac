"""Spectral embeddings of a weighted graph, from its random walk P = D^(-1) W."""

from __future__ import annotations

from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from ..measuring.arguments import read_count, read_real
from ..measuring.arrays import as_array, as_numbers, check_size
from ..measuring.from_exact import as_fmpq, as_term, measured_term
from ..numerics.digits import nearest_float
from ..results import Evidence, Measurement
from ..terms import InputError

#: The most vertices for which all eigenfunctions are computed.
MAX_DENSE = 5000
#: A component up to this size is solved densely, whatever is asked for.
_SMALL = 500
_MAX_EXACT, _MAX_EXACT_STEPS = 64, 32
_ROUNDING = 1e-12


def diffusion_map(graph: Any, k: Any = 1, *, normalisation: str = "sum", components: int | None = None) -> np.ndarray:
    """One row for each vertex v: (lambda_1^k f_1(v), lambda_2^k f_2(v), ...), with the eigenvalues of P falling from 1.

    `graph` is a symmetric matrix of weights, dense or SciPy sparse. Each eigenfunction has sum of f(v)^2 = 1, or with
    `normalisation="mean"` has mean of f(v)^2 = 1. `components` keeps only the first so many, which a large sparse graph
    needs. The constant eigenfunction is kept.

    >>> triangle = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]   # eigenvalues 1, -1/2, -1/2
    >>> (diffusion_map(triangle, normalisation="mean") ** 2).sum(axis=1).round(12)
    array([1.5, 1.5, 1.5])
    """
    steps, weights = nearest_float(read_real(k, "k")), _read_graph(graph)
    size = weights.shape[0]
    scale = _mean_square(normalisation, size) ** 0.5
    values, functions = _eigenfunctions(weights, size if components is None else read_count(components, "components", most=size))
    if not steps.is_integer() and values[-1] < 0:
        raise InputError(
            f"the walk has the eigenvalue {values[-1]:.6g}, which has no real power k = {steps:g}. "
            "Use a whole k, fewer components, or add loops to make the walk lazy."
        )
    return functions * (values**steps * scale)


def laplacian_eigenmap(graph: Any, *, normalisation: str = "sum", components: int | None = None) -> np.ndarray:
    """`diffusion_map` at k = 0: the eigenfunctions of the Laplacian I - P, by rising eigenvalue.

    >>> laplacian_eigenmap([[0, 1], [1, 0]], normalisation="mean").round(12)
    array([[ 1.,  1.],
           [ 1., -1.]])
    """
    return diffusion_map(graph, 0, normalisation=normalisation, components=components)


def diffusion_moment(graph: Any, k: Any = 1, *, normalisation: str = "sum") -> Measurement:
    """The mean squared norm of the rows of `diffusion_map`. It is exact for a small graph and a whole k.

    Under "mean" it is the trace of P^(2k), which can reach the number of vertices. Under "sum" it is that over their number.

    >>> diffusion_moment([[0, 1], [1, 0]], k=3, normalisation="mean")
    2 (rigorous)
    """
    steps, size = read_real(k, "k"), _read_graph(graph).shape[0]
    share = fmpq(_mean_square(normalisation, size), size)
    if size <= _MAX_EXACT and steps.op == "num" and steps.value.denominator == 1 and steps.value <= _MAX_EXACT_STEPS:
        numbers = as_numbers(graph, "graph")
        rows = [numbers.terms(row) for row in range(size)]
        if all(entry.op == "num" and len(str(entry)) < 12 for row in rows for entry in row):
            weights = [[as_fmpq(entry.value) for entry in row] for row in rows]
            walk = fmpq_mat([[entry / degree for entry in row] for row, degree in zip(weights, map(sum, weights), strict=True)])
            returns = walk ** (2 * int(steps.value))
            return measured_term(as_term(sum(returns[v, v] for v in range(size)) * share), "the trace of a power of the walk")
    value = float(np.square(diffusion_map(graph, k, normalisation=normalisation)).sum() / size)
    error = value * _ROUNDING * (1 + nearest_float(steps))
    return Measurement(value, value - error, value + error, Evidence.FLOATING, method="the eigenfunctions, in floats")


def _mean_square(normalisation: str, size: int) -> int:
    if normalisation not in ("sum", "mean"):
        raise InputError(f'normalisation must be "sum" or "mean", for the one of f(v)^2 that is 1, not {normalisation!r:.40}.')
    return 1 if normalisation == "sum" else size


def _read_graph(graph: Any) -> Any:
    """The weights as a sparse matrix, scaled to at most 1."""
    from scipy import sparse

    if sparse.issparse(graph) and (graph.ndim != 2 or graph.dtype.kind not in "biuf"):
        raise InputError(f"graph must be a matrix of real weights, not {graph!r:.80}.")
    weights = sparse.csr_array(graph if sparse.issparse(graph) else as_array(graph, "graph"), dtype=float, copy=True)
    if weights.shape[0] != weights.shape[1] or not weights.shape[0]:
        raise InputError(f"graph must be a square matrix of weights, but its shape is {weights.shape}. An edge list is not one.")
    weights.eliminate_zeros()
    entries = weights.tocoo()
    if len(bad := np.flatnonzero(~(np.isfinite(entries.data) & (entries.data > 0)))):
        place = f"row {entries.row[bad[0]]}, column {entries.col[bad[0]]}"
        raise InputError(f"graph: {place} is {entries.data[bad[0]]:g}. Weights must be finite and at least 0.")
    if len(isolated := np.flatnonzero(np.diff(weights.indptr) == 0)):
        raise InputError(f"graph: row {isolated[0]} has no edge, so the walk is undefined there. Drop the vertex, or add a loop.")
    weights = weights / weights.data.max()
    asymmetry = abs(weights - weights.T).tocoo()
    if asymmetry.nnz and asymmetry.data.max() > _ROUNDING:
        row, column = asymmetry.row[asymmetry.data.argmax()], asymmetry.col[asymmetry.data.argmax()]
        raise InputError(f"graph: row {row}, column {column} differs from row {column}, column {row}. Use W + W.T.")
    return weights


def _eigenfunctions(weights: Any, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues of P, falling, and eigenfunctions of norm 1 whose first large entry is positive."""
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    size = weights.shape[0]
    if count > MAX_DENSE:
        raise InputError(f"{count:,} eigenfunctions are too many; the limit is {MAX_DENSE:,}. Ask for fewer with components=.")
    check_size((size, count), "the embedding")
    roots = 1 / np.sqrt(weights.sum(axis=1))
    symmetric = (sparse.diags_array(roots) @ weights @ sparse.diags_array(roots)).tocsr()
    # Lanczos's method can miss copies of a repeated eigenvalue, and each component has its own copy of 1.
    parts = connected_components(weights, directed=False)[1] if size > _SMALL else np.zeros(size, dtype=int)
    found = []
    for members in np.split(np.argsort(parts, kind="stable"), np.cumsum(np.bincount(parts))[:-1]):
        values, vectors = _largest(symmetric[members][:, members], min(count, len(members)))
        found += [(value, members, vector) for value, vector in zip(values, vectors.T, strict=True)]
    found = sorted(found, key=lambda each: -each[0])[:count]
    functions = np.zeros((size, count))
    for column, (_, members, vector) in enumerate(found):
        function = vector * roots[members]
        leading = function[np.argmax(np.abs(function) > np.abs(function).max() / 2)]
        functions[members, column] = function / np.copysign(np.linalg.norm(function), leading)
    values = np.clip([value for value, _, _ in found], -1, 1)
    return np.where(np.abs(values) < _ROUNDING, 0, values), functions


def _largest(symmetric: Any, count: int) -> tuple[np.ndarray, np.ndarray]:
    from scipy.sparse.linalg import ArpackNoConvergence, eigsh

    size = symmetric.shape[0]
    if size <= _SMALL or (size <= MAX_DENSE and count > size // 20):
        values, vectors = np.linalg.eigh(symmetric.toarray())
        return values[-count:], vectors[:, -count:]
    start = np.random.default_rng(0).standard_normal(size)
    try:
        return eigsh(symmetric, count, which="LA", v0=start, ncv=min(size, 2 * count + 40), maxiter=100)
    except ArpackNoConvergence:
        # The eigenvalues crowd near 1, as on a long path. Such graphs have small separators, so they factor cheaply.
        return eigsh(symmetric.tocsc(), count, sigma=1 + 1e-9, v0=start)
