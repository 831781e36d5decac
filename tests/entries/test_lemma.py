from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy

import boundcheck as bc
from boundcheck.entries.runs.outcome import Declared, Outcome, Result, worst
from boundcheck.results import Evidence, Status

SLIP = ["x <= x + 1", "<= x", "<= x + 2"]


def statuses(lemma):
    return {name: verdict.status for name, verdict in lemma.verify().items()}


@pytest.mark.parametrize("claim", ["0 <= x^2 <= x^2 + 1", r"0 \le x^{2}", ["0 <= x^2"], sympy.Symbol("x") ** 2 >= 0])
def test_one_claim_is_one_result(claim):
    assert statuses(bc.Lemma("one", claim)) == {"one": "proved"}


@pytest.mark.parametrize("steps", [SLIP, r"\begin{align} x &\le x + 1 \\ &\le x \\ &\le x + 2 \end{align}", "\n".join(SLIP)])
def test_a_chain_has_a_result_for_each_step_and_its_conclusion(steps):
    assert statuses(bc.Lemma("c", steps)) == {"c/1": "proved", "c/2": "refuted", "c/3": "proved", "c/conclusion": "proved"}


@pytest.mark.parametrize(
    ("steps", "expect", "unmet"),
    [
        (SLIP, "proved", ["c/2"]),
        (SLIP, {2: "refuted"}, []),
        (SLIP, {3: "refuted"}, ["c/2", "c/3"]),
        (SLIP, {2: "refuted", "conclusion": "refuted"}, ["c/conclusion"]),
        (SLIP, "refuted", []),
        (["x <= x + 1", "<= x + 2"], "refuted", ["c/1"]),
    ],
)
def test_declared_steps(steps, expect, unmet):
    report = bc.verify(bc.Lemma("c", steps, expect=expect))
    assert [result.name for result in report.needing_attention] == unmet and report.exit_code == (1 if unmet else 0)


def test_a_repair_may_have_other_conditions_and_must_hold():
    narrower = bc.Lemma("narrower", "x^2 >= x", where="x >= 1")
    assert statuses(bc.Lemma("d", "x^2 >= x", expect="refuted", repair=narrower)) == {"d": "refuted", "d/repaired": "proved"}
    assert bc.verify(bc.Lemma("d", "x^2 >= x", expect="refuted", repair="x^2 >= 2*x")).exit_code == 1


def test_the_options_of_rates_reach_the_checker():
    claim, where = "p*n <~ n", "n >= 1, p >= 1"
    assert statuses(bc.Lemma("r", claim, where)) == {"r": "refuted"}
    assert statuses(bc.Lemma("r", claim, where, constant_depends_on="p")) == {"r": "proved"}


def test_an_assumed_step_is_listed_and_is_no_result():
    cited = bc.Lemma("cited", "The class is learnable.", expect="assumed", source="Theorem 9")
    document = bc.verify(cited, bc.Lemma("easy", "1 < 2")).to_dict()
    assert [result["name"] for result in document["results"]] == ["easy"]
    assert [(step["statement"], step["source"]) for step in document["assumed"]] == [("The class is learnable.", "Theorem 9")]


def test_an_executor_changes_nothing():
    lemma = bc.Lemma("c", SLIP)
    with ThreadPoolExecutor(2) as executor:
        assert bc.verify(lemma, executor=executor).to_dict() == bc.verify(lemma).to_dict()


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("x <= 1", {"expect": "false"}, "expect is one of"),
        ("x <= 1", {"expect": "unknown"}, "expect is one of"),
        (SLIP, {"expect": {0: "refuted"}}, "the steps are 1, 2, 3, 'conclusion'"),
        ("x <= 1", {"model": {"f(x)": 0}}, "belongs to an assumed lemma"),
        (SLIP, {"expect": "assumed"}, "a list is not a relation"),
        ("x <= 1", {"repair": "x <= x"}, "nothing in it is declared to fail"),
        ("x <= 1", {"budget": 0}, "positive number"),
        (["x <= y", ">= z"], {}, "lemma 'mine'"),
        ("x <=", {}, "lemma 'mine'"),
    ],
)
def test_a_bad_declaration_is_refused_at_once(claim, options, message):
    with pytest.raises(bc.InputError, match=message):
        bc.Lemma("mine", claim, **options)


@pytest.mark.parametrize(
    ("expected", "require", "codes"),
    [
        #                 proved, refuted, undefined, vacuous, tested, unknown
        ("proved", False, [0, 1, 1, 1, 0, 3]),
        ("proved", True, [0, 1, 1, 1, 3, 3]),
        ("tested", False, [0, 1, 1, 1, 0, 3]),
        ("refuted", True, [1, 0, 1, 1, 1, 3]),
        ("undefined", False, [1, 1, 0, 1, 1, 3]),
        ("vacuous", False, [1, 1, 1, 0, 1, 3]),
    ],
)
def test_every_status_against_every_declaration(expected, require, codes):
    results = [Result(Declared("r", Status(expected)), bc.Verdict(status, Evidence.RIGOROUS), require) for status in Status]
    assert [result.outcome for result in results] == codes
    assert [bool(result.remark) for result in results] == [code != 0 for code in codes]


def test_a_failure_outranks_what_is_undecided():
    assert worst({Outcome.UNDECIDED, Outcome.FAILED, Outcome.BAD_INPUT}) == Outcome.FAILED
