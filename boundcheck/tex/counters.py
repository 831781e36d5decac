"""Numbers and counters. None is a number that only TeX could know, such as a page's."""

from __future__ import annotations

from .expander import Expander, primitive
from .macro_arguments import optional
from .meanings import Primitive, Register, Symbol, Value
from .stream import ACTIVE, Lexeme

_LARGEST = 2**31 - 1
_DIGITS = {10: "0123456789", 8: "01234567", 16: "0123456789ABCDEF"}
_ROMAN = {
    "m": 1000,
    "cm": 900,
    "d": 500,
    "cd": 400,
    "c": 100,
    "xc": 90,
    "l": 50,
    "xl": 40,
    "x": 10,
    "ix": 9,
    "v": 5,
    "iv": 4,
    "i": 1,
}


def next_solid(tex: Expander) -> Lexeme | None:
    while (token := tex.next_expanded()) and token[0] == " ":
        pass
    return token


def take(tex: Expander, *texts: str) -> str:
    """The next token after expansion if it is one of these, and otherwise ""."""
    token = next_solid(tex)
    if token and token[0] not in texts:
        tex.stream.pending.append(token)
    return token[0] if token and token[0] in texts else ""


def number(tex: Expander) -> int | None:
    earlier, tex.met, sign = tex.met, "", 1
    while mark := take(tex, "+", "-"):
        sign = -sign if mark == "-" else sign
    value = _unsigned(tex)
    is_doubtful, tex.met = bool(tex.met), tex.met or earlier
    return None if value is None or is_doubtful or abs(value) > _LARGEST else sign * value


def _unsigned(tex: Expander) -> int | None:
    if take(tex, "`"):
        character = (tex.stream.next() or ("",))[0].lstrip(ACTIVE)
        if tex.stream.peek() == " ":
            tex.stream.pending.pop()
        return ord(character[-1]) if 0 < len(character) <= 2 else None
    base = {'"': 16, "'": 8, "": 10}[take(tex, '"', "'")]
    token = next_solid(tex)
    if token is None:
        return None
    meaning = tex.meanings.get(token[0])
    if isinstance(meaning, Register):
        return _value(tex, meaning)
    if isinstance(meaning, Primitive) and meaning.name == "\\numexpr":
        value = _sum(tex)
        take(tex, "\\relax")
        return value
    digits = ""
    while token and token[0] in _DIGITS[base]:
        digits += token[0]
        # The \else or \fi of the test that is being read only ends the number.
        token = tex.stream.next() if tex.stream.peek() in ("\\else", "\\fi", "\\or") else tex.next_expanded()
    if token and token[0] != " " and (digits or meaning or token[0][0] != "\\"):
        tex.stream.pending.append(token)
    return int(digits, base) if 0 < len(digits) < 20 else None


def _value(tex: Expander, register: Register) -> int | None:
    value = tex.meanings.get(register.key)
    return value.number if isinstance(value, Value) and not value.doubt else None


def _combined(left: int | None, operation: str, right: int | None) -> int | None:
    if left is None or right is None or (operation in ("/", "\\divide") and not right):
        return None
    sign = 1 if (left < 0) == (right < 0) else -1
    if operation == "/":  # \numexpr rounds, and \divide cuts
        return sign * ((2 * abs(left) + abs(right)) // (2 * abs(right)))
    if operation == "\\divide":
        return sign * (abs(left) // abs(right))
    result = {"+": left + right, "\\advance": left + right, "-": left - right}.get(operation, left * right)
    return result if abs(result) <= _LARGEST else None


def _sum(tex: Expander) -> int | None:
    value = _product(tex)
    while operation := take(tex, "+", "-"):
        value = _combined(value, operation, _product(tex))
    return value


def _product(tex: Expander) -> int | None:
    value = _factor(tex)
    while operation := take(tex, "*", "/"):
        value = _combined(value, operation, _factor(tex))
    return value


def _factor(tex: Expander) -> int | None:
    if not take(tex, "("):
        return number(tex)
    value = _sum(tex)
    return value if take(tex, ")") else None


@primitive(r"\the \number \romannumeral \@alph", expandable=True)
def _print_number(tex: Expander, token: Lexeme) -> None:
    value = number(tex)
    if value is None or (token[0] == "\\romannumeral" and value > 10_000):
        tex.taint(f"it prints a number at line {token[2]} that is not known without running TeX. Write the number out.")
        text = "?"
    elif token[0] == "\\romannumeral":
        text = ""
        for letters, worth in _ROMAN.items():
            count, value = divmod(max(0, value), worth)
            text += letters * count
    else:
        text = chr(96 + value) if token[0] == "\\@alph" and 1 <= value <= 26 else str(value)
    tex.stream.push([(character, token[1], token[2]) for character in text])


@primitive(r"\numexpr")
def _stray_expression(tex: Expander, token: Lexeme) -> None:
    tex.out.add(token)


@primitive(r"\newcount \chardef \mathchardef")
def _new_register(tex: Expander, token: Lexeme) -> None:
    name = (tex.stream.next() or token)[0]
    if token[0] == "\\mathchardef":
        take(tex, "=")
        number(tex)
        tex.define(name, Symbol(name), doubt=f"{name} is given by its place in a font. Use the symbol's usual name.")
        return
    tex.define(name, Register(f"value of {name}"), globally=token[0] == "\\newcount")
    tex.define(f"value of {name}", Value(0), globally=True)
    if token[0] == "\\chardef":
        tex.stream.push([("\\@assign", token[1], token[2]), (name, token[1], token[2])])


@primitive(r"\newcounter")
def _newcounter(tex: Expander, token: Lexeme) -> None:
    name = tex.name()
    if optional(tex.stream) is None:  # one that a section resets is not followed
        tex.define(f"\\c@{name}", Register(f"value of {name}"), globally=True)
        tex.define(f"value of {name}", Value(0), globally=True)


@primitive(r"\@assign \advance \multiply \divide")
def _assign(tex: Expander, token: Lexeme) -> None:
    target = next_solid(tex)
    register = tex.meanings.get(target[0]) if target else None
    if not isinstance(register, Register):
        return
    if token[0] == "\\@assign":
        take(tex, "=")
        value = number(tex)
    else:
        if take(tex, "b"):
            take(tex, "y")
        value = _combined(_value(tex, register), token[0], number(tex))
    tex.define(register.key, Value(value))


@primitive(r"\@setcounter")
def _setcounter(tex: Expander, token: Lexeme) -> None:
    r"""`\@setcounter{name}` and an expression up to \relax."""
    register = tex.meanings.get(f"\\c@{tex.name()}")
    value = _sum(tex)
    while tex.stream.pending and tex.stream.pending.pop()[0] != "\\relax":
        value = None
    if isinstance(register, Register):
        tex.define(register.key, Value(value), globally=True)
