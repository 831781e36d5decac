"""A place in a row of lexemes, and the arguments and scripts that follow it."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from .lexemes import Lexeme, Unreadable, flat
from .nodes import NOTHING, Node, node, sym
from .vocabulary import DECORATIONS

END = Lexeme("end", "", 0)
ROUND = ("(", "[", r"\{")
#: These take their own arguments with them into a script, as in x^\frac{1}{2}.
_ARITIES = dict.fromkeys((*DECORATIONS, r"\sqrt"), 1) | {r"\frac": 2, r"\binom": 2}
_MARKS = {"*": "^*", "+": "^+", "-": "^-", r"\prime": "'", r"\dagger": r"^\dagger", r"\perp": r"^\perp"}


class Cursor:
    def __init__(self, lexemes: Sequence[Lexeme], expression: Callable[[Sequence[Lexeme]], Node]) -> None:
        self.lexemes, self.at, self.expression = list(lexemes), 0, expression

    def peek(self, ahead: int = 0) -> Lexeme:
        return self.lexemes[self.at + ahead] if self.at + ahead < len(self.lexemes) else END

    def take(self) -> Lexeme:
        self.at += 1
        return self.peek(-1)

    def at_bracket(self, *openers: str) -> bool:
        """Braces round a bracket, as macros leave them, do not hide it."""
        while self.peek().kind == "group" and len(self.peek().inside) == 1 and self.peek().inside[0].kind in ("fence", "group"):
            self.lexemes[self.at] = self.peek().inside[0]
        return self.peek().kind == "fence" and self.peek().text in (openers or ROUND)

    def argument(self) -> tuple[Lexeme, ...]:
        lexeme = self.take()
        if lexeme is END:
            raise Unreadable("a command or a script lacks its argument")
        if lexeme.is_sign(*_ARITIES):
            return lexeme, *(Lexeme("group", "{", lexeme.place, self.argument()) for _ in range(_ARITIES[lexeme.text]))
        inside = lexeme.inside if lexeme.kind == "group" else (lexeme,)
        while len(inside) == 1 and inside[0].kind == "group":
            inside = inside[0].inside
        return inside

    def script(self) -> Node:
        inside = self.argument()
        if len(inside) == 1 and inside[0].kind == "text":
            return node("word", text=rf"\mathrm{{{inside[0].text.strip()}}}")
        if len(inside) > 1 and all(lexeme.is_sign("*", r"\prime") for lexeme in inside):
            return node("word", text="".join(_MARKS[lexeme.text] for lexeme in inside))
        return self.read(inside)

    def read(self, lexemes: Sequence[Lexeme]) -> Node:
        """What cannot be read within brackets is one unknown, so that the rest of the side can."""
        try:
            return self.expression(lexemes)
        except Unreadable:
            signs = re.findall(r"\\[A-Za-z]+|\\.|\S", flat(lexemes))
            return node("join", *(sym(sign) if sign[-1].isalpha() else node("word", text=sign) for sign in signs), text=" ")

    def scripts(self) -> tuple[Node, Node]:
        found = {"_": NOTHING, "^": NOTHING}
        while self.peek().is_sign("_", "^") and found[self.peek().text] is NOTHING:
            sign = self.take().text
            found[sign] = self.script()
        return found["_"], found["^"]


def marked(tree: Node, mark: str) -> Node:
    """A prime or a star makes a new symbol, whether it stands before a subscript or after it."""
    if tree.op == "sym":
        return sym(tree.text + mark)
    if tree.op == "sub" and tree.args[0].op == "sym":
        return node("sub", sym(tree.args[0].text + mark), tree.args[1])
    return node("label", tree, node("word", text=mark.lstrip("^")))


def scripted(tree: Node, below: Node, above: Node) -> Node:
    if tree.op == "script" and below is not NOTHING and tree.args[0].op == "sym":
        return scripted(scripted(tree.args[0], below, tree.args[1]), NOTHING, above)
    tree = tree if below is NOTHING else node("sub", tree, below)
    if above.op in ("word", "sym") and above.text in _MARKS:
        return marked(tree, _MARKS[above.text])
    if above.op == "word" and re.fullmatch(r"('|\^\*)+", above.text):
        return marked(tree, above.text)
    return tree if above is NOTHING else node("script", tree, above)
