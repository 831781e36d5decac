"""The digits of closed terms, each of them right: cut off for a witness, rounded for a table, or as the nearest float."""

from __future__ import annotations

import math
import numbers
from decimal import Decimal
from fractions import Fraction

from flint import arb, ctx, fmpz

from ..kernel.queries import enclose_value, sign_of, simplify
from ..kernel.records.interval import Interval
from ..terms import OO, InputError, Term, apply, num
from .balls import MAX_BITS, fraction, magnitude
from .simplest import decimal_exponent, neatest, tidy

LONGEST_EXACT = 48
MAX_DIGITS = 100_000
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


def enclosure_text(span: Interval, digits: int = 9) -> str:
    """The digits of a number that is known only by an enclosure."""
    if not span.is_finite:
        return "not known in digits"
    low, high = fraction(span.lo), fraction(span.hi)
    return (_cut(low, high, digits, 0) if low * high > 0 else "") or f"about {float((low + high) / 2):.5g}"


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


def rounded(term: Term, digits: int) -> str:
    """`digits` significant digits, ties going to even. Zeros at the end are dropped only if what is left is exact.

    >>> from boundcheck.terms import read_term
    >>> [rounded(read_term(text), 5) for text in ("sqrt(2)", "1/8", "exp(-10^6)", "1 + exp(-50)")]
    ['1.4142', '0.125', '3.2968e-434295', '1.0000']
    """
    if isinstance(digits, bool) or not isinstance(digits, numbers.Integral) or not 1 <= digits <= MAX_DIGITS:
        raise InputError(f"the number of digits must be a whole number from 1 to {MAX_DIGITS}, not {digits!r:.40}.")
    if term in (OO, -OO):
        return str(term)
    sign = sign_of(term)
    if sign == 0:
        return "0"
    if sign is None:
        raise InputError(f"{term!s:.80} is too large, or too close to 0, for its digits to be found.")
    size = term if sign > 0 else -term
    exponent = _decade(size) - digits + 1
    mantissa, exact = _nearest_integer(size / num(10) ** exponent, digits)
    if mantissa > 10**digits:  # The value lay just above a power of ten.
        exponent += 1
        mantissa, exact = _nearest_integer(size / num(10) ** exponent, digits)
    text = str(fmpz(mantissa))
    return "-" * (sign < 0) + _placed(text.rstrip("0") if exact else text[:digits], exponent + len(text) - 1, digits)


def _ends(term: Term, bits: int) -> tuple[Fraction, Fraction]:
    interval = enclose_value(term, bits)
    if not (interval.lo.is_finite() and interval.hi.is_finite()) or not interval.hi - interval.lo < 0.25:
        raise InputError(f"the digits of {term!s:.80} could not be found at the kernel's greatest precision. Ask for fewer.")
    # An end that is all but 0 would have a denominator too large to write down.
    low, high = (end.mid().fmpq() if abs(end) > 2.0**-200 else fmpz(0) for end in (interval.lo, interval.hi))
    return Fraction(int(low.numerator), int(low.denominator)), Fraction(int(high.numerator), int(high.denominator))


def _decade(size: Term) -> int:
    """floor(log10(size)), or one less when the size is within rounding of a power of ten."""
    logarithm = apply("log10", size)
    rough = enclose_value(logarithm).hi
    if not abs(rough) < 1e300:
        raise InputError(f"{size!s:.80} is too large or too small to write as a decimal.")
    return math.floor(_ends(logarithm, 64 + int(abs(float(rough))).bit_length())[0])


def _nearest_integer(scaled: Term, digits: int) -> tuple[int, bool]:
    """The integer nearest to `scaled`, and whether it equals it."""
    low, high = _ends(scaled, 4 * digits + 64)
    below, above = round(low), round(high)
    if below != above:
        side = sign_of(scaled - Fraction(below + above, 2))
        return (round(Fraction(below + above, 2)) if not side else above if side > 0 else below), False
    return below, low <= below <= high and sign_of(scaled - below) == 0


def _placed(figures: str, decade: int, digits: int) -> str:
    if not -5 <= decade < digits:
        return f"{figures[0]}.{figures[1:]}".rstrip(".") + f"e{decade:+d}"
    if decade < 0:
        return "0." + "0" * (-decade - 1) + figures
    whole, part = figures[: decade + 1].ljust(decade + 1, "0"), figures[decade + 1 :]
    return f"{whole}.{part}" if part else whole


def nearest_float(term: Term) -> float:
    """A closed term as a float, right to the last place; infinite beyond the range of floats."""
    if term in (OO, -OO):
        return math.inf if term is OO else -math.inf
    if term.op == "num":
        try:
            return float(term.value)
        except OverflowError:
            return math.inf if term.value > 0 else -math.inf
    sign = sign_of(term)
    if sign == 0:
        return 0.0
    if sign is not None:
        span = enclose_value(term)
        low, high = float(span.lo), float(span.hi)
        if low == high or math.nextafter(low, math.inf) == high:
            return low
    raise InputError(f"{str(term)[:60]} could not be evaluated as a real number.")
