import json
import pickle
from fractions import Fraction

import numpy as np
import pytest
import sympy

from boundcheck.results import Evidence, Status, Verdict
from boundcheck.terms import read_claim, read_term

CLAIM = read_claim("exp(x) > 3*x", "x > 0")


def verdict(status, **fields):
    return Verdict(Status(status), Evidence.RIGOROUS, CLAIM, **fields)


@pytest.mark.parametrize(("status", "truth"), [("proved", True), ("refuted", False), ("undefined", False), ("vacuous", False)])
def test_a_decided_verdict_has_a_truth_value(status, truth):
    assert bool(verdict(status)) is truth
    assert verdict(status).survived is truth


@pytest.mark.parametrize(("status", "survived"), [("tested", True), ("unknown", False)])
def test_an_undecided_verdict_has_none(status, survived):
    with pytest.raises(TypeError, match="survived"):
        bool(verdict(status))
    assert verdict(status).survived is survived


def test_exact_fields_are_sympy_and_survive_pickling():
    fields = {"point": {"x": read_term("log(3)")}, "rate_constant": read_term("3/2"), "rate_escape": {"x": read_term("t^2")}}
    copy = pickle.loads(pickle.dumps(verdict("refuted", **fields)))
    assert copy.witness == {"x": sympy.log(3)}
    assert copy.constant == sympy.Rational(3, 2)
    assert copy.escape == {"x": sympy.Symbol("t") ** 2}
    data = copy.to_dict()
    assert (data["witness"], data["constant"], data["escape"]) == ({"x": "log(3)"}, "3/2", {"x": "t^2"})
    assert (data["format"], data["claim"], data["where"]) == (1, "exp(x) > 3*x", "x > 0")


def test_a_functions_arguments_become_strict_json():
    point = {"A": np.eye(2), "p": float("inf"), "r": Fraction(1, 3), "n": np.int64(4), "s": sympy.sqrt(2) ** 3}
    failed = Verdict(Status.REFUTED, Evidence.FLOATING, subject="f", point=point, details={"status": "proved"})
    data = json.loads(json.dumps(failed.to_dict(), allow_nan=False))
    assert data["witness"] == {"A": [[1, 0], [0, 1]], "p": "inf", "r": "1/3", "n": 4, "s": "2*sqrt(2)"}
    assert data["status"] == "refuted"
    assert failed.witness["A"] is point["A"]


def test_a_long_proof_is_cut_in_print_and_whole_in_explain():
    proved = verdict("proved", proof=tuple(f"Step {i}." for i in range(9)), details={"trusts": ["Arb"]})
    assert "Step 0." in str(proved) and "Step 8." not in str(proved)
    assert "Step 8." in proved.explain() and "Trusts: Arb." in proved.explain()


def test_tested_says_that_it_is_no_proof():
    text = str(verdict("tested", cases=12, tightness=0.5, tightest={"x": read_term("1")}, open=("x >= 2",), out_of_time=True))
    for part in ("tested (rigorous)", "Not a proof", "12 points", "0.500 at x = 1", "Open: x >= 2", "budget ran out"):
        assert part in text


def test_users_text_stays_text():
    named = Verdict(Status.UNKNOWN, Evidence.FLOATING, subject="<script>\x1b[2J", reason="<b>")
    assert "\x1b" not in str(named)
    assert "<script>" not in named._repr_html_() and "&lt;b&gt;" in named._repr_html_()
