"""The rule that shows a polynomial's sign where its variables are not negative, by substituting their differences."""

from __future__ import annotations

import re
from typing import Any

from ...terms import ZERO, CertificateError, Domain, Relation, Term, var
from ..evident.quotients import Quotients, monomial_signs, polynomial_term
from ..goal import Goal, Goals
from ..records.signs import ALLOWED, NONNEGATIVE, POSITIVE, within

_SPLIT = re.compile(r"([0-9]{1,2})-([0-9]{1,2})")
#: A polynomial, and the signs of its variables.
Cone = tuple[Any, tuple[int, ...]]


def subdivide(goal: Goal, moves: str) -> Goals:
    """C's gap is a polynomial p     each variable is evidently >= 0     p has C's sign on each cone
    ------------------------------------------------------------------------------------------------ subdivide
                                                D |- C
    `moves` walks the cones depth first. With the gap's variables in alphabetical order, 0-2 cuts a cone where the first and the
    third are equal, and on each side takes the difference for the larger; so the variables are still not negative.
    c closes a cone, because its coefficients give the sign. g leaves the cone's polynomial as a goal, for all such variables.
    """
    gap, op = goal.conclusion.gap, ">" if goal.require_inequality() else ">="
    goal.require_defined(gap)
    variables = [var(name) for name in sorted(gap.variables)]
    quotients = Quotients(goal.context, [*variables, gap])
    polynomial, below = quotients(gap)
    signs = tuple(map(goal.context.signs, variables))
    is_polynomial = below.is_one() and [unknown.term for unknown in quotients.unknowns] == variables
    if not is_polynomial or not all(within(each, NONNEGATIVE) for each in signs):
        raise CertificateError(f"{gap} is not a polynomial in variables that are evidently not negative")
    cones, left = [(polynomial, signs)], []
    for move in moves.split():
        if not cones:
            raise CertificateError(f"the move {move[:10]!r} comes after the last cone")
        cone = cones.pop()
        cut = _SPLIT.fullmatch(move)
        if cut and int(cut[1]) != int(cut[2]) and max(map(int, cut.groups())) < len(variables):
            cones += reversed(halves(cone, int(cut[1]), int(cut[2])))
        elif move == "g":
            left.append(cone_goal(cone, variables, op))
        elif move != "c" or not within(monomial_signs(*cone), ALLOWED[op]):
            raise CertificateError(f"the move {move[:10]!r} is unknown, or fails on its cone")
    if cones:
        raise CertificateError("a cone is left open")
    return tuple(left)


def halves(cone: Cone, first: int, second: int) -> tuple[Cone, Cone]:
    """Where the first variable is at least the second, and where the second is larger."""
    return _beyond(cone, first, second, NONNEGATIVE), _beyond(cone, second, first, POSITIVE)


def _beyond(cone: Cone, larger: int, smaller: int, signs_of_difference: int) -> Cone:
    polynomial, signs = cone[0], list(cone[1])
    images = list(polynomial.context().gens())
    images[larger] = images[larger] + images[smaller]
    signs[larger] = signs_of_difference
    return polynomial.compose(*images), tuple(signs)


def cone_goal(cone: Cone, variables: list[Term], op: str) -> Goal:
    polynomial, signs = cone
    bounds = tuple(x > 0 if each == POSITIVE else x >= 0 for x, each in zip(variables, signs, strict=True))
    return Goal.on(Domain(bounds), Relation(polynomial_term(polynomial, variables), op, ZERO))
