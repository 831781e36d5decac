"""Dichotomy counts, signed sums and one large margin, each against the plain way to compute it.

OMP_NUM_THREADS=1 python benchmarks/geometry.py

The naive loops would take minutes, so they are timed on a random part of their work and scaled up. The last
comparison needs scikit-learn. The numba path uses every core; NUMBA_NUM_THREADS=1 times it on one.
The exit code is 1 if a target is missed or an answer differs.
"""

from __future__ import annotations

import importlib.util
import itertools
import os
import sys
import tracemalloc
from collections.abc import Callable
from typing import Any

import clarabel
import numpy as np
from scipy import sparse
from timing import timed

from boundcheck import geometry

MAX_MEGABYTES = 500


def report(name: str, work: Callable[[], Any], baseline: float, target: float, is_right: Callable[[Any], bool]) -> bool:
    result, seconds = timed(work)
    tracemalloc.start()
    work()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    ratio, right = baseline / seconds, is_right(result)
    print(
        f"{name:<36}{baseline:>9.3g} s{seconds:>10.4f} s{ratio:>12,.1f}x{target:>8,}x{megabytes:>6.0f} MB"
        + "  WRONG" * (not right)
    )
    return right and ratio >= target and megabytes < MAX_MEGABYTES


def margin_by_clarabel(gram: np.ndarray, labels: np.ndarray) -> float:
    """Half the distance between the hulls, as a quadratic program in their weights."""
    size, settings = len(labels), clarabel.DefaultSettings()
    settings.verbose = False
    squares = sparse.csc_matrix(np.triu(2 * gram * np.outer(labels, labels)))
    rows = sparse.csc_matrix(np.vstack([labels > 0, labels < 0, -np.eye(size)]))
    cones = [clarabel.ZeroConeT(2), clarabel.NonnegativeConeT(size)]
    solved = clarabel.DefaultSolver(squares, np.zeros(size), rows, np.append([1, 1], np.zeros(size)), cones, settings).solve()
    return max(solved.obj_val, 0) ** 0.5 / 2


def dichotomies(rngs: list[np.random.Generator]) -> list[bool]:
    """The time goes with the count, which varies twofold between draws, so the draw with the median count is timed."""
    draws = [rng.standard_normal((22, 10)) for rng in rngs]
    draws = [points / np.linalg.norm(points, axis=1, keepdims=True) for points in draws]
    points = sorted(draws, key=lambda points: geometry.count_dichotomies(points, 0.1).value)[len(draws) // 2]
    gram, tried = points @ points.T, rngs[0].choice([-1, 1], (500, 22))
    # The baseline too may fix one label.
    baseline = timed(lambda: [margin_by_clarabel(gram, labels) for labels in tried], 3)[1] / len(tried) * 2**21
    few = [np.array([1, *rest]) for rest in itertools.product((1, -1), repeat=11)][1:]
    expected = 2 + 2 * sum(margin_by_clarabel(gram[:12, :12], labels) >= 0.1 for labels in few)
    counts = set()

    def is_right(count: Any) -> bool:
        counts.update((count.low, count.high))
        return len(counts) == 1 and geometry.count_dichotomies(points[:12], 0.1).exact == expected

    results = []
    for path, switch, target in [("numpy", "0", 300)] + [("numba", "1", 5000)] * bool(importlib.util.find_spec("numba")):
        os.environ["BOUNDCHECK_NUMBA"] = switch
        name = f"dichotomies of 22 points, {path}"
        results.append(report(name, lambda: geometry.count_dichotomies(points, 0.1), baseline, target, is_right))
    return results


def signed_sums(rng: np.random.Generator) -> list[bool]:
    vectors = rng.standard_normal((24, 10))

    def naive(rows: np.ndarray, count: int) -> float:
        signs = itertools.islice(itertools.product((1.0, -1.0), repeat=len(rows)), count)
        return sum(np.abs(np.array(each) @ rows).sum() for each in signs) / count

    def is_right(_: Any) -> bool:
        return abs(geometry.rademacher_moment(vectors[:16], 1).value / naive(vectors[:16], 2**16) - 1) < 1e-12

    baseline = timed(lambda: naive(vectors, 2**16), 3)[1] * 2**8
    return [report("E norm_1 of 24 signed vectors", lambda: geometry.rademacher_moment(vectors, 1), baseline, 600, is_right)]


def large_margin(rng: np.random.Generator, gap: float) -> bool:
    from sklearn.svm import SVC

    points, direction = rng.standard_normal((10_000, 50)), rng.standard_normal(50)
    direction /= np.linalg.norm(direction)
    labels = np.sign(points @ direction)
    points += gap * labels[:, None] * direction
    fitted, baseline = timed(lambda: SVC(kernel="linear", C=1e6).fit(points, labels), 2)
    attained = (labels * fitted.decision_function(points)).min() / np.linalg.norm(fitted.coef_)

    def is_right(margin: Any) -> bool:
        return attained <= margin.high <= margin.low * (1 + 1e-9) <= attained * 1.01

    return report(f"margin of 10,000 points, gap {gap}", lambda: geometry.margin(points, labels), baseline, 1, is_right)


def main() -> int:
    print(f"{'':<36}{'baseline':>11}{'boundcheck':>12}{'ratio':>13}{'target':>9}{'arrays':>9}")
    results = dichotomies([np.random.default_rng(seed) for seed in range(5)]) + signed_sums(np.random.default_rng(0))
    if importlib.util.find_spec("sklearn"):
        results += [large_margin(np.random.default_rng(0), gap) for gap in (0.1, 1, 5)]
    else:
        print("The margin is not timed: pip install scikit-learn.")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
