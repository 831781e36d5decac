"""Which labelings are realised at Delta: by cheap steps, then by a solver, then exactly. Each stage allows for its rounding."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from ...kernel.rules.separation import compare
from ...results import Evidence
from ...terms import ZERO, Term
from ..cloud import EPS, Cloud
from ..lp_norms import norms
from ..separation.exact_margin import hulls_meet, optimum
from ..separation.hulls import enclose, solve
from .backend import euclidean_steps
from .numpy_steps import COORDINATE_STEPS, OPEN, REALISED, TOO_CLOSE, settle_euclidean, settle_in_coordinates

#: Up to this many points, labelings that differ by a symmetry share one exact decision.
_MAX_SYMMETRIC = 32
#: Far above the error of any float power, for which NumPy states no bound.
_POWER_ERROR = 1e-10


class Decider:
    """Labelings are rows of +1, -1 and 0 (left out) for the first points of the cloud."""

    def __init__(self, cloud: Cloud, delta: Term) -> None:
        self.cloud, self.delta = cloud, delta
        self.below, self.above = cloud.to_unit(delta)
        size, dimension = cloud.unit.shape
        # Sums of `dimension` and of `size` products are rounded, and so are the weights' own sums.
        rounding = 8 * (size + dimension + 2) * EPS
        radius, noise = float(norms(cloud.unit, cloud.p.value).max()), float(norms(cloud.noise, cloud.p.value))
        if cloud.p.is_euclidean:
            self.gram = cloud.unit @ cloud.unit.T
            self.slack = rounding * radius**2 + 2 * noise * (2 * radius + noise) + cloud.residual + 1e-300
        else:
            drift = 2 * COORDINATE_STEPS * size * EPS
            self.slack = (rounding + drift + _POWER_ERROR) * radius + 2 * noise + 1e-300
        # The allowance for powers is an assumption, where the others are bounds.
        self.evidence = cloud.evidence if cloud.p.is_euclidean or cloud.p.is_polyhedral else Evidence.FLOATING
        self._ties: dict[bytes, int] = {}

    def step(self, labels: np.ndarray, weights: np.ndarray, *, tuned: bool = True) -> np.ndarray:
        """The outcomes that cheap steps give. `weights` is improved in place."""
        cloud, size = self.cloud, labels.shape[1]
        limits = cloud.affine, self.below, self.above, self.slack
        if not cloud.p.is_euclidean:
            return settle_in_coordinates(cloud.unit[:size], labels, weights, *limits, cloud.p.value)
        settle = euclidean_steps(len(labels)) if tuned else settle_euclidean
        return settle(np.ascontiguousarray(self.gram[:size, :size]), labels, weights, *limits)

    def start(self, labels: np.ndarray) -> np.ndarray:
        """Weights that give the centroids, for labelings of all the points. Affine ones need both classes."""
        if not self.cloud.affine:
            return np.full(labels.shape, 1 / labels.shape[1])
        positives = np.count_nonzero(labels > 0, axis=1)[:, None]
        return 0.5 / np.where(labels > 0, positives, labels.shape[1] - positives)

    def decide_whole(self, labels: np.ndarray) -> np.ndarray:
        """The outcomes of any labelings of all the points."""
        outcomes = np.full(len(labels), REALISED, dtype=np.int8)
        mixed = np.ptp(labels, axis=1) > 0 if self.cloud.affine else slice(None)
        labels = labels[mixed]
        weights = self.start(labels)
        found = self.step(labels, weights)
        self.finish(labels, weights, found)
        outcomes[mixed] = found
        return outcomes

    def finish(self, labels: np.ndarray, weights: np.ndarray, outcomes: np.ndarray) -> None:
        """Decide, in place, what the steps left open. What stays open is a tie that exact arithmetic could not settle."""
        waiting = np.flatnonzero(outcomes == OPEN)
        while len(waiting):
            row, waiting = waiting[0], waiting[1:]
            outcomes[row], support = self._decide(labels[row], weights[row])
            if support is not None:
                # The same points are too close under every labeling that agrees on them.
                alike = np.abs(labels[np.ix_(waiting, support)] @ labels[row, support].astype(int)) == len(support)
                outcomes[waiting[alike]], waiting = TOO_CLOSE, waiting[~alike]

    def _decide(self, labeling: np.ndarray, weights: np.ndarray) -> tuple[int, np.ndarray | None]:
        """The outcome, and for a labeling that is too close, points that suffice to show it."""
        cloud, rows = self.cloud, np.flatnonzero(labeling)
        labels = labeling[rows]
        if self._ties and (known := self._ties.get(self._shape(rows, labels))) is not None:
            return known, None
        solution = solve(cloud, rows, labels)
        weights[rows] = solution.weights
        low, high = enclose(cloud, rows, labels, solution)
        if low > self.above:
            return REALISED, None
        if high < self.below or (not low and hulls_meet(cloud, rows, labels, solution.weights)):
            return TOO_CLOSE, rows[solution.weights > 0]
        found = optimum(cloud, rows, labels, solution)
        if found is not None and found.margin is ZERO:
            return TOO_CLOSE, rows[[weight is not ZERO for weight in found.weights]]
        sign = None if found is None else compare(found.margin, self.delta, cloud.p.term)
        outcome = OPEN if sign is None else TOO_CLOSE if sign < 0 else REALISED
        if len(cloud) <= _MAX_SYMMETRIC and found is not None:
            self._ties[self._shape(rows, labels)] = outcome
        return outcome, None

    @cached_property
    def _codes(self) -> np.ndarray:
        """What the margins depend on, with one integer for each exact number."""
        cloud = self.cloud
        table = [cloud.products(index) for index in range(len(cloud))] if cloud.p.is_euclidean else cloud.rows
        codes: dict[Term, int] = {}
        return np.array([[codes.setdefault(entry, len(codes)) for entry in row] for row in table], dtype=np.int32)

    def _shape(self, rows: np.ndarray, labels: np.ndarray) -> bytes:
        """The same for two labelings only if reordering points or coordinates turns one into the other."""
        table = self._codes[order := rows[np.argsort(labels, kind="stable")]]
        columns = order if self.cloud.p.is_euclidean else np.lexsort(table)
        return bytes([len(rows), np.count_nonzero(labels > 0)]) + table[:, columns].tobytes()
