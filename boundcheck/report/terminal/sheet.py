"""Lines for a terminal of a given width. Nothing is cut off, and no text is read as markup."""

from __future__ import annotations

import io
import re
from collections.abc import Collection, Sequence

from rich.console import Console
from rich.text import Text

from ..safe_text import printable

GAP = 2
#: A column that would be narrower than this is not worth wrapping.
NARROWEST = 12
_OPERATORS = "<>=~+-"
_JOINT = re.compile(r"   where | (?:[<>]=?|[=!]=|[<>~]~) |(?<=,) ")
Cell = str | Text


def styled(text: object, style: str = "") -> Text:
    return Text(printable(str(text)), style)


class FormulaText(Text):
    """A line that breaks before a relation or between conditions, and inside a side only if that alone is too long."""


def formula(text: object, where: str = "") -> FormulaText:
    line = FormulaText(printable(str(text)))
    if where:
        line.append_text(styled(f"   where {where}", "dim"))
    return line


def _as_text(cell: Cell) -> Text:
    return cell if isinstance(cell, Text) else styled(cell)


def widths_of(rows: Sequence[Sequence[Cell]]) -> list[int]:
    return [max(_as_text(cell).cell_len for cell in column) for column in zip(*rows, strict=True)]


def width_of(rows: Sequence[Sequence[Cell]]) -> int:
    return sum(width + GAP for width in widths_of(rows) if width) - GAP


class Sheet:
    """Text that is being laid out; `str` gives it, with colour codes only if they were asked for."""

    def __init__(self, width: int, colour: bool) -> None:
        self.width = max(width, 40)
        self._out = io.StringIO()
        self._console = Console(
            file=self._out,
            width=self.width,
            force_terminal=colour,
            force_jupyter=False,
            color_system="standard" if colour else None,
        )

    def __str__(self) -> str:
        return self._out.getvalue().strip("\n")

    def line(self, text: Cell = "") -> None:
        line = _as_text(text).copy()
        line.rstrip()
        self._console.print(line, soft_wrap=True)

    def paragraph(self, text: Cell, lead: Cell = "") -> None:
        """Wrapped text that hangs from `lead`."""
        indent = _as_text(lead).cell_len
        for number, line in enumerate(self._wrapped(_as_text(text), self.width - indent)):
            self.line(Text.assemble(" " * indent if number else _as_text(lead), line))

    def heading(self, text: str) -> None:
        self.line()
        self.paragraph(styled(text, "bold"))

    def table(self, rows: Sequence[Sequence[Cell]], *, right: Collection[int] = (), wrapping: Sequence[int] = ()) -> None:
        """The first row names the columns. Those in `right` are flush right, and those in `wrapping` give way in turn."""
        titles, body = [str(title) for title in rows[0]], [[_as_text(cell) for cell in row] for row in rows[1:]]
        widths = widths_of(rows)
        excess = width_of(rows) - self.width
        if wrapping and excess > 0:
            # First, a title that is flush right may reach over the column before it.
            for at in (at for at in right if at < len(widths) and widths[at]):
                spare = max(0, min(widths[at] - widths_of(body)[at], widths[at - 1] - len(titles[at - 1]), excess))
                widths[at], excess = widths[at] - spare, excess - spare
            for at in wrapping:
                longest_word = max((len(word) for cells in body for word in cells[at].plain.split()), default=0)
                spare = max(0, min(widths[at] - max(NARROWEST, longest_word), excess))
                widths[at], excess = widths[at] - spare, excess - spare
        header, start = "", 0
        for at in (at for at, width in enumerate(widths) if width):
            header = header.ljust(start + (widths[at] - len(titles[at]) if at in right else 0)) + titles[at]
            start += widths[at] + GAP
        self.line(styled(header, "dim"))
        for cells in body:
            columns = [self._wrapped(cell, widths[at]) if at in wrapping else [cell] for at, cell in enumerate(cells)]
            for depth in range(max(map(len, columns))):
                parts = [column[depth] if depth < len(column) else Text() for column in columns]
                padded = [_padded(part, widths[at], at in right) for at, part in enumerate(parts) if widths[at]]
                self.line(Text(" " * GAP).join(padded))

    def _wrapped(self, text: Text, width: int) -> list[Text]:
        """Broken at spaces only, so that a number or a name stays whole. Carets stay under what they point at."""
        lines: list[Text] = []
        break_in = _break_in_formula if isinstance(text, FormulaText) else _break_in_prose
        for line in text.split("\n", allow_blank=True):
            line.rstrip()
            while line.cell_len > width and not line.plain.startswith("    "):
                cut = break_in(line.plain, max(width, NARROWEST))
                if cut < 1:
                    break
                lines.append(line[:cut])
                line = line[len(line) - len(line.plain[cut:].lstrip()) :]
            lines.append(line)
        for line in lines:
            line.rstrip()
        return lines


def _break_in_formula(line: str, width: int) -> int:
    """Before the conditions if they start in time; else at the last joint that fits."""
    if 0 < (conditions := line.find("   where ")) <= width:
        return conditions
    joints = [joint.start() for joint in _JOINT.finditer(line, 1) if _depth(line[: joint.start()]) == 0]
    commas = [at for at in joints if line[at - 1] == ","]
    if conditions < 0 and (commas or line.startswith("where ")):  # A condition stays whole.
        joints = commas
    return max((at for at in joints if at <= width), default=0) or _break_in_prose(line, width)


def _depth(text: str) -> int:
    return sum((character in "([") - (character in ")]") for character in text)


def _break_in_prose(line: str, width: int) -> int:
    """At a late space, best outside brackets and away from operators."""

    def awkwardness(at: int) -> tuple[int, ...]:
        return line[at - 1] in _OPERATORS, _depth(line[:at]), line[at + 1] in _OPERATORS, -at

    spaces = [at for at in range(1, min(width + 1, len(line))) if line[at] == " "]
    late = [at for at in spaces if at > 0.6 * width]
    return min(late, key=awkwardness) if late else spaces[-1] if spaces else line.find(" ", 1)


def _padded(text: Text, width: int, flush_right: bool) -> Text:
    padding = " " * (width - text.cell_len)
    return Text.assemble(padding, text) if flush_right else Text.assemble(text, padding)
