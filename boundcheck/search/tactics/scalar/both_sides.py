"""One monotone function applied to both sides: logarithms, powers and exponentials."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from ....kernel.evident.forms import UNITY, Form, Polynomial, magnitude, polynomial_term
from ....kernel.goal import Goal
from ....kernel.records.atoms import exp, log
from ....terms import ONE, Term, num
from ...proving.gaps import (
    by_base,
    compare,
    core_of,
    difficulty,
    is_algebraic,
    is_inequality,
    is_strict,
    is_transcendental,
    powers_in,
    signed_summands,
    total,
)
from ...proving.plan import Move, Node, tactic
from ...proving.samples import samples_of
from .cases import cases_on, normalised


def two_sides(goal: Goal) -> Iterator[tuple[Term, Term, Term]]:
    """Ways to write the gap as scale*(large - small): as it stands, and multiplied out."""
    context, samples = goal.context, samples_of(goal)
    signed = signed_summands(goal.conclusion.gap)
    options = [(goal.conclusion.sides if goal.conclusion.op[0] == "<" else goal.conclusion.sides[::-1], ONE)]
    for direction in (1, -1):
        lone = [term for term in signed if samples.direction(term) == direction]
        if len(lone) == 1 and len(signed) > 1:
            rest = total(term for term in signed if term is not lone[0])
            options.append(((-rest, lone[0]) if direction > 0 else (-lone[0], rest), ONE))
    core = core_of(context, goal.conclusion.gap, weak=not is_strict(goal.conclusion))
    for base in dict.fromkeys(
        b for m in core.parts for b, e in m.powers.items() if not isinstance(e, int) or b.term.op == "gamma"
    ):
        groups = [(key.term * c.term if key != UNITY else c.term) for key, c in by_base(core.parts, base).items()]
        if len(groups) == 2:
            large, small = groups if samples.direction(groups[0]) > 0 else groups[::-1]
            options.append(((-small, large), core.scale.term))
    seen = set()
    for (small, large), scale in options:
        if samples.direction(small) > 0 and samples.direction(large) > 0 and (ratio := context.form(small / large)) not in seen:
            seen.add(ratio)
            yield context.form(small).term, context.form(large).term, scale


@tactic(0.035)
def both_sides(goal: Goal) -> Iterator[Move]:
    """Take logarithms of products of powers, raise roots to a power, and exponentiate sums of logarithms."""
    if not is_inequality(goal.conclusion):
        return
    context, samples = goal.context, samples_of(goal)
    here = difficulty(context, goal.conclusion.gap)
    for small, large, scale in two_sides(goal):
        ratio = context.form(small / large)
        exponents = [e for b, e in ratio.powers.items() if b.term.variables or isinstance(e, Form)]
        grows = any(isinstance(e, Form) or not -8 <= e <= 8 or e.denominator > 8 for e in exponents)
        if grows or any(base.term.op in ("gamma", "prod") for base in ratio.powers):
            if not samples.allows(small > 0):
                yield Move(0.25, partial(cases_on, small > 0))
            else:
                mixed = any(
                    isinstance(e, Form) and is_transcendental(b, e)
                    for base in ratio.powers
                    for m in base.parts
                    for b, e in powers_in(m)
                )
                nested = any(
                    base.term.op not in ("gamma", "prod", "log") and not is_algebraic(base.form) for base in ratio.powers
                )
                easier = not nested or (mixed and difficulty(context, log(large) - log(small)) < here + 0.8)
                yield Move(0.05 + 0.07 * nested if easier else 0.45, partial(_reflect, "log", small, large, scale, None))
        degree = math.lcm(*(e.denominator for e in exponents if not isinstance(e, Form)))
        if 1 < degree <= 8 and not grows:
            raised = large**degree - small**degree
            yield Move(
                0.15 if difficulty(context, raised) < here + 0.5 else 0.5,
                partial(_reflect, "pow", small, large, scale, num(degree)),
            )
    yield from _exponentiate(goal)


def _reflect(function: str, small: Term, large: Term, scale: Term, degree: Term | None, node: Node) -> None:
    wanted = compare(node.goal, small, large)
    node = node.saying(
        {"log": "Take logarithms.", "exp": "Exponentiate."}.get(function) or f"Raise both sides to the power {degree}."
    )
    if wanted != node.goal.conclusion:
        node = node.defining(scale).then("rewrite", to=wanted, factor=scale)
    node = node.defining(small, large)
    if function == "log":
        node = node.knowing(small > 0, large > 0)
    *premises, rest = node.apply(
        "fact", name=f"{function}.reflects{'_strictly' * is_strict(wanted)}", at=[small, large, *[degree] * bool(degree)]
    )
    rest.apply("evident")
    normalised(premises[-1])


def _exponentiate(goal: Goal) -> Iterator[Move]:
    core = core_of(goal.context, goal.conclusion.gap, weak=not is_strict(goal.conclusion))
    logs = {m: c for m, c in core.parts.items() if m.term.op == "log" and m.term.variables}
    rest = {m: c for m, c in core.parts.items() if m not in logs}
    if not logs:
        return
    unit = Fraction(math.gcd(*(c.numerator for c in logs.values())), math.lcm(*(c.denominator for c in logs.values())))
    if sum(magnitude(c) * len(m.term.variables) ** 2 for m, c in logs.items()) <= 40 * unit:
        large: Polynomial = {m: c / unit for m, c in core.parts.items() if c > 0}
        small: Polynomial = {m: -c / unit for m, c in core.parts.items() if c < 0}
        pure = not polynomial_term(rest).variables
        if (
            pure
            or difficulty(goal.context, exp(polynomial_term(large)) - exp(polynomial_term(small)))
            < difficulty(goal.context, core.term) - 0.5
        ):
            yield Move(
                0.05 if pure else 0.5,
                partial(_reflect, "exp", polynomial_term(small), polynomial_term(large), core.scale.scaled(unit).term, None),
            )
