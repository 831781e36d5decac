import pytest

from boundcheck.terms import InputError
from boundcheck.tex.files import Members
from boundcheck.tex.items import Begin, Citation, End, Formula, Heading, Label, ListItem, Reference, Text, source
from boundcheck.tex.reader import read, read_file, read_text

PAPER = r"""\documentclass{article}
\newtheorem{lm}{Lemma} \declaretheorem[name=Assumption]{hyp} \newcommand\pair[2]{(#2,#1)}
\newenvironment{boxed lemma}{\begin{lm}}{\end{lm}} \makeatletter\renewcommand\section{\@startsection{section}}\makeatother
\begin{document}
\section{Erd\H{o}s \label{s}}
\begin{lm}[Rate $r$] Let $x>0$~\cite[p.~2]{a, b}.
\begin{align} \label{one}
  \pair{a}{
    b} &< c \tag{*} \\ \intertext{by \eqref{one}}
  &\begin{cases} d \\ e \end{cases} \nonumber
\end{align}
\end{lm}
\begin{proof}\begin{itemize}\item[i] One.\end{itemize}\end{proof}
\begin{restatable}{hyp}{again}\label{h}$y$\end{restatable} \again*
\begin{boxed lemma}\end{boxed lemma}
\end{document}
"""


def of_kind(document, kind):
    return [item for item in document.items if isinstance(item, kind)]


def read_files(**contents):
    members = {name.replace("__", "/").replace("_", "."): text.encode() for name, text in contents.items()}
    return read(Members(members), "main.tex")


def shown(document):
    return [(display.file, source(display.tokens)) for display in document.displays]


def test_structure_comes_in_order_with_its_lines():
    document = read_text(PAPER)
    assert [(item.line, item.role, item.kind, item.restated) for item in of_kind(document, Begin) if item.role] == [
        (6, "statement", "lemma", False),
        (13, "proof", "", False),
        (13, "list", "", False),
        (14, "statement", "assumption", False),
        (14, "statement", "assumption", True),
        (15, "statement", "lemma", False),
    ]
    assert len(of_kind(document, Begin)) == len(of_kind(document, End))
    assert of_kind(document, Heading) == [Heading("main.tex", 5, 1, (Text("main.tex", 5, "Erdős "),))]
    assert [item.key for item in of_kind(document, Label)] == ["s", "h", "h"]
    assert of_kind(document, Citation) == [Citation("main.tex", 6, ("a", "b"))]
    assert [type(item) for item in of_kind(document, Begin)[0].title] == [Text, Formula]
    assert of_kind(document, ListItem)[0].title == (Text("main.tex", 13, "i"),)


def test_rows_keep_labels_tags_and_each_tokens_line():
    first, second = read_text(PAPER).displays[0].rows
    assert [(token.text, token.line) for token in first.tokens if token.text in "(ab<"] == [
        ("(", 8),
        ("b", 9),
        ("a", 8),
        ("<", 9),
    ]
    assert (first.labels, first.tag, second.intertext[1]) == (("one",), "*", Reference("main.tex", 9, ("one",)))
    assert source(second.tokens) == r"&\begin{cases} d \\e \end{cases}"


def test_a_tag_has_its_macros_expanded():
    (display,) = read_text(r"\def\K{2}\[ 1 \tag{as $x > \K$} \]").displays
    assert display.rows[0].tag == "as $x > 2$"


def test_every_way_to_input_a_file_is_followed():
    document = read_files(
        main_tex=r"\def\ch#1{\input{#1}}\ch{a}\import{p/}{b}\InputIfFileExists{no}{\[0\]}{\[4\]}\input a \subfile{p/s}",
        a_tex="\\ifdefined\\seen\\endinput\\fi\n\\def\\seen{}\\[1\\]",
        p__b_tex=r"\input{c}\subimport{q/}{d}",
        p__c_tex=r"\[2\]",
        p__q__d_tex=r"\[3\]",
        p__s_tex=r"\documentclass[../main]{subfiles}\[0\]\begin{document}\[5\]\end{document}\[0\]",
    )
    assert shown(document) == [("a.tex", "1"), ("p/c.tex", "2"), ("p/q/d.tex", "3"), ("main.tex", "4"), ("p/s.tex", "5")]
    assert document.problems == []


def test_a_subfile_by_itself_has_its_main_files_preamble():
    document = read_files(
        main_tex=r"\documentclass[book]{subfiles}\begin{document}\[\K\]\end{document}",
        book_tex=r"\documentclass{book}\def\K{1}\begin{document}\[0\]\end{document}",
    )
    assert shown(document) == [("main.tex", "1")]


def test_a_package_is_loaded_once_with_its_options():
    document = read_files(
        main_tex=r"\usepackage[big]{own}\def\J{2}\usepackage{amsmath,own}\[\J\K\]",
        own_sty=r"\def\J{1}\def\K{3}\def\K@big{4}\DeclareOption{big}{\let\K\K@big}\DeclareOption{no}{\def\K{5}}\ProcessOptions",
    )
    assert shown(document) == [("main.tex", "24")]


def test_a_publishers_style_does_not_disturb_the_text():
    document = read_files(
        main_tex=r"\usepackage{venue}\begin{document}\small\em\begin{align}1\end{align}\end{document}",
        venue_sty=r"""\def\small{\@setfontsize\small\@ixpt{10}}\def\em{\@nomath\em\itshape}\unknown{$$}{$$}
            \AtBeginDocument{\@ifpackageloaded{amsmath}{\let\old\align\renewenvironment{align}{\old}{}}{}}""",
    )
    assert (shown(document), document.displays[0].problem, document.problems) == ([("main.tex", "1")], "", [])


def test_nothing_outside_the_root_is_read(tmp_path):
    paper = tmp_path / "paper"
    paper.mkdir()
    (tmp_path / "private.tex").write_text(r"\[0\]")
    (paper / "link.tex").symlink_to(tmp_path / "private.tex")
    (paper / "main.tex").write_text(rf"\input{{../private}}\input{{link}}\input{{{tmp_path}/private}}\input{{absent}}\[1\]")
    document = read_file(paper / "main.tex", root=paper)
    assert shown(document) == [("main.tex", "1")]
    assert ["outside" in problem.reason for problem in document.problems] == [True, True, True, False]
    assert len(read_file(paper / "main.tex").displays) == 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("prose", ["Lévy’s bound", "é", "Hölder × ± µ " * 300])
def test_text_is_the_same_however_it_was_saved(encoding, prose):
    document = read(Members({"main.tex": f"{prose}\r\n\\[x±1\\]".encode(encoding)}), "main.tex")
    assert (document.items[0].text.strip(), document.displays[0].line) == (prose.strip(), 2)
    assert source(document.displays[0].tokens) == "x±1"


def test_a_binary_file_is_refused():
    with pytest.raises(InputError, match="binary"):
        read(Members({"main.tex": b"%PDF\0\1\2\xff\0"}), "main.tex")
