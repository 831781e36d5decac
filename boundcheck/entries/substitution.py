"""Put exact values into a bound. The kernel decides the domain, floors, maxima and limits."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..kernel.queries import limit, sign_of, simplify, undefined_part
from ..terms import OO, ZERO, Domain, InputError, Relation, Term, apply, num
from .bound_formulas import nearest, read_exact
from .bound_statement import BoundStatement

INFINITIES = (OO, -OO)
_SIGNS = {"<": (1,), ">": (1,), "<=": (0, 1), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}


class OutsideDomain(InputError):
    """Values at which the bound says nothing."""


def parameter_name(bound: BoundStatement, key: Any) -> str:
    """A SymPy symbol serves as a name."""
    name = str(getattr(key, "name", key))
    if name not in bound.parameters:
        guess = nearest(name, bound.parameters)
        listed = f"Its parameters are {', '.join(bound.parameters)}." if bound.parameters else "It has none."
        raise InputError(f"{bound.name} has no parameter {name!r:.40}. {f'Did you mean {guess}? ' if guess else ''}{listed}")
    return name


def read_parameters(bound: BoundStatement, values: Mapping[Any, Any]) -> dict[str, Term]:
    """Exact values by name."""
    point = {}
    for key, value in values.items():
        name = parameter_name(bound, key)
        point[name] = read_exact(name, value)
        if point[name].op != "num" and point[name] not in INFINITIES and (part := undefined_part(point[name])) is not None:
            raise InputError(f"the value of {name} is not a real number: {part} has no value.")
    return point


def describe(point: Mapping[str, Term], names: Any = None) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items() if names is None or name in names)


def check_domain(bound: BoundStatement, point: Mapping[str, Term]) -> None:
    """Refuse values that break a condition, or that the kernel cannot place."""
    for condition, names, truth in _conditions(bound.domain, point):
        if truth is False:
            raise OutsideDomain(f"{describe(point, names)} is outside the domain of {bound.name}, which needs {condition}.")
        if truth is None and names <= point.keys():
            raise OutsideDomain(f"it could not be decided whether {describe(point, names)} meets the condition {condition}.")


def lies_in(domain: Domain, point: Mapping[str, Term]) -> bool:
    """Whether every condition is certainly met."""
    return all(truth for _, _, truth in _conditions(domain, point))


def _conditions(domain: Domain, point: Mapping[str, Term]) -> list[tuple[object, frozenset[str], bool | None]]:
    found: list[tuple[object, frozenset[str], bool | None]] = []
    for name in sorted(domain.integers):
        found.append((f"{name} integer", frozenset([name]), _is_integer(point[name]) if name in point else None))
    found += [(condition, condition.variables, _holds(condition, point, domain)) for condition in domain.conditions]
    return found


def _is_integer(value: Term) -> bool | None:
    if value.op == "num" or value in INFINITIES:
        return value.value.denominator == 1
    # A power tower is too large to evaluate, but whole by its form.
    whole_by_form = value.op in ("add", "sub", "mul", "factorial") or (value.op == "pow" and sign_of(value.args[1]) in (0, 1))
    if whole_by_form and all(map(_is_integer, value.args)):
        return True
    sign = sign_of(value - apply("floor", value))
    return None if sign is None else sign == 0


def _holds(condition: Relation, point: Mapping[str, Term], domain: Domain) -> bool | None:
    """At an infinite value, whether the condition holds from some point on."""
    if not condition.variables <= point.keys():
        return None
    infinite = {name: value for name, value in point.items() if value in INFINITIES and name in condition.variables}
    closed = condition.subs({name: value for name, value in point.items() if name not in infinite})
    if closed.left.op == closed.right.op == "num":
        difference = closed.left.value - closed.right.value
        return ((difference > 0) - (difference < 0)) * (-1 if condition.op in ("<", "<=") else 1) in _SIGNS[condition.op]
    gap: Term | None = closed.gap
    for name, end in infinite.items():
        if gap is not None and gap not in INFINITIES:
            gap = limit(gap, name, end, 1 if end is not OO else -1)
    if gap is None:
        return None
    if gap in INFINITIES:
        return (1 if gap is OO else -1) in _SIGNS[condition.op]
    sign = sign_of(gap)
    if sign is None:
        return False if undefined_part(gap) is not None else None
    return None if infinite and sign == 0 else sign in _SIGNS[condition.op]


def limits_taken(bound: BoundStatement, point: Mapping[str, Term]) -> dict[str, Term]:
    """The values that are approached rather than put in."""
    return {
        name: value
        for name, value in point.items()
        if value in INFINITIES or (name in bound.limit_at and sign_of(value - bound.limit_at[name]) == 0)
    }


def substitute(bound: BoundStatement, term: Term, point: Mapping[str, Term], *, simplified: bool = True) -> Term:
    """`term` at `point`, which lies in the domain. Limits are taken last, and those at infinity last of all."""
    limits = limits_taken(bound, point)
    plain = {name: value for name, value in point.items() if name not in limits}
    result = term.subs(plain)
    if not simplified and not limits:
        return result
    domain = _remaining(bound.domain.subs(plain))
    for name in sorted(limits, key=lambda name: (limits[name] in INFINITIES, name)):
        if name in result.variables:
            found = _limit(result, name, limits[name], _approach(bound.domain, name, limits[name]), domain)
            if found is None:
                remedy = " Give the other parameters too." if result.variables - limits.keys() else ""
                raise InputError(f"the limit of {bound.name} as {name} tends to {limits[name]} could not be found.{remedy}")
            result = found
    if result in INFINITIES:
        return result
    for part in result.subterms():
        # A division by 0 has no value, whatever parameters are left above the line.
        closed = 1 / part.args[1] if part.op == "div" and part.variables else part
        if not closed.variables and closed.args and undefined_part(closed) is not None:
            raise InputError(f"{bound.name} is undefined at {describe(point)}: {part} has no value.")
    return _tidied(result, domain)


def _limit(term: Term, name: str, end: Term, side: int, domain: Domain) -> Term | None:
    """The limit, if need be in two cases: a parameter at its least value (where 1^oo may lurk), and above it."""
    if (found := limit(term, name, end, side, domain)) is not None:
        return found
    for condition in domain.conditions:
        other, least = condition.sides[:: -1 if condition.op == "<=" else 1]
        if condition.op in ("<=", ">=") and other.op == "var" and other.name in term.variables - {name} and not least.variables:
            above = limit(term, name, end, side, domain & Domain((other > least,)))
            at_least = limit(term.subs({other.name: least}), name, end, side, domain)
            if above is None or at_least is None or above in INFINITIES or at_least in INFINITIES:
                continue
            if simplify(above.subs({other.name: least}) - at_least, domain) is ZERO:
                return above
    return None


def _tidied(term: Term, domain: Domain) -> Term:
    """The formula in its printed shape, with each part simplified only where that shortens it or decides a floor or a maximum."""
    if not term.args:
        return term
    if not term.is_binder:
        term = apply(term.op, *(_tidied(part, domain) for part in term.args))
    simpler = simplify(term, domain)
    if term.op in ("max", "min") and (winners := [part for part in term.args if simplify(part, domain) is simpler]):
        return winners[0]
    decided = term.op in ("floor", "ceil", "max", "min", "abs") and simpler.op != term.op
    return simpler if decided or simpler.size < term.size else term


def _remaining(domain: Domain) -> Domain:
    return replace(domain, conditions=tuple(condition for condition in domain.conditions if condition.variables))


def _approach(domain: Domain, name: str, end: Term) -> int:
    """1 from above, or -1 from below if the domain does not go on above `end`."""
    if end in INFINITIES:
        return -1 if end is OO else 1
    above = {name: end + num(1) / 10**30}
    return -1 if any(_holds(condition, above, domain) is False for condition in domain.conditions) else 1
