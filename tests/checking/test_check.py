import subprocess
import sys
import time

import pytest
import sympy

from boundcheck.checking import attempts
from boundcheck.checking.check import check
from boundcheck.search.refuting import RefuteSearch
from boundcheck.terms import InputError, read_claim
from boundcheck.workers.capped import Stopped

#: True, and beyond the prover: it says that pi has irrationality measure at most 20.
OPEN_CLAIM = ("abs(sin(n)) >= 1/n^19", "n integer, n >= 2")


def test_a_false_claim_gets_its_simplest_witness_and_both_values():
    verdict = check("sqrt(a + b) >= sqrt(a) + sqrt(b)", "a >= 0, b >= 0")
    assert (verdict.status, verdict.evidence, verdict.witness) == ("refuted", "rigorous", {"a": 1, "b": 1})
    assert verdict.values == ("sqrt(2) = 1.41421...", "2")


def test_an_undefined_claim_names_the_part():
    verdict = check("1 + 1/(x^2 - 5)^2 >= 1", "x >= 0")
    assert (verdict.status, verdict.witness, str(verdict.subterm)) == ("undefined", {"x": sympy.sqrt(5)}, "1/(x^2 - 5)^2")


def test_a_chain_names_the_link_that_fails():
    assert "x <= x^2 fails" in str(check("0 <= x <= x^2", "x >= 0"))


def test_a_variable_called_e_is_not_confused_with_the_constant():
    assert check("log(e) < 1", "e real, 0 < e <= exp(1)").to_dict()["witness"] == {"e": "exp(1)"}


def test_true_claims_and_empty_domains_carry_certificates():
    proved, empty = check("tanh(x) <= x", "x >= 0"), check("x <= 0", "x > 2, x^2 < 1")
    assert (proved.status, proved.certificate["claim"]) == ("proved", "tanh(x) <= x")
    assert (empty.status, empty.certificate["status"]) == ("vacuous", "vacuous")


def test_a_search_for_a_counterexample_that_time_cuts_short_tests_nothing(monkeypatch):
    advance = RefuteSearch.advance
    monkeypatch.setattr(RefuteSearch, "advance", lambda self, level, deadline: advance(self, level, 0 if level else deadline))
    monkeypatch.setattr(attempts, "_proof_attempts", lambda *_, **__: iter(()))
    verdict = attempts.decide(read_claim(*OPEN_CLAIM), 60, 0)
    assert (verdict.status, verdict.out_of_time) == ("unknown", True)
    assert verdict.cases > 10 and "ended early" in str(verdict)


@pytest.mark.parametrize(
    ("rounds", "out_of_time", "status", "words"),
    [(1, True, "tested", "budget ran out"), (2, True, "unknown", "ended early"), (1, False, "unknown", "was killed")],
)
def test_a_stopped_worker_has_tested_only_if_its_search_was_whole(monkeypatch, rounds, out_of_time, status, words):
    reports = []
    monkeypatch.setattr(attempts, "report", reports.append)
    monkeypatch.setattr(attempts, "ROUNDS", rounds)
    monkeypatch.setattr(attempts, "_proof_attempts", lambda *_, **__: iter(()))
    attempts.decide(read_claim(*OPEN_CLAIM), 60, 0)

    def killed(*_, **__):
        raise Stopped(out_of_time, reports[0])

    monkeypatch.setattr(sys.modules[check.__module__], "call", killed)
    verdict = check(*OPEN_CLAIM)
    assert (verdict.status, verdict.out_of_time, verdict.cases) == (status, out_of_time, reports[0].cases)
    assert words in str(verdict)


def test_a_fault_in_one_search_is_told_and_does_not_stop_the_other(monkeypatch):
    monkeypatch.setattr(RefuteSearch, "advance", lambda *_: 1 / 0)
    assert attempts.decide(read_claim("x^2 >= 0"), 60, 0).status == "proved"
    verdict = attempts.decide(read_claim("x^2 >= 1"), 1, 0)
    assert verdict.status == "unknown" and "ZeroDivisionError" in str(verdict)


def test_one_seed_gives_one_verdict_in_any_process():
    claim = read_claim("sin(5*x)*cos(7*y) + x*y/10 <= 1.02", "0 <= x <= 1, 0 <= y <= 1")
    here = RefuteSearch(claim, 3)
    failure = here.advance(0, time.monotonic() + 60) or here.advance(1, time.monotonic() + 60)
    assert check(claim, seed=3, budget=60).point == failure.point


@pytest.mark.parametrize(
    ("claim", "allowed"),
    [
        ("9^9^9^9 <= 1", ("refuted",)),
        ("factorial(10^12) <= x", ("refuted",)),
        ("sum(cos(i), i, 1, 10^15) <= 5", ("unknown", "proved")),
        ("sin(7^7^7^7) <= 0", ("unknown",)),
    ],
)
def test_enormous_numbers_get_a_verdict(claim, allowed):
    assert check(claim, budget=1).status in allowed


@pytest.mark.parametrize(
    ("claim", "options", "message"),
    [
        ("x <= 1", {"budget": 0}, "budget"),
        ("x <= 1", {"seed": 0.5}, "seed"),
        ("x <= 1", {"ignore_logs": True}, "up to a constant"),
        ("x <~ y", {"constant_depends_on": ["p"]}, "not a variable"),
    ],
)
def test_bad_options_are_refused(claim, options, message):
    with pytest.raises(InputError, match=message):
        check(claim, **options)


def test_checking_and_printing_load_no_heavy_library(tmp_path):
    """The user's own flint.py, in the current folder, must not reach the worker either."""
    (tmp_path / "flint.py").write_text("raise SystemExit")
    program = (
        "import sys; from boundcheck.checking.check import check; from boundcheck.workers.capped import call\n"
        "verdicts = [check(claim, 'x > 0') for claim in ('log(x) <= x', 'log(x) <= 0')]\n"
        "print(*[(str(v), v.to_dict())[1]['status'] for v in verdicts])\n"
        "heavy = ['sympy', 'numpy', 'scipy', 'mpmath']\n"
        "print([name for name in heavy if name in sys.modules or call('sys:modules.__contains__', name)])"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=tmp_path, timeout=120)
    assert (done.stdout, done.stderr) == ("proved refuted\n[]\n", "")


@pytest.mark.parametrize(
    ("claim", "where", "status"),
    [
        ("n <~ n^(2/3)", "n >= 1, m := 2^n", "refuted"),
        ("n <~ sqrt(n)", "n >= 1, 0 < eps <= exp(-n)", "refuted"),
        ("L*n <~ n", "L := log(m), m >= 2, n >= 1", "proved"),
    ],
)
def test_only_the_claims_own_variables_give_logarithms(claim, where, status):
    verdict = check(claim, where, ignore_logs=True, budget=60)
    assert verdict.status == status and ("uncertified" in verdict.to_dict()) == (status == "refuted")


def test_a_name_that_was_guessed_random_is_constant_in_a_counterexample():
    refuted = check(r"\mathbb{E}(Z - c)^2 \le \operatorname{Var}(Z)", budget=60)
    assert (refuted.status, refuted.to_dict()["where"]) == ("refuted", "Z random")
    undecided = check(r"\mathbb{E}(Z - c)^2 \ge \operatorname{Var}(Z)", budget=60)
    assert undecided.status == "unknown" and "`c random` or `c real`" in undecided.reason
