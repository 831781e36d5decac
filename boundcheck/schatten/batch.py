"""Hard distributions for batch learning, and the excess risk on them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import Any

import numpy as np

from ..measuring.arguments import float_exponent, float_radius, read_count, read_exponent, read_probability, read_real
from ..measuring.from_exact import measured_formula
from ..measuring.monte_carlo import run_batches, sampled_mean
from ..numerics.digits import nearest_float
from ..results import Evidence, Measurement
from ..terms import ONE, ZERO, InputError, apply, num
from .online import Learner, fresh_learner, prediction_of
from .streams import Stream, block_stream
from .trees import sign_patterns

KINDS = ("agnostic", "realizable", "rank one")
MOST_ENUMERATED_RUNS = 5000
MOST_CALLS = 2 * 10**6


class BasisDistribution:
    """x is uniform on M basis vectors, and the label of e_i has a sign s_i that is drawn once.

    The risk is compared with that of the best operator in the Schatten p-ball of radius c.

    | kind | the label of e_i | the best operator's risk |
    |---|---|---|
    | "agnostic" | c s_i psi_i | c^2 (1 - M^(-1/p))^2 |
    | "realizable" | c M^(-1/p) s_i psi_i | 0 |
    | "rank one" | c s_i psi_1 | c^2 (1 - M^(-1/2))^2 |

    >>> BasisDistribution(2, c=1, p=1, kind="realizable").least_excess_risk(n=1).exact
    Fraction(1, 8)
    """

    def __init__(self, M: int, c: Any, p: Any, kind: str = "agnostic") -> None:
        if kind not in KINDS:
            raise InputError(f"kind must be one of {', '.join(map(repr, KINDS))}, not {kind!r:.40}.")
        self.M, self.c, self.p, self.kind = read_count(M, "M"), float_radius(c), float_exponent(p), kind
        size, spread = read_real(c, "c", strict=True), num(self.M) ** -read_exponent(p).inverse
        self._label = size * spread if kind == "realizable" else size
        fitted = ONE / apply("sqrt", self.M) if kind == "rank one" else spread
        self._best_risk = ZERO if kind == "realizable" else size**2 * (1 - fitted) ** 2

    def support(self, signs: Any = None) -> Stream:
        """The M labelled points, for the given signs."""
        length = nearest_float(self._label)
        return block_stream(self.M, 1 if self.kind == "rank one" else self.M, c=length, signs=signs)

    def least_excess_risk(self, n: int) -> Measurement:
        """The least expected excess risk of any learner from n samples, on average over the signs. Exact, for any M.

        The Bayes learner repeats the labels that it has seen and predicts 0 on the rest, a share (1 - 1/M)^n.
        """
        unseen = (1 - ONE / self.M) ** read_count(n, "n")
        return measured_formula(self._label**2 * unseen - self._best_risk, "the Bayes learner's closed form")

    def excess_risk(
        self,
        make_learner: Callable[[], Learner],
        n: int,
        *,
        samples: int | None = None,
        seed: int = 0,
        error_probability: float = 1e-6,
        executor: Executor | None = None,
    ) -> Measurement:
        """The expected excess risk of a learner that is trained on n samples and then predicts, on average over the signs.

        Predictions are clipped to norm c, which can only lower the risk. All signs and samples are enumerated if there
        are at most 5000 of them. Otherwise, or if `samples` is given, that many runs give a statistical interval.
        """
        M, n = self.M, read_count(n, "n")
        enumerated = samples is None and max(M, n) <= 12 and 2**M * M**n <= MOST_ENUMERATED_RUNS
        runs = 2**M * M**n if enumerated else 1000 if samples is None else read_count(samples, "samples")
        if runs * (M + n) > MOST_CALLS or runs * M**2 > 1000 * MOST_CALLS:
            raise InputError(
                f"{runs} runs on {M} points with {n} samples would take too long. Use samples= or least_excess_risk."
            )
        labelled, best = self.support(), nearest_float(self._best_risk)
        if enumerated:
            draws = itertools.product(sign_patterns(M), itertools.product(range(M), repeat=n))
            mean = math.fsum(self._risk(make_learner, labelled, signs, seen) for signs, seen in draws) / runs - best
            slack = 1e-13 * self.c**2
            return Measurement(mean, mean - slack, mean + slack, Evidence.FLOATING, method=f"all {runs} signs and samples")
        chance = read_probability(error_probability, "error_probability")
        risks = run_batches(partial(self._random_risks, make_learner, labelled, n), runs, 50, seed, executor, "training")
        return sampled_mean(np.concatenate(risks) - best, -best, (self.c + nearest_float(self._label)) ** 2 - best, chance)

    def _random_risks(self, make_learner: Any, labelled: Stream, n: int, random: np.random.Generator, runs: int) -> list[float]:
        draws = ((random.choice([1.0, -1.0], self.M), random.integers(self.M, size=n)) for _ in range(runs))
        return [self._risk(make_learner, labelled, signs, seen) for signs, seen in draws]

    def _risk(self, make_learner: Any, labelled: Stream, signs: np.ndarray, seen: Any) -> float:
        learner, inputs, labels = fresh_learner(make_learner), labelled.xs, labelled.ys * signs[:, None]
        for index in seen:
            learner.predict(inputs[index].copy())
            learner.update(inputs[index].copy(), labels[index].copy())
        predictions = np.array([prediction_of(learner, x, labels.shape[1], "after training") for x in inputs])
        predictions *= self.c / np.maximum(np.linalg.norm(predictions, axis=1, keepdims=True), self.c)
        return float(((predictions - labels) ** 2).sum()) / self.M

    def __repr__(self) -> str:
        return f"BasisDistribution({self.M}, c={self.c:g}, p={self.p:g}, kind={self.kind!r})"
