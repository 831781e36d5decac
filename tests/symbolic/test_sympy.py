import subprocess
import sys

import pytest
import sympy
from sympy import Rational, Symbol

from boundcheck.kernel.queries import simplify
from boundcheck.reading import read
from boundcheck.symbolic import from_sympy, to_sympy
from boundcheck.terms import InputError, read_claim, read_term

x = Symbol("x")


def test_assumptions_are_conditions():
    n, p = Symbol("n", integer=True, nonnegative=True), Symbol(r"\varepsilon", positive=True)
    assert str(read(p * n <= x, [x < sympy.oo, "x > 1"])) == "n*epsilon <= x   where n integer, epsilon > 0, n >= 0, x > 1"


def test_a_symbol_named_e_is_not_the_constant():
    assert str(read(Symbol("e") <= sympy.E, "e > 0")) == "e <= exp(1)   where e real, e > 0"


@pytest.mark.parametrize("decided", [True, False, sympy.true, sympy.false])
def test_a_relation_that_was_already_decided_is_refused(decided):
    with pytest.raises(InputError, match="as text"):
        read(decided)


@pytest.mark.parametrize(
    "relation",
    [
        sympy.Function("log")(x) <= 1,
        sympy.Eq(x, sympy.I),
        x <= sympy.oo,
        sympy.Integral(x, x) <= 1,
        Symbol("p", prime=True) <= 7,
        x <= sympy.Dummy("x"),
        sympy.Or(x < 0, x > 1),
    ],
)
def test_what_has_no_meaning_as_a_term_is_refused(relation):
    with pytest.raises(InputError):
        read(relation)


def test_nothing_is_evaluated_on_the_way_in():
    assert str(from_sympy(sympy.Mul(x, 1 / x, evaluate=False))) == "x/x"
    assert str(from_sympy(sympy.Pow(9, 9**9, evaluate=False))) == "9^387420489"


def test_sympy_is_not_asked_what_it_gets_wrong():
    assert isinstance(to_sympy(read_term("floor(log(2^31 - 1, 2) + 1)")), sympy.floor)
    assert isinstance(to_sympy(read_term("max(log(1 + 1e-20), 1e-21)")), sympy.Max)
    assert to_sympy(read_term("floor(7/2) + max(1/2, 2/3)")) == Rational(11, 3)


@pytest.mark.parametrize("text", ["2*9^9^9^9 - 1", "(2*x)^(10^12)/3", "factorial(10^12)", "exp(10^12*log(2))"])
def test_huge_numbers_are_left_standing(text):
    assert max(abs(number) for number in to_sympy(read_term(text)).atoms(Rational)) <= 10**12


def test_reading_text_and_printing_latex_load_no_sympy():
    program = (
        "import sys, boundcheck as bc, boundcheck.symbolic as s; s.latex(bc.read('x <= 1')); sys.exit('sympy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


k, n, m = Symbol("k", integer=True), Symbol("n", integer=True), Symbol("m", integer=True, positive=True)


def test_a_dummy_index_captures_nothing():
    index = sympy.Dummy("x")
    assert str(from_sympy(sympy.Product(x + index, (index, 1, 2)))) == "prod(x + x1, x1, 1, 2)"


@pytest.mark.parametrize("fold", [sympy.Sum, sympy.Product])
@pytest.mark.parametrize("last", [-3, 0, 1, 4])
def test_a_sum_that_may_run_backwards_has_sympys_value(fold, last):
    expression = fold(k**2 + 1, (k, 2, n))
    value = simplify(from_sympy(expression).subs({"n": last}))
    assert value.op == "num" and value.value == expression.subs(n, last).doit()


def test_a_sum_that_runs_forwards_stays_one_sum():
    assert read(sympy.Sum(x, (x, 1, k), (k, 1, n)) >= 1, "n >= 1").text == "sum(sum(x, x, 1, k), k, 1, n) >= 1"


@pytest.mark.parametrize("fact", ["prime", "even", "composite"])
def test_an_assumption_that_no_condition_states_is_not_dropped(fact):
    with pytest.raises(InputError, match="no condition can say"):
        read(Symbol("p", **{fact: False}) <= x)


def test_sequences_matrices_and_means_are_read():
    from sympy.stats import Expectation
    from sympy.stats.rv import RandomSymbol

    a, matrix, v = sympy.IndexedBase("a", positive=True), sympy.MatrixSymbol("M", m, m), sympy.MatrixSymbol("v", m, 1)
    assert (
        str(read(sympy.Sum(a[k], (k, 1, m)) >= x)) == "sum(a[k], k, 1, m) >= x   where m integer, m > 0, all(a[i] > 0, i, 1, m)"
    )
    assert read(sympy.Trace(v.T * matrix * v) >= v[0, 0]).text == "inner(v, M*v) >= v[1]"
    assert (
        str(read(Expectation(RandomSymbol("Z") ** 2) >= x, sympy.Or(x < 0, x > 1)))
        == "E[Z^2] >= x   where Z random, x > 1 or x < 0"
    )


@pytest.mark.parametrize("text", ["integral(piecewise(u, u > 1, 0), u, 0, oo)", "sum(a[j], j, 1, 3)", "det(inv(M))", "f(x)"])
def test_what_sympy_can_spell_goes_there_and_back(text):
    term = read_claim(f"{text} > 0", "M matrix, f function").sides[0]
    assert from_sympy(to_sympy(term)) is term


@pytest.mark.parametrize(("text", "name"), [("maxover(j, j, 1, 3)", "maxover"), ("eigmax(M)", "eigmax"), ("E[Z]", "random Z")])
def test_what_sympy_cannot_spell_is_refused_by_name(text, name):
    with pytest.raises(InputError, match=name):
        to_sympy(read_claim(f"{text} > 0", "M matrix, Z random").sides[0])
