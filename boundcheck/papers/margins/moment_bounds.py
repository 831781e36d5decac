"""The moments (6) and (7) that Theorems 1 and 2 rest on, and the type constant of l_p."""

from __future__ import annotations

from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ... import geometry
from ...entries.bound import Bound
from ...kernel.rules.separation import total
from ...results import Measurement
from ...strategies import exponents, graphs, matrices, seeds
from ...strategies.weighted_graphs import named_graph
from ...terms import Term, num
from . import measured
from .shared import DECAYS

Measured = tuple[Measurement, dict[str, Any]]

moment_heavy_tail = Bound(
    "margins.moment_heavy_tail",
    "C^2*zeta(2*alpha)",
    where="C > 0, alpha > 1",
    quantity="E norm(x)^2, where |x_i| <= C*i^(-alpha)",
    source="(6)",
    note="It bounds every norm(x)^2, and not only their mean: these data are bounded.",
    from_data=measured.heavy_tailed,
)
moment_spectral = Bound(
    "margins.moment_spectral",
    "1",
    quantity="E norm(x)^2 of a diffusion map, at a uniform vertex",
    source="(7)",
    standing="false",
    note="It holds where it is printed, for eigenfunctions with sum of f(v)^2 = 1. Theorem 2 applies it to eigenfunctions "
    "with mean of f(v)^2 = 1, and there the moment is the sum of lambda_i^(2k), which can reach the number of vertices.",
)
_summed = moment_spectral.repair(
    "1", quantity=f"{moment_spectral.quantity}, if each eigenfunction has sum of f(v)^2 = 1", inherit=False
)
type_constant = Bound(
    "margins.type_constant",
    "1",
    where="p >= 1",
    quantity="the type constant of l_p, for its type min(2, p)",
    source="Section 4.2",
    standing="false",
    note="It is right for p <= 2, the only case that the paper's bounds use. In l_4 the vectors (1, 1) and (1, -1) need 2^(1/4).",
    false_where="p > 2",
)
_gaussian = type_constant.repair(
    "max(1, sqrt(2)*(gamma((p + 1)/2)/sqrt(pi))^(1/p))",
    note="For p > 2 this is Haagerup's best constant in Khintchine's inequality.",
)


@moment_heavy_tail.test(
    dimension=st.integers(1, 40),
    alpha=DECAYS,
    C=st.integers(1, 5),
    extremal=[{"dimension": dimension, "alpha": Fraction(2), "C": 1} for dimension in (2, 200)],
    cases=15,
    climb=0,
)
def envelope(dimension: int, alpha: Fraction, C: int) -> tuple[Term, dict[str, Any]]:
    """The exact squared norm when every coordinate is as large as it may be."""
    return total([(C / num(i) ** alpha) ** 2 for i in range(1, dimension + 1)]), {"C": C, "alpha": alpha}


@moment_heavy_tail.test(seed=seeds(), dimension=st.integers(1, 200), alpha=DECAYS, cases=20, climb=0)
def samples(seed: int, dimension: int, alpha: Fraction) -> tuple[float, dict[str, Any]]:
    """The law that is uniform on 50 random power-law points."""
    points = geometry.power_law_sampler(1, alpha, dimension)(np.random.default_rng(seed), 50)
    return float(np.square(points).sum(axis=1).mean()), {"C": 1, "alpha": alpha}


_STEPS = st.integers(0, 4)
_SMALL_GRAPHS = [
    {"graph": named_graph(family, size), "k": 1} for family, size in (("complete", 3), ("matching", 6), ("cycle", 5))
]


@_summed.test(graph=graphs(weighted=True), k=_STEPS, extremal=_SMALL_GRAPHS, cases=30, climb=20)
def embedded(graph: np.ndarray, k: int) -> tuple[float, dict[str, Any]]:
    """The rows of the diffusion map of a weighted graph, from its eigenfunctions."""
    return float(np.square(geometry.diffusion_map(graph, k)).sum(axis=1).mean()), {}


@moment_spectral.test(graph=graphs(), k=_STEPS, extremal=_SMALL_GRAPHS, cases=30, climb=0, expect="tested")
def sum_normalisation(graph: np.ndarray, k: int) -> Measured:
    """The exact moment if each eigenfunction has sum of f(v)^2 = 1, as in (7)."""
    return geometry.diffusion_moment(graph, k, normalisation="sum"), {}


@moment_spectral.test(graph=graphs(), k=_STEPS, extremal=_SMALL_GRAPHS, cases=30, climb=0)
def mean_normalisation(graph: np.ndarray, k: int) -> Measured:
    """The exact moment if each eigenfunction has mean of f(v)^2 = 1, as in Theorem 2."""
    return geometry.diffusion_moment(graph, k, normalisation="mean"), {}


@type_constant.test(
    vectors=matrices(max_size=5, max_entry=1),
    p=exponents(1, 2),
    extremal=[{"vectors": np.array([[1, 1], [1, -1]]), "p": p} for p in (1, Fraction(3, 2), 2)],
    cases=60,
    climb=60,
    expect="tested",
)
def up_to_2(vectors: np.ndarray, p: Fraction) -> Measured | None:
    """The least constant that serves some random vectors, over all signs, for p <= 2."""
    return (geometry.type_ratio(vectors, p), {"p": p}) if vectors.any() else None


@type_constant.test(extremal=[{"n": n, "p": p} for n in (2, 3, 6) for p in (4, Fraction(5, 2), 6)])
def sign_table(n: int, p: Fraction) -> Measured:
    """The least constant that serves the n columns of the table of all signs, for p > 2. It nears the true one as n grows."""
    return geometry.type_ratio(np.array([(1, *rest) for rest in product((1, -1), repeat=n - 1)]).T, p), {"p": p}


@_gaussian.test(vectors=matrices(max_size=5, max_entry=1), p=exponents(2, 10), cases=60, climb=60)
def above_2(vectors: np.ndarray, p: Fraction) -> Measured | None:
    """The least constant that serves some random vectors, over all signs, for p >= 2."""
    return (geometry.type_ratio(vectors, p), {"p": p}) if vectors.any() else None
