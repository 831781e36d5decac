"""What a run of trials amounts to."""

from __future__ import annotations

import math
from dataclasses import replace

from ..results import Evidence, Status, Verdict, weakest
from ..results.rendering import point_text
from .instance_sides import ComparedSides, NoValue
from .trial_record import Record, Trial

#: A statistical refutation is made only if all the intervals of the run together fail with at most this probability.
MOST_ERROR_PROBABILITY = 0.05


def tightest_trial(record: Record) -> Trial | None:
    """The first of the closest instances, so that an extremal example is named before its rounded copies."""
    best, closest = None, -math.inf
    for trial in record.trials:
        comparison = trial.comparison
        if comparison and record.is_telling(trial) and not record.fails(trial) and comparison.closeness is not None:
            closeness = min(comparison.closeness, 1.0)
            if closeness > closest + 1e-12 * abs(closeness):
                best, closest = trial, closeness
    return best


def verdict_of(record: Record, witness: Trial | None, subject: str, seed: int, *, mirrored: bool = False) -> Verdict:
    """If `mirrored`, the claim is shown as `large >= small`, and its tightness is at least 1."""
    comparisons = record.comparisons
    risk = sum(comparison.error_probability for comparison in comparisons)
    tolerances = {"tolerance": record.rtol, "absolute_tolerance": record.atol}
    verdict = Verdict(
        Status.UNKNOWN,
        weakest(*(comparison.evidence for comparison in comparisons)) if comparisons else Evidence.FLOATING,
        subject=subject,
        cases=len(comparisons),
        informative=sum(comparison.informative for comparison in comparisons),
        error_probability=min(risk, 1.0) if record.is_statistical else None,
        seed=seed,
        out_of_time=record.out_of_time,
        details=tolerances if any(comparison.fails is None for comparison in comparisons) else {},
    )
    if witness is None:
        return _survived(replace(verdict, notes=_reservations(record)), record, mirrored)
    point, comparison = record.arguments(witness), witness.comparison
    if comparison is None:
        return replace(verdict, status=Status.UNDEFINED, evidence=Evidence.FLOATING, point=point, reason=_trouble(witness))
    if comparison.evidence is not Evidence.STATISTICAL:
        verdict = replace(verdict, error_probability=None)
    elif risk > MOST_ERROR_PROBABILITY:
        reason = (
            f"The interval at {point_text(point)} lies on the wrong side, but among {verdict.cases} intervals one may well "
            "miss by chance. Measure with a smaller error probability."
        )
        return replace(verdict, reason=reason, error_probability=None)
    values = _values(comparison, mirrored)
    return replace(verdict, status=Status.REFUTED, evidence=comparison.evidence, point=point, values=values)


def _values(comparison: ComparedSides, mirrored: bool) -> tuple[str, str]:
    small, large = str(comparison.small), str(comparison.large)
    return (large, small) if mirrored else (small, large)


def _survived(verdict: Verdict, record: Record, mirrored: bool) -> Verdict:
    if not verdict.cases:
        return replace(verdict, reason="No instance could be evaluated: each was filtered out, skipped or out of range.")
    if not verdict.informative:
        reason = f"On none of {verdict.cases} instances is the bound better than the trivial one, so the test says nothing."
        return replace(verdict, reason=reason)
    verdict = replace(verdict, status=Status.TESTED)
    if (trial := tightest_trial(record)) is None:
        return verdict
    assert trial.comparison is not None and trial.comparison.closeness is not None
    closeness = min(trial.comparison.closeness, 1.0)
    if mirrored and not closeness:
        return verdict
    return replace(verdict, tightness=1 / closeness if mirrored else closeness, tightest=record.arguments(trial))


def _reservations(record: Record) -> tuple[str, ...]:
    """What was set aside, each kind with one input."""
    kinds = {
        "exceeded the tolerance in the ragged way that rounding does": list(filter(record.fails, record.trials)),
        "left the range of floats": [trial for trial in record.trials if trial.out_of_range],
    }
    return tuple(
        f"{len(trials)} of the instances {what}, and were set aside; the first is {point_text(record.arguments(trials[0])):.300}"
        + (f". {_trouble(trials[0])}" if trials[0].error else "")
        for what, trials in kinds.items()
        if trials
    )


def _trouble(trial: Trial) -> str:
    if isinstance(trial.error, NoValue):
        return f"The function gave no real value: {trial.error}."
    return f"The function raised {type(trial.error).__name__}: {trial.error!s:.300}".rstrip(".: ") + "."
