"""Coefficients in a goal's parameters: floats at sample points for the search, and a normal form only when one is asked for."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np
from flint import arb

from ...kernel.arrays.expansion import expansion_in
from ...kernel.evident import forms
from ...kernel.evident.context import Context
from ...kernel.evident.forms import Form
from ...kernel.goal import Goal
from ...terms import ONE, SIZE, Declined, Domain, Relation, Term, var, variables_of
from ..proving.samples import Samples, inner_points
from ..structures.scalar_closing import atoms_of

SAMPLES = 32
#: A sum this much smaller than all that went into it is taken for 0. The kernel checks the result exactly.
CANCELLED = 1e-13


class NoParameters(Declined):
    """No point was found at which the conditions on the parameters hold."""


class Coefficient:
    def __init__(
        self, values: np.ndarray, make_form: Callable[[], Form], exact: Fraction | None = None, bulk: np.ndarray | None = None
    ) -> None:
        self.values, self._make_form = values, make_form
        #: What the values would be if nothing had cancelled. Their rounding errors are in proportion.
        self.bulk = np.abs(values) if bulk is None else bulk
        #: The value, if it is known to be a constant.
        self.exact = exact

    @cached_property
    def form(self) -> Form:
        return self._make_form()

    @property
    def term(self) -> Term:
        return self.form.term

    @property
    def is_constant(self) -> bool:
        return self.exact is not None or bool(np.ptp(self.values) <= CANCELLED * self.bulk.max())

    @property
    def sign(self) -> int:
        """1 if it seems never negative, -1 if never positive, else 0."""
        return 1 if self.values.min() >= 0 else -1 if self.values.max() <= 0 else 0

    def __bool__(self) -> bool:
        return self.exact != 0

    def __add__(self, other: Coefficient) -> Coefficient:
        if not self or not other:
            return self or other
        if self.exact is not None and other.exact is not None:
            return constant(self.exact + other.exact)
        values, bulk = self.values + other.values, self.bulk + other.bulk
        values[np.abs(values) <= CANCELLED * bulk] = 0
        return Coefficient(values, lambda: forms.add(self.form, other.form), bulk=bulk) if values.any() else NIL

    def __mul__(self, other: Coefficient) -> Coefficient:
        if self.exact is not None and other.exact is not None:
            return constant(self.exact * other.exact)
        if self is UNIT or not other:
            return other
        if other is UNIT or not self:
            return self
        bulk = np.maximum(self.bulk * np.abs(other.values), other.bulk * np.abs(self.values))
        return Coefficient(self.values * other.values, lambda: forms.multiply(self.form, other.form), bulk=bulk)

    def __neg__(self) -> Coefficient:
        return self * MINUS

    def __sub__(self, other: Coefficient) -> Coefficient:
        return self + -other

    def __truediv__(self, other: Coefficient) -> Coefficient:
        if other.exact:
            return self * constant(1 / other.exact)
        if not other.values.all():
            raise Declined("a divisor that is 0 at a sample")
        return self * Coefficient(1 / other.values, lambda: forms.power(other.form, -1), bulk=other.bulk / other.values**2)


_constants: dict[Fraction | int, Coefficient] = {}


def constant(value: Fraction | int) -> Coefficient:
    if value not in _constants:
        _constants[value] = Coefficient(np.full(SAMPLES, float(value)), lambda: forms.as_form(value), Fraction(value))
    return _constants[value]


NIL, UNIT, MINUS = constant(0), constant(1), constant(-1)


class Parameters:
    """Points at which the conditions on the parameters hold. The first are the most moderate."""

    def __init__(self, context: Context, conditions: Sequence[Relation]) -> None:
        self.context = context
        self._stand_ins: dict[Term, Term] = {}
        self._known: dict[Term, Coefficient] = {}
        self._rng = random.Random(0)
        plain = [Relation(self._scalar(r.left), r.op, self._scalar(r.right)) for r in conditions]
        plain = [relation for relation in plain if relation.variables]
        for name in sorted(variables_of(plain)):
            plain += self._evident_bounds(name)
        integers = context.integers | {stand_in.name for atom, stand_in in self._stand_ins.items() if atom.kind == SIZE}
        found = inner_points(Goal.on(Domain(tuple(dict.fromkeys(plain)), integers), ONE >= 0), SAMPLES)
        if not found and any(relation.op == "==" for relation in plain):
            # An equality that defines no parameter is seldom met by chance, and may not matter.
            loose = tuple(relation for relation in dict.fromkeys(plain) if relation.op != "==")
            found = inner_points(Goal.on(Domain(loose, integers), ONE >= 0), SAMPLES)
        if not found:
            raise NoParameters
        self.points = [dict(found[position % len(found)]) for position in range(SAMPLES)]
        self._samples = Samples(self.points)

    def _scalar(self, term: Term) -> Term:
        """The term in normal form, with a variable for each part such as eta[t]."""
        normal = term if term.op in ("num", "var") else expansion_in(self.context).form(term).term
        atoms = atoms_of(normal)
        return normal.replace({atom: self._stand_ins.setdefault(atom, var(f"part___{len(self._stand_ins)}")) for atom in atoms})

    def _evident_bounds(self, name: str) -> list[Relation]:
        x = var(name)
        meant = next((atom for atom, stand_in in self._stand_ins.items() if stand_in is x), x)
        bounds = (x >= 1, x >= 0, x <= 0, x <= 1)
        return [bound for bound in bounds if self.context.shows(bound.replace({x: meant}))]

    def _draw(self, name: str) -> None:
        """Values for a name that no condition on the parameters mentions."""
        x, bounds = var(name), self._evident_bounds(name)
        is_whole = name in self.context.integers or any(y is x and atom.kind == SIZE for atom, y in self._stand_ins.items())
        for point in self.points:
            value = 10 ** self._rng.uniform(-0.7, 0.7)
            value = value / (1 + value) if (x <= 1) in bounds else value + ((x >= 1) in bounds)
            sign = 1 if (x >= 0) in bounds else -1 if (x <= 0) in bounds else self._rng.choice((1, -1))
            point[name] = arb(sign * (int(3 * value) + 1 if is_whole else value))

    def __call__(self, term: Term) -> Coefficient:
        if term not in self._known:
            self._known[term] = self._coefficient(term)
        return self._known[term]

    def _coefficient(self, term: Term) -> Coefficient:
        form = expansion_in(self.context).form(term)
        if not form.powers:
            return constant(form.coefficient)
        scalar = self._scalar(term)
        for name in sorted(scalar.variables - set(self.points[0])):
            self._draw(name)
        values = np.array(
            [0.0 if value.contains(0) and value.is_finite() else float(value) for value in self._samples.values(scalar)]
        )
        if any(part.is_binder for part in scalar.subterms()):
            # A sum that is too long to add up is as good as an unknown.
            values = np.array([value if np.isfinite(value) else self._rng.uniform(1, 9) for value in values])
        if not np.isfinite(values).all():
            raise Declined(f"{term} has no value at a sample")
        return Coefficient(values, lambda: form)
