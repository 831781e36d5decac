"""The rule that hands a goal to z3's decision procedure for real polynomials.

Each function value becomes an unknown, with its evident sign and range. Roots, reciprocals, abs, min and max get the
polynomial conditions that define them. Only polynomials reach z3, so none of its conventions for 1/0 can matter.
"""

from __future__ import annotations

import math
from collections import deque
from fractions import Fraction
from functools import cache
from typing import Any

from flint import arb, fmpz

from ...terms import CertificateError, Relation, Term
from ..caches import on_forgetting
from ..evident.context import Context
from ..evident.forms import Base, Exponent, Form, Rational, as_exponent, make, pieces_of
from ..goal import Goal, Goals
from ..records.interval import fraction
from ..records.signs import ALLOWED, ANY, NEGATIVE, NOUGHT, POSITIVE, of_number

HIGHEST_DEGREE, HIGHEST_ROOT, REPLAY_SECONDS = 64, 12, 60
_TESTS = ("false", "(< {} 0.0)", "(= {} 0.0)", "(<= {} 0.0)", "(> {} 0.0)", "(not (= {} 0.0))", "(>= {} 0.0)", "true")
_SIGN_AS_NUMBER = {NEGATIVE: -1, NOUGHT: 0, POSITIVE: 1}
_refuted_lately: deque[str] = deque(maxlen=256)
on_forgetting(_refuted_lately.clear)
#: Older versions of z3 call some satisfiable systems unsatisfiable (Z3Prover/z3, report 7489).
LOWEST_Z3 = (4, 15, 3)


def algebra(goal: Goal) -> Goals:
    """C is defined     no real values of the unknowns make D true and C false
    -------------------------------------------------------------------------- algebra
                                      D |- C
    A failing point of D would give such values.
    """
    goal.require_defined(goal.conclusion.gap)
    if not has_no_solution(script(goal), 0, REPLAY_SECONDS):
        raise CertificateError(f"{goal.conclusion} does not follow by polynomial arithmetic")
    return ()


def script(goal: Goal) -> str:
    writer = _Writer(goal.context)
    for relation in (*goal.premises, goal.conclusion.negated()):
        writer.assume(relation)
    return "\n".join(writer.lines)


@cache
def _z3() -> Any:
    try:
        import z3
    except ImportError:
        raise CertificateError("this step needs z3, which is not installed. Run: pip install z3-solver") from None
    if tuple(z3.get_version()[:3]) < LOWEST_Z3:
        wanted = ".".join(map(str, LOWEST_Z3))
        raise CertificateError(f"z3 {z3.get_version_string()} can prove false claims. Run: pip install 'z3-solver>={wanted}'")
    return z3, z3.Context()


def has_z3() -> bool:
    """Whether a z3 that can be trusted is installed."""
    try:
        _z3()
    except CertificateError:
        return False
    return True


def has_no_solution(text: str, work: int, seconds: float) -> bool:
    """`work` is z3's count of steps; 0 sets no limit."""
    if text not in _refuted_lately:
        z3, context = _z3()
        solver = z3.Tactic("qfnra-nlsat", ctx=context).solver()
        solver.set("rlimit", work, "timeout", max(1, int(1000 * seconds)))
        solver.from_string(text)
        if solver.check() != z3.unsat:
            return False
        _refuted_lately.append(text)
    return True


def _number(value: Rational) -> str:
    # fmpz prints integers past the interpreter's limit of 4300 digits.
    above, below = fmpz(abs(value.numerator)), fmpz(value.denominator)
    text = f"{above}.0" if below == 1 else f"(/ {above}.0 {below}.0)"
    return f"(- {text})" if value < 0 else text


def _product(factors: list[str]) -> str:
    if len(factors) > 1:
        return f"(* {' '.join(factors)})"
    return factors[0] if factors else "1.0"


class _Writer:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.lines: list[str] = []
        self.names: dict[object, str] = {}

    def state(self, formula: str) -> None:
        self.lines.append(f"(assert {formula})")

    def assume(self, relation: Relation) -> None:
        """Each power gives way to the simplest one with the same sign."""
        form = self.context.form(relation.gap)
        factors = [_number(_SIGN_AS_NUMBER[of_number(form.coefficient)])]
        for base, exponent in form.powers.items():
            if not isinstance(exponent, Form) and base.kind != "e":
                factors += [self.base(base)] * (2 if exponent % 2 == 0 else 1)
                if exponent < 0:
                    self.state(f"(not (= {self.base(base)} 0.0))")
        self.state(_TESTS[ALLOWED[relation.op]].format(_product(factors)))

    def unknown(self, key: object, term: Term | None = None, signs: int = ANY) -> str:
        self.names[key] = name = f"u{len(self.lines)}"
        self.lines.append(f"(declare-const {name} Real)")
        self.state(_TESTS[signs if term is None else signs & self.context.signs(term)].format(name))
        if term is not None and term.op != "var":
            span = self.context.enclose(term)
            for end, op, outward in ((span.lo, ">=", math.floor), (span.hi, "<=", math.ceil)):
                if arb(2) ** -200 < abs(end) < arb(2) ** 200:
                    unit = Fraction(2) ** (math.frexp(float(end))[1] - 44)
                    self.state(f"({op} {name} {_number(outward(fraction(end) / unit) * unit)})")
        return name

    def form(self, form: Form) -> str:
        factors = [_number(form.coefficient)]
        for base, exponent in form.powers.items():
            for piece, count in pieces_of(exponent):
                factors.append(self.power(base, as_exponent(piece), count))
        return _product(factors)

    def power(self, base: Base, piece: Exponent, count: Rational) -> str:
        """(base^piece)^count."""
        key = (base, piece, count)
        if key in self.names:
            return self.names[key]
        if count == 1 and piece == 1:
            return self.base(base)
        term = make(1, {base: piece.scaled(count) if isinstance(piece, Form) else count}).term
        if abs(count.numerator) > HIGHEST_DEGREE or count.denominator > HIGHEST_ROOT or count == 1:
            name = self.unknown(key, term, POSITIVE if isinstance(piece, Form) else ANY)
            self.state(_TESTS[self.context.signs(term - 1)].format(f"(- {name} 1.0)"))
        elif count < 0:
            name = self.unknown(key)
            self.state(f"(= (* {name} {self.power(base, piece, -count)}) 1.0)")
        elif count.numerator > 1:
            name = _product([self.power(base, piece, Fraction(1, count.denominator))] * count.numerator)
        else:
            name = self.unknown(key)
            self.state(f"(and (>= {name} 0.0) (= {_product([name] * count.denominator)} {self.power(base, piece, 1)}))")
        return name

    def base(self, base: Base) -> str:
        if base in self.names:
            return self.names[base]
        term = base.term
        if base.kind == "sum":
            return f"(+ {' '.join(self.form(monomial.scaled(c)) for monomial, c in base.parts.items())})"
        if base.whole:
            return self.form(base.whole)
        name = self.unknown(base, term)
        if base.kind == "abs" and base.inner:
            inner = self.base(base.inner)
            self.state(f"(and (>= {name} 0.0) (or (= {name} {inner}) (= {name} (- {inner}))))")
        elif term.op in ("min", "max", "floor", "ceil"):
            args = [self.form(self.context.form(argument)) for argument in term.args]
            order = "<=" if term.op in ("min", "floor") else ">="
            for argument in args:
                self.state(f"({order} {name} {argument})")
            near = {"floor": f"(< {args[0]} (+ {name} 1.0))", "ceil": f"(< {name} (+ {args[0]} 1.0))"}
            self.state(near.get(term.op) or f"(or {' '.join(f'(= {name} {argument})' for argument in args)})")
        return name
