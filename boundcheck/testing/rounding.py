"""Tell a real failure from rounding error that happens to exceed the tolerance.

No tolerance is safe from cancellation: `log(1 + x)/x` is 1.48 at x = 1.5e-16. But rounding error is ragged, and a real
failure is smooth. These tests can only turn a refutation into a doubt, which the verdict reports.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Any

from ..results import Evidence
from .draws import Choice
from .simplifying import digits_of
from .trial_record import Record, Trial

#: Inputs between this and its reciprocal neither vanish beside 1 nor swallow it.
_MODERATE = 1e3
#: Up to here even a square keeps a 1 that is added to it.
_SWALLOWS_NOTHING = 1e7
_FACTORS = [Fraction(2 ** (step / 8)) for step in range(-24, 25)]
_NUDGES = (4e-16, 1e-15, 1e-14, 1e-13, 1e-13, 1e-12, 1e-12, 1e-12)


def is_moderate(trial: Trial) -> bool:
    return all(not value or 1 / _MODERATE <= abs(value) <= _MODERATE for value in trial.floats)


def is_believable(record: Record, trial: Trial, *, simplest: bool) -> bool:
    """`simplest` says that shrinking found no simpler failure."""
    comparison = trial.comparison
    assert comparison is not None
    if comparison.evidence is not Evidence.FLOATING:
        return True
    # A large integer may be a seed, which no neighbour resembles. Rounding would have left a fainter failure to shrink to.
    gross = simplest and comparison.excess > 1e-4 * comparison.size
    if comparison.fails is None and not gross and _is_ragged(record, trial, _large_integers):
        return False
    if not trial.floats:
        return True
    nearby = _nudged(record, trial)
    if record.out_of_time:
        return False
    steady = all(record.fails(near) and abs(excess - comparison.excess) <= abs(comparison.excess) / 4 for near, excess in nearby)
    if not is_moderate(trial):
        return steady and _sets_in_smoothly(record, trial)
    return steady or _is_a_jump(trial, [excess for _, excess in nearby])


def _nudged(record: Record, trial: Trial) -> list[tuple[Trial, float]]:
    """The instances with the inputs' last digits changed, and their excesses. The larger the failure, the more digits."""
    assert trial.comparison is not None
    random, largest = Random(0), max(map(abs, trial.floats))
    widest = min(1e-8, 1e-3 * abs(trial.comparison.excess) / (trial.comparison.size or 1))

    def nudged(value: float, nudge: float) -> float:
        # Beside a large input, the digits of a small one that get lost are not its last.
        return value + min(nudge * largest, 1e-3 * abs(value)) * random.uniform(-1, 1)

    nudges = (*_NUDGES, widest / 100, widest / 10, widest, widest)
    trials = [record.try_choices([nudged(c.value, nudge) if c.is_float else c.value for c in trial.choices]) for nudge in nudges]
    return [(near, near.comparison.excess) for near in trials if near.comparison]


def _is_a_jump(trial: Trial, excesses: list[float]) -> bool:
    """A plain failure at round numbers, around which the function takes a few levels, as floor does. Noise takes many."""
    assert trial.comparison is not None
    excess, largest = trial.comparison.excess, max(1.0, *map(abs, trial.floats))
    if not excess > 1e-6 * max(trial.comparison.size, largest**2) or any(digits_of(value) > 4 for value in trial.floats):
        return False
    return sum(higher - lower > 1e-3 * excess for lower, higher in pairwise(sorted([excess, *excesses]))) < 3


def _sets_in_smoothly(record: Record, trial: Trial) -> bool:
    """On the way from moderate inputs to these extreme ones, the claim must start to fail once, and without a jump."""

    def on_the_way(share: float) -> Trial:
        return record.try_choices([_between(c.value, share) if c.is_float else c.value for c in trial.choices])

    if record.fails(mildest := on_the_way(0)):  # The strategy may have no moderate inputs.
        return not any(_is_ragged(record, end, _extreme_floats) for end in (mildest, trial))
    passing, failing = 0.0, 1.0
    for _ in range(40):
        middle = (passing + failing) / 2
        passing, failing = (passing, middle) if record.fails(on_the_way(middle)) else (middle, failing)
    decades = max(abs(math.log10(abs(value / _between(value, 0)))) for value in trial.floats if value)
    beyond = [on_the_way(min(1.0, failing + 2 / decades * 0.6**power)) for power in range(20)]
    if not all(map(record.fails, beyond)):
        return False
    before, after, further = on_the_way(passing).comparison, on_the_way(failing).comparison, beyond[0].comparison
    if not (before and after and further):
        return False
    # Exact sides, such as counts, can only change by jumps.
    may_jump = after.fails is not None or all(
        not value or 1 / _MODERATE <= abs(value) <= _SWALLOWS_NOTHING for value in trial.floats
    )
    plain = after.excess > 1e-3 * max(after.size, 1)
    return (may_jump and plain) or after.excess - before.excess <= 1e-3 * abs(further.excess)


def _is_ragged(record: Record, trial: Trial, scaled: Callable[[Choice, Fraction], Any]) -> bool:
    """Whether the failure comes and goes more than once as some of the inputs are scaled."""
    scripts = ([scaled(choice, factor) for choice in trial.choices] for factor in _FACTORS)
    failures = [record.fails(near) for near in map(record.try_choices, scripts) if near.comparison]
    return sum(one != other for one, other in pairwise(failures)) > 2 or record.out_of_time


def _extreme_floats(choice: Choice, factor: Fraction) -> Any:
    return choice.value * float(factor) if choice.is_float and _between(choice.value, 0) != choice.value else choice.value


def _large_integers(choice: Choice, factor: Fraction) -> Any:
    """They bring rounding too: in floats, (1 + 1/n)^n exceeds e at some n near 10^8, and not at others."""
    return round(choice.value * factor) if choice.is_integer and abs(choice.value) > _MODERATE else choice.value


def _between(value: float, share: float) -> float:
    """From the nearest moderate number (share 0) to `value` (share 1), on a logarithmic scale."""
    if not value or share == 1:
        return value
    moderate = min(max(abs(value), 1 / _MODERATE), _MODERATE)
    return value if moderate == abs(value) else math.copysign(moderate ** (1 - share) * abs(value) ** share, value)
