"""Certificates of format 1. Every later version must replay them: mend the kernel, and never these files."""

import json
import subprocess
import sys
from inspect import signature
from pathlib import Path

import pytest

from boundcheck.kernel.certificate import RULES, read_step, write_step
from boundcheck.kernel.records.facts import FACTS
from boundcheck.kernel.replay import replay

from .proofs import STORED, stored

CERTIFICATES = stored()


@pytest.mark.parametrize("certificate", CERTIFICATES.values(), ids=CERTIFICATES)
def test_a_stored_certificate_replays(certificate):
    replayed = replay(certificate)
    assert (replayed.status, list(replayed.trusts)) == (certificate["status"], certificate["trusts"])
    assert replayed.claim.text == certificate["claim"]
    for step in certificate["proof"]:
        assert read_step(json.loads(json.dumps(write_step(*read_step(step))))) == read_step(step)


def test_they_use_every_rule_and_every_status():
    assert {step["rule"] for certificate in CERTIFICATES.values() for step in certificate["proof"]} == set(RULES)
    assert {certificate["status"] for certificate in CERTIFICATES.values()} == {"proved", "vacuous", "refuted"}


def test_the_manual_names_every_rule_argument_and_fact():
    docs = Path(__file__).parents[2] / "docs" / "internals"
    kernel, certificates = ((docs / page).read_text(encoding="utf-8") for page in ("kernel.md", "certificates.md"))
    for name, rule in RULES.items():
        [row] = [line for line in certificates.splitlines() if line.startswith(f"| `{name}` |")]
        assert f"| `{name}` |" in kernel and all(f"`{argument}`" in row for argument in list(signature(rule).parameters)[1:])
    assert [name for name in FACTS if f"`{name}`" not in kernel and f"`F.{name.split('.')[1]}`" not in kernel] == []


def test_what_is_trusted_comes_from_the_steps_and_not_from_the_file():
    assert "fact log.tangent" in replay(CERTIFICATES["termwise"] | {"trusts": []}).trusts


def test_replay_needs_only_the_kernel_and_no_history():
    """A new process has none of the search's caches, and takes the files in the other order."""
    script = """if True:
        import json, pathlib, sys
        from boundcheck.kernel.replay import replay
        for path in sys.argv[1:]:
            replay(json.loads(pathlib.Path(path).read_text()))
        print(*sys.modules)
    """
    run = subprocess.run([sys.executable, "-c", script, *map(str, STORED[::-1])], capture_output=True, text=True, check=True)
    loaded = [name.split(".") for name in run.stdout.split()]
    assert {name[1] for name in loaded if name[0] == "boundcheck" and name[1:]} == {"kernel", "terms"}
    assert not {"sympy", "mpmath", "numpy", "scipy", "lark"} & {name[0] for name in loaded}
