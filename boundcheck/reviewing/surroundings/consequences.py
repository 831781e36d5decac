"""What a relation says beyond itself: of a member of a defined set, of a minimiser, of a supremum's terms, of both signs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..notation.clauses import Clause
from ..notation.nodes import Node, bound_by, head_of, node
from ..notation.vocabulary import ORDERS


class Consequence(NamedTuple):
    left: Node
    sign: str
    right: Node
    #: The symbols for which any term may be put.
    variables: frozenset[str] = frozenset()


class SetOf(NamedTuple):
    """`name = {member : conditions}`."""

    name: Node
    member: Node
    conditions: tuple[Node, ...]


def sets_defined(clause: Clause) -> Iterator[SetOf]:
    if len(clause.signs) != 1 or clause.signs[0].text not in ("=", ":="):
        return
    name, braces = clause.sides
    # A member of a meet is one of its first set.
    braces = braces.args[0] if braces.op == "join" and braces.text == r"\cap" else braces
    if braces.op == "fence" and braces.text.startswith(r"\{") and head_of(name).op == "sym":
        inside = braces.args[0]
        if inside.op == "join" and inside.text in (":", r"\mid") and len(inside.args) == 2:
            member, said = inside.args
            member = member.args[0] if member.op == "relation" and member.text == r"\in" else member
            conditions = said.args if said.op == "join" and said.text == "," else (said,)
            if member.op == "sym" and all(each.op == "relation" for each in conditions):
                yield SetOf(name, member, conditions)


def _grouped(tree: Node) -> Node:
    return node("paren", tree) if tree.op in ("add", "neg", "mul", "div") else tree


def of_a_member(member: Node, members: Node, sets: Mapping[str, SetOf]) -> Iterator[Consequence]:
    """The set may have another parameter than in its definition, as a ball has."""
    defined = sets.get(head_of(members).text)
    if defined is None:
        return
    changes, name = {defined.member: _grouped(member)}, defined.name
    if name is not members:
        is_alike = name.op == members.op and name.op in ("sub", "call") and name.args[0] is members.args[0]
        if not is_alike or name.args[1].op != "sym":
            return
        changes[name.args[1]] = _grouped(members.args[1])
    for condition in defined.conditions:
        for left, sign, right in zip(condition.args, condition.text.split(), condition.args[1:], strict=False):
            if sign in ORDERS:
                yield Consequence(left.replace(changes), sign, right.replace(changes))


def of_a_relation(left: Node, sign: str, right: Node) -> Iterator[Consequence]:
    order = ORDERS[sign]
    if order == "==" and right.op == "big" and right.text in ("argmin", "argmax"):
        names, body = bound_by(right.args[0]), right.args[1]
        if len(names) == 1 and names.isdisjoint(left.symbols):
            best = body.replace({node("sym", text=min(names)): _grouped(left)})
            yield Consequence(best, "<=" if right.text == "argmin" else ">=", body, names)
    elif sign in ("<", "<=", ">", ">="):
        small, large = (left, right) if order[0] == "<" else (right, left)
        yield from _below(small, "<" + order[1:], large, frozenset())


def _below(small: Node, sign: str, large: Node, variables: frozenset[str]) -> Iterator[Consequence]:
    if small.op == "sup" and (names := bound_by(small.args[0])) and names.isdisjoint(large.symbols):
        yield Consequence(small.args[1], sign, large, variables | names)
        yield from _below(small.args[1], sign, large, variables | names)
    elif small.op == "fn" and small.text == "abs" and small.args[0].op == "add":
        difference = small.args[0]
        yield Consequence(difference, sign, large, variables)
        yield Consequence(node("neg", _grouped(difference)), sign, large, variables)
