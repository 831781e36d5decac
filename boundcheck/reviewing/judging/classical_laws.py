"""The classical inequalities that a step may use without a word, each applied to one part of it. They are trusted, and named."""

from __future__ import annotations

from collections.abc import Iterator

from ..notation.nodes import INFINITY, NOTHING, ONE, TWO, Node, added, multiplied, negated, node, terms_of
from ..surroundings.resolving import is_array
from . import laws_of_chance as chance
from .laws_of_chance import Laws
from .premises import Link, Premise

_LINEAR = ("sum", "mean", "int")


def laws_of(part: Node) -> Iterator[Premise]:
    """Each has the part as its left side."""
    for finder in _FINDERS.get(part.text if part.op == "fn" else part.op, ()):
        for op, other, name in finder(part):
            yield Premise(Link(part, op, other), law=name)


def _size(of: Node, like: Node) -> Node:
    """The same norm or absolute value of something else."""
    of = of.args[0] if of.op == "neg" else of
    return like.rebuilt([of, *like.args[1:]])


def _triangle(part: Node) -> Laws:
    inside = part.args[0]
    if inside.op == "add":
        yield "<=", added([_size(term, part) for term in inside.args]), "the triangle inequality"
        for cut in range(1, len(inside.args)) if 2 < len(inside.args) < 6 else ():
            halves = (added(list(inside.args[:cut])), added(list(inside.args[cut:])))
            yield "<=", added([_size(half, part) for half in halves]), "the triangle inequality"
    factors = list(inside.args) if inside.op == "mul" else [inside]
    if factors[-1].op in _LINEAR and not any(map(is_array, factors[:-1])):
        whole = factors[-1]
        outside = [
            factor
            if factor.op in ("num", "div") and factor.args[:1] in ((), (ONE,)) and not factor.symbols
            else node("fn", factor, text="abs")
            for factor in factors[:-1]
        ]
        yield "<=", multiplied([*outside, whole.rebuilt([whole.args[0], _size(whole.args[1], part)])]), "the triangle inequality"


def _absolute(part: Node) -> Laws:
    inside = part.args[0]
    if inside.op == "mul" and not is_array(inside):
        yield "==", multiplied([_size(factor, part) for factor in inside.args]), "|ab| = |a| |b|"
    if inside.op == "div":
        yield "==", inside.rebuilt(_size(side, part) for side in inside.args), "|ab| = |a| |b|"
    if inside.op in ("add", "inner"):
        yield ">=", inside, "|a| >= a"
    for _, bound, name in _cauchy_schwarz(inside) if inside.op in ("inner", "mul") else ():
        if bound.op != "neg":
            yield "<=", bound, name


def _cauchy_schwarz(part: Node) -> Laws:
    args = part.args
    if part.op == "inner" and args[2] is NOTHING:
        numbers, pair = [], args[:2]
    elif part.op == "mul" and args[-2].op == "transpose" and not any(map(is_array, args[:-2])) and not args[:-2]:
        numbers, pair = list(args[:-2]), (args[-2].args[0], args[-1])
    else:
        return
    if not any(side.has(lambda x: x.op == "mat") and not side.has(lambda x: x.op == "vec") for side in pair):
        bound = multiplied([*numbers, *(node("norm", side, NOTHING) for side in pair)])
        yield "<=", bound, "the Cauchy-Schwarz inequality"
        yield ">=", negated(bound), "the Cauchy-Schwarz inequality"
        for tags in ((ONE, INFINITY), (INFINITY, ONE)):
            bound = multiplied([node("norm", side, tag) for side, tag in zip(pair, tags, strict=True)])
            yield "<=", bound, "Hoelder's inequality"
            yield ">=", negated(bound), "Hoelder's inequality"


def _norms(part: Node) -> Laws:
    inside, tag = part.args
    order = [ONE, TWO, INFINITY]
    if tag in order and inside.has(lambda x: x.op == "vec"):
        for other in order:
            if other is not tag:
                yield (
                    "<=" if order.index(other) < order.index(tag) else ">=",
                    node("norm", inside, other),
                    "l_p norms fall as p grows",
                )
    if (
        inside.op == "mul"
        and tag in (NOTHING, TWO)
        and is_array(inside.args[0])
        and not inside.args[0].has(lambda x: x.op == "vec" and x is inside.args[0])
    ):
        rest = node("norm", multiplied(list(inside.args[1:])), tag)
        for operator in (tag, node("word", text=r"\mathrm{op}"), node("mul", node("sym", text="o"), node("sym", text="p"))):
            yield "<=", node("mul", node("norm", inside.args[0], operator), rest), "an operator norm is submultiplicative"


def _rounded(part: Node) -> Laws:
    inside, is_floor = part.args[0], part.text == "floor"
    yield "<=" if is_floor else ">=", inside, "rounding"
    yield ">" if is_floor else "<", node("add", inside, negated(ONE) if is_floor else ONE), "rounding"


def _chosen(part: Node) -> Laws:
    for argument in part.args:
        yield ">=" if part.text == "max" else "<=", argument, "a maximum or a minimum bounds each of its terms"


def _extremum(part: Node) -> Laws:
    binder, body = part.args
    inward = "<=" if part.op == "sup" else ">="
    if body.op == "add":
        yield inward, added([part.rebuilt([binder, term]) for term in terms_of(body)]), "a supremum is subadditive"
    if body.op in _LINEAR and body.args[0].symbols.isdisjoint(binder.symbols):
        yield inward, body.rebuilt([body.args[0], part.rebuilt([binder, body.args[1]])]), "a supremum is subadditive"


def _negated(part: Node) -> Laws:
    yield "==", negated(node("sup", part.args[0], negated(part.args[1]), text="sup")), "inf f = -sup(-f)"


def _dual_norm(part: Node) -> Laws:
    ball, body = part.args[0].args[0], part.args[1]
    *numbers, product = body.args if body.op == "mul" else (body,)
    if ball.text == "<=" and ball.args[0].op == "norm" and ball.args[0].args[1] in (NOTHING, TWO) and product.op == "inner":
        variable = ball.args[0].args[0].symbols
        others = [side for side in product.args[:2] if variable.isdisjoint(side.symbols)]
        is_linear = len(others) == 1 and any(side.size <= 2 and side.symbols == variable for side in product.args[:2])
        if is_linear and all(variable.isdisjoint(factor.symbols) for factor in numbers):
            sizes = [
                factor
                if factor.op == "div" and factor.args[0] is ONE and factor.args[1].text in "nmNT"
                else node("fn", factor, text="abs")
                for factor in numbers
            ]
            yield "==", multiplied([*sizes, ball.args[1], node("norm", others[0], NOTHING)]), "the Euclidean norm is its own dual"


def _tangent(part: Node) -> Laws:
    inside = part.args[0]
    if not is_array(inside):
        is_exp = part.text == "exp"
        yield ">=" if is_exp else "<=", node("add", inside, ONE if is_exp else negated(ONE)), "1 + x <= exp(x)"


def _squared_sum(part: Node) -> Laws:
    inside, exponent = part.args
    *numbers, whole = inside.args if inside.op == "mul" else (inside,)
    if (
        exponent is TWO
        and whole.op in _LINEAR
        and whole.args[1].op == "mul"
        and len(whole.args[1].args) == 2
        and not is_array(inside)
    ):
        squares = [whole.rebuilt([whole.args[0], node("pow", factor, TWO)]) for factor in whole.args[1].args]
        yield "<=", multiplied([*(node("pow", factor, TWO) for factor in numbers), *squares]), "the Cauchy-Schwarz inequality"


def _count(part: Node) -> Laws:
    inside = part.args[0]
    if inside.op == "join" and inside.text == r"\cup" and len(inside.args) == 2:
        meet = negated(_size(node("join", *inside.args, text=r"\cap"), part))
        yield "==", node("add", *(_size(one, part) for one in inside.args), meet), "inclusion and exclusion"


def _subset(part: Node) -> Laws:
    """A meet is a subset of each of its sets."""
    inside = part.args[0]
    for one in inside.args if inside.op == "join" and inside.text == r"\cap" else ():
        yield "<=", _size(one, part), "a subset has no more members"


_FINDERS = {
    "apply": (chance.variance, chance.information),
    "mean": (chance.in_turn,),
    "sum": (chance.whole_law,),
    "norm": (_triangle, _norms),
    "abs": (_triangle, _absolute, _count, _subset),
    "inner": (_cauchy_schwarz,),
    "mul": (_cauchy_schwarz,),
    "prob": (chance.of_an_event, chance.complement, chance.markov),
    "indicator": (chance.of_an_event, chance.complement),
    "floor": (_rounded,),
    "ceil": (_rounded,),
    "max": (_chosen,),
    "min": (_chosen,),
    "sup": (_extremum, _dual_norm),
    "inf": (_extremum, _negated),
    "exp": (chance.jensen, _tangent),
    "ln": (chance.jensen, _tangent),
    "pow": (chance.jensen, _squared_sum),
}
