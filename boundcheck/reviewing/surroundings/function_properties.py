"""What "f is convex" and "f is L-smooth" say, as inequalities that hold at any two points."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..notation.nodes import NOTHING, TWO, Node, head_of, negated, node, sym
from .hypotheses import Hypothesis
from .passages import Passage

_X, _Y = sym(r"\mathbf{x}"), sym(r"\mathbf{y}")
_NAMED = re.compile(r" ?(is|are|be|to be) ")
_CONSTANT = re.compile(r"-(smooth|strongly[ -]convex|lipschitz(?! (continuous )?(grad|hess|deriv)))")


def properties(passages: Sequence[Passage], at: int) -> Iterator[Hypothesis]:
    """Those that the sentence gives to the function which the formula at this place names."""
    passage = passages[at]
    clause = passage.clauses[0] if passage.clauses and not passage.formula.is_display else None
    if clause is None or clause.signs or clause.sides[0].op not in ("sym", "sub") or not _NAMED.match(passage.after):
        return
    function, words, constants = clause.sides[0], passage.after, []
    if head_of(function).op != "sym" or head_of(function).text.startswith((r"\nabla", r"\mathcal")):
        return
    for later in passages[at + 1 : at + 3]:
        kind = _CONSTANT.match(later.after)
        if "sentence" in later.breaks or not kind or not later.clauses or later.clauses[0].signs:
            break
        constants.append((kind[1], later.clauses[0].sides[0]))
        words += later.after
    words = re.split(r"[.;]| (?:then|if|where|on|over) ", words)[0]
    if re.search(r"\b(not|non|set|quasi|log)\b", words):
        return
    for left, sign, right in _inequalities(function, re.search(r"\bconvex\b", words) is not None, constants):
        yield Hypothesis(left, sign, right, passage.formula.file, passage.formula.line, passage.number, is_general=True)


def _inequalities(function: Node, is_convex: bool, constants: list[tuple[str, Node]]) -> Iterator[tuple[Node, str, Node]]:
    head = head_of(function)
    gradient = node("call", function.replace({head: sym(rf"\nabla {head.text}")}), _X, text="()")
    at_x, at_y = (node("call", function, point, text="()") for point in (_X, _Y))
    step = node("add", _Y, negated(_X))
    tangent = [at_x, node("inner", gradient, step, NOTHING)]
    if is_convex:
        yield at_y, ">=", node("add", *tangent)
    for kind, constant in constants:
        curve = node("mul", node("div", constant, TWO), node("script", node("norm", step, NOTHING), TWO))
        if kind == "lipschitz":
            yield node("add", at_y, negated(at_x)), "<=", node("mul", constant, node("norm", step, NOTHING))
            yield node("norm", gradient, NOTHING), "<=", constant
        else:
            yield at_y, "<=" if kind == "smooth" else ">=", node("add", *tangent, curve)
