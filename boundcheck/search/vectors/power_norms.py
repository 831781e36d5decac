"""The inequalities among l_p norms, each proved by adding up one scalar inequality over the coordinates."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...kernel.records.atoms import absolute
from ...numerics import effort
from ...terms import DIM, ONE, OO, Relation, Term, apply, fresh_name, num, var
from ..prove import ALLOWANCES
from ..proving.plan import Node
from ..structures.driver import Driver
from ..structures.scalar_closing import by_scalars
from .linearising import has_structure

TWO = num(2)


class Norm(NamedTuple):
    term: Term

    @property
    def vector(self) -> Term:
        return self.term.args[0]

    @property
    def p(self) -> Term:
        return self.term.args[1] if len(self.term.args) > 1 else TWO

    def of(self, vector: Term) -> Norm:
        return Norm(apply("norm", vector, *self.term.args[1:]))

    def size_at(self, index: Term) -> Term:
        return absolute(apply("coordinate", self.vector, index))


def by_coordinates(node: Node, norm: Norm) -> tuple[Node, Relation]:
    """Go on with the norm's power as a sum over the coordinates, or with the norm as their maximum."""
    if norm.p is OO:
        node = node.then("classical", name="norm.largest", at=[norm.vector])
        return node, norm.term.eq(apply("maxover", norm.size_at(_index(norm.term)), _index(norm.term), 1, DIM))
    node = node.then("classical", name="norm.coordinates", at=[norm.vector, norm.p])
    if len(norm.term.args) == 1:
        same, node = node.apply("substitute", old=apply("norm", norm.vector, 2), new=norm.term)
        same.apply("expand")
    return node, (norm.term**norm.p).eq(_over_coordinates(lambda i: norm.size_at(i) ** norm.p, norm.term))


def _index(*around: Term) -> Term:
    return var(fresh_name("i", {name for term in around for name in term.variables}))


def _over_coordinates(body: Callable[[Term], Term], *around: Term) -> Term:
    return apply("sum", body(_index(*around)), _index(*around), 1, DIM)


def _closing(
    node: Node, premises: Iterable[Relation], *norms: Norm, index: Term | None = None, level: Term | None = None
) -> None:
    """Close a goal by a scalar lemma, which sees no more of the norms' exponents, or of the level, than the premises say."""
    exponents = [norm.p for norm in norms if norm.p is not OO]
    bounds = [p >= 1 for p in exponents if p.op != "num"]
    hidden = [*(norm.size_at(index) for norm in norms if index), *(p for p in exponents if p.args)]
    needed = [premise for premise in dict.fromkeys((*premises, *bounds)) if premise.variables]
    general = by_scalars(node.knowing(*needed), needed, [level, *hidden] if level else hidden)
    # The lemma is known to hold, so it gets all the steps that it needs.
    engine = effort.current.get().memory[Driver].scalar
    any(engine.solve(general, allowance) for allowance in ALLOWANCES[:3])


def _cut(node: Node, relation: Relation) -> list[Node]:
    return node.apply("cut", lemma=relation)


def coordinate_bound(node: Node, norm: Norm, index: Term) -> tuple[Node, Relation]:
    """Go on with abs(v[index]) <= the norm of v."""
    relation = norm.size_at(index) <= norm.term
    showing, rest = _cut(node, relation)
    showing, spelt = by_coordinates(showing, norm)
    showing = showing.then("member", fold=spelt.right, at=index)
    _closing(showing, [spelt, spelt.right.at(index) <= spelt.right], norm, index=index)
    return rest, relation


def _each(node: Node, relation: Relation, bounded: Iterable[Norm] = ()) -> tuple[Node, Term, list[Relation], Node]:
    """Add up a relation among sums over the coordinates: the node for one coordinate, its index, what is known there of each
    `bounded` norm, and the node from which to go on."""
    each, rest = node.apply("add_up", relation=relation)
    [index], bounds = map(var, each.goal.integers - node.goal.integers), []
    for norm in bounded:
        each, bound = coordinate_bound(each, norm, index)
        bounds.append(bound)
    return each, index, bounds, rest


def _adding_up(node: Node, relation: Relation, given: list[Relation], norms: list[Norm], bounded: Iterable[Norm] = ()) -> Node:
    """Go on with a relation among sums over the coordinates. Of three norms, the first is that of the others' sum."""
    each, index, bounds, rest = _each(node, relation, bounded)
    if len(norms) == 3:
        each, bound = _coordinate_triangle(each, norms, index)
        bounds.append(bound)
    _closing(each, [*given, *bounds], *norms, index=index)
    return rest


def _by_powers(node: Node, spelt: Iterable[Relation], p: Term) -> None:
    """Close a goal whose p-th power is a known relation among sums, once these are written as powers of norms."""
    for relation in spelt:
        node = node.then("substitute", old=relation.right, new=relation.left)
    node.using("pow.reflects", *node.goal.conclusion.sides, p)


def _spelling(node: Node, *norms: Norm) -> tuple[Node, list[Relation]]:
    relations = []
    for norm in norms:
        node, relation = by_coordinates(node, norm)
        relations.append(relation)
    return node, relations


def _largest(node: Node, norm: Norm) -> tuple[Node, Term, list[Relation]]:
    """Go on with an index at which the norm for p = oo is attained."""
    node, spelt = by_coordinates(node, norm)
    index = var(fresh_name("k", node.goal.variables))
    return node.then("attained", fold=spelt.right, index=index), index, [spelt, spelt.right.eq(spelt.right.at(index))]


def falling(node: Node, low: Norm, high: Norm) -> None:
    """Close the goal that the norm with the higher exponent is at most that with the lower."""
    if high.p is OO:
        node, index, known = _largest(node, high)
        node, bound = coordinate_bound(node, low, index)
        return _closing(node, [*known, bound], low, index=index)
    order = low.p <= high.p
    node, (lower, higher) = _spelling(node.knowing(order), low, high)
    added = higher.right <= low.term ** (high.p - low.p) * lower.right
    return _closing(_adding_up(node, added, [order], [low, high], [low]), [order, added, lower, higher], low, high)


def dimension_factor(low: Norm, high: Norm) -> Term:
    return DIM ** (1 / low.p if high.p is OO else 1 / low.p - 1 / high.p)


def rising(node: Node, low: Norm, high: Norm) -> None:
    """Close the goal that the norm with the lower exponent is at most the other, times `dimension_factor`."""
    ones, order = _over_coordinates(lambda _: ONE), [] if high.p is OO else [low.p <= high.p]
    node, lower = by_coordinates(node.knowing(*order), low)
    if high.p is not OO:
        is_positive = high.term > 0
        tangent, node = node.apply("split", on=is_positive)
        tangent, higher = by_coordinates(tangent, high)
        # The level at which equal coordinates would have the higher norm.
        level, share = high.term / DIM ** (1 / high.p), low.p / high.p
        added = lower.right <= share * level ** (low.p - high.p) * higher.right + (1 - share) * level**low.p * ones
        each, index, _, tangent = _each(tangent, added)
        _closing(each, [*order, level > 0], low, high, index=index, level=level)
        _by_powers(tangent, [lower, higher], low.p)
        order.append(is_positive.negated())
    added = lower.right <= high.term**low.p * ones
    _closing(_adding_up(node, added, [], [low], [high]), [*order, added, lower], low, high)


def hoelder(node: Node, first: Norm, second: Norm, sign: int) -> None:
    """Close the goal that the inner product, or its negative, is at most the product of two norms with conjugate exponents."""
    first, second = (second, first) if first.p is OO else (first, second)
    u, v = first.vector, second.vector
    product, ones = node.goal.conclusion.left if sign > 0 else node.goal.conclusion.left.args[0], _over_coordinates(lambda _: ONE)
    node = node.then("classical", name="inner.coordinates", at=list(product.args))
    spelt = node.goal.known[-1] if node.goal.known[-1].left is product else next(r for r in node.goal.known if r.left is product)
    sizes = _over_coordinates(lambda i: first.size_at(i) * second.size_at(i), u, v)
    at_most = num(sign) * spelt.right <= sizes
    each, node = node.apply("add_up", relation=at_most)
    by_scalars(each, [])
    if second.p is OO:
        node, lower = by_coordinates(node, first)
        added = sizes <= second.term * lower.right
        return _closing(_adding_up(node, added, [], [first, second], [second]), [spelt, at_most, added, lower], first)
    conjugate, is_positive = [first.p > 1, (1 / first.p + 1 / second.p).eq(1)], first.term * second.term > 0
    young, vanishing = node.knowing(*conjugate).apply("split", on=is_positive)
    young, (left, right) = _spelling(young, first, second)
    positive = [first.term > 0, second.term > 0]
    scales = [first.term * second.term / (norm.p * norm.term**norm.p) for norm in (first, second)]
    added = sizes <= scales[0] * left.right + scales[1] * right.right
    young = _adding_up(young.knowing(*positive), added, [*conjugate, *positive], [first, second])
    _closing(young, [*conjugate, *positive, spelt, at_most, added, left, right], first, second)
    added = sizes <= first.term * second.term * ones
    vanishing = _adding_up(vanishing, added, [], [first, second], [first, second])
    return _closing(vanishing, [spelt, at_most, added, is_positive.negated()])


def _coordinate_triangle(node: Node, norms: list[Norm], index: Term) -> tuple[Node, Relation]:
    whole, first, second = (apply("coordinate", norm.vector, index) for norm in norms)
    relation = absolute(whole) <= absolute(first) + absolute(second)
    showing, rest = _cut(node, relation)
    expanding, showing = _cut(showing, whole.eq(first + second))
    expanding.apply("expand")
    by_scalars(showing, [whole.eq(first + second)])
    return rest, relation


def minkowski(node: Node, whole: Norm, first: Norm, second: Norm) -> None:
    """Close the goal that a norm is at most the sum of two, whose vectors add up to its own."""
    norms, p = [whole, first, second], whole.p
    if p is OO:
        node, index, known = _largest(node, whole)
        for norm in (first, second):
            node, bound = coordinate_bound(node, norm, index)
            known.append(bound)
        node, bound = _coordinate_triangle(node, norms, index)
        return _closing(node, [*known, bound], *norms, index=index)
    node, spelt = _spelling(node, *norms)
    total, sums = first.term + second.term, [relation.right for relation in spelt]
    if p is ONE:
        added = sums[0] <= sums[1] + sums[2]
        return _closing(_adding_up(node, added, [], norms), [added, *spelt], *norms)
    for norm, other in ((first, 2), (second, 1)):
        node, vanishing = node.apply("split", on=norm.term > 0)
        added, is_nil = sums[0] <= sums[other], norm.term <= 0
        _closing(_adding_up(vanishing, added, [is_nil], norms, [norm]), [added, spelt[0], spelt[other]], *norms)
    positive = [first.term > 0, second.term > 0]
    added = sums[0] <= (total / first.term) ** (p - 1) * sums[1] + (total / second.term) ** (p - 1) * sums[2]
    return _closing(_adding_up(node, added, positive, norms), [*positive, added, *spelt], *norms)


def lightened(node: Node) -> Node:
    """Go on with the conditions on the parameters alone, if the goal is then still evidently defined."""
    goal = node.goal
    plain = [premise for premise in goal.premises if not has_structure(premise.gap)]
    if len(plain) == len(goal.premises) or goal.keeping(plain, ()).context.obstacle(goal.conclusion.gap):
        return node
    return node.keeping(plain, [])
