"""The exact mean Schatten 1.5-norm of 14 signed rank-one terms in dimension 50, against one SVD a sign vector.

OMP_NUM_THREADS=1 python benchmarks/schatten.py
"""

from __future__ import annotations

import itertools
import sys
import tracemalloc

import numpy as np
from timing import timed

from boundcheck.schatten import rank_one_sum_norm

TERMS, DIMENSION, Q = 14, 50, 1.5
TARGET = 15


def naive(v: np.ndarray, w: np.ndarray) -> float:
    sums = ((v.T * signs) @ w for signs in itertools.product((1.0, -1.0), repeat=len(v)))
    return float(np.mean([np.linalg.norm(np.linalg.svd(total, compute_uv=False), Q) for total in sums]))


def main() -> int:
    v, w = np.random.default_rng(0).standard_normal((2, TERMS, DIMENSION))
    expected, baseline = timed(lambda: naive(v, w), 3)
    value, ours = timed(lambda: rank_one_sum_norm(v, w, Q).value, 3)
    tracemalloc.start()
    rank_one_sum_norm(v, w, Q)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    error = abs(value / expected - 1)
    print(f"one SVD a sign vector  {baseline:.3f} s")
    print(f"rank_one_sum_norm      {ours:.3f} s, {megabytes:.0f} MB of arrays, relative difference {error:.0e}")
    print(f"ratio                  {baseline / ours:.1f}x (target {TARGET}x)")
    return 0 if baseline / ours >= TARGET and error < 1e-12 else 1


if __name__ == "__main__":
    sys.exit(main())
