"""Proofs from lemmas: what may be used, and that no certificate hides an assumption."""

import copy

import pytest

import boundcheck as bc

ROUNDS = "regret function, T >= 1"


@pytest.fixture(scope="module")
def cited():
    return bc.Lemma("cited", "regret(T) <= 2*sqrt(T)", ROUNDS, expect="assumed", model={"regret(T)": 0})


@pytest.fixture(scope="module")
def mean(cited):
    return bc.check("regret(4*n)/n <= 4", "n >= 1", uses=[cited])


def test_an_assumption_is_named_by_the_verdict_and_by_replay(mean):
    for verdict in (mean, bc.replay(mean.certificate)):
        assert (verdict.status, verdict.standing, verdict.to_dict()["assumes"]) == ("proved", "proved, given cited", ["cited"])
    assert mean.certificate["format"] == 2


def test_an_assumption_is_named_through_the_lemmas_above_it(cited):
    middle = bc.Lemma("middle", "regret(4*n) <= 4*sqrt(n)", "n >= 1", uses=[cited])
    assert bc.check("regret(4*k) <= 4*k", "k >= 1", uses=[middle]).to_dict()["assumes"] == ["cited"]


@pytest.mark.parametrize(
    ("claim", "where"),
    [("regret(4*n)/n <= 3", "n >= 1"), ("regret(n) <= 2*sqrt(n)", "n > 0"), ("other(n) <= 2*sqrt(n)", "other function, n >= 1")],
    ids=["too strong", "outside its conditions", "another quantity"],
)
def test_nothing_follows_that_the_lemma_does_not_give(cited, claim, where):
    assert bc.check(claim, where, uses=[cited], budget=3).status != "proved"


@pytest.mark.parametrize(
    "forge",
    [
        lambda certificate: certificate["lemmas"].clear(),
        lambda certificate: certificate["lemmas"][0].update(where="regret function, T >= 5"),
        lambda certificate: certificate["lemmas"][0].update(claim="regret(T) <= 3*sqrt(T)"),
        lambda certificate: certificate["lemmas"][0].pop("assumed"),
        lambda certificate: certificate["lemmas"][0].update(assumed=False, proof=[{"rule": "evident"}]),
    ],
    ids=["no lemma", "narrower", "weaker", "unmarked", "passed off as proved"],
)
def test_a_changed_lemma_does_not_replay(mean, forge):
    certificate = copy.deepcopy(mean.certificate)
    forge(certificate)
    with pytest.raises(bc.CertificateError):
        bc.replay(certificate)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"claim": "sqrt(x) <= x", "where": "x >= 0"}, "is refuted"),
        ({"claim": "sqrt(x) <= x", "where": "x >= 0", "expect": "assumed"}, "is refuted"),
        (
            {"claim": "n^2 + n + 41 != k^3*5 + 7*m^5", "where": "n integer, k integer, m integer, n > 10^9", "budget": 1},
            "cannot be used",
        ),
        ({"claim": "log(n) <~ n", "where": "n >= 1"}, "up to a constant"),
        ({"claim": "The deviation is small.", "expect": "assumed"}, "in prose"),
    ],
    ids=["false", "false and assumed", "open", "a rate", "prose"],
)
def test_only_a_proved_or_stated_lemma_can_be_used(options, complaint):
    with pytest.raises(bc.InputError, match=complaint):
        bc.check("y <= y + 1", uses=[bc.Lemma("lemma", **options)])


def test_a_cycle_is_refused(tmp_path):
    file = tmp_path / "circle.py"
    file.write_text('import boundcheck as bc\nbc.Lemma("hen", "x > 1", uses=["egg"])\nbc.Lemma("egg", "x > 2", uses=["hen"])\n')
    report = bc.verify(file)
    assert report.exit_code == 2 and "cycle" in repr(report)


def test_an_instance_cannot_replace_a_quantity(cited):
    with pytest.raises(bc.InputError, match="one fixed quantity"):
        bc.check("x <= 2*sqrt(T)", "T >= 1", uses=[cited.at(regret="x")])


def test_a_false_model_fails_the_run():
    absurd = bc.Lemma("absurd", "regret(T) <= 2*sqrt(T)", ROUNDS, expect="assumed", model={"regret(T)": "T"})
    report = bc.verify(absurd)
    assert ([result.name for result in report.needing_attention], report.exit_code) == (["absurd/model"], 1)


def test_lemmas_that_contradict_each_other_prove_nothing(cited):
    against = bc.Lemma("against", "regret(T) >= 3*sqrt(T)", ROUNDS, expect="assumed", model={"regret(T)": "3*T"})
    assert bc.check("regret(n) <= -5", "n >= 1", uses=[cited, against], budget=3).status != "proved"
