"""Each notation's forms against their meaning in the plain language, and each refusal against its cause."""

import re
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from boundcheck.reading import read, read_expression, read_value, read_where
from boundcheck.terms import InputError, read_claim, read_domain, read_term


def rows(table):
    return [tuple(cell.strip().replace("⏎", "\n") for cell in line.split(" @ ")) for line in table.strip().splitlines()]


EXPRESSIONS = r"""
3\,5uv \sqrt w z                          @ 3*5*u*v*sqrt(w)*z
\frac34 u + \tfrac{u}2 + {u \over v}      @ 3/4*u + u/2 + u/v
\sqrt[4]{u} + \binom{m}{2} + {m \choose j} @ u^(1/4) + binomial(m, 2) + binomial(m, j)
m(3m-1) + \gamma(q-2) + \Gamma(u)         @ m*(3*m - 1) + gamma*(q - 2) + gamma(u)
\ln m \ln\ln m + \log^3 u + \log_b u      @ log(m)*log(log(m)) + log(u)^3 + log(u, b)
\log m/\log 2 + \sin u/u + \log m!        @ log(m)/log(2) + sin(u)/u + log(factorial(m))
\log|u|^2 + \log{(3u)}v + \exp\{-u\}      @ log(abs(u)^2) + log(3*u)*v + exp(-u)
\Bigg{[}u+v\Bigg{]}^2 \bigl|u\bigr|       @ (u + v)^2*abs(u)
u^2_j + {u}_{j} + u_{j}^{*} + \hat u_j    @ u_j^2 + u_j + u_star_j + u_hat_j
\eta_{t+1} + \sigma_{\max} + R_\text{emp} @ eta_tplus1 + sigma_max + R_emp
\sum_{j=1}^m j \prod_{1 \le i < j} i + 1  @ sum(j*prod(i, i, 1, j - 1), j, 1, m) + 1
\sum_{j \ge 2} 3^{-j} + \sum_{j\in[m]} j  @ sum(3^(-j), j, 2, oo) + sum(j, j, 1, m)
\mathrm{e}^u \operatorname{erf}(u) \pi    @ e^u*erf(u)*pi
12{,}500 \times 10^{-3} + (u)_+           @ 12500*10^(-3) + max(u, 0)
e^{-3 m eps^2} log(m)                     @ e^(-3*m*eps^2)*log(m)
3u² − ⌈u⌉·√v + ½ + e⁻ᵘ                    @ 3*u^2 - ceil(u)*sqrt(v) + 1/2 + e^(-u)
2𝑢𝑣 + u₁u₂ + mϵ + ∆ + µ + ℓ               @ 2*u*v + u_1*u_2 + m*epsilon + Delta + mu + ell
||u| - |v|| + |u||v| - 3|v|               @ abs(abs(u) - abs(v)) + abs(u)*abs(v) - 3*abs(v)
m log m + sin^2 u + log_3(m) + 2^m m!     @ m*log(m) + sin(u)^2 + log(m, 3) + 2^m*factorial(m)
-u^2 + 2^-u*v + u^v^w + u/v/w             @ -(u^2) + 2^(-u)*v + u^(v^w) + (u/v)/w
np.square(u) + m // 2 + 1_000 + max([u, v]) @ u^2 + floor(m/2) + 1000 + max(u, v)
sum(1/j for j in range(1, m + 1))         @ sum(1/j, j, 1, m)
Product(j, (j, 1, m)) + Rational(2, 3)    @ prod(j, j, 1, m) + 2/3
Log[3, m] E^u/2 Pi + Sum[j, {j, m}]       @ log(m, 3)*e^u/2*pi + sum(j, j, 1, m)
"""
CONDITIONS = r"""
u, v, w >= 0                              @ u >= 0, v >= 0, w >= 0
1 < u, v <= 3                             @ 1 < u <= 3, 1 < v <= 3
1 < u; v <= 3                             @ 1 < u, v <= 3
1 <= m, j <= m                            @ 1 <= m, j <= m
u <= v, w <= z                            @ u <= v, w <= z
1 \le j \le m, m, j \in \mathbb{Z}        @ 1 <= j <= m, m integer, j integer
u in ]0, 2[ and v ∈ [1, ∞)                @ 0 < u < 2, v >= 1
m is a positive integer, u nonzero        @ m integer, m >= 1, u != 0
m integer >= 5, u any real number         @ m integer, m >= 5
integers m, j >= 2                        @ m integer, j integer, m >= 2, j >= 2
j = 0, 1, ..., m; m ∈ ℕ₀                  @ j integer, m integer, 0 <= j <= m, m >= 0
u \in \{-1, 1\}                           @ u integer, -1 <= u <= 1, u != 0
u \in \mathbb{R}_{\ge 0} \setminus \{1\}  @ u >= 0, u != 1
u > 0 \quad -1 < v                        @ u > 0, -1 < v
u \ge 0⏎v \ge 0                           @ u >= 0, v >= 0
Element[m, Integers] && \[Alpha] > 0      @ m integer, alpha > 0
(u < oo) & Contains(v, Interval.Lopen(0, 1)) @ 0 < v <= 1
e real, 0 < e < 1                         @ e real, 0 < e < 1
"""
PASTED = r"""
u^2 > 0 for all u > 0
for every u > 0, u^2 > 0
\forall u > 0:\ u^2 > 0
For all $u > 0$, $u^2 > 0$.
$u^2 > 0$, for \(u > 0\)
if u > 0 then u^2 > 0.
u > 0 \implies u^2 > 0
u^2 > 0, \qquad u > 0 \tag{4}
u^2 > 0 \quad \text{(for $u > 0$)}
$u^2 > 0$ whenever $u \in (0, \infty)$.
\begin{equation*} u^2 % square⏎ \stackrel{(a)}{>} 0 \text{ if } u>0 \label{x} \end{equation*}
"""
REFUSED = r"""
3/4u <= 1                  @ Write 3/(4*u) or (3/4)*u
1/m(m+1) <= 1              @ divisor may end
2^3u <= 1                  @ Write 2^(3u) or 2^(3)*u
e^3u \le 1                 @ exponent may end
\log 3u \le 1              @ Write \log(3u) or \log(3) \cdot u
\log 1/\delta \le 1        @ argument may end
\log{u}v \le 1             @ argument may end
√m log m ≤ 1               @ root may end
\ln(1+u)^m \le 1           @ logarithm or to its argument
3^12 \le u                 @ Write 3^{12} or 3^{1} \cdot 2
e^-u \le 1                 @ Write e^{-u}
u_12 \le 1                 @ lowers only the 1
\frac123 \le 1             @ one digit
{u+v}^2 \le 1              @ braces do not show
1-{u+v} \le 1              @ braces do not show
3\frac{1}{4} \le u         @ mixed number
\tan^{-1} u \le 2          @ atan
L(\theta) \le 1            @ function that is not known
g(u+v) <= 1                @ function that is not known
T(m+1) <= 2T(m-1)          @ function that is not known
u \le O(\sqrt{m})          @ f <~ g
sgn u <= 1                 @ sgn is not a known
3uv <= u + v               @ Write u*v or `uv real`
ulogu <= u                 @ u*log(u)
u3 ≥ u                     @ Write u^3
T1/2 ≤ T                   @ or a power
[u] <= u                   @ Write u or floor(u)
\{u\} < 1                  @ u - floor(u)
\delta \le 5%              @ percentage
\mathbf{} u \le            @ must follow
regret \le 1               @ \mathrm{regret}
|u|v|w| <= 1               @ abs(u) v abs(w)
u <= 2,500                 @ Write 2500 or 2.500
u \le 2\,500               @ one number or two
u \le 1e-3                 @ 10^{-3}
3^m! >= 1                  @ (3^m)!
m!! >= 1                   @ double factorial
\sum_{j=1}^m 1 + j \le 1   @ the sum may end
\sum_j j \le 1             @ range is not given
\frac{d}{du} u^2 \le 1     @ derivative
\mathcal{F} \le F          @ would be one variable
\sqrtt{u} \le 1            @ \sqrtt is not a known command
2\\pi <= 7                 @ doubled
u > 0 => u^2 > 0           @ 'implies'
u \approx 1                @ no precise meaning
u \le 1 \text{ w.h.p.}     @ may change what is claimed
u^2 > 0, \quad u^4 > 0     @ second claim
\forall u > 0 \; e^u > 1   @ no comma
u <= (1 + v                @ never closed
u <= 1 + oo                @ infinity
u + 1                      @ not a relation
u \le v \\ -v \le u        @ may go on with the last one
u <= 1 for u ∈ ℝ₊          @ Write x > 0 or x >= 0
u <= 1 for u >= 2 v >= 3   @ no comma
u <= 1 for u in {2, 4, ..., 10} @ count up by 1
u <= 1 for u ≥ 2 ∈ ℕ       @ a number in the set
\epsilon \le 1 \text{ for } eps < 1 @ no eps
"""


@pytest.mark.parametrize(("typed", "meant"), rows(EXPRESSIONS))
def test_an_expression_has_its_ordinary_meaning(typed, meant):
    assert read_expression(typed)[0] is read_term(meant)


@pytest.mark.parametrize(("typed", "meant"), rows(CONDITIONS))
def test_conditions_have_their_ordinary_meaning(typed, meant):
    assert read_where(typed) == read_domain(meant)


@pytest.mark.parametrize("row", rows(PASTED))
def test_conditions_pasted_with_the_claim_are_conditions(row):
    assert read(row[0]) == read_claim("u^2 > 0", "u > 0")


@pytest.mark.parametrize(("typed", "cause"), rows(REFUSED))
def test_a_refusal_has_a_caret_its_cause_and_a_remedy(typed, cause):
    with pytest.raises(InputError, match=re.escape(cause)) as refusal:
        read(typed)
    place, _, caret, remedy = str(refusal.value).split("\n")
    assert "column" in place and "^" in caret and remedy.strip()


def test_a_declaration_settles_a_doubtful_name():
    assert read("3uv <= u + v", "uv real").text == "3*uv <= u + v"
    assert read("g(u+v) <= 1", "g > 0").text == "g*(u + v) <= 1"


def test_a_string_that_should_have_been_raw_is_named():
    with pytest.raises(InputError, match="control character"):
        read("\frac{1}{2} <= 1")


@pytest.mark.parametrize(
    ("claim", "where", "note"),
    [
        ("log(u) <= u", "", "natural logarithm"),
        ("m >= 1", "m in N", "start at 1"),
        ("E >= 2", "", "E is a real variable"),
        ("u^1/2 <= 1", "", "divides after the power"),
        ("e <= 1", "0 < e < 1", "`e real`"),
        ("h <= 1", "h := 1/u", "no value are left out"),
    ],
)
def test_a_note_says_where_a_convention_decided(claim, where, note):
    assert any(note in found for found in read(claim, where).notes)


def test_no_convention_no_note():
    assert read("ln(u) <= u", "u > 0").notes == ()


def test_a_quantity_with_no_formula_can_be_named():
    claim = read(r"2\mathbb{E}[X^2] \le \lVert w - v \rVert^2", r"V := \mathbb{E}[X^2], D := \|w-v\|, V \le D")
    assert str(claim) == "2*V <= D^2   where D >= 0, V <= D"
    with pytest.raises(InputError, match="changes with i"):
        read(r"\sum_{i=1}^n H(p_i) \le n", r"D := H(p_i)")


@pytest.mark.parametrize(
    "tenth", [0.1, np.float32(0.1), np.array(0.1), Decimal("0.1"), Fraction(1, 10), mpmath.mpf("0.1"), "1e-1"]
)
def test_a_float_is_its_shortest_decimal(tenth):
    assert read_value(tenth).value == Fraction(1, 10)


@pytest.mark.parametrize("value", [float("nan"), True, None, 1j, [1], "x", "1 < 2", "1,5", ""])
def test_what_is_no_real_number_is_refused(value):
    with pytest.raises(InputError):
        read_value(value)
