"""The answer to "how far can this be believed?"."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..terms import Claim, Term
from .status import Evidence, Status


@dataclass(frozen=True, repr=False)
class Verdict:
    """A status, the evidence that it rests on, and what shows it."""

    status: Status
    evidence: Evidence
    claim: Claim | None = None
    #: What was checked, in words, when it is not a Claim: a function, a property, a point set.
    subject: str = ""
    #: Why, in a sentence or two.
    reason: str = ""
    #: The failing point or instance: exact Terms for a claim, the function's own arguments for a test.
    point: dict[str, Any] | None = None
    #: Both sides' values at `point`, as text.
    values: tuple[str, str] | None = None
    subterm: Term | None = None
    certificate: dict[str, Any] | None = None
    #: The proof in words, a line a step.
    proof: tuple[str, ...] = ()
    rate_constant: Term | None = None
    rate_escape: dict[str, Term] | None = None
    cases: int | None = None
    informative: int | None = None
    tightness: float | None = None
    tightest: dict[str, Any] | None = None
    #: The parts that stayed unproved.
    open: tuple[str, ...] = ()
    error_probability: float | None = None
    seed: int | None = None
    out_of_time: bool = False
    notes: tuple[str, ...] = ()
    #: Further JSON-ready fields for `to_dict`.
    details: dict[str, Any] = field(default_factory=dict)

    @property
    def survived(self) -> bool:
        return self.status in (Status.PROVED, Status.TESTED)

    @property
    def witness(self) -> dict[str, Any] | None:
        return self.point

    def __repr__(self) -> str:
        return f"{self.status} ({self.evidence})   {self.claim or self.subject}\n  {self.reason}"
