"""Texts that invite a wrong reading. Each gets the right one, or a note, or a refusal whose remedy can be read."""

import re

import pytest

from boundcheck.reading import read, read_expression
from boundcheck.reading.derivation import read_derivation
from boundcheck.terms import InputError, read_claim

from .test_beyond_scalars import cases
from .test_notations import REFUSED, rows

READ = r"""
prod(w, j, 1, m) <= 1 ;; w := 2*v, v := 1/j, m integer
    prod(2*(1/j), j, 1, m) <= 1 ;; m integer
sum(w, j, 1, m) <= w ;; w := j^2, m integer
    sum(j^2, j, 1, m) <= w ;; m integer, w == j^2
sum(w, j, 1, m) <= 1 ;; w := m^2, m integer
    sum(w, j, 1, m) <= 1 ;; m integer, w == m^2
\alpha_{k+2} \le \alpha_1 ;; \alpha_k := \alpha_0/k
    alpha_0/(k + 2) <= alpha_0/1
\alpha_k \le 1 ;; \alpha_k := 1/k
    alpha_k <= 1 ;; alpha_k == 1/k
c_{k+1} \le c_k ;; c_k := \sum_{j=1}^k j, k \in \mathbb{Z}
    sum(j, j, 1, k + 1) <= sum(j, j, 1, k) ;; k integer
c_m \le 1 ;; c_{k+1} := c_k/2, c_1 = 1, m \in \mathbb{N}
    c[m] <= 1 ;; m integer, c[1] == 1, m >= 1, all(c[k + 1] == c[k]/2, k, 1, m - 1)
c_{k+1} \le c_k ;; c_{k+1} := c_k/2
    c_kplus1 <= c_k ;; c_kplus1 == c_k/2
\boldsymbol{\mathit{u}}^T {\bf v} \le 1
    inner(u, v) <= 1 ;; u vector, v vector
\alpha_{k+1} \le \alpha_k ;; \alpha_k := c/w, w := 2v, v := \sqrt{k}
    c/(2*sqrt(k + 1)) <= c/(2*sqrt(k))
g(v) >= 0 ;; g(u) := u^2 for all u, v > 0
    v^2 >= 0 ;; v > 0
sum(q(j), j, 1, 3) >= 0 ;; q(u) := sum(u*j, j, 1, 2)
    sum(sum(j*j1, j1, 1, 2), j, 1, 3) >= 0
h(2, v) <= 1 ;; h(a, b) := g(a) - b, g(u) := u^2
    2^2 - v <= 1
g(u) := u^2 >= 0
    u^2 >= 0
K <= 2 ;; K <= j for all j in {2, ..., 5}
    K <= 2 ;; all(K <= j, j, 2, 5)
u*v > 0 ;; for all u > 0, v > u
    u*v > 0 ;; u > 0, v > u
\pi^2 \le 1 ;; 0 < \pi < c
    pi^2 <= 1 ;; pi real, 0 < pi < c
\sin u \ge 0 ;; u \in [0, \pi]
    sin(u) >= 0 ;; 0 <= u <= pi
u^v > 0 ;; e < u, v < 1
    u^v > 0 ;; e < u, v real, v < 1
u^v > 0 ;; 0 >= u, v >= 2
    u^v > 0 ;; 0 >= u, v >= 2
\mathrm{l o g}\, u \le \operatorname{e x p} u
    log(u) <= exp(u)
Assuming[u > 1, u^2 > 1] // FullSimplify
    u^2 > 1 ;; u > 1
Implies(And(u > 1, v > 1), u*v > 1)
    u*v > 1 ;; u > 1, v > 1
\mathbf{u}^2 \le 1 ;; \mathbf{u} \in [0, 1]
    u^2 <= 1 ;; 0 <= u <= 1
R + q + W \ge 0 ;; R := \|u - v\|_1^2, q := \mathbb{P}(Z > 1), W := \mathbb{E}[Z]
    R + q + W >= 0 ;; R >= 0, 0 <= q <= 1
K \ge 0 ;; K := \operatorname{KL}(p \| q), K \ge 1
    K >= 0 ;; K >= 1
\sum_{z \in Z} p_z \le R ;; W := \sum_{z \in Z} p_z, W \le 1, R := \max_z \|z\|
    W <= R ;; R >= 0, W <= 1
\Phi(u) \le 1
    erfc(-u/sqrt(2))/2 <= 1
1 u + 0 v <= 1
    1*u + 0*v <= 1
1 + 4 + \dots + m^2 \ge c + q + q^2 + \cdots + q^m
    sum(k^2, k, 1, m) >= c + sum(q^k, k, 1, m)
\frac{1}{m} + \frac{2}{m} + \dots + \frac{m}{m} \ge 1 - \frac12 + \dots + \frac{(-1)^{m+1}}{m}
    sum(k/m, k, 1, m) >= sum((-1)^(k + 1)/k, k, 1, m)
1/2 + 1/3 + ... + 1/40 <= 2*4*...*(2m)
    sum(1/k, k, 2, 40) <= prod(2*k, k, 1, m)
harmonic(1/2) <= harmonic(3)
    digamma(3/2) - digamma(1) <= sum(1/k, k, 1, 3)
"""


@pytest.mark.parametrize(("typed", "meant"), cases(READ))
def test_it_is_read_as_meant(typed, meant):
    assert read(*typed) == read_claim(*meant)


@pytest.mark.parametrize(
    ("typed", "cause"),
    cases(r"""
K <= 2 ;; K <= u^2 + 2 for all u > 0
    finitely many integers
K \le 2 ;; \forall u \in \mathbb{R}: K \le u^2 + 2
    finitely many integers
K <= 2 where K <= 2 + 1/j for every j in N
    finitely many integers
\zeta(1+\zeta) \ge 1 ;; \zeta > 0
    is a variable, and may be a factor
Log[u] <= u // Together
    applies a function
u <= 1 // clearly
    may be a remark
\operatorname{s g n} u \le 1
    not a known function
1 + 2 + \dots + 2^m \le 1
    more than one rule
1 + 3 + 9 + \dots + m \le 1
    to be guessed
g(1) <= 1 ;; g(u) := h(u), h(u) := g(u) + 1
    leads back to itself
g(1, 2) <= 1 ;; g(u) := u
    another number of arguments
"""),
)
def test_it_is_refused(typed, cause):
    with pytest.raises(InputError, match=re.escape(cause[0])):
        read(*typed)


@pytest.mark.parametrize("text", ["\tanh u \\le 1", "u \\le \nu", "\\|\nabla f(u)\\| > 0", "2 \ne 3", "\\langle u, v\rangle > 0"])
def test_a_string_that_should_have_been_raw_is_named(text):
    with pytest.raises(InputError, match="control character"):
        read(text)


@pytest.mark.parametrize(
    ("typed", "note"),
    cases(r"""
P_m(u+1) \le P_m
    P_m before a bracket is a factor
S(u+1) - S(u-1) = 2S
    S before a bracket is a factor
z^{k+1} \le z^k
    is a power; for an iterate
c_{k+1} \le c_k ;; c_k = 1/k
    is not said of c_kplus1
u^T v \le 1
    ^T is a power
\pi \le 1 ;; \pi \in (0, 1)
    pi is a variable here
\mathbf{u} \le 1 ;; \mathbf{u} > 0
    u is bold
sum(w, j, 1, 3) <= 1 ;; w = 1/j
    w is constant while j runs
sum(j, j, 1, m + 1) >= 0
    add `m integer`
"""),
)
def test_a_convention_has_its_note(typed, note):
    assert any(note[0] in found for found in read(*typed).notes)


def test_a_numbered_constant_before_a_bracket_has_no_note():
    assert read(r"c_2(1+u) \le 3").notes == ()


def test_definitions_work_so_in_derivations():
    steps = read_derivation([r"w := 1/j", r"\beta_j := 2^j", r"\sum_{j=1}^3 w \le \beta_2", r"\le \beta_3"]).steps
    assert [str(step.claim) for step in steps] == ["sum(1/j, j, 1, 3) <= 2^2", "2^2 <= 2^3"]


@pytest.mark.parametrize(("sign", "value"), [("-", 2 - sum(range(1, 700))), ("+", 2 + sum(range(1, 700)))])
def test_a_long_flat_sum_is_read(sign, value):
    term = read_expression(sign.join(["2", *map(str, range(1, 700))]))[0]
    assert eval(str(term)) == value and term.depth < 100


def offered():
    """Each refused text with each formula that its remedy offers put in for the part that the carets mark."""
    for typed, _ in rows(REFUSED):
        try:
            read(typed)
        except InputError as error:
            _, _, caret, remedy = str(error).split("\n")
            start, end = caret.index("^") - 4, re.match(r" *\^+", caret).end() - 4
            if "ambiguous" in str(error) and (readings := re.fullmatch(r"  Write (.*) or (.*)\.", remedy)):
                formulas = (
                    each
                    for each in readings.groups()
                    if not re.search(r"\b(?:a|the|without|among|brackets|another|x)\b|^[=>]+$", each)
                )
                yield from (typed[:start] + formula + typed[end:] for formula in formulas)


def test_each_formula_that_a_remedy_offers_can_be_read():
    mended = list(offered())
    assert len(mended) > 30
    for text in mended:
        try:
            read(text)
        except InputError as error:
            assert "second claim" in str(error) or "no claim follows" in str(error), text
