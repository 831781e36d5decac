"""SymPy expressions, relations and assumptions as terms and conditions. Only their structure is read."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from sympy.logic.boolalg import BooleanAtom

from ..reading.python_numbers import exact_number
from ..reading.scanning.spelling import plain_name
from ..terms import FUNCTIONS, ONE, OO, PI, ZERO, Domain, E, InputError, Relation, Term, apply, fresh_name, num, var
from ..terms.limits import MAX_DEPTH, MAX_TEXT_LENGTH

_RENAMED = {"Abs": "abs", "ceiling": "ceil", "Min": "min", "Max": "max", "LambertW": "lambertw"}
_RECIPROCALS = {"cot": ("cos", "sin"), "coth": ("cosh", "sinh"), "sec": ("", "cos"), "csc": ("", "sin"), "sech": ("", "cosh")}
_CONSTANTS = {sympy.pi: PI, sympy.E: E, sympy.oo: OO, -sympy.oo: -OO, sympy.GoldenRatio: (1 + apply("sqrt", 5)) / 2}
_SIGNS = {"zero": "==", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_INTEGER_SETS = {sympy.S.Integers: None, sympy.S.Naturals: 1, sympy.S.Naturals0: 0}


def decided_already(value: object) -> InputError:
    return InputError(
        f"got a bare {value} instead of a relation: Python or SymPy decided it before boundcheck saw it, perhaps wrongly.\n"
        '  Pass it as text, such as "log(1+x) <= x". For an equality in SymPy, write Eq(a, b), not a == b.'
    )


def term_of(expression: Any) -> Term:
    _check_size(expression)
    done: dict[int, Term] = {}
    stack = [(expression, False)]
    while stack:
        node, ready = stack.pop()
        if ready:
            done[id(node)] = _node(node, [done[id(part)] for part in _parts(node)])
            if done[id(node)].depth > MAX_DEPTH:
                raise InputError(f"the SymPy expression is nested more than {MAX_DEPTH} deep. Name a part of it.")
        else:
            stack += [(node, True), *((part, False) for part in _parts(node))]
    return done[id(expression)]


def relations_of(formula: Any) -> list[Relation]:
    """A relation, or each relation of an And."""
    if isinstance(formula, BooleanAtom):
        raise decided_already(formula)
    if isinstance(formula, sympy.And):
        return [relation for part in formula.args for relation in relations_of(part)]
    if not isinstance(formula, sympy.Rel):
        raise InputError(f"a SymPy {type(formula).__name__} is not a relation. Pass one such as x <= y or Eq(x, y), or text.")
    return [Relation(term_of(formula.lhs), formula.rel_op, term_of(formula.rhs))]


def domain_of(formula: Any) -> Domain:
    """The conditions that a relation, an And or a Contains states, without its symbols' assumptions."""
    if isinstance(formula, sympy.And):
        return reduce(Domain.__and__, map(domain_of, formula.args))
    if not isinstance(formula, sympy.Contains):
        return Domain(tuple(relations_of(formula)))
    member, collection = term_of(formula.args[0]), formula.args[1]
    if isinstance(collection, sympy.Interval):
        above = Relation(term_of(collection.start), "<" if collection.left_open else "<=", member)
        return Domain((above, Relation(member, "<" if collection.right_open else "<=", term_of(collection.end))))
    if collection in _INTEGER_SETS and member.op == "var":
        least = _INTEGER_SETS[collection]
        return Domain(() if least is None else (member >= least,), frozenset([member.name]))
    raise InputError(f"cannot use the set {collection} as a condition. Write inequalities, and `n integer`.")


def assumptions_of(expressions: Iterable[Any]) -> Domain:
    """What the free symbols were declared to be: positive, integer, and so on."""
    symbols = sorted({symbol for expression in expressions for symbol in expression.free_symbols}, key=sympy.default_sort_key)
    seen: dict[str, Any] = {}
    domain = Domain()
    for symbol in symbols:
        name = plain_name(symbol.name)
        twin = seen.setdefault(name, symbol)
        if twin is not symbol and (symbol.is_Dummy or twin.is_Dummy or twin.name != symbol.name):
            raise InputError(f"two different SymPy symbols would both be called {name}. Rename one of them.")
        domain &= _assumed(var(name), symbol.assumptions0)
    return domain


def _assumed(variable: Term, facts: dict[str, bool]) -> Domain:
    whole = bool(facts.get("integer"))
    beyond = [f"{fact}=True" for fact in ("prime", "composite", "irrational") if facts.get(fact)]
    beyond += ["rational=True"] * bool(facts.get("rational") and not whole) + ["real=False"] * (facts.get("real") is False)
    if beyond:
        raise InputError(f"the symbol {variable} is declared {beyond[0]}, which no condition can say. Use a real or integer one.")
    signs = [op for fact, op in _SIGNS.items() if facts.get(fact) or facts.get(f"extended_{fact}")]
    signs = signs or [op for fact, op in (("positive", "<="), ("negative", ">="), ("zero", "!=")) if facts.get(fact) is False]
    conditions = [Relation(variable, op, ZERO) for op in signs[:1]]
    if not facts.get("zero") and (facts.get("even") or facts.get("odd")):
        conditions.append(variable.eq(2 * apply("floor", variable / 2) + 1 if facts["odd"] else 2 * apply("floor", variable / 2)))
    if facts.get("integer") is False:
        conditions.append(apply("floor", variable) < variable)
    return Domain(tuple(conditions), frozenset([variable.name] * whole))


def _check_size(expression: Any) -> None:
    stack, count = [expression], 0
    while stack:
        stack.extend(getattr(stack.pop(), "args", ()))
        count += 1
        if count > MAX_TEXT_LENGTH:
            raise InputError(f"the SymPy expression has over {MAX_TEXT_LENGTH} nodes. Split it, or name a part of it.")


def _parts(node: Any) -> list[Any]:
    if isinstance(node, sympy.Sum | sympy.Product):
        if any(len(limit) != 3 for limit in node.limits):
            raise InputError("a SymPy sum or product has no ends. Give it (index, first, last).")
        return [node.function, *(end for limit in node.limits for end in limit)]
    return list(node.args) if isinstance(node, sympy.Expr) else []


def _node(node: Any, args: list[Term]) -> Term:
    kind = type(node).__name__
    if isinstance(node, sympy.Symbol):
        return var(plain_name(node.name))
    if isinstance(node, sympy.Rational):
        return exact_number(Fraction(int(node.p), int(node.q)))
    if isinstance(node, sympy.Float):
        return exact_number(float(node) if node._prec == 53 and node == sympy.Float(float(node)) else str(node))
    if isinstance(node, sympy.Atom) and node in _CONSTANTS:
        return _CONSTANTS[node]
    if isinstance(node, sympy.Add):
        return _sum(args)
    if isinstance(node, sympy.Mul):
        return _product(args)
    if isinstance(node, sympy.Pow):
        return _power(*args)
    if isinstance(node, sympy.UnevaluatedExpr):
        return args[0]
    if isinstance(node, sympy.Sum | sympy.Product):
        limits = [args[start : start + 3] for start in range(1, len(args), 3)]
        return reduce(lambda body, limit: apply("sum" if kind == "Sum" else "prod", body, *limit), limits, args[0])
    if isinstance(node, sympy.Expr) and type(node).__module__ and type(node).__module__.startswith("sympy.functions"):
        return _call(_RENAMED.get(kind, kind), args)
    what = str(node) if isinstance(node, sympy.Atom) else kind
    raise InputError(f"SymPy's {what} is not a real number, a variable or a known function. Name it as a variable, or pass text.")


def _call(name: str, args: list[Term]) -> Term:
    if name == "polygamma" and args[0] is ZERO:
        return apply("digamma", args[1])
    if name == "harmonic" and len(args) == 1:
        index = var(fresh_name("k", args[0].variables))
        return apply("sum", 1 / index, index, 1, args[0])
    if name in _RECIPROCALS:
        above, below = _RECIPROCALS[name]
        return (apply(above, *args) if above else ONE) / apply(below, *args)
    if name not in FUNCTIONS or not FUNCTIONS[name][0] <= len(args) <= FUNCTIONS[name][1]:
        raise InputError(f"SymPy's {name} with {len(args)} argument(s) is not a known function. Name it as a variable.")
    return apply(name, *args)


def _power(base: Term, exponent: Term) -> Term:
    if exponent.op == "num" and exponent.value < 0:
        return apply("div", 1, base if exponent.value == -1 else _power(base, -exponent))
    return apply("sqrt", base) if exponent is num(Fraction(1, 2)) else base**exponent


def _product(factors: list[Term]) -> Term:
    above: list[Term] = []
    below: list[Term] = []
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
    numerator = reduce(Term.__mul__, above or [ONE])
    return numerator / reduce(Term.__mul__, below) if below else numerator


def _without_minus(term: Term) -> Term | None:
    """The negative of a term that starts with a minus sign."""
    if term.op == "neg":
        return term.args[0]
    if term.op == "num":
        return -term if term.value < 0 else None
    first = _without_minus(term.args[0]) if term.op in ("mul", "div") else None
    return None if first is None else apply(term.op, first, term.args[1])


def _sum(terms: list[Term]) -> Term:
    total, *rest = sorted(terms, key=lambda term: _without_minus(term) is not None)
    for term in rest:
        positive = _without_minus(term)
        total = total + term if positive is None else total - positive
    return total
