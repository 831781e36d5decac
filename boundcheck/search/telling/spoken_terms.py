"""Formulas in the claim's own notation: E, Var and P for the kernel's sums over outcomes, and none of the kernel's names."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache

from ...kernel.opening import WEIGHTS, is_random_family, outcome_count, weight
from ...results.sentences import Formula
from ...terms import Kind, Term, apply, fresh_name, is_random, symbol, var, variables_of
from .neat_terms import neat, summands, written

#: The kernel's names for an index, and for variables that are called as the constants are.
_MARKED = re.compile(r"([A-Za-z]|pi)_\d*")


def spoken(formula: Formula) -> Formula:
    sides = tuple(map(_with_means, formula.sides))
    outcomes = {part.args[-1] for side in sides for part in _at_outcomes(side)}
    if len(outcomes) == 1 and outcomes <= set(map(var, variables_of(sides))):
        [outcome] = outcomes
        # The weight of the one outcome is positive, so it may be divided out.
        unweighted = [found for side in sides if (found := _without_weight(side, outcome))]
        at_random = [_as_random(side, outcome) for side in (unweighted if len(unweighted) == len(sides) else sides)]
        sides = sides if any(map(_at_outcomes, at_random)) else tuple(at_random)
    return Formula(tuple(_with_plain_names(side, variables_of(sides)) for side in sides), formula.ops)


def rebuilt(term: Term, change: Callable[[Term], Term]) -> Term:
    """With each part changed, from the inside out. Unlike `replace`, it sees the parts that hold an index."""
    done: dict[Term, Term] = {}
    for part in term.subterms(bound=True):
        done[part] = change(apply(part.op, *(done[argument] for argument in part.args)) if part.args else part)
    return done[term]


def is_over_outcomes(term: Term) -> bool:
    return term.op in ("sum", "total", "all") and term.last is outcome_count(term.scope)


def _at_outcomes(term: Term) -> list[Term]:
    entries = (part for part in term.subterms(bound=True) if part.op == "entry")
    return [entry for entry in entries if entry.args[0] is WEIGHTS or is_random_family(entry.args[0])]


@lru_cache(maxsize=1024)
def _with_means(term: Term) -> Term:
    term = neat(term)
    return neat(rebuilt(term, _as_mean)) if outcome_count(term.scope) else term


def _as_mean(term: Term) -> Term:
    if not is_over_outcomes(term):
        return term
    body = term.body if term.op == "all" else _without_weight(term.body, term.index)
    body = body and _as_random(body, term.index)
    if body is None or _at_outcomes(body) or term.index.name in body.variables:
        return term
    if term.op == "all" or not is_random(body):
        return body
    if body.op == "indicator":
        return apply("probability", body.args[0])
    if body.op == "pow" and str(body.args[1]) == "2":
        for part in body.args[0].subterms():
            if part.op == "mean" and part.sort is body.sort and neat(body.args[0] + part) is part.args[0]:
                return apply("variance", part.args[0])
    return apply("mean", body)


def _without_weight(term: Term, outcome: Term) -> Term | None:
    factor, parts = (weight(outcome), 1), summands(term)
    if not all(factor in factors for _, factors in parts):
        return None
    return neat(written((coefficient, tuple(each for each in factors if each != factor)) for coefficient, factors in parts))


def _as_random(term: Term, outcome: Term) -> Term:
    def change(part: Term) -> Term:
        if part.op != "entry" or not is_random_family(part.args[0]) or part.args[-1] is not outcome:
            return part
        family, *indices, _ = part.args
        name = symbol(family.name, Kind(family.kind.sort, len(indices), random=True))
        return apply("entry", name, *indices) if indices else name

    return rebuilt(term, change)


def _with_plain_names(term: Term, free: frozenset[str]) -> Term:
    """No index has a mark, or is called as a free name is."""

    def change(part: Term) -> Term:
        if not part.is_binder or not ((marked := _MARKED.fullmatch(part.index.name)) or part.index.name in free):
            return part
        taken = {inner.name for inner in part.subterms(bound=True)} | free
        letters = (marked[1] if marked else "i", *"iklm")
        index = var(next((letter for letter in letters if letter not in taken), fresh_name("i", taken)))
        return part.rebound(part.at(index), index)

    has_binder = any(part.is_binder for part in term.subterms(bound=True))
    return (rebuilt(term, change) if has_binder else term).subs({"e_": var("e"), "pi_": var("pi")})
