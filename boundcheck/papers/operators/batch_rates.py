"""Theorem 4.4 and Appendix B: the minimax excess risk from n samples, from below."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from ...entries.bound import Bound
from ...schatten import BasisDistribution
from ...strategies import exponents
from .instances import LANDMARKS, LEARNERS, RADII, grid, make_learner

_BATCH = "c > 0, n integer, n >= 1, p >= 1"
_SAMPLE_SIZES = st.integers(1, 10**4)

batch_lower = Bound(
    "operators.batch_lower",
    "c^2/12*max(n^(-1/(p - 1)), n^(-2/p))",
    _BATCH,
    side="lower",
    quantity="the minimax expected excess risk of the Schatten p-ball",
    source="Theorem 4.4",
    trivial=0,
    limit_at={"p": 1},
    note="It is stated for p = 1, where only its limit exists. One step of Appendix B.1 fails, and is mended with the same 1/12.",
)

batch_realizable_lower = Bound(
    "operators.batch_realizable_lower",
    "c^2/8*n^(-2/p)",
    _BATCH,
    side="lower",
    quantity="the minimax expected excess risk of the Schatten p-ball, on realizable distributions",
    source="Appendix B.2",
    trivial=0,
)


@batch_lower.test(
    n=_SAMPLE_SIZES, c=RADII, p=exponents(), cases=40, climb=30,
    extremal=grid(n=(1, 2, 100), c=[1], p=(*LANDMARKS, Fraction(21, 20))),
)  # fmt: skip
def hard_distributions(n: int, c: Any, p: Any) -> Any:
    """The least excess risk of any learner, exactly, on the harder of the distributions of Appendices B.1 and B.2."""
    distributions = [BasisDistribution(2 * n, c, p, "realizable")]
    # Nearer to p = 1, B.1 needs astronomically many points and is far from the harder. Any number of points gives a valid bound.
    if n == 1 or p >= Fraction(21, 20):
        growth = 1 if n == 1 else n ** (1 / (p - 1))
        distributions.append(BasisDistribution(n * math.ceil(2 * growth), c, p))
    risks = [distribution.least_excess_risk(n) for distribution in distributions]
    return max(risks, key=lambda risk: risk.value), {"c": c, "n": n, "p": p}


@batch_realizable_lower.test(
    n=_SAMPLE_SIZES, c=RADII, p=exponents(), extremal=grid(n=(1, 2, 10**9), c=[1], p=LANDMARKS), cases=40, climb=0
)
def hard_distribution(n: int, c: Any, p: Any) -> Any:
    """The least excess risk of any learner, exactly, on 2n basis vectors labelled by an operator of the ball."""
    return BasisDistribution(2 * n, c, p, "realizable").least_excess_risk(n), {"c": c, "n": n, "p": p}


@batch_realizable_lower.test(learner=LEARNERS, n=st.sampled_from([1, 1, 1, 2]), c=RADII, p=exponents(), cases=10, climb=0)
def learners(learner: str, n: int, c: Any, p: Any) -> Any:
    """Three learners trained on that distribution, their excess risk averaged over all signs and samples."""
    risk = BasisDistribution(2 * n, c, p, "realizable").excess_risk(lambda: make_learner(learner, c, p, n + 1), n)
    return risk, {"c": c, "n": n, "p": p}
