"""Entropies and mutual informations of random variables, as combinations of joint entropies."""

from __future__ import annotations

from ..notation.nodes import Node, added, negated, node, sym
from ..surroundings.usage import is_capital, letter

Group = frozenset[Node]


def _group(tree: Node) -> Group | None:
    """The variables of X, XY or X, Y."""
    tree = tree.args[0] if tree.op in ("vec", "mat") else tree
    if tree.op == "mul" or (tree.op == "join" and tree.text == ","):
        groups = [_group(part) for part in tree.args]
        return None if None in groups else frozenset().union(*filter(None, groups))
    return (
        frozenset([tree])
        if tree.op in ("sym", "sub", "label", "pow") and is_capital(tree.args[0] if tree.op == "pow" else tree)
        else None
    )


def _given(tree: Node) -> list[Group | None]:
    """What stands before the bar, and what after it."""
    is_conditional = tree.op == "join" and tree.text == r"\mid" and len(tree.args) == 2
    return list(map(_group, tree.args)) if is_conditional else [_group(tree), frozenset()]


def _name(part: Node) -> str:
    return letter(part.args[0].text) if part.op == "apply" and part.args[0].op == "sym" else ""


def informed(part: Node) -> list[Group] | None:
    """X, Y and Z, if the part is I(X; Y | Z)."""
    if _name(part) != "I" or part.args[1].text != ";" or len(part.args[1].args) != 2:
        return None
    groups = [_group(part.args[1].args[0]), *_given(part.args[1].args[1])]
    return None if None in groups else [group for group in groups if group is not None]


def _joint(group: Group) -> Node:
    members = sorted(group, key=lambda member: member.order)
    return node("apply", sym("H"), members[0] if len(members) == 1 else node("join", *members, text=","))


def by_joint_entropies(part: Node) -> Node | None:
    """None if it is no such quantity, or is a joint entropy already."""
    if groups := informed(part):
        x, y, z = groups
        plus, minus = [x | z, y | z], [x | y | z, z]
    elif _name(part) == "H" and (found := _given(part.args[1]))[0] and found[1] is not None:
        plus, minus = [found[0] | found[1]], [found[1]]
    else:
        return None
    whole = added([*map(_joint, plus), *(negated(_joint(group)) for group in minus if group)])
    return None if whole is part else whole
