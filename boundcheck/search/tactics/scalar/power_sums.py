"""Sums of p-th powers, for a variable p: compare each side with its sum of first powers or of squares."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from ....kernel.goal import Goal
from ....numerics.balls import fraction
from ....numerics.simplest import simplest_between
from ....terms import Relation, Term, var
from ...proving.gaps import is_inequality, like, total
from ...proving.plan import Move, Node, is_evident, tactic
from ...proving.samples import samples_of
from .cases import cases_on
from .new_variables import new_variable
from .replacing import polarity, replace

MOST_POWERS = 4


class PowerSum(NamedTuple):
    """The sum of base^exponent over the bases, as it is written."""

    term: Term
    bases: list[Term]
    exponent: Term


def _powers(term: Term) -> list[Term]:
    return [power for side in term.args for power in _powers(side)] if term.op == "add" else [term]


def _power_sums(goal: Goal, term: Term) -> Iterator[PowerSum]:
    """The outermost ones."""
    powers = _powers(term)
    if 2 <= len(powers) <= MOST_POWERS and all(power.op == "pow" for power in powers):
        bases, exponents = zip(*(power.args for power in powers), strict=True)
        if len(set(exponents)) == 1 and exponents[0].variables and all(is_evident(goal, base >= 0) for base in bases):
            yield PowerSum(term, list(bases), exponents[0])
            return
    for argument in () if term.is_binder else term.args:
        yield from _power_sums(goal, argument)


def _reference_sum(bases: list[Term], reference: int) -> Term:
    return total(base if reference == 1 else base**reference for base in bases)


def _comparison(bases: list[Term], p: Term, reference: int, op: str, is_above: bool) -> Relation:
    """For p above the reference r, the sum lies between n^(1 - p/r)*s^(p/r) and s^(p/r), with s the sum of r-th powers."""
    ratio = p if reference == 1 else p / reference
    bound = _reference_sum(bases, reference) ** ratio
    by_the_mean = (op == ">=") == is_above
    return Relation(total(base**p for base in bases), op, len(bases) ** (1 - ratio) * bound if by_the_mean else bound)


@tactic(0.035, looks_for=["pow"])
def power_sums(goal: Goal) -> Iterator[Move]:
    gap = goal.conclusion.gap
    sums = list({found.term: found for found in _power_sums(goal, gap)}.values()) if is_inequality(goal.conclusion) else []
    is_plain = all(base.op == "var" for found in sums for base in found.bases)
    if not sums or is_plain or not all(ops := [polarity(goal, found.term) for found in sums]):
        return
    for reference, sides in itertools.product((2, 1), itertools.product((True, False), repeat=len(sums))):
        needs = [
            found.exponent >= reference if above else found.exponent <= reference
            for found, above in zip(sums, sides, strict=True)
        ]
        if all(is_evident(goal, need) for need in needs) and all(is_evident(goal, found.exponent > 0) for found in sums):
            uses = list(zip(sums, ops, sides, strict=True))
            bounds = {
                found.term: _comparison(found.bases, found.exponent, reference, op, above).right for found, op, above in uses
            }
            if samples_of(goal).supports(like(goal, gap.replace(bounds))):
                yield Move(0.035, partial(_compare, uses, reference))
                return


def _compare(uses: list[tuple[PowerSum, str, bool]], reference: int, node: Node) -> None:
    goal = node.goal
    for found, op, is_above in uses:
        p, xs = var("p"), [var(f"x{number + 1}") for number in range(len(found.bases))]
        limits = (p >= reference,) if is_above else (p > 0, p <= reference)
        general = Goal(_comparison(xs, p, reference, op, is_above), (*(x >= 0 for x in xs), *limits))
        at = {x.name: base for x, base in zip(xs, found.bases, strict=True)} | {p.name: found.exponent}
        rest, stated = node.instance_of(general, at)
        node.saying(f"Compare means: {stated}.")
        if reference > 1:
            _from_first_powers(node.children[0], xs, p, reference, is_above)
        node = replace(rest, found.term, op, stated.right).back_to(goal)
    sums = {op: _reference_sum(found.bases, reference) for found, op, _ in uses}
    if len(sums) == len(uses) == 2:
        _by_their_ratio(node, sums["<="], sums[">="])


def _by_their_ratio(node: Node, small: Term, large: Term) -> None:
    """All that matters of the two sums may be that one is at most a multiple of the other."""
    goal, u, v = node.goal, new_variable(node.goal), new_variable(node.goal, "v")
    ratios = [fraction(value) for value in samples_of(goal).values(small / large) if value.is_finite() and value < 1e6]
    named = goal.conclusion.replace({small: u, large: v})
    if ratios and not named.variables & (small + large).variables:
        most = simplest_between(max(ratios) * Fraction(999_999, 10**6), max(ratios) * Fraction(21, 20))
        general = goal.asking(named).keeping((*goal.hypotheses, u >= 0, v >= 0, u <= most * v), ())
        node.saying(f"Use {small <= most * large}.").instance_of(general, {u.name: small, v.name: large})


def _from_first_powers(node: Node, xs: list[Term], p: Term, reference: int, is_above: bool) -> None:
    """The comparison with r-th powers is the one with first powers, at x^r and p/r."""
    limits = (p >= 1,) if is_above else (p > 0, p <= 1)
    general = Goal(_comparison(xs, p, 1, node.goal.conclusion.op, is_above), (*(x >= 0 for x in xs), *limits))
    at = {x.name: x**reference for x in xs} | {p.name: p / reference}
    node, _ = node.saying("", summarised=True).instance_of(general, at)
    for x in xs:
        squared = (x**reference) ** (p / reference)
        equality, node = node.apply("substitute", old=squared, new=x**p)
        cases_on(x > 0, equality.back_to(node.goal.keeping(node.goal.hypotheses, ())))
