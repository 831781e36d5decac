"""The exact minimax regret, which the paper leaves open for p < 2. docs/papers/operators.md has the argument."""

from __future__ import annotations

from typing import Any

from hypothesis import strategies as st

from ... import schatten
from ...entries.bound import Bound
from ...strategies import exponents, streams
from .instances import HORIZONS, LANDMARKS, LEARNERS, ONLINE, RADII, grid, hardest_directions, make_learner

regret_minimax = Bound(
    "operators.regret_minimax",
    "c^2*(2*T^max(1/2, 1 - 1/p) - T^max(0, 1 - 2/p))",
    ONLINE,
    quantity="the minimax expected regret of the Schatten p-ball",
    source="derived; not in the paper",
    trivial="c^2*T",
    note="This is an equality: the Vovk-Azoury-Warmuth forecaster never exceeds it, and a stream forces it on every learner.",
)


def _hardest_streams() -> list[dict[str, Any]]:
    return [{"stream": schatten.block_stream(T, hardest_directions(T, p)), "c": 1, "p": p} for T in (2, 5, 64) for p in LANDMARKS]


@regret_minimax.test(stream=streams(6, max_dimension=3), c=RADII, p=exponents(), extremal=_hardest_streams, cases=100, climb=80)
def forecaster(stream: schatten.Stream, c: Any, p: Any) -> Any:
    """From above: the regret of the Vovk-Azoury-Warmuth forecaster, on any stream."""
    T = len(stream.xs)
    return schatten.regret(schatten.VovkAzouryWarmuth(c, p, T), stream.xs, float(c) * stream.ys, c, p), {"c": c, "T": T, "p": p}


@regret_minimax.test(
    T=HORIZONS, c=RADII, p=exponents(), extremal=grid(T=(1, 2, 64, 10**12), c=[1], p=LANDMARKS), side="lower", cases=30, climb=0
)
def hard_streams(T: int, c: Any, p: Any) -> Any:
    """From below: the regret forced on every learner by the rank-one stream (p <= 2) or the diagonal one (p > 2), exactly."""
    return schatten.forced_regret(T, hardest_directions(T, p), c, p), {"c": c, "T": T, "p": p}


@regret_minimax.test(learner=LEARNERS, T=st.integers(2, 4), c=RADII, p=exponents(), side="lower", cases=20, climb=0)
def learners(learner: str, T: int, c: Any, p: Any) -> Any:
    """From below again, with no closed form: three learners played against those streams, averaged over all the signs."""
    stream = schatten.block_stream(T, hardest_directions(T, p), c=c)
    return schatten.mean_regret(lambda: make_learner(learner, c, p, T), *stream, c, p), {"c": c, "T": T, "p": p}
