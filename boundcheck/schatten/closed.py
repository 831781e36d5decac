"""A closed form as a Measurement."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from ..kernel.values import enclose_value, simplify
from ..results import Evidence, Measurement
from ..terms import Term

#: A longer closed form is left as an enclosure.
_LONGEST_TEXT = 200
#: Writing a value down works out its powers and factors their bases, so only small ones are tried.
_LARGEST_EXPONENT, _LARGEST_BASE = 64, 10**15


def measured_exactly(term: Term, method: str) -> Measurement:
    """The value in Arb, rounded outward to floats; `.exact` holds it too, where it can be written down."""
    interval = enclose_value(term)
    low, high = math.nextafter(float(interval.lo), -math.inf), math.nextafter(float(interval.hi), math.inf)
    exact = _written(simplify(term)) if _is_tame(term) else None
    if isinstance(exact, int | Fraction) and math.isfinite(low + high) and exact == float(exact):
        low = high = float(exact)
    return Measurement(min(max(float(interval.lo), low), high), low, high, Evidence.RIGOROUS, exact, method=method)


def _written(term: Term) -> Any:
    if len(str(term)) > _LONGEST_TEXT:
        return None
    if term.op == "num":
        return term.value.numerator if term.value.denominator == 1 else term.value
    from ..symbolic import to_sympy

    return to_sympy(term)


def _is_tame(term: Term) -> bool:
    powers = (part.args for part in term.subterms() if part.op == "pow")
    return all(_is_small(base, _LARGEST_BASE) and _is_small(exponent, _LARGEST_EXPONENT) for base, exponent in powers)


def _is_small(term: Term, most: int) -> bool:
    return all(max(abs(part.value.numerator), part.value.denominator) <= most for part in term.subterms())
