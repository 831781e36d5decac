"""What a verdict on a rate must say beyond its status: the constant or the escape, and what was allowed."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..results import Status, Verdict
from ..terms import read_claim


def rate_verdict(verdict: Verdict, attempt: Any, ignore_logs: bool) -> Verdict:
    """With `ignore_logs`, a proof is of the claim with its logarithmic factor written out, and the verdict states that claim."""
    asked, certificate = verdict.claim, attempt.certificate
    if asked is None or verdict.status == Status.VACUOUS:
        return verdict
    depends_on = certificate.get("depends_on", [])
    verdict = replace(
        verdict,
        rate_constant=attempt.constant,
        rate_escape=attempt.escape,
        notes=(f"the constant may depend on {', '.join(depends_on)}",) if depends_on else (),
        details=verdict.details | {"constant_depends_on": depends_on, "ignore_logs": ignore_logs},
    )
    if not ignore_logs:
        return verdict
    if verdict.status == Status.REFUTED:
        reason = f"No power of the logarithms helps: even {certificate['claim']} fails, and that factor outgrows them all."
        gap = "that the factor outgrows every power of the logarithms"
        note = f"the certificate refutes the claim with that factor. It does not show {gap}, which the search worked out"
        return replace(verdict, reason=reason, notes=(*verdict.notes, note), details=verdict.details | {"uncertified": [gap]})
    if certificate["claim"] == asked.text:
        return replace(verdict, reason="No logarithmic factor is needed.")
    proved = replace(read_claim(certificate["claim"], certificate["where"]), notes=asked.notes)
    reason = f"So {asked.text} holds up to logarithms: the factor that was allowed is written out above."
    return replace(verdict, claim=proved, reason=reason)
