"""What the classes of the unknown functions say of each pair of points that a goal names."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ...kernel.arrays.expansion import expansion_in
from ...kernel.goal import Goal
from ...kernel.rules.array_rules import THEOREMS
from ...terms import FUNCTION_CLASSES, WITH_GRADIENTS, Relation, Sort, Term, apply
from ..proving.plan import Node, is_evident
from ..structures.driver import is_provable
from ..structures.scalar_closing import by_scalars
from .linearising import has_structure
from .programme import Row, Source
from .setting import Setting

MOST_POINTS = 7
#: For each theorem on two points: the classes whose constants it takes, what it costs, and its name in a proof.
_OF_PAIRS = {
    "convex.tangent": (("convex",), 1.0, "By convexity"),
    "concave.tangent": (("concave",), 1.0, "By concavity"),
    "strongly_convex.parabola": (("strongly_convex",), 1.1, "By strong convexity"),
    "smooth.below": (("smooth",), 1.1, "By smoothness"),
    "smooth.above": (("smooth",), 1.2, "By smoothness"),
    "smooth.gradients": (("smooth",), 1.3, "By smoothness"),
    "lipschitz.values": (("lipschitz",), 1.2, "By the Lipschitz bound"),
    "convex.interpolation": (("convex", "smooth"), 2.0, "By convexity and smoothness"),
    "concave.interpolation": (("concave", "smooth"), 2.0, "By concavity and smoothness"),
    "strongly_convex.interpolation": (("strongly_convex", "smooth"), 2.5, "By strong convexity and smoothness"),
    "smooth.interpolation": (("smooth",), 3.0, "By smoothness"),
}
_SYMMETRIC = ("smooth.gradients", "lipschitz.values")


def classes_of(goal: Goal) -> dict[Term, dict[str, list[tuple[Term, ...]]]]:
    """For each function, the constants of each class that it is assumed to be in."""
    found: dict[Term, dict[str, list[tuple[Term, ...]]]] = {}
    for assumption in goal.assumptions:
        if assumption.op in FUNCTION_CLASSES:
            found.setdefault(assumption.args[0], {}).setdefault(assumption.op, []).append(assumption.args[1:])
    return found


def applications(goal: Goal, function: Term, terms: Iterable[Term]) -> list[Term]:
    """The values and gradients of the function that these terms take."""
    parts = (part for term in terms for part in term.subterms() if part.op in ("value", "grad"))
    name = expansion_in(goal.context).expanded_part
    return [part for part in dict.fromkeys(parts) if part.args[0] is function or name(part.args[0]) is name(function)]


def using_theorem(node: Node, name: str, at: Iterable[Term]) -> Node:
    return node.then("classical", name=name, at=list(at))


def theorem_source(name: str, at: list[Term], reason: str) -> Source:
    [relation] = THEOREMS[name].statement(*at)[1]
    assert isinstance(relation, Relation)
    return Source(relation, partial(using_theorem, name=name, at=at), reason)


def class_rows(setting: Setting, terms: list[Term], is_wanted: Callable[[Term], bool] = lambda point: True) -> Iterator[Row]:
    """At the points of these terms, the first ones first."""
    for function, classes in classes_of(setting.goal).items():
        points: dict[Term, Term] = {}
        for point in (application.args[1] for application in applications(setting.goal, function, terms)):
            if is_wanted(point) and is_wanted(function):
                points.setdefault(setting.linear.kernel.expanded_part(setting.eliminations(point)), point)
        for source, cost in class_sources(setting, function, classes, list(points.values())[:MOST_POINTS]):
            yield from setting.rows(source.relation, (source,), cost)


def class_sources(
    setting: Setting, function: Term, classes: dict[str, list[tuple[Term, ...]]], points: list[Term]
) -> Iterator[tuple[Source, float]]:
    def constants(needed: Iterable[str]) -> Iterator[list[Term]]:
        return ([c for each in choice for c in each] for choice in itertools.product(*(classes.get(name, ()) for name in needed)))

    for name, (needed, cost, reason) in _OF_PAIRS.items():
        is_subsumed = name in ("smooth.interpolation", "smooth.above") and not classes.keys().isdisjoint(
            ("convex", "strongly_convex")
        )
        pairs = list((itertools.combinations if name in _SYMMETRIC else itertools.permutations)(points, 2))
        for values, pair in itertools.product(() if is_subsumed else constants(needed), pairs):
            yield theorem_source(name, [function, *values, *pair], reason), cost
    for kind in [kind for kind in WITH_GRADIENTS if kind in classes][:1]:
        for values, point in itertools.product(constants((kind, "lipschitz")), points):
            yield theorem_source(f"{kind}.lipschitz", [function, *values, point], "By the Lipschitz bound"), 1
    for point in points if "increasing" in classes and "convex" in classes else ():
        slope = apply("grad", function, point) >= 0
        yield Source(slope, partial(_rising, function=function, point=point), f"As {function} is increasing"), 1
    for x, y in itertools.permutations(points, 2) if "increasing" in classes else ():
        if x.sort is Sort.REAL and _is_ordered(setting, x <= y):
            yield theorem_source("increasing.keeps", [function, x, y], f"As {function} is increasing"), 1


def _rising(node: Node, function: Term, point: Term) -> Node:
    showing, rest = node.apply("cut", lemma=apply("grad", function, point) >= 0)
    for name, at in (("convex.tangent", [point, point - 1]), ("increasing.keeps", [point - 1, point])):
        showing = using_theorem(showing, name, [function, *at])
    by_scalars(showing, showing.goal.known[-2:])
    return rest


def _is_ordered(setting: Setting, relation: Relation) -> bool:
    gap = setting.eliminations(relation.gap)
    if is_evident(setting.goal, relation):
        return True
    return setting.parameters(gap).sign > 0 if not has_structure(gap) else is_provable(setting.goal.asking(relation), 0.1)
