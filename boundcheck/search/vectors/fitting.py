"""From the programme's floats to exact multipliers in the parameters.

First the fewest rows are kept. The equations then fix most multipliers. Each one that is still free has an interval of good
values at each sample, and gets the simplest product of the problem's own factors that lies in all of them.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from ...kernel.evident.forms import make
from ...numerics.simplest import simplest_between
from ...terms import ONE, Term
from .coefficients import NIL, UNIT, Coefficient, Parameters, constant
from .programme import LARGEST, Block, Choice, Programme, Row

FIRST_SAMPLES, RESTARTS, MOST_TRIES, MOST_FACTORS, NEGLIGIBLE = 3, 5, 7, 12, 1e-4
#: The constant part of a linear equation, beside the numbers of its unknowns.
_RIGHT = -1
Equation = dict[int, Coefficient]


class Identity(NamedTuple):
    """The target is the sum of these multiples."""

    parts: list[tuple[Coefficient, Row]]
    #: The coefficients inside the squares.
    inner: list[Coefficient]


class Fitting:
    def __init__(self, programme: Programme, parameters: Parameters, conditions: Sequence[Term]) -> None:
        self.whole, self.parameters, self.conditions = programme, parameters, conditions
        polys = (programme.target, *(row.poly for row in programme.rows))
        self.has_parameters = any(c.exact is None for poly in polys for c in poly.values())
        self.samples = list(range(FIRST_SAMPLES if self.has_parameters else 1))
        #: Whether there were multipliers at every sample that was tried.
        self.is_feasible = False
        self.factors: list[Coefficient] = []

    def identity(self) -> Identity | None:
        for _ in range(RESTARTS):
            choice = self._fewest()
            self.is_feasible = choice is not None
            programme = self.whole.within(choice) if choice else None
            values = self._exact(programme) if programme else None
            if programme is None or values is None:
                return None
            found = self._written_as_squares(programme, values)
            if isinstance(found, Identity):
                return found
            if found in self.samples:
                return None
            self.samples.insert(0, found)
        return None

    # Few rows.

    def _is_enough(self, programme: Programme, choice: Choice, fixed: dict[int, Coefficient] | None = None) -> bool:
        return all(programme.solve(sample, choice, fixed) is not None for sample in self.samples)

    def _fewest(self) -> Choice | None:
        whole = self.whole
        choice = Choice(frozenset(k for k, row in enumerate(whole.rows) if row.term is ONE), frozenset())
        diagonal = {(b, i): k for k, (b, i, j) in enumerate(whole.entries, len(whole.rows)) if i == j}
        for sample in self.samples:
            if sample != self.samples[0] and whole.solve(sample, choice) is not None:
                continue
            found = whole.solve(sample, whole.everything)
            if found is None:
                return None
            for least in (30 * NEGLIGIBLE, NEGLIGIBLE / 10, -1):
                rows = {k for k in range(len(whole.rows)) if abs(found[k]) > least}
                members = {member for member, k in diagonal.items() if found[k] > least / 10}
                wider = Choice(choice.rows | rows, choice.members | members)
                if whole.solve(sample, wider) is not None:
                    break
            choice = wider
        if len(choice.rows) > 40:
            return None
        for number in reversed(range(len(whole.blocks))):
            fewer = choice._replace(members=frozenset(member for member in choice.members if member[0] != number))
            choice = fewer if fewer != choice and self._is_enough(whole, fewer) else choice
        for k in sorted(choice.rows, key=lambda k: -whole.rows[k].cost):
            fewer = choice._replace(rows=choice.rows - {k})
            choice = fewer if whole.rows[k].term is not ONE and self._is_enough(whole, fewer) else choice
        return choice

    # Exact values.

    def _exact(self, programme: Programme) -> list[Coefficient] | None:
        system = _System()
        equations: dict[object, Equation] = {monomial: {_RIGHT: c} for monomial, c in programme.target.items()}
        for k, column in enumerate(programme.columns):
            for monomial, coefficient in column.items():
                equations.setdefault(monomial, {})[k] = coefficient
        if not all(map(system.assume, sorted(equations.values(), key=len))):
            return None
        fixed: dict[int, Coefficient] = {}
        while True:
            entries = list(enumerate(programme.entries, len(programme.rows)))
            void = {(b, i) for k, (b, i, j) in entries if i == j and system.value(k) is NIL}
            forced = [k for k, (b, i, j) in entries if {(b, i), (b, j)} & void and system.value(k) is not NIL]
            if not all(system.assume({k: UNIT}) for k in forced):
                return None
            fixed |= dict.fromkeys(forced, NIL)
            free = [k for k in range(len(programme.columns)) if system.value(k) is None]
            if not free:
                return [system.value(k) or NIL for k in range(len(programme.columns))]
            if not forced:
                chosen = self._choose(programme, free, fixed)
                if chosen is None or not system.assume({chosen[0]: UNIT, _RIGHT: chosen[1]}):
                    return None
                fixed[chosen[0]] = chosen[1]

    def _choose(self, programme: Programme, free: list[int], fixed: dict[int, Coefficient]) -> tuple[int, Coefficient] | None:
        """A value for one more unknown, which leaves the programme feasible."""
        count = len(programme.rows)
        multipliers = [k for k in free if k < count and programme.rows[k].term is not ONE]
        others = [k for k in free if k not in multipliers]
        self.factors = self._factors(programme) if self.has_parameters else []
        options = []
        for k in [*multipliers, *others][:MOST_TRIES]:
            for cost, value in itertools.islice(self._simplest(self._intervals(programme, k, fixed)), 2):
                if cost < 2 and self._is_enough(programme, programme.everything, fixed | {k: value}):
                    return k, value
                options += [(cost, k, value)] * (cost >= 2)
        guesses = [(k, value) for _, k, value in sorted(options, key=lambda option: option[:2])[:4]]
        # An entry that can vanish is a cross term that cancels.
        guesses = (
            [*((k, NIL) for k in others[:24]), *guesses]
            if len(self.samples) > FIRST_SAMPLES
            else [*guesses, *((k, NIL) for k in others[:24])]
        )
        return next((g for g in guesses if self._is_enough(programme, programme.everything, fixed | dict([g]))), None)

    def _intervals(self, programme: Programme, k: int, fixed: dict[int, Coefficient]) -> np.ndarray:
        ends = np.full((len(self.samples), 2), np.nan)
        for position, sample in enumerate(self.samples):
            for side, way in enumerate((-1, 1)):
                if (found := programme.solve(sample, programme.everything, fixed, (k, way))) is not None:
                    end = (
                        way * np.inf if abs(found[k]) > 0.99 * LARGEST else found[k] + way * NEGLIGIBLE * (1 + 3 * abs(found[k]))
                    )
                    ends[position, side] = end * programme.scaled(sample)[1][k]
        return ends

    def _factors(self, programme: Programme) -> list[Coefficient]:
        """The factors of the conditions on the parameters, and of the coefficients."""
        polys = (programme.target, *(row.poly for row in programme.rows))
        forms = [*(self.parameters(gap).form for gap in self.conditions), *(c.form for poly in polys for c in poly.values())]
        names = frozenset().union(*(form.term.variables for form in forms[len(self.conditions) :]))
        found = dict.fromkeys(
            base.term
            if isinstance(e, int)
            else base.term ** Fraction(1, e.denominator)
            if isinstance(e, Fraction)
            else make(1, {base: e}).term
            for form in forms
            for base, e in form.powers.items()
        )
        terms = sorted((term for term in found if term.variables <= names), key=lambda term: term.size)
        return [factor for factor in map(self.parameters, terms) if factor.values.all()][:MOST_FACTORS]

    def _simplest(self, ends: np.ndarray) -> Iterator[tuple[float, Coefficient]]:
        """A number times powers of the factors, within the ends at each sample; the simplest first."""
        if np.isnan(ends).any():
            return
        if (ends[:, 0] <= 0).all() and (ends[:, 1] >= 0).all():
            yield 0, NIL
        exponents = _exponents(len(self.factors))
        values = np.array([factor.values[self.samples] for factor in self.factors]).reshape(len(self.factors), len(self.samples))
        products = np.exp(exponents @ np.log(np.abs(values))) * (-1) ** (exponents @ (values < 0) % 2)
        ratios = ends[None, :, :] / products[:, :, None]
        low, high = ratios.min(axis=2).max(axis=1), ratios.max(axis=2).min(axis=1)
        prices = np.array([0.6 if self._is_never_nil(factor) else 2.5 for factor in self.factors])
        costs = 0.6 * np.maximum(exponents, 0).sum(axis=1) + np.maximum(-exponents, 0) @ prices
        fitting = np.flatnonzero(low <= high)
        found = []
        for n in fitting[np.argsort(costs[fitting], kind="stable")[:40]]:
            number = _simplest_number(max(low[n], -1e9), min(high[n], 1e9))
            if number:
                found.append((costs[n] + 0.4 * np.log2(abs(number.numerator) * number.denominator), n, number))
        for cost, n, number in sorted(found):
            value = constant(number)
            for factor, exponent in zip(self.factors, exponents[n], strict=True):
                value = reduce(Coefficient.__mul__ if exponent > 0 else Coefficient.__truediv__, [factor] * abs(exponent), value)
            yield float(cost) / 2, value

    def _is_never_nil(self, coefficient: Coefficient) -> bool:
        return coefficient.exact is not None or self.parameters.context.shows(coefficient.term.ne(0))

    # Squares.

    def _written_as_squares(self, programme: Programme, values: list[Coefficient]) -> Identity | int:
        """The identity, or a sample at which a sign in it is wrong."""
        identity = Identity([(c, row) for c, row in zip(values, programme.rows, strict=False) if c], [])
        entries = dict(zip(programme.entries, values[len(programme.rows) :], strict=True))
        for b, block in enumerate(programme.blocks):
            size = range(len(block.basis))
            self._complete_squares(block, {(i, j): entries[b, max(i, j), min(i, j)] for i in size for j in size}, identity)
        wrong = np.any([c.values < 0 for c, row in identity.parts if row.op != "=="] or [NIL.values], axis=0)
        if programme.is_strict:
            wrong |= ~np.any([c.values > 0 for c, row in identity.parts if row.op == ">"] or [NIL.values], axis=0)
        return int(wrong.argmax()) if wrong.any() else identity

    def _complete_squares(self, block: Block, matrix: dict[tuple[int, int], Coefficient], identity: Identity) -> None:
        left = list(range(len(block.basis)))

        def demerit(i: int) -> tuple[int, int]:
            """A pivot should bring in no divisor that may be 0."""
            ratios = [(matrix[i, j] / matrix[i, i]).form for j in left if j != i and matrix[i, j]]
            divisors = {base for form in ratios for base, e in form.powers.items() if isinstance(e, int | Fraction) and e < 0}
            return sum(not self.parameters.context.shows(base.term.ne(0)) for base in divisors), matrix[i, i].term.size

        while pivots := [i for i in left if matrix[i, i] and matrix[i, i].values.all()]:
            i = min(pivots, key=demerit)
            left.remove(i)
            ratios = {j: matrix[i, j] / matrix[i, i] for j in left if matrix[i, j]}
            for j, k in itertools.product(ratios, ratios):
                matrix[j, k] = matrix[k, j] if k < j else matrix[j, k] - ratios[j] * matrix[i, k]
            combination = block.basis[i]
            for j, ratio in ratios.items():
                size = -ratio if ratio.sign < 0 else ratio
                part = block.basis[j] if size.term is ONE else size.term if block.basis[j] is ONE else size.term * block.basis[j]
                combination = combination - part if ratio.sign < 0 else combination + part
            identity.parts.append((matrix[i, i], block.square(combination)))
            identity.inner.extend(ratios.values())
        for i, j in itertools.combinations_with_replacement(left, 2):
            if entry := matrix[i, j]:
                # Off the diagonal no square is left to take it, so it is marked as wrong wherever it is not 0.
                identity.parts.append((entry if i == j else -(entry * entry), block.square(block.basis[i])))


@cache
def _exponents(count: int) -> np.ndarray:
    """All whole exponents for so many factors, up to a total size."""
    found = {(0,) * count}
    for _ in range(6 if count <= 5 else 5 if count <= 7 else 4):
        found |= {(*row[:k], row[k] + step, *row[k + 1 :]) for row in found for k in range(count) for step in (1, -1)}
    return np.array(sorted(found), dtype=int).reshape(len(found), count)


def _simplest_number(low: float, high: float) -> Fraction | None:
    """Not 0, which is tried apart."""
    if low <= 0 <= high:
        return (
            Fraction(1) if high >= 1 else Fraction(-1) if low <= -1 else Fraction(1, int(1 / high) + 1) if high > 0.01 else None
        )
    return simplest_between(Fraction(low), Fraction(high)) if low <= high else None


class _System:
    """Linear equations, kept solved: each pivot is its constant part minus a combination of the free unknowns."""

    def __init__(self) -> None:
        self.solved: dict[int, Equation] = {}

    def value(self, k: int) -> Coefficient | None:
        equation = self.solved.get(k)
        return None if equation is None or set(equation) - {_RIGHT} else equation.get(_RIGHT, NIL)

    def assume(self, given: Equation) -> bool:
        """Whether the equation agrees with the earlier ones."""
        equation = {k: c for k, c in given.items() if c}
        for pivot in [k for k in equation if k in self.solved]:
            _subtract(equation, equation.pop(pivot), self.solved[pivot])
        usable = [k for k, c in equation.items() if k != _RIGHT and c.values.all()]
        if not usable:
            return not equation
        pivot = max(usable, key=lambda k: (equation[k].is_constant, k))
        divisor = equation.pop(pivot)
        equation = {k: c / divisor for k, c in equation.items()}
        for other in self.solved.values():
            if pivot in other:
                _subtract(other, other.pop(pivot), equation)
        self.solved[pivot] = equation
        return True


def _subtract(equation: Equation, factor: Coefficient, other: Equation) -> None:
    for k, coefficient in other.items():
        if difference := equation.get(k, NIL) - factor * coefficient:
            equation[k] = difference
        else:
            equation.pop(k, None)
