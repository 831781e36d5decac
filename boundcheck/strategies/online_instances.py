"""Streams for online learners, and predictable trees."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..measuring.arguments import float_radius, read_count
from ..schatten import Stream, Tree, block_stream, repeated_input_stream
from ..schatten.trees import MAX_DEPTH
from ..terms import InputError
from .float_arrays import draw_entries, in_unit_ball
from .scalars import signs, sizes


def streams(max_rounds: int = 8, *, min_rounds: int = 1, max_dimension: int = 4, c: float = 1) -> st.SearchStrategy[Stream]:
    """Pairs (xs, ys), a round a row, with ||x|| <= 1 and ||y|| <= c.

    One in four is an adversary's stream of basis vectors and signs, which may have as many dimensions as rounds.
    """
    least, scale = read_count(min_rounds, "min_rounds"), float_radius(c)
    rounds, dimensions = (
        st.integers(least, read_count(max_rounds, "max_rounds", least)),
        st.integers(1, read_count(max_dimension, "max_dimension")),
    )

    @st.composite
    def stream(draw: st.DrawFn) -> Stream:
        T = draw(rounds)
        if draw(st.integers(0, 3)) < 3:
            shapes = [(T, draw(dimensions)) for _ in "xy"]
            xs, ys = (in_unit_ball(draw_entries(draw, shape)) for shape in shapes)
            return Stream(xs, scale * ys)
        family = draw(st.sampled_from([block_stream, repeated_input_stream]))
        return family(T, draw(st.integers(1, T)), c=scale, signs=draw(signs(T)))

    return stream()


def trees(
    depth: Any = None, dimension: Any = None, *, max_depth: int = 4, max_dimension: int = 3, c: float = 1
) -> st.SearchStrategy[Tree]:
    """Predictable trees of vectors of norm at most c: each round's vector depends on the earlier signs.

    For two trees of one varying depth, give both `depth=st.shared(st.integers(1, 4), key="T")`.
    """
    depths = st.integers(1, read_count(max_depth, "max_depth")) if depth is None else sizes("depth", depth)
    dimensions = (
        st.integers(1, read_count(max_dimension, "max_dimension")) if dimension is None else sizes("dimension", dimension)
    )
    scale = float_radius(c)

    @st.composite
    def tree(draw: st.DrawFn) -> Tree:
        levels = draw(depths)
        if levels > MAX_DEPTH:
            raise InputError(f"a tree of depth {levels} has too many nodes; the greatest depth is {MAX_DEPTH}.")
        nodes: np.ndarray = draw_entries(draw, (2**levels - 1, draw(dimensions)))
        return Tree(scale * in_unit_ball(nodes))

    return tree()
