"""How tactics read a gap: the factor whose sign is in question, and what makes it hard."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from ...kernel.evident.context import Context
from ...kernel.evident.forms import (
    Base,
    Exponent,
    Form,
    Polynomial,
    as_form,
    constant_part,
    factor,
    magnitude,
    make,
    plus,
    polynomial_term,
)
from ...kernel.evident.normal import summands
from ...kernel.goal import Goal
from ...kernel.records.atoms import ATOMS
from ...kernel.records.signs import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, raised, within
from ...numerics.effort import spend
from ...terms import ZERO, Relation, Term

ALGEBRAIC = ("var", "min", "max")


@dataclass
class Core:
    """gap = `scale` * `form`, where `scale` is evidently positive (or, with `weak`, not negative)."""

    form: Form
    scale: Form

    @property
    def parts(self) -> Polynomial:
        """The form as a sum, if it has a single base; else as one monomial."""
        if len(self.form.powers) == 1:
            [(base, exponent)] = self.form.powers.items()
            if base.kind == "sum" and exponent == 1:
                return {monomial: c * self.form.coefficient for monomial, c in base.parts.items()}
        return {self.form.monomial: self.form.coefficient} if self.form.coefficient else {}

    @property
    def term(self) -> Term:
        return polynomial_term(self.parts)


def core_of(context: Context, gap: Term, weak: bool = False) -> Core:
    form = context.form(gap)
    sign, kept, dropped = (form.coefficient > 0) - (form.coefficient < 0), {}, {}
    flips = 1
    for base, exponent in form.powers.items():
        signs = POSITIVE if isinstance(exponent, Form) else raised(context.base_signs(base), exponent)
        if within(signs, NONNEGATIVE if weak else POSITIVE):
            dropped[base] = exponent
        elif within(signs, NONPOSITIVE if weak else NEGATIVE):
            dropped[base], flips = exponent, -flips
        else:
            kept[base] = exponent
    return Core(make(sign * flips, kept), make((magnitude(form.coefficient) or 1) * flips, dropped))


def like(goal: Goal, gap: Term) -> Relation:
    """The goal's relation, for another gap."""
    return Relation(gap, goal.conclusion.op.replace("<", ">"), ZERO)


def compare(goal: Goal, small: Term, large: Term) -> Relation:
    return Relation(small, goal.conclusion.op.replace(">", "<"), large)


def is_strict(relation: Relation) -> bool:
    return relation.op in ("<", ">")


def is_inequality(relation: Relation) -> bool:
    return relation.op not in ("==", "!=")


def is_whole_power(part: Term) -> bool:
    return part.op == "pow" and part.args[1].op == "num" and part.args[1].value.denominator == 1


def is_call(part: Term) -> bool:
    """Whether it is the value of a function of real numbers that goes beyond arithmetic."""
    return part.op in ATOMS and part.op not in ("add", "sub", "neg", "mul", "div") and not is_whole_power(part)


def mentions(base: Base, exponent: Exponent, name: str) -> bool:
    return name in base.term.variables or (isinstance(exponent, Form) and name in exponent.term.variables)


def select(monomial: Form, keep: Callable[[Base, Exponent], bool]) -> tuple[Form, Form]:
    """The powers that pass the test, and the others."""
    chosen = {base: exponent for base, exponent in monomial.powers.items() if keep(base, exponent)}
    return make(1, chosen), make(1, {base: exponent for base, exponent in monomial.powers.items() if base not in chosen})


def grouped(parts: Polynomial, split: Callable[[Form], tuple[Form, Form]]) -> dict[Form, Form]:
    """The sum, collected by the first factor that `split` gives: each such factor with its coefficient."""
    groups: dict[Form, Polynomial] = {}
    for monomial, coefficient in parts.items():
        key, rest = split(monomial)
        groups.setdefault(key, {})[rest] = coefficient
    return {key: factor(group) for key, group in groups.items()}


def by_base(parts: Polynomial, base: Base) -> dict[Form, Form]:
    return grouped(parts, lambda monomial: select(monomial, lambda other, _: other == base))


def by_variable(parts: Polynomial, name: str) -> dict[Form, Form]:
    return grouped(parts, lambda monomial: select(monomial, lambda base, exponent: mentions(base, exponent, name)))


def inner_forms(base: Base) -> list[Form]:
    return [base.whole] if base.whole else [base.inner.form] if base.kind == "abs" and base.inner else list(base.parts)


def powers_in(form: Form) -> Iterator[tuple[Base, Exponent]]:
    """Each power in the form and in its sums, but not under a function."""
    for base, exponent in form.powers.items():
        yield base, exponent
        for inner in inner_forms(base):
            yield from powers_in(inner)


def is_transcendental(base: Base, exponent: Exponent, name: str | None = None) -> bool:
    """Whether base^exponent is no algebraic function of the variable, or of all variables."""
    moves = base.term.variables if name is None else name in base.term.variables
    if isinstance(exponent, Form):
        return bool(moves or (exponent.term.variables if name is None else name in exponent.term.variables))
    return bool(moves) and base.kind == "atom" and base.term.op not in ALGEBRAIC


def signature(monomial: Form, name: str) -> tuple[Form, Form]:
    """The monomial's factors that are transcendental in the variable, and the rest."""
    hard = {
        b: plus(e, -constant_part(e)) if isinstance(e, Form) else e
        for b, e in monomial.powers.items()
        if is_transcendental(b, e, name)
    }
    rest = {
        base: plus(exponent, as_form(hard[base]).scaled(-1)) if base in hard else exponent
        for base, exponent in monomial.powers.items()
    }
    return make(1, hard), make(1, rest)


def is_algebraic(form: Form) -> bool:
    return not any(is_transcendental(base, exponent) for base, exponent in powers_in(form))


def _weight(part: Term) -> float:
    if not part.variables or not part.args or part.op in ("add", "sub", "neg", "mul", "div"):
        return 0
    if part.op == "sqrt" or (part.op == "pow" and part.args[1].op == "num"):
        return 0.1 * (part.op == "sqrt" or part.args[1].value.denominator > 1)
    if part.op == "pow":
        return 0.7 + 0.5 * all(argument.variables for argument in part.args)
    return {"log": 0.5, "exp": 0.6, "abs": 0.3, "min": 0.3, "max": 0.3, "sum": 1.5, "prod": 1.5}.get(part.op, 0.8)


@lru_cache(maxsize=5000)
def _burden(term: Term) -> float:
    """The weights of the functions in a term; one counts for more if another is inside it."""
    nested: dict[Term, bool] = {}
    found = 0.0
    for part in term.subterms():
        weight, inner = _weight(part), any(nested.get(argument) for argument in part.args)
        nested[part] = inner or weight >= 0.5
        found += weight + 0.5 * (inner and weight >= 0.5)
    return found


def difficulty(context: Context, gap: Term) -> float:
    """A rough price for deciding the gap's sign. 0 if it is evident."""
    spend(0.3 + gap.size / 100)
    core = core_of(context, gap, weak=True).form
    if not core.powers:
        return 0.0
    count = len(core.term.variables)
    return (0.3 * count if is_algebraic(core) else 1 + count) + _burden(core.term) + math.log2(core.term.size) / 2


def ordered(left: Term, right: Term, direction: int, strict: bool) -> Relation:
    """left >= right for direction 1, left <= right for -1."""
    return Relation(left, (">" if direction > 0 else "<") + "=" * (not strict), right)


def signed_summands(term: Term) -> list[Term]:
    """The terms that add up to it, as it is written."""
    return [part if sign > 0 else -part for sign, part in summands(term)]


def total(terms: Iterable[Term]) -> Term:
    first, *rest = list(terms) or [ZERO]
    for term in rest:
        first = first - term.args[0] if term.op == "neg" else first + term
    return first
