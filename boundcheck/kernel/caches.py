"""What the kernel remembers between calls. The last check of a proof forgets it all, so that nothing rests on the search."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., object])
_ways_to_forget: list[Callable[[], None]] = []


def on_forgetting(clear: Callable[[], None]) -> None:
    _ways_to_forget.append(clear)


def remembered(most: int) -> Callable[[Function], Function]:
    """Use this in the kernel in place of `lru_cache`."""

    def decorate(function: Function) -> Function:
        cached = lru_cache(maxsize=most)(function)
        on_forgetting(cached.cache_clear)
        return cast(Function, cached)

    return decorate


def forget_all() -> None:
    for clear in _ways_to_forget:
        clear()
