"""Each sum becomes a combination of sums of monomials. A mean goes inside the other sums, and factorises where it may."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ....kernel.evident.forms import Form, make, multiply, power
from ....kernel.goal import Goal
from ....kernel.opening import weight
from ....numerics.effort import remembered
from ....terms import ONE, Term, apply, fresh_name, var
from ...proving.plan import Move, Node, tactic
from ..assumption_instances import index_context
from ..scalar_closing import atoms_of
from .factorising import diagonal_apart, factorised, has_independence
from .inducting import is_in_an_induction
from .sum_steps import adding_up, combination, defining, substituting
from .term_by_term import merged_sums
from .views import Inside, folds_in, inside_of, is_fold, is_index, is_mean, is_pointwise, is_weight, view_of

MOST_MONOMIALS, MOST_STEPS = 16, 24


class Rewriting(NamedTuple):
    new: Term
    #: Given the goal that the old term equals the new one, it proves that, or leaves simpler goals.
    prove: Callable[[Node], object]


def _families(term: Term) -> set[Term]:
    return {part.args[0] for part in term.subterms(bound=True) if part.op == "entry" and not is_weight(part)}


def _with_definitions(inside: Inside, body: Term) -> Term:
    """An atom that the assumptions equate with a term in other sequences gives way to it."""
    changes = {}
    for atom in atoms_of(body):
        for premise in inside.premises:
            value = inside.show(premise.right)
            is_definition = premise.op == "==" and premise.left is inside.hide(atom) and not _families(atom) & _families(value)
            if is_definition and inside.index.name in atom.variables:
                changes[atom] = value
    return body.replace(changes)


def _without_squared_signs(inside: Inside, monomial: Form) -> Form:
    signs = {base.term for base in monomial.powers if (base.term**2).eq(1) in inside.premises}
    return make(1, {base: e % 2 if base.term in signs and isinstance(e, int) else e for base, e in monomial.powers.items()})


def _is_count(fold: Term) -> bool:
    return fold.body is ONE or is_weight(fold.body)


def _expanded(goal: Goal, fold: Term) -> Rewriting | None:
    inside, view = inside_of(goal, fold), view_of(goal)
    body = inside.body(fold)
    monomials = inside.monomials(inside.form(_with_definitions(inside, body)))
    pairs = [(coefficient, inside.moment(_without_squared_signs(inside, each))) for each, coefficient in monomials.items()]
    if len(pairs) > MOST_MONOMIALS or _is_count(fold):
        return None
    is_single = len(pairs) == 1 and pairs[0][0] is ONE and not _is_count(pairs[0][1])
    if is_single and inside.form(inside.body(pairs[0][1])) == inside.form(body):
        return None
    known = [(c, view.value_of(moment) if _is_count(moment) else moment) for c, moment in pairs]

    def prove(node: Node) -> None:
        adding_up(defining(node, *(coefficient for coefficient, _ in pairs)), fold.eq(combination(pairs)))

    return Rewriting(view.simplified(combination(known)) if known != pairs else combination(pairs), prove)


def _inner_first(goal: Goal, fold: Term) -> Rewriting | None:
    """The folds inside that depend on the index are put in order."""
    inside = inside_of(goal, fold)
    body = inside.body(fold)
    inner = [part for part in folds_in(body.eq(0)) if inside.index.name in part.variables]
    changed = body.replace({part: normalised(inside.goal, part) for part in inner})
    if changed is body:
        return None
    new = inside.summed(changed, fold.op)
    return Rewriting(new, lambda node: node.apply("alike", left=fold, right=new))


def swapped(goal: Goal, fold: Term, inner: Term) -> Rewriting | None:
    """The sum with one of its term's factors, itself a sum over a rectangle or a triangle, brought outside."""
    inside = inside_of(goal, fold)
    i, light = inside.index, index_context(inside.goal)
    j = var(fresh_name(inner.index.name, inside.goal.variables | {fold.index.name}))
    cofactor = multiply(inside.form(inside.body(fold)), power(inside.form(inner), -1))
    rest = inside.unweighted(cofactor) if is_mean(fold) else inside.show(cofactor.term)
    term = inner.at(j) if rest is ONE else rest * inner.at(j)
    term = weight(i) * term if is_mean(fold) else term
    low, high = (light.form(end - i).term for end in inner.ends)
    if not any(i.name in end.variables for end in inner.ends):
        outer_ends, inner_ends = inner.ends, fold.ends
    elif i.name not in inner.first.variables | high.variables:
        outer_ends, inner_ends = (inner.first, fold.last + high), (j - high, fold.last)
    elif i.name not in inner.last.variables | low.variables:
        outer_ends, inner_ends = (fold.first + low, inner.last), (fold.first, j - low)
    else:
        return None
    outer_ends, inner_ends = (tuple(light.form(end).term for end in ends) for ends in (outer_ends, inner_ends))
    double = inside.summed(apply("sum", term, j, *inner.ends))
    turned = inside.summed(term).rebound(first=inner_ends[0], last=inner_ends[1])
    new = apply("sum", turned, j, *outer_ends)

    def prove(node: Node) -> None:
        node.saying("Swap the sums.").then("alike", left=fold, right=double).apply("swap", left=double, right=new)

    return Rewriting(new, prove)


def inner_sums(inside: Inside, fold: Term) -> dict[Term, int]:
    """The factors of the term that are sums and move with the index, with their powers."""
    powers = inside.form(inside.body(fold)).powers.items()
    found = {inside.show(base.term): e for base, e in powers if isinstance(e, int) and e > 0 and inside.moves(base.term)}
    return {inner: count for inner, count in found.items() if inner.op == "sum" and is_fold(inner)}


def _mean_inwards(goal: Goal, fold: Term) -> Rewriting | None:
    inner = inner_sums(inside_of(goal, fold), fold) if is_mean(fold) else {}
    if not inner or sum(inner.values()) > 1 + has_independence(goal) or any(map(is_mean, inner)):
        return None
    return swapped(goal, fold, next(iter(inner)))


@remembered
def _step(goal: Goal, fold: Term) -> Rewriting | None:
    ways = (_expanded, _mean_inwards, factorised, _inner_first, diagonal_apart) if fold.op == "sum" else (_inner_first,)
    return next((Rewriting(*found) for way in ways if (found := way(goal, fold))), None)


def _next_step(goal: Goal, folds: list[Term]) -> tuple[Term, Rewriting] | None:
    return next(((fold, found) for fold in folds if (found := _step(goal, fold))), None)


def normalised(goal: Goal, term: Term) -> Term:
    for _ in range(MOST_STEPS):
        if (found := _next_step(goal, folds_in(term.eq(0)))) is None:
            break
        term = term.replace({found[0]: found[1].new})
    return term


def _all_folds(goal: Goal) -> list[Term]:
    """Those of the conclusion, and of the premises that speak of the same sequences at the same indices."""
    wanted, indices = _families(goal.conclusion.gap), set(filter(is_index, goal.conclusion.variables & goal.integers))
    # What was derived as an identity between folds is there to be used as it is.
    derived = [r for r in goal.known if r.op != "==" or not (folds_in(r.left.eq(0)) and folds_in(r.right.eq(0)))]
    stated = [*goal.hypotheses, *(goal.known if is_in_an_induction(goal) else derived)]
    related = [r for r in stated if r.left is not r.right and (_families(r.gap) & wanted or not wanted)]
    others = [fold for fold in folds_in(*related) if not indices or indices & fold.variables]
    return list(dict.fromkeys([*folds_in(goal.conclusion), *others]))


def _normalise(node: Node, chosen: Callable[[Goal], list[Term]] = _all_folds) -> None:
    origin = node.goal
    for _ in range(MOST_STEPS):
        if (found := _next_step(origin, chosen(node.goal))) is None:
            break
        node = substituting(node, found[0], *found[1])
        if node.goal.conclusion.op == "==" and index_context(origin).shows(node.goal.conclusion):
            break


def _parameters(goal: Goal) -> list[Term]:
    return [inner for fold in folds_in(goal.conclusion) for inner in folds_in(fold.eq(0)) if inner is not fold]


@tactic(0.008, looks_for=["sum"])
def inner_means(goal: Goal) -> Iterator[Move]:
    """The sums that are constants inside other sums are put in order first, and the outer ones keep their shape."""
    if not is_pointwise(goal) and goal.conclusion.op != "==" and _next_step(goal, _parameters(goal)):
        yield Move(0.008, partial(_normalise, chosen=_parameters), final=True)


@tactic(0.05, looks_for=["sum"])
def linearity(goal: Goal) -> Iterator[Move]:
    if merged_sums().isdisjoint(atoms_of(goal.conclusion)) and _next_step(goal, _all_folds(goal)):
        yield Move(0.05, _normalise)


@tactic(0.1, looks_for=["sum"])
def swapping(goal: Goal) -> Iterator[Move]:
    for fold in (atom for atom in atoms_of(goal.conclusion) if atom.op == "sum" and is_fold(atom) and not is_mean(atom)):
        for inner, count in inner_sums(inside_of(goal, fold), fold).items():
            if count == 1 and (found := swapped(goal, fold, inner)):
                yield Move(0.1, partial(substituting, old=fold, new=found.new, prove=found.prove))
