r"""Quantities with no formula. After `V := \mathbb{E}[X^2]`, the variable V stands wherever those tokens do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..formulas.function_names import MEAN_SPELLINGS
from ..scanning.tokens import CLOSERS, OPENERS, STARTS_OPERAND, Source, Token, closing_places

_MOST_QUANTITIES = 64
_OF_SIZES = ("norm", "max", "min")
PROBABILITY, SIZE = "from 0 to 1", "not negative"


@dataclass(frozen=True)
class Quantity:
    name: Token
    spelling: tuple[tuple[str, str], ...]
    written: str
    #: Whether it ends in its own bracket, so that a factor or a power after it is outside it.
    closed: bool
    #: What is known of it by its very form: PROBABILITY, SIZE or nothing.
    range: str
    source: Source


def take_quantities(tokens: list[Token], source: Source, readable: Callable[[Token], bool]) -> tuple[list[Token], list[Quantity]]:
    """The tokens with each naming reduced to its name, and the quantities named.

    A quantity is not named if its head is `readable`, since it is then defined by its formula.
    """
    if not any(token.value in (":=", "=:") for token in tokens):
        return tokens, []
    parts = _parts(tokens)
    quantities: list[Quantity] = []
    for index in range(1, len(parts) - 1, 2):
        op = parts[index][0].value if parts[index] else ""
        name, body = (parts[index - 1], parts[index + 1]) if op == ":=" else (parts[index + 1], parts[index - 1])
        if (
            op in (":=", "=:")
            and [token.type for token in name] == ["NAME"]
            and _has_no_formula(body, readable)
            and len(quantities) < _MOST_QUANTITIES
        ):
            quantities.append(
                Quantity(name[0], _spelling(body), source.quote(body[0], body[-1]), _is_closed(body), _range_of(body), source)
            )
            neighbours = [parts[place][0] for place in (index - 2, index + 2) if 0 <= place < len(parts) and parts[place]]
            if not any(token.type == "RELATION" for token in neighbours):
                name.append(Token("KIND", "real", name[0].start, name[0].end))
            body.clear()
            parts[index].clear()
    return [token for part in parts for token in part], quantities


def with_names(tokens: list[Token], quantities: list[Quantity]) -> list[Token]:
    for quantity in sorted(quantities, key=lambda quantity: -len(quantity.spelling)):
        spelling, size = _spelling(tokens), len(quantity.spelling)
        result, index = [], 0
        while index < len(tokens):
            following = tokens[index + size].type if index + size < len(tokens) else ""
            stands_apart = quantity.closed or following not in STARTS_OPERAND | {"SUP", "CARET", "POSTFIX"}
            if stands_apart and spelling[index] == quantity.spelling[0] and spelling[index : index + size] == quantity.spelling:
                names = [token for token in tokens[index : index + size] if token.type == "NAME"]
                mentions = frozenset(token.value for token in names).union(*(token.mentions for token in names))
                start, end = tokens[index].start, tokens[index + size - 1].end
                result.append(replace(quantity.name, start=start, end=end, style="quantity", mentions=mentions))
                index += size
            else:
                result.append(tokens[index])
                index += 1
        tokens = result
    return tokens


def _spelling(tokens: list[Token]) -> tuple[tuple[str, str], ...]:
    bars = ("BAR", "FENCE", "UNFENCE")
    return tuple(("BAR" if token.type in bars and token.value == "abs" else token.type, token.value) for token in tokens)


def _outside(tokens: list[Token]) -> list[bool]:
    """Whether each token is outside all brackets."""
    flags, depth = [], 0
    for token in tokens:
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
        flags.append(depth <= 0)
    return flags


def _parts(tokens: list[Token]) -> list[list[Token]]:
    """Sides at even places, and the relations and separators between them at odd ones."""
    parts: list[list[Token]] = [[]]
    for token, outside in zip(tokens, _outside(tokens), strict=True):
        if outside and token.type in ("RELATION", "SEP"):
            parts += [[token], []]
        else:
            parts[-1].append(token)
    return parts


def _has_no_formula(body: list[Token], readable: Callable[[Token], bool]) -> bool:
    if not body or any(outside and token.type in ("SIGN", "TIMES") for token, outside in zip(body, _outside(body), strict=True)):
        return False
    opaque = [token.type == "UNKNOWN" or (token.is_structural and not readable(token)) for token in body]
    if body[0].type == "BIG" or (body[0].value in ("max", "min") and body[1:] and body[1].type == "SUB"):
        has_an_upper_end = any(token.type == "SUP" for token in body[closing_places(body).get(2, 0) + 1 :][:1])
        opaque[0] = opaque[0] or not (readable(body[0]) or has_an_upper_end)
    if body[0].value in ("inner", "cases") and not any(token.type == "UNKNOWN" for token in body):
        return False
    if opaque[0] or ((body[0].type in ("BIG", "FUNCTION") or body[0].is_structural) and any(opaque)):
        return True
    is_call = body[0].type == "NAME" and len(body) > 3 and body[1].value in ("(", "[") and _is_closed(body)
    return is_call and not readable(body[0]) and (body[1].value == "[" or not any(token.type == "SIGN" for token in body))


def _is_closed(body: list[Token]) -> bool:
    outside = [token for token, flag in zip(body, _outside(body), strict=True) if flag]
    if body[0].type == "FENCE":
        return all(token.type in ("SUB", "SUP", "POSTFIX") or not token.value for token in outside[1:])
    visible = [token for token in outside[1:] if token.type not in ("SUB", "SUP") and token.value]
    return len(visible) == 1 and visible[0] is body[-1] and visible[0].type == "CLOSE"


def _range_of(body: list[Token]) -> str:
    """Of a probability, a norm or a variance, perhaps raised to a power."""
    head = MEAN_SPELLINGS.get(body[0].value, body[0].value)
    is_raised = [token.type for token in body[-2:]] == ["CARET", "NUMBER"]
    outer = {(token.type, token.value) for token, flag in zip(body, _outside(body), strict=True) if flag and token.value}
    if ("UNFENCE", "norm") in outer and all(kind in ("POSTFIX", "BIG") or value in _OF_SIZES for kind, value in outer):
        return SIZE
    if not _is_closed(body[:-2] if is_raised else body):
        return ""
    if head in ("probability", "indicator"):
        return PROBABILITY
    return SIZE if head in ("norm", "Norm", "schatten", "variance") else ""
