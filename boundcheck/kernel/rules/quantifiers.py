"""The rules for a goal's assumptions: what holds at each index, and `or`. No other rule takes an instance of one."""

from __future__ import annotations

from ...terms import CertificateError, Term, fresh_name, relations_of, var
from ..goal import Condition, Goal, Goals


def instance(goal: Goal, assumption: Condition, at: list[Term]) -> Goals:
    """all(A, i, a, b) is assumed     t is an integer     D |- a <= t     D |- t <= b     D, A[t] |- C
    -------------------------------------------------------------------------------------------------- instance
                                                  D |- C
    An empty range has no such t, and gives nothing. Each further term of `at` goes one quantifier deeper; `every` has no ends.
    """
    goal.require_assumed(assumption)
    goal.require_integers(*at)
    in_range = []
    for index in at:
        if assumption.op not in ("all", "every"):
            raise CertificateError(f"{assumption} has no index to put {index} for")
        if assumption.op == "all":
            in_range += [assumption.first <= index, index <= assumption.last]
        assumption = assumption.at(index)
    return *map(goal.asking, in_range), goal.granting(assumption)


def generalise(goal: Goal, statement: Condition) -> Goals:
    """a and b are integers     D, a <= j <= b |- A[j]     D, all(A, i, a, b) |- C
    ------------------------------------------------------------------------------ generalise
                                        D |- C
    j is a new integer, of which nothing else is assumed.
    """
    return *obligations(goal, statement), goal.granting(statement)


def induction(goal: Goal, statement: Condition) -> Goals:
    """a and b are integers     D, a <= j <= b, all(A, i, a, j - 1) |- A[j]     D, all(A, i, a, b) |- C
    --------------------------------------------------------------------------------------------------- induction
                                                   D |- C
    If A failed in the range, it would fail at a least j. D stays as it is, and A may itself hold at each of other indices.
    """
    if statement.op != "all":
        raise CertificateError(f"{statement} is not of the form all(...)")
    index, inside = goal.inside(statement)
    earlier = statement.rebound(last=index - 1)
    return *obligations(inside.granting(earlier), statement.at(index)), goal.granting(statement)


def cases(goal: Goal, assumption: Condition) -> Goals:
    """A or B is assumed     D, A |- C     D, B |- C
    ------------------------------------------------ cases
                         D |- C
    A side that is met is true, and so defined. Nothing is said of the other side, which may have no value.
    """
    goal.require_assumed(assumption)
    if assumption.op != "or":
        raise CertificateError(f"{assumption} has no cases")
    rest = goal.keeping_assumptions(other for other in goal.assumptions if other is not assumption)
    return tuple(rest.granting(side, derived=False) for side in assumption.args)


def forget(goal: Goal, keep: list[Condition]) -> Goals:
    """each of A is assumed     D with only the assumptions A |- C
    -------------------------------------------------------------- forget
                               D |- C
    """
    for assumption in keep:
        goal.require_assumed(assumption)
    return (goal.keeping_assumptions(keep),)


def obligations(goal: Goal, condition: Term) -> Goals:
    """Goals which together show that the condition holds wherever the goal's hypotheses do."""
    if condition in goal.assumptions:
        return ()
    if links := relations_of(condition):
        return tuple(map(goal.asking, links))
    if condition.op == "all":
        index, inside = goal.inside(condition)
        return obligations(inside, condition.at(index))
    if condition.op == "every":
        index = var(fresh_name("j", goal.variables | condition.variables))
        return obligations(goal.with_integer(index.name), condition.at(index))
    raise CertificateError(f"{condition} is not assumed, and no rule proves such a condition")
