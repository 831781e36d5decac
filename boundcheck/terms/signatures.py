"""One signature for each operation: the sorts that it takes and gives, and whether it binds a name or is lazy."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from .scope import Sort

REAL, VECTOR, MATRIX, FUNCTION, FAMILY, TRUTH = Sort
MOST_ARGUMENTS = 64
RELATIONS = ("<", "<=", ">", ">=", "==", "!=")


@dataclass(frozen=True)
class Signature:
    #: Each way to call it: the sorts of the arguments, then the sort of the result.
    forms: tuple[tuple[Sort, ...], ...]
    #: The operation whose name or symbol it shares in text, as the sum of vectors shares `+` with `add`.
    spelt_as: str = ""
    #: The arguments are a body, the variable that is bound in it, and then any ends, which lie outside.
    binds: bool = False
    #: It may have a value although an argument has none, or it evaluates its argument at other outcomes.
    lazy: bool = False
    #: The arguments that may be oo or -oo.
    unbounded: tuple[int, ...] = ()
    #: It belongs to the language of real variables, sums and products, in which every term is a real.
    scalar: bool = False
    #: It is written `name(arguments)`.
    is_call: bool = True

    def result(self, sorts: Sequence[Sort]) -> Sort | None:
        wanted = tuple(sorts)
        return next((form[-1] for form in self.forms if form[:-1] == wanted), None)

    @property
    def arity(self) -> tuple[int, int]:
        counts = [len(form) - 1 for form in self.forms]
        return min(counts), max(counts)


def _reals(least: int, most: int, *, is_call: bool = True) -> Signature:
    return Signature(tuple((REAL,) * (count + 1) for count in range(least, most + 1)), scalar=True, is_call=is_call)


def _call(*forms: tuple[Sort, ...]) -> Signature:
    return Signature(forms)


def _notation(*forms: tuple[Sort, ...], spelt_as: str = "", lazy: bool = False) -> Signature:
    return Signature(forms, spelt_as, lazy=lazy, is_call=False)


def _repeated(head: tuple[Sort, ...], each: tuple[Sort, ...], least: int, *tail: Sort) -> tuple[tuple[Sort, ...], ...]:
    return tuple((*head, *each * count, *tail) for count in range(least, MOST_ARGUMENTS + 1))


_UNARY = """exp log2 log10 sqrt abs floor ceil sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc
    gamma loggamma digamma zeta lambertw factorial"""
_OVER_A_RANGE = ((REAL, REAL, REAL, REAL, REAL),)
_ON_TWO_ARRAYS = ((VECTOR, VECTOR, VECTOR), (MATRIX, MATRIX, MATRIX))

SIGNATURES: dict[str, Signature] = {
    # Real variables.
    **dict.fromkeys(("add", "sub", "mul", "div", "pow"), _reals(2, 2, is_call=False)),
    "neg": _reals(1, 1, is_call=False),
    **dict.fromkeys(_UNARY.split(), _reals(1, 1)),
    **dict.fromkeys(("min", "max"), _reals(2, MOST_ARGUMENTS)),
    **dict.fromkeys(("sum", "prod"), Signature(_OVER_A_RANGE, binds=True, unbounded=(3,), scalar=True)),
    "log": _reals(1, 2),
    "binomial": _reals(2, 2),
    # The slope of abs, which only the kernel makes.
    "sgn": _reals(1, 1, is_call=False),
    # Sequences. An entry has the sort that its sequence's kind gives.
    "entry": _notation(*_repeated((FAMILY,), (REAL,), 1, REAL)),
    **dict.fromkeys(("maxover", "minover"), Signature(_OVER_A_RANGE, binds=True)),
    # Integrals and cases.
    "integral": Signature(_OVER_A_RANGE, binds=True, unbounded=(2, 3)),
    "indicator": _call((TRUTH, REAL)),
    "piecewise": Signature(_repeated((), (REAL, TRUTH), 1, REAL, REAL), lazy=True),
    # Random variables: E[...], Var[...] and P[...].
    "mean": _notation((REAL, REAL), (VECTOR, VECTOR), (MATRIX, MATRIX), lazy=True),
    "variance": _notation((REAL, REAL), lazy=True),
    "probability": _notation((TRUTH, REAL), lazy=True),
    # The arithmetic of vectors and matrices.
    "plus": _notation(*_ON_TWO_ARRAYS, spelt_as="add"),
    "minus": _notation(*_ON_TWO_ARRAYS, spelt_as="sub"),
    "opposite": _notation((VECTOR, VECTOR), (MATRIX, MATRIX), spelt_as="neg"),
    "scale": _notation((REAL, VECTOR, VECTOR), (REAL, MATRIX, MATRIX), spelt_as="mul"),
    "shrink": _notation((VECTOR, REAL, VECTOR), (MATRIX, REAL, MATRIX), spelt_as="div"),
    "times": _notation((MATRIX, VECTOR, VECTOR), (MATRIX, MATRIX, MATRIX), spelt_as="mul"),
    "power": _notation((MATRIX, REAL, MATRIX), spelt_as="pow"),
    "total": Signature(((VECTOR, REAL, REAL, REAL, VECTOR), (MATRIX, REAL, REAL, REAL, MATRIX)), "sum", binds=True),
    "coordinate": _notation((VECTOR, REAL, REAL), (MATRIX, REAL, REAL, REAL), spelt_as="entry"),
    "inner": _call((VECTOR, VECTOR, REAL)),
    "outer": _call((VECTOR, VECTOR, MATRIX)),
    "norm": Signature(((VECTOR, REAL), (VECTOR, REAL, REAL)), unbounded=(1,)),
    "schatten": Signature(((MATRIX, REAL, REAL),), unbounded=(1,)),
    **dict.fromkeys(("trace", "det", "rank", "eigmax", "eigmin"), _call((MATRIX, REAL))),
    **dict.fromkeys(("transpose", "inv", "expm", "logm", "sqrtm"), _call((MATRIX, MATRIX))),
    # Unknown functions: f(x), and its gradient.
    "value": _notation((FUNCTION, VECTOR, REAL), *_repeated((FUNCTION,), (REAL,), 1, REAL)),
    "grad": _call((FUNCTION, REAL, REAL), (FUNCTION, VECTOR, VECTOR)),
    # Conditions. The right side of `equal` may be the number 0, which stands for the zero of any shape.
    **dict.fromkeys(RELATIONS, _notation((REAL, REAL, TRUTH))),
    "equal": _notation(*((a, b, TRUTH) for a in (VECTOR, MATRIX) for b in (a, REAL)), spelt_as="=="),
    "chain": _notation(*_repeated((), (TRUTH,), 2, TRUTH)),
    "or": _notation(*_repeated((), (TRUTH,), 2, TRUTH), lazy=True),
    "all": Signature(((TRUTH, REAL, REAL, REAL, TRUTH),), binds=True),
    # At every integer, as a declaration such as `A[t] psd` says.
    "every": Signature(((TRUTH, REAL, TRUTH),), binds=True),
    # Its arguments are random names, of any sort.
    "independent": _call(*_repeated((), (FAMILY,), 1, TRUTH)),
    "rademacher": _notation((FAMILY, TRUTH)),
    "integer": _notation((REAL, TRUTH)),
    **dict.fromkeys(("symmetric", "psd", "pd"), _notation((MATRIX, TRUTH))),
    **dict.fromkeys(("increasing", "convex", "concave"), _notation((FUNCTION, TRUTH))),
    **dict.fromkeys(("smooth", "strongly_convex", "lipschitz"), _notation((FUNCTION, REAL, TRUTH))),
}

MEANS = {"mean": "E", "variance": "Var", "probability": "P"}
MATRIX_CLASSES = ("symmetric", "psd", "pd")
FUNCTION_CLASSES = ("increasing", "convex", "concave", "smooth", "strongly_convex", "lipschitz")
#: Conditions that are written after their subject, as in `B - A psd`.
PROPERTIES = ("integer", "rademacher", *MATRIX_CLASSES, *FUNCTION_CLASSES)
#: The functions on reals and the binders `sum` and `prod`, with their least and greatest number of arguments.
FUNCTIONS = {name: signature.arity for name, signature in SIGNATURES.items() if signature.scalar and signature.is_call}
#: Only for programs that import it. There are more binders: ask `Term.is_binder`.
BINDERS = ("sum", "prod")


def spelling(op: str) -> str:
    return SIGNATURES[op].spelt_as or op


def overloads(op: str) -> list[str]:
    """The operations that are written as `op` is, this one first."""
    return [op, *(other for other in SIGNATURES if other != op and spelling(other) == spelling(op))]
