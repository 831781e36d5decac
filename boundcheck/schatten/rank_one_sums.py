"""The mean Schatten norm of a randomly signed sum of rank-one operators."""

from __future__ import annotations

import math
from collections.abc import Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np

from ..measuring.arguments import float_exponent, read_count, read_probability
from ..measuring.monte_carlo import run_batches
from ..results import Evidence, Measurement
from ..terms import InputError
from .hindsight import ROUNDING
from .norms import lp_norms, schatten_norms
from .trees import Tree, in_own_span, pattern_batches, predictable_pair, vectors_along

#: Fixed vectors are enumerated up to this many matrix entries in all: 18 terms in general position, or 25 in the plane.
MOST_ENUMERATED = 2**26
#: Past this many multiplications, even sampling is refused.
MOST_SAMPLED = 2 * 10**11
_ENTRIES_AT_ONCE = 2**19
#: Squaring keeps 13 digits of singular values down to this share of the largest.
_WELL_CONDITIONED = 1e-3


def rank_one_sum_norm(
    v: Any,
    w: Any,
    q: Any,
    *,
    power: Any = 1,
    samples: int | None = None,
    seed: int = 0,
    error_probability: float = 1e-6,
    executor: Executor | None = None,
) -> Measurement:
    """E ||s_1 v_1 (x) w_1 + ... + s_T v_T (x) w_T||_q^power, for independent fair signs s_t and 1 <= q <= oo.

    `v` and `w` each hold one vector a row, or are a `Tree`, whose vectors depend on the earlier signs. At q = power = 2
    the cross terms cancel, leaving the sum of E ||v_t||^2 ||w_t||^2.

    Every sign pattern is enumerated if that takes a few seconds at most. Otherwise, or if `samples` is given, patterns
    are sampled (on `executor`, if any), and the result is an interval that fails with at most
    `error_probability`.

    >>> round(rank_one_sum_norm(np.eye(4), np.eye(4), q=1).value, 12)    # always four singular values 1
    4.0
    >>> round(rank_one_sum_norm([[1], [1]], [[1], [1]], q=3).value, 12)  # 2 or 0, equally often
    1.0
    """
    first, second, T = predictable_pair(v, w, ("v", "w"))
    q, power = float_exponent(q, "q"), float_exponent(power, "power")
    if power == math.inf:
        raise InputError("power must be finite.")
    if isinstance(first, Tree) or isinstance(second, Tree):
        if samples is not None:
            raise InputError("a tree is always enumerated, so `samples` has no use. Leave it out.")
        return _enumerated(_norms_on_trees(first, second, T, q), power, T)
    left, right, lengths = _reduced(first, second)
    entries, scale = left.shape[1] * right.shape[1], float(lengths.max())
    batch = max(1, _ENTRIES_AT_ONCE // max(entries, T))
    if samples is None and 2 ** (T - 1) * max(entries, 4) <= MOST_ENUMERATED:
        # s and -s give the same norm, so the first sign stays +1.
        patterns = pattern_batches(T, batch, stop=2 ** (T - 1))
        return _enumerated((scale * _norms(left, right, signs, q) for signs in patterns), power, T)
    draws = 4000 if samples is None else read_count(samples, "samples")
    if draws * entries * (T + 10 * left.shape[1]) > MOST_SAMPLED:
        size = f"{draws} sums of {T} terms of size {left.shape[1]} by {right.shape[1]}"
        raise InputError(f"{size} would take too long. Ask for fewer with samples=, or use fewer vectors.")
    risk = read_probability(error_probability, "error_probability")
    norms = run_batches(partial(_random_norms, left, right, q), draws, batch, seed, executor, "sampling signs")
    return _sampled(scale * np.concatenate(norms), lengths, power, risk)


def _reduced(v: np.ndarray, w: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The factors in the coordinates of their spans, the narrower first and the longest term scaled to 1; and the terms' lengths.

    No Schatten norm sees the change of coordinates. The spans are those of the directions, so no short vector is lost.
    """
    factors, lengths = [], np.ones(len(v))
    for vectors in (v, w):
        norms = lp_norms(np.abs(vectors), 2)
        basis, values, _ = np.linalg.svd(vectors / np.where(norms > 0, norms, 1)[:, None], full_matrices=False)
        rank = max(1, int((values > values[0] * ROUNDING).sum()))
        factors.append(basis[:, :rank] * values[:rank])
        lengths *= norms
    if not np.isfinite(lengths).all():
        raise InputError("a product ||v_t||*||w_t|| is beyond the range of floats. Rescale the vectors.")
    left, right = sorted(factors, key=lambda factor: factor.shape[1])
    return left * (lengths / (lengths.max() or 1))[:, None], right, lengths


def _random_norms(left: np.ndarray, right: np.ndarray, q: float, random: np.random.Generator, count: int) -> np.ndarray:
    return _norms(left, right, random.choice([1.0, -1.0], (count, len(left))), q)


def _norms(left: np.ndarray, right: np.ndarray, signs: np.ndarray, q: float) -> np.ndarray:
    if len(left) * left.shape[1] * right.shape[1] <= _ENTRIES_AT_ONCE:
        terms = (left[:, :, None] * right[:, None, :]).reshape(len(left), -1)
        sums = (signs @ terms).reshape(len(signs), left.shape[1], right.shape[1])
    else:
        sums = np.array([(left.T * row) @ right for row in signs])
    if q == 2 or left.shape[1] == 1:
        return np.sqrt(np.einsum("nij,nij->n", sums, sums))
    # Eigenvalues of the Gram matrix cost less than an SVD, but lose the small singular values, which matter below q = 2.
    values = np.sqrt(np.maximum(np.linalg.eigvalsh(sums @ sums.swapaxes(1, 2)), 0))
    if q < 2 and (delicate := values[:, 0] < _WELL_CONDITIONED * values[:, -1]).any():
        values[delicate] = np.linalg.svd(sums[delicate], compute_uv=False)
    return lp_norms(values, q)


def _norms_on_trees(first: Tree | np.ndarray, second: Tree | np.ndarray, T: int, q: float) -> Iterator[np.ndarray]:
    width = max((part.nodes if isinstance(part, Tree) else part).shape[1] for part in (first, second))
    batch = max(1, _ENTRIES_AT_ONCE // (T * width))
    for signs in pattern_batches(T, batch):
        left, right = (in_own_span(vectors_along(part, signs)) for part in (first, second))
        yield schatten_norms((left * signs[:, :, None]).swapaxes(1, 2) @ right, q)


def _enumerated(batches: Iterator[np.ndarray], power: float, T: int) -> Measurement:
    totals, sizes = zip(*((float((norms**power).sum()), len(norms)) for norms in batches), strict=True)
    mean = math.fsum(totals) / sum(sizes)
    slack = 1e-12 * power * mean
    return Measurement(mean, mean - slack, mean + slack, Evidence.FLOATING, method=f"all 2^{T} sign patterns")


def _sampled(norms: np.ndarray, lengths: np.ndarray, power: float, risk: float) -> Measurement:
    """McDiarmid's inequality over all the sampled signs: flipping s_t moves a norm by at most twice its term's length."""
    mean, most = float((norms**power).mean()), float(lengths.sum())
    slope = power * most ** (power - 1)
    width = slope * float(lp_norms(lengths, 2)) * math.sqrt(2 * math.log(2 / risk) / len(norms))
    low, high, method = max(0.0, mean - width), max(mean, min(most**power, mean + width)), f"{len(norms)} sampled sign patterns"
    return Measurement(mean, low, high, Evidence.STATISTICAL, error_probability=risk, method=method)
