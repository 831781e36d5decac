"""Sums that mean more in SymPy than here. Each keeps our plain form wherever the conditions make the two agree."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ...terms import OO, Claim, Declined, Domain, Term, apply, num

#: What undoes each operation. SymPy's sum from 1 to -3 is minus the sum from -2 to 0.
_INVERSES = {"sum": "sub", "prod": "div"}


def with_sympys_meaning(claim: Claim, marked: dict[Term, str]) -> Claim:
    """`marked` says of each sum whether it is "oriented", or a "harmonic" number."""
    plain = (each for each in claim.domain.conditions if marked.keys().isdisjoint(each.term.subterms(bound=True)))
    around = Domain(tuple(plain), claim.domain.integers)

    def changed(term: Term, domain: Domain) -> Term:
        if not any(part in marked for part in term.subterms(bound=True)):
            return term
        if not term.is_binder or len(term.ends) != 2:
            return apply(term.op, *(changed(argument, domain) for argument in term.args))
        if term not in marked:
            return term.rebound(changed(term.body, domain))
        if marked[term] == "harmonic":
            is_counted = _is_whole(term.last, domain) and _shows(term.last, domain)
            return term if is_counted else apply("digamma", _plus(term.last, 1)) - apply("digamma", 1)
        first, last = (changed(end, domain) for end in term.ends)
        is_forward = last is OO or _shows(last - first + 1, domain)
        is_new = term.index.name not in domain.variables | first.variables | last.variables
        ranged = (first <= term.index, *([] if last is OO else [term.index <= last])) if is_forward else ()
        inside = domain & Domain(ranged, frozenset([term.index.name])) if is_new else Domain()
        forward = term.rebound(changed(term.body, inside), None, first, last)
        return (
            forward
            if is_forward
            else apply(_INVERSES[term.op], forward, forward.rebound(None, None, _plus(last, 1), _plus(first, -1)))
        )

    sides = tuple(changed(side, around) for side in claim.sides)
    domain = claim.domain.mapped(lambda term: changed(term, around))
    is_same = sides == claim.sides and domain == claim.domain
    note = "as in SymPy, a sum that runs backwards is negative, and harmonic(x) extends to the reals"
    return claim if is_same else replace(claim, sides=sides, domain=domain, notes=(*claim.notes, note))


def _plus(end: Term, step: int) -> Term:
    return num(end.value + step) if end.op == "num" else end + 1 if step > 0 else end - 1


def _is_whole(term: Term, domain: Domain) -> bool:
    if term.op in ("add", "sub", "mul", "neg"):
        return all(_is_whole(argument, domain) for argument in term.args)
    return term.op in ("floor", "ceil") or term.name in domain.integers or (term.op == "num" and term.value.denominator == 1)


def _shows(term: Term, domain: Domain) -> bool:
    """Whether the term is evidently not negative."""
    from ...kernel.evident.context import context_of
    from ...kernel.records.interval import precision

    with precision(), suppress(Declined):
        return context_of(domain.conditions, domain.integers).shows(term >= 0)
    return False
