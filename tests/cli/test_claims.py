import json
import math
from fractions import Fraction
from pathlib import Path

import pytest

import boundcheck.checking.check


@pytest.mark.parametrize(
    ("claim", "where", "status", "code"),
    [
        ("x^2 + 1 >= 2*x", "", "proved", 0),
        ("x^2 >= x", "x > 0", "refuted", 1),
        ("1/x^2 > 0", "", "undefined", 1),
        ("x > 7", "x > 1, x < 0", "vacuous", 1),
    ],
)
def test_each_status_has_its_exit_code(cli, claim, where, status, code):
    run = cli("check", claim, "--where", where, "--json")
    assert (run.code, run.json["status"], run.json["format"]) == (code, status, 1)
    assert cli("check", claim, "--where", where).out.startswith(f"{status} (rigorous)")


def test_a_claim_that_is_only_tested_exits_3(cli, monkeypatch):
    tested = boundcheck.Verdict("tested", "rigorous", subject="open problem")
    monkeypatch.setattr(boundcheck.checking.check, "check", lambda *_, **__: tested)
    assert cli("check", "x <= x").code == 3


def test_a_fault_of_ours_exits_4(cli, monkeypatch):
    monkeypatch.setattr(boundcheck.checking.check, "check", lambda *_, **__: 1 / 0)
    run = cli("check", "x <= x")
    assert run.code == 4 and "ZeroDivisionError" in run.err and "fault in boundcheck" in run.err


@pytest.mark.parametrize(
    "words",
    [
        ("-x^2 <= 0",),
        ("-h^2 <= 0", "--seed", "-3"),
        ("--where", "-1 < x", "-x < 1"),
        ("--where=-1 < x", "--", "-x < 1"),
        ("-x*y <= 0", "--where", "x > 0", "--where", "y > 0"),
    ],
)
def test_a_claim_may_start_with_a_minus(cli, words):
    assert cli("check", *words).code == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("check", "x <= (1"), "^"),
        (("check", "x <= 1", "--wher", "x < 0"), "--where"),
        (("check", "x <= 1", "--where"), "needs a value"),
        (("check", "x <= 1", "--budget", "nan"), "positive number"),
        (("check", "x <= x", "--certificate", "nowhere/proof.json"), "no folder nowhere"),
        (("check",), "CLAIM"),
        (("chekc",), "chekc"),
        (("replay", "absent.json"), "cannot read absent.json"),
        (("replay", "."), "cannot read ."),
        (("compare", "operators.regret_uper", "T"), "operators.regret_upper"),
        (("best", "c", "x <= c", "x"), "NAME=VALUE"),
    ],
)
def test_bad_input_exits_2_with_a_message(cli, words, message):
    run = cli(*words)
    assert (run.code, run.out) == (2, "") and message in run.err and "Traceback" not in run.err


def test_the_witness_is_one(cli):
    x = float(Fraction(cli("check", "exp(x) <= 1 + 2*x", "--where", "x > 0", "--json").json["witness"]["x"]))
    assert x > 0 and math.exp(x) > 1 + 2 * x


def test_a_certificate_replays_and_an_altered_one_does_not(cli):
    assert cli("check", "x^3 >= x", "--where", "x >= 1", "--certificate", "proof.json").code == 0
    run = cli("replay", "proof.json", "--json")
    assert (run.code, run.json["status"], run.json["where"]) == (0, "proved", "x >= 1")

    text = Path("proof.json").read_text()
    for damaged in (
        json.dumps(json.loads(text) | {"where": "x >= 0"}).encode(),
        text[: len(text) // 2].encode(),
        b"\xff\xfe\x00",
    ):
        Path("proof.json").write_bytes(damaged)
        run = cli("replay", "proof.json")
        assert run.code == 2 and "proof.json" in run.err


def test_a_refuted_claim_leaves_the_old_certificate(cli):
    Path("proof.json").write_text("old")
    run = cli("check", "x^3 >= x", "--certificate", "proof.json")
    assert run.code == 1 and "not written" in run.err and Path("proof.json").read_text() == "old"


def test_latex_implies_explain(cli):
    assert r"\begin{proof}" in cli("check", "exp(x) >= 1 + x", "--latex", "--json").json["explanation"]


def test_explain_and_suggest(cli):
    assert cli("check", "exp(x) >= 1 + x", "--explain", "--json").json["explanation"].count("\n") >= 1
    run = cli("check", "x^2 > 0", "--suggest", "--json")
    assert run.code == 1 and "x^2 >= 0" in json.dumps(run.json["suggestions"])


def test_best(cli):
    run = cli("best", "c", "x*(1 - x) <= c", "--where", "0 <= x <= 1", "--json")
    assert run.code == 0 and Fraction(run.json["low"]) <= Fraction(1, 4) <= Fraction(run.json["high"])


def test_smallest_takes_values_either_way(cli):
    answer = next(n for n in range(1, 100) if n * n >= 50 * 7)
    for values in (("a=50", "b=7"), ("--at", "a=50,b=7")):
        run = cli("smallest", "n", "n^2 >= a*b", *values, "--where", "n integer, n >= 1", "--json")
        assert (run.code, int(run.json["value"])) == (0, answer)


def test_smallest_takes_a_bound(cli):
    run = cli("smallest", "n", "operators.batch_realizable_lower", "c=1", "p=2", "--target", "0.001", "--json")
    assert int(run.json["value"]) == 125  # 1/(8n) <= 1/1000


def test_holds_on_and_compare(cli):
    run = cli("holds-on", "x^2 <= 9")
    assert run.code == 0 and "-3" in run.out
    run = cli("compare", "regret_upper", "T", "c=1", "p=2", "--where", "T >= 1", "--json")
    assert [float(Fraction(x)) for x in run.json["crossovers"]] == pytest.approx([36])


@pytest.mark.parametrize(
    ("words", "hint"),
    [
        (("check", "log(y) < y", "y > 0"), "--where 'y > 0'"),
        (("best", "c", "y <= c", "0 <= y <= 1"), "--where '0 <= y <= 1'"),
        (("smallest", "n", "n >= 3", "n integer"), "--where 'n integer'"),
        (("check", "my notes.tex"), "boundcheck verify 'my notes.tex'"),
        (("check", "out/proof.json"), "boundcheck replay out/proof.json"),
        (("check", "1 < 2", "--certificate", "proof.tex"), "will not write proof.tex"),
    ],
)
def test_a_slip_in_the_command_gets_its_remedy(cli, words, hint):
    done = cli(*words)
    assert done.code == 2 and hint in done.err


def test_a_certificate_does_not_replace_the_claims_file(start, write, tmp_path):
    with open(write("claim.txt", "1 < 2")) as claim:
        assert start("check", "-", "--certificate", "claim.txt", stdin=claim).wait(60) == 2
    assert (tmp_path / "claim.txt").read_text() == "1 < 2"


def test_bounds_that_have_no_value_exit_1(cli):
    assert cli("compare", "sqrt(y)", "y + 1").code == 1
