from fractions import Fraction
from itertools import combinations
from math import comb

import numpy as np
import pytest
from scipy import sparse

from boundcheck import geometry as g
from boundcheck.strategies.weighted_graphs import named_graph
from boundcheck.terms import InputError

PAIRS = list(combinations(range(5), 2))
PETERSEN = np.array([[not set(a) & set(b) for b in PAIRS] for a in PAIRS])


@pytest.mark.parametrize(
    "graph, k, trace",
    [
        *[(named_graph("complete", 6), k, 1 + Fraction(5) ** (1 - 2 * k)) for k in (0, 1, 3)],
        *[(named_graph("cycle", 9), k, Fraction(9 * comb(2 * k, k), 4**k)) for k in (1, 4)],
        *[(named_graph(family, 7), 2, 2) for family in ("star", "complete bipartite")],
        *[(PETERSEN, k, 1 + Fraction(5, 9**k) + 4 * Fraction(4, 9) ** k) for k in (1, 2)],
        (named_graph("path", 6), 1, Fraction(7, 2)),
        (named_graph("matching", 8), 5, 8),
    ],
)
def test_known_traces(graph, k, trace):
    for normalisation, expected in (("mean", trace), ("sum", Fraction(trace) / len(graph))):
        assert g.diffusion_moment(graph, k, normalisation=normalisation).exact == expected
        features = g.diffusion_map(sparse.csr_matrix(graph), k, normalisation=normalisation)
        assert np.square(features).sum(axis=1).mean() == pytest.approx(float(expected))


def test_the_columns_are_eigenfunctions_of_the_walk():
    weights = np.random.default_rng(0).random((7, 7))
    weights += weights.T
    walk, functions = weights / weights.sum(axis=1, keepdims=True), g.laplacian_eigenmap(weights)
    assert np.linalg.norm(functions, axis=0) == pytest.approx(1)
    assert walk @ functions == pytest.approx(functions * np.sort(np.linalg.eigvals(walk).real)[::-1])
    assert g.diffusion_map(weights, 3, components=2) == pytest.approx(walk @ walk @ walk @ functions[:, :2])
    assert g.diffusion_moment(weights).value == pytest.approx(np.trace(walk @ walk) / 7)


def test_a_large_sparse_graph_with_several_components():
    size = 6000
    cycle = sparse.diags_array([1.0] * 4, offsets=[1, -1, size - 1, 1 - size], shape=(size, size))
    features = g.diffusion_map(sparse.block_diag([cycle, named_graph("complete", 4)]), 1000, components=4)
    assert np.linalg.norm(features, axis=0) == pytest.approx([1, 1] + [np.cos(2 * np.pi / size) ** 1000] * 2, rel=1e-9)
    with pytest.raises(InputError, match="components="):
        g.diffusion_map(cycle)


@pytest.mark.parametrize(
    "graph, options, message",
    [
        ([[0, 1], [1, 0], [1, 2]], {}, "square"),
        ([[0, 1], [2, 0]], {}, "row 0, column 1 differs"),
        ([[0, -1], [-1, 0]], {}, "row 0, column 1 is -1"),
        (sparse.csr_array([[0, np.nan], [1, 0]]), {}, "row 0, column 1 is nan"),
        ([[1, 0], [0, 0]], {}, "row 1 has no edge"),
        ([[0, 1], [1, 0]], {"k": 0.5}, "no real power"),
        ([[0, 1], [1, 0]], {"normalisation": "l2"}, '"sum" or "mean"'),
        ([[0, 1], [1, 0]], {"components": 3}, "limit is 2"),
    ],
)
def test_refusals(graph, options, message):
    with pytest.raises(InputError, match=message):
        g.diffusion_map(graph, **options)
