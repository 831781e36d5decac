"""Sequences, vectors, matrices, means and functions as people type them, against the strict reader of the plain language."""

import contextlib
import random
import re

import pytest

from boundcheck.reading import read
from boundcheck.reading.derivation import read_derivation
from boundcheck.reading.meaning.finishing import with_constants
from boundcheck.symbolic import latex
from boundcheck.terms import InputError, read_claim, with_indices

from .test_limits import PIECES, garbled


def cases(table):
    """Each case is two lines, `claim ;; conditions` as typed and then what is expected."""
    lines = [[part.strip() for part in line.split(";;")] for line in table.strip().splitlines() if line.strip()]
    return [pytest.param(typed, meant, id=typed[0][:50]) for typed, meant in zip(lines[::2], lines[1::2], strict=True)]


def meaning(claim):
    """What a claim says, whatever the order of its conditions and the names of its indices."""

    def plainly(term):
        return with_indices(term, lambda _, depth: f"index{depth}")

    domain = claim.domain.mapped(plainly)
    conditions = {frozenset([each, each.mirrored()]) for each in domain.conditions}
    return tuple(map(plainly, claim.sides)), claim.ops, conditions, domain.integers, set(domain.assumptions), domain.scope


SEQUENCES = r"""
\sum_{j \in [m]} q_j \ln \frac{1}{q_j} \le \ln m ;; q_j > 0, m \in \mathbb{N}
    sum(q[j]*log(1/q[j]), j, 1, m) <= log(m) ;; m integer, m >= 1, all(q[j] > 0, j, 1, m)
\max_j u_j \le \sum_j |u_j|
    maxover(u[j], j, 1, n) <= sum(abs(u[j]), j, 1, n) ;; n integer, n >= 1
\sum_{j=1}^m u_j v_j \le \max_j |u_j| \sum_j |v_j|
    sum(u[j]*v[j], j, 1, m) <= maxover(abs(u[j]), j, 1, m)*sum(abs(v[j]), j, 1, m) ;; m integer, m >= 1
u_1 u_2 \cdots u_m \le u_1 + \dots + u_m ;; 0 < u_1, \ldots, u_m < 1
    prod(u[j], j, 1, m) <= sum(u[j], j, 1, m) ;; m integer, m >= 1, all(0 < u[j] < 1, j, 1, m)
\sum_{s=1}^S (r_s - r_{s+1}) \le r_1 ;; r_s \ge 0 \text{ for all } s
    sum(r[s] - r[s + 1], s, 1, S) <= r[1] ;; S integer, S >= 1, all(r[s] >= 0, s, 1, S + 1)
r_K \le r_0 ;; r_{k+1} \le r_k \text{ for } k = 0, \dots, K-1
    r[K] <= r[0] ;; K integer, K >= 1, all(r[k + 1] <= r[k], k, 0, K - 1)
r_K \le r_0 ;; \forall k: r_{k+1} \le r_k
    r[K] <= r[0] ;; K integer, K >= 1, all(r[k + 1] <= r[k], k, 0, K - 1)
u_1 + v_1 > 0 ;; u_j > 0 \ \forall j \in [2], v_j > 0 \ \forall j \in [3]
    u[1] + v[1] > 0 ;; all(u[j] > 0, j, 1, 2), all(v[j] > 0, j, 1, 3)
\sum_{1 \le j < k \le m} c_{jk} \ge 0 ;; c_{j,k} \ge 0 \text{ for all } j \ne k
    sum(sum(c[j, k], k, j + 1, m), j, 1, m) >= 0 ;; m integer, m >= 1, all(all(j == k or c[j, k] >= 0, k, 2, m), j, 1, m)
u_1 \le u_m ;; u_1 \le u_2 \le \dots \le u_m
    u[1] <= u[m] ;; m integer, m >= 1, all(u[j] <= u[j + 1], j, 1, m - 1)
\sum_{s \le t} \rho_s \le t \rho ;; \rho_s \le \rho
    sum(rho_seq[s], s, 1, t) <= t*rho ;; t integer, t >= 1, all(rho_seq[s] <= rho, s, 1, t)
\sum_{k=1}^K z^{(k)} \ge z^{(0)} ;; K \in \mathbb{N}
    sum(z[k], k, 1, K) >= z[0] ;; K integer, K >= 1
∑ⱼ₌₁ᵐ uⱼ² ≥ 0 ;; m ∈ ℕ
    sum(u[j]^2, j, 1, m) >= 0 ;; m integer, m >= 1
max(u[j] for j in range(m)) >= u[0] ;; m integer
    maxover(u[j], j, 0, m - 1) >= u[0] ;; m integer
sum_j u_j <= m * max_j u_j ;; u_1, ..., u_m > 0
    sum(u[j], j, 1, m) <= m*maxover(u[j], j, 1, m) ;; m integer, m >= 1, all(u[j] > 0, j, 1, m)
u_2 \ge 0 ;; all(u[j] >= 0, j, 1, 3)
    u[2] >= 0 ;; all(u[j] >= 0, j, 1, 3)
u[k+1] <= u[k] ;; k integer
    u[k + 1] <= u[k] ;; k integer
"""
ARRAYS = r"""
\sum_{k=1}^9 \langle h_k, z_k \rangle \le 1 ;; z_{k+1} = z_k - \eta h_k
    sum(inner(h[k], z[k]), k, 1, 9) <= 1 ;; h[k] vector, z[k] vector, all(z[k + 1] == z[k] - eta*h[k], k, 1, 9)
\big| \|u\| - \lVert v \rVert_1 \big| \le \norm{u - v}_\infty^2
    abs(norm(u) - norm(v, 1)) <= norm(u - v, oo)^2 ;; u vector, v vector
\frac12 z^T M z - c^\top z \ge -c^{\mathsf T} M^{-1} c ;; M \succ 0
    1/2*inner(z, M*z) - inner(c, z) >= -inner(c, inv(M)*c) ;; M pd, z vector, c vector
\det(M + z z^\top) = \det(M)(1 + \|z\|^2_{M^{-1}})
    det(M + outer(z, z)) == det(M)*(1 + inner(z, inv(M)*z)) ;; M pd, z vector
\|MN\| \le \|M\|_{\mathrm{op}} \|N\|_F + \|N\|_* + \|N\|_{S_p}
    schatten(M*N, oo) <= schatten(M, oo)*schatten(N, 2) + schatten(N, 1) + schatten(N, p) ;; M matrix, N matrix
\|Mz\| \le \lambda_{\max}(M) \|z\|
    norm(M*z) <= eigmax(M)*norm(z) ;; M symmetric, z vector
\|(I - \alpha M) z\| \le \|M^{1/2} z\| ;; 0 \preceq M \preceq K I, K > 0
    norm((Id - alpha*M)*z) <= norm(sqrtm(M)*z) ;; z vector, M psd, K*Id - M psd, K > 0
M^2 \preceq N^2 ;; M, N \text{ are positive semidefinite}
    eigmin(N^2 - M^2) >= 0 ;; M psd, N psd
\mathbf{M}\mathbf{N} = \mathbf{N}\mathbf{M}
    schatten(M*N - N*M, 2) == 0 ;; M matrix, N matrix
\boldsymbol{a}^T \boldsymbol{b} \le \mathbf{c} \cdot \mathbf{c}
    inner(a, b) <= inner(c, c) ;; a vector, b vector, c vector
\mathrm{Tr}\, e^{M} \ge \log\det N + k ;; M \in \mathbb{R}^{k \times k}, N \in \mathbb{S}^k_{++}
    trace(expm(M)) >= log(det(N)) + dim ;; M matrix, N pd, k == dim
\sum_{j=1}^m z_j^2 = \|z\|_2^2 ;; z_j \ge 0
    sum(z[j]^2, j, 1, dim) == norm(z)^2 ;; z vector, m == dim, all(z[j] >= 0, j, 1, dim)
⟨u, v⟩ ≤ ‖u‖₁ ‖v‖_∞ ;; u, v ∈ ℝ³
    inner(u, v) <= norm(u, 1)*norm(v, oo) ;; u vector, v vector, dim == 3
<u, v> <= ||u||_2 * np.linalg.norm(v) + u.T @ M @ v ;; M psd
    inner(u, v) <= norm(u)*norm(v) + inner(u, M*v) ;; u vector, v vector, M psd
\operatorname{tr}(M z z^T) \le \det(c I_k + M) + k
    trace(outer(M*z, z)) <= det(c*Id + M) + dim ;; M matrix, z vector, k == dim
tr(M N) = tr(N M)
    trace(M*N) == trace(N*M) ;; M matrix, N matrix
norm(K*z) <= norm(M^T*z) ;; z vector, M matrix, T integer
    norm(K*z) <= norm(M^T*z) ;; z vector, M matrix, T integer
\langle h, z \rangle \le R \|h\| ;; R := \|z\|
    inner(h, z) <= R*norm(h) ;; h vector, z vector, R == norm(z)
"""
MEANS = r"""
\mathbb{E}(Z - \mathbb{E}Z)^2 = \mathbb{E}Z^2 - \mathbb{E}[Z]^2
    E[(Z - E[Z])^2] == E[Z^2] - E[Z]^2 ;; Z random
\mathbf{E} UV = \mathbf{E} U \, \mathbf{E} V ;; U, V \text{ are independent}
    E[U*V] == E[U]*E[V] ;; U random, V random, independent(U, V)
\mathbb{E} e^{s Z} \le \cosh(c) ;; |Z| \le 1, s > 0
    E[e^(s*Z)] <= cosh(c) ;; Z random, abs(Z) <= 1, s > 0
\Pr\{|Z - m| > r\} \le \operatorname{Var}(Z)/r^2 ;; m = \mathbb{E}[Z], Z \in \{0, 1\} \text{ a.s.}
    P[abs(Z - m) > r] <= Var[Z]/r^2 ;; Z random, m == E[Z], Z == 0 or Z == 1
P(U > 0, V > 0) \le P(U > 0 \text{ or } V > 0)
    P[indicator(U > 0)*indicator(V > 0) == 1] <= P[U > 0 or V > 0] ;; U random, V random
\mathbb{E}_s\Big|\sum_{j=1}^m s_j c_j\Big| \le m ;; s_j \sim \mathrm{Unif}\{\pm 1\}, |c_j| \le 1
    E[abs(sum(s[j]*c[j], j, 1, m))] <= m ;; s[j] rademacher, m integer, m >= 1, all(abs(c[j]) <= 1, j, 1, m)
\mathbb{E} W^2 \le m ;; W := \sum_{j=1}^m Z_j, Z_1, \dots, Z_m \text{ independent}
    E[W^2] <= m ;; W random, Z[j] random, independent(Z), m integer, m >= 1, W == sum(Z[j], j, 1, m)
\mathbb{E}\|h - \mathbb{E}h\|^2 \le \|z\|^2
    E[norm(h - E[h])^2] <= norm(z)^2 ;; h random vector, z vector
\mathbb{P}(\{U > 0\} \cup \{V > 0\}) \ge \mathbb{P}(\{0 < U\} \cap \{U < V\})
    P[U > 0 or V > 0] >= P[0 < U < V] ;; U random, V random
E[Z*K] <= 1 ;; Z random
    E[Z*K] <= 1 ;; Z random
"""
OTHERS = r"""
h(v) \ge h(u) + \nabla h(u)^\top (v-u) ;; $h$ is $m$-strongly convex and $2K$-smooth
    h(v) >= h(u) + inner(grad(h, u), v - u) ;; u vector, v vector, h strongly_convex(m), h smooth(2*K)
|h(u)| \le K ;; h : \mathbb{R}^k \to \mathbb{R} \text{ is } K\text{-Lipschitz}
    abs(h(u)) <= K ;; u vector, k == dim, h lipschitz(K)
g(v) + h(v) \ge h'(u) ;; g, h \text{ convex}
    g(v) + h(v) >= grad(h, u) ;; g convex, h convex
\sum_{k=1}^K \ell_k(z_k) \ge 0 ;; \ell_k \text{ is convex for all } k, K \in \mathbb{N}
    sum(ell[k](z[k]), k, 1, K) >= 0 ;; ell[k] convex, K integer, K >= 1
\int_0^1 \frac{du}{1+u} + \int_{-\infty}^0 \int_0^v u e^v \,du\,\mathrm{d}v \le 9
    integral(1/(1 + u), u, 0, 1) + integral(integral(u*e^v, u, 0, v), v, -oo, 0) <= 9
\mathbb{1}\{u > 0\} + 1_{[u < 0]} \le \mathbb{I}(u \ne 0)
    indicator(u > 0) + indicator(u < 0) <= indicator(u != 0)
|u| = \begin{cases} u, & u \ge 0 \\ -u, & u < 0. \end{cases}
    abs(u) == piecewise(u, u >= 0, -u)
u \le \begin{cases} 1 & \text{if } u < 1 \\ 2 & \text{if } u > 2 \end{cases}
    u <= piecewise(1, u < 1, 2, u > 2, 1/0)
(u if u > 0 else 0) == Piecewise((u, u > 0), (0, True))
    piecewise(u, u > 0, 0) == piecewise(u, u > 0, 0)
u^2 \ge 1 ;; u \in (-\infty, -1] \cup [1, \infty)
    u^2 >= 1 ;; u <= -1 or u >= 1
u^2 + w^2 > 0 ;; (u > 0 and v > 0) or w > 0
    u^2 + w^2 > 0 ;; u > 0 or w > 0, v > 0 or w > 0
"""
ALL = [*cases(SEQUENCES), *cases(ARRAYS), *cases(MEANS), *cases(OTHERS)]


@pytest.mark.parametrize(("typed", "meant"), ALL)
def test_it_is_read_as_meant_and_its_plain_text_and_latex_read_back(typed, meant):
    claim = read_claim(*meant)
    assert meaning(read(*typed)) == meaning(claim)
    assert meaning(read(claim.text, claim.where)) == meaning(claim)
    if "^T" not in meant[0]:
        assert meaning(read(latex(claim))) == meaning(claim), latex(claim)


#: The cause, and then the same claim mended as the remedy says.
REFUSED = r"""
u v \le 1 ;; u, v \in \mathbb{R}^k
    a product has no meaning ;; \langle u, v \rangle \le 1
u + 1 \le \|u\|
    has no meaning for the number u ;; u + 1 \le |u|
\mathbf{e} \le 3
    since it is bold ;; \|\mathbf{e}\| \le 3
\|u\| \le 1 ;; u > 0
    For a number write |x| ;; |u| \le 1
\|M\|_1 \ge 0 ;; M \succeq 0
    authors differ ;; \|M\|_{S_1} \ge 0
\|u\| \le \|v\| ;; u \in \mathbb{R}^j, v \in \mathbb{R}^k
    one space ;; \|u\| \le \|v\| ;; u, v \in \mathbb{R}^k
\|Mu\| \ge 0 ;; M \in \mathbb{R}^{j \times k}
    only square matrices ;; \|Mu\| \ge 0 ;; M \in \mathbb{R}^{k \times k}
u[1/2] > 0
    an index is an integer ;; u[1] > 0
u[v] > 0 ;; v vector
    an index is an integer ;; u[1] > 0
u > 0 ;; u vector, u psd
    said to be a vector and a matrix ;; norm(u) > 0 ;; u vector, M psd
\mathbb{E}[Z] \le Z
    outside every mean ;; \mathbb{E}[Z] \le Z ;; Z real
E[Z] <= Z + 1 ;; Z random
    outside every mean ;; E[Z] <= E[Z + 1]
\mathbb{E}(UV)^2 \le 1
    Write \mathbb{E}[(UV)^2] or (\mathbb{E}(UV))^2 ;; \mathbb{E}[(UV)^2] \le (\mathbb{E}(UV))^2
\mathbb{P}(U > 0 \mid V > 0) \le 1
    conditioning ;; P[U > 0 and V > 0]/P[V > 0] <= 1
\mathbb{E}_U[UV] \le 1
    leaves V random ;; \mathbb{E}_U[UV] \le 1 ;; V real
\mathbb{E}_{z \sim N(0,1)}[z] \le 1
    a given distribution ;; \mathbb{E}[z] \le 1
\mathbb{E}[U] \le \mathbb{E}[V] ;; U, V \text{ i.i.d.}
    identical ;; \mathbb{E}[U] \le \mathbb{E}[V] ;; U, V \text{ independent}, \mathbb{E}[U] = \mathbb{E}[V]
\|\nabla h(u)\| \ge 0
    need not have a gradient ;; \|\nabla h(u)\| \ge 0 ;; h smooth(L)
h(u) \ge 0 ;; h \text{ is smooth}
    needs its constant ;; h(u) \ge 0 ;; h smooth(L)
\mathcal{L}_k(\theta) \le 1
    `\mathcal{L}_k function` ;; \mathcal{L}_k(\theta) \le 1 ;; \mathcal{L}_k function
\ell(\theta) \le 1
    `\ell(u) := u^2` ;; \ell(\theta) \le 1 ;; \ell(u) := u^2
\max_{0 \le u \le 1} u^2 \le 1
    whole numbers or over reals ;; \max_{u \in \{0, \dots, 1\}} u^2 \le 1
\sum_j u_j \le m
    range is not given ;; \sum_{j=1}^{m} u_j \le m
\int_0^1 u \le 1
    no differential ;; \int_0^1 u \, du \le 1
u > 0 or u <= 0
    no alternatives ;; u <= 0 ;; u <= 0
u > 0 ;; u > 0 and v > 0 or w > 0
    may bind tighter ;; u > 0 ;; u > 0, v > 0 or w > 0
"""


@pytest.mark.parametrize(("typed", "answer"), cases(REFUSED))
def test_a_refusal_has_its_place_and_a_remedy_that_works(typed, answer):
    cause, *mended = answer
    with pytest.raises(InputError, match=re.escape(cause)) as refusal:
        read(*typed)
    place, _, caret, remedy = str(refusal.value).split("\n")
    assert "column" in place and "^" in caret and remedy.strip()
    assert read(*(mended if len(mended) > 1 else [*mended, *typed[1:]]))


NOTES = r"""
\langle u, v \rangle \le 1
    u is a vector, as in \langle u, v \rangle
\operatorname{tr}(M + I) \le 1
    I is the identity matrix
\|M\|_2 \le 1 ;; M \succeq 0
    is the operator norm
\mathbb{E}[Z] \le 1
    Z is taken to be random
\mathbb{E}[s Z] \le 1 ;; s > 0
    s is a constant
\mathbb{E}(Z-1)^2 \ge 0
    the mean of the power
\sum_{j=1}^m u_j \ge 0 ;; u_j \ge 0
    u_j \ge 0 is taken for each j from 1 to m
\sum_{j=1}^m u_j \ge 0
    m is taken to be a positive integer
sum(u[j], j, 1, m) >= 0
    add `m integer`
u[k+1] <= 1
    is a product, not an entry
h(u) \ge h^* ;; h \text{ convex}
    nothing ties it to h
"""


@pytest.mark.parametrize(("typed", "note"), cases(NOTES))
def test_each_inference_has_a_note(typed, note):
    assert any(note[0] in found for found in read(*typed).notes)


def test_a_small_letter_that_was_guessed_random_has_a_constant_reading():
    claim = read(r"\mathbb{E}(Z - c)^2 \ge \operatorname{Var}[Z]")
    assert (claim.where, with_constants(claim).where) == ("Z random, c random", "Z random")


def test_a_name_means_the_same_in_every_step_and_defined_vectors_are_put_in():
    derivation = read_derivation([r"v := u/c", r"\|v\| \le 2 \|v\|", r"\le \langle u, z\rangle"], "c > 0")
    assert [step.claim.text for step in derivation.steps] == ["norm(u/c) <= 2*norm(u/c)", "2*norm(u/c) <= inner(u, z)"]
    assert derivation.conclusion.where == "u vector, z vector, c > 0"


def test_steps_between_matrices_have_a_conclusion():
    derivation = read_derivation([r"M \preceq M + N", "= N + M"], "M psd, N psd")
    assert (derivation.conclusion.text, derivation.gaps) == ("eigmin(N + M - M) >= 0", ())
    with pytest.raises(InputError, match="nothing follows"):
        read_derivation([r"M \preceq M + N", r"\succeq N"], "M psd, N psd")


def fuzz(seed, count):
    rng, accepted = random.Random(seed), 0
    samples = [[*case.values[part], ""][:2] for case in ALL for part in (0, 1)]
    words = " vector; psd; random; convex;-smooth; is ; independent; or ; for all j; otherwise"
    words += ";_j;_{j+1};[j];^T;^\\top; := ;\\dots; dx;E[;P[;\\\\"
    pieces = [*PIECES, *words.split(";") * 12, r"\mathbb{E}", r"\begin{cases}", r"\end{cases}", "all(", "independent(", "grad("]
    for _ in range(count):
        texts = list(rng.choice(samples))
        texts[1] = rng.choice(samples)[1] if rng.random() < 0.2 else texts[1]
        place = rng.randrange(2)
        texts[place] = garbled(rng, texts[place], pieces)
        with contextlib.suppress(InputError):
            claim = read(*texts) if rng.random() < 0.8 else read_derivation(*texts).conclusion
            accepted += 1
            assert latex(claim)
            assert is_plain(claim), texts
    return accepted


def is_plain(claim):
    with contextlib.suppress(InputError):
        return read_claim(claim.text, claim.where).text == claim.text
    return False


def test_garbled_text_is_read_as_plain_language_or_refused():
    assert fuzz(0, 800) > 60
