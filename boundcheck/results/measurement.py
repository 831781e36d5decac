"""A measured quantity, with the range that is known to hold it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .status import Evidence


@dataclass(frozen=True, repr=False)
class Measurement:
    """`low <= the quantity <= high`, on the stated evidence; `value` is the best estimate.

    `exact` is the quantity as an int, a Fraction or a SymPy number, where that is known. A statistical range fails with
    probability at most `error_probability`. What else was found (`operator`, `functional`, ...) reads as an attribute.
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
        try:
            return self.__dict__["details"][name]
        except KeyError:
            raise AttributeError(f"this measurement has no {name!r}") from None

    def __float__(self) -> float:
        return float(self.value)

    def __repr__(self) -> str:
        span = "" if self.low == self.high else f" in [{self.low}, {self.high}]"
        risk = "" if self.error_probability is None else f", wrong with probability <= {self.error_probability:g}"
        return f"{self.value}{span} ({self.evidence}{risk})"
