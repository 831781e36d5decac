"""Theorem 5.1: a class that is learnable online, though sequential uniform convergence fails for it."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ... import schatten
from ...entries.bound import Bound
from ...strategies import seeds, trees
from ...strategies.float_arrays import normalised
from .instances import ROUNDS, grid

separation_rademacher = Bound(
    "operators.separation_rademacher",
    "T/2",
    ROUNDS,
    side="lower",
    quantity="the sequential Rademacher complexity of the class {f_k}",
    source="Theorem 5.1",
    trivial=0,
    note="f_k adds the coordinates of x at the set bits of k, and puts the sum on e_k. Inputs lie in the unit l_1 ball.",
)

separation_regret = Bound(
    "operators.separation_regret",
    "2 + 8*sqrt(T*log(2*T))",
    ROUNDS,
    quantity="the minimax expected regret of the class {f_k}",
    source="Theorem 5.1",
    trivial="T",
    note="Predicting the experts' weighted mean, instead of drawing one, gives 5/4 + 16*log(2*T).",
)


@separation_rademacher.test(
    y=trees(max_depth=5), extremal=lambda: [{"y": schatten.Tree(np.zeros((2**T - 1, 1)))} for T in range(1, 9)], cases=40, climb=0
)
def basis_inputs(y: schatten.Tree) -> Any:
    """Every path and every k, on the inputs e_1, ..., e_T. The proof takes the targets 0; any tree of targets serves."""
    return schatten.bit_rademacher(np.eye(y.depth), y), {"T": y.depth}


@separation_rademacher.test(T=st.integers(1, 300), extremal=grid(T=(1, 2, 1000)), cases=20, climb=0)
def plus_signs(T: int) -> Any:
    """On the proof's tree the supremum is the number of plus signs. Its mean, exactly, by the binomial law."""
    return Fraction(sum(plus * math.comb(T, plus) for plus in range(T + 1)), 2**T), {"T": T}


@separation_regret.test(T=st.integers(438, 700), extremal=grid(T=(1, 164, 438, 2000)), cases=4, climb=0)
def constant_stream(T: int) -> Any:
    """The exact expected regret of the proof's experts algorithm on x = y = e_1, the hardest stream known here."""
    return schatten.bit_regret(schatten.BitExperts(T), np.ones(T), np.ones(T)), {"T": T}


@separation_regret.test(
    T=st.integers(438, 700), bits=st.integers(1, 5), k=st.integers(1, 31), noise=st.floats(0, 1), seed=seeds(), cases=12, climb=12
)
def noisy_streams(T: int, bits: int, k: int, noise: float, seed: int) -> Any:
    """The same on random inputs from the l_1 sphere, labelled by one f_k plus noise."""
    random = np.random.default_rng(seed)
    xs = random.dirichlet(np.full(bits, 0.3), T) * random.choice([1, -1], (T, 1))
    ys = noise * normalised(random.standard_normal((T, 31)))
    ys[:, k - 1] += (1 - noise) * xs @ (k >> np.arange(bits) & 1)
    return schatten.bit_regret(schatten.BitExperts(T), xs, ys), {"T": T}
