"""The results of a bound. Each is named before it runs, and depends only on its name and the seed."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ..results import Evidence, Status, Verdict
from .bound_statement import BoundStatement


@dataclass(frozen=True, eq=False, repr=False)
class Property:
    """One result: `run` gives its verdict, and `expect` is the status that was declared for it."""

    bound: BoundStatement
    label: str
    expect: str
    description: str

    @property
    def name(self) -> str:
        return f"{self.bound.name}/{self.label}" if self.label else self.bound.name

    @property
    def source(self) -> str:
        return self.bound.source

    def run(self, seed: int = 0) -> Verdict:
        raise NotImplementedError

    def within(self, budget: float | None) -> Property:
        """The same with that many seconds, if it takes a budget."""
        return self

    def aimed_at(self, bound: BoundStatement) -> Property | None:
        """The same test of another formula, if it carries over."""
        return None

    def instances(self, seed: int = 0) -> list[dict[str, Any]]:
        """What it measures."""
        return []

    def replaces(self, other: Property) -> bool:
        """Whether this is `other` defined anew, rather than a second property under its name."""
        return False

    def __repr__(self) -> str:
        return f"<property {self.name}, expected {self.expect}>"


class Untested(Property):
    """Stands for a bound that has no property, so that it cannot pass in silence."""

    def run(self, seed: int = 0) -> Verdict:
        reason = "The bound has no property. Add one with @bound.test(...)."
        return Verdict(Status.UNKNOWN, Evidence.FLOATING, subject=self.name, reason=reason, cases=0, informative=0)


@dataclass(frozen=True, eq=False, repr=False)
class ScalarProperty(Property):
    """A claim for `check`. If it `refutes`, its proof is a counterexample to the bound, by the steps in `assumed`."""

    claim: Any
    where: Any
    assumed: tuple[str, ...]
    refutes: bool
    budget: float

    def within(self, budget: float | None) -> Property:
        return self if budget is None else replace(self, budget=budget)

    def run(self, seed: int = 0) -> Verdict:
        from ..checking.check import check

        verdict = check(self.claim, self.where, budget=self.budget, seed=seed)
        details = verdict.details | ({"assumed": list(self.assumed)} if self.assumed else {})
        verdict = replace(
            verdict, subject=self.name, details=details, notes=(*verdict.notes, *(f"Assumed: {step}" for step in self.assumed))
        )
        if not self.refutes:
            return verdict
        if verdict.status == Status.PROVED:
            reason = f"The claim shown is proved, and it contradicts the bound. {self.description}".strip()
            return replace(verdict, status=Status.REFUTED, reason=reason)
        reason = f"A proof of the claim shown would refute the bound, but the claim is {verdict.status}."
        return replace(verdict, status=Status.UNKNOWN, reason=reason)
