"""A claim: a chain of relations, asserted at every point of a domain."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from .printing import show
from .term import PI, RATES, E, Like, Relation, Term, apply, as_term, variables_of


@dataclass(frozen=True)
class Domain:
    """The points at which every condition is defined and true, and each name in `integers` is an integer."""

    conditions: tuple[Relation, ...] = ()
    integers: frozenset[str] = frozenset()

    @property
    def variables(self) -> frozenset[str]:
        return variables_of(self.conditions) | self.integers

    def __and__(self, other: Domain) -> Domain:
        return Domain(tuple(dict.fromkeys(self.conditions + other.conditions)), self.integers | other.integers)

    def __str__(self) -> str:
        return _domain_text(self, self.variables)

    def subs(self, values: Mapping[str, Like]) -> Domain:
        """The domain with terms put for variables. An integer variable's term must then equal its floor."""
        whole = [as_term(values[name]) for name in sorted(self.integers) if name in values]
        unsure = [term for term in whole if term.op != "num" or term.value.denominator != 1]
        conditions = [condition.subs(values) for condition in self.conditions]
        return Domain((*conditions, *(apply("floor", term).eq(term) for term in unsure)), self.integers - set(values))


@dataclass(frozen=True)
class Claim:
    """sides[0] ops[0] sides[1] ops[1] ... on `domain`. `notes` says where a convention decided the reading."""

    sides: tuple[Term, ...]
    ops: tuple[str, ...]
    domain: Domain = Domain()
    notes: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def of(cls, relation: Relation, domain: Domain | None = None) -> Claim:
        return cls(relation.sides, (relation.op,), domain or Domain())

    @property
    def links(self) -> tuple[Relation, ...]:
        return tuple(map(Relation, self.sides, self.ops, self.sides[1:]))

    @property
    def variables(self) -> frozenset[str]:
        return variables_of(self.sides) | self.domain.variables

    @property
    def is_rate(self) -> bool:
        return any(op in RATES for op in self.ops)

    @property
    def text(self) -> str:
        """The relations, in the plain language."""
        sides = [_side_text(side, self.variables) for side in self.sides]
        return sides[0] + "".join(f" {op} {side}" for op, side in zip(self.ops, sides[1:], strict=True))

    @property
    def where(self) -> str:
        """The domain, in the plain language."""
        return _domain_text(self.domain, self.variables)

    def subs(self, values: Mapping[str, Like]) -> Claim:
        return replace(self, sides=tuple(side.subs(values) for side in self.sides), domain=self.domain.subs(values))

    def to_dict(self) -> dict[str, Any]:
        return {"claim": self.text, "where": self.where}

    def __str__(self) -> str:
        return f"{self.text}   where {self.where}" if self.where else self.text

    __repr__ = __str__


def without_e(term: Term) -> Term:
    """The term with exp(1) for the constant e, so that the letter is free to name a variable."""
    return term.replace({E: apply("exp", 1)})


def _side_text(term: Term, variables: frozenset[str]) -> str:
    """Where a variable is called e or pi, the constant is spelt otherwise, so that the text means what the term does."""
    term = without_e(term) if "e" in variables else term
    return show(term.replace({PI: 2 * apply("asin", 1)}) if "pi" in variables else term)


def _domain_text(domain: Domain, variables: frozenset[str]) -> str:
    parts = [f"{name} integer" for name in sorted(domain.integers)]
    parts += [f"{name} real" for name in ("e", "pi") if name in variables - domain.integers]
    previous = None
    for condition in domain.conditions:
        left, right = (_side_text(side, variables) for side in condition.sides)
        rising = condition.op in ("<", "<=")
        if rising and previous is condition.left and previous.op == "var":
            parts[-1] += f" {condition.op} {right}"
            previous = None
        else:
            if previous is not None and previous.op == condition.left.op == "var":
                # To a person, "0 < x, y < 1" would bound both names on both sides.
                parts.append(f"{left} real")
            parts.append(f"{left} {condition.op} {right}")
            previous = condition.right if rising else None
    return ", ".join(parts)
