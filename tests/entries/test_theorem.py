"""A bound's theorem stands and falls with its formula, and with the lemmas that it needs."""

from fractions import Fraction

import pytest

import boundcheck as bc
from boundcheck.papers import CATALOGUES

WHERE = "T integer, T >= 1"


def assumed(name, claim, model):
    return bc.Lemma(name, claim, WHERE, expect="assumed", model=model)


LEMMAS = [
    assumed("reduction", "regret(T) <= 2*complexity(T)", {"regret(T)": 0, "complexity(T)": 0}),
    assumed("signs", "complexity(T) <= sum(1/sqrt(t), t, 1, T)", {"complexity(T)": 0}),
]


def theorem(formula, uses):
    bound = bc.Bound("mine", formula, where=WHERE)
    bound.theorem("regret(T)", "regret function", uses=uses, budget=5)
    return bound.verify()["mine/theorem"]


def test_a_theorem_lists_all_that_it_assumes():
    verdict = theorem("4*sqrt(T)", LEMMAS)
    assert (verdict.status, sorted(verdict.to_dict()["assumes"])) == ("proved", ["reduction", "signs"])


def test_a_false_bound_has_no_theorem():
    assert theorem("3*sqrt(T)", LEMMAS).status == "unknown"


@pytest.mark.parametrize("left", LEMMAS, ids=lambda lemma: lemma.name)
def test_a_theorem_needs_each_of_its_lemmas(left):
    assert theorem("4*sqrt(T)", [left]).status == "unknown"


@pytest.mark.parametrize("name", ["operators.regret_upper", "operators.regret_lower", "classics.sgd"])
def test_a_stored_certificate_does_not_prove_a_changed_formula(name, monkeypatch):
    bound = bc.bound(name)
    stored = bound.own_theorem().within(2)
    assert stored.run().status == "proved"
    monkeypatch.setattr(bound, "term", bound.term * (Fraction(1, 100) if bound.side == "upper" else 100))
    verdict = stored.run()
    assert verdict.status != "proved" and any("set aside" in note for note in verdict.notes)


def test_a_stored_certificate_needs_each_of_its_lemmas():
    certificate = bc.bound("operators.regret_lower").own_theorem().stored()
    for lemma in certificate["lemmas"]:
        with pytest.raises(bc.CertificateError):
            bc.replay(certificate | {"lemmas": [other for other in certificate["lemmas"] if other is not lemma]})


def test_a_whole_theorem_may_not_narrow_the_domain():
    bound = bc.Bound("mine", "T^2", where=WHERE)
    bound.theorem("2*T", "T >= 2")
    with pytest.raises(bc.InputError, match="narrows"):
        bound.statement()
    bound.theorem("2*T", "T >= 2", part="large")
    assert bound.own_theorem("large").run().status == "proved"


def test_every_classic_has_a_theorem_with_nothing_assumed():
    assert "classics" in CATALOGUES
    for bound in bc.papers.classics.BOUNDS:
        assert not any(lemma.get("assumed") for lemma in bound.own_theorem().stored().get("lemmas", ())), bound.name
