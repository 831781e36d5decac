"""The order of attempts on one claim. This runs in the worker, so it keeps its caller told of the best verdict so far."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ..results import Evidence, Status, Verdict
from ..results.text import point_text
from ..search.refuting import ROUNDS, RefuteSearch
from ..search.refuting.rounds import Failure
from ..terms import Claim, without_e
from .digits import sides_text
from .serving import report


def decide(
    claim: Claim, seconds: float, seed: int, constant_depends_on: tuple[str, ...] = (), ignore_logs: bool = False
) -> Verdict:
    """Refutation and proof take turns, each with more steps than in its turn before, so that neither waits for the other."""
    deadline = time.monotonic() + seconds
    refuter = RefuteSearch(claim, seed)
    proofs = _proof_attempts(claim, seed, deadline)
    verdict = _undecided(refuter, seed, ())
    for level in range(ROUNDS):
        if failure := refuter.advance(level, deadline):
            return failed(claim, failure, seed)
        report(verdict := _undecided(refuter, seed, verdict.open))
        # Whatever levels the prover has left come after the last round of refutation.
        for _, attempt in zip(range(1 if level + 1 < ROUNDS else 100), proofs, strict=False):
            if attempt.status:
                return _proved(claim, attempt, seed)
            report(verdict := replace(verdict, open=tuple(attempt.open) or verdict.open))
        if time.monotonic() > deadline:
            return replace(verdict, out_of_time=True)
    return verdict


def _proof_attempts(claim: Claim, seed: int, deadline: float) -> Iterator[Any]:
    if claim.is_rate:
        return
    from ..search.proving import LEVELS, ProofSearch

    search = ProofSearch(claim, seed)
    for level in range(LEVELS):
        if time.monotonic() < deadline:
            yield search.advance(level, deadline)


def _proved(claim: Claim, attempt: Any, seed: int) -> Verdict:
    status = Status(attempt.status)
    return Verdict(
        status,
        Evidence.RIGOROUS,
        claim,
        reason="No point meets the conditions, so the claim says nothing." if status == Status.VACUOUS else "",
        certificate=attempt.certificate,
        proof=tuple(attempt.proof),
        seed=seed,
        details={"trusts": list(attempt.certificate.get("trusts", ()))},
    )


def failed(claim: Claim, failure: Failure, seed: int) -> Verdict:
    """The verdict for a point that the kernel has examined."""
    point, finding = failure.point, failure.finding
    shown = {name: without_e(value) for name, value in point.items()} if "e" in point else point
    verdict = Verdict(Status.UNDEFINED, Evidence.RIGOROUS, claim, point=shown, subterm=finding.subterm, seed=seed)
    if finding.link is None:
        return verdict
    reason = f"The part {finding.link} fails." if len(claim.links) > 1 else ""
    if claim.is_rate:
        reason += " No constant helps where one side is positive and its bound is not."
    # Printing the sides can take longer than judging them.
    report(verdict := replace(verdict, status=Status.REFUTED, reason=reason.strip()))
    return replace(verdict, values=sides_text(*finding.link.subs(point).sides))


def _undecided(refuter: RefuteSearch, seed: int, still_open: tuple[str, ...]) -> Verdict:
    claim = refuter.claim
    verdict = Verdict(Status.UNKNOWN, Evidence.RIGOROUS, claim, open=still_open, seed=seed)
    if refuter.suspect is not None:
        return replace(
            verdict, reason=f"It seems to fail at or near {point_text(refuter.suspect)}, but the kernel cannot confirm that."
        )
    if not refuter.cases:
        searched = "No point of the domain was found at which both sides could be compared."
        return replace(verdict, reason=searched if claim.variables else "The sides could not be compared.")
    if claim.is_rate:
        return replace(verdict, reason="Neither a constant nor a path to infinity was found, and points cannot test a rate.")
    tightness, tightest = refuter.tightest() or (None, None)
    return replace(
        verdict, status=Status.TESTED, cases=refuter.cases, informative=refuter.cases, tightness=tightness, tightest=tightest
    )
