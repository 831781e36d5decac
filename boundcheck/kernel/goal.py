"""What is left to prove."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

from ..terms import (
    NO_SCOPE,
    OO,
    SIZE,
    CertificateError,
    Domain,
    Relation,
    Scope,
    Term,
    fresh_name,
    names_in,
    relations_of,
    var,
    variables_of,
)
from .evident.context import Context, context_of, without_binders
from .evident.definedness import Obstacle
from .records.atoms import is_integer

#: In the signature of a rule, a `Term` is a real. An `AnyTerm` may be a vector, a matrix or a function.
AnyTerm: TypeAlias = Term
#: A term of the sort TRUTH.
Condition: TypeAlias = Term


@dataclass(frozen=True)
class Goal:
    """Wherever the hypotheses and assumptions are true and the `integers` are integers, the conclusion is defined and true.

    `known` holds further hypotheses. They mean the same, but were derived, so the domain is described without them.
    `assumptions` are the conditions that are not relations. What is evident never looks at them.
    Derive one goal from another only by these methods, so that no field is lost.
    """

    conclusion: Relation
    hypotheses: tuple[Relation, ...] = ()
    known: tuple[Relation, ...] = ()
    integers: frozenset[str] = frozenset()
    assumptions: tuple[Condition, ...] = ()
    #: The names that are not real variables, whether or not they still occur.
    scope: Scope = NO_SCOPE

    @classmethod
    def on(cls, domain: Domain, conclusion: Relation) -> Goal:
        return cls(conclusion, domain.conditions, (), domain.integers, domain.assumptions, domain.scope)

    def __str__(self) -> str:
        conditions = [*(f"{name} integer" for name in sorted(self.integers)), *map(str, (*self.hypotheses, *self.assumptions))]
        return f"{self.conclusion}   where {', '.join(conditions)}" if conditions else str(self.conclusion)

    @property
    def premises(self) -> tuple[Relation, ...]:
        return self.hypotheses + self.known

    @cached_property
    def context(self) -> Context:
        return context_of(self.premises, self.integers)

    @cached_property
    def variables(self) -> frozenset[str]:
        return variables_of((self.conclusion, *self.premises, *self.assumptions)) | self.integers | names_in(self.scope)

    def asking(self, conclusion: Relation) -> Goal:
        return Goal(conclusion, self.hypotheses, self.known, self.integers, self.assumptions, self.scope)

    def given(self, *relations: Relation) -> Goal:
        return replace(self, hypotheses=_distinct(self.hypotheses + relations))

    def knowing(self, *relations: Relation) -> Goal:
        return replace(self, known=_distinct(self.known + relations))

    def granting(self, condition: Condition, derived: bool = True) -> Goal:
        """The goal with one more condition, among its relations if it is one or a chain."""
        if links := relations_of(condition):
            return self.knowing(*links) if derived else self.given(*links)
        return self.keeping_assumptions((*self.assumptions, condition))

    def keeping(self, hypotheses: Iterable[Relation], known: Iterable[Relation]) -> Goal:
        return replace(self, hypotheses=tuple(hypotheses), known=tuple(known))

    def keeping_assumptions(self, assumptions: Iterable[Condition]) -> Goal:
        return replace(self, assumptions=tuple(dict.fromkeys(assumptions)))

    def with_integer(self, name: str) -> Goal:
        return replace(self, integers=self.integers | {name})

    def with_name(self, name: Term) -> Goal:
        """The goal with one more vector, matrix or sequence."""
        return replace(self, scope=self.scope | name.scope)

    def without_idle_integers(self) -> Goal:
        return replace(self, integers=self.integers & variables_of((self.conclusion, *self.premises, *self.assumptions)))

    def without_derived(self, name: str) -> Goal:
        """Only the hypotheses still speak of the variable."""
        known = (relation for relation in self.known if name not in relation.variables)
        assumptions = (assumption for assumption in self.assumptions if name not in assumption.variables)
        return self.keeping(self.hypotheses, known).keeping_assumptions(assumptions)

    def freeing(self, name: str) -> Goal:
        """Nothing is said of the variable any more, not even that it is an integer."""
        hypotheses = tuple(relation for relation in self.hypotheses if name not in relation.variables)
        return replace(self.without_derived(name), hypotheses=hypotheses, integers=self.integers - {name})

    def replacing(self, changes: Mapping[Term, Term]) -> Goal:
        hypotheses = _distinct(relation.replace(changes) for relation in self.hypotheses)
        known = _distinct(relation.replace(changes) for relation in self.known)
        changed = self.asking(self.conclusion.replace(changes)).keeping(hypotheses, known)
        return changed.keeping_assumptions(assumption.replace(changes) for assumption in self.assumptions)

    def inside(self, binder: Term) -> tuple[Term, Goal]:
        """A new integer, and the goal with it in the binder's range. The ends must evidently be integers, or the last oo."""
        is_endless = binder.last is OO
        self.require_integers(*((binder.first,) if is_endless else binder.ends))
        index = var(fresh_name("j", self.variables | binder.variables))
        ends = (index >= binder.first,) if is_endless else (index >= binder.first, index <= binder.last)
        return index, self.with_integer(index.name).given(*ends)

    @cached_property
    def _stated_parts(self) -> frozenset[Term]:
        """A true relation is defined, and so are its parts."""
        return frozenset(part for relation in self.premises for side in relation.sides for part in side.subterms())

    @cached_property
    def _short_context(self) -> Context:
        """That of the premises with no binder. It costs far less than the whole, and often serves."""
        return context_of(without_binders(self.premises), self.integers)

    def _is_plainly_defined(self, term: Term, assumed: frozenset[Term] = frozenset()) -> bool:
        return bool(self.scope) and self._short_context.obstacle(term, assumed | self._stated_parts) is None

    def obstacle(self, term: Term, assumed: frozenset[Term] = frozenset()) -> Obstacle | None:
        """The innermost part that is not evidently defined, if there is one."""
        return None if self._is_plainly_defined(term, assumed) else self.context.obstacle(term, assumed)

    def plainly_shows(self, relation: Relation) -> bool:
        """Whether the relation is a premise, or is evident without the premises that have a binder."""
        is_stated = relation in self.premises or relation.mirrored() in self.premises
        return is_stated or (all(map(self._is_plainly_defined, relation.sides)) and self._short_context.shows(relation))

    def require_defined(self, *terms: Term, assumed: frozenset[Term] = frozenset()) -> None:
        for term in terms:
            if found := self.obstacle(term, assumed):
                raise CertificateError(f"{found.part} is not shown to be defined")

    def require_evident(self, relation: Relation) -> None:
        if not self.plainly_shows(relation):
            self.require_defined(*relation.sides)
            if not self.context.shows(relation):
                raise CertificateError(f"{relation} is not evident")

    def require_integers(self, *terms: Term) -> None:
        for term in terms:
            if not is_plainly_whole(term, self.integers):
                self.require_evident(is_integer(term))

    def require_assumed(self, condition: Condition) -> None:
        if condition not in self.assumptions:
            raise CertificateError(f"{condition} is not among the assumptions")

    def require_new(self, variable: Term) -> None:
        if variable.op != "var" or variable.name in self.variables:
            raise CertificateError(f"{variable} is not a new variable")

    def require_real(self, *names: str) -> None:
        """Only a real variable can be moved, or given a value."""
        if others := names_in(self.scope).intersection(names):
            raise CertificateError(f"{min(others)} is not a real variable")

    def require_inequality(self) -> bool:
        """Whether it is strict."""
        if self.conclusion.op in ("==", "!="):
            raise CertificateError(f"{self.conclusion} is not an inequality")
        return self.conclusion.op in ("<", ">")


Goals: TypeAlias = tuple[Goal, ...]


def is_plainly_whole(term: Term, integers: frozenset[str]) -> bool:
    """Whether it is a polynomial, with whole coefficients, in these integers and the sizes of the space."""
    if term.op in ("add", "sub", "mul", "neg"):
        return all(is_plainly_whole(argument, integers) for argument in term.args)
    if term.op == "num":
        return term.value.denominator == 1
    return term.name in integers if term.op == "var" else term.kind == SIZE


def _distinct(relations: Iterable[Relation]) -> tuple[Relation, ...]:
    return tuple(dict.fromkeys(relations))
