"""Independent random vectors: the mean of an inner product factorises, and so the variances of a sum add up."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.arrays.expansion import array_term, expansion_in, is_euclidean
from ...kernel.evident.forms import expand
from ...kernel.goal import Goal
from ...kernel.opening import is_random_family, weight
from ...terms import ONE, ZERO, Declined, Relation, Sort, Term, apply, fresh_name, relations_of, var
from ..proving.plan import Move, Node, tactic
from ..structures.assumption_instances import instantiated
from ..structures.summing.factorising import are_independent
from ..structures.summing.inducting import by_induction, is_in_an_induction
from ..structures.summing.views import is_mean
from .eliminating import vanishing_array


def _means(goal: Goal) -> list[Term]:
    parts = (part for relation in (goal.conclusion, *goal.hypotheses) for part in relation.gap.subterms())
    return [part for part in dict.fromkeys(parts) if part.op == "sum" and is_mean(part)]


def _mean(like: Term, term: Term) -> Term:
    return apply("sum", weight(like.index) * term, like.index, *like.ends)


def _squared(vector: Term) -> Term:
    return apply("norm", vector) ** 2


def _are_apart(goal: Goal, mean: Term, first: Term, second: Term) -> bool:
    return all(mean.index.name in each.variables for each in (first, second)) and are_independent(
        goal, mean.index, apply("norm", first), apply("norm", second)
    )


def _factorising(like: Term, first: Term, second: Term) -> Relation:
    return _mean(like, apply("inner", first, second)).eq(apply("inner", _mean(like, first), _mean(like, second)))


def _factorised(node: Node, like: Term, first: Term, second: Term) -> Node:
    relation = _factorising(like, first, second)
    showing, rest = node.saying(f"By independence, {relation}.").apply("cut", lemma=relation)
    outer, inner = (var(fresh_name(name, showing.goal.variables | {like.index.name})) for name in ("w_", "v_"))
    term = apply("inner", first.replace({like.index: outer}), second.replace({like.index: inner}))
    showing = showing.then("independence", term=term, outer=outer, inner=inner)
    diagonal, double = showing.goal.known[-1].sides
    for old, new in ((relation.left, diagonal), (relation.right, double)):
        same, showing = showing.apply("substitute", old=old, new=new)
        same.apply("expand")
    return rest


@tactic(0.01, looks_for=["independent", "rademacher"])
def uncorrelated_vectors(goal: Goal) -> Iterator[Move]:
    kernel, found = expansion_in(goal.context), {}
    for mean in _means(goal):
        for part in (base.term for monomial in expand(kernel.form(mean)) for base in monomial.powers):
            products = [each for each in part.body.subterms() if each.op == "inner"] if is_mean(part) else []
            if len(products) == 1 and not any(each.op == "total" for each in products[0].subterms()):
                rest = goal.context.form(part.body / (weight(part.index) * products[0])).term
                first, second = (vector.replace({part.index: mean.index}) for vector in products[0].args)
                first = first if not rest.variables else rest.replace({part.index: mean.index}) * first
                if _are_apart(goal, mean, first, second) and _factorising(mean, first, second) not in goal.premises:
                    found[first, second] = mean

    def build(node: Node) -> None:
        for pair, mean in found.items():
            node = _factorised(node, mean, *pair)

    yield from [Move(0.01, build)] if found else []


def _signs_in(goal: Goal, term: Term) -> list[Term]:
    signs = {law.args[0] for law in goal.assumptions if law.op == "rademacher"}
    return [part for part in term.subterms() if part.op == "entry" and part.args[0] in signs]


def _centre(goal: Goal, mean: Term, total: Term) -> Term | None:
    """The mean of the sum's term: as an assumption gives it, or else as it stands. None if a fair sign makes it 0."""
    random = [part for part in total.body.subterms() if part.op == "entry" and is_random_family(part.args[0])]
    if _signs_in(goal, total.body):
        return None
    for assumption in (each for each in goal.assumptions if each.op == "all" and len(random) == 1):
        [difference, *_] = map(vanishing_array, relations_of(assumption.at(total.index)) or [ZERO >= 0])
        stated, value = difference.args if difference and difference.op == "minus" else (difference, None)
        if stated and stated.op == "total" and stated.at(mean.index) is weight(mean.index) * random[0]:
            return None if value is None else total.body.replace({random[0]: value})
    return _mean(mean, total.body)


def _is_known(goal: Goal, moment: Term) -> bool:
    return any(relation.op == "==" and relation.left is moment for relation in goal.known)


class _CentredSum:
    """A random vector, as a sum of independent terms of mean 0 plus an offset."""

    def __init__(self, goal: Goal, mean: Term, vector: Term, total: Term) -> None:
        kernel = expansion_in(goal.context)
        own, array = kernel.array(total), kernel.array(vector)
        word = next((word for word in own if word in array and mean.index.name in word[-1].base.variables), None)
        if word is None:
            raise Declined(f"{vector} is no multiple of {total} plus another vector")
        scale, centre = goal.context.form(array[word].term / own[word].term).term, _centre(goal, mean, total)
        each = total.body if centre is None else total.body - centre
        self.mean, self.total = mean, total.rebound(each if scale is ONE else scale * each)
        offset = kernel.array(vector - self.total)
        self.offset = array_term(offset, vector) if offset else None
        plain = self.total.body.replace(dict.fromkeys(_signs_in(goal, each), ONE))
        variance = self.moment(self.total.body) if mean.index.name in plain.variables else _squared(plain)
        self.variances = apply("sum", variance, total.index, *total.ends)

    def moment(self, vector: Term) -> Term:
        return _mean(self.mean, _squared(vector))

    def up_to(self, last: Term) -> Term:
        return self.total.rebound(last=last) + self.offset if self.offset else self.total.rebound(last=last)

    def statement(self, last: Term) -> Relation:
        variances = self.variances.rebound(last=last)
        return self.moment(self.up_to(last)).eq(variances + self.moment(self.offset) if self.offset else variances)

    def step(self, node: Node, j: Term) -> None:
        before, last = self.up_to(j - 1), self.total.at(j)
        node = instantiated(self._peeled(node, j, self.moment(before + last)), last)
        variance, variances = self.moment(last).eq(self.variances.at(j)), self.variances.rebound(last=j)
        factorising, centre = _factorising(self.mean, before, last), _mean(self.mean, last)
        split = variances.eq(self.variances.rebound(last=j - 1) + self.variances.at(j))
        _, node = node.apply("cut", lemma=variance)
        centred, node = node.apply("cut", lemma=factorising.right.eq(0))
        centred.then("exchange", old=centre, new=ZERO * centre).apply("expand")
        node = _factorised(node, self.mean, before, last).then("single_out", fold=variances, at=j)
        summands = [self.statement(j - 1).gap, variance.gap, 2 * factorising.gap, 2 * factorising.right, -split.gap]
        link = node.goal.conclusion.gap.eq(sum(summands, ZERO))
        expanding, node = node.apply("cut", lemma=link)
        expanding.apply("expand")
        node.apply("combine", summands=[link.gap, *summands])

    def _peeled(self, node: Node, j: Term, peeled: Term) -> Node:
        whole = self.moment(self.up_to(j))
        equal, rest = node.apply("substitute", old=whole, new=peeled)
        each, _ = equal.apply("alike", left=whole, right=peeled)
        [outcome] = map(var, each.goal.integers - node.goal.integers)
        total = self.total.rebound(last=j).replace({self.mean.index: outcome})
        each = each.then("single_out", fold=total, at=j)
        each.then("exchange", old=total, new=total.rebound(last=j - 1) + total.at(j)).apply("expand")
        return rest


def _adding_variances(node: Node, mean: Term, vector: Term, total: Term) -> None:
    goal, centred = node.goal, _CentredSum(node.goal, mean, vector, total)
    moment, whole = centred.moment(vector), centred.statement(total.last)
    k = var(fresh_name("k", goal.variables | {total.index.name, mean.index.name}))
    result = moment.eq(whole.right)
    showing, node = node.saying(f"The terms are independent, so their variances add up: {result}.").apply("cut", lemma=result)
    showing.summarised = True
    showing = by_induction(showing, centred.statement(k), k, goal.context.form(total.first - 1).term, total.last, centred.step)
    showing.apply("substitute", old=moment, new=whole.left)[0].apply("expand")
    if (root := _mean(mean, apply("norm", vector))) in goal.conclusion.gap.subterms():
        node.apply("cut", lemma=root**2 <= moment)
    elif moment in goal.conclusion.gap.subterms():
        node.apply("substitute", old=moment, new=whole.right)


@tactic(0.01, looks_for=["independent", "rademacher"])
def independent_sums(goal: Goal) -> Iterator[Move]:
    for mean in _means(goal) if not is_in_an_induction(goal) else ():
        for norm in (part for part in mean.body.subterms() if part.op == "norm" and is_euclidean(part)):
            totals = [part for part in norm.subterms() if part.op == "total" and mean.index.name in part.variables]
            moment = _mean(mean, norm**2)
            if len(totals) == 1 and totals[0].sort is Sort.VECTOR and not _is_known(goal, moment):
                yield Move(0.01, partial(_adding_variances, mean=mean, vector=norm.args[0], total=totals[0]))
                return
