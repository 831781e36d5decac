"""Each case's display is what TeX sets for it. Those that need no package were compared with pdfTeX's own output."""

import pytest

from boundcheck.tex.items import source
from boundcheck.tex.reader import read_text

GROUPS = [
    (r"\def\K{1}\def\s{\def\K{2}}{\aftergroup\s}\[\K\]", "2"),
    (r"\def\K{1}{\def\K{2}}\[\K\]", "1"),
    (r"\def\K{1}\begingroup\def\K{2}{\gdef\K{3}}\endgroup\[\K\]", "3"),
    (r"\def\K{1}{\global\let\K=4\def\K{5}}\[\K\]", "4"),
    (r"\def\K{1}\begin{center}\renewcommand\K{2}\end{center}\[\K\]", "1"),
    (r"\def\K{1}$\def\K{2}$\[\K\]", "1"),
    (r"\def\K{1}\bgroup\def\K{2}\egroup\[\K\]", "1"),
    (r"\def\K{1}{\global\expandafter\def\csname K\endcsname{2}}\[\K\]", "2"),
    (r"\def\K{1}\begin{align*}\def\K{2}\K&\K\end{align*}", "2&1"),
    (r"\def\K{1}\textbf{\def\K{2}}\[\K\]", "1"),
    (r"{\renewcommand\ln{7}}\[\ln 2\]", r"\ln2"),
    (r"\newif\ifon{\global\ontrue}\[\ifon 1\else 2\fi\]", "1"),
    (r"\newif\ifon{\ontrue}\[\ifon 1\else 2\fi\]", "2"),
    (r"\def\K{1}\newenvironment{e}{\def\K{2}}{}\begin{e}\end{e}\[\K\]", "1"),
]
MACROS = [
    (r"\def\a(#1,#2){#2#1}\[\a(1,{2,3})\]", "2,31"),
    (r"\def\a#1..{#1#1}\[\a 1.2..\]", "1.21.2"),
    (r"\def\a#1#{#1#1}\[\a 12{3}\]", "1212{3}"),
    (r"\def\K{1}\edef\J{\K\noexpand\K}\def\K{2}\[\J\]", "12"),
    (r"\def\K{1}\let\J\K\def\K{2}\[\J\K\]", "12"),
    (r"\def\K{1}\protected\def\P{\K}\edef\J{\P\unexpanded{\K}}\def\K{2}\[\J\]", "22"),
    (r"\newcommand\mk[2]{\newcommand#1[1]{#2##1}}\mk\K7\[\K8\]", "78"),
    (r"\def\mk#1{\expandafter\def\csname v#1\endcsname{#1#1}}\mk a\[\va\]", "aa"),
    (r"\newcommand\K{1}\providecommand\K{2}\providecommand\J{3}\providecommand\log{4}\[\K\J\log\]", r"13\log"),
    (r"\let\old\sqrt\renewcommand\sqrt[1]{2\old{#1}}\[\sqrt3\]", r"2\sqrt{3}"),
    (r"\let\old\frac\renewcommand\frac[2]{\old{#2}{#1}}\[\frac12\]", r"\frac{2}{1}"),
    (r"\def\up{1+2}\[\frac\up\up\]", r"\frac{1+2}{1+2}"),
    (r"\newcommand\K[2][1]{#1#2}\[\K2\K[{]}]3\]", "12]3"),
    (r"\makeatletter\def\K{\@ifstar{1}{2}}\makeatother\[\K*\K\]", "12"),
    (r"\makeatletter\@for\x:=a,b\do{\expandafter\edef\csname v\x\endcsname{\x1}}\makeatother\[\va\vb\]", "a1b1"),
    (r"\def\all#1{\ifx\all#1\else\expandafter\def\csname c#1\endcsname{#1#1}\expandafter\all\fi}\all AB\all\[\cB\]", "BB"),
    (r"\NewDocumentCommand\K{s O{1} m}{\IfBooleanTF{#1}{8}{9}#2#3}\[\K*[2]3\K4\]", "823914"),
    (r"\NewDocumentCommand\K{o d() m}{\IfValueT{#1}{#1}\IfNoValueF{#2}{#2}#3}\[\K((1))2\K[3]4\]", "(1)234"),
    (r"\NewDocumentCommand\K{E{_^}{01}}{#1#2}\[\K^3_4\K^5\]", "4305"),
    (r"\NewDocumentCommand\K{O{#2}m}{#1#2}\[\K7\]", "77"),
    (r"\NewDocumentEnvironment{e}{m}{\[#1}{#1\]}\begin{e}{1}2\end{e}", "121"),
    (r"\NewDocumentEnvironment{e}{b}{\[#1#1\]}{}\begin{e}2\end{e}", "22"),
    (r"\newenvironment{e}[1][3]{\equation\nonumber#1}{4\endequation}\begin{e}\end{e}", "34"),
    (r"\def\be{\begin{equation*}}\def\ee{\end{equation*}}\be1\ee", "1"),
    (r"\newcommand\disp[1]{\[#1\]}\disp{1}", "1"),
    (r"\catcode`\!=13 \def!{5}\[!\]", "5"),
    (r"\def\K{\ensuremath{1}}\[\K\text{\K}\]", r"1\text{$1$}"),
]
TESTS = [
    (r"\ifx\K\undefined\def\K{1}\else\def\K{2}\fi\[\K\]", "1"),
    (r"\def\a{1}\def\b{1}\[\ifx\a\b 1\else 2\fi\]", "1"),
    (r"\[\ifdefined\log 1\fi\ifcsname nope\endcsname 2\else 3\fi\]", "13"),
    (r"\[\expandafter\ifx\csname nope\endcsname\relax 1\else 2\fi\]", "1"),
    (r"\iffalse\ifnum1=1 \[0\]\else\fi$a\iff b$\else\[1\]\fi", "1"),
    (r"\[\ifcase2 0\or 1\or 2\else 3\fi\ifcase7 0\else 4\fi\]", "24"),
    (r"\def\v{2}\[\ifnum\v>1 1\fi\unless\ifodd\v\space2\fi\ifnum\numexpr7/2\relax=4 3\fi\]", "123"),
    (r"\def\K#1{\if\relax\detokenize{#1}\relax 0\else 1\fi}\[\K{}\K{\alpha}\]", "01"),
    (r"\newcounter{n}\setcounter{n}{2}{\stepcounter{n}}\[\arabic{n}\]", "3"),
    (r"\newcount\n\n=1 \loop\advance\n by 2 \ifnum\n<6 \repeat\[\the\n\]", "7"),
    (r"\newboolean{b}\setboolean{b}{true}\[\ifthenelse{\boolean{b}\AND\NOT\equal{a}{b}}{1}{2}\]", "1"),
    (r"\[\ifthenelse{1>2\OR\(3=3\)}{1}{2}\]", "1"),
    (r"\[\ifmmode 1\fi\text{\ifmmode 2\else 3\fi}\]", r"1\text{3}"),
]
VERBATIM = [
    (r"\def\K{1}\url{%}\def\K{2}\[\K\]", "2"),
    (r"\def\K{1}\verb|%\def\K{3}|\def\K{2}\[\K\]", "2"),
    ("\\begin{verbatim}\n\\[0\\] {\n\\end{verbatim}\n\\[1%2\n3\\]", "13"),
    ("\\[1\\%2\\]", r"1\%2"),
]
PACKAGES = [
    (
        r"\let\l\left\let\r\right\def\left{\mathclose\bgroup\l}\def\right{\aftergroup\egroup\r}\[\left(1\right)\]",
        r"\left(1\right)",
    ),
    (r"\def\ov#1{\mkern 1.5mu\overline{#1}\mkern-1.5mu}\[\ov x1\hskip 2em plus 1fil y\]", r"\overline{x}1\quad y"),
    (r"\makeatletter\def\wb#1{\w@b{#1}}\def\w@b#1{\setbox0\hbox{$#1$}\ifdim\wd0>1em a\fi}\[\wb{x}\]", r"\wb{x}"),
    (r"\makeatletter\def\frac#1#2{\my@{#2}{#1}}\def\my@#1#2{#1/#2}\[\frac12\]", "2/1"),
    (r"\newtheorem{comment}{Comment}\begin{comment}\[1\]\end{comment}", "1"),
    (r"\documentclass{article}\begin{document}\[\ifdefined\chapter 1\else 2\fi\]\end{document}", "2"),
    (r"\DeclarePairedDelimiter\n\lVert\rVert\[\n[\big]{x}\n*{y}\]", r"\left\lVert x\right\rVert\left\lVert y\right\rVert"),
    (r"\DeclarePairedDelimiterXPP\p[2]{f}(){_1}{#2,#1}\[\p ab\]", r"f\left(b,a\right)_1"),
    (r"\DeclareMathOperator*\am{am}\[\am\bm x\nicefrac12\]", r"\operatorname{am}\boldsymbol x\frac{1}{2}"),
    (r"\usepackage{physics}\[\abs*{x}\qty(a(b))\sin[2](x)\]", r"\left\lvert x\right\rvert\left(a(b)\right)\sin^{2}(x)"),
    (r"\usepackage{physics}\[\dv{f}{x}\qq{if}\]", r"\frac{\mathrm{d}f}{\mathrm{d}x}\quad\text{if}\quad"),
    (r"\newtoggle{t}\toggletrue{t}\csdef{K}{\iftoggle{t}{1}{2}}\appto\K{3}\[\K\]", "13"),
    (r"\begin{empheq}[box=\fbox]{align}1\\[2pt]\textcolor{red}{2}\end{empheq}", r"1\\2"),
    (r"\NewEnviron{e}{\[\BODY+1\]}\begin{e}2\end{e}", "2+1"),
    (r"\newcommandx\K[2][2=5]{#1#2}\[\K1\K2[3]\]", "1523"),
    (r"\def\K{1}\AtBeginDocument{\def\K{2}}\def\K{3}\begin{document}\[\K\]\end{document}\[0\]", "2"),
]


@pytest.mark.parametrize(("text", "expected"), GROUPS + MACROS + TESTS + VERBATIM + PACKAGES)
def test_a_display_is_what_tex_sets(text, expected):
    document = read_text(text)
    assert [(source(display.tokens), display.problem) for display in document.displays] == [(expected, "")]
    assert document.problems == []


@pytest.mark.parametrize(
    "text",
    [
        r"\ifdim\textwidth>3cm \def\K{1}\else\def\K{2}\fi\[\K\]",
        r"\def\K{1}\ifFromTheClass\def\K{2}\fi\[\K\]",
        r"\def\K{1}\ifvmode\def\K{2}\fi\edef\J{\K}\[\J\]",
        r"\def\K{1}\ifvmode\def\K{2}\fi\let\J\K\[\ifnum\J=1 a\fi\]",
        r"\newif\ifon\ifvmode\ontrue\fi\def\K{1}\ifon\def\K{2}\fi\[\K\]",
        r"\def\K{1}\def\s{}\ifvmode\def\s{\def\K{2}}\fi\s\[\K\]",
        r"\def\K{1}\def\s{\def\K{2}}\ifvmode\def\s{}\fi\s\[\K\]",
        r"\ifnum\value{page}>1 \[1\]\fi",
        r"\def\K{1}\ifthenelse{\lengthtest{1cm>2pt}}{\def\K{2}}{}\[\K\]",
        r"\makeatletter\def\t{\ifvmode\expandafter\@firstoftwo\else\expandafter\@secondoftwo\fi}\t{\def\K{1}}{\def\K{2}}\[\K\]",
        "\\ifvmode\\endinput\\fi\n\\[1\\]",
        r"\def\K{1}\patchcmd\K{1}{2}{}{}\[\K\]",
        r"\def\K{1}\ExplSyntaxOn\cs_set:Npn \K {2}\ExplSyntaxOff\[\K\]",
        r"\def\K{1}\pgfmathsetmacro\K{2}\[\K\]",
        r"\NewDocumentCommand\K{>{\SplitList{;}}m}{#1}\[\K{1}\]",
        r"\def\K#1{#1}\[{\K}\]",
        r"\[\the\textwidth\]",
        r"\begin{unheardof} x \le \frac12 \\ \le 1 \end{unheardof}",
        r"\[{1\]",
        r"\[1}\]",
        r'\mathcode`\+="8000 \[1+1\]',
    ],
)
def test_what_cannot_be_followed_is_not_trusted(text):
    (display,) = read_text(text).displays
    assert display.problem


def test_doubt_stays_with_what_depends_on_it():
    first, second = read_text(r"\def\J{1}\ifvmode\def\K{2}\fi\[\J\]\def\K{3}\[\K\]").displays
    assert (first.problem, second.problem) == ("", "")
