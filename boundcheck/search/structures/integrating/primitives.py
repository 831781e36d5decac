"""Guesses at an antiderivative, by substitution and by parts on top of those that serve sums. The kernel differentiates it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ....kernel.evident.context import Context, context_of
from ....kernel.evident.derivative import derivative
from ....kernel.evident.forms import Form, expand, polynomial_term
from ....kernel.records.atoms import cos, log, sin
from ....numerics.effort import remembered, spend
from ....terms import ONE, Declined, Term, fresh_name, var
from ...proving.gaps import is_call, mentions, select, total
from ...tactics.sums.antidifferences import antiderivative
from ..summing.views import inverted
from .integrands import Integrand

DEEPEST, LARGEST = 3, 90
#: Functions whose derivatives are simpler than they are.
_SIMPLER_SLOPE = ("log", "atan", "asin", "erfc")


@remembered
def hints() -> dict[Term, Term]:
    """Antiderivatives from which this search has made integrals, each in its integral's own variable."""
    return {}


@remembered
def primitive_of(integrand: Integrand, term: Term) -> Term | None:
    """For a term with no kink on the integrand's range."""
    x, whole = integrand.x, integrand.integrated(term)
    found = (
        hints()[whole].replace({whole.index: x}) if whole in hints() else _primitive(integrand.inside.context, term, x, DEEPEST)
    )
    if found is None:
        return None
    if any(part.op == "erfc" for part in found.subterms()):
        # A common factor exp(-x^2) would leave a growing term beside erfc, whose limit the kernel cannot take.
        found = polynomial_term(expand(integrand.inside.context.form(found)))
    logarithms = (part for part in found.subterms() if part.op == "log" and integrand.moves(part))
    found = found.replace({part: log(-part.args[0]) for part in logarithms if integrand.seems(part.args[0] < 0)})
    return found if integrand.seems(term.eq(derivative(found, x.name))) else None


def _primitive(context: Context, term: Term, x: Term, depth: int) -> Term | None:
    spend(1 + term.size / 10)
    with suppress(Declined, ZeroDivisionError):
        if (found := antiderivative(context, term, x.name)) is not None:
            return found
    form = context.form(term)
    if not depth or form.term.size > LARGEST:
        return None
    for way in (_term_by_term, _of_waves, _by_parts, _by_substitution):
        with suppress(Declined, ZeroDivisionError):
            if (found := way(context, form, x, depth - 1)) is not None:
                return found
    return None


def _term_by_term(context: Context, form: Form, x: Term, depth: int) -> Term | None:
    monomials, found = expand(form), []
    for monomial, count in monomials.items() if len(monomials) > 1 else ():
        if (part := _primitive(context, monomial.scaled(count).term, x, depth + 1)) is None:
            return None
        found.append(part)
    return total(found) if found else None


def _of_waves(context: Context, form: Form, x: Term, depth: int) -> Term | None:
    """For a sine or a cosine of a linear term, times a polynomial or an exponential: by parts, twice."""
    wave, rest = select(form, lambda base, e: base.term.op in ("sin", "cos") and mentions(base, e, x.name))
    if wave.term.op not in ("sin", "cos"):
        return None
    angle, factor = wave.term.args[0], rest.scaled(form.coefficient).term
    speed = context.form(derivative(angle, x.name)).term
    if x.name in speed.variables:
        return None
    once = (-cos(angle) if wave.term.op == "sin" else sin(angle)) / speed
    slope = context.form(derivative(factor, x.name)).term
    if x.name not in (rate := context.form(slope / factor).term).variables:
        return factor * (rate * wave.term + speed**2 * once) / (rate**2 + speed**2)
    left = _primitive(context, slope * once, x, depth)
    return None if left is None else factor * once - left


def _by_parts(context: Context, form: Form, x: Term, depth: int) -> Term | None:
    chosen, rest = select(form, lambda base, e: base.term.op in _SIMPLER_SLOPE and mentions(base, e, x.name) and e in (1, 2))
    outer = _primitive(context, rest.scaled(form.coefficient).term, x, 0) if chosen.term is not ONE else None
    left = None if outer is None else _primitive(context, outer * derivative(chosen.term, x.name), x, depth)
    return None if outer is None or left is None else outer * chosen.term - left


def _inner_functions(form: Form, x: Term) -> Iterator[Term]:
    """Roots, and then exponentials, logarithms and what stands under a function or a power."""
    moving = [part for part in form.term.subterms() if x.name in part.variables and part is not x]
    yield from (part for part in reversed(moving) if part.op == "sqrt")
    yield from (part for part in moving if part.op in ("exp", "log"))
    yield from (base.term for base in form.powers if base.kind == "sum" and x.name in base.term.variables)
    yield from (part.args[0] for part in moving if is_call(part) and part.args[0] is not x and x.name in part.args[0].variables)


def _by_substitution(context: Context, form: Form, x: Term, depth: int) -> Term | None:
    u = var(fresh_name("u", context.variables | form.term.variables))
    for inner in list(dict.fromkeys(_inner_functions(form, x)))[:3]:
        if (back := inverted(inner, x, u)) is None:
            continue
        signs = [u > 0] if context.shows(inner >= 0) else [u < 0] if context.shows(inner <= 0) else []
        steady = tuple(relation for relation in context.hypotheses if x.name not in relation.variables)
        moved = context_of((*steady, *signs), context.integers)
        term = form.term.replace({inner: u}).replace({x: back}) * derivative(back, u.name)
        if (found := _primitive(moved, term, u, min(depth, 1))) is not None:
            return context.form(found.replace({u: inner})).term
    return None
