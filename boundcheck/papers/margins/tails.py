"""Theorem 5 and Lemma 3: tail probabilities, measured exactly."""

from __future__ import annotations

import math
from collections import Counter
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from ...entries.bound import Bound
from ...geometry.families import binomials
from ...terms import apply
from . import measured
from .shared import SAMPLES

deviation = Bound(
    "margins.deviation",
    "8*exp(H - eps^2*ell/32)",
    where=f"{SAMPLES}, eps > 0, H >= log(2)",
    quantity="P[sup(risk - empirical risk) > eps], over classifiers with no sample point in their margin",
    source="Theorem 5",
    standing="unproved",
    strict=True,
    trivial=1,
    note="H is the annealed entropy. The paper cites this bound. Its class depends on the sample, so the usual "
    "symmetrisation does not apply as it stands. No counterexample is known.",
    from_data=measured.sample_size,
)
chernoff = Bound(
    "margins.chernoff",
    "2*exp(-lambda^2/4)",
    where="0 <= lambda <= 2*sigma",
    quantity="P[|X| >= lambda*sigma], for a sum X of independent centred terms in [-1, 1] with variance sigma^2",
    source="Lemma 3",
    trivial=1,
)


@deviation.test(
    ell=st.integers(360, 1500),
    share=st.integers(1, 4),
    eps=st.integers(25, 85).map(lambda percent: Fraction(percent, 100)),
    extremal=[{"ell": 400, "share": 4, "eps": Fraction(49, 100)}, {"ell": 1420, "share": 4, "eps": Fraction(1, 4)}],
    cases=30,
    climb=30,
)
def two_close_atoms(ell: int, share: int, eps: Fraction) -> tuple[Fraction, dict[str, Any]] | None:
    """A binomial tail: two points closer than 2*Delta have opposite labels, so only the two constant classifiers count."""
    # One of the two has the mass share/8.
    if eps >= 1 - Fraction(share, 8):
        return None
    far = [(k, ways) for k, ways in enumerate(binomials(ell, ell)) if abs(8 * k - share * ell) > 8 * ell * eps]
    tail = Fraction(sum(ways * share**k * (8 - share) ** (ell - k) for k, ways in far), 8**ell)
    return tail, {"ell": ell, "eps": eps, "H": apply("log", 2)}


def _tail(law: dict[Fraction, Fraction], variance: Fraction, rank: int) -> tuple[Fraction, dict[str, Any]]:
    """The tail jumps at the values of |X|, so those are the hardest thresholds. This takes one above the trivial range."""
    sigma = apply("sqrt", variance)
    hard = sorted(level for level in set(map(abs, law)) if 4 * math.log(2) * variance < level**2 and level <= 2 * variance)
    level = hard[min(rank, len(hard) - 1)] if hard else 2 * variance
    return sum((chance for value, chance in law.items() if abs(value) >= level), Fraction(0)), {
        "lambda": level / sigma,
        "sigma": sigma,
    }


@chernoff.test(
    n=st.integers(1, 200), rank=st.integers(0, 5), extremal=[{"n": n, "rank": 0} for n in range(1, 9)], cases=30, climb=20
)
def signs(n: int, rank: int) -> tuple[Fraction, dict[str, Any]]:
    """The exact tail of a sum of n random signs."""
    return _tail({Fraction(2 * k - n): Fraction(ways, 2**n) for k, ways in enumerate(binomials(n, n))}, Fraction(n), rank)


@chernoff.test(
    ends=st.lists(st.tuples(st.integers(1, 4), st.integers(1, 4)), min_size=2, max_size=10),
    rank=st.integers(0, 3),
    extremal=[{"ends": [(4, 4), (4, 4), (4, 3)], "rank": 0}],
    cases=40,
    climb=40,
)
def skewed_terms(ends: list[tuple[int, int]], rank: int) -> tuple[Fraction, dict[str, Any]]:
    """The exact tail of a sum of centred terms that each take two values, up/4 and -down/4."""
    ways = Counter({0: 1})
    for up, down in ends:
        ways = Counter({at + up: count * down for at, count in ways.items()}) + Counter(
            {at - down: count * up for at, count in ways.items()}
        )
    law = {Fraction(at, 4): Fraction(count, ways.total()) for at, count in ways.items()}
    return _tail(law, Fraction(sum(up * down for up, down in ends), 16), rank)
