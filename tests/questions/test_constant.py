import json
from fractions import Fraction

import mpmath
import pytest
import sympy

from boundcheck.checking.replaying import replay
from boundcheck.questions import best
from boundcheck.questions.best_constant import best_by_checks
from boundcheck.questions.budget import Allowance
from boundcheck.terms import InputError, read_claim


def test_a_constant_with_no_closed_form_is_bracketed():
    answer = best("c", "1 - cos(x) <= c*x", "0 <= x <= 4", budget=60)
    peak = mpmath.findroot(lambda x: x * mpmath.sin(x) - 1 + mpmath.cos(x), 2.3)
    assert (answer.status, answer.direction, answer.closed_form) == ("proved", "smallest", None)
    assert answer.low < float(mpmath.sin(peak)) < answer.high <= answer.low + sympy.Rational(1, 10**9)
    assert float(answer.point["x"]) == pytest.approx(float(peak), rel=1e-9)
    assert answer.failing.status == "refuted" and replay(answer.holding.certificate).status == "proved"
    assert json.loads(json.dumps(answer.to_dict()))["high"] in str(answer)


@pytest.mark.parametrize(
    ("claim", "where", "direction", "constant", "point"),
    [
        ("sin(x) >= c*x", "0 <= x <= pi/2", "largest", 2 / sympy.pi, {"x": sympy.pi / 2}),
        ("(1 + 1/n)^n <= c", "n integer, n >= 1", "smallest", sympy.E, {"n": sympy.oo}),
        ("cosh(x) <= exp(c*x^2)", "", "smallest", sympy.Rational(1, 2), {"x": 0}),
    ],
)
def test_a_closed_form_is_proved_best(claim, where, direction, constant, point):
    answer = best("c", claim, where, budget=60)
    assert (answer.status, answer.direction, answer.closed_form, answer.point) == ("proved", direction, constant, point)
    assert (answer.low if direction == "largest" else answer.high) == constant


def test_a_constant_that_only_nearly_is_a_closed_form_is_not_named():
    answer = best("c", "x*(2 - x) - 1e-25 <= c", budget=60)
    assert answer.status == "proved" and answer.closed_form != 1
    assert answer.low < 1 - sympy.Rational(1, 10**25) <= answer.high


def test_the_constant_may_stand_in_the_domain():
    answer = best("c", "exp(x) <= 1 + 2*x", "0 <= x <= c, c > 0", tolerance=1e-6, budget=60)
    assert answer.status == "proved" and answer.low < 1.2564312086261697 < answer.high <= answer.low + 1e-6


@pytest.mark.parametrize(("claim", "where"), [("1 <= c*x", "x >= 0"), ("x^2 <= c*x", "x >= 1")])
def test_it_says_when_no_constant_works(claim, where):
    answer = best("c", claim, where, budget=60)
    assert (answer.status, answer.low, answer.high) == ("refuted", None, None) and "No constant works" in str(answer)


@pytest.mark.parametrize(
    ("constant", "claim", "where", "options", "message"),
    [
        ("c", "x^2 + c*x + 1 >= 0", "", {}, "not monotone"),
        ("c", "exp(x) >= 1 + 3.7*c*x", "", {}, "not monotone"),
        ("c", "x^2 + c >= 0", "c > 0", {}, "none is best"),
        ("k", "x <= c", "", {}, "not a free variable"),
        ("c", "x <= c", "c integer", {}, "real constant"),
        ("c", "x <~ c", "", {}, "plain relation"),
        ("c", "x <= c", "", {"tolerance": 0}, "tolerance"),
    ],
)
def test_ill_posed_questions_are_refused(constant, claim, where, options, message):
    with pytest.raises(InputError, match=message):
        best(constant, claim, where, budget=60, **options)


def test_without_time_nothing_is_claimed():
    answer = best("c", "1 - cos(x) <= c*x", "0 <= x <= 4", budget=0.001)
    assert (answer.status, answer.out_of_time, answer.low) == ("unknown", True, None)


def test_a_path_on_which_a_better_constant_helps_does_not_make_a_closed_form_best():
    # The largest c is 1e-20. To the left of 0 the claim is tight at c = 0 too, but there it fails for smaller c.
    answer = best("c", "c*x <= 1e-20*max(x, 0) + x^2", "c >= 0, -1 <= x <= 1", budget=60)
    assert answer.low <= sympy.Rational(1, 10**20) <= answer.high
    assert answer.closed_form in (None, sympy.Rational(1, 10**20))


@pytest.mark.parametrize(
    "where",
    ["x >= 0, (c - 2)*(c - 5) > 0", "x >= 0, abs(c - 4) >= 1", "x >= 0, d := c - 4, d^2 > 1", "x >= 0, 0 <= y <= (c - 4)^2 - 1"],
)
def test_a_constant_that_its_conditions_forbid_is_not_the_best(where):
    with pytest.raises(InputError, match="near c = 5,.*Keep c to one interval"):
        best("c", "x^2 + 4 >= c*x", where, budget=60)


def test_a_best_constant_that_is_excluded_is_only_bracketed():
    answer = best("c", "x^2 + 4 >= c*x", "x >= 0, c != 4", budget=60)
    assert (answer.status, answer.closed_form) == ("proved", None) and answer.low < 4 < answer.high


@pytest.mark.parametrize(
    ("claim", "where", "last"),
    [("x^2 + 4 >= c*x", "x >= 0", ("proved", "c > 4")), ("x/(1 + x) <= c", "x >= 0", ("refuted", "x >= 0"))],
)
def test_sharpness_replays(claim, where, last):
    answer = best("c", claim, where, budget=60)
    assert answer.closed_form is not None and not answer.uncertified
    replayed = [replay(part["certificate"]) for part in answer.to_dict()["support"]]
    assert (replayed[-1].status, replayed[-1].claim.where) == last


def test_sharpness_without_a_certificate_says_so():
    answer = best("c", "cosh(x) <= exp(c*x^2)", budget=60)
    assert answer.to_dict()["uncertified"] and "no certificate that no c" in str(answer)


@pytest.mark.parametrize(
    ("claim", "where", "direction", "constant"),
    [
        ("(x + y + z)^2 <= c*(x^2 + y^2 + z^2)", "", "smallest", 3),
        ("c*x <= x^2 + 9/16", "x >= 0, c > 0", "largest", sympy.Rational(3, 2)),
    ],
)
def test_checks_alone_find_a_simple_constant(claim, where, direction, constant):
    answer = best_by_checks(Allowance(120, 0), read_claim(claim, where), "c", Fraction(1, 10**9))
    assert (answer.status, answer.direction, answer.failing.status) == ("proved", direction, "refuted")
    assert constant in (answer.low, answer.high) and 0 < answer.high - answer.low <= 1e-9


def test_checks_alone_need_a_monotone_claim():
    with pytest.raises(InputError, match="not monotone"):
        best_by_checks(Allowance(120, 0), read_claim("x^2 + c*x + 1 >= 0"), "c", Fraction(1, 10**9))
    with pytest.raises(InputError, match="one inequality"):
        best("c", "norm(x) <= 1", "x vector, norm(x) <= c")
