"""The examples run, and print what is worked out here by other means."""

import json
import math
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import boundcheck as bc

EXAMPLES = Path(__file__).parent.parent / "examples"
PRINTED = {
    "tabulate_bounds.py": ["exact: 60*sqrt(2)", "at p = oo: 1200", "+ 1: 50", f"1,100,4,{6 * 100**0.75:.8g}", "1,10000,4,6000"],
    "next_questions.py": [f"flips: {math.ceil(200 * math.log(200))} ", f"constant: {2 / math.e:.6f}", "1.256431", "[216.0]"],
    "find_the_bad_step.py": ["steps: ['proved', 'refuted', 'proved'] conclusion: proved", "failing lines: [3]"],
    "matrices_and_signs.py": ["tested (floating) lhs <= rhs for ideal", "the left is 1 and the right is 0", "the left is 65 and"],
    # Predicting 0 loses 16, and the best operator, ys/2, loses 4.
    "own_learner.py": ["regret 12.000, between the bounds 8 and 48"],
    "three_classics.py": ["gradient descent: proved", "Hoeffding's lemma: proved", "Sauer's sum: proved", "binomial theorem"],
    "own_data.py": ["margin: 1.5", "ell = 6", "trivial"],
}


def test_every_example_is_listed_and_run():
    files = {path.name for path in EXAMPLES.glob("*.*")} - {"README.md"}
    assert files == {*PRINTED, "draft.tex", "slip.tex", "test_paper.py", "tour.ipynb"}
    assert all(f"({name})" in (EXAMPLES / "README.md").read_text() for name in files)


@pytest.mark.parametrize("name", PRINTED)
def test_script(name, capsys):
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    printed = " ".join(capsys.readouterr().out.split())
    assert [text for text in PRINTED[name] if text not in printed] == [], printed


def test_the_drafts_bad_step_is_found():
    report = bc.verify(EXAMPLES / "draft.tex")
    (bad,) = report.needing_attention
    line = (EXAMPLES / "draft.tex").read_text().split("\n")[int(bad.name.rpartition(":")[2]) - 1]
    assert "eq:fast" in line and (len(report.results), report.exit_code) == (4, 1)


def test_the_readme_shows_what_the_review_finds(monkeypatch):
    monkeypatch.chdir(EXAMPLES.parent)
    result = bc.review("examples/slip.tex")
    (error,) = result.errors
    assert r"+ D\sqrt{T}" in (EXAMPLES / "slip.tex").read_text().split("\n")[error.line - 1] and error.repair
    lines = repr(result).split("\n")
    assert all(line in Path("README.md").read_text(encoding="utf-8") for line in lines)


def test_the_papers_file_passes_under_pytest(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", EXAMPLES / "test_paper.py"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0 and "7 passed, 1 xfailed" in run.stdout, run.stdout


def test_the_notebook_runs_and_shows_pictures():
    formatter = pytest.importorskip("IPython.core.formatters").DisplayFormatter()
    pytest.importorskip("matplotlib")
    names, shown = {}, []
    for cell in json.loads((EXAMPLES / "tour.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"][:-1]), names)
            shown.append(formatter.format(eval(cell["source"][-1], names))[0])
    assert "proved" in shown[0]["text/html"] and sum("image/png" in output for output in shown) == 2
