"""Turning a path along which a ratio seems to grow into the goals of a certificate, and proving them."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from flint import arb

from ...kernel.evident.context import context_of
from ...kernel.goal import Goal
from ...kernel.records.atoms import exp, log
from ...numerics.effort import share_of_steps
from ...terms import ONE, Term, apply, var
from ..proving.engine import seems_true
from .dominance import Dominance
from .found import Majorant
from .monomials import raised
from .paths import TIME, Path, Rise, height, point_on

T = var("t")
STARTS = (10, 100, 10**4, 10**6, 10**9, 10**15, 10**30, 10**100)
_POWERS = [Fraction(1, k) for k in (1, 2, 4, 10, 100, 1000, 10**6)]


class Escape(NamedTuple):
    """For every t >= start, or every such integer if `whole`, the ratio on the path exceeds `growth`."""

    path: Path
    start: Term
    growth: Term
    whole: bool


def closed(path: Path, whole: bool) -> Path:
    """The path with each variable as a term in t alone."""
    context, found = context_of((T >= 2,), frozenset("t" * whole)), {TIME.name: T}
    for name, value in path.items():
        written = value.subs(found)
        found[name] = min(written, context.form(written).term, key=lambda term: term.size)
    return {name: found[name] for name in sorted(path)}


def growths(rise: Rise) -> Iterator[Term]:
    """Simple terms that tend to infinity and seem to do so no faster than the ratio, fastest first."""
    climb, (before, after) = rise.heights[-1] - rise.heights[-2], rise.ladder[-2:]
    logs = arb(before).log(), arb(after).log()
    polynomial = len(rise.heights) < 3 or climb > 1.5 * (rise.heights[1] - rise.heights[0])
    for scale, step in ((T, logs[1] - logs[0]), (log(T), (logs[1] / logs[0]).log()))[not polynomial :]:
        powers = [power for power in _POWERS if climb > 0.97 * step * float(power)]
        yield from (raised(scale, power) for power in powers[:2])


def prove_escape(dominance: Dominance, domain: Goal, small: Term, large: Term, rise: Rise) -> Escape | None:
    """The escape, once the store holds that small > growth*large along the path."""
    # At integers t, a rounding such as ceil(log(n)) may go away.
    is_rounded = any(part.op in ("floor", "ceil") for part in (large - small).subterms())
    whole = is_rounded or any(TIME.name in _needed(rise.path, name) for name in domain.integers)
    path = closed(rise.path, whole)
    above, below = small.subs(path), large.subs(path)
    starts = _starts(domain, small, large, rise.path)
    # Factorials and powers compete on one scale, where a late start serves better than a large constant.
    is_steep = any(part.op in ("factorial", "gamma") for part in (above - below).subterms())
    for start in starts[::-1] if is_steep else starts:
        along = Goal(below > 0, (start <= T,), (), frozenset("t" * whole))
        conditions = [below > 0, *(condition.subs(path) for condition in domain.hypotheses)]
        if not all(dominance.follows(along, condition) for condition in conditions):
            continue
        upper, lower = _unwound(above, whole), _unwound(below, whole)
        for growth in growths(rise):
            found = _outright(dominance, along.asking(growth * lower <= ONE * upper)) if is_steep else None
            if found := found or dominance.bound(along, growth * lower, upper):
                # Half of what is proved, so that the inequality is strict.
                share = along.context.form(1 / (2 * found.constant)).term
                least = along.context.form(share * growth).term
                uses = [(2 * share, growth * lower <= found.constant * upper), (least, below > 0)]
                dominance.store.combine(along, above > least * below, uses)
                return Escape(path, along.hypotheses[0].right, least, whole)
    return None


def _outright(dominance: Dominance, goal: Goal) -> Majorant | None:
    with share_of_steps(0.7):
        if seems_true(goal) and dominance.store.search(goal, 1.1):
            return Majorant(ONE)
    return None


def _needed(path: Path, name: str) -> set[str]:
    names = set(path[name].variables)
    return names.union(*(_needed(path, other) for other in names if other in path))


def _starts(domain: Goal, small: Term, large: Term, path: Path) -> list[int]:
    """A value of t from which the path seems to stay in the domain with the ratio rising, and a later one."""
    heights = [height(domain, small, large, point_on(path, start)) for start in STARTS]
    falling = [
        isinstance(a, arb) and isinstance(b, arb) and b < a - 1 for a, b in zip(heights, [*heights[1:], None], strict=True)
    ]
    bad = [position for position in range(len(STARTS)) if heights[position] is False or falling[position]]
    return list(STARTS[max(bad, default=-1) + 1 :][:4:3] or STARTS[-1:])


def _unwound(term: Term, whole: bool) -> Term:
    """Without the logarithms and powers of exponentials that a path brings in."""
    if not term.args or term.is_binder:
        return term
    first, *rest = (_unwound(argument, whole) for argument in term.args)
    if term.op in ("floor", "ceil") and whole:
        return context_of((T >= 2,), frozenset("t")).form(apply(term.op, first)).term
    if first.op == "exp" and (term.op == "pow" or (term.op == "log" and not rest)):
        return exp(rest[0] * first.args[0]) if rest else first.args[0]
    return apply(term.op, first, *rest)
