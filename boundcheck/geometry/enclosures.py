"""Exact numbers and Arb balls as Measurements, with their ends rounded outward."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from ..kernel.interval import precision
from ..kernel.values import enclose_value
from ..results import Evidence, Measurement
from ..terms import Term, num

#: A longer exact value is of no use to a reader, and slow in SymPy.
MAX_EXACT_LENGTH = 120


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
    """A closed term, with `exact` a Fraction if it is rational, and in SymPy if it is short."""
    exact: Any = None
    if term.op == "num":
        exact = term.value
    elif term.size < MAX_EXACT_LENGTH and len(str(term)) < MAX_EXACT_LENGTH:
        from ..symbolic import to_sympy

        exact = to_sympy(term)
    with precision(192):
        return measured_ball(as_ball(term), method, exact, **details)
