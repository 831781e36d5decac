"""Traces of functions of two matrices that need not commute."""

from __future__ import annotations

from ...terms import Term
from ..records.opaques import is_pd, is_psd, is_symmetric
from .operations import exp, expm, inv, logm, schatten, sqrtm, trace
from .theorem_form import Statement, Theorem, listed

TRACE_THEOREMS: dict[str, Theorem] = {}
theorem = listed(TRACE_THEOREMS)


@theorem("golden_thompson", "MM")
def _golden_thompson(A: Term, B: Term) -> Statement:
    return [is_symmetric(A), is_symmetric(B)], [trace(expm(A + B)) <= trace(expm(A) * expm(B))]


@theorem("peierls_bogoliubov", "MM")
def _peierls_bogoliubov(A: Term, B: Term) -> Statement:
    """log(trace(expm(A))) lies above its tangents."""
    total = trace(expm(A))
    return [is_symmetric(A), is_symmetric(B)], [trace(expm(A + B)) >= total * exp(trace(B * expm(A)) / total)]


@theorem("klein.entropy", "MM")
def _relative_entropy(A: Term, B: Term) -> Statement:
    return [is_pd(A), is_pd(B)], [trace(A * logm(B)) <= trace(A * logm(A)) - trace(A) + trace(B)]


@theorem("klein.sqrtm", "MM")
def _tangent_of_the_root(A: Term, B: Term) -> Statement:
    """trace(sqrtm(A)) is concave, and lies below its tangent at B."""
    return [is_psd(A), is_pd(B)], [trace(sqrtm(A)) <= trace(sqrtm(B)) + trace(inv(sqrtm(B)) * (A - B)) / 2]


@theorem("rotfeld", "MM")
def _subadditive_root(A: Term, B: Term) -> Statement:
    return [is_psd(A), is_psd(B)], [trace(sqrtm(A + B)) <= trace(sqrtm(A)) + trace(sqrtm(B))]


@theorem("powers_stoermer", "MM")
def _powers_stoermer(A: Term, B: Term) -> Statement:
    return [is_psd(A), is_psd(B)], [schatten(A - B, 1) >= schatten(sqrtm(A) - sqrtm(B), 2) ** 2]
