r"""Quantities with no formula. After `V := \mathbb{E}[X^2]`, the variable V stands wherever those tokens do."""

from __future__ import annotations

from dataclasses import dataclass

from ..scanning.tokens import CLOSERS, OPENERS, STARTS_OPERAND, Source, Token

_MOST_QUANTITIES = 64


@dataclass(frozen=True)
class Quantity:
    name: str
    spelling: tuple[tuple[str, str], ...]
    written: str
    #: Whether it ends in its own bracket, so that a factor or a power after it is outside it.
    closed: bool


def take_quantities(tokens: list[Token], source: Source) -> tuple[list[Token], list[Quantity]]:
    """The tokens with each naming reduced to its name, and the quantities named."""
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
            and _has_no_formula(body)
            and len(quantities) < _MOST_QUANTITIES
        ):
            quantities.append(Quantity(name[0].value, _spelling(body), source.quote(body[0], body[-1]), _is_closed(body)))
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
                result.append(
                    Token("NAME", quantity.name, tokens[index].start, tokens[index + size - 1].end, "quantity", mentions)
                )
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
    """Whether each token is outside all brackets and norms."""
    flags, depth, in_norm = [], 0, False
    for token in tokens:
        depth += (token.type in OPENERS) - (token.type in CLOSERS)
        in_norm ^= token.value == "‖"
        flags.append(depth <= 0 and not in_norm)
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


def _has_no_formula(body: list[Token]) -> bool:
    if not body or any(outside and token.type in ("SIGN", "TIMES") for token, outside in zip(body, _outside(body), strict=True)):
        return False
    if body[0].type == "UNKNOWN" or (body[0].type in ("BIG", "FUNCTION") and any(token.type == "UNKNOWN" for token in body)):
        return True
    is_call = body[0].type == "NAME" and len(body) > 3 and body[1].value in ("(", "[") and _is_closed(body)
    return is_call and (body[1].value == "[" or not any(token.type == "SIGN" for token in body))


def _is_closed(body: list[Token]) -> bool:
    outside = [token for token, flag in zip(body, _outside(body), strict=True) if flag]
    if body[0].value == "‖":
        return sum(token.value == "‖" for token in body) == 2 and all(
            token.type in ("UNKNOWN", "SUB", "SUP", "CLOSE") for token in outside
        )
    visible = [token for token in outside[1:] if token.type not in ("SUB", "SUP") and token.value]
    return len(visible) == 1 and visible[0] is body[-1] and visible[0].type == "CLOSE"
