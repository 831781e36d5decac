"""A report for the terminal: a table for each paper or file, then the errata, the assumptions and what needs attention."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from ..entries.outcome import Result
from .layout import GAP, Cell, Sheet, styled, width_of, widths_of
from .text import STATUS_COLOURS
from .wording import INFORMATIVE, TIGHTNESS, Digest, all_passed, by_entry, findings, witness_lines

if TYPE_CHECKING:
    from ..entries.bound import Bound
    from .report import Report

#: With less room than this beside its verdict, a claim goes on the next line.
ROOM_FOR_CLAIMS = 48
_BOUND_COLUMNS = ("  bound", "source", "verdict", "tightness", "informative")


def report_text(report: Report, width: int, colour: bool, *, by_bound: bool = False) -> str:
    """With `by_bound`, a bound whose results all passed gets one row."""
    sheet = Sheet(width, colour)
    for title, results in report.groups.items():
        if title:
            sheet.heading(title)
        if of_bounds := [result for result in results if result.declared.bound is not None]:
            _bounds_table(sheet, of_bounds, by_bound)
        if of_claims := [result for result in results if result.declared.bound is None]:
            if of_bounds:
                sheet.line()
            _claims_table(sheet, of_claims)
    if any(result.declared.bound and result.verdict.tightness is not None for result in report.results):
        sheet.line()
        sheet.paragraph(styled(f"{TIGHTNESS} {INFORMATIVE * (width >= 100)}", "dim"))
    _errata(sheet, report)
    _assumed(sheet, report)
    _problems(sheet, report)
    sheet.line()
    sheet.paragraph(styled(report.summary, "bold" if report else "bold red"))
    return str(sheet)


def _bounds_table(sheet: Sheet, results: list[Result], by_bound: bool) -> None:
    rows = _bound_rows(results, by_bound, nested=by_bound)
    if width_of([row[:-1] for row in rows]) > sheet.width:
        rows = _bound_rows(results, by_bound, nested=True)
    if width_of(rows) > sheet.width and sheet.width < 100:
        rows = [row[:-1] for row in rows]
    used = [any(str(cell) for cell in column[1:]) for column in zip(*rows, strict=True)]
    rows[0] = [title if in_use else "" for title, in_use in zip(rows[0], used, strict=True)]
    sheet.table(rows, right=(3, 4), wrapping=1)


def _bound_rows(results: list[Result], by_bound: bool, nested: bool) -> list[Sequence[Cell]]:
    """Nested, a result stands under its bound with only the end of its name."""
    rows: list[Sequence[Cell]] = [_BOUND_COLUMNS]
    above = ""
    for name, own in by_entry(results).items():
        root = name.removesuffix("/explicit").removesuffix("/repaired").removesuffix("/explicit")
        source = own[0].declared.source if root != above else ""
        parts = [(name, own)] if by_bound and all_passed(own) else [(result.name, [result]) for result in own]
        if nested and root != above and parts[0][0] != root:
            rows.append((f"  {root}", source, "", "", ""))
            source = ""
        for label, stood_for in parts:
            digest = Digest.of(stood_for)
            shown = f"  {label.removeprefix(root)}" if nested and label != root else label
            rows.append((_marked(shown, stood_for[0]), source, _verdict(digest), digest.tightness_text, digest.informative_text))
            source = ""
        above = root
    return rows


def _claims_table(sheet: Sheet, results: list[Result]) -> None:
    heads = [(_marked(result.name, result), _verdict(Digest.of([result]))) for result in results]
    name_width, verdict_width = widths_of(heads)
    beside = sheet.width - width_of(heads) - GAP
    stated = None
    for result, (name, verdict) in zip(results, heads, strict=True):
        claim = result.verdict.claim
        text = Text() if claim is None else styled(claim.text)
        if claim is not None and claim.where and stated != (result.declared.entry, claim.where):
            text += styled(f"   where {claim.where}", "dim")
            stated = result.declared.entry, claim.where
        lead = Text.assemble(
            name, " " * (name_width - name.cell_len + GAP), verdict, " " * (verdict_width - verdict.cell_len + GAP)
        )
        if beside >= min(ROOM_FOR_CLAIMS, text.cell_len):
            sheet.paragraph(text, lead)
        else:
            sheet.line(lead)
            sheet.paragraph(text, " " * 6)


def _marked(name: str, result: Result) -> Text:
    """The name, after the mark of the section that says more about it."""
    mark = styled("! ", "bold red") if result.remark else styled("* " if result.is_erratum else "  ", "bold")
    return Text.assemble(mark, styled(name))


def _verdict(digest: Digest) -> Text:
    return Text.assemble(styled(digest.status, STATUS_COLOURS[digest.status]), styled(f" ({digest.evidence})", "dim"))


def statement(bound: Bound) -> str:
    return f"{bound.quantity or 'the quantity'} {bound.relation} {bound.formula}"


def field(sheet: Sheet, label: str, lines: Sequence[Cell], indent: int = 4) -> None:
    """Lines that hang from one label."""
    for number, line in enumerate(line for line in lines if str(line)):
        sheet.paragraph(line, styled(f"{'':{indent}}{'' if number else label:<10}", "dim"))


def _title(sheet: Sheet, name: str, *details: str) -> None:
    sheet.line()
    sheet.paragraph(
        Text.assemble(styled(name, "bold"), styled("".join(f"   {part}" for part in details if part and part != name))), "  "
    )


def _errata(sheet: Sheet, report: Report) -> None:
    if report.errata:
        sheet.heading("* Errata: declared to fail, and they do")
    for failures in report.errata:
        first = failures[0].declared
        _title(sheet, first.entry if first.bound or len(failures) > 1 else first.name, first.source)
        if first.bound is not None:
            field(sheet, "printed", [statement(first.bound)])
        for failure in failures:
            if failure.verdict.claim is not None:
                step = failure.name.removeprefix(f"{first.entry}/") if len(failures) > 1 and not first.bound else ""
                field(sheet, "claim" if first.bound else "printed", [f"{step and f'({step}) '}{failure.verdict.claim}"])
            field(sheet, "witness", witness_lines(failure))
        _repair(sheet, first.bound, report.repairs_of(failures[0]))
        field(sheet, "note", [first.note])


def _repair(sheet: Sheet, bound: Bound | None, repairs: list[Result]) -> None:
    lines: list[Cell] = []
    if bound is not None and (repaired := bound.repaired) is not None:
        text = repaired.formula if repaired.quantity == bound.quantity else statement(repaired)
        lines = [text + f"   where {repaired.where}" * (repaired.where != bound.where)]
    elif repairs:
        steps = [result for result in repairs if not result.name.endswith("/conclusion")]
        lines = [str(result.verdict.claim or result.name) for result in steps]
    if repairs:
        lines.append(_verdict(Digest.of(repairs)))
    field(sheet, "repair", lines)


def _assumed(sheet: Sheet, report: Report) -> None:
    if report.assumed:
        sheet.heading("Assumed: taken on trust, and not checked")
    for step in report.assumed:
        sheet.paragraph(Text.assemble(styled(step.name), styled(step.source and f"   {step.source}", "dim")), "  ")
        sheet.paragraph(step.statement, " " * 6)


def _problems(sheet: Sheet, report: Report) -> None:
    if report.unread:
        sheet.heading("Could not be read")
    for unread in report.unread:
        _title(sheet, unread.name, "(unmarked)" * unread.unmarked)
        sheet.paragraph(unread.reason, " " * 4)
    if report.needing_attention:
        sheet.heading("! Needs attention")
    for result in report.needing_attention:
        declared, verdict = result.declared, result.verdict
        _title(sheet, result.name, declared.source, declared.location)
        sheet.paragraph(styled(result.remark, "red"), " " * 4)
        field(sheet, "claim", [str(verdict.claim or "") or (statement(declared.bound) if declared.bound else "")])
        field(sheet, "verdict", [_verdict(Digest.of([result])), *findings(verdict)])
