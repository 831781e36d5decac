"""Read a bound's formula, its conditions and the values of its parameters."""

from __future__ import annotations

import difflib
import math
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from ..terms import OO, Domain, InputError, Term, num


def read_conditions(where: Any) -> Domain:
    from ..reading import read_where

    return where if isinstance(where, Domain) else read_where(where)


def read_formula(expr: Any, where: Any) -> tuple[Term, Domain]:
    from ..reading import read_expression

    return (expr, read_conditions(where)) if isinstance(expr, Term) else read_expression(expr, where)


def read_exact(name: str, value: Any) -> Term:
    """The value of the parameter `name`: a closed term, or an infinity."""
    if type(value) in (int, Fraction):
        return num(value)
    if type(value) is float and not math.isnan(value):
        return num(Fraction(repr(value))) if math.isfinite(value) else OO if value > 0 else -OO
    from ..reading import read_value

    try:
        term = value if isinstance(value, Term) else read_value(value)
    except InputError as error:
        raise InputError(f"the value of {name}: {error}") from None
    if term.variables:
        raise InputError(f"the value of {name} must be a number, not {term}. To keep a parameter symbolic, leave it out.")
    return term


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that `name` most likely means."""
    names = list(known)
    alike = [other for other in names if other.lower() == name.lower()]
    return next(iter(alike or difflib.get_close_matches(name, names, n=1, cutoff=0.5)), None)
