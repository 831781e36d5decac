"""One record for each function of real numbers: its value on a ball, its inverse and its cost. Nothing here is trusted."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flint import arb

from ..terms import ONE, PI, ZERO, Term, apply, function, num, var
from .balls import HALF, NAN, NARROW, NIL, UNIT, Judge, TooHard, Undefined, Unsure

#: Solutions that recur, as those of sin(x) = 0 do, hold this variable, which stands for any integer.
TURN = var("_k")
exp, log = function("exp"), function("log")


class Numeric(NamedTuple):
    #: A ball that holds the value. It is not finite where there is none, or where Arb cannot tell.
    on_ball: Callable[..., arb]
    #: Given a Judge and the arguments, where that ball is not finite: the value on the domain's edge, or Undefined.
    judged: Callable[..., arb] | None = None
    #: Given y, and for a function of several arguments the position of one and the others: its values at which y is taken.
    inverse: Callable[..., list[Term]] | None = None
    #: A step is about one multiplication.
    steps: int = 1
    #: Ask `judged` even where the ball would be finite, since the function jumps or is costly.
    always_judged: bool = False


def _power(base: arb, exponent: arb) -> arb:
    if base > NIL:
        return base**exponent
    if base.is_zero():
        return NIL if exponent > NIL else UNIT if exponent.is_zero() else NAN
    if not (base.is_finite() and exponent.is_integer() and abs(exponent) < 1e9):
        return NAN
    # Arb has no power of a ball around 0.
    n = int(exponent.unique_fmpz())
    return math.prod([base] * n, start=UNIT) if 0 <= n <= 8 else base**n


def _judged_power(judge: Judge, base: arb, exponent: arb) -> arb:
    side = judge.sign(base)
    if side > 0:
        return base**exponent
    if side == 0:
        side = judge.sign(exponent)
        if side < 0:
            raise Undefined
        return NIL if side else UNIT
    power = judge.whole(exponent)
    if power is None:
        raise Undefined
    return (-base) ** power * (1 if (power * HALF).is_integer() else -1)


def _largest(*values: arb) -> arb:
    return reduce(lambda a, b: a if a > b else b if b > a else a.max(b), values)


def _quotient(judge: Judge, a: arb, b: arb) -> arb:
    if not judge.sign(b):
        raise Undefined
    return a / b


def _logarithm(judge: Judge, x: arb, base: arb | None = None) -> arb:
    if judge.sign(x) <= 0:
        raise Undefined
    return x.log() if base is None else _quotient(judge, x.log(), _logarithm(judge, base))


def _within(
    on_ball: Callable[[arb], arb],
    margin: Callable[[arb], arb],
    on_edge: Callable[[arb], arb] | None,
    inverse: Callable[[Term], list[Term]] | None = None,
    steps: int = 1,
) -> Numeric:
    """A function that is defined where its margin is positive, and on the edge if it has a value there."""

    def judged(judge: Judge, x: arb) -> arb:
        side = judge.sign(margin(x))
        if side > 0:
            return on_ball(x)
        if side < 0 or on_edge is None:
            raise Undefined
        return on_edge(x)

    return Numeric(on_ball, judged, inverse, steps)


def _floor(judge: Judge, x: arb) -> arb:
    integer = judge.whole(x)
    return x.floor() if integer is None else integer


def _tangent(judge: Judge, x: arb) -> arb:
    if not x.rad() < NARROW:
        raise Unsure
    return _quotient(judge, *x.sin_cos())


def _is_pole(judge: Judge, x: arb) -> bool:
    return not x > NIL and judge.whole(x) is not None and x < HALF


def _with_poles(on_ball: Callable[[arb], arb], shift: int = 0) -> Numeric:
    def judged(judge: Judge, x: arb) -> arb:
        if _is_pole(judge, x + shift):
            raise Undefined
        return on_ball(x)

    return Numeric(on_ball, judged, steps=10)


def _zeta(judge: Judge, s: arb) -> arb:
    if not judge.sign(s - UNIT):
        raise Undefined
    if judge.bits > 1024 and not s > judge.bits // 8:  # Only for large s does the series converge fast enough.
        raise TooHard
    return s.zeta()


def _binomial(n: arb, k: arb) -> arb:
    return (n + UNIT).gamma() * (k + UNIT).rgamma() * (n - k + UNIT).rgamma()


def _judged_binomial(judge: Judge, n: arb, k: arb) -> arb:
    if _is_pole(judge, n + UNIT):
        raise TooHard  # Conventions differ here, so the search stays away.
    return NIL if _is_pole(judge, k + UNIT) or _is_pole(judge, n - k + UNIT) else _binomial(n, k)


def roots_of(y: Term, degree: Term) -> list[Term]:
    if y is ZERO:
        return [ZERO]
    if degree.op != "num" or degree.value.denominator != 1:
        return [y ** (1 / degree)]
    return [y ** (1 / degree), -((-y if degree.value % 2 else y) ** (1 / degree))]


def _angles(op: str, y: Term) -> list[Term]:
    if op == "tan":
        return [(PI * y / 4 if y in (ONE, num(-1)) else apply("atan", y)) + PI * TURN]
    sixths = {0: 0, Fraction(1, 2): 1, 1: 3}.get(abs(y.value)) if y.op == "num" else None
    if sixths is None:
        angle = apply(f"a{op}", y)
        return [angle + 2 * PI * TURN, (PI - angle if op == "sin" else -angle) + 2 * PI * TURN]
    share = Fraction(sixths if y.value > 0 else -sixths, 6)
    shares = (share, 1 - share) if op == "sin" else (Fraction(1, 2) - share, share - Fraction(1, 2))
    return [(share + 2 * TURN) * PI for share in shares]


def _undo_quotient(y: Term, position: int, other: Term) -> list[Term]:
    if position == 0:
        return [y * other]
    return [] if y is ZERO else [other / y]


def _undo_power(y: Term, position: int, other: Term) -> list[Term]:
    if position == 0:
        return roots_of(y, other)
    return [] if y is ZERO else [log(y) / log(other)]


def _undo_logarithm(y: Term, position: int = 0, other: Term | None = None) -> list[Term]:
    if other is None:
        return [exp(y)]
    return [other ** (1 / y) if position else other**y]


def _by(name: str) -> Callable[[Term], list[Term]]:
    return lambda y: [apply(name, y)]


def _from_one(x: arb) -> arb:
    return UNIT - abs(x)


NUMERICS: dict[str, Numeric] = {
    "add": Numeric(operator.add, inverse=lambda y, position, other: [y - other]),
    "sub": Numeric(operator.sub, inverse=lambda y, position, other: [other - y if position else y + other]),
    "mul": Numeric(operator.mul, inverse=lambda y, position, other: [y / other]),
    "div": Numeric(operator.truediv, _quotient, _undo_quotient),
    "neg": Numeric(operator.neg, inverse=_by("neg")),
    "pow": Numeric(_power, _judged_power, _undo_power, steps=3),
    "sqrt": _within(arb.sqrt, lambda x: x, lambda x: NIL, lambda y: [y**2]),
    "exp": Numeric(arb.exp, inverse=_by("log")),
    "log": Numeric(lambda x, base=None: x.log() if base is None else x.log() / base.log(), _logarithm, _undo_logarithm, steps=2),
    "log2": _within(lambda x: x.log_base(2), lambda x: x, None, lambda y: [2**y]),
    "log10": _within(lambda x: x.log_base(10), lambda x: x, None, lambda y: [10**y]),
    "abs": Numeric(abs, inverse=lambda y: [y, -y]),
    "sgn": Numeric(lambda x: x.sgn() if x.is_finite() else NAN),
    "min": Numeric(lambda *xs: -_largest(*(-x for x in xs)), inverse=lambda y, *_: [y]),
    "max": Numeric(_largest, inverse=lambda y, *_: [y]),
    "floor": Numeric(arb.floor, _floor, lambda y: [y, y + 1], always_judged=True),
    "ceil": Numeric(arb.ceil, lambda judge, x: -_floor(judge, -x), lambda y: [y, y - 1], always_judged=True),
    "sin": Numeric(arb.sin, inverse=lambda y: _angles("sin", y)),
    "cos": Numeric(arb.cos, inverse=lambda y: _angles("cos", y)),
    "tan": Numeric(arb.tan, _tangent, lambda y: _angles("tan", y), always_judged=True),
    "asin": _within(arb.asin, _from_one, lambda x: x.sgn().asin(), _by("sin")),
    "acos": _within(arb.acos, _from_one, lambda x: x.sgn().acos(), _by("cos")),
    "atan": Numeric(arb.atan, inverse=_by("tan")),
    "sinh": Numeric(arb.sinh, inverse=_by("asinh")),
    "cosh": Numeric(arb.cosh, inverse=lambda y: [apply("acosh", y), -apply("acosh", y)]),
    "tanh": Numeric(arb.tanh, inverse=_by("atanh")),
    "asinh": Numeric(arb.asinh, inverse=_by("sinh")),
    "acosh": _within(arb.acosh, lambda x: x - UNIT, lambda x: NIL, _by("cosh")),
    "atanh": _within(arb.atanh, _from_one, None, _by("tanh")),
    "erf": Numeric(arb.erf, inverse=lambda y: [ZERO] if y is ZERO else [], steps=10),
    "erfc": Numeric(arb.erfc, steps=10),
    "gamma": _with_poles(arb.gamma),
    "factorial": _with_poles(lambda x: (x + UNIT).gamma(), shift=1),
    "digamma": _with_poles(arb.digamma),
    "loggamma": _within(arb.lgamma, lambda x: x, None, steps=10),
    "zeta": Numeric(arb.zeta, _zeta, steps=250, always_judged=True),
    "lambertw": _within(arb.lambertw, lambda x: x + (-UNIT).exp(), lambda x: -UNIT, lambda y: [y * exp(y)], steps=15),
    "binomial": Numeric(_binomial, _judged_binomial, steps=25, always_judged=True),
}
