import pickle

import pytest
import sympy

import boundcheck as bc
from boundcheck.reviewing.gathering import steps
from boundcheck.reviewing.judging.deciding import decide
from boundcheck.tex.reader import read_text

VECTORS = r"Let $x, y, g \in \mathbb{R}^d$ and $\eta > 0$."
MATRICES = r"Let $A, B \in \mathbb{R}^{d \times d}$ and $x, y \in \mathbb{R}^d$."

#: The words before a step, the step with a gap, what makes it true, and a slip.
SLIPS = [
    ("", r"2 * 3 * u + u = ? u", "7", "6"),
    (VECTORS, r"\langle x, y \rangle ? \|x\|_1 \|y\|_\infty", r"\le", r"\ge"),
    (VECTORS, r"\|x - \eta g\|^2 = \|x\|^2 - ? \langle g, x \rangle + \eta^2 \|g\|^2", r"2\eta", r"\eta"),
    (
        VECTORS + r" Let $z_{t+1} = z_t - \eta g$.",
        r"\langle z_{k+1}, y \rangle = z_k^\top y ? \eta g^\top y",
        "-",
        "+",
    ),
    (VECTORS, r"\|x + y\| ? \|x\| + \|y\|", r"\le", r"\ge"),
    (MATRICES, r"\operatorname{tr}((A + B)^2) = \operatorname{tr}(A^2 + B^2) + ? \operatorname{tr}(BA)", "2", "4"),
    ("", r"\sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_{?}", "T+1", "T"),
    ("", r"\sum_{i=1}^n \sum_{j=1}^m c\, u_i v_j = ? \sum_{k=1}^m v_k \sum_{k=1}^n u_k", "c", "c^2"),
    ("", r"\mathbb{E}[(X + Y)^2] = \mathbb{E}[X^2] ? 2\mathbb{E}[XY] + \mathbb{E}[Y^2]", "+", "-"),
    ("", r"\int \log \frac{p(x)}{q(x)} dx = \int \log p(x) ? \log q(x) \, dx", "-", "+"),
    (r"Let $\eta > 0$. We know \[ \eta R \le D + \eta^2 G. \]", r"R \le \frac{D}{\eta} + ? G", r"\eta", r"\eta^2"),
    (r"Let $u, v \ge 0$.", r"u e^a + v e^b \le (u + v) e^{?\{a, b\}}", r"\max", r"\min"),
    (VECTORS + " Suppose that $f$ is convex.", r"f(x) - f(y) \le \langle \nabla f(x), ? \rangle", "x - y", "y - x"),
    ("", r"c \sum_{x \in \mathcal{X}} P_X(x) + 1 = c ? 1", "+", "-"),
    ("", r"I(X; Z) ? I(X; Y \mid Z) = I(X; Y, Z)", "+", "-"),
    (r"We have \[ \sup_{h} |R(h) - S(h)| \le \varepsilon. \]", r"R(g) \le S(g) ? \varepsilon", "+", "-"),
    (r"Let $w = \operatorname{arg\,min}_{u} F(u)$.", r"F(w) + c ? F(v) + c", r"\le", r"\ge"),
    (r"Let $B_r = \{z : \|z\| \le r\}$, and let $v \in B_{2s}$.", r"3 \|v\| \le ? s", "6", "3"),
]


def holds(text, witness):
    """By SymPy, which shares nothing with the kernel."""
    values = {name: sympy.sympify(value.replace("^", "**")) for name, value in witness.items()}
    sides = [sympy.sympify(side.replace("^", "**"), values | {"abs": sympy.Abs}) for side in text.split(" == ")]
    return sympy.simplify(sides[0] - sides[1]) == 0 if len(sides) == 2 else bool(sides[0])


@pytest.mark.parametrize("words, step, right, wrong", SLIPS)
def test_a_step_is_proved_and_its_slip_is_an_error_with_a_repair(last, words, step, right, wrong):
    proved, error = (last(words, step.replace("?", filling + " ")) for filling in (right, wrong))
    assert (proved.finding, error.finding) == ("proved", "error")
    assert bc.replay(proved.certificate).status == bc.replay(error.repair.certificate).status == "proved"
    assert (proved.certificate["claim"], proved.certificate["where"]) == (proved.claim, proved.where)
    assert set(error.witness) == set(error.names)
    assert not holds(error.claim, error.witness)
    assert all(holds(use.hypothesis, error.witness) for use in error.uses if "!=" not in use.hypothesis)


@pytest.mark.parametrize(
    "words, step",
    [
        (MATRICES, "A B x = B A x"),
        (MATRICES, r"x^\top A y = y^\top A x"),
        (r"Take matrices $P$ and the matrix $Q$.", "(P + Q)^2 = P^2 + 2 P Q + Q^2"),
        (r"Start from $w^0$.", "w^{k+1} = w w^k"),
        (r"We know $f(u)$.", "f(u + v) = f(u) + f(v)"),
        ("", r"\mathbb{E}[XY] = \mathbb{E}[X] \mathbb{E}[Y]"),
        ("", r"X \le \mathbb{E}[X]"),
        ("", r"\sum_i a_i b_i = \sum_i a_i \sum_j b_j"),
        ("", r"\sup_x (u(x) + v(x)) = \sup_x u(x) + \sup_x v(x)"),
        ("", r"\sqrt{u^2} = u"),
        (r"We know \[ c\, u = c\, v. \]", "u = v"),
        (r"We know \[ u \le v. \]", r"c\, u \le c\, v"),
        (r"We know that $u > 1$ and $u < 0$.", r"u^3 \le 7 u"),
        (r"We want to show that $u \le v$.", r"u \le v"),
        (r"Case 1: suppose $u \ge v$. Then we are done. Case 2: the rest.", r"u \ge v"),
        (r"We know \[ H(X, W) = H(W) + c. \]", r"H(X, X) = H(X) + c"),
        (r"\begin{lemma}\label{a} \[ D_{x \mapsto x}(p, q) = m(p). \] \end{lemma} By Lemma \ref{a},", r"D_f(p, q) = m(p)"),
        (
            r"\begin{lemma}\label{a} Let $k$ satisfy $k(0) = 1$. Then \[ D(k, p) = D(p). \] \end{lemma} By Lemma \ref{a},",
            r"D(g, q) = D(q)",
        ),
        ("", r"\sum_{x \in A} P_X(x) = 1"),
        ("", r"\sum_{y} P_{X \mid Y}(x \mid y) = 1"),
        (r"Note that $a_i = 0$.", r"\sum_{i=1}^n a_i = 0"),
    ],
)
def test_what_does_not_follow_is_not_proved(last, words, step):
    assert last(words, step).finding != "proved"


@pytest.mark.parametrize(
    "words, step",
    [
        ("", r"f(x_{t+1}) \le f(x_t)"),
        ("", r"R_T \le 2\sqrt{T}"),
        (r"We know \[ u \le C \delta. \]", r"u \le C"),
        (r"We know \[ u_t \le v_t + c_t. \]", r"u_{t-1} - v_{t-1} \le c_{t-1}"),
        (r"We argue by contradiction, with $u > 0$.", r"2u \le u"),
        (r"Let $C, n > 0$.", r"3 C n + n \le C n"),
        (r"Let $c > 0$. It is dropped if one of these two events occurs: \[ r + c < t, \] or in the two cases", r"r - c > t"),
        (MATRICES, r"I - A B = U U^\top - A B"),
        ("", r"\frac1n \sum_{i=1}^n a_i - c = \frac1n \sum_{i=1}^n (a_i - c) + 0"),
        ("", r"\sum_{i=1}^n a_i - c = \sum_{i=1}^n (a_i - c)"),
        ("", r"\Pr(A) \le \Pr(A, B)"),
    ],
)
def test_a_step_that_may_rest_on_something_unread_raises_no_alarm(last, words, step):
    assert last(words, step).finding != "error"


def test_a_missing_sign_is_a_named_condition(last):
    found = last(r"We know \[ u \le v. \]", r"c\, u \le c\, v")
    assert found.finding == "conditional" and "$c > 0$" in found.reason


def test_a_theorem_gives_its_proof_its_hypotheses_but_not_its_conclusion(findings):
    lemma = "\\begin{lemma}\\label{a} Let $u \\le 1$.\n Then \\[ F(u) \\le 2 u. \\] \\end{lemma}\n"
    own = findings(lemma + r"\begin{proof} We have \[ u + 1 \le 2 \] and by Lemma \ref{a} \[ F(u) \le 2u. \] \end{proof}")
    assert [each.finding for each in own] == ["definition", "proved", "unsupported"]
    assert [(use.hypothesis, use.line) for use in own[1].uses] == [("u <= 1", 1)]
    later = findings(lemma + r"\section{B} By Lemma \ref{a} we get \[ F(s + t) \le 2 s + 2 t. \]")[-1]
    assert (later.finding, later.uses[0].line) == ("proved", 2)


def test_a_chain_that_turns_round_is_an_error(findings):
    found = findings(r"Thus \[ F(u) \le G(u) \le H(u) \ge K(u). \]")
    assert [each.finding for each in found] == ["unsupported", "unsupported", "error"]


def test_each_relation_has_a_finding_on_its_own_line(findings):
    found = findings("So \\begin{align} a &:= b + b \\\\\n &= 2b \\\\\n &= O(n) \\\\\n &\\approx c \\end{align} \\[ x + y \\]")
    assert [(each.line, each.finding) for each in found] == list(
        zip([1, 2, 3, 4, 4], ["definition", "proved", "unread", "unread", "definition"], strict=True)
    )


def test_a_step_is_decided_alike_after_a_trip_to_another_process():
    [step] = steps(read_text(r"Let $\eta > 0$ and $y = x - \eta$. Then \[ y^2 \le x^2 - 2 \eta x + 2 \eta^2. \]"))
    assert decide(pickle.loads(pickle.dumps(step))) == decide(step)
    assert decide(step).finding == "proved"


def test_a_huge_product_is_given_up(last):
    product = "".join(f"(a_{{{k}}} + b_{{{k}}})" for k in range(30))
    assert last("", f"{product} = 1").finding == "unread"


def test_a_classic_that_the_text_names_is_shown_and_not_applied(findings):
    tail = r"\[ \Pr(S_n \ge t) \le \exp(-2 t^2 / n). \]"
    [named], [plain] = findings(f"So by Hoeffding's inequality {tail}"), findings(f"So {tail}")
    assert named.finding == plain.finding == "unsupported"
    assert "classics.hoeffding," in named.reason and "independent(X)" in named.reason and "classics" not in plain.reason


def test_one_condition_may_bound_a_factor_of_two_terms(last):
    step = r"(c - u) \|x\| - (c + u) \|y\| \ge \frac{c}{2} \|x\| - \frac{?c}{2} \|y\|"
    assert [last(r"As long as $c \ge 2 u$,", step.replace("?", k)).finding == "proved" for k in "32"] == [True, False]
