"""The catalogue, one bound, and a table of its values, for the terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rich.text import Text

from ...entries.theorem import Theorem
from ...results import Status
from .foundations import foundations
from .report_tables import field, statement
from .sheet import Cell, Sheet, formula, styled, width_of

if TYPE_CHECKING:
    from ...entries.bound import Bound
    from ..sweep_rows import SweepRows
    from ..tally import Tally

MOST_REMARKS = 10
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
        sheet.table(rows, wrapping=(1, len(rows[0]) - 1))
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
    tests: dict[str, str] = {}  # a repair inherits its bound's properties, which need describing only once
    for name, each in bound.properties().items():
        tests.setdefault(each.description, name.removeprefix(f"{bound.name}/"))
    fields.append(("tests", [f"{label}: {description}" for description, label in tests.items() if description]))
    for label, lines in fields:
        field(sheet, label, lines, indent=2)
    for theorem in (each for each in bound.properties().values() if isinstance(each, Theorem)):
        field(sheet, "theorem", [theorem.name, formula(theorem.claim.text, theorem.claim.where)], indent=2)
        for number, line in enumerate(foundations(theorem)):
            sheet.line(Text.assemble(styled(f"  {'' if number else 'rests on':<10}", "dim"), styled(line)))
    return str(sheet)


def support_dict(report: Tally) -> dict[str, Any]:
    """The results behind a bound, and their names by status."""
    document = report.to_dict()
    names = {str(status): [result.name for result in report if result.verdict.status == status] for status in Status}
    return {key: document[key] for key in ("results", "assumed")} | names


def sweep_text(table: SweepRows, width: int, colour: bool) -> str:
    sheet = Sheet(width, colour)
    if len(table.rows) == 1:
        row = table.rows[0]
        sheet.line(styled(row["value"] or row["exact"], "bold"))
        exact = [f"Exactly {row['exact']}."] if row["value"] not in (None, row["exact"]) and len(row["exact"]) <= 200 else []
        for remark in exact + row["notes"]:
            sheet.paragraph(remark, "  ")
        return str(sheet)
    header, *cells = table.cells()
    flags = [_flags(row) for row in table.rows]
    body: list[Sequence[Cell]] = [[*line, styled(flag, "yellow")] for line, flag in zip(cells, flags, strict=True)]
    sheet.table([[*header, "remarks" * any(flags)], *body], right=range(len(header) - 1))
    for note in _shared_notes(table):
        sheet.paragraph(note)
    return str(sheet)


def sweep_remarks(table: SweepRows) -> list[str]:
    """What CSV has no place for: the notes that every row has, then the first few rows' own."""
    shared = _shared_notes(table)
    varying = [at for at, values in enumerate(zip(*table.labels, strict=True)) if len(set(values)) > 1]
    own = [
        f"{', '.join(f'{table.columns[at]}={labels[at]}' for at in varying)}: {_flags(row)}"
        for labels, row in zip(table.labels, table.rows, strict=True)
        if row["notes"] != shared
    ]
    if len(own) > MOST_REMARKS:
        own[MOST_REMARKS - 1 :] = [f"... and {len(own) - MOST_REMARKS + 1} more rows. Without --csv the table has them all."]
    return shared + own


def _shared_notes(table: SweepRows) -> list[str]:
    return [note for note in table.rows[0]["notes"] if all(note in row["notes"] for row in table.rows)]


def _flags(row: Mapping[str, Any]) -> str:
    """A row's notes in a few words."""
    flags = ["a limit" * bool(row["limits"]), "no better than trivial" * (row["beats_trivial"] is False)]
    if row["standing"] == "false":
        flags.append("false as printed, " + ("at these values" if row["false_here"] else "in general"))
        flags.append(f"repaired: {row['repaired']['value'] or row['repaired']['exact']}" if row["repaired"] else "")
    return "; ".join(filter(None, flags))
