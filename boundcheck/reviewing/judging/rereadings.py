"""Other readings that an author may have meant. A step that follows in one of them raises no alarm."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..notation.expressions import extended, open_variables
from ..notation.nodes import BIG, Node, added, multiplied, node
from ..notation.vocabulary import ORDERS
from .premises import Setting


def rereadings(setting: Setting, is_of_index: bool) -> Iterator[tuple[Setting, str]]:
    """Each with what it supposes, in words. `is_of_index` says that the suspected slip is in an index or an argument."""
    step, symmetric = setting.step, setting.normaliser.symmetric
    given = (side for hypothesis in step.hypotheses for side in (hypothesis.left, hypothesis.right))
    if setting.has_log or any(side.has(lambda part: part.op == "fn" and part.text == "log") for side in given):
        yield Setting(step, symmetric, not setting.bits), "log has another base"
    if any(part.op == "mat" for side in (setting.link.left, setting.link.right) for part in side.walk()) and not symmetric:
        yield Setting(step, True, setting.bits), "the matrices are symmetric"
    if is_of_index:
        general = tuple(replace(h, is_general=h.is_general or h.bearing != "far") for h in step.hypotheses)
        yield (
            Setting(replace(step, hypotheses=general), symmetric, setting.bits),
            "what was shown before holds at other indices too",
        )
    for at in (step.at, step.at + 1):
        for tree, how in _regrouped(step.sides[at]):
            yield Setting(replace(step, sides=(*step.sides[:at], tree, *step.sides[at + 1 :])), symmetric, setting.bits), how
    if step.at and any(ORDERS.get(sign) != "==" for sign in step.signs[: step.at]):
        sides = (*step.sides[: step.at], step.sides[0], *step.sides[step.at + 1 :])
        yield Setting(replace(step, sides=sides), symmetric, setting.bits), "it compares with the chain's first side"


def _regrouped(tree: Node) -> Iterator[tuple[Node, str]]:
    args = list(tree.args)
    if tree.op == "div" and tree.text == "/" and args[1].op == "mul":
        yield multiplied([node("div", args[0], args[1].args[0]), *args[1].args[1:]]), "a slash divides by one factor only"
    if tree.op == "add":
        for at, term in enumerate(args[:-1]):
            if open_variables(term) or term.op in BIG:
                for end in range(at + 2, len(args) + 1):
                    yield added([*args[:at], extended(term, args[at + 1 : end]), *args[end:]]), "a sum reaches further"
    for at, argument in enumerate(args):
        for other, how in _regrouped(argument):
            yield tree.rebuilt([*args[:at], other, *args[at + 1 :]]), how
