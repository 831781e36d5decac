"""The number of labelings that gap-tolerant classifiers realise."""

from __future__ import annotations

import math
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np

from ...measuring.arguments import read_exponent, read_probability, read_real
from ...measuring.monte_carlo import mean_range, run_batches
from ...results import Evidence, Measurement
from ...terms import ZERO, InputError, Term
from ..cloud import Cloud
from ..families import recognise
from .numpy_steps import REALISED, TOO_CLOSE
from .stages import Decider
from .tree import estimated_work, leaves

MAX_POINTS = 1000
#: The most work for one count, about a minute. A partial labeling costs its number of points, plus `_overhead`.
MAX_WORK = 2e9
#: What a level of the tree costs, however narrow it is.
_WORK_A_POINT = 3e4
#: Larger sets are checked for a closed form first.
_ALWAYS_ENUMERATED = 16
_MAX_ORDERED = 300


def count_dichotomies(
    points: Any,
    Delta: Any,
    p: Any = 2,
    *,
    affine: bool = True,
    gram: bool = False,
    samples: int | None = None,
    seed: int = 0,
    error_probability: float = 1e-6,
    executor: Executor | None = None,
) -> Measurement:
    """How many labelings of the rows have a hyperplane that keeps a distance of at least Delta in l_p from every point.

    A margin of exactly Delta counts, and so do the two labelings with one class. `Delta=0` counts the labelings of
    ordinary hyperplanes, with no point on them. `low == high` unless a tie could not be settled exactly.

    The time goes with the number of labelings that are realised, not with 2^n. A count that would take too long is
    refused at once; `samples=` then estimates it from that many random labelings, with statistical evidence.

    >>> square = [[0, 0], [1, 0], [0, 1], [1, 1]]
    >>> count_dichotomies(square, 0), count_dichotomies(square, 0.5)   # all but the diagonals; only parallel sides
    (14 (rigorous), 6 (rigorous))
    """
    cloud, delta = read_problem(points, Delta, p, affine, gram)
    cloud = cloud.distinct()
    if samples is None:
        return count(cloud, delta, remedy="Use fewer points or a larger Delta, or pass samples=10000 for an estimate.")
    _check_size(cloud)
    error_probability = read_probability(error_probability, "error_probability")
    outcomes = np.concatenate(run_batches(partial(_random_outcomes, cloud, delta), samples, 500, seed, executor))
    low = mean_range(outcomes == REALISED, 0, 1, error_probability)[0]
    high = mean_range(outcomes != TOO_CLOSE, 0, 1, error_probability)[1]
    least = 2 * cloud.affine
    value, low, high = (max(least, math.ldexp(share, len(cloud))) for share in (float(np.mean(outcomes == REALISED)), low, high))
    return Measurement(value, low, high, Evidence.STATISTICAL, None, error_probability, f"{len(outcomes):,} random labelings")


def read_problem(points: Any, Delta: Any, p: Any, affine: bool, gram: bool) -> tuple[Cloud, Term]:
    """Whether hulls meet does not depend on the norm, so Delta = 0 is decided in l_2."""
    delta = read_real(Delta, "Delta")
    read_exponent(p)
    return Cloud.read(points, 2 if delta is ZERO else p, affine, gram), delta


def count(cloud: Cloud, delta: Term, remedy: str) -> Measurement:
    """`count_dichotomies` for distinct points."""
    if len(cloud) > _ALWAYS_ENUMERATED and (family := recognise(cloud)) and (total := family.count(delta)) is not None:
        return Measurement(total, total, total, Evidence.RIGOROUS, total, method="the closed form for equidistant points")
    _check_size(cloud)
    decider = Decider(cloud.take(_dependent_points_first(cloud)) if 8 < len(cloud) <= _MAX_ORDERED else cloud, delta)
    _check_work(decider, remedy)
    low = high = 0
    for block in leaves(decider):
        low, high = low + 2 * int(np.count_nonzero(block.outcomes == REALISED)), high + 2 * len(block.outcomes)
    exact = low if low == high and decider.evidence == Evidence.RIGOROUS else None
    return Measurement(low, low, high, decider.evidence, exact, method="enumeration")


def is_within(work: float, cloud: Cloud, delta: Term) -> bool:
    """Whether `count` is expected to need no more than that work."""
    size = len(cloud)
    if size > _ALWAYS_ENUMERATED and (family := recognise(cloud)) and family.count(delta) is not None:
        return True
    _check_size(cloud)
    if (work := work - size * _WORK_A_POINT) < 0:
        return False
    decider = Decider(cloud.take(_dependent_points_first(cloud)) if 8 < size <= _MAX_ORDERED else cloud, delta)
    overhead = _overhead(decider)
    return (size + overhead) * 2**size <= work or estimated_work(decider, overhead, work)[0] <= work


def _dependent_points_first(cloud: Cloud) -> np.ndarray:
    """An order that keeps the tree narrow: the point farthest from the others' span doubles it, so that one goes last."""
    gram = cloud.unit @ cloud.unit.T
    # The diagonal of this inverse holds the reciprocals of those squared distances, softened by a ridge.
    size = gram.diagonal().max() or 1.0
    inverse = np.linalg.inv(gram / size + cloud.affine + 0.1 * np.eye(len(gram)))
    order: list[int] = []
    for _ in range(len(gram)):
        nearness = inverse.diagonal().copy()
        nearness[order] = np.inf
        order.append(last := int(nearness.argmin()))
        inverse -= np.outer(inverse[last], inverse[last] / inverse[last, last])
    return np.array(order[::-1])


def _check_size(cloud: Cloud) -> None:
    if len(cloud) > MAX_POINTS:
        raise InputError(f"labelings are counted for at most {MAX_POINTS:,} distinct points, not {len(cloud):,}. Use fewer.")


def _overhead(decider: Decider) -> int:
    """It grows with the share of labelings that the cheap steps leave to a solver."""
    if not decider.cloud.p.is_euclidean:
        return 30_000 if decider.cloud.p.is_polyhedral else 7000
    return 20 if decider.below**2 > decider.slack else 3000


def _check_work(decider: Decider, remedy: str) -> None:
    size, overhead = len(decider.cloud), _overhead(decider)
    if (size + overhead) * 2**size <= MAX_WORK:
        return
    work, seen = estimated_work(decider, overhead, MAX_WORK)
    if work > MAX_WORK:
        raise InputError(
            f"{size} points have 2^{size} labelings, and too many are realised to enumerate: the first {seen} points "
            f"alone need about {work / (seen + overhead):.0e} margins. {remedy}"
        )


def random_labelings(cloud: Cloud, rng: np.random.Generator, count: int) -> np.ndarray:
    return rng.choice(np.array([1, -1], dtype=np.int8), (count, len(cloud)))


def _random_outcomes(cloud: Cloud, delta: Term, rng: np.random.Generator, count: int) -> np.ndarray:
    return Decider(cloud, delta).decide_whole(random_labelings(cloud, rng, count))
