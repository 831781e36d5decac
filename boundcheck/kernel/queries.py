"""The kernel's answers about single terms, for the rest of the package."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from flint import arb

from ..terms import Claim, Domain, Term, fresh_name, var
from .evident.context import HIGHER_BITS, Context, context_of
from .evident.one_sided_limits import NoLimit, find_limit
from .records.interval import BITS, Interval, precision
from .records.signs import NEGATIVE, NOUGHT, POSITIVE

_SIGN = {NEGATIVE: -1, NOUGHT: 0, POSITIVE: 1}


def safe_names(variables: frozenset[str]) -> dict[str, Term]:
    """New names for variables called e or pi, which would print as the constants do."""
    return {name: var(fresh_name(f"{name}_", variables)) for name in ("e", "pi") if name in variables}


def renamed(claim: Claim) -> Claim:
    names = safe_names(claim.variables)
    if not names:
        return claim
    integers = frozenset(names[name].name if name in names else name for name in claim.domain.integers)
    domain = replace(claim.domain.mapped(lambda term: term.subs(names)), integers=integers)
    return Claim(tuple(side.subs(names) for side in claim.sides), claim.ops, domain)


def sign_of(term: Term) -> int | None:
    """The sign of a closed term; None if it may be undefined, or is too near 0 to tell."""
    with precision():
        return None if term.variables or context_of().obstacle(term) else _SIGN.get(context_of().signs(term))


def undefined_part(term: Term) -> Term | None:
    """A part of a closed term that certainly has no value."""
    with precision():
        found = None if term.variables else context_of().obstacle(term)
        return found.part if found and found.certain else None


def enclose_value(term: Term, bits: int = 64) -> Interval:
    """An interval that holds the value of a closed, defined term, with `bits` correct bits if that can be had."""
    with precision():
        context = context_of()
        span = context.enclose(term)
        for working in (BITS + bits, *(more + 2 * bits for more in HIGHER_BITS)):
            if span.is_finite and span.hi - span.lo <= abs(span).lo * arb(2) ** -bits:
                break
            simplified = context.form(term).term
            with precision(working):
                before, span = span, span.meet(context.enclose_constant(simplified))
            if span.is_finite and working > BITS + bits and (span.hi - span.lo) * 2 > before.hi - before.lo:
                break
        return span


def simplify(term: Term, domain: Domain = Domain()) -> Term:  # noqa: B008
    """A term that is equal wherever `term` is defined on the domain, with floors and maxima decided where they can be."""
    return _within(domain, [term], lambda context, safe: context.form(safe).term)


def limit(term: Term, name: str, to: Term, side: int = 1, domain: Domain = Domain()) -> Term | None:  # noqa: B008
    """The limit as `name` tends to `to` (a term, OO or -OO; from above if side is 1), or None if it is not found."""
    others = Domain(tuple(c for c in domain.conditions if name not in c.variables), domain.integers - {name})
    try:
        return _within(others, [term, var(name), to], lambda context, safe, x, end: find_limit(context, safe, x.name, end, side))
    except NoLimit:
        return None


def _within(domain: Domain, terms: list[Term], work: Callable[..., Term]) -> Term:
    claim = Claim(tuple(terms), (), domain)
    safe = renamed(claim)
    with precision():
        context: Context = context_of(safe.domain.conditions, safe.domain.integers)
        return work(context, *safe.sides).subs({new.name: var(old) for old, new in safe_names(claim.variables).items()})
