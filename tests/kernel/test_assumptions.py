"""Goals with assumptions: the rules that use them, and that the rules for scalars cannot get round them."""

import pytest

from boundcheck.kernel.certificate import read_step, sealed
from boundcheck.kernel.replay import opening_goals, replay
from boundcheck.terms import CertificateError

from .proofs import EVIDENT, certificate, refusal, step

POSITIVE = "all(x[i] > 0, i, 1, n)"
SOME = f"n integer, n >= 1, {POSITIVE}"
RISING = "all(x[i + 1] >= x[i], i, 1, n - 1)"
ABOVE = "all(x[k] >= x[1], k, 1, n)"


def _instance(assumption, *at):
    return step("instance", assumption=assumption, at=list(at))


# fmt: off
PROVED = {
    "instance": certificate("log(x[n]) <= log(x[n]) + 1", SOME, _instance(POSITIVE, "n"), *[EVIDENT] * 3),
    "generalise": certificate(
        "x[1] > -1", SOME, step("generalise", statement="all(x[i] > -1, i, 1, n)"), _instance(POSITIVE, "j"), *[EVIDENT] * 3,
        _instance("all(x[i] > -1, i, 1, n)", "1"), *[EVIDENT] * 3),
    "induction": certificate(
        "x[n] >= x[1]", f"n integer, n >= 1, {RISING}", step("induction", statement=ABOVE), step("split", on="j <= 1"),
        step("substitute", old="j", new="1"), EVIDENT, EVIDENT, _instance(RISING, "j - 1"), EVIDENT, EVIDENT,
        _instance("all(x[k] >= x[1], k, 1, j - 1)", "j - 1"), *[EVIDENT] * 3, _instance(ABOVE, "n"), *[EVIDENT] * 3),
    "cases": certificate("x != 0", "x < 0 or log(x) > 1", step("cases", assumption="x < 0 or log(x) > 1"), EVIDENT, EVIDENT),
    "an or always has a value": certificate("indicator(log(x) > 0 or 1/x > 0) >= 0", "", EVIDENT),
    "a side that is defined and true meets an or": certificate("indicator(log(x) > 0 or x <= 0) == 1", "x < -1", EVIDENT),
    "forget": certificate("n >= 0", SOME, step("forget", keep=[]), EVIDENT),
    "a declaration covers each index": certificate(
        "eigmin(A[7]) >= 0", "A[t] psd", _instance("every(eigmin(A[t]) >= 0, t)", "7"), EVIDENT),
    "a mean is a weighted sum": certificate("E[2*X] == 2*E[X]", "X random", EVIDENT),
    "a property is a relation": certificate("eigmax(A) <= eigmax(A) + eigmin(A)", "A psd", EVIDENT),
    "a branch not taken needs no value": certificate(
        "piecewise(log(x), x > 1, 0) >= 0", "", step("split", on="x > 1"), EVIDENT, EVIDENT),
    "a test that is evident": certificate("indicator(0 < x <= 2) == 1", "1 <= x <= 2", EVIDENT),
    "a maximum of squares": certificate("maxover(x[i]^2, i, 1, n) >= 0", "n integer, n >= 1", EVIDENT),
    "a short maximum": certificate("maxover(i, i, 1, 3) + minover(i^2, i, -2, 200) == 3", "", EVIDENT),
    "a dimension": certificate("x[dim]^2 + dim >= 1", "x vector", EVIDENT),
}
REFUSED = [
    refusal("not among the assumptions", "x[1] > 0", "n integer", _instance(POSITIVE, "1")),
    refusal("1 <= n is not evident", "x[1] > 0", f"n integer, {POSITIVE}", _instance(POSITIVE, "1")),
    refusal(r"floor\(3/2\) == 3/2 is not evident", "n > 9", SOME, _instance(POSITIVE, "3/2")),
    refusal("has no index", "x[1] > 0", SOME, _instance(POSITIVE, "1", "1")),
    refusal(r"x\[j\] > 0 is not evident", "x[2] > 0", "x[1] > 0", step("generalise", statement="all(x[i] > 0, i, 1, 2)")),
    refusal(r"x\[j\] > 0 is not evident", "x[2] > 0", "x[1] > 0", step("generalise", statement="every(x[i] > 0, i)")),
    refusal("no rule proves", "f(1) <= f(2)", "f function", step("generalise", statement="f increasing")),
    refusal("not of the form all", "x[1] > 0", SOME, step("induction", statement="every(x[i] > 0, i)")),
    refusal("j <= j - 1 is not evident", "x[1] > 9", SOME, step("induction", statement="all(x[i] > 9, i, 1, n)"),
            _instance("all(x[i] > 9, i, 1, j - 1)", "j")),
    refusal("has no cases", "x[1] > 0", SOME, step("cases", assumption=POSITIVE)),
    refusal("not among the assumptions", "x != 0", "x < 0 or x > 1", step("cases", assumption="x < 0 or x > 2")),
    refusal("x < 0 is not evident", "x < 0", "x < 0 or x > 1", step("cases", assumption="x < 0 or x > 1")),
    refusal("x > 0 is not evident", "x > 0", "log(x) > 1 or y > 0", step("cases", assumption="log(x) > 1 or y > 0")),
    refusal("is not evident", "indicator(sqrt(x) >= 0 or x > 5) == 1", ""),
    refusal("not shown to be defined", "piecewise(0, sqrt(x) >= 0 or x > 5, 1/0) == 0", ""),
    refusal("not among the assumptions", "x[1] > 0", SOME, step("forget", keep=["all(x[i] > 9, i, 1, n)"])),
    # What is lazy gives no sign, and what has an index does not leave its sum.
    refusal("x > 0 is not evident", "x > 0", "piecewise(log(x), x > 1, 0) >= 0"),
    refusal("x > 0 is not evident", "x > 0", "x < 0 or log(x) > 1"),
    refusal("not shown to be defined", "piecewise(log(x), x > -1, 0) <= 9 + x^2", ""),
    refusal("is not evident", "E[X^2] == E[X]^2", "X random"),
    refusal("is not evident", "x[i] + x[j] == 2*x[i]", "i integer, j integer"),
    refusal("not shown to be defined", "x[t] == x[t]", "t > 0"),
    refusal("not shown to be defined", "x[2] == x[2]", "x vector"),
    refusal("not shown to be defined", "maxover(x[i]^2, i, 1, n) >= 0", "n integer, n >= 0"),
    refusal("not shown to be defined", "norm(x, p) >= 0", "x vector, p > 0"),
    refusal("not shown to be defined", "trace(inv(A)) == trace(inv(A))", "A psd"),
    refusal("not shown to be defined", "eigmax(A) == eigmax(A)", "A matrix"),
    refusal("not shown to be defined", "integral(1/x, x, 0, 1) == integral(1/x, x, 0, 1)", ""),
    refusal("is not evident", "trace(A*B*C) == trace(B*A*C)", "A matrix, B matrix, C matrix"),
    # Only real variables move, and an assumption about one does not move with it.
    refusal("dim is not a real variable", "dim <= 1", "x vector", step("slide", variable="dim", to="1", side=1)),
    refusal("not an integer variable", "dim <= 1", "x vector", step("induct", variable="dim", start="1")),
    refusal("x is not a real variable", "norm(x) < 0", "x vector",
            step("lemma", statement="x == x", conditions=[], integers=[], at={})),
    refusal("not among the assumptions", "n <= 1", SOME, step("induct", variable="n", start="1"), EVIDENT, EVIDENT,
            _instance(POSITIVE, "1")),
    refusal("expected a number", "norm(x) < 0", "x vector", step("substitute", old="x", new="x")),
    refusal("real variables only", "t <~ 1", "t < 0 or t == 1", status="refuted", escape={"t": "t"}),
]
# fmt: on


@pytest.mark.parametrize("proof", PROVED.values(), ids=PROVED)
def test_it_replays_and_needs_format_2(proof):
    scope = opening_goals(proof)[1][0].scope
    written = sealed(proof, (read_step(one, scope) for one in proof["proof"]))
    assert (replay(written).status, written["format"]) == ("proved", 2)


@pytest.mark.parametrize(("refused", "message"), REFUSED)
def test_the_refusal_says_why(refused, message):
    with pytest.raises(CertificateError, match=message):
        replay(refused)


def test_a_proof_that_format_1_can_express_says_so():
    head = certificate("x^2 >= 0", "")
    assert sealed(head, [("evident", {})])["format"] == 1
    assert sealed(head, [("forget", {"keep": []}), ("evident", {})])["format"] == 2
    assert sealed(head, [read_step(step("cut", lemma="indicator(x > 0) >= 0"))])["format"] == 2


def test_a_condition_on_a_random_name_holds_at_each_outcome_and_is_no_hypothesis():
    [goal] = opening_goals(certificate("P[X >= w] <= Var[X]", "X random, X >= 0"))[1]
    assert [str(assumption) for assumption in goal.assumptions] == [
        "all(X[w1] >= 0, w1, 1, outcomes)",
        "all(P[w1] > 0, w1, 1, outcomes)",
    ]
    assert [str(hypothesis) for hypothesis in goal.hypotheses] == ["sum(P[w1], w1, 1, outcomes) == 1"]
    assert str(goal.conclusion.left) == "sum(P[w1]*indicator(X[w1] >= w), w1, 1, outcomes)"
