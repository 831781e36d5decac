"""A claim: a chain of relations, asserted at every point of a domain."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from .declarations import assumption_text, check_names, declarations
from .printing import show
from .scope import NO_SCOPE, Scope, names_in, with_space
from .term import PI, RATES, E, Like, Relation, Term, apply, as_term, fresh_name, var, variables_of
from .truths import sorted_conditions


@dataclass(frozen=True)
class Domain:
    """The points at which every condition and assumption is defined and true, and each name in `integers` is an integer.

    `conditions` are relations between numbers. `assumptions` are the rest: what holds at each index or almost surely, `or`,
    independence, and the properties of matrices and functions. Each is moved to its own field, wherever it was given.
    Derive one domain from another by these methods or by `dataclasses.replace`, so that no field is lost.
    """

    conditions: tuple[Relation, ...] = ()
    integers: frozenset[str] = frozenset()
    assumptions: tuple[Term, ...] = ()
    #: The names that are not real variables.
    scope: Scope = NO_SCOPE

    def __post_init__(self) -> None:
        if self.is_scalar:
            return
        conditions, assumptions = sorted_conditions([*self.conditions, *self.assumptions])
        object.__setattr__(self, "conditions", conditions)
        object.__setattr__(self, "assumptions", assumptions)
        object.__setattr__(self, "scope", with_space(self.scope.union(*(term.scope for term in self.terms))))

    @property
    def terms(self) -> tuple[Term, ...]:
        """The sides of the conditions, and the assumptions."""
        return (*(side for condition in self.conditions for side in condition.sides), *self.assumptions)

    @property
    def is_scalar(self) -> bool:
        return not self.scope and all(term.is_scalar for term in self.terms)

    @property
    def variables(self) -> frozenset[str]:
        return variables_of(self.terms) | self.integers | names_in(self.scope)

    def __and__(self, other: Domain) -> Domain:
        conditions = tuple(dict.fromkeys(self.conditions + other.conditions))
        assumptions = tuple(dict.fromkeys(self.assumptions + other.assumptions))
        return Domain(conditions, self.integers | other.integers, assumptions, self.scope | other.scope)

    def __str__(self) -> str:
        return _domain_text(self, self.variables, ())

    def subs(self, values: Mapping[str, Like]) -> Domain:
        """The domain with terms put for real variables. An integer variable's term must then equal its floor."""
        whole = [as_term(values[name]) for name in sorted(self.integers) if name in values]
        unsure = [term for term in whole if term.op != "num" or term.value.denominator != 1]
        changed = self.mapped(lambda term: term.subs(values))
        conditions = (*changed.conditions, *(apply("floor", term).eq(term) for term in unsure))
        return replace(changed, conditions=conditions, integers=self.integers - set(values))

    def mapped(self, change: Callable[[Term], Term]) -> Domain:
        """The domain with each side of a condition, and each assumption, changed."""
        conditions = tuple(
            Relation(change(condition.left), condition.op, change(condition.right)) for condition in self.conditions
        )
        return replace(self, conditions=conditions, assumptions=tuple(map(change, self.assumptions)))


@dataclass(frozen=True)
class Claim:
    """sides[0] ops[0] sides[1] ops[1] ... on `domain`. `notes` says where a convention decided the reading."""

    sides: tuple[Term, ...]
    ops: tuple[str, ...]
    domain: Domain = Domain()
    notes: tuple[str, ...] = field(default=(), compare=False)
    #: The names that were read as random, though their author may have meant constants.
    maybe_constant: frozenset[str] = field(default=frozenset(), compare=False)

    def __post_init__(self) -> None:
        if self.is_scalar:
            return
        domain = replace(self.domain, scope=self.domain.scope.union(*(side.scope for side in self.sides)))
        object.__setattr__(self, "domain", domain)
        check_names(self.sides, domain.terms, domain.scope, domain.integers)

    @property
    def is_scalar(self) -> bool:
        """Whether it speaks only of real variables, their functions, and sums and products of these."""
        return self.domain.is_scalar and all(side.is_scalar for side in self.sides)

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
        return _domain_text(self.domain, self.variables, self.sides)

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


def with_indices(term: Term, choose: Callable[[Term, int], str], depth: int = 0) -> Term:
    """The term with each bound name changed to what `choose` gives for its binder and the number of binders around that."""
    if not term.args:
        return term
    if not term.is_binder:
        return apply(term.op, *(with_indices(argument, choose, depth) for argument in term.args))
    index = var(fresh_name(choose(term, depth), term.body.variables - {term.index.name}))
    ends = (with_indices(end, choose, depth) for end in term.ends)
    return apply(term.op, with_indices(term.at(index), choose, depth + 1), index, *ends)


def unambiguous(term: Term, variables: frozenset[str]) -> Term:
    """Where a variable is called e or pi, the constant is spelt otherwise; where an index is, that is renamed."""
    if any(part.is_binder and part.index.name in ("e", "pi") for part in term.subterms(bound=True)):
        renamed = {name: fresh_name(f"{name}_", variables) for name in ("e", "pi")}
        term = with_indices(term, lambda binder, _: renamed.get(binder.index.name, binder.index.name))
    if "e" in variables:
        term = without_e(term)
    return term.replace({PI: 2 * apply("asin", 1)}) if "pi" in variables else term


def _side_text(term: Term, variables: frozenset[str]) -> str:
    return show(unambiguous(term, variables))


def _domain_text(domain: Domain, variables: frozenset[str], sides: Sequence[Term]) -> str:
    parts = list(declarations(domain.scope, domain.assumptions, [*sides, *domain.terms])) if domain.scope else []
    parts += [f"{name} integer" for name in sorted(domain.integers)]
    parts += [f"{name} real" for name in ("e", "pi") if name in variables - domain.integers - names_in(domain.scope)]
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
    parts += [assumption_text(unambiguous(assumption, variables), domain.scope) for assumption in domain.assumptions]
    return ", ".join(parts)
