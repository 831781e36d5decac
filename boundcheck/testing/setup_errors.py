"""Refuse a test that is set up wrongly, before the mistake can look like a failure of the claim."""

from __future__ import annotations

import inspect
import numbers
from collections.abc import Callable, Mapping
from typing import Any

from ..terms import InputError


def check_strategies(given: object) -> dict[str, Any]:
    from hypothesis.errors import InvalidArgument
    from hypothesis.strategies import SearchStrategy

    if not isinstance(given, Mapping):
        raise InputError('`given` must map argument names to strategies, as in given={"x": st.floats(0, 1)}.')
    for name, strategy in given.items():
        if not isinstance(strategy, SearchStrategy):
            remedy = "Call it, with its arguments." if callable(strategy) else "For fixed values use st.sampled_from([...])."
            raise InputError(f"{name} is given {strategy!r:.60}, which is not a Hypothesis strategy. {remedy}")
        try:
            strategy.validate()
        except InvalidArgument as error:
            raise InputError(f"the strategy for {name} is invalid: {error}") from error
    return dict(given)


def check_arguments(function: Callable[..., Any], arguments: object) -> Mapping[str, Any]:
    """Refuse names that the function cannot be called with."""
    if not callable(function):
        raise InputError(f"a function is wanted, not {function!r:.60}. For a claim given as text, use check.")
    if not isinstance(arguments, Mapping):
        raise InputError(f'an example must map argument names to values, as in {{"n": 3}}, not {arguments!r:.60}.')
    try:
        signature = inspect.signature(function)
    except ValueError:
        return arguments
    try:
        signature.bind(**arguments)
    except TypeError as error:
        names = ", ".join(map(str, arguments)) or "nothing"
        raise InputError(f"the function takes ({', '.join(signature.parameters)}) but is given {names}: {error}.") from None
    return arguments


def check_counts(**counts: object) -> None:
    for name, count in counts.items():
        if not isinstance(count, numbers.Integral) or (name != "seed" and int(count) < 0):
            raise InputError(f"{name} must be a whole number, not {count!r:.40}.")
