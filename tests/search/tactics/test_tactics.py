"""Each tactic is in the proof of a claim of its own, and no tactic proves that claim's false neighbour."""

import time
from pathlib import Path

import mpmath
import pytest
import sympy

from boundcheck.kernel.replay import opening_goals, replay
from boundcheck.search.prove import ProofSearch, levels_within
from boundcheck.search.proving import engine
from boundcheck.search.tactics import TACTICS
from boundcheck.symbolic import to_sympy
from boundcheck.terms import read_claim, read_term

LINES = [line.split("|") for line in Path(__file__).with_name("claims.txt").read_text().splitlines() if line[0] != "#"]
ROWS = {name.strip(): [cell.strip() for cell in cells] for name, *cells in LINES}


def attempt(text, where, levels=3, used=None):
    search = ProofSearch(read_claim(text, where))
    for level in range(levels):
        found = search.advance(level, time.monotonic() + 120)
        if found.status:
            break
    if found.status and used is not None:
        used.update(node.tactic for goal in opening_goals(found.certificate)[1] for node in search.engine.steps(goal))
    return found


def fails_at(text, point):
    """By SymPy's numerical evaluation, which shares nothing with the kernel."""
    claim = read_claim(text).subs({name: read_term(value) for name, value in point.items()})
    for link in claim.links:
        gap = mpmath.mpf(str(sympy.N(to_sympy(link.gap).doit(), 40, chop=True)))
        if {"==": gap != 0, "!=": gap == 0, "<": gap <= 0, ">": gap <= 0}.get(link.op, gap < 0):
            return True
    return False


def test_every_tactic_has_a_claim():
    assert {name.split(":")[0] for name in ROWS} == {tactic.name for stage in TACTICS for tactic in stage}


@pytest.mark.parametrize("name", ROWS)
def test_the_tactic_is_in_a_proof_that_replays(name):
    text, where, _, _ = ROWS[name]
    found = attempt(text, where, used=(used := set()))
    assert found.status == ("vacuous" if name in ("contradiction", "emptiness") else "proved"), found.open
    assert name.split(":")[0] in used
    assert replay(found.certificate).claim == read_claim(text, where)


@pytest.mark.parametrize("name", [name for name, (_, _, neighbour, _) in ROWS.items() if neighbour])
def test_the_false_neighbour_is_not_proved_even_when_no_sample_shows_it_false(name, monkeypatch):
    _, where, text, point = ROWS[name]
    assert fails_at(text, dict(pair.split("=") for pair in point.split()))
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
