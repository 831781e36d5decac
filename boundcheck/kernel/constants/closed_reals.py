"""The numbers of an instance: fractions where they can be, and else terms about which a Context decides.

A number that is known only by an enclosure, such as an eigenvalue, is a new variable with its two bounds as hypotheses.
What is evident from those bounds holds for the true value too.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, TypeAlias

from ...terms import Declined, Relation, Term, apply, as_term, var
from ..evident.context import Context
from ..records.interval import Interval, fraction

Real: TypeAlias = Fraction | Term
NOUGHT, UNITY = Fraction(0), Fraction(1)
_LARGEST_POWER_BITS, _LARGEST_TERM = 200_000, 10**7
_ON_FRACTIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "neg": operator.neg, "abs": abs, "min": min, "max": max,
    "floor": math.floor, "ceil": math.ceil,
}  # fmt: skip
_ON_RATIONAL_SIDES = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


class NoValue(Exception):
    """A term certainly has no value."""

    #: The innermost part of the claim that has none.
    part: Term | None = None


def need(has_value: bool) -> None:
    if not has_value:
        raise NoValue


class Reals:
    """Each method raises NoValue where its result certainly has none, and Declined where the kernel cannot tell."""

    def __init__(self) -> None:
        self._bounds: list[Relation] = []
        self._enclosed: set[str] = set()
        self._context: Context | None = None

    @property
    def context(self) -> Context:
        if self._context is None:
            self._context = Context(tuple(self._bounds), frozenset())
        return self._context

    def enclosed(self, span: Interval) -> Real:
        if not span.is_finite:
            raise Declined("an enclosure is not finite")
        if span.is_point:
            return fraction(span.lo)
        number = var(f"enclosed_{len(self._enclosed)}")
        self._enclosed.add(number.name)
        self._bounds += [number >= fraction(span.lo), number <= fraction(span.hi)]
        self._context = None
        return number

    def span(self, x: Real) -> Interval:
        """A finite enclosure."""
        span = self.context.enclose(as_term(x))
        if self.is_open(x) or not span.is_finite:
            raise Declined("a number has no finite enclosure")
        return span

    def is_open(self, x: Real) -> bool:
        """Whether it holds the variable of an integral. Where it has a value is then for the quadrature to find."""
        return isinstance(x, Term) and not x.variables <= self._enclosed

    def checked(self, term: Term) -> Real:
        if term.op == "num":
            return term.value
        if term.size > _LARGEST_TERM:
            raise Declined("a number is too long to write out")
        if not self.is_open(term) and (obstacle := self.context.obstacle(term)):
            raise NoValue if obstacle.certain else Declined(f"{obstacle.part.op} may have no value")
        return term

    def apply(self, op: str, *arguments: Real) -> Real:
        """A function of reals."""
        fractions = [argument for argument in arguments if isinstance(argument, Fraction)]
        if len(fractions) == len(arguments) and (value := _rational(op, fractions)) is not None:
            return value
        if op in ("min", "max") and len(arguments) > 2:
            return reduce(lambda a, b: self.apply(op, a, b), arguments)
        if op in ("add", "mul"):
            for number, other in (arguments, arguments[::-1]):
                if number == (NOUGHT if op == "add" else UNITY):
                    return other
                if op == "mul" and number == NOUGHT and not self.is_open(other):
                    return NOUGHT
        return self.checked(apply(op, *arguments))

    def total(self, numbers: Sequence[Real]) -> Real:
        if len(numbers) <= 1:
            return numbers[0] if numbers else NOUGHT
        middle = len(numbers) // 2
        return self.apply("add", self.total(numbers[:middle]), self.total(numbers[middle:]))

    def holds(self, left: Real, op: str, right: Real = NOUGHT) -> bool:
        if isinstance(left, Fraction) and isinstance(right, Fraction):
            return _ON_RATIONAL_SIDES[op](left, right)
        if self.is_open(left) or self.is_open(right):
            raise Declined("a relation depends on the variable of an integral")
        relation = Relation(as_term(left), op, as_term(right))
        is_true, is_false = self.context.shows(relation), self.context.shows(relation.negated())
        if is_true == is_false:
            raise Declined("two numbers cannot be compared")
        return is_true

    def plainest(self, x: Real) -> Real:
        """A fraction, if the normal form is one."""
        if isinstance(x, Fraction) or self.is_open(x):
            return x
        form = self.context.form(x)
        return x if form.powers else Fraction(form.coefficient)

    def integer(self, x: Real) -> int:
        """An index, an end of a range, or the exponent of a matrix."""
        plain = self.plainest(x)
        if isinstance(plain, Fraction):
            need(plain.denominator == 1)
            return plain.numerator
        need(self.holds(self.apply("floor", x), "==", x))
        raise Declined("an integer is not known")


def _rational(op: str, values: Sequence[Fraction]) -> Fraction | None:
    if op in _ON_FRACTIONS:
        return Fraction(_ON_FRACTIONS[op](*values))
    x, y = values[0], values[-1]
    if op == "sqrt" and x >= 0:
        root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        return root if root * root == x else None
    if op == "pow" and y.denominator == 1 and (x or y >= 0):
        bits = abs(y) * (x.numerator.bit_length() + x.denominator.bit_length())
        return x**y.numerator if bits < _LARGEST_POWER_BITS else None
    return None
