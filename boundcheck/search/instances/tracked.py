"""Exact numbers that NumPy can hold, so that the code which builds an instance in floats can build it again exactly."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from ...numerics.simplest import folded, simplest_between
from ...terms import Term, num

Array: TypeAlias = Any
#: Floats that agree to this part of their size are taken to be equal.
TIE = 1e-13


def _arithmetic(op: str, compute: Callable[[Any, Any], Any], mirrored: bool = False) -> Callable[[Tracked, Any], Any]:
    def method(own: Tracked, other: Any) -> Any:
        if isinstance(other, np.ndarray):
            return NotImplemented
        a, b = (Tracked.of(other), own) if mirrored else (own, Tracked.of(other))
        if op == "div" and not b.near:
            return Tracked.of(math.nan)
        if a.term and b.term and a.term.op == b.term.op == "num":
            return Tracked.of(compute(a.term.value, b.term.value))
        near = compute(a.near, b.near)
        cancels = op in ("add", "sub") and abs(near) < TIE * abs(a.near)
        return Tracked.of(0) if cancels else Tracked.applied(op, near, a, b)

    return method


class Tracked:
    """A closed term with its value as a float, by which it is compared. It has no term if the float is not finite."""

    __slots__ = ("term", "near")

    def __init__(self, term: Term | None, near: float) -> None:
        self.term, self.near = term, near

    @staticmethod
    def of(value: Any) -> Tracked:
        """A float becomes the simplest fraction, or root of one, that it may stand for."""
        if isinstance(value, Tracked):
            return value
        if not math.isfinite(value):
            return Tracked(None, float(value))
        exact = value if isinstance(value, Fraction) else Fraction(float(value))
        if isinstance(value, float) and exact.denominator > 1:
            exact, square = _simplest_near(exact), _simplest_near(exact * exact)
            if exact.denominator > 10**4 > square.denominator * abs(square.numerator) ** 0.5:
                root = folded("sqrt", num(square))
                return Tracked(root if value > 0 else -root, value)
        return Tracked(num(exact), float(exact))

    @staticmethod
    def applied(op: str, near: float, *arguments: Tracked) -> Tracked:
        terms = [argument.term for argument in arguments if argument.term is not None]
        if not math.isfinite(near) or len(terms) < len(arguments):
            return Tracked.of(near)
        term = folded(op, *terms)
        return Tracked(term, float(term.value) if term.op == "num" else near)

    __add__, __radd__ = _arithmetic("add", operator.add), _arithmetic("add", operator.add, True)
    __sub__, __rsub__ = _arithmetic("sub", operator.sub), _arithmetic("sub", operator.sub, True)
    __mul__, __rmul__ = _arithmetic("mul", operator.mul), _arithmetic("mul", operator.mul, True)
    __truediv__, __rtruediv__ = _arithmetic("div", operator.truediv), _arithmetic("div", operator.truediv, True)

    def __neg__(self) -> Tracked:
        return Tracked.applied("neg", -self.near, self)

    def __abs__(self) -> Tracked:
        return -self if self.near < 0 else self

    def __float__(self) -> float:
        return self.near

    def __le__(self, other: Any) -> bool:
        return self.near <= float(other)

    def __ge__(self, other: Any) -> bool:
        return self.near >= float(other)


def _simplest_near(value: Fraction) -> Fraction:
    margin = abs(value) / 10**11
    return simplest_between(value - margin, value + margin)


def floats(array: Array) -> Array:
    return array.astype(float) if array.dtype == object else array


def tracked(array: Array) -> Array:
    return np.frompyfunc(Tracked.of, 1, 1)(array)


def like(model: Array, array: Array) -> Array:
    """Floats, as exact numbers if the model holds such."""
    return tracked(array) if model.dtype == object else array
