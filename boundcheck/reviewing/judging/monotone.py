"""In which of its parts a tree is increasing or decreasing, and the part in which the two sides of a step differ."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..normalising.word_polynomials import has_words, value_of
from ..notation.nodes import ONE, Node, added, multiplied, node, terms_of
from .evident_signs import NONE, UNKNOWN, Grounds, Sign, Signs
from .premises import MIRRORED, Link

_INCREASING = ("exp", "ln", "floor", "ceil", "max", "min", "sinh", "tanh")
_MONOTONE = {"sum": "the sum", "mean": "the mean", "int": "the integral", "sup": "the supremum", "inf": "the infimum"}
Path = tuple[int, ...]


def slope(signs: Signs, tree: Node, at: int) -> Sign:
    """Whether the tree increases or decreases with this argument, when the others stay."""
    op, args = tree.op, tree.args
    if op == "add" or (op in _MONOTONE and at == 1) or (op == "fn" and tree.text in _INCREASING and _is_number(signs, args[at])):
        return Sign(1)
    if op == "neg":
        return Sign(-1)
    if op == "mul":
        others = [*args[:at], *args[at + 1 :]]
        return (
            signs.of_tree(multiplied(others))
            if _is_number(signs, multiplied(others))
            and (_is_number(signs, args[at]) or all(_is_number(signs, x) for x in others))
            else UNKNOWN
        )
    if op == "div" and at == 0:
        return signs.of_tree(args[1])
    if op == "pow" and _is_number(signs, args[0]):
        other = signs.of_tree(args[1] if at == 0 else node("add", args[0], node("neg", ONE)))
        base = signs.of_tree(args[0])
        is_root = (exponent := value_of(signs.normaliser.poly(args[1]))) is not None and exponent.denominator > 1
        return other if is_root else Sign(other.value, other.grounds | base.grounds) if base.value > 0 else UNKNOWN
    if op == "div":
        above, below = map(signs.of_tree, args)
        return Sign(-above.value, above.grounds | below.grounds) if below.value > 0 else UNKNOWN
    return UNKNOWN


def _is_number(signs: Signs, tree: Node) -> bool:
    return not has_words(signs.normaliser.poly(tree))


def needs_sign(tree: Node, at: int) -> bool:
    """Whether the slope holds only while the argument keeps its sign."""
    return (tree.op, at) in (("div", 1), ("pow", 0)) or tree.text == "ln"


def places(
    signs: Signs, tree: Node, sign: Sign, path: Path = (), is_guarded: bool = False
) -> Iterator[tuple[Path, Node, Sign, bool]]:
    """Each part in which the tree is monotone: its path, how the whole moves with it, and whether it must stay positive."""
    yield path, tree, sign, is_guarded
    for at, argument in enumerate(tree.args):
        if argument.symbols and (own := slope(signs, tree, at)).value:
            inner = Sign(sign.value * own.value, sign.grounds | own.grounds)
            yield from places(signs, argument, inner, (*path, at), is_guarded or needs_sign(tree, at))


def put(tree: Node, path: Path, new: Node) -> Node:
    if not path:
        return new
    args = list(tree.args)
    args[path[0]] = put(args[path[0]], path[1:], new)
    return tree.rebuilt(args)


def part_at(tree: Node, path: Path) -> Node | None:
    for at in path:
        if at >= len(tree.args):
            return None
        tree = tree.args[at]
    return tree


@dataclass(frozen=True)
class Core:
    """A link from which the step follows, with the operators that were taken off both sides, and the grounds for that."""

    link: Link
    under: tuple[str, ...] = ()
    grounds: Grounds = NONE


def core_of(signs: Signs, link: Link) -> Core:
    core = Core(link)
    while inner := _inner(signs, core):
        core = inner
    return core


def _inner(signs: Signs, core: Core) -> Core | None:
    left, op, right = core.link.left, core.link.op, core.link.right
    poly = signs.normaliser.poly
    if left.op == "add" or right.op == "add":
        lefts, rights = terms_of(left), terms_of(right)
        for term in list(lefts):
            if twin := next((other for other in rights if poly(other) == poly(term)), None):
                lefts.remove(term)
                rights.remove(twin)
        return replace(core, link=Link(added(lefts), op, added(rights))) if len(lefts) < len(terms_of(left)) else None
    if op in "<>":
        return None
    if "mul" in (left.op, right.op):
        return _without_factor(signs, core)
    if (left.op, left.text, len(left.args)) != (right.op, right.text, len(right.args)):
        return None
    differing = [at for at, (one, other) in enumerate(zip(left.args, right.args, strict=True)) if one is not other]
    if len(differing) != 1 or left.op not in (*_MONOTONE, "neg", "div", "pow", "fn", "norm", "trace", "prod"):
        return None
    at = differing[0]
    if left.args[at].op in ("range", "over") or (left.op == "norm" and at == 1):
        return None
    one, other = (Sign(1), Sign(1)) if op == "==" else (slope(signs, left, at), slope(signs, right, at))
    if not one.value or one.value != other.value:
        return None
    name = _MONOTONE.get(
        left.op, {"div": "the fraction", "pow": "the power", "neg": "the sign"}.get(left.op, f"the {left.text or left.op}")
    )
    link = Link(left.args[at], op if one.value > 0 else MIRRORED[op], right.args[at])
    return Core(link, (*core.under, name), core.grounds | one.grounds | other.grounds)


def _without_factor(signs: Signs, core: Core) -> Core | None:
    lefts, rights = ([*side.args] if side.op == "mul" else [side] for side in (core.link.left, core.link.right))
    for factor in lefts:
        if factor in rights and _is_number(signs, factor):
            sign = Sign(1) if core.link.op == "==" else signs.of_tree(factor)
            if sign.value > 0:
                lefts.remove(factor)
                rights.remove(factor)
                link = Link(multiplied(lefts), core.link.op, multiplied(rights))
                return Core(link, (*core.under, "a common factor"), core.grounds | sign.grounds)
    return None
