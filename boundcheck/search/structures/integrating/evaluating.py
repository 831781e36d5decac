"""An integral in closed form: turn it upwards, split it at its kinks, and use an antiderivative or one of Euler's integrals."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ....kernel.evident.derivative import derivative
from ....kernel.evident.forms import Form, expand
from ....kernel.evident.one_sided_limits import find_limit
from ....kernel.goal import Goal
from ....kernel.records.atoms import log
from ....kernel.records.facts import FACTS
from ....kernel.records.opaques import domain_of
from ....kernel.rules.integration import INFINITE, new_variable, rescaled
from ....numerics.effort import remembered, spend
from ....terms import ONE, OO, ZERO, Declined, Relation, Term, chain_of, fresh_name, var
from ...proving.gaps import mentions, select
from ...proving.plan import DEAD_ENDS, Move, Node, tactic
from ..driver import shows
from ..summing.sum_steps import combination, substituting
from ..summing.views import folds_in, free_parts, inside_of, is_weight
from .integrands import Integrand, Kink, has_integral, in_the_case, integrand_of, seems
from .primitives import primitive_of

MOST_KINKS = 5


class Valued(NamedTuple):
    #: It knows that the integral equals the value.
    rest: Node
    value: Term


def integrals_in(*relations: Relation) -> list[Term]:
    """Those that hold no bound name, inner ones first."""
    parts = (part for relation in relations for side in relation.sides for part in free_parts(side))
    return list(dict.fromkeys(part for part in parts if part.op == "integral"))


def with_values(node: Node, *terms: Term, within: Integrand | None = None) -> Node:
    """Go on in the case that the terms are defined. A condition on the variable of integration is left to the search."""
    for term in terms:
        assumed: frozenset[Term] = frozenset()
        while found := (node.goal.given(*within.inside.hypotheses) if within else node.goal).obstacle(term, assumed):
            if found.part.op == "integral":
                node = node.then("cut", lemma=found.part.eq(found.part))
                continue
            cases = (domain_of(found.part) or ([], False))[0] if found.part.args else []
            if found.certain or not cases:
                raise Declined(f"{found.part} may be undefined")
            for condition in (each for each in cases[0] if not within or not within.moves(each.gap)):
                node = in_the_case(node, condition)
            assumed |= {found.part}
    return node


def is_downward(goal: Goal, integral: Term) -> bool:
    first, last = integral.ends
    if first in INFINITE or last in INFINITE:
        return first is OO or last is -OO
    return not seems(goal, first <= last) and seems(goal, first >= last)


def upwards(node: Node, integral: Term, strictly: bool = False) -> Node:
    """Go on in the case that the ends are in order."""
    first, last = integral.ends
    node = with_values(node, *(end for end in integral.ends if end not in INFINITE))
    return node if first in INFINITE or last in INFINITE else in_the_case(node, first < last if strictly else first <= last)


def valued(node: Node, integral: Term, kinks: int = MOST_KINKS) -> Valued:
    """The value may hold simpler integrals. Raises Declined if nothing is gained."""
    spend(2)
    for relation in node.goal.known:
        if relation.left is integral and relation.op == "==" and not has_integral(relation.right.eq(0)):
            return Valued(node, relation.right)
    if is_downward(node.goal, integral):
        turned = integral.rebound(first=integral.last, last=integral.first)
        return _from_parts(node, integral, [turned], kinks, "reverse")
    node = upwards(node, integral)
    integrand = integrand_of(node.goal, integral)
    if len(integrand.finite_ends) == 2 and shows(node.goal, integral.first >= integral.last):
        return _by_antiderivative(node, integrand, ZERO, [])
    try:
        term, tests = integrand.smooth()
    except Kink as kink:
        if not kinks:
            raise
        return in_two(node, integral, kink.at, kinks - 1)
    if (total := _sum_of_integrals(integrand, term)) is not None:
        return as_equal(node.then("alike", left=total, right=total), integral, total, tests)
    if (primitive := primitive_of(integrand, term)) is not None:
        with suppress(Declined):
            return _by_antiderivative(node, integrand, primitive, tests)
    if parts := _eulerian(integrand, term):
        return _by_euler(node, integral, parts, tests)
    if tests:
        simpler = integrand.integrated(term)
        rest, value = _valued_or_defined(node, simpler, 0)
        return _with_parts(as_equal(rest, integral, simpler, tests).rest, integral, {simpler: value})
    if integral.ends == (-OO, ZERO) and kinks:
        return _from_parts(node, integral, [rescaled(node.goal, integral, -ONE)], kinks, "rescale", factor=-ONE)
    raise Declined(f"no closed form of {integral} is known")


def in_two(node: Node, integral: Term, at: Term, kinks: int = MOST_KINKS) -> Valued:
    node = with_values(node, at)
    parts = [integral.rebound(last=at), integral.rebound(first=at)]
    node = upwards(upwards(node, parts[0]), parts[1]).saying(f"Split {integral} at {at}.")
    return _from_parts(node, integral, parts, kinks, "split_range", at=at)


def _valued_or_defined(node: Node, integral: Term, kinks: int) -> Valued:
    if closed_value(node.goal, integral, kinks) is not None:
        return valued(node, integral, kinks)
    return Valued(with_values(node, integral), integral)


@remembered
def closed_value(goal: Goal, integral: Term, kinks: int = MOST_KINKS) -> Term | None:
    """In the main case."""
    with suppress(*DEAD_ENDS):
        return valued(Node(goal), integral, kinks).value
    return None


def _from_parts(node: Node, integral: Term, parts: list[Term], kinks: int, rule: str, **arguments: Term) -> Valued:
    values = {}
    for part in parts:
        node, values[part] = _valued_or_defined(node, part, kinks)
    return _with_parts(node.then(rule, integral=integral, **arguments), integral, values)


def _with_parts(node: Node, integral: Term, values: dict[Term, Term]) -> Valued:
    """The node has just learnt the integral in terms of some parts. They give way to their values."""
    value = node.goal.known[-1].right
    for part, new in values.items():
        if part is not new:
            node, value = node.then("substitute", old=part, new=new), value.replace({part: new})
    return Valued(node, value)


def _by_antiderivative(node: Node, integrand: Integrand, primitive: Term, tests: list[Relation]) -> Valued:
    integral, x = integrand.integral, integrand.x
    trial = with_values(start := Node(node.goal), primitive, within=integrand)
    limits = {}
    for name, end, side in (("low_limit", integral.first, 1), ("high_limit", integral.last, -1)):
        if end in INFINITE or trial.goal.obstacle(integrand.at(primitive, end)):
            try:
                is_finite = find_limit(trial.goal.context, primitive, x.name, end, side) not in INFINITE
            except Declined:
                is_finite = False
            if is_finite:
                limits[name] = True
            elif end in INFINITE:
                raise Declined(f"the limit of {primitive} is not known")
            else:
                trial = with_values(trial, integrand.at(primitive, end))
    trial = upwards(trial, integral, strictly=True) if limits else trial
    *_, slope, _, rest = trial.apply("antiderivative", integral=integral, index=x, primitive=primitive, **limits)
    slope.knowing(*tests)
    value = rest.goal.known[-1].right
    shown = value if trial.goal.obstacle(value) else trial.goal.context.form(value).term
    trial.saying(
        f"An antiderivative is {integrand.at(primitive, integrand.integrated(primitive).index)}, so {integral.eq(shown)}."
    )
    node.rule, node.arguments, node.children = start.rule, start.arguments, start.children
    node.saying(start.note)
    return Valued(rest, value)


def as_equal(node: Node, integral: Term, other: Term, tests: list[Relation]) -> Valued:
    """The other is a defined combination of integrals, with the same term at each point."""
    proof, rest = node.apply("cut", lemma=integral.eq(other))
    chain = chain_of([other, integral, other], ["<=", "<="])
    x = new_variable(proof.goal, chain)
    *_, above, below, _ = proof.apply("squeeze", chain=chain)
    for each in (above, below):
        each.knowing(*(test.subs(dict.fromkeys(test.variables - node.goal.variables, x)) for test in tests))
    return Valued(rest, other)


def _sum_of_integrals(integrand: Integrand, term: Term) -> Term | None:
    """For a multiple of a finite sum, such as a probability, with the variable in its terms."""
    factors = term.args if term.op == "mul" else (term,)
    for fold in (part for part in factors if part.op == "sum" and part.last is not OO and integrand.moves(part.body)):
        index = var(fresh_name(fold.index.name, integrand.inside.variables | {integrand.integral.index.name}))
        body = fold.at(index)
        weight, each = body.args if body.op == "mul" and is_weight(body.args[0]) else (ONE, body)
        inner = integrand.integrated(term.replace({fold: each}))
        return fold.rebound(inner if weight is ONE else weight * inner, index)
    return None


class _Euler(NamedTuple):
    coefficient: Term
    fact: str
    at: list[Term]


def _eulerian(integrand: Integrand, term: Term) -> list[_Euler]:
    """The term as a combination of the integrands of the gamma or the beta function, if it is one."""
    form = integrand.inside.context.form(term)
    if integrand.integral.ends == (ZERO, ONE):
        parts: list[_Euler | None] = [_beta(integrand, form)]
    elif integrand.integral.ends == (ZERO, OO):
        parts = [_gamma(integrand, monomial.scaled(count)) for monomial, count in expand(form).items()]
    else:
        return []
    are_found = all(part is not None and not any(map(integrand.moves, [part.coefficient, *part.at])) for part in parts)
    return [part for part in parts if part is not None] if are_found else []


def _order(integrand: Integrand, term: Term, base: Term) -> Term:
    """The exponent, if the term is a multiple of a power of the base."""
    x = integrand.x.name
    return integrand.tidy(base * derivative(term, x) / (term * derivative(base, x)))


def _gamma(integrand: Integrand, monomial: Form) -> _Euler | None:
    x = integrand.x
    falling, rest = select(monomial, lambda base, e: mentions(base, e, x.name) and not integrand.moves(base.term))
    if not falling.powers:
        return None
    exponent = integrand.tidy(-log(falling.term))
    s, q = integrand.tidy(_order(integrand, rest.term, x) + 1), _order(integrand, exponent, x)
    return _Euler(
        integrand.tidy(monomial.term / (falling.term * x ** (s - 1))), "gamma.integral", [s, integrand.tidy(exponent / x**q), q]
    )


def _beta(integrand: Integrand, form: Form) -> _Euler:
    x = integrand.x
    near, rest = select(form, lambda base, _: base.term is x)
    a, b = (integrand.tidy(_order(integrand, part.term, base) + 1) for part, base in ((near, x), (rest, 1 - x)))
    return _Euler(integrand.tidy(form.term / (x ** (a - 1) * (1 - x) ** (b - 1))), "beta.integral", [a, b])


def _by_euler(node: Node, integral: Term, parts: list[_Euler], tests: list[Relation]) -> Valued:
    values, pairs = {}, []
    for coefficient, fact, at in parts:
        premises, stated = FACTS[fact](*at)
        node = (
            with_values(node, coefficient, *at).knowing(*premises).saying(f"By Euler's integral, {stated}.").using(fact, *at).rest
        )
        values[stated.left] = stated.right
        pairs.append((coefficient, stated.left))
    if pairs == [(ONE, integral)]:
        return Valued(node, values[integral])
    return _with_parts(as_equal(node, integral, combination(pairs), tests).rest, integral, values)


def _evaluate(node: Node, integral: Term) -> None:
    rest, value = valued(node, integral)
    substituting(rest, integral, value)


def _evaluate_terms(node: Node, fold: Term, new: Term) -> None:
    substituting(node, fold, new, lambda equal: equal.apply("alike", left=fold, right=new))


@tactic(0.004, looks_for=["integral"])
def closed_forms(goal: Goal) -> Iterator[Move]:
    for integral in integrals_in(goal.conclusion, *goal.hypotheses):
        if closed_value(goal, integral) is not None:
            yield Move(0.004, partial(_evaluate, integral=integral))
            return
    for fold in (each for each in folds_in(goal.conclusion) if has_integral(each.body.eq(0))):
        inside = inside_of(goal, fold)
        body = inside.body(fold)
        values = {each: value for each in integrals_in(body.eq(0)) if (value := closed_value(inside.goal, each)) is not None}
        if values:
            new = inside.summed(body.replace({each: inside.goal.context.form(v).term for each, v in values.items()}), fold.op)
            yield Move(0.004, partial(_evaluate_terms, fold=fold, new=new))


@tactic(0, looks_for=["integral"])
def leaving_integrals(goal: Goal) -> Iterator[Move]:
    """What was shown of integrals is dropped once none is left, so that the goal may be one in real variables."""
    if any(map(has_integral, goal.known)) and not any(map(has_integral, (goal.conclusion, *goal.hypotheses))):
        yield Move(0, lambda node: node.keeping(list(goal.hypotheses), [r for r in goal.known if not has_integral(r)]))
