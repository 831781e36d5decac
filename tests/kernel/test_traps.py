"""False claims that one plausible slip in the kernel would prove, each beside a true twin that the same step does prove."""

import pytest

from boundcheck.kernel.queries import sign_of
from boundcheck.kernel.replay import replay
from boundcheck.kernel.witness import examine
from boundcheck.terms import OO, CertificateError, num, read_claim

from .proofs import ALGEBRA, EVIDENT, certificate

N = "n integer, n >= 0"

# fmt: off
TWINS = {
    "two bases of one size": (("abs(x*abs(x)) == x^2", ""), ("abs(x*abs(x)) == abs(x)", "")),
    "a root beside its negated base": (("abs(x*sqrt(-x)) == (-x)^(3/2)", "x <= 0"), ("abs(x*sqrt(-x)) == sqrt(-x)", "x <= 0")),
    "a negative base under an unbounded power": (("(-2)^(2*n) > 0", N), ("(-2)^n > 0", N)),
    "a form cached where its base was positive": (("(x^y + 1)*z - z > 0", "x > 0, y > 0, z > 0"),
                                                  ("(x^y + 1)*z - z > 0", "x >= 0, y > 0, z > 0")),
    "a sum in a hypothesis": (("x > 0", f"{N}, x > sum(1/i, i, 1, n)"), ("x > 1", f"{N}, x > sum(1/i, i, 1, n)")),
    "0^0": (("0^x == 0", "x > 0"), ("0^x == 0", "x >= 0")),
    "the root of a square": (("sqrt(x^2) == abs(x)", ""), ("sqrt(x^2) == x", "")),
    "the root of a product with a 0": (("sqrt(x^2*y) == abs(x)*sqrt(y)", "y >= 0"), ("y >= 0", "sqrt(x^2*y) >= 0")),
    "the log of a product": (("log(x*y) == log(-x) + log(-y)", "x < 0, y < 0"), ("x > 0", "log(x*y) > 0")),
    "a power of a power": (("(x^2)^y == abs(x)^(2*y)", "x != 0"), ("(x^2)^y == x^(2*y)", "x != 0")),
    "an empty sum": (("sum(1, i, 1, n) == n", N), ("sum(1, i, 1, n) == n", "n integer")),
    "the sign of an empty sum": (("sum(1/i, i, 1, n) > 0", "n integer, n >= 1"), ("sum(1/i, i, 1, n) > 0", N)),
    "a factor out of an empty sum": (("sum(log(n), i, 1, n) >= 0", N), ("n*log(n) >= sum(log(n), i, 1, n)", N)),
    "a shadowed index": (("sum(n, n, 1, 3) == 6", "n == 5"), ("sum(n, n, 1, 3) == 15", "n == 5")),
    "the kernel's own index": (("sum(i_, i, 1, n) == n*i_", N), ("sum(i_, i, 1, n) == sum(i, i, 1, n)", N)),
    "a gap between integers": (("2*n >= 2", "n integer, n > 0"), ("2*n >= 2", "n integer, 2*n > -1")),
    "a power that may be no integer": (("floor(2^n) == 2^n", N), ("floor(2^n) == 2^n", "n integer")),
    "a variable called e": (("e > 2", ""), ("e > 2", "e real")),
    "a shift of gamma past a pole": (("gamma(x + 1) == x*gamma(x)", "x > 0"), ("gamma(x + 1) == x*gamma(x)", "x > -1")),
    "a gap beyond the first precision": (("exp(10^(-60)) > 1 + 10^(-60)", ""), ("exp(10^(-60)) <= 1 + 10^(-60)", "")),
}
# fmt: on


@pytest.mark.parametrize(("true", "false"), TWINS.values(), ids=TWINS)
def test_only_the_true_twin_is_proved(true, false):
    assert replay(certificate(*true, EVIDENT)).status == "proved"
    for closing in (EVIDENT, ALGEBRA):
        with pytest.raises(CertificateError, match="does not prove"):
            replay(certificate(*false, closing))


def test_infinity_is_no_number():
    assert sign_of(OO - OO) is None
    assert examine(read_claim("x - x > 0"), {"x": OO}).state == "unsure"


def test_numbers_of_any_length_reach_z3():
    assert replay(certificate("x^2 + 1e9000 >= 2e4500*x + y", "y <= 0", ALGEBRA)).status == "proved"


@pytest.mark.parametrize(
    ("f", "g", "state"), [(1, 0, "false"), (1, -1, "false"), (0, -1, "unsure"), (0, 0, "true"), (-1, -2, "true")]
)
def test_a_rate_at_a_point(f, g, state):
    assert examine(read_claim("f <~ g"), {"f": num(f), "g": num(g)}).state == state
