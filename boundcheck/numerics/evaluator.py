"""Terms as fast functions of a point, in Arb balls: no overflow, and rounding is never mistaken for a failure.

This is the search's own arithmetic, and it is not trusted. At the last precision that it tries, it takes a ball around 0 for an
exact tie, which only the kernel can confirm.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce

from flint import arb, ctx, fmpq

from ..terms import BINDERS, PI, E, Term, num

Point = dict[str, arb]
Function = Callable[[Point], arb]

ZERO, ONE, HALF = arb(0), arb(1), arb(0.5)
#: A number with more bits before or after its point is never written out.
MAX_BITS = 30_000
_TINY = arb(2) ** -20
_EVERYWHERE = ("exp", "sin", "cos", "atan", "sinh", "cosh", "tanh", "asinh", "erf", "erfc")
_ARITHMETIC: dict[str, Callable[..., arb]] = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
#: The cost of a function in steps. A step is about one multiplication.
_STEPS = {"zeta": 250, "lambertw": 15, "binomial": 25, "pow": 3, "log": 2}
_STEPS |= dict.fromkeys(("erf", "erfc", "gamma", "factorial", "loggamma", "digamma"), 10)


class Undefined(Exception):
    """The term has no value at the point."""


class Unsure(Exception):
    """More precision is needed."""


class TooHard(Exception):
    """No precision would help."""


def magnitude(x: arb) -> int:
    """About log2|x|; 0 for 0."""
    mantissa, exponent = x.mid().man_exp()
    return int(mantissa.bit_length() + exponent)


def fraction(x: arb | fmpq) -> Fraction:
    """A ball's midpoint, or a rational, as a Fraction."""
    if isinstance(x, arb):
        if not x.is_finite() or abs(magnitude(x)) > MAX_BITS:
            raise TooHard
        x = x.mid().fmpq()
    return Fraction(int(x.p), int(x.q))


def rational(x: Fraction | int) -> fmpq:
    return fmpq(x.numerator, x.denominator)


class Evaluator:
    """Compiles terms, and counts the work done with them in `steps`."""

    def __init__(self) -> None:
        from .long_sums import Sums

        self.steps = 0.0
        self.bits, self.weight = 64, 1.0
        #: Whether a ball around 0 is now taken for a tie, and whether that has happened.
        self.snapping = self.tied = False
        #: Whether a value was only estimated, so that more precision will not help.
        self.rough = False
        self.sums = Sums(self)
        self._compiled: dict[Term, tuple[Function, int]] = {}

    def use(self, bits: int, snapping: bool) -> None:
        ctx.prec = self.bits = bits
        self.weight = 1 + (bits / 700) ** 1.5
        self.snapping, self.tied, self.rough = snapping, False, False

    def value(self, term: Term, point: Point) -> arb:
        function, cost = self._compiled.get(term) or self.compile(term)
        self.steps += (cost + 2) * self.weight
        return function(point)

    def sign(self, x: arb) -> int:
        if x > ZERO:
            return 1
        if x < ZERO:
            return -1
        if not x.is_zero():
            self._tie(x.is_finite())
        return 0

    def whole(self, x: arb) -> arb | None:
        """The integer that x is, if it is one."""
        if x.is_integer():
            return x
        if not x.contains_integer():
            return None
        self._tie(x.rad() < _TINY)
        return (x.mid() + HALF).floor()

    def _tie(self, plausible: bool) -> None:
        if self.rough:
            raise TooHard
        if not (self.snapping and plausible):
            raise Unsure
        self.tied = True

    def compile(self, term: Term) -> tuple[Function, int]:
        """The term as a function, and the steps that a call takes."""
        if term not in self._compiled:
            function, cost = self._build(term)
            self._compiled[term] = (function, cost) if term.variables else (self._remembered(function, cost), 1)
        return self._compiled[term]

    def _remembered(self, function: Function, cost: int) -> Function:
        values: dict[int, arb] = {}

        def constant(point: Point) -> arb:
            if self.bits in values:
                return values[self.bits]
            self.steps += cost * self.weight
            tied_before, self.tied = self.tied, False
            value = function(point)
            if not self.tied and not self.rough:
                values[self.bits] = value
            self.tied |= tied_before
            return value

        return constant

    def _build(self, term: Term) -> tuple[Function, int]:
        if term.op == "var":
            return operator.itemgetter(term.name), 0
        if term.op == "num":
            number = rational(term.value)
            return lambda point: +arb(number), 1
        if term.op == "const":
            return lambda point: {PI: arb.pi, E: arb.const_e}.get(term, arb.pos_inf)(), 1
        if term.op in BINDERS:
            return lambda point: self.sums.value(term, point), 10
        parts, costs = zip(*map(self.compile, term.args), strict=True)
        cost = sum(costs) + _STEPS.get(term.op, 1)
        op = "square" if term.op == "pow" and term.args[1] is num(2) else term.op
        action = getattr(arb, op) if op in _EVERYWHERE else _ARITHMETIC.get(op) or getattr(self, f"_{op}")
        first, last = parts[0], parts[-1]
        if len(parts) == 1:
            return lambda point: action(first(point)), cost
        if len(parts) == 2:
            return lambda point: action(first(point), last(point)), cost
        return lambda point: action(*(part(point) for part in parts)), cost

    _neg, _abs = staticmethod(operator.neg), staticmethod(abs)

    def _square(self, x: arb, two: arb) -> arb:
        return x * x

    def _min(self, *values: arb) -> arb:
        return -self._max(*(-value for value in values))

    def _max(self, *values: arb) -> arb:
        return reduce(lambda a, b: a if a > b else b if b > a else a.max(b), values)

    def _div(self, a: arb, b: arb) -> arb:
        if not self.sign(b):
            raise Undefined
        return a / b

    def _pow(self, base: arb, exponent: arb) -> arb:
        side = self.sign(base)
        if side > 0:
            return base**exponent
        if side == 0:
            side = self.sign(exponent)
            if side < 0:
                raise Undefined
            return ZERO if side else ONE
        power = self.whole(exponent)
        if power is None:
            raise Undefined
        return (-base) ** power * (1 if (power * HALF).is_integer() else -1)

    def _log(self, x: arb, base: arb | None = None) -> arb:
        if self.sign(x) <= 0:
            raise Undefined
        return x.log() if base is None else self._div(x.log(), self._log(base))

    def _log2(self, x: arb) -> arb:
        return self._log(x) / arb.const_log2()

    def _log10(self, x: arb) -> arb:
        return self._log(x) / arb.const_log10()

    def _inside(self, margin: arb) -> bool:
        """Whether an argument is strictly inside a closed domain, rather than on its edge."""
        side = self.sign(margin)
        if side < 0:
            raise Undefined
        return side > 0

    def _sqrt(self, x: arb) -> arb:
        return x.sqrt() if self._inside(x) else ZERO

    def _floor(self, x: arb) -> arb:
        integer = self.whole(x)
        return x.floor() if integer is None else integer

    def _ceil(self, x: arb) -> arb:
        return -self._floor(-x)

    def _tan(self, x: arb) -> arb:
        if not x.rad() < _TINY:
            raise Unsure
        return self._div(*x.sin_cos())

    def _asin(self, x: arb) -> arb:
        return x.asin() if self._inside(ONE - abs(x)) else x.sgn().asin()

    def _acos(self, x: arb) -> arb:
        return x.acos() if self._inside(ONE - abs(x)) else x.sgn().acos()

    def _acosh(self, x: arb) -> arb:
        return x.acosh() if self._inside(x - ONE) else ZERO

    def _atanh(self, x: arb) -> arb:
        if self.sign(ONE - abs(x)) <= 0:
            raise Undefined
        return x.atanh()

    def _lambertw(self, x: arb) -> arb:
        return x.lambertw() if self._inside(x + (-ONE).exp()) else -ONE

    def _is_pole(self, x: arb) -> bool:
        return not x > ZERO and self.whole(x) is not None and x < HALF

    def _off_poles(self, x: arb) -> arb:
        if self._is_pole(x):
            raise Undefined
        return x

    def _gamma(self, x: arb) -> arb:
        return self._off_poles(x).gamma()

    def _factorial(self, x: arb) -> arb:
        return self._gamma(x + ONE)

    def _digamma(self, x: arb) -> arb:
        return self._off_poles(x).digamma()

    def _loggamma(self, x: arb) -> arb:
        if self.sign(x) <= 0:
            raise Undefined
        return x.lgamma()

    def _zeta(self, s: arb) -> arb:
        if not self.sign(s - ONE):
            raise Undefined
        if self.bits > 1024 and not s > self.bits // 8:  # Only for large s does the series converge fast enough.
            raise TooHard
        return s.zeta()

    def _binomial(self, n: arb, k: arb) -> arb:
        if self._is_pole(n + ONE):
            raise TooHard  # Conventions differ here, so the search stays away.
        if self._is_pole(k + ONE) or self._is_pole(n - k + ONE):
            return ZERO
        return (n + ONE).gamma() * (k + ONE).rgamma() * (n - k + ONE).rgamma()
