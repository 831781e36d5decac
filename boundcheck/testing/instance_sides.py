"""The two sides of one instance, as a function returned them, and whether `small <= large` fails there."""

from __future__ import annotations

import math
import numbers
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from ..kernel.queries import enclose_value, sign_of, undefined_part
from ..numerics.digits import nearest_float
from ..reading import read_value
from ..results import Evidence, Measurement, weakest
from ..terms import OO, InputError, Term, num

#: Enclosures of 64 bits that differ by this share are apart, and need no exact sign.
_CLEARLY_APART = 1e-12


class NoValue(ArithmeticError):
    """A side that is not a real number."""


@dataclass(frozen=True, slots=True)
class Side:
    """An estimate and a range, as floats. `ends` is the range in exact terms (None for an infinite end), if it is rigorous."""

    value: float
    low: float
    high: float
    evidence: Evidence = Evidence.FLOATING
    ends: tuple[Term | None, Term | None] | None = None
    error_probability: float = 0.0
    #: The relative error of the number's own type, where that is coarser than a double's.
    coarseness: float = 0.0

    @property
    def exact(self) -> Term | None:
        return self.ends[0] if self.ends and self.ends[0] is self.ends[1] else None

    def __str__(self) -> str:
        if (term := self.exact) is None:
            if math.isinf(self.low) != math.isinf(self.high):
                return f"at least {self.low:.6g}" if math.isinf(self.high) else f"at most {self.high:.6g}"
            narrow = self.high - self.low <= 1e-12 * abs(self.value) or self.low == self.high
            return f"{self.value:.12g}" if narrow else f"{self.value:.6g} in [{self.low:.6g}, {self.high:.6g}]"
        text = str(term)
        if text.lstrip("-").isdigit() and len(text) <= 40:
            return text
        rounded = f"{self.value:.12g}" if 0 < abs(self.value) < math.inf else _ball(term).str(12, radius=False)
        return f"{text} = {rounded}" if len(text) <= 60 and text != rounded else rounded


def read_side(number: Any) -> Side:
    """A float, an exact number, an Arb ball or a Measurement. Raises NoValue for NaN and for complex numbers."""
    if isinstance(number, Measurement):
        return _measured_side(number)
    if isinstance(number, np.ndarray) and number.size == 1:
        number = number.reshape(-1)[0]
    if isinstance(number, arb):
        if not number.is_finite():
            raise NoValue("a side is not a finite ball")
        middle, radius = (Fraction(int(part.p), int(part.q)) for part in (number.mid().fmpq(), number.rad().fmpq()))
        return _measured_side(Measurement(middle, middle - radius, middle + radius, Evidence.RIGOROUS))
    if (term := _exact_term(number)) is not None:
        value = _as_float(term)
        return Side(value, value, value, Evidence.RIGOROUS, (term, term))
    value = _as_real(number)
    coarse = isinstance(number, np.floating) and number.itemsize < 8
    return Side(value, value, value, coarseness=min(0.05, 1000 * float(np.finfo(number.dtype).eps)) if coarse else 0.0)


def _measured_side(measured: Measurement) -> Side:
    evidence = Evidence(measured.evidence)
    if evidence is Evidence.RIGOROUS and measured.exact is not None:
        return read_side(measured.exact)
    value, low, high = (read_side(part) for part in (measured.value, measured.low, measured.high))
    if evidence is Evidence.RIGOROUS:
        return Side(value.value, low.value, high.value, evidence, (_exact_end(low), _exact_end(high)))
    if evidence is Evidence.STATISTICAL and measured.error_probability is None:
        raise InputError("a statistical Measurement needs its error_probability.")
    return Side(value.value, low.value, high.value, evidence, error_probability=measured.error_probability or 0.0)


def _exact_end(end: Side) -> Term | None:
    if end.exact is not None:
        return end.exact
    return num(Fraction(end.value)) if math.isfinite(end.value) else None


def _exact_term(number: Any) -> Term | None:
    if isinstance(number, float | bool | np.bool_):
        return None
    if isinstance(number, numbers.Rational) and not hasattr(number, "free_symbols"):
        return num(Fraction(int(number.numerator), int(number.denominator)))
    if hasattr(number, "free_symbols"):
        from sympy import Float

        if number.free_symbols or number.has(Float) or not number.is_number or number.is_real is not True:
            return None
        number = read_value(number)
    if not isinstance(number, Term) or number.variables:
        return None
    if number.op != "num" and number not in (OO, -OO) and (part := undefined_part(number)) is not None:
        raise NoValue(f"{part} has no value")
    return number


def _as_real(number: Any) -> float:
    if not isinstance(number, float):
        convertible = isinstance(number, numbers.Number | Decimal) or getattr(number, "is_number", False)
        if isinstance(number, bool | np.bool_) or not (convertible or getattr(number, "shape", None) == ()):
            what = f"an array of shape {number.shape}" if isinstance(number, np.ndarray) else f"{number!r:.60}"
            raise InputError(f"each side must be one real number or a Measurement, not {what}.")
        number = complex(number)
        if number.imag and not math.isnan(number.real):
            raise NoValue("a side is not real")
    if math.isnan(number.real):
        raise NoValue("a side is NaN")
    return float(number.real)


def _ball(term: Term) -> arb:
    interval = enclose_value(term)
    return (interval.lo + interval.hi) / 2


def _as_float(term: Term) -> float:
    if term.op == "num" or term in (OO, -OO):
        return nearest_float(term)
    interval = enclose_value(term)
    low, high = float(interval.lo), float(interval.hi)
    if low <= 0 <= high and sign_of(term) == 0:
        return 0.0
    if low != high and not high - low <= max(_CLEARLY_APART / 10 * abs(high), 1e-300):
        raise OverflowError(f"{term} could not be enclosed")
    return low


@dataclass(frozen=True, slots=True)
class ComparedSides:
    """The claim `small <= large` on one instance.

    `left` and `right` are the sides' estimates, both divided by one number if they are beyond float range.
    `fails` is the exact answer, or None where a tolerance has to judge.
    """

    small: Side
    large: Side
    left: float
    right: float
    fails: bool | None
    evidence: Evidence
    informative: bool = True
    parameters: dict[str, Term] = field(default_factory=dict)

    @property
    def size(self) -> float:
        return max(abs(self.left), abs(self.right))

    @property
    def excess(self) -> float:
        """By how much the claim fails even at the most favourable ends of the two ranges."""
        return self.small.low - self.large.high

    @property
    def error_probability(self) -> float:
        return self.small.error_probability + self.large.error_probability

    @property
    def closeness(self) -> float | None:
        """The smaller magnitude over the larger when the claim holds, so 1 is tight. None if the signs differ."""
        if not math.isfinite(self.size):
            return None
        if self.left >= 0 and self.right > 0:
            return abs(self.left / self.right)
        return abs(self.right / self.left) if self.left < 0 and self.right <= 0 else None

    @property
    def score(self) -> float:
        """What the climb raises: the relative gap, and below it the absolute gap where the relative one is flat."""
        if not 0 < self.size < math.inf:
            return -math.inf
        left, right = self.left / self.size, self.right / self.size
        if left <= 0 <= right:
            return -1 - math.log1p(self.right - self.left)
        return (left - right) / (abs(left) + abs(right))


def compare(small: Side, large: Side, *, strict: bool = False, **extras: Any) -> ComparedSides:
    """Exact sides are compared by the kernel; an instance that it cannot decide does not fail."""
    left, right = small.value, large.value
    evidence = weakest(small.evidence, large.evidence, extras.pop("evidence", Evidence.RIGOROUS))
    if small.ends is None or large.ends is None:
        return ComparedSides(small, large, left, right, None, evidence, **extras)
    least, most = small.ends[0], large.ends[1]
    if least is None or most is None or least is -OO or most is OO:
        return ComparedSides(small, large, left, right, False, evidence, **extras)
    if least is OO or most is -OO:
        return ComparedSides(small, large, left, right, True, evidence, **extras)
    in_range = 1e-290 < max(abs(small.low), abs(large.high)) < 1e290
    if not in_range and small.exact is not None and large.exact is not None:
        balls = _ball(least), _ball(most)
        scale = abs(balls[0]).max(abs(balls[1]))
        if scale > 0:
            left, right = (float(ball / scale) for ball in balls)
    if in_range and large.high - small.low > _CLEARLY_APART * max(abs(small.low), abs(large.high)):
        return ComparedSides(small, large, left, right, False, evidence, **extras)
    sign = 0 if least is most else sign_of(least - most)
    return ComparedSides(small, large, left, right, sign == 1 or (strict and sign == 0), evidence, **extras)
