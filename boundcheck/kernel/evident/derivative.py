"""Derivatives, by the chain rule over the atoms' records."""

from __future__ import annotations

from ...terms import ONE, OO, ZERO, Declined, Term, num, variables_of
from ..caches import remembered
from ..records.atoms import ATOMS, absolute


class NotDifferentiable(Declined):
    """The variable occurs where the kernel knows no derivative: under a floor, or in the ends of a sum."""


def derivative(term: Term, name: str) -> Term:
    """On a segment where the term and this result are both defined, the result is the term's derivative."""
    found = slope(term, name)
    while corner := next((part for part in found.subterms(bound=True) if part.op == "sgn"), None):
        changed = found.replace({corner: corner.args[0] / absolute(corner.args[0])})
        if changed is found:
            raise NotDifferentiable(f"{term} has a corner under a sum")
        found = changed
    return found


@remembered(20_000)
def slope(term: Term, name: str) -> Term:
    """As `derivative`, but defined at the corners of abs, min and max, where its enclosure holds both one-sided slopes."""
    if name not in term.variables:
        return ZERO
    if term.op == "var":
        return ONE
    if term.op == "sum" and term.last is not OO and name not in variables_of(term.ends):
        return term.rebound(slope(term.body, name))
    rule = ATOMS[term.op].derivative if term.op in ATOMS else None
    partials = rule(*term.args) if rule else None
    if partials is None:
        raise NotDifferentiable(f"{term} has no derivative in {name} that the kernel knows")
    total = None
    for argument, partial in zip(term.args, partials, strict=True):
        if name in argument.variables:
            part = _times(partial, slope(argument, name))
            total = part if total is None else _plus(total, part)
    assert total is not None
    return total


def _plus(a: Term, b: Term) -> Term:
    return a - b.args[0] if b.op == "neg" else a + b


def _times(a: Term, b: Term) -> Term:
    if a.op == b.op == "num":
        return num(a.value * b.value)
    if ONE in (a, b):
        return b if a is ONE else a
    if -ONE in (a, b):
        return -b if a is -ONE else -a
    return a * b
