"""Theorem 3.1, its two examples, and Theorem 4.1: the minimax regret from above and from below.

An upper bound is pressed from below, by the regret that a stream forces on every learner, and is also met by a learner.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ... import schatten
from ...entries.bound import Bound
from ...strategies import exponents, seeds
from .instances import HORIZONS, LANDMARKS, LEARNERS, ONLINE, RADII, ROUNDS, grid, hardest_directions, make_learner, noisy_stream

regret_upper = Bound(
    "operators.regret_upper",
    "6*c^2*T^max(1/2, 1 - 1/p)",
    ONLINE,
    quantity="the minimax expected regret of the Schatten p-ball",
    source="Theorem 3.1",
    trivial="c^2*T",
    note="For finite p the exact value, operators.regret_minimax, rises to a third of this as T grows.",
)

regret_finite_rank = Bound(
    "operators.regret_finite_rank",
    "6*c^2*d*sqrt(T)",
    f"c > 0, d integer, d >= 1, {ROUNDS}",
    quantity="the minimax expected regret of the operator-norm ball, when one space has dimension d",
    source="Section 3.1",
    trivial="c^2*T",
    note="It is loose by a factor sqrt(d): when d divides T, the exact value is c^2*(2*sqrt(d*T) - d).",
)

regret_kernel = Bound(
    "operators.regret_kernel",
    "6*c^2*sqrt(T)",
    f"c > 0, {ROUNDS}",
    quantity="the minimax expected regret of integral operators whose kernel has L2 norm at most c",
    source="Section 3.1",
    trivial="c^2*T",
    note="Both spaces are taken to be L2 of the kernel's measure.",
)

regret_lower = Bound(
    "operators.regret_lower",
    "c^2*T^(1 - 1/p)",
    ONLINE,
    side="lower",
    quantity="the minimax expected regret of the Schatten p-ball",
    source="Theorem 4.1",
    trivial=0,
    note="The stream needs T dimensions on both sides. For p < 2 the true rate is sqrt(T): see operators.regret_minimax.",
)


@regret_upper.test(
    T=HORIZONS, c=RADII, p=exponents(), extremal=grid(T=(1, 64, 10**6, 10**12), c=[1], p=LANDMARKS), cases=40, climb=20
)
def hard_streams(T: int, c: Any, p: Any) -> Any:
    """The regret forced on every learner by the rank-one stream (p <= 2) or the diagonal one (p > 2), exactly."""
    return schatten.forced_regret(T, hardest_directions(T, p), c, p), {"c": c, "T": T, "p": p}


@regret_upper.test(
    T=st.integers(37, 120), inputs=st.integers(1, 120), outputs=st.integers(1, 4), c=RADII, p=exponents(1, 2.5), seed=seeds(),
    cases=25, climb=15,
)  # fmt: skip
def forecaster(T: int, inputs: int, outputs: int, c: Any, p: Any, seed: int) -> Any:
    """The regret of the Vovk-Azoury-Warmuth forecaster on random streams, long enough for the bound to beat c^2 T."""
    stream = noisy_stream(seed, T, inputs, outputs, c)
    return schatten.regret(schatten.VovkAzouryWarmuth(c, p, T), *stream, c, p), {"c": c, "T": T, "p": p}


@regret_finite_rank.test(
    d=st.integers(1, 50),
    length=HORIZONS,
    c=RADII,
    extremal=grid(d=(1, 2, 10), length=(1, 100, 10**10), c=[1]),
    cases=30,
    climb=20,
)
def block_streams(d: int, length: int, c: Any) -> Any:
    """The regret forced on every learner by targets that cycle through d directions, `length` times each, exactly."""
    return schatten.forced_regret(d * length, d, c, math.inf), {"c": c, "d": d, "T": d * length}


@regret_finite_rank.test(
    d=st.integers(1, 2), T=st.integers(37, 200), other=st.integers(2, 60), narrow=st.sampled_from(["targets", "inputs"]),
    c=RADII, seed=seeds(), cases=20, climb=10,
)  # fmt: skip
def narrow_forecaster(d: int, T: int, other: int, narrow: str, c: Any, seed: int) -> Any:
    """The forecaster's regret against the operator-norm ball, when the inputs or the targets have d dimensions."""
    stream = noisy_stream(seed, T, *((d, other) if narrow == "inputs" else (other, d)), c)
    learner = schatten.VovkAzouryWarmuth(c, math.inf, T, ridge=math.sqrt(T / d) - 1)
    return schatten.regret(learner, *stream, c, math.inf), {"c": c, "d": d, "T": T}


@regret_kernel.test(T=HORIZONS, c=RADII, extremal=grid(T=(1, 100, 10**12), c=[1]), cases=20, climb=10)
def product_kernel(T: int, c: Any) -> Any:
    """The regret forced by orthonormal input functions and one target function, for which the best kernel is a product."""
    return schatten.forced_regret(T, 1, c, 2), {"c": c, "T": T}


@regret_kernel.test(
    T=st.integers(37, 64), kernel=st.sampled_from(["none", "Brownian", "Volterra"]), modes=st.integers(1, 64), c=RADII,
    seed=seeds(), extremal=[{"T": 64, "kernel": "none", "modes": 64, "c": 1, "seed": 0}], cases=12, climb=0,
)  # fmt: skip
def functions(T: int, kernel: str, modes: int, c: Any, seed: int) -> Any:
    """The forecaster's regret on functions on [0, 1], by quadrature: cosines in, and a kernel's image plus noise out."""
    nodes = schatten.Quadrature((np.arange(64) + 0.5) / 64, np.full(64, 1 / 64))
    waves = np.sqrt(nodes.weights) * np.cos(np.pi * np.outer(np.arange(T) % modes, nodes.nodes))
    xs = waves / np.linalg.norm(waves, axis=1, keepdims=True)
    ys = np.outer(np.random.default_rng(seed).choice([1, -1], T), nodes.vector(lambda r: r))
    if kernel != "none":
        ys = ys / 20 + xs @ nodes.operator(min if kernel == "Brownian" else lambda r, s: s <= r).T
    ys *= float(c) / np.linalg.norm(ys, axis=1).max()
    return schatten.regret(schatten.VovkAzouryWarmuth(c, 2, T), xs, ys, c, 2), {"c": c, "T": T}


@regret_lower.test(T=HORIZONS, c=RADII, p=exponents(), extremal=grid(T=(1, 2, 64, 10**12), c=[1], p=LANDMARKS), cases=40, climb=0)
def diagonal_stream(T: int, c: Any, p: Any) -> Any:
    """The regret forced on every learner by the proof's own stream, exactly."""
    return schatten.forced_regret(T, T, c, p), {"c": c, "T": T, "p": p}


@regret_lower.test(learner=LEARNERS, T=st.integers(1, 4), c=RADII, p=exponents(), cases=20, climb=0)
def learners(learner: str, T: int, c: Any, p: Any) -> Any:
    """Three learners played against that stream, their regret averaged over all the signs."""
    regret = schatten.mean_regret(lambda: make_learner(learner, c, p, T), *schatten.diagonal_stream(T, c=c), c, p)
    return regret, {"c": c, "T": T, "p": p}
