import csv
import io
import math
from pathlib import Path

import mpmath
import numpy as np
import pytest

from boundcheck.papers import CATALOGUES, catalogue


def test_list_names_every_bound_within_80_columns(cli, monkeypatch):
    assert [bound["name"] for bound in cli("list", "--json").json["bounds"]] == list(catalogue(*CATALOGUES))
    monkeypatch.setenv("COLUMNS", "80")
    out = cli("list").out
    assert all(f"{name} " in out for name in catalogue(*CATALOGUES)) and max(map(len, out.split("\n"))) <= 80


def test_a_table_has_every_combination(cli):
    rows = list(csv.DictReader(io.StringIO(cli("eval", "operators.regret_upper", "c=2", "T=5,7..8", "p=1,4,oo", "--csv").out)))
    expected = [(T, 24 * T**power) for T in (5, 7, 8) for power in (0.5, 0.75, 1)]
    assert [int(row["T"]) for row in rows] == [T for T, _ in expected]
    assert [float(row["value"]) for row in rows] == pytest.approx([value for _, value in expected], rel=1e-14)


def test_digits(cli):
    with mpmath.workdps(60):
        expected = mpmath.nstr(6 * mpmath.sqrt(2), 40)
    assert cli("eval", "operators.regret_kernel", "c=1", "T=2", "--digits", "40", "--json").json["value"] == expected


def test_a_floor_is_exact_and_a_false_bound_is_called_so(cli):
    out = cli("eval", "margins.vc_hilbert", "R=0.7", "Delta=0.1").out
    assert out.split("\n")[0] == "50" and "false as printed" in out


def test_remarks_stay_out_of_the_csv(cli):
    run = cli("eval", "operators.regret_kernel", "c=1", "T=4,100", "--csv")
    assert run.out == "c,T,value\n1,4,12\n1,100,60\n" and run.err.startswith("T=4: ") and "trivial" in run.err


def test_a_table_marks_the_rows_where_the_bound_is_false(cli):
    _, wrong, right = cli("eval", "margins.vc_hilbert", "R=4", "Delta=3,4").out.splitlines()
    assert wrong.endswith("at these values; repaired: 3") and "in general" in right


def test_a_parameter_left_out_stays_in_the_formula(cli):
    document = cli("eval", "operators.regret_kernel", "T=9", "--json").json
    assert (document["value"], document["free"], document["exact"]) == (None, ["c"], "18*c^2")


def test_data_give_the_radius_exactly(cli):
    np.save("points.npy", [[1, 1], [2, 3], [0, -1]])
    Path("points.csv").write_text("x;y\n1;1\n2;3\n0;-1\n")
    for file in ("points.npy", "points.csv"):
        run = cli("eval", "margins.vc_hilbert", "Delta=1", "--data", file)
        assert run.out.split("\n")[0] == "14" and "sqrt(13)" in run.out


def test_a_table_is_the_same_in_two_processes(cli):
    words = "eval", "operators.regret_lower", "c=1", "T=1..6", "p=3", "--json"
    assert cli(*words, "--jobs", "2").json == cli(*words).json


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("eval", "operators.regret_upper", "c=1", "T=10", "p=2,0.9"), "p >= 1"),
        (("eval", "operators.regret_uper"), "operators.regret_upper"),
        (("eval", "operators.regret_upper", "T", "=", "10"), "no spaces"),
        (("eval", "operators.regret_upper", "T=1", "T=2"), "T=1,2"),
        (("eval", "operators.regret_upper", "T=1,000"), "thousand"),
        (("eval", "operators.regret_upper", "T=1,,2"), "empty value"),
        (("eval", "operators.regret_upper", "T=1..10000000000"), "limit"),
        (("eval", "operators.regret_upper", "T=1..999", "c=1..999"), "998001 rows"),
        (("eval", "operators.regret_upper", "p=1.5..2"), "integer"),
        (("eval", "margins.vc_hilbert", "--data", "absent.npy"), "absent.npy"),
        (("show", "absent.py:mine"), "cannot read absent.py"),
        (("plot", "operators.regret_kernel", "c=1", "T=5", "--out", "a.png"), "T=1..1000"),
        (("plot", "operators.regret_kernel", "T=1..9", "--out", "a.png"), "needs a value for c"),
        (("plot", "operators.regret_kernel", "c=1", "t=1..9", "--out", "a.png"), "Did you mean T"),
        (("plot", "operators.regret_kernel", "c=-1", "T=1..9", "--out", "a.png"), "c > 0"),
        (("plot", "operators.regret_kernel", "c=1", "T=9..1", "--out", "a.png"), "must rise"),
        (("plot", "operators.regret_kernel", "c=1", "T=1..9", "--out", "a.doc"), ".png"),
    ],
)
def test_bad_values_are_refused_with_the_remedy(cli, words, message):
    run = cli(*words)
    assert (run.code, run.out) == (2, "") and message in run.err


def test_plot_writes_the_picture(cli):
    assert cli("plot", "operators.regret_kernel", "c=1", "T=1..50", "--out", "a.png", "--no-instances").code == 0
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_show_sorts_what_supports_a_bound(cli, write):
    write(
        "mine.py",
        """
        tail = bc.Bound("tail", "1/n", where="n integer, n >= 1")

        @tail.test(extremal=[{"n": 1}, {"n": 5}])
        def halving(n):
            return 0.5**n, {"n": n}

        bc.Lemma("square", "1/n^2 <= 1/n", where="n >= 1", supports=tail)
        bc.Lemma("markov", "Markov's inequality applies.", expect="assumed", supports="tail")
        bc.Lemma("elsewhere", "1 <= 2")
        """,
    )
    document = cli("show", "mine.py:tail", "--json").json
    assert (document["formula"], document["proved"], document["tested"]) == ("1/n", ["square"], ["tail/halving"])
    assert [step["name"] for step in document["assumed"]] == ["markov"]
    assert "Markov's inequality applies." in cli("show", "mine.py:tail").out


def test_show_finds_the_steps_in_proofs(cli, write, monkeypatch):
    write("steps/a.py", 'bc.Lemma("doubling", "T <= 2*T", where="T >= 1", supports="operators.regret_kernel")')
    write("steps/b.py", 'raise RuntimeError("this file is about another bound")')
    monkeypatch.setattr("boundcheck.targets.naming.proofs_folder", lambda: Path("steps"))
    document = cli("show", "operators.regret_kernel", "--json").json
    assert "doubling" in document["proved"] and document["tested"]


def test_a_formula_serves_for_a_name(cli, tmp_path):
    assert float(cli("eval", "sqrt(T*log(K))", "T=50", "K=3", "--json").json["value"]) == pytest.approx(
        math.sqrt(50 * math.log(3))
    )
    assert cli("eval", "alpha/beta", "alpha=1", "beta=8", "--json").json["value"] == "0.125"
    assert "regret_upper" in cli("eval", "regret_uper", "T=4").err
    assert "has no value" in cli("eval", "log(T)", "T=0").err
    pytest.importorskip("matplotlib")
    assert cli("plot", "sqrt(T*log(K))", "T/2", "K=3", "T=1..100", "--out", "both.svg").code == 0
    assert (tmp_path / "both.svg").stat().st_size


def test_a_doubt_about_the_data_is_among_the_notes(cli, write):
    notes = cli("eval", "margins.vc_hilbert", "Delta=1", "--data", write("p.csv", "0,1,2\n1,2,2\n"), "--json").json["notes"]
    assert any("pandas" in note for note in notes)
