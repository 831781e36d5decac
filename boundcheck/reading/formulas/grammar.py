"""The one grammar behind every notation. It fixes precedence; what is ambiguous is refused when terms are built."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

from lark import Lark, Tree
from lark import Token as Terminal
from lark.exceptions import UnexpectedToken
from lark.lexer import Lexer

from ..scanning.tokens import ENDS_OPERAND, Source, Token

# Where the parser could stop or go on, it goes on: a big operator takes the whole product after it.
GRAMMAR = """
items:     SEP? item (SEP item)*
item:      KIND? RELATION? sum (RELATION sum)* KIND?
?sum:      product (SIGN product)*
?product:  signed (factor | TIMES signed)*
?signed:   factor | SIGN signed
?factor:   power | head factor -> bare | BIG script* product -> big
?power:    postfix | postfix CARET signed
?postfix:  atom | postfix (POSTFIX | script | suffix)
suffix:    (INDEX | ARGUMENTS) group
?atom:     leaf | group | fence | fraction | call
leaf:      NUMBER | NAME | CONSTANT | SET | DOTS
group:     OPEN items CLOSE
fence:     FENCE sum (SEP sum)? UNFENCE
fraction:  FRACTION group group
call.2:    head group
head:      FUNCTION script*
script:    (SUB | SUP) group

%declare NUMBER NAME CONSTANT SET DOTS FUNCTION BIG FRACTION OPEN CLOSE FENCE UNFENCE
%declare SIGN TIMES CARET SUB SUP POSTFIX RELATION KIND SEP INDEX ARGUMENTS
"""


class _AlreadyScanned(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, tokens: Any) -> Iterator[Any]:  # type: ignore[override]
        return (Terminal(token.type, str(index)) for index, token in enumerate(tokens))


@cache
def _parser() -> Lark:
    return Lark(GRAMMAR, start="items", parser="lalr", lexer=_AlreadyScanned)


def parse(tokens: list[Token], source: Source) -> Tree[Any]:
    """The tree. Each leaf is its token's place in `tokens`, as text."""
    scanned: Any = tokens
    try:
        return _parser().parse(scanned)
    except UnexpectedToken as error:
        index = int(error.token or len(tokens))
    before = tokens[index - 1] if index else None
    if before and before.type == "FUNCTION":
        raise source.unreadable(before, "this function has no argument", "Put its argument in brackets after it.")
    if before and before.type not in ENDS_OPERAND:
        raise source.unreadable(
            before, "a number, a name or a bracket must follow this", "Complete the formula, or remove the sign."
        )
    if before and before.type == "KIND":
        raise source.unreadable(before, "a comma must follow this", "Separate conditions by commas, as in `n integer, n >= 1`.")
    raise source.unreadable(
        tokens[min(index, len(tokens) - 1)], "this cannot stand here", "Remove it, or complete the formula before it."
    )
