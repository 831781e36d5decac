"""Sums too long to add up are enclosed tightly where their terms are smooth, and soundly where they are not."""

import mpmath as mp
import pytest

from boundcheck.kernel.queries import enclose_value
from boundcheck.kernel.records.interval import fraction
from boundcheck.terms import read_term

N = 10**10


@pytest.mark.parametrize(
    ("text", "exact", "width"),
    [
        ("sum(1/i, i, 1, 1e10)", lambda: mp.harmonic(N), 1e-5),
        ("sum(1/i^2, i, 1, 1e10)", lambda: mp.zeta(2) - mp.zeta(2, N + 1), 1e-6),
        ("sum(log(i), i, 1, 1e10)", lambda: mp.loggamma(N + 1), 100),
        ("sum(1/(1e10 + 1 - i), i, 1, 1e10)", lambda: mp.harmonic(N), 1e-5),
        ("sum(i^4, i, -50000, 50000)", lambda: 2 * sum(i**4 for i in range(50001)), 1e-6),
        ("sum(abs(i - 12345), i, 1, 50000)", lambda: sum(abs(i - 12345) for i in range(1, 50001)), 1e7),
        ("sum(sin(i), i, 1, 30000)", lambda: mp.sin(15000) * mp.sin(15000.5) / mp.sin(0.5), 1e5),
    ],
)
def test_the_enclosure_holds_the_sum(text, exact, width):
    span = enclose_value(read_term(text), 20)
    lo, hi = fraction(span.lo), fraction(span.hi)
    with mp.workdps(60):
        assert mp.mpf(lo.numerator) / lo.denominator <= exact() <= mp.mpf(hi.numerator) / hi.denominator
    assert hi - lo < width
