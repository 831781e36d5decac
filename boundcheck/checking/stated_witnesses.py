"""A witness and the sides' values at it, as a verdict states them."""

from __future__ import annotations

from typing import Any

from ..kernel.records.interval import Interval
from ..numerics.digits import enclosure_text, sides_text
from ..terms import Claim, Term, without_e


def with_safe_constants(claim: Claim, value: Any) -> Any:
    """A witness in which the letter e cannot be taken for the claim's own name e."""
    if isinstance(value, dict):
        return {key: with_safe_constants(claim, item) for key, item in value.items()}
    if isinstance(value, list):
        return [with_safe_constants(claim, item) for item in value]
    return without_e(value) if "e" in claim.variables else value


def values_text(left: Term | Interval, right: Term | Interval) -> tuple[str, str]:
    if isinstance(left, Term) and isinstance(right, Term):
        return sides_text(left, right)
    first, second = (sides_text(side, side)[0] if isinstance(side, Term) else enclosure_text(side) for side in (left, right))
    return first, second
