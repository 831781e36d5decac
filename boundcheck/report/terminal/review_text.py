"""A review for a terminal: errors first, on lines that editors can follow, and the counts last."""

from __future__ import annotations

from rich.text import Text

from ...reviewing.findings import Finding, Kind, Use
from ...tex.items import Problem
from ..review_record import ReviewRecord
from .sheet import Sheet, styled

#: The findings that need no reason in a list.
_PLAIN = (Kind.PROVED, Kind.UNSUPPORTED)
_COLOURS = {Kind.ERROR: "bold red", Kind.CONDITIONAL: "yellow", Kind.PROVED: "green"}


def review_text(review: ReviewRecord, width: int, colour: bool, *, verbose: bool = False) -> str:
    """Without `verbose`, only the errors and the missing text are listed."""
    sheet, items = Sheet(width, colour), review._document.items
    for error in review.errors:
        _in_full(sheet, review, error)
        sheet.line()
    for item, _, finding in review._placed:
        if finding.finding == Kind.ERROR:
            continue
        if review._only:
            _in_full(sheet, review, finding)
        elif verbose or isinstance(items[item], Problem):
            sheet.line(_head(review, finding, finding.latex if finding.finding in _PLAIN else finding.reason))
    if str(sheet) and len(review.errors) < len(review.findings):
        sheet.line()
    for note in review.notes:
        sheet.paragraph(note, "Note: ")
    sheet.line(styled(review.summary, "bold"))
    return str(sheet).replace("\n\n\n", "\n\n")


def _head(review: ReviewRecord, finding: Finding, words: str) -> Text:
    place = " ".join(f"{review._path(finding.file)}:{finding.line}:".splitlines())
    kind = styled(f"{finding.finding}:", _COLOURS.get(finding.finding, ""))
    return Text(" ").join([styled(place, "bold"), kind, styled(" ".join(words.split()))])


def _in_full(sheet: Sheet, review: ReviewRecord, finding: Finding) -> None:
    sheet.line(_head(review, finding, finding.latex or finding.claim or finding.reason))
    witness = ", ".join(f"{finding.names.get(name, name)} = {value}" for name, value in (finding.witness or {}).items())
    fields = [("why", finding.reason if finding.latex or finding.claim else ""), ("witness", witness)]
    fields.append(("using", "; ".join(dict.fromkeys(_use(use, finding) for use in finding.uses))))
    if finding.repair:
        fields += [("repair", f"{finding.repair.change} Then it is proved:"), ("", finding.repair.latex)]
    for label, text in fields:
        if text:
            sheet.paragraph(text, styled(f"  {label:9}", "dim"))


def _use(use: Use, finding: Finding) -> str:
    if (use.file, use.line) == (finding.file, finding.line):
        return use.source or use.hypothesis
    return f"{use.source or use.hypothesis} ({'line ' if use.file == finding.file else f'{use.file}:'}{use.line})"
