"""The formulas against values worked by hand, and the closed forms in the properties against the general code."""

import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
import sympy as sp
from scipy.linalg import block_diag

import boundcheck as bc
from boundcheck import geometry as g
from boundcheck.papers import margins
from boundcheck.papers.margins import risk, sparse
from boundcheck.symbolic import to_sympy

X = np.array([[2, 0], [1, 2], [3, 3], [-1, 1], [-2, -1], [0, -2]])
LOG = math.log


@pytest.mark.parametrize(
    "name, values, expected",
    [
        (
            "risk_heavy_tail",
            {"alpha": 2, "ell": 100, "Delta": 2, "delta": 0.1, "polylog": 3},
            (15 * math.pi**2 / 90**0.5 + LOG(10)) / 100,
        ),
        ("risk_spectral", {"ell": 100, "Delta": 2, "delta": 0.1, "polylog": 3}, (15 + LOG(10)) / 100),
        ("risk_banach", {"T": 2, "r": 5, "p": 1.5, "ell": 1000, "Delta": 2, "delta": 0.1, "polylog": 3}, (1500 + LOG(10)) / 1000),
        ("risk_hilbert", {"r": 5, "ell": 100, "Delta": 2, "delta": 0.1, "polylog": 3}, (75 + LOG(10)) / 100),
        ("deviation", {"H": 1, "eps": 0.5, "ell": 640}, 8 * math.exp(-4)),
        ("entropy_hilbert", {"ell": 10_000, "r": 1, "Delta": 0.1}, 10220.650807343492560),
        (
            "entropy_banach",
            {"ell": 10_000, "r": 1, "Delta": 1, "T": 1, "p": 2, "gamma": 2},
            600 * LOG(10_001) ** 0.5 + 64 * LOG(10_001),
        ),
        ("entropy_sparse", {"ell": 100, "C": 1, "alpha": 2}, 11 * LOG(100)),
        ("sample_size_sparse", {"C": 1, "alpha": 2, "eps": 0.1, "delta": 0.1}, 4 * (A := 400 * (2**0.5 + LOG(40))) ** 2 * LOG(A)),
        ("submultiplicative", {"N1": 4, "N2": 6}, 24),
        ("vc_hilbert", {"R": 0.3, "Delta": 0.1}, 10),
        ("chernoff", {"lambda": 2}, 2 / math.e),
        ("vc_banach_upper", {"T": 1, "R": 2, "Delta": 1, "p": 1.5}, 280),
        ("vc_banach_lower", {"R": 1, "Delta": Fraction(25, 32), "p": 1.5}, 32768 / 15625),
        ("moment_heavy_tail", {"C": 3, "alpha": 2}, math.pi**4 / 10),
        ("moment_spectral", {}, 1),
        ("type_constant", {"p": 4}, 1),
        ("type_constant/repaired", {"p": 4}, 3**0.25),
        ("type_constant/repaired", {"p": 1.5}, 1),
    ],
)
def test_values(name, values, expected):
    assert float(bc.bound(f"margins.{name}").at(values)) == pytest.approx(expected, rel=1e-13)


@pytest.mark.parametrize(
    "bound, values, first",
    [
        (margins.entropy_hilbert, {"r": 1, "Delta": 1}, 74),
        (margins.entropy_banach, {"r": 1, "Delta": 1, "T": 1, "p": 1.5, "gamma": 1.5}, 7027),
        (margins.entropy_sparse.repaired, {"C": 1, "alpha": 3}, 15),
        (margins.risk_hilbert.explicit, {"r": 1, "Delta": 1, "delta": 0.05}, 1817),
    ],
)
def test_where_a_bound_starts_to_say_something(bound, values, first):
    assert [bound.evaluate(values | {"ell": ell}).beats_trivial for ell in (first - 1, first)] == [False, True]


def test_the_exact_dimension_and_where_lemma_2_fails():
    def needed(n):
        return n - 1 - Fraction(n - 1, n * n) * (n % 2)

    for squared in [needed(n) - less for n in range(2, 9) for less in (0, Fraction(1, 10**20))] + [Fraction(2), Fraction(1, 3)]:
        values, largest = {"R": sp.sqrt(squared), "Delta": 1}, max(n for n in range(1, 12) if needed(n) <= squared)
        printed = margins.vc_hilbert.evaluate(values)
        assert margins.vc_hilbert_exact.at(values) == largest <= printed.repaired.value
        assert printed.false_here == (printed.value < largest)


@pytest.mark.parametrize("n, k", [(4, 2), (5, 2), (6, 1)])
def test_the_identity_behind_the_exact_dimension(n, k):
    points = np.random.default_rng(0).standard_normal((n, 3))
    gaps = [points[list(part)].mean(axis=0) - np.delete(points, part, axis=0).mean(axis=0) for part in combinations(range(n), k)]
    expected = (n * np.square(points).sum() - np.square(points.sum(axis=0)).sum()) / (k * (n - k) * (n - 1))
    assert np.square(gaps).sum(axis=1).mean() == pytest.approx(expected)


@pytest.mark.parametrize("p", [Fraction(2), Fraction(3, 2)])
def test_missed_spikes_is_what_real_classifiers_do(p):
    points, labels, ell = np.vstack([np.zeros(3), np.eye(3)]), np.array([1, -1, -1, -1]), 5
    weights, delta, chances = np.array([0.7, 0.1, 0.1, 0.1]), Fraction(1, 2), {}
    for sample in product(range(4), repeat=ell):
        chances[frozenset(sample)] = chances.get(frozenset(sample), 0) + weights[list(sample)].prod()
    claimed, parameters = risk.missed_spikes(ell, 3, Fraction(1, 10), delta, p)
    margin, chance = float(to_sympy(parameters["Delta"])), 0
    for rows in map(list, chances):
        fitted = g.max_margin_classifier(points[rows], labels[rows], p)
        is_as_claimed = (
            fitted.margin.value > margin - 1e-7 and fitted.risk(points, labels, weights=weights).value > claimed - 1e-9
        )
        chance += chances[frozenset(rows)] * is_as_claimed
    assert claimed == Fraction(1, 5) and chance > delta


def test_the_graphs_in_the_spectral_properties_embed_as_they_are_said_to():
    features = g.diffusion_map(block_diag(np.eye(3), np.ones((9, 9))), 1)
    assert features @ features.T == pytest.approx(block_diag(np.eye(3), np.ones((9, 9)) / 9), abs=1e-12)
    fitted = g.max_margin_classifier(features[1:], [-1] * 2 + [1] * 9)
    assert fitted.margin.value > 1 / (2 * math.sqrt(2)) and fitted.predict(features[:1]) == 1

    features, labels = g.diffusion_map(1 - np.eye(16), 0, normalisation="mean"), np.tile([1, -1], 8)
    fitted, (claimed, parameters) = g.max_margin_classifier(features[:4], labels[:4]), risk.mean_normalisation(4)
    assert fitted.margin.value == pytest.approx(float(parameters["Delta"].value))
    assert g.max_margin_classifier(features[:3], labels[:3]).risk(features, labels).value >= claimed


def test_the_least_sample_size_for_the_proofs_own_condition():
    assert sparse.own_condition(1, 2, Fraction(1, 10), Fraction(1, 10))[0].value == 157_362_945


def test_parameters_are_measured_exactly_on_data():
    dimension = margins.vc_hilbert.evaluate({"Delta": 1}, X)
    assert dimension.value == 19 and dimension.measured == ("R",)
    assert margins.vc_hilbert.evaluate({"Delta": 0.1}, X / 10).value == 19
    entropy = margins.entropy_hilbert.evaluate({"Delta": 1}, X)
    assert entropy.decimal(13) == "21.10571992338" and entropy.beats_trivial is False


@pytest.mark.parametrize(
    "bound, given, name, expected",
    [
        (margins.vc_banach_upper, {"p": 1.5}, "R", 3 * 2 ** (2 / 3)),
        (margins.risk_banach, {"p": 1.5}, "r", (np.abs(X) ** 1.5).sum(axis=1).mean() ** (2 / 3)),
        (margins.entropy_banach, {"p": 1.5, "gamma": 1}, "r", np.linalg.norm(X, 1.5, axis=1).mean()),
        (margins.moment_heavy_tail, {"alpha": 2}, "C", 12),
        (margins.entropy_sparse, {"alpha": 3}, "C", 8 * 5 / 6),
        (margins.deviation, {}, "ell", 6),
    ],
)
def test_other_measured_parameters(bound, given, name, expected):
    assert float(bound.as_sympy(bound.evaluate(given, X).values[name])) == pytest.approx(expected, rel=1e-10)


def test_a_measurement_that_needs_a_parameter_asks_for_it():
    with pytest.raises(bc.InputError, match="once alpha is known"):
        margins.entropy_sparse.evaluate({}, X)
