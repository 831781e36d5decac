"""The slips that people make, as edits that undo them: of a sign, a factor, an exponent, an index, or max for min."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from ..notation.latex_out import latex
from ..notation.nodes import BIG, INFINITY, ONE, TWO, Node, added, multiplied, negated, node, number, terms_of
from .monotone import Path, put

_OPPOSITE = {
    "max": "min",
    "min": "max",
    "sup": "inf",
    "inf": "sup",
    "floor": "ceil",
    "ceil": "floor",
    r"\cup": r"\cap",
    r"\cap": r"\cup",
}
_HALF = node("div", ONE, TWO)


class Edit(NamedTuple):
    #: "sign", "factor", "exponent", "index", "term" or "choice".
    kind: str
    old: Node
    new: Node
    #: The whole tree after the edit.
    tree: Node
    #: Whether it is inside the arguments or the indices of an unknown, where no law can judge it.
    is_hidden: bool
    #: Of edits that come to the same, a reader would make the cheapest.
    cost: int

    @property
    def words(self) -> str:
        return f"Write ${latex(self.new)}$ for ${latex(self.old)}$."


def edits(term: Node, spare: Sequence[Node]) -> list[Edit]:
    """Those of one term of a side, the simplest first. `spare` are the factors that it may have lost."""
    found = {
        (tree := put(term, path, new)): Edit(kind, part, new, tree, is_hidden, 10 * max(new.size - part.size, 0) + len(path))
        for path, part, role, is_hidden in _parts(term, (), "term", False)
        for kind, new in _changes(part, role, () if is_hidden else spare)
        if not is_hidden or new.symbols == part.symbols
    }
    return sorted(found.values(), key=lambda edit: edit.cost)


def _parts(tree: Node, path: Path, role: str, is_hidden: bool) -> Iterator[tuple[Path, Node, str, bool]]:
    """The roles are "term", "factor", "exponent", "index", and "name" for what is edited only within."""
    yield path, tree, role, is_hidden
    op = tree.op
    for at, argument in enumerate(tree.args):
        if op in ("sub", "label", "range"):
            own = "index" if at else "name"
        elif op == "fence" and role == "index":
            own = "index"
        elif (
            op in ("vec", "mat", "over", "derivative", "fence", "prob", "indicator")
            or (op in ("apply", *BIG) and not at)
            or op in ("norm", "inner")
            and argument is tree.args[-1]
        ):
            own = "name"
        elif op == "pow":
            own = "exponent" if at else "factor"
        else:
            own = "name" if op == "neg" and argument.op == "mul" else "factor" if op in ("mul", "neg", "transpose") else "term"
        if op in ("over", "derivative") or argument.op == "nothing":
            continue
        hides = op in ("sub", "label", "apply", "prob", "indicator", "fence", "join", "big", "array")
        yield from _parts(
            argument, (*path, at), "name" if role == "index" and own != "index" and op == "add" else own, is_hidden or hides
        )


def _is_plain(factor: Node) -> bool:
    """Whether a factor is easily lost or doubled. The value of a function is not, and may well be 1."""
    return factor.size <= 5 and not factor.has(
        lambda part: part.op in ("apply", "norm", "fn", "prob", "indicator", "vec", "mat", *BIG)
    )


def _times(factor: Node, tree: Node) -> Node:
    if tree.op == "neg":
        return node("neg", _times(factor, tree.args[0]))
    return multiplied([factor, *(tree.args if tree.op == "mul" else [tree])])


def _plus(tree: Node, amount: int) -> Node:
    if tree.op == "num":
        return number(Fraction(tree.text) + amount)
    terms, opposite = terms_of(tree), ONE if amount < 0 else negated(ONE)
    return added([term for term in terms if term is not opposite]) if opposite in terms else added([*terms, negated(opposite)])


def _changes(part: Node, role: str, spare: Sequence[Node]) -> Iterator[tuple[str, Node]]:
    op, args = part.op, part.args
    if part.text in _OPPOSITE:
        yield "choice", node(_OPPOSITE[op] if op in BIG else op, *args, text=_OPPOSITE[part.text])
    if op == "mul":
        yield from (("factor", multiplied([*args[:at], *args[at + 1 :]])) for at in range(len(args)) if _is_plain(args[at]))
    if op == "add" and role != "index":
        yield from (("term", added([*args[:at], *args[at + 1 :]])) for at, term in enumerate(args) if not term.symbols)
    if role == "name" or op in ("relation", "join", "word", "row", "fence") or part is INFINITY:
        return
    if role == "index":
        if op in ("num", "sym", "add"):
            yield from (("index", _plus(part, amount)) for amount in (1, -1))
        return
    if role != "factor":
        yield "sign", negated(part)
    if op == "add" and len(args) == 2 and args[1].op == "neg" and args[0] is not ONE:
        yield "sign", added([negated(args[1]), negated(args[0])])
    if op == "num":
        value = Fraction(part.text)
        others = dict.fromkeys((Fraction(1), Fraction(2), value + 1, value - 1, 2 * value, value / 2))
        yield from (
            ("exponent" if role == "exponent" else "factor", number(other)) for other in others if other not in (0, value)
        )
        return
    if role == "exponent":
        yield from (("exponent", _plus(part, amount)) for amount in (1, -1))
    if role != "factor":
        yield from (
            ("factor", _times(factor, part))
            for factor in (TWO, _HALF, number(4), number(Fraction(1, 4)), *(spare if part.symbols else ()))
        )
    if op in ("sym", "sub"):
        yield "term", node("add", ONE, negated(part))
    if op == "add" and len(args) == 2 and args[0] is ONE and args[1].op == "neg":
        yield "term", args[1].args[0]
    if op == "pow":
        yield "exponent", args[0]
    elif op == "div":
        yield "exponent", args[1] if args[0] is ONE else node("div", args[1], args[0])
        yield from [("factor", args[0])] if _is_plain(args[1]) else ()
    elif op not in ("mul", "neg", "vec", "transpose"):
        yield from (("exponent", node("pow", part, exponent)) for exponent in (TWO, _HALF, negated(ONE)))
    if op == "transpose" and args[0].op == "mat":
        yield "choice", args[0]
    elif op == "mat":
        yield "choice", node("transpose", part)
