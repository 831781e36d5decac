import json
import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy as sp

from boundcheck.entries.bound import Bound
from boundcheck.numerics.digits import rounded
from boundcheck.terms import InputError, read_term


@pytest.fixture
def rate():
    return Bound("rate", "3*c*T^max(1/2, 1 - 1/p)", "c > 0, T integer, T >= 1, p >= 1", trivial="c*T", quantity="the <loss>")


@pytest.fixture
def count():
    printed = Bound(
        "count",
        "floor(R^2/Delta^2) + 1",
        "R > 0, Delta > 0",
        standing="false",
        false_where="16/9 <= R^2/Delta^2 < 2",
        from_data=lambda X, given: {"R": f"sqrt({int((X**2).sum(axis=1).max())})", "unused": 1},
    )
    printed.repair("ceil(R^2/Delta^2) + 1")
    return printed


def test_values_are_exact(rate, count):
    assert rate.at(c=1, T=1000, p=3) == 300 and rate.at(c=0.1, T=1e3, p=np.float64(3)).is_Integer
    assert rate.at({"c": Fraction(1, 3)}, T=2, p="3/2") == sp.sqrt(2)
    assert count.at(R=0.3, Delta=0.1) == 10 and count.at(R=sp.sqrt(18), Delta=1) == 19
    assert rate.at(c=1, T=10**600, p=3) == 3 * 10**400


def test_floors_and_maxima_that_sympy_gets_wrong():
    assert Bound("bits", "floor(log(n, 2) + 1)").at(n=2**31 - 1) == 31
    assert Bound("larger", "max(log(1 + x), x/10)").at(x="1e-20") == sp.log(1 + sp.Rational(1, 10**20))


def test_parameters_left_out_stay_symbols(rate):
    c, T, p = (rate.symbols[name] for name in "cTp")
    assert rate.expr == rate.at() == 3 * c * T ** sp.Max(sp.S.Half, 1 - 1 / p) and rate.trivial == c * T
    assert rate.at({c: 2, p: 3}) == 6 * T ** sp.Rational(2, 3)
    with pytest.raises(InputError, match="needs a value for p, T"):
        rate.evaluate({"c": 1}).decimal()


def test_expressions_are_put_in_all_at_once(rate):
    assert rate.formula_at({"c": "T + lambda"}, T="2*c", p=2) == "3*(T + lambda)*(2*c)^max(1/2, 1 - 1/2)"
    with pytest.raises(InputError, match="Did you mean T"):
        rate.formula_at(t="x")


def test_a_bound_can_be_given_in_sympy():
    n = sp.Symbol("n", positive=True, integer=True)
    bound = Bound("root", 1 / sp.sqrt(n))
    assert bound.at(n=4) == sp.S.Half and bound.expr.subs(n, 4) == sp.S.Half
    with pytest.raises(InputError, match="n integer"):
        bound.at(n=0.5)


def test_limits(rate):
    assert {rate.at(c=1, T=10, p=infinity) for infinity in (sp.oo, math.inf, "oo")} == {30}
    assert rate.at(c=1, T=sp.oo, p=2) == sp.oo
    assert Bound("e", "(1 + 1/n)^n", "n > 0").at(n=sp.oo) == sp.E
    edge = Bound("edge", "exp(-1/(1 - x))", "0 <= x <= 1", limit_at={"x": 1}).evaluate({"x": 1})
    assert edge.value == 0 and "undefined at x = 1" in edge.notes[0]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"p": 0.5}, "needs p >= 1"),
        ({"T": 2.5}, "needs T integer"),
        ({"T": "sqrt(2)"}, "needs T integer"),
        ({"T": "2^(-1)*3"}, "needs T integer"),
        ({"c": 0}, "needs c > 0"),
        ({"c": "log(6) - log(2) - log(3)"}, "needs c > 0"),
        ({"p": -math.inf}, "needs p >= 1"),
        ({"t": 3}, "Did you mean T"),
        ({"c": math.nan}, "value of c"),
        ({"c": "1/0"}, "value of c"),
        ({"c": sp.Symbol("z")}, "value of c"),
        ({"c": [1, 2]}, "value of c"),
    ],
)
def test_bad_values_are_refused(rate, values, message):
    with pytest.raises(InputError, match=message):
        rate.at(values)


def test_conditions_that_join_parameters():
    tail = Bound("tail", "exp(-lambda^2)", "0 <= lambda <= 2*sigma, sigma < 9")
    assert tail.at({"lambda": 2}) == tail.at({"lambda": 2}, sigma=1) == sp.exp(-4)
    for values in ({"lambda": 2, "sigma": 0.9}, {"sigma": sp.oo}):
        with pytest.raises(InputError, match="outside the domain"):
            tail.at(values)
    with pytest.raises(InputError, match="undefined at x = 1"):
        Bound("pole", "y/(x - 1)").at(x=1)


def test_an_evaluation_says_what_the_reader_should_know(rate, count):
    assert [rate.evaluate({"c": 1, "T": T, "p": 1}).beats_trivial for T in (8, 9, 10)] == [False, False, True]
    assert "equals 9" in rate.evaluate({"c": 1, "T": 9, "p": 1}).notes[0]
    wrong, right = (count.evaluate({"R": 1, "Delta": Delta}) for Delta in (0.75, 0.5))
    assert wrong.false_here and not right.false_here and (wrong.value, wrong.repaired.value) == (2, 3)
    assert "false as printed at these values" in wrong.notes[0] and "in general" in right.notes[0]
    assert json.loads(json.dumps(wrong.to_dict()))["repaired"]["value"] == "3"


def test_parameters_are_measured_on_data_unless_given(rate, count):
    X = np.array([[3, 3], [1, 0]])
    measured = count.evaluate({"Delta": 1}, X)
    assert (measured.value, measured.measured) == (19, ("R",)) and "R = sqrt(18)" in measured.notes[0]
    assert count.evaluate({"Delta": 1, "R": 5}, X).value == 26
    with pytest.raises(InputError, match="needs R > 0"):
        count.evaluate({"Delta": 1}, 0 * X)
    with pytest.raises(InputError, match="can be measured"):
        rate.evaluate({}, X)


@pytest.mark.parametrize(
    ("text", "digits", "expected"),
    [
        ("600", 15, "600"),
        ("600", 2, "6e+2"),
        ("1000", 4, "1000"),
        ("-1/8", 2, "-0.12"),
        ("3/8", 2, "0.38"),
        ("1/8 + exp(-200)", 2, "0.13"),
        ("0.99996", 4, "1.000"),
        ("10 - exp(-200)", 4, "10.00"),
        ("10 + exp(-200)", 4, "10.00"),
        ("1/1000", 3, "0.001"),
        ("2/3*10^-400", 3, "6.67e-401"),
        ("log(6) - log(2) - log(3)", 5, "0"),
        ("sqrt(2)*sqrt(8)", 5, "4"),
        ("log(1 + 10^-50)", 3, "1.00e-50"),
    ],
)
def test_decimals_are_rounded_correctly(text, digits, expected):
    assert rounded(read_term(text), digits) == expected


def test_many_digits_and_huge_values_agree_with_mpmath(rate):
    with mpmath.workdps(5100):
        assert rate.evaluate({"c": 1, "T": 10, "p": 3}).decimal(5000) == mpmath.nstr(
            3 * mpmath.cbrt(100), 5000, strip_zeros=False
        )
    with mpmath.workdps(60):
        assert rounded(read_term("exp(10^12)"), 20) == mpmath.nstr(mpmath.exp(10**12), 20, strip_zeros=False)
    assert float(rate.evaluate({"c": 1, "T": "10^(10^9)", "p": 3})) == math.inf
    for digits in (0, 2.5, 10**9):
        with pytest.raises(InputError, match="digits"):
            rounded(read_term("pi"), digits)


def test_printing(rate, count):
    assert "the <loss> <= 3*c*T^max(1/2, 1 - 1/p)" in repr(rate) and "p >= 1" in repr(rate)
    assert "false as printed" in repr(count) and "repaired: ceil(" in repr(count)
    assert "&lt;loss&gt;" in rate._repr_html_() and r"\max" in rate._repr_latex_()
    assert "\x1b" not in repr(Bound("x\x1b[2J", "1"))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Bound("", "x"), "needs a name"),
        (lambda: Bound("b", "x", side="above"), "'upper' or 'lower'"),
        (lambda: Bound("b", "x", standing="true"), "standing"),
        (lambda: Bound("b", "x", trivial="y"), "y is not a parameter"),
        (lambda: Bound("b", "x +"), "column"),
    ],
)
def test_a_malformed_bound_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()
