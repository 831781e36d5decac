"""Terms as canonical plain text, which `plain.py` reads back to the very same term."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Protocol

from .scope import Kind
from .signatures import MEANS, PROPERTIES, RELATIONS, spelling

SUM, PRODUCT, SIGN, POWER, ATOM = range(5)
#: For each operator: its symbol, its own level, and the least levels that its operands may have without brackets.
_INFIX = {
    "add": (" + ", SUM, SUM, PRODUCT),
    "sub": (" - ", SUM, SUM, PRODUCT),
    "mul": ("*", PRODUCT, PRODUCT, POWER),
    "div": ("/", PRODUCT, PRODUCT, POWER),
    "pow": ("^", POWER, ATOM, ATOM),
}


class Printable(Protocol):
    """What printing needs of a term."""

    op: str
    value: Fraction
    name: str
    kind: Kind
    text: str | None
    identity: str | None

    @property
    def args(self) -> Sequence[Printable]: ...


def show(term: Printable) -> str:
    text = term.text
    if text is None:
        text = _written(term, show)
        object.__setattr__(term, "text", text)
    return text


def identity(term: Printable) -> str:
    """A text that no other term has. It is the plain text, with a mark on each name that could be taken for another."""
    text = term.identity
    if text is None:
        is_ambiguous = term.op == "symbol" or (term.op == "var" and term.name in ("e", "pi"))
        text = f"{term.name}'{':'.join(map(str, term.kind))}'" if is_ambiguous else _written(term, identity)
        object.__setattr__(term, "identity", text)
    return text


def _written(term: Printable, text_of: Callable[[Printable], str]) -> str:
    def operand(part: Printable, least: int) -> str:
        return text_of(part) if level(part) >= least else f"({text_of(part)})"

    def listed(parts: Sequence[Printable]) -> str:
        return ", ".join(map(text_of, parts))

    if not term.args:
        return number_text(term.value) if term.op == "num" else term.name
    op, (head, *rest) = spelling(term.op), term.args
    if op in _INFIX:
        sign, _, left_level, right_level = _INFIX[op]
        right = operand(rest[0], right_level)
        return operand(head, left_level) + sign + (f"({right})" if right[0] == "-" else right)
    if op == "neg":
        return "-" + operand(head, POWER)
    if op == "entry":
        return f"{operand(head, ATOM)}[{listed(rest)}]"
    if op == "value":
        return f"{text_of(head)}({listed(rest)})"
    if op in MEANS:
        return f"{MEANS[op]}[{text_of(head)}]"
    if op in RELATIONS:
        return f"{text_of(head)} {op} {text_of(rest[0])}"
    if op == "chain":
        return text_of(head) + "".join(f" {link.op} {text_of(link.args[1])}" for link in rest)
    if op == "or":
        return " or ".join(map(text_of, term.args))
    if op in PROPERTIES:
        return f"{text_of(head)} {op}({listed(rest)})" if rest else f"{text_of(head)} {op}"
    return f"{op}({listed(term.args)})"


def number_text(value: Fraction) -> str:
    """A fraction, or the decimal where that is exact and shorter."""
    # Decimal prints integers past the interpreter's limit of 4300 digits.
    fraction = str(Decimal(value.numerator)) + ("" if value.denominator == 1 else f"/{Decimal(value.denominator)}")
    places = value.denominator.bit_length() - 1
    scaled, remainder = divmod(abs(value.numerator) * 10**places, value.denominator)
    sign = "-" if value < 0 else ""
    short_enough = 7 if value.denominator == 1 else len(f"{sign}1/2")
    if remainder or len(fraction) <= short_enough:
        return fraction
    padded = str(Decimal(scaled))
    digits = padded.rstrip("0")
    exponent = len(padded) - len(digits) - places
    if exponent >= 0 or exponent + len(digits) < -3:
        decimal = f"{digits[0]}.{digits[1:]}".rstrip(".") + f"e{exponent + len(digits) - 1}"
    else:
        decimal = format(Decimal(f"{digits}e{exponent}"), "f")
    # A whole number keeps its digits unless the exponent saves several characters.
    saving_needed = 3 if exponent >= 0 else 0
    return sign + decimal if len(sign + decimal) + saving_needed < len(fraction) else fraction


def level(term: Printable) -> int:
    """How tightly the term's text binds."""
    if term.op == "num" and "/" in show(term):
        return PRODUCT
    if not term.args:
        return SIGN if term.value < 0 else ATOM
    op = spelling(term.op)
    if op in _INFIX:
        return _INFIX[op][1]
    return SIGN if op == "neg" else ATOM
