"""The results of one run of `verify`, counted and grouped."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..entries.runs.outcome import Assumption, Outcome, Result, Unread, worst
from ..results import Status, Verdict
from ..results.rendering import FORMAT
from .safe_text import counted


@dataclass(frozen=True, repr=False)
class Tally:
    """Every result beside what was declared of it, the steps taken on trust, and what could not be read.

    It is true if all is as declared. `report[name]` is one result's verdict.
    """

    results: tuple[Result, ...]
    assumed: tuple[Assumption, ...] = ()
    unread: tuple[Unread, ...] = ()
    seed: int = 0

    @property
    def exit_code(self) -> int:
        """What `boundcheck verify` exits with."""
        outcomes = {result.outcome for result in self.results}
        if any(not unread.unmarked for unread in self.unread) or not self.results:
            outcomes.add(Outcome.BAD_INPUT)
        return int(worst(outcomes))

    def __bool__(self) -> bool:
        return self.exit_code == 0

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __getitem__(self, name: str) -> Verdict:
        for result in self.results:
            if result.name == name:
                return result.verdict
        raise KeyError(name)

    @property
    def groups(self) -> dict[str, list[Result]]:
        """The results by paper or file."""
        groups: dict[str, list[Result]] = {}
        for result in self.results:
            groups.setdefault(result.declared.group, []).append(result)
        return groups

    @property
    def errata(self) -> list[list[Result]]:
        """The declared failures that still fail, those of one bound or lemma together."""
        errata: dict[tuple[str, str], list[Result]] = {}
        for result in self.results:
            if result.is_erratum:
                errata.setdefault((result.declared.group, result.declared.entry), []).append(result)
        return list(errata.values())

    @property
    def needing_attention(self) -> list[Result]:
        return [result for result in self.results if result.remark]

    def repairs_of(self, erratum: Result) -> list[Result]:
        declared = erratum.declared
        repaired = declared.entry if declared.bound is None else declared.bound.as_printed().name
        return [result for result in self.groups[declared.group] if result.declared.repairs == repaired]

    @property
    def summary(self) -> str:
        """The counts, and whether all is as declared."""
        counts = Counter(result.verdict.status for result in self.results)
        by_status = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
        sentences = [f"{counted(len(self.results), 'result')}: {by_status}." if self.results else "Nothing to verify."]
        if self.assumed:
            sentences.append(f"{counted(len(self.assumed), 'step')} assumed.")
        if self.unread:
            sentences.append(f"{len(self.unread)} could not be read.")
        unmet = sum(result.outcome != Outcome.MET for result in self.results)
        doubted = len(self.needing_attention) - unmet
        if doubted:
            sentences.append(f"{counted(doubted, 'unmarked step')} may only lack a condition.")
        if unmet:
            sentences.append(f"{unmet} NOT as declared.")
        elif self and not doubted:
            sentences.append("All as declared.")
        return " ".join(sentences)

    def to_dict(self) -> dict[str, Any]:
        """What `verify --json` prints."""
        counts = Counter(str(result.verdict.status) for result in self.results)
        return {
            "format": FORMAT,
            "ok": bool(self),
            "exit_code": self.exit_code,
            "seed": self.seed,
            "counts": dict(counts),
            "results": [result.to_dict() for result in self.results],
            "assumed": [step.to_dict() for step in self.assumed],
            "unread": [unread.to_dict() for unread in self.unread],
        }
