"""What is left to prove."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from ..terms import CertificateError, Relation, Term, variables_of
from .evident.context import Context, context_of
from .records.atoms import is_integer


@dataclass(frozen=True)
class Goal:
    """Wherever the hypotheses are true and the `integers` are integers, the conclusion is defined and true.

    `known` holds further hypotheses. They mean the same, but were derived, so the domain is described without them.
    """

    conclusion: Relation
    hypotheses: tuple[Relation, ...] = ()
    known: tuple[Relation, ...] = ()
    integers: frozenset[str] = frozenset()

    def __str__(self) -> str:
        conditions = [*(f"{name} integer" for name in sorted(self.integers)), *map(str, self.hypotheses)]
        return f"{self.conclusion}   where {', '.join(conditions)}" if conditions else str(self.conclusion)

    @property
    def premises(self) -> tuple[Relation, ...]:
        return self.hypotheses + self.known

    @cached_property
    def context(self) -> Context:
        return context_of(self.premises, self.integers)

    @cached_property
    def variables(self) -> frozenset[str]:
        return variables_of((self.conclusion, *self.premises)) | self.integers

    def asking(self, conclusion: Relation) -> Goal:
        return Goal(conclusion, self.hypotheses, self.known, self.integers)

    def given(self, *relations: Relation) -> Goal:
        return replace(self, hypotheses=tuple(dict.fromkeys(self.hypotheses + relations)))

    def knowing(self, *relations: Relation) -> Goal:
        return replace(self, known=tuple(dict.fromkeys(self.known + relations)))

    def require_defined(self, *terms: Term, assumed: frozenset[Term] = frozenset()) -> None:
        for term in terms:
            if found := self.context.obstacle(term, assumed):
                raise CertificateError(f"{found.part} is not shown to be defined")

    def require_evident(self, relation: Relation) -> None:
        if relation not in self.premises:
            self.require_defined(*relation.sides)
            if not self.context.shows(relation):
                raise CertificateError(f"{relation} is not evident")

    def require_integers(self, *terms: Term) -> None:
        for term in terms:
            self.require_evident(is_integer(term))

    def require_new(self, variable: Term) -> None:
        if variable.op != "var" or variable.name in self.variables:
            raise CertificateError(f"{variable} is not a new variable")

    def require_inequality(self) -> bool:
        """Whether it is strict."""
        if self.conclusion.op in ("==", "!="):
            raise CertificateError(f"{self.conclusion} is not an inequality")
        return self.conclusion.op in ("<", ">")
