"""A report for the terminal: a table for each paper or file, then the errata, the assumptions and what needs attention."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from rich.text import Text

from ...entries.runs.outcome import Result
from ...results import Status
from ...terms import Claim
from ..safe_text import STATUS_COLOURS
from ..wording import INFORMATIVE, TIGHTNESS, Digest, all_passed, by_entry, findings, made_explicit, witness_lines
from .sheet import GAP, NARROWEST, Cell, Sheet, formula, styled, width_of, widths_of

if TYPE_CHECKING:
    from ...entries.bound_statement import BoundStatement
    from ..tally import Tally

#: With less room than this beside its verdict, a claim goes on the next line.
ROOM_FOR_CLAIMS = 48
ROOM_FOR_TITLES = 30
MOST_CLAIM_ROWS = 60
_BOUND_COLUMNS = ("  bound", "source", "verdict", "tightness", "informative")


def report_text(report: Tally, width: int, colour: bool, *, brief: bool = False) -> str:
    """If `brief`, a bound whose results all passed gets one row, and so does each file when there are many claims in all."""
    sheet = Sheet(width, colour)
    groups = report.groups
    files = {title: results for title, results in groups.items() if all(result.declared.bound is None for result in results)}
    if brief and len(files) > 1 and sum(map(len, files.values())) > MOST_CLAIM_ROWS:
        _files_table(sheet, files)
        groups = {title: results for title, results in groups.items() if title not in files}
    for title, results in groups.items():
        if title:
            sheet.heading(title)
        if of_bounds := [result for result in results if result.declared.bound is not None]:
            _bounds_table(sheet, of_bounds, brief)
        if of_claims := [result for result in results if result.declared.bound is None]:
            if of_bounds:
                sheet.line()
            _claims_table(sheet, of_claims)
    if any(result.declared.bound and result.verdict.tightness is not None for result in report.results):
        sheet.line()
        sheet.paragraph(styled(f"{TIGHTNESS} {INFORMATIVE * ('informative' in str(sheet))}", "dim"))
    _errata(sheet, report)
    _assumed(sheet, report)
    _problems(sheet, report)
    sheet.line()
    sheet.paragraph(styled(report.summary, "bold" if report else "bold red"))
    return str(sheet)


def _bounds_table(sheet: Sheet, results: list[Result], by_bound: bool) -> None:
    rows = _bound_rows(results, by_bound, nested=False)
    if _least_width([row[:-1] for row in rows]) > sheet.width:
        rows = _bound_rows(results, by_bound, nested=True)
    if _least_width(rows) > sheet.width:
        rows = [row[:-1] for row in rows]
    used = [any(str(cell) for cell in column[1:]) for column in zip(*rows, strict=True)]
    rows[0] = [title if in_use else "" for title, in_use in zip(rows[0], used, strict=True)]
    sheet.table(rows, right=(3, 4), wrapping=(1,))


def _least_width(rows: list[Sequence[Cell]]) -> int:
    """With the sources wrapped."""
    return width_of(rows) - max(0, widths_of(rows)[1] - NARROWEST)


def _bound_rows(results: list[Result], by_bound: bool, nested: bool) -> list[Sequence[Cell]]:
    """Nested, a result stands under its bound with only the end of its name."""
    rows: list[Sequence[Cell]] = [_BOUND_COLUMNS]
    above = ""
    for name, own in by_entry(results).items():
        root = own[0].declared.bound.as_printed().name if own[0].declared.bound else name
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


def _files_table(sheet: Sheet, files: dict[str, list[Result]]) -> None:
    statuses = [
        status for status in Status if any(result.verdict.status == status for results in files.values() for result in results)
    ]
    rows: list[Sequence[Cell]] = [("  file", *statuses, "")]
    for group, results in files.items():
        path, _, title = group.partition(": ")
        gravest = max(results, key=lambda result: (bool(result.remark), result.is_erratum))
        counts = Counter(result.verdict.status for result in results)
        rows.append((_marked(path, gravest), *(styled(counts[each] or "", STATUS_COLOURS[each]) for each in statuses), title))
    if width_of([row[:-1] for row in rows]) + ROOM_FOR_TITLES > sheet.width:
        rows = [row[:-1] for row in rows]
    sheet.table(rows, right=range(1, len(statuses) + 1), wrapping=range(len(statuses) + 1, len(rows[0])))
    sheet.paragraph(styled("Name a file, or pass --verbose, for a row a step.", "dim"))


def _claims_table(sheet: Sheet, results: list[Result]) -> None:
    heads = [(_marked(result.name, result), _verdict(Digest.of([result]))) for result in results]
    name_width, verdict_width = widths_of(heads)
    claims = [result.verdict.claim for result in results]
    room = sheet.width - width_of(heads) - GAP
    for claim, (name, verdict) in zip(claims, heads, strict=True):
        text = _claim(claim)
        lead = Text.assemble(name, " " * (name_width - name.cell_len + GAP), verdict)
        if claim is None or _widest_part(claim) <= room and (room >= ROOM_FOR_CLAIMS or len(claim.text) <= room):
            sheet.paragraph(text, lead + " " * (verdict_width - verdict.cell_len + GAP))
        else:
            sheet.line(lead)
            sheet.paragraph(text, " " * 6)


def _claim(claim: Claim | None) -> Text:
    """Always with its conditions: without them a row could pass for a proof of something false."""
    return Text() if claim is None else formula(claim.text, claim.where)


def _widest_part(claim: Claim) -> int:
    """With the relation or the "where" before it."""
    return max(len(str(part)) for part in (*claim.sides, *claim.domain.conditions)) + len("where ")


def _marked(name: str, result: Result) -> Text:
    """The name, after the mark of the section that says more about it."""
    mark = styled("! ", "bold red") if result.remark else styled("* " if result.is_erratum else "  ", "bold")
    return Text.assemble(mark, styled(name))


def _verdict(digest: Digest) -> Text:
    return Text.assemble(styled(digest.standing, STATUS_COLOURS[digest.status]), styled(f" ({digest.evidence})", "dim"))


def statement(bound: BoundStatement, beside: BoundStatement | None = None) -> list[Cell]:
    """The quantity, then the relation and the formula, then the conditions. What `beside` has already said is left out."""
    new_quantity, new_domain = (
        beside is None or beside.quantity != bound.quantity,
        beside is None or beside.domain != bound.domain,
    )
    return [
        bound.quantity * new_quantity,
        formula(f"{bound.relation} {bound.formula}"),
        formula(f"where {bound.where}") if bound.where and new_domain else "",
    ]


def field(sheet: Sheet, label: str, lines: Sequence[Cell], indent: int = 4) -> None:
    """Lines that hang from one label."""
    for number, line in enumerate(line for line in lines if str(line)):
        sheet.paragraph(line, styled(f"{'':{indent}}{'' if number else label:<10}", "dim"))


def _title(sheet: Sheet, name: str, *details: str) -> None:
    sheet.line()
    sheet.paragraph(
        Text.assemble(styled(name, "bold"), styled("".join(f"   {part}" for part in details if part and part != name))), "  "
    )


def _errata(sheet: Sheet, report: Tally) -> None:
    if report.errata:
        sheet.heading("* Errata: declared to fail, and they do")
    for failures in report.errata:
        first = failures[0].declared
        _title(sheet, first.entry if first.bound or len(failures) > 1 else first.name, first.source)
        if first.bound is not None:
            printed = made_explicit(first.bound) or first.bound
            field(sheet, "printed", statement(printed))
            field(sheet, "explicit", [] if printed is first.bound else statement(first.bound, beside=printed)[:2])
        for failure in failures:
            if failure.verdict.claim is not None:
                step = failure.name.removeprefix(f"{first.entry}/") if len(failures) > 1 and not first.bound else ""
                field(sheet, "claim", [formula(f"{step and f'({step}) '}{failure.verdict.claim}")])
            field(sheet, "witness", witness_lines(failure))
        _repair(sheet, first.bound, report.repairs_of(failures[0]))
        field(sheet, "note", [first.note])


def _repair(sheet: Sheet, bound: BoundStatement | None, repairs: list[Result]) -> None:
    lines: list[Cell] = []
    if bound is not None and (repaired := bound.as_printed().repaired) is not None:
        lines = [*statement(repaired, beside=bound)]
    elif repairs:
        steps = [result for result in repairs if not result.name.endswith("/conclusion")]
        lines = [formula(result.verdict.claim or result.name) for result in steps]
    if repairs:
        lines.append(_verdict(Digest.of(repairs)))
    field(sheet, "repair", lines)


def _assumed(sheet: Sheet, report: Tally) -> None:
    if report.assumed:
        sheet.heading("Assumed: taken on trust, and not checked")
    for (name, source), steps in groupby(report.assumed, key=lambda step: (step.name, step.source)):
        sheet.paragraph(Text.assemble(styled(name), styled(source and f"   {source}", "dim")), "  ")
        for step in steps:
            sheet.paragraph(step.statement, "    - ")


def _problems(sheet: Sheet, report: Tally) -> None:
    if report.unread:
        sheet.heading("Could not be read")
    for unread in report.unread:
        if unread.unmarked:
            sheet.paragraph(_gist(unread.reason), f"  {unread.name} (unmarked)  ")
        else:
            _title(sheet, unread.name)
            sheet.paragraph(unread.reason, " " * 4)
    if report.needing_attention:
        sheet.heading("! Needs attention")
    for result in report.needing_attention:
        declared, verdict = result.declared, result.verdict
        _title(sheet, result.name, declared.source, declared.location)
        sheet.paragraph(styled(result.remark, "red"), " " * 4)
        field(sheet, "claim", statement(declared.bound) if declared.bound and not verdict.claim else [_claim(verdict.claim)])
        field(sheet, "verdict", [_verdict(Digest.of([result])), *findings(verdict)])


def _gist(reason: str) -> str:
    """An error's first line, with the text that its carets point at and their cause."""
    lines = reason.split("\n")
    carets = re.fullmatch(r" *(\^+) ?(.*)", lines[2]) if len(lines) > 2 else None
    if carets is None:
        return lines[0]
    return f"{lines[0]}: {lines[1][carets.start(1) : carets.end(1)]}" + (f" ({carets[2]})" if carets[2] else "")
