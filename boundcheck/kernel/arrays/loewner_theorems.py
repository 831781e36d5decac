"""Which matrices are symmetric, psd or pd; what the Loewner order gives; and the extreme eigenvalues.

Capital letters are matrices. `is_psd` and `is_pd` include that a matrix is symmetric.
"""

from __future__ import annotations

from ...terms import IDENTITY, OO, Term, apply
from ..opening import are_equal
from ..records.atoms import is_integer
from ..records.opaques import is_pd, is_psd, is_symmetric
from .operations import det, eigmax, eigmin, exp, expm, inner, inv, logm, norm, outer, schatten, sqrt, sqrtm, trace, transpose
from .theorem_form import Statement, Theorem, listed, over

LOEWNER_THEOREMS: dict[str, Theorem] = {}
theorem = listed(LOEWNER_THEOREMS)

# The symmetric matrices are a space, and the psd ones a cone in it, whose interior is the pd ones.
theorem("symmetric.sum", "MM")(lambda A, B: ([is_symmetric(A), is_symmetric(B)], [is_symmetric(A + B)]))
theorem("symmetric.total", "M")(lambda S: ([over("all", S, lambda A: is_symmetric(A).term)], [is_symmetric(S)]))
theorem("psd.sum", "MM")(lambda A, B: ([is_psd(A), is_psd(B)], [is_psd(A + B)]))
theorem("pd.sum", "MM")(lambda A, B: ([is_pd(A), is_psd(B)], [is_pd(A + B)]))
theorem("psd.total", "M")(lambda S: ([over("all", S, lambda A: is_psd(A).term)], [is_psd(S)]))
theorem("psd.scale", "rM")(lambda c, A: ([c >= 0, is_psd(A)], [is_psd(c * A)]))
theorem("pd.scale", "rM")(lambda c, A: ([c > 0, is_pd(A)], [is_pd(c * A)]))
theorem("psd.congruence", "MM")(lambda A, W: ([is_psd(A)], [is_psd(transpose(W) * A * W)]))
theorem("psd.outer", "v")(lambda x: ([], [is_psd(outer(x, x)), is_psd(norm(x) ** 2 * IDENTITY - outer(x, x))]))
theorem("pd.invertible", "M")(lambda A: ([is_psd(A), det(A).ne(0)], [is_pd(A)]))

# A function of a symmetric matrix has that function of its eigenvalues.
theorem("psd.power", "Mr")(lambda A, k: ([is_psd(A), is_integer(k), k >= 0], [is_psd(A**k)]))
theorem("psd.sqrtm", "M")(lambda A: ([is_psd(A)], [is_psd(sqrtm(A))]))
theorem("pd.sqrtm", "M")(lambda A: ([is_pd(A)], [is_pd(sqrtm(A))]))
theorem("pd.inverse", "M")(lambda A: ([is_pd(A)], [is_pd(inv(A))]))
theorem("pd.expm", "M")(lambda A: ([is_symmetric(A)], [is_pd(expm(A))]))
theorem("sqrtm.root", "M", new="M")(lambda A, R: ([is_psd(A)], [is_psd(R), are_equal(sqrtm(A), R), are_equal(A, R * R)]))

# The signs of numbers made from psd matrices.
theorem("psd.form", "Mv")(lambda A, x: ([is_psd(A)], [inner(x, A * x) >= 0]))
theorem("psd.trace", "MM")(lambda A, B: ([is_psd(A), is_psd(B)], [trace(A * B) >= 0]))
theorem("pd.trace", "MM")(lambda A, B: ([is_pd(A), is_pd(B)], [trace(A * B) > 0]))
theorem("psd.det", "M")(lambda A: ([is_psd(A)], [det(A) >= 0]))
theorem("pd.det", "M")(lambda A: ([is_pd(A)], [det(A) > 0]))

# Operator monotone functions (Loewner, Heinz), and numbers that rise with the eigenvalues (Weyl's monotonicity).
theorem("loewner.inverse", "MM")(lambda A, B: ([is_pd(A), is_psd(B - A)], [is_psd(inv(A) - inv(B))]))
theorem("loewner.sqrtm", "MM")(lambda A, B: ([is_psd(A), is_psd(B - A)], [is_psd(sqrtm(B) - sqrtm(A))]))
theorem("loewner.logm", "MM")(lambda A, B: ([is_pd(A), is_psd(B - A)], [is_psd(logm(B) - logm(A))]))
theorem("loewner.det", "MM")(lambda A, B: ([is_psd(A), is_psd(B - A)], [det(A) <= det(B)]))
theorem("loewner.expm", "MM")(lambda A, B: ([is_symmetric(A), is_psd(B - A)], [trace(expm(A)) <= trace(expm(B))]))


@theorem("loewner.schatten", "MM", "MMr")
def _monotone_norm(A: Term, B: Term, p: Term = OO) -> Statement:
    return [is_psd(A), is_psd(B - A), *([] if p is OO else [p >= 1])], [schatten(A, p) <= schatten(B, p)]


@theorem("cauchy_schwarz.form", "Mvv")
def _form_product(A: Term, x: Term, y: Term) -> Statement:
    bound = sqrt(inner(x, A * x)) * sqrt(inner(y, A * y))
    return [is_psd(A)], [inner(x, A * y) <= bound, inner(x, A * y) >= -bound]


@theorem("rayleigh", "M")
def _rayleigh(A: Term) -> Statement:
    return [is_symmetric(A)], [is_psd(A - eigmin(A) * IDENTITY), is_psd(eigmax(A) * IDENTITY - A)]


@theorem("eigmin.attained", "M", new="v")
def _least_eigenvector(A: Term, u: Term) -> Statement:
    return [is_symmetric(A)], [norm(u).eq(1), eigmin(A).eq(inner(u, A * u))]


@theorem("eigmax.attained", "M", new="v")
def _largest_eigenvector(A: Term, u: Term) -> Statement:
    return [is_symmetric(A)], [norm(u).eq(1), eigmax(A).eq(inner(u, A * u))]


@theorem("weyl", "MM")
def _weyl(A: Term, B: Term) -> Statement:
    mixed = eigmax(A) + eigmin(B)
    outer_bounds = [eigmin(A + B) >= eigmin(A) + eigmin(B), eigmax(A + B) <= eigmax(A) + eigmax(B)]
    return [is_symmetric(A), is_symmetric(B)], [*outer_bounds, eigmin(A + B) <= mixed, eigmax(A + B) >= mixed]


@theorem("weyl.total", "M")
def _weyl_for_a_sum(S: Term) -> Statement:
    premise = over("all", S, lambda A: is_symmetric(A).term)
    return [premise], [eigmin(S) >= over("sum", S, eigmin), eigmax(S) <= over("sum", S, eigmax)]


@theorem("eigen.identity", "Mr")
def _of_a_multiple(A: Term, c: Term) -> Statement:
    return [are_equal(A, c * IDENTITY)], [eigmin(A).eq(c), eigmax(A).eq(c)]


@theorem("eigen.scale", "rM")
def _of_a_scaled(c: Term, A: Term) -> Statement:
    ends = (c * eigmin(A), c * eigmax(A))
    return [is_symmetric(A)], [eigmin(c * A).eq(apply("min", *ends)), eigmax(c * A).eq(apply("max", *ends))]


@theorem("eigen.inverse", "M")
def _of_the_inverse(A: Term) -> Statement:
    return [is_pd(A)], [eigmin(inv(A)).eq(1 / eigmax(A)), eigmax(inv(A)).eq(1 / eigmin(A))]


@theorem("eigen.expm", "M")
def _of_the_exponential(A: Term) -> Statement:
    return [is_symmetric(A)], [eigmin(expm(A)).eq(exp(eigmin(A))), eigmax(expm(A)).eq(exp(eigmax(A)))]


@theorem("eigen.order", "M")
def _within_the_norm(A: Term) -> Statement:
    largest = apply("max", eigmax(A), -eigmin(A))
    bounds = [eigmax(A) <= schatten(A, OO), eigmin(A) >= -schatten(A, OO), eigmin(A) <= eigmax(A)]
    return [is_symmetric(A)], [*bounds, schatten(A, OO).eq(largest)]


theorem("eigen.psd", "M")(lambda A: ([is_psd(A)], [schatten(A, OO).eq(eigmax(A)), schatten(A, 1).eq(trace(A))]))
theorem("eigen.stretch", "Mv")(lambda A, x: ([is_symmetric(A)], [norm(A * x) >= eigmin(A) * norm(x)]))
