"""Lemmas in a certificate: instances, what is said to exist, and the refusals."""

import pytest

from boundcheck.kernel.replay import read_lemmas, replay
from boundcheck.terms import CertificateError

from .proofs import EVIDENT, certificate, refusal, step


def assumed(claim, where, name="L", **more):
    return {"name": name, "claim": claim, "where": where, "assumed": True, **more}


def _use(indices="", lemma="L", **at):
    return step("use", lemma=lemma, at=at, indices=list(indices))


def _obtain(**at):
    return step("obtain", lemma="L", at=at)


def refused(message, where, lemma, *steps):
    return refusal(message, "1 <= 0", where, *steps, lemmas=lemma if isinstance(lemma, list) else [lemma])


ROOT = assumed("sqrt(x) >= 0", "x >= 0")
ABOVE = assumed("c > x", "x >= 0, c > 0", exists=["c"])
SOME_CONVEX, QUANTITY = assumed("f(0) >= 1", "f convex", exists=["f"]), assumed("f(0) <= 0", "f function", "Q")
PRODUCT = assumed("E[X*Y] == E[X]*E[Y]", "X random, Y random, independent(X, Y)")
MARTINGALE = assumed("E[s[1]*v[1]] == 0", "s[t] rademacher, v[t] predictable")
SIGNED = assumed("E[s[1]*X] == 0", "s[t] rademacher, X random")
HISTORY = "s[t] rademacher, v[t] predictable, u[t] sign_dependent, X random, Y random, Z random, independent(X, Y)"
CIRCLE = {"name": "L", "claim": "1 <= 0", "where": "", "proof": [_use(), EVIDENT]}

# fmt: off
REFUSED = [
    refused("stands before this proof", "", CIRCLE, _use()),
    refused("y >= 0 is not evident", "y < 1", ROOT, _use(x="y")),
    refused("not shown to be defined", "y < 1", ROOT, _use(x="1/y^2")),
    refused("a term for each", "", ROOT, _use()),
    refused("for no other", "g function", QUANTITY, _use(lemma="Q", f="g")),
    refused("f is not a new variable", "f > 0", QUANTITY, _use(lemma="Q")),
    refused("is not evident", "y > 0", assumed("n^2 >= n", "n integer"), _use(n="y")),
    refused("not plainly an integer", "y > 0", assumed("floor(n) == n", "x[n] > 0"), _use("k", x="1", n="y")),
    refused("can only be renamed", "", assumed("indicator(x[1] >= 0 or x[1] < 0) == 1", ""), _use("k", x="1/0")),
    refused("speaks of (P|outcomes)", "", assumed("E[X^2] >= 0", "X random"), _use("k", X="1")),
    refused("k stands for two indices", "", assumed("a[1, 2] >= 0", "a[i, j] real"), _use("kk", a="1")),
    refused("cannot stand for", "v vector", ROOT, _use(x="v")),
    refused("has no variable z", "", ROOT, _use(x="z^2")),
    refused("functions f can only", "g[t] convex", assumed("f[1](0) >= 0", "f[t] convex"), _use("k", f="g[k + 1]")),
    refused("range of", HISTORY, assumed("E[sum(s[i], i, 1, x/2)] == 0", "s[t] rademacher"), _use("kl", s="s[k, l]", x="2")),
    refused("reads another outcome", HISTORY, PRODUCT, _use("k", X="X[k + 1]", Y="Y[k]")),
    refusal("no list of objects", "1 <= 0", "", lemmas=3),
    refused("listed twice", "", [ROOT, ROOT]),
    # Laws pass only to what has them.
    refused("is not shown", HISTORY, PRODUCT, _use("k", X="X[k]", Y="X[k]")),
    refused("is not shown", HISTORY, PRODUCT, _use("k", X="X[k]", Y="Z[k]")),
    refused("stands elsewhere", HISTORY, PRODUCT, _use("k", X="X[k]", Y="k")),
    refused("not a predictable name", HISTORY, MARTINGALE, _use("kl", s="s[k, l]", v="v[k + 1, l]")),
    refused("not a predictable name", HISTORY, MARTINGALE, _use("kl", s="s[k, l]", v="u[k, l]")),
    refused("not a fair sign", HISTORY, MARTINGALE, _use("kl", s="s[k - 1, l]", v="v[k, l]")),
    refused("independent of the signs", HISTORY, SIGNED, _use("kl", s="s[k, l]", X="v[2, k]")),
    refused("independent of the signs", HISTORY, SIGNED, _use("kl", s="s[k, l]", X="s[1, k]")),
    # What exists is new, and is no quantity.
    refused("only for some values", "", ABOVE, _use(x="1")),
    refused("must say that something exists", "", ROOT, _obtain(x="1")),
    refused("c is not a new variable", "c < 0", ABOVE, _obtain(x="1")),
    refused("-1 >= 0 is not evident", "", ABOVE, _obtain(x="-1")),
    refused("has no variable z", "", ABOVE, _obtain(x="z^2")),
    refused("that is a quantity", "", [SOME_CONVEX, QUANTITY], _obtain()),
    refused("not among its own names", "", QUANTITY | {"exists": ["f"]}),
]
# fmt: on


@pytest.mark.parametrize(("proof", "message"), REFUSED)
def test_the_refusal_says_why(proof, message):
    with pytest.raises(CertificateError, match=message):
        replay(proof)


@pytest.mark.parametrize("lemmas", [[SOME_CONVEX, QUANTITY], [QUANTITY, SOME_CONVEX]])
def test_a_function_that_exists_is_not_the_quantity_of_its_name(lemmas):
    """Both lemmas hold if the quantity is 0, since the constant 1 is convex."""
    with pytest.raises(CertificateError, match="that is a quantity"):
        replay(certificate("1 <= 0", "", _obtain(), _use(lemma="Q"), EVIDENT, lemmas=lemmas))


def test_a_function_in_an_index_gets_no_class():
    [(lemma, _)] = read_lemmas([assumed("g(0) <= f[g(1)](0)", "g function, f[t] function, (f[g(1)]) convex")])
    assert lemma.quantities == {"g"}


def test_an_instance_replays_and_names_what_it_assumes():
    replayed = replay(certificate("f(0) <= 1", "f function", _use(lemma="Q"), EVIDENT, lemmas=[QUANTITY, ROOT]))
    assert (replayed.status, [lemma.name for lemma in replayed.assumes]) == ("proved", ["Q", "L"])


def test_a_bound_index_captures_no_variable_of_the_instance():
    lemma = assumed("sum(c*i, i, 1, 3) == 6*c", "")
    with pytest.raises(CertificateError, match="is not evident"):
        replay(certificate("6*i == 14", "", _use(c="i"), EVIDENT, lemmas=[lemma]))


@pytest.mark.parametrize(
    "condition", ["grad(f[2], 0)^2 >= 0", "all(grad(f[t], 0)^2 >= 0, t, 1, 2)", "every(grad(f[t], 0)^2 >= 0, t)"]
)
def test_an_assumed_lemma_may_not_rest_on_a_gradient_with_no_class(condition):
    """The lemma holds by continuity. The claim fails if f[2] jumps at 0."""
    where = "f[t] function, all(f[t] convex, t, 1, 1), every(f[2](1/(k^2 + 1)) >= 1, k)"
    lemma = assumed("f[2](0) >= 1", f"{where}, {condition}")
    with pytest.raises(CertificateError, match="not shown to have a gradient"):
        replay(certificate("f[2](0) >= 1", where, _use("j", f="f[j]"), EVIDENT, EVIDENT, lemmas=[lemma]))


def test_an_assumed_lemma_may_bound_gradients_in_the_range_of_their_class():
    where = "f[t] function, T integer, all(f[t] convex, t, 1, T), all(grad(f[t], 0) == 0, t, 1, T)"
    claim = "sum(f[t](0), t, 1, T) <= sum(f[t](1), t, 1, T)"
    assert replay(certificate(claim, where, _use("j", f="f[j]", T="T"), EVIDENT, lemmas=[assumed(claim, where)])).assumes
