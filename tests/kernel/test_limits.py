"""Limits and infinite sums, against values known in closed form and against mpmath near the end."""

from contextlib import suppress
from fractions import Fraction

import pytest

from boundcheck.kernel.queries import enclose_value, limit, sign_of, undefined_part
from boundcheck.terms import OO, num, read_domain, read_term

from ..soundness import drawing, oracle
from ..soundness.oracle import Undefined, Unsure, mp

ENDS = {"oo": OO, "-oo": -OO}


def _limit(text, to, side, where=""):
    return limit(read_term(text), "x", ENDS.get(to) or read_term(to), side, read_domain(where))


@pytest.mark.parametrize(
    ("text", "to", "side", "expected"),
    [
        ("x*log(x)", "0", 1, "0"),
        ("x^x", "0", 1, "1"),
        ("(1 + 1/x)^x", "oo", -1, "e"),
        ("(exp(x) - 1 - x)/x^2", "0", -1, "1/2"),
        ("abs(x)/x", "0", -1, "-1"),
        ("max(x, x^2)/x^2", "oo", -1, "1"),
        ("sqrt(x^2 + x) + x", "-oo", 1, "-1/2"),
        ("sin(x)/x", "oo", -1, "0"),
        ("x^40*exp(-x)", "oo", -1, "0"),
        ("log(log(x))/log(x)", "oo", -1, "0"),
        ("atan(1/x)", "0", -1, "-pi/2"),
        ("1/x", "0", -1, "-oo"),
        ("x/log(x)", "oo", -1, "oo"),
    ],
)
def test_known_limits(text, to, side, expected):
    found = _limit(text, to, side)
    assert found is ENDS[expected] if expected in ENDS else sign_of(found - read_term(expected)) == 0


@pytest.mark.parametrize(
    ("text", "to", "where"),
    [
        ("sin(x)", "oo", ""),
        ("x*sin(x)", "oo", ""),
        ("u*x/(1 + u*x)", "oo", "u >= 0"),
        ("u*x", "oo", ""),
        ("exp(-u*x)", "oo", "u >= 0"),
        ("x^u", "oo", "u <= 0"),
        ("u^x", "oo", "0 <= u <= 1"),
        ("(-1)^x", "oo", ""),
        ("x - floor(x)", "oo", ""),
        ("sum(1/x, i, 1, x)*sin(x)", "oo", ""),
    ],
)
def test_no_limit_is_given_where_there_is_none_or_it_depends_on_the_case(text, to, where):
    assert _limit(text, to, -1, where) is None


def test_random_limits_are_approached():
    checked = 0
    for rng in drawing.cases("limit", 500):
        term = drawing.term(rng, rng.randint(2, 4), ("x", "x", "x", "y"))
        to, side = rng.choice([(OO, -1), (-OO, 1), (num(0), 1), (num(0), -1), (num(1), 1), (num(1), -1)])
        domain = read_domain(rng.choice(("", "y > 0", "y >= 0", "y < 0")))
        found = limit(term, "x", to, side, domain) if "x" in term.variables else None
        if found is None:
            continue
        point = drawing.points(rng, domain.conditions, (), ["y"], 8)[0]
        places = [to.value + Fraction(side, 10**k) if to.op == "num" else Fraction(-side * 10**k) for k in (7, 14)]
        with suppress(Undefined, Unsure):
            near, nearer = (oracle.real(oracle.value(term, point | {"x": x})) for x in places)
            if found in (OO, -OO):
                assert (nearer > near) == (found is OO) and nearer != near, (term, to, side, point, found)
            else:
                # A logarithm closes in slowly, but it does close in.
                before, after = (abs(value - oracle.real(oracle.value(found, point))) for value in (near, nearer))
                assert after < 1e-5 or after < 0.98 * before, (term, to, side, point, found)
            checked += 1
    assert checked > 120


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        ("sum(1/i^2, i, 1, oo)", mp.pi**2 / 6),
        ("sum(1/(i*(i + 1)), i, 1, oo)", oracle.ONE),
        ("sum(i^(-3/2), i, 4, oo)", mp.zeta(1.5, 4)),
        ("sum(i/2^i, i, -1, oo)", oracle.ZERO),
        ("sum(1/factorial(i), i, 0, oo)", +mp.e),
        ("sum(-log(i)/i^2, i, 1, oo)", mp.zeta(2, derivative=1)),
        ("sum(sin(i)/i^3, i, 1, oo)", mp.pi**2 / 6 - mp.pi / 4 + mp.mpf(1) / 12),
        ("sum((-1/2)^i, i, 0, oo)", Fraction(2, 3)),
        ("sum((-1)^i/i, i, 1, oo)", -mp.log(2)),
        ("sum(j*sum(1/2^k, k, 1, oo), j, 1, 3)", Fraction(6)),
        ("sum(1/i, i, 1, 10^6)", mp.harmonic(10**6)),
        ("sum(i, i, 5, 2)", oracle.ZERO),
        ("prod(1 - 2*floor(i/30000), i, 1, 30000)", -oracle.ONE),
    ],
)
def test_a_sum_with_a_value_is_enclosed_and_never_called_undefined(text, exact):
    term = read_term(text)
    assert undefined_part(term) is None
    assert oracle.holds_value(enclose_value(term, 8), exact)


def test_random_series_hold_their_values():
    for rng in drawing.cases("series", 6):
        shift, s, ratio = rng.randint(0, 3), Fraction(rng.randint(5, 16), 4), Fraction(rng.randint(1, 9), 10)
        for text, exact in (
            (f"sum((i + {shift})^(-{s}), i, 1, oo)", mp.zeta(oracle.real(s), 1 + shift)),
            (f"sum(({ratio})^i/i^{shift}, i, 1, oo)", mp.polylog(shift, oracle.real(ratio))),
            (f"sum((-{ratio})^i/factorial(i), i, 0, oo)", mp.exp(-oracle.real(ratio))),
        ):
            span = enclose_value(read_term(text), 8)
            assert span.is_finite and oracle.holds_value(span, exact), text


@pytest.mark.parametrize("body", ["1/i", "1/(i*log(i))", "1", "2^i", "1/(i - 70)^2", "1/sqrt(i)"])
def test_a_divergent_sum_or_one_with_a_pole_is_undefined(body):
    term = read_term(f"sum({body}, i, 2, oo)")
    assert undefined_part(term) is not None and sign_of(term) is None


@pytest.mark.parametrize("body", ["(-1)^i", "sin(i)", "2^i/i^5", "1/(i*log(i)*log(log(i + 1)))", "1/i^2 + floor(i/10^30)"])
def test_a_divergent_sum_never_has_a_sign(body):
    assert sign_of(1 + read_term(f"sum({body}, i, 2, oo)") ** 2) is None
