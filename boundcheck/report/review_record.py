"""The findings of a review, each with its place in the paper."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..entries.runs.locations import shown_path
from ..results.rendering import FORMAT
from ..reviewing.findings import Finding, Kind
from ..tex.items import Document
from .safe_text import counted

MEANINGS = {
    Kind.ERROR: "It is refuted, and there is evidence that no unread hypothesis would save it.",
    Kind.CONDITIONAL: "It is proved under a condition that was not found in the text.",
    Kind.UNSUPPORTED: "It does not follow from what was read. Most likely it rests on a citation or on prose.",
    Kind.OPEN: "It was read, and neither proved nor refuted.",
    Kind.PROVED: "The kernel proved it from the hypotheses that are listed.",
    Kind.DEFINITION: "It defines, assumes or states. It is no step.",
    Kind.UNREAD: "It could not be read.",
}


class Placed(NamedTuple):
    #: The index of its item in the document, and of its sign among that formula's tokens, or -1.
    item: int
    token: int
    finding: Finding


class Lines(NamedTuple):
    file: str
    first: int
    last: int

    def has(self, file: str, line: int) -> bool:
        return file == self.file and self.first <= line <= self.last


@dataclass(frozen=True, repr=False)
class ReviewRecord:
    _document: Document
    _placed: tuple[Placed, ...]
    #: The main file's folder, unless it is in an archive.
    _folder: Path | None = None
    _only: Lines | None = None
    #: How many relations an interruption left undecided.
    left: int = 0
    notes: tuple[str, ...] = ()

    @property
    def findings(self) -> list[Finding]:
        """In the paper's order."""
        return [placed.finding for placed in self._placed]

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.finding == Kind.ERROR]

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(finding.finding for finding in self.findings)
        return {kind.value: counts[kind] for kind in MEANINGS}

    @property
    def summary(self) -> str:
        each = [
            counted(count, kind) if kind in (Kind.ERROR, Kind.DEFINITION) else f"{count} {kind}"
            for kind, count in self.counts.items()
        ]
        stopped = f"Interrupted, with {counted(self.left, 'relation')} to go. " if self.left else ""
        return f"{stopped}{counted(len(self._placed), 'finding')}: {', '.join(each)}."

    @property
    def exit_code(self) -> int:
        return 1 if self.errors else 0

    def to_dict(self) -> dict[str, Any]:
        """Ready for JSON."""
        more = {"left": self.left, "notes": list(self.notes)}
        head = {"format": FORMAT, "main": self._document.main, "counts": self.counts}
        return head | {key: value for key, value in more.items() if value} | {"findings": [f.to_dict() for f in self.findings]}

    def _path(self, file: str) -> str:
        """As an editor that was started here would open it."""
        return file if self._folder is None else shown_path(os.path.normpath(self._folder / file))
