"""What a term means at a point, by fractions and mpmath. It shares no code with the kernel, and says when it cannot tell."""

import math
import operator
from fractions import Fraction

import mpmath

from boundcheck.terms import OO, PI

mp = mpmath.mp.clone()
mp.dps = 110
#: Inexact values nearer than this, in proportion to their size, may be equal.
TIE = mp.mpf(10) ** -40
#: Inexact values stay between 1/VAST and VAST in size, so that cancellation leaves enough digits.
VAST = mp.mpf(10) ** 30
ZERO, ONE = Fraction(0), Fraction(1)


class Undefined(Exception):
    """The term has no value."""


class Unsure(Exception):
    """Rounding might decide."""


def real(x):
    return mp.mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else x


def compare(a, b=ZERO):
    if not (isinstance(a, Fraction) and isinstance(b, Fraction)):
        a, b = real(a), real(b)
        if abs(a - b) <= TIE * max(1, abs(a), abs(b)):
            raise Unsure
    return (a > b) - (a < b)


def close(a, b, tolerance=TIE):
    return abs(real(a) - real(b)) <= tolerance * max(1, abs(real(a)), abs(real(b)))


def need(condition):
    if not condition:
        raise Undefined


def floor(x):
    if isinstance(x, Fraction):
        return Fraction(math.floor(x))
    compare(x, mp.nint(x))
    return Fraction(int(mp.floor(x)))


def is_whole(x):
    return floor(x) == x if isinstance(x, Fraction) else floor(x) is None


def _arithmetic(operation):
    return lambda a, b: operation(a, b) if isinstance(a, Fraction) and isinstance(b, Fraction) else operation(real(a), real(b))


add, subtract = _arithmetic(operator.add), _arithmetic(operator.sub)


def multiply(a, b):
    return ZERO if any(isinstance(x, Fraction) and not x for x in (a, b)) else _arithmetic(operator.mul)(a, b)


def divide(a, b):
    need(compare(b))
    return multiply(a, 1 / b)


def power(a, b):
    if compare(a) == 0:
        need(compare(b) >= 0)
        return Fraction(compare(b) == 0)
    need(a > 0 or is_whole(b))
    if abs(real(b) * mp.log(abs(real(a)))) > 300 or abs(real(b)) > 1000:
        raise Unsure
    if isinstance(b, Fraction) and b.denominator == 1:
        return a ** int(b) if b else ONE
    near = real(a) ** real(b)
    if isinstance(a, Fraction) and isinstance(b, Fraction) and b.denominator < 10:
        root = Fraction(*(int(mp.nint(mp.root(part, b.denominator))) for part in a.as_integer_ratio()))
        return root**b.numerator if root**b.denominator == a else near
    return ONE if isinstance(a, Fraction) and a == 1 else near


def _smooth(function, inside=lambda x: True, exact=None, largest=1e25):
    def evaluate(x):
        need(inside(x))
        if isinstance(x, Fraction) and x in (exact or {}):
            return Fraction(exact[x])
        if abs(real(x)) > largest:
            raise Unsure
        try:
            return mp.re(function(real(x)))
        except ValueError:
            raise Unsure from None  # Rounding has moved x onto a pole.

    return evaluate


def _off_poles(x):
    return compare(x) > 0 or not is_whole(x)


_log = _smooth(mp.log, lambda x: compare(x) > 0, {1: 0})
_gamma = _smooth(mp.gamma, _off_poles, {n: math.factorial(n - 1) for n in range(1, 60)}, 100)


def binomial(n, k):
    if is_whole(n) and is_whole(k) and 0 <= n < 1000:
        return Fraction(math.comb(int(n), int(k)) if k >= 0 else 0)
    try:
        return divide(_gamma(add(n, ONE)), multiply(_gamma(add(k, ONE)), _gamma(add(subtract(n, k), ONE))))
    except Undefined:
        raise Unsure from None  # Conventions differ at the poles, and the kernel claims nothing there.


def _extreme(direction):
    def pick(*values):
        best = values[0]
        for other in values[1:]:
            best = other if direction * compare(other, best) > 0 else best
        return best

    return pick


def _sgn(x):
    if not compare(x):
        raise Unsure
    return Fraction(compare(x))


# fmt: off
FUNCTIONS = {
    "add": add, "sub": subtract, "mul": multiply, "div": divide, "pow": power, "neg": operator.neg, "abs": abs, "sgn": _sgn,
    "min": _extreme(-1), "max": _extreme(1), "floor": floor, "ceil": lambda x: -floor(-x), "binomial": binomial,
    "exp": _smooth(mp.exp, exact={0: 1}, largest=300), "sqrt": lambda x: power(x, Fraction(1, 2)),
    "log": lambda x, base=None: _log(x) if base is None else divide(_log(x), _log(base)),
    "log2": lambda x: divide(_log(x), mp.log(2)), "log10": lambda x: divide(_log(x), mp.log(10)),
    "sin": _smooth(mp.sin, exact={0: 0}), "cos": _smooth(mp.cos, exact={0: 1}),
    "tan": _smooth(mp.tan, lambda x: compare(mp.cos(real(x))), {0: 0}), "atan": _smooth(mp.atan, exact={0: 0}),
    "asin": _smooth(mp.asin, lambda x: compare(abs(x), ONE) <= 0, {0: 0}),
    "acos": _smooth(mp.acos, lambda x: compare(abs(x), ONE) <= 0, {1: 0}),
    "sinh": _smooth(mp.sinh, exact={0: 0}, largest=300), "cosh": _smooth(mp.cosh, exact={0: 1}, largest=300),
    "tanh": _smooth(mp.tanh, exact={0: 0}), "asinh": _smooth(mp.asinh, exact={0: 0}),
    "acosh": _smooth(mp.acosh, lambda x: compare(x, ONE) >= 0, {1: 0}),
    "atanh": _smooth(mp.atanh, lambda x: compare(abs(x), ONE) < 0, {0: 0}),
    "erf": _smooth(mp.erf, exact={0: 0}), "erfc": _smooth(mp.erfc, exact={0: 1}, largest=1e6),
    "gamma": _gamma, "factorial": lambda x: _gamma(add(x, ONE)),
    "loggamma": _smooth(mp.loggamma, lambda x: compare(x) > 0, {1: 0, 2: 0}), "digamma": _smooth(mp.digamma, _off_poles),
    "zeta": _smooth(mp.zeta, lambda x: compare(x, ONE), {0: Fraction(-1, 2), -2: 0}, 1000),
    "lambertw": _smooth(mp.lambertw, lambda x: compare(x, -mp.exp(-1)) >= 0, {0: 0}),
}
RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}
# fmt: on


def _fold(term, point):
    body, index, first, last = term.args
    if last is OO:
        raise Unsure
    first, last = value(first, point), value(last, point)
    need(is_whole(first) and is_whole(last))
    if last - first > 100:
        raise Unsure
    total = Fraction(term.op == "prod")
    for i in range(int(first), int(last) + 1):
        total = _tame((add if term.op == "sum" else multiply)(total, value(body, {**point, index.name: Fraction(i)})))
    return total


def _tame(x):
    if isinstance(x, Fraction) and x.numerator.bit_length() + x.denominator.bit_length() > 4000:
        x = real(x)
    if not isinstance(x, Fraction) and not 1 / VAST < abs(x) < VAST:
        raise Unsure
    return x


def value(term, point):
    """A Fraction where the value is known exactly, else an mpf. Raises Undefined or Unsure."""
    if term.op == "num":
        return term.value
    if term.op == "var":
        return point[term.name]
    if term.op == "const":
        return +mp.pi if term is PI else +mp.e
    if term.op in ("sum", "prod"):
        return _fold(term, point)
    if term.op == "integral":
        raise Unsure
    return _tame(FUNCTIONS[term.op](*(value(argument, point) for argument in term.args)))


def state(relation, point):
    """One of "true", "false", "undefined" and "unsure"."""
    try:
        order = compare(value(relation.left, point), value(relation.right, point))
    except Undefined:
        return "undefined"
    except Unsure:
        return "unsure"
    return "true" if RELATIONS[relation.op](order, 0) else "false"


def inside(conditions, integers, point):
    """Whether the point is certainly in the domain."""
    return all(point[name].denominator == 1 for name in integers) and all(state(c, point) == "true" for c in conditions)


def fails(relation, point):
    return state(relation, point) in ("false", "undefined")


def holds_value(span, x):
    """Whether one of the kernel's intervals holds x, up to the oracle's rounding."""
    lo, hi = (
        mp.ldexp(*map(int, end.man_exp())) if end.is_finite() else mp.inf if end > 0 else -mp.inf for end in (span.lo, span.hi)
    )
    slack = abs(real(x)) * mp.mpf(10) ** -105 if isinstance(x, Fraction) else TIE * max(1, abs(x))
    return lo - slack <= real(x) <= hi + slack


def sign_bit(x):
    """x's sign, as the kernel writes sets of signs."""
    return {-1: 1, 0: 2, 1: 4}[compare(x)]
