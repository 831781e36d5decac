"""Bounding one product by another: multiply known comparisons, each raised to a power that a linear programme finds."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from flint import arb

from ...kernel.evident.forms import Exponent, Form, as_exponent, as_form, make, plus, power, times
from ...kernel.goal import Goal
from ...kernel.records.atoms import exp
from ...kernel.records.interval import fraction, precision
from ...numerics.balls import Point
from ...numerics.effort import spend
from ...numerics.evaluator import BITS, value_at
from ...terms import ONE, CertificateError, Relation, Term, variables_of
from ..proving.samples import samples_of
from .monomials import Needs, Product, Reader, multiplied
from .proof_store import ProofStore
from .simplex import Cheapest, cheapest_combination

#: The powers c at which a family such as log(u) <= u^c/c is offered. Weights on two of them stand for a power between.
TRIED_POWERS = (Fraction(1), Fraction(1, 2), Fraction(1, 10), Fraction(1, 10**7))
#: What using a comparison costs beside its constant, so that short proofs win.
TOLL = 0.02
TRIED_POINTS = 3
_Vector = dict[Term, Fraction]


@dataclass(eq=False)
class Domination:
    """small <= large, which `prove` enters in the store once it is wanted. A family has `at`, its member for a power c > 0."""

    small: Term
    large: Term
    below: Product
    above: Product
    prove: Callable[[], object]
    at: Callable[[Exponent], Domination] | None = None

    @property
    def relation(self) -> Relation:
        return self.small <= self.large

    @cached_property
    def ratio(self) -> Product:
        return self.below / self.above


class Unproved(CertificateError):
    def __init__(self, comparison: Domination) -> None:
        super().__init__(f"{comparison.relation} is not proved")
        self.comparison = comparison


@dataclass
class Weighting:
    """small <= constant*large is the product of these comparisons, each to its power."""

    small: Term
    large: Term
    constant: Term
    uses: list[tuple[Domination, Exponent]]

    @property
    def relation(self) -> Relation:
        return self.small <= self.constant * self.large


class ExponentProgramme:
    """The comparisons at hand on one domain, and what follows from them by multiplying."""

    def __init__(self, domain: Goal, reader: Reader, store: ProofStore) -> None:
        self.domain, self.reader, self.store = domain, reader, store
        self.comparisons: list[Domination] = []
        #: After a failure: how fast each quantity would grow, in a way that the comparisons allow and the target does not.
        self.direction: _Vector = {}
        self._directions: deque[_Vector] = deque(maxlen=12)
        self._columns: dict[tuple[Domination, int], list[tuple[_Vector, float]]] = {}

    @cached_property
    def points(self) -> list[Point]:
        """Where exponents that hold a variable are given a value. Simple fractions keep their linear relations exact."""
        found = samples_of(self.domain).points[: 3 * TRIED_POINTS : 3]
        return [{name: _simple(value) for name, value in point.items()} for point in found] or [{}]

    def number(self, exponent: Exponent, where: int = 0) -> Fraction:
        """Only the innermost values are rounded, so that log(2) and 1/log(2) still cancel."""
        if not isinstance(exponent, Form):
            return Fraction(exponent)
        found = Fraction(exponent.coefficient)
        for base, count in exponent.powers.items():
            if base.parts and isinstance(count, int):
                found *= sum(c * self.number(monomial, where) for monomial, c in base.parts.items()) ** count
                continue
            term, count = (base.term, count) if isinstance(count, int) else (make(1, {base: count}).term, 1)
            value = value_at(term, self.points[where] if term.variables else {})
            if not abs(value) < 1e100 or 0 < abs(value.mid()) < 1e-100:
                raise CertificateError(f"the exponent {exponent} has no usable value")
            found *= fraction(value.mid()).limit_denominator(10**9) ** count
        return found

    def vector(self, product: Product, where: int = 0) -> _Vector:
        return {quantity: self.number(exponent, where) for quantity, exponent in product.powers.items()}

    def withdraw(self, comparison: Domination) -> None:
        """Give up a comparison that could not be proved, or the family of which it is a member."""
        self.comparisons = [c for c in self.comparisons if c is not comparison and not (c.at and c.small is comparison.small)]

    def growth(self, product: Product) -> float:
        return _along(self.direction, self.vector(product))

    def _columns_of(self, comparison: Domination, where: int) -> list[tuple[_Vector, float]]:
        if (comparison, where) not in self._columns:
            constant = comparison.ratio.constant
            size = float(value_at(constant, self.points[where] if constant.variables else {}).log())
            cost = TOLL - (size if math.isfinite(size) else 0)
            columns = [(self.vector(comparison.ratio, where), cost)]
            if comparison.at:
                ratios = (comparison.below / Product(ONE, comparison.above.powers) ** c for c in TRIED_POWERS)
                columns = [(self.vector(r, where), cost - math.log(c)) for r, c in zip(ratios, TRIED_POWERS, strict=True)]
            self._columns[comparison, where] = columns
        return self._columns[comparison, where]

    def solve(self, small: Term, large: Term, plain: bool = False) -> Weighting | None:
        """A constant for small <~ large; it may hold the exponents' variables. If `plain`, no detour is taken to lessen it."""
        target = self.reader.size(small) / self.reader.size(large)
        found = None
        for uses in self._candidates(target, self.comparisons, plain):
            found = found or uses
            if all(samples_of(self.domain).allows(condition) for condition in _conditions(uses)):
                found = uses
                break
        if found is None:
            return None
        members = [(comparison.at(c) if comparison.at else comparison, weight) for comparison, weight, c in found]
        constants = [target.constant, *((member.ratio ** times(weight, -1)).constant for member, weight in members)]
        return Weighting(small, large, self.reader.tidy(multiplied(*constants)), members)

    def least_power(self, small: Term, large: Term, price: Term) -> Exponent | None:
        """A power C with small <= K*large^C, for which log(K) + price*C is least."""
        size = self.reader.size(large)
        free = Domination(large, ONE, size * Product(exp(-price)), Product(), lambda: None)
        for uses in self._candidates(self.reader.size(small), [*self.comparisons, free]):
            return next((weight for comparison, weight, _ in uses if comparison is free), 0)
        return None

    def _combination(self, target: _Vector, columns: list[_Vector], costs: list[float]) -> Cheapest[Term]:
        """Most targets are out of reach, and a direction that showed it for one often shows it for the next."""
        spend(0.1)
        for direction in reversed(self._directions):
            if _along(direction, target) > 0 and all(_along(direction, column) <= 0 for column in reversed(columns)):
                return Cheapest(None, direction)
        spend(len(columns) / 20)
        outcome = cheapest_combination(target, columns, costs)
        if outcome.weights is None:
            self._directions.append({quantity: rate for quantity, rate in outcome.direction.items() if rate})
        return outcome

    def _candidates(self, target: Product, comparisons: list[Domination], plain: bool = False) -> Iterator[list[_Use]]:
        exponents = [e for product in (target, *(c.ratio for c in comparisons)) for e in product.powers.values()]
        symbolic = [e.term for e in exponents if isinstance(e, Form)]
        for where in range(len(self.points) if variables_of(symbolic) else 1):
            offered = [(c, k, *column) for c in comparisons for k, column in enumerate(self._columns_of(c, where))]
            costs = [max(o[3], TOLL / 2) if plain else o[3] for o in offered]
            weights, direction = self._combination(self.vector(target, where), [o[2] for o in offered], costs)
            if weights is None:
                self.direction = self.direction if where else direction
                return
            totals: dict[Domination, tuple[Fraction, Fraction]] = {}
            for position, weight in weights.items():
                comparison, k = offered[position][:2]
                so_far, mean = totals.get(comparison, (0, 0))
                totals[comparison] = so_far + weight, mean + weight * TRIED_POWERS[k]
            uses: list[_Use] | None = [(c, _plain(weight), _plain(mean / weight)) for c, (weight, mean) in totals.items()]
            if uses is not None and symbolic:
                uses = _in_general(target, uses)
            if uses is not None:
                yield uses

    def prove(self, solution: Weighting) -> Relation:
        """Replace one factor at a time, so that nothing that may be 0 is divided by."""
        reader, waiting, steps = self.reader, list(solution.uses), []
        current = reader.size(solution.small)
        for comparison, weight in waiting:
            if isinstance(weight, Form):
                self._require(weight.term >= 0)
                for quantity in (*comparison.below.powers, *comparison.above.powers):
                    reader.require_positive(quantity)
        while waiting:
            options = [(use, current / use[0].below ** use[1]) for use in waiting]
            use, rest = min(options, key=lambda option: len(self._doubtful(option[1])))
            for quantity in self._doubtful(rest):
                reader.require_positive(quantity)
            waiting.remove(use)
            steps.append((replace(rest, constant=reader.tidy(rest.constant)).term, use))
            current = rest * use[0].above ** use[1]
        return self.store.combine(self.domain, solution.relation, [(factor, self._raised(*use)) for factor, use in steps])

    def _doubtful(self, product: Product) -> list[Term]:
        return [q for q, e in product.powers.items() if (isinstance(e, Form) or e < 0) and not self.reader.is_positive(q)]

    def _require(self, relation: Relation) -> None:
        if not self.domain.context.shows(relation):
            raise Needs(relation)

    def _raised(self, comparison: Domination, weight: Exponent) -> Relation:
        try:
            comparison.prove()
        except Unproved:
            raise
        except CertificateError:
            raise Unproved(comparison) from None
        if weight == 1:
            return comparison.relation
        return self.store.fact(self.domain, "pow.keeps", comparison.small, comparison.large, as_form(weight).term)


#: A comparison, its weight, and for a family the power at which it is taken.
_Use = tuple[Domination, Exponent, Exponent]


def _along(direction: _Vector, vector: _Vector) -> float:
    found = sum(float(direction[quantity]) * float(entry) for quantity, entry in vector.items() if quantity in direction)
    return found if abs(found) > 1e-12 else 0


def _conditions(uses: Sequence[_Use]) -> list[Relation]:
    weights = [weight.term >= 0 for _, weight, _ in uses if isinstance(weight, Form)]
    return weights + [c.term > 0 for _, _, c in uses if isinstance(c, Form)]


def _in_general(target: Product, uses: list[_Use]) -> list[_Use] | None:
    """The weights as terms in the exponents' variables, for the comparisons that served at one point."""
    columns: list[tuple[Product, Exponent]] = []
    for comparison, weight, c in uses:
        columns += (
            [(comparison.below, weight), (comparison.above**-1, times(weight, c))]
            if comparison.at
            else [(comparison.ratio, weight)]
        )
    solved = _eliminate(target, columns)
    if solved is None:
        return None
    values, found = iter(solved), []
    for comparison, _, _ in uses:
        weight = next(values)
        moment = next(values) if comparison.at else weight
        if any(not isinstance(value, Form) and value <= 0 for value in (weight, moment)):
            return None
        found.append((comparison, weight, times(moment, _inverse(weight))))
    return found


def _eliminate(target: Product, columns: list[tuple[Product, Exponent]]) -> list[Exponent] | None:
    """Gaussian elimination on normal forms. An unknown that stays free keeps the value that comes with its column."""
    products = [*(product for product, _ in columns), target]
    rows = [[p.powers.get(quantity, 0) for p in products] for quantity in dict.fromkeys(q for p in products for q in p.powers)]
    pivots: dict[int, list[Exponent]] = {}
    for j in range(len(columns)):
        chosen = min((row for row in rows if row[j] != 0), key=lambda row: isinstance(row[j], Form), default=None)
        if chosen is not None:
            rows = [row for row in rows if row is not chosen]
            pivot = [times(entry, _inverse(chosen[j])) for entry in chosen]
            for row in (*rows, *pivots.values()):
                row[:] = [plus(entry, times(times(row[j], -1), other)) for entry, other in zip(row, pivot, strict=True)]
            pivots[j] = pivot
    if any(row[-1] != 0 for row in rows):
        return None
    values = [value for _, value in columns]
    for j, row in pivots.items():
        values[j] = row[-1]
        for free in set(range(len(columns))) - set(pivots):
            values[j] = plus(values[j], times(times(row[free], -1), values[free]))
    return values


def _inverse(exponent: Exponent) -> Exponent:
    return as_exponent(power(as_form(exponent), -1))


def _plain(value: Fraction) -> Exponent:
    return value.numerator if value.denominator == 1 else value


def _simple(value: arb) -> arb:
    if not 1e-3 < abs(value) < 1e6:
        return value
    near = fraction(value.mid()).limit_denominator(12 if abs(value) > 1 else 2000)
    with precision(BITS):
        return arb(near.numerator) / near.denominator
