"""Matrices that the conditions define are put in, and one that grows by a recurrence is written as a sum."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from functools import partial

from ...kernel.goal import Goal
from ...kernel.opening import are_equal
from ...terms import ONE, Sort, Term, apply, fresh_name, relations_of, var
from ..proving.plan import Move, Node, tactic
from ..structures.assumption_instances import granted, index_context, instance_at
from ..vectors.eliminating import Eliminations, vanishing_array
from .decomposing import has_matrices, sum_of, summands_of
from .definiteness import defined, symmetric_matrix


def is_due(goal: Goal) -> bool:
    return bool(_definitions(goal).definitions or next(_unaligned(goal), None))


def _definitions(goal: Goal) -> Eliminations:
    equations = [premise for premise in goal.premises if vanishing_array(premise) and not symmetric_matrix(premise)]
    found = Eliminations(goal, among=equations)
    if not any(found(side) is not side for relation in (goal.conclusion, *found.others) for side in relation.sides):
        found.definitions = [
            each
            for each in found.definitions
            if any(each.old in a.subterms(bound=True) for a in goal.assumptions if each.old.op == "symbol")
        ]
    return found


def put_in(node: Node) -> Node:
    eliminations = _definitions(node.goal)
    if eliminations.definitions:
        node.saying(" ".join(f"Put {old} = {new}." for old, new, *_ in eliminations.definitions))
        node = eliminations.put_in(node)
        goal = node.goal
        idle = [
            r for r in goal.premises if (array := vanishing_array(r)) and array.op == "minus" and array.args[0] is array.args[1]
        ]
        node = node.keeping(*([r for r in each if r not in idle] for each in (goal.hypotheses, goal.known)))
    while found := next(_unaligned(node.goal), None):
        node = _split(node, *found)
    return node


def _unaligned(goal: Goal) -> Iterator[tuple[Term, Term]]:
    """A sum of matrices, and the last index of a shorter sum of the same terms."""
    totals = [part for part in goal.conclusion.gap.subterms() if part.op == "total" and part.sort is Sort.MATRIX]
    light = index_context(goal)
    for long, short in itertools.permutations(totals, 2):
        are_alike = long.first is short.first and long.body is short.at(long.index) and not light.shows(long.last.eq(short.last))
        if are_alike and light.shows(short.last <= long.last) and light.shows(long.first - 1 <= short.last):
            yield long, short


def _split(node: Node, long: Term, short: Term) -> Node:
    is_one_more = index_context(node.goal).shows(long.last.eq(short.last + 1))
    later = long.at(long.last) if is_one_more else long.rebound(first=short.last + 1)
    equal, node = defined(node, long, short, later).apply("exchange", old=long, new=short + later)
    *ends, equal = equal.apply("classical", name="total.split", at=[long, short.last])
    halves = long.rebound(last=short.last) + long.rebound(first=short.last + 1)
    known, equal = equal.apply("exchange", old=long, new=halves)
    for child in (*ends, known):
        child.apply("evident")
    equal.apply("expand")
    return node


@tactic(0, looks_for=["all"])
def growing_sums(goal: Goal) -> Iterator[Move]:
    """V[t] == V[t - 1] + D[t] gives way to V[k] == V[0] + sum(D[t], t, 1, k)."""
    for assumption in goal.assumptions:
        links = relations_of(assumption.body) if assumption.op == "all" and has_matrices(assumption) else None
        array = vanishing_array(links[0]) if links and len(links) == 1 else None
        if array is None or array.sort is not Sort.MATRIX or array.op != "minus":
            continue
        for later, other in (array.args, array.args[::-1]):
            if later.op != "entry" or len(later.args) != 2:
                continue
            light, t = index_context(goal), assumption.index
            shift = light.form(later.args[1] - t).term
            own = [part for part in summands_of(other) if later.args[0].name in part.variables]
            rest = [part for part in summands_of(other) if part not in own]
            is_step = len(own) == 1 and own[0].op == "entry" and light.form(later.args[1] - own[0].args[1]).term is ONE
            if is_step and rest and shift.op == "num":
                yield Move(0, partial(_as_a_sum, recurrence=assumption, family=later.args[0], shift=shift, growth=sum_of(rest)))


def _as_a_sum(node: Node, recurrence: Term, family: Term, shift: Term, growth: Term) -> None:
    goal, light = node.goal, index_context(node.goal)
    k = var(fresh_name("n_", goal.variables | recurrence.body.variables))
    start, end = light.form(recurrence.first + shift - 1).term, light.form(recurrence.last + shift).term

    def at(index: Term) -> Term:
        total = apply("total", growth, recurrence.index, recurrence.first, light.form(index - shift).term)
        return apply("entry", family, start) + total

    closed = apply("all", are_equal(apply("entry", family, k), at(k)).term, k, start, end)
    node.saying(f"By induction, {apply('entry', family, k)} = {at(k)}.")
    each, rest = node.apply("induction", statement=closed)
    each.summarised = True
    j, earlier = each.goal.hypotheses[-1].left, each.goal.assumptions[-1]
    base, step = each.apply("split", on=j <= start)
    equal, base = base.apply("substitute", old=j, new=start)
    equal.apply("evident")
    defined(base, base.goal.conclusion.gap).apply("expand")
    context = index_context(step.goal)
    instances = [instance_at(context, earlier, [j - 1]), instance_at(context, recurrence, [context.form(j - shift).term])]
    step = granted(step, filter(None, instances))
    step = _split(step, at(j).args[1], closed.at(j - 1).args[0].args[0].args[1].args[1])
    Eliminations(step.goal, among=step.goal.known[-2:]).identity(step)
    rest.apply("forget", keep=[each for each in rest.goal.assumptions if each is not recurrence])
