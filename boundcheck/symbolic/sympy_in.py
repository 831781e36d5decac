"""SymPy expressions, relations and assumptions as terms and conditions. Only their structure is read."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import BooleanAtom

from ..reading.drafts import ONE, OO, PI, ZERO, Draft, E, conjuncts, draft, draft_of, joined, num, shifted, together, var
from ..reading.formulas.function_names import SPELLINGS, TABLE
from ..reading.formulas.names import Context
from ..reading.meaning.finishing import Stated, finished
from ..reading.python_numbers import exact_number
from ..reading.scanning.spelling import plain_name
from ..terms import FUNCTIONS, MEANS, InputError, Term
from ..terms.limits import MAX_DEPTH, MAX_TEXT_LENGTH
from .sympy_symbols import assumptions_of, bound_names

_RENAMED = {"Abs": "abs", "ceiling": "ceil", "Min": "min", "Max": "max", "LambertW": "lambertw"}
_RECIPROCALS = {"cot": ("cos", "sin"), "coth": ("cosh", "sinh"), "sec": ("", "cos"), "csc": ("", "sin"), "sech": ("", "cosh")}
_CONSTANTS = {sympy.pi: PI, sympy.E: E, sympy.oo: OO, -sympy.oo: -OO, sympy.GoldenRatio: (ONE + draft("sqrt", 5)) / 2}
_INTEGER_SETS = {sympy.S.Integers: None, sympy.S.Naturals: 1, sympy.S.Naturals0: 0}
#: Each binder's operation, and whether SymPy lets it run backwards though the language does not.
_BINDERS = {"Sum": ("sum", "oriented"), "Product": ("prod", "oriented"), "Integral": ("integral", "")}
_PREDICATES = {"symmetric": "symmetric", "positive_definite": "pd"}
#: What is built from a node's arguments alone, by the name of its class.
_NODES: dict[str, Callable[..., Draft]] = {
    "UnevaluatedExpr": lambda inside: inside,
    "And": lambda *parts: together(parts),
    "Or": lambda *parts: draft("or", *parts),
    "MatAdd": lambda *terms: _sum(list(terms)),
    "MatMul": lambda *factors: reduce(Draft.__mul__, factors),
    "MatPow": Draft.__pow__,
    "Inverse": lambda matrix, *_: draft("inv", matrix),
    "Transpose": lambda matrix: draft("transpose", matrix),
    "Determinant": lambda matrix: draft("det", matrix),
    "DotProduct": lambda left, right: draft("inner", left, right),
    "Identity": lambda _: var("Id"),
    "KroneckerDelta": lambda left, right: draft("indicator", draft("==", left, right)),
    "Expectation": lambda inside: draft("mean", inside),
    "Variance": lambda inside: draft("variance", inside),
    "Probability": lambda inside: draft("probability", inside),
}


def decided_already(value: object) -> InputError:
    return InputError(
        f"got a bare {value} instead of a relation: Python or SymPy decided it before boundcheck saw it, perhaps wrongly.\n"
        '  Pass it as text, such as "log(1+x) <= x". For an equality in SymPy, write Eq(a, b), not a == b.'
    )


def term_of(expression: Any) -> Term:
    formula = draft_in(expression)
    context = Context(declared=set(formula.variables))
    needs_assumptions = expression.has(sympy.MatrixSymbol, sympy.Sum, sympy.Product, sympy.harmonic) or any(
        part.op in MEANS for part in formula.parts()
    )
    conditions = tuple(declarations_in([expression])) if needs_assumptions else ()
    return finished([Stated((formula,), (), conditions)], context)[0].sides[0]


def draft_in(expression: Any) -> Draft:
    _check_size(expression)
    names = bound_names(expression)
    done: dict[int, Draft] = {}
    kept = []  # an id is a name for a node only while the node lives
    stack: list[tuple[Any, list[Any] | None]] = [(expression, None)]
    while stack:
        node, parts = stack.pop()
        if parts is None:
            kept.append(parts := _parts(node))
            stack += [(node, parts), *((part, None) for part in parts)]
            continue
        done[id(node)] = var(names[node]) if not parts and node in names else _node(node, [done[id(part)] for part in parts])
        if done[id(node)].depth > MAX_DEPTH:
            raise InputError(f"the SymPy expression is nested more than {MAX_DEPTH} deep. Name a part of it.")
    return done[id(expression)]


def relations_of(formula: Any) -> list[Draft]:
    """A relation, or each relation of an And."""
    if isinstance(formula, BooleanAtom):
        raise decided_already(formula)
    if isinstance(formula, sympy.And):
        return [relation for part in formula.args for relation in relations_of(part)]
    if not isinstance(formula, sympy.Rel):
        raise InputError(f"a SymPy {type(formula).__name__} is not a relation. Pass one such as x <= y or Eq(x, y), or text.")
    return [draft_in(formula)]


def conditions_in(formula: Any) -> list[Draft]:
    """The conditions that a relation, an And, an Or or a Contains states, without its symbols' assumptions."""
    if isinstance(formula, sympy.And | sympy.Or | sympy.Contains | sympy.AppliedPredicate):
        return conjuncts(draft_in(formula))
    return relations_of(formula)


def declarations_in(expressions: Iterable[Any]) -> list[Draft]:
    return assumptions_of(expressions, draft_in)


def _membership(member: Draft, collection: Any) -> Draft:
    if isinstance(collection, sympy.Interval):
        above = draft("<" if collection.left_open else "<=", draft_in(collection.start), member)
        return together([above, draft("<" if collection.right_open else "<=", member, draft_in(collection.end))])
    if collection in _INTEGER_SETS and member.key:
        least = _INTEGER_SETS[collection]
        return together([draft("integer", member), *([] if least is None else [draft(">=", member, least)])])
    raise InputError(f"cannot use the set {collection} as a condition. Write inequalities, and `n integer`.")


def _check_size(expression: Any) -> None:
    stack, count = [expression], 0
    while stack:
        stack.extend(getattr(stack.pop(), "args", ()))
        count += 1
        if count > MAX_TEXT_LENGTH:
            raise InputError(f"the SymPy expression has over {MAX_TEXT_LENGTH} nodes. Split it, or name a part of it.")


def _parts(node: Any) -> list[Any]:
    kind = type(node).__name__
    if kind in _BINDERS:
        if any(len(limit) != 3 for limit in node.limits):
            raise InputError(f"a SymPy {kind} has no ends. Give it (variable, first, last).")
        return [node.function, *(end for limit in node.limits for end in limit)]
    if isinstance(node, sympy.Piecewise):
        return [part for pair in node.args for part in pair.args if part is not sympy.true]
    if isinstance(node, sympy.Indexed):
        return list(node.indices)
    if isinstance(node, sympy.AppliedPredicate):
        return list(node.arguments)
    if isinstance(node, sympy.Contains | sympy.Idx | sympy.Derivative) or kind == "RandomSymbol":
        return list(node.args[:1])
    is_compound = isinstance(node, sympy.Expr | sympy.Rel | sympy.And | sympy.Or) and not isinstance(node, sympy.MatrixSymbol)
    return list(node.args) if is_compound else []


def _node(node: Any, args: list[Draft]) -> Draft:
    kind = type(node).__name__
    if isinstance(node, sympy.Symbol | sympy.MatrixSymbol):
        return var(plain_name(node.name))
    if isinstance(node, sympy.Rational):
        return draft_of(exact_number(Fraction(int(node.p), int(node.q))))
    if isinstance(node, sympy.Float):
        return draft_of(exact_number(float(node) if node._prec == 53 and node == sympy.Float(float(node)) else str(node)))
    if isinstance(node, sympy.Atom) and node in _CONSTANTS:
        return _CONSTANTS[node]
    if isinstance(node, AppliedUndef):
        if kind in SPELLINGS:
            raise InputError(f"this undefined SymPy function is called {kind}, as a known one is. Use sympy's own, or rename it.")
        return draft("value", var(plain_name(kind)), *args)
    if kind in ("Expectation", "Variance", "Probability") and len(args) > 1:
        raise InputError(f"a conditional {kind} is not read. Write it with indicators.")
    if kind in _NODES and not (kind == "KroneckerDelta" and len(args) != 2):
        return _NODES[kind](*args)
    if isinstance(node, sympy.Add):
        return _sum(args)
    if isinstance(node, sympy.Mul):
        return _product(args)
    if isinstance(node, sympy.Pow):
        return _power(*args)
    if built := _structure(node, args):
        return built
    if isinstance(node, sympy.Expr) and type(node).__module__ and type(node).__module__.startswith("sympy.functions"):
        return _call(_RENAMED.get(kind, kind), args)
    what = str(node) if isinstance(node, sympy.Atom) else kind
    raise InputError(f"SymPy's {what} is not a real number, a variable or a known function. Name it as a variable, or pass text.")


def _structure(node: Any, args: list[Draft]) -> Draft | None:
    kind = type(node).__name__
    if kind in _BINDERS:
        op, remark = _BINDERS[kind]
        limits = [args[start : start + 3] for start in range(1, len(args), 3)]
        return reduce(lambda body, limit: draft(op, body, *limit, name=remark), limits, args[0])
    if isinstance(node, sympy.Rel):
        return draft(node.rel_op, *args)
    if isinstance(node, sympy.Contains):
        return _membership(args[0], node.args[1])
    if isinstance(node, sympy.Piecewise):
        return draft("piecewise", *args, *([] if len(args) % 2 else [ONE / ZERO]))
    if isinstance(node, sympy.Indexed):
        return draft("entry", *args, name=plain_name(str(node.base.label)))
    if isinstance(node, sympy.Idx) or kind == "RandomSymbol":
        return args[0]
    if isinstance(node, sympy.Trace):
        return args[0] if node.arg.shape == (1, 1) else draft("trace", *args)
    if kind == "MatrixElement":  # SymPy counts from 0
        indices = [shifted(index, 1) for index, size in zip(args[1:], node.parent.shape, strict=True) if size != 1]
        return draft("coordinate", args[0], *indices) if indices else args[0]
    if (
        isinstance(node, sympy.Derivative)
        and isinstance(node.expr, AppliedUndef)
        and node.variables == node.expr.args[:1] == node.expr.args
    ):
        return draft("grad", *args[0].args)
    if isinstance(node, sympy.AppliedPredicate) and node.function.name in _PREDICATES:
        return draft(_PREDICATES[node.function.name], *args)
    return None


def _call(name: str, args: list[Draft]) -> Draft:
    if name == "polygamma" and args[0] is ZERO:
        return draft("digamma", args[1])
    if name == "harmonic" and len(args) == 1:
        return TABLE[name].build(*args)
    if name in _RECIPROCALS:
        above, below = _RECIPROCALS[name]
        return (draft(above, *args) if above else ONE) / draft(below, *args)
    if name not in FUNCTIONS or not FUNCTIONS[name][0] <= len(args) <= FUNCTIONS[name][1]:
        raise InputError(f"SymPy's {name} with {len(args)} argument(s) is not a known function. Name it as a variable.")
    return draft(name, *args)


def _power(base: Draft, exponent: Draft) -> Draft:
    if exponent.op == "num" and exponent.value < 0:
        return draft("div", 1, base if exponent.value == -1 else _power(base, -exponent))
    return draft("sqrt", base) if exponent is num(Fraction(1, 2)) else base**exponent


def _product(factors: list[Draft]) -> Draft:
    above: list[Draft] = []
    below: list[Draft] = []
    for factor in factors:
        if factor.op == "num":
            above += [num(factor.value.numerator)] * (factor.value.numerator != 1)
            below += [num(factor.value.denominator)] * (factor.value.denominator != 1)
        elif factor.op == "div" and factor.args[0] is ONE:
            below.append(factor.args[1])
        else:
            above.append(factor)
    if len(above) > 1 and above[0] is num(-1):
        above[:2] = [-above[1]]
    numerator = _multiplied(above or [ONE])
    return numerator / _multiplied(below) if below else numerator


def _without_minus(term: Draft) -> Draft | None:
    """The negative of a term that starts with a minus sign."""
    if term.op == "neg":
        return term.args[0]
    if term.op == "num":
        return -term if term.value < 0 else None
    first = _without_minus(term.args[0]) if term.op in ("mul", "div") else None
    return None if first is None else draft(term.op, first, term.args[1])


def _sum(terms: list[Draft]) -> Draft:
    total, *rest = sorted(terms, key=lambda term: _without_minus(term) is not None)
    return joined(total, [("add", term) if (positive := _without_minus(term)) is None else ("sub", positive) for term in rest])


def _multiplied(factors: list[Draft]) -> Draft:
    return joined(factors[0], [("mul", factor) for factor in factors[1:]])
