"""Tell a real failure from rounding error that happens to exceed the tolerance.

No tolerance is safe from cancellation: `log(1 + x)/x` is 1.48 at x = 1.5e-16. But rounding error is ragged, and a real
failure is smooth. These tests can only turn a refutation into a doubt, which the verdict reports.
"""

from __future__ import annotations

import math
from random import Random

from ...results import Evidence
from .record import ABSOLUTE_TOLERANCE, Record, Trial
from .shrinking import digits_of

#: Inputs between this and its reciprocal neither vanish beside 1 nor swallow it.
_MODERATE = 1e3
#: Up to here even a square keeps a 1 that is added to it.
_SWALLOWS_NOTHING = 1e7
_NUDGES = (4e-16, 1e-15, 1e-14, 1e-13, 1e-13, 1e-12, 1e-12, 1e-12)


def is_moderate(trial: Trial) -> bool:
    return all(not value or 1 / _MODERATE <= abs(value) <= _MODERATE for value in trial.floats)


def is_believable(record: Record, trial: Trial) -> bool:
    comparison = trial.comparison
    assert comparison is not None
    if comparison.evidence is not Evidence.FLOATING or not trial.floats:
        return True
    if not is_moderate(trial):
        return _survives_nudges(record, trial) and _sets_in_smoothly(record, trial)
    # A plain failure at round numbers is believed as it stands: it may be a jump, such as floor's, that no nudge survives.
    largest = max(1.0, *map(abs, trial.floats))
    plain = comparison.excess > 1e-6 * max(comparison.size, largest**2)
    return (plain and all(digits_of(value) <= 4 for value in trial.floats)) or _survives_nudges(record, trial)


def _survives_nudges(record: Record, trial: Trial) -> bool:
    """Changing the inputs' last digits must leave the failure, and about as large."""
    assert trial.comparison is not None
    random, excess, largest = Random(0), trial.comparison.excess, max(map(abs, trial.floats))

    def nudged(value: float, nudge: float) -> float:
        # Beside a large input, the digits of a small one that get lost are not its last.
        return value + min(nudge * largest, 1e-3 * abs(value)) * random.uniform(-1, 1)

    for nudge in _NUDGES:
        script = [nudged(c.value, nudge) if c.is_float else c.value for c in trial.choices]
        nearby = record.try_choices(script)
        if nearby.comparison and not (record.fails(nearby) and abs(nearby.comparison.excess - excess) <= abs(excess) / 4):
            return False
    return not record.out_of_time


def _sets_in_smoothly(record: Record, trial: Trial) -> bool:
    """On the way from moderate inputs to these extreme ones, the claim must start to fail once, and without a jump."""

    def on_the_way(share: float) -> Trial:
        return record.try_choices([_between(c.value, share) if c.is_float else c.value for c in trial.choices])

    if record.fails(on_the_way(0)):
        return _survives_scaling(record, trial)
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


def _survives_scaling(record: Record, trial: Trial) -> bool:
    """Where a strategy has only tiny inputs, a gap of the size of 1's last digits must not come and go as they are scaled."""
    assert trial.comparison is not None
    if trial.comparison.excess > ABSOLUTE_TOLERANCE:
        return True
    scripts = ([c.value * 2 ** (step / 5) if c.is_float else c.value for c in trial.choices] for step in range(-12, 13))
    return all(record.fails(near) or not near.comparison for near in map(record.try_choices, scripts)) and not record.out_of_time


def _between(value: float, share: float) -> float:
    """From the nearest moderate number (share 0) to `value` (share 1), on a logarithmic scale."""
    if not value or share == 1:
        return value
    moderate = min(max(abs(value), 1 / _MODERATE), _MODERATE)
    return value if moderate == abs(value) else math.copysign(moderate ** (1 - share) * abs(value) ** share, value)
