"""What was declared of a result, and whether its verdict meets that."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from ...results import Status, Verdict
from ...terms import Claim
from ..bound_statement import BoundStatement

FAILURES = (Status.REFUTED, Status.UNDEFINED, Status.VACUOUS)


class Outcome(IntEnum):
    """How a result stands against its declaration. The values are the exit codes."""

    MET = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3
    FAULT = 4


def worst(outcomes: set[Outcome]) -> Outcome:
    """A fault comes first, then a failure: that is certain, whatever else could not be read or decided."""
    gravest_first = (Outcome.FAULT, Outcome.FAILED, Outcome.BAD_INPUT, Outcome.UNDECIDED)
    return next((outcome for outcome in gravest_first if outcome in outcomes), Outcome.MET)


def outcome_of(status: Status) -> Outcome:
    """The outcome where a proof was asked for."""
    return Outcome.MET if status == Status.PROVED else Outcome.FAILED if status in FAILURES else Outcome.UNDECIDED


@dataclass(frozen=True)
class Declared:
    """A result before it is run: its name, what is expected of it, and where it comes from."""

    name: str
    expected: Status = Status.PROVED
    #: The heading that it is reported under: a paper, or a file.
    group: str = ""
    source: str = ""
    #: file:line
    location: str = ""
    note: str = ""
    #: The name of the bound or lemma that it belongs to, and of the one that this repairs.
    entry: str = ""
    repairs: str = ""
    #: The bound that it tests.
    bound: BoundStatement | None = None
    #: The claim that it checks, if that is all it does.
    claim: Claim | None = None
    #: `expected` was declared of a whole chain: some step fails, and the others hold.
    fails_somewhere: bool = False
    #: An erratum in a document, where the comment does not say in which way the step fails.
    any_failure: bool = False
    #: A display with no comment. Its conditions are not known, so its verdict fails nothing.
    unmarked: bool = False
    #: It puts an assumed lemma to the refuter, so no proof is asked for. If `quiet`, it is reported only if it fails.
    screens: bool = False
    quiet: bool = False
    #: It is the theorem of its bound, on the whole domain.
    is_theorem: bool = False


@dataclass(frozen=True)
class Result:
    """A verdict beside what was declared of it."""

    declared: Declared
    verdict: Verdict
    require_proof: bool = False
    #: Set when the run gave an error instead of a verdict: BAD_INPUT or FAULT.
    error: Outcome | None = None

    @property
    def name(self) -> str:
        return self.declared.name

    @property
    def outcome(self) -> Outcome:
        status, expected = self.verdict.status, self.declared.expected
        if self.error is Outcome.FAULT:
            return self.error
        if self.declared.unmarked:
            return Outcome.MET
        if self.error is not None:
            return self.error
        if status == Status.UNKNOWN:
            return Outcome.MET if self.declared.quiet else Outcome.UNDECIDED
        if expected in FAILURES:
            still_fails = status == expected or (self.declared.any_failure and status == Status.UNDEFINED)
            return Outcome.MET if still_fails else Outcome.FAILED
        return Outcome.MET if status == Status.TESTED and not self.require_proof else outcome_of(status)

    @property
    def is_erratum(self) -> bool:
        """Declared to fail, and it does."""
        return self.declared.expected in FAILURES and self.outcome == Outcome.MET

    @property
    def remark(self) -> str:
        """Why this result needs attention, or nothing."""
        status, expected = self.verdict.status, self.declared.expected
        if self.declared.unmarked and status in FAILURES:
            return "This display is unmarked, so the failure may only be a missing condition."
        if self.outcome == Outcome.MET:
            return ""
        if self.error is not None:
            return "It could not be checked." if self.error == Outcome.BAD_INPUT else "A fault in boundcheck stopped this check."
        if expected in FAILURES and self.verdict.survived:
            return f"Declared {expected}, but it no longer fails."
        if status == Status.TESTED:
            return "A proof is required, but it is only tested."
        return f"Expected {expected}, but it is {status}."

    def to_dict(self) -> dict[str, Any]:
        declared = self.declared
        verdict = {key: value for key, value in self.verdict.to_dict().items() if key != "format"}
        head = {
            "name": self.name,
            "status": verdict["status"],
            "evidence": verdict["evidence"],
            "expected": str(declared.expected),
        }
        optional = {
            "source": declared.source,
            "location": declared.location,
            "note": declared.note,
            "repairs": declared.repairs,
            "unmarked": declared.unmarked,
            "remark": self.remark,
        }
        ours = head | {"ok": self.outcome == Outcome.MET} | {key: value for key, value in optional.items() if value}
        return ours | {key: value for key, value in verdict.items() if key not in ours}


@dataclass(frozen=True)
class Assumption:
    """A step taken on trust: a cited theorem, or what a quantity means."""

    name: str
    statement: str
    source: str = ""
    location: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "statement": self.statement, "source": self.source, "location": self.location}


@dataclass(frozen=True)
class Unread:
    """A file or a display that could not be read, and why. That fails the run unless nobody had marked it."""

    name: str
    reason: str
    unmarked: bool = False

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "reason": self.reason, "unmarked": self.unmarked}
