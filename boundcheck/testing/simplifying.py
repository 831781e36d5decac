"""Make a witness simple: few entries, many zeros, short numbers.

Hypothesis's own shrinker moves a float to the very edge of the failing set, where the failure is as small as the
tolerance. A reader wants round numbers that fail plainly.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any

from .draws import Choice, values_of
from .trial_record import Record, Trial

MOST_STEPS = 600


def shrink(record: Record, trial: Trial, still: Callable[[Trial], bool]) -> Trial:
    """The simplest instance found of which `still` is true."""
    stop = record.steps + MOST_STEPS
    improved = True
    while improved:
        improved = False
        for simplify in (_rounded_together, _shortened, _simplified_singly):
            place = 0
            while place < len(trial.choices) and record.steps < stop:
                tried = (record.try_choices(script) for script in simplify(trial, place))
                better = next((new for new in tried if still(new) and _complexity(new) < _complexity(trial)), None)
                if better:
                    trial, improved = better, True
                else:
                    place += 1
    return trial


def digits_of(value: float) -> int:
    """The significant digits of the shortest decimal."""
    return len(Decimal(repr(value)).normalize().as_tuple().digits)


def _complexity(trial: Trial) -> tuple[Any, ...]:
    costs = [_cost(choice) for choice in trial.choices]
    return len(costs), sum(cost for cost, _ in costs), costs


def _cost(choice: Choice) -> tuple[float, float]:
    """About the length of the value when written, then its size."""
    if choice.is_float and choice.value:
        exponent = abs(Decimal(repr(choice.value)).adjusted())
        return digits_of(choice.value) + exponent + (abs(choice.value) != 1) / 2 + (choice.value < 0) / 4, abs(choice.value)
    if choice.is_integer:
        distance = abs(choice.value - choice.simplest)
        return distance.bit_length() / 4, 2 * distance + (choice.value < 0)
    return float(choice.value != choice.simplest), 0


def _rounded_together(trial: Trial, place: int) -> Iterator[list[Any]]:
    """Entries that must stay equal, or in proportion, can only be rounded all at once."""
    largest = max(map(abs, trial.floats), default=0)
    if place or not largest:
        return
    for places in (0, 1, 2, 3, 5):
        for unit in (largest, largest / 2 or largest, 1.0):
            yield [round(c.value / unit, places) + 0.0 if c.is_float else c.value for c in trial.choices]
    yield [abs(c.value) if c.is_float else c.value for c in trial.choices]


def _shortened(trial: Trial, place: int) -> Iterator[list[Any]]:
    """Drop a run of choices: an element of a list, or one whose count was drawn earlier."""
    script = values_of(trial.choices)
    counts = [i for i, c in enumerate(trial.choices[:place]) if c.is_integer and c.value > c.simplest][:2]
    if not counts and type(script[place]) is not bool:
        return
    for length in (1, 2, 3, 4):
        shorter = script[:place] + script[place + length :]
        if type(script[place]) is bool:
            yield shorter
        for count in counts if length <= 2 else ():
            yield [*shorter[:count], shorter[count] - 1, *shorter[count + 1 :]]


def _simplified_singly(trial: Trial, place: int) -> Iterator[list[Any]]:
    script, choice = values_of(trial.choices), trial.choices[place]
    for value in dict.fromkeys(_simpler_values(choice)):
        candidate = Choice(value, choice.low, choice.high, choice.simplest)
        inside = not (choice.is_float or choice.is_integer) or choice.low <= value <= choice.high
        if inside and _cost(candidate) < _cost(choice):
            yield [*script[:place], value, *script[place + 1 :]]


def _simpler_values(choice: Choice) -> Iterator[Any]:
    yield choice.simplest
    if choice.is_integer:
        distance = choice.value - choice.simplest
        direction = 1 if distance > 0 else -1
        yield from (choice.simplest + direction * step for step in (1, 2, 3))
        yield from (
            choice.value - direction * (abs(distance) >> halvings) for halvings in range(1, min(distance.bit_length(), 64))
        )
    elif choice.is_float and choice.value:
        yield from (1.0, -1.0, 2.0, -2.0, 0.5, abs(choice.value), choice.low, choice.high)
        mantissa, exponent = f"{choice.value:.17e}".split("e")
        yield from (float(f"{float(mantissa):.0f}e{int(int(exponent) * share)}") for share in (0, 0.1, 0.5, 0.75, 0.9))
        yield float(f"1e{exponent}") * (10 if abs(float(mantissa)) > 1 else 1) * (1 if choice.value > 0 else -1)
        yield from (float(f"{choice.value:.{digits}g}") for digits in (1, 2, 3, 4, 6, 8, 12))
