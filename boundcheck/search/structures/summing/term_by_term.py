"""A goal that is linear in the sums over one range is one relation at each index, added up."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial

import numpy as np

from ....kernel.evident.derivative import derivative
from ....kernel.evident.forms import Form, expand, multiply, power
from ....kernel.goal import Goal
from ....kernel.rules.adding_up import summand
from ....numerics.effort import remembered
from ....terms import ONE, ZERO, Declined, Relation, Term
from ...proving.plan import Move, Node, tactic
from ..driver import routine
from ..probes import is_false
from ..scalar_closing import atoms_of
from .sum_steps import adding_up, combination, defining, needed_side
from .views import View, distinct, folds_in, inside_of, inverted, open_sums, outer_sums, sums_like, view_of

MOST_READINGS, MOST_MOVES = 6, 3
#: The coefficient of each sum, and under ONE what is left over.
Linear = dict[Term, Term]
Reader = Callable[[View, Term, list[Term]], Iterator[Linear]]
MOST_MULTIPLIERS, _MULTIPLIERS = 3, (0, 1, -1, 0.5, -0.5, 2, -2)


def linear_readings(view: View, gap: Term, sums: list[Term]) -> Iterator[Linear]:
    """The ways to read the gap as a combination of these sums. A product of two of them can be read in two ways."""
    names = {view.hide(fold): fold for fold in sums}

    def options(monomial: Form) -> list[tuple[Term, Form]]:
        held = [base for base, e in monomial.powers.items() if base.term in names and isinstance(e, int) and e > 0]
        return [(names[base.term], multiply(monomial, power(base.form, -1))) for base in held] or [(ONE, monomial)]

    parts = [options(monomial.scaled(count)) for monomial, count in expand(view.form(gap)).items()]
    for choice in itertools.islice(itertools.product(*parts), MOST_READINGS):
        linear: Linear = {}
        for fold, coefficient in choice:
            linear[fold] = linear[fold] + coefficient.term if fold in linear else coefficient.term
        yield {fold: view.show(view.context.form(coefficient).term) for fold, coefficient in linear.items()}


def _spread(goal: Goal, linear: Linear, like: Term) -> Iterator[Linear]:
    """What is left over is shared out among the indices, in proportion to the terms of some sum."""
    view, rest = view_of(goal), linear.get(ONE, ZERO)
    sums = {fold: coefficient for fold, coefficient in linear.items() if fold is not ONE}
    if rest is ZERO or view.shows(rest >= 0):
        yield sums
    others = sorted(sums_like(goal, like), key=lambda fold: view.value_of(fold) is fold) if rest is not ZERO else []
    for fold in others:
        limits = [bound.right for bound in view.bounds_of(fold) if bound.right.is_scalar]
        for total in dict.fromkeys([view.value_of(fold), *limits]):
            is_size = total is not fold or (goal.conclusion.op != "==" and view.shows(fold >= 0))
            if total is not ZERO and is_size:
                yield sums | {fold: view.simplified(sums.get(fold, ZERO) + rest / total)}


def _with_multipliers(goal: Goal, linear: Linear, like: Term, op: str) -> Iterator[Linear]:
    """Small multiples of the sums that the conditions speak of are taken off."""
    view, stated = view_of(goal), outer_sums(*goal.hypotheses)
    known = [fold for fold in distinct(view, stated) if fold.ends == like.ends][:MOST_MULTIPLIERS]
    inside, sums = inside_of(goal, like, *known), {fold: c for fold, c in linear.items() if fold is not ONE}
    if len(known) < 2 or not inside.probe.size:
        return
    grid = np.array(list(itertools.product(_MULTIPLIERS, repeat=len(known))), float)
    each = inside.probe.values(summand(combination((c, fold) for fold, c in sums.items()), inside.index))
    terms = grid @ np.array([inside.probe.values(inside.body(fold)) for fold in known])
    totals = grid @ np.array([inside.probe.values(fold) for fold in known])
    for row, term, total in zip(grid, terms, totals, strict=True):
        if not is_false(-term, op, each).any() and not is_false(total, op, inside.probe.values(linear.get(ONE, ZERO))).any():
            yield sums | {f: view.simplified(sums.get(f, ZERO) + Fraction(x)) for f, x in zip(known, row, strict=True)}
            return


def tangent_reading(view: View, gap: Term, sums: list[Term]) -> Iterator[Linear]:
    """The gap as its own tangent plane in the sums."""
    hidden = view.hide(gap)
    slopes = {fold: view.show(view.context.form(derivative(hidden, view.hide(fold).name)).term) for fold in sums}
    yield slopes | {ONE: view.simplified(gap - combination((c, fold) for fold, c in slopes.items()))}


def _two_sided(view: View, linear: Linear, op: str) -> Relation:
    """That the combination is at least 0, with no minus sign where one can be avoided."""
    is_negative = {fold: view.form(coefficient).coefficient < 0 for fold, coefficient in linear.items()}
    small = combination((view.simplified(-coefficient), fold) for fold, coefficient in linear.items() if is_negative[fold])
    return Relation(small, op, combination((c, fold) for fold, c in linear.items() if not is_negative[fold]))


def termwise_relations(goal: Goal, wanted: Relation, readings: Reader) -> Iterator[Relation]:
    """Relations between sums that seem to hold at each index, and to give what is wanted."""
    view = view_of(goal)
    sums = distinct(view, [*outer_sums(wanted), *(p for p in wanted.gap.subterms() if p.op == "sum" and p.is_scalar)])
    ops = {"==": ["=="], "<": ["<", "<="], ">": ["<", "<="]}.get(wanted.op, ["<="])
    left, right = wanted.sides
    # The normal form of a sum without unknown entries hides its term.
    if left.op == right.op == "sum" and left.ends == right.ends and left.is_scalar != right.is_scalar:
        inside = inside_of(goal, left, right)
        if inside.probe.allows(Relation(inside.body(left), wanted.op, inside.body(right))):
            yield wanted
    for ends in dict.fromkeys(fold.ends for fold in sums if not fold.is_scalar):
        group = [fold for fold in sums if fold.ends == ends]
        inside = inside_of(goal, *sums_like(goal, group[0]), *group)
        for reading in (each for each in readings(view, wanted.gap, group) if set(each) - {ONE}):
            shared = [*_spread(goal, reading, group[0]), *_with_multipliers(goal, reading, group[0], ops[-1])]
            for linear, op in itertools.product(shared, ops):
                relation = _two_sided(view, linear, op)
                each = Relation(summand(relation.left, inside.index), op, summand(relation.right, inside.index))
                leftover = wanted.gap - (relation.left - relation.right if op == "==" else relation.gap)
                is_enough = view.probe.allows(leftover.eq(0) if op == "==" else leftover >= 0)
                is_true = inside.probe.confirms(each) if op == "<" else inside.probe.allows(each)
                is_circular = len(linear) == 1 and outer_sums(*linear.values())
                if (
                    is_enough
                    and is_true
                    and inside.probe.has_values(each.gap)
                    and relation.left is not relation.right
                    and not is_circular
                ):
                    yield relation


def _coefficients(term: Term) -> list[Term]:
    if term.op in ("add", "sub"):
        return [*_coefficients(term.args[0]), *_coefficients(term.args[1])]
    return [term.args[0]] if term.op == "mul" else []


def _by_terms(node: Node, relation: Relation, wanted: Relation) -> None:
    if wanted != node.goal.conclusion:
        node, rest = defining(node, *wanted.sides).apply("cut", lemma=wanted)
        routine(rest).summarised = True
    node = defining(node, *_coefficients(relation.left), *_coefficients(relation.right))
    routine(adding_up(node, relation).rest)


def _moves(goal: Goal, wanted: Relation, cost: float, readings: Reader = linear_readings) -> Iterator[Move]:
    for relation in itertools.islice(dict.fromkeys(termwise_relations(goal, wanted, readings)), MOST_MOVES):
        yield Move(cost, partial(_by_terms, relation=relation, wanted=wanted))


@tactic(0.01, looks_for=["sum"])
def term_by_term(goal: Goal) -> Iterator[Move]:
    if goal.conclusion.op != "!=" and open_sums(goal):
        yield from _moves(goal, goal.conclusion, 0.01)


def isolated(goal: Goal, atom: Term) -> Relation | None:
    """The conclusion solved for an atom that occurs once, if that seems true."""
    view, sides = view_of(goal), needed_side(goal, atom)
    value = inverted(view.hide(goal.conclusion.gap), view.hide(atom), ZERO)
    if value is None or not sides:
        return None
    ops = [side[0] for side in sides] if goal.conclusion.op in ("<", ">") else sides
    solved = (Relation(atom, op, view.show(view.context.form(value).term)) for op in ops)
    return next(filter(view.probe.allows, solved), None)


def _is_linear_in(view: View, gap: Term, fold: Term) -> bool:
    reading = next(linear_readings(view, gap, [fold]))
    return all(view.hide(fold) not in view.hide(coefficient).subterms() for coefficient in reading.values())


@tactic(0.03, looks_for=["sum"])
def under_a_function(goal: Goal) -> Iterator[Move]:
    """A sum under a monotone function is first brought out."""
    for fold in open_sums(goal):
        if not _is_linear_in(view_of(goal), goal.conclusion.gap, fold) and (wanted := isolated(goal, fold)) is not None:
            yield from _moves(goal, wanted, 0.03)


@tactic(0.048, looks_for=["sum"])
def tangent_planes(goal: Goal) -> Iterator[Move]:
    """A sum is at most a concave function of other sums if its term is at most the tangent plane, as in Minkowski's."""
    sums = open_sums(goal)
    for fold in sums if len(sums) > 2 else ():
        if (wanted := isolated(goal, fold)) is not None:
            with suppress(Declined):
                yield from itertools.islice(_moves(goal, wanted, 0.049, tangent_reading), 1)


@remembered
def merged_sums() -> set[Term]:
    """Those that this search has made, and should not take apart again."""
    return set()


def _merge(node: Node, linear: Linear, merged: Term) -> None:
    parts = combination((coefficient, fold) for fold, coefficient in linear.items() if fold is not ONE)
    op = {"<": ">", "<=": ">="}.get(node.goal.conclusion.op, node.goal.conclusion.op)
    merged_sums().add(merged)
    rest = adding_up(node, merged.eq(parts)).rest
    rest.apply("cut", lemma=Relation(merged + linear.get(ONE, ZERO), op, ZERO))


@tactic(0.12, looks_for=["sum"])
def merging(goal: Goal) -> Iterator[Move]:
    """The sums that occur linearly become one, which may then be bounded as a whole."""
    view, gap = view_of(goal), goal.conclusion.gap
    sums = [fold for fold in open_sums(goal) if _is_linear_in(view, gap, fold)]
    if any(fold.index.name in inner.variables for fold in sums for inner in folds_in(fold.body.eq(0))):
        return
    for ends in dict.fromkeys(fold.ends for fold in sums):
        group = [fold for fold in sums if fold.ends == ends]
        linear, inside = next(linear_readings(view, gap, group)), inside_of(goal, *group)
        coefficients = [coefficient for fold, coefficient in linear.items() if fold is not ONE]
        if len(coefficients) > 1 and not atoms_of(*coefficients):
            body = summand(combination((c, fold) for fold, c in linear.items() if fold is not ONE), inside.index)
            yield Move(0.12, partial(_merge, linear=linear, merged=inside.moment(inside.form(body))))
