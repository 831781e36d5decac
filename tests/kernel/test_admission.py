"""Claims that a goal, or an instance, would misstate."""

import pytest

from boundcheck.kernel.replay import opening_goals, replay
from boundcheck.kernel.witnesses.examining import examine_instance
from boundcheck.terms import CertificateError, InputError, num, read_claim

from .proofs import EVIDENT, certificate, refusal, step

SOME_CONVEX = "f[t] function, T integer, T >= 1, all(f[t] convex, t, 1, T)"
DOUBLE = step("independence", term="s[1, a]*u[b]", outer="a", inner="b")
REFUSED = [
    refusal("infinitely many signs", "1 <= 0", "s[i] rademacher, every(E[s[i]] == 0, i)"),
    refusal("gradient in the test", "x > 0", f"{SOME_CONVEX}, indicator(grad(f[0], x) >= 0 or x < 0) == 0"),
    refusal("not shown to have a gradient", "grad(f[0], x)^2 >= 0", SOME_CONVEX),
    refusal("a function in", "integral(grad(f[0], 1)*x, x, 0, 0) >= 0", SOME_CONVEX),
    refusal("may depend on", "E[s[1]*u] == 0", "s[t] rademacher, u sign_dependent", DOUBLE),
]


@pytest.mark.parametrize(("proof", "message"), REFUSED)
def test_the_refusal_says_why(proof, message):
    with pytest.raises(CertificateError, match=message):
        replay(proof)


@pytest.mark.parametrize(
    ("side", "where"),
    [
        ("grad(f[0], x)^2", SOME_CONVEX),
        ("sum(grad(f[t + 1], x)^2, t, 1, T)", SOME_CONVEX),
        ("f[1](grad(f[T + 1], x))^2", SOME_CONVEX),
        ("grad(f[2], x)^2", "f[t] function, (f[1]) convex"),
        ("grad(g[1], x)^2", f"g[t] function, all(g[t] convex, t, 2, 3), {SOME_CONVEX}"),
        ("grad(f, x)^2", "f function, x > 0 or f convex"),
    ],
)
def test_a_gradient_needs_a_class_at_its_own_index(side, where):
    with pytest.raises(CertificateError, match="not shown to have a gradient"):
        replay(certificate(f"{side} >= 0", where, EVIDENT))


@pytest.mark.parametrize(
    ("side", "where"),
    [("sum(grad(f[t], x)^2, t, 1, T)", SOME_CONVEX), ("grad(f[T], x)^2", SOME_CONVEX), ("grad(f[0], x)^2", "f[t] convex")],
)
def test_a_gradient_with_a_class_has_a_value(side, where):
    assert replay(certificate(f"{side} >= 0", where, EVIDENT)).status == "proved"


def test_a_gradient_with_no_value_does_not_meet_a_side_of_or():
    """Neither side is met, so the condition holds at every x, and the claim is false."""
    test, proof = (
        "indicator(grad(f[0], x) >= 0 or grad(f[0], x) < 0) == 0",
        (step("split", on="grad(f[0], x) >= 0"), *[EVIDENT] * 2),
    )
    with pytest.raises(CertificateError, match="not shown to have a gradient in the test"):
        replay(certificate("x > 0", f"{SOME_CONVEX}, {test}", *proof))
    assert replay(certificate("x > 0", f"f[t] convex, {test}", *proof)).status == "proved"


@pytest.mark.parametrize(("index", "state"), [(1, "false"), (2, "unsure")])
def test_a_listed_gradient_counts_only_with_a_class(index, state):
    claim = read_claim(f"grad(f[{index}], 0) <= 0", "f[t] lipschitz(1), all(f[t] convex, t, 1, 1)")
    functions = {key: {"points": [[num(0), num(0), num(slope)]]} for key, slope in (("1", 1), ("2", 5))}
    assert examine_instance(claim, {"f": functions}).finding.state == state


@pytest.mark.parametrize(
    "condition",
    [
        "every(E[s[i]] == 0, i)",
        "f[t] lipschitz(E[s[t]^2] - 1)",
        "u[i] sign_dependent, every(u[i] == s[i], i), every(E[u[i]] == 0, i)",
        "sum(abs(E[sum(s[k], k, i, i)]), i, 1, oo) == 0",
        "E[sum(sum(s[k], k, i, i)/2^i, i, 1, oo)^2] == 1/3",
    ],
)
def test_a_goal_cannot_hold_infinitely_many_signs(condition):
    with pytest.raises(CertificateError, match="infinitely many signs"):
        opening_goals(certificate("1 <= 0", f"s[i] rademacher, {condition}", status="vacuous"))


def test_finitely_many_signs_may_stand_under_an_endless_binder():
    where = "s[i] rademacher, s[i] integer, n integer, integral(E[sum(s[k]*x, k, 1, n)], x, 0, 1) == 0"
    assert replay(certificate("1 >= 0", where, EVIDENT)).status == "proved"


def test_a_matrix_class_is_no_test():
    """As eigmin(A) >= 0, the test would have a value only for symmetric A, and so the condition would make A symmetric."""
    with pytest.raises(InputError, match="cannot be tested"):
        read_claim("schatten(A - transpose(A), 2) == 0", "A matrix, indicator(A psd) == 0")


def test_one_vector_is_no_independent_family():
    with pytest.raises(InputError, match="independent coordinates"):
        read_claim("E[X[1]*X[2]] == E[X[1]]*E[X[2]]", "X random vector, independent(X), dim >= 2")


def test_a_branch_that_is_never_taken_does_not_spoil_a_side_of_or():
    claim = read_claim("integral(indicator(piecewise(1/a, x > 1, 1) > 0 or a > 5), x, 0, 1) >= 1/2", "a == 0")
    assert examine_instance(claim, {"a": num(0)}).finding.state in ("true", "unsure")
