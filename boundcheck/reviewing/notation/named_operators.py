"""Names that take what follows them: functions, sums and suprema, means, probabilities and traces."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod

from .cursor import END, Cursor, scripted
from .nodes import DOTS, NOTHING, ONE, Node, head_of, multiplied, node, sym
from .vocabulary import BIG_OPERATORS, FUNCTIONS, INDICATORS, MEANS, PROBABILITIES, TRACES

_EVENT_LETTERS = {"P": r"\mathbb{P}", r"\mathbf{P}": r"\mathbb{P}", "I": r"\mathbb{1}", r"\mathbf{I}": r"\mathbb{1}"}


class NamedOperators(Cursor, ABC):
    @abstractmethod
    def product(self) -> Node:
        """All the factors that are left."""

    @abstractmethod
    def run(self) -> list[Node]:
        """A factor and the plain ones that are stuck to it."""

    def named(self, name: str) -> Node:
        word = re.sub(r"^\\mathrm\{(.*)\}$|^\\(.*)$", lambda found: found[1] or found[2], name)
        if word in FUNCTIONS:
            return self.function(word)
        if word in BIG_OPERATORS and self.peek() is not END:
            return self.big(word)
        is_mean = name in MEANS or (name == "E" and self.at_bracket("["))
        if is_mean and self.peek() is not END:
            return self.mean()
        if name in TRACES and self.peek() is not END:
            return node("trace", self.read(self.take().inside) if self.at_bracket() else self.product())
        if name in PROBABILITIES or name in INDICATORS or (name == "P" and self.at_bracket("[")):
            return self.event(name)
        if name in _EVENT_LETTERS and self.at_event():
            return self.event(_EVENT_LETTERS[name])
        return sym("e" if name == r"\mathrm{e}" else name)

    def at_event(self) -> bool:
        """Whether an inequality follows, in brackets or as a subscript."""
        inside = self.peek(1 if self.peek().is_sign("_") else 0).inside
        while len(inside) == 1 and inside[0].inside:
            inside = inside[0].inside
        is_set = any(lexeme.is_sign(":", r"\mid") for lexeme in inside)
        return not is_set and any(lexeme.is_sign("<", ">", "<=", ">=", "!=") for lexeme in inside)

    def function(self, name: str) -> Node:
        below, above = self.scripts()
        if self.at_bracket():
            argument = self.read(self.take().inside)
        else:
            argument = multiplied(self.run())
            if argument is ONE and self.peek().is_sign("/"):
                self.take()
                argument = node("div", ONE, multiplied(self.run()))
        tree = node("fn", argument, text="log" if name == "lg" else name)
        if below is not NOTHING:
            tree = (
                node("div", node("fn", argument, text="ln"), node("fn", below, text="ln"))
                if name == "log"
                else node("sub", tree, below)
            )
        return tree if above is NOTHING else node("pow" if above.op == "num" else "label", tree, above)

    def big(self, name: str) -> Node:
        if name == "arg" and self.peek().is_sign(r"\min", r"\max"):
            name += self.take().text[1:]
        below, above = self.scripts()
        if self.peek() is END:
            return scripted(node("word", text="\\" + name), below, above)
        if name in ("max", "min") and below is NOTHING and self.at_bracket():
            inside = self.read(self.take().inside)
            is_list = inside.op == "join" and inside.text == "," and DOTS not in inside.args
            return node("fn", *inside.args, text=name) if is_list else node("apply", node("word", text="\\" + name), inside)
        return node(BIG_OPERATORS[name], _binder(below, above), self.product(), text=name)

    def mean(self) -> Node:
        below, above = self.scripts()
        if not self.at_bracket() or (self.peek().text == "(" and self.peek(1).is_sign("^")):
            return node("mean", node("over", below, above, NOTHING), self.product(), text="mean")
        body = self.read(self.take().inside)
        if body.op == "join" and body.text == r"\mid":
            body, above = body.args[0], node("join", above, *body.args[1:], text=r"\mid")
        return node("mean", node("over", below, above, NOTHING), body, text="mean")

    def event(self, name: str) -> Node:
        below, above = self.scripts()
        op = "indicator" if name in INDICATORS else "prob"
        if self.at_bracket():
            event = self.read(self.take().inside)
            if above.op in ("num", "div") and op == "prob":
                return node("pow", node(op, event, scripted(NOTHING, below, NOTHING)), above)
            return node(op, event, scripted(NOTHING, below, above))
        if op == "indicator" and below.has(lambda part: part.op == "relation"):
            return node(op, below.args[0] if below.op == "fence" else below, NOTHING)
        if op == "indicator" and self.peek().kind == "group":
            return node(op, self.read(self.take().inside), below)
        return scripted(sym(name), below, above)


def _binder(below: Node, above: Node) -> Node:
    if below.op == "relation" and head_of(below.args[0]).op == "sym" and below.text == "=" and above is not NOTHING:
        return node("range", *below.args, above)
    if below.op == "relation" and below.text == "<= <=" and below.args[1].op == "sym":
        return node("range", below.args[1], below.args[0], below.args[2])
    if below.op == "relation" and below.text == r"\in" and below.args[1].op == "fence" and below.args[1].text == "[ ]":
        last = below.args[1].args[0]
        return node("range", below.args[0], ONE, last) if last.op == "sym" else node("over", below, above, NOTHING)
    return node("over", below, above, NOTHING)
