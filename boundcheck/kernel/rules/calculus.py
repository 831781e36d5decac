"""The rules that move a goal along one variable. F is the gap of the conclusion C, and F' its derivative in x.

They rest on one property of the atoms: where F and the formula for F' are defined on an open segment, F' is the
derivative there, and F is continuous up to each end at which it is defined. 0^0 is the one exception, and is ruled out.
"""

from __future__ import annotations

from ...terms import OO, ZERO, CertificateError, Relation, Term, var
from ..evident.derivative import derivative
from ..evident.one_sided_limits import find_limit
from ..goal import Goal, Goals
from ..records.atoms import absolute


def slide(goal: Goal, variable: str, to: Term, side: int, limit: bool = False, strict: bool = False) -> Goals:
    """D |- a <= x     S |- F is defined     S |- F' >= 0     D |- C[a for x]
    ------------------------------------------------------------------------- slide (for side 1; -1 is its mirror image)
                                     D |- C
    S is what D says without x, with a < x, and x < u for each bound x <= u of D. So S holds at every real point strictly
    between a and a point of D, and by the mean value theorem F is no smaller at that point than at a.
    With `limit`, a < x and the limit of F stands for its value; a may be infinite. With `strict`, a < x and F' > 0,
    so that F is larger than at a, and the last premise need not be strict.
    """
    goal.require_inequality()
    x, gap = var(variable), goal.conclusion.gap
    goal.require_defined(gap)
    require_no_zero_to_zero(goal, variable, x)
    position, end = _end(goal, variable, to, side, limit, strict)
    inside = _beyond(x, to, side, True)
    far_side = ("==", "<", "<=") if side > 0 else ("==", ">", ">=")
    for relation in goal.premises:
        for bound in (relation, relation.mirrored()):
            if bound.left is x and bound.op in far_side and variable not in bound.right.variables:
                inside += _beyond(x, bound.right, -side, True)
    segment, slope = _segment(goal, variable, inside), derivative(gap, variable)
    rises = Relation(slope, _order(side, strict), ZERO)
    return *position, segment.asking(gap.eq(gap)), segment.asking(rises), end


def chord(goal: Goal, variable: str, low: Term, high: Term, low_limit: bool = False, high_limit: bool = False) -> Goals:
    """D |- a <= x <= b     S |- F and F' are defined     S |- F'' <= 0     D |- C[a for x]     D |- C[b for x]
    ----------------------------------------------------------------------------------------------------------- chord
                                                    D |- C
    S is what D says without x, with a < x < b. A concave function is no smaller than at both ends. Limits are as in slide.
    """
    goal.require_inequality()
    x, gap = var(variable), goal.conclusion.gap
    above, first = _end(goal, variable, low, 1, low_limit, False)
    below, second = _end(goal, variable, high, -1, high_limit, False)
    segment = _segment(goal, variable, _beyond(x, low, 1, True) + _beyond(x, high, -1, True))
    slope = derivative(gap, variable)
    defined, concave = (gap + slope).eq(gap + slope), derivative(slope, variable) <= 0
    return *above, *below, segment.asking(defined), segment.asking(concave), first, second


def _order(side: int, strict: bool) -> str:
    op = ">" if side > 0 else "<"
    return op if strict else f"{op}="


def _beyond(x: Term, end: Term, side: int, strict: bool) -> tuple[Relation, ...]:
    """That x lies above the end (for side 1) or below it. Of an infinite end there is nothing to say."""
    infinite_end = -OO if side > 0 else OO
    return () if end is infinite_end else (Relation(x, _order(side, strict), end),)


def _segment(goal: Goal, variable: str, inside: tuple[Relation, ...]) -> Goal:
    return goal.freeing(variable).given(*inside)


def _end(goal: Goal, variable: str, to: Term, side: int, limit: bool, strict: bool) -> tuple[Goals, Goal]:
    """That x lies on its side of the end, and what is left to show at the end."""
    goal.require_real(variable)
    infinite = to in (OO, -OO)
    if side not in (1, -1) or variable in to.variables or variable not in goal.conclusion.variables:
        raise CertificateError(f"cannot move {variable} to {to} from side {side}")
    if infinite and (not limit or (to is OO) == (side > 0)):
        raise CertificateError(f"{variable} reaches {to} only as a limit, from the finite side")
    if not infinite:
        goal.require_defined(to)
    conclusion = goal.conclusion
    if limit:
        value = find_limit(goal.context, conclusion.gap, variable, to, side)
        if value in (OO, -OO):
            raise CertificateError(f"the limit at {variable} = {to} is infinite")
        conclusion = value > 0 if goal.require_inequality() else value >= 0
    else:
        require_no_zero_to_zero(goal, variable, to)
        conclusion = conclusion.subs({variable: to})
    if strict:
        conclusion = Relation(conclusion.left, conclusion.op[0] + "=", conclusion.right)
    return tuple(map(goal.asking, _beyond(var(variable), to, side, limit or strict))), goal.asking(conclusion)


def require_no_zero_to_zero(goal: Goal, variable: str, at: Term) -> None:
    """A power jumps only where its base and its exponent both move, and are both 0."""
    gap = goal.conclusion.gap
    under_sums = {inner for part in gap.subterms() if part.is_binder for inner in part.body.subterms(bound=True)}
    for part in gap.subterms(bound=True):
        if part.op == "pow" and all(variable in argument.variables for argument in part.args):
            apart = (absolute(part.args[0]) + absolute(part.args[1]) > 0).subs({variable: at})
            if part in under_sums or not goal.context.shows(apart):
                raise CertificateError(f"{part} may be 0^0 at {variable} = {at}, where it need not be continuous")
