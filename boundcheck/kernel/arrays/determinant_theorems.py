"""Determinants and inverses."""

from __future__ import annotations

from ...terms import DIM, IDENTITY, Term
from ..opening import are_equal
from ..records.opaques import is_pd, is_psd, is_symmetric
from .operations import coordinate, det, exp, expm, inner, inv, log, logm, outer, trace, transpose
from .theorem_form import Statement, Theorem, listed, ranging

DETERMINANT_THEOREMS: dict[str, Theorem] = {}
theorem = listed(DETERMINANT_THEOREMS)

theorem("det.product", "MM")(lambda A, B: ([], [det(A * B).eq(det(A) * det(B))]))
theorem("det.transpose", "M")(lambda A: ([], [det(transpose(A)).eq(det(A))]))
theorem("det.inverse", "M")(lambda A: ([det(A).ne(0)], [det(inv(A)).eq(1 / det(A))]))
theorem("det.scale", "rM")(lambda c, A: ([], [det(c * A).eq(c**DIM * det(A))]))
theorem("det.identity", "Mr")(lambda A, c: ([are_equal(A, c * IDENTITY)], [det(A).eq(c**DIM)]))
theorem("det.sylvester", "MM")(lambda A, B: ([], [det(IDENTITY + A * B).eq(det(IDENTITY + B * A))]))
theorem("det.expm", "M")(lambda A: ([is_symmetric(A)], [det(expm(A)).eq(exp(trace(A)))]))
theorem("det.logm", "M")(lambda A: ([is_pd(A)], [trace(logm(A)).eq(log(det(A)))]))


@theorem("det.rank_one", "Mvv")
def _determinant_lemma(A: Term, x: Term, y: Term) -> Statement:
    return [det(A).ne(0)], [det(A + outer(x, y)).eq(det(A) * (1 + inner(y, inv(A) * x)))]


@theorem("inv.rank_one", "Mvv")
def _sherman_morrison(A: Term, x: Term, y: Term) -> Statement:
    updated = inv(A) - inv(A) * outer(x, y) * inv(A) / (1 + inner(y, inv(A) * x))
    return [det(A).ne(0), det(A + outer(x, y)).ne(0)], [are_equal(inv(A + outer(x, y)), updated)]


@theorem("inv.difference", "MM")
def _resolvent_identity(A: Term, B: Term) -> Statement:
    return [det(A).ne(0), det(B).ne(0)], [are_equal(inv(A) - inv(B), inv(A) * (B - A) * inv(B))]


@theorem("det.mean", "M")
def _means(A: Term) -> Statement:
    """The geometric mean of the eigenvalues is at most their arithmetic mean."""
    return [is_psd(A)], [det(A) <= (trace(A) / DIM) ** DIM]


@theorem("det.hadamard", "M")
def _hadamard(A: Term) -> Statement:
    return [is_psd(A)], [det(A) <= ranging("prod", lambda i: coordinate(A, i, i), 1, DIM, A)]


@theorem("det.minkowski", "MM")
def _minkowski(A: Term, B: Term) -> Statement:
    roots = det(A) ** (1 / DIM) + det(B) ** (1 / DIM)
    return [is_psd(A), is_psd(B)], [det(A + B) >= roots**DIM, det(A + B) >= det(A) + det(B)]


@theorem("det.concave", "rMM")
def _ky_fan(t: Term, A: Term, B: Term) -> Statement:
    """log(det(A)) is concave."""
    return [is_pd(A), is_pd(B), t >= 0, t <= 1], [det(t * A + (1 - t) * B) >= det(A) ** t * det(B) ** (1 - t)]


@theorem("det.tangent", "MM")
def _tangent(A: Term, B: Term) -> Statement:
    """So it lies below its tangent at B."""
    return [is_pd(A), is_pd(B)], [det(A) <= det(B) * exp(trace(inv(B) * (A - B)))]


@theorem("det.ratio", "MM")
def _ratio(A: Term, B: Term) -> Statement:
    """The eigenvalues of inv(A)*B are at least 1, so each is at most their product."""
    return [is_pd(A), is_psd(B - A)], [is_psd(det(B) / det(A) * A - B)]
