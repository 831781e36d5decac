"""Certificates written by hand, for the kernel's tests."""

import json
from pathlib import Path

import pytest

STORED = sorted((Path(__file__).parent / "certificates").glob("*.json"))


def stored():
    return {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in STORED}


def step(rule, /, **arguments):
    return {"rule": rule, **arguments}


EVIDENT, ALGEBRA = step("evident"), step("algebra")


def certificate(claim, where, *steps, **fields):
    return {"format": 1, "kind": "proof", "status": "proved", "claim": claim, "where": where, "proof": list(steps), **fields}


def refusal(message, claim, where, *steps, **fields):
    """A case for a list REFUSED: the given steps, then as many evident ones as any rule leaves."""
    padded = certificate(claim, where, *steps, *[EVIDENT] * 8) | fields
    return pytest.param(padded, message, id=f"{message[:30]}: {claim}")
