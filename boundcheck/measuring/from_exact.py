"""Exact numbers and Arb balls as Measurements, with their ends rounded outward."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from ..kernel.queries import enclose_value, simplify
from ..kernel.records.interval import precision
from ..results import Evidence, Measurement
from ..terms import Term, num

#: A longer exact value is of no use to a reader, and slow in SymPy.
_LONGEST_TEXT = 200
#: Writing a value down works out its powers and factors their bases, so only small ones are tried.
_LARGEST_EXPONENT, _LARGEST_BASE = 64, 10**15


def as_ball(term: Term) -> arb:
    """Call it inside `precision()`."""
    if term.op == "num":
        return arb(as_fmpq(term.value))
    span = enclose_value(term, 128)
    return span.lo.union(span.hi)


def as_fmpq(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def as_term(value: Any) -> Term:
    """An fmpq as a term."""
    return num(Fraction(int(value.p), int(value.q)))


def float_below(ball: arb) -> float:
    end = float(ball.lower())
    return end if ball >= end else math.nextafter(end, -math.inf)


def float_above(ball: arb) -> float:
    end = float(ball.upper())
    return end if ball <= end else math.nextafter(end, math.inf)


def measured_ball(ball: arb, method: str, exact: Any = None, **details: Any) -> Measurement:
    return Measurement(float(ball.mid()), float_below(ball), float_above(ball), Evidence.RIGOROUS, exact, None, method, details)


def measured_term(term: Term, method: str, **details: Any) -> Measurement:
    """A closed term, with `exact` an int or a Fraction if it is rational, and in SymPy if it is short."""
    exact: Any = None
    if term.op == "num":
        exact = term.value.numerator if term.value.denominator == 1 else term.value
    elif _is_tame(term):
        from ..symbolic import to_sympy

        exact = to_sympy(term)
    with precision(192):
        return measured_ball(as_ball(term), method, exact, **details)


def measured_formula(term: Term, method: str, **details: Any) -> Measurement:
    """The same for a term that has yet to be simplified."""
    return measured_term(simplify(term) if _is_tame(term) else term, method, **details)


def _is_tame(term: Term) -> bool:
    def is_small(part: Term, most: int) -> bool:
        return all(max(abs(each.value.numerator), each.value.denominator) <= most for each in part.subterms())

    if term.size > _LONGEST_TEXT or len(str(term)) > _LONGEST_TEXT:
        return False
    powers = (part.args for part in term.subterms() if part.op == "pow")
    return all(is_small(base, _LARGEST_BASE) and is_small(exponent, _LARGEST_EXPONENT) for base, exponent in powers)
