"""Scalar arguments, labels, weights and streams, read and checked."""

from __future__ import annotations

import math
import numbers
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ..kernel.queries import sign_of, simplify
from ..numerics.digits import nearest_float
from ..reading import read_value
from ..terms import ONE, OO, InputError, Term, num
from .arrays import as_array, as_numbers


@dataclass(frozen=True)
class Exponent:
    """The p of l_p, exactly and as a float."""

    term: Term
    value: float

    @cached_property
    def dual(self) -> Exponent:
        """The q with 1/p + 1/q = 1."""
        term = ONE if self.term is OO else OO if self.term is ONE else simplify(self.term / (self.term - 1))
        return Exponent(term, nearest_float(term))

    @property
    def inverse(self) -> Term:
        return num(0) if self.term is OO else 1 / self.term

    @property
    def is_euclidean(self) -> bool:
        return self.term is num(2)

    @property
    def is_polyhedral(self) -> bool:
        return self.term in (ONE, OO)


def _read(value: Any, name: str) -> Term:
    try:
        term = read_value(value)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    return term if term.op == "num" or term in (OO, -OO) or sign_of(term) is None else simplify(term)


def read_real(value: Any, name: str, *, least: int = 0, strict: bool = False) -> Term:
    """A finite number of at least `least`, or above it if `strict`."""
    term = _read(value, name)
    sign = None if term in (OO, -OO) else sign_of(term - least)
    if sign is None or sign < strict:
        raise InputError(f"{name} must be a finite number {'>' if strict else '>='} {least}, not {str(term)[:60]}.")
    return num(least) if sign == 0 else term


def read_exponent(p: Any, name: str = "p") -> Exponent:
    term = _read(p, name)
    if term is not OO and (term is -OO or sign_of(term - 1) not in (0, 1)):
        raise InputError(f"{name} must be at least 1, or math.inf, not {str(term)[:60]}: below 1 it gives no norm.")
    return Exponent(term, nearest_float(term))


def read_count(value: Any, name: str, least: int = 1, most: float = math.inf) -> int:
    whole = isinstance(value, numbers.Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole or value < least:
        raise InputError(f"{name} must be a whole number >= {least}, not {value!r:.40}.")
    if value > most:
        raise InputError(f"{name} is too large: the limit is {most:,}.")
    return int(value)


def read_probability(value: Any, name: str) -> float:
    if not isinstance(value, numbers.Real) or not 0 < float(value) < 1:
        raise InputError(f"{name} must be between 0 and 1, not {value!r:.40}.")
    return float(value)


def read_labels(labels: Any, size: int) -> np.ndarray:
    """+1 and -1, from these, from 1 and 0, or from True and False."""
    values = as_numbers(labels, "labels", (1, 2)).floats
    if values.ndim == 2 and 1 not in values.shape:
        raise InputError(f"labels must be a flat list, but its shape is {values.shape}. Give one label a point.")
    values = values.ravel()
    if len(values) != size:
        raise InputError(f"there are {size} points but {len(values)} labels. Give one label for each row.")
    negative = -1 if (values == -1).any() else 0
    if len(stray := np.flatnonzero((values != 1) & (values != negative))):
        raise InputError(
            f"labels: entry {stray[0]} is {values[stray[0]]:g}. Use +1 and -1, 1 and 0, or True and False, as in y == y[0]."
        )
    return np.where(values == 1, 1, -1).astype(np.int8)


def read_weights(weights: Any, size: int) -> list[Fraction]:
    """Probabilities in proportion to the weights; equal ones if there are none."""
    if weights is None:
        return [Fraction(1, size)] * size
    terms = as_numbers(weights, "weights", 1).terms()
    if len(terms) != size:
        raise InputError(f"there are {size} points but {len(terms)} weights. Give one weight for each row.")
    for index, term in enumerate(terms):
        if term.op != "num" or term.value < 0:
            raise InputError(f"weights: entry {index} is {str(term)[:40]}. Give integers, Fractions or floats >= 0.")
    mass = sum(term.value for term in terms)
    if not mass:
        raise InputError("weights: all are 0. Give at least one point a positive weight.")
    return [term.value / mass for term in terms]


def read_rows(data: Any, name: str) -> np.ndarray:
    """One vector a row. A flat list holds vectors of one coordinate."""
    array = as_array(data, name, ndim=(1, 2))
    return array.reshape(len(array), -1)


def read_stream(xs: Any, ys: Any) -> tuple[np.ndarray, np.ndarray]:
    inputs, targets = read_rows(xs, "xs"), read_rows(ys, "ys")
    if len(inputs) != len(targets):
        raise InputError(f"xs has {len(inputs)} rows and ys has {len(targets)}. Give each one row a round.")
    if max(np.abs(inputs).max(), np.abs(targets).max()) > 1e100:
        raise InputError("the stream has entries beyond 1e100, whose squared losses would overflow. Rescale it.")
    return inputs, targets


def float_exponent(p: Any, name: str = "p") -> float:
    return float(p) if type(p) in (int, float) and 1 <= p < 1e300 else read_exponent(p, name).value


def float_radius(c: Any, name: str = "c") -> float:
    if type(c) in (int, float) and 0 < c < 1e300:
        return float(c)
    if not 0 < (value := nearest_float(read_real(c, name, strict=True))) < math.inf:
        raise InputError(f"{name} is beyond the range of floats. Rescale the problem.")
    return value
