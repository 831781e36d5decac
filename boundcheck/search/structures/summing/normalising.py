"""Hoelder's inequality, and with it that of Cauchy and Schwarz: scale two sums to one size, and add up Young's inequality."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from ....kernel.goal import Goal
from ....kernel.records.atoms import absolute
from ....terms import ONE, Domain, Term, apply, num, var
from ...proving.plan import Move, Node, tactic
from ..assumption_instances import instantiated
from ..scalar_closing import try_scalars
from .sum_steps import adding_up, assuming, bounding, defining, needed_side, suffices
from .views import inside_of, open_sums, sums_like, view_of

HALF = num(Fraction(1, 2))
_U, _V, _K, _SHARE = map(var, ("u", "v", "k", "theta"))


def _geometric_mean(a: Term, b: Term, share: Term) -> Term:
    return apply("sqrt", a * b) if share is HALF else a**share * b ** (1 - share)


def _weights(ratio: Term, share: Term) -> tuple[Term, Term]:
    if share is HALF:
        return apply("sqrt", ratio) / 2, 1 / (2 * apply("sqrt", ratio))
    return share * ratio ** (1 - share), (1 - share) * ratio ** (-share)


def _young(share: Term) -> Goal:
    share, conditions = (share, ()) if share.op == "num" else (_SHARE, (_SHARE > 0, _SHARE < 1))
    first, second = _weights(_K, share)
    return Goal.on(Domain((_U >= 0, _V >= 0, _K > 0, *conditions)), _geometric_mean(_U, _V, share) <= first * _U + second * _V)


def _shares(goal: Goal, bodies: list[Term]) -> list[Term]:
    """Ratios of the exponents that occur, which seem to lie between 0 and 1."""
    view = view_of(goal)
    parts = [part for term in (*bodies, goal.conclusion.gap) for part in term.subterms() if part.op == "pow"]
    exponents = [
        ONE,
        *dict.fromkeys(part.args[1] for part in parts if part.args[1].variables <= goal.variables and part.args[1].is_scalar),
    ]
    ratios = dict.fromkeys([HALF, *(view.simplified(a / b) for a, b in itertools.permutations(exponents[:5], 2))])
    return [r for r in ratios if r is not ONE and view.probe.allows(r <= 1) and view.probe.confirms(r > 0)]


def _one_side(node: Node, size: Term, a: Term, b: Term, share: Term) -> None:
    """Prove that `size`, a sum or minus a sum, is at most the geometric mean of a and b."""
    for each in (a, b):
        if not node.goal.context.shows(each > 0):
            node, zero = node.apply("split", on=each > 0)
            point = zero.saying("Then each term vanishes, and so do both sides.", summarised=True).apply(
                "add_up", relation=size <= 0
            )[0]
            point.apply("member", fold=each, at=point.goal.hypotheses[-1].left)
    first, second = _weights(b / a, share)
    point, rest = node.apply("add_up", relation=size <= first * a + second * b)
    j = point.saying("This is Young's inequality.", summarised=True).goal.hypotheses[-1].left
    point = defining(instantiated(point, *point.goal.conclusion.sides), a.at(j), b.at(j))
    point = point.then("cut", lemma=point.goal.conclusion.left <= _geometric_mean(a.at(j), b.at(j), share))
    at = {"u": a.at(j), "v": b.at(j), "k": b / a} | ({} if share.op == "num" else {"theta": share})
    last = point.instance_of(_young(share), at).rest
    try_scalars(last, hiding=[last.goal.conclusion.left, last.goal.conclusion.right, _geometric_mean(a.at(j), b.at(j), share)])
    try_scalars(rest, hiding=[share])


def _build(node: Node, fold: Term, a: Term, b: Term, share: Term) -> None:
    node = assuming(node, share < 1)
    for each in (a, b):
        node = node if node.goal.context.shows(each >= 0) else adding_up(node, each >= 0).rest
    mean, name = _geometric_mean(a, b, share), "Cauchy-Schwarz" if share is HALF else "Hoelder's inequality"
    node = defining(node, fold, mean)
    if needed_side(node.goal, fold) == [">="]:
        node.saying(f"By {name}, {fold >= -mean}.")
        _one_side(bounding(node, fold >= -mean)[0], -fold, a, b, share)
        return
    is_enough = node.goal.context.shows(fold >= 0) or needed_side(node.goal, fold) == ["<="]
    proofs = bounding(node, fold <= mean, *([] if is_enough else [fold >= -mean]))
    for proof, size in zip(proofs, (fold, -fold), strict=False):
        _one_side(proof, size, a, b, share)
    node.saying(f"By {name}, {fold <= mean}.")
    if not is_enough:
        node.children[-1].saying(f"In the same way, {fold >= -mean}.")
        proofs[1].summarised = True


@tactic(0.04, looks_for=["sum"])
def hoelder(goal: Goal) -> Iterator[Move]:
    view = view_of(goal)
    for fold in open_sums(goal) if view.probe.size else ():
        others = [each for each in sums_like(goal, fold) if view.hide(each) is not view.hide(fold)]
        inside, sides = inside_of(goal, fold, *others), needed_side(goal, fold)
        sizes = [each for each in others if inside.shows(inside.body(each) >= 0)] if sides else []
        shares = _shares(goal, [inside.body(each) for each in (fold, *sizes)]) if len(sizes) > 1 else []
        for share, (a, b) in itertools.product(shares, itertools.permutations(sizes, 2)):
            if share is HALF and sizes.index(a) > sizes.index(b):
                continue
            each = _geometric_mean(inside.body(a), inside.body(b), share)
            mean = _geometric_mean(a, b, share)
            if inside.probe.allows(absolute(inside.body(fold)) <= each) and suffices(
                goal, fold, -mean if sides == [">="] else mean
            ):
                yield Move(0.04 if share is HALF else 0.046, partial(_build, fold=fold, a=a, b=b, share=share))
                break
