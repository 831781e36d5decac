import pytest

from boundcheck.reviewing.gathering import steps
from boundcheck.reviewing.judging.deciding import decide
from boundcheck.tex.reader import read_text

PREAMBLE = r"\documentclass{article}\newtheorem{lemma}{Lemma}\newtheorem{definition}{Definition}\begin{document}"


@pytest.fixture
def findings():
    """The findings of a document's body, which starts on line 1."""

    def review(body):
        found = (decide(step, 60) for step in steps(read_text(PREAMBLE + body + r"\end{document}")) if not step.is_inline)
        return list(found)

    return review


@pytest.fixture
def last(findings):
    """The finding of the last relation of a display in a proof, after these words."""
    return lambda words, display: findings(rf"\begin{{proof}} {words} Hence \[ {display} \] \end{{proof}}")[-1]
