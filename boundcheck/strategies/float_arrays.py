"""Vectors and matrices, as float arrays. Their entries are drawn one by one, so that local search can move them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..measuring.arguments import float_radius, read_count
from ..terms import InputError
from .scalars import seeds, sizes

#: Entries below this share of the greatest allowed become 0, so that no product of a few of them underflows.
NEGLIGIBLE = 1e-7
#: Larger arrays come from a seed: drawing each entry would cost more than the test, and no climb could use them.
MOST_DRAWN_ENTRIES = 400
MOST_ENTRIES = 10**7


def draw_entries(draw: st.DrawFn, shape: tuple[int, ...], max_entry: float = 1.0, nonnegative: bool = False) -> np.ndarray:
    size, least = math.prod(shape), 0.0 if nonnegative else -max_entry
    if size > MOST_ENTRIES:
        raise InputError(f"an array of shape {shape} has over {MOST_ENTRIES} entries. Test smaller ones.")
    if size > MOST_DRAWN_ENTRIES:
        return np.random.default_rng(draw(seeds())).uniform(least, max_entry, shape)
    entry = st.floats(least, max_entry)
    entries = np.array([draw(entry) for _ in range(size)]).reshape(shape)
    entries[np.abs(entries) < NEGLIGIBLE * max_entry] = 0.0
    return entries


def _size_range(size: Any, min_size: int, max_size: int) -> st.SearchStrategy[int]:
    if size is not None:
        return sizes("size", size)
    least = read_count(min_size, "min_size")
    return st.integers(least, read_count(max_size, "max_size", least))


def vectors(
    max_size: int = 8, *, min_size: int = 1, size: Any = None, max_entry: float = 10, nonnegative: bool = False
) -> st.SearchStrategy[np.ndarray]:
    """Vectors of `min_size` to `max_size` entries, or of exactly `size`. The zero vector is among them.

    For two vectors of one varying length, give both `size=st.shared(st.integers(1, 8), key="n")`.
    """
    length, reach = _size_range(size, min_size, max_size), float_radius(max_entry, "max_entry")
    return st.composite(lambda draw: draw_entries(draw, (draw(length),), reach, nonnegative))()


def unit_vectors(max_size: int = 8, *, min_size: int = 1, size: Any = None) -> st.SearchStrategy[np.ndarray]:
    """Vectors of Euclidean norm 1."""
    return vectors(max_size, min_size=min_size, size=size, max_entry=1).map(normalised)


def normalised(rows: np.ndarray) -> np.ndarray:
    """Each row scaled to norm 1; a zero row becomes the first basis vector."""
    norms = np.linalg.norm(rows, axis=-1, keepdims=True)
    return np.where(norms > 0, rows / np.where(norms > 0, norms, 1), np.eye(1, rows.shape[-1])[0])


def in_unit_ball(rows: np.ndarray) -> np.ndarray:
    """Each row that is longer than 1 scaled to norm 1."""
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1)


def _shapes(shape: Any, max_size: int) -> st.SearchStrategy[tuple[int, int]]:
    if shape is None:
        side = _size_range(None, 1, max_size)
        return st.tuples(side, side)
    if isinstance(shape, st.SearchStrategy):
        return shape.flatmap(lambda drawn: _shapes(drawn, max_size))
    if not isinstance(shape, tuple | list) or len(shape) != 2:
        raise InputError(f"shape must be a pair (rows, columns), not {shape!r:.40}.")
    return st.tuples(sizes("the number of rows", shape[0]), sizes("the number of columns", shape[1]))


def matrices(
    shape: Any = None, *, max_size: int = 4, rank: int | None = None, max_entry: float = 10, nonnegative: bool = False
) -> st.SearchStrategy[np.ndarray]:
    """Matrices of `shape`, or of up to `max_size` rows and columns. With `rank`, of at most that rank."""
    shapes, reach = _shapes(shape, max_size), float_radius(max_entry, "max_entry")
    inner = None if rank is None else read_count(rank, "rank")

    @st.composite
    def matrix(draw: st.DrawFn) -> np.ndarray:
        rows, columns = draw(shapes)
        if inner is None:
            return draw_entries(draw, (rows, columns), reach, nonnegative)
        left = draw_entries(draw, (rows, inner), reach / inner, nonnegative)
        return left @ draw_entries(draw, (inner, columns), 1.0, nonnegative)

    return matrix()


def unit_rows(shape: Any = None, *, max_size: int = 4) -> st.SearchStrategy[np.ndarray]:
    """Matrices whose rows have norm 1. Parallel rows and orthonormal ones both come up."""
    return matrices(shape, max_size=max_size, max_entry=1).map(normalised)


def _draw_triangle(draw: st.DrawFn, size: int, max_entry: float) -> np.ndarray:
    lower = np.zeros((size, size))
    lower[np.tril_indices(size)] = draw_entries(draw, (size * (size + 1) // 2,), max_entry)
    return lower


def symmetric_matrices(size: Any = None, *, max_size: int = 4, max_entry: float = 10) -> st.SearchStrategy[np.ndarray]:
    """Symmetric matrices of `size` rows, or of up to `max_size`."""
    side, reach = _size_range(size, 1, max_size), float_radius(max_entry, "max_entry")
    return st.composite(lambda draw: _draw_triangle(draw, draw(side), reach))().map(lambda lower: lower + np.tril(lower, -1).T)


def positive_definite_matrices(
    size: Any = None, *, max_size: int = 4, min_eigenvalue: float = 0.01
) -> st.SearchStrategy[np.ndarray]:
    """L L^T + min_eigenvalue*I, for triangular L with entries up to 3. With `min_eigenvalue=0` they are semidefinite."""
    side = _size_range(size, 1, max_size)
    shift = 0.0 if min_eigenvalue == 0 else float_radius(min_eigenvalue, "min_eigenvalue")
    factors = st.composite(lambda draw: _draw_triangle(draw, draw(side), 3.0))()
    return factors.map(lambda lower: lower @ lower.T + shift * np.eye(len(lower)))


def orthogonal_matrices(size: Any = None, *, max_size: int = 4) -> st.SearchStrategy[np.ndarray]:
    """Rotations and reflections: the Q of a matrix's QR decomposition, with R's diagonal made nonnegative."""

    def orthogonalised(matrix: np.ndarray) -> np.ndarray:
        basis, triangle = np.linalg.qr(matrix)
        return basis * np.where(np.diag(triangle) < 0, -1.0, 1.0) + 0.0

    side = _size_range(size, 1, max_size)
    return st.composite(lambda draw: draw_entries(draw, (draw(side),) * 2))().map(orthogonalised)
