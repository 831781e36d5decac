"""The count of steps, by which a search stops at the same place on any machine, and the clock that may cut it short."""

from __future__ import annotations

import time
from contextvars import ContextVar
from dataclasses import dataclass


class Exhausted(Exception):
    """No steps or no time left."""


@dataclass
class Effort:
    """A step is about a millisecond's work."""

    steps: float
    deadline: float
    out_of_time: bool = False


current: ContextVar[Effort] = ContextVar("effort")


def spend(steps: float) -> None:
    effort = current.get()
    effort.steps -= steps
    effort.out_of_time = time.monotonic() > effort.deadline
    if effort.steps < 0 or effort.out_of_time:
        raise Exhausted


def seconds_left() -> float:
    return current.get().deadline - time.monotonic()
