"""A constant that was found for a rate, with the proof in words."""

from __future__ import annotations

from typing import NamedTuple

from ...kernel.evident.forms import Form, as_form
from ...terms import ONE, Relation, Term
from .exponents import Solution


class Bound(NamedTuple):
    """The ledger holds a proof of small <= constant*large, which `lines` tell."""

    constant: Term
    lines: tuple[str, ...] = ()


def stated(small: Term, constant: Term, large: Term) -> Relation:
    return small <= (large if constant is ONE else constant if large is ONE else constant * large)


def under(heading: str, lines: tuple[str, ...]) -> list[str]:
    if len(lines) <= 1:
        return [f"{heading}: {lines[0][0].lower()}{lines[0][1:]}" if lines else f"{heading}: this is evident."]
    return [f"{heading}:", *(f"  {line}" for line in lines)]


def told(solution: Solution) -> tuple[str, ...]:
    parts = []
    for comparison, weight in solution.uses:
        power = f"({weight})" if isinstance(weight, Form) and weight.term.args else as_form(weight)
        parts.append(f"{comparison.relation}" + (f" to the power {power}" if weight != 1 else ""))
    if len(parts) > 1:
        return (f"Multiply {', '.join(parts[:-1])} and {parts[-1]}.",)
    return (f"Use {parts[0]}." if parts else "The sides differ by a constant factor.",)
