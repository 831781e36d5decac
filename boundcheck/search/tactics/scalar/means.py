"""The inequality of arithmetic and geometric means: with weights that vary, and for a product of variables in a ball."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from ....kernel.evident.forms import Form, expand, polynomial_term
from ....kernel.goal import Goal
from ....kernel.records.atoms import exp, log
from ....kernel.records.signs import POSITIVE
from ....terms import Term, var
from ...proving.gaps import is_inequality, like, select, signed_summands, total
from ...proving.plan import Move, Node, is_evident, tactic
from ...proving.samples import samples_of
from .cases import normalised
from .new_variables import new_variable

LEAST_VARIABLES, MOST_FACTORS = 3, 24


@tactic(0.034, looks_for=["pow", "exp"])
def weighted_means(goal: Goal) -> Iterator[Move]:
    """Several weighted powers against one term: each power lies above its tangent, in the logarithm, at that term's level."""
    context, samples, terms = goal.context, samples_of(goal), signed_summands(goal.conclusion.gap)
    if goal.conclusion.op not in ("<=", ">=") or len(terms) <= LEAST_VARIABLES:
        return
    forms = [context.form(term) for term in terms if samples.direction(term) > 0]
    powers = [select(form, lambda _, e: isinstance(e, Form))[0].term for form in forms]
    if len(forms) + 1 != len(terms) or not all(power.variables for power in powers):
        return
    weights = [context.form(form.term / power).term for form, power in zip(forms, powers, strict=True)]
    [lone] = (term for term in terms if samples.direction(term) <= 0)
    level = context.form(-lone / total(weights)).term
    logs = total(weight * log(power / level) for weight, power in zip(weights, powers, strict=True))
    if samples.supports(logs >= 0) and not samples.signs(level) & ~POSITIVE:
        yield Move(0.034, partial(_above_tangents, weights, powers, level, logs))


def _above_tangents(weights: list[Term], powers: list[Term], level: Term, logs: Term, node: Node) -> None:
    node.saying(f"Each power y is at least m*(1 + log(y/m)), with m = {level}.")
    plain = node = node.knowing(level > 0, *(weight >= 0 for weight in weights))
    for weight, power in zip(weights, powers, strict=True):
        node, tangent = node.using("log.tangent", power / level)
        step, node = node.apply("via", bound=node.goal.conclusion.gap - weight * level * tangent.gap)
        step.apply("rewrite", to=tangent, factor=weight * level)
        node = node.back_to(plain.goal)
    normalised(node.then("rewrite", to=logs >= 0, factor=level))


@tactic(0.009)
def products_in_balls(goal: Goal) -> Iterator[Move]:
    wide = [relation for relation in goal.hypotheses if len(relation.variables) >= LEAST_VARIABLES and relation.op != "!="]
    if not wide or not is_inequality(goal.conclusion):
        return
    context = goal.context
    parts = expand(context.form(goal.conclusion.gap))
    for monomial in parts:
        product, scale = select(monomial, lambda base, e: base.term.op == "var" and isinstance(e, int) and e > 0)
        rest = polynomial_term({other: c for other, c in parts.items() if other is not monomial})
        if len(product.powers) < LEAST_VARIABLES or (rest.variables | scale.term.variables) & product.term.variables:
            continue
        for relation in wide:
            for sign in (1, -1) if relation.op == "==" else (1,):
                if found := _shares(goal, product, context.form(sign * relation.gap)):
                    yield Move(0.009, partial(_bound_product, product.term, rest, scale.scaled(parts[monomial]).term, *found))
                    return


def _shares(goal: Goal, product: Form, room: Form) -> tuple[list[Term], int] | None:
    """Terms whose mean is at most 1 if `room` is not negative, and whose product is a multiple of this power of the product."""
    parts = expand(room)
    taken = {monomial: -c for monomial, c in parts.items() if c < 0 and monomial.term.variables & product.term.variables}
    radius = polynomial_term({m: c for m, c in parts.items() if m not in taken and (c > 0 or not is_evident(goal, m.term >= 0))})
    if radius.variables & product.term.variables or not is_evident(goal, radius > 0):
        return None
    counts = {}
    for base, exponent in product.powers.items():
        own = [monomial for monomial in taken if monomial.term.variables == base.term.variables and len(monomial.powers) == 1]
        degree = next(iter(own[0].powers.values())) if own else None
        if not isinstance(degree, int | Fraction) or not isinstance(exponent, int) or degree <= 0:
            return None
        counts[own[0]] = exponent / Fraction(degree)
    power = math.lcm(*(count.denominator for count in counts.values()))
    if power % 2 and not is_evident(goal, product.term >= 0):
        power *= 2
    whole = sum(counts.values())
    shares = [taken[m] * whole / count * m.term / radius for m, count in counts.items() for _ in range(int(count * power))]
    return (shares, power) if len(shares) <= MOST_FACTORS and all(is_evident(goal, share >= 0) for share in shares) else None


def _bound_product(product: Term, rest: Term, scale: Term, shares: list[Term], power: int, node: Node) -> None:
    goal, u = node.goal, new_variable(node.goal)
    xs = [var(f"x{number + 1}") for number in range(len(shares))]
    means = Goal(math.prod(xs[1:], start=xs[0]) <= 1, (*(x >= 0 for x in xs), total(xs) <= len(xs)))
    later, stated = node.instance_of(means, {x.name: share for x, share in zip(xs, shares, strict=True)})
    _by_tangents(node.children[0].saying("", summarised=True), xs)
    most = goal.context.form(product**power / stated.left).term
    node.saying(f"By the inequality of arithmetic and geometric means, {product**power if power > 1 else product} <= {most}.")
    kept = [relation for relation in goal.hypotheses if not relation.variables & product.variables]
    general = goal.asking(like(goal, rest + scale * u)).keeping((*kept, u**power <= most), ())
    later.knowing(product**power <= most).instance_of(general, {u.name: product})


def _by_tangents(node: Node, xs: list[Term]) -> None:
    """Each x is at most exp(x - 1), and the product of those is at most 1."""
    plain = node.goal
    for count, x in enumerate(xs, 1):
        node = node.using("exp.tangent", x - 1).rest
        node = node.then("via", bound=1 - math.prod(xs[count:], start=exp(total(xs[:count]) - count))).back_to(plain)
