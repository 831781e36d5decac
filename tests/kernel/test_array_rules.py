"""The rules for vectors, matrices and unknown functions: what they prove, what they refuse, and the known traps."""

import pytest

from boundcheck.kernel.replay import replay
from boundcheck.terms import CertificateError

from .proofs import EVIDENT, certificate, refusal, step

EXPAND = step("expand")
XYZ, ABC = "x vector, y vector, z vector", "A matrix, B matrix, C matrix"
TERMS = "x[i] vector, y[i] vector, u vector, A matrix, n integer, n >= 1"


def _classical(name, *at, **more):
    return step("classical", name=name, at=list(at), **more)


def _diagonalise(matrix, *reals, vectors=(), new=("lam",)):
    return step("diagonalise", matrix=matrix, vectors=list(vectors), reals=list(reals), new=list(new))


# fmt: off
IDENTITIES = [
    ("norm(x - t*y)^2 == norm(x)^2 - 2*t*inner(y, x) + t^2*inner(y, y)", XYZ),
    ("norm(x - y) == norm(y - x, 2)", XYZ),
    ("norm(t*x, 1) + norm(2*x - 2*y, oo) == abs(t)*norm(x, 1) + 2*norm(y - x, oo)", XYZ),
    ("(norm(x + y) + 1)^2 == norm(x)^2 + 2*inner(x, y) + norm(y)^2 + 2*norm(y + x) + 1", XYZ),
    ("f(x + y - x) + inner(grad(f, 2*(x/2)), y) == f(y) + inner(y, grad(f, x))", f"{XYZ}, f convex"),
    ("inner(x, A*y) == inner(transpose(A)*x, y)", f"{XYZ}, {ABC}"),
    ("inner(x, A*y) == inner(A*x, y)", f"{XYZ}, A psd"),
    ("inner(x, transpose(A)*A*x) >= 0", f"{XYZ}, {ABC}"),
    ("trace(A*B*C) == trace(transpose(A)*transpose(C)*transpose(B))", ABC),
    ("trace(A*outer(x, y)*outer(z, x)) == inner(x, A*x)*inner(y, z)", f"{XYZ}, {ABC}"),
    ("trace(inv(A)*(B + 2*Id)*A) == trace(B) + 2*dim", f"{ABC}, det(A) != 0"),
    ("inner(inv(A + B)*x, (A + B)*y) == inner(x, y)", f"{XYZ}, A pd, B psd, det(A + B) != 0"),
    ("trace((t*A*B + Id)*inv(Id + t*A*B)*C) == trace(C)", f"{ABC}, t > 0, det(Id + t*A*B) != 0"),
    ("trace((A + B)^2) == trace(A^2) + 2*trace(A*B) + trace(B*B)", ABC),
    ("schatten(outer(x, y), 2) == norm(x)*norm(y)", XYZ),
    ("schatten(A + B - transpose(A + B), 2) == 0", "A symmetric, B pd"),
    ("(2*x - y)[1] + outer(x, y)[1, 1] == 2*x[1] - y[1] + x[1]*y[1]", XYZ),
    ("inner(sum(A*x[i] + 2*y[i], i, 1, n), u) == sum(inner(x[k], transpose(A)*u) + 2*inner(u, y[k]), k, 1, n)", TERMS),
    ("sum(sum(inner(x[i], x[k]), k, 1, n), i, 1, n) == norm(sum(x[i], i, 1, n))^2", TERMS),
    ("trace(sum(outer(x[i], x[i]), i, 1, n)) == sum(norm(x[i])^2, i, 1, n)", TERMS),
    ("sum(x[i] + u, i, 1, n)[1] == sum(x[i][1], i, 1, n) + n*u[1]", TERMS),
    ("norm(sum(x[i], i, n, n + 1) - x[n + 1] - x[n] + sum(y[i], i, 1, 0)) == 0", TERMS),
    ("E[norm(X - E[X])^2] == E[norm(X)^2] - norm(E[X])^2", "X random vector"),
]
PROVED = {
    **{claim: certificate(claim, where, EXPAND) for claim, where in IDENTITIES},
    "exchange under a function": certificate(
        "f(z) == f(y + x)", f"{XYZ}, f function, z == x + y", step("exchange", old="z", new="x + y"), EVIDENT, EXPAND),
    "a class's inequality": certificate(
        "f(y) >= f(x) + inner(grad(f, x), y - x)", f"{XYZ}, f convex", _classical("convex.tangent", "f", "x", "y"), EVIDENT),
    "an eigenbasis": certificate(
        "trace(expm(A)) >= 0", "A symmetric", _diagonalise("A", "trace(expm(A))"), EVIDENT, EVIDENT),
    "a unit vector": certificate(
        "G >= 0", f"{XYZ}, f lipschitz(G)", _classical("norm.unit", new=["u"]),
        _classical("lipschitz.values", "f", "G", "0*u", "u"), step("substitute", old="norm(u - 0*u)", new="norm(u)"), EXPAND,
        step("substitute", old="norm(u)", new="1"), EVIDENT, EVIDENT),
}
NO = "does not follow by expanding"
REFUSED = [
    refusal("not shown to be defined", "norm(x/t - x/t) == 0", XYZ, EXPAND),
    refusal("not shown to be defined", "trace(inv(A)*A) == dim", ABC, EXPAND),
    refusal(NO, "norm(t*x) == t*norm(x)", XYZ, EXPAND),
    refusal(NO, "norm(x + y, 1)^2 == norm(x + y)^2", XYZ, EXPAND),
    refusal(NO, "norm(x - y)^2 > 0", XYZ, EXPAND),
    refusal(NO, "f(x + y) == f(x) + f(y)", f"{XYZ}, f convex", EXPAND),
    # Matrices do not commute, and are symmetric only where that is shown.
    refusal(NO, "trace(A*B*C) == trace(B*A*C)", ABC, EXPAND),
    refusal(NO, "trace(A*B*A*B) == trace(A^2*B^2)", "A psd, B psd", EXPAND),
    refusal(NO, "inner(x, A*y) == inner(A*x, y)", f"{XYZ}, {ABC}", EXPAND),
    refusal(NO, "trace(A*A) >= 0", ABC, EXPAND),
    refusal(NO, "inner(x, A*B*y) == inner(y, A*B*x)", f"{XYZ}, A psd, B psd", EXPAND),
    refusal(NO, "trace(inv(A)*transpose(A)) == dim", f"{ABC}, det(A) != 0", EXPAND),
    refusal(NO, "inner(x, inv(A + B)*y) == inner(y, inv(A + B)*x)", f"{XYZ}, A psd, B matrix, det(A + B) != 0", EXPAND),
    refusal(NO, "inner(inv(A + B)*x, (A + B)*y) == inner(x, y)", f"{XYZ}, {ABC}, det(A + B) != 0", EXPAND),
    refusal(NO, "trace(inv(A + B)*C*(A + B)) == trace(transpose(C)*C)", f"{ABC}, det(A + B) != 0", EXPAND),
    # An eigenbasis is that of one symmetric matrix.
    refusal("== 0 is not evident", "trace(A*A) >= 0", ABC, _diagonalise("A", "trace(A*A)")),
    refusal("B is not known in the eigenbasis", "trace(A*B) >= 0", "A psd, B symmetric", _diagonalise("A", "trace(A*B)")),
    refusal("x is not known in the eigenbasis", "norm(x) < 0", f"{XYZ}, A psd", _diagonalise("A", "norm(A*x)")),
    refusal("has no formula", "t < 0", f"{XYZ}, A psd", _diagonalise("A", "norm(x, 1)", vectors="x", new="lc")),
    refusal("has no formula", "t < 0", "A psd", _diagonalise("A", "A[1, 1]")),
    refusal("not shown to be defined", "t < 0", "A psd", _diagonalise("A", "trace(inv(A))")),
    refusal("a new name for each", "t < 0", f"{XYZ}, A psd", _diagonalise("A", vectors="x")),
    refusal("it takes a matrix", "t < 0", XYZ, _diagonalise("x")),
    refusal("t is not a new variable", "t < 0", "A psd", _diagonalise("A", new="t")),
    refusal("c is not a new variable", "t < 0", "A psd", _diagonalise("A", "trace(c*A)", new="c")),
    refusal("c is not a new variable", "t < 0", f"{XYZ}, A psd", _diagonalise("A", vectors="x", new="cc")),
    refusal(r"eigmin\(A\)", "t < 0", ABC, _classical("psd.det", "A")),
    refusal("not a sum of vectors", "t < 0", ABC, _classical("psd.total", "A")),
    # What has the index stays in its sum, and a sum that may be empty has no count.
    refusal(NO, "E[norm(X)^2] == norm(E[X])^2", "X random vector", EXPAND),
    refusal(NO, "sum(inner(x[i], y[i]), i, 1, n) == inner(sum(x[i], i, 1, n), sum(y[i], i, 1, n))", TERMS, EXPAND),
    refusal(NO, "norm(sum(u, i, 1, m) - m*u) == 0", f"{TERMS}, m integer", EXPAND),
    refusal(NO, "inner(x[i], u) == inner(x[k], u)", f"{TERMS}, i integer, k integer", EXPAND),
    refusal("not two vectors or two matrices", "norm(x) < 0", f"{XYZ}, {ABC}", step("exchange", old="x", new="A")),
    refusal("not two vectors or two matrices", "f(1) < 0", "f function, g function", step("exchange", old="f", new="g")),
    refusal(r"norm\(x - y\) == 0 is not evident", "norm(x) == norm(y)", XYZ, step("exchange", old="x", new="y")),
    refusal("no theorem 'convex.chord'", "f(1) < 0", "f convex", _classical("convex.chord", "f", "0", "1")),
    refusal("takes these terms", "f(x) < 0", f"{XYZ}, f convex", _classical("convex.tangent", "f", "x", "1")),
    refusal("0 new name", "norm(x) < 0", XYZ, _classical("norm.unit")),
    refusal("x is not a new variable", "norm(x) == 1", XYZ, _classical("norm.unit", new=["x"])),
    refusal("no space of vectors", "t < 0", "", _classical("norm.unit", new=["u"])),
    refusal("not shown to be defined", "f(t) < 0", "f convex", _classical("convex.tangent", "f", "t", "1/t")),
    refusal("p >= 1 is not evident", "norm(x) < 0", f"{XYZ}, p > 0", _classical("norm.coordinates", "x", "p")),
    refusal("not a sum of vectors", "norm(x) < 0", XYZ, _classical("total.shift", "x")),
    refusal(r"n \+ 1 <= n is not evident", "n < 0", TERMS, _classical("total.split", "sum(x[i], i, 1, n)", "n + 1")),
    # A class must be assumed as it stands: smooth does not imply convex, and a subgradient need not be Lipschitz or vanish.
    refusal("f convex is not assumed", "f(1) < 0", "f smooth(L)", _classical("convex.interpolation", "f", "L", "0", "1")),
    refusal(r"f smooth\(1\) is not assumed", "f(1) < 0", "f smooth(2)", _classical("smooth.below", "f", "1", "0", "1")),
    refusal(r"f smooth\(1\) is not assumed", "grad(f, 0) == 0", "f convex, f(0) <= f(t)",
            _classical("smooth.below", "f", "1", "0", "t")),
    refusal("g convex is not assumed", "g(1) < 0", "f convex, g concave", _classical("convex.tangent", "g", "0", "1")),
    refusal("1 <= 0 is not evident", "f(1) <= f(0)", "f increasing", _classical("increasing.keeps", "f", "1", "0")),
]
# fmt: on


@pytest.mark.parametrize("proof", PROVED.values(), ids=PROVED)
def test_it_replays(proof):
    assert replay(proof).status == "proved"


@pytest.mark.parametrize(("refused", "message"), REFUSED)
def test_the_refusal_says_why(refused, message):
    with pytest.raises(CertificateError, match=message):
        replay(refused)


def test_a_theorem_is_listed_among_what_is_trusted():
    assert "fact convex.tangent" in replay(PROVED["a class's inequality"]).trusts
    assert "the spectral theorem" in replay(PROVED["an eigenbasis"]).trusts
