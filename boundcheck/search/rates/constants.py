"""Constants: their size, and simple numbers above them."""

from __future__ import annotations

import math
from fractions import Fraction

from flint import arb

from ...kernel.evident.context import Context
from ...kernel.records.interval import fraction
from ...terms import Term, num

#: A larger constant is written as a power of 10.
MOST_DIGITS = 30


def simple_above(value: arb) -> Term:
    """A whole number of at most two significant digits that is no smaller.

    >>> [simple_above(arb(value)) for value in (0.3, 2, 2.01, 1234)]
    [1, 2, 3, 1300]
    """
    if value > 10**MOST_DIGITS:
        return num(10) ** math.ceil(fraction(value.log_base(10).upper()))
    whole = math.ceil(fraction(value.upper())) if value.upper() > 1 else 1
    unit = 10 ** max(0, len(str(whole)) - 2)
    return num(math.ceil(Fraction(whole, unit)) * unit)


def rounded_up(context: Context, constant: Term) -> Term | None:
    """A simple number that is evidently no smaller than the term, if the term is evidently bounded."""
    form = context.form(constant)
    if not form.powers and form.coefficient < 10**MOST_DIGITS:
        return simple_above(arb(math.ceil(form.coefficient)))
    most = min(context.enclose(constant).hi, context.enclose(form.term).hi)
    if not most.is_finite():
        return None
    return next((bound for bound in map(simple_above, (most * (1 - 2**-50), most)) if context.shows(constant <= bound)), None)
