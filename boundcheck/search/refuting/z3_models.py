"""Points proposed by z3, for claims that are polynomial once roots, corners and floors are named.

It finds what has no width: a domain of one point, a degenerate case such as u = b = 0, an algebraic point of equality.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from typing import Any

import z3

from ...numerics.balls import TooHard
from ...numerics.roots import solve
from ...terms import RATES, ZERO, Relation, Term, num, var
from .problem import Coordinate, Sample, Terrain

_MAX_POWER = 12
_RESOURCES = {2: 60_000, 3: 400_000}
_COMPARE = {"<": "__lt__", "<=": "__le__", ">": "__gt__", ">=": "__ge__", "==": "__eq__", "!=": "__ne__"}


def models(problem: Terrain, level: int, need_start: bool) -> Iterator[Sample]:
    """Points where a link fails or a part has no value; and, if `need_start`, any point of the domain."""
    goals = [link.negated() for link in problem.links if link.op not in RATES]
    goals += [relation.negated() for part, relation in problem.requirements if part.variables <= set(problem.names)][:4]
    for goal in [*dict.fromkeys(goals), *([ZERO <= ZERO] if need_start else [])]:
        translation = _Translation(problem)
        try:
            translation.facts.append(translation.relation(goal))
        except TooHard:
            continue
        for condition in problem.conditions:
            try:
                translation.facts.append(translation.relation(condition))
            except TooHard:
                continue  # The point may meet it by luck.
        if sample := translation.model(_RESOURCES[level]):
            yield sample


class _Translation:
    def __init__(self, problem: Terrain) -> None:
        # A context of its own, so that earlier questions do not change the answer.
        self.problem, self.context = problem, z3.Context()
        self.facts: list[Any] = []
        self.has_integers = bool(problem.integers)
        self.variables = {name: (z3.Int if name in problem.integers else z3.Real)(name, self.context) for name in problem.names}
        self.known = {var(name): z3.ToReal(x) if z3.is_int(x) else x for name, x in self.variables.items()}

    def relation(self, relation: Relation) -> Any:
        return getattr(self.term(relation.left), _COMPARE[relation.op])(self.term(relation.right))

    def term(self, term: Term) -> Any:
        if term not in self.known:
            self.known[term] = self._translated(term)
        return self.known[term]

    def _translated(self, term: Term) -> Any:
        if term.op == "num":
            return z3.RealVal(str(term.value), self.context)
        if term.op == "sqrt" or (term.op == "pow" and term.args[1].op == "num"):
            return self._power(self.term(term.args[0]), term.args[1].value if term.op == "pow" else Fraction(1, 2))
        if term.op not in ("add", "sub", "mul", "div", "neg", "abs", "min", "max", "floor", "ceil"):
            raise TooHard
        args = [self.term(argument) for argument in term.args]
        a, b = args[0], args[-1]
        if term.op == "div":
            return self._quotient(a, b)
        if term.op in ("min", "max"):
            return reduce(lambda x, y: z3.If(x <= y if term.op == "min" else x >= y, x, y), args)
        if term.op in ("floor", "ceil"):
            self.has_integers = True
            return z3.ToReal(z3.ToInt(a)) if term.op == "floor" else -z3.ToReal(z3.ToInt(-a))
        return {"add": a + b, "sub": a - b, "mul": a * b, "neg": -a, "abs": z3.If(a >= 0, a, -a)}[term.op]

    def _quotient(self, a: Any, b: Any) -> Any:
        quotient = z3.FreshReal(ctx=self.context)
        self.facts += [b != 0, quotient * b == a]
        return quotient

    def _power(self, base: Any, exponent: Fraction) -> Any:
        if max(abs(exponent.numerator), exponent.denominator) > _MAX_POWER:
            raise TooHard
        if exponent.denominator > 1:
            root = z3.FreshReal(ctx=self.context)
            self.facts += [root >= 0, z3.Product([root] * exponent.denominator) == base]
            base = root
        one = z3.RealVal(1, self.context)
        power = z3.Product([one, *[base] * abs(exponent.numerator)])
        return power if exponent >= 0 else self._quotient(one, power)

    def model(self, resources: int) -> Sample | None:
        solver = z3.Solver(ctx=self.context) if self.has_integers else z3.Tactic("qfnra-nlsat", self.context).solver()
        solver.add(self.facts)
        answer = z3.unknown
        with self.problem.effort.timed(resources / 100_000) as seconds, suppress(z3.Z3Exception):
            solver.set("rlimit", resources, "timeout", max(1, int(1000 * seconds)))
            answer = solver.check()
        if answer != z3.sat:
            return None
        model = solver.model()
        return tuple(Coordinate.at(name, self._exact(model.eval(x, True))) for name, x in self.variables.items())

    def _exact(self, value: Any) -> Term:
        """An algebraic number in radicals if that can be done, and otherwise a fraction close to it."""
        if z3.is_int_value(value):
            return num(value.as_long())
        if z3.is_rational_value(value):
            return num(value.as_fraction())
        x, near = var("x"), num(value.approx(40).as_fraction())
        polynomial = sum((self._exact(c) * x**power for power, c in enumerate(value.poly())), ZERO)
        for root in solve(polynomial, ZERO, "x"):
            error = self.problem.value(root - near, ())
            if error is not None and abs(error) < 1e-35:
                return root
        return near
