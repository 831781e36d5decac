import random

import pytest

from boundcheck.tex import expander
from boundcheck.tex.items import Begin, End
from boundcheck.tex.reader import _latex, read_text


@pytest.fixture(autouse=True)
def less_patience(monkeypatch):
    _latex()
    monkeypatch.setattr(expander, "WORK_AT_ONCE", 5_000)


@pytest.mark.parametrize(
    "text",
    [
        r"\def\a{\a}\a",
        r"\def\a{x\a\a}\a",
        r"\def\a#1{\a{#1#1}}\a x",
        r"\def\a{{\a}}\a",
        r"\def\a{\a}\edef\b{\a}",
        r"\def\a{\csname\a}\a",
        r"\def\a{\iftrue\a}\a",
        r"\def\a{\ifvmode\a\fi}\a",
        r"\def\a{xx}\loop\edef\a{\a\a}\iftrue\repeat",
        r"\def\a{\begin{quote}\a}\a",
        r"\def\a{\section{\a}}\a",
        r"\def\a{$\a}\a",
        r"\def\a#1{}\a{",
        r"\input{main}",
    ],
)
def test_what_does_not_end_is_reported_and_the_rest_is_read(text):
    document = read_text(text + "\n\n\\[1\\]")
    assert document.problems
    assert (document.displays[-1].line, document.displays[-1].problem) == (3, "")


@pytest.mark.parametrize("text", [r"\iffalse", r"\begin{verbatim}", r"$\iffalse$", r"\def\a#1{\a1}\a1\a2\a3"])
def test_text_is_never_lost_in_silence(text):
    document = read_text(text + "\n\\[1\\]")
    assert document.problems and not document.displays


def test_seeded_nonsense_ends_with_environments_that_nest():
    commands = sorted(_latex())
    common = (
        r"{ } { } [ ] $ $$ \[ \] # #1 & \\ \a \b \a \def \else \fi = 1 x , * ` \begin{align} \end{align} \begin{proof}".split()
    )
    common += [r"\end{proof}", r"\begin{restatable}", r"\begin{e}", r"\end{e}", "{e}", " ", "\n", "\n\n", "% boundcheck \\a\n"]
    generator = random.Random(0)
    for _ in range(1500):
        text = "\\makeatletter" + " ".join(generator.choice(generator.choice([common, common, commands])) for _ in range(25))
        names = []
        for item in read_text(text).items:
            if isinstance(item, Begin):
                names.append(item.name)
            elif isinstance(item, End):
                assert names.pop() == item.name, text
        assert not names, text
