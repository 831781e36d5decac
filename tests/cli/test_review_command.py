import re
import zipfile
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from pathlib import Path

import pytest

import boundcheck as bc
from boundcheck.report import review as running

MAIN = r"""\documentclass{article}
\begin{document}
\input{absent}
\input{parts/proof}
\end{document}
"""
PROOF = r"""\begin{proof} Let $a > 0$ and $b > 0$. Then
\begin{align}
  2ab &\le a^2 + b^2 \\
      &= (a - b)^2 - 2ab.
\end{align}
\end{proof}
"""
FOUND = [("main.tex", 3, "unread"), ("parts/proof.tex", 3, "proved"), ("parts/proof.tex", 4, "error")]


@pytest.fixture(autouse=True)
def paper(write):
    write("paper/main.tex", MAIN)
    write("paper/parts/proof.tex", PROOF)


def places(run):
    return [(finding["file"], finding["line"], finding["finding"]) for finding in run.json["findings"]]


def test_errors_come_first_and_the_counts_last(cli):
    run = cli("review", "paper")
    lines = run.out.splitlines()
    assert run.code == 1 and lines[0].startswith("paper/parts/proof.tex:4: error:")
    assert any(line.startswith("paper/main.tex:3: unread:") for line in lines)
    assert lines[-1] == "3 findings: 1 error, 0 conditional, 0 unsupported, 0 open, 1 proved, 0 definitions, 1 unread."


def test_a_file_an_archive_and_the_library_agree(cli):
    with zipfile.ZipFile("paper.zip", "w") as archive:
        for path in Path("paper").rglob("*.tex"):
            archive.write(path)
    run = cli("review", "paper/main.tex", "--json")
    assert places(run) == places(cli("review", "paper.zip", "--json")) == FOUND
    assert bc.replay(run.json["findings"][1]["certificate"]).status == "proved"
    with ThreadPoolExecutor(1) as executor:
        assert bc.review("paper", executor=executor).to_dict() == run.json


@pytest.mark.parametrize("name", ["parts/proof.tex", "paper/parts/proof.tex", "proof.tex"])
def test_only_checks_just_those_lines(cli, name):
    run = cli("review", "paper", "--only", f"{name}:1-3", "--json")
    assert (run.code, places(run)) == (0, FOUND[1:2])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--only", "main.tex:5-2"], "FILE:FIRST-LAST"),
        (["--only", "other.tex:1-2"], "parts/proof.tex"),
        (["--html", "paper/main.tex"], "will not write"),
        (["--budget", "0"], "positive"),
    ],
)
def test_bad_options_are_refused(cli, words, message):
    run = cli("review", "paper", *words)
    assert run.code == 2 and message in run.err and Path("paper/main.tex").read_text() == MAIN


def stop_at_line_4(monkeypatch, error):
    decide = running.decide

    def stopping(step, **options):
        if step.line == 4:
            raise error
        return decide(step, **options)

    monkeypatch.setattr(running, "decide", stopping)


def test_ctrl_c_prints_what_was_found(cli, monkeypatch):
    stop_at_line_4(monkeypatch, KeyboardInterrupt())
    run = cli("review", "paper", "--json")
    assert (run.code, places(run), run.json["left"]) == (130, FOUND[:2], 1)


def test_a_fault_in_one_step_is_said_and_costs_no_other(cli, monkeypatch):
    stop_at_line_4(monkeypatch, KeyError("x"))
    out = " ".join(cli("review", "paper").out.split())
    assert "Please report it" in out and "1 proved" in out and "2 unread" in out


def test_processes_and_a_cluster_find_the_same(cli):
    assert places(cli("review", "paper", "--json", "--jobs", "2")) == FOUND
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None) as own:
        assert places(cli("review", "paper", "--json", "--scheduler", own.scheduler_address)) == FOUND
        assert own.scheduler.n_tasks >= 2


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_each_relation_on_the_page_leads_to_its_finding(cli):
    cli("review", "paper", "--html", "page.html")
    html = Path("page.html").read_text(encoding="utf-8")
    links = re.findall(r'<a href="#(f\d+)" class="sign (\w+)"[^>]*>(.*?)</a>', html)
    assert [(kind, Page(sign).text) for _, kind, sign in links] == [("proved", "≤"), ("error", "=")]
    assert all(
        re.search(rf'<details class="finding {kind}"[^>]*><summary>(?:(?!<details).)*<dl id="{key}"', html)
        for key, kind, _ in links
    )
    assert "witness" in Page(html).text and "absent" in Page(html).text


def test_the_papers_text_stays_text(cli, write):
    markup = "<img src=x onerror=f()>"
    write(
        "odd.tex",
        rf"""\section{{{markup}}} {markup} \input{{{markup}}} \begin{{theorem}}[{markup}] \ref{{{markup}}}
        \[ x \le \text{{{markup} $y$ \&lt;b\&gt;}} \href{{javascript:f()}}{{z}} \style{{color:red}}{{a}} \class{{"><b>}}{{c}}
           \operatorname{{{markup}}} \hspace{{"><b>}} \unicode{{x3C}}b> \verb|{markup}| \tag{{{markup}}} \label{{{markup}}} \]
        \[ \left( {markup} {chr(27)}[31m \] \end{{theorem}}""",
    )
    run = cli("review", "odd.tex", "--html", "page.html", "--verbose", "--budget", "1")
    page = Page(Path("page.html").read_text(encoding="utf-8"))
    assert not {"img", "script", "link", "iframe"} & set(page.tags) and markup in page.text and chr(27) not in run.out
    assert all(value.startswith("#f") for key, value in page.attributes if key in ("href", "src"))
    assert not {"style", "onerror"} & {key for key, _ in page.attributes}
