"""Whether a term has a value at every point of a context. Inner parts come first, so only defined terms are asked about."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ...terms import OO, SIGNATURES, Relation, Term, fresh_name, num, relations_of, var
from ..records.atoms import is_integer
from ..records.folds import FOLDS, Fold
from ..records.opaques import domain_of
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
            inner = [found for found in map(visit, _finite_arguments(part)) if found]
            if inner:
                seen[part] = max(inner, key=lambda found: found.certain)
            else:
                seen[part] = _branch_obstacle(context, part, visit) if part.op == "piecewise" else _own_obstacle(context, part)
        return seen[part]

    return visit(term)


def _refutes(context: Context, condition: Relation) -> bool:
    return context.shows(condition.negated())


def evident_truth(context: Context, condition: Term) -> bool | None:
    """Whether a condition is true wherever it is defined, or false there; None if neither is evident."""
    if condition.op == "or":
        # An `or` always has a value, and a side with none is not met. So only a defined side can make it true.
        truths = {side: evident_truth(context, side) for side in condition.args}
        if any(truth and context.obstacle(side) is None for side, truth in truths.items()):
            return True
        return False if all(truth is False for truth in truths.values()) else None
    links = relations_of(condition)
    if links is None:
        return None
    if all(map(context.shows, links)):
        return True
    return False if any(_refutes(context, link) for link in links) else None


def _finite_arguments(term: Term) -> list[Term]:
    """Those that must have a value, but for oo where the signature allows it."""
    unbounded = SIGNATURES[term.op].unbounded
    if not unbounded:
        return list(term.needed)
    skipped = len(term.args) - len(term.needed)
    return [part for position, part in enumerate(term.needed, skipped) if part is not OO or position not in unbounded]


def _own_obstacle(context: Context, term: Term) -> Obstacle | None:
    if term.op == "or":
        return None
    if term.op in FOLDS:
        return _fold_obstacle(context, term, FOLDS[term.op])
    domain = domain_of(term)
    if domain is None:
        return Obstacle(term)
    cases, is_exact = domain
    if any(all(map(context.shows, case)) for case in cases):
        return None
    return Obstacle(term, is_exact and all(any(_refutes(context, c) for c in case) for case in cases))


def _branch_obstacle(context: Context, term: Term, visit: Callable[[Term], Obstacle | None]) -> Obstacle | None:
    """A `piecewise` needs each test that it may reach, and each branch that it may take."""
    *tested, otherwise = term.args
    is_reached = True

    def blamed(found: Obstacle, is_taken: bool) -> Obstacle:
        return Obstacle(found.part, found.certain and is_taken)

    for branch, test in zip(tested[::2], tested[1::2], strict=True):
        if found := visit(test):
            return blamed(found, is_reached)
        truth = evident_truth(context, test)
        if truth is False:
            continue
        if found := visit(branch):
            return blamed(found, is_reached and truth is True)
        if truth:
            return None
        is_reached = False
    found = visit(otherwise)
    return blamed(found, is_reached) if found else None


def _fold_obstacle(context: Context, term: Term, fold: Fold) -> Obstacle | None:
    first, last = term.ends
    for end in _finite_arguments(term):
        if not context.shows(is_integer(end)):
            return Obstacle(term, _refutes(context, is_integer(end)))
    if fold.empty is None and not context.shows(first <= last):
        return Obstacle(term, _refutes(context, first <= last))
    name = fresh_name("i_", context.variables | term.variables)
    inside = term.at(var(name))
    if context.over(name, first, last).obstacle(inside):
        has_fixed_ends = not first.variables and not last.variables
        found = _range_obstacle(context, inside, name, first, last) if has_fixed_ends else Obstacle(term)
        if found:
            return found if found.certain else Obstacle(term)
    if last is not OO:
        return None
    if not fold.is_linear or term.variables:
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
