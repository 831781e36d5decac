"""Rates are decided rightly, and each constant and escape is checked again in mpmath."""

import itertools
import time

import mpmath as mp
import pytest
import sympy

from boundcheck.kernel.replay import replay
from boundcheck.search.rates import RateSearch
from boundcheck.symbolic import to_sympy
from boundcheck.terms import CertificateError, read_claim

TRUE = [
    ("sqrt(v*L/n) <~ v + L/n", "v >= 0, L > 0, n >= 1"),
    ("T^(2/3)*K^(1/3) <~ m*K + T/sqrt(m)", "T >= 1, K >= 1, m > 0"),
    ("log(K)/eta + eta*T <~ sqrt(T*log(K))", "K >= 2, T >= 1, eta == sqrt(log(K)/T)"),
    ("log(T)^5 <~ T^(1/10)", "T >= 1"),
    ("log(log(n)) <~ sqrt(log(n))", "n >= 3"),
    ("s*log(d) <~ s*log(e*d/s)", "s >= 1, d >= s^2"),
    ("d*log(n)/n <~ eps", "d >= 1, 0 < eps <= 1/2, n >= d/eps*log(d/eps), n >= 2"),
    ("min(a, b) ~~ a*b/(a + b)", "a > 0, b > 0"),
    ("1 - exp(-x) ~~ min(x, 1)", "x > 0"),
    ("n^3*2^n <~ 3^n", "n integer, n >= 1"),
    ("x*y <~ x*log(x) + exp(y)", "x >= 1, y >= 0"),
    ("n^(-2*s/(2*s + 1)) <~ h^(2*s) + 1/(n*h)", "n >= 1, s > 0, h > 0"),
    ("floor(n/2) >~ n", "n integer, n >= 2"),
    ("sum(min(1, sqrt(d/i)), i, 1, T) <~ sqrt(d*T)", "T integer, T >= 1, d >= 1"),
    ("sum(1/i, i, 1, T) ~~ log(T)", "T integer, T >= 2"),
    ("sum(1/(h^2 + i^2), i, 1, N) <~ 1/h", "N integer, N >= 1, h > 0"),
    ("sum(1/(i^2*(T + 1 - i)^2), i, 1, T) <~ 1/T^2", "T integer, T >= 1"),
    ("2^ceil(log2(T)) <~ T", "T >= 1"),
    ("log(binomial(n, k)) <~ k*log(n)", "n integer, k integer, 1 <= k <= n, n >= 2"),
    ("factorial(n) <~ sqrt(n)*(n/e)^n", "n integer, n >= 1"),
    ("1 <~ log(n) <~ sqrt(n) <= n", "n >= 2"),
    ("x*y <~ x*log(1 + x) + exp(y) - 1", "x > 0, y > 0"),
]
FALSE = [
    ("sqrt(d/n) + d/n <~ sqrt(d/n)", "n >= 1, d >= 1"),
    ("T^(3/4)*K^(1/3) <~ m*K + T/sqrt(m)", "T >= 1, K >= 1, m > 0"),
    ("sqrt(n*log(log(n))) <~ sqrt(n)", "n >= 3"),
    ("s*log(d) <~ s*log(e*d/s)", "d >= 3, 1 <= s <= d/log(d)"),
    ("min(Delta*T, log(T)/Delta) <~ sqrt(T)", "T >= 2, 0 < Delta <= 1"),
    ("1/(1 - g)^3 <~ 1/(1 - g)^2", "0 < g < 1"),
    ("n^(-1/d) <~ 1/log(n)", "n >= 2, d >= 1"),
    ("2^(2*n) <~ n^5*2^n", "n integer, n >= 1"),
    ("x^3*y^2*z^2 <~ x^7 + y^5*z + z^9 + 1", "x > 0, y > 0, z > 0"),
    ("max(a, b) ~~ min(a, b)", "a > 0, b > 0"),
    ("factorial(floor(log2(n))) <~ n^2", "n >= 2"),
    ("sqrt(t) >~ t", "t >= 1"),
]
GRID = [sympy.Rational(text) for text in ("0", "1/1000", "1/2", "1", "2", "3", "40", "2000")]


def decide(claim, levels=3, **options):
    search = RateSearch(claim, **options)
    for level in range(levels):
        if (attempt := search.advance(level, time.monotonic() + 600)).status:
            break
    return attempt


def in_mpmath(term, names):
    return sympy.lambdify(sympy.symbols(names), to_sympy(term), "mpmath")


def points_of(claim):
    """Points of a grid that lie in the domain, with each variable that an equation defines worked out."""
    names = sorted(claim.variables)
    defined = {c.left.name: in_mpmath(c.right, names) for c in claim.domain.conditions if c.op == "=="}
    gaps = [(c.op, in_mpmath(c.gap, names)) for c in claim.domain.conditions if c.op != "=="]
    for values in itertools.product(GRID, repeat=len(names)):
        if all(value.is_integer for name, value in zip(names, values, strict=True) if name in claim.domain.integers):
            point = [mp.mpf(value.p) / value.q for value in values]
            if all(gap(*point) > 0 if op in ("<", ">") else gap(*point) >= 0 for op, gap in gaps):
                yield [defined[name](*point) if name in defined else x for name, x in zip(names, point, strict=True)]


def assert_constant_serves(claim, constant):
    names, points = sorted(claim.variables), list(points_of(claim))
    assert points
    for small, large in (pair for link in claim.links for pair in link.rate_pairs):
        f, g = (in_mpmath(term, names) for term in (small, constant * large))
        for point in points:
            whole = [int(x) if name in claim.domain.integers else x for name, x in zip(names, point, strict=True)]
            assert f(*whole) <= g(*whole) * mp.mpf(1 + 1e-12), point


@pytest.mark.parametrize(("text", "where"), TRUE)
def test_a_true_rate_gets_a_constant_that_serves(text, where):
    claim = read_claim(text, where)
    attempt = decide(claim)
    assert attempt.status == replay(attempt.certificate).status == "proved"
    assert attempt.proof
    assert attempt.constant.op == "num"
    assert_constant_serves(claim, attempt.constant)


@pytest.mark.parametrize(
    ("text", "where", "ratio"),
    [
        ("sum(exp(-a*i^2), i, 1, oo) <~ 1/sqrt(a)", "a > 0", lambda: mp.nsum(lambda i: mp.exp(-(i**2) / 25), [1, mp.inf]) / 5),
        ("1 + 3*sum(1/i^3, i, n, oo) <~ 1 + 1/n^2", "n integer, n >= 1", lambda: (1 + 3 * mp.zeta(3)) / 2),
    ],
)
def test_an_infinite_sum_gets_the_constant_of_its_partial_sums(text, where, ratio):
    attempt = decide(read_claim(text, where))
    assert attempt.status == replay(attempt.certificate).status == "proved"
    assert ratio() <= float(attempt.constant.value)


@pytest.mark.parametrize(("text", "where"), FALSE)
def test_a_false_rate_gets_a_path_along_which_the_ratio_grows(text, where):
    claim = read_claim(text, where)
    attempt = decide(claim)
    assert attempt.status == replay(attempt.certificate).status == "refuted"
    small, large = claim.links[0].rate_pairs[attempt.certificate["pair"]]
    ratio = in_mpmath((small / large).subs(attempt.escape), ["t"])
    with mp.workdps(50):
        assert ratio(mp.mpf(10) ** 12) > 1.5 * ratio(mp.mpf(100)) > 0
        for condition in claim.domain.conditions:
            assert in_mpmath(condition.gap.subs(attempt.escape), ["t"])(mp.mpf(100)) >= -1e-30


@pytest.mark.parametrize(
    ("text", "where", "name"),
    [
        ("log(n)^2 <~ n^a", "n >= 1, a > 0", "a"),
        ("n^d*exp(-n) <~ 1", "n >= 1, d >= 1", "d"),
        ("(x + y)^q <~ x^q + y^q", "q >= 2, x >= 0, y >= 0", "q"),
    ],
)
def test_a_constant_depends_only_on_what_it_may(text, where, name):
    claim = read_claim(text, where)
    assert decide(claim).status == "refuted"
    attempt = decide(claim, constant_depends_on=(name,))
    assert attempt.constant.variables == {name}
    assert_constant_serves(claim, attempt.constant)
    with pytest.raises(CertificateError, match="depends on more"):
        replay(attempt.certificate | {"depends_on": []})


def test_an_escape_holds_fixed_what_the_constant_depends_on():
    attempt = decide(read_claim("T^max(1/2, 1 - 1/p) <~ T^(1 - 1/p)", "T >= 1, p >= 1"), constant_depends_on=("p",))
    assert attempt.status == "refuted"
    assert 1 <= attempt.escape["p"].value < 2


def test_a_proof_does_not_survive_a_wider_domain():
    certificate = decide(read_claim("d/n <~ sqrt(d/n)", "1 <= d <= n")).certificate
    with pytest.raises(CertificateError):
        replay(certificate | {"where": "d >= 1, n >= 1"})


@pytest.mark.parametrize(
    ("text", "where", "stated"),
    [
        ("n*log(n)^2 <~ n", "n >= 1", "n*log(n)^2 <~ n*log(e + n)^2"),
        ("n >~ n*log(n)", "n >= 1", "n*log(e + n) >~ n*log(n)"),
        ("n*log(n) ~~ n", "n >= 2", "n/log(e + n) <~ n*log(n) <~ n*log(e + n)"),
        ("d*log(1/delta) <~ d", "d >= 1, 0 < delta < 1", "d*log(1/delta) <~ d*log(e + 1/delta)"),
        ("log(n) <~ n", "n >= 1", "log(n) <~ n"),
        ("log(1/(x - 1)) <~ 1", "x > 0, x > 1, x <= 2", "log(1/(x - 1)) <~ log(e + 1/(x - 1))"),
    ],
)
def test_ignoring_logarithms_states_the_factor_that_was_allowed(text, where, stated):
    attempt = decide(read_claim(text, where), ignore_logs=True)
    assert (attempt.status, attempt.certificate["claim"]) == ("proved", stated)
    assert_constant_serves(read_claim(stated, where), attempt.constant)


def test_ignoring_logarithms_refutes_only_by_a_factor_that_outgrows_them():
    attempt = decide(read_claim("n^0.55 <~ sqrt(n)", "n >= 1"), ignore_logs=True)
    assert (attempt.status, attempt.certificate["claim"]) == ("refuted", "n^0.55 <~ sqrt(n)*(e + n)^0.01")
    assert decide(read_claim("log(n)^150 <~ 1", "n >= 1"), levels=1, ignore_logs=True).status != "refuted"


@pytest.mark.parametrize(("small", "where"), [("x", "1/x >= 2"), ("x", "exp(x) > 1, x < 1/2"), ("abs(x)", "-1 < x < 1, x != 0")])
def test_a_logarithm_is_no_escape_at_an_end_that_the_conditions_only_imply(small, where):
    assert decide(read_claim(f"log(1/{small}) <~ 1", where), levels=1, ignore_logs=True).status != "refuted"
    assert decide(read_claim(f"1/{small} <~ 1", where), ignore_logs=True).status == "refuted"


def test_an_empty_domain_is_vacuous():
    assert decide(read_claim("n^2 <~ n", "n >= 2, n <= 1")).status == "vacuous"


def test_a_passed_deadline_is_reported():
    attempt = RateSearch(read_claim("log(n) <~ n", "n >= 1")).advance(0, time.monotonic() - 1)
    assert attempt.status is None
    assert attempt.out_of_time
