import math
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from boundcheck import geometry as g
from boundcheck.terms import InputError

X = np.array([[2, 0], [1, 2], [3, 3], [-1, 1], [-2, -1], [0, -2]])
Y = [1, 1, 1, -1, -1, -1]


def holds(measured, exact, width=1e-9):
    exact = sp.N(exact, 40)
    return sp.Rational(measured.low) <= exact <= sp.Rational(measured.high) and measured.high - measured.low <= width * exact


def test_a_small_margin_is_exact():
    measured = g.margin(X, Y)
    assert measured.exact == sp.sqrt(5) / 2 and measured.evidence == "rigorous" and holds(measured, sp.sqrt(5) / 2, 1e-15)


@pytest.mark.parametrize("n, k", [(2, 1), (3, 1), (4, 2), (7, 3), (9, 2)])
def test_simplex(n, k):
    vertices = g.simplex(n, R=Fraction(3, 2))
    assert all(sp.expand(row @ row) == sp.Rational(9, 4) for row in vertices)
    assert (
        sp.simplify(g.margin(vertices, np.arange(n) < k).exact - sp.Rational(3, 2) * n / (2 * sp.sqrt((n - 1) * k * (n - k))))
        == 0
    )


@pytest.mark.parametrize("p", [1, sp.Rational(11, 10), sp.Rational(3, 2), 2, 3, 10, sp.oo])
@pytest.mark.parametrize("n, k", [(2, 1), (5, 2), (6, 3), (7, 1)])
def test_basis(n, k, p):
    labels = np.arange(n) < k
    affine = sp.Rational(1, 2 * k) if p is sp.oo else (sp.S(k) ** (1 - p) + sp.S(n - k) ** (1 - p)) ** (1 / sp.S(p)) / 2
    assert holds(g.margin(g.basis(n), labels, p), affine)
    assert holds(g.margin(np.eye(n), labels, p, affine=False), sp.S(n) ** (1 / sp.S(p) - 1))


@pytest.mark.parametrize("affine", [True, False])
@pytest.mark.parametrize("p", [1, 1.3, 2, 4, math.inf])
def test_random_cases_agree_with_a_general_solver_and_carry_their_witnesses(p, affine, oracle_margin):
    rng = np.random.default_rng(1)
    for size, dimension in [(4, 3), (7, 9), (12, 4), (30, 3)]:
        points = rng.standard_normal((size, dimension))
        labels = np.where(np.arange(size) % 2, 1, -1)
        points[:, 0] = (np.abs(points[:, 0]) + 0.1) * labels
        measured = g.margin(points, labels, p, affine=affine)
        assert measured.low <= measured.value <= measured.high <= measured.low * (1 + 1e-7)
        assert measured.value == pytest.approx(oracle_margin(points, labels, p, affine), rel=1e-6)
        assert np.linalg.norm(measured.functional, {1: math.inf, math.inf: 1}.get(p) or p / (p - 1)) == pytest.approx(1)
        assert (labels * (points @ measured.functional + measured.offset)).min() == pytest.approx(measured.value)
        assert np.linalg.norm(np.subtract(*measured.hull_points), p) / 2 == pytest.approx(measured.value)


@pytest.mark.parametrize("p", [1, 1.5, 2, math.inf])
def test_many_points_are_enclosed_tightly(p):
    points = np.random.default_rng(2).uniform(-1, 1, (3000, 6))
    points[:, 0] += np.sign(points[:, 0]) / 8
    points[:2] = np.outer([1, -1], np.eye(6)[0]) / 8
    assert holds(g.margin(points, np.sign(points[:, 0]), p), sp.Rational(1, 8), 1e-7)


@pytest.mark.parametrize("p, nearby", [("10^400", "1/2"), ("1 + 10^(-30)", 1)])
def test_exponents_that_floats_take_for_an_end(p, nearby):
    measured = g.margin(np.eye(3), [1, 1, -1], p)
    assert [measured.low, measured.high] == pytest.approx([float(sp.S(nearby))] * 2)


def test_meeting_hulls_and_one_class():
    assert g.margin([[0, 0], [1, 1], [0, 1], [1, 0]], [1, 1, 0, 0]).exact == 0
    assert g.margin([[1.5], [1.5]], [True, False], p=3).high == 0
    rng = np.random.default_rng(0)
    assert g.margin(rng.standard_normal((2000, 5)), rng.choice([1, -1], 2000)).high == 0
    assert g.margin(X, [1] * 6).value == math.inf
    assert g.margin([[1, 0], [1, 1]], [1, 1], affine=False).exact == 1


@pytest.mark.parametrize("scale", [1e-300, 1e-12, 1e12, 1e300])
def test_any_scale(scale):
    for p in (1, 2, 3):
        assert g.margin(X * scale, Y, p).value == pytest.approx(g.margin(X, Y, p).value * scale, rel=1e-7, abs=0)


def test_floats_mean_their_decimals_however_far_from_the_origin():
    assert g.margin([[0.1], [0.3]], [1, -1]).exact == Fraction(1, 10)
    assert g.margin(np.array([[0.1], [0.3]], dtype=np.float32), [1, -1]).exact == Fraction(1, 10)
    assert g.margin([[1e12 + 0.1], [1e12 + 0.3]], [1, -1]).exact == Fraction(1, 10)
    assert g.margin([[10**30], [10**30 + 1]], [1, -1]).exact == Fraction(1, 2)
    assert g.margin([[0, 0], [2, 0], [1, 1e-30]], [1, 1, -1]).exact == Fraction(1, 2 * 10**30)


def test_a_gram_matrix_gives_the_margin_of_its_points():
    assert g.margin(X @ X.T, Y, gram=True).exact == sp.sqrt(5) / 2
    points = np.random.default_rng(3).standard_normal((50, 3))
    labels = np.sign(points[:, 0])
    measured = g.margin(points @ points.T, labels, gram=True)
    assert measured.evidence == "floating" and measured.low <= g.margin(points, labels).value <= measured.high
    assert (labels * (points @ points.T @ measured.coefficients + measured.offset)).min() == pytest.approx(measured.value)


@pytest.mark.parametrize(
    "arguments, options, message",
    [
        ((X, Y[:5]), {}, "6 points but 5 labels"),
        ((X, [1, 2, 1, 1, 1, 1]), {}, "entry 1 is 2"),
        ((X, [1, 0, -1, 1, 1, 1]), {}, "entry 1 is 0"),
        ((X, Y, 0.5), {}, "p must be at least 1"),
        ((X, Y, math.nan), {}, "p"),
        ((X, Y), {"gram": True}, "must be square"),
        (([[1, 2], [2, 1]], [1, -1]), {"gram": True}, "negative eigenvalue"),
        (([[1, 0], [0.5, 1]], [1, -1]), {"gram": True}, "not symmetric"),
        ((np.eye(2), [1, -1], 3), {"gram": True}, "only in l_2"),
    ],
)
def test_refusals(arguments, options, message):
    with pytest.raises(InputError, match=message):
        g.margin(*arguments, **options)


def test_classifiers_and_their_risk():
    classifier = g.max_margin_classifier([[-1, 0], [3, 0]], [-1, 1])
    assert classifier.distances([[0, 5], [1.5, 0]]) == pytest.approx([-1, 0.5])
    rows, labels = [[0, 0], [1.5, 0], [4, 0], [9, 0]], [-1, -1, -1, 1]
    assert classifier.risk(rows, labels).value == 0.5
    assert classifier.risk(rows, labels, Delta=2, weights=[1, 1, 6, 2]).value == pytest.approx(0.6)

    def sampler(rng, size):
        points = rng.uniform(-2, 2, (size, 2))
        return points, points[:, 0] > 0

    sampled = classifier.risk(sampler, samples=20_000)
    assert sampled.evidence == "statistical" and 0.22 < sampled.low < 0.25 < sampled.high < 0.28
    assert g.max_margin_classifier([[0], [1]], [-1, -1]).predict([[100]]) == -1
    with pytest.raises(InputError, match="separates"):
        g.max_margin_classifier([[0], [1], [2]], [1, -1, 1])
