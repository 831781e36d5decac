"""A finite sum or product against another, term by term."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from ....kernel.evident.derivative import derivative
from ....kernel.goal import Goal
from ....kernel.records.atoms import ceil, exp, floor
from ....terms import ONE, Relation, Term, apply, var
from ...proving.gaps import is_call
from ...proving.isolating import solve
from ...proving.plan import Move, Node, is_evident
from ...proving.samples import samples_of
from ..scalar.cases import cases_on, normalised
from ..scalar.replacing import fits, polarity, replace
from .induction import folds, index_along, unfold

HEADS = (0, 1, 2, 4, 10, 30, 60)


def heads(fold: Term) -> tuple[int, ...]:
    """Numbers of terms to write out. Many terms with a parameter would have an enormous normal form."""
    return HEADS[:4] if fold.body.variables - {fold.index.name} or fold.first.variables else HEADS


def split_at(fold: Term, middle: Term, node: Node) -> None:
    rest, halves = node.using("sum.split", fold, middle)
    normalised(rest.then("substitute", old=fold, new=halves.right).back_to(node.goal))


def crossovers(goal: Goal, fold: Term) -> Iterator[Move]:
    """Terms with a min or a max: split the range where the two branches cross."""
    n, along = index_along(goal, fold, fold.first)
    for part in fold.at(n).subterms():
        if part.op in ("min", "max") and n.name in part.variables:
            place = solve(along.context, part.args[0] - part.args[1], n.name)
            if place is not None and not goal.context.obstacle(place) and samples_of(along).direction(n - place) == 0:
                place = goal.context.form(place).term
                for cost, middle in ((0.21, ceil(place)), (0.22, floor(place))):
                    if not any(other.op in ("floor", "ceil") for end in fold.ends for other in end.subterms()):
                        yield Move(cost, partial(_split_branches, fold, n, part, middle))
            return


def _split_branches(fold: Term, n: Term, part: Term, middle: Term, node: Node) -> None:
    """Up to the middle one branch stands for the min or max, and beyond it the other."""
    goal, op = node.goal, polarity(node.goal, fold)
    early, late = part.args[:2]
    along = index_along(goal, fold, fold.first)[1]
    if (samples_of(along).direction((early - late) * (n - middle + Fraction(1, 2))) > 0) != (part.op == "min"):
        early, late = late, early
    early, late = (fold.at(n).replace({part: branch}).subs({n.name: fold.index}) for branch in (early, late))
    short, node = node.saying(f"Split the range at {middle}.").apply("split", on=fold.last <= middle)
    _compare(fold, op, fold.rebound(early), short)
    if not is_evident(node.goal, middle >= fold.first - 1):
        node, tail_only = node.apply("split", on=middle >= fold.first - 1)
        _compare(fold, op, fold.rebound(late), tail_only)
    rest, halves = node.using("sum.split", fold, middle)
    rest = rest.then("substitute", old=fold, new=halves.right).back_to(node.goal)
    for half, body in zip(halves.right.args, (early, late), strict=True):
        rest = _compared(half, op, half.rebound(body), rest)


def term_by_term(goal: Goal, fold: Term, found: list[Term]) -> Iterator[Move]:
    """Compare with another sum over the same range, or with the first or the last term."""
    op = polarity(goal, fold)
    n, along = index_along(goal, fold, fold.first)
    others = [other for other in found if other is not fold and other.op == fold.op and other.ends == fold.ends]
    steady = [fold.rebound(fold.at(end)) for end in fold.ends if not goal.context.obstacle(fold.at(end))]
    simpler = [apply("sum", body, n, *fold.ends) for body in _simpler(along, fold.at(n), n.name)] if fold.op == "sum" else []
    simpler += [apply("sum", body, n, *fold.ends) for body in _tangents(along, fold.at(n), n)] if fold.op == "sum" else []
    for other in others + steady + simpler if op else ():
        step = Relation(fold.at(n), op, other.at(n))
        if samples_of(along.asking(step)).supports(step) and fits(goal, fold, op, goal.context.form(other).term):
            yield Move(0.2 if other in simpler else 0.07, partial(_compare, fold, op, other))
    if fold.op == "prod" and op and is_evident(goal, fold.last >= fold.first - 1):
        yield from _products_by_sums(goal, fold, op)


def _by_a_sum(product: Term, op: str) -> Term:
    """With s the sum of f(i) - 1, the product of the f(i) is at most exp(s); and at least 1 + s, if they lie on one side of 1."""
    excess = apply("sum", product.body - 1, product.index, *product.ends)
    return exp(excess) if op == "<=" else 1 + excess


def _products_by_sums(goal: Goal, fold: Term, op: str) -> Iterator[Move]:
    for head in heads(fold):
        after = goal.context.form(fold.first + (head - 1)).term
        bound = fold.rebound(last=after) * _by_a_sum(fold.rebound(first=after + 1), op)
        if fits(goal.given(fold.last >= after), fold, op, bound):
            if not is_evident(goal, fold.last >= after):
                yield Move(0.1, partial(cases_on, fold.last >= after))
            else:
                yield Move(0.1, partial(split_at, fold, after) if head else partial(_product_by_sum, fold, op))
            return


def _product_by_sum(fold: Term, op: str, node: Node) -> None:
    """The step of the induction is a lemma in which the product and the sum so far are variables."""
    goal, (n, along) = node.goal, index_along(node.goal, fold, fold.first - 1)
    statement = Relation(fold.rebound(last=n), op, _by_a_sum(fold.rebound(last=n), op))
    rest, stated = node.instance_of(along.asking(statement), {n.name: fold.last})
    rest.saying(f"So {stated}.")
    step = node.children[0].then("induct", variable=n.name, start=fold.first - 1)
    product, excess = (part.subs({n.name: n - 1}) for part in folds(statement.left + statement.right))
    p, s, f = map(var, "psf")
    if op == "<=":
        one_step = Goal(p * f <= exp(s + (f - 1)), (f >= 0, p <= exp(s)))
    elif samples_of(along).allows(excess <= 0):
        one_step = Goal(p * f >= 1 + (s + (f - 1)), (f >= 0, f <= 1, s <= 0, p >= 1 + s))
    else:
        one_step = Goal(p * f >= 1 + (s + (f - 1)), (f >= 1, s >= 0, p >= 1 + s))
    step, instance = unfold(step, n.name).instance_of(one_step, {"p": product, "s": excess, "f": fold.at(n)})
    step.apply("rewrite", to=instance)
    normalised(replace(rest, fold, op, stated.right).back_to(goal))


def _tangents(along: Goal, body: Term, n: Term) -> Iterator[Term]:
    """A root or a logarithm under geometric or binomial weights gives way to its tangent at their mean."""
    context = along.context
    for part in body.subterms():
        if part.op in ("sqrt", "log", "pow") and is_call(part) and n.name in part.args[0].variables:
            weight = body.replace({part: ONE})
            counts = [other for other in weight.subterms() if other.op == "binomial" and other.args[1] is n]
            weight = weight.replace(dict.fromkeys(counts, ONE))
            ratio = context.form(weight.subs({n.name: n + 1}) / weight).term
            if n.name not in ratio.variables and (counts or context.shows(ratio < 1)):
                mean = context.form(counts[0].args[0] * ratio / (1 + ratio) if counts else 1 / (1 - ratio)).term
                value, slope = (context.form(term.subs({n.name: mean})).term for term in (part, derivative(part, n.name)))
                yield body.replace({part: value + slope * (n - mean)})


def _simpler(along: Goal, body: Term, index: str) -> Iterator[Term]:
    """The term with one branch of a min or max, one summand of a sum, or a tangent for a logarithm."""
    for part in body.subterms():
        if index in part.variables and part is not body or part.op in ("min", "max", "log"):
            options = part.args if part.op in ("add", "min", "max") else (part.args[0] - 1,) if part.op == "log" else ()
            for changed in (body.replace({part: option}) for option in options):
                if along.context.obstacle(changed) is None:
                    yield along.context.form(changed).term


def _compare(fold: Term, op: str, other: Term, node: Node) -> None:
    rest = _compared(fold, op, other, node)
    if not any(part.op == "binomial" for part in other.body.subterms()):  # The normal form would hide it.
        normalised(rest)


def _compared(fold: Term, op: str, other: Term, node: Node) -> Node:
    lemma = fold <= other if op == "<=" else other <= fold
    proof, rest = node.saying(f"Term by term, {fold} {op} {other}.").apply("cut", lemma=lemma)
    proof.apply("termwise")
    return replace(rest, fold, op, other).back_to(node.goal)
