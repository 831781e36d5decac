"""Proofs, by ordinary claims, that a whole range of values of a constant fails."""

from __future__ import annotations

from collections.abc import Mapping

from ..results import Status, Verdict
from ..terms import OO, Claim, Domain, Relation, Term, var
from .budget import ABSURD, Allowance, is_established, own_conditions, with_constant

_SHARE = 0.15


def fails_throughout(
    allowance: Allowance, claim: Claim, name: str, point: Mapping[str, Term], *among: Relation
) -> tuple[Verdict, ...] | None:
    """Proofs that the point lies in the domain, and that the claim fails there, for all those values of the constant."""
    there = claim.subs(point)
    values = Domain((*own_conditions(claim, name), *among))
    inside = allowance.proofs((each for each in there.domain.conditions if each not in values.conditions), values, _SHARE)
    if inside is None:
        return None
    ways = [*(Claim.of(link.negated(), values) for link in there.links), Claim.of(ABSURD, values & Domain(there.links))]
    failure = next(filter(is_established, (allowance.check(way, _SHARE) for way in ways)), None)
    return None if failure is None else (*inside, failure)


def nothing_better(
    allowance: Allowance, claim: Claim, name: str, form: Term, sign: int, point: Mapping[str, Term]
) -> tuple[Verdict, ...] | None:
    """Verdicts which show that every constant above `form` fails (below, if `sign` is -1). The claim is tight at `point`."""
    if not any(value in (OO, -OO) for value in point.values()):
        better = var(name) > form if sign > 0 else var(name) < form
        if found := fails_throughout(allowance, claim, name, point, better):
            return found
    return _by_a_rate(allowance, claim, name, form, sign)


def _by_a_rate(allowance: Allowance, claim: Claim, name: str, form: Term, sign: int) -> tuple[Verdict, ...] | None:
    """For an extremum that is only approached, where the constant is a factor.

    Let the gap be G at `form`, and G - d*loss at a constant that is better by d > 0. If that constant worked, then
    loss <= G/d everywhere. So none does if the rate loss <~ G is refuted.
    """
    from .sharpness import gap_slope, link_with

    link, slope = link_with(claim, name), gap_slope(claim, name)
    if link is None or slope is None or name in slope.variables:
        return None
    gap = link.gap.subs({name: form})
    is_linear = allowance.proofs([link.gap.eq(gap + (var(name) - form) * slope)], claim.domain, _SHARE)
    if is_linear is None:
        return None
    loss = -slope if sign > 0 else slope
    rate = allowance.check(Claim((loss, gap), ("<~",), with_constant(claim, name, form).domain), 2 * _SHARE)
    return (*is_linear, rate) if rate.status == Status.REFUTED else None
