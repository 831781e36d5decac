"""Simpler terms that may lie above or below an integrand. The samples pick among them, and the scalar prover does the rest."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from contextlib import suppress

from ....kernel.evident.derivative import derivative
from ....kernel.records.atoms import maximum
from ....terms import ONE, ZERO, Declined, Term, apply, fresh_name, var
from ...proving.gaps import is_call
from ...standard_bounds import bounds_on
from ..summing.views import inverted
from .evaluating import closed_value
from .integrands import Integrand, has_integral
from .primitives import hints

MOST_PARTS = 14


def from_the_bound(integrand: Integrand, bound: Term) -> Iterator[Term]:
    """The rate at which the claimed bound changes with an end of the range; and the bound spread evenly."""
    x, (first, last) = integrand.x, integrand.integral.ends
    for end, sign in ((last, 1), (first, -1)):
        for name in sorted(end.variables & bound.variables):
            with suppress(Declined):
                if (moved := inverted(end, var(name), x)) is not None:
                    primitive = integrand.tidy(sign * bound.subs({name: moved}))
                    slope = integrand.tidy(derivative(primitive, x.name))
                    whole = integrand.integrated(slope)
                    hints()[whole] = integrand.at(primitive, whole.index)
                    yield slope
    if len(integrand.finite_ends) == 2:
        yield integrand.tidy(bound / (last - first))


def tangents(integrand: Integrand, bound: Term | None) -> Iterator[tuple[Term, list[Term]]]:
    """Jensen's inequality: the tangent of an outer function at the mean of an inner one. With each come these two terms."""
    if len(integrand.finite_ends) < 2:
        return
    length, term = integrand.integral.last - integrand.integral.first, integrand.term
    u = var(fresh_name("u", integrand.inside.variables | term.variables))
    for inner in _moving_parts(integrand):
        outer = term.replace({inner: u})
        is_an_argument = any(part.args[:1] == (u,) and is_call(part) for part in outer.subterms())
        if integrand.moves(outer) or not (is_an_argument or inner is integrand.x):
            continue
        whole = closed_value(integrand.goal, integrand.integrated(inner))
        if whole is None or has_integral(whole.eq(0)):
            continue
        claimed = None if bound is None or inner is integrand.x else inverted(outer, u, bound / length)
        for point in (integrand.tidy(each) for each in (claimed, whole / length) if each is not None):
            with suppress(Declined):
                line = outer + derivative(outer, u.name) * (integrand.x - u)
                yield line.replace({u: point, integrand.x: inner}), [inner, point]


def _moving_parts(integrand: Integrand) -> list[Term]:
    """Outer ones first."""
    return [part for part in integrand.term.subterms() if integrand.moves(part) and part.sort == "number"][::-1][:MOST_PARTS]


def simpler_terms(integrand: Integrand) -> Iterator[Term]:
    """The integrand with one part changed."""
    yield ZERO
    for part in _moving_parts(integrand):
        with suppress(Declined):
            for other in _stand_ins(integrand, part):
                yield integrand.term.replace({part: other})
    for end, place in itertools.product(integrand.finite_ends, (0, 1) if integrand.term.op in ("mul", "div") else ()):
        yield apply(integrand.term.op, *(integrand.at(p, end) if k == place else p for k, p in enumerate(integrand.term.args)))


def _stand_ins(integrand: Integrand, part: Term) -> Iterator[Term]:
    """Its value at an end, a bound that it has everywhere, its larger summand, its tangent at an end, or its chord."""
    x, ends = integrand.x, [end for end in integrand.finite_ends if integrand.goal.obstacle(integrand.at(part, end)) is None]
    yield from (integrand.at(part, end) for end in ends)
    if part is x:
        return
    if part.op in ("add", "sub"):
        left, right = part.args if part.op == "add" else (part.args[0], -part.args[1])
        yield from (left, right, maximum(left, right), 2 * maximum(left, right))
    if part.op == "sqrt" and part.args[0].op == "add":
        yield part.replace({part.args[0]: part.args[0].args[0]}) + part.replace({part.args[0]: part.args[0].args[1]})
    if part.op in ("min", "max"):
        yield from part.args
    if is_call(part):
        yield from (ONE, -ONE)
        yield from (instance.relation.right for instance in bounds_on(part, "close"))
    slope = derivative(part, x.name)
    if integrand.moves(integrand.tidy(slope)):
        yield from (integrand.at(part, end) + integrand.at(slope, end) * (x - end) for end in ends)
        if len(ends) == 2:
            first, last = ends
            yield (integrand.at(part, first) * (last - x) + integrand.at(part, last) * (x - first)) / (last - first)
