"""`smallest`: the least integer from which a claim holds for good."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..reading import read_value
from ..results import Status, Verdict
from ..terms import OO, Claim, Domain, InputError, Relation, Term, num, var
from .answer import Answer
from .budget import (
    ABSURD,
    Allowance,
    about_bounds,
    has_failed,
    is_bound,
    is_established,
    known_name,
    only_variable,
    posed,
    restricted,
)
from .segments import Segment

MOST_RESCANS = 25


@dataclass(frozen=True, repr=False, kw_only=True)
class Threshold(Answer):
    """`value` is the integer, or None if none was found. `tail` is the verdict from there on, and `before` the last failure."""

    variable: str
    value: int | None = None
    tail: Verdict | None = None
    before: Verdict | None = None
    reason: str = ""

    def _lines(self) -> list[str]:
        if self.value is None:
            return [self.reason]
        start = f"{self.variable} = {num(self.value)}"
        lines = [
            f"It holds for good from {start}." if self.status == Status.PROVED else f"Not a proof. It seems to hold from {start}."
        ]
        if self.before is not None and has_failed(self.before):
            lines.append(self.before.witness_text())
        return [*lines, self.reason, *(f"Open: {part}" for part in (self.tail.open if self.tail is not None else ()))]

    def _fields(self) -> dict[str, Any]:
        verdicts = {name: None if v is None else v.to_dict() for name, v in (("tail", self.tail), ("before", self.before))}
        return {"variable": self.variable, "value": None if self.value is None else str(self.value), **verdicts}


def smallest(
    variable: Any,
    claim: Any,
    where: Any = "",
    *,
    at: Mapping[Any, Any] | None = None,
    target: Any = None,
    budget: float = 10,
    seed: int = 0,
) -> Threshold:
    """The least integer from which the claim holds for good: a sample size, or a horizon. Earlier successes do not count.

    `at` gives every other variable a value. In place of a claim, give a Bound and the `target` that it must fall to.

    >>> smallest("n", "2*exp(-2*n*t^2) <= delta", "n >= 1", at={"t": 0.05, "delta": 0.01}).value
    1060
    """
    allowance = Allowance(budget, seed)
    if target is not None:
        stated = about_bounds(allowance, claim, "<=", read_value(target), where, at)
    elif is_bound(claim):
        raise InputError(f"{claim.name} is a bound, not a claim. Give the value that it must fall to, as in target=0.01.")
    else:
        stated = posed(allowance, "smallest", claim, where, at)
    name = only_variable("smallest", stated, known_name(variable, stated.variables))
    stated = replace(stated, domain=stated.domain & Domain((), frozenset([name])))
    answer = Threshold(status=Status.UNKNOWN, claim=stated, variable=name, reason="The claim could not be evaluated far enough.")
    hints: list[Term] = []
    for _ in range(MOST_RESCANS):
        pieces = allowance.work("changes:scan", stated, name, hints, True, share=0.8)
        if pieces is None:
            break
        answer, surprise = _from_pieces(allowance, answer, [piece for piece in pieces if piece.kind != "outside"])
        if surprise is None or surprise in hints:
            break
        hints.append(surprise)
    return replace(answer, out_of_time=allowance.out_of_time and answer.status in (Status.TESTED, Status.UNKNOWN))


def _from_pieces(allowance: Allowance, answer: Threshold, pieces: list[Segment]) -> tuple[Threshold, Term | None]:
    """The answer that the scan suggests, checked; and a point at which the scan was wrong."""
    claim, name = answer.claim, answer.variable
    if not pieces:
        verdict = allowance.check(Claim.of(ABSURD, claim.domain))
        if is_established(verdict):
            return replace(answer, status=Status.VACUOUS, tail=verdict, reason="No integer meets the conditions."), None
        return replace(answer, reason="No integer that meets the conditions was found."), (verdict.point or {}).get(name)
    if pieces[-1].kind != "holds":
        return _never(allowance, answer, pieces[-1])
    count = max((position + 1 for position, piece in enumerate(pieces) if piece.kind != "holds"), default=0)
    first, last_failure = pieces[count].low, pieces[count - 1].high if count else None
    tail = allowance.check(claim if last_failure is None else _from(claim, name, num(last_failure.value + 1)), 0.9)
    if has_failed(tail) and tail.point:
        return replace(answer, reason="It failed again beyond each threshold that was tried."), tail.point[name]
    if first is -OO:
        raise InputError(
            f"the claim does not fail at any integer, so there is no least one. Add a condition such as {name} >= 1."
        )
    before = None if last_failure is None else allowance.check(restricted(claim, var(name).eq(last_failure)))
    # The integers between the last failure and the answer, if there are any, must lie outside the domain.
    gap = (var(name) < first, *([] if last_failure is None else [var(name) > last_failure]))
    is_next = last_failure is not None and first.value == last_failure.value + 1
    none_between = () if is_next else allowance.proofs([ABSURD], claim.domain & Domain(gap))
    is_least = (before is None or has_failed(before)) and none_between is not None
    answer = replace(answer, support=none_between or ())
    status = Status.PROVED if tail.status == Status.PROVED and is_least else Status.TESTED
    reason = "" if before is not None else "That is the first integer of the domain."
    reason = reason if is_least else "That no smaller integer will do was not confirmed."
    return replace(answer, status=status, value=int(first.value), tail=tail, before=before, reason=reason), None


def _from(claim: Claim, name: str, start: Term) -> Claim:
    return restricted(claim, var(name) >= start)


def _never(allowance: Allowance, answer: Threshold, last: Segment) -> tuple[Threshold, Term | None]:
    """The scan's last piece is no success."""
    claim, name = answer.claim, answer.variable
    if last.kind != "fails":
        return replace(answer, reason=f"The claim could not be evaluated, or has no value, for {last.text(name)}."), None
    opposite: Relation = claim.links[last.link].negated()
    # The scan may have missed points of the domain beyond its last piece, so the check does not stop at that piece's end.
    failing = Claim.of(opposite, claim.domain)
    tail = allowance.check(failing if last.low is -OO else _from(failing, name, last.low))
    if has_failed(tail) and tail.point:
        return replace(answer, reason=f"It holds at {name} = {tail.point[name]}, but no threshold was found."), tail.point[name]
    if tail.status == Status.PROVED:
        return replace(answer, status=Status.REFUTED, tail=tail, reason=f"There is none: it fails for {last.text(name)}."), None
    return replace(
        answer, tail=tail, reason=f"There seems to be none: it fails wherever it was tried for {last.text(name)}."
    ), None
