"""The rule that checks an exact identity among squares, products of hypotheses and multiples of equalities."""

from __future__ import annotations

from collections.abc import Mapping

from ...terms import ONE, CertificateError, Term
from ..evident.quotients import Quotients, difference, is_arithmetic
from ..goal import Goal, Goals
from ..records import signs as sg
from ..records.signs import ALLOWED, ANY, NONZERO

#: The base of a square is not worth a closer look if it is a longer sum than this.
SHORT_BASE = 30


def combine(goal: Goal, summands: list[Term], multiplier: Term = ONE) -> Goals:
    """C, k and each s are defined     k*gap(C) = s1 + ... + sn + r     where C fails, the sides differ in sign
    ----------------------------------------------------------------------------------------------------------- combine
                                                        D |- C
    The remainder r is computed, in rational arithmetic, and its sign is read off its monomials. The signs of k and of each s
    are those of their factors: a square, the gap of a premise or of C itself, or a term whose sign is evident.
    The identity holds at a point of D at which C fails, so there is no such point.
    """
    gap = goal.conclusion.gap
    goal.require_defined(gap, multiplier, *summands)
    stated = {gap: ANY & ~ALLOWED[goal.conclusion.op]}
    for premise in goal.premises:
        stated[premise.gap] = stated.get(premise.gap, ANY) & ALLOWED[premise.op]
    remainder = difference(multiplier * gap, summands)
    quotients = Quotients(goal.context, [remainder])
    right = quotients.signs(quotients(remainder))
    for summand in summands:
        right = sg.plus(right, _signs(goal, stated, summand))
    left = sg.times(_signs(goal, stated, multiplier), stated[gap])
    if left & right:
        raise CertificateError(f"these summands, with what they leave of the gap, do not give {goal.conclusion}")
    return ()


def _signs(goal: Goal, stated: Mapping[Term, int], term: Term) -> int:
    """The signs of a defined term, wherever the premises hold and the conclusion fails."""
    found = stated.get(term, ANY)
    if not is_arithmetic(term):
        return found & goal.context.signs(term)
    if term.op in ("add", "sub"):
        return found if term in stated else goal.context.signs(term)
    if term.op == "pow":
        base, exponent = term.args[0], term.args[1].value
        is_long_square = exponent % 2 == 0 and base.op in ("add", "sub") and base.size > SHORT_BASE
        return found & sg.raised(stated.get(base, ANY) if is_long_square else _signs(goal, stated, base), exponent)
    if term.op == "neg":
        return found & sg.negate(_signs(goal, stated, term.args[0]))
    left, right = (_signs(goal, stated, argument) for argument in term.args)
    if term.op == "div":
        right &= NONZERO
    return found & sg.times(left, right)
