"""The parameters that a data set fixes, taking its rows as equally likely. Each function is a bound's `from_data`.

They are exact in l_2. In other norms they may be rounded up to 12 digits, which can only loosen an upper bound.
"""

from __future__ import annotations

import decimal
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from ...geometry.lp_norms import norms
from ...geometry.moments import type_term
from ...kernel.queries import sign_of
from ...kernel.rules.separation import norm, total
from ...measuring.arguments import Exponent, read_exponent
from ...measuring.arrays import Numbers, as_numbers
from ...numerics.digits import nearest_float
from ...terms import InputError, Term, apply, num

Given = dict[str, Term]
_MAX_EXACT_ENTRIES = 1_000_000
#: A term for the norm of a longer row would be of no use to a reader.
_SHORT_ROW = 8
_EUCLIDEAN = read_exponent(2)


def in_hilbert_space(data: Any, given: Given) -> dict[str, Any]:
    """ell, and r^2 = the mean of norm(x)^2."""
    points = as_numbers(data, "the data")
    return {"ell": len(points.floats), "r": _moment(points, _EUCLIDEAN, num(2))}


def in_banach_space(data: Any, given: Given) -> dict[str, Any]:
    """ell, the type constant of l_p, and r^p = the mean of norm(x)^p."""
    return _in_l_p(data, given, "p")


def with_any_moment(data: Any, given: Given) -> dict[str, Any]:
    """The same with r^gamma = the mean of norm(x)^gamma."""
    return _in_l_p(data, given, "gamma")


def _in_l_p(data: Any, given: Given, degree: str) -> dict[str, Any]:
    points, p = as_numbers(data, "the data"), read_exponent(_needed(given, "p", "r"))
    found = {"ell": len(points.floats), "T": type_term(p)}
    return found if "r" in given else found | {"r": _moment(points, p, _needed(given, degree, "r"))}


def hilbert_ball(data: Any, given: Given) -> dict[str, Any]:
    """R, the largest norm."""
    return {"R": _radius(as_numbers(data, "the data"), _EUCLIDEAN)}


def banach_ball(data: Any, given: Given) -> dict[str, Any]:
    p = read_exponent(_needed(given, "p", "R"))
    return {"R": _radius(as_numbers(data, "the data"), p), "T": type_term(p)}


def sample_size(data: Any, given: Given) -> dict[str, Any]:
    return {"ell": len(as_numbers(data, "the data").floats)}


def heavy_tailed(data: Any, given: Given) -> dict[str, Any]:
    """ell, and the least C with |x_i| <= C*i^(-alpha)."""
    points = as_numbers(data, "the data")
    if "C" in given:
        return {"ell": len(points.floats)}
    largest = [apply("abs", points.term(row, column)) for column, row in enumerate(np.abs(points.floats).argmax(axis=0))]
    return {"ell": len(points.floats), "C": _envelope(largest, np.abs(points.floats).max(axis=0), _needed(given, "alpha", "C"))}


def sparse(data: Any, given: Given) -> dict[str, Any]:
    """ell, and the least C such that a share of at most C*i^(-alpha) of the rows has x_i != 0."""
    floats = as_numbers(data, "the data").floats
    if "C" in given:
        return {"ell": len(floats)}
    counts = np.count_nonzero(floats, axis=0)
    shares = [num(Fraction(count, len(floats))) for count in counts.tolist()]
    return {"ell": len(floats), "C": _envelope(shares, counts, _needed(given, "alpha", "C"))}


def _needed(given: Given, name: str, purpose: str) -> Term:
    if name not in given:
        raise InputError(f"{purpose} can be measured on the data only once {name} is known. Give it, as in {name}=2.")
    return given[name]


def _envelope(sizes: list[Term], rough: np.ndarray, alpha: Term) -> Term:
    with np.errstate(divide="ignore"):
        logs = np.log(rough) + min(nearest_float(alpha), 1e300) * np.log(np.arange(1, len(sizes) + 1))
    return _greatest([sizes[i] * num(i + 1) ** alpha for i in np.flatnonzero(logs >= logs.max() - 1e-9).tolist()])


def _greatest(terms: list[Term]) -> Term:
    best = terms[0]
    for term in dict.fromkeys(terms[1:]):
        sign = sign_of(term - best)
        best = apply("max", best, term) if sign is None else term if sign > 0 else best
    return best


def _radius(points: Numbers, p: Exponent) -> Term:
    lengths = norms(points.floats, p.value)
    longest = points.take(np.flatnonzero(lengths >= lengths.max() * (1 - 1e-9)))
    if p.is_euclidean and longest.floats.size <= _MAX_EXACT_ENTRIES:
        return apply("sqrt", _greatest([_sum_of_squares(longest.take(row)) for row in range(len(longest.floats))]))
    if longest.floats.size <= 100 * _SHORT_ROW and np.count_nonzero(longest.floats, axis=1).max() <= _SHORT_ROW:
        return _greatest([norm(longest.terms(row), p.term) for row in range(len(longest.floats))])
    return _rounded_up(lengths.max())


def _moment(points: Numbers, p: Exponent, degree: Term) -> Term:
    if p.is_euclidean and degree is p.term and points.floats.size <= _MAX_EXACT_ENTRIES:
        return apply("sqrt", _sum_of_squares(points) / len(points.floats))
    lengths, power = norms(points.floats, p.value), nearest_float(degree)
    largest = lengths.max()
    return _rounded_up(largest and largest * np.mean((lengths / largest) ** power) ** (1 / power))


def _sum_of_squares(numbers: Numbers) -> Term:
    if numbers.given.dtype == object:
        return total([entry * entry for entry in Numbers(numbers.floats.ravel(), numbers.given.ravel()).terms()])
    with decimal.localcontext(prec=decimal.MAX_PREC):
        return num(Fraction(sum(entry * entry for entry in map(Decimal, map(repr, numbers.given.ravel().tolist())))))


def _rounded_up(value: float) -> Term:
    if not np.isfinite(value):
        raise InputError("the norms of the data are beyond the range of floats. Rescale the data.")
    return num(Fraction(decimal.Context(prec=12, rounding=decimal.ROUND_UP).create_decimal(float(value) * (1 + 1e-13))))
