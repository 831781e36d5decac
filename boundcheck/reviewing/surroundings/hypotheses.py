"""The relations that a formula puts forward, as hypotheses for later steps."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..notation.clauses import Clause
from ..notation.nodes import INFINITY, NOTHING, ONE, ZERO, Node, head_of, negated
from ..notation.vocabulary import ORDERS, ORDERS_OF_GROWTH
from .usage import family

_LOEWNER = (r"\preceq", r"\succeq", r"\prec", r"\succ")
_POSITIVE_AFTER = re.compile(r"-(lipschitz|smooth|strongly|sub-?gaussian)| ?(be|is) (an? )?(strictly )?positive(?! (semi|def))")


@dataclass(frozen=True)
class Hypothesis:
    left: Node
    #: As written, but = for any sign of definition.
    sign: str
    right: Node
    file: str
    line: int
    #: The number of its formula in the document.
    number: int = 0
    #: Whether it gives its left side a meaning, for all values of that side's indices and arguments.
    defines: bool = False
    #: How it bears on the step at hand: "beside" it, "cited" by it, "near" it or "far" from it.
    bearing: str = "far"
    #: Whether it is part of a statement, which holds for all values of its symbols.
    is_general: bool = False
    is_displayed: bool = False
    #: Whether it is a later link of a chain, rather than a conclusion about the chain's first side.
    is_link: bool = False
    #: Whether it is the conclusion of one of the two displays before the step.
    is_latest: bool = False
    #: The symbols for which any term may be put, where a supremum or a minimiser says so.
    variables: frozenset[str] = frozenset()
    #: The symbols that its statement ties by an equation. Nothing else may be put for them.
    tied: frozenset[str] = frozenset()

    @property
    def symbols(self) -> frozenset[str]:
        return self.left.symbols | self.right.symbols


def is_unknown(tree: Node) -> bool:
    """Whether the tree is one symbol, with whatever scripts and arguments."""
    return head_of(tree).op == "sym" and not (tree.op == "script" and not tree.args[1].symbols and tree.args[1].op != "paren")


def is_definite(side: Node) -> bool:
    """Whether a side stands for one value, unlike O(n) and a +- b."""
    return not side.has(
        lambda part: (
            part.op == "unread" or part.text in (r"\pm", r"\mp") or (part.op == "call" and head_of(part).text in ORDERS_OF_GROWTH)
        )
    )


def is_loewner(sign: str) -> bool:
    return sign in _LOEWNER


def joined(signs: Sequence[str]) -> str | None:
    """What a chain of these signs says of its ends."""
    orders = {sign for sign in signs if ORDERS.get(sign) != "=="}
    if not orders <= set(ORDERS) or len({(ORDERS[sign][0], is_loewner(sign)) for sign in orders}) > 1:
        return None
    return min(orders, key=lambda sign: len(ORDERS[sign]), default="=")


def relations(clause: Clause) -> Iterator[tuple[Node, str, Node, int]]:
    """Each link, then the first side against each later one, with the index of the last sign that it spans."""
    sides, signs = clause.sides, [sign.text for sign in clause.signs]
    for at, sign in enumerate(signs):
        for left in [sides[at], *clause.also] if at == 0 else [sides[at]]:
            if sign == r"\in":
                yield from ((left, order, end, at) for order, end in _bounds(sides[at + 1]))
            elif sign == "=:":
                yield sides[at + 1], ":=", left, at
            elif sign in ORDERS:
                yield left, sign, sides[at + 1], at
    for at in range(1, len(signs)):
        if sign := joined(signs[: at + 1]) or "":
            yield sides[0], sign, sides[at + 1], at


def _bounds(members: Node) -> Iterator[tuple[str, Node]]:
    if members.op == "fence" and members.args[0].text == "," and len(members.args[0].args) == 2 and members.text[0] in "([":
        low, high = members.args[0].args
        if low is not negated(INFINITY):
            yield ">" if members.text[0] == "(" else ">=", low
        if high is not INFINITY:
            yield "<" if members.text[-1] in ")[" else "<=", high
    elif members.op == "fence" and members.text == "[ ]" and members.args[0].op == "sym":
        yield from ((">=", ONE), ("<=", members.args[0]))
    elif members.op != "script" and family(head_of(members).text) in (r"\mathbb{N}", r"\mathbb{R}"):
        marks = head_of(members).text + "".join(part.text for part in members.walk())
        if "N" in head_of(members).text or "+" in marks or ">" in marks:
            yield ">" if "*" in marks or marks.count(">") > marks.count(">=") else ">=", ZERO


def under_braces(side: Node) -> Iterator[tuple[Node, str, Node]]:
    """What a brace says of the part that it spans, as in \\underbrace{...}_{\\le 0}."""
    for part in side.walk():
        note = part.args[1] if part.op == "brace" else NOTHING
        if note.op == "relation" and note.args[0] is NOTHING and note.text in ORDERS:
            yield part.args[0], note.text, note.args[1]


def is_called_positive(before: str, after: str) -> bool:
    return bool(
        _POSITIVE_AFTER.match(after) or re.search(r"\bpositive (constants?|numbers?|integers?|reals?|scalars?) $", before)
    )
