"""What a verdict on a rate must say beyond its status: the constant or the escape, and what was allowed."""

from __future__ import annotations

from dataclasses import replace

from ..kernel.replay import Replayed
from ..results import Status, Verdict


def rate_verdict(verdict: Verdict, replayed: Replayed, ignore_logs: bool) -> Verdict:
    """With `ignore_logs`, a proof is of the claim with its logarithmic factor written out, and the verdict states that claim."""
    asked, stated = verdict.claim, replayed.claim
    if asked is None or stated is None or verdict.status == Status.VACUOUS:
        return verdict
    depends_on = list(replayed.depends_on)
    verdict = replace(
        verdict,
        rate_constant=replayed.constant,
        rate_escape=replayed.escape,
        notes=(f"the constant may depend on {', '.join(depends_on)}",) if depends_on else (),
        details=verdict.details | {"constant_depends_on": depends_on, "ignore_logs": ignore_logs},
    )
    if not ignore_logs:
        return verdict
    if verdict.status == Status.REFUTED:
        reason = f"No power of the logarithms helps: even {stated.text} fails, and that factor outgrows them all."
        gap = "that the factor outgrows every power of the logarithms"
        note = f"the certificate refutes the claim with that factor. It does not show {gap}, which the search worked out"
        return replace(verdict, reason=reason, notes=(*verdict.notes, note), details=verdict.details | {"uncertified": [gap]})
    if stated.text == asked.text:
        return replace(verdict, reason="No logarithmic factor is needed.")
    proved = replace(stated, notes=asked.notes)
    reason = f"So {asked.text} holds up to logarithms: the factor that was allowed is written out above."
    return replace(verdict, claim=proved, reason=reason)
