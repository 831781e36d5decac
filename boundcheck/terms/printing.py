"""Terms as canonical plain text, which `plain.py` reads back to the very same term."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction

from .term import Term

SUM, PRODUCT, SIGN, POWER, ATOM = range(5)
#: For each operator: its symbol, its own level, and the least levels that its operands may have without brackets.
_INFIX = {
    "add": (" + ", SUM, SUM, PRODUCT),
    "sub": (" - ", SUM, SUM, PRODUCT),
    "mul": ("*", PRODUCT, PRODUCT, POWER),
    "div": ("/", PRODUCT, PRODUCT, POWER),
    "pow": ("^", POWER, ATOM, ATOM),
}


def show(term: Term) -> str:
    if term.text is not None:
        return term.text
    if term.op == "num":
        text = number_text(term.value)
    elif not term.args:
        text = term.name
    elif term.op == "neg":
        text = "-" + _operand(term.args[0], POWER)
    elif term.op in _INFIX:
        symbol, _, left_level, right_level = _INFIX[term.op]
        right = _operand(term.args[1], right_level)
        text = _operand(term.args[0], left_level) + symbol + (f"({right})" if right[0] == "-" else right)
    else:
        text = f"{term.op}({', '.join(map(show, term.args))})"
    object.__setattr__(term, "text", text)
    return text


def number_text(value: Fraction) -> str:
    """A fraction, or the decimal where that is exact and shorter."""
    # Decimal prints integers past the interpreter's limit of 4300 digits.
    fraction = str(Decimal(value.numerator)) + ("" if value.denominator == 1 else f"/{Decimal(value.denominator)}")
    places = value.denominator.bit_length() - 1
    scaled, remainder = divmod(abs(value.numerator) * 10**places, value.denominator)
    if remainder or len(fraction) <= (7 if value.denominator == 1 else 3 + (value < 0)):
        return fraction
    padded = str(Decimal(scaled))
    digits = padded.rstrip("0")
    exponent = len(padded) - len(digits) - places
    if exponent >= 0 or exponent + len(digits) < -3:
        decimal = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent + len(digits) - 1}"
    else:
        decimal = format(Decimal(f"{digits}e{exponent}"), "f")
    decimal = "-" * (value < 0) + decimal
    return decimal if len(decimal) + 3 * (exponent >= 0) < len(fraction) else fraction


def level(term: Term) -> int:
    """How tightly the term's text binds."""
    if term.op == "num":
        return PRODUCT if "/" in show(term) else SIGN if term.value < 0 else ATOM
    return _INFIX[term.op][1] if term.op in _INFIX else SIGN if term.op == "neg" else ATOM


def _operand(term: Term, least: int) -> str:
    return show(term) if level(term) >= least else f"({show(term)})"
