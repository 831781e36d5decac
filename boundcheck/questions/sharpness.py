"""How a claim depends on its constant, and the proof that a closed form cannot be improved."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product

from flint import arb, ctx

from ..kernel.evident.context import context_of
from ..kernel.evident.derivative import NotDifferentiable, derivative
from ..kernel.queries import limit, sign_of
from ..kernel.records.interval import precision
from ..numerics.balls import rational
from ..numerics.closed_forms import closed_forms
from ..numerics.roots import solve
from ..numerics.simplest import neatest, tidy
from ..terms import OO, ZERO, Claim, Relation, Term, fresh_name, var
from .budget import own_conditions

_MOST_VARIABLES = 4


def link_with(claim: Claim, name: str) -> Relation | None:
    """The one inequality that holds the constant, if no condition ties it to another variable."""
    links = [link for link in claim.links if name in link.variables]
    is_tied = any(name in condition.variables and len(condition.variables) > 1 for condition in claim.domain.conditions)
    return None if len(links) != 1 or is_tied or links[0].op in ("==", "!=") else links[0]


def gap_slope(claim: Claim, name: str) -> Term | None:
    """The derivative, in the constant, of the larger side minus the smaller."""
    link = link_with(claim, name)
    try:
        return None if link is None else tidy(derivative(link.gap, name))
    except NotDifferentiable:
        return None


def linear_parts(claim: Claim, name: str) -> tuple[Term, Term] | None:
    """(A, B) such that the inequality says A + c*B >= 0, or > 0, for the constant c."""
    link, slope = link_with(claim, name), gap_slope(claim, name)
    if link is None or slope is None or name in slope.variables:
        return None
    return tidy(link.gap.subs({name: 0})), slope


def sharp_point(claim: Claim, name: str, form: Term, sign: int, near: dict[str, Term], seconds: float) -> dict[str, Term] | None:
    """A point close to `near`, maybe infinite, that shows that nothing above `form` works (below, if `sign` is -1).

    On a path to the point the sides are equal at one value of the constant, and the gap falls strictly as it gets better. If
    that value tends to `form`, every better constant fails somewhere on the path. The kernel confirms each of these things.
    """
    link, slope, parts = link_with(claim, name), gap_slope(claim, name), linear_parts(claim, name)
    if link is None or slope is None or len(near) > _MOST_VARIABLES:
        return None
    roots = [-parts[0] / parts[1]] if parts else solve(link.left, link.right, name)
    own = own_conditions(claim, name)
    s = var(fresh_name("s", claim.variables))
    deadline = time.monotonic() + seconds

    def is_sharp(path: dict[str, Term], needed: Term) -> bool:
        context = context_of((s > 0, s < Fraction(1, 1000), *own))

        def shows(relation: Relation) -> bool:
            return context.obstacle(relation.gap) is None and context.shows(relation)

        if not all(shows(condition.subs(path)) for condition in claim.domain.conditions if condition not in own):
            return False
        if not shows(sign * slope.subs(path) < 0):
            return False
        if not parts and not shows(link.left.eq(link.right).subs({**path, name: needed})):
            return False
        end = limit(needed, s.name, ZERO) if needed.variables else needed
        return end is not None and end not in (OO, -OO) and sign_of(end - form) == 0

    for values in islice(product(*map(_guesses, near.values())), 8):
        point = dict(zip(near, values, strict=True))
        ways = [_ways(value, s, other in claim.domain.integers) for other, value in point.items()]
        for way, root in product(product(*ways), roots):
            path = dict(zip(near, way, strict=True))
            with precision(), suppress(ArithmeticError):
                if time.monotonic() < deadline and is_sharp(path, root.subs(path)):
                    return point
    return None


def _ways(value: Term, s: Term, is_integer: bool) -> list[Term]:
    """Paths that tend to the value as s falls to 0. The integers lie on 1/s."""
    if value in (OO, -OO):
        return [1 / s if value is OO else -1 / s]
    return [value] if is_integer else [value, value + s, value - s]


def _guesses(value: Term) -> Iterator[Term]:
    """What an estimated coordinate may be exactly."""
    if value.op == "num" and abs(value.value) < 1e-4:
        yield ZERO
    elif value.op == "num" and abs(value.value) > 1e4:
        yield OO if value.value > 0 else -OO
    if value.op != "num" or value.value.denominator <= 1000:
        yield value
        return
    with ctx.workprec(64):
        forms = [form for bits in (34, 24, 16) for form in closed_forms(arb(rational(value.value)), bits)]
    yield from list(dict.fromkeys(map(neatest, forms)))[:2]
