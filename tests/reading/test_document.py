import pytest

from boundcheck.reading.documents.document import read_document
from boundcheck.terms import InputError

PAPER = r"""\documentclass{article} % Erdős
\newcommand{\scaled}[2][2]{\frac{#2}{#1}} \def\sq#1{\left(#1\right)^2} \let\eps\varepsilon
\DeclareMathOperator{\Ln}{ln} \DeclarePairedDelimiter\size{\lvert}{\rvert} \def\be{\begin{equation}} \def\ee{\end{equation}}
\begin{document} $a$$b$ costs 5\% \verb|\[| \iffalse \[ 1 \le 0 \] \fi
% boundcheck: where x > \eps, \eps > 0
\begin{align*} \label{eq:one}
  \scaled{x
  } &\le \scaled[1]{x} && \text{by $x > 0$} \\[2pt] % a comment with \le
    &< \sq{x + 1} \nonumber \\
    &\quad + \size*{x}.
\end{align*}
\[ y \le 1 \]
% boundcheck: where x > 0
\be \Ln x \le x \ee
% boundcheck
\begin{gather} 0 \le x^2 \\ -x^2 \le 0 \end{gather}
% boundcheck
\begin{multline} 0 \le x^2 \\ - 0 \le x^2 + 1 \end{multline}
\end{document}
% boundcheck
\[ 1 \le 0 \]
"""
STEPS = [
    (8, "x/2 <= x/1"),
    (9, "x/1 < (x + 1)^2 + abs(x)"),
    (14, "log(x) <= x"),
    (16, "0 <= x^2"),
    (16, "-x^2 <= 0"),
    (18, "0 <= x^2 - 0"),
    (18, "x^2 - 0 <= x^2 + 1"),
]


@pytest.fixture
def displays(tmp_path):
    def read(content, **options):
        (tmp_path / "paper.tex").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_document(tmp_path / "paper.tex", **options)

    return read


def steps_of(found):
    assert [display.problem for display in found if display.problem] == []
    return [(step.line, step.claim.text) for display in found for step in display.derivation.steps]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso8859-2"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_each_step_has_its_line_however_the_file_was_saved(displays, encoding, newline):
    found = displays(PAPER.replace("\n", newline).encode(encoding))
    assert steps_of(found) == STEPS
    assert (found[0].label, found[0].derivation.steps[0].claim.where) == ("eq:one", "x > epsilon, epsilon > 0")


def test_unmarked_displays_are_read_on_request(displays):
    assert [(display.line, display.marked) for display in displays(PAPER, unmarked=True)][:3] == [
        (6, True),
        (12, False),
        (14, True),
    ]


def test_assumptions_reach_the_displays_that_they_bear_on(displays):
    found = displays(
        "% boundcheck: assume m > 1\n% boundcheck: assume n > m\n% boundcheck: assume z > 0\n% boundcheck\n$$n > 1$$\n"
        "% boundcheck: forget\n% boundcheck\n$$n > 1$$\n% boundcheck: skip\n$$n > 2$$",
        unmarked=True,
    )
    assert [display.derivation.steps[0].claim.where for display in found] == ["m > 1, n > m", ""]


@pytest.mark.parametrize(
    ("before", "inside", "errata"),
    [
        (": erratum 2", "", {1}),
        ("", "% boundcheck: erratum", {0}),
        ("", "\n% boundcheck: erratum", {1}),
        (": erratum", "", set()),
    ],
)
def test_errata_name_their_steps(displays, before, inside, errata):
    (found,) = displays(f"% boundcheck{before}\n\\begin{{align}} a &< b \\\\ {inside}\n &< c \\end{{align}}")
    assert (found.errata, found.fails_somewhere) == (errata, not errata)


def test_inputs_share_macros_and_keep_their_own_lines(displays, tmp_path):
    (tmp_path / "own.sty").write_text(r"\newcommand\two{2}")
    (tmp_path / "part.tex").write_text("\n% boundcheck: assume x < 9\n% boundcheck\n\\[ x \\le \\two \\]")
    found = displays("\\usepackage{amsmath,own}\n% boundcheck: assume x > 0\n\\input{part}\n% boundcheck\n\\[ x \\le 3 \\]")
    assert [(step.file.endswith("part.tex"), step.line, str(step.claim)) for each in found for step in each.derivation.steps] == [
        (True, 4, "x <= 2   where x > 0, x < 9"),
        (False, 5, "x <= 3   where x > 0"),
    ]


def test_a_macro_is_whole_as_an_argument_and_local_to_its_group(displays):
    found = displays(r"\def\up{a+b} {\def\up{0}} \[ \frac\up2 \le \sqrt{\up} \]", unmarked=True)
    assert steps_of(found) == [(1, "(a + b)/2 <= sqrt(a + b)")]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("\\def\\a{\\b}\\def\\b{\\a}\n% boundcheck\n\\[ \\a < 1 \\]", "loop"),
        ("\\def\\a#1{\\a{#1#1}}\n% boundcheck\n\\[ \\a x < 1 \\]", "loop"),
        ("\\ifvmode\\def\\a{2}\\fi\n% boundcheck\n\\[ \\a < 1 \\]", "cannot be decided"),
        ("% boundchek: where x > 0", "misspelt"),
        ("% bound check: where x > 0", "misspelt"),
        ("% TODO boundcheck: where x > 0", "misspelt"),
        ("% boundcheck for x positive", "misspelt"),
        ("% boundcheck\n\\begin{unheardof} 1 \\le 0 \\end{unheardof}", "outside any formula"),
        ("%% Boundcheck assume x > 0", "misspelt"),
        ("\n\n% boundcheck\n\\[ x\n < \\oops \\]", "line 5, column 3"),
        ("% boundcheck\n\\[ x < 1 > y \\]", "both ways"),
        ("% boundcheck\n\\begin{align} x < 1", "never closed"),
        ("% boundcheck: erratum 3\n\\[ x < 1 \\]", "not there"),
        ("% boundcheck: were x > 0", "not a known request"),
        ("\\input{paper}", "loop"),
        ("\\input{absent}", "not there"),
    ],
)
def test_one_problem_does_not_stop_the_rest(displays, text, problem):
    bad, good = displays(text + "\n% boundcheck\n\\[ 0 < 1 \\]")
    assert bad.marked and bad.derivation is None and problem in bad.problem
    assert good.derivation.steps[0].claim.text == "0 < 1"


def test_a_comment_with_no_display_is_a_problem(displays):
    (found,) = displays("% boundcheck: where x > 0\nLet $x > 0$.\n\n\\[ 0 < 1 \\]")
    assert "no display follows" in found.problem


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("For $x > 0$, $x < 1$ whenever $x < 2$. Also $x < 3$.\n\n\\[ 0 < 1 \\]", ["x < 1"]),
        ("Let $x > 0$, $x < 2$. With $x < 3$ we have \\[ 0 < 1 \\]", ["0 < 1"]),
        ("We have $x = 1$. Next, \\[ 0 < 1 \\]", ["x == 1", "0 < 1"]),
        ("By convexity $x < 1$. \\[ 0 < 1 \\]", ["x < 1", "0 < 1"]),
        ("% % boundcheck: where x > 0\nHere $c = 2$. \\[ 0 < 1 \\]", ["0 < 1"]),
        ("Clearly $x < 1$, and so \\[ 0 < 1 \\]", ["x < 1", "0 < 1"]),
        ("\\newenvironment{e}{\\par\\[}{\\]}\\begin{e} x < 1 \\end{e} \\[ 0 < 1 \\]", ["x < 1"]),
        ("% boundcheck reads this file\n% bounds check out here\n\\begin{empheq}{align} x < 1 \\end{empheq}", ["x < 1"]),
    ],
)
def test_a_comment_marks_what_its_paragraph_asserts(displays, text, claims):
    assert [claim for _, claim in steps_of(displays(f"% boundcheck\n{text}"))] == claims


def test_conditions_use_the_macros_and_a_skipped_input_is_not_checked(displays, tmp_path):
    (tmp_path / "part.tex").write_text("\\def\\low#1{#1 > 2}\\input{absent}\n% boundcheck\n\\[ 1 < 0 \\]")
    (found,) = displays("% boundcheck: skip\n\\input{part}\n% boundcheck: where \\low{x}, n integer\n\\[ n < x + n \\]")
    assert found.derivation.steps[0].claim.where == "n integer, x > 2"


def test_a_file_that_is_no_text_is_refused(displays, tmp_path):
    with pytest.raises(InputError, match="binary"):
        displays(b"%PDF\0\1\2")
    with pytest.raises(InputError, match="not a file"):
        read_document(tmp_path / "absent.tex")
