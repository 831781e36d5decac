"""The verdicts on a derivation."""

from __future__ import annotations

import html
from dataclasses import dataclass, replace
from typing import Any

from .latex_proofs import PACKAGES
from .rendering import FORMAT, block
from .status import Evidence, Status, weakest
from .verdict import Verdict

#: From the worst to the best.
_ORDER = (Status.REFUTED, Status.UNDEFINED, Status.VACUOUS, Status.UNKNOWN, Status.TESTED, Status.PROVED)


@dataclass(frozen=True, repr=False)
class Chain:
    """A verdict for each step, and one for the conclusion: the first side against the last, checked on its own.

    Like a Verdict, it is true if everything is proved and false if something fails; otherwise `bool` raises.
    """

    steps: tuple[Verdict, ...]
    conclusion: Verdict
    #: Each step's line in the text, or its entry's number in the list.
    lines: tuple[int, ...]

    @property
    def status(self) -> Status:
        """The worst among the steps and the conclusion."""
        return min((verdict.status for verdict in (*self.steps, self.conclusion)), key=_ORDER.index)

    @property
    def evidence(self) -> Evidence:
        return weakest(*(verdict.evidence for verdict in (*self.steps, self.conclusion)))

    @property
    def survived(self) -> bool:
        """Whether every step and the conclusion are proved, or tested without a failure."""
        return self.status in (Status.PROVED, Status.TESTED)

    def __bool__(self) -> bool:
        if self.status in (Status.TESTED, Status.UNKNOWN):
            raise TypeError(
                f"this chain is {self.status}, which is neither true nor false. Use `.survived` to accept tests.\n{self}"
            )
        return self.status == Status.PROVED

    def to_dict(self) -> dict[str, Any]:
        steps = [verdict.to_dict() | {"line": line} for verdict, line in zip(self.steps, self.lines, strict=True)]
        head = {"format": FORMAT, "status": str(self.status), "evidence": str(self.evidence), "summary": self._summary()}
        return head | {"steps": steps, "conclusion": self.conclusion.to_dict()}

    def explain(self, *, latex: bool = False) -> str:
        """Every verdict in full, with its proof. With `latex`, as LaTeX to paste into a paper."""
        if latex:
            parts = [verdict.explain(latex=True).removeprefix(PACKAGES).strip() for verdict in self._titled(brief=False)]
            return f"{PACKAGES}\n" + "\n\n\\medskip\n".join(parts)
        return "\n".join([self._summary(), *(verdict.explain() for verdict in self._titled(brief=False))])

    def __repr__(self) -> str:
        notes = [f"Note: {note}." for note in self._shared_notes()]
        return "\n".join([block(self.status, self.evidence, self._summary(), notes), *map(repr, self._titled(brief=True))])

    def _repr_html_(self) -> str:
        notes = "".join(f"<div>Note: {html.escape(note)}.</div>" for note in self._shared_notes())
        rows = "".join(f'<div style="margin:0.4em 0">{verdict._repr_html_()}</div>' for verdict in self._titled(brief=True))
        return f'<div class="tex2jax_ignore mathjax_ignore"><b>{html.escape(self._summary())}</b>{notes}{rows}</div>'

    def _shared_notes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(note for verdict in self.steps if verdict.claim for note in verdict.claim.notes))

    def _titled(self, *, brief: bool) -> list[Verdict]:
        titles = [f"step {number}, line {line}:" for number, line in enumerate(self.lines, 1)] + ["conclusion:"]
        verdicts = [
            replace(verdict, subject=title) for verdict, title in zip((*self.steps, self.conclusion), titles, strict=True)
        ]
        if not brief:
            return verdicts
        return [replace(verdict, proof=(), claim=verdict.claim and replace(verdict.claim, notes=())) for verdict in verdicts]

    def _summary(self) -> str:
        failed = [number for number, verdict in enumerate(self.steps, 1) if verdict.status in _ORDER[:3]]
        proved = sum(verdict.status == Status.PROVED for verdict in self.steps)
        ending = f"the conclusion is {self.conclusion.status}"
        if not failed:
            return f"{proved} of {len(self.steps)} step{'s' * (len(self.steps) != 1)} proved; {ending}."
        places = ", ".join(f"{number} (line {self.lines[number - 1]})" for number in failed)
        start = f"Step {places} fails" if len(failed) == 1 else f"Steps {places} fail"
        return f"{start}; {ending}{' all the same' * self.conclusion.survived}."
