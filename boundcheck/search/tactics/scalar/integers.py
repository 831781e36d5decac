"""Floors, small ranges, and the gap of 1 between integers."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ....kernel.goal import Goal
from ....kernel.records.atoms import is_integer
from ....kernel.records.interval import fraction
from ....terms import ONE, Term, var
from ...proving.gaps import is_inequality, is_strict
from ...proving.plan import Move, Node, tactic
from ...proving.samples import samples_of
from .cases import cases_on
from .new_variables import new_variable
from .tidying import range_bounds


@tactic(0.035, looks_for=["floor", "ceil"])
def roundings(goal: Goal) -> Iterator[Move]:
    """A floor or ceiling becomes an integer variable between two bounds."""
    for relation in (goal.conclusion, *goal.hypotheses):
        for part in relation.gap.subterms():
            if part.op in ("floor", "ceil") and part.variables and not (relation.op == "==" and part.args[0] in relation.sides):
                yield Move(0.05 if relation is goal.conclusion else 0.3, partial(_name_rounding, part))
                return


def _name_rounding(part: Term, node: Node) -> None:
    goal, k, inside = node.goal, new_variable(node.goal, "k"), part.args[0]
    bounds = range_bounds(goal, part, k)
    for fact in ("floor.below", "floor.near") if part.op == "floor" else ("ceil.above", "ceil.near"):
        node = node.using(fact, inside).rest
    node = node.saying(f"Write {k} for the integer {part}.").then("name", variable=k, value=part)
    between = [k <= inside, k > inside - 1] if part.op == "floor" else [k >= inside, k < inside + 1]
    node.knowing(*bounds).keeping([*(r for r in node.goal.hypotheses if r != k.eq(part)), *between, *bounds], [])


@tactic(0.035)
def ranges(goal: Goal) -> Iterator[Move]:
    """Take a short range point by point, or set aside the first value of a long one."""
    context, gap = goal.context, goal.conclusion.gap
    in_ends = {name for part in gap.subterms() if part.is_binder for end in part.ends for name in end.variables}
    for name in sorted(goal.integers & gap.variables):
        n, span = var(name), context.enclose(var(name))
        if span.is_finite and span.hi - span.lo <= 70:
            lo, hi = int(fraction(span.lo)), int(fraction(span.hi))
            cost = 0.05 if hi - lo <= 3 else 0.3 + (hi - lo) / 60 * (1 if name in in_ends or len(gap.variables) == 1 else 3)
            yield Move(cost, partial(_each_value, n, lo, hi))
        elif abs(span.lo) < 1000:
            yield Move(0.55, partial(cases_on, n <= int(fraction(span.lo))))
        elif not span.lo.is_finite() and span.hi > 0:
            yield Move(0.6, partial(cases_on, n <= 0))


def _each_value(n: Term, lo: int, hi: int, node: Node, first: bool = True) -> None:
    if first:
        node.saying(f"Take each {n} from {lo} to {hi}.", summarised=True)
    if lo < hi:
        below, above = node.apply("split", on=n <= (lo + hi) // 2)
        _each_value(n, lo, (lo + hi) // 2, below, False)
        _each_value(n, (lo + hi) // 2 + 1, hi, above, False)


@tactic(0.06)
def residues(goal: Goal) -> Iterator[Move]:
    """If a - m*b takes only a few values, as n - 2*floor(n/2) does, take each in turn."""
    samples = samples_of(goal)
    if len(goal.integers) < 2 or len(samples.points) < 8 or samples_of(_over_the_reals(goal)).allows(goal.conclusion):
        return
    for a, b in itertools.permutations(map(var, sorted(goal.integers)), 2):
        for m in range(1, 7):
            values = [float(value) for value in samples.values(a - m * b)]
            if max(values) - min(values) < 6 and len(set(map(float, samples.values(b)))) > 6:
                yield Move(0.06, partial(_each_residue, a, m * b if m > 1 else b, int(min(values)), int(max(values))))
                return


def _over_the_reals(goal: Goal) -> Goal:
    return replace(goal, integers=frozenset())


def _each_residue(a: Term, multiple: Term, lo: int, hi: int, node: Node) -> None:
    node = node.saying(f"Take each value of {a - multiple} from {lo} to {hi}.").knowing(a >= multiple + lo, a <= multiple + hi)
    for value in range(lo, hi):
        here, node = node.apply("split", on=a <= multiple + value)
        here.then("substitute", old=a, new=multiple + value)
    node.then("substitute", old=a, new=multiple + hi)


@tactic(0.035)
def gaps(goal: Goal) -> Iterator[Move]:
    """Between integers, a < b + 1 is enough for a <= b."""
    conclusion = goal.conclusion
    if (
        is_inequality(conclusion)
        and not is_strict(conclusion)
        and goal.integers
        and goal.context.shows(is_integer(conclusion.gap))
    ):
        relaxed = _over_the_reals(goal)
        if not samples_of(relaxed).allows(conclusion):
            yield Move(0.1, _widen)


def _widen(node: Node) -> None:
    gap = node.goal.conclusion.gap
    node.saying("Both sides are integers, so it is enough to come within 1.").using("integer.gap", -ONE, gap).rest.apply(
        "evident"
    )
