"""Proofs in words: what they say is true, and they leave out no idea."""

import pickle
import re
import time
from contextlib import suppress
from fractions import Fraction
from functools import cache

import mpmath
import pytest

from boundcheck.checking.attempts import _proof_attempts
from boundcheck.kernel.opening import spelt_out
from boundcheck.reading import read
from boundcheck.results.sentences import Formula
from boundcheck.search.telling import explaining
from boundcheck.search.telling.neat_terms import neat
from boundcheck.search.telling.spoken_terms import spoken
from boundcheck.terms import Relation, read_claim, read_term

from ..soundness import drawing, oracle

RANGE = "n integer, n >= 1"


@cache
def told(claim, where=""):
    proof = next(a.proof for a in _proof_attempts(read(claim, where), 0, time.monotonic() + 120, (), False, None) if a.status)
    assert not re.search(r"\.\.\.|fault|certificate|outcomes|P\[\w\]|\w_\b", "\n".join(proof)), proof
    return proof


def said(proof, words):
    return next(line for line in proof if words in line)


def test_a_neat_term_has_the_same_value():
    checked = 0
    for rng in drawing.cases("neat", 400):
        term = rng.choice((drawing.term, drawing.product))(rng, rng.randint(2, 4))
        for _ in range(3):
            point = {name: drawing.number(rng, integer=name == "n") for name in drawing.NAMES}
            with suppress(oracle.Unsure):
                try:
                    wanted = oracle.value(term, point)
                except oracle.Undefined:
                    continue
                assert oracle.close(wanted, oracle.value(neat(term), point)), (term, neat(term), point)
                checked += 1
    assert checked > 500


@pytest.mark.parametrize(
    ("raw", "wanted"),
    [
        ("0 - (1/8*(2*h) - (1/u*(p*v) - p))", "p*v/u - h/4 - p"),
        ("log(2)*n + (-1*t)^1 + sum(i, i, 1, 0)", "n*log(2) - t"),
        ("0.693*x + 10^30", "0.693*x + 10^30"),
        ("(a + b)*(a + b)/(2*(c/d))", "d*(a + b)^2/(2*c)"),
    ],
)
def test_terms_are_collected_but_not_multiplied_out(raw, wanted):
    assert str(neat(read_term(raw))) == wanted


@pytest.mark.parametrize("text", ["Var[X + Y]", "E[X*E[Y]^2]", "P[X >= E[Y]]", "sum(E[Z[i]^2], i, 1, 3)", "norm(E[V])"])
def test_sums_over_outcomes_are_means_again(text):
    claim = spelt_out(read_claim(f"{text} >= 0", "X random, Y random, Z[i] random, V random vector"))
    assert str(spoken(Formula(claim.sides[:1]))) == text


def test_hoeffdings_lemma_is_told_by_its_second_derivative():
    proof = told("log(1 - p + p*exp(h)) - p*h <= h^2/8", "0 <= p <= 1")
    second = said(proof, "second derivative").formulas[-1]
    wanted = mpmath.diff(lambda h: h**2 / 8 - mpmath.log(0.75 + mpmath.exp(h) / 4) + h / 4, 2, 2)
    assert second.ops == (">=",) and abs(oracle.value(second.sides[0], {"p": Fraction(1, 4), "h": Fraction(2)}) - wanted) < 1e-12
    assert "h = 0" in proof[-1] and len(proof) <= 4


@pytest.mark.parametrize(("claim", "where"), [("cosh(x) <= exp(x^2/2)", ""), ("2*x/(2 + x) <= log(1 + x)", "x >= 0")])
def test_each_derivative_has_the_sign_that_is_stated(claim, where):
    lines = [line for line in told(claim, where) if "derivative" in line and " for x " in line]
    assert lines
    for line in lines:
        *_, (sides, (op,)), side = line.formulas
        point = {"x": Fraction(1 if side.ops == (">",) else -1, 10)}
        assert not oracle.fails(Relation(sides[0], op, sides[1]), point), line


@pytest.mark.parametrize(
    ("claim", "where"),
    [("a^2 + b^2 + c^2 >= a*b + b*c + c*a", ""), ("a/sqrt(a + b) <= 2*(sqrt(a + b) - sqrt(b))", "a > 0, b >= 0")],
)
def test_an_identity_shows_its_squares_and_its_multiplier(claim, where):
    *multiplier, total = (formula.sides[0] for formula in said(told(claim, where), "The difference").formulas)
    gap, point = read_claim(claim).links[0].gap, {"a": Fraction(3), "b": Fraction(5, 7), "c": Fraction(-2)}
    assert "^2" in str(total)
    assert oracle.close(oracle.value(total, point), oracle.value(gap * multiplier[0] if multiplier else gap, point))


def test_an_induction_shows_its_base_and_its_step():
    proof = told("sum(1/sqrt(t), t, 1, T) <= 2*sqrt(T)", "T integer, T >= 1")
    assert said(proof, "Base:") and "1/sqrt(n) <= 2*sqrt(n) - 2*sqrt(n - 1)" in proof[proof.index(said(proof, "Step:")) + 1]
    proof = told("x[n] <= r^n*x[0]", f"{RANGE}, r > 0, all(x[t + 1] <= r*x[t], t, 0, n - 1)")
    assert said(proof, "Base:") and "x[j] <= r*x[j - 1]" in proof[-1]


def test_a_mean_is_told_by_what_holds_at_each_outcome():
    proof = told("P[X >= t] <= E[X]/t", "X random, X >= 0, t > 0")
    assert proof[0] == "At each outcome, indicator(X >= t) <= X/t:" and proof[-1] == "Now take means."
    assert "By independence, E[X*Y] = E[X]*E[Y]." in told(
        "Var[X + Y] == Var[X] + Var[Y]", "X random, Y random, independent(X, Y)"
    )


def test_a_gram_proof_names_what_it_adds_up():
    proof = told("2*mu*(f(x) - f(y)) <= norm(grad(f, x))^2", "x vector, y vector, mu > 0, f strongly_convex(mu)")
    assert proof[0].startswith("(1) By strong convexity") and proof[1].startswith("Add (1) times 2*mu and norm(")


def test_the_lines_keep_their_formulas_between_processes():
    proof = told("log(1 + x) <= x", "x > -1")
    assert [line.parts for line in pickle.loads(pickle.dumps(proof))] == [line.parts for line in proof]


def test_a_fault_in_the_telling_is_reported_and_costs_no_proof(monkeypatch):
    monkeypatch.setitem(explaining.TELLERS, "slide", lambda *_: [][0])
    attempt = next(
        a for a in _proof_attempts(read("exp(x) >= 1 + x", "x >= 0"), 0, time.monotonic() + 60, (), False, None) if a.status
    )
    assert attempt.status == "proved" and "fault in boundcheck" in attempt.proof[0]
