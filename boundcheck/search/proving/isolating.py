"""Solving a relation for one variable, by peeling off one operation at a time."""

from __future__ import annotations

from fractions import Fraction

from ...kernel.evident.context import Context
from ...kernel.evident.forms import UNITY, Form, constant_part, multiply, power
from ...kernel.goal import Goal
from ...kernel.records.atoms import exp, log
from ...terms import CertificateError, Relation, Term, num, var
from .gaps import Core, by_variable, core_of, is_strict, ordered
from .plan import Node
from .samples import samples_of

MOST_PEELS = 6


def _balance(context: Context, gap: Term, name: str) -> tuple[Form, Term] | None:
    """(m, c) such that the gap vanishes where the monomial m, which holds the variable, equals c, which does not."""
    core = core_of(context, gap).form
    moving = [base for base in core.powers if name in base.term.variables]
    if len(moving) > 1:
        # A divisor never vanishes.
        moving = [base for base in moving if constant_part(core.powers[base]) >= 0]
    if len(moving) != 1:
        return None
    groups = by_variable(Core(moving[0].form, UNITY).parts, name)
    if len(groups) == 1:
        return next(iter(groups)), num(0)
    if len(groups) == 2:
        (first, a), (second, b) = sorted(groups.items(), key=lambda group: group[0] == UNITY)
        return multiply(first, power(second, -1)), multiply(b, power(a, -1)).scaled(-1).term
    return None


def _peel(monomial: Form) -> tuple[str, Term | None] | None:
    """The function that takes the monomial a step nearer to the variable: "log", "exp", or "pow" with its exponent."""
    (base, exponent), *others = monomial.powers.items()
    if not others and not isinstance(exponent, Form) and exponent != 1:
        return "pow", num(1 / Fraction(exponent))
    if not others and exponent == 1:
        return ("exp", None) if base.term.op == "log" else None
    return ("log", None) if any(isinstance(e, Form) for e in monomial.powers.values()) else None


def _image(how: tuple[str, Term | None], term: Term) -> Term:
    return term ** how[1] if how[1] else log(term) if how[0] == "log" else exp(term)


def solve(context: Context, gap: Term, name: str) -> Term | None:
    """A guess at where the gap vanishes."""
    for _ in range(MOST_PEELS):
        found = _balance(context, gap, name)
        if not found or not found[0].powers:
            return None
        monomial, value = found
        if monomial.term is var(name):
            return value
        if len(monomial.powers) == 1 and -1 in monomial.powers.values():
            gap = power(monomial, -1).term - 1 / value
        elif how := _peel(monomial):
            gap = _image(how, monomial.term) - _image(how, value)
        else:
            return None
    return None


def isolate(node: Node, relation: Relation, name: str) -> tuple[Node, Relation]:
    """Derive an explicit bound on the variable from an inequality at hand, in the steps that `solve` takes."""
    strict, gap = is_strict(relation), relation.gap
    for _ in range(MOST_PEELS):
        found = _balance(node.goal.context, gap, name)
        if not found or not found[0].powers:
            break
        monomial, value = found
        if all(not isinstance(e, Form) and e < 0 for e in monomial.powers.values()):
            monomial, value = power(monomial, -1), node.goal.context.form(1 / value).term
        bound = oriented(node.goal, monomial.term, value, strict)
        node = node.knowing(bound)
        if monomial.term is var(name):
            return node, bound
        how = _peel(monomial)
        if not how:
            break
        small, large = bound.sides if bound.op[0] == "<" else bound.sides[::-1]
        images = _image(how, small), _image(how, large)
        at = [small, large, how[1]] if how[1] else [small, large]
        node = node.defining(*images).using(f"{how[0]}.keeps{'_strictly' * strict}", *at).rest
        gap = images[1] - images[0]
    raise CertificateError(f"cannot solve {relation} for {name}")


def oriented(goal: Goal, left: Term, right: Term, strict: bool) -> Relation:
    """left <= right or left >= right, whichever the samples show."""
    direction = samples_of(goal).direction(left - right)
    if not direction:
        raise CertificateError(f"{left} and {right} are in no order")
    return ordered(left, right, direction, strict)
