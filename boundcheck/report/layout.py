"""Lines for a terminal of a given width. Nothing is cut off, and no text is read as markup."""

from __future__ import annotations

import io
from collections.abc import Collection, Sequence

from rich.console import Console
from rich.text import Text

from .text import printable

GAP = 2
#: A column that would be narrower than this is not worth wrapping.
NARROWEST = 12
Cell = str | Text


def styled(text: object, style: str = "") -> Text:
    return Text(printable(str(text)).expandtabs(4), style)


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

    def table(self, rows: Sequence[Sequence[Cell]], *, right: Collection[int] = (), wrapping: int | None = None) -> None:
        """The first row names the columns. Those in `right` are flush right, and `wrapping` gives way if room is short."""
        widths = widths_of(rows)
        if wrapping is not None and (excess := width_of(rows) - self.width) > 0:
            widths[wrapping] = max(min(NARROWEST, widths[wrapping]), widths[wrapping] - excess)
        for number, row in enumerate(rows):
            cells = [_as_text(cell) if number else styled(cell, "dim") for cell in row]
            columns = [self._wrapped(cell, widths[at]) if at == wrapping else [cell] for at, cell in enumerate(cells)]
            for depth in range(max(map(len, columns))):
                parts = [column[depth] if depth < len(column) else Text() for column in columns]
                padded = [_padded(part, widths[at], at in right) for at, part in enumerate(parts) if widths[at]]
                self.line(Text(" " * GAP).join(padded))

    def _wrapped(self, text: Text, width: int) -> list[Text]:
        """Broken at spaces only, so that a number or a name stays whole. Carets stay under what they point at."""
        lines: list[Text] = []
        for line in text.split("\n", allow_blank=True):
            while line.cell_len > width and not line.plain.startswith("    "):
                cut = max(line.plain.rfind(" ", 1, max(width, NARROWEST) + 1), 0) or line.plain.find(" ", 1)
                if cut < 1:
                    break
                lines.append(line[:cut])
                line = line[len(line) - len(line.plain[cut:].lstrip()) :]
            lines.append(line)
        for line in lines:
            line.rstrip()
        return lines


def _padded(text: Text, width: int, flush_right: bool) -> Text:
    padding = " " * (width - text.cell_len)
    return Text.assemble(padding, text) if flush_right else Text.assemble(text, padding)
