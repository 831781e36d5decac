"""Whole claims: what is proved has no failing point under mpmath, and what is refuted fails at its witness."""

from collections import Counter

import pytest

from boundcheck.kernel.witness import examine
from boundcheck.search.proving.samples import Samples
from boundcheck.terms import Claim, num, read_claim, read_term

from . import drawing, oracle
from .claims import TIGHT, nudged, prove


@pytest.fixture(params=["pruned", "unpruned"])
def pruning(request, monkeypatch):
    """The prover drops goals that its samples show false. Without that, only the kernel stands in the way of a wrong proof."""
    if request.param == "unpruned":
        monkeypatch.setattr(Samples, "allows", lambda self, relation: True)
    return request.param


def test_a_proved_random_claim_has_no_failing_point(pruning):
    proved = 0
    for rng in drawing.cases(f"claims/{pruning}", 70):
        claim = Claim.of(drawing.relation(rng, rng.choice((1, 2, 2, 3))), drawing.domain(rng))
        status, domain = prove(claim, 40).status, claim.domain
        if status == "vacuous":
            assert not drawing.points(rng, domain.conditions, domain.integers, claim.variables, 20), claim
        elif status:
            proved += 1
            assert drawing.failing_point(rng, claim.links, domain.conditions, domain.integers) is None, claim
    assert proved >= 3


def test_a_barely_false_random_claim_is_never_proved(pruning):
    for rng in drawing.cases(f"barely/{pruning}", 40):
        domain = drawing.domain(rng)
        if found := drawing.barely_false(rng, domain, rng.choice((2, 2, 3))):
            assert prove(Claim.of(found[0], domain), 80).status is None, (found, domain)


def test_a_true_claim_nudged_to_a_false_one_is_never_proved(pruning):
    false = 0
    for rng in drawing.cases(f"nudged/{pruning}", 45):
        claim = nudged(rng, read_claim(*rng.choice(TIGHT)))
        if point := drawing.failing_point(rng, claim.links, claim.domain.conditions, claim.domain.integers):
            false += 1
            assert prove(claim, 120).status is None, (claim, point)
    assert false >= 8


def test_the_witness_check_at_irrational_and_astronomical_points():
    texts = ["sqrt(2)", "-log(3)", "pi/2", "-pi", "-1/e", "log(8)/log(2)", "sqrt(2)^2"]
    texts += ["1e400", "-1e400", "1e-400", "1 + 1e-60", "9^9^9"]
    places, decided = [read_term(text) for text in texts], 0
    for rng in drawing.cases("far witness", 120):
        claim, point = Claim.of(drawing.relation(rng, 2, ("x", "y"))), {"x": rng.choice(places), "y": rng.choice(places)}
        found, expected = examine(claim, point).state, oracle.state(claim.links[0].subs(point), {})
        assert "unsure" in (found, expected) or found == expected, (claim, point)
        decided += found == expected != "unsure"
    assert decided > 40


def test_the_witness_check_agrees_with_mpmath():
    counts = Counter()
    for rng in drawing.cases("witness", 700):
        claim = Claim.of(drawing.relation(rng, rng.randint(1, 3)), drawing.domain(rng))
        domain = claim.domain
        point = {name: drawing.number(rng, name == "n" and rng.random() < 0.9) for name in drawing.NAMES}
        if rng.random() < 0.8:
            point = next(iter(drawing.points(rng, domain.conditions, domain.integers, drawing.NAMES, 2)), point)
        found = examine(claim, {name: num(value) for name, value in point.items()}).state
        if point["n"].denominator != 1 or any(oracle.fails(condition, point) for condition in domain.conditions):
            expected = "outside"
        else:
            expected = oracle.state(claim.links[0], point) if oracle.inside(domain.conditions, (), point) else "unsure"
        assert "unsure" in (found, expected) or found == expected, (claim, point)
        counts[found] += 1
    assert min(counts[state] for state in ("true", "false", "undefined", "outside")) > 40 * drawing.SOAK > counts["unsure"]
