"""Floors, small ranges, and the gap of 1 between integers."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ....kernel.goal import Goal
from ....kernel.records.atoms import is_integer
from ....kernel.records.interval import fraction
from ....numerics.simplest import folded
from ....terms import ONE, Relation, Term, apply, num, var
from ...proving.gaps import is_inequality, is_strict
from ...proving.plan import Move, Node, is_evident, tactic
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
                cost = 0.05 if relation is goal.conclusion else 0.3
                # The sharper bound is the harder to use, unless two roundings meet.
                if _is_log_of_integer(goal, part.args[0]):
                    rivals = {
                        other
                        for r in (goal.conclusion, *goal.hypotheses)
                        for other in r.gap.subterms()
                        if other.op == part.args[0].op
                    }
                    yield Move(cost + (-0.005 if len(rivals) > 1 else 0.05), partial(_name_rounded_log, part))
                yield Move(cost, partial(_name_rounding, part))
                return


def _is_log_of_integer(goal: Goal, term: Term) -> bool:
    is_to_a_base = term.op in ("log2", "log10") or (term.op == "log" and len(term.args) == 2 and term.args[1].op == "num")
    return is_to_a_base and all(is_evident(goal, is_integer(argument)) for argument in term.args)


def _name_rounded_log(part: Term, node: Node) -> None:
    """An integer that is short of a power of the base is short of it by 1, which sharpens the strict bound."""
    [inside] = part.args
    count, x, k = inside.args[0], var("x"), var("k")
    step = 1 if part.op == "floor" else -1
    if step < 0 and not is_evident(node.goal, count >= 2):
        cases_on(count >= 2, node)
        return
    base = {"log2": num(2), "log10": num(10)}.get(inside.op) or inside.args[1]
    here, further = (apply(inside.op, at, *inside.args[1:]) for at in (x, folded("add", x, num(step))))
    if step > 0:
        ranges, short, stated, apart = (x >= 1, k >= 0), here < k, further <= k, x <= base**k - 1
    else:
        ranges, short, stated, apart = (x >= 2, k >= 0), here > k, further >= k, x >= base**k + 1
    node = node.using(f"{part.op}.near", inside).rest
    general = Goal(stated, (*ranges, short), integers=frozenset("xk"))
    rest, _ = node.instance_of(general, {x.name: count, k.name: folded("add", part, num(step))})
    proof = node.children[0].saying("", summarised=True).using("integer.gap", *(x, base**k)[::step]).rest
    proof.keeping([*ranges, apart], [])
    _name_rounding(
        part, rest, Relation(part, ">=" if step > 0 else "<=", folded("sub", further.subs({x.name: count}), num(step)))
    )


def _name_rounding(part: Term, node: Node, sharper: Relation | None = None) -> None:
    goal, k, inside = node.goal, new_variable(node.goal, "k"), part.args[0]
    bounds = range_bounds(goal, part, k)
    for fact in ("floor.below", "floor.near") if part.op == "floor" else ("ceil.above", "ceil.near"):
        node = node.using(fact, inside).rest
    node = node.saying(f"Write {k} for the integer {part}.").then("name", variable=k, value=part)
    between = [k <= inside, k > inside - 1] if part.op == "floor" else [k >= inside, k < inside + 1]
    if sharper is not None:
        between[1] = sharper.replace({part: k})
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
            if is_inequality(goal.conclusion) and not all(
                goal.context.form(goal.conclusion.gap + s * (a - m * b)).powers for s in (1, -1)
            ):
                continue  # The range of this very difference is what is asked.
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
