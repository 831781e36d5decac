"""Certificates written by hand, for the kernel's tests."""

import json
from pathlib import Path

STORED = sorted((Path(__file__).parent / "certificates").glob("*.json"))


def stored():
    return {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in STORED}


def step(rule, /, **arguments):
    return {"rule": rule, **arguments}


EVIDENT, ALGEBRA = step("evident"), step("algebra")


def certificate(claim, where, *steps, **fields):
    return {"format": 1, "kind": "proof", "status": "proved", "claim": claim, "where": where, "proof": list(steps), **fields}
