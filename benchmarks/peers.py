"""z3, SymPy and plain Hypothesis, each asked about a claim as a sensible user would ask.

Each function returns "proved", "refuted" or "open".
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from boundcheck.terms import OO, Claim, Relation, Term

COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}
ARITHMETIC = {"add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.truediv, "neg": operator.neg}


def with_z3(claim: Claim, seconds: float) -> str:
    """Roots, abs, min, max and floors are encoded exactly. Any other function is an unknown, so only unsat then counts."""
    import z3

    solver, unknowns = z3.Solver(), {}
    solver.set("timeout", int(1000 * seconds))

    def root(radicand: Any, degree: int) -> Any:
        value = z3.FreshReal()
        solver.add(value >= 0, math.prod([value] * degree) == radicand)
        return value

    def encode(term: Term) -> Any:
        if term.op == "num":
            return z3.Q(term.value.numerator, term.value.denominator)
        if term.op == "var":
            return z3.ToReal(z3.Int(term.name)) if term.name in claim.domain.integers else z3.Real(term.name)
        args = [] if term.is_binder else [encode(argument) for argument in term.args]
        exponent = term.args[1].value if term.op == "pow" and term.args[1].op == "num" else None
        if term.op in ARITHMETIC:
            return ARITHMETIC[term.op](*args)
        if term.op == "sqrt":
            return root(args[0], 2)
        if exponent is not None and max(abs(exponent.numerator), exponent.denominator) <= 100:
            base = args[0] if exponent.denominator == 1 else root(args[0], exponent.denominator)
            product = math.prod([base] * abs(exponent.numerator), start=z3.RealVal(1))
            return product if exponent >= 0 else 1 / product
        if term.op == "abs":
            return z3.If(args[0] >= 0, args[0], -args[0])
        if term.op in ("min", "max") and len(args) == 2:
            return z3.If((args[0] <= args[1]) == (term.op == "min"), *args)
        if term.op in ("floor", "ceil"):
            sign = 1 if term.op == "floor" else -1
            return sign * z3.ToReal(z3.ToInt(sign * args[0]))
        if term not in unknowns:
            unknowns[term] = z3.FreshReal()
            solver.add(unknowns[term] > 0 if term.op in ("exp", "const") else True)
        return unknowns[term]

    def holds(relation: Relation) -> Any:
        return COMPARE[relation.op](encode(relation.left), encode(relation.right))

    solver.add(*map(holds, claim.domain.conditions), z3.Not(z3.And(*map(holds, claim.links))))
    answer = solver.check()
    return "proved" if answer == z3.unsat else "refuted" if answer == z3.sat and not unknowns else "open"


def with_sympy(claim: Claim, seconds: float) -> str:
    """Signs as assumptions and simplify; in one real variable, solveset and then the minimum."""
    import sympy

    from boundcheck.symbolic import to_sympy

    symbols = {name: sympy.Symbol(name, real=True, **_assumptions(claim, name)) for name in claim.variables}

    def decide(link: Relation) -> bool | None:
        gap = sympy.simplify(to_sympy(link.gap, symbols).doit())
        op = link.op.replace("<", ">")
        relation = sympy.Rel(gap, 0, op)
        if relation is sympy.true:
            return True
        if len(symbols) != 1 or claim.domain.integers:
            return False if relation is sympy.false else None
        [x] = symbols.values()
        conditions = (sympy.Rel(to_sympy(c.left, symbols), to_sympy(c.right, symbols), c.op) for c in claim.domain.conditions)
        stated = sympy.Interval(0, sympy.oo, bool(x.is_positive)) if x.is_nonnegative else sympy.Reals
        domain = sympy.Intersection(stated, *(condition.as_set() for condition in conditions))
        empty = sympy.solveset(~relation, x, domain).is_empty
        if empty is None and op == ">=":
            return bool(sympy.minimum(gap, x, domain) >= 0)
        return empty

    answers = [decide(link) for link in claim.links]
    return "refuted" if False in answers else "open" if None in answers else "proved"


def _constant_bounds(claim: Claim, name: str) -> list[tuple[str, float]]:
    both_ways = (side for condition in claim.domain.conditions for side in (condition, condition.mirrored()))
    return [(r.op, _float(r.right, {})) for r in both_ways if r.left.name == name and not r.right.variables]


def _assumptions(claim: Claim, name: str) -> dict[str, bool]:
    found = {"integer": True} if name in claim.domain.integers else {}
    for op, bound in _constant_bounds(claim, name):
        if op[0] == ">" and bound >= 0:
            found["positive" if bound > 0 or op == ">" else "nonnegative"] = True
    return found


def _float_functions() -> dict[str, Callable[..., float]]:
    from scipy import special

    return {
        **vars(math), **ARITHMETIC, "pow": math.pow, "abs": abs, "min": min, "max": max, "loggamma": math.lgamma,
        "factorial": lambda x: math.gamma(x + 1), "binomial": special.binom, "zeta": special.zeta, "digamma": special.digamma,
        "lambertw": lambda x: special.lambertw(x).real,
    }  # fmt: skip


FUNCTIONS = _float_functions()
FOLDS = {"sum": math.fsum, "prod": math.prod}


def _float(term: Term, point: dict[str, float]) -> float:
    if not term.args:
        return float(term.value) if term.op == "num" else point[term.name] if term.op == "var" else getattr(math, term.name)
    if term.op in FOLDS:
        body, index, (first, last) = term.body, term.index, term.ends
        start = int(_float(first, point))
        stop = start + 2000 if last is OO else int(_float(last, point))
        if stop - start > 5000:
            raise OverflowError
        values = (_float(body, point | {index.name: float(i)}) for i in range(start, stop + 1))
        return FOLDS[term.op](values)
    return float(FUNCTIONS[term.op](*(_float(argument, point) for argument in term.args)))


def with_hypothesis(claim: Claim, seconds: float) -> str:
    """Floats within the stated bounds, a tolerance of 1e-9 (relative, and absolute), and points that overflow discarded."""
    import time

    import hypothesis
    from hypothesis import strategies

    def strategy(name: str) -> Any:
        bounds = _constant_bounds(claim, name)
        low = max((bound for op, bound in bounds if op[0] == ">"), default=-1e6)
        high = min((bound for op, bound in bounds if op[0] == "<"), default=max(1e6, 1e6 * low))
        if name in claim.domain.integers:
            return strategies.integers(math.ceil(low), math.floor(high)).map(float)
        return strategies.floats(low, high, allow_subnormal=False)

    def fails(link: Relation, point: dict[str, float]) -> bool:
        left, right = (_float(side, point) for side in link.sides)
        close = math.isclose(left, right, rel_tol=1e-9, abs_tol=1e-9)
        return math.isfinite(left - right) and not close and not COMPARE[link.op](left, right)

    def refutes(point: dict[str, float]) -> bool:
        if time.monotonic() > deadline:
            raise TimeoutError
        try:
            for condition in claim.domain.conditions:
                if condition.op == "==" and condition.left.op == "var":
                    point = point | {condition.left.name: _float(condition.right, point)}
            inside = all(COMPARE[c.op](_float(c.left, point), _float(c.right, point)) for c in claim.domain.conditions)
            return inside and any(fails(link, point) for link in claim.links)
        except (ArithmeticError, ValueError):
            return False

    deadline = time.monotonic() + seconds
    settings = hypothesis.settings(max_examples=2000, database=None, derandomize=True, phases=[hypothesis.Phase.generate])
    try:
        points = strategies.fixed_dictionaries({name: strategy(name) for name in sorted(claim.variables)})
        hypothesis.find(points, refutes, settings=settings)
    except (hypothesis.errors.HypothesisException, TimeoutError):
        return "open"
    return "refuted"
