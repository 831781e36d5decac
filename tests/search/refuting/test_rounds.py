"""False claims of each kind that needs its own method. SymPy and mpmath judge the witnesses again."""

import pytest
import sympy

from boundcheck.search.refuting import ROUNDS, RefuteSearch
from boundcheck.terms import read_claim, read_term


def refute(claim, where, rounds=ROUNDS):
    search = RefuteSearch(read_claim(claim, where))
    any(search.advance(level) for level in range(rounds))
    return search


def value(term, point):
    """By SymPy's own reading of the text, with 1e-9 exact."""
    names = {"e": sympy.E, "ceil": sympy.ceiling, **point}
    return sympy.sympify(str(term), locals=names, rational=True)


def is_true(relation, point):
    gap = value(relation.gap, point)
    digits = sympy.N(gap, 30, maxn=3000)
    sign = 0 if gap == 0 or not digits.is_comparable or digits._prec < 20 else sympy.sign(digits)
    return sign in {"<": [1], ">": [1], "<=": [0, 1], ">=": [0, 1], "==": [0], "!=": [-1, 1]}[relation.op]


@pytest.mark.parametrize(
    ("claim", "where"),
    [
        ("x^6 >= 1e-45*x^5", "x >= 0"),
        ("(x - y)^2 + (x*y - 5)^2*exp(x) >= 1e-45", "x > 0, y > 0"),
        ("log(1 - p + p*exp(t)) - p*t <= (1/8 - 1e-20)*t^2", "0 <= p <= 1"),
        ("log(1 + x) >= x - 900*x^2", "x > -1"),
        ("y*exp(-u*y^2) <= 1e200", "u > 0, y >= 1"),
        ("log(log(x)) <= 40 + 1/x", "x >= 3"),
        ("x - floor(x) <= 1 - 1e-40", "x >= 1000"),
        ("cos(x^2) > -1", "1e8 <= x <= 1e8 + 1e-7"),
        ("abs(sin(n)) >= 1e-20", "n integer, n >= 1"),
        ("cos(x) + cos(sqrt(3)*x) >= -2 + 1e-12", "x >= 0"),
        ("x^2 != 61*y^2 + 1", "x integer, y integer, y >= 1"),
        ("a^2 + b^2 != c^2", "a integer, b integer, c integer, a >= 50, b >= 50"),
        ("x + 2*y + 2*z < 3", "x^2 + y^2 + z^2 == 1"),
        ("x <= 0", "3 <= exp(x) + x <= 3 + 1e-30"),
        ("m*t^2 <= 9*log(1/d) + 1", "m integer, 0 < t < 1, 0 < d < 1, m == ceil(9.001*log(1/d)/t^2)"),
    ],
)
def test_the_witness_is_inside_the_domain_and_fails(claim, where):
    search = refute(claim, where)
    point = {name: value(term, {}) for name, term in search.failure.point.items()}
    assert all(point[name].is_integer for name in search.claim.domain.integers)
    assert all(is_true(condition, point) for condition in search.claim.domain.conditions)
    assert not is_true(search.claim.links[0], point)


@pytest.mark.parametrize(
    ("claim", "where", "state", "witness"),
    [
        ("x*log(x) > -1/e", "x > 0", "false", {"x": "1/e"}),
        ("x + y + 7/(x*y) > 3*7^(1/3)", "x > 0, y > 0", "false", {"x": "7^(1/3)", "y": "7^(1/3)"}),
        ("x + y <= 1", "x + y == 3, x - y == 1/7", "false", {"x": "11/7", "y": "10/7"}),
        ("x <= 0", "log(x) >= x/e", "false", {"x": "e"}),
        ("floor(log10(n)) < log10(n)", "n integer, 1e50 < n < 1e52", "false", {"n": "1e51"}),
        ("1/(x^2 - x - 1)^2 > 0", "x >= 0", "undefined", {"x": "(1 + sqrt(5))/2"}),
        ("1/(2^x - 3)^2 > 0", "", "undefined", {"x": "log(3)/log(2)"}),
        ("1/(cos(x) + cos(2*x))^2 > 0", "0 <= x <= 2", "undefined", {"x": "pi/3"}),
        ("gamma(x)^2 > 0", "-1000.5 <= x <= -999.5", "undefined", {"x": "-1000"}),
        ("sum(1/(i - 250)^2, i, 1, n) >= 0", "n integer, 1 <= n <= 250", "undefined", {"n": "250"}),
        ("sum(x^i, i, 0, oo) >= 0", "0 <= x <= 1", "undefined", {"x": "1"}),
    ],
)
def test_a_single_failing_point_is_found_exactly(claim, where, state, witness):
    failure = refute(claim, where).failure
    assert failure.finding.state == state
    assert all(sympy.simplify(value(failure.point[name], {}) - value(read_term(text), {})) == 0 for name, text in witness.items())


@pytest.mark.parametrize(
    ("claim", "where", "witness"),
    [
        ("x <= 1e30", "", "2e30"),
        ("n^2 <= 700", "n integer, n >= 0", "27"),
        ("x^2 >= x", "", "1/2"),
        ("sin(x) <= 0.99", "", "3/2"),
    ],
)
def test_witnesses_are_simple(claim, where, witness):
    assert [str(term) for term in refute(claim, where).failure.point.values()] == [witness]


def test_a_long_sum_is_estimated_until_it_fails():
    (n,) = refute("sum(1/i, i, 1, n) <= 18", "n integer, n >= 1").failure.point.values()
    assert sympy.log(int(n.value)) > 18 - sympy.EulerGamma


@pytest.mark.parametrize(
    ("claim", "where"),
    [("tanh(x) < 1", ""), ("(x - y)^2 == x^2 - 2*x*y + y^2", ""), ("sqrt(x)^2 <= x", "x >= 0"), ("1 - cos(x) <= x^2/2", "")],
)
def test_rounding_refutes_no_true_claim(claim, where):
    search = refute(claim, where, 2)
    assert search.failure is None and search.suspect is None and search.cases > 100


def test_no_case_is_counted_in_an_empty_domain():
    assert refute("x >= 0", "cosh(x) < 1 + x^2/2", 2).cases == 0


def test_a_crossing_with_no_closed_form_is_reported_as_suspect():
    search = refute("cos(x) != x", "", 2)
    assert search.failure is None and abs(float(search.suspect["x"].value) - 0.7390851332) < 1e-9


def test_tightness_is_the_ratio_of_the_sides():
    ratio, point = refute("x*exp(-x) <= 1", "x >= 0", 2).tightest()
    assert ratio == pytest.approx(0.36788, abs=1e-3) and point["x"].value == 1
