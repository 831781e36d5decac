from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx
from hypothesis import given, settings
from hypothesis import strategies as st

from boundcheck.numerics.balls import fraction
from boundcheck.numerics.closed_forms import closed_forms
from boundcheck.numerics.long_sums import Estimating
from boundcheck.numerics.roots import solve
from boundcheck.numerics.simplest import simplest_between
from boundcheck.search.refuting.problem import Terrain
from boundcheck.terms import FUNCTIONS, ZERO, read_claim, read_term

UNARY = sorted(name for name, (least, _) in FUNCTIONS.items() if least == 1)


def number(term):
    """The search's own value of a closed term, or None."""
    problem = Terrain(read_claim("0 <= 1"))
    problem.evaluator.sums.estimate = Estimating.FINE
    with ctx.workprec(64):
        found = problem.value(read_term(term) if isinstance(term, str) else term, ())
        return None if found is None else float(fraction(found))


@pytest.mark.parametrize("name", UNARY)
def test_each_function_agrees_with_mpmath_inside_its_domain_and_has_no_value_outside(name):
    function = {"abs": abs, "log2": lambda x: mpmath.log(x, 2)}.get(name) or getattr(mpmath, name)
    for x in (-2.5, -0.25, 0.75, 3.5):
        expected = mpmath.mpc(function(x))
        is_defined = expected.imag == 0 and not (name == "loggamma" and x < 0)
        assert number(f"{name}({x})") == (pytest.approx(float(expected.real), rel=1e-8) if is_defined else None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sum(1/i, i, 1, 1e12)", mpmath.harmonic(10**12)),
        ("sum(i^(-1.01), i, 1, oo)", mpmath.zeta(1.01)),
        ("sum(exp(-i/5000), i, 0, oo)", -1 / mpmath.expm1(-1 / 5000)),
        ("sum((-1)^i/i, i, 1, oo)", -mpmath.log(2)),
        ("prod(1 + 1/i, i, 1, 1e6)", 10**6 + 1),
        ("sum(i, i, 5, 2)", 0),
    ],
)
def test_long_sums(text, expected):
    assert number(text) == pytest.approx(float(expected), rel=1e-7)


def test_a_divergent_sum_has_no_value():
    assert number("sum(1/i, i, 1, oo)") is None


@pytest.mark.parametrize(
    ("text", "roots"),
    [
        ("x^3 - 2*x", [0, 2**0.5, -(2**0.5)]),
        ("sqrt(x + 6) - x", [3]),
        ("abs(x - 1) - 2*x", [1 / 3]),
        ("log(x)^2 - 3*log(x) + 2", [mpmath.e, mpmath.e**2]),
        ("2^x - 3^(x - 1)", [mpmath.log(3, 1.5)]),
        ("exp(x) + 6*exp(-x) - 5", [mpmath.log(2), mpmath.log(3)]),
        ("x^3 + 2*x^2 + x + 5", [mpmath.findroot(lambda x: x**3 + 2 * x**2 + x + 5, -2.5)]),
        ("x^4 - 4*x^2 + 1", [(2 + 3**0.5) ** 0.5, -((2 - 3**0.5) ** 0.5)]),
    ],
)
def test_solving_finds_the_roots(text, roots):
    found = [number(root) for root in solve(read_term(text), ZERO, "x")]
    assert all(pytest.approx(float(root)) in found for root in roots)


@pytest.mark.parametrize("text", ["22/7", "-sqrt(11)", "log(5)", "3/pi", "exp(-2)", "2^(1/3)", "1 + sqrt(3)", "1 - 1/e"])
def test_closed_forms_are_recognised(text):
    assert number(closed_forms(arb(number(text)), 48)[0]) == pytest.approx(number(text), rel=1e-15)


def test_a_random_number_has_no_closed_form():
    assert closed_forms(arb(0.7390851332151607), 48) == []


@settings(derandomize=True, database=None, deadline=None)
@given(st.fractions(-3, 3, max_denominator=200), st.fractions(0, 1, max_denominator=200))
def test_no_fraction_between_has_a_smaller_denominator(low, width):
    found = simplest_between(low, low + width)
    assert low <= found <= low + width
    assert all(Fraction(-(-low * q // 1), q) > low + width for q in range(1, found.denominator))
