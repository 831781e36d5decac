"""Local search toward the tightest instance, through the strategy's own choices.

Quasi-Newton steps find a failure around a generic direction or a tangent point; hops find one at sparse or equal
entries, and change sizes and other integers.
"""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator
from itertools import zip_longest
from random import Random
from typing import Any

import numpy as np

from .draws import Mood, values_of
from .trial_record import Record, Trial

#: A descent is worth starting if the steps left pay for this many gradients.
_LEAST_GRADIENTS = 4
_MOST_GRADIENTS = 40


def climb(record: Record, steps: int, random: Random) -> Iterator[Trial]:
    """The summit reached from each of several starts, within about `steps` instances in all."""
    end = record.steps + steps
    for start in _starts(record):
        size = len(start.floats)
        stop = min(end, record.steps + max(steps // 8, min(steps // 2, _MOST_GRADIENTS * (size + 1))))
        hops = min((stop - record.steps) // 3, 10 + 4 * len(start.choices))
        best = _descend(record, start, stop - record.steps - hops)
        yield _hop(record, best, hops if size else min(stop - record.steps, 3 * hops), random)
        if record.steps >= end or record.out_of_time:
            return


def _starts(record: Record) -> list[Trial]:
    """The best of each shape in turn, and between them instances in general position.

    The best instances alone would all sit on one equality case, from which there is nowhere to climb.
    """
    usable = [trial for trial in record.trials if trial.choices and record.score(trial) > -math.inf and not record.fails(trial)]
    shapes: dict[int, list[Trial]] = {}
    for trial in sorted(usable, key=record.score, reverse=True):
        shapes.setdefault(len(trial.choices), []).append(trial)
    best = [trial for rank in zip_longest(*shapes.values()) for trial in rank if trial]
    generic = [trial for trial in usable if len({abs(x) for x in trial.floats if 1e-4 < abs(x) < 1e4}) == len(trial.floats)]
    strong = sorted(generic, key=record.score, reverse=True)
    return list(dict.fromkeys(trial for group in zip_longest(best, strong, generic) for trial in group if trial))


class _Spent(Exception):
    """Ends a descent from inside the optimiser."""


def _descend(record: Record, start: Trial, steps: int) -> Trial:
    places = [place for place, choice in enumerate(start.choices) if choice.is_float and choice.low < choice.high]
    if not places or steps < _LEAST_GRADIENTS * (len(places) + 1):
        return start
    from scipy.optimize import minimize

    origin, low, high = np.array([(c.value, c.low, c.high) for c in (start.choices[place] for place in places)]).T
    largest = float(np.abs(origin).max()) or 1.0
    if not 1e-100 < largest < 1e100:
        return start
    reach = 100 * max(largest, 1)
    low, high = np.maximum(low, origin - reach), np.minimum(high, origin + reach)
    unit = np.minimum(high - low, np.maximum(np.abs(origin), largest / 2))
    script, best, stop, floor = values_of(start.choices), start, record.steps + steps, record.score(start) - 1

    def slack(point: np.ndarray) -> float:
        nonlocal best
        if record.steps >= stop or record.out_of_time or not np.isfinite(point).all():
            raise _Spent
        for place, value in zip(places, (point * unit).tolist(), strict=True):
            script[place] = value
        trial = record.try_choices(script)
        best = max(best, trial, key=record.score)
        return -max(record.score(trial), floor)

    with contextlib.suppress(_Spent):
        bounds = list(zip(low / unit, high / unit, strict=True))
        minimize(slack, origin / unit, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-13, "gtol": 1e-10, "eps": 1e-7})
    return best


def _hop(record: Record, best: Trial, steps: int, random: Random) -> Trial:
    for _ in range(steps):
        trial = record.try_choices(_changed(best, random), random, Mood.SPECIAL)
        if record.score(trial) > record.score(best):
            best = trial
    return best


def _changed(trial: Trial, random: Random) -> list[Any]:
    script, floats = values_of(trial.choices), trial.floats
    place = random.randrange(len(script))
    choice, roll = trial.choices[place], random.random()
    if choice.is_integer:
        script[place] += random.choice([-1, 1]) * (1 if roll < 0.5 else 1 + abs(choice.value) // random.choice([1, 2, 8]))
    elif not choice.is_float:
        script[place] = not choice.value if type(choice.value) is bool else None
    elif roll < 0.2:
        script[place] = random.choice([0.0, 0.0, *(end for end in (choice.low, choice.high) if abs(end) < 1e15)])
    elif roll < 0.4:
        script[place] = math.copysign(random.choice(floats), random.choice([choice.value, choice.value, -choice.value]))
    else:
        width = (max(map(abs, floats)) or 1.0) * 10 ** random.uniform(-3, 0)
        for index, other in enumerate(trial.choices):
            if other.is_float and (index == place or roll > 0.8):
                script[index] += random.gauss(0, min(width, other.high - other.low, 1e300))
    return script
