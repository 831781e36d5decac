"""Terms as SymPy expressions, holding back every evaluation that could be wrong or endless."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import sympy
from sympy.matrices.expressions.matexpr import MatrixElement

from ..terms import DIM, IDENTITY, RELATIONS, SIGNATURES, InputError, Relation, Sort, Term

#: A power is expanded only if the result has fewer bits than this; roots factorise, so their limit is lower.
POWER_BITS, ROOT_BITS = 14_000, 2_000
#: Factorials and their relatives are expanded only up to this argument.
LARGEST_FACTORIAL = 1_000

_RENAMED = {"abs": "Abs", "ceil": "ceiling", "min": "Min", "max": "Max", "lambertw": "LambertW", "sgn": "sign"}
_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "oo": sympy.oo}
_DECIDED_BY_FLOATS = ("abs", "floor", "ceil", "min", "max")
_GROWING = ("factorial", "gamma", "loggamma", "digamma", "zeta", "binomial")
_BINDERS = {"sum": sympy.Sum, "total": sympy.Sum, "prod": sympy.Product, "integral": sympy.Integral}
_ARITHMETIC = ("add", "sub", "mul", "div", "neg")
#: The spelling of each operation beyond those on reals. One that is not here is refused.
_STRUCTURES: dict[str, Callable[..., Any]] = {
    **{op: partial(sympy.Rel, rop=op, evaluate=False) for op in RELATIONS},
    "chain": sympy.And,
    "or": sympy.Or,
    "entry": lambda family, *indices: family[indices],
    "value": lambda function, *arguments: function(*arguments),
    "indicator": lambda truth: sympy.Piecewise((1, truth), (0, True), evaluate=False),
    "piecewise": lambda *args: sympy.Piecewise(*zip(args[::2], (*args[1::2], True), strict=True), evaluate=False),
    "plus": sympy.MatAdd,
    "minus": lambda left, right: sympy.MatAdd(left, -right),
    "opposite": lambda array: -array,
    "scale": sympy.MatMul,
    "times": sympy.MatMul,
    "shrink": lambda array, divisor: sympy.MatMul(1 / divisor, array),
    "power": sympy.MatPow,
    "coordinate": lambda array, row, column=1: MatrixElement(array, row - 1, column - 1),
    "inner": lambda left, right: sympy.Trace(sympy.MatMul(left.T, right)),
    "outer": lambda left, right: sympy.MatMul(left, right.T),
    "transpose": sympy.Transpose,
    "inv": sympy.Inverse,
    "trace": sympy.Trace,
    "det": sympy.Determinant,
}


def export(item: Term | Relation, symbols: Mapping[str, Any]) -> Any:
    if isinstance(item, Relation):
        return sympy.Rel(export(item.left, symbols), export(item.right, symbols), item.op, evaluate=False)
    done: dict[Term, Any] = {}
    # Arithmetic around a huge power would expand it after all, so everything above one is held too.
    held: set[Term] = set()
    for term in item.subterms(bound=True):
        args = [done[argument] for argument in term.args]
        if term.op == "num":
            done[term] = sympy.Rational(term.value.numerator, term.value.denominator)
        elif term.op == "const":
            done[term] = _CONSTANTS[term.name]
        elif term.op == "var":
            done[term] = symbols[term.name] if term.name in symbols else sympy.Symbol(term.name)
        elif term.op == "symbol":
            done[term] = symbols[term.name] if term.name in symbols else _symbol(term)
        elif term.is_binder and term.op in _BINDERS:
            done[term] = _BINDERS[term.op](done[term.body], tuple(done[each] for each in (term.index, *term.ends)))
            held.update([term] if held.intersection(term.args) else [])
        elif term.op in _STRUCTURES:
            done[term] = _STRUCTURES[term.op](*args)
        elif term.op == "norm" and len(args) == 1:
            done[term] = sympy.sqrt(_STRUCTURES["inner"](*args, *args))
        elif term.is_binder or not SIGNATURES[term.op].scalar:
            raise _no_spelling(term.op)
        else:
            if held.intersection(term.args) or _is_huge(term.op, args):
                held.add(term)
            done[term] = _node(term.op, args, evaluate=term not in held and not _needs_a_sign(term.op, args))
    return done[item]


def _no_spelling(what: str) -> InputError:
    return InputError(f"SymPy has no spelling for {what}. Use the claim's plain text, or boundcheck.symbolic.latex.")


def _symbol(name: Term) -> Any:
    kind, size = name.kind, sympy.Symbol(DIM.name, integer=True, positive=True)
    if name in (DIM, IDENTITY):
        return size if name is DIM else sympy.Identity(size)
    if kind.random or (kind.rank and kind.sort is not Sort.REAL):
        raise _no_spelling(f"the random {name}" if kind.random else f"{name}, a sequence of which each entry is a {kind.sort}")
    if kind.sort in (Sort.VECTOR, Sort.MATRIX):
        return sympy.MatrixSymbol(name.name, size, size if kind.sort is Sort.MATRIX else 1)
    return sympy.IndexedBase(name.name) if kind.rank else sympy.Function(name.name)


def _bits(expression: Any) -> int:
    return sum(max(abs(number.p), number.q).bit_length() - 1 for number in expression.atoms(sympy.Rational))


def _largest(expression: Any) -> Any:
    return max((abs(number) for number in expression.atoms(sympy.Rational)), default=1)


def _is_huge(op: str, args: list[Any]) -> bool:
    if op == "pow":
        return bool(_bits(args[0]) * _largest(args[1]) > (POWER_BITS if args[1].is_Integer else ROOT_BITS))
    if op == "sqrt":
        return _bits(args[0]) > ROOT_BITS
    if op == "exp":  # exp(n*log(2)) becomes 2^n
        return bool(args[0].has(sympy.log) and _bits(args[0]) * _largest(args[0]) > POWER_BITS)
    return op in _GROWING and any(_largest(argument) > LARGEST_FACTORIAL for argument in args)


def _needs_a_sign(op: str, args: list[Any]) -> bool:
    """Whether SymPy would settle the node by comparing floats."""
    if op in _DECIDED_BY_FLOATS:
        return not all(argument.is_Rational for argument in args)
    if op in _ARITHMETIC or (op == "pow" and args[1].is_Integer):
        return False
    return any(part.is_number and part.has(sympy.Function) for part in args[0].atoms(sympy.Add))


def _node(op: str, args: list[Any], *, evaluate: bool) -> Any:
    if op in ("add", "mul", "pow"):
        return getattr(sympy, op.title())(*args, evaluate=evaluate)
    if op == "neg":
        return sympy.Mul(-1, args[0], evaluate=evaluate)
    if op == "sub":
        negative = _node("neg", args[1:], evaluate=evaluate or args[1].is_Atom)
        return sympy.Add(args[0], negative, evaluate=evaluate)
    if op == "div":
        reciprocal = sympy.Pow(args[1], -1, evaluate=evaluate or args[1].is_Atom)
        return sympy.Mul(args[0], reciprocal, evaluate=evaluate)
    if op in ("log2", "log10"):
        op, args = "log", [args[0], sympy.Integer(op[3:])]
    if op == "log" and len(args) == 2 and not evaluate:
        return _node("div", [sympy.log(argument, evaluate=False) for argument in args], evaluate=False)
    if not hasattr(sympy, _RENAMED.get(op, op)):
        raise _no_spelling(op)
    return getattr(sympy, _RENAMED.get(op, op))(*args, evaluate=evaluate)
