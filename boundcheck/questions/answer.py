"""What the answers to all questions share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..results import Evidence, Status, Verdict
from ..results.rendering import FORMAT, block, html_block, jsonable
from ..terms import Claim


@dataclass(frozen=True, repr=False, kw_only=True)
class Answer:
    """`status` is proved if the whole answer is, refuted if it is proved that there is none, and else tested or unknown."""

    status: Status
    claim: Claim
    evidence: Evidence = Evidence.RIGOROUS
    out_of_time: bool = False
    #: Further verdicts that the answer rests on, each with its certificate or its witness.
    support: tuple[Verdict, ...] = ()
    #: What the answer says beyond its verdicts. The kernel's signs and limits showed it, but it cannot be replayed.
    uncertified: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints. Exact numbers are text in the plain language."""
        head = {"format": FORMAT, "status": self.status, "evidence": self.evidence, **self.claim.to_dict()}
        head |= {"reason": " ".join(filter(None, self._lines())), "out_of_time": self.out_of_time}
        grounds = {"support": [verdict.to_dict() for verdict in self.support], "uncertified": list(self.uncertified)}
        return jsonable(head) | self._fields() | grounds

    def __repr__(self) -> str:
        return block(self.status, self.evidence, self._title(), self._all_lines())

    def _repr_html_(self) -> str:
        return html_block(self.status, self.evidence, self._title(), self._all_lines())

    def _title(self) -> str:
        return str(self.claim)

    def _all_lines(self) -> list[str]:
        late = ["The time budget ran out, so a larger budget may decide more."] if self.out_of_time else []
        gaps = [f"There is no certificate {gap}: that was worked out in exact arithmetic." for gap in self.uncertified]
        return [*self._lines(), *gaps, *late, *(f"Note: {note.rstrip('.')}." for note in self.claim.notes)]

    def _lines(self) -> list[str]:
        raise NotImplementedError

    def _fields(self) -> dict[str, Any]:
        raise NotImplementedError
