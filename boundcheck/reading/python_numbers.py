"""Numbers from Python, NumPy and mpmath as exact terms."""

from __future__ import annotations

import math
import numbers
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ..terms import OO, InputError, Term, num, read_number
from ..terms.limits import MAX_DIGITS


def is_sympy(value: object) -> bool:
    return any(kind.__module__ == "sympy.core.basic" for kind in type(value).__mro__)


def exact_number(value: Any) -> Term:
    """A rational as it is; a float, or a decimal's text, as the decimal that it prints.

    >>> exact_number(0.1).value
    Fraction(1, 10)
    """
    if getattr(value, "shape", None) == ():
        value = value[()] if hasattr(value, "__getitem__") else value
    if isinstance(value, bool) or not (isinstance(value, numbers.Real | Decimal | str) or hasattr(value, "denominator")):
        raise InputError(f"a {type(value).__name__} is not a real number. Pass a number, or text such as 'sqrt(2)/3'.")
    if isinstance(value, str) or not hasattr(value, "denominator"):
        digits = str(value).lstrip("+-")
        size = OO if digits.lower() in ("inf", "infinity") else num(read_number(digits))
        return -size if str(value).startswith("-") else size
    fraction = Fraction(int(value.numerator), int(value.denominator))
    if max(abs(fraction.numerator), fraction.denominator).bit_length() > MAX_DIGITS * math.log2(10):
        raise InputError(f"a number has over {MAX_DIGITS} digits. Write it as text with a power, such as '10^20000'.")
    return num(fraction)
