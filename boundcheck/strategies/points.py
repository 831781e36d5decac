"""Point sets, one point a row, with the extremal ones among them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from .. import geometry
from ..geometry.lp_norms import norms
from ..measuring.arguments import read_count, read_exponent, read_real
from ..numerics.digits import nearest_float
from .float_arrays import draw_entries
from .scalars import signs


def point_sets(
    max_size: int = 6, *, min_size: int = 1, max_dimension: int = 4, R: Any = 1, p: Any = 2
) -> st.SearchStrategy[np.ndarray]:
    """Float arrays of `min_size` to `max_size` points, in the ball of radius R in l_p up to rounding.

    Most are clouds, whose coordinates local search can move. Basis vectors and regular simplices come up too.
    """
    least, most_axes = read_count(min_size, "min_size"), read_count(max_dimension, "max_dimension")
    most, radius = read_count(max_size, "max_size", least), nearest_float(read_real(R, "R", strict=True))
    exponent = read_exponent(p).value

    @st.composite
    def points(draw: st.DrawFn) -> np.ndarray:
        size, kind = draw(st.integers(least, most)), draw(st.sampled_from(["cloud", "sphere", "sphere", "basis", "simplex"]))
        if kind == "basis" and size <= most_axes:
            return radius * np.eye(size)
        if kind == "simplex" and size - 1 <= most_axes:
            vertices = geometry.simplex(size).astype(float)
            return radius * vertices / norms(vertices, exponent).max()
        rows = draw_entries(draw, (size, draw(st.integers(1, most_axes))))
        lengths = norms(rows, exponent)[:, None]
        return radius * rows / (np.maximum(lengths, 1) if kind == "cloud" else np.where(lengths > 0, lengths, 1))

    return points()


def labeled_point_sets(
    max_size: int = 6, *, min_size: int = 2, separable: bool = False, **options: Any
) -> st.SearchStrategy[tuple[np.ndarray, np.ndarray]]:
    """Pairs (points, labels) with both classes, from `point_sets(**options)`. If `separable`, their margin is positive."""
    clouds = point_sets(max_size, min_size=read_count(min_size, "min_size", 2), **options)

    @st.composite
    def labeled(draw: st.DrawFn) -> tuple[np.ndarray, np.ndarray]:
        points = draw(clouds)
        if not separable:
            return points, draw(signs(len(points))).astype(int)
        heights = points @ draw_entries(draw, (points.shape[1],))
        cut = np.sort(heights)[draw(st.integers(0, len(points) - 2))]
        labels = np.where(heights > cut, 1, -1)
        clear = heights[labels > 0].min(initial=math.inf) - cut > 1e-9 * np.abs(points).max()
        return points, labels if clear else np.ones_like(labels)

    return labeled().filter(lambda pair: len(set(pair[1])) == 2)


def extremal_point_sets(max_size: int = 6, *, min_size: int = 2, R: Any = 1) -> st.SearchStrategy[np.ndarray]:
    """Regular simplices and basis vectors of norm R, exactly, as arrays of SymPy numbers."""
    least = read_count(min_size, "min_size")
    families = st.sampled_from([geometry.simplex, geometry.basis])
    radius = read_real(R, "R", strict=True)
    return st.builds(
        lambda family, size: family(size, radius), families, st.integers(least, read_count(max_size, "max_size", least))
    )
