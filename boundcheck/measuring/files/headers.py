"""Where a table's numbers start, and which columns hold them. Its first rows decide."""

from __future__ import annotations

import re
import warnings
from collections import Counter

from ...terms import InputError
from . import numerals
from .delimited import SAMPLED_LINES, DelimitedText, TextRow

_FIRST_CELLS = 50_000
_LEAST_ROWS = 4


class DataNote(UserWarning):
    """A file was read in one way, and could mean something else."""


class TableShape:
    """`rows` are the first rows of numbers. Each row has `width` cells, of which those in `columns` are coordinates."""

    def __init__(self, text: DelimitedText) -> None:
        self.text, self.name = text, text.name
        rows = _first_rows(text)
        start = _first_data_row(rows)
        if start == len(rows):
            found = f"line {rows[-1].line} starts with {rows[-1].cells[0]!r:.40}" if rows else "it is empty"
            raise InputError(
                f"{self.name} has no row of numbers: {found}. Give one point a row, with commas between its numbers."
            )
        self.rows, self.above = rows[start:], rows[start - 1].cells if start else []
        self.width = Counter(len(row.cells) for row in self.rows).most_common(1)[0][0]
        self.notes: list[str] = []
        self.header = self._header()
        self.has_labels = self._has_labels()
        self.empty = [column for column in range(self.has_labels, self.width) if self._is_empty(column)]
        self.columns = sorted(set(range(self.has_labels, self.width)).difference(self.empty))

    def _header(self) -> list[str]:
        header, delimiter = self.above, self.text.delimiter
        firsts = [row.cells[0] for row in self.rows]
        is_counted = _counts_from(1, firsts) or (_counts_from(0, firsts) and all(map(_is_name, header)))
        if is_counted and len(header) == self.width - 1 > 1 and len(firsts) > 2:
            header = ["", *header]  # R and pandas may leave the corner out when they write row names.
            if delimiter == " " or not all(map(_is_name, self.above)):  # Its words may be a title.
                self.notes.append("the first column was left out as the rows' numbers, since the line above is one name short.")
        if len(header) > 1 and len(header) != self.width and delimiter != " " and all(map(_is_name, header)):
            raise InputError(
                f"{self.name}: line {self.rows[0].line} has {len(self.rows[0].cells)} cells, but the header above it names "
                f"{len(header)} columns. Give each column a name and a number, "
                "and put semicolons between numbers with decimal commas."
            )
        return header if len(header) == self.width else [""] * self.width

    def _has_labels(self) -> bool:
        """Whether the first column is the row labels that pandas and R write under an empty corner."""
        if self.width == 1 or self.header[0]:
            return self.header[0] == "Unnamed: 0" and self.width > 1
        firsts = [row.cells[0] for row in self.rows]
        are_labels = len(set(firsts)) == len(firsts) and all(cell.isdigit() or not numerals.marks(cell) for cell in firsts)
        return all(self.header[1:]) and are_labels

    def _is_empty(self, column: int) -> bool:
        return not self.header[column] and not any(len(row.cells) > column and row.cells[column] for row in self.rows)

    def check_other_readings(self) -> None:
        """Two ways of saving pass for other data. The likelier cases are refused, and the rest get a note."""
        if not any(self.header):
            self._check_column_numbers()
            self._check_decimal_commas()
        for note in self.notes:
            warnings.warn(f"{self.name}: {note}", DataNote, stacklevel=4)

    def _check_column_numbers(self) -> None:
        top, *below = self.rows
        if not below or not _counts_from(0, top.cells):
            return
        remedy = "Put a line of column names above it if it is a point, or delete it."
        if self.width > 1 and all("." in cell for row in below for cell in row.cells):
            raise InputError(f"{self.name}: line {top.line} may be a point, or the column numbers that pandas writes. {remedy}")
        self.notes.append(f"line {top.line} was read as a point, but may be the column numbers that pandas writes. {remedy}")

    def _check_decimal_commas(self) -> None:
        if self.text.delimiter != "," or self.width != 2 or self.text.is_declared:
            return
        if not all("," in numerals.marks(",".join(row.cells)) for row in self.rows):
            return
        remedy = "Add a first line sep=; if the commas are decimal marks, or name both columns, as in x,y."
        for line, (whole, decimals) in self.rows:
            if re.match(r"0\d", decimals) or whole == "-0" or (len(self.above) == 1 and _is_name(self.above[0])):
                raise InputError(
                    f"{self.name}: line {line} looks like one number with a decimal comma, {whole},{decimals}. {remedy}"
                )
        self.notes.append(f"each line was read as two numbers, but may be one with a decimal comma. {remedy}")


def _first_rows(text: DelimitedText) -> list[TextRow]:
    rows: list[TextRow] = []
    count = 0
    for row in text.rows():
        rows.append(row)
        count += len(row.cells)
        if count > _FIRST_CELLS and len(rows) >= _LEAST_ROWS:
            break
    if text.delimiter == " " and len(rows) > 1:
        # Between spaces, an empty corner shows only as an indent.
        top, below = rows[:2]
        if len(top.cells) + 1 == len(below.cells) and text.indents.get(top.line, 0) > text.indents.get(below.line, 0):
            top.cells.insert(0, "")
    return rows


def _first_data_row(rows: list[TextRow]) -> int:
    """Titles and headers are skipped, but never a row that may be damaged data."""
    if not rows:
        return 0
    width = Counter(len(row.cells) for row in rows[-SAMPLED_LINES:][::-1]).most_common(1)[0][0]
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


def _is_numbered_header(cells: list[str], below: list[TextRow]) -> bool:
    """pandas writes an unnamed index, and columns 0, 1, ..., as `,0,1`."""
    numbered = len(cells) > 1 and not cells[0] and _counts_from(0, cells[1:])
    firsts = [row.cells[0] for row in below] if numbered else []
    # Otherwise it may be a row of numbers whose first is missing.
    return bool(firsts) and (_counts_from(0, firsts) or all(map(_is_name, firsts)))


def _counts_from(start: int, cells: list[str]) -> bool:
    return all(cell == str(number) for number, cell in enumerate(cells, start))


def _is_name(cell: str) -> bool:
    """A column's name, unlike a piece of a title, is one word."""
    return bool(re.fullmatch(r"[^\W\d]\S*", cell))
