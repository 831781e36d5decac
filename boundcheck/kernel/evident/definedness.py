"""Whether a term has a value at every point of a context. Inner parts come first, so only defined terms are asked about."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ...terms import BINDERS, OO, Relation, Term, fresh_name, num, var
from ..records.atoms import ATOMS, is_integer
from .infinite_sums import diverges, enclose_series

if TYPE_CHECKING:
    from .context import Context

MOST_RANGES = 400


class Obstacle(NamedTuple):
    part: Term
    #: True if the part has a value at no point of the context; False if the kernel cannot tell.
    certain: bool = False


def find_obstacle(context: Context, term: Term, assumed: frozenset[Term]) -> Obstacle | None:
    """Terms in `assumed` are taken to be defined."""
    seen = {} if assumed else context.obstacles

    def visit(part: Term) -> Obstacle | None:
        if part is OO:
            return Obstacle(part)
        if not part.args or part in assumed or part in context.defined or context.is_empty:
            return None
        if part not in seen:
            arguments = [end for end in part.args[2:] if end is not OO] if part.op in BINDERS else part.args
            inner = [found for found in map(visit, arguments) if found]
            seen[part] = max(inner, key=lambda found: found.certain) if inner else _own_obstacle(context, part)
        return seen[part]

    return visit(term)


def _refutes(context: Context, condition: Relation) -> bool:
    return context.shows(condition.negated())


def _own_obstacle(context: Context, term: Term) -> Obstacle | None:
    if term.op in BINDERS:
        return _fold_obstacle(context, term)
    atom = ATOMS[term.op]
    cases = atom.domain(*term.args) if atom.domain else [[]]
    if any(all(map(context.shows, case)) for case in cases):
        return None
    return Obstacle(term, atom.domain_is_exact and all(any(_refutes(context, c) for c in case) for case in cases))


def _fold_obstacle(context: Context, term: Term) -> Obstacle | None:
    body, index, first, last = term.args
    for end in (first,) if last is OO else (first, last):
        if not context.shows(is_integer(end)):
            return Obstacle(term, _refutes(context, is_integer(end)))
    name = fresh_name("i_", context.variables | term.variables)
    inside = body.subs({index.name: var(name)})
    found = context.over(name, first, last).obstacle(inside)
    if found and not first.variables | last.variables:
        found = _range_obstacle(context, inside, name, first, last)
    elif found:
        found = Obstacle(term)
    if found or last is not OO:
        return found and (found if found.certain else Obstacle(term))
    if term.op == "prod" or term.variables:
        return Obstacle(term)
    return None if enclose_series(context, term) else Obstacle(term, diverges(context, term))


def _range_obstacle(context: Context, body: Term, index: str, first: Term, last: Term) -> Obstacle | None:
    """Halve a range with constant ends until each piece is evidently fine, or is a single term."""
    ends = [context.form(end) for end in ((first,) if last is OO else (first, last))]
    if any(end.powers for end in ends):
        return Obstacle(body)
    start, stop = int(ends[0].coefficient), None if last is OO else int(ends[1].coefficient)
    ranges = [(start, stop)]
    for _ in range(MOST_RANGES):
        if not ranges:
            return None
        lo, hi = ranges.pop()
        if lo == hi:
            if found := context.obstacle(body.subs({index: lo})):
                return found
        elif context.over(index, num(lo), OO if hi is None else num(hi)).obstacle(body):
            middle = 2 * lo - start if hi is None else (lo + hi) // 2
            ranges += [(middle + 1, hi), (lo, middle)]
    return Obstacle(body)
