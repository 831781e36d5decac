"""One record for each function of the language. tests/kernel/test_atoms.py checks every field against mpmath."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from flint import arb

from ...terms import ONE, PI, ZERO, E, Relation, Term, function, num
from . import nonmonotone
from .interval import HALF_LINE, INFINITY, NIL, UNIT, WHOLE, Interval, down, precision, up
from .nonmonotone import FROM_ONE, SIGNED_UNIT

exp, log, sqrt, absolute, floor, ceil = map(function, ("exp", "log", "sqrt", "abs", "floor", "ceil"))
sin, cos, asin, atan, sinh, cosh, tanh = map(function, ("sin", "cos", "asin", "atan", "sinh", "cosh", "tanh"))
erf, erfc, gamma, digamma, zeta, lambertw = map(function, ("erf", "erfc", "gamma", "digamma", "zeta", "lambertw"))
binomial, minimum, maximum, sgn = map(function, ("binomial", "min", "max", "sgn"))
HALF = num(Fraction(1, 2))
LARGEST_FACTORIAL = 3000
Conditions = Sequence[Relation]
with precision():
    _WITHIN_RIGHT_ANGLE, _UP_TO_PI = Interval(down(-arb.pi() / 2), up(arb.pi() / 2)), Interval(NIL, up(arb.pi()))


@dataclass(frozen=True)
class Atom:
    """A real function, continuous on its domain unless it has no `derivative` (or is a power, at 0^0)."""

    #: Holds every value taken on the given intervals.
    enclose: Callable[..., Interval]
    #: Alternatives, each a list of conditions. The function is defined exactly where one of them holds.
    domain: Callable[..., Sequence[Conditions]] | None = None
    #: False if `domain` may leave out points that have a value; no point is then called undefined.
    domain_is_exact: bool = True
    #: The partial derivatives. Wherever these terms are defined, the function has them.
    derivative: Callable[..., Sequence[Term] | None] | None = None
    #: A term with the same sign.
    sign: Callable[..., Term] | None = None
    #: Conditions under which the value is positive.
    positive: Callable[..., Conditions] | None = None
    #: 1 if strictly increasing on the whole domain, -1 if strictly decreasing.
    monotone: int = 0
    #: Pairs (conditions, equal term), by which the normal form removes the function.
    laws: Callable[..., Sequence[tuple[Conditions, Term]]] | None = None
    #: The exact value at a rational point, where one is known.
    value: Callable[[Fraction], Term | None] | None = None
    #: f(-x), given x.
    reflect: Callable[[Term], Term] | None = None
    #: A step, with f(x + step) and f(x - step), given x. Each holds where both of its sides are defined.
    shift: tuple[Term, Callable[[Term], Term], Callable[[Term], Term]] | None = None
    #: (period, gain): f(x + k*period) = f(x) + k*gain for integers k.
    period: tuple[Term, int] | None = None
    #: For a function with integer values: the conditions, given x and an integer k, under which f(x) = k.
    rounds: Callable[[Term, Term], Conditions] | None = None
    #: direction -> (c, n): f(x) = c + O(|x|^-n) as x tends to direction*oo.
    limits: Mapping[int, tuple[Term, int]] = field(default_factory=dict)


def is_integer(x: Term) -> Relation:
    return floor(x).eq(x)


def _rising(at: Callable[[arb], arb], values: Interval = WHOLE, domain: Interval | None = None) -> Callable[[Interval], Interval]:
    return lambda x: x.rising(at, values, domain)


def _means(definition: Callable[..., Term]) -> Callable[..., Sequence[tuple[Conditions, Term]]]:
    return lambda *args: [((), definition(*args))]


def _power_domain(base: Term, exponent: Term) -> Sequence[Conditions]:
    if exponent.op == "num" and exponent.value.denominator == 1:
        return [[] if exponent.value >= 0 else [base.ne(0)]]
    if exponent.op == "num":
        return [[base >= 0 if exponent.value > 0 else base > 0]]
    whole = is_integer(exponent)
    return [[base > 0], [base >= 0, exponent >= 0], [whole, exponent >= 0], [whole, base.ne(0)]]


def _power_derivative(base: Term, exponent: Term) -> Sequence[Term]:
    lowered = num(exponent.value - 1) if exponent.op == "num" else exponent - 1
    return exponent * (base if lowered is ONE else base**lowered), base**exponent * log(base)


def _no_pole(x: Term) -> Sequence[Conditions]:
    return [[x > 0], [floor(x).ne(x)]]


def _gamma_value(x: Fraction) -> Term | None:
    if x.denominator == 1 and 0 < x <= LARGEST_FACTORIAL:
        return num(math.factorial(x.numerator - 1))
    return sqrt(PI) if x == HALF.value else None


def _zeta_value(s: Fraction) -> Term | None:
    if s < 0 and s % 2 == 0:
        return ZERO
    return _table({0: -HALF, -1: num(Fraction(-1, 12)), 2: PI**2 / 6, 4: PI**4 / 90, 6: PI**6 / 945})(s)


def _binomial_domain(n: Term, k: Term) -> Sequence[Conditions]:
    return [
        [is_integer(n), is_integer(k), n >= 0],
        *([*a, *b, *c] for a in _no_pole(n + 1) for b in _no_pole(k + 1) for c in _no_pole(n - k + 1)),
    ]


def _binomial_laws(n: Term, k: Term) -> Sequence[tuple[Conditions, Term]]:
    counting = [is_integer(n), is_integer(k), n >= 0]
    laws = [([*counting, k < 0], ZERO), ([*counting, k > n], ZERO)]
    if k.op == "num" and k.value.denominator == 1 and 0 <= k.value <= 20:
        return [([], math.prod(((n - i) / (i + 1) for i in range(k.value.numerator)), start=ONE))]
    return [*laws, ([n > -1, k > -1, n - k > -1], gamma(n + 1) / (gamma(k + 1) * gamma(n - k + 1)))]


def _circle_laws(x: Term, which: int) -> Sequence[tuple[Conditions, Term]]:
    """The sine (0) or the cosine (1) of a well-known angle, or of an inverse function's value."""
    if x.op in ("asin", "atan"):
        y = x.args[0]
        values = (y, sqrt(1 - y**2)) if x.op == "asin" else (y / sqrt(1 + y**2), 1 / sqrt(1 + y**2))
        return [((), values[which])]
    known = {PI / 6: (HALF, sqrt(3) / 2), PI / 4: (sqrt(2) / 2, sqrt(2) / 2), PI / 3: (sqrt(3) / 2, HALF)}
    return [([x.eq(angle)], values[which]) for angle, values in known.items()]


def _extreme(name: str, direction: int) -> Atom:
    """max for direction 1, min for -1."""
    pick, apply = max if direction > 0 else min, function(name)

    def laws(a: Term, b: Term, *others: Term) -> Sequence[tuple[Conditions, Term]]:
        if others:
            return [((), apply(apply(a, b), *others))]
        decided = [([direction * (a - b) >= 0], a), ([direction * (a - b) <= 0], b)]
        is_in_order = str(a) <= str(b)
        return decided if is_in_order else [*decided, ((), apply(b, a))]

    return Atom(
        lambda *xs: Interval(pick(x.lo for x in xs), pick(x.hi for x in xs)),
        derivative=lambda a, b, *others: None if others else [(1 + side * direction * sgn(a - b)) / 2 for side in (1, -1)],
        laws=laws,
    )


def _logarithm(base: int) -> Atom:
    return Atom(
        _rising(lambda x: x.log_base(base), WHOLE, HALF_LINE), lambda x: [[x > 0]], derivative=lambda x: [1 / (x * log(base))],
        sign=lambda x: x - 1, monotone=1, laws=_means(lambda x: log(x) / log(base)),
    )  # fmt: skip


def _table(values: Mapping[Fraction | int, Term]) -> Callable[[Fraction], Term | None]:
    return values.get


# fmt: off
ATOMS: dict[str, Atom] = {
    "add": Atom(Interval.__add__, derivative=lambda a, b: [ONE, ONE]),
    "sub": Atom(Interval.__sub__, derivative=lambda a, b: [ONE, -ONE]),
    "neg": Atom(Interval.__neg__, derivative=lambda a: [-ONE]),
    "mul": Atom(Interval.__mul__, derivative=lambda a, b: [b, a]),
    "div": Atom(Interval.__truediv__, lambda a, b: [[b.ne(0)]], derivative=lambda a, b: [1 / b, -(a / b**2)]),
    "pow": Atom(Interval.__pow__, _power_domain, derivative=_power_derivative),
    "exp": Atom(Interval.exp, derivative=lambda x: [exp(x)], sign=lambda x: ONE, monotone=1),
    "log": Atom(lambda x, b=None: x.log() if b is None else x.log() / b.log(),
                lambda x, b=None: [[x > 0] if b is None else [x > 0, b > 0, b.ne(1)]],
                derivative=lambda x, b=None: [1 / x] if b is None else [1 / (x * log(b)), -(log(x) / (b * log(b) ** 2))],
                sign=lambda x, b=None: x - 1 if b is None else (x - 1) * (b - 1), monotone=1,
                laws=lambda x, b=None: [] if b is None else [((), log(x) / log(b))]),
    "log2": _logarithm(2),
    "log10": _logarithm(10),
    "sqrt": Atom(_rising(arb.sqrt, HALF_LINE, HALF_LINE), lambda x: [[x >= 0]], derivative=lambda x: [1 / (2 * sqrt(x))],
                 sign=lambda x: x, monotone=1, laws=_means(lambda x: x**HALF)),
    "abs": Atom(Interval.__abs__, derivative=lambda x: [sgn(x)], sign=lambda x: x**2),
    # Not in the language: the slope of abs, anywhere in [-1, 1] at 0. Its own derivative is defined only away from 0.
    "sgn": Atom(lambda x: Interval(UNIT if x.lo > NIL else arb(-1), arb(-1) if x.hi < NIL else UNIT),
                derivative=lambda x: [0 / x]),
    "min": _extreme("min", -1),
    "max": _extreme("max", 1),
    "floor": Atom(_rising(arb.floor), period=(ONE, 1), reflect=lambda x: -ceil(x), rounds=lambda x, k: [k <= x, x < k + 1]),
    "ceil": Atom(_rising(arb.ceil), period=(ONE, 1), reflect=lambda x: -floor(x), rounds=lambda x, k: [k - 1 < x, x <= k]),
    "sin": Atom(nonmonotone.wave(arb.sin, Fraction(1, 2)), derivative=lambda x: [cos(x)], value=_table({0: ZERO}),
                laws=lambda x: _circle_laws(x, 0),
                reflect=lambda x: -sin(x), shift=(PI / 2, cos, lambda x: -cos(x)), period=(2 * PI, 0),
                limits={1: (ZERO, 0), -1: (ZERO, 0)}),
    "cos": Atom(nonmonotone.wave(arb.cos, Fraction(0)), derivative=lambda x: [-sin(x)], value=_table({0: ONE}),
                laws=lambda x: _circle_laws(x, 1),
                reflect=cos, shift=(PI / 2, lambda x: -sin(x), sin), period=(2 * PI, 0), limits={1: (ZERO, 0), -1: (ZERO, 0)}),
    "tan": Atom(nonmonotone.tan, lambda x: [[cos(x).ne(0)]], derivative=lambda x: [1 / cos(x) ** 2],
                laws=_means(lambda x: sin(x) / cos(x))),
    "asin": Atom(_rising(arb.asin, _WITHIN_RIGHT_ANGLE, SIGNED_UNIT), lambda x: [[x >= -1, x <= 1]],
                 derivative=lambda x: [1 / sqrt(1 - x**2)], sign=lambda x: x, monotone=1, reflect=lambda x: -asin(x),
                 value=_table({0: ZERO, Fraction(1, 2): PI / 6, 1: PI / 2})),
    "acos": Atom(lambda x: nonmonotone.falling(x, arb.acos, _UP_TO_PI, SIGNED_UNIT), lambda x: [[x >= -1, x <= 1]],
                 derivative=lambda x: [-1 / sqrt(1 - x**2)], sign=lambda x: 1 - x, monotone=-1,
                 laws=_means(lambda x: PI / 2 - asin(x))),
    "atan": Atom(_rising(arb.atan, _WITHIN_RIGHT_ANGLE), derivative=lambda x: [1 / (1 + x**2)],
                 sign=lambda x: x, monotone=1, value=_table({0: ZERO, 1: PI / 4}), reflect=lambda x: -atan(x),
                 limits={1: (PI / 2, 1), -1: (-PI / 2, 1)}),
    "sinh": Atom(_rising(arb.sinh), derivative=lambda x: [cosh(x)], sign=lambda x: x, monotone=1,
                 laws=_means(lambda x: (exp(x) - exp(-x)) / 2)),
    "cosh": Atom(lambda x: abs(x).rising(arb.cosh, FROM_ONE), derivative=lambda x: [sinh(x)],
                 laws=_means(lambda x: (exp(x) + exp(-x)) / 2)),
    "tanh": Atom(_rising(arb.tanh, SIGNED_UNIT), derivative=lambda x: [1 / cosh(x) ** 2], sign=lambda x: x, monotone=1,
                 laws=_means(lambda x: (exp(2 * x) - 1) / (exp(2 * x) + 1)), limits={1: (ONE, 50), -1: (-ONE, 50)}),
    "asinh": Atom(_rising(arb.asinh), derivative=lambda x: [1 / sqrt(1 + x**2)], sign=lambda x: x, monotone=1,
                  laws=_means(lambda x: log(x + sqrt(x**2 + 1)))),
    "acosh": Atom(_rising(arb.acosh, HALF_LINE, FROM_ONE), lambda x: [[x >= 1]], derivative=lambda x: [1 / sqrt(x**2 - 1)],
                  sign=lambda x: x - 1, monotone=1, laws=_means(lambda x: log(x + sqrt(x**2 - 1)))),
    "atanh": Atom(_rising(arb.atanh, WHOLE, SIGNED_UNIT), lambda x: [[x > -1, x < 1]], derivative=lambda x: [1 / (1 - x**2)],
                  sign=lambda x: x, monotone=1, laws=_means(lambda x: log((1 + x) / (1 - x)) / 2)),
    "erf": Atom(_rising(arb.erf, SIGNED_UNIT), derivative=lambda x: [2 / sqrt(PI) * exp(-(x**2))], sign=lambda x: x, monotone=1,
                laws=_means(lambda x: 1 - erfc(x))),
    "erfc": Atom(lambda x: nonmonotone.falling(x, arb.erfc, Interval(NIL, arb(2))), sign=lambda x: ONE, monotone=-1,
                 derivative=lambda x: [-2 / sqrt(PI) * exp(-(x**2))], value=_table({0: ONE}), reflect=lambda x: 2 - erfc(x),
                 limits={1: (ZERO, 50), -1: (num(2), 50)}),
    "gamma": Atom(nonmonotone.gamma, _no_pole, derivative=lambda x: [gamma(x) * digamma(x)], value=_gamma_value,
                  positive=lambda x: [x > 0], shift=(ONE, lambda x: x * gamma(x), lambda x: gamma(x) / (x - 1))),
    "factorial": Atom(lambda x: nonmonotone.gamma(x + Interval(UNIT, UNIT)), lambda x: _no_pole(x + 1),
                      derivative=lambda x: [gamma(x + 1) * digamma(x + 1)], laws=_means(lambda x: gamma(x + 1))),
    "loggamma": Atom(nonmonotone.loggamma, lambda x: [[x > 0]], derivative=lambda x: [digamma(x)],
                     laws=_means(lambda x: log(gamma(x)))),
    "digamma": Atom(nonmonotone.digamma, _no_pole, shift=(ONE, lambda x: digamma(x) + 1 / x, lambda x: digamma(x) - 1 / (x - 1))),
    "zeta": Atom(nonmonotone.zeta, lambda s: [[s.ne(1)]], value=_zeta_value, positive=lambda s: [s > 1], limits={1: (ONE, 50)}),
    "lambertw": Atom(_rising(arb.lambertw, Interval(arb(-1), INFINITY)), lambda x: [[x >= -1 / E]],
                     derivative=lambda x: [1 / (x + exp(lambertw(x)))], sign=lambda x: x, monotone=1,
                     laws=lambda x: [([x.eq(0)], ZERO), ([x.eq(E)], ONE), ([x.eq(-1 / E)], -ONE)]),
    "binomial": Atom(nonmonotone.binomial, _binomial_domain, domain_is_exact=False, laws=_binomial_laws),
}
# fmt: on
