"""The last step before a verdict rests on a certificate. Nothing else that the search says of it is believed."""

from __future__ import annotations

from typing import Any

from ..kernel.replay import Replayed, confirm
from ..terms import CertificateError, Claim, Term

#: What a variable's size is made of: x, abs(x), or 1/(1 - x).
_IN_A_SIZE = ("var", "add", "sub", "neg", "abs", "div")


def confirmed(attempt: Any, asked: Claim, depends_on: tuple[str, ...] = (), ignore_logs: bool = False) -> Replayed:
    """What the kernel, with nothing remembered, finds the attempt's certificate to show of the question. Else it raises."""
    replayed = _up_to_logs(attempt, asked) if ignore_logs else confirm(attempt.certificate, asked)
    # More freedom for the constant is a weaker claim to prove, and less is an easier one to refute.
    allowed, taken = set(depends_on), set(replayed.depends_on)
    if (replayed.status == "proved" and not taken <= allowed) or (replayed.status == "refuted" and not allowed <= taken):
        raise CertificateError(f"the certificate lets the constant depend on {sorted(taken)}, and not on {sorted(allowed)}")
    return replayed


def _up_to_logs(attempt: Any, asked: Claim) -> Replayed:
    """The certificate states the claim with a factor: logarithmic for a proof, and more than that for a refutation."""
    from ..search.rates.polylog import own_variables, relaxed

    if attempt.factor is None:
        replayed = confirm(attempt.certificate, asked)
        is_suitable = replayed.status != "refuted"
    else:
        base, power = attempt.factor
        replayed = confirm(attempt.certificate, relaxed(asked, base, power))
        if replayed.status == "refuted":
            is_suitable = power > 0 and base.op != "log"
        else:
            is_suitable = _is_log_of_sizes(base) and base.variables <= own_variables(asked)
    if not is_suitable:
        raise CertificateError(f"that {replayed.claim} is {replayed.status} says nothing of {asked.text} up to logarithms")
    return replayed


def _is_log_of_sizes(base: Term) -> bool:
    return base.op == "log" and all(part.op in _IN_A_SIZE for part in base.args[0].subterms() if part.variables)
