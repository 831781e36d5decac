"""A goal as polynomials of known sign. The goal holds if they cannot all have their signs at once."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from flint import arb

from ...kernel.evident.forms import Form, pieces_of
from ...kernel.evident.quotients import Quotients, monomial_signs, polynomial_term
from ...kernel.goal import Goal
from ...kernel.records import signs as sg
from ...kernel.records.interval import fraction
from ...kernel.records.signs import ALLOWED, ANY, NEGATIVE, NONPOSITIVE, NONZERO, NOUGHT, POSITIVE
from ...numerics.effort import remembered, spend
from ...numerics.simplest import simplest_between
from ...terms import ONE, Declined, Relation, Term
from ..proving.gaps import is_whole_power, signed_summands

#: The sign of a longer factor is not worth asking the context for.
SHORT_FACTOR = 10
HIGHEST_ROOT = 12
#: No identity is found among polynomials this long, and no count of steps would interrupt their arithmetic.
MOST_MONOMIALS = 5000


class Signed(NamedTuple):
    """A polynomial that is not negative, or is 0 if it is among the equalities, and a term by which `combine` sees that."""

    polynomial: Any
    term: Term
    is_strict: bool = False

    def times(self, other: Signed) -> Signed:
        return Signed(self.polynomial * other.polynomial, product(self.term, other.term), self.is_strict and other.is_strict)

    @property
    def is_estimate(self) -> bool:
        """Whether it only bounds a constant such as pi."""
        return not self.term.variables and len(self.polynomial) > 1

    @property
    def degree(self) -> int:
        return int(self.polynomial.total_degree())


def product(*factors: Term) -> Term:
    first, *rest = [factor for factor in factors if factor is not ONE] or [ONE]
    return math.prod(rest, start=first)


def _monomials(part: Term) -> int:
    """About how many a whole power of a sum has."""
    if not is_whole_power(part):
        return 1
    count = min(len(signed_summands(part.args[0])), len(part.variables) + 1)
    return math.comb(abs(int(part.args[1].value)) + count - 1, count - 1)


class System:
    """`denial` is what would hold if the conclusion failed; it is None unless that is an inequality."""

    def __init__(self, goal: Goal) -> None:
        self.goal, self.context = goal, goal.context
        gap = goal.conclusion.gap
        stated = [(premise.gap, ALLOWED[premise.op]) for premise in _connected(goal)]
        if any(_monomials(part) > MOST_MONOMIALS for term in (gap, *(term for term, _ in stated)) for part in term.subterms()):
            raise Declined("a power is too long to multiply out")
        self.quotients, evident = self._with_unknowns([gap, *(term for term, _ in stated)])
        self.unknowns = [unknown.term for unknown in self.quotients.unknowns]
        self.signs = [self.context.signs(unknown) for unknown in self.unknowns]
        self.one = Signed(self.quotients.ring.constant(1), ONE, True)
        self.inequalities: list[Signed] = []
        self.equalities: list[Signed] = []
        for term, signs in (*evident, *stated):
            self._learn(term, signs)
        failing = ANY & ~ALLOWED[goal.conclusion.op]
        self.denial = self.signed(gap, failing) if failing not in (NOUGHT, NONZERO) else None
        if self.denial is None:
            self._learn(gap, failing)
        self._divisors: list[tuple[Any, list[Any]]] = []
        self._find_divisors()

    def term(self, polynomial: Any) -> Term:
        return polynomial_term(polynomial, self.unknowns)

    def reduced(self, polynomial: Any) -> Any:
        """The remainder after division by each equality in turn. It is linear in the polynomial."""
        for divisor, _ in self._divisors:
            polynomial %= divisor
        return polynomial

    def multiples(self, polynomial: Any) -> tuple[Any, list[Term]]:
        """The remainder, and the multiples of equalities that make up the rest."""
        remainder, cofactors = self._divided(polynomial)
        pairs = zip(self.equalities, cofactors, strict=True)
        return remainder, [product(self.term(cofactor), equality.term) for equality, cofactor in pairs if cofactor]

    def _divided(self, polynomial: Any) -> tuple[Any, list[Any]]:
        cofactors = [polynomial * 0] * len(self.equalities)
        for divisor, origin in self._divisors:
            quotient, polynomial = divmod(polynomial, divisor)
            cofactors = [cofactor + quotient * share for cofactor, share in zip(cofactors, origin, strict=True)]
        return polynomial, cofactors

    def _find_divisors(self) -> None:
        """Each equality is reduced by those before it. A divisor is kept with the cofactors that give it from the equalities."""
        for position, equality in enumerate(self.equalities):
            remainder, cofactors = self._divided(equality.polynomial)
            origin = [-cofactor for cofactor in cofactors]
            origin[position] += 1
            if remainder:
                self._divisors.append((remainder, origin))
        # A division can bring back what an earlier one removed.
        self._divisors += self._divisors[-2::-1]

    def signed(self, term: Term, signs: int) -> Signed:
        """The term without its denominator and without the factors that are evidently not 0, turned so as to be >= 0."""
        above, below = self.quotients(term)
        over, under, cleared = [], [], self.one.polynomial
        for factor, count in _factors(below):
            sign = self._strict_sign(factor)
            # An even power clears a divisor of unknown sign.
            clearing, power = (factor * sign, count) if sign else (factor, count + count % 2)
            over.append(self.term(clearing) ** power if power > 1 else self.term(clearing))
            cleared *= clearing**power
        polynomial = above * (cleared / below)
        for factor, count in _factors(above):
            if (sign := self._strict_sign(factor)) and polynomial.total_degree() > count * factor.total_degree():
                under += [self.term(factor * sign)] * count
                polynomial /= (factor * sign) ** count
        if signs in (NEGATIVE, NONPOSITIVE):
            polynomial, term = -polynomial, -term
        scaled = product(term, *over)
        return Signed(polynomial, scaled / product(*under) if under else scaled, not signs & NOUGHT)

    def _strict_sign(self, factor: Any) -> int:
        signs = monomial_signs(factor, self.signs)
        if not sg.decided(signs) and len(factor) <= SHORT_FACTOR:
            signs = self.context.signs(self.term(factor))
        return {POSITIVE: 1, NEGATIVE: -1}.get(signs, 0)

    def _learn(self, term: Term, signs: int) -> None:
        if signs == ANY:
            return
        found = self.signed(term, signs)
        if signs == NONZERO:
            found = Signed(found.polynomial**2, found.term**2, True)
        known = self.equalities if signs == NOUGHT else self.inequalities
        is_trivial = found.polynomial.is_constant() and not _is_absurd(found, signs)
        twins = [other for other in known if _is_positive_multiple(other.polynomial, found.polynomial)]
        if is_trivial or any(twin.is_strict or not found.is_strict for twin in twins):
            return
        known[:] = [other for other in known if all(other is not twin for twin in twins)] + [found]

    def _with_unknowns(self, terms: list[Term]) -> tuple[Quotients, list[tuple[Term, int]]]:
        """Also what is evident of each unknown. Those that are defined by others come first, so that division removes them."""
        evident: dict[Form, list[Term]] = {}
        while True:
            spend(0.3 + sum(term.size for term in terms) / 150)
            quotients = Quotients(self.context, terms)
            new = [unknown for unknown in quotients.unknowns if unknown not in evident]
            if not new:
                break
            evident |= {unknown: list(self._about(unknown)) for unknown in new}
            terms = [*terms, *(term for unknown in new for term in evident[unknown])]
        order = sorted(evident, key=lambda unknown: -unknown.term.size)
        facts = [(term, self.context.signs(term)) for unknown in order for term in evident[unknown]]
        return Quotients(self.context, [*(unknown.term for unknown in order), *terms]), facts

    def _about(self, unknown: Form) -> Iterator[Term]:
        """Terms in the unknown whose signs may be evident."""
        term = unknown.term
        yield term
        for base, exponent in unknown.powers.items():
            degree = 2 if base.kind == "abs" and exponent == 1 else max(count.denominator for _, count in pieces_of(exponent))
            if 1 < degree <= HIGHEST_ROOT:
                yield term**degree - self.context.form(term**degree).term
            if isinstance(exponent, Form) or degree > HIGHEST_ROOT:
                yield term - 1
        span = self.context.enclose(term)
        if low := _simple_end(span.lo, -1):
            yield term - low
        if high := _simple_end(span.hi, 1):
            yield high - term


def _connected(goal: Goal) -> list[Relation]:
    """The premises that share a variable with the conclusion, or with one that does; all of them, if the conclusion has none."""
    names = goal.conclusion.variables
    while True:
        near = [premise for premise in goal.premises if not names or premise.variables & names]
        wider = names.union(*(premise.variables for premise in near))
        if wider == names:
            return near
        names = wider


def _factors(polynomial: Any) -> list[tuple[Any, int]]:
    return [] if polynomial.is_constant() else [(factor, int(count)) for factor, count in polynomial.factor()[1]]


def _is_absurd(constant: Signed, signs: int) -> bool:
    if constant.polynomial.is_zero():
        return constant.is_strict
    return signs == NOUGHT or constant.polynomial.leading_coefficient() < 0


def _is_positive_multiple(a: Any, b: Any) -> bool:
    if len(a) != len(b) or a.is_zero():
        return False
    ratio = a.leading_coefficient() / b.leading_coefficient()
    return ratio > 0 and a == b * ratio


def _simple_end(end: arb, outward: int) -> Fraction | None:
    if not arb(2) ** -60 < abs(end) < arb(2) ** 60:
        return None
    exact = fraction(end)
    if exact.denominator <= 1024:
        return exact
    return simplest_between(*sorted((exact + outward * abs(exact) / 10**20, exact + outward * abs(exact) / 10**7)))


@remembered
def system_of(goal: Goal) -> System:
    return System(goal)
