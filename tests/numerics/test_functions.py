"""A function is one numeric record, and the one evaluator agrees with mpmath in each of the ways that it is asked."""

import json
import subprocess
import sys
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import arb, ctx

from boundcheck.kernel.records.atoms import ATOMS
from boundcheck.numerics.balls import TooHard, Undefined, Unsure
from boundcheck.numerics.evaluator import ROUGH, Evaluator, value_at
from boundcheck.numerics.functions import NUMERICS, TURN
from boundcheck.numerics.long_sums import FOLDS, Estimating
from boundcheck.numerics.roots import solve
from boundcheck.symbolic import to_sympy
from boundcheck.terms import SIGNATURES, apply, read_term, var

SCALAR = [name for name, signature in SIGNATURES.items() if signature.scalar and not signature.binds]
WRITTEN = [name for name in SCALAR if name != "sgn"]
PLACES = [Fraction(text) for text in ("-7/3", "-2", "-1", "-1/3", "0", "1/3", "1", "3/2", "4")]


def call(name):
    return apply(name, *map(var, "xy"[: min(SIGNATURES[name].arity[1], 2)]))


def judged(term, point, snapping=True):
    evaluator = Evaluator()
    with ctx.workprec(128):
        evaluator.use(128, snapping)
        return evaluator.value(term, {name: arb(value.numerator) / value.denominator for name, value in point.items()})


def test_every_scalar_operation_has_its_records():
    assert set(SCALAR) == set(NUMERICS) <= set(ATOMS)
    assert {name for name, signature in SIGNATURES.items() if signature.scalar and signature.binds} == set(FOLDS)


@pytest.mark.parametrize("name", WRITTEN)
def test_sympy_spells_it_and_agrees_on_its_values(name):
    term = call(name)
    spelt, compared = to_sympy(term), 0
    for x, y in zip(PLACES, [*PLACES[4:], *PLACES[:4]][::-1], strict=True):
        exact = spelt.subs({symbol: sympy.Rational({"x": x, "y": y}[symbol.name]) for symbol in spelt.free_symbols})
        expected = sympy.N(exact, 25)
        plain = value_at(term, {"x": value_at(read_term(str(x)), {}), "y": value_at(read_term(str(y)), {})})
        try:
            found = judged(term, {"x": x, "y": y})
        except Undefined:
            assert not plain.is_finite()
            # SymPy goes by limits at log(x, 0), and lets two complex logarithms cancel.
            assert not expected.is_real or not expected.is_finite or name == "log"
        except TooHard:
            assert name == "binomial" and x < 0
        else:
            assert float(found) == pytest.approx(float(expected), rel=1e-12, abs=1e-20)
            assert plain.overlaps(found) or not plain.is_finite()
            compared += 1
    assert compared >= 2


@pytest.mark.parametrize("name", [name for name in WRITTEN if NUMERICS[name].inverse and name != "erf"])
def test_its_inverse_finds_the_argument_again(name):
    x = Fraction(1) if name in ("floor", "ceil") else Fraction(3, 2) if name in ("acosh", "max") else Fraction(1, 3)
    term = call(name).subs({"y": Fraction(5, 4)})
    roots = solve(term, term.subs({"x": x}), "x")
    assert any(float(value_at(root, {TURN.name: arb(0)})) == pytest.approx(float(x)) for root in roots)


def test_a_tie_is_taken_only_at_the_last_precision():
    term = read_term("floor(3*x)")
    assert judged(term, {"x": Fraction(1, 3)}) == 1
    with pytest.raises(Unsure):
        judged(term, {"x": Fraction(1, 3)}, snapping=False)


@pytest.mark.parametrize("text", ["integral(x, x, 0, 1)", "maxover(i, i, 1, 3)", "1 + indicator(y > 0)^0*log(indicator(y > 0))"])
def test_an_operation_without_a_record_has_no_value(text):
    term = read_term(text)
    assert not value_at(term, {"y": arb(1)}).is_finite()
    with pytest.raises(TooHard):
        judged(term, {"y": Fraction(1)})
    assert solve(term, var("z"), "y") == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sum(1/i, i, 1, n)", lambda n: mpmath.harmonic(n)),
        ("prod(1 + 1/i, i, 1, n)", lambda n: n + 1),
        ("sum(1/(i + n)^2, i, 0, oo)", lambda n: mpmath.zeta(2, n)),
    ],
)
def test_long_sums_finely_and_roughly(text, expected):
    term, fine = read_term(text), Evaluator()
    fine.sums.estimate = Estimating.FINE
    for n in (100, 10**7):
        with ctx.workprec(64):
            assert float(fine.value(term, {"n": arb(n)})) == pytest.approx(float(expected(n)), rel=1e-8)
        assert float(value_at(term, {"n": arb(n)}, ROUGH)) == pytest.approx(float(expected(n)), rel=0.3)
    assert not value_at(term, {"n": arb(10**7)}).is_finite()


# The three edits that the manual asks for, made before anything reads the tables.
SOFTSIGN = """
import json
from boundcheck.terms import FUNCTIONS, SIGNATURES, function
SIGNATURES["softsign"] = SIGNATURES["tanh"]
FUNCTIONS["softsign"] = SIGNATURES["softsign"].arity
from boundcheck.kernel.records.atoms import ATOMS, Atom, absolute
from boundcheck.kernel.records.nonmonotone import SIGNED_UNIT
from boundcheck.numerics.functions import NUMERICS, Numeric
ATOMS["softsign"] = Atom(
    lambda x: x.rising(lambda end: end / (1 + abs(end)), SIGNED_UNIT),
    derivative=lambda x: [1 / (1 + absolute(x)) ** 2],
    value={0: function("neg")(0)}.get,
)
NUMERICS["softsign"] = Numeric(lambda x: x / (1 + abs(x)))

import boundcheck as bc
from boundcheck.checking import attempts
from boundcheck.symbolic import latex
attempts.report = lambda verdict: None
true, false = (attempts.decide(bc.read("softsign(x) <= x", where), 60, 0) for where in ("x >= 0", "x >= -1"))
print(json.dumps([true.status, false.status, str(false.point["x"]), true.notes + false.notes, latex(true.claim.sides[0])]))
"""


def test_a_new_function_needs_only_a_signature_an_atom_and_a_numeric_record():
    run = subprocess.run([sys.executable, "-c", SOFTSIGN], capture_output=True, text=True, timeout=120, check=False)
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout) == ["proved", "refuted", "-1", [], r"\operatorname{softsign}\left(x\right)"]
