"""The rules for integers and sums."""

from __future__ import annotations

from dataclasses import replace

from ...terms import BINDERS, OO, CertificateError, Term, apply, fresh_name, var
from ..evident.one_sided_limits import find_limit
from ..goal import Goal
from .logic import Goals


def induct(goal: Goal, variable: str, start: Term) -> Goals:
    """D, n <= a |- C     D, n > a |- D[n - 1]     D, n > a, C[n - 1] |- C
    ---------------------------------------------------------------------- induct
                                    D |- C
    n is an integer and a is free of n. A failure with n > a would give one at n - 1, and so at last one with n <= a.
    """
    if variable not in goal.integers or variable in start.variables:
        raise CertificateError(f"{variable} is not an integer variable, or the start {start} depends on it")
    n = var(variable)
    goal = replace(goal, known=tuple(relation for relation in goal.known if variable not in relation.variables))
    base, later = _halves(goal, n, start)
    earlier = [later.asking(relation.subs({variable: n - 1})) for relation in goal.hypotheses if variable in relation.variables]
    return base, *earlier, later.knowing(goal.conclusion.subs({variable: n - 1}))


def _halves(goal: Goal, n: Term, start: Term) -> tuple[Goal, Goal]:
    goal.require_defined(start)
    return goal.given(n <= start), goal.given(n > start)


def _inside(goal: Goal, first: Term, last: Term) -> tuple[Term, Goal]:
    """A new index, and the goal with it in range."""
    goal.require_integers(*(end for end in (first, last) if end is not OO))
    index = var(fresh_name("j", goal.variables | first.variables))
    ends = (index >= first,) if last is OO else (index >= first, index <= last)
    return index, replace(goal, integers=goal.integers | {index.name}).given(*ends)


def term_at(fold: Term, index: Term) -> Term:
    return fold.args[0].subs({fold.args[1].name: index})


def _require_series(goal: Goal, series: Term, others: frozenset[str]) -> None:
    if series.op != "sum" or series.args[3] is not OO:
        raise CertificateError(f"{series} is not an infinite sum")
    # The new index avoids only the goal's variables, so it could capture any other.
    if stray := (series.variables | others) - goal.variables:
        raise CertificateError(f"the goal has no variable {min(stray)}")


def termwise(goal: Goal) -> Goals:
    """a and b are integers     D, a <= j <= b |- f(j) <= g(j)
    ---------------------------------------------------------- termwise
             D |- sum(f, a, b) <= sum(g, a, b)
    Likewise for products, if also f(j) >= 0.
    """
    small, large = goal.conclusion.sides
    alike = small.op == large.op and small.args[2:] == large.args[2:]
    if goal.conclusion.op != "<=" or small.op not in BINDERS or not alike or OO in small.args:
        raise CertificateError(f"{goal.conclusion} does not compare two finite sums or products over one range")
    index, inside = _inside(goal, *small.args[2:])
    term = term_at(small, index)
    return inside.asking(term <= term_at(large, index)), *[inside.asking(term >= 0)] * (small.op == "prod")


def telescope(goal: Goal, series: Term, index: Term, primitive: Term) -> Goals:
    """D, j >= a |- f(j) == G(j) - G(j - 1)     G(j) tends to L     D, sum(f, a, oo) == L - G(a - 1) |- C
    ----------------------------------------------------------------------------------------------------- telescope
                                                   D |- C
    a is an integer, and G a term in the new variable j. The partial sums are G(j) - G(a - 1).
    """
    goal.require_new(index)
    _require_series(goal, series, primitive.variables - {index.name})
    j, inside = _inside(goal, series.args[2], OO)
    end = find_limit(goal.context, primitive, index.name, OO, -1)
    if end in (OO, -OO):
        raise CertificateError(f"{primitive} has no finite limit")
    here, before, start = (primitive.subs({index.name: at}) for at in (j, j - 1, series.args[2] - 1))
    return inside.asking(term_at(series, j).eq(here - before)), goal.knowing(series.eq(end - start))


def converge(goal: Goal, series: Term, bound: Term, upto: Term) -> Goals:
    """D, j >= a |- f(j) >= 0     D, j >= a |- sum(f, a, j) <= B     D, sum(f, a, m) <= sum(f, a, oo) <= B |- C
    ----------------------------------------------------------------------------------------------------------- converge
                                                    D |- C
    a and m are integers. Rising partial sums with a bound have a limit, which lies between any of them and the bound.
    """
    _require_series(goal, series, bound.variables)
    goal.require_integers(upto)
    index, inside = _inside(goal, series.args[2], OO)
    partial, head = (apply("sum", *series.args[:3], last) for last in (index, upto))
    return (
        inside.asking(term_at(series, index) >= 0),
        inside.asking(partial <= bound),
        goal.knowing(head <= series, series <= bound),
    )
