"""The rules `combine` and `subdivide`: exact identities, and the signs of their parts."""

import random

import pytest

from boundcheck.kernel.goal import Goal
from boundcheck.kernel.records.interval import precision
from boundcheck.kernel.replay import replay
from boundcheck.kernel.rules.combination import combine
from boundcheck.terms import CertificateError, read_claim, read_term

from .proofs import certificate, refusal, step

NO = "do not give"


def _by(*summands, **multiplier):
    return step("combine", summands=list(summands), **multiplier)


def _cut(moves):
    return step("subdivide", moves=moves)


PROVED = [
    ("x^3 + y^3 >= x^2*y + x*y^2", "x >= 0, y >= 0", _cut("0-1 c c")),
    ("x^2 + y^2 > x*y", "x > 0, y > 0", _cut("0-1 c c")),
    ("a*c + b*d >= a*d + b*c", "a >= b, c >= d", _by("(a - b)*(c - d)")),
    ("x^2 + y^2 + 1 > x*y", "", _by("(x - y)^2/2")),
    ("x/y + y/x >= 2", "x > 0, y > 0", _by("(x - y)^2", multiplier="x*y")),
    ("2*sqrt(x) <= 1 + x", "x >= 0", _by("(sqrt(x) - 1)^2", "x - sqrt(x)^2")),
    ("exp(2*x) + 1 >= 2*exp(x)", "", _by("(exp(x) - 1)^2")),
    ("x^3 == y^3", "x == y", _by("(x - y)*(x^2 + x*y + y^2)")),
    ("x <= y", "x^2 <= y^2, y >= 0", _by("y^2 - x^2", "2*y*(-(y - x))", multiplier="-(y - x)")),
    ("z > 5", "x*y > 1, x^2 + y^2 < 2", _by("2*(x*y - 1)", "2 - (x^2 + y^2)", "(x - y)^2", multiplier="0")),
    (
        "2*inner(u, v) <= norm(u)^2 + 4",
        "u vector, v vector, inner(u, v) <= 2*norm(u)",
        _by("2*(2*norm(u) - inner(u, v))", "(norm(u) - 2)^2"),
    ),
]
REFUSED = [
    refusal("not a polynomial in variables", "x^3 >= 0", "", _cut("c")),
    refusal("not a polynomial in variables", "1/(x - 1) >= 0", "0 < x < 1", _cut("c")),
    refusal("not a polynomial in variables", "log(x) >= 0", "x > 0", _cut("c")),
    refusal("fails on its cone", "x^2 + y^2 > 2*x*y", "x > 0, y > 0", _cut("0-1 c c")),
    refusal("fails on its cone", "x >= y", "x >= 0, y >= 0", _cut("0-1 c c")),
    refusal("is unknown", "2*y >= x + y", "x >= 0, y >= 0", _cut("1-1 c c")),
    refusal("is unknown", "x >= y", "x >= 0, y >= 0", _cut("0-2 c c")),
    refusal("left open", "x >= y", "x >= 0, y >= 0", _cut("0-1 c")),
    refusal("after the last cone", "x >= 0", "x >= 0", _cut("c c")),
    refusal("-y >= 0 is not evident", "x >= y", "x >= 0, y >= 0", _cut("0-1 c g")),
    refusal(NO, "x^2 > 0", "", _by("x^2")),
    refusal(NO, "x >= 0", "", _by("x")),
    refusal(NO, "x >= 0", "", _by("x^2", multiplier="x")),
    refusal(NO, "x >= 0", "y >= 0, x*y >= 0", _by("x*y", multiplier="y")),
    refusal(NO, "x >= 1", "", _by(multiplier="0")),
    refusal(NO, "x^3 >= 0", "", _by()),
    refusal(NO, "1/x >= 0", "x != 0", _by()),
    refusal(NO, "x == 0", "x >= 0", _by("x")),
    refusal(NO, "x != y", "x >= y", _by("x - y")),
    refusal(NO, "x^2 >= 2*x*y", "", _by("(x - y)^2")),
    refusal(NO, "sqrt(x^2) <= x", "", _by()),
    refusal("not shown to be defined", "x/x >= 1", "", _by()),
    refusal("not shown to be defined", "x >= 0", "", _by("sqrt(x)^2", "x - sqrt(x)^2")),
    refusal("too high a power", "(x + 1)^1000 >= 0", "", _by()),
]


@pytest.mark.parametrize(("claim", "where", "only"), PROVED)
def test_an_identity_proves_without_z3(claim, where, only):
    assert replay(certificate(claim, where, only)).trusts == ("Arb", "the atoms' records")


@pytest.mark.parametrize(("refused", "message"), REFUSED)
def test_the_refusal_says_why(refused, message):
    with pytest.raises(CertificateError, match=message):
        replay(refused)


def test_what_it_accepts_holds_on_a_grid():
    """Python's own arithmetic is the oracle. Each gap is built from the summands, so that only the signs can refuse it."""
    rng, accepted = random.Random(0), 0
    parts, ops = ["x", "y", "(x - y)", "(x*y - 1)", "(x - 1)^2", "(-x)", "2", "(-1)"], ["<", "<=", ">", ">=", "==", "!="]
    for _ in range(1500):
        conditions = [f"{rng.choice(parts[:4])} {rng.choice(ops)} 0" for _ in range(2)]
        summands = [f"{rng.choice(parts)}*{rng.choice(parts)}" for _ in range(rng.randint(1, 2))]
        factor = rng.choice(["1", "1", *parts])
        claim = f"{' + '.join(summands)} {rng.choice(ops)} 0"
        read = read_claim(claim, ", ".join(conditions))
        sign = "-" if read.ops[0] in ("<", "<=") else ""
        try:
            with precision():
                combine(
                    Goal.on(read.domain, read.links[0]), [read_term(f"{sign}{s}*{factor}") for s in summands], read_term(factor)
                )
        except CertificateError:
            continue
        accepted += 1
        for point in ({"x": x / 2, "y": y / 2} for x in range(-4, 5) for y in range(-4, 5)):
            assert eval(f"not ({' and '.join(conditions)}) or {claim}".replace("^", "**"), point), (claim, conditions, point)
    assert accepted > 40
