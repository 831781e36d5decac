"""A bound at given values, with what its reader should be told."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..terms import OO, InputError, Term
from .bound_statement import BoundStatement


def evaluate(bound: BoundStatement, values: Mapping[str, Any], data: Any = None) -> Evaluation:
    from .substitution import check_domain, limits_taken, read_parameters, substitute

    point, measured = read_parameters(bound, values), {}
    check_domain(bound, point)
    if data is not None:
        if bound.from_data is None:
            raise InputError(f"no parameter of {bound.name} can be measured on data. Give them all as name=value.")
        found = bound.from_data(data, dict(point))
        measured = read_parameters(bound, {name: found[name] for name in found if name in set(bound.parameters) - point.keys()})
        point |= measured
        check_domain(bound, point)
    return Evaluation(bound, point, substitute(bound, bound.term, point), tuple(measured), limits_taken(bound, point))


@dataclass(frozen=True, repr=False, eq=False)
class Evaluation:
    """`term` is the bound at `values`. Those named in `measured` came from data, and those in `limits` were approached."""

    bound: BoundStatement
    values: dict[str, Term]
    term: Term
    measured: tuple[str, ...]
    limits: dict[str, Term]

    @property
    def free(self) -> tuple[str, ...]:
        """The parameters on which the value still depends."""
        return tuple(name for name in self.bound.parameters if name in self.term.variables)

    @property
    def value(self) -> Any:
        """The exact value, in SymPy."""
        return self.bound.as_sympy(self.term)

    def decimal(self, digits: int = 15) -> str:
        """The value rounded to `digits` significant digits, however large or small it is."""
        from ..numerics.digits import rounded

        if self.free:
            raise InputError(f"{self.bound.name} needs a value for {', '.join(self.free)} before it is a number.")
        return rounded(self.term, digits)

    def __float__(self) -> float:
        return float(self.decimal(20).replace("oo", "inf"))

    @cached_property
    def trivial(self) -> Term | None:
        from .substitution import substitute

        if self.bound.trivial_term is not None:
            with contextlib.suppress(InputError):
                return substitute(self.bound, self.bound.trivial_term, self.values)
        return None

    @cached_property
    def beats_trivial(self) -> bool | None:
        """None if there is no trivial bound, or the two cannot be compared."""
        return None if self.trivial is None else is_better(self.bound.side, self.term, self.trivial)

    @cached_property
    def false_here(self) -> bool:
        """Whether the printed value is known to be wrong at these very values."""
        from .substitution import lies_in

        return any(lies_in(region, self.values) for region in self.bound.false_where)

    @cached_property
    def repaired(self) -> Evaluation | None:
        """The repaired bound at the same values, if they lie in its domain."""
        if (repair := self.bound.repaired) is not None:
            with contextlib.suppress(InputError):
                return evaluate(repair, {name: value for name, value in self.values.items() if name in repair.parameters})
        return None

    @property
    def notes(self) -> tuple[str, ...]:
        from .substitution import describe

        notes = [f"Measured on the data: {describe(self.values, self.measured)}."] if self.measured else []
        for name, end in self.limits.items():
            cause = "" if end in (OO, -OO) else f"The formula is undefined at {name} = {end}. "
            notes.append(f"{cause}This is the limit as {name} tends to {end}.")
        if self.bound.standing == "false":
            repair = "" if self.repaired is None else f" The repaired bound gives {_brief(self.repaired.term)}."
            extent = "at these values" if self.false_here else "in general, though perhaps not at these values"
            notes.append(f"The bound is false as printed {extent}.{repair}")
        elif self.bound.standing == "unproved":
            notes.append("The bound is unproved in its source.")
        if self.beats_trivial is False and self.trivial is not None:
            how = "equals" if is_better(self.bound.side, self.trivial, self.term) is False else _WORSE[self.bound.side]
            notes.append(f"This is no better than the trivial bound: it {how} {_brief(self.trivial)}.")
        if self.free and self.bound.explicit is not None and not set(self.free) <= set(self.bound.explicit.parameters):
            notes.append(f"The source gives no value for its hidden factor. {self.bound.explicit.name} has none.")
        return tuple(notes)

    def to_dict(self, digits: int = 15) -> dict[str, Any]:
        return {
            "name": self.bound.name,
            "parameters": {name: str(value) for name, value in self.values.items()},
            "value": None if self.free else self.decimal(digits),
            "exact": str(self.term),
            "free": list(self.free),
            "trivial": None if self.trivial is None else str(self.trivial),
            "beats_trivial": self.beats_trivial,
            "standing": self.bound.standing,
            "false_here": self.false_here,
            "repaired": self.repaired and self.repaired.to_dict(digits),
            "measured": {name: str(self.values[name]) for name in self.measured},
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        return "\n  ".join([f"{self.bound.name} = {_brief(self.term, 15)}", *self.notes])


_WORSE = {"upper": "exceeds", "lower": "is below"}


def is_better(side: str, bound: Term, other: Term) -> bool | None:
    """Whether `bound` is strictly the stronger of two bounds from `side`. None if that is not known."""
    from ..kernel.queries import sign_of

    small, large = (bound, other) if side == "upper" else (other, bound)
    if small is large:
        return False
    if small.variables or large.variables:
        return None
    if small in (OO, -OO) or large in (OO, -OO):
        return small is -OO or large is OO
    sign = sign_of(large - small)
    return None if sign is None else sign > 0


def _brief(term: Term, digits: int = 7) -> str:
    from ..numerics.digits import rounded

    text = str(term)
    if term.variables or (len(text) <= 20 and text.lstrip("-").isdigit()):
        return text
    decimal = rounded(term, digits)
    return decimal if len(text) > 60 or text == decimal else f"{text} = {decimal}"
