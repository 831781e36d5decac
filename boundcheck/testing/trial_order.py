"""The order of attempts: the examples, then random instances, then local search."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from ..results import Evidence
from .climbing import climb
from .draws import Mood
from .rounding import is_believable, is_moderate
from .simplifying import shrink
from .trial_record import Record, Trial

_MOODS = (Mood.GENERIC, Mood.SPECIAL, Mood.GENERIC, Mood.SPECIAL, Mood.SCATTERED, Mood.GENERIC, Mood.SPECIAL, Mood.WILD)
_BATCH = 40
#: After this many draws in a row with nothing new, the strategy is taken to be exhausted.
_PATIENCE = 100
#: How many apparent failures may turn out to be rounding before the rest of their kind are left unexamined.
_MOST_DOUBTS = 8


def find_witness(record: Record, examples: Iterable[Mapping[str, Any]], cases: int, steps: int, random: Random) -> Trial | None:
    """An instance on which the claim fails or has no value, if one is found."""
    return (
        _among_examples(record, examples)
        or (_among_draws(record, cases, random) if record.given else None)
        or _among_summits(record, steps, random)
    )


def _among_examples(record: Record, examples: Iterable[Mapping[str, Any]]) -> Trial | None:
    for example in examples:
        trial = record.try_example(example)
        if trial.is_undefined or (trial.comparison and trial.comparison.fails):
            return trial
    # A few examples say little about the scale of the function's values, so the tolerance waits for the draws, if any.
    if not record.given:
        record.calibrate()
    return next(filter(record.fails, record.trials), None)


def _among_draws(record: Record, cases: int, random: Random) -> Trial | None:
    drawn = fruitless = 0
    while drawn < cases and fruitless < _PATIENCE and not record.out_of_time:
        start, goal = len(record.trials), min(cases, drawn + _BATCH)
        while drawn < goal and fruitless < _PATIENCE and not record.out_of_time:
            known = len(record.trials)
            trial = record.try_choices((), random, _MOODS[record.steps % len(_MOODS)])
            if len(record.trials) > known and (trial.comparison or trial.error):
                drawn, fruitless = drawn + 1, 0
            else:
                fruitless += 1
        record.calibrate()
        if witness := _examine(record, record.trials[start:]):
            return witness
    return None


def _among_summits(record: Record, steps: int, random: Random) -> Trial | None:
    # A climb on sampled values would only seek out the unlucky samples.
    if not steps or record.is_statistical:
        return None
    start = len(record.trials)
    for _ in climb(record, steps, random):
        if witness := _examine(record, record.trials[start:]):
            return witness
        start = len(record.trials)
    return None


def _examine(record: Record, trials: list[Trial]) -> Trial | None:
    suspects = sorted(filter(record.fails, trials), key=lambda trial: (not is_moderate(trial), -record.score(trial)))
    for suspect in suspects[:2]:
        assert suspect.comparison is not None
        if suspect.comparison.evidence is Evidence.STATISTICAL:
            return suspect
        if sum(is_moderate(other) == is_moderate(suspect) for other in record.doubted) < _MOST_DOUBTS:
            shrunk = _shrink_failure(record, suspect)
            for candidate in dict.fromkeys((shrunk, suspect)):
                if is_believable(record, candidate, simplest=candidate is shrunk):
                    return candidate
            record.doubted.append(suspect)
    if broken := next((trial for trial in trials if trial.is_undefined), None):
        return shrink(record, broken, lambda new: new.is_undefined and type(new.error) is type(broken.error))
    return None


def _shrink_failure(record: Record, trial: Trial) -> Trial:
    assert trial.comparison is not None
    evidence = trial.comparison.evidence

    def still_fails(new: Trial) -> bool:
        return record.fails(new) and new.comparison is not None and new.comparison.evidence in (evidence, Evidence.RIGOROUS)

    return shrink(record, trial, still_fails)
