"""Every listed fact, against mpmath. A new fact is tested with no new code."""

import math
from collections import Counter
from contextlib import suppress
from fractions import Fraction

import pytest
import scipy.integrate

from boundcheck.kernel.records.atoms import exp, log
from boundcheck.kernel.records.facts import FACTS
from boundcheck.terms import OO, CertificateError, apply, var

from ..soundness import drawing, oracle
from ..soundness.oracle import Undefined, Unsure, mp

#: An argument is called i, as the facts' own indices are, so that a capture would show.
NAMES = ("i", "y", "n")


def _statement(rng, fact):
    args = [var(name) for name in NAMES[: fact.__code__.co_argcount]]
    try:
        return fact(*args)
    except CertificateError:
        return fact(drawing.fold(rng, 2, NAMES), *args[1:])


def _value(term, point):
    """The oracle leaves infinite sums alone; those that facts make are smooth enough for Euler-Maclaurin."""
    if term.args[-1:] != (OO,):
        return oracle.value(term, point)
    body, index, first, _ = term.args
    at = lambda i: oracle.real(oracle.value(body, point | {index.name: i}))  # noqa: E731
    start, cut = oracle.value(first, point), 60
    # The terms fall like a power, which gives the integral of the tail and two corrections to it.
    s = mp.log(at(Fraction(cut)) / at(Fraction(2 * cut)), 2)
    return mp.fsum(at(Fraction(i)) for i in range(int(start), cut)) + at(Fraction(cut)) * (cut / (s - 1) + 0.5 + s / (12 * cut))


def _outcomes(name, fact):
    counts = Counter()
    for rng in drawing.cases(name, 300):
        premises, conclusion = _statement(rng, fact)
        point = {key: drawing.number(rng, rng.random() < 0.4) for key in NAMES}
        if counts["holds"] < 40 * drawing.SOAK and oracle.inside(premises, (), point):
            with suppress(Undefined, Unsure):
                left, right = (_value(side, point) for side in conclusion.sides)
                if conclusion.op == "==":
                    holds = oracle.close(left, right, 1e-6 if OO in conclusion.left.args else oracle.TIE)
                else:
                    holds = oracle.RELATIONS[conclusion.op](oracle.compare(left, right), 0)
                counts["holds" if holds else f"fails at {point}"] += 1
    return counts


def _quadrature(integral, point):
    def at(x):
        with suppress(Unsure):  # The integrand is too small for the oracle.
            return float(oracle.value(integral.body, point | {integral.index.name: Fraction(x)}))
        return 0.0

    ends = (math.inf if end is OO else float(oracle.value(end, point)) for end in integral.ends)
    return scipy.integrate.quad(at, *ends, epsabs=0, epsrel=1e-7)[0]


ON_INTEGRALS = [name for name in FACTS if name.endswith(".integral")]


@pytest.mark.parametrize("name", ON_INTEGRALS)
def test_the_integral_has_its_value(name):
    """The parameters are moderate, so that floats can follow the integrand at its ends."""
    compared = 0
    for rng in drawing.cases(name, 20):
        premises, conclusion = _statement(rng, FACTS[name])
        point = {key: Fraction(rng.randint(-1, 7), 2) for key in NAMES}
        if oracle.inside(premises, (), point):
            assert _quadrature(conclusion.left, point) == pytest.approx(float(oracle.value(conclusion.right, point)), rel=1e-5)
            compared += 1
    assert compared >= 3


@pytest.mark.parametrize("name", [name for name in FACTS if name not in ON_INTEGRALS])
def test_the_fact_holds_wherever_its_premises_do(name):
    counts = _outcomes(name, FACTS[name])
    assert list(counts) == ["holds"] and counts["holds"] >= 5


@pytest.mark.parametrize(
    "broken",
    [
        lambda x: ([], exp(x) > 1 + x),
        lambda x: ([], log(x**2) <= 2 * (x - 1)),
        lambda x, y, c: ([x <= y, c >= 0], x**c <= y**c),
        lambda x, y: ([], apply("sin", x + y).eq(apply("sin", x) + apply("sin", y))),
    ],
)
def test_a_broken_fact_is_caught(broken):
    assert len(_outcomes("broken", broken)) > 1
