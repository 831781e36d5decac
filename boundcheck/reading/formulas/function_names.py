"""The one table of functions: every spelling, and the term that it stands for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from ...terms import SIGNATURES, fresh_name
from ..drafts import ONE, OO, Draft, draft, num, var


def function(name: str) -> Callable[..., Draft]:
    return lambda *arguments: draft(name, *arguments)


exp, log, sqrt = function("exp"), function("log"), function("sqrt")


@dataclass(frozen=True)
class Function:
    build: Callable[..., Draft]
    least: int = 1
    most: int = 1


def _harmonic(n: Draft) -> Draft:
    index = var(fresh_name("k", n.variables))
    return draft("sum", ONE / index, index, 1, n, name="harmonic")


def _covariance(x: Draft, y: Draft) -> Draft:
    mean = partial(draft, "mean", name="over")
    return mean((x - mean(x)) * (y - mean(y)))


#: Calls that make a condition on laws or on each index.
LAWS = ("independent", "all")
_CALLS = {name: each for name, each in SIGNATURES.items() if each.is_call and not each.spelt_as and name not in (*LAWS, "every")}
TABLE: dict[str, Function] = {name: Function(function(name), *each.arity) for name, each in _CALLS.items()} | {
    "ln": Function(log),
    "Log": Function(lambda *args: log(*reversed(args)), 1, 2),  # Mathematica puts the base first
    "log1p": Function(lambda x: log(ONE + x)),
    "expm1": Function(lambda x: exp(x) - 1),
    "exp2": Function(lambda x: num(2) ** x),
    "logaddexp": Function(lambda x, y: log(exp(x) + exp(y)), 2, 2),
    "softplus": Function(lambda x: log(ONE + exp(x))),
    "sigmoid": Function(lambda x: ONE / (ONE + exp(-x))),
    "logit": Function(lambda p: log(p / (ONE - p))),
    "relu": Function(lambda x: draft("max", x, 0)),
    "clip": Function(lambda x, low, high: draft("min", draft("max", x, low), high), 3, 3),
    "pow": Function(lambda x, y: x**y, 2, 2),
    "square": Function(lambda x: x**2),
    "cbrt": Function(lambda x: x ** num(Fraction(1, 3))),
    "fourth root": Function(lambda x: x ** num(Fraction(1, 4))),
    "root": Function(lambda x, n: x ** (ONE / n), 2, 2),
    "hypot": Function(lambda x, y: sqrt(x**2 + y**2), 2, 2),
    "Rational": Function(lambda x, y=None: x if y is None else x / y, 1, 2),
    "perm": Function(lambda n, k: draft("binomial", n, k) * draft("factorial", k), 2, 2),
    "harmonic": Function(_harmonic),
    "sec": Function(lambda x: ONE / draft("cos", x)),
    "csc": Function(lambda x: ONE / draft("sin", x)),
    "cot": Function(lambda x: draft("cos", x) / draft("sin", x)),
    "sech": Function(lambda x: ONE / draft("cosh", x)),
    "csch": Function(lambda x: ONE / draft("sinh", x)),
    "coth": Function(lambda x: draft("cosh", x) / draft("sinh", x)),
}
#: A name of these is a function only before a bracket, and only if it is nowhere a variable.
_LATER: dict[str, Function] = {
    "Phi": Function(lambda x: draft("erfc", -x / sqrt(2)) / 2),
    "covariance": Function(_covariance, 2, 2),
    "largest singular value": Function(lambda a: draft("schatten", a, OO)),
}
_SCALAR = [name for name in TABLE if name not in _CALLS or _CALLS[name].scalar]
TABLE |= _LATER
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
SPELLINGS = {name: name for name in _SCALAR}
SPELLINGS |= {name.title(): name for name in (*_CAPITALISED.split(), *_CIRCULAR)}
SPELLINGS |= {spelling: f"a{name}" for name in _CIRCULAR for spelling in (f"arc{name}", f"ar{name}", f"Arc{name.title()}")}
SPELLINGS |= {spelling: name for name, spellings in _SYNONYMS.items() for spelling in spellings.split()}
BEYOND_SCALARS = {name: name for name in TABLE if name not in _SCALAR} | {
    spelling: name
    for name, spellings in {
        "trace": "tr Tr Trace",
        "det": "Det Determinant",
        "inv": "Inverse",
        "transpose": "Transpose",
        "inner": "dot vdot Dot",
        "norm": "Norm",
        "rank": "matrix_rank",
        "integral": "Integral Integrate integrate",
        "indicator": "Boole",
        "piecewise": "Piecewise",
        "where": "where If",
        "covariance": "Cov cov",
        "Phi": "ndtr",
    }.items()
    for spelling in spellings.split()
}
MEAN_SPELLINGS = {"E": "mean", "Var": "variance", "var": "variance"} | dict.fromkeys(("P", "Pr", "Prob"), "probability")
#: Names that are functions before a matrix.
SPECTRAL = {"lambda_max": "eigmax", "lambda_min": "eigmin", "sigma_max": "largest singular value"}

LOGARITHMS = ("log", "ln", "log2", "log10")
ROOTS = ("sqrt", "cbrt", "fourth root")
#: These are functions even with no bracket after them, as in `ln x`. Any other name is then a variable.
UNBRACKETED = {*LOGARITHMS, *_CIRCULAR, "exp", "sqrt", "erf", "erfc", "sec", "csc", "cot", "sech", "coth"}
UNBRACKETED |= {f"{prefix}{name}" for name in _CIRCULAR for prefix in ("a", "ar", "arc")}

RELATION_CALLS = {"Eq": "==", "Ne": "!=", "Le": "<=", "Lt": "<", "Ge": ">=", "Gt": ">", "Equal": "==", "Unequal": "!="}
RELATION_CALLS |= {"LessEqual": "<=", "Less": "<", "GreaterEqual": ">=", "Greater": ">"}
INTERVAL_CALLS = {"Interval": "[]", "Interval.open": "()", "Interval.Lopen": "(]", "Interval.Ropen": "[)"}
MEMBERSHIP_CALLS = ("Element", "Contains", "isinstance")
IMPLICATIONS = ("Implies", "Assuming")
#: What Mathematica is asked to do with a claim, as in `claim // Reduce`.
REQUESTS = ("Reduce", "Resolve", "Simplify", "FullSimplify", "Refine", "TrueQ", "FindInstance", "Expand", "N")
#: Calls that make conditions or sets rather than numbers.
STRUCTURES = {*RELATION_CALLS, *INTERVAL_CALLS, *MEMBERSHIP_CALLS, "And", "Or", "range", *IMPLICATIONS}
