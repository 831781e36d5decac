import json
from functools import partial

import mpmath
import pytest
from sympy import EmptySet, FiniteSet, Interval, Rational, Union, oo, pi, sqrt

from boundcheck.checking.replaying import replay
from boundcheck.questions import compare, holds_on, smallest
from boundcheck.questions.budget import Allowance
from boundcheck.terms import InputError


@pytest.mark.parametrize(
    ("claim", "where", "holds", "fails"),
    [
        ("x^2 < 3", "x >= 0", Interval.Ropen(0, sqrt(3)), Interval(sqrt(3), oo)),
        ("exp(x) <= 1 + x", "x >= 0", FiniteSet(0), Interval.open(0, oo)),
        ("1/x <= 2", "", Union(Interval.open(-oo, 0), Interval(Rational(1, 2), oo)), Interval.Ropen(0, Rational(1, 2))),
        ("sin(x) >= 1/2", "0 <= x <= 2", Interval(pi / 6, 2), Interval.Ropen(0, pi / 6)),
        ("1 <= x^2 <= 4", "x > 0", Interval(1, 2), Union(Interval.open(0, 1), Interval.open(2, oo))),
        ("tanh(x) < 1", "", Interval(-oo, oo), EmptySet),
    ],
)
def test_ends_with_closed_forms_leave_nothing_undecided(claim, where, holds, fails):
    answer = holds_on(claim, where, budget=60)
    assert (answer.status, answer.holds, answer.fails, answer.undecided) == ("proved", holds, fails, EmptySet)


def test_only_a_sliver_around_another_end_is_undecided():
    answer = holds_on("exp(x) <= 1 + a*x", at={"a": 3}, budget=60)
    end = float(mpmath.findroot(lambda x: mpmath.exp(x) - 1 - 3 * x, 2))
    assert answer.holds.inf == 0 and answer.holds.sup < end < answer.undecided.sup and answer.undecided.measure < 1e-10
    assert Union(answer.holds, answer.fails, answer.undecided) == Interval(-oo, oo)
    assert json.loads(json.dumps(answer.to_dict()))["holds"][0]["low"] == "0"


def test_a_dip_that_the_scan_misses_is_found_by_the_check():
    answer = holds_on("cos(x) + x^2/5 >= 0.376866", "1 <= x <= 3", budget=60)
    assert answer.status == "proved" and Rational(21253, 10000) in answer.fails and Rational(21, 10) in answer.holds


def test_integers():
    answer = holds_on("3^n >= n^4", "n integer, n >= 0", budget=60)
    assert [(n in answer.holds, n in answer.fails) for n in range(-2, 40)] == [
        (n >= 0 and 3**n >= n**4, n >= 0 and 3**n < n**4) for n in range(-2, 40)
    ]
    assert 10**30 in answer.holds


def test_what_was_not_proved_stays_undecided():
    answer = holds_on("abs(sin(n)) >= 1/n^19", "n integer, n >= 2", budget=1.5)
    assert answer.status != "proved" and 10**9 in answer.undecided and 10**9 not in answer.holds


@pytest.mark.parametrize(("claim", "message"), [("x <= y", "y is free"), ("1 <= 2", "has none")])
def test_one_variable_is_needed(claim, message):
    with pytest.raises(InputError, match=message):
        holds_on(claim)


def test_crossovers_ignore_that_the_variable_is_an_integer():
    answer = compare("10*log(T)", "T", "T integer, T >= 1", budget=60)
    assert (answer.status, answer.le.status, answer.ge.status) == ("proved", "refuted", "refuted")
    expected = [float(-10 * mpmath.lambertw(-0.1, branch).real) for branch in (0, -1)]
    assert [float(place) for place in answer.crossovers] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize(
    ("first", "second", "where", "crossovers"),
    [
        ("x^3*(x - 1)^2*(x - 2)", "0", "x >= 0", [2]),
        ("1/x", "1", "", [1]),
        ("log(x)", "x/e", "x > 0", []),
        ("sum(1/i, i, 1, n)", "3", "n integer, n >= 1", [11]),
        ("x + y", "x*y", "x > 0, y > 0", None),
    ],
)
def test_touching_points_and_poles_are_no_crossovers(first, second, where, crossovers):
    assert compare(first, second, where, budget=60).crossovers == crossovers


@pytest.mark.parametrize(
    ("first", "second", "where"),
    [("sqrt(x)", "x + 1", ""), ("sqrt(x)", "x/3", "x > -1, x != 0"), ("1/(x - y - 7/3)", "x", "x > 0")],
)
def test_bounds_with_no_value_somewhere_are_not_compared(first, second, where):
    answer = compare(first, second, where, budget=60)
    assert answer.status == "undefined" and "has no value" in str(answer)


def test_the_pieces_are_proved_to_leave_no_gap():
    replayed = [replay(verdict.certificate).claim for verdict in holds_on("n^2 >= 10", "n integer, n >= 0", budget=60).support]
    assert "n >= 4   where n integer, n > 3" in map(str, replayed)


@pytest.mark.parametrize("lost", [0, 1, 2])
def test_a_piece_that_the_scan_loses_is_undecided(monkeypatch, lost):
    work = Allowance.work
    monkeypatch.setattr(Allowance, "work", lambda *a, **k: [piece for at, piece in enumerate(work(*a, **k)) if at != lost])
    answer = holds_on("x^2 <= 4", budget=60)
    assert answer.status == "unknown" and [-3, 0, 3][lost] in answer.undecided


@pytest.mark.parametrize("ask", [holds_on, partial(smallest, "x")])
def test_a_condition_that_is_no_relation_is_never_dropped(ask):
    with pytest.raises(InputError, match="real numbers"):
        ask("x^2 >= 1", "x <= -2 or x >= 2")
