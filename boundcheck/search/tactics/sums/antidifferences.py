"""Guesses at antidifferences and antiderivatives. The kernel checks whichever is used."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

from ....kernel.evident.context import Context
from ....kernel.evident.derivative import derivative
from ....kernel.evident.forms import Form, expand
from ....kernel.records.atoms import asin, atan, erf, log, sqrt
from ....terms import ONE, Term, var
from ...proving.gaps import is_call, mentions, select, total

HIGHEST_DEGREE, MOST_PARTS = 8, 4


def _differences(context: Context, polynomial: Term, index: str) -> list[Term] | None:
    """The polynomial, and its backward differences up to the last that is not 0."""
    found = [polynomial]
    while index in found[-1].variables:
        if len(found) > HIGHEST_DEGREE:
            return None
        found.append(context.form(found[-1] - found[-1].subs({index: var(index) - 1})).term)
    return found


def antidifference(context: Context, body: Term, index: str) -> Term | None:
    """G with G(i) - G(i - 1) = body, for sums of polynomials times geometric terms, and for 1/(i*(i + 1)) and its like."""
    i, form = var(index), context.form(body)
    found = [_of_monomial(context, monomial.scaled(c), index) for monomial, c in expand(form).items()]
    if None not in found:
        return context.form(total(term for term in found if term)).term
    # A hypergeometric term times a linear factor may telescope.
    for base in form.powers:
        for guess in (body * base.term, body * base.term.subs({index: i + 1})) if index in base.term.variables else ():
            ratio = context.form(body / (guess - guess.subs({index: i - 1}))).term
            if index not in ratio.variables:
                return context.form(ratio * guess).term
    return None


def antiquotient(context: Context, body: Term, index: str) -> Term | None:
    """G with G(i)/G(i - 1) = body, if each factor above the line is a shift of one below."""
    i, found = var(index), ONE
    powers = {b.term: e for b, e in context.form(body).powers.items() if index in b.term.variables and isinstance(e, int)}
    for upper, lower, shift in itertools.product(powers, powers, (1, -1, 2, -2)):
        count = min(powers[upper], -powers[lower])
        if count > 0 and not context.form(upper - lower.subs({index: i + shift})).coefficient:
            powers[upper], powers[lower] = powers[upper] - count, powers[lower] + count
            for k in range(abs(shift)):
                found *= (upper if shift > 0 else 1 / lower).subs({index: i - k}) ** count
    ratio = context.form(body * found.subs({index: i - 1}) / found).term
    return None if index in ratio.variables or found is ONE else context.form(found * ratio**i).term


def _of_monomial(context: Context, monomial: Form, index: str) -> Term | None:
    i = var(index)
    geometric, rest = select(monomial, lambda base, exponent: isinstance(exponent, Form) and mentions(base, exponent, index))
    ratio = context.form(geometric.term.subs({index: i + 1}) / geometric.term).term
    if index in ratio.variables or any(
        b.term is not i or not isinstance(e, int) or e < 0 for b, e in rest.powers.items() if index in b.term.variables
    ):
        return None
    steps = _differences(context, rest.scaled(monomial.coefficient).term, index)
    if steps is None:
        return None
    if ratio is ONE:
        # Newton's series in the rising factorials i*(i + 1)*...*(i + k)/(k + 1)!, whose differences are the next lower.
        terms, rising = [], ONE
        for k, step in enumerate(steps):
            rising = rising * (i + k) / (k + 1)
            terms.append(step.subs({index: 0}) * rising)
        return total(terms)
    return geometric.term * total(step * ratio * (-ONE) ** k / (ratio - 1) ** (k + 1) for k, step in enumerate(steps))


def antiderivative(context: Context, body: Term, index: str, depth: int = MOST_PARTS) -> Term | None:
    """For a term w'*w^c, w'/w or w'*exp(w), for what comes to one by parts or is built on a quadratic, and for sums of such."""
    form = context.form(body)
    whole = _by_substitution(context, form, index, depth) or _by_partial_fractions(context, form, index)
    parts = (
        [whole]
        if whole or len(expand(form)) == 1
        else [_by_substitution(context, m.scaled(c), index, depth) for m, c in expand(form).items()]
    )
    return None if None in parts else total(part for part in parts if part)


def _by_substitution(context: Context, form: Form, index: str, depth: int) -> Term | None:
    body = form.term
    if index not in body.variables:
        return body * var(index)
    guesses = []
    for base, exponent in form.powers.items():
        if index in base.term.variables:
            guesses += [body * base.term / derivative(base.term, index), log(base.term), log(log(base.term))]
        if isinstance(exponent, Form) and index in exponent.term.variables:
            guesses.append(body / derivative(exponent.term, index))
    for guess in itertools.chain(guesses, _on_a_quadratic(context, form, index)):
        guess = context.form(guess).term
        slope = context.form(derivative(guess, index))
        if slope.coefficient and index not in (ratio := context.form(body / slope.term).term).variables:
            return context.form(ratio * guess).term
    return _by_parts(context, form, index) or _by_parts_of_exponential(context, form, index, depth)


def _by_partial_fractions(context: Context, form: Form, index: str) -> Term | None:
    """For a rational term whose divisors are linear: the part at each pole comes from Taylor's formula there."""
    moving = {base.term: e for base, e in form.powers.items() if mentions(base, e, index)}
    poles = {line: -e for line, e in moving.items() if isinstance(e, int) and e < 0}
    is_rational = not any(is_call(part) and index in part.variables for part in form.term.subterms())
    if not poles or not is_rational or sum(poles.values()) > HIGHEST_DEGREE:
        return None
    rest, found = form.term, []
    for line, order in poles.items():
        slope = context.form(derivative(line, index)).term
        if index in slope.variables:
            return None
        root, regular = context.form(var(index) - line / slope).term, context.form(form.term * line**order).term
        for k in range(order):
            coefficient, power = regular.subs({index: root}) / (math.factorial(k) * slope**k), k + 1 - order
            size = -line if context.shows(line < 0) else line
            found.append(coefficient / slope * (line**power / power if power else log(size)))
            rest, regular = rest - coefficient * line ** (power - 1), context.form(derivative(regular, index)).term
    rest = context.form(rest).term
    if index in rest.variables or any(map(context.obstacle, found)):
        return None
    return total(context.form(part).term for part in [*found, rest * var(index)] if context.form(part).coefficient)


def _on_a_quadratic(context: Context, form: Form, index: str) -> Iterator[Term]:
    """Multiples of the antiderivatives of exp(Q), 1/Q and 1/sqrt(Q), for a quadratic Q."""
    body = form.term
    for shape, quadratic in (("exp", log(body)), ("inverse", 1 / body), ("root", 1 / body**2)):
        if (shape == "exp") != any(isinstance(e, Form) and index in e.term.variables for e in form.powers.values()):
            continue
        quadratic = context.form(quadratic).term
        slope = context.form(derivative(quadratic, index)).term
        bend = context.form(derivative(slope, index)).term
        if index in bend.variables or not context.shows(bend.ne(0)):
            continue
        discriminant = context.form(slope**2 - 2 * bend * quadratic).term
        if shape == "exp" and context.shows(bend < 0):
            yield erf(slope / sqrt(-2 * bend))
        elif shape == "inverse" and context.shows(discriminant < 0):
            yield atan(slope / sqrt(-discriminant))
        elif shape == "inverse" and context.shows(discriminant > 0):
            yield log((slope - sqrt(discriminant)) / (slope + sqrt(discriminant)))
        elif shape == "root" and context.shows(bend < 0):
            yield asin(slope / sqrt(discriminant))
        elif shape == "root":
            yield log(slope + sqrt(2 * bend) * sqrt(quadratic))


def _by_parts_of_exponential(context: Context, form: Form, index: str, depth: int) -> Term | None:
    """For a power of the index times exp(w), where dividing by w' and differentiating lowers the power."""
    growing, _ = select(form, lambda _, e: isinstance(e, Form) and index in e.term.variables)
    if not depth or not growing.powers or any(index in base.term.variables for base in growing.powers):
        return None
    factor = context.form(form.term / derivative(growing.term, index)).term
    if context.obstacle(factor):
        return None
    left = antiderivative(context, derivative(factor, index) * growing.term, index, depth - 1)
    return left and context.form(factor * growing.term - left).term


def _by_parts(context: Context, form: Form, index: str) -> Term | None:
    """For a whole power of a logarithm, times a term that can be integrated."""
    logs, rest = select(form, lambda base, e: base.term.op == "log" and index in base.term.variables and e in range(1, 5))
    if len(logs.powers) != 1 or rest.coefficient == 0:
        return None
    [inside] = (base.term.args[0] for base in logs.powers)
    linear = index not in context.form(derivative(inside, index)).term.variables
    outer = (
        inside / derivative(inside, index) * rest.term
        if linear and index not in rest.term.variables
        else antiderivative(context, rest.term, index)
    )
    if outer is None or any(part.op == "log" and index in part.variables for part in outer.subterms()):
        return None
    left = antiderivative(context, outer * derivative(logs.term, index), index)
    return left and context.form(form.coefficient * (outer * logs.term - left)).term
