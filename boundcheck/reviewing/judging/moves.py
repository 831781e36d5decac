"""A route from the hypotheses to a step: first parts of the step are rewritten, then multiples of hypotheses leave its gap."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache

from ..normalising.word_polynomials import (
    Poly,
    total,
)
from ..notation.nodes import BIG, Node, bound_by
from .evident_signs import NONE, Grounds
from .monotone import Path, put
from .premises import Premise


@dataclass(frozen=True)
class Move:
    """With a `multiple`, that much of the premise's gap is taken off. Otherwise the premise's left side gives way to its right:
    at `path`, or for an equality everywhere.
    """

    premise: Premise
    path: Path | None = None
    multiple: Poly | None = field(default=None, compare=False)
    grounds: Grounds = NONE


@dataclass(frozen=True)
class Route:
    #: A pair of the step's sides, the smaller first, as rewritten.
    sides: Node
    #: What is left to show to be zero, or not negative.
    gap: Poly
    moves: tuple[Move, ...] = ()
    distance: int = 0
    #: Why what is left is not negative.
    slack: Grounds = NONE

    @property
    def grounds(self) -> Grounds:
        return self.slack.union(*[move.grounds for move in self.moves])

    @property
    def cost(self) -> int:
        return self.distance + sum(1 + move.premise.cost for move in self.moves)

    @property
    def taken(self) -> Poly:
        return total([move.multiple for move in self.moves if move.multiple])


@lru_cache(maxsize=1 << 14)
def rewritten(tree: Node, old: Node, new: Node) -> Node:
    """Everywhere. A hypothesis on an index is taken to hold for each of its values, but the index itself stays."""
    if tree is old:
        return new
    if tree.size <= old.size or not old.letters <= tree.letters or (tree.op in ("range", "over") and old.op != "sym"):
        return tree
    if tree.op in BIG and ((own := bound_by(tree.args[0])) & old.symbols and old.size <= 2 or own & (new.symbols - old.symbols)):
        return tree
    if tree.op in ("sub", "label", "apply"):
        return tree.rebuilt([_in_scripts(tree.args[0], old, new), rewritten(tree.args[1], old, new)])
    if tree.op in ("vec", "mat"):
        return tree.rebuilt([_in_scripts(tree.args[0], old, new)])
    return tree if tree.op == "derivative" else tree.rebuilt(rewritten(argument, old, new) for argument in tree.args)


def _in_scripts(name: Node, old: Node, new: Node) -> Node:
    """The x of x_t is part of a name, and no term."""
    return name if name is old or name.op == "sym" else rewritten(name, old, new)


def applied(move: Move, sides: Node) -> Node:
    link = move.premise.link
    if move.path is not None:
        return put(sides, move.path, link.right)
    return sides.rebuilt(rewritten(side, link.left, link.right) for side in sides.args)
