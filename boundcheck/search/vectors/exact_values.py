"""Exact values for a programme's unknowns: by its linear equations, and as simple products that lie in given intervals."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import TypeAlias

import numpy as np

from ...kernel.evident.forms import Form, make
from ...numerics.simplest import simplest_between
from ...terms import Term
from .coefficients import NIL, Coefficient, Parameters, constant

MOST_FACTORS, MOST_CANDIDATES = 12, 40
#: What a factor adds to the cost of a product; a divisor that may be 0; and each bit of its number.
FACTOR_COST, DOUBTFUL_COST, BIT_COST = 0.3, 1.25, 0.2
#: The key of an equation's right side, beside the numbers of its unknowns.
RIGHT = -1
Equation: TypeAlias = dict[int, Coefficient]


class LinearSystem:
    """Kept solved: each pivot is its right side, minus a combination of the free unknowns."""

    def __init__(self) -> None:
        self.solved: dict[int, Equation] = {}

    def value(self, unknown: int) -> Coefficient | None:
        equation = self.solved.get(unknown)
        return None if equation is None or set(equation) - {RIGHT} else equation.get(RIGHT, NIL)

    def assume(self, given: Equation) -> bool:
        """Whether the equation agrees with the earlier ones."""
        equation = {k: c for k, c in given.items() if c}
        for pivot in [k for k in equation if k in self.solved]:
            _subtract(equation, equation.pop(pivot), self.solved[pivot])
        usable = [k for k, c in equation.items() if k != RIGHT and c.values.all()]
        if not usable:
            return not equation
        pivot = max(usable, key=lambda k: (equation[k].is_constant, k))
        divisor = equation.pop(pivot)
        equation = {k: c / divisor for k, c in equation.items()}
        for other in self.solved.values():
            if pivot in other:
                _subtract(other, other.pop(pivot), equation)
        self.solved[pivot] = equation
        return True


def _subtract(equation: Equation, factor: Coefficient, other: Equation) -> None:
    for k, coefficient in other.items():
        if difference := equation.get(k, NIL) - factor * coefficient:
            equation[k] = difference
        else:
            equation.pop(k, None)


def _bases(form: Form) -> Iterator[Term]:
    """With a root or a symbolic exponent kept on."""
    for base, exponent in form.powers.items():
        yield make(1, {base: exponent if isinstance(exponent, Form) else Fraction(1, exponent.denominator)}).term


def factors_of(parameters: Parameters, coefficients: Sequence[Coefficient], conditions: Sequence[Term]) -> list[Coefficient]:
    """The factors of the coefficients, and of those conditions that speak of no other names."""
    own = dict.fromkeys(base for coefficient in coefficients for base in _bases(coefficient.form))
    names = frozenset().union(*(base.variables for base in own))
    others = (base for gap in conditions for base in _bases(parameters(gap).form) if base.variables <= names)
    terms = sorted(dict.fromkeys((*own, *others)), key=lambda term: term.size)
    return [factor for factor in map(parameters, terms) if factor.values.all()][:MOST_FACTORS]


@cache
def _exponents(count: int) -> np.ndarray:
    """All whole exponents for so many factors, up to a total size."""
    found = {(0,) * count}
    for _ in range(6 if count <= 5 else 5 if count <= 7 else 4):
        found |= {(*row[:k], row[k] + step, *row[k + 1 :]) for row in found for k in range(count) for step in (1, -1)}
    return np.array(sorted(found), dtype=int).reshape(len(found), count)


def _simplest_number(low: float, high: float) -> Fraction:
    """0 only if the range has no room beside it."""
    if low <= 0 <= high and max(high, -low) > 0.01:
        low, high = (min(high / 2, 1), high) if high >= -low or high >= 1 else (low, max(low / 2, -1))
    return simplest_between(Fraction(low), Fraction(high))


def simplest_products(
    parameters: Parameters, factors: Sequence[Coefficient], samples: list[int], ends: np.ndarray
) -> Iterator[tuple[float, Coefficient]]:
    """A number times powers of the factors, within the two ends at each sample, with its cost. The simplest come first."""
    if np.isnan(ends).any():
        return
    if (ends[:, 0] <= 0).all() and (ends[:, 1] >= 0).all():
        yield 0, NIL
    exponents = _exponents(len(factors))
    values = np.array([factor.values[samples] for factor in factors]).reshape(len(factors), len(samples))
    products = np.exp(exponents @ np.log(np.abs(values))) * (-1) ** (exponents @ (values < 0) % 2)
    ratios = ends[None, :, :] / products[:, :, None]
    low, high = ratios.min(axis=2).max(axis=1).clip(-1e9, 1e9), ratios.max(axis=2).min(axis=1).clip(-1e9, 1e9)
    dividing = np.array([FACTOR_COST if parameters.context.shows(f.term.ne(0)) else DOUBTFUL_COST for f in factors])
    costs = FACTOR_COST * np.maximum(exponents, 0).sum(axis=1) + np.maximum(-exponents, 0) @ dividing
    fitting = np.flatnonzero(low <= high)
    found = []
    for n in fitting[np.argsort(costs[fitting], kind="stable")[:MOST_CANDIDATES]]:
        if number := _simplest_number(low[n], high[n]):
            found.append((float(costs[n]) + BIT_COST * (abs(number.numerator) * number.denominator - 1).bit_length(), n, number))
    for cost, n, number in sorted(found):
        value = constant(number)
        for factor, exponent in zip(factors, exponents[n], strict=True):
            value = reduce(Coefficient.__mul__ if exponent > 0 else Coefficient.__truediv__, [factor] * abs(exponent), value)
        yield cost, value
