"""A witness, in the form that a verdict prints, read against a claim's names. Whatever has another shape is declined."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ...terms import Claim, Declined, Kind, Sort, Term
from ..constants.closed_reals import UNITY, NoValue, Real, Reals
from .exact_arrays import Value
from .interpolation import Datum

Index = tuple[int, ...]
_INDEX = re.compile(r"(0|-?[1-9][0-9]*)(,(0|-?[1-9][0-9]*))*")
_AXES = {Sort.REAL: 0, Sort.VECTOR: 1, Sort.MATRIX: 2}


def _expect(is_well_formed: bool) -> None:
    if not is_well_formed:
        raise Declined("the witness has the wrong form")


class Listing:
    def __init__(self, claim: Claim, witness: Mapping[str, Any], on: Reals) -> None:
        self._on, kinds = on, dict(claim.domain.scope)
        laws = () if any(kind.dependence for kind in kinds.values()) else claim.domain.assumptions
        #: The signs that are not listed. Where a name may depend on them, they are listed like any random name.
        self.signs = {law.args[0].name for law in laws if law.op == "rademacher"}
        self.dim = on.integer(self._array(witness.get("dim"), 0)) if "dim" in kinds else 1
        self.weights: list[Real] = [UNITY]
        if any(kind.random and name not in self.signs for name, kind in kinds.items()):
            _expect(isinstance(witness.get("P"), list))
            self.weights = [self._array(weight, 0) for weight in witness["P"]]
        names = claim.variables - self.signs - ({"dim", "Id"} if "dim" in kinds else set())
        #: For each name, its entries by index. A name without indices has one, at (). A random entry is a list.
        self.entries = {name: self._entries(witness.get(name), kinds.get(name, Kind(Sort.REAL))) for name in names}

    def _entries(self, given: Any, kind: Kind) -> dict[Index, Any]:
        _expect(self.dim >= 1 and not kind.fixed)
        if not kind.rank:
            return {(): self._entry(given, kind)}
        _expect(isinstance(given, dict))
        _expect(all(isinstance(key, str) and _INDEX.fullmatch(key) and key.count(",") + 1 == kind.rank for key in given))
        return {tuple(map(int, key.split(","))): self._entry(entry, kind) for key, entry in given.items()}

    def _entry(self, given: Any, kind: Kind) -> Any:
        if kind.sort is Sort.FUNCTION:
            _expect(
                not kind.random and isinstance(given, dict) and list(given) == ["points"] and isinstance(given["points"], list)
            )
            data = [self._datum(row) for row in given["points"]]
            _expect(len({len(datum.x) for datum in data}) <= 1)
            return data
        if not kind.random:
            return self._array(given, _AXES[kind.sort])
        _expect(isinstance(given, list) and len(given) == len(self.weights))
        return [self._array(value, _AXES[kind.sort]) for value in given]

    def _datum(self, row: Any) -> Datum:
        _expect(isinstance(row, list) and len(row) in (2, 3))
        x = self._point(row[0])
        gradient = self._point(row[2]) if len(row) == 3 else None
        _expect(len(x) > 0 and (gradient is None or len(gradient) == len(x)))
        return Datum(x, self._array(row[1], 0), gradient)

    def _point(self, given: Any) -> tuple[Real, ...]:
        """A lone number is a point of the line."""
        coordinates = given if isinstance(given, list) else [given]
        return tuple(self._array(coordinate, 0) for coordinate in coordinates)

    def _array(self, given: Any, axes: int) -> Value:
        if axes:
            _expect(isinstance(given, list) and len(given) == self.dim)
            return tuple(self._array(part, axes - 1) for part in given)
        _expect(isinstance(given, Term) and given.is_scalar and not given.variables)
        try:
            return self._on.checked(given)
        except NoValue:
            raise Declined("a number of the witness has no value") from None
