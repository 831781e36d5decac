import socket
from pathlib import Path

import pytest

LEMMAS = """
    bc.Lemma("mean", "2*x*y <= x^2 + y^2")
    cube = bc.Lemma("cube", "x^3 >= x", where="{cube}")
    draft = bc.Lemma("draft", "x^2 >= x", where="{draft}", expect="refuted", repair="x^2 >= x - 1/4", note="Harmless.")
"""
BOUND = """
    from hypothesis import strategies as st

    print("chatter")
    heads = bc.Bound("heads", "{formula}", where="n integer, n >= 1", quantity="the chance of n heads")

    @heads.test(n=st.integers(1, 30))
    def fair(n):
        {body}
        return 0.5**n, {{"n": n}}
"""


def lemmas(cube="x >= 1", draft="x >= 0"):
    return LEMMAS.format(cube=cube, draft=draft)


def bound(formula="1/(2*n)", body="pass"):
    return BOUND.format(formula=formula, body=body)


def test_all_as_declared(cli, write):
    run = cli("verify", write("mine.py", lemmas()), "--json")
    assert run.code == 0 and run.json["format"] == 1
    assert [(name, result["status"], result["expected"]) for name, result in run.results.items()] == [
        ("mean", "proved", "proved"),
        ("cube", "proved", "proved"),
        ("draft", "refuted", "refuted"),
        ("draft/repaired", "proved", "proved"),
    ]
    assert run.results["cube"]["location"] == "mine.py:3"
    errata = cli("verify", "mine.py").out.partition("Errata")[2]
    assert all(text in errata for text in ("x^2 >= x ", "At x = 1/2", "x^2 >= x - 1/4", "Harmless.", "All as declared"))


@pytest.mark.parametrize(
    ("change", "said"), [({"cube": "x >= 0"}, "Expected proved, but it is refuted"), ({"draft": "x >= 1"}, "no longer fails")]
)
def test_a_broken_lemma_or_a_mended_erratum_exits_1(cli, write, change, said):
    run = cli("verify", write("mine.py", lemmas(**change)))
    assert run.code == 1 and said in run.out and f"! {next(iter(change))}" in run.out


def test_tested_is_enough_unless_a_proof_is_required(cli, write):
    run = cli("verify", write("mine.py", bound()), "--json")
    assert (run.code, run.results["heads/fair"]["tightness"]) == (0, 1) and "chatter" in run.err
    assert cli("verify", "mine.py", "--require", "proved").code == 3
    assert cli("verify", write("mine.py", bound("1/(3*n)"))).code == 1


def test_unknown_never_passes(cli, write):
    assert cli("verify", write("mine.py", 'b = bc.Bound("untested", "n", where="n > 0")')).code == 3


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("empty.py", "", "nothing to verify"),
        ("empty.tex", r"\[ x \le 1 \]", "--all"),
        ("assumed.py", 'bc.Lemma("a", "It is well known.", expect="assumed")', "all assumed"),
        ("syntax.py", "def (", "line 2 is not Python"),
        ("raises.py", "\n1/0", "line 2: ZeroDivisionError"),
        ("exits.py", "raise SystemExit(0)", "exits when it is imported"),
        ("unread.py", 'bc.Lemma("mine", "1/2x <= 1")', "line 2: lemma 'mine'"),
        ("twice.py", 'bc.Lemma("a", "1 < 2"); bc.Lemma("a", "2 < 1")', "two entries are named 'a'"),
        ("notes.txt", "", "a .py file"),
    ],
)
def test_a_file_with_nothing_to_verify_exits_2(cli, write, name, text, message):
    run = cli("verify", write(name, text))
    assert (run.code, run.out) == (2, "") and message in run.err


@pytest.mark.parametrize(
    ("target", "message"),
    [("absent.py", "no file"), ("margins.vc_hilbrt", "margins.vc_hilbert"), ("operators.regret_kernel/absent", "The results of")],
)
def test_a_wrong_name_exits_2(cli, target, message):
    run = cli("verify", target)
    assert run.code == 2 and message in run.err


def test_a_folder(cli, write):
    write("paper/part_10.py", 'bc.Lemma("ten", "1 < 10")')
    write(
        "paper/part_2.py", 'from shared_steps import step\nbc.Lemma("two", "1 < 2")\nused = bc.bound("operators.regret_kernel")'
    )
    write("paper/shared_steps.py", 'step = bc.Lemma("shared", "0 < 1")')
    write("paper/.hidden/old.py", 'bc.Lemma("old", "2 < 1")')
    Path("paper/train.py").write_text("raise SystemExit('a week of training')")
    run = cli("verify", "paper", "paper/part_10.py", "--json")
    assert (run.code, [result["name"] for result in run.json["results"]]) == (0, ["shared", "two", "ten"])

    write("paper/broken.py", "1/0")
    run = cli("verify", "paper", "--json")
    assert (run.code, len(run.results), run.json["unread"][0]["name"]) == (2, 3, "paper/broken.py")


def test_one_lemma_of_a_file(cli, write):
    write("mine.py", lemmas())
    assert list(cli("verify", "mine.py:draft", "--json").results) == ["draft", "draft/repaired"]
    run = cli("verify", "mine.py:dra")
    assert run.code == 2 and "mean, cube, draft" in run.err


def test_a_large_folder_gets_a_row_a_file(cli, write, monkeypatch):
    monkeypatch.setattr("boundcheck.report.terminal.report_tables.MOST_CLAIM_ROWS", 3)
    write("paper/a.py", lemmas())
    write("paper/b.py", 'bc.Lemma("wrong", "2 < 1")')
    rows = [line.split() for line in cli("verify", "paper").out.splitlines()[:3]]
    assert rows == [["file", "proved", "refuted"], ["*", "paper/a.py", "3", "1"], ["!", "paper/b.py", "1"]]
    assert "2*x*y" in cli("verify", "paper", "--verbose").out


def test_a_catalogue_bound_and_its_repair(cli):
    run = cli("verify", "margins.sample_size_sparse", "--json")
    assert run.code == 0 and all(name.startswith("margins.sample_size_sparse/") for name in run.results)
    assert "refuted" in [result["status"] for result in run.results.values()]
    repairs = cli("verify", "margins.sample_size_sparse/repaired", "--json").results
    assert repairs == {name: result for name, result in run.results.items() if "/repaired" in name} != {}


def test_the_results_do_not_depend_on_the_workers(cli, write):
    words = "verify", write("mine.py", lemmas() + bound()), "--json", "--seed", "5"
    assert cli(*words, "--jobs", "2").json == cli(*words).json


def test_an_instance_that_cannot_be_pickled_still_comes_back(cli, write):
    text = (
        lemmas()
        + """
    b = bc.Bound("b", "n", where="n > 0")
    b.test(extremal=[{"f": lambda: 2}])(lambda f: (f(), {"n": 1}))
    """
    )
    run = cli("verify", write("mine.py", text), "--json", "--jobs", "2")
    assert (run.code, run.results["b/lambda"]["status"]) == (1, "refuted")


def test_a_worker_that_dies_costs_one_result(cli, write):
    run = cli("verify", write("mine.py", lemmas() + bound(body="import os; os._exit(1)")), "--json", "--jobs", "2")
    assert run.code == 3 and [name for name, result in run.results.items() if not result["ok"]] == ["heads/fair"]
    assert "died" in run.results["heads/fair"]["reason"]


def test_a_dask_cluster(cli, write):
    distributed = pytest.importorskip("distributed")
    words = "verify", write("mine.py", lemmas() + bound()), "--json"
    table = "eval", "mine.py:heads", "n=1..4", "--json"
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert cli(*words, "--scheduler", cluster.scheduler_address).json == cli(*words).json
        assert cli(*table, "--scheduler", cluster.scheduler_address).json == cli(*table).json
        assert cluster.scheduler.n_tasks >= 9


def test_no_scheduler_at_the_address(cli, write):
    pytest.importorskip("distributed")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{deaf.getsockname()[1]}", "nonsense://"):
            run = cli("verify", write("mine.py", lemmas()), "--scheduler", address)
            assert run.code == 2 and "no Dask scheduler" in run.err


def test_html_is_written_beside_the_json(cli, write):
    run = cli("verify", write("mine.py", lemmas()), "--html", "report.html", "--json")
    assert run.json["ok"] and "<math" in Path("report.html").read_text()


PAPER = r"""
    % boundcheck: where x \ge 1
    \begin{align}
      x &\le x^2 \\
        &\le x^2 - 1 COMMENT
    \end{align}
    \[ y^2 \ge y \]
    \[ \mathbb{E}[X] \le \unknown{x} \]
"""


def test_a_document_has_a_result_for_each_step(cli, write):
    run = cli("verify", write("paper.tex", PAPER.replace("COMMENT", "")), "--json")
    assert run.code == 1
    assert {name: result["status"] for name, result in run.results.items()} == {"paper.tex:3": "proved", "paper.tex:4": "refuted"}


def test_unmarked_displays_are_reported_and_fail_nothing(cli, write):
    write("paper.tex", PAPER.replace("COMMENT", "% boundcheck: erratum"))
    assert cli("verify", "paper.tex").code == 0
    run = cli("verify", "paper.tex", "--all", "--json")
    assert run.code == 0 and "missing condition" in run.results["paper.tex:6"]["remark"]
    assert [unread["name"] for unread in run.json["unread"]] == ["paper.tex:7"]


def test_a_marked_display_that_cannot_be_read_does_not_stop_the_others(cli, write):
    run = cli("verify", write("paper.tex", "% boundcheck\n\\[ \\unknown{x} \\le 1 \\]\n% boundcheck\n\\[ 1 \\le 2 \\]"), "--json")
    assert (run.code, list(run.results), len(run.json["unread"])) == (2, ["paper.tex:4"], 1)


def test_an_input_file_is_checked_once_and_with_its_macros(cli, write):
    write("paper/main.tex", "\\newcommand{\\sq}[1]{#1^2}\n\\input{appendix}")
    write("paper/appendix.tex", "% boundcheck\n\\[ \\sq{x} \\ge 0 \\]")
    run = cli("verify", "paper", "--json")
    assert (run.code, len(run.json["results"]), run.json["unread"]) == (0, 1, [])


@pytest.mark.parametrize("out", ["draft.tex", "NEW.TEX", "mine.py", "macros.txt", "link.html"])
def test_the_page_replaces_no_source(cli, write, tmp_path, out):
    write("draft.tex", "\\input{macros.txt}\n% boundcheck: where x > 0\n\\[ \\half \\le x \\]\n")
    write("macros.txt", "\\def\\half{x/2}\n")
    write("mine.py", "")
    (tmp_path / "link.html").symlink_to("draft.tex")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    done = cli("verify", "--html", out, "draft.tex")
    assert done.code == 2 and f"will not write {out}" in done.err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_budget_that_cuts_the_search_short_passes_nothing(cli, write):
    write("slow.py", 'bc.Lemma("far", "sum(1/sqrt(k), k, 1, n) <= 9000", "n integer, n >= 1", budget=60)')
    done = cli("verify", "slow.py", "--budget", "0.001")
    assert done.code == 3 and "unknown" in done.out and "budget ran out" in done.out
