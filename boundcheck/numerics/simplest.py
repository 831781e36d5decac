"""Exact numbers as terms: which is simpler, the simplest near a value, and tidying after substitution."""

from __future__ import annotations

import math
from fractions import Fraction

from flint import fmpz

from ..kernel.queries import simplify
from ..terms import ONE, ZERO, Declined, E, Term, apply, num
from .functions import NUMERICS

_FOLDED_BITS = 20_000
_KNOWN = {("log", ONE): ZERO, ("log", E): ONE, ("exp", ZERO): ONE, ("exp", ONE): E, ("acos", ONE): ZERO, ("acosh", ONE): ZERO}
_KNOWN |= {(odd, ZERO): ZERO for odd in ("sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh", "lambertw")}


def complexity(term: Term) -> float:
    """The order in which witnesses are preferred: about the bits that it takes to write the term down.

    >>> sorted(map(num, [Fraction(355, 113), 10**40, Fraction(1, 2), -1, 0, 1]), key=complexity)
    [0, 1, -1, 1/2, 1e40, 355/113]
    """
    if term.op != "num":
        return 3 + sum(map(complexity, term.args))
    top, bottom = abs(term.value.numerator), term.value.denominator
    plain = math.log2(top + 1) + math.log2(bottom)
    if plain > 8 and (decimal := _as_decimal(top, bottom)):
        plain = min(plain, 4 + math.log2(decimal[0]) + math.log2(1 + abs(decimal[1])))
    return plain + (term.value < 0) / 2


def _as_decimal(top: int, bottom: int) -> tuple[int, int] | None:
    """(m, k) with top/bottom = m*10^k and m no multiple of 10."""
    places = bottom.bit_length() - 1
    digits, remainder = divmod(top * 10**places, bottom)
    if remainder:
        return None
    for chunk in (1024, 128, 16, 4, 1):
        while digits % 10**chunk == 0:
            digits, places = digits // 10**chunk, places - chunk
    return digits, -places


def simplest_between(low: Fraction, high: Fraction) -> Fraction:
    """The fraction with the least denominator in [low, high], by continued fractions.

    >>> simplest_between(Fraction("3.14"), Fraction("3.15"))
    Fraction(22, 7)
    """
    if low <= 0 <= high:
        return Fraction(0)
    if high < 0:
        return -simplest_between(-high, -low)
    a, b, c, d = low.numerator, low.denominator, high.numerator, high.denominator
    top, bottom, top_before, bottom_before = 1, 0, 0, 1
    while -(-a // b) * d > c:
        whole = a // b
        top, bottom, top_before, bottom_before = whole * top + top_before, whole * bottom + bottom_before, top, bottom
        a, b, c, d = d, c - whole * d, b, a - whole * b
    whole = -(-a // b)
    return Fraction(whole * top + top_before, whole * bottom + bottom_before)


def decimal_exponent(value: Fraction) -> int:
    """floor(log10|value|), for a value that is not 0."""
    exponent = math.floor(math.log10(abs(value.numerator)) - math.log10(value.denominator)) + 1
    while Fraction(10) ** exponent > abs(value):
        exponent -= 1
    return exponent


def roundings(value: Fraction, digits: int) -> tuple[Fraction, Fraction]:
    """The decimals of so many significant digits next below and next above `value`."""
    unit = Fraction(10) ** (decimal_exponent(value) + 1 - digits) if value else Fraction(1)
    return math.floor(value / unit) * unit, math.ceil(value / unit) * unit


def tidy(term: Term) -> Term:
    """The term with arithmetic on rationals done and identities such as x*1 removed. It may gain points where it is defined."""
    if term.op not in NUMERICS:
        return term
    return folded(term.op, *map(tidy, term.args))


def folded(op: str, *args: Term) -> Term:
    """`apply`, with the outermost operation tidied."""
    first, last = args[0], args[-1]
    if all(argument.op == "num" for argument in args):
        value = _rational(op, [argument.value for argument in args])
        # 1 - 1e-30 says more than its thirty nines.
        if value is not None and (op not in ("add", "sub") or complexity(num(value)) < 20 + sum(map(complexity, args))):
            return num(value)
    if len(args) == 1:
        if (op, first.op) in (("neg", "neg"), ("log", "exp"), ("exp", "log")) and len(first.args) == 1:
            return first.args[0]
        return _KNOWN.get((op, first)) or apply(op, first)
    if (op in ("add", "sub") and last is ZERO) or (op in ("mul", "div", "pow") and last is ONE):
        return first
    if (op == "add" and first is ZERO) or (op == "mul" and first is ONE):
        return last
    if (op == "mul" and ZERO in args) or (op == "div" and first is ZERO) or (op == "sub" and first is last):
        return ZERO
    if op == "pow" and (last is ZERO or first is ONE):
        return ONE
    if op == "sub" and first is ZERO:
        return folded("neg", last)
    if op == "mul" and last.op == "num" and first.op != "num":
        return folded("mul", last, first)
    if op == "mul" and first.op == "num" and last.op == "mul" and last.args[0].op == "num":
        return folded("mul", num(first.value * last.args[0].value), last.args[1])
    if op in ("mul", "div") and num(-1) in (last, first if op == "mul" else None):
        return folded("neg", first if last is num(-1) else last)
    if op in ("add", "sub") and (last.op == "neg" or (last.op == "num" and last.value < 0)):
        return folded("sub" if op == "add" else "add", first, folded("neg", last))
    if op == "pow" and last is num(2) and first.op == "sqrt":
        return first.args[0]
    if op == "pow" and last is num(Fraction(1, 2)):
        return apply("sqrt", first)
    return apply(op, *args)


def neatest(term: Term) -> Term:
    """A term, or the kernel's normal form of it if that is simpler."""
    if term.op == "num" or any(part.is_binder for part in term.subterms()):
        return tidy(term)
    try:
        normal = simplify(term)
    except Declined:
        return tidy(term)
    best = min(normal, tidy(normal), tidy(term), key=lambda form: complexity(form) + len(str(form)))
    if best.op == "mul" and best.args[0].op == "num" and "/" in str(factor := best.args[0]):
        return folded("mul", num(factor.value.numerator), best.args[1]) / factor.value.denominator  # pi/2, not 1/2*pi
    return best


def _rational(op: str, values: list[Fraction]) -> Fraction | None:
    a, b = values[0], values[-1]
    match op:
        case "add" | "sub":
            return a + b if op == "add" else a - b
        case "mul":
            return a * b
        case "min" | "max":
            return min(values) if op == "min" else max(values)
        case "abs":
            return abs(a)
        case "floor" | "ceil":
            return Fraction(math.floor(a) if op == "floor" else math.ceil(a))
        case "sqrt":
            return _power(a, Fraction(1, 2))
        case "pow":
            return _power(a, b)
    return None


def _power(base: Fraction, exponent: Fraction) -> Fraction | None:
    size = max(base.numerator.bit_length(), base.denominator.bit_length())
    if abs(exponent) * size > _FOLDED_BITS or (base == 0 and exponent < 0):
        return None
    if exponent.denominator == 1:
        return base**exponent.numerator
    if base < 0 or exponent.denominator > 64:
        return None
    root = Fraction(*(int(fmpz(part).root(exponent.denominator)) for part in (base.numerator, base.denominator)))
    return root**exponent.numerator if root**exponent.denominator == base else None
