"""The rows of delimited text, read one at a time. Lines and columns are counted from 1 in messages, as editors do."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO

from ...terms import InputError
from . import numerals

MAX_COLUMNS = 1_000_000
SAMPLED_LINES = 50
#: In order of preference. A space stands for any run of spaces and tabs.
_DELIMITERS = "\t;|, "
_SAMPLED_CHARACTERS = 5000
_FIRST_LINES = 5000
_DECLARATION = re.compile(r'"?sep=([^"])"?[,;\t]*\n?')
_NO_COMMENT = re.compile(r"#([A-Z/0]+[!?]|N/A)")


class TextRow(NamedTuple):
    line: int
    cells: list[str]


class DelimitedText:
    """The first lines decide how the text is delimited. Each pass over it starts again from the top."""

    def __init__(self, text: TextIO, name: str) -> None:
        self.text, self.name = text, name
        first = [line[:_SAMPLED_CHARACTERS].rstrip("\n") for _, line in zip(range(_FIRST_LINES), self._lines(), strict=False)]
        declared = _DECLARATION.fullmatch(first[0]) if first else None
        self.is_declared = declared is not None
        hashed = [line.strip() for line in first if line.lstrip().startswith("#")]
        is_ruled_on_top = len(first) > 1 and set(first[0]) == {"#"} and not numerals.marks(numerals.tidy(first[1]))
        self._has_rules = is_ruled_on_top or any(re.match(r"#+\s", line) for line in hashed)
        sample = [line for line in first if re.search("[0-9]", line) and not line.lstrip().startswith("#")][-SAMPLED_LINES:]
        # The delimiter that leaves the largest share of cells as numbers. Titles are on top, so the later lines decide.
        self.delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda delimiter: _merit(sample, delimiter))
        self._has_columns = _merit(sample, self.delimiter)[1]
        #: By line number, for the first lines.
        self.indents = {number: len(line) - len(line.lstrip(" ")) for number, line in enumerate(first, 1)}

    def rows(self) -> Iterator[TextRow]:
        """The rows that are not blank, each without the empty cells at its end."""
        reader = csv.reader(self._without_comments(), delimiter=self.delimiter, skipinitialspace=True)
        line = 1
        try:
            for cells in reader:
                joined = "".join(cells)
                cells = list(map(str.strip if joined.isascii() and "'" not in joined else numerals.tidy, cells))
                while cells and not cells[-1]:
                    cells.pop()
                if cells:
                    yield TextRow(line, cells)
                line = reader.line_num + 1
        except csv.Error:
            raise InputError(f"{self.name}: line {line} has an unclosed quote or a very long cell. Mend that line.") from None

    def _lines(self) -> Iterable[str]:
        self.text.seek(0)
        for line in self.text:
            if "\0" in line:
                raise InputError(f"{self.name} is neither text nor a .npy file. Save the table as CSV, or with numpy.save.")
            yield line.replace("\ufeff", "").removesuffix("\x1a")

    def _without_comments(self) -> Iterator[str]:
        for number, line in enumerate(self._lines(), 1):
            if self.delimiter == " ":
                line = line.replace("\t", " ").strip() + "\n"
            if len(line) > MAX_COLUMNS and line.count(self.delimiter) - line.count(self.delimiter + " ") > MAX_COLUMNS:
                raise InputError(f"{self.name}: line {number} has over {MAX_COLUMNS:,} cells. Save the table with numpy.save.")
            is_skipped = (number == 1 and self.is_declared) or ("#" in line and self._is_comment(line.strip(" \n")))
            yield "\n" if is_skipped else line

    def _is_comment(self, line: str) -> bool:
        """A row that starts with a spreadsheet's #NV or #### is damaged data, and must not be passed over."""
        if not line.lstrip().startswith("#") or _NO_COMMENT.match(line.lstrip()):
            return False
        first, *rest = _cells(line[:_SAMPLED_CHARACTERS], self.delimiter)
        if not numerals.is_failed(first):
            return True
        if rest:
            return not all(numerals.marks(cell) or numerals.is_missing(cell) for cell in rest[:SAMPLED_LINES])
        is_a_rule = self._has_rules and not first.strip("#")
        return self._has_columns or is_a_rule


def _merit(sample: list[str], delimiter: str) -> tuple[float, bool]:
    """How well the delimiter leaves numbers, and whether it splits most lines."""
    rows = [_cells(line, delimiter) for line in sample]
    splits = 2 * sum(len(row) > 1 for row in rows) >= len(rows)
    shares = [sum(bool(numerals.marks(cell)) for cell in row) / max(1, sum(map(bool, row))) for row in rows]
    # Left whole, 1,5 would pass as one number. A text column costs less than a delimiter that is not there.
    return (sum(shares) if splits else sum(shares) / 4), splits


def _cells(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        line = line.replace("\t", " ").strip()
    return [numerals.tidy(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
