"""`replay`: a verdict from a certificate, by the kernel alone. No search code is loaded."""

from __future__ import annotations

import json
import os
import re
from dataclasses import replace
from typing import Any

from ..results import Evidence, Status, Verdict
from ..terms import CertificateError, Claim
from ..workers.capped import Stopped, call
from .reach import reach_of

MAX_CERTIFICATE_BYTES = 50 * 2**20
_PATH = re.compile(r"[^{}\[\]\"\n]{1,300}\.[A-Za-z]{1,8}")


def replay(certificate: Any, *, budget: float = 30) -> Verdict:
    """Check a certificate afresh: a verdict's `.certificate`, or its JSON text.

    The verdict is about the claim that the certificate states, so read that claim. A certificate that is damaged, is no proof of
    its claim, or needs more than `budget` seconds or 1 GB raises CertificateError.
    """
    return replay_as(None, certificate, budget=budget)


def replay_as(asked: Claim | None, certificate: Any, *, budget: float) -> Verdict:
    """If a claim is asked, the certificate must be about that one."""
    text = _json_text(certificate)
    if len(text) > MAX_CERTIFICATE_BYTES:
        raise CertificateError(f"the certificate is larger than {MAX_CERTIFICATE_BYTES // 2**20} MB, the limit for replay.")
    try:
        verdict = call(_replayed, text, asked, budget=budget)
    except Stopped as stop:
        remedy = f" If you trust its source, give it more than budget={budget:g}." if stop.out_of_time else ""
        raise CertificateError(f"the certificate was not checked to its end: {stop}.{remedy}") from None
    return replace(verdict, certificate=_parsed(text))


def _json_text(certificate: Any) -> str | bytes:
    if isinstance(certificate, os.PathLike) or (isinstance(certificate, str) and _PATH.fullmatch(certificate)):
        path = os.fspath(certificate)
        raise CertificateError(
            f"{path} looks like a file's name, not a certificate. Pass the file's text: replay(open({path!r}).read())."
        )
    if isinstance(certificate, str | bytes):
        return certificate
    if not isinstance(certificate, dict):
        kind = "None: only a proof has one" if certificate is None else f"a {type(certificate).__name__}"
        raise CertificateError(f"a certificate is a dict or JSON text, such as `verdict.certificate`. This is {kind}.")
    try:
        return json.dumps(certificate, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise CertificateError(f"the certificate is damaged: it is not JSON data ({error}).") from None


def _parsed(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise CertificateError(f"the certificate is damaged or truncated: it is not JSON ({error}).") from None


def _replayed(text: str | bytes, asked: Claim | None = None) -> Verdict:
    """This runs in the worker."""
    from ..kernel.caches import forget_all
    from ..kernel.replay import replay as kernel_replay
    from ..kernel.replay import replay_about
    from ..numerics.effort import has_searched_since_asked

    # Stored proofs share lemmas, so what the kernel remembers of earlier replays is kept.
    if has_searched_since_asked():
        forget_all()
    found = kernel_replay(_parsed(text)) if asked is None else replay_about(_parsed(text), asked)
    freedom = [f"the constant may depend on {', '.join(found.depends_on)}"] if found.depends_on else []
    return Verdict(
        Status(found.status),
        Evidence.RIGOROUS,
        found.claim,
        subject="" if found.claim else found.subject,
        reason="The kernel replayed the certificate.",
        rate_constant=found.constant,
        rate_escape=found.escape,
        notes=(*freedom, *(reach_of(found.claim) if found.claim else ())),
        details={"trusts": list(found.trusts), "assumes": [lemma.name for lemma in found.assumes]},
    )
