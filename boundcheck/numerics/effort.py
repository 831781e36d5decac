"""The count of steps, by which a search stops at the same place on any machine, and the clock that may cut it short."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Exhausted(Exception):
    """No steps or no time left."""


@dataclass
class Effort:
    """A step is about a millisecond's work."""

    steps: float
    deadline: float
    #: What tactics have worked out so far. It belongs to one search, so that steps are counted alike in every process.
    memory: dict[Any, Any]
    out_of_time: bool = False


current: ContextVar[Effort] = ContextVar("effort")


def spend(steps: float) -> None:
    effort = current.get()
    effort.steps -= steps
    effort.out_of_time = time.monotonic() > effort.deadline
    if effort.steps < 0 or effort.out_of_time:
        raise Exhausted


def spend_once(work: object, steps: float) -> None:
    """Count work that is cached for the whole process as if this search were the first to need it. It never stops a search."""
    effort = current.get(None)
    if effort and work not in effort.memory:
        effort.memory[work] = None
        effort.steps -= steps


def remembered(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a function's results for the length of one search."""

    @wraps(function)
    def recall(*args: P.args, **kwargs: P.kwargs) -> T:
        memory, key = current.get().memory, (function, *args, *kwargs.items())
        if key not in memory:
            memory[key] = function(*args, **kwargs)
        return memory[key]

    return recall


def seconds_left() -> float:
    return current.get().deadline - time.monotonic()
