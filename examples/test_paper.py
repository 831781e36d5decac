"""A note on fair coins.

`pytest test_paper.py` and `boundcheck verify test_paper.py` both fail when an edit breaks a lemma, or mends the erratum.
"""

from fractions import Fraction
from math import comb

from hypothesis import strategies as st

import boundcheck as bc

tail = bc.Bound(
    "tail", "exp(-2*n*t^2)", where="n integer, n >= 1, t > 0", quantity="P(mean - 1/2 >= t)", trivial=1, source="Theorem 1"
)


@tail.test(n=st.integers(1, 60), excess=st.integers(1, 30))
def binomial(n, excess):
    """The exact chance of so many heads."""
    heads = n // 2 + excess
    return Fraction(sum(comb(n, k) for k in range(heads, n + 1)), 2**n), {"n": n, "t": Fraction(heads, n) - Fraction(1, 2)}


bc.Lemma("markov", "Markov's inequality applies to the exponential of the sum.", expect="assumed", supports=tail)
bc.Lemma("moment", r"\cosh(s/2) \le e^{s^2/8}", source="Lemma 2", supports=tail)
bc.Lemma("tuning", ["exp(n*s^2/8 - n*s*t) == exp(-2*n*t^2)", "<= 1"], where="n >= 1, t > 0, s == 4*t", supports=tail)
bc.Lemma(
    "remark",
    "exp(-x) <= 1 - x/2",
    where="x >= 0",
    source="Remark 3",
    expect="refuted",
    repair=bc.Lemma("on the unit interval", "exp(-x) <= 1 - x/2", where="0 <= x <= 1"),
    note="The remark is only used for x <= 1.",
)


def test_a_one_off_claim():
    assert bc.check("2*n*t^2 <= n/2", "n >= 1, 0 < t <= 1/2")
