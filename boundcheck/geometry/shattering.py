"""Whether a point set is shattered: a certificate that the kernel accepts, or a labeling that it shows to be too close."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from ..kernel.queries import sign_of
from ..kernel.rules.separation import MAX_POINTS, Points, compare, replay_separation
from ..measuring.arguments import read_count
from ..numerics.digits import nearest_float
from ..results import Evidence, Status, Verdict
from ..terms import ZERO, InputError, Term, num
from ..workers.progress import Progress
from .cloud import Cloud
from .labelings.counting import random_labelings, read_problem
from .labelings.numpy_steps import REALISED, TOO_CLOSE, smoothed
from .labelings.stages import Decider
from .lp_norms import dual_vectors, norms
from .separation.exact_margin import optimum
from .separation.hulls import Solution, enclose, solve

#: The most coordinates that the functionals of a certificate may have in all.
_MAX_CERTIFICATE_NUMBERS = 2_000_000
_SAMPLED_POINTS = 256
_SAMPLES = 200
_ERROR_PROBABILITY = 1e-6


def shatters(points: Any, Delta: Any, p: Any = 2, *, affine: bool = True, gram: bool = False, seed: int = 0) -> Verdict:
    """Whether every labeling of the rows has a hyperplane that keeps a distance of at least Delta in l_p from every point.

    `proved` carries a certificate, with a functional for each labeling, that `boundcheck.replay` checks. `refuted` has
    the labeling as `witness["labels"]`. Over 16 points have too many labelings for a certificate: random ones are tried,
    and if none fails the verdict is `tested`, with statistical evidence.

    The corners of a right triangle are shattered up to half its least height:

    >>> triangle = [[0, 0], [3, 0], [0, 4]]
    >>> shatters(triangle, 1.2).status
    'proved'
    >>> shatters(triangle, 1.21).witness
    {'labels': (1, -1, -1)}
    """
    cloud, delta = read_problem(points, Delta, p, affine, gram)
    rng = np.random.default_rng(read_count(seed, "seed", 0))
    kind = f"{len(cloud)} point{'s' * (len(cloud) > 1)}{'' if cloud.affine else ', through 0,'}"
    subject = f"{kind} shattered at Delta = {str(delta)[:60]} in l_{cloud.p.term}"
    width = len(cloud) if cloud.p.is_euclidean else cloud.unit.shape[1]
    if len(cloud) > MAX_POINTS or width * 2 ** (len(cloud) - 1) > _MAX_CERTIFICATE_NUMBERS:
        return _sampled(cloud, delta, subject, rng, seed)
    return _enumerated(cloud, delta, subject)


def _enumerated(cloud: Cloud, delta: Term, subject: str) -> Verdict:
    decider = Decider(cloud, delta)
    numbered = np.arange(int(cloud.affine), 2 ** (len(cloud) - 1))
    labels = (1 - 2 * (numbered[:, None] >> np.arange(len(cloud))[::-1] & 1)).astype(np.int8)
    weights = decider.start(labels)
    outcomes = decider.step(labels, weights)
    points = cloud.in_kernel() if cloud.evidence == Evidence.RIGOROUS else None
    functionals = _short_functionals(decider, labels, weights)
    # Those that the steps found too close come first, the closest at their head.
    lengths = norms((weights * labels) @ cloud.unit, cloud.p.value).round(12)
    waiting = [row for row in np.lexsort((lengths, outcomes != TOO_CLOSE)).tolist() if row not in functionals]
    undecided = []
    with Progress("separating labelings", len(waiting)) as progress:
        for row in waiting:
            found = _settle(decider, points, labels[row])
            if isinstance(found, list):
                functionals[row] = found
            elif found is not None:
                return _refuted(cloud, subject, labels[row], found)
            else:
                undecided.append(tuple(labels[row].tolist()))
            progress.advance()
    if undecided:
        reason = f"The margin of {len(undecided)} of the labelings could not be told from Delta. Move Delta a little."
        return Verdict(Status.UNKNOWN, cloud.evidence, subject=subject, reason=reason, open=(f"the labeling {undecided[0]}",))
    if points is None:
        reason = "Every labeling is separated in floats. A proof needs an exactly positive semidefinite, rational matrix."
        return Verdict(Status.TESTED, Evidence.FLOATING, subject=subject, reason=reason, cases=2 ** len(cloud))
    return _proved(points, delta, [functionals[row] for row in range(len(labels))])


def _proved(points: Points, delta: Term, functionals: list[list[Any]]) -> Verdict:
    certificate = {
        "format": 1,
        "kind": "separation",
        **points.statement(delta),
        "points": [list(map(str, row)) for row in points.rows],
        "gram": points.gram,
        "affine": points.affine,
        "p": str(points.p),
        "Delta": str(delta),
        "functionals": [list(map(str, functional)) for functional in functionals],
    }
    proof = (f"Each of the {2 ** len(points.rows)} labelings has a hyperplane with this margin, which the kernel checked.",)
    return Verdict(Status.PROVED, Evidence.RIGOROUS, subject=replay_separation(certificate), certificate=certificate, proof=proof)


def _short_functionals(decider: Decider, labels: np.ndarray, weights: np.ndarray) -> dict[int, list[Any]]:
    """By row, functionals of small integers that have the margin with room to spare."""
    cloud, found = decider.cloud, dict[int, list[Any]]()
    signed, rows = weights * labels, np.arange(len(labels))
    proposed = signed if cloud.p.is_euclidean else dual_vectors(signed @ cloud.unit, smoothed(cloud.p.value))
    for scale in (100, 10**4, 10**8):
        rounded = np.rint(proposed[rows] * scale)
        functionals = rounded
        if cloud.p.is_euclidean:
            # The combination must have the sum 0 to be the same functional wherever the origin lies.
            rounded[np.arange(len(rows)), np.abs(rounded).argmax(axis=1)] -= rounded.sum(axis=1) * cloud.affine
            functionals = rounded @ cloud.unit
        values = (functionals @ cloud.unit.T) * labels[rows]
        sides = [labels[rows] > 0, labels[rows] < 0] if cloud.affine else [labels[rows] != 0]
        gaps = np.mean([np.where(side, values, np.inf).min(axis=1) for side in sides], axis=0)
        lengths = norms(functionals, cloud.p.dual.value)
        if cloud.p.is_euclidean:
            mass = np.abs(rounded).sum(axis=1)
            good = gaps - decider.slack * mass > decider.above * np.sqrt(lengths**2 + decider.slack * mass**2)
        else:
            good = gaps > (decider.above + decider.slack) * lengths
        found |= zip(rows[good].tolist(), rounded[good].astype(np.int64).tolist(), strict=True)
        rows = rows[~good]
    return found


def _settle(decider: Decider, points: Points | None, labels: np.ndarray) -> list[Term] | float | None:
    """A functional that has the margin, or a bound on the margin that is too small, or None."""
    cloud, delta, listed = decider.cloud, decider.delta, labels.tolist()
    solution = solve(cloud, slice(None), labels)
    if points is None:
        low, high = enclose(cloud, slice(None), labels, solution)
        return [] if low > decider.above else cloud.from_unit(high) if high < decider.below else None
    for weights, functional in _proposals(cloud, labels, solution):
        if all(points.realises([listed], [functional], delta)):
            return functional
        at_most = points.margin_at_most(listed, weights)
        if compare(at_most, delta, points.p) == -1 or sign_of(at_most) == 0:
            return nearest_float(at_most)
    return 0.0 if delta is ZERO and decider.decide_whole(labels[None])[0] == TOO_CLOSE else None


def _proposals(cloud: Cloud, labels: np.ndarray, solution: Solution) -> Iterator[tuple[list[Term], list[Term]]]:
    """Weights and a functional for the kernel: the solver's own, then exact ones."""
    whole = np.rint(solution.weights * 10**15).astype(np.int64)
    masses = [int(whole[labels == label].sum() * 2 if cloud.affine else whole.sum()) for label in labels]
    weights = [Fraction(part, mass) for part, mass in zip(whole.tolist(), masses, strict=True)]
    if cloud.p.is_euclidean:
        functional = [weight * label for weight, label in zip(weights, labels.tolist(), strict=True)]
    else:
        functional = [Fraction(repr(entry)) for entry in solution.functional.round(17).tolist()]
    yield list(map(num, weights)), list(map(num, functional))
    if found := optimum(cloud, np.arange(len(cloud)), labels, solution):
        yield found.weights, found.functional


def _refuted(cloud: Cloud, subject: str, labels: np.ndarray, margin: float) -> Verdict:
    reason = (
        f"This labeling has a margin of at most {margin:.12g}, which is less than Delta."
        if margin
        else "No hyperplane separates this labeling."
    )
    point = {"labels": tuple(labels.tolist())}
    return Verdict(Status.REFUTED, cloud.evidence, subject=subject, reason=reason, point=point, details={"margin": margin})


def _sampled(cloud: Cloud, delta: Term, subject: str, rng: np.random.Generator, seed: int) -> Verdict:
    """A labeling that fails on the first points fails on all of them, however the others are labeled."""
    first = cloud.take(np.arange(min(len(cloud), _SAMPLED_POINTS)))
    decider, size = Decider(first, delta), len(first)
    lone = 1 - 2 * np.eye(size, dtype=np.int8)
    halves = rng.permuted(np.tile(np.resize(np.array([1, -1], dtype=np.int8), size), (8, 1)), axis=1)
    labelings, realised = np.vstack([halves, random_labelings(first, rng, _SAMPLES), lone]), 0
    with Progress("separating labelings", len(labelings)) as progress:
        for batch in np.array_split(labelings, len(labelings) // 8):
            outcomes = decider.decide_whole(batch)
            realised += int(np.count_nonzero(outcomes == REALISED))
            for labels in batch[outcomes == TOO_CLOSE]:
                if (margin := _confirmed(first, delta, labels)) is not None:
                    whole = np.concatenate([labels, np.ones(len(cloud) - size, dtype=np.int8)])
                    return _refuted(first, subject, whole, margin)
            progress.advance(len(batch))
    if size < len(cloud):
        raise InputError(
            f"{len(cloud):,} points have 2^{len(cloud)} labelings, too many to try, and none was found to fail on the first "
            f"{size} points. Use fewer points, or margin() for one labeling."
        )
    if realised < len(labelings):
        reason = f"The margin of {len(labelings) - realised} of the labelings tried could not be told from Delta."
        return Verdict(Status.UNKNOWN, cloud.evidence, subject=subject, reason=reason, seed=seed)
    share = 1 - _ERROR_PROBABILITY ** (1 / _SAMPLES)
    reason = f"There are too many labelings for a certificate. Random ones show that under {share:.0%} of them fail."
    sampled: dict[str, Any] = {"cases": realised, "seed": seed, "error_probability": _ERROR_PROBABILITY}
    return Verdict(Status.TESTED, Evidence.STATISTICAL, subject=subject, reason=reason, **sampled)


def _confirmed(cloud: Cloud, delta: Term, labels: np.ndarray) -> float | None:
    """The margin of a labeling that is too close, as the kernel finds it on the supporting points."""
    support = np.flatnonzero(solve(cloud, slice(None), labels).weights)
    for rows in (support, np.arange(len(cloud))):
        part = cloud.take(rows)
        found = _settle(Decider(part, delta), part.in_kernel() if cloud.evidence == Evidence.RIGOROUS else None, labels[rows])
        if isinstance(found, float):
            return found
    return None
