"""Maximum-margin classifiers, and their risk."""

from __future__ import annotations

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..measuring.arguments import read_labels, read_probability, read_real, read_weights
from ..measuring.arrays import as_array
from ..measuring.monte_carlo import run_batches, sampled_mean
from ..numerics.digits import nearest_float
from ..results import Evidence, Measurement
from ..terms import InputError
from .cloud import Cloud
from .margins import margin_of
from .samplers import Sampler, call_sampler

#: A point this near the margin's edge, for the sizes involved, may be on either side of it.
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False)
class Classifier:
    """The hyperplane `functional @ x + offset = 0`, and its `margin` on the points that it was fitted to."""

    functional: np.ndarray
    offset: float
    margin: Measurement

    def distances(self, points: Any) -> np.ndarray:
        """The signed distance of each row from the hyperplane, in the norm that it was fitted in."""
        rows = as_array(points)
        if rows.shape[1] != len(self.functional):
            raise InputError(f"points: the rows have {rows.shape[1]} columns, but the classifier's have {len(self.functional)}.")
        return rows @ self.functional + self.offset

    def predict(self, points: Any) -> np.ndarray:
        """+1 or -1 for each row."""
        return np.where(self.distances(points) >= 0, 1, -1)

    def risk(
        self,
        points: Any,
        labels: Any = None,
        *,
        weights: Any = None,
        Delta: Any = 0,
        samples: int = 100_000,
        seed: int = 0,
        error_probability: float = 1e-6,
        executor: Executor | None = None,
    ) -> Measurement:
        """The probability of an error, under the law that gives the labeled rows these `weights`.

        `points` may instead be a sampler `(rng, size)` that returns points and their labels. With `Delta` the classifier
        is gap-tolerant: a point nearer to the hyperplane than that is no error.
        """
        delta = nearest_float(read_real(Delta, "Delta"))
        if callable(points):
            error_probability = read_probability(error_probability, "error_probability")
            batch = max(1, min(5000, 10**6 // len(self.functional)))
            errors = run_batches(partial(self._sampled_errors, points, delta), samples, batch, seed, executor)
            return sampled_mean(np.concatenate(errors), 0, 1, error_probability)
        distances = self.distances(points)
        signs, masses = read_labels(labels, len(distances)), np.array(read_weights(weights, len(distances)), dtype=float)
        doubt = _ROUNDING * (np.abs(as_array(points)) @ np.abs(self.functional) + delta)
        value, low, high = (
            min(1.0, float(masses @ _errors(distances + side * signs * doubt, signs, delta))) for side in (0, 1, -1)
        )
        return Measurement(value, low, high, Evidence.FLOATING, method="the mass of the misclassified rows")

    def _sampled_errors(self, sampler: Sampler, delta: float, rng: np.random.Generator, size: int) -> np.ndarray:
        drawn = call_sampler(sampler, rng, size)
        if not isinstance(drawn, tuple) or len(drawn) != 2:
            raise InputError("a sampler for the risk must return the pair (points, labels).")
        distances = self.distances(drawn[0])
        return _errors(distances, read_labels(drawn[1], len(distances)), delta)


def _errors(distances: np.ndarray, labels: np.ndarray, delta: float) -> np.ndarray:
    return (np.where(distances >= 0, 1, -1) != labels) & (np.abs(distances) >= delta)


def max_margin_classifier(points: Any, labels: Any, p: Any = 2, *, affine: bool = True) -> Classifier:
    """The hyperplane that attains `margin(points, labels, p)`. With one class it predicts that class everywhere.

    >>> classifier = max_margin_classifier([[0], [4]], [-1, 1])
    >>> classifier.predict([[1], [3]]), classifier.risk([[0], [3], [4]], [-1, -1, 1], weights=[2, 1, 1]).value
    (array([-1,  1]), 0.25)
    """
    cloud = Cloud.read(points, p, affine, False)
    found = margin_of(cloud, read_labels(labels, len(cloud)), exactly=False)
    if not found.low > 0:
        raise InputError("no hyperplane was found that separates the classes, so none has a maximum margin. Drop the overlap.")
    return Classifier(found.functional, float(found.offset), found)
