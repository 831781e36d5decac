"""Oversized and garbled input: only InputError comes out."""

import contextlib
import random

import pytest
import sympy

from boundcheck.reading import read, read_expression, read_value
from boundcheck.reading.derivation import read_derivation
from boundcheck.reading.documents.document import read_document
from boundcheck.reading.scanning.commands import KNOWN
from boundcheck.reading.scanning.symbols import REFUSED, SIGNS
from boundcheck.symbolic import latex
from boundcheck.terms import InputError, read_claim

OVERSIZED = {
    "long text": ("x" + " " * 20_000, "limit"),
    "brackets": ("(" * 9_000 + "x" + ")" * 9_000, "limit"),
    "braces": (r"\pi" + "{" * 9_000 + "x" + "}" * 9_000, "limit"),
    "signs": ("-" * 19_000 + "x", "limit"),
    "tower": ("x^" * 9_000 + "x", "limit"),
    "functions": ("ln " * 6_000 + "x", "limit"),
    "roots": (r"\sqrt" * 3_900 + " x", "limit"),
    "long sum": ("x+" * 9_000 + "x", "limit"),
    "long product": (r"\pi " + "x " * 9_000, "limit"),
    "sums": (r"\sum_{i=1}^n" * 1_500 + "i", "limit"),
    "rows": ("x\\\\+" * 4_000 + "x", "limit"),
    "relations": ("x<" * 9_000 + "x", "limit"),
    "primes": ("x" + "'" * 19_000, "apostrophe"),
    "bars": ("|x" * 9_000, "bars"),
    "variables": ("+".join(f"x_{index}" for index in range(65)), "64"),
    "digits": ("9" * 10_001, "digits"),
    "exponent": ("1e99999999999", "digits"),
}


@pytest.mark.parametrize(("text", "cause"), OVERSIZED.values(), ids=OVERSIZED)
def test_past_a_limit_the_text_is_refused(text, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(f"{text} <= 1")
    assert len(str(refusal.value)) < 600


def test_within_the_limits_it_is_read():
    assert read("sqrt(" * 190 + "x" + ")" * 190 + " <= e").sides[0].depth == 191
    assert read(r"\frac{1}{" * 190 + "x" + "}" * 190 + r" \le 1").sides[0].depth == 191
    assert read_value("9" * 10_000).value == 10**10_000 - 1
    assert str(read_value("9^9^9^9")) == "9^(9^(9^9))"


def test_oversized_objects_are_refused():
    nested = sympy.Symbol("x")
    for _ in range(250):
        nested = sympy.sin(nested, evaluate=False)
    for given in (nested, 10**20_000):
        with pytest.raises(InputError, match="deep|digits"):
            read_expression(given)
    with pytest.raises(InputError, match="deep"):
        read(sympy.Le(nested, 1, evaluate=False))


def test_python_is_never_run(tmp_path):
    with pytest.raises(InputError):
        read(f"len(open({str(tmp_path / 'made')!r}, 'w').name) > 0")
    assert not list(tmp_path.iterdir())


SAMPLES = [
    r"\sum_{k=1}^{n} \frac{1}{\sqrt[3]{k}} \le \left\lceil \log_2 n \right\rceil \quad \text{for all } n \in \mathbb{N}",
    "\\begin{align} \\eta &:= |x| \\\\ \\hat{p}_1^2 &\\le e^{-\\eta} && \\text{(by $x > 0$)} \\\\\n"
    "&< \\max\\{1, 2\\}. \\end{align}",
    "Sum[k^2, {k, 1, n}] <= Log[2, n] + Abs[x]",
    "sum(np.log1p(k) for k in range(1, n)) <= math.comb(n, 2)",
    "√(x₁) + ⌊y⌋² ≤ ln n, x₁ ∈ ]0, 1]",
    "0 < x, y < 1; k = 1, ..., n; n a positive integer and z in {1, 2, 5}",
    r"A := \mathbb{E}[X], (x > 0) & Eq(y, 2), x \in \mathbb{R}_{>0} \setminus \{1\}, (a, b) \in \mathbb{R}^2",
]
PIECES = [*SIGNS, *REFUSED, *(f"\\{name} " for name in sorted(KNOWN)), *"{}{}()[]|^_$&%\n ,,xyne12²₁'\0", r"\\", "oo", " integer"]
PIECES += [
    " for ",
    " in ",
    "log",
    "sum(",
    "range(",
    "Eq(",
    "And(",
    "Interval(",
    r"\text{",
    r"\mathbb{R}",
    r"\not",
    "...",
    ":=",
    "\ud800",
]


def garbled(rng, text, pieces=PIECES):
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(text) + 1)
        other = rng.randrange(len(text) + 1)
        insert = rng.choice([rng.choice(pieces), rng.choice(pieces), "", text[other : other + rng.randint(1, 12)]])
        text = text[:start] + insert + text[start + rng.choice([0, 0, 1, 1, 3, 10, 40]) :]
    return text


def fuzz(seed, count):
    rng, accepted = random.Random(seed), 0
    for _ in range(count):
        text = garbled(rng, rng.choice(SAMPLES)) if rng.random() < 0.7 else "".join(rng.choices(PIECES, k=rng.randint(1, 6)))
        for reader in (read, read_derivation, read_expression, lambda where: read("x <= 1", where)):
            with contextlib.suppress(InputError):
                claim = reader(text)
                accepted += 1
                if hasattr(claim, "sides"):
                    assert plainly(claim).text == claim.text, text
                    assert latex(claim)
    return accepted


def plainly(claim):
    try:
        return read_claim(claim.text, claim.where)
    except InputError as error:
        raise AssertionError(f"{claim} is not in the plain language") from error


def test_garbled_text_is_read_as_plain_language_or_refused():
    assert fuzz(0, 700) > 60


DOCUMENT = r"""\newcommand{\half}[2][1]{\frac{#1}{2}#2} \def\be{\begin{equation}}
\let\eps\varepsilon \DeclareMathOperator{\Ln}{ln}
% boundcheck: assume \eps > 0
$x$ \iffalse \[ \fi \verb|$$| \input{missing}
% boundcheck: erratum 1 where x > 0
\be \half[3]{x} \le \Ln \eps \end{equation} $$ a \le b % boundcheck: erratum
$$ \begin{comment} \end{comment}"""


def fuzz_documents(path, seed, count):
    rng, steps = random.Random(seed), 0
    pieces = [
        *"{}[]#$%\n\\",
        "#3",
        r"\def",
        r"\let",
        r"\half",
        r"\newcommand",
        r"\input",
        r"\[",
        "% boundcheck:",
        r"\end{document}",
    ]
    for _ in range(count):
        path.write_text(garbled(rng, DOCUMENT, pieces), encoding="utf-8")
        steps += sum(display.derivation is not None for display in read_document(path, unmarked=True))
    return steps


def test_a_garbled_document_lists_its_problems(tmp_path):
    assert fuzz_documents(tmp_path / "paper.tex", 0, 300) > 100
