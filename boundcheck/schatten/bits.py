"""A class of rank-one operators that can be learned online, though its Rademacher complexity is linear.

f_k(x) = a_k(x) e_k, where a_k(x) adds the coordinates of x at the set bits of k, least significant first; f_0 = 0.
Inputs have l_1 norm at most 1, and targets l_2 norm at most 1. Column j of a target is its coordinate on e_(j+1).
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..measuring.arguments import read_count, read_stream
from ..results import Evidence, Measurement
from ..terms import InputError
from .hindsight import ROUNDING
from .online import Learner, checked_learner, losses_of, regret_against
from .streams import MOST_ENTRIES
from .trees import pattern_batches, predictable_pair, vectors_along

MOST_RADEMACHER_STEPS = 10**9


def bit_operator(k: int) -> np.ndarray:
    """f_k as a matrix. It has rank one, so every Schatten norm is the root of the number of set bits.

    >>> bit_operator(3).tolist()
    [[0.0, 0.0], [0.0, 0.0], [1.0, 1.0]]
    """
    k = read_count(k, "k", least=0)
    if k * k.bit_length() > MOST_ENTRIES:
        raise InputError(f"the matrix of f_{k} has over {MOST_ENTRIES} entries. Use a smaller k.")
    operator = np.zeros((max(k, 1), max(k.bit_length(), 1)))
    operator[-1] = _bits(np.array([k]), operator.shape[1])[0]
    return operator


def _bits(indices: np.ndarray, width: int) -> np.ndarray:
    return (indices[:, None] >> np.minimum(np.arange(width), 62) & 1).astype(float)


def _gains(inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The loss of f_k minus that of f_0, for each k that is a coordinate of the targets (the last axis)."""
    sums = inputs @ _bits(np.arange(1, targets.shape[-1] + 1), inputs.shape[-1]).T
    return sums * (sums - 2 * targets)


def best_bit_operator(xs: ArrayLike, ys: ArrayLike) -> Measurement:
    """The least total squared loss of any f_k, with that `.k`. No k outside the targets' coordinates can beat f_0.

    >>> best_bit_operator([[0, 1]], [[0, 1]]).k
    2
    """
    inputs, targets = read_stream(xs, ys)
    total = float((targets**2).sum())
    losses = total + np.append(0, _gains(inputs, targets).sum(axis=0))
    value, slack = max(0.0, float(losses.min())), ROUNDING * total
    details = {"k": int(losses.argmin())}
    return Measurement(value, max(0.0, value - slack), value + slack, Evidence.FLOATING, method="every k", details=details)


def bit_regret(learner: Learner, xs: ArrayLike, ys: ArrayLike) -> Measurement:
    """The learner's total squared loss, minus that of the best f_k.

    >>> bit_regret(BitExperts(2), [[1], [1]], [[1], [1]]).value    # in round 2, one expert of 16 is right
    1.9375
    """
    inputs, targets = read_stream(xs, ys)
    return regret_against(losses_of(checked_learner(learner), inputs, targets), best_bit_operator(inputs, targets))


def bit_rademacher(x: Any, y: Any) -> Measurement:
    """E sup_k sum_t s_t ||f_k x_t - y_t||^2, for fixed vectors or a `Tree`, by enumerating the signs and the patterns of bits.

    >>> bit_rademacher(np.eye(3), np.zeros((3, 1))).value    # some k has its set bits just at the plus signs
    1.5
    """
    first, second, T = predictable_pair(x, y, ("x", "y"))
    width, height = (vectors_along(part, np.ones((1, T))).shape[2] for part in (first, second))
    if 2**T * T * (2**width + height) > MOST_RADEMACHER_STEPS or T > 16 or width > 16:
        raise InputError(f"2^{T} paths with 2^{width} patterns of bits are too many. Use fewer rounds or input coordinates.")
    patterns, total = _bits(np.arange(2**width), width), 0.0
    batch = max(1, 2**20 // (T * (2**width + height)))
    for signs in pattern_batches(T, batch):
        inputs, targets = vectors_along(first, signs), vectors_along(second, signs)
        # Every pattern of low bits also occurs in a k beyond the targets' coordinates. The sum of s_t ||y_t||^2 has mean 0.
        gains = np.concatenate([_gains(inputs, targets), (inputs @ patterns.T) ** 2], axis=2)
        total += float(np.einsum("pt,ptk->pk", signs, gains).max(axis=1).sum())
    mean = total / 2**T
    return Measurement(mean, mean * (1 - 1e-13), mean * (1 + 1e-13), Evidence.FLOATING, method=f"all 2^{T} paths and every k")


class BitExperts:
    """Multiplicative weights over 4 T^2 experts, with expected regret at most 2 + 8 sqrt(T log(2T)) against every f_k.

    Expert (i, j) predicts 0 up to round i, and then follows f_k, where k is the j-th coordinate of y_i that is at least
    1/(2 sqrt(T)) in size (or 0, if there are fewer). Experts that follow the same k are kept as one weight.
    With `averaged` it predicts their weighted mean instead of drawing one, and the regret is at most 5/4 + 16 log(2T).
    """

    def __init__(self, T: int, *, averaged: bool = False, seed: int = 0) -> None:
        self.T, self.averaged = read_count(T, "T"), averaged
        self._rate = 1 / 8 if averaged else math.sqrt(2 * math.log(4 * self.T**2) / self.T) / 4
        self._random = np.random.default_rng(read_count(seed, "seed", least=0))
        self._rounds, self._idle = 0, 4 * self.T**2
        #: For each k, the logarithm of its followers' weight, an idle expert's weight being 1.
        self._log_weights = np.empty(0)
        self._bits = np.empty((0, 0))

    def _shares(self) -> np.ndarray:
        """The chance of following each k from 1 on; the rest of the weight predicts 0."""
        logs = np.append(self._log_weights, math.log(self._idle) if self._idle else -math.inf)
        weights = np.exp(logs - logs.max())
        return weights[:-1] / weights.sum()

    def predict(self, x: ArrayLike) -> ArrayLike:
        if not self._rounds:
            return 0.0
        shares, sums = self._shares(), self._bits @ np.asarray(x, dtype=float)
        if self.averaged:
            return shares * sums
        return np.where(np.arange(len(sums)) == np.searchsorted(shares.cumsum(), self._random.random(), side="right"), sums, 0.0)

    def expected_loss(self, x: np.ndarray, y: np.ndarray) -> float:
        """The mean loss of this round's prediction, as a finite sum."""
        if self.averaged or not self._rounds:
            return float((np.subtract(self.predict(x), y) ** 2).sum())
        sums = self._bits @ x
        return float(y @ y + self._shares() @ (sums * (sums - 2 * y)))

    def update(self, x: ArrayLike, y: ArrayLike) -> None:
        x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
        if self._rounds == self.T:
            raise InputError(f"this learner was made for T = {self.T} rounds. Make a new one with a larger T.")
        if np.abs(x).sum() > 1 + 1e-9 or y @ y > 1 + 1e-9:
            raise InputError(
                f"in round {self._rounds + 1}, x must have l_1 norm at most 1, and y l_2 norm at most 1. Scale them."
            )
        if not self._rounds:
            self._log_weights, self._bits = np.full(len(y), -math.inf), _bits(np.arange(1, len(y) + 1), len(x))
        sums = self._bits @ x
        self._log_weights -= self._rate * sums * (sums - 2 * y)
        woken = np.abs(y) >= 1 / (2 * math.sqrt(self.T))
        self._log_weights[woken] = np.logaddexp(self._log_weights[woken], 0)
        self._rounds, self._idle = self._rounds + 1, self._idle - int(woken.sum())
