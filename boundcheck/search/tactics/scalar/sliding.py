"""Monotonicity: send a variable to a bound, after dividing so that the derivative is simple."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from ....kernel.evident.derivative import NotDifferentiable, derivative
from ....kernel.evident.forms import UNITY, Form, multiply, polynomial_term, power
from ....kernel.evident.one_sided_limits import NoLimit, find_limit
from ....kernel.goal import Goal
from ....kernel.records.signs import NEGATIVE, NOUGHT, POSITIVE
from ....numerics.effort import remembered, spend
from ....terms import ONE, OO, Relation, Term, var
from ...proving.gaps import core_of, difficulty, grouped, is_inequality, is_strict, like, mentions, select, signature, total
from ...proving.isolating import isolate, solve
from ...proving.plan import Move, Node, is_evident, tactic
from ...proving.samples import explicit_bounds, movable, samples_of
from .cases import cases_on, normalised

MOST_VIEWS, MOST_SLIDES = 7, 6


@dataclass
class View:
    """gap = scale*term, with scale positive, and the term's derivative in `name`."""

    name: str
    term: Term
    scale: Term
    slope: Term

    def enter(self, node: Node) -> Node:
        if self.term is node.goal.conclusion.gap:
            return node
        if self.scale.variables:
            inverse = node.goal.context.form(1 / self.scale).term
            node.saying(f"Multiply by {inverse}." if inverse.size < self.scale.size else f"Divide by {self.scale}.")
        return node.rewritten(like(node.goal, self.term), self.scale).defining(self.term)


@dataclass
class Destination:
    """Where a variable can be sent: an explicit bound, or the solution of the hypothesis `source`."""

    to: Term
    source: Relation | None = None


def _divisors(goal: Goal, name: str, parts: dict[Form, Fraction | int]) -> Iterator[Form]:
    """Factors by which to divide, so that differentiating removes a function or a term."""
    groups = grouped(parts, lambda monomial: signature(monomial, name))
    for key, coefficient in sorted(groups.items(), key=lambda group: -group[0].term.size):
        growing = select(key, lambda _, exponent: isinstance(exponent, Form))[0]
        moving = select(coefficient, lambda base, _: name in base.term.variables)[0]
        if len(groups) > 1:
            yield multiply(growing, moving)
            if growing != UNITY and growing == key:
                yield growing
            if key != growing and len(groups) == 2:
                yield multiply(key, moving)
    yield goal.context.form(var(name))
    if len(parts) <= 4:
        for monomial in parts:
            yield select(monomial, lambda base, _: name in base.term.variables and (base.term.op == "var" or base.kind == "sum"))[
                0
            ]


@remembered
def views(goal: Goal, name: str) -> tuple[list[View], list[Term]]:
    """The views, and factors that are worth dividing by but vanish or change sign."""
    if not is_inequality(goal.conclusion):
        return [], []
    spend(1 + goal.conclusion.gap.size / 30)
    context, samples, gap = goal.context, samples_of(goal), goal.conclusion.gap
    core = core_of(context, gap)
    found, unsigned, seen = (
        [(gap, ONE)],
        [],
        {select(context.form(gap), partial(mentions, name=name))[0]},
    )
    for divisor in dict.fromkeys([UNITY, *_divisors(goal, name, core.parts)]):
        quotient = multiply(core.form, power(divisor, -1))
        key = select(quotient, partial(mentions, name=name))[0]
        signs = samples.signs(divisor.term)
        if key in seen or len(found) >= MOST_VIEWS:
            continue
        seen.add(key)
        if signs in (POSITIVE, NEGATIVE):
            divisor = divisor.scaled(1 if signs == POSITIVE else -1)
            groups = grouped(core.parts, lambda monomial: signature(monomial, name))
            term = (
                total(multiply(key, c, power(divisor, -1)).term for key, c in groups.items())
                if divisor != UNITY
                else polynomial_term(core.parts)
            )
            found.append((term, multiply(core.scale, divisor).term))
        else:
            unsigned += [base.term for base in divisor.powers if samples.signs(base.term) not in (POSITIVE, NEGATIVE)]
    try:
        return [View(name, term, scale, derivative(term, name)) for term, scale in found if name in term.variables], unsigned
    except NotDifferentiable:
        return [], []


def ends(goal: Goal, name: str, side: int) -> list[Destination]:
    """The variable's lower bounds (side 1) or upper bounds (side -1)."""
    samples, x = samples_of(goal), var(name)
    explicit = explicit_bounds(goal.hypotheses, name)
    found = [Destination(bound.right) for bound in explicit if bound.op[0] == (">" if side > 0 else "<")]
    for relation in goal.hypotheses:
        if name in relation.variables and is_inequality(relation) and not explicit_bounds((relation,), name):
            root = solve(goal.context, relation.gap, name)
            if root is not None and samples.direction(x - root) == side and samples.supports(side * (x - root) >= 0):
                found.append(Destination(goal.context.form(root).term, relation))
    return found or [Destination(-OO if side > 0 else OO)]


def end_value(goal: Goal, view: View, to: Term, side: int) -> tuple[Term, bool] | None:
    """The view's value at the end, and whether that is only a limit."""
    context, samples = goal.context, samples_of(goal)
    if to not in (OO, -OO):
        value = view.term.subs({view.name: to})
        moving_powers = [p for p in view.term.subterms() if p.op == "pow" and all(view.name in a.variables for a in p.args)]
        obstacle = context.obstacle(value)
        if (not obstacle or (not obstacle.certain and samples.supports(value >= 0))) and all(
            samples.allows(p.args[0].subs({view.name: to}) > 0) for p in moving_powers
        ):
            return value, False
    for term in dict.fromkeys([view.term]):
        try:
            value = find_limit(context, term, view.name, to, side)
        except NoLimit:
            continue
        return None if value in (OO, -OO) else (value, True)
    return None


@tactic(0.055)
def slides(goal: Goal) -> Iterator[Move]:
    """The gap, or a multiple of it, is monotone in a variable."""
    samples, here, moves = samples_of(goal), difficulty(goal.context, goal.conclusion.gap), list[Move]()
    for name in movable(goal.conclusion.gap):
        for view in views(goal, name)[0]:
            if side := samples.direction(view.slope) or int(samples.signs(view.slope) == NOUGHT):
                moves += _to_ends(goal, view, side, here)
                if moves and moves[-1].cost < 0.1:
                    break
    yield from sorted(moves, key=lambda move: move.cost)[:MOST_SLIDES]


def price_of(goal: Goal, view: View, here: float, slope: Term | None = None) -> float:
    hardness = difficulty(goal.context, slope or view.slope)
    return (
        0.04
        + 0.015 * hardness
        + (0 if hardness < here - 0.3 else 0.15 if hardness < here + 0.3 else 0.3 + 0.15 * (hardness - here))
    )


def _to_ends(goal: Goal, view: View, side: int, here: float) -> Iterator[Move]:
    samples, options = samples_of(goal), ends(goal, view.name, side)
    usable = False
    tangled = any(view.name in r.variables and not explicit_bounds((r,), view.name) for r in goal.hypotheses)
    for end in options:
        found = end_value(goal, view, end.to, side)
        if found and samples.supports(found[0] >= 0):
            usable = True
            left = difficulty(goal.context, found[0])
            price = price_of(goal, view, here) + 0.01 * left + 0.2 * max(0, left - here + 0.5) + 0.03 * found[1]
            if not tangled and end.to.variables and _has_one_tie(goal, view.name):
                # Nothing is lost, however hard the result may look.
                price = min(price, price_of(goal, view, here) + 0.2)
            yield Move(price + 0.1 * (end.source is not None) + 0.06 * tangled, partial(_slide, view, end, side, *found))
    if not usable and len(options) > 1 and samples.direction(options[0].to - options[1].to) == 0:
        yield Move(price_of(goal, view, here) + 0.15, partial(cases_on, options[0].to <= options[1].to))


def _has_one_tie(goal: Goal, name: str) -> bool:
    return sum(name in relation.variables and len(relation.variables) > 1 for relation in goal.hypotheses) == 1


def reach(node: Node, view: View, end: Destination) -> Node:
    if end.source is not None:
        node, bound = isolate(node, end.source, view.name)
        node = node.knowing(Relation(bound.left, bound.op, end.to))
    return node if end.to in (OO, -OO) else node.defining(end.to)


def _slide(view: View, end: Destination, side: int, value: Term, limit: bool, node: Node) -> None:
    goal, x = node.goal, var(view.name)
    strict = is_strict(goal.conclusion) and not is_evident(goal, value > 0) and bool(samples_of(goal).signs(value) & NOUGHT)
    if (limit or strict) and end.to not in (OO, -OO) and end.source is None and not is_evident(goal, x.ne(end.to)):
        # The end itself belongs to the domain, and is taken on its own.
        node = cases_on(x > end.to if side > 0 else x < end.to, node)[0]
    node = view.enter(reach(node, view, end))
    # The other side's hypotheses survive the slide only as explicit bounds.
    for other in ends(goal, view.name, -side):
        if other.source is not None and not samples_of(_segment(node.goal, view, end, side)).allows(side * view.slope >= 0):
            node, bound = isolate(node, other.source, view.name)
            node = node if bound in node.goal.premises else node.then("cut", lemma=bound)
    slide_along(node, view.name, end.to, side, limit, strict)


def slide_along(node: Node, name: str, to: Term, side: int, limit: bool = False, strict: bool = False) -> Node:
    """Apply the rule, and go on with the derivative."""
    flags = {key: True for key, on in (("limit", limit), ("strict", strict)) if on}
    *_, slope, end = node.apply("slide", variable=name, to=to, side=side, **flags)
    normalised(end)
    return normalised(slope)


def _segment(goal: Goal, view: View, end: Destination, side: int) -> Goal:
    x = var(view.name)
    kept = [r for r in goal.hypotheses if view.name not in r.variables]
    kept += [r for r in explicit_bounds(goal.premises, view.name) if r.op[0] == ("<" if side > 0 else ">")]
    kept += [] if end.to in (OO, -OO) else [x > end.to if side > 0 else x < end.to]
    return goal.freeing(view.name).asking(view.slope >= 0).keeping(kept, ())
