"""What a function's classes say of their own constants. If these cannot hold, no function is in them all."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial

from ...kernel.evident.context import context_of
from ...kernel.goal import Goal
from ...terms import DIM, ONE, ZERO, Kind, Relation, Sort, Term, apply, fresh_name, names_in, relations_of, symbol
from ..proving.plan import Move, Node, is_evident, tactic
from ..structures.assumption_instances import Instance, granted, index_context, instance_at
from .gram import Gram
from .linearising import has_structure
from .setting import Setting
from .two_points import classes_of


def _limits(classes: dict[str, list[tuple[Term, ...]]]) -> Iterator[tuple[Relation, Term]]:
    """Each relation, and how far apart two points must be to show it."""
    smooth, strong, lipschitz = ([c for (c,) in classes.get(name, ())] for name in ("smooth", "strongly_convex", "lipschitz"))
    yield from ((constant >= 0, ONE) for constant in (*smooth, *lipschitz))
    yield from ((least <= most, ONE) for least, most in itertools.product(strong, smooth + [ZERO] * ("concave" in classes)))
    yield from ((least <= 0, (4 * bound + 1) / least) for least, bound in itertools.product(strong, lipschitz))


@tactic(0, looks_for=["smooth", "lipschitz", "strongly_convex"])
def class_constants(goal: Goal) -> Iterator[Move]:
    for function, classes in classes_of(goal).items():
        for relation, distance in _limits(classes):
            if not is_evident(goal, relation):
                yield Move(0, partial(_limited, function=function, relation=relation, distance=distance))


def _limited(node: Node, function: Term, relation: Relation, distance: Term) -> None:
    node.saying(f"No function {function} is in these classes unless {relation}.")
    showing, _ = node.apply("cut", lemma=relation)
    holds, fails = showing.saying("", summarised=True).apply("split", on=relation)
    holds.apply("evident")
    fails, rest = fails.apply("cut", lemma=ZERO > 0)
    rest.apply("evident")
    goal, unit = fails.goal, ONE
    fails = fails.keeping([premise for premise in goal.premises if not has_structure(premise.gap)], [])
    is_on_reals = any(part.op == "value" and part.args[1].sort is Sort.REAL for r in goal.premises for part in r.gap.subterms())
    if DIM.name in names_in(goal.scope) and not is_on_reals:
        unit = symbol(fresh_name("unit", goal.variables), Kind(Sort.VECTOR))
        fails = fails.then("classical", name="norm.unit", at=[], new=[unit.name])
    values = (apply("value", function, size * unit) for size in (ZERO, distance))
    Gram(Setting(fails.goal), list(values)).prove(fails)


@tactic(0, looks_for=["all"])
def bounds_on_norms(goal: Goal) -> Iterator[Move]:
    """A bound on the norms of a sequence is not negative, if the sequence has a term."""
    for assumption in goal.assumptions:
        for relation in relations_of(assumption.body) or () if assumption.op == "all" else ():
            small, large = relation.sides if relation.op[0] == "<" else relation.sides[::-1]
            is_a_bound = relation.op[0] in "<>" and large.is_scalar and assumption.index.name not in large.variables
            is_wanted = (
                is_a_bound and has_structure(small) and context_of().shows(small >= 0) and not is_evident(goal, large >= 0)
            )
            if is_wanted and (instance := instance_at(index_context(goal), assumption, [assumption.first])):
                yield Move(0, partial(_not_negative, bound=large, instance=instance))


def _not_negative(node: Node, bound: Term, instance: Instance) -> None:
    showing, _ = node.apply("cut", lemma=bound >= 0)
    granted(showing, [instance]).apply("evident")
