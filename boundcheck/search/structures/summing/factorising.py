"""The mean of a product of independent factors is the product of their means."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

from ....kernel.evident.forms import Form, multiply, power
from ....kernel.goal import Goal
from ....kernel.opening import weight
from ....kernel.records.atoms import exp
from ....kernel.rules.independent import independence
from ....terms import ONE, CertificateError, Term, apply, fresh_name, var
from ...proving.plan import Move, Node, tactic
from ..assumption_instances import index_context
from ..scalar_closing import atoms_of
from .inducting import by_induction, is_in_an_induction, peeling
from .sum_steps import adding_up, defining, substituting
from .views import Inside, folds_in, inside_of, is_fold, is_mean, is_weight

Found: TypeAlias = tuple[Term, Callable[[Node], object]] | None


def has_independence(goal: Goal) -> bool:
    return any(assumption.op in ("independent", "rademacher") for assumption in goal.assumptions)


def _two_outcomes(goal: Goal, outcome: Term, one: Term, other: Term) -> dict[str, Term]:
    """The arguments of the rule `independence`, for the product of two terms at this outcome."""
    outer, inner = (var(fresh_name(name, goal.variables | one.variables | other.variables)) for name in ("w_", "v_"))
    return {"term": one.replace({outcome: outer}) * other.replace({outcome: inner}), "outer": outer, "inner": inner}


def are_independent(goal: Goal, outcome: Term, one: Term, other: Term) -> bool:
    try:
        *disjoint, _, _ = independence(goal, **_two_outcomes(goal, outcome, one, other))
    except CertificateError:
        return False
    return all(index_context(each).shows(each.conclusion) for each in disjoint)


def _random_factors(inside: Inside, mean: Term) -> list[Form]:
    form = inside.form(inside.body(mean))
    steady, moving = inside.parted(form)
    rest = multiply(moving, power(inside.form(weight(inside.index)), -1))
    return inside.factors(rest) if steady.term is ONE else []


def _parts(goal: Goal, mean: Term, are_apart: Callable[[Term, Term], bool]) -> tuple[Term, Term] | None:
    """The term, without its weight, as a product of two that are apart."""
    inside = inside_of(goal, mean)
    factors = _random_factors(inside, mean)
    tied, loose = factors[:1], factors[1:]
    for factor in tied:
        joining = [other for other in loose if not are_apart(inside.show(factor.term), inside.show(other.term))]
        tied += joining
        loose = [other for other in loose if other not in joining]
    return (inside.show(multiply(*tied).term), inside.show(multiply(*loose).term)) if loose else None


def _mean_of(inside: Inside, term: Term) -> Term:
    return inside.summed(weight(inside.index) * term)


def factorised(goal: Goal, mean: Term) -> Found:
    if not is_mean(mean) or not has_independence(goal):
        return None
    inside = inside_of(goal, mean)
    parts = _parts(goal, mean, partial(are_independent, goal, inside.index))
    if parts is None:
        return None
    first, second = (_mean_of(inside, part) for part in parts)
    return first * second, partial(_factorise, inside=inside, mean=mean, parts=parts)


def _factorise(node: Node, inside: Inside, mean: Term, parts: tuple[Term, Term]) -> tuple[Node, Node]:
    """The goal that the mean's term is the product of the parts, and the node that knows that the mean factorises."""
    first, second = (_mean_of(inside, part) for part in parts)
    proof, rest = node.saying(f"By independence, {mean.eq(first * second)}.").apply("cut", lemma=mean.eq(first * second))
    proof = defining(proof, second).then("independence", **_two_outcomes(node.goal, inside.index, *parts))
    diagonal, double = proof.goal.known[-1].sides
    same, proof = proof.apply("alike", left=mean, right=diagonal)
    adding_up(proof, double.eq(second * first))
    return same, rest


def _indices_read(term: Term) -> set[Term]:
    entries = (part for part in term.subterms() if part.op == "entry" and not is_weight(part))
    return {entry.args[1] for entry in entries if len(entry.args) == 3}


def diagonal_apart(goal: Goal, fold: Term) -> Found:
    """A sum over k of means that factorise except at k = i is the sum of the products, corrected at i."""
    if is_mean(fold) or not has_independence(goal):
        return None
    inside = inside_of(goal, fold)
    k, body = inside.index, inside.body(fold)
    for mean in (atom for atom in atoms_of(body) if is_mean(atom) and k.name in atom.variables):
        for i in sorted(_indices_read(mean.body) - {k}, key=str):
            is_inside = i.variables <= goal.variables and all(map(index_context(goal).shows, (fold.first <= i, i <= fold.last)))
            if is_inside and (found := factorised(inside.goal.given(k < i), mean)):
                products = inside.summed(body.replace({mean: found[0]}))
                return products + fold.at(i) - products.at(i), partial(_off_the_diagonal, fold=fold, products=products, at=i)
    return None


def _off_the_diagonal(node: Node, fold: Term, products: Term, at: Term) -> None:
    node = node.saying(f"Treat the term at {at} apart.").then("alike", left=products, right=products)
    node = node.then("single_out", fold=fold, at=at).then("single_out", fold=products, at=at)
    if at is not fold.first:
        node = node.then("alike", left=fold.rebound(last=at - 1), right=products.rebound(last=at - 1))
    if at is not fold.last:
        node.apply("alike", left=fold.rebound(first=at + 1), right=products.rebound(first=at + 1))


def _as_a_product(inside: Inside, factor: Term) -> tuple[Term, Callable[[Term], Term]] | None:
    """For prod(f) or exp(c*sum(f)): that fold, and the function that takes it, over any range, to the factor."""
    folds = [fold for fold in atoms_of(factor) if is_fold(fold) and inside.index.name in fold.variables]
    if len(folds) != 1 or factor is folds[0]:
        return (factor, lambda fold: fold) if factor.op == "prod" else None
    rate = inside.simplified(apply("log", factor) / folds[0])
    is_exponential = folds[0].op == "sum" and inside.index.name not in rate.variables
    return (folds[0], lambda fold: exp(fold if rate is ONE else rate * fold)) if is_exponential else None


@tactic(0.04, looks_for=["independent", "rademacher"])
def independent_products(goal: Goal) -> Iterator[Move]:
    """The mean of a product, or of the exponential of a sum, of independent terms; by induction on their number."""
    for mean in filter(is_mean, () if is_in_an_induction(goal) else folds_in(goal.conclusion)):
        inside = inside_of(goal, mean)
        steady, moving = inside.parted(inside.form(inside.body(mean)))
        if (found := _as_a_product(inside, inside.unweighted(moving))) is None:
            continue
        fold, outside = found
        i, within = inside.goal.inside(fold)
        if are_independent(within.freeing(inside.index.name), inside.index, fold.rebound(last=i - 1), fold.at(i)):
            build = partial(_multiply_out, inside=inside, mean=mean, factor=inside.show(steady.term), fold=fold, outside=outside)
            yield Move(0.04, build)
            return


def _multiply_out(node: Node, inside: Inside, mean: Term, factor: Term, fold: Term, outside: Callable[[Term], Term]) -> None:
    each = _mean_of(inside, outside(fold.body))
    product, whole = apply("prod", each, fold.index, *fold.ends), _mean_of(inside, outside(fold))
    k = var(fresh_name("k", node.goal.variables | {fold.index.name, mean.index.name}))

    def step(at: Node, j: Term) -> None:
        here = inside_of(at.goal, mean)
        own = fold.replace({inside.index: here.index})
        same, rest = _factorise(at, here, at.goal.conclusion.left, (outside(own.rebound(last=j - 1)), outside(own.at(j))))
        peeling(same, lambda each: each.op == fold.op and each.last is j)
        peeling(rest, lambda each: each is at.goal.conclusion.right)

    def prove(equal: Node) -> None:
        statement = _mean_of(inside, outside(fold.rebound(last=k))).eq(product.rebound(last=k))
        equal.summarised = True
        rest = by_induction(equal, statement, k, index_context(equal.goal).form(fold.first - 1).term, fold.last, step)
        adding_up(rest, mean.eq(factor * whole))

    node.saying(f"The terms are independent, so {whole} == {product}.")
    substituting(node, mean, product if factor is ONE else factor * product, prove)
