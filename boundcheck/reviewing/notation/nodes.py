"""The tree of a formula. Equal trees are one object, so equal texts are one unknown."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary

#: These have the arguments (binder, body). A binder is range(variable, first, last) or over(subscript, superscript, measure).
BIG = frozenset({"sum", "prod", "int", "mean", "sup", "inf", "big"})
_nodes: WeakValueDictionary[tuple[Any, ...], Node] = WeakValueDictionary()


class Node:
    """`op` is one of:

    - num and sym, whose `text` is the number or the symbol's LaTeX;
    - add, neg, mul, div, pow, fn (a known function, named by `text`), norm, inner, transpose, trace, matrix, and those in BIG;
    - sub and label (a script that names), apply (an unknown function), prob and indicator, fence and join (any other
      brackets and signs, kept in `text`), which all stand for unknowns;
    - paren, script (a superscript) and call (brackets after a symbol), which wait for the table of symbols;
    - vec and mat, with which that table marks an unknown that is no number.
    """

    __slots__ = ("op", "args", "text", "symbols", "letters", "size", "order", "__weakref__")
    op: str
    args: tuple[Node, ...]
    text: str
    #: The names of its free symbols.
    symbols: frozenset[str]
    #: The names of all its symbols, the bound ones too.
    letters: frozenset[str]
    size: int
    #: A key for sorting that is the same in every process.
    order: int

    def __reduce__(self) -> tuple[Any, ...]:
        return _build, (self.op, self.args, self.text)

    def __repr__(self) -> str:
        return f"{self.op}:{self.text}{list(self.args) or ''}"

    def rebuilt(self, args: Iterator[Node] | list[Node]) -> Node:
        return _build(self.op, tuple(args), self.text)

    def walk(self) -> Iterator[Node]:
        """Itself and all its parts, outer ones first."""
        waiting = [self]
        while waiting:
            part = waiting.pop()
            yield part
            waiting += reversed(part.args)

    def replace(self, changes: Mapping[Node, Node]) -> Node:
        """Put trees for parts, all at once. A change that mentions a bound variable stops at its binder."""
        if self in changes:
            return changes[self]
        if not self.args or not any(old.symbols <= self.symbols for old in changes):
            return self
        if self.op in BIG:
            own = bound_by(self.args[0])
            changes = {old: new for old, new in changes.items() if own.isdisjoint(old.symbols | new.symbols)}
        return self.rebuilt(argument.replace(changes) for argument in self.args)

    def has(self, test: Callable[[Node], bool]) -> bool:
        return any(map(test, self.walk()))


def _build(op: str, args: tuple[Node, ...], text: str) -> Node:
    found = _nodes.get((op, args, text))
    if found is None:
        found = Node()
        found.op, found.args, found.text = op, args, text
        found.symbols = found.letters = (
            frozenset([text]) if op == "sym" else frozenset().union(*[argument.symbols for argument in args])
        )
        if any(argument.letters is not argument.symbols for argument in args):
            found.letters = frozenset().union(*[argument.letters for argument in args])
        if op in BIG:
            found.symbols -= bound_by(args[0])
        found.size = 1 + sum([argument.size for argument in args])
        found.order = hash((zlib.crc32((op + text).encode()), *[argument.order for argument in args]))
        _nodes[op, args, text] = found
    return found


def node(op: str, *args: Node, text: str = "") -> Node:
    return _build(op, args, text)


def sym(name: str) -> Node:
    return _build("sym", (), name)


def number(value: int | Fraction) -> Node:
    return _build("num", (), str(value))


NOTHING, ZERO, ONE, TWO = node("nothing"), number(0), number(1), number(2)
DOTS, INFINITY = node("word", text=r"\dots"), node("word", text=r"\infty")


def added(terms: list[Node]) -> Node:
    return node("add", *terms) if len(terms) > 1 else terms[0] if terms else ZERO


def multiplied(factors: list[Node]) -> Node:
    return node("mul", *factors) if len(factors) > 1 else factors[0] if factors else ONE


def negated(tree: Node) -> Node:
    return tree.args[0] if tree.op == "neg" else node("neg", tree)


def terms_of(tree: Node) -> list[Node]:
    return list(tree.args) if tree.op == "add" else [tree]


def head_of(tree: Node) -> Node:
    """The symbol that carries a tree's scripts and arguments, or else the tree."""
    while tree.op in ("sub", "label", "script", "call", "apply", "vec", "mat"):
        tree = tree.args[0]
    return tree


def bound_by(binder: Node) -> frozenset[str]:
    """The names that a binder binds: i in `i = 1`, `i \\in S` and `j \\ne i = 1`; all of them in `x, y` and `0 < i < j`."""
    if binder.op == "range":
        return _variables(binder.args[0])
    subscript, _, measure = binder.args
    if measure.op in ("call", "apply"):
        return measure.args[1].symbols
    if measure is not NOTHING:
        # In an integral, a capital or a Greek letter is the domain or the measure.
        return frozenset(name for name in _variables(subscript) | measure.symbols if name[0].islower() or name[0] == "#")
    return _variables(subscript)


def _variables(subscript: Node) -> frozenset[str]:
    if subscript.op == "join" and subscript.text in (",", ";", ":", r"\mid"):
        parts = subscript.args if subscript.text in (",", ";") else subscript.args[:1]
        return frozenset().union(*map(_variables, parts))
    if subscript.op == "relation":
        sides = subscript.args
        if len(sides) > 2:
            return frozenset().union(*map(_variables, sides[:-1] if subscript.text[0] == "=" else sides[1:-1]))
        if subscript.text == r"\sim" and all(side.op == "sym" and side.text.islower() and len(side.text) == 1 for side in sides):
            return subscript.symbols
        return _variables(sides[0]) or _variables(sides[-1])
    head = head_of(subscript)
    return head.symbols if subscript.op not in ("call", "apply") else subscript.symbols
