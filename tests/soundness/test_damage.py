"""Certificates with one thing changed. Each is refused with a CertificateError, or is still a proof of a true claim."""

import copy
import json
from collections import Counter
from contextlib import suppress

import pytest

import boundcheck as bc
from boundcheck.kernel.certificate import RULES
from boundcheck.kernel.replay import replay
from boundcheck.terms import CertificateError, InputError, read_claim, read_relation, read_term

from ..kernel.proofs import stored
from . import drawing
from .claims import nudged

CERTIFICATES = list(stored().values())
JUNK = [
    None,
    True,
    0,
    -1,
    2,
    10**30,
    0.5,
    float("nan"),
    "",
    "x",
    "oo",
    "-oo",
    "1/0",
    "0^0",
    "x <",
    "e",
    "\x00",
    "(" * 999,
    "9^9^9",
]
JUNK += [[], [[]], [None], ["x", 1], {}, {"x": 1}, {"": "1"}, {"rule": "evident"}, {"rule": []}]


@pytest.fixture(autouse=True)
def impatient_z3(monkeypatch):
    monkeypatch.setattr("boundcheck.kernel.rules.algebra.REPLAY_SECONDS", 1)


def _places(value):
    for key in list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def _altered(rng, value):
    """A value of the same type, so that the change gets past the reader and reaches a rule."""
    if isinstance(value, bool):
        return not value
    if isinstance(value, int):
        return rng.choice((-value, value + 1))
    if isinstance(value, str) and value in RULES:
        return rng.choice(sorted(RULES))
    for read in (read_relation, read_term) if isinstance(value, str) else ():
        with suppress(InputError):
            whole = read(value)
            part = rng.choice(list(getattr(whole, "gap", whole).subterms()))
            return str(whole.replace({part: rng.choice((part + 1, -part, part * part, drawing.term(rng, 0)))}))
    return value[1:] if isinstance(value, list) else value


def _outcome(rng, certificate):
    try:
        replayed = replay(certificate)
    except CertificateError as error:
        assert any(word in str(error) for word in ("damaged", "truncated", "newer", "does not prove")), error
        return "refused"
    claim, domain = replayed.claim, replayed.claim.domain
    if replayed.status == "vacuous":
        assert not drawing.points(rng, domain.conditions, domain.integers, claim.variables, 20), certificate
    elif replayed.status == "proved":
        links = [f <= replayed.constant * g for link in claim.links for f, g in link.rate_pairs] or claim.links
        assert drawing.failing_point(rng, links, domain.conditions, domain.integers, 20) is None, certificate
    return "accepted"


def test_a_proof_does_not_survive_a_nudge_that_makes_its_claim_false():
    counts = Counter()
    for rng in drawing.cases("claim changed", 200):
        certificate = rng.choice([c for c in CERTIFICATES if c["status"] != "refuted"])
        counts[_outcome(rng, certificate | nudged(rng, read_claim(certificate["claim"], certificate["where"])).to_dict())] += 1
    assert counts["refused"] > counts["accepted"] > 0


def test_one_changed_step_never_rescues_a_false_claim():
    counts = Counter()
    for rng in drawing.cases("step changed", 250):
        certificate = copy.deepcopy(rng.choice(CERTIFICATES))
        holder, key = rng.choice(list(_places(certificate["proof"])))
        holder[key] = _altered(rng, holder[key])
        if rng.random() < 0.6:
            certificate |= nudged(rng, read_claim(certificate["claim"], certificate["where"])).to_dict()
        counts[_outcome(rng, certificate)] += 1
    assert counts["refused"] > counts["accepted"] > 0


def test_only_a_certificate_error_comes_out_of_the_loader():
    counts = Counter()
    for rng in drawing.cases("junk", 500):
        certificate = copy.deepcopy(rng.choice(CERTIFICATES))
        holder, key = rng.choice(list(_places(certificate)))
        if rng.random() < 0.15:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(rng.choice(JUNK))
        counts[_outcome(rng, certificate)] += 1
    for junk in JUNK:
        with pytest.raises(CertificateError, match="not a certificate"):
            replay(junk)
    assert counts["refused"] > 3 * counts["accepted"]


def test_every_proper_beginning_of_a_proof_is_called_truncated():
    for certificate in (c for c in CERTIFICATES if len(c["proof"]) < 12):
        for length in range(len(certificate["proof"])):
            with pytest.raises(CertificateError, match="truncated"):
                replay(certificate | {"proof": certificate["proof"][:length]})


def test_a_file_that_is_cut_short_damaged_or_newer_says_which():
    text = json.dumps(CERTIFICATES[0])
    assert bc.replay(text).status == CERTIFICATES[0]["status"]
    for spoilt, word in [
        (text[: len(text) // 2], "truncated"),
        (text.replace('"rule"', '"rude"', 1), "damaged"),
        (text.encode()[:9] + b"\xff\xfe", "damaged"),
        (text.replace('"format": 1', '"format": 3'), "newer"),
    ]:
        with pytest.raises(CertificateError, match=word):
            bc.replay(spoilt)
