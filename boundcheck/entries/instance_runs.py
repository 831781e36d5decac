"""An instance property, and one run of it: what it measures, against the bound's exact value at the same parameters."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from inspect import isfunction
from random import Random
from typing import Any

from ..results import Evidence, Measurement, Status, Verdict
from ..terms import InputError, Term
from ..testing.instance_sides import ComparedSides, NoValue, Side, compare, read_side
from ..testing.setup_errors import check_arguments, check_counts, check_strategies
from ..testing.trial_order import find_witness
from ..testing.trial_record import Record
from ..testing.trial_verdicts import tightest_trial, verdict_of
from .bound_statement import BoundStatement
from .properties import Property
from .substitution import OutsideDomain, check_domain, describe, read_parameters, substitute

#: How many measured instances a verdict carries, for plots.
KEPT_INSTANCES = 40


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

    def aimed_at(self, bound: BoundStatement) -> InstanceProperty:
        return replace(self, bound=bound, expect="tested")

    def run(self, seed: int = 0) -> Verdict:
        return Run(self, seed).verdict()

    def instances(self, seed: int = 0) -> list[dict[str, Any]]:
        return Run(self, seed).instances()

    def replaces(self, other: Property) -> bool:
        if not isinstance(other, InstanceProperty) or not (isfunction(self.function) and isfunction(other.function)):
            return False
        new, old = self.function.__code__.co_filename, other.function.__code__.co_filename
        at_a_prompt = (new.startswith("<") or "ipykernel" in new) and self.label != "lambda"
        return at_a_prompt or (new == old and self.function.__globals__ is not other.function.__globals__)


@dataclass(frozen=True)
class _Value:
    """The bound at one point."""

    side: Side
    beats_trivial: bool


class Run:
    def __init__(self, tested: InstanceProperty, seed: int) -> None:
        check_counts(seed=seed)
        self.property, self.bound, self.seed = tested, tested.bound, int(seed)
        self.outside: list[str] = []
        self._values: dict[tuple[tuple[str, Term], ...], _Value] = {}
        self.record = Record(tested.function, self._compare, tested.given)
        try:
            examples = (check_arguments(tested.function, example) for example in tested.examples())
            # Seeded by the label alone, a repair meets the same instances as the bound that it repairs.
            self.witness = find_witness(self.record, examples, tested.cases, tested.climb, Random(f"{seed} {tested.label}"))
        except InputError as error:
            raise InputError(f"{tested.name}: {error}") from None

    def _compare(self, returned: Any) -> ComparedSides | None:
        if not isinstance(returned, tuple | list) or len(returned) != 2 or not isinstance(returned[1], Mapping):
            raise InputError(
                f'a property returns the quantity and the parameters, as in (tail, {{"n": n}}), not {returned!r:.60}.'
            )
        measured, parameters = returned
        quantity = read_side(measured)
        if any(isinstance(value, float) and math.isnan(value) for value in parameters.values()):
            raise NoValue("a parameter is NaN")
        point = self._point(parameters)
        try:
            value = self._value(point)
        except OutsideDomain as error:
            self.outside.append(str(error))
            return None
        # A function that computes with a float does not compute with its shortest decimal, which is what the bound gets.
        if not isinstance(measured, Measurement) and any(_is_inexact(value) for value in parameters.values()):
            quantity = replace(quantity, ends=None, evidence=Evidence.FLOATING)
        small, large = (quantity, value.side) if self.property.side == "upper" else (value.side, quantity)
        return compare(small, large, strict=self.bound.strict, informative=value.beats_trivial, parameters=point)

    def _point(self, parameters: Mapping[Any, Any]) -> dict[str, Term]:
        """A variant need not use every parameter of the bound that it comes from."""
        own, parent = self.bound.parameters, self.bound.parent
        unused = set(parent.parameters) - set(own) if parent else set()
        point = read_parameters(self.bound, {name: value for name, value in parameters.items() if name not in unused})
        if missing := self.bound.term.variables - point.keys():
            raise InputError(f"the property gives no value for the parameter {min(missing)}. Add it to the returned mapping.")
        return point

    def _value(self, point: dict[str, Term]) -> _Value:
        key, bound = tuple(point.items()), self.bound
        if key not in self._values:
            check_domain(bound, point)
            side, beats_trivial = self._side(bound.term, point), True
            if bound.trivial_term is not None and self.property.side == bound.side:
                if missing := bound.trivial_term.variables - point.keys():
                    raise InputError(f"the property gives no value for {min(missing)}, which the trivial bound needs.")
                trivial = self._side(bound.trivial_term, point)
                beats_trivial = bool((compare(trivial, side) if bound.side == "upper" else compare(side, trivial)).fails)
            self._values[key] = _Value(side, beats_trivial)
        return self._values[key]

    def _side(self, term: Term, point: dict[str, Term]) -> Side:
        try:
            return read_side(substitute(self.bound, term, point, simplified=False))
        except NoValue as error:
            raise NoValue(f"the bound is undefined at {describe(point)}, where {error}") from None

    def instances(self) -> list[dict[str, Any]]:
        return [self._instance(comparison) for comparison in self.record.comparisons]

    def _instance(self, comparison: ComparedSides) -> dict[str, Any]:
        sides = comparison.small.value, comparison.large.value
        quantity, bound = sides if self.property.side == "upper" else sides[::-1]
        parameters = {name: read_side(value).value for name, value in comparison.parameters.items()}
        return {"property": self.property.name, "parameters": parameters, "quantity": quantity, "bound": bound}

    def verdict(self) -> Verdict:
        bound = self.bound
        verdict = verdict_of(self.record, self.witness, self.property.name, self.seed, mirrored=self.property.side == "lower")
        shown = self.witness or tightest_trial(self.record)
        comparisons = self.record.comparisons
        kept = comparisons[:: max(1, math.ceil(len(comparisons) / (KEPT_INSTANCES - 1)))]
        details, notes, reason = dict(verdict.details), list(verdict.notes), verdict.reason
        if shown and shown.comparison:
            details["parameters"] = {name: str(value) for name, value in shown.comparison.parameters.items()}
            kept = [shown.comparison, *(other for other in kept if other is not shown.comparison)]
            if verdict.status == Status.REFUTED:
                place = f" at {describe(shown.comparison.parameters)}" if shown.comparison.parameters else ""
                relation = bound.relation if self.property.side == bound.side else "=="
                reason = f"This fails{place}: {bound.quantity or 'the quantity'} {relation} {bound.formula}."
        details["instances"] = [self._instance(comparison) for comparison in kept]
        if self.outside and not verdict.cases:
            notes.append(f"The instances were skipped: {self.outside[0]}")
        if bound.parent is not None and bound.parent.explicit is bound:
            notes.append(f"No number can refute a free factor, so this tests the explicit form {bound.formula}.")
        return replace(verdict, reason=reason, details=details, notes=tuple(notes))


def _is_inexact(value: Any) -> bool:
    return isinstance(value, float) and math.isfinite(value) and not (value.is_integer() and abs(value) < 2**53)
