import math

import mpmath
import pytest

from boundcheck.entries.bound import Bound
from boundcheck.questions import smallest
from boundcheck.terms import InputError


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("n^5 <= 2^n", lambda n: n**5 <= 2**n),
        ("factorial(n) >= 30^n", lambda n: math.factorial(n) >= 30**n),
        ("ceil(log2(n)) <= n/100", lambda n: 100 * (n - 1).bit_length() <= n),
        ("abs(n - 777) >= 1", lambda n: n != 777),
        ("1/(n - 5) <= 2", lambda n: n != 5),
    ],
)
def test_the_threshold_is_just_past_the_last_failure(claim, holds):
    answer = smallest("n", claim, "n >= 1", budget=60)
    assert (answer.status, answer.value) == ("proved", 1 + max(n for n in range(1, 1500) if not holds(n)))


def test_an_astronomical_threshold_is_exact():
    with mpmath.workdps(200):
        assert smallest("n", "log(log(n)) >= k", "n >= 2", at={"k": 5.5}, budget=60).value == int(mpmath.exp(mpmath.exp(5.5))) + 1


def test_a_bound_falls_to_a_target():
    bound = Bound("tail", "2*exp(-2*n*t^2)", where="n integer, n >= 1, t > 0", side="upper", quantity="a tail")
    assert smallest("n", bound, at={"t": 0.1}, target=0.05, budget=60).value == math.ceil(math.log(40) / 0.02)
    with pytest.raises(InputError, match="target"):
        smallest("n", bound, at={"t": 0.1})


def test_a_claim_that_always_holds_starts_with_its_domain():
    answer = smallest("n", "n^2 >= n", "n >= 3.5", budget=60)
    assert (answer.status, answer.value) == ("proved", 4)


@pytest.mark.parametrize(
    ("claim", "where", "status"), [("n^2 <= 100", "n >= 1", "refuted"), ("n <= 9", "7 <= n <= 5", "vacuous")]
)
def test_there_may_be_none(claim, where, status):
    answer = smallest("n", claim, where, budget=60)
    assert (answer.status, answer.value, answer.to_dict()["value"]) == (status, None, None)


@pytest.mark.parametrize(
    ("claim", "where", "at", "message"),
    [
        ("n >= d", "", None, "d is free"),
        ("n >= d", "", {"D": 1}, "not a free variable"),
        ("n >= d", "d > 2", {"d": 1}, "d = 1 breaks the condition d > 2"),
        ("n >= d", "d integer", {"d": 1.5}, "d integer"),
        ("n >= d", "", {"d": "oo"}, "infinite"),
        ("n >= d", "", [3], "by name"),
        ("n^2 >= 0", "", None, "no least one"),
    ],
)
def test_ill_posed_questions_are_refused(claim, where, at, message):
    with pytest.raises(InputError, match=message):
        smallest("n", claim, where, at=at, budget=60)


def test_a_sparse_domain_does_not_end_at_the_last_point_that_was_seen():
    # The integers come arbitrarily near the multiples of pi, so the domain goes on after n = 3, and there the claim holds.
    assert smallest("n", "n >= 4", "n >= 1, sin(n - 3)^2 <= 1e-24", budget=3).status != "refuted"
    assert smallest("n", "n >= 4", "3 <= n <= 3", budget=60).status == "refuted"
