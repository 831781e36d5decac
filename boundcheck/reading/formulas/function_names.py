"""The one table of functions: every spelling, and the term that it stands for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from ...terms import FUNCTIONS, Term, apply, fresh_name, function, num, var

exp, log, sqrt = function("exp"), function("log"), function("sqrt")


@dataclass(frozen=True)
class Function:
    build: Callable[..., Term]
    least: int = 1
    most: int = 1


def _harmonic(n: Term) -> Term:
    index = var(fresh_name("k", n.variables))
    return apply("sum", 1 / index, index, 1, n)


TABLE: dict[str, Function] = {name: Function(function(name), *counts) for name, counts in FUNCTIONS.items()} | {
    "ln": Function(log),
    "Log": Function(lambda *args: log(*reversed(args)), 1, 2),  # Mathematica puts the base first
    "log1p": Function(lambda x: log(1 + x)),
    "expm1": Function(lambda x: exp(x) - 1),
    "exp2": Function(lambda x: 2**x),
    "logaddexp": Function(lambda x, y: log(exp(x) + exp(y)), 2, 2),
    "softplus": Function(lambda x: log(1 + exp(x))),
    "sigmoid": Function(lambda x: 1 / (1 + exp(-x))),
    "logit": Function(lambda p: log(p / (1 - p))),
    "relu": Function(lambda x: apply("max", x, 0)),
    "clip": Function(lambda x, low, high: apply("min", apply("max", x, low), high), 3, 3),
    "pow": Function(lambda x, y: x**y, 2, 2),
    "square": Function(lambda x: x**2),
    "cbrt": Function(lambda x: x ** num(Fraction(1, 3))),
    "fourth root": Function(lambda x: x ** num(Fraction(1, 4))),
    "root": Function(lambda x, n: x ** (1 / n), 2, 2),
    "hypot": Function(lambda x, y: sqrt(x**2 + y**2), 2, 2),
    "Rational": Function(lambda x, y=None: x if y is None else x / y, 1, 2),
    "perm": Function(lambda n, k: apply("binomial", n, k) * apply("factorial", k), 2, 2),
    "harmonic": Function(_harmonic),
    "sec": Function(lambda x: 1 / apply("cos", x)),
    "csc": Function(lambda x: 1 / apply("sin", x)),
    "cot": Function(lambda x: apply("cos", x) / apply("sin", x)),
    "sech": Function(lambda x: 1 / apply("cosh", x)),
    "csch": Function(lambda x: 1 / apply("sinh", x)),
    "coth": Function(lambda x: apply("cosh", x) / apply("sinh", x)),
}
_CIRCULAR = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_CAPITALISED = "exp sqrt abs min max floor erf erfc gamma zeta factorial binomial log2 log10 sec csc cot sech csch coth sum"
_SYNONYMS = {
    "abs": "fabs absolute RealAbs",
    "ceil": "ceiling Ceiling",
    "max": "maximum fmax",
    "min": "minimum fmin",
    "binomial": "comb binom nchoosek",
    "loggamma": "lgamma gammaln LogGamma",
    "digamma": "PolyGamma",
    "lambertw": "LambertW ProductLog",
    "pow": "power Pow Power float_power",
    "sigmoid": "expit LogisticSigmoid",
    "cbrt": "CubeRoot",
    "Rational": "Fraction Integer",
    "harmonic": "HarmonicNumber",
    "prod": "Product product",
    "sum": "fsum summation",
}
#: Each spelling's name in TABLE.
SPELLINGS = {name: name for name in TABLE}
SPELLINGS |= {name.title(): name for name in (*_CAPITALISED.split(), *_CIRCULAR)}
SPELLINGS |= {spelling: f"a{name}" for name in _CIRCULAR for spelling in (f"arc{name}", f"ar{name}", f"Arc{name.title()}")}
SPELLINGS |= {spelling: name for name, spellings in _SYNONYMS.items() for spelling in spellings.split()}

LOGARITHMS = ("log", "ln", "log2", "log10")
ROOTS = ("sqrt", "cbrt", "fourth root")
#: These are functions even with no bracket after them, as in `ln x`. Any other name is then a variable.
UNBRACKETED = {*LOGARITHMS, *_CIRCULAR, "exp", "sqrt", "erf", "erfc", "sec", "csc", "cot", "sech", "coth"}
UNBRACKETED |= {f"{prefix}{name}" for name in _CIRCULAR for prefix in ("a", "ar", "arc")}

RELATION_CALLS = {"Eq": "==", "Ne": "!=", "Le": "<=", "Lt": "<", "Ge": ">=", "Gt": ">", "Equal": "==", "Unequal": "!="}
RELATION_CALLS |= {"LessEqual": "<=", "Less": "<", "GreaterEqual": ">=", "Greater": ">"}
INTERVAL_CALLS = {"Interval": "[]", "Interval.open": "()", "Interval.Lopen": "(]", "Interval.Ropen": "[)"}
MEMBERSHIP_CALLS = ("Element", "Contains", "isinstance")
#: Calls that make conditions or sets rather than numbers.
STRUCTURES = {*RELATION_CALLS, *INTERVAL_CALLS, *MEMBERSHIP_CALLS, "And", "range"}
