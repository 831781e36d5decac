"""Every instance tried in one run, and the tolerance that judges them."""

from __future__ import annotations

import copy
import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
from hypothesis.strategies import SearchStrategy

from ..results import Evidence
from ..terms import InputError
from .draws import REJECTIONS, Choice, Mood, drawing, values_of
from .instance_sides import ComparedSides, NoValue

RELATIVE_TOLERANCE = 1e-9
ABSOLUTE_TOLERANCE = 1e-12
#: Products of a few inputs beyond this overflow, and of a few below its reciprocal underflow.
_EDGE_OF_RANGE = 1e30


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    """One instance: drawn (`choices`) or written out (`example`). With no comparison and no error, it was skipped."""

    choices: tuple[Choice, ...] = ()
    example: Mapping[str, Any] | None = None
    comparison: ComparedSides | None = None
    error: Exception | None = None
    #: The error says that floats ran out of range, which is no fault of the claim.
    out_of_range: bool = False

    @property
    def floats(self) -> list[float]:
        return [choice.value for choice in self.choices if choice.is_float]

    @property
    def is_undefined(self) -> bool:
        return self.error is not None and not self.out_of_range


class Record:
    """Calls `function` on instances, and `interpret` on what it returns (None skips the instance)."""

    def __init__(
        self,
        function: Callable[..., Any],
        interpret: Callable[[Any], ComparedSides | None],
        given: Mapping[str, SearchStrategy[Any]],
        *,
        rtol: float = RELATIVE_TOLERANCE,
        atol: float | None = None,
        budget: float = math.inf,
    ) -> None:
        self.function, self.interpret, self.given = function, interpret, given
        self.rtol, self.atol = rtol, ABSOLUTE_TOLERANCE if atol is None else atol
        self.trials: list[Trial] = []
        #: Instances that exceeded the tolerance, but in the way that rounding does.
        self.doubted: list[Trial] = []
        #: Requests for an instance, repeats included: the steps in which work is counted.
        self.steps = 0
        self.out_of_time = False
        self._atol_is_fixed = atol is not None
        self._deadline = time.monotonic() + budget
        self._known: dict[tuple[Any, ...], Trial] = {}

    def try_example(self, example: Mapping[str, Any]) -> Trial:
        # The function may write into its arguments, and the witness must not show that.
        self.trials.append(self._call(copy.deepcopy(dict(example)), [], example))
        return self.trials[-1]

    def try_choices(self, script: Sequence[Any] = (), random: Random | None = None, mood: Mood | None = None) -> Trial:
        self.steps += 1
        if self.trials and time.monotonic() > self._deadline:
            self.out_of_time = True
            return Trial()
        try:
            with drawing(self.given, script, random, mood) as (arguments, choices):
                if (trial := self._known.get(tuple(values_of(choices)))) is None:
                    trial = self._call(arguments, choices)
                    self._known[tuple(values_of(choices))] = trial
                    self.trials.append(trial)
                return trial
        except REJECTIONS:
            return Trial()

    def _call(self, arguments: dict[str, Any], choices: list[Choice], example: Mapping[str, Any] | None = None) -> Trial:
        signals: set[str] = set()
        try:
            with np.errstate(all="call", call=lambda kind, _: signals.add(kind)):
                returned = self.function(**arguments)
        except REJECTIONS:
            return Trial(tuple(choices), example)
        except Exception as error:
            return _broken(choices, example, error, signals)
        try:
            comparison = None if returned is None else self.interpret(returned)
            if comparison and not comparison.fails and math.isnan(comparison.left - comparison.right):
                raise OverflowError("both sides are infinite")
            if comparison and comparison.fails is None and comparison.excess == math.inf:
                raise NoValue("a side is infinite")
        except (NoValue, OverflowError) as error:
            return _broken(choices, example, error, signals)
        return Trial(tuple(choices), example, comparison)

    def arguments(self, trial: Trial) -> dict[str, Any]:
        """What the function was called with, made afresh."""
        if trial.example is not None:
            return copy.deepcopy(dict(trial.example))
        with drawing(self.given, values_of(trial.choices)) as (arguments, _):
            return arguments

    @property
    def comparisons(self) -> list[ComparedSides]:
        return [trial.comparison for trial in self.trials if trial.comparison]

    @property
    def is_statistical(self) -> bool:
        return any(comparison.evidence is Evidence.STATISTICAL for comparison in self.comparisons)

    def calibrate(self) -> None:
        """Lower the absolute tolerance to suit a function whose values are all small."""
        sizes = sorted(comparison.size for comparison in self.comparisons if 0 < comparison.size < math.inf)
        if sizes and not self._atol_is_fixed:
            self.atol = max(1e-300, ABSOLUTE_TOLERANCE * min(1.0, sizes[len(sizes) * 9 // 10]))

    def tolerance(self, comparison: ComparedSides) -> float:
        share = max(self.rtol, comparison.small.coarseness, comparison.large.coarseness)
        return share * max(abs(comparison.small.low), abs(comparison.large.high)) + self.atol

    def fails(self, trial: Trial) -> bool:
        if (comparison := trial.comparison) is None:
            return False
        return comparison.excess > self.tolerance(comparison) if comparison.fails is None else comparison.fails

    def is_telling(self, trial: Trial) -> bool:
        """Whether the ratio of the sides means anything: near the absolute tolerance it is noise."""
        comparison = trial.comparison
        return bool(comparison and comparison.informative and (comparison.fails is not None or comparison.size > 1e6 * self.atol))

    def score(self, trial: Trial) -> float:
        return trial.comparison.score if trial.comparison and self.is_telling(trial) else -math.inf


def _broken(choices: list[Choice], example: Mapping[str, Any] | None, error: Exception, signals: set[str]) -> Trial:
    at_edge = any(
        choice.is_float and choice.value and not 1 / _EDGE_OF_RANGE < abs(choice.value) < _EDGE_OF_RANGE for choice in choices
    )
    numerical = isinstance(error, ArithmeticError | ValueError) and not isinstance(error, InputError)
    out_of_range = (
        isinstance(error, OverflowError)
        or (isinstance(error, NoValue) and bool(signals & {"overflow", "underflow"}))
        or ((numerical or "overflow" in signals) and at_edge)
    )
    return Trial(tuple(choices), example, error=error, out_of_range=out_of_range)
