"""The results of a bound. Each is named before it runs, and depends only on its name and the seed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from inspect import isfunction
from typing import TYPE_CHECKING, Any

from ..results import Evidence, Status, Verdict
from ..terms import InputError

if TYPE_CHECKING:
    from .bound import Bound


@dataclass(frozen=True, eq=False, repr=False)
class Property:
    """One result: `run` gives its verdict, and `expect` is the status that was declared for it."""

    bound: Bound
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
class InstanceProperty(Property):
    """A function that measures the bounded quantity on an instance."""

    function: Callable[..., Any]
    given: Mapping[str, Any]
    extremal: Iterable[Mapping[str, Any]] | Callable[[], Iterable[Mapping[str, Any]]]
    cases: int
    climb: int
    side: str

    def checked(self) -> InstanceProperty:
        from ..testing.setup_errors import check_arguments, check_counts, check_strategies

        try:
            check_strategies(self.given)
            check_counts(cases=self.cases, climb=self.climb)
            if self.given or not self.extremal:
                check_arguments(self.function, self.given)
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None
        return self

    def examples(self) -> Iterable[Mapping[str, Any]]:
        """The extremal instances. A function of no arguments is its own one instance."""
        return self.extremal() if callable(self.extremal) else self.extremal or ([] if self.given else [{}])

    def aimed_at(self, bound: Bound) -> InstanceProperty:
        return replace(self, bound=bound, expect="tested")

    def run(self, seed: int = 0) -> Verdict:
        from .instance_runs import Run

        return Run(self, seed).verdict()

    def instances(self, seed: int = 0) -> list[dict[str, Any]]:
        from .instance_runs import Run

        return Run(self, seed).instances()

    def replaces(self, other: Property) -> bool:
        if not isinstance(other, InstanceProperty) or not (isfunction(self.function) and isfunction(other.function)):
            return False
        new, old = self.function.__code__.co_filename, other.function.__code__.co_filename
        at_a_prompt = (new.startswith("<") or "ipykernel" in new) and self.label != "lambda"
        return at_a_prompt or (new == old and self.function.__globals__ is not other.function.__globals__)


@dataclass(frozen=True, eq=False, repr=False)
class ScalarProperty(Property):
    """A claim for `check`. If it `refutes`, its proof is a counterexample to the bound, by the steps in `assumed`."""

    claim: Any
    where: Any
    assumed: tuple[str, ...]
    refutes: bool
    budget: float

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
