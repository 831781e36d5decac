"""The mean Schatten norm of a randomly signed sum of rank-one operators."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..results import Evidence, Measurement
from ..terms import InputError
from .hindsight import ROUNDING
from .inputs import count, exponent, probability
from .norms import lp_norms, schatten_norms
from .trees import Tree, in_own_span, predictable_pair, sign_patterns, vectors_along

#: Fixed vectors are enumerated up to this many matrix entries in all: 18 terms in general position, or 25 in the plane.
MOST_ENUMERATED = 2**26
#: Past this many multiplications, even sampling is refused.
MOST_SAMPLED = 2 * 10**11
_ENTRIES_AT_ONCE = 2**19
#: Squaring keeps 13 digits of singular values down to this share of the largest.
_WELL_CONDITIONED = 1e-3


def rank_one_sum_norm(
    v: Any, w: Any, q: Any, *, power: Any = 1, samples: int | None = None, seed: int = 0, error_probability: float = 1e-6
) -> Measurement:
    """E ||s_1 v_1 (x) w_1 + ... + s_T v_T (x) w_T||_q^power, for independent fair signs s_t and 1 <= q <= oo.

    `v` and `w` each hold one vector a row, or are a `Tree`, whose vectors depend on the earlier signs. At q = power = 2
    the cross terms cancel, leaving the sum of E ||v_t||^2 ||w_t||^2.

    Every sign pattern is enumerated if that takes a few seconds at most. Otherwise, or if `samples` is given, patterns
    are sampled, and the result is an interval that fails with at most `error_probability`.

    >>> round(rank_one_sum_norm(np.eye(4), np.eye(4), q=1).value, 12)    # always four singular values 1
    4.0
    >>> round(rank_one_sum_norm([[1], [1]], [[1], [1]], q=3).value, 12)  # 2 or 0, equally often
    1.0
    """
    first, second, T = predictable_pair(v, w, ("v", "w"))
    q, power = exponent(q, "q"), exponent(power, "power")
    if power == math.inf:
        raise InputError("power must be finite.")
    if isinstance(first, Tree) or isinstance(second, Tree):
        if samples is not None:
            raise InputError("a tree is always enumerated, so `samples` has no use. Leave it out.")
        return _enumerated(_norms_on_trees(first, second, T, q), power, T)
    (left, left_scale), (right, right_scale) = _reduced(first), _reduced(second)
    if left.shape[1] > right.shape[1]:
        left, right = right, left
    entries, scale = left.shape[1] * right.shape[1], left_scale * right_scale
    batch = max(1, _ENTRIES_AT_ONCE // max(entries, T))
    if samples is None and 2 ** (T - 1) * max(entries, 4) <= MOST_ENUMERATED:
        # s and -s give the same norm, so the first sign stays +1.
        patterns = (sign_patterns(T, start, min(start + batch, 2 ** (T - 1))) for start in range(0, 2 ** (T - 1), batch))
        return _enumerated((scale * _norms(left, right, signs, q) for signs in patterns), power, T)
    draws = 4000 if samples is None else count(samples, "samples")
    if draws * entries * (T + 10 * left.shape[1]) > MOST_SAMPLED:
        size = f"{draws} sums of {T} terms of size {left.shape[1]} by {right.shape[1]}"
        raise InputError(f"{size} would take too long. Ask for fewer with samples=, or use fewer vectors.")
    random, risk = np.random.default_rng(count(seed, "seed", least=0)), probability(error_probability)
    patterns = (random.choice([1.0, -1.0], (min(batch, draws - start), T)) for start in range(0, draws, batch))
    norms = scale * np.concatenate([_norms(left, right, signs, q) for signs in patterns])
    return _sampled(norms, scale * np.linalg.norm(left, axis=1) * np.linalg.norm(right, axis=1), power, risk)


def _reduced(vectors: np.ndarray) -> tuple[np.ndarray, float]:
    """Coordinates in the span of the vectors, on a scale near 1, and that scale. No Schatten norm sees the change."""
    basis, values, _ = np.linalg.svd(vectors, full_matrices=False)
    rank = max(1, int((values > values[0] * ROUNDING).sum()))
    return basis[:, :rank] * (values[:rank] / (values[0] or 1.0)), float(values[0])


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
    for start in range(0, 2**T, batch):
        signs = sign_patterns(T, start, min(start + batch, 2**T))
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
