"""Large shattered sets in a ball of l_p."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

import numpy as np

from ..kernel.queries import sign_of, simplify
from ..measuring.arguments import Exponent, read_exponent, read_real
from ..numerics.digits import nearest_float
from ..results import Evidence, Measurement
from ..terms import ONE, InputError, Term, apply, num
from .constructions import in_sympy, simplex
from .families import basis_margin
from .moments import type_term

#: Larger sets are counted, but not written out.
_MAX_LISTED = 64
_MAX_DIGITS = 100
_EUCLIDEAN = Exponent(num(2), 2.0)


def largest_shattered(R: Any, Delta: Any, p: Any = 2) -> Measurement:
    """The VC dimension of gap-tolerant classifiers on the ball of radius R in l_p, as far as it is known.

    `.value` and `.low` are the size of the largest shattered set found, which is `.points` if it has at most 64. It is
    the basis, moved so that the ball around it is smallest; for p > 2, rows of a Hadamard matrix. `.lower_bound` is
    floor((R/Delta)^q), with q dual to min(2, p). `.high` and `.upper_bound` are max(2, (3*T*R/Delta)^q), rounded
    down, for the type constant T. In l_2 the set is a regular simplex, which is the best there is.

    >>> found = largest_shattered(R=1, Delta=0.75)
    >>> found.value, found.high, found.lower_bound
    (3, 3, 1)
    >>> largest_shattered(R=2, Delta=1, p=1.5)
    8 in [8, 216] (rigorous)
    """
    radius, delta, exponent = read_real(R, "R", strict=True), read_real(Delta, "Delta", strict=True), read_exponent(p)
    ratio = radius / delta
    if _sign(ratio - 1) < 0:
        return _result(1, 0, 1, np.array([[in_sympy(radius)]], dtype=object))
    if exponent.is_polyhedral:
        # Any number of basis vectors in l_1, or of columns of the table of all signs in l_oo.
        return _result(math.inf, math.inf, math.inf, None)
    space = exponent if _sign(exponent.term - 2) < 0 else _EUCLIDEAN
    q = space.dual.term
    lower = _floor(ratio**q)
    size = max(lower, 2)
    while _sign(ratio * basis_margin(size + 1, (size + 1) // 2, space) - _radius(size + 1, exponent, space)) >= 0:
        size += 1
    upper = size if exponent.is_euclidean else max(2, _floor((3 * type_term(exponent) * ratio) ** q, most_digits=math.inf))
    return _result(size, lower, upper, _points(size, radius, exponent, space) if size <= _MAX_LISTED else None)


def _result(size: float, lower: float, upper: float, points: np.ndarray | None) -> Measurement:
    details = {"points": points, "lower_bound": lower, "upper_bound": upper}
    exact = size if size == upper != math.inf else None
    return Measurement(size, size, upper, Evidence.RIGOROUS, exact, method="a construction", details=details)


def _order(size: int) -> int:
    """The least power of 2, and so order of a Hadamard matrix, with that many rows."""
    return 1 << (size - 1).bit_length()


def _radius(size: int, p: Exponent, space: Exponent) -> Term:
    """The norm of the points, once they are so scaled that they have the margins of unit basis vectors in `space`."""
    if space.term is not p.term:
        return apply("sqrt", 1 - Fraction(1, _order(size)))
    q = p.dual.term
    return (1 + num(size - 1) ** (1 - q)) ** (-1 / q)


def _points(size: int, radius: Term, p: Exponent, space: Exponent) -> np.ndarray:
    if p.is_euclidean:
        return simplex(size, radius)
    if space.term is not p.term:
        from scipy.linalg import hadamard

        # Without its constant column. In m coordinates, norm_p is at least m^(1/p - 1/2) times norm_2.
        return hadamard(_order(size))[:size, 1:].astype(object) * in_sympy(radius / num(_order(size) - 1) ** p.inverse)
    shift = ONE / (1 + num(size - 1) ** (p.dual.term - 1))
    scale = radius / _radius(size, p, space)
    points = np.full((size, size), in_sympy(-shift * scale), dtype=object)
    np.fill_diagonal(points, in_sympy((1 - shift) * scale))
    return points


def _sign(term: Term) -> int:
    sign = sign_of(term)
    if sign is None:
        raise InputError("R/Delta could not be told from a threshold at which the answer changes. Move Delta a little.")
    return sign


def _floor(term: Term, most_digits: float = _MAX_DIGITS) -> Any:
    """As an int. One that is too long to tell is refused, or infinite where that will do."""
    digits = nearest_float(apply("log10", term))
    if digits > most_digits:
        raise InputError(f"the largest shattered set has about 10^{digits:.0f} points; the limit is 10^{most_digits}.")
    whole = simplify(apply("floor", term)) if digits <= _MAX_DIGITS else term
    if whole.op == "num" and whole.value.denominator == 1:
        return int(whole.value)
    if most_digits == math.inf:
        return math.inf
    raise InputError("(R/Delta)^q could not be told from an integer. Move Delta a little.")
