"""Terms as SymPy expressions, holding back every evaluation that could be wrong or endless."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import sympy

from ..terms import BINDERS, Relation, Term

#: A power is expanded only if the result has fewer bits than this; roots factorise, so their limit is lower.
POWER_BITS, ROOT_BITS = 14_000, 2_000
#: Factorials and their relatives are expanded only up to this argument.
LARGEST_FACTORIAL = 1_000

_RENAMED = {"abs": "Abs", "ceil": "ceiling", "min": "Min", "max": "Max", "lambertw": "LambertW"}
_CONSTANTS = {"pi": sympy.pi, "e": sympy.E, "oo": sympy.oo}
_DECIDED_BY_FLOATS = ("abs", "floor", "ceil", "min", "max")
_GROWING = ("factorial", "gamma", "loggamma", "digamma", "zeta", "binomial")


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
        else:
            if held.intersection(term.args) or _is_huge(term.op, args):
                held.add(term)
            done[term] = _node(term.op, args, evaluate=term not in held and not _needs_a_sign(term.op, args))
    return done[item]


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
    if op in ("add", "sub", "mul", "div", "neg", *BINDERS) or (op == "pow" and args[1].is_Integer):
        return False
    return any(part.is_number and part.has(sympy.Function) for part in args[0].atoms(sympy.Add))


def _node(op: str, args: list[Any], *, evaluate: bool) -> Any:
    if op in BINDERS:
        return (sympy.Sum if op == "sum" else sympy.Product)(args[0], tuple(args[1:]))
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
    return getattr(sympy, _RENAMED.get(op, op))(*args, evaluate=evaluate)
