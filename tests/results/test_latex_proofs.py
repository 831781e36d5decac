"""`explain(latex=True)`. Where pdflatex is installed, the result is compiled too."""

import re
import shutil
import subprocess

import pytest

import boundcheck as bc
from boundcheck.results import Evidence, Status, Verdict
from boundcheck.results.sentences import as_sentence
from boundcheck.terms import read_claim

NASTY = r"50% of a_b & {c} \input{x} #1 ~ $ ^ é 数"
LONG = " + ".join(f"{k}*x^{k}" for k in range(2, 30))


def proved(*proof, **more):
    return Verdict(Status.PROVED, Evidence.RIGOROUS, read_claim("my_rate^2 >= 0", "x_1 > 0"), proof=proof, **more)


@pytest.fixture(scope="module")
def texts():
    return {
        "mean": bc.check("P[X >= t] <= E[X]/t", "X random, X >= 0, t > 0").explain(latex=True),
        "refuted": bc.check("sum(a[i], i, 1, n)^2 <= sum(a[i]^2, i, 1, n)", "n integer, n >= 1").explain(latex=True),
        "chain": bc.chain(["2*x <= 1 + x^2", "<= 2 + x^2"]).explain(latex=True),
        "names": proved(NASTY, subject=NASTY, details={"assumes": [NASTY], "trusts": ["a\nb"]}).explain(latex=True),
        "deep": proved(*("  " * depth + f"Use x_1 > {depth}:" for depth in range(9))).explain(latex=True),
        "long": proved(f"The difference is {LONG}, and so on.").explain(latex=True),
    }


def test_a_proof_is_set_with_means(texts):
    assert r"\mathbb{P}[X \ge t]" in texts["mean"] and r"$\mathbf{1}[X \ge t] \le \frac{X}{t}$" in texts["mean"]
    assert texts["mean"].count(r"\begin{proof}") == 1 and texts["chain"].count(r"\begin{proof}") == 3


def test_only_a_proof_is_set_as_one_and_nothing_assumed_is_hidden(texts):
    assert "Claim (refuted)" in texts["refuted"] and "{proof}" not in texts["refuted"]
    assert "Claim (proved, given 50" in texts["names"]


def test_users_text_stays_text(texts):
    assert r"\input" not in texts["names"] and r"50\% of a\_b \& \{c\}" in texts["names"] and texts["names"].isascii()


def test_lists_are_closed_and_long_formulas_are_broken(texts):
    assert texts["deep"].count(r"\begin{itemize}") == texts["deep"].count(r"\end{itemize}") == 4
    rows = re.search(r"\\begin\{aligned\}(.*),\s*\\end\{aligned\}", texts["long"], re.DOTALL)[1].split(r"\\")
    assert len(rows) >= 3 and bc.read(re.sub(r"&|\\quad\{\}", "", "".join(rows)) + r" \ge 0").text == f"{LONG} >= 0"


def test_formulas_are_found_among_words():
    line = as_sentence("By Cauchy-Schwarz (1), a term a times b is at most sqrt(a^2 + 1) - b as a -> oo.", ["a", "b"])
    assert list(map(str, line.formulas)) == ["a", "b", "sqrt(a^2 + 1) - b", "a -> oo"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_it_compiles(texts, tmp_path):
    body = "\n\n".join(texts.values())
    source = rf"\documentclass{{article}}\usepackage{{amsmath,amssymb,amsthm}}\begin{{document}}{body}" + "\n\\end{document}"
    (tmp_path / "proof.tex").write_text(source)
    run = subprocess.run(["pdflatex", "-halt-on-error", "proof.tex"], cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stdout[-1000:]
