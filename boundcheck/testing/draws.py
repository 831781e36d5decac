"""Run Hypothesis strategies on primitive choices that we can record, change and play back.

A strategy turns a sequence of booleans, integers and floats into a value. Whatever the sequence, the value is one that
the strategy can produce, so a search that only edits choices never leaves it. This is the one module that touches
Hypothesis below its strategies.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from random import Random
from typing import Any

from hypothesis.control import BuildContext
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture.data import ConjectureData
from hypothesis.internal.conjecture.providers import HypothesisProvider
from hypothesis.strategies import SearchStrategy

#: Raised when a filter or `assume` discards an instance.
REJECTIONS = (StopTest, UnsatisfiedAssumption)
MAX_CHOICE_BYTES = 1 << 20


class Mood(Enum):
    """How the fresh choices of one instance are spread. Each finds failures that the others miss."""

    GENERIC = auto()  # uniform, on one scale: generic directions
    SPECIAL = auto()  # zeros, ones, ends and repeats: sparse vectors and equal entries
    SCATTERED = auto()  # each magnitude on a logarithmic scale
    WILD = auto()  # Hypothesis's own taste, which includes the edges of floating point


@dataclass(frozen=True, slots=True)
class Choice:
    """One primitive draw. A number carries its range, and the simplest value in it."""

    value: Any
    low: float = -math.inf
    high: float = math.inf
    simplest: Any = None

    @property
    def is_float(self) -> bool:
        return type(self.value) is float

    @property
    def is_integer(self) -> bool:
        return type(self.value) is int


def values_of(choices: Sequence[Choice]) -> list[Any]:
    return [choice.value for choice in choices]


@contextmanager
def drawing(
    given: Mapping[str, SearchStrategy[Any]], script: Sequence[Any] = (), random: Random | None = None, mood: Mood | None = None
) -> Iterator[tuple[dict[str, Any], list[Choice]]]:
    """The arguments, and the choices behind them: `script` first, then fresh ones in `mood`, or else the simplest.

    Inside the block `assume` and `st.data()` work, and further draws join the list.
    """
    data = ConjectureData(random=random or _UNUSED_RANDOM, provider=_Provider)
    data.max_length = MAX_CHOICE_BYTES
    provider = data.provider
    assert isinstance(provider, _Provider)
    provider.begin(script, random or _UNUSED_RANDOM, mood)
    with BuildContext(data, wrapped_test=drawing):
        yield {name: data.draw(strategy) for name, strategy in given.items()}, provider.choices


_UNUSED_RANDOM = Random(0)


def _clamp(value: Any, low: Any, high: Any) -> Any:
    return low if value <= low else high if value >= high else value


class _Provider(HypothesisProvider):
    def begin(self, script: Sequence[Any], random: Random, mood: Mood | None) -> None:
        self.script, self.random, self.mood = script, random, mood
        self.choices: list[Choice] = []
        self.floats: list[float] = []
        if mood:
            self.scale = random.choice([1.0, math.inf, math.inf, 10 ** random.uniform(-2, 3)])
            self.sparsity = random.choice([0.0, 0.3, 0.6])

    def _maybe_draw_constant(self, *_: Any, **__: Any) -> None:
        """Hypothesis borrows constants from whatever modules are loaded; one seed would then give different runs."""

    def scripted(self, kind: type) -> Any:
        position = len(self.choices)
        return self.script[position] if position < len(self.script) and type(self.script[position]) is kind else None

    def record(self, choice: Choice) -> Any:
        self.choices.append(choice)
        return choice.value

    def as_one(self, draw: Callable[..., Any], *args: Any, **options: Any) -> Any:
        """Hypothesis builds text from booleans and integers, which are no choices of the strategy."""
        known = len(self.choices)
        value = draw(*args, **options)
        del self.choices[known:]
        return value

    def draw_boolean(self, p: float = 0.5) -> bool:
        value = self.scripted(bool)
        if not 0 < p < 1:
            value = p >= 1
        elif value is None:
            value = self.mood is not None and self.random.random() < p
        return self.record(Choice(value, simplest=p >= 1))

    def draw_integer(self, min_value: int | None = None, max_value: int | None = None, **options: Any) -> int:
        low, high = -math.inf if min_value is None else min_value, math.inf if max_value is None else max_value
        simplest = _clamp(options.get("shrink_towards", 0), low, high)
        value = self.scripted(int)
        if value is None:
            if self.mood is Mood.WILD:
                value = super().draw_integer(min_value, max_value)
            else:
                value = self.fresh_integer(low, high, simplest) if self.mood else simplest
        return self.record(Choice(_clamp(value, low, high), low, high, simplest))

    def fresh_integer(self, low: Any, high: Any, simplest: int) -> int:
        random, bounded = self.random, -math.inf < low and high < math.inf
        if bounded and (high - low < 16 or (self.mood is Mood.GENERIC and random.random() < 0.7)):
            return random.randint(low, high)
        if self.mood is Mood.SPECIAL and bounded and random.random() < 0.3:
            return random.choice([low, high])
        bits = 3 if self.mood is Mood.SPECIAL else (high - low).bit_length() if bounded else 20
        step = random.getrandbits(random.randint(1, bits))
        return simplest + step * (1 if simplest == low else -1 if simplest == high else random.choice([-1, 1]))

    def draw_float(
        self,
        *,
        min_value: float = -math.inf,
        max_value: float = math.inf,
        allow_nan: bool = True,
        smallest_nonzero_magnitude: float,
    ) -> float:
        # A claim is about real numbers, so NaN and the infinities are not drawn.
        low, high = min(max(min_value, -sys.float_info.max), max_value), max(min(max_value, sys.float_info.max), min_value)
        simplest = _clamp(0.0, low, high)
        value = self.scripted(float)
        if value is None:
            if self.mood is Mood.WILD:
                value = super().draw_float(
                    min_value=low, max_value=high, allow_nan=False, smallest_nonzero_magnitude=smallest_nonzero_magnitude
                )
            else:
                value = self.fresh_float(low, high, simplest) if self.mood else simplest
        value = _clamp(value, low, high) if abs(value) >= smallest_nonzero_magnitude else simplest
        self.floats.append(value)
        return self.record(Choice(value, low, high, simplest))

    def fresh_float(self, low: float, high: float, simplest: float) -> float:
        random = self.random
        if self.mood is Mood.SPECIAL:
            if random.random() < self.sparsity:
                return simplest
            earlier = [value for value in self.floats[-8:] if value]
            if earlier and random.random() < 0.6:
                special = [sign * value for value in earlier for sign in (1, 1, -1)]
            else:
                special = [1.0, -1.0, 1.0, -1.0, 2.0, -2.0, 0.5, 3.0, simplest, *(end for end in (low, high) if abs(end) < 1e15)]
            if inside := [value for value in special if low <= value <= high]:
                return random.choice(inside)
        reach = max(high - simplest, simplest - low)
        if reach > 1e15 * max(1, abs(simplest)):
            reach = max(abs(simplest), 10 ** random.uniform(0, 4))
        if self.mood is Mood.SCATTERED:
            reach *= 10 ** -random.uniform(0, 4 + math.log10(max(reach, 1)))
        elif abs(simplest) < self.scale < reach:
            reach = self.scale
        start, end = max(low, simplest - reach), min(high, simplest + reach)
        share = random.random()
        return start * (1 - share) + end * share

    def draw_string(self, intervals: Any, *, min_size: int = 0, max_size: int = 10**10) -> str:
        simplest = intervals.char_in_shrink_order(0) * min_size if len(intervals) else ""
        value = self.scripted(str)
        if value is None or not min_size <= len(value) <= max_size or any(ord(letter) not in intervals for letter in value):
            value = self.as_one(super().draw_string, intervals, min_size=min_size, max_size=max_size) if self.mood else simplest
        return self.record(Choice(value, simplest=simplest))

    def draw_bytes(self, min_size: int = 0, max_size: int = 10**10) -> bytes:
        value = self.scripted(bytes)
        if value is None or not min_size <= len(value) <= max_size:
            value = self.as_one(super().draw_bytes, min_size, max_size) if self.mood else bytes(min_size)
        return self.record(Choice(value, simplest=bytes(min_size)))
