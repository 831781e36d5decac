"""The catalogue, one bound, and a table of its values, for the terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rich.text import Text

from ..results import Status
from .layout import Cell, Sheet, styled, width_of
from .tables import field, statement

if TYPE_CHECKING:
    from ..entries.bound import Bound
    from .report import Report
    from .sweeps import Sweep

_STANDINGS = {"holds": ("holds", "green"), "false": ("false as printed", "red"), "unproved": ("unproved in its source", "yellow")}


def catalogue_text(papers: Mapping[str, Sequence[Bound]], width: int, colour: bool) -> str:
    sheet = Sheet(width, colour)
    for title, bounds in papers.items():
        sheet.heading(title)
        rows: list[Sequence[Cell]] = [("  bound", "source", "side", "standing", "parameters")]
        for bound in bounds:
            standing = styled(bound.standing, _STANDINGS[bound.standing][1])
            rows.append((f"  {bound.name}", bound.source, bound.side, standing, " ".join(bound.parameters)))
        if width_of(rows) > sheet.width:
            rows = [(*row[:2], *row[3:]) for row in rows]
        sheet.table(rows, wrapping=1)
    sheet.line()
    sheet.paragraph(styled("`boundcheck show NAME` states a bound, and says what is proved for it.", "dim"))
    return str(sheet)


def bound_text(bound: Bound, width: int, colour: bool) -> str:
    sheet = Sheet(width, colour)
    sheet.paragraph(Text.assemble(styled(bound.name, "bold"), styled(f"   {bound.source}")))
    fields: list[tuple[str, Sequence[Cell]]] = [
        ("states", statement(bound)),
        ("trivial", [] if bound.trivial_term is None else [str(bound.trivial_term)]),
        ("standing", [styled(*_STANDINGS[bound.standing]), bound.note]),
    ]
    for label, variant in (("explicit", bound.explicit), ("repaired", bound.repaired)):
        if variant is not None:
            fields.append((label, [*statement(variant, beside=bound), variant.note]))
    properties = bound.properties().items()
    fields.append(
        ("tests", [f"{name.removeprefix(bound.name)}: {each.description}" for name, each in properties if each.description])
    )
    for label, lines in fields:
        field(sheet, label, lines, indent=2)
    return str(sheet)


def support_dict(report: Report) -> dict[str, Any]:
    """The results behind a bound, and their names by status."""
    document = report.to_dict()
    names = {str(status): [result.name for result in report if result.verdict.status == status] for status in Status}
    return {key: document[key] for key in ("results", "assumed")} | names


def sweep_text(table: Sweep, width: int, colour: bool) -> str:
    sheet = Sheet(width, colour)
    if len(table.rows) == 1:
        row = table.rows[0]
        sheet.line(styled(row["value"] or row["exact"], "bold"))
        if row["value"] not in (None, row["exact"]) and len(row["exact"]) <= 200:
            sheet.paragraph(f"Exactly {row['exact']}.", "  ")
    else:
        cells = table.cells()
        sheet.table(cells, right=range(len(cells[0]) - 1))
    for remark in sweep_remarks(table):
        sheet.paragraph(remark, "  " * (len(table.rows) == 1))
    return str(sheet)


def sweep_remarks(table: Sweep) -> list[str]:
    """Each row's notes after the values that set it apart. A note that every row has is said once."""
    shared = [note for note in table.rows[0]["notes"] if all(note in row["notes"] for row in table.rows)]
    varying = [at for at, values in enumerate(zip(*table.labels, strict=True)) if len(set(values)) > 1]
    remarks = list(shared)
    for labels, row in zip(table.labels, table.rows, strict=True):
        if own := [note for note in row["notes"] if note not in shared]:
            remarks.append(f"{', '.join(f'{table.columns[at]}={labels[at]}' for at in varying)}: {' '.join(own)}")
    return remarks
