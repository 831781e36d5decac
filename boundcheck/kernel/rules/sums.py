"""The rules for integers and sums."""

from __future__ import annotations

from ...terms import OO, CertificateError, Term, var
from ..evident.one_sided_limits import find_limit
from ..goal import Goal, Goals


def induct(goal: Goal, variable: str, start: Term) -> Goals:
    """D, n <= a |- C     D, n > a |- D[n - 1]     D, n > a, C[n - 1] |- C
    ---------------------------------------------------------------------- induct
                                    D |- C
    n is an integer and a is free of n. A failure with n > a would give one at n - 1, and so at last one with n <= a.
    Known relations and assumptions that mention n are dropped, since they are not shown at n - 1.
    """
    if variable not in goal.integers or variable in start.variables:
        raise CertificateError(f"{variable} is not an integer variable, or the start {start} depends on it")
    n = var(variable)
    goal = goal.without_derived(variable)
    base, later = _halves(goal, n, start)
    earlier = [later.asking(relation.subs({variable: n - 1})) for relation in goal.hypotheses if variable in relation.variables]
    return base, *earlier, later.knowing(goal.conclusion.subs({variable: n - 1}))


def _halves(goal: Goal, n: Term, start: Term) -> tuple[Goal, Goal]:
    goal.require_defined(start)
    return goal.given(n <= start), goal.given(n > start)


def _require_series(goal: Goal, series: Term, others: frozenset[str]) -> None:
    if series.op != "sum" or series.last is not OO:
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
    alike = small.op == large.op and small.op in ("sum", "prod") and small.ends == large.ends
    if goal.conclusion.op != "<=" or not alike or small.last is OO:
        raise CertificateError(f"{goal.conclusion} does not compare two finite sums or products over one range")
    index, inside = goal.inside(small)
    compared = inside.asking(small.at(index) <= large.at(index))
    return (compared,) if small.op == "sum" else (compared, inside.asking(small.at(index) >= 0))


def telescope(goal: Goal, series: Term, index: Term, primitive: Term) -> Goals:
    """D, j >= a |- f(j) == G(j) - G(j - 1)     G(j) tends to L     D, sum(f, a, oo) == L - G(a - 1) |- C
    ----------------------------------------------------------------------------------------------------- telescope
                                                   D |- C
    a is an integer, and G a term in the new variable j. The partial sums are G(j) - G(a - 1).
    """
    goal.require_new(index)
    _require_series(goal, series, primitive.variables - {index.name})
    j, inside = goal.inside(series)
    end = find_limit(goal.context, primitive, index.name, OO, -1)
    if end in (OO, -OO):
        raise CertificateError(f"{primitive} has no finite limit")
    here, before, start = (primitive.subs({index.name: at}) for at in (j, j - 1, series.first - 1))
    return inside.asking(series.at(j).eq(here - before)), goal.knowing(series.eq(end - start))


def converge(goal: Goal, series: Term, bound: Term, upto: Term) -> Goals:
    """D, j >= a |- f(j) >= 0     D, j >= a |- sum(f, a, j) <= B     D, sum(f, a, m) <= sum(f, a, oo) <= B |- C
    ----------------------------------------------------------------------------------------------------------- converge
                                                    D |- C
    a and m are integers. Rising partial sums with a bound have a limit, which lies between any of them and the bound.
    """
    _require_series(goal, series, bound.variables)
    goal.require_integers(upto)
    index, inside = goal.inside(series)
    partial, head = (series.rebound(last=last) for last in (index, upto))
    return (
        inside.asking(series.at(index) >= 0),
        inside.asking(partial <= bound),
        goal.knowing(head <= series, series <= bound),
    )
