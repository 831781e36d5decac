"""Whether an instance lies in a domain. A witness must meet every condition, so one that is not understood is declined.

A sequence's entries that are not listed are read by nothing. They can be chosen to meet what is declared of every entry:
the integer 0, the identity matrix, a constant, or any function of a class that is not empty.
"""

from __future__ import annotations

from collections import defaultdict
from fractions import Fraction
from functools import reduce
from typing import Any

from ...terms import (
    FUNCTION_CLASSES,
    MATRIX_CLASSES,
    PREDICTABLE,
    WITH_GRADIENTS,
    Declined,
    Domain,
    Kind,
    Sort,
    Term,
    apply,
    is_random,
    var,
)
from ..constants.closed_reals import NOUGHT, UNITY, NoValue, Real
from .exact_arrays import Value, entries
from .interpolation import is_interpolable, limits_of
from .listing import Index
from .writing_out import Place, Writer

_NOWHERE = Place({})


def _may_depend(kind: Kind, index: Index, of_the_sign: Index) -> bool:
    if kind.dependence == PREDICTABLE and of_the_sign:
        return of_the_sign[0] < index[0]
    return bool(kind.dependence)


class Membership:
    def __init__(self, writer: Writer, domain: Domain) -> None:
        self.writer, self.on, self.listing, self.domain = writer, writer.on, writer.listing, domain
        #: The properties of each function, with their constants. The index None stands for the entries that are not listed.
        self.properties: dict[tuple[str, Index | None], list[tuple[str, Real]]] = defaultdict(list)

    def holds(self) -> bool:
        domain, on, weights = self.domain, self.on, self.listing.weights
        if not all(on.holds(weight, ">=") for weight in weights) or not on.holds(on.total(weights), "==", UNITY):
            return False
        integers = [apply("integer", var(name)) for name in sorted(domain.integers)]
        conditions = [*integers, *(relation.term for relation in domain.conditions), *domain.assumptions]
        try:
            return all(self._meets(condition, _NOWHERE) for condition in conditions) and self._functions_exist()
        except NoValue:
            return False

    def require_gradients(self) -> None:
        """Call it last. Only a class with gradients ties the listed ones to a function."""
        for function in self.writer.differentiated:
            if not any(name in WITH_GRADIENTS for name, _ in self.properties[function]):
                raise Declined("a gradient is read of a function that need not have one")

    def _meets(self, condition: Term, place: Place) -> bool:
        writer, op = self.writer, condition.op
        if op == "rademacher":
            name = condition.args[0].name
            return name in self.listing.signs or all(self._is_fair(name, index) for index in self.listing.entries[name])
        if op == "independent":
            return self._are_independent(condition.args)
        if op == "every":
            return self._holds_of_every_entry(condition)
        if op in FUNCTION_CLASSES:
            self._grant(writer.index_of(condition.args[0], place), condition, place)
            return True
        if op == "all" and any(part.op in FUNCTION_CLASSES for part in condition.subterms(bound=True)):
            places = (place.binding(condition.index, Fraction(i)) for i in writer.range_of(condition, place))
            return all(self._meets(condition.body, inner) for inner in places)
        if not is_random(condition):
            return writer.is_met(condition, place)
        return all(is_met for _, is_met in writer.law(lambda there: writer.is_met(condition, there), place))

    def _grant(self, function: tuple[str, Index | None], stated: Term, place: Place) -> None:
        """`_functions_exist` checks it, together with the function's other properties."""
        constant = self.writer.value(stated.args[1], place) if stated.args[1:] else NOUGHT
        self.properties[function].append((stated.op, constant))

    def _holds_of_every_entry(self, condition: Term) -> bool:
        indices, core = list[Term](), condition
        while core.op == "every":
            indices, core = [*indices, core.index], core.body
        if core.op not in ("integer", *MATRIX_CLASSES, *FUNCTION_CLASSES) or core.args[0].op != "entry":
            raise Declined("a condition on every index is no declaration")
        family, *used = core.args[0].args
        if (
            used != indices
            or len(set(used)) < len(used)
            or any(set(indices) & set(c.subterms(bound=True)) for c in core.args[1:])
        ):
            raise Declined("a declaration does not say the same of each entry")
        if core.op in FUNCTION_CLASSES:
            self._grant((family.name, None), core, _NOWHERE)
        names = [index.name for index in indices]
        listed = self.listing.entries.get(family.name, {})
        return all(self._meets(core, Place(dict(zip(names, map(Fraction, index), strict=True)))) for index in listed)

    def _functions_exist(self) -> bool:
        functions = {name for name, kind in self.domain.scope if kind.sort is Sort.FUNCTION}
        listed: dict[tuple[str, tuple[int, ...] | None], Any] = {
            (name, index): data for name in functions for index, data in self.listing.entries[name].items()
        }
        if any(index is not None and (name, index) not in listed for name, index in self.properties):
            raise Declined("a function with a property is not listed")
        return all(
            is_interpolable(self.on, listed.get(function, []), limits_of(self.on, self.properties[function]))
            for function in [*listed, *self.properties.keys() - listed.keys()]
        )

    def _are_independent(self, names: tuple[Term, ...]) -> bool:
        """Jointly: each row of values that occurs has the product of its margins. These add up to 1, so none is missed."""
        on = self.on
        outcomes = [k for k, weight in enumerate(self.listing.weights) if on.holds(weight, ">")]
        # Signs are independent of all else by their construction.
        listed = [self.listing.entries[name.name] for name in names if name.name not in self.listing.signs]
        members = [values for family in listed for values in family.values()]
        columns = [self._labels([values[k] for k in outcomes]) for values in members]
        weights = [self.listing.weights[k] for k in outcomes]

        def law(labels: list[object]) -> dict[object, Real]:
            masses = defaultdict(list)
            for label, weight in zip(labels, weights, strict=True):
                masses[label].append(weight)
            return {label: on.total(parts) for label, parts in masses.items()}

        rows = list(zip(*columns, strict=True))
        joint, margins = law(list(rows)) if columns else {}, [law(list(column)) for column in columns]
        return all(
            on.holds(joint[row], "==", reduce(on.scale, (margin[label] for margin, label in zip(margins, row, strict=True))))
            for row in set(rows)
        )

    def _is_fair(self, sign: str, at: Index) -> bool:
        """Whether a listed sign is 1 or -1 with even odds, given all the entries that may not depend on it."""
        on, listed = self.on, self.listing.entries
        outcomes = [k for k, weight in enumerate(self.listing.weights) if on.holds(weight, ">")]
        columns = [
            self._labels([values[k] for k in outcomes])
            for name, kind in self.domain.scope
            if kind.random
            for index, values in listed[name].items()
            if (name, index) != (sign, at) and not _may_depend(kind, index, at)
        ]
        values = listed[sign][at]
        balances = defaultdict(list)
        for k, *given in zip(outcomes, *columns, strict=True):
            balances[tuple(given)].append(on.scale(self.listing.weights[k], values[k]))
        is_a_sign = all(on.holds(on.scale(values[k], values[k]), "==", UNITY) for k in outcomes)
        return is_a_sign and all(on.holds(on.total(parts), "==", NOUGHT) for parts in balances.values())

    def _labels(self, values: list[Value]) -> list[int]:
        """Equal values get one number."""
        seen: list[Value] = []
        labels: dict[Value, int] = {}
        for value in dict.fromkeys(values):
            labels[value] = next((k for k, other in enumerate(seen) if self.on.equal(entries(value), entries(other))), len(seen))
            seen.append(value)
        return [labels[value] for value in values]
