"""Terms as fast functions of a point, in Arb balls: no overflow, and rounding is never mistaken for a failure.

This is the search's own arithmetic, and it is not trusted. It is asked in two ways. An `Evaluator` that is `judging` tells a
point with no value from one that needs more precision, by exceptions. Otherwise either gives a ball that is not finite.
An operation with no record has no value.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import partial

from flint import arb, ctx

from ..terms import PI, E, Term, num
from .balls import NAN, Judge, Point, TooHard, Undefined, Unsure, rational
from .effort import Effort
from .functions import NUMERICS
from .long_sums import FOLDS, Estimating, Sums

Function = Callable[[Point], arb]
#: The precision of `value_at`.
BITS = 256
_MOST_COMPILED = 30_000
_CONSTANTS = {PI: arb.pi, E: arb.const_e}


class Evaluator(Judge):
    """Compiles terms, and counts the work done with them in `effort`."""

    def __init__(self, judging: bool = True) -> None:
        super().__init__()
        self.judging, self.effort, self.weight = judging, Effort(), 1.0
        self.sums = Sums(self, self.value)
        self._compiled: dict[Term, tuple[Function, int]] = {}

    def use(self, bits: int, snapping: bool) -> None:
        ctx.prec = self.bits = bits
        self.weight = 1 + (bits / 700) ** 1.5
        self.snapping, self.tied, self.rough = snapping, False, False

    def value(self, term: Term, point: Point) -> arb:
        function, cost = self._compiled.get(term) or self.compile(term)
        self.effort.spent += (cost + 2) * self.weight
        return function(point)

    def operation(self, term: Term) -> Callable[..., arb]:
        """The term's outermost function, which has a record."""
        if term.op == "pow" and term.args[1] is num(2):
            return lambda x, two: x * x
        record = NUMERICS[term.op]
        on_ball, judged = record.on_ball, record.judged
        if judged is None or not self.judging:
            return on_ball
        if record.always_judged:
            return partial(judged, self)
        return lambda *xs: found if (found := on_ball(*xs)).is_finite() else judged(self, *xs)

    def compile(self, term: Term) -> tuple[Function, int]:
        """The term as a function, and the steps that a call takes."""
        if term not in self._compiled:
            function, cost = self._build(term)
            self._compiled[term] = (function, cost) if term.variables else (self._remembered(function, cost), 1)
        return self._compiled[term]

    def forget_if_full(self) -> None:
        if len(self._compiled) > _MOST_COMPILED:
            self._compiled.clear()
            self.sums.partial.clear()

    def _remembered(self, function: Function, cost: int) -> Function:
        values: dict[int, arb] = {}

        def constant(point: Point) -> arb:
            if self.bits in values:
                return values[self.bits]
            self.effort.spent += cost * self.weight
            tied_before, self.tied = self.tied, False
            value = function(point)
            if not self.tied and not self.rough:
                values[self.bits] = value
            self.tied |= tied_before
            return value

        return constant

    def _build(self, term: Term) -> tuple[Function, int]:
        if term.op == "var":
            return operator.itemgetter(term.name) if self.judging else partial(_coordinate, term.name), 0
        if term.op == "num":
            number = rational(term.value)
            return lambda point: +arb(number), 1
        if term in _CONSTANTS:
            return lambda point: _CONSTANTS[term](), 1
        if term.op in FOLDS:
            return partial(self._fold, term), 10
        if term.op not in NUMERICS:
            return self._no_value, 1
        parts, costs = zip(*map(self.compile, term.args), strict=True)
        action, cost = self.operation(term), sum(costs) + NUMERICS[term.op].steps
        first, last = parts[0], parts[-1]
        if len(parts) == 1:
            return lambda point: action(first(point)), cost
        if len(parts) == 2:
            return lambda point: action(first(point), last(point)), cost
        return lambda point: action(*(part(point) for part in parts)), cost

    def _no_value(self, point: Point) -> arb:
        if self.judging:
            raise TooHard
        return NAN

    def _fold(self, term: Term, point: Point) -> arb:
        try:
            return self.sums.value(term, point)
        except (TooHard, Undefined, Unsure):
            if self.judging:
                raise
            return NAN


def _coordinate(name: str, point: Point) -> arb:
    return point.get(name, NAN)


def _shared(estimate: Estimating, longest: int) -> Evaluator:
    evaluator = Evaluator(judging=False)
    evaluator.bits = BITS
    evaluator.sums.estimate, evaluator.sums.longest, evaluator.sums.kept_further = estimate, longest, 4
    return evaluator


#: These serve every proof search. Use them at `BITS`.
PLAIN, ROUGH = _shared(Estimating.NONE, 80), _shared(Estimating.ROUGH, 16)


def value_at(term: Term, point: Point, evaluator: Evaluator = PLAIN) -> arb:
    """A ball that holds the value, or is not finite. With ROUGH, a long sum is only guessed at.

    >>> from boundcheck.terms import read_term
    >>> float(value_at(read_term("sum(1/i, i, 1, n)"), {"n": arb(100)})), value_at(read_term("log(-1)"), {})
    (5.187377517639621, nan)
    """
    evaluator.forget_if_full()
    evaluator.rough = False
    with ctx.workprec(BITS):
        return evaluator.value(term, point)
