"""Online learners for the squared loss, tuned for T rounds against the Schatten p-ball of radius c.

The guarantees assume ||x|| <= 1 and ||y|| <= c, and r stands for max(p, 2). Each learner takes its dimensions from the
first round, and predicts 0 until then.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..measuring.arguments import float_exponent, float_radius, read_count
from ..terms import InputError
from .norms import conjugate, lp_norms, projections


class _GradientLearner:
    """Predicts with one operator, which `_step` moves on seeing the gradient 2 (f x - y) (x) x."""

    operator: np.ndarray | None = None

    def predict(self, x: ArrayLike) -> ArrayLike:
        return 0.0 if self.operator is None else self.operator @ np.asarray(x, dtype=float)

    def update(self, x: ArrayLike, y: ArrayLike) -> None:
        gradient = 2 * np.outer(np.subtract(self.predict(x), y), np.asarray(x, dtype=float))
        self.operator = self._step(gradient)

    def _step(self, gradient: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class GradientDescent(_GradientLearner):
    """Projected online gradient descent. With the default step T^(-1/r)/4 its regret is at most 4 c^2 T^(1 - 1/r)."""

    def __init__(self, c: Any, p: Any, T: int, *, step: float | None = None) -> None:
        self.c, self.p = float_radius(c), float_exponent(p)
        self.step = read_count(T, "T") ** (-1 / max(self.p, 2)) / 4 if step is None else float_radius(step, "step")

    def _step(self, gradient: np.ndarray) -> np.ndarray:
        return projections((0 if self.operator is None else self.operator) - self.step * gradient, self.c, self.p)


class MirrorDescent(_GradientLearner):
    """Lazy mirror descent with the regulariser ||f||_p^p / p, for 2 <= p < oo. Its regret is at most 4 c^2 (2T)^(1 - 1/p)."""

    def __init__(self, c: Any, p: Any, T: int) -> None:
        self.c, self.p = float_radius(c), float_exponent(p)
        if not 2 <= self.p < math.inf:
            raise InputError(
                f"mirror descent needs 2 <= p < oo, not p = {p}. Below 2 use p=2, whose ball holds the smaller ones."
            )
        # The step for f/c, whose ball has radius 1; the step for f itself has a factor c^(p-2), which can overflow.
        self._rate = 1 / (4 * self.c * (2 * read_count(T, "T")) ** (1 / conjugate(self.p)))
        self._gradients: Any = 0.0

    def _step(self, gradient: np.ndarray) -> np.ndarray:
        self._gradients = self._gradients + gradient
        left, values, right = np.linalg.svd(-self._rate * self._gradients, full_matrices=False)
        # The root would magnify rounding error into singular values of its own.
        values = np.where(values > 1e-13 * values[0], values, 0) ** (1 / (self.p - 1))
        return (left * (self.c * values / max(1.0, float(lp_norms(values, self.p))))) @ right


class VovkAzouryWarmuth:
    """Ridge regression that counts the current input among the past ones, with predictions clipped to norm c.

    With the default `ridge` T^(1/r) - 1 its regret is at most c^2 (2 T^(1 - 1/r) - T^(1 - 2/r)), which no learner can
    improve on. A ridge of 0, as at p = oo, means predicting 0. A round costs about d^2 steps in dimension d.
    """

    def __init__(self, c: Any, p: Any, T: int, *, ridge: float | None = None) -> None:
        self.c = float_radius(c)
        tuned = read_count(T, "T") ** (1 / max(float_exponent(p), 2)) - 1
        self.ridge = tuned if ridge is None else 0.0 if ridge == 0 else float_radius(ridge, "ridge")
        self._inverse: np.ndarray | None = None
        self._moments: Any = 0.0

    def predict(self, x: ArrayLike) -> ArrayLike:
        if self._inverse is None:
            return 0.0
        x = np.asarray(x, dtype=float)
        solved = self._inverse @ x
        prediction = self._moments @ solved / (1 + x @ solved)
        return prediction * (self.c / max(self.c, float(np.linalg.norm(prediction))))

    def update(self, x: ArrayLike, y: ArrayLike) -> None:
        if not self.ridge:
            return
        x = np.asarray(x, dtype=float)
        if self._inverse is None:
            self._inverse = np.eye(len(x)) / self.ridge
        solved = self._inverse @ x
        self._inverse -= np.outer(solved, solved / (1 + x @ solved))  # Sherman and Morrison
        self._moments = self._moments + np.outer(np.asarray(y, dtype=float), x)
