import json
import subprocess
import sys
from pathlib import Path

import pytest

from boundcheck.checking.check import check
from boundcheck.checking.replaying import replay
from boundcheck.terms import CertificateError


@pytest.fixture(scope="module")
def certificate():
    return check("sin(x) <= x", "x >= 0", budget=60).certificate


def test_a_certificate_replays_as_a_dict_and_as_text(certificate):
    for form in (certificate, json.dumps(certificate)):
        verdict = replay(form)
        assert (verdict.status, str(verdict.claim), verdict.certificate) == ("proved", "sin(x) <= x   where x >= 0", certificate)


def test_a_proof_does_not_survive_a_wider_domain(certificate):
    with pytest.raises(CertificateError, match="does not prove"):
        replay(certificate | {"where": "x >= -1"})


def test_what_is_no_certificate_is_refused(certificate):
    loop = {}
    loop["proof"] = loop
    for bad in (None, 5, [], {}, loop, {"format": {1}}, json.dumps(certificate)[:-9], "[" * 100_000, b"\xff\xfe\xfd"):
        with pytest.raises(CertificateError):
            replay(bad)


def test_a_certificate_cannot_make_replay_hang(certificate):
    heavy = " + ".join(f"sum(sin(i + {k}), i, 1, 10^15)" for k in range(60))
    with pytest.raises(CertificateError, match="not checked to its end"):
        replay(certificate | {"claim": f"{heavy} <= x"}, budget=0.05)


def test_replay_loads_no_search_code(certificate):
    program = (
        "import sys; from boundcheck.checking.replaying import replay; from boundcheck.workers.capped import call\n"
        "print(replay(sys.stdin.read()).status, 'boundcheck.search' in sys.modules,"
        " call('sys:modules.__contains__', 'boundcheck.search'))"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=json.dumps(certificate), capture_output=True, text=True, timeout=120
    )
    assert done.stdout == "proved False False\n"


@pytest.mark.parametrize("path", ["saved/proof.json", Path("proof")])
def test_a_files_name_gets_the_remedy(path):
    with pytest.raises(CertificateError, match=r"replay\(open\("):
        replay(path)
