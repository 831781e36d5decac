"""A table of numbers from delimited text, a block of rows at a time."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import dropwhile, islice
from typing import NamedTuple, TextIO

import numpy as np

from ...terms import InputError
from . import numerals
from .delimited import DelimitedText, TextRow
from .headers import TableShape

_BLOCK_CELLS = 20_000
#: What most files consist of: numbers that float() reads as they are meant, and that cannot be grouped thousands.
_PLAIN = re.compile(r"[-+]?(?:[0-9]{1,15}|(?:0\.[0-9]*|[0-9]{1,200}\.(?:[0-9]{1,2}|[0-9]{4,}))(?:[eE][-+]?[0-9]{1,2})?)")


def read_table(text: TextIO, name: str) -> np.ndarray:
    r"""The numbers under any title and header, as floats; as objects if a cell is a fraction or a very long integer.

    >>> from io import StringIO
    >>> read_table(StringIO("My points\n\nx;y\n1,5;2\n-3;0,25\n"), "points.csv").tolist()
    [[1.5, 2.0], [-3.0, 0.25]]
    """
    shape = TableShape(DelimitedText(text, name))
    reader = _CellReader(shape, "," if shape.text.delimiter == ";" else ".")
    blocks = reader.blocks()
    if reader.doubtful and (mark := reader.decimal_mark()) != reader.guess:
        blocks.clear()
        blocks = _CellReader(shape, mark).blocks()
    shape.check_other_readings()
    return np.concatenate(blocks).reshape(-1, len(shape.columns))


class _Cell(NamedTuple):
    line: int
    column: int
    text: str


class _CellReader:
    """One pass over the cells. A cell such as 1,234 is read with the decimal mark `guess`, and the rest show if that is right."""

    def __init__(self, shape: TableShape, guess: str) -> None:
        self.shape, self.guess = shape, guess
        #: The first cell that allows only this mark, and the first that has this mark and allows both.
        self.shown: dict[str, _Cell] = {}
        self.doubtful: dict[str, _Cell] = {}
        self.all_have_a_point = True

    def blocks(self) -> list[np.ndarray]:
        rows, size = self._rows(), max(1, _BLOCK_CELLS // self.shape.width)
        blocks = [self._numbers(block) for block in iter(lambda: list(islice(rows, size)), [])]
        if len(self.shown) == 2:
            other = f"{self.shown['.'].text!r:.40} on line {self.shown['.'].line}"
            raise self._error(self.shown[","], f"has a decimal comma, but {other} has a decimal point. Use one mark throughout.")
        return blocks

    def _rows(self) -> Iterator[TextRow]:
        shape = self.shape
        first = shape.rows[0].line
        for row in dropwhile(lambda row: row.line < first, shape.text.rows()):
            if len(row.cells) != shape.width:
                usual = next(each.line for each in shape.rows if len(each.cells) == shape.width)
                raise InputError(
                    f"{shape.name}: line {row.line} has {len(row.cells)} {'cell' if len(row.cells) == 1 else 'cells'}, but line "
                    f"{usual} has {shape.width}. Give every row a number in each column, and put # before a line of notes."
                )
            for column in shape.empty:
                if row.cells[column]:
                    raise self._error(
                        _Cell(row.line, column, row.cells[column]), "is in a column that starts empty. Drop that column."
                    )
            yield row

    def _numbers(self, rows: list[TextRow]) -> np.ndarray:
        columns = self.shape.columns
        cells = [row.cells[column] for row in rows for column in columns]

        def placed(position: int) -> _Cell:
            return _Cell(rows[position // len(columns)].line, columns[position % len(columns)], cells[position])

        self.all_have_a_point = self.all_have_a_point and all("." in cell for cell in cells)
        values: list[str | float | Fraction] = list(cells)
        for position, cell in enumerate(cells):
            if not _PLAIN.fullmatch(cell):
                values[position] = self._unusual(placed(position))
            elif "." in cell and "." not in self.shown:
                self.shown["."] = placed(position)
        if Fraction in set(map(type, values)):
            return np.array([float(value) if isinstance(value, str) else value for value in values], dtype=object)
        return np.fromiter(map(float, values), dtype=float)

    def _unusual(self, cell: _Cell) -> float | Fraction:
        allowed = numerals.marks(cell.text)
        if not allowed and numerals.is_missing(cell.text):
            raise self._error(cell, "is missing or not finite. Fill it in, or drop its row.")
        if not allowed:
            raise self._error(cell, "is not a number. Drop a text column, or correct the cell.")
        if len(allowed) == 1:
            self.shown.setdefault(allowed, cell)
        elif written := next((mark for mark in ".," if mark in cell.text), None):
            self.doubtful.setdefault(written, cell)
        number = numerals.value(cell.text, allowed if len(allowed) == 1 else self.guess)
        if isinstance(number, float) and not math.isfinite(number):
            raise self._error(cell, "is beyond the range of floats. Rescale the data.")
        return number

    def decimal_mark(self) -> str:
        """One mark for the whole file. If each is followed by three digits, as in 1,234, the delimiter may still tell."""
        if self.shown:
            return next(iter(self.shown))
        used = set(self.doubtful)
        if used == {self.guess} or (used == {"."} and self.all_have_a_point):
            return used.pop()
        problem = "may have a decimal mark or grouped thousands. Write thousands ungrouped, or add a 0 to it."
        raise self._error(min(self.doubtful.values()), problem)

    def _error(self, cell: _Cell, problem: str) -> InputError:
        name = self.shape.header[cell.column]
        title = f" ({name!r:.40})" if name else ""
        text = f"{cell.text!r:.40}" if cell.text else "the cell"
        return InputError(f"{self.shape.name}: line {cell.line}, column {cell.column + 1}{title}: {text} {problem}")
