"""The linear programme against SciPy's, and random monomial rates against the geometry of their exponents."""

import random
import time
from fractions import Fraction

import pytest
from scipy.optimize import linprog

import boundcheck as bc
from boundcheck.search.rates import RateSearch
from boundcheck.search.rates.simplex import cheapest_combination
from boundcheck.terms import read_claim


def test_the_linear_programme_agrees_with_scipy():
    rng, seen = random.Random(0), set()
    for _ in range(60):
        target, *columns = ({key: Fraction(rng.randint(-3, 3), 2) for key in "abc"} for _ in range(6))
        costs = [rng.randint(0, 5) for _ in columns]
        expected = linprog(
            costs, A_eq=[[float(c[key]) for c in columns] for key in "abc"], b_eq=list(map(float, target.values()))
        )
        weights, direction = cheapest_combination(target, columns, costs)
        seen.add(expected.success)
        assert (weights is not None) == expected.success
        if weights is None:
            rises = [sum(direction[key] * vector[key] for key in "abc") for vector in (target, *columns)]
            assert rises[0] > 0 >= max(rises[1:])
        else:
            assert {key: sum(w * columns[j][key] for j, w in weights.items()) for key in "abc"} == target
            assert float(sum(w * costs[j] for j, w in weights.items())) == pytest.approx(expected.fun)
    assert seen == {True, False}


@pytest.mark.parametrize("seed", range(12))
def test_a_monomial_is_below_a_sum_exactly_when_its_exponents_are_below_their_hull(seed):
    rng = random.Random(seed)
    left, right = (rng.randint(1, 4), rng.randint(1, 4)), [(rng.randint(0, 6), rng.randint(0, 6)) for _ in range(2)]
    holds = linprog(
        [0, 0], A_ub=[[-p[k] for p in right] for k in (0, 1)], b_ub=[-e for e in left], A_eq=[[1, 1]], b_eq=[1]
    ).success
    small, *large = (f"x^{a}*y^{b}" for a, b in (left, *right))
    search = RateSearch(read_claim(f"{small} <~ {' + '.join(large)}", "x >= 1, y >= 1"))
    statuses = (search.advance(level, time.monotonic() + 600).status for level in range(3))
    assert next(filter(None, statuses)) == ("proved" if holds else "refuted")


def test_a_verdict_and_its_replay_say_that_the_constant_depends_on_a_variable():
    verdict = bc.check("log(n) <~ n^a", "n >= 1, a > 0", constant_depends_on=["a"], budget=120)
    assert verdict.to_dict()["constant"] == "1/a"
    assert verdict.to_dict()["constant_depends_on"] == ["a"]
    assert all("may depend on a" in str(told) for told in (verdict, bc.replay(verdict.certificate)))


def test_a_verdict_up_to_logarithms_states_the_claim_that_its_certificate_proves():
    verdict = bc.check("T*log(T) <~ T", "T >= 1", ignore_logs=True, budget=120)
    assert verdict.to_dict()["claim"] == bc.replay(verdict.certificate).to_dict()["claim"] == "T*log(T) <~ T*log(e + T)"


def test_a_variable_may_be_called_e():
    assert bc.check("log(e) <~ e", "e real, e >= 1", budget=120).status == "proved"
    assert bc.check("e^2 <~ e", "e real, e >= 1", budget=120).to_dict()["escape"] == {"e": "t"}


def test_a_plain_link_of_a_rate_fails_without_talk_of_constants():
    verdict = bc.check("n <~ n^2 <= n", "n >= 1", budget=120)
    assert (verdict.status, verdict.reason) == ("refuted", "The part n^2 <= n fails.")
