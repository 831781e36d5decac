"""Rough values of drafts, by which a pattern is recognised or an empty range is seen. They decide no verdict."""

from __future__ import annotations

import math
import operator
import zlib
from collections.abc import Callable
from contextlib import suppress

from ..drafts import Draft

_KNOWN: dict[str, Callable[..., float]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "neg")},
    **{name: getattr(math, name) for name in ("exp", "log", "log2", "log10", "sqrt", "floor", "ceil", "sin", "cos")},
    "div": operator.truediv,
    "pow": math.pow,
    "abs": abs,
    "factorial": lambda x: math.gamma(x + 1),
    "binomial": lambda n, k: math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1),
}
_CONSTANTS = {"e": math.e, "pi": math.pi, "oo": math.inf}


def rough_value(formula: Draft) -> float:
    """At one fixed point, where each name is a whole number. An unknown operation gives a number made from its arguments."""
    values: dict[Draft, float] = {}
    with suppress(ArithmeticError, ValueError, TypeError):
        for part in sorted(formula.parts(), key=lambda part: part.depth):
            values[part] = _value(part, [values[argument] for argument in part.args])
    return values.get(formula, math.nan)


def _value(part: Draft, arguments: list[float]) -> float:
    if part.op == "num":
        return float(part.value)
    if part.op in _KNOWN:
        return float(_KNOWN[part.op](*arguments))
    if not arguments and part.name in _CONSTANTS:
        return _CONSTANTS[part.name]
    arbitrary = zlib.crc32(" ".join([part.op, part.name, *(f"{argument:.9g}" for argument in arguments)]).encode())
    return 11.0 + arbitrary % 23 if part.op == "var" else 1 + arbitrary / 2**32


def look_equal(one: Draft, other: Draft) -> bool:
    return one is other or math.isclose(rough_value(one), rough_value(other), rel_tol=1e-12)
