"""The count of steps, by which a search stops at the same place on any machine, and the clock that may cut it short."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Exhausted(Exception):
    """No steps or no time left."""


class OutOfTime(Exhausted, TimeoutError):
    """No time left."""


@dataclass
class Effort:
    """One search's work. A step of a proof search is about a millisecond; a step of the evaluator, one multiplication."""

    limit: float = math.inf
    deadline: float = math.inf
    #: What tactics have worked out so far. It belongs to one search, so that steps are counted alike in every process.
    memory: dict[Any, Any] = field(default_factory=dict)
    spent: float = 0.0
    #: Whether the clock stopped any part of the work, so that another machine might have found more.
    out_of_time: bool = False

    def check_clock(self) -> None:
        if time.monotonic() > self.deadline:
            self.out_of_time = True
            raise OutOfTime

    @contextmanager
    def timed(self, usual_seconds: float) -> Iterator[float]:
        """Seconds for a solver whose own count of work does not bound its time. If it uses them up, that is recorded."""
        start = time.monotonic()
        left = min(self.deadline - start, 3600)
        seconds = min(left, max(usual_seconds, left / 10))
        yield seconds
        self.out_of_time |= time.monotonic() - start >= 0.99 * seconds


current: ContextVar[Effort] = ContextVar("effort")


_has_searched = threading.Event()


def has_searched_since_asked() -> bool:
    """Whether any search has run in this process since the last call."""
    answer = _has_searched.is_set()
    _has_searched.clear()
    return answer


@contextmanager
def allowing(steps: float, deadline: float, memory: dict[Any, Any]) -> Iterator[Effort]:
    """`spend` counts against these steps inside the block, which ends early if they or the time run out."""
    _has_searched.set()
    outer, effort = current.get(None), Effort(steps, deadline, memory)
    token = current.set(effort)
    try:
        with suppress(Exhausted):
            yield effort
    finally:
        current.reset(token)
        if outer:
            outer.out_of_time |= effort.out_of_time


@contextmanager
def share_of_steps(share: float) -> Iterator[None]:
    """The block ends early once it has used this share of the steps that are left."""
    effort = current.get()
    limit = effort.limit
    effort.limit = effort.spent + (limit - effort.spent) * share
    try:
        with suppress(Exhausted):
            yield
    finally:
        effort.limit = limit


def spend(steps: float) -> None:
    effort = current.get(None) or Effort()
    effort.spent += steps
    effort.check_clock()
    if effort.spent > effort.limit:
        raise Exhausted


def spend_once(work: object, steps: float) -> None:
    """Count work that is cached for the whole process as if this search were the first to need it. It never stops a search."""
    effort = current.get(None)
    if effort and work not in effort.memory:
        effort.memory[work] = None
        effort.spent += steps


def remembered(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a function's results for the length of one search."""

    @wraps(function)
    def recall(*args: P.args, **kwargs: P.kwargs) -> T:
        memory, key = current.get().memory, (function, *args, *kwargs.items())
        if key not in memory:
            memory[key] = function(*args, **kwargs)
        return memory[key]

    return recall
