"""Sums of binomial coefficients times a geometric term: the binomial theorem, and Chernoff's tilt for a tail."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ....kernel.goal import Goal
from ....kernel.records.atoms import binomial, is_integer
from ....terms import ONE, ZERO, Term, apply
from ...proving.gaps import is_inequality
from ...proving.plan import Move, Node, is_evident
from ...proving.samples import samples_of
from ..scalar.cases import cases_on, normalised
from ..scalar.new_variables import new_variable
from ..scalar.replacing import fits, polarity, replace
from .induction import folds


def binomial_sums(goal: Goal) -> Iterator[Move]:
    context, samples = goal.context, samples_of(goal)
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
        if j.name in ratio.variables:
            if not context.form(lead).coefficient and is_evident(goal, first.eq(0)) and is_evident(goal, last.eq(n)):
                yield Move(0.04, partial(_absorb, fold, n) if is_evident(goal, n >= 1) else partial(cases_on, n >= 1))
            continue
        from_zero, to_top = is_evident(goal, first.eq(0)), is_evident(goal, last.eq(n))
        if from_zero and to_top:
            yield Move(0.04, partial(_whole, fold, n, ratio, lead))
        elif (from_zero or to_top) and is_inequality(goal.conclusion) and polarity(goal, fold) == "<=":
            k = last if from_zero else first
            for tilt, needs in ((k / (n * ratio), [k > 0, k <= n]), (k / ((n - k) * ratio), [k > 0, k < n])):
                missing = [relation for relation in needs if not is_evident(goal, relation)]
                inside = goal.given(*missing)
                bound = lead * tilt**-k * (ratio * tilt + 1) ** n
                if (
                    samples_of(inside).allows(tilt <= 1 if from_zero else tilt >= 1)
                    and fits(inside, fold, "<=", bound)
                    and samples.points
                ):
                    yield Move(
                        0.06, partial(cases_on, missing[0]) if missing else partial(_tilt, fold, n, ratio, lead, tilt, from_zero)
                    )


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
    proof, halves = proof.using("sum.split", theorem.left, k)
    head, _ = halves.right.args
    proof.knowing(head <= (x + 1) ** n).using("sum.split", head, k - 1).rest.knowing(part * x**k <= (x + 1) ** n)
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
    normalised(replace(rest.knowing(fold.eq(value)), fold, "==", value).back_to(node.goal))


def _tilt(fold: Term, n: Term, ratio: Term, lead: Term, tilt: Term, from_zero: bool, node: Node) -> None:
    """Weigh term i by tilt^(i - k), which is at least 1 on the range; then let the range be everything."""
    goal, (first, last) = node.goal, fold.ends
    k, x = last if from_zero else first, goal.context.form(ratio * tilt).term
    scale = lead * tilt**-k
    bound = scale * (x + 1) ** n
    shown = goal.context.form
    node.saying(f"Weigh each term by a power of {shown(tilt)}, and use the binomial theorem: {fold} <= {shown(bound)}.")
    proof, rest = node.knowing(tilt <= 1 if from_zero else tilt >= 1).apply("cut", lemma=fold <= bound)
    proof, theorem = proof.saying("", summarised=True).using("binomial.theorem", n, x, ONE)
    proof, halves = proof.using("sum.split", theorem.left, k if from_zero else k - 1)
    head, tail = halves.right.args
    part, spare = (head, tail) if from_zero else (tail, head)
    weighted = part.rebound(scale * part.body, first=first, last=last)
    compared, proof = proof.apply("cut", lemma=fold <= weighted)
    compared.back_to(node.goal).knowing(tilt <= 1 if from_zero else tilt >= 1).apply("termwise")
    proof.knowing(spare >= ZERO, part <= (x + 1) ** n).then("via", bound=bound - weighted)
    normalised(replace(rest, fold, "<=", bound).back_to(goal))
