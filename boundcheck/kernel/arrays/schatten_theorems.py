"""The Schatten norms, which are the l_p norms of the singular values, and the rank. An exponent that is left out is oo."""

from __future__ import annotations

from ...terms import DIM, IDENTITY, OO, ZERO, Relation, Term, apply
from ..opening import are_equal
from ..records.atoms import is_integer
from .operations import coordinate, det, norm, outer, rank, schatten, sqrtm, trace, transpose
from .theorem_form import Statement, Theorem, listed, over, ranging

SCHATTEN_THEOREMS: dict[str, Theorem] = {}
theorem = listed(SCHATTEN_THEOREMS)


def _allowed(*exponents: Term) -> list[Relation]:
    return [p >= 1 for p in exponents if p is not OO]


def _reciprocal(p: Term) -> Term:
    return ZERO if p is OO else 1 / p


@theorem("schatten.triangle", "MM", "MMr")
def _triangle(A: Term, B: Term, p: Term = OO) -> Statement:
    return _allowed(p), [schatten(A + B, p) <= schatten(A, p) + schatten(B, p)]


@theorem("schatten.total", "M", "Mr")
def _triangle_for_a_sum(S: Term, p: Term = OO) -> Statement:
    return _allowed(p), [schatten(S, p) <= over("sum", S, lambda A: schatten(A, p), p)]


@theorem("schatten.product", "MM", "MMr")
def _submultiplicative(A: Term, B: Term, p: Term = OO) -> Statement:
    whole = schatten(A * B, p)
    return _allowed(p), [whole <= schatten(A, OO) * schatten(B, p), whole <= schatten(A, p) * schatten(B, OO)]


@theorem("schatten.hoelder", "MMrrr")
def _hoelder(A: Term, B: Term, p: Term, q: Term, r: Term) -> Statement:
    return [*_allowed(p, q, r), (1 / p + 1 / q).eq(1 / r)], [schatten(A * B, r) <= schatten(A, p) * schatten(B, q)]


@theorem("schatten.power", "Mr")
def _of_a_power(A: Term, k: Term) -> Statement:
    return [is_integer(k), k >= 0], [schatten(A**k, OO) <= schatten(A, OO) ** k]


@theorem("schatten.falls", "Mr", "Mrr")
def _falls(A: Term, p: Term, q: Term = OO) -> Statement:
    return [p >= 1, *([] if q is OO else [p <= q])], [schatten(A, q) <= schatten(A, p)]


@theorem("schatten.rank", "Mrr", "Mrrr")
def _rises(A: Term, k: Term, p: Term, q: Term = OO) -> Statement:
    """Hoelder's inequality, on at most k singular values that are not 0."""
    premises = [rank(A) <= k, p >= 1, *([] if q is OO else [p <= q])]
    return premises, [schatten(A, p) <= k ** (1 / p - _reciprocal(q)) * schatten(A, q)]


@theorem("schatten.transpose", "M", "Mr")
def _of_the_transpose(A: Term, p: Term = OO) -> Statement:
    return _allowed(p), [schatten(transpose(A), p).eq(schatten(A, p))]


@theorem("schatten.gram", "M", "Mr")
def _of_the_gram_matrix(A: Term, p: Term = OO) -> Statement:
    return _allowed(p), [schatten(transpose(A) * A, p).eq(schatten(A, OO if p is OO else 2 * p) ** 2)]


@theorem("schatten.modulus", "M", "Mr")
def _of_the_modulus(A: Term, p: Term = OO) -> Statement:
    """The singular values of A are the eigenvalues of its modulus."""
    modulus = sqrtm(transpose(A) * A)
    return _allowed(p), [schatten(A, p).eq(schatten(modulus, p)), rank(A).eq(rank(modulus)), (det(A) ** 2).eq(det(modulus) ** 2)]


@theorem("schatten.outer", "vv", "vvr")
def _of_rank_one(x: Term, y: Term, p: Term = OO) -> Statement:
    return _allowed(p), [schatten(outer(x, y), p).eq(norm(x) * norm(y))]


@theorem("schatten.identity", "Mr", "Mrr")
def _of_a_multiple(A: Term, c: Term, p: Term = OO) -> Statement:
    return [are_equal(A, c * IDENTITY), *_allowed(p)], [schatten(A, p).eq(apply("abs", c) * DIM ** _reciprocal(p))]


@theorem("schatten.coordinates", "M")
def _by_entries(A: Term) -> Statement:
    squares = ranging("sum", lambda i: ranging("sum", lambda j: coordinate(A, i, j) ** 2, 1, DIM, A, i), 1, DIM, A)
    return [], [(schatten(A, 2) ** 2).eq(squares), trace(A).eq(ranging("sum", lambda i: coordinate(A, i, i), 1, DIM, A))]


@theorem("schatten.entry", "Mrr")
def _above_an_entry(A: Term, i: Term, j: Term) -> Statement:
    premises = [condition for k in (i, j) for condition in (is_integer(k), k >= 1, k <= DIM)]
    return premises, [coordinate(A, i, j) <= schatten(A, OO), coordinate(A, i, j) >= -schatten(A, OO)]


theorem("schatten.trace", "M")(lambda A: ([], [trace(A) <= schatten(A, 1), trace(A) >= -schatten(A, 1)]))
theorem("schatten.operator", "Mv")(lambda A, x: ([], [norm(A * x) <= schatten(A, OO) * norm(x)]))
theorem("schatten.attained", "M", new="v")(lambda A, u: ([], [norm(u).eq(1), schatten(A, OO).eq(norm(A * u))]))

theorem("rank.dimension", "M")(lambda A: ([], [rank(A) <= DIM]))
theorem("rank.invertible", "M")(lambda A: ([det(A).ne(0)], [rank(A).eq(DIM)]))
theorem("rank.transpose", "M")(lambda A: ([], [rank(transpose(A)).eq(rank(A)), rank(transpose(A) * A).eq(rank(A))]))
theorem("rank.outer", "vv")(lambda x, y: ([], [rank(outer(x, y)) <= 1]))
theorem("rank.sum", "MM")(lambda A, B: ([], [rank(A + B) <= rank(A) + rank(B)]))
theorem("rank.total", "M")(lambda S: ([], [rank(S) <= over("sum", S, rank)]))


@theorem("rank.product", "MM")
def _rank_of_a_product(A: Term, B: Term) -> Statement:
    """The last is Sylvester's inequality."""
    return [], [rank(A * B) <= rank(A), rank(A * B) <= rank(B), rank(A * B) >= rank(A) + rank(B) - DIM]
