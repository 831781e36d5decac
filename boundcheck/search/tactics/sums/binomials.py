"""Sums of binomial coefficients times a geometric term: the binomial theorem, also with polynomial weights."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.evident.forms import Form
from ....kernel.goal import Goal
from ....kernel.records.atoms import binomial, is_integer
from ....terms import ONE, ZERO, Term, apply, num
from ...proving.gaps import is_call, is_inequality, select, total
from ...proving.plan import Move, Node, is_evident
from ..scalar.cases import cases_on, normalised
from ..scalar.new_variables import new_variable
from ..scalar.replacing import fits, polarity, replace
from .comparing import term_by_term
from .induction import folds, index_along, unfold
from .tilting import Tail, part_within, tilts

MOST_LACKING = 3


def binomial_sums(goal: Goal) -> Iterator[Move]:
    context = goal.context
    yield from _single_terms(goal)
    for fold in folds(goal.conclusion.gap):
        body, index, (first, last) = fold.body, fold.index, fold.ends
        tops = [
            part.args[0]
            for part in body.subterms()
            if part.op == "binomial" and part.args[1] is index and index.name not in part.args[0].variables
        ]
        if fold.op != "sum" or len(tops) != 1:
            continue
        n, j = tops[0], new_variable(goal, "j")
        weight = body.replace({binomial(n, index): ONE}).subs({index.name: j})
        ratio, lead = (context.form(term).term for term in (weight.subs({j.name: j + 1}) / weight, weight.subs({j.name: 0})))
        from_zero, to_top = is_evident(goal, first.eq(0)), is_evident(goal, last.eq(n))
        if j.name in ratio.variables:
            yield from _polynomial_weights(goal, fold, n, j, weight) if from_zero and to_top else ()
        elif from_zero and to_top:
            yield Move(0.04, partial(_whole, fold, n, ratio, lead))
        elif from_zero or to_top:
            yield from tilts(goal, Tail(fold, n, ratio, lead, from_zero))
        lacking = [context.form(count).term for count in (first, n - last)]
        if not (from_zero and to_top) and all(count.op == "num" and 0 <= count.value <= MOST_LACKING for count in lacking):
            yield Move(0.05, partial(_complete, fold, n) if is_evident(goal, last >= first) else partial(cases_on, last >= first))


def _complete(fold: Term, n: Term, node: Node) -> None:
    """The sum is that over the whole range, less the few terms that it lacks."""
    whole = fold.rebound(first=0, last=n)
    value = whole - fold.rebound(first=0, last=fold.first - 1) - fold.rebound(first=fold.last + 1, last=n)
    proof, rest = node.saying(f"Complete the range of {fold}.").defining(value).apply("cut", lemma=fold.eq(value))
    proof, halves = proof.saying("", summarised=True).using("sum.split", whole, fold.last)
    head, _ = halves.right.args
    proof, parts = proof.then("substitute", old=whole, new=halves.right).using("sum.split", head, fold.first - 1)
    proof.then("substitute", old=head, new=parts.right)
    lacking = node.goal.context.form(whole - value).term
    rest.then("substitute", old=fold, new=whole - lacking).back_to(node.goal)


def _polynomial_weights(goal: Goal, fold: Term, n: Term, j: Term, weight: Term) -> Iterator[Move]:
    """A factor i is absorbed by lowering n, and a divisor i + 1 by raising it. Another polynomial first loses its value at 0."""
    context = goal.context.over(j.name, ZERO, n)
    form = context.form(weight)
    geometric, rest = select(form, lambda _, e: isinstance(e, Form) and j.name in e.term.variables)
    at_zero = goal.context.form(rest.scaled(form.coefficient).term.subs({j.name: 0}))
    divisors = [
        base.term for base, e in rest.powers.items() if j.name in base.term.variables and not (isinstance(e, int) and e > 0)
    ]
    if any(is_call(part) and j.name in part.variables for part in rest.term.subterms()):
        yield from term_by_term(goal, fold, []) if is_inequality(goal.conclusion) else ()
    elif divisors == [context.form(j + 1).term]:
        yield Move(0.04, partial(_raise, fold, n, context.form(weight * (j + 1)).term.subs({j.name: fold.index - 1})))
    elif not goal.context.form(weight.subs({j.name: 0})).coefficient:
        yield Move(0.04, partial(_absorb, fold, n) if is_evident(goal, n >= 1) else partial(cases_on, n >= 1))
    elif not divisors:
        steady = at_zero.term * geometric.term
        weights = [context.form(part).term.subs({j.name: fold.index}) for part in (steady, weight - steady)]
        yield Move(0.04, partial(_separate, fold, [fold.rebound(binomial(n, fold.index) * part) for part in weights]))


def _separate(fold: Term, parts: list[Term], node: Node) -> None:
    """A sum of two summands is two sums, by induction on its end."""
    m, _ = index_along(node.goal, fold, fold.first)
    whole, before = total(part.rebound(last=m) for part in parts), num(-1)
    statement = fold.rebound(last=m).eq(whole)
    rest, identity = node.instance_of(index_along(node.goal, fold, before)[1].asking(statement), {m.name: fold.last})
    step = node.children[0].saying("", summarised=True).then("induct", variable=m.name, start=before)
    unfold(step, m.name).then("rewrite", to=statement.subs({m.name: m - 1}))
    node.saying(f"Write {identity}.")
    rest.then("substitute", old=fold, new=identity.right).back_to(node.goal)


def _raise(fold: Term, n: Term, weight: Term, node: Node) -> None:
    """binomial(n, i)/(i + 1) is binomial(n + 1, i + 1)/(n + 1), so the sum is a longer one without its first term."""
    longer = fold.rebound(binomial(n + 1, fold.index) * weight / (n + 1), last=n + 1)
    value = longer - longer.at(0)
    proof, rest = node.saying(f"Shift the index: {fold} == {value}.").defining(value).apply("cut", lemma=fold.eq(value))
    proof, halves = proof.saying("", summarised=True).using("sum.split", longer, ZERO)
    _, tail = halves.right.args
    proof, shifted = proof.using("sum.shift", tail)
    proof.then("substitute", old=longer, new=halves.right).then("substitute", old=tail, new=shifted.right)
    replace(rest, fold, "==", value).back_to(node.goal)


def _single_terms(goal: Goal) -> Iterator[Move]:
    """binomial(n, k)*x^k is one term of (1 + x)^n."""
    for part in goal.conclusion.gap.subterms() if is_inequality(goal.conclusion) else ():
        if part.op == "binomial" and all(is_evident(goal, is_integer(a)) for a in part.args) and polarity(goal, part) == "<=":
            n, k = part.args
            for x, needs in ((ONE, [k >= 0, k <= n]), (k / n, [k > 0, k <= n]), (k / (n - k), [k > 0, k < n])):
                missing = [relation for relation in needs if not is_evident(goal, relation)]
                if fits(goal.given(*missing), part, "<=", (x + 1) ** n / x**k):
                    yield Move(0.04, partial(cases_on, missing[0]) if missing else partial(_single_term, part, x))
                    break


def _single_term(part: Term, x: Term, node: Node) -> None:
    (n, k), bound = part.args, (x + 1) ** part.args[0] / x ** part.args[1]
    proof, rest = node.saying(f"By the binomial theorem, {part} <= {bound}.").apply("cut", lemma=part <= bound)
    proof, theorem = proof.saying("", summarised=True).using("binomial.theorem", n, x, ONE)
    proof, head = part_within(proof, theorem.left, (x + 1) ** n, k, is_head=True)
    proof, term = part_within(proof, head, (x + 1) ** n, k - 1, is_head=False)
    proof.then("rewrite", to=term <= (x + 1) ** n, factor=1 / x**k)
    normalised(replace(rest, part, "<=", bound).back_to(node.goal))


def _absorb(fold: Term, n: Term, node: Node) -> None:
    """The first term is 0, and in the others i*binomial(n, i) is n*binomial(n - 1, i - 1)."""
    body, index = fold.body, fold.index
    weight = body.replace({binomial(n, index): ONE})
    lowered = node.goal.context.over(index.name, ZERO, n - 1).form((n * weight / index).subs({index.name: index + 1})).term
    lower = apply("sum", binomial(n - 1, index) * lowered, index, 0, n - 1)
    proof, rest = node.saying(f"Shift the index: {fold} == {lower}.").apply("cut", lemma=fold.eq(lower))
    proof, halves = proof.saying("", summarised=True).using("sum.split", fold, ZERO)
    _, tail = halves.right.args
    proof.using("sum.shift", tail)
    replace(rest, fold, "==", lower).back_to(node.goal)


def _whole(fold: Term, n: Term, ratio: Term, lead: Term, node: Node) -> None:
    rest = node.saying("Use the binomial theorem.").using("binomial.theorem", n, ratio, ONE).rest
    value = lead * (ratio + 1) ** n
    rest = replace(rest.knowing(fold.eq(value)), fold, "==", value).back_to(node.goal)
    if not folds(rest.goal.conclusion.gap):  # The normal form would hide the binomials of another sum.
        normalised(rest)
