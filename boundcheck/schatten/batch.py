"""Hard distributions for batch learning, and the excess risk on them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..results import Evidence, Measurement
from ..terms import ONE, ZERO, InputError, apply, num
from .closed import measured_exactly
from .inputs import count, exact_radius, exact_reciprocal, exponent, probability, radius
from .online import Learner, fresh_learner, prediction_of
from .streams import Stream, block_stream
from .trees import sign_patterns

KINDS = ("agnostic", "realizable", "rank one")
MOST_ENUMERATED_RUNS = 5000
MOST_CALLS = 2 * 10**6


class BasisDistribution:
    """x is uniform on M basis vectors, and the label of e_i has a sign s_i that is drawn once. The class is the p-ball of radius c.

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
        self.M, self.c, self.p, self.kind = count(M, "M"), radius(c), exponent(p), kind
        size, spread = exact_radius(c), num(self.M) ** -exact_reciprocal(p)
        self._label = size * spread if kind == "realizable" else size
        fitted = ONE / apply("sqrt", self.M) if kind == "rank one" else spread
        self._best_risk = ZERO if kind == "realizable" else size**2 * (1 - fitted) ** 2

    def support(self, signs: Any = None) -> Stream:
        """The M labelled points, for the given signs."""
        length = measured_exactly(self._label, "").value
        return block_stream(self.M, 1 if self.kind == "rank one" else self.M, c=length, signs=signs)

    def least_excess_risk(self, n: int) -> Measurement:
        """The least expected excess risk of any learner from n samples, on average over the signs. Exact, for any M.

        The Bayes learner repeats the labels that it has seen and predicts 0 on the rest, a share (1 - 1/M)^n.
        """
        unseen = (1 - ONE / self.M) ** count(n, "n")
        return measured_exactly(self._label**2 * unseen - self._best_risk, "the Bayes learner's closed form")

    def excess_risk(
        self,
        make_learner: Callable[[], Learner],
        n: int,
        *,
        samples: int | None = None,
        seed: int = 0,
        error_probability: float = 1e-6,
    ) -> Measurement:
        """The expected excess risk of a learner that is trained on n samples and then predicts, on average over the signs.

        Predictions are clipped to norm c, which can only lower the risk. All signs and samples are enumerated if there
        are at most 5000 of them. Otherwise, or if `samples` is given, that many runs give Hoeffding's interval.
        """
        M, n = self.M, count(n, "n")
        enumerated = samples is None and max(M, n) <= 12 and 2**M * M**n <= MOST_ENUMERATED_RUNS
        runs = 2**M * M**n if enumerated else 1000 if samples is None else count(samples, "samples")
        if runs * (M + n) > MOST_CALLS or runs * M**2 > 1000 * MOST_CALLS:
            raise InputError(
                f"{runs} runs on {M} points with {n} samples would take too long. Use samples= or least_excess_risk."
            )
        random, labelled = np.random.default_rng(count(seed, "seed", least=0)), self.support()
        draws: Any = ((random.choice([1.0, -1.0], M), random.integers(M, size=n)) for _ in range(runs))
        if enumerated:
            draws = itertools.product(sign_patterns(M), itertools.product(range(M), repeat=n))
        risks = [
            self._risk(fresh_learner(make_learner), labelled.xs, labelled.ys * signs[:, None], seen) for signs, seen in draws
        ]
        mean = math.fsum(risks) / runs - measured_exactly(self._best_risk, "").value
        if enumerated:
            slack = 1e-13 * self.c**2
            return Measurement(mean, mean - slack, mean + slack, Evidence.FLOATING, method=f"all {runs} signs and samples")
        risk = probability(error_probability)
        width = (self.c + float(np.abs(labelled.ys).max())) ** 2 * math.sqrt(math.log(2 / risk) / (2 * runs))
        return Measurement(mean, mean - width, mean + width, Evidence.STATISTICAL, error_probability=risk, method=f"{runs} runs")

    def _risk(self, learner: Learner, inputs: np.ndarray, labels: np.ndarray, seen: Any) -> float:
        for index in seen:
            learner.predict(inputs[index].copy())
            learner.update(inputs[index].copy(), labels[index].copy())
        predictions = np.array([prediction_of(learner, x, labels.shape[1], "after training") for x in inputs])
        predictions *= self.c / np.maximum(np.linalg.norm(predictions, axis=1, keepdims=True), self.c)
        return float(((predictions - labels) ** 2).sum()) / self.M

    def __repr__(self) -> str:
        return f"BasisDistribution({self.M}, c={self.c:g}, p={self.p:g}, kind={self.kind!r})"
