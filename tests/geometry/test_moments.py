import math
from fractions import Fraction
from itertools import product

import mpmath
import numpy as np
import pytest
import sympy as sp

from boundcheck import geometry as g
from boundcheck.geometry import signed_sums
from boundcheck.terms import InputError


def brute_force(vectors, p, power):
    sums = np.array(list(product((1, -1), repeat=len(vectors)))) @ np.asarray(vectors, dtype=float)
    return (np.linalg.norm(sums, p, axis=1) ** power).mean()


def test_six_points_in_the_plane():
    measured = g.rademacher_moment([[2, 0], [1, 2], [3, 3], [-1, 1], [-2, -1], [0, -2]])
    assert measured.evidence == "rigorous" and measured.value == pytest.approx(5.504897101853423, rel=1e-15)


@pytest.mark.parametrize("power", [0.5, 1, 2, 3])
@pytest.mark.parametrize("p", [1, 1.5, 2, 3, 40, math.inf])
def test_floats_integers_and_fractions_agree_with_brute_force(p, power, monkeypatch):
    monkeypatch.setattr(signed_sums, "_BLOCK_NUMBERS", 24)
    rng = np.random.default_rng(0)
    for shape in [(1, 3), (2, 1), (9, 3), (4, 30)]:
        whole = rng.integers(-3, 4, shape)
        for vectors in (rng.standard_normal(shape), whole, whole * Fraction(1, 3)):
            measured, expected = g.rademacher_moment(vectors, p, power), brute_force(vectors, p, power)
            assert measured.value == pytest.approx(expected, rel=1e-7 if power < 1 else 1e-13)
            assert measured.low <= measured.value <= measured.high <= measured.low + 1e-5 * expected
            assert measured.evidence == ("floating" if vectors.dtype == float else "rigorous")


@pytest.mark.parametrize("n", [1, 2, 7, 20, 36])
def test_copies_of_a_unit_vector(n):
    ones = np.ones((n, 1))
    assert g.rademacher_moment(ones).exact == Fraction(n * math.comb(n - 1, (n - 1) // 2), 2 ** (n - 1))
    assert g.rademacher_moment(ones, power=2).exact == n
    assert n > 20 or g.rademacher_moment(ones, 3, 4).exact == 3 * n**2 - 2 * n


@pytest.mark.parametrize("p, power", [(1, 1), (1.5, 2), (3, 1), (math.inf, 5)])
def test_any_number_of_basis_vectors(p, power):
    measured = g.rademacher_moment(g.basis(100), p, power)
    assert measured.evidence == "rigorous" and measured.value == pytest.approx(100 ** (power / p), rel=1e-14)


def test_cancellation_and_scale_cost_no_accuracy():
    assert g.rademacher_moment([[0.1, 0.7]] * 2).value == pytest.approx(math.hypot(0.1, 0.7), rel=1e-15)
    for scale in (1e-200, 1e200):
        assert g.rademacher_moment(np.array([[3.5, 1], [1, 2]]) * scale, 3).value / scale == pytest.approx(
            brute_force([[3.5, 1], [1, 2]], 3, 1)
        )
    assert g.rademacher_moment(np.zeros((3, 2))).exact == 0
    with pytest.raises(InputError, match="Rescale"):
        g.rademacher_moment(np.array([[1e300, 0.5], [0.5, 1]]), power=3)


def test_too_many_vectors_are_sampled():
    measured = g.rademacher_moment(np.ones((101, 1)))
    exact = 101 * math.comb(100, 50) / 2**100
    assert measured.evidence == "statistical" and 0.97 * exact < measured.low < exact < measured.high < 1.03 * exact


def test_type_constants():
    assert [g.type_constant(p).exact for p in (1, 1.5, 2)] == [1, 1, 1]
    assert [g.type_constant(p).value for p in (4, 6)] == pytest.approx([3 ** (1 / 4), 15 ** (1 / 6)], rel=1e-15)
    gaussian = mpmath.quad(lambda x: 2 * x**2.5 * mpmath.npdf(x), [0, 1, 40]) ** (1 / 2.5)
    assert g.type_constant(sp.Rational(5, 2)).value == pytest.approx(float(gaussian))
    ratios = [g.type_ratio(np.array(list(product((1, -1), repeat=n))).T, 4).value for n in (2, 4, 8)]
    assert ratios == pytest.approx([(3 - 2 / n) ** (1 / 4) for n in (2, 4, 8)])
    assert g.type_ratio([[0.5, 0], [0, 2.5]], 1.5).value == pytest.approx(1)
