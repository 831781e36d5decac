"""Users' arrays, lists and DataFrames, as checked arrays. Rows and columns are counted from 0 in messages, as Python does."""

from __future__ import annotations

import math
import numbers
import os
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from ..kernel.queries import sign_of
from ..numerics.digits import nearest_float
from ..reading import read_value
from ..terms import ZERO, InputError, Term, num

#: The most numbers in one array: 400 MB of floats.
MAX_ENTRIES = 50_000_000
_MAX_NESTING = 8
#: How many numbers are written out as text at a time.
_BLOCK = 2**16
_SHAPES = {1: "a flat list of numbers", 2: "a table of rows and columns"}


@dataclass(frozen=True)
class Numbers:
    """An array as floats, with the entries that it came from. Each float is within one unit in the last place of its entry."""

    floats: np.ndarray
    given: np.ndarray

    @property
    def is_float(self) -> bool:
        """Whether the user gave floats, and so asks for no more than their accuracy."""
        return self.given.dtype.kind == "f"

    def term(self, *index: int) -> Term:
        """One entry, exactly. A float is its shortest decimal."""
        return _exact(self.given[index])

    def terms(self, *index: int) -> list[Term]:
        """One row of a table, or the whole of a flat list, exactly."""
        return [_exact(entry) for entry in self.given[index].tolist()]

    def take(self, rows: Any) -> Numbers:
        return Numbers(self.floats[rows], self.given[rows])


def as_array(data: Any, name: str = "points", ndim: int | tuple[int, ...] = 2) -> np.ndarray:
    """The data as finite floats, with `ndim` axes. It may share memory with `data`.

    >>> as_array([[1, 2], [3]])
    Traceback (most recent call last):
    boundcheck.terms.errors.InputError: points: row 1 has 1 entry, but row 0 has 2. Give every row the same length.
    """
    return _read(data, name, ndim).floats


def as_numbers(data: Any, name: str = "points", ndim: int | tuple[int, ...] = 2) -> Numbers:
    """The data as floats and as exact numbers.

    >>> as_numbers([[0.1, Fraction(1, 3)]]).terms(0)
    [0.1, 1/3]
    """
    found = _read(data, name, ndim)
    if found.is_float and found.given.itemsize != 8:
        # The shortest decimal of float32(0.1) is 0.1, which widening would lose.
        floats = found.floats
        for start in range(0, floats.size, _BLOCK):
            floats.flat[start : start + _BLOCK] = found.given.flat[start : start + _BLOCK].astype("S32").astype(float)
        return Numbers(floats, floats)
    return found


def check_size(shape: Sequence[int], name: str) -> None:
    if math.prod(shape) > MAX_ENTRIES:
        size = " by ".join(f"{length:,}" for length in shape)
        raise InputError(f"{name}: {size} numbers are too many; the limit is {MAX_ENTRIES:,} in all. Use a sample of the rows.")


def _read(data: Any, name: str, ndim: int | tuple[int, ...]) -> Numbers:
    columns = [str(column) for column in data.columns] if hasattr(data, "columns") and hasattr(data, "to_numpy") else None
    given = _as_ndarray(data, name)
    _check_shape(given.shape, name, (ndim,) if isinstance(ndim, int) else ndim)
    if given.dtype.kind == "c" and not given.imag.any():
        given = given.real
    if given.dtype.kind == "b":
        given = given.astype(np.int64)
    if given.dtype.kind in "iuf":
        with np.errstate(over="ignore"):
            floats = np.asarray(given, dtype=float)
        if not np.isfinite(floats).all():
            index = tuple(np.argwhere(~np.isfinite(floats))[0])
            raise InputError(f"{name}: {_place(index, columns)} {_not_finite(floats[index])}")
        return Numbers(floats, given)
    if given.dtype.kind in "mM":
        raise InputError(f"{name}: {_place((0,) * given.ndim, columns)} is a date or a time. Convert it to a number.")
    return _read_objects(given.astype(object), name, columns)


def _as_ndarray(data: Any, name: str) -> np.ndarray:
    if isinstance(data, str | bytes | os.PathLike | Mapping | Set | Iterator) or data is None:
        remedy = "Read a file with boundcheck.geometry.load." if isinstance(data, str | os.PathLike) else "Make it a list."
        raise InputError(f"{name} must be an array, a list or a DataFrame, not {data!r:.60}. {remedy}")
    if isinstance(getattr(data, "shape", None), tuple):
        check_size(data.shape, name)
    if np.ma.is_masked(data):
        raise InputError(f"{name}: {_place(tuple(np.argwhere(data.mask)[0]), None)} is masked. Fill it in, or drop its row.")
    if hasattr(data, "toarray"):
        return np.asarray(data.toarray())
    if hasattr(data, "dtypes") and hasattr(data, "columns") and len(set(map(str, data.dtypes))) > 1:
        # A common type would round large integers, and turn float32 columns into other decimals.
        return np.column_stack([_as_objects(np.asarray(column)) for _, column in data.items()])
    if isinstance(data, Sequence):
        return _from_lists(data, name)
    array = np.asarray(data)
    if array.dtype.names and array.ndim == 1 and len({array.dtype[field] for field in array.dtype.names}) == 1:
        return np.column_stack([array[field] for field in array.dtype.names])
    if array.dtype.names:
        return _from_lists(array.tolist(), name)
    if array.dtype == object and array.ndim == 1 and array.size and _is_row(array[0]):
        return _from_lists(list(array), name)
    return array


def _as_objects(column: np.ndarray) -> np.ndarray:
    return np.fromiter(iter(column), dtype=object, count=len(column))


def _is_row(item: Any) -> bool:
    return (isinstance(item, Sequence) and not isinstance(item, str | bytes)) or getattr(item, "ndim", 0) > 0


def _from_lists(data: Sequence[Any], name: str) -> np.ndarray:
    shape: list[int] = []
    first: Any = data
    while _is_row(first) and len(shape) < _MAX_NESTING:
        shape.append(len(first))
        first = next(iter(first), None)
    check_size(shape, name)
    if _is_row(first):
        raise InputError(f"{name}: the lists are nested more than {_MAX_NESTING} deep. Give a list of rows.")
    _check_lengths(data, shape, name, ())
    try:
        array = np.asarray(data)
        # Numpy turns numbers beside text into text, and large integers beside floats into floats.
        lossy = array.dtype.kind not in "biuf" or (array.dtype.kind == "f" and bool((np.abs(array) >= 2.0**53).any()))
        return np.array(data, dtype=object) if lossy else array
    except ValueError:
        return np.array(data, dtype=object)


def _check_lengths(rows: Any, shape: list[int], name: str, above: tuple[int, ...]) -> None:
    for index, row in enumerate(rows if len(shape) > 1 else ()):
        if not _is_row(row) or len(row) != shape[1]:
            has = f"has {len(row)} {'entry' if len(row) == 1 else 'entries'}" if _is_row(row) else f"is {row!r:.40}"
            where = ", ".join(map(str, (*above, index)))
            raise InputError(f"{name}: row {where} {has}, but row 0 has {shape[1]}. Give every row the same length.")
        _check_lengths(row, shape[1:], name, (*above, index))


def _check_shape(shape: tuple[int, ...], name: str, allowed: tuple[int, ...]) -> None:
    if 0 in shape:
        raise InputError(f"{name} is empty: its shape is {shape}. Give at least one {'column' if shape[0] else 'row'}.")
    if len(shape) not in allowed:
        wanted = " or ".join(_SHAPES.get(axes, f"an array with {axes} axes") for axes in allowed)
        flat = len(shape) == 1 and 2 in allowed
        remedy = " Use x[:, None] for one column, or [x] for one row." if flat else ""
        raise InputError(f"{name} must be {wanted}, but its shape is {shape}.{remedy}")


def _read_objects(given: np.ndarray, name: str, columns: list[str] | None) -> Numbers:
    floats = np.empty(given.shape)
    known: dict[int, float] = {}
    for position, entry in enumerate(given.flat):
        try:
            value = known.get(id(entry))
            if value is None:
                value = _as_float(entry)
                if not isinstance(entry, float | int):
                    known[id(entry)] = value
            if not math.isfinite(value):
                raise InputError(_not_finite(value))
        except InputError as error:
            raise InputError(f"{name}: {_place(np.unravel_index(position, given.shape), columns)} {error}") from None
        floats.flat[position] = value
    return Numbers(floats, given)


def _as_float(entry: Any) -> float:
    if isinstance(entry, float | np.floating):
        return float(str(entry)) if isinstance(entry, np.float32 | np.float16) else float(entry)
    if isinstance(entry, str | bytes):
        raise InputError(f"is the text {entry!r:.40}. Drop that column, or convert it to numbers.")
    if entry is None or type(entry).__name__ in ("NAType", "NaTType") or (isinstance(entry, Decimal) and entry.is_nan()):
        return math.nan
    if isinstance(entry, complex) and not entry.imag:
        return entry.real
    if isinstance(entry, Decimal) and (entry.is_infinite() or abs(entry.adjusted()) > 400):
        return math.inf
    try:
        term = _exact(entry)
        value = nearest_float(term)
    except InputError:
        raise InputError(f"is {entry!r:.40}, which is not a real number. Drop that column, or convert it to numbers.") from None
    if not value and term is not ZERO and sign_of(term) != 0:
        raise InputError("is too close to 0 for the range of floats. Rescale the data.")
    return value


def _exact(entry: Any) -> Term:
    if isinstance(entry, Term):
        return entry
    if isinstance(entry, float | np.floating) or (isinstance(entry, complex) and not entry.imag):
        return num(Fraction(Decimal(str(entry.real))))
    if isinstance(entry, numbers.Rational):
        return num(Fraction(int(entry.numerator), int(entry.denominator)))
    if isinstance(entry, Decimal | np.bool_):
        return num(Fraction(entry) if isinstance(entry, Decimal) else int(entry))
    if not (getattr(entry, "is_number", False) or isinstance(entry, numbers.Real)):
        raise InputError(f"{entry!r:.40} is not a real number.")
    return read_value(entry)


def _not_finite(value: float) -> str:
    if math.isnan(value):
        return "is NaN or missing. Fill it in, or drop its row."
    return "is infinite, or beyond the range of floats. Rescale the data, or drop its row."


def _place(index: Sequence[Any], columns: list[str] | None) -> str:
    if len(index) != 2:
        return f"entry {', '.join(map(str, index))}"
    return f"row {index[0]}, column {f'{columns[index[1]]!r:.40}' if columns else index[1]}"
