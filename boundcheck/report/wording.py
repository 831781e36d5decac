"""What the terminal and the page both say about results."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..entries.bound_statement import BoundStatement
from ..entries.runs.outcome import FAILURES, Outcome, Result
from ..results import Evidence, Status, Verdict, weakest
from ..results.rendering import point_text

_GRAVEST_FIRST = (*FAILURES, Status.UNKNOWN, Status.TESTED, Status.PROVED)
#: Past this length, `exact = decimal` is given as the decimal alone.
LONGEST_VALUE = 24
TIGHTNESS = (
    "Tightness is the measured quantity over the bound, at the instance that comes closest: 1 is tight. "
    "An upper bound holds up to 1, and a lower bound from 1 on."
)
INFORMATIVE = "An instance is informative if the bound beats the trivial one there."


@dataclass(frozen=True)
class Digest:
    """Several results in one row: the gravest status, the weakest evidence for it, and the closest approach.

    A bound's theorem speaks for its tests.
    """

    status: Status
    evidence: Evidence
    tightness: float | None
    informative: int | None
    cases: int | None
    #: The assumed lemmas beneath its proofs.
    assumes: tuple[str, ...] = ()

    @classmethod
    def of(cls, results: Sequence[Result]) -> Digest:
        verdicts = [result.verdict for result in results]
        status = min((verdict.status for verdict in verdicts), key=_GRAVEST_FIRST.index)
        theorems = [result.verdict for result in results if result.declared.is_theorem and result.verdict.status == Status.PROVED]
        status = Status.PROVED if theorems and status == Status.TESTED else status
        ratios = [verdict.tightness for verdict in verdicts if verdict.tightness is not None and verdict.status == Status.TESTED]
        counted = [verdict for verdict in verdicts if verdict.informative is not None and verdict.status not in FAILURES]
        return cls(
            status,
            weakest(*(verdict.evidence for verdict in verdicts if verdict.status == status)),
            min(ratios, key=lambda ratio: abs(math.log(ratio)) if ratio > 0 else math.inf, default=None),
            sum(verdict.informative or 0 for verdict in counted) if counted else None,
            sum(verdict.cases or 0 for verdict in counted) if counted else None,
            tuple(dict.fromkeys(name for verdict in verdicts if verdict.status == status for name in verdict.assumes)),
        )

    @property
    def standing(self) -> str:
        return f"{self.status}, given {len(self.assumes)} assumed" if self.assumes else str(self.status)

    @property
    def tightness_text(self) -> str:
        return "" if self.tightness is None else ratio_text(self.tightness)

    @property
    def informative_text(self) -> str:
        return "" if self.cases is None else f"{self.informative}/{self.cases}"


def ratio_text(ratio: float) -> str:
    return format(ratio, ".3f" if 0.01 <= abs(ratio) < 1000 or ratio == 0 else ".1e")


def made_explicit(bound: BoundStatement) -> BoundStatement | None:
    """The bound with a free factor that this one is tested in place of, if any."""
    return bound.parent if bound.parent is not None and bound.parent.explicit is bound else None


def by_entry(results: Sequence[Result]) -> dict[str, list[Result]]:
    entries: dict[str, list[Result]] = {}
    for result in results:
        entries.setdefault(result.declared.entry, []).append(result)
    return entries


def all_passed(results: Sequence[Result]) -> bool:
    """Whether one row can stand for a bound's results. A proved side lemma alone must not pass for a proof of the bound."""
    survived = all(result.outcome == Outcome.MET and result.verdict.survived for result in results)
    return survived and any(result.verdict.status == Status.TESTED for result in results)


def findings(verdict: Verdict) -> list[str]:
    """What a verdict prints under its headline."""
    return [line.removeprefix("  ") for line in str(verdict).split("\n")[1:]]


def witness_lines(result: Result) -> list[str]:
    """Where a result fails. For a bound that is said in its own parameters, and then the instance is named."""
    verdict, parameters = result.verdict, result.verdict.details.get("parameters")
    if result.declared.bound is None or parameters is None or verdict.values is None:
        return [verdict.to_dict()["reason"]]
    place = f"At {point_text(parameters)} the" if parameters else "The"
    instance = result.name.rpartition("/")[2] + (f", {point_text(verdict.point)}" if verdict.point else "")
    risk = [f"Wrong with probability at most {verdict.error_probability:g}."] if verdict.error_probability else []
    quantity, bound = (value.rpartition(" = ")[2] if len(value) > LONGEST_VALUE else value for value in verdict.values)
    return [f"{place} quantity is {quantity}, but the bound is {bound}.", f"Instance: {instance}.", *risk]
