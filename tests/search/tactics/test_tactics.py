"""Each tactic proves a claim that needs it, and no tactic proves the claim's false neighbour."""

import time

import mpmath
import pytest
import sympy

from boundcheck.kernel.replay import replay
from boundcheck.search.prove import ProofSearch, levels_within
from boundcheck.search.proving import engine
from boundcheck.symbolic import to_sympy
from boundcheck.terms import read_claim, read_term

# The true claim, its domain, a false neighbour, and a point at which the neighbour fails.
CASES = {
    "turn": ("log(x) <= 3*x - log(3) - 1", "x > 0", "log(x) <= 3*x - log(3) - 1.0001", {"x": "1/3"}),
    "slide": (
        "3*exp(-n*t) <= d",
        "t > 0, 0 < d < 1, n >= log(3/d)/t",
        "3.001*exp(-n*t) <= d",
        {"t": "1", "d": "1/2", "n": "log(6)"},
    ),
    "limit": ("(1 + 2/n)^n < exp(2)", "n >= 1", "(1 + 2/n)^n < 7.38", {"n": "2000"}),
    "chord": ("exp(a*x) <= 1 + (exp(a) - 1)*x", "0 <= x <= 1, a > 0", "exp(a*x) <= 1 + a*x", {"a": "1", "x": "1"}),
    "collar": ("sin(x) >= x - x^3/6", "x >= 0", "sin(x) >= x - x^3/6.001", {"x": "1/100"}),
    "box": ("sin(x*y) + x^2 > y/3 - 1", "-2 <= x <= 2, 0 <= y <= 1", "sin(x*y) + x^2 > y/3 - 1/2", {"x": "-1/2", "y": "1"}),
    "algebra": ("x^2 + y^2 >= 1/2", "x + y >= 1", "x^2 + y^2 > 1/2", {"x": "1/2", "y": "1/2"}),
    "scaling": ("(a + b)^p >= a^p + b^p", "a >= 0, b >= 0, p >= 1", "(a + b)^p > a^p + b^p", {"a": "0", "b": "1", "p": "2"}),
    "cases": ("min(x, 1/x) <= 2*x/(1 + x^2)", "x > 0", "min(x, 1/x) <= 1.999*x/(1 + x^2)", {"x": "1"}),
    "floor": ("floor(n/3) >= (n - 2)/3", "n integer", "floor(n/3) >= (n - 1)/3", {"n": "2"}),
    "residues": ("floor(n/2) + ceil(n/2) == n", "n integer", "2*floor(n/2) == n", {"n": "1"}),
    "closed sum": (
        "sum(t*2^t, t, 1, n) == (n - 1)*2^(n + 1) + 2",
        "n integer, n >= 0",
        "sum(t*2^t, t, 1, n) == (n - 1)*2^(n + 1)",
        {"n": "1"},
    ),
    "integral": ("sum(t^(-3/2), t, 1, n) <= 3", "n integer, n >= 1", "sum(t^(-3/2), t, 1, n) <= 2.3", {"n": "100"}),
    "ratio": ("sum(exp(-t^2), t, 1, n) <= 2/5", "n integer, n >= 1", "sum(exp(-t^2), t, 1, n) <= 0.386", {"n": "3"}),
    "product": ("prod(1 - 1/t^2, t, 2, n) > 1/2", "n integer, n >= 2", "prod(1 - 1/t^2, t, 2, n) > 0.51", {"n": "60"}),
    "series": ("sum(t*g^t, t, 1, oo) == g/(1 - g)^2", "0 < g < 1", "sum(t*g^t, t, 1, oo) <= g/(1 - g)", {"g": "1/2"}),
    "induction": ("factorial(n) >= 2^(n - 1)", "n integer, n >= 1", "factorial(n) >= 2^n", {"n": "3"}),
    "tilt": (
        "sum(binomial(3*k, t), t, 0, k) <= (27/4)^k",
        "k integer, k >= 1",
        "sum(binomial(3*k, t), t, 0, k) <= 6^k",
        {"k": "30"},
    ),
    "stirling": ("gamma(x + 1) >= (x/e)^x", "x >= 1", "gamma(x + 1) >= (x/2)^x", {"x": "6"}),
    "zeta": ("zeta(s) >= 1 + 2^(1 - s)/(s - 1)", "s > 1", "zeta(s) <= 1 + 2^(1 - s)/(s - 1)", {"s": "2"}),
    "angles": ("cos(2*x) == 2*cos(x)^2 - 1", "", "cos(2*x) == cos(x)^2 - 1", {"x": "0"}),
    "lambertw": ("lambertw(x) <= log(x)", "x >= e", "lambertw(x) < log(x) - 1e-9", {"x": "e"}),
    "puncture": ("(exp(x) - 1)/x > 0", "x != 0", "(exp(x) - 1)/x > 1", {"x": "-1"}),
    "chain": ("x/(1 + x) < log(1 + x) < x", "x > 0", "x/(1 + x) < log(1 + x) < x/2", {"x": "1"}),
}


def attempt(text, where, levels=3):
    search = ProofSearch(read_claim(text, where))
    for level in range(levels):
        found = search.advance(level, time.monotonic() + 120)
        if found.status:
            break
    return found


def fails_at(text, point):
    """By SymPy's numerical evaluation, which shares nothing with the kernel."""
    claim = read_claim(text).subs({name: read_term(value) for name, value in point.items()})
    for link in claim.links:
        gap = mpmath.mpf(str(sympy.N(to_sympy(link.gap).doit(), 40, chop=True)))
        if {"==": gap != 0, "<": gap <= 0, ">": gap <= 0}.get(link.op, gap < 0):
            return True
    return False


@pytest.mark.parametrize("name", CASES)
def test_the_claim_is_proved_and_replays(name):
    text, where, _, _ = CASES[name]
    found = attempt(text, where)
    assert found.status == "proved", found.open
    assert replay(found.certificate).claim == read_claim(text, where)
    assert 1 <= len(found.proof) <= 16


@pytest.mark.parametrize("name", CASES)
def test_the_false_neighbour_is_not_proved_even_when_no_sample_shows_it_false(name, monkeypatch):
    _, where, text, point = CASES[name]
    assert fails_at(text, point)
    monkeypatch.setattr(engine, "seems_true", lambda goal: True)
    monkeypatch.setattr("boundcheck.search.prove.seems_true", lambda goal: True)
    assert attempt(text, where, levels=1).status is None


@pytest.mark.parametrize("where", ["2 <= x <= 1", "x^2 + y^2 < 2*x*y", "log(x) > x", "n integer, 0 < n < 1, x > n"])
def test_an_empty_domain_is_vacuous(where):
    found = attempt("x >= 5", where)
    assert found.status == replay(found.certificate).status == "vacuous"


def test_definedness_is_not_assumed():
    assert attempt("x/x <= 1", "x >= 0", levels=2).status is None
    assert attempt("x/x <= 1", "x > 0").status == "proved"


def test_an_open_claim_names_the_link_that_stayed_open():
    found = attempt("-2 < sin(cos(x)) < cos(sin(x))", "", levels=1)
    assert found.status is None
    assert len(found.open) == 1 and "cos(sin(x))" in found.open[0] and "-2" not in found.open[0]


def test_a_search_does_not_depend_on_what_was_proved_before():
    text, where = "exp(x) <= x + exp(x^2)", ""
    first = attempt(text, where)
    attempt("cosh(x) <= exp(x^2/2)", "")
    assert attempt(text, where).certificate == first.certificate


def test_a_search_stops_at_its_deadline():
    found = ProofSearch(read_claim("cosh(x) <= exp(x^2/2)")).advance(3, time.monotonic() - 1)
    assert found.status is None and found.out_of_time


def test_a_longer_budget_buys_more_levels():
    assert levels_within(1) == levels_within(10) < levels_within(60) < levels_within(600)


def test_the_explanation_gives_the_derivative_and_the_turn():
    told = "\n".join(attempt("log(1 + x) <= x", "x > -1").proof)
    assert "x = 0" in told and "x/(x + 1)" in told
