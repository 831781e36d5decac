"""l_p norms and coordinates: rows for the Gram method, and the way to a goal about sums of reals."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from functools import partial

from ...kernel.arrays.expansion import expansion_in, is_euclidean
from ...terms import ONE, OO, Relation, Term, apply
from ..proving.plan import Node
from ..structures.scalar_closing import atoms_of
from . import power_norms
from .power_norms import Norm, lightened
from .programme import Row, Source
from .setting import Setting
from .sizes import scaled_parts

MOST_NORMS, NORM_COST = 12, 1.9


def has_coordinates(term: Term) -> bool:
    parts = term.subterms(bound=True)
    return any(part.op == "coordinate" or (part.op == "norm" and not is_euclidean(part)) for part in parts)


def _derive(node: Node, relation: Relation, close: Callable[[Node], object]) -> Node:
    showing, rest = node.apply("cut", lemma=relation)
    close(showing)
    return rest


def _row(setting: Setting, relation: Relation, close: Callable[[Node], object], reason: str) -> Row:
    return setting.row(relation, (Source(relation, partial(_derive, relation=relation, close=close), reason),), NORM_COST)


def _lightly(prove: Callable[..., None], *arguments: object) -> Callable[[Node], None]:
    return lambda node: prove(lightened(node), *arguments)


def _norms(setting: Setting) -> list[Norm]:
    """Those that are named; and then of each vector in them or in an inner product, the norms with the same exponents."""
    linear = setting.linear
    named = [Norm(atom.term) for atom in linear.atoms if atom.term.op == "norm"]
    has_others = any(not is_euclidean(norm.term) for norm in named)
    if not has_others and not any(atom.term.op == "coordinate" for atom in linear.atoms):
        return []
    squared = [Norm(apply("norm", vector)) for vector in linear.named]
    return list(
        {tuple(linear.poly(norm.term)): norm for norm in reversed([*named, *squared]) if linear.poly(norm.term)}.values()
    )[::-1][:MOST_NORMS]


def _inverse(setting: Setting, norm: Norm) -> Term:
    return ONE - ONE if norm.p is OO else 1 / norm.p


def norm_rows(setting: Setting) -> Iterator[Row]:
    norms, linear, context = _norms(setting), setting.linear, setting.goal.context
    for low, high in itertools.permutations(norms, 2):
        same = low.of(high.vector)
        difference = setting.parameters(_inverse(setting, low) - _inverse(setting, high))
        if difference and difference.sign > 0 and linear.poly(same.term).keys() == linear.poly(low.term).keys():
            factor = context.form(power_norms.dimension_factor(same, high)).term
            reason = "Adding up over the coordinates"
            yield _row(setting, high.term <= same.term, _lightly(power_norms.falling, same, high), reason)
            yield _row(setting, same.term <= factor * high.term, _lightly(power_norms.rising, same, high), reason)
    for first, second in itertools.combinations(norms, 2):
        if not is_euclidean(first.term) and not setting.parameters(_inverse(setting, first) + _inverse(setting, second) - 1):
            product = apply("inner", first.vector, second.vector)
            for sign, side in ((1, product), (-1, -product)):
                close = _lightly(power_norms.hoelder, first, second, sign)
                yield _row(setting, side <= first.term * second.term, close, "By Hoelder's inequality")
    for whole, (first, second) in itertools.product(norms, itertools.combinations(norms, 2)):
        if whole not in (first, second) and whole.p is first.p is second.p and not is_euclidean(whole.term):
            vectors = [linear.vector(norm.vector) for norm in (whole, first, second)]
            if parts := scaled_parts(setting, vectors, (first.term, second.term)):
                relation = whole.term <= parts[0][1] + parts[1][1]
                yield _row(setting, relation, partial(_triangle, whole=whole, parts=parts), "By Minkowski's inequality")
    for atom, norm in itertools.product([atom.term for atom in linear.atoms if atom.term.op == "coordinate"], norms):
        if len(atom.args) == 2 and linear.vector(atom.args[0]).keys() <= linear.vector(norm.vector).keys():
            relation = norm.size_at(atom.args[1]) <= norm.term
            yield _row(setting, relation, partial(_bounding, norm=norm, index=atom.args[1]), "No coordinate exceeds the norm")


def _bounding(node: Node, norm: Norm, index: Term) -> None:
    power_norms.coordinate_bound(node, norm, index)[0].apply("evident")


def _triangle(node: Node, whole: Norm, parts: list[tuple[Term, Term]]) -> None:
    first, second = (whole.of(vector) for vector, _ in parts)
    plain = whole.term <= first.term + second.term
    if plain != node.goal.conclusion:
        expanding, node = node.apply("via", bound=plain.gap)
        expanding.apply("expand")
        node = node.then("rewrite", to=plain)
    power_norms.minkowski(lightened(node), whole, first, second)


def as_sums(node: Node) -> None:
    """Write each norm and inner product by the coordinates of the vectors that it is made of."""
    goal = node.goal
    node.saying("Write the norms and inner products by coordinates.")
    for atom in atoms_of(goal.conclusion, *goal.hypotheses):
        if atom.op == "norm":
            node, spelt = power_norms.by_coordinates(node, Norm(atom))
        elif atom.op == "inner":
            node = node.then("classical", name="inner.coordinates", at=list(atom.args))
            spelt = next(relation for relation in reversed(node.goal.known) if relation.left is atom)
        else:
            continue
        fold = spelt.right
        opened = fold.rebound(_by_entries(node, fold.body))
        if opened is not fold:
            same, node = node.apply("alike", left=fold, right=opened)[:: 2 if fold.op == "maxover" else 1]
            same.apply("expand")
            node = node.then("substitute", old=fold, new=opened)
        exponent = Norm(atom).p if atom.op == "norm" else ONE
        if spelt.left in (part for relation in (goal.conclusion, *goal.hypotheses) for part in relation.gap.subterms()):
            node = node.then("substitute", old=spelt.left, new=opened)
        if atom is not spelt.left and any(
            atom in relation.gap.subterms() for relation in (node.goal.conclusion, *node.goal.hypotheses)
        ):
            root = opened if exponent is ONE else opened ** (1 / exponent)
            equal, node = node.apply("substitute", old=atom, new=root)


def _by_entries(node: Node, body: Term) -> Term:
    kernel = expansion_in(node.goal.context)
    return body.replace({part: kernel.real(part) for part in body.subterms() if part.op == "coordinate"})
