"""A measured quantity, with the range that is known to hold it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .rendering import FORMAT, jsonable
from .status import Evidence


@dataclass(frozen=True, repr=False)
class Measurement:
    """`low <= the quantity <= high`, on the stated evidence; `value` is the best estimate.

    `exact` is the quantity as an int, a Fraction or a SymPy number, where that is known. A statistical range fails with
    probability at most `error_probability`. What else was found (`operator`, `functional`, ...) reads as an attribute.

    >>> Measurement(0.52, 0.49, 0.55, Evidence.STATISTICAL, error_probability=1e-6)
    0.52 in [0.49, 0.55] (statistical, wrong with probability <= 1e-06)
    """

    value: Any
    low: Any
    high: Any
    evidence: Evidence
    exact: Any = None
    error_probability: float | None = None
    method: str = ""
    details: dict[str, Any] = field(default_factory=dict, compare=False)

    def __getattr__(self, name: str) -> Any:
        details = self.__dict__.get("details", {})
        if name not in details:
            raise AttributeError(f"this measurement has no {name!r}; it has {', '.join(['value', 'low', 'high', *details])}")
        return details[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.details]

    def __float__(self) -> float:
        return float(self.value)

    def to_dict(self) -> dict[str, Any]:
        """The measurement as JSON holds it. Exact numbers are text in the plain language."""
        names = ("value", "low", "high", "evidence", "exact", "error_probability", "method")
        return jsonable({"format": FORMAT, **self.details, **{name: getattr(self, name) for name in names}})

    def __repr__(self) -> str:
        risk = "" if self.error_probability is None else f", wrong with probability <= {self.error_probability:g}"
        return f"{self._numbers()} ({self.evidence}{risk})"

    def _numbers(self) -> str:
        exact = "" if self.exact is None else str(jsonable(self.exact))
        if 0 < len(exact) <= 60:
            return exact if exact in (str(self.value), str(self.value).removesuffix(".0")) else f"{exact} = {self.value}"
        return f"{self.value}" if self.low == self.high else f"{self.value} in [{self.low}, {self.high}]"
