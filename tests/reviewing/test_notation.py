import random
import re

import pytest

from boundcheck.reviewing.notation.clauses import clauses
from boundcheck.reviewing.notation.latex_out import latex


def read(text):
    return clauses(re.findall(r"\\(?:begin|end)\{\w+\}|\\[A-Za-z]+|\\.|.", text))


def side(text):
    return read(text)[0].sides[0]


@pytest.mark.parametrize(
    "one, other",
    [
        (r"\left( a + b \right)^{2}\,c", r"\bigl(a+b\bigr)^2 c"),
        (r"\lVert x \rVert_2", r"||x||_{2}"),
        (r"x_t^*", r"x^{\star}_t"),
        (r"{\bf x} + {\cal F}", r"\mathbf{x} + \mathcal F"),
        (r"\underset{i}{\max} a_i", r"\max\limits_i a_i"),
        (r"\sum_{i \in [n]} a_i", r"\sum_{1 \le i \le n} a_i"),
        (r"{a \over b}", r"\dfrac ab"),
        (r"\operatorname*{argmin}_x f(x)", r"\arg\min_x f(x)"),
        (r"\mathbb{E}\left[X \middle| Y\right]", r"\mathbb E[X | Y]"),
        (r"|A_+| + |B|", r"\lvert A_+ \rvert + \left| B \right|"),
    ],
)
def test_spelling_and_spacing_never_matter(one, other):
    assert side(one) is side(other)
    assert side(one).op != "unread"


@pytest.mark.parametrize(
    "text, reading",
    [
        (r"\sum_i a_i - b_i + c", r"\sum_{i} (a_i - b_i) + c"),
        (r"\sum_i a_i - c", r"\sum_{i} a_i - c"),
        (r"\sup_v -f(v)", r"\sup_{v} (-f(v))"),
        (r"\int_0^1 f(t) + t \, dt + 1", r"\int_{0}^{1} (f(t) + t) \, d t + 1"),
        (r"1/2L", r"\frac{1}{2 L}"),
        (r"\log 1/\delta", r"\log(\frac{1}{\delta})"),
        (r"a \underbrace{- b + c}_{=0}", r"a + (-b + c)"),
    ],
)
def test_scopes(text, reading):
    assert latex(side(text)) == reading


def test_rows_go_on_with_their_chain_past_notes_and_conditions():
    found = read(r"a &\le b && \text{(by convexity)} \\ &\quad + c \\ &= d \quad \forall x > 0 \\ u &= v")
    assert [[latex(side) for side in clause.sides] for clause in found] == [["a", "b + c", "d"], ["x", "0"], ["u", "v"]]


def test_a_broken_side_hides_no_other():
    sides = read(r"a = (b + = c = d")[0].sides
    assert [side.op for side in sides] == ["sym", "unread", "sym", "sym"]


def test_no_soup_of_tokens_stops_a_review(findings):
    rng = random.Random(0)
    pieces = r"a x_t 2 0 + - = \le = ( ) [ ] | \| ^2 ^T _i , / \sum_i \int \frac{a}{b} \sqrt{x} \log \mathbb{E} \max"
    pieces = [*pieces.split(), r"\dots", "d", r"\nabla"]
    pieces += [r"\text{ and }", r"\langle", r"\rangle", r"\\", r"\hat{x}", r"\mathbf{A}", r"\in", "e^", "{}"]
    displays = [" ".join(rng.choices(pieces, k=rng.randint(1, 12))) + " z" for _ in range(250)]
    found = findings("\n".join(rf"\section{{A}} So \begin{{align}} {display} \end{{align}}" for display in displays))
    assert {each.line for each in found} == set(range(1, 251))
