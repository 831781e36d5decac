import math
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy
from scipy.linalg import sqrtm

from boundcheck import schatten as s
from boundcheck.terms import InputError

EXPONENTS = [1, 1.001, 1.5, 2, 3, 50, 1e4, math.inf]


def conjugate(p):
    return math.inf if p == 1 else 1 if p == math.inf else p / (p - 1)


@pytest.mark.parametrize("p", EXPONENTS)
def test_the_norm_is_that_of_the_singular_values(p):
    A = np.random.default_rng(1).standard_normal((4, 3))
    values = list(mpmath.svd_r(mpmath.matrix(A.tolist()), compute_uv=False))
    expected = max(values) if p == math.inf else sum(value**p for value in values) ** (1 / mpmath.mpf(p))
    for scale in (1, 1e-200, 1e200):
        assert s.norm(scale * A, p) / scale == pytest.approx(float(expected), rel=1e-12)
    assert s.norm(0 * A, p) == 0


def test_the_modulus_is_the_root_and_keeps_small_singular_values():
    A = np.random.default_rng(2).standard_normal((5, 3))
    assert s.modulus(A) == pytest.approx(sqrtm(A.T @ A))
    assert s.modulus(A.T).shape == (5, 5)
    assert s.norm(s.modulus([[1, 1], [1, 1 + 1e-10]]), 1) == pytest.approx(2 + 1e-10, abs=1e-14)


@pytest.mark.parametrize("p", EXPONENTS)
@pytest.mark.parametrize("c", [1e-6, 0.3, 2.0])
def test_the_projection_meets_the_condition_for_the_nearest_point(p, c):
    random = np.random.default_rng(3)
    for rank in (1, 2, 4):
        A = 3 * random.standard_normal((4, rank)) @ random.standard_normal((rank, 5))
        nearest = s.project(A, c, p)
        assert s.norm(nearest, p) == pytest.approx(c, rel=1e-12)
        # No point of the ball lies further along A - nearest.
        assert np.sum((A - nearest) * nearest) == pytest.approx(c * s.norm(A - nearest, conjugate(p)), rel=1e-9)
        assert (s.project(nearest / 2, c, p) == nearest / 2).all()


def test_users_data_and_exact_numbers_are_read():
    for A in ([[3, 0], [0, 4]], pd.DataFrame({"a": [3, 0], "b": [0.0, 4.0]}), sympy.diag(3, 4), [[Fraction(3), 0], [0, 4]]):
        assert [s.norm(A, p) for p in (Fraction(1), sympy.Integer(2), sympy.oo, "oo", np.float64(1))] == [7, 5, 4, 4, 7]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: s.norm([[1, 2], [3]], 1), "row 1"),
        (lambda: s.norm([[1, math.nan]], 1), "row 0, column 1"),
        (lambda: s.norm(pd.DataFrame({"a": [1], "name": ["x"]}), 1), "'name'"),
        (lambda: s.norm([1, 2], 1), "shape"),
        (lambda: s.norm([[1]], 0.5), "at least 1"),
        (lambda: s.norm([[1]], math.nan), "^p"),
        (lambda: s.norm([[1]], None), "^p"),
        (lambda: s.project([[1]], 0, 2), "c must be a finite number > 0"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_the_spectra_of_two_classical_kernels():
    grid, exact = s.Quadrature.gauss(150), 1 / ((np.arange(1, 4) - 0.5) * np.pi)
    brownian, volterra = grid.operator(min), grid.operator(lambda r, t: t <= r)
    assert np.linalg.svd(brownian, compute_uv=False)[:3] == pytest.approx(exact**2, rel=2e-3)
    assert (s.norm(brownian, 1), s.norm(brownian, 2) ** 2) == pytest.approx((1 / 2, 1 / 6), rel=1e-3)
    assert np.linalg.svd(volterra, compute_uv=False)[:3] == pytest.approx(exact, rel=2e-2)
    assert s.norm(volterra, 2) ** 2 == pytest.approx(1 / 2, rel=1e-2)
    assert s.norm(volterra, 1) > s.norm(s.Quadrature.gauss(15).operator(lambda r, t: t <= r), 1) + 0.5


def test_an_operator_acts_on_a_function_as_the_integral_does():
    grid = s.Quadrature.gauss(5, 0, 2)
    image = grid.operator(lambda r, t: r * t**2) @ grid.vector(lambda t: t)
    assert image == pytest.approx(grid.vector(lambda r: 4 * r))
    with pytest.raises(InputError, match="row 0, column 0"):
        grid.operator(lambda r, t: math.inf if r == t else 1)
    with pytest.raises(InputError, match="nonnegative"):
        s.Quadrature([0, 1], [1, -1])
