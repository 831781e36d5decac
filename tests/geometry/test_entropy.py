import math
import os
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from itertools import product
from multiprocessing import get_context

import numpy as np
import pytest
import sympy as sp
from sympy.functions.combinatorial.numbers import stirling

from boundcheck import geometry as g
from boundcheck.measuring.monte_carlo import mean_range
from boundcheck.terms import InputError


def basis_count(j, delta):
    return 2 + sum(math.comb(j, k) for k in range(1, j) if Fraction(j, 4 * k * (j - k)) >= delta**2)


@pytest.mark.parametrize("ell", [1, 2, 7, 10**6])
def test_two_opposite_points(ell):
    measured = g.annealed_entropy([[1, 0], [-1, 0]], ell, 1)
    assert measured.evidence == "rigorous" and measured.value == pytest.approx(math.log(4 - 2.0 ** (2 - ell)), rel=1e-15)


@pytest.mark.parametrize("size, ell", [(3, 2), (5, 8), (6, 4), (7, 4), (30, 12), (12, 200), (200, 40)])
def test_the_uniform_law_on_a_basis(size, ell):
    """Up to 6 vectors are summed over subsets, and more by the closed form."""
    delta = Fraction(1, 2)
    mean = (
        sum(math.perm(size, j) * stirling(ell, j) * basis_count(j, delta) for j in range(1, min(size, ell) + 1))
        / sp.S(size) ** ell
    )
    measured = g.annealed_entropy(np.eye(size), ell, delta)
    assert sp.Rational(measured.low) <= sp.log(mean).n(40) <= sp.Rational(measured.high) < measured.low + 1e-13


@pytest.mark.parametrize("p, affine", [(2, True), (2, False), (1.5, True), (math.inf, True)])
def test_a_weighted_law_agrees_with_the_sum_over_all_samples(p, affine, oracle_margins):
    points, weights, ell = np.random.default_rng(5).standard_normal((4, 2)), np.array([1, 2, 3, 4]), 3
    counts, mean = {}, 0
    for sample in product(range(4), repeat=ell):
        rows = tuple(sorted(set(sample)))
        if rows not in counts:
            counts[rows] = 2 * (oracle_margins(points[list(rows)], p, affine) >= 0.3).sum()
        mean += counts[rows] * np.prod(weights[list(sample)] / 10)
    assert g.annealed_entropy(points, ell, 0.3, p, weights=weights, affine=affine).value == pytest.approx(math.log(mean))


def test_repeated_rows_add_their_weights():
    assert g.annealed_entropy([[0], [1], [0], [9]], 5, 0.5, weights=[1, 2, 3, 0]) == g.annealed_entropy(
        [[0], [1]], 5, 0.5, weights=[2, 1]
    )


@pytest.mark.parametrize("p, delta", [(2, "1/sqrt(8)"), (1.5, 0.37), (math.inf, 0.2)])
def test_the_closed_form_for_spikes_agrees_with_the_general_code(p, delta):
    points, weights = np.vstack([np.zeros(6), np.eye(6)]), [10] + [1] * 6
    closed = g.annealed_entropy(points, 4, delta, p, weights=weights)
    moved = g.annealed_entropy(points + 1, 4, delta, p, weights=weights)
    assert closed.method != moved.method and closed.value == pytest.approx(moved.value, rel=1e-14)


@pytest.mark.parametrize("mass, ell", [(Fraction(1, 5), 6), (Fraction(9, 10), 6), (Fraction(1), 5)])
def test_very_many_spikes_are_the_limit_of_finitely_many(mass, ell):
    size = 1000
    weights = [(1 - mass) * size] + [mass] * size
    finite = g.annealed_entropy(np.vstack([np.zeros(size), np.eye(size)]), ell, 0.45, weights=weights)
    assert 0 < abs(g.spike_entropy(mass, 1, ell, 0.45).value - finite.value) < 0.02


def test_a_sampled_range_holds_the_exact_value():
    points = np.random.default_rng(0).standard_normal((5, 2))
    exact = g.annealed_entropy(points, 4, 0.2).value
    for law in (points, lambda rng, size: points[rng.integers(5, size=size)]):
        sampled = g.annealed_entropy(law, 4, 0.2, samples=200)
        assert sampled.evidence == "statistical" and exact - 0.3 < sampled.low < exact < sampled.high < exact + 0.3


def test_a_rare_large_count_is_inside_the_range():
    """Nearly every sample has N = 2, and the mean is far above that."""
    sampled = g.annealed_entropy(np.vstack([np.zeros(30), np.eye(30)]), 30, 0.01, weights=[1e6] + [1] * 30, samples=50)
    assert sampled.high > 15 * math.log(2)


def test_ranges_fail_no_more_often_than_they_say():
    rng = np.random.default_rng(0)
    for chance in (0.01, 0.5):
        ranges = [mean_range(rng.random(40) < chance, 0, 1, 0.2) for _ in range(100)]
        assert sum(not low <= chance <= high for low, high in ranges) <= 20
    low, high = mean_range(rng.random(50_000), 0, 1, 1e-6)
    assert 0.49 < low < 0.5 < high < 0.51


def test_any_executor_gives_the_same_result(monkeypatch):
    # The new processes then differ from this one, as a cluster's workers do.
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    sampler, vectors = g.sparse_sampler(1, 1.5, 6), np.random.default_rng(0).standard_normal((60, 2))

    def results(executor):
        unpicklable = g.annealed_entropy(lambda rng, size: sampler(rng, size), 4, 0.2, samples=20, executor=executor)
        entropy = g.annealed_entropy(sampler, 4, 0.2, samples=20, executor=executor)
        return entropy, unpicklable, g.rademacher_moment(vectors, samples=12_000, seed=3, executor=executor)

    expected = results(None)
    with ThreadPoolExecutor(3) as threads, ProcessPoolExecutor(2, get_context("spawn")) as processes:
        assert results(threads) == results(processes) == expected
        assert processes.submit(os._exit, 1).exception() is not None
        assert results(processes) == expected
    assert g.rademacher_moment(vectors, samples=12_000, seed=4) != expected[2]


def test_samplers_keep_to_their_laws():
    rng, envelope = np.random.default_rng(0), 3 * np.arange(1, 6) ** -2.0
    assert np.abs(g.power_law_sampler(3, 2, 5)(rng, 5000)).max(axis=0) == pytest.approx(envelope, rel=0.01)
    assert g.sparse_sampler(3, 2, 5)(rng, 20_000).mean(axis=0) == pytest.approx(np.minimum(envelope, 1), abs=0.02)
    squared = np.square(g.power_law_sampler(1, 2, 500, extremal=True)(rng, 1)).sum()
    assert squared == pytest.approx(float(sp.zeta(4) - sp.zeta(4, 501).n()), rel=1e-12)


@pytest.mark.parametrize(
    "law, options, message",
    [
        ([[0], [1]], {"ell": 0}, "ell must be a whole number"),
        ([[0], [1]], {"weights": [1, -1]}, "entry 1 is -1"),
        ([[0], [1]], {"weights": [1]}, "2 points but 1 weights"),
        ([[0], [1]], {"weights": [0, 0]}, "all are 0"),
        ([[0], [1]], {"samples": 5, "executor": 2}, "concurrent.futures"),
        (lambda size: np.zeros((size, 1)), {}, r"sampler\(rng, 3\)"),
        (lambda rng, size: np.zeros((2, size)), {}, "returned 2 rows"),
        (lambda rng, size: rng.standard_normal((size, 99)), {"ell": 60}, "smaller ell"),
    ],
)
def test_refusals(law, options, message):
    with pytest.raises(InputError, match=message):
        g.annealed_entropy(law, **{"ell": 3, "Delta": 0.1} | options)


def test_sampling_that_would_take_minutes_is_refused_unless_it_is_asked_for():
    points = np.random.default_rng(1).uniform(-1, 1, (900, 3))
    for law in (points, lambda rng, size: rng.uniform(-1, 1, (size, 3))):
        with pytest.raises(InputError, match="samples=10"):
            g.annealed_entropy(law, 500, Delta=2)
    assert g.annealed_entropy(points, 500, Delta=2, samples=1).value == pytest.approx(math.log(2))
