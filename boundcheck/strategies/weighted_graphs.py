"""Graphs, as symmetric matrices of weights."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..geometry.graphs import MAX_DENSE
from ..measuring.arguments import read_count
from .float_arrays import draw_entries

#: Whether vertices i < j of n are joined.
_FAMILIES: dict[str, Callable[[Any, Any, int], Any]] = {
    "complete": lambda i, j, n: i < j,
    "path": lambda i, j, n: j == i + 1,
    "cycle": lambda i, j, n: (j == i + 1) | (j - i == n - 1),
    "star": lambda i, j, n: i == 0,
    "complete bipartite": lambda i, j, n: (j - i) % 2 == 1,
    "matching": lambda i, j, n: (j == i + 1) & ((i % 2 == 0) | (j == n - 1)),
}


def named_graph(family: str, size: int) -> np.ndarray:
    i, j = np.indices((size, size))
    upper = np.triu(_FAMILIES[family](i, j, size), 1)
    return (upper | upper.T).astype(float)


def graphs(max_size: int = 8, *, min_size: int = 2, weighted: bool = False) -> st.SearchStrategy[np.ndarray]:
    """Symmetric matrices for graphs of `min_size` to `max_size` vertices, with no loop and no isolated vertex.

    Weights are 0 or 1, or lie in [0, 1] if `weighted`. Complete and complete bipartite graphs, paths, cycles, stars and
    matchings come up beside the random ones.
    """
    least = read_count(min_size, "min_size", 2)
    sizes = st.integers(least, read_count(max_size, "max_size", least, MAX_DENSE))

    @st.composite
    def random_graph(draw: st.DrawFn) -> np.ndarray:
        size = draw(sizes)
        drawn = draw_entries(draw, (size * (size - 1) // 2,), nonnegative=True)
        weights = np.zeros((size, size))
        weights[np.triu_indices(size, 1)] = drawn if weighted else drawn.round()
        weights += weights.T
        for vertex in range(size):
            if not weights[vertex].any():
                weights[vertex, vertex - 1] = weights[vertex - 1, vertex] = 1
        return weights

    return random_graph() | st.builds(named_graph, st.sampled_from(list(_FAMILIES)), sizes)
