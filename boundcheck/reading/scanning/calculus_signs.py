r"""Integrals and cases, whose parts are spread over the text, gathered into calls: \int_a^b f dx is integral(f, x, a, b)."""

from __future__ import annotations

import re
from dataclasses import replace

from .spelling import LETTERS
from .tokens import CLOSERS, OPENERS, STARTS_OPERAND, UNSEEN, Source, Token, closing_places

_REMEDY = r"Give both ends and the variable: \int_0^1 x \, dx, or integral(x, x, 0, 1)."


def with_integrals(tokens: list[Token], source: Source) -> list[Token]:
    """The innermost integral is the last to start, and takes the first differential after it."""
    for index in reversed([index for index, token in enumerate(tokens) if token.type == "INTEGRAL"]):
        tokens = tokens[:index] + _as_call(tokens[index], tokens[index + 1 :], source)
    return tokens


def _as_call(sign: Token, rest: list[Token], source: Source) -> list[Token]:
    closing, scripts, start = closing_places(rest), {}, 0
    while start + 1 < len(rest) and rest[start].type in ("SUB", "SUP", "CARET"):
        end = closing.get(start + 1, start + 1) + 1
        scripts["SUB" if rest[start].type == "SUB" else "SUP"], start = rest[start + 1 : end], end

    def mark(kind: str, value: str, place: int = sign.end) -> Token:
        return Token(kind, value, place, place)

    if [token.value for token in scripts.get("SUB", [])] == [UNSEEN, "R", UNSEEN] and "SUP" not in scripts:
        scripts = {"SUB": [mark("SIGN", "-"), mark("CONSTANT", "oo")], "SUP": [mark("CONSTANT", "oo")]}
    if len(scripts) < 2:
        raise source.unreadable(sign, "this integral lacks an end", _REMEDY)
    found = _differential(rest, start, closing)
    if found is None:
        raise source.unreadable(sign, "this integral has no differential", _REMEDY)
    first, last, end, variable = found
    is_whole = rest[first - 1].type in OPENERS or first == start
    body = rest[start:first] + [mark("NUMBER", "1", rest[first].start)] * is_whole + rest[last:end]
    comma = mark("SEP", ",")
    arguments = [*body, comma, variable, comma, *scripts["SUB"], comma, *scripts["SUP"]]
    head = replace(sign, type="FUNCTION", value="integral")
    return [head, mark("OPEN", "("), *arguments, mark("CLOSE", ")", rest[end - 1].end), *rest[end:]]


def _differential(tokens: list[Token], start: int, closing: dict[int, int]) -> tuple[int, int, int, Token] | None:
    r"""Where it starts and ends, where the integral ends, and its variable. It may end a numerator, as in \frac{dx}{x}."""
    index = start
    while index < len(tokens) and tokens[index].type not in ("RELATION", "SEP", *CLOSERS):
        if found := _differential_at(tokens, index):
            return index, found[0], found[0], found[1]
        if tokens[index].type == "FRACTION" and index + 1 in closing and closing[index + 1] + 1 in closing:
            above = closing[index + 1]
            for first in (above - 2, above - 1):
                if first > index + 1 and (found := _differential_at(tokens, first)) and found[0] == above:
                    has_sum = any(token.type == "SIGN" for token in tokens[index:first]) and tokens[first - 1].type != "CLOSE"
                    return None if has_sum else (first, above, closing[above + 1] + 1, found[1])
        index = closing.get(index, index) + 1
    return None


def _differential_at(tokens: list[Token], index: int) -> tuple[int, Token] | None:
    token, following = tokens[index], tokens[index + 1 : index + 4]
    if token.type != "NAME":
        return None
    if re.fullmatch("d[A-Za-z]", token.value) or (token.value[0] == "d" and token.value[1:] in LETTERS):
        return index + 1, replace(token, value=token.value[1:], style="")
    types = [each.type for each in following]
    # In `d x \, dx` the first d is a factor, and `d F(x)` is no plain differential.
    is_factor = types[1:] == ["NAME", "NAME"] and following[1].value == "d" and following[2].value == following[0].value
    is_measure = len(following) > 1 and (following[1].value == "(" or types[1] in ("ARGUMENTS", "SUP"))
    return (
        (index + 2, following[0]) if token.value == "d" and types[:1] == ["NAME"] and not is_factor and not is_measure else None
    )


def with_cases(tokens: list[Token]) -> list[Token]:
    """Between the rows of `cases` one separator is left, and none at its end."""
    result: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        if token.value == "otherwise" and following and following.type in STARTS_OPERAND | {"SIGN"}:  # a if c else b
            token = replace(token, type="SEP", value="case")
        if token.is_separator("case") or (token.type == "CLOSE" and token.style == "cases"):
            while result and result[-1].type == "SEP":
                result.pop()
        result.append(token)
    return result
