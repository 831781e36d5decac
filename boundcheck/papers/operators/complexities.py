"""Lemma 3.2, and the sequential Rademacher complexity that Theorem 3.1 gets from it."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ... import schatten
from ...entries.bound import Bound
from ...strategies import exponents, seeds, trees, unit_rows
from ...strategies.float_arrays import normalised
from .instances import LANDMARKS, ONLINE, RADII, ROUNDS, grid

rank_one_sum = Bound(
    "operators.rank_one_sum",
    "c1*c2*T^max(1/2, 1/q)",
    f"c1 > 0, c2 > 0, {ROUNDS}, q >= 1",
    quantity="the mean Schatten q-norm of a signed sum of T rank-one operators",
    source="Lemma 3.2",
    trivial="c1*c2*T",
    note="The vectors have norms at most c1 and c2, and may depend on the earlier signs. It is attained for every T and q.",
)

rademacher_upper = Bound(
    "operators.rademacher_upper",
    "3*c^2*T^max(1/2, 1 - 1/p)",
    ONLINE,
    quantity="the sequential Rademacher complexity of the Schatten p-ball's loss class",
    source="Theorem 3.1",
    # A loss lies in [0, 4 c^2], and half the signs are plus.
    trivial="2*c^2*T",
    note="The complexity is a sum, with no factor 1/T. The theorem states twice this inequality; Appendix A.2 has the 3.",
)

_TERMS = st.shared(st.integers(2, 8), key="terms")
_DEPTH = st.shared(st.integers(2, 4), key="depth")
_SHORT = st.shared(st.integers(3, 4), key="short")
_ROWS = unit_rows((_TERMS, st.integers(1, 4)))


def _attaining_pairs() -> list[dict[str, Any]]:
    """Both families orthonormal for q <= 2; one of them parallel for q >= 2."""
    return [
        {"v": np.eye(T), "w": np.eye(T) if q <= 2 else np.ones((T, 1)), "c1": 1, "c2": 1, "q": q}
        for T in (2, 4, 9)
        for q in LANDMARKS
    ]


@rank_one_sum.test(v=_ROWS, w=_ROWS, c1=RADII, c2=RADII, q=exponents(), extremal=_attaining_pairs, cases=100, climb=80)
def fixed_vectors(v: np.ndarray, w: np.ndarray, c1: Any, c2: Any, q: Any) -> Any:
    """Every sign pattern, for fixed vectors. Orthonormal rows attain the bound."""
    return schatten.rank_one_sum_norm(float(c1) * v, float(c2) * w, q), {"c1": c1, "c2": c2, "T": len(v), "q": q}


def _adaptive_pairs() -> list[dict[str, Any]]:
    """v is orthogonal to the sum so far, in the plane; w keeps one direction, and takes the last sign."""

    def turning(signs: tuple[int, ...]) -> np.ndarray:
        total, vector = np.zeros(2), np.array([1.0, 0.0])
        for t, sign in enumerate(signs):
            total += sign * (signs[t - 1] if t else 1) * vector
            vector = normalised(np.array([-total[1], total[0]]))
        return vector

    def echo(signs: tuple[int, ...]) -> list[int]:
        return [signs[-1] if signs else 1]

    build = schatten.Tree.from_function
    return [{"v": build(T, turning), "w": build(T, echo), "q": q} for T in (3, 7) for q in LANDMARKS]


@rank_one_sum.test(v=trees(_DEPTH), w=trees(_DEPTH), q=exponents(), extremal=_adaptive_pairs, cases=80, climb=80)
def predictable_trees(v: schatten.Tree, w: schatten.Tree, q: Any) -> Any:
    """Every path, for vectors that depend on the earlier signs. Such a tree attains the bound in two dimensions, for q >= 2."""
    return schatten.rank_one_sum_norm(v, w, q), {"c1": 1, "c2": 1, "T": v.depth, "q": q}


@rank_one_sum.test(T=st.integers(40, 200), width=st.integers(1, 3), q=exponents(Fraction(5, 4)), seed=seeds(), cases=10, climb=0)
def long_sums(T: int, width: int, q: Any, seed: int) -> Any:
    """Sampled signs, for sums of random vectors that are too long to enumerate."""
    random = np.random.default_rng(seed)
    v, w = (normalised(random.standard_normal((T, size))) for size in (width, 8))
    return schatten.rank_one_sum_norm(v, w, q, samples=2000, seed=seed), {"c1": 1, "c2": 1, "T": T, "q": q}


@rademacher_upper.test(
    T=st.integers(3, 6), d=st.integers(1, 6), c=RADII, p=exponents(1, 4), cases=6, climb=0,
    extremal=[{"T": T, "d": T, "c": 1, "p": p} for T in (1, 3, 5) for p in LANDMARKS] + grid(T=[8], d=[8], c=[1], p=[2]),
)  # fmt: skip
def basis_vectors(T: int, d: int, c: Any, p: Any) -> Any:
    """The complexity on fresh basis vectors, with targets that cycle through d directions."""
    return schatten.sequential_rademacher(*schatten.block_stream(T, d, c=c), c, p, tolerance=1e-6), {"c": c, "T": T, "p": p}


@rademacher_upper.test(x=trees(_SHORT), y=trees(_SHORT), p=st.sampled_from([2, 2, 1, 3]), cases=40, climb=160)
def trees_of_examples(x: schatten.Tree, y: schatten.Tree, p: Any) -> Any:
    """The complexity on trees whose inputs and targets depend on the earlier signs."""
    return schatten.sequential_rademacher(x, y, 1, p, tolerance=1e-5), {"c": 1, "T": x.depth, "p": p}
