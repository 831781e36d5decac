"""A closed term as a correctly rounded decimal of any length and size."""

from __future__ import annotations

import math
import numbers
from fractions import Fraction

from flint import fmpz

from ..kernel.queries import enclose_value, sign_of
from ..terms import OO, InputError, Term, apply, num

MAX_DIGITS = 100_000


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
