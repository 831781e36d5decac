"""How a claim depends on its constant."""

from __future__ import annotations

from ..kernel.derivative import NotDifferentiable, derivative
from ..search.refuting.exact import tidy
from ..terms import Claim, Term


def gap_slope(claim: Claim, name: str) -> Term | None:
    """The derivative in the constant of the one inequality that holds it, if no condition ties it to another variable."""
    links = [link for link in claim.links if name in link.variables]
    is_tied = any(name in condition.variables and len(condition.variables) > 1 for condition in claim.domain.conditions)
    if len(links) != 1 or is_tied or links[0].op in ("==", "!="):
        return None
    try:
        return tidy(derivative(links[0].gap, name))
    except NotDifferentiable:
        return None


def linear_parts(claim: Claim, name: str) -> tuple[Term, Term] | None:
    """(A, B) such that the inequality says A + c*B >= 0, or > 0, for the constant c."""
    slope = gap_slope(claim, name)
    if slope is None or name in slope.variables:
        return None
    gap = next(link.gap for link in claim.links if name in link.variables)
    return tidy(gap.subs({name: 0})), slope
