"""A table of numbers from delimited text. Lines and columns are counted from 1 in messages, as editors do."""

from __future__ import annotations

import csv
import math
import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from ...terms import InputError
from . import numerals

#: In order of preference. A space stands for any run of spaces and tabs.
_DELIMITERS = "\t;|, "
_SAMPLED_LINES = 50
_COMMENT = re.compile(r"\s*#(?![A-Z/0]+[!?]|N/A)")
#: What most files consist of: numbers that float() reads as they are meant, and that cannot be grouped thousands.
_PLAIN = re.compile(r"[-+]?(?:[0-9]{1,15}|(?:0\.[0-9]*|[0-9]{1,200}\.(?:[0-9]{1,2}|[0-9]{4,}))(?:[eE][-+]?[0-9]{1,2})?)")


class _Row(NamedTuple):
    line: int
    cells: list[str]


def read_table(text: str, name: str) -> np.ndarray:
    r"""The numbers under any title and header, as floats; as objects if a cell is a fraction or a very long integer.

    >>> read_table("My points\n\nx;y\n1,5;2\n-3;0,25\n", "points.csv").tolist()
    [[1.5, 2.0], [-3.0, 0.25]]
    """
    lines = ["" if _COMMENT.match(line) else line for line in re.split(r"\r\n|\r|\n", text)]
    if declared := re.fullmatch(r'"?sep=([^"])"?[,;\t]*', lines[0]):
        lines[0] = ""
    delimiter = declared[1] if declared else _find_delimiter(lines)
    rows = list(_split(lines, delimiter, name))
    start = _first_data_row(rows)
    if start == len(rows):
        found = f"line {rows[-1].line} starts with {rows[-1].cells[0]!r:.40}" if rows else "it is empty"
        raise InputError(f"{name} has no row of numbers: {found}. Give one point a row, with commas between its numbers.")
    return _Table(name, delimiter, rows[start - 1].cells if start else [], rows[start:]).array()


def _find_delimiter(lines: list[str]) -> str:
    """The delimiter that leaves the largest share of cells as numbers. Titles are on top, so the last lines decide."""
    sample = [line[:5000] for line in lines[-100 * _SAMPLED_LINES :] if re.search("[0-9]", line)][-_SAMPLED_LINES:]

    def share(delimiter: str) -> tuple[float, bool]:
        rows = [_cells(line, delimiter) for line in sample]
        splits = 2 * sum(len(row) > 1 for row in rows) >= len(rows)
        shares = [sum(bool(numerals.marks(cell)) for cell in row) / max(1, sum(map(bool, row))) for row in rows]
        # Left whole, 1,5 would pass as one number. A text column costs less than a delimiter that is not there.
        return (sum(shares) if splits else sum(shares) / 4), splits

    return max(_DELIMITERS, key=share)


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        line = line.replace("\t", " ").strip()
    return [numerals.tidy(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]


def _split(lines: list[str], delimiter: str, name: str) -> Iterator[_Row]:
    """The rows that are not blank, each without the empty cells at its end."""
    spaced = (line.replace("\t", " ").strip() for line in lines) if delimiter == " " else lines
    reader = csv.reader((line + "\n" for line in spaced), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            joined = "".join(cells)
            cells = list(map(str.strip if joined.isascii() and "'" not in joined else numerals.tidy, cells))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield _Row(line, cells)
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(f"{name}: line {line} has an unclosed quote or a very long cell. Mend that line.") from None


def _first_data_row(rows: list[_Row]) -> int:
    """Titles and headers are skipped, but never a row that may be damaged data."""
    if not rows:
        return 0
    width = Counter(len(row.cells) for row in rows[-_SAMPLED_LINES:][::-1]).most_common(1)[0][0]
    start = 0
    for index, (_, cells) in enumerate(rows):
        filled = [cell for cell in cells if cell]
        numeric = [cell for cell in filled if numerals.marks(cell) or numerals.is_missing(cell)]
        if index == start and _is_numbered_header(cells, rows[index + 1 :]):
            return index + 1
        if len(numeric) == len(filled):
            return start
        # A short line may have a number in it ("Samples: 6"); a full one with a number or a typo may be data.
        worded = all(re.search(r"[^\W\d_]", cell) and not re.fullmatch(r"[-+\d.,]+\w?[\d.,]*", cell) for cell in filled)
        if (worded and not numeric) or (len(cells) != width > len(numeric) and filled[0] not in numeric):
            if index > start + 1 and len(rows[start].cells) == width:
                return start
            start = index + 1
    return start


def _is_numbered_header(cells: list[str], below: list[_Row]) -> bool:
    """pandas writes an unnamed index, and columns 0, 1, ..., as `,0,1`."""
    numbered = len(cells) > 1 and cells == ["", *map(str, range(len(cells) - 1))]
    firsts = [row.cells[0] for row in below] if numbered else []
    # Otherwise it may be a row of numbers whose first is missing.
    return bool(firsts) and (firsts == list(map(str, range(len(firsts)))) or all(map(_is_name, firsts)))


class _Table:
    def __init__(self, name: str, delimiter: str, header: list[str], rows: list[_Row]) -> None:
        self.name, self.delimiter, self.rows = name, delimiter, rows
        self.width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
        counted = [row.cells[0] for row in rows] == [str(index + 1) for index in range(len(rows))]
        if counted and len(header) == self.width - 1 > 1 and len(rows) > 2:
            header = ["", *header]  # R leaves the corner out when it writes row names.
        if len(header) > 1 and len(header) != self.width and delimiter != " " and all(map(_is_name, header)):
            raise InputError(
                f"{name}: line {rows[0].line} has {len(rows[0].cells)} cells, but the header above it names {len(header)} "
                "columns. Give each column a name and a number, and put semicolons between numbers with decimal commas."
            )
        self.header = header if len(header) == self.width else [""] * self.width
        self.columns = [column for column in range(self.width) if not self._is_left_out(column)]

    def _is_left_out(self, column: int) -> bool:
        """An empty column, or the row labels that pandas and R write under an empty corner."""
        if self.header[column]:
            return column == 0 and self.header[0] == "Unnamed: 0" and self.width > 1
        if column == 0 and self.width > 1 and all(self.header[1:]):
            firsts = [row.cells[0] for row in self.rows]
            if len(set(firsts)) == len(firsts) and all(cell.isdigit() or not numerals.marks(cell) for cell in firsts):
                return True
        return not any(len(row.cells) > column and row.cells[column] for row in self.rows)

    def array(self) -> np.ndarray:
        for line, cells in self.rows:
            if len(cells) != self.width:
                usual = next(row.line for row in self.rows if len(row.cells) == self.width)
                raise InputError(
                    f"{self.name}: line {line} has {len(cells)} {'cell' if len(cells) == 1 else 'cells'}, but line {usual} has "
                    f"{self.width}. Give every row a number in each column, and put # before a line of notes."
                )
        cells = [row.cells[column] for row in self.rows for column in self.columns]
        unusual = [position for position, cell in enumerate(cells) if not _PLAIN.fullmatch(cell)]
        mark = self._decimal_mark(cells, unusual)
        self._check_layout(cells)
        values: list[str | float | Fraction] = list(cells)
        for position in unusual:
            number = values[position] = numerals.value(cells[position], mark)
            if isinstance(number, float) and not math.isfinite(number):
                raise self._error(position, "is beyond the range of floats. Rescale the data.")
        if any(isinstance(values[position], Fraction) for position in unusual):
            exact = [float(value) if isinstance(value, str) else value for value in values]
            return np.array(exact, dtype=object).reshape(len(self.rows), -1)
        return np.fromiter(map(float, values), dtype=float).reshape(len(self.rows), -1)

    def _decimal_mark(self, cells: list[str], unusual: list[int]) -> str:
        """One mark for the whole file, from the cells that allow only one."""
        shown: dict[str, int] = {}
        doubtful = None
        for position in unusual:
            cell = cells[position]
            allowed = numerals.marks(cell)
            if not allowed and numerals.is_missing(cell):
                raise self._error(position, "is missing or not finite. Fill it in, or drop its row.")
            if not allowed:
                raise self._error(position, "is not a number. Drop a text column, or correct the cell.")
            if len(allowed) == 1:
                shown.setdefault(allowed, position)
            elif doubtful is None and ("." in cell or "," in cell):
                doubtful = position
        pointed = next((position for position, cell in enumerate(cells) if "." in cell and _PLAIN.fullmatch(cell)), None)
        if pointed is not None:
            shown.setdefault(".", pointed)
        if len(shown) == 2:
            other = f"{cells[shown['.']]!r:.40} on line {self.rows[shown['.'] // len(self.columns)].line}"
            raise self._error(shown[","], f"has a decimal comma, but {other} has a decimal point. Use one mark throughout.")
        if shown or doubtful is None:
            return next(iter(shown), ".")
        return self._conventional_mark(cells, doubtful)

    def _conventional_mark(self, cells: list[str], doubtful: int) -> str:
        """Every mark in the file is followed by three digits, as in 1,234. The delimiter may still tell."""
        used = {mark for mark in ".," if any(mark in cell for cell in cells)}
        usual = "," if self.delimiter == ";" else "."
        if used == {usual} or (used == {"."} and all("." in cell for cell in cells)):
            return used.pop()
        raise self._error(doubtful, "may have a decimal mark or grouped thousands. Write thousands ungrouped, or add a 0 to it.")

    def _check_layout(self, cells: list[str]) -> None:
        """Two ways of saving that would pass for other data."""
        width = len(self.columns)
        if any(self.header):
            return
        numbered = width > 1 and cells[:width] == list(map(str, range(width)))
        if numbered and len(cells) > width and all("." in cell for cell in cells[width:]):
            raise InputError(
                f"{self.name}: line {self.rows[0].line} may be a point, or the column numbers that pandas writes. "
                "Put a line of column names above it if it is a point, or delete it."
            )
        if self.delimiter == "," and width == 2 and all(re.fullmatch(r"-?\d+,\d+", ",".join(row.cells)) for row in self.rows):
            for position in range(1, len(cells), 2):
                if re.fullmatch(r"0\d+", cells[position]) or cells[position - 1] == "-0":
                    raise self._error(position, "looks like the digits after a decimal comma. Add a first line sep=; if it is.")

    def _error(self, position: int, problem: str) -> InputError:
        row, column = self.rows[position // len(self.columns)], self.columns[position % len(self.columns)]
        title = f" ({self.header[column]!r:.40})" if self.header[column] else ""
        cell = f"{row.cells[column]!r:.40}" if row.cells[column] else "the cell"
        return InputError(f"{self.name}: line {row.line}, column {column + 1}{title}: {cell} {problem}")


def _is_name(cell: str) -> bool:
    """A column's name, unlike a piece of a title, is one word."""
    return bool(re.fullmatch(r"[^\W\d]\S*", cell))
