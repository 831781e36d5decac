"""Random claims about sequences, vectors, matrices, means and functions, printed and read back."""

import random

from boundcheck.reading import read
from boundcheck.symbolic import latex
from boundcheck.terms import read_claim

WHERE = "n integer, a[i] real, u vector, g[i] vector, M matrix, S psd, Z random, Y[i] random, f convex, h function"
#: For each sort, its forms. In a form, R, V, M and Z stand for a number, a vector, a matrix and a random number.
FORMS = {
    "R": """c;K;2;a[1];a[n];u[1];M[1, 2];dim;{R} + {R};{R} - ({R});({R})*({R});({R})/({R});({R})^2;exp({R});abs({R});norm({V})
        ;norm({V}, 3);norm({V}, oo);inner({V}, {V});trace({M});det({M});eigmax({M});schatten({M}, c);f({V});h({R});E[{Z}];Var[{Z}]
        ;P[{Z} > {R}];sum(a[i]*({R}), i, 1, n);maxover(a[j + 1] + {R}, j, 0, n);indicator({R} < {R} <= 1);({V})[2]
        ;piecewise({R}, c > 0 or K > 0, {R});integral(x*({R}), x, 0, 1)""",
    "V": "u;g[1];g[n + 1];{V} + {V};-({V});({R})*({V});({V})/({R});({M})*({V});grad(f, {V});sum(g[k] + {V}, k, 1, n)",
    "M": "M;S;Id;{M} - ({M});({R})*({M});({M})*({M});({M})^2;inv({M});transpose({M});outer({V}, {V});sqrtm({M});expm({M})",
    "Z": "Z;Y[1];Z*({R});{Z} + {Z};({Z})^2;sum(Y[t], t, 1, n);Z - E[{Z}]",
}


def text_of(rng, sort, depth):
    form = rng.choice([form.strip() for form in FORMS[sort].split(";") if depth or "{" not in form])
    first, *rest = form.split("{")
    return first + "".join(text_of(rng, part[0], depth - 1) + part[2:] for part in rest)


def claims(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        yield read_claim(f"{text_of(rng, 'R', 3)} <= {text_of(rng, 'R', 2)}", WHERE)


def test_the_plain_language_reads_as_the_strict_reader_reads_it():
    for claim in claims(0, 100):
        assert read(claim.text, claim.where) == claim, claim


def shape(term):
    """The term with its products and sums flattened, since LaTeX drops the brackets that they do not need."""
    spelling = {"scale": "mul", "times": "mul", "plus": "add", "opposite": "neg"}.get(term.op, term.op)
    if not term.args:
        return str(term), term.kind
    if term.op == "outer":
        spelling, parts = "mul", [shape(term.args[0]), ("row", shape(term.args[1]))]
    else:
        parts = [shape(argument) for argument in term.args]
    if spelling in ("mul", "add"):
        parts = [each for part in parts for each in (part[1:] if part[0] == spelling else [part])]
    return spelling, *parts


def test_its_latex_reads_back():
    for claim in claims(1, 100):
        again = read(latex(claim))
        assert again.domain.scope == claim.domain.scope, latex(claim)
        assert list(map(shape, again.sides)) == list(map(shape, claim.sides)), latex(claim)
