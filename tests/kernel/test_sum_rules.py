"""The rules for finite sums and for independence: what they give, each refusal, and the known traps."""

import pytest

from boundcheck.kernel.replay import opening_goals, replay
from boundcheck.terms import CertificateError

from .proofs import EVIDENT, certificate, refusal, step

X, SQUARES, TOP = "sum(x[i], i, 1, n)", "sum(x[i]^2, i, 1, n)", "maxover(x[i], i, 1, n)"
ANY, SOME = "n integer, n >= 0", "n integer, n >= 1"
TRIANGLE, TURNED = "sum(sum(a[i, k], k, 1, i), i, 1, n)", "sum(sum(a[i, k], i, k, n), k, 1, n)"
TWO, FAMILY = "X random, Y random", f"X[i] random, {SOME}, independent(X)"


def mean(term, outcome="w"):
    return f"sum(P[{outcome}]*({term}), {outcome}, 1, outcomes)"


def add_up(relation):
    return step("add_up", relation=relation)


def independence(term, outer="a", inner="b"):
    return step("independence", term=term, outer=outer, inner=inner)


# fmt: off
PROVED = {
    "termwise": certificate(f"2*{X} <= {SQUARES} + n", ANY, add_up(f"2*{X} <= {SQUARES} + sum(1, i, 1, n)"), *[EVIDENT] * 2),
    "strict": certificate(
        f"sum(x[i] + 1, i, 1, n) > {X}", SOME, add_up(f"sum(x[i] + 1, i, 1, n) > {X}"), *[EVIDENT] * 3),
    "through an inner product": certificate(
        "inner(sum(g[t], t, 1, n), u) == sum(inner(g[t], u), t, 1, n)", "g[t] vector, u vector, n integer",
        add_up("inner(sum(g[t], t, 1, n), u) == sum(inner(g[t], u), t, 1, n)"), *[EVIDENT] * 2),
    "member": certificate(f"x[n] <= {TOP}", SOME, step("member", fold=TOP, at="n"), *[EVIDENT] * 3),
    "member of a sum": certificate(f"x[1]^2 <= {SQUARES}", SOME, step("member", fold=SQUARES, at="1"), *[EVIDENT] * 4),
    "attained": certificate(
        f"{TOP} >= minover(x[i], i, 1, n)", SOME, step("attained", fold=TOP, index="k"),
        step("member", fold="minover(x[i], i, 1, n)", at="k"), *[EVIDENT] * 3),
    "single_out": certificate(f"{X} == sum(x[i], i, 1, n - 1) + x[n]", SOME, step("single_out", fold=X, at="n"), *[EVIDENT] * 3),
    "swap": certificate(f"{TRIANGLE} == {TURNED}", ANY, step("swap", left=TRIANGLE, right=TURNED), *[EVIDENT] * 10),
    "exponentiate": certificate(f"exp({X}) == prod(exp(x[i]), i, 1, n)", ANY, step("exponentiate", fold=X), EVIDENT),
    "independence": certificate(
        "E[X*Y] == E[X]*E[Y]", f"{TWO}, independent(X, Y)", independence("X[a]*Y[b]"), *[EVIDENT] * 2),
    "two entries": certificate("E[X[1]*X[2]] == E[X[1]]*E[X[2]]", FAMILY, independence("X[1, a]*X[2, b]"), *[EVIDENT] * 3),
    "a sign and anything": certificate("E[X*s] == 0", "X random, s rademacher", independence("X[a]*s[b]"), *[EVIDENT] * 2),
}
REFUSED = [
    refusal("not a finite", "x[1] > 0", "x[i] real", step("member", fold="prod(x[i], i, 1, 9)", at="1")),
    refusal("not a finite", "x > 0", "", step("single_out", fold="sum(2^(-i), i, 1, oo)", at="1")),
    refusal("not a combination", f"{X} <= 1", SOME, add_up(f"{X} <= 1")),
    refusal("not a combination", f"{X}^2 <= {SQUARES}", SOME, add_up(f"{X}^2 <= {SQUARES}")),
    refusal("not a combination", "norm(sum(g[t], t, 1, 9)) <= 0", "g[t] vector", add_up("norm(sum(g[t], t, 1, 9)) <= 0")),
    refusal("over one range", f"{X} != 0", SOME, add_up(f"{X} != 0")),
    refusal("over one range", f"{X} <= 0", SOME, add_up(f"{X} <= sum(x[i], i, 0, n)")),
    refusal("over one range", "0 < 0", "", add_up("0 < 0")),
    refusal("over one range", "x > 0", "", add_up("sum(1, i, 1, oo) >= 0")),
    refusal("differ in more", f"{X} == {TOP}", SOME, step("alike", left=X, right=TOP)),
    refusal("differ in more", f"{X} == 0", SOME, step("alike", left=X, right="sum(x[i], i, 2, n)")),
    refusal("not a new variable", f"{TOP} == x[n]", SOME, step("attained", fold=TOP, index="n")),
    refusal("not a new variable", "n > 5", SOME, step("attained", fold="maxover(i*k, i, 1, n)", index="k")),
    refusal("has no variable j", f"{TRIANGLE} == 0", SOME, step("swap", left=TRIANGLE, right=TURNED.replace("a[i, k]", "j"))),
    # An empty range gives nothing: no strict sum, no maximum, and no value for a coefficient.
    refusal("1 <= n is not evident", "sum(exp(x[i]), i, 1, n) > 0", ANY, add_up("sum(exp(x[i]), i, 1, n) > 0")),
    refusal("1 <= n is not evident", f"{TOP} == {TOP}", ANY, step("alike", left=TOP, right=TOP)),
    refusal("not shown to be defined", f"{TOP} == {TOP}", ANY, step("attained", fold=TOP, index="k")),
    refusal("not shown to be defined", "c > 0", "n integer, n <= 0", add_up("log(c)*sum(1, i, 1, n) == 0")),
    refusal("not shown to be defined", "c != 0", "n integer, n <= 0", add_up("sum(1, i, 1, n)/c == 0")),
    refusal("1 < n is not evident", f"{TOP} > 0", SOME, step("single_out", fold=TOP, at="n")),
    refusal(r"floor\(n\) == n is not evident", f"{SQUARES} >= 0", "n >= 1", add_up(f"{SQUARES} >= 0")),
    refusal(r"x\[j\] >= 0 is not evident", f"x[1] <= {X}", SOME, step("member", fold=X, at="1")),
    refusal("2 <= n is not evident", f"x[2] <= {TOP}", SOME, step("member", fold=TOP, at="2")),
    refusal("not shown to be defined", "x[1] > 0", SOME, step("exponentiate", fold="sum(log(x[i]), i, 1, n)")),
    # A stray name is not the index, and a triangle is no square.
    refusal("is not evident", f"j*{X} == 0", SOME, add_up(f"j*{X} == sum(i*x[i], i, 1, n)")),
    refusal("is not evident", f"{TRIANGLE} == 0", SOME, step("swap", left=TRIANGLE, right=TURNED.replace("i, k, n", "i, 1, n"))),
    # A random name does not leave a mean, and a case holds at one outcome only.
    refusal("is not evident", "Var[X] == 0", "X random", add_up(f"{mean('X[w]')} == X[1]*sum(P[w], w, 1, outcomes)")),
    refusal("is not evident", "E[X] <= 0", "X random", step("split", on="X[1] <= 0"), add_up(f"{mean('X[w]')} <= 0")),
    refusal("no random variables", "x[1] > 0", "x[i] real", independence("x[a]*x[b]")),
    refusal("not a new variable", "E[X*Y] == 0", f"{TWO}, independent(X, Y)", independence("X[a]*Y[a]", inner="a")),
    refusal("has no variable j", "E[X[1]] == 0", FAMILY, independence("X[j, a]*X[1, b]")),
    refusal("not assumed to be jointly", "E[X*Y] == E[X]*E[Y]", TWO, independence("X[a]*Y[b]")),
    refusal("not assumed to be jointly", "E[X*Y*Z] == E[X*Y]*E[Z]",
            f"{TWO}, Z random, independent(X, Y), independent(Y, Z), independent(X, Z)", independence("X[a]*Y[a]*Z[b]")),
    refusal("not independent of itself", "Var[X] == 0", f"{TWO}, independent(X, Y)", independence("X[a]*X[b]")),
    refusal("not independent of itself", "E[s^2] == 0", "s rademacher", independence("s[a]*s[b]")),
    refusal(r"\^2 > 0 is not evident", "E[X[1]*X[n]] == E[X[1]]*E[X[n]]", FAMILY, independence("X[1, a]*X[n, b]")),
    refusal(r"\^2 > 0 is not evident", "E[X[n]] == 0", FAMILY, independence("sum(X[i, a], i, 1, n)*X[n, b]")),
    refusal("stands elsewhere", "E[s] == 1", "s rademacher", independence("a*s[b]")),
    refusal("stands elsewhere", "E[s] == 1", "s rademacher", independence("P[a]*s[b]")),
    refusal("stands elsewhere", "E[s] == x[1]", "s rademacher, x[i] real", independence("x[a]*s[b]")),
    refusal("depends on the outcome", "E[X[1]] == 0", FAMILY, independence("X[floor(X[1, b]), a]*X[2, b]")),
    refusal("depends on the outcome", "E[X[1]] == 0", FAMILY, independence("sum(X[i, a], i, 1, floor(X[0, b]))")),
]
# fmt: on


@pytest.mark.parametrize("proof", PROVED.values(), ids=PROVED)
def test_it_replays(proof):
    assert replay(proof | {"format": 2}).status == "proved"


@pytest.mark.parametrize(("refused", "message"), REFUSED)
def test_the_refusal_says_why(refused, message):
    with pytest.raises(CertificateError, match=message):
        replay(refused)


def test_the_classical_facts_are_named_among_what_is_trusted():
    assert "independence factorises" in replay(PROVED["independence"]).trusts
    assert "a finite maximum is attained" in replay(PROVED["attained"]).trusts
    assert replay(PROVED["swap"]).trusts == ("Arb", "the atoms' records")


def _laws(claim, where):
    [goal] = opening_goals(certificate(claim, where))[1]
    return [str(condition) for condition in (*goal.hypotheses, *goal.assumptions) if "s[" in str(condition)]


def test_signs_are_fair_only_where_the_claim_reads_them():
    """With fair signs at every index, a goal could take more of them than there are outcomes."""
    assert _laws("E[sum(s[i + 1], i, 1, n)] == 0", "s[i] rademacher, n integer") == [
        "all(all(s[i + 1, w]^2 == 1, i, 1, n), w, 1, outcomes)",
        "all(sum(P[w]*s[i + 1, w], w, 1, outcomes) == 0, i, 1, n)",
    ]


@pytest.mark.parametrize("claim", ["E[s[x]^2] == 1", "E[s[n/2]^2] == 1", "E[sum(s[i], i, 1, log(x))] == 0"])
def test_no_law_makes_an_index_an_integer_or_an_end_defined(claim):
    assert _laws(claim, "s[i] rademacher, n integer") == []
