"""The values of closed terms, for people to read. Every digit that is printed is right: they are cut off, not rounded."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction

from flint import arb, ctx

from ..kernel.queries import enclose_value, simplify
from ..terms import Term
from .evaluator import MAX_BITS, fraction, magnitude
from .simplest import decimal_exponent, neatest, tidy

LONGEST_EXACT = 48
#: Sides that agree to more digits are shown with their difference instead.
_MOST_DIGITS = 16


def sides_text(left: Term, right: Term) -> tuple[str, str]:
    """Each as `exact = decimal`, with enough digits to tell them apart.

    >>> from boundcheck.terms import read_term
    >>> sides_text(read_term("log(1 - 1/2)"), read_term("-1/2 - (1/2)^2/2"))
    ('log(1/2) = -0.693147...', '-5/8 = -0.625')
    """
    digits, excess = 6, ""
    gap, size = enclose_value(left - right, 24), enclose_value(left, 24)
    if gap.is_finite and size.is_finite and (gap.lo > 0 or gap.hi < 0) and not size.lo.is_zero():
        needed = 3 + 3 * (magnitude(size.lo) - magnitude(gap.lo)) // 10
        if needed <= _MOST_DIGITS:
            digits = max(digits, needed)
        elif difference := decimal_text(left - right if gap.lo > 0 else right - left, 3):
            excess = f", which is {'less' if gap.lo > 0 else 'more'} by {difference}"
    return _with_exact(left, digits), _with_exact(right, digits) + excess


def _with_exact(term: Term, digits: int) -> str:
    exact, decimal = tidy(term), decimal_text(term, digits)
    if len(str(exact)) > 12:
        exact = neatest(term)
    text = str(exact)
    if not decimal or (exact.op == "num" and "/" not in text and len(text) <= LONGEST_EXACT):
        return text
    return decimal if len(text) > LONGEST_EXACT else f"{text} = {decimal}"


def decimal_text(term: Term, digits: int = 6) -> str:
    """The leading digits of a closed, defined term, with dots if more follow; "" if not even one is known.

    >>> from boundcheck.terms import read_term
    >>> [decimal_text(read_term(text)) for text in ("pi", "1/8", "exp(-1000)", "2^(10^9)")]
    ['3.14159...', '0.125', '5.07595...e-435', '4.61297...e301029995']
    """
    exact = tidy(term)
    if exact.op == "num":
        return _cut(exact.value, exact.value, digits, 0)
    bits = 4 * digits + 200
    span = enclose_value(term, bits)
    if span.is_point and span.lo.is_zero():
        return "0"
    if not span.is_finite or not (span.lo > 0 or span.hi < 0):
        return ""
    size = magnitude(span.lo)
    if size.bit_length() > 100 or abs(size - magnitude(span.hi)) > 10:
        return ""
    with ctx.workprec(bits + 200):
        shift = int(fraction(size * arb(2).log() / arb(10).log())) if abs(size) > MAX_BITS // 10 else 0
        low, high = (span.lo / arb(10) ** shift).lower(), (span.hi / arb(10) ** shift).upper()
        text = _cut(fraction(low), fraction(high), digits, shift)
    if not text and (exact := simplify(term)).op == "num":
        return _cut(exact.value, exact.value, digits, 0)
    return text or f"about {span.lo.str(digits, radius=False)}"


def _cut(low: Fraction, high: Fraction, digits: int, shift: int) -> str:
    """The digits that all of [low, high] shares, at most so many, times 10^shift."""
    if low == high == 0:
        return "0"
    if high < 0:
        return (text := _cut(-high, -low, digits, shift)) and f"-{text}"
    exponent = decimal_exponent(low)
    if 0 <= exponent + shift < 12:
        digits = max(digits, exponent + shift + 2)
    for count in range(digits, 2, -1):
        unit = Fraction(10) ** (exponent + 1 - count)
        if low // unit != high // unit:
            continue
        dots = "" if low == high and low % unit == 0 else "..."
        shown = str(low // unit) if dots else str(low // unit).rstrip("0")
        power = exponent + shift
        if -5 < power < (count - 1 if dots else 12):
            return format(Decimal(f"{shown}e{power + 1 - len(shown)}"), "f") + dots
        return f"{shown[0]}.{shown[1:]}".rstrip(".") + f"{dots}e{power}"
    return ""
