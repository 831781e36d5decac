"""Terms as quotients of polynomials with rational coefficients, in unknowns that stand for whatever is not arithmetic.

Wherever a term is defined, its quotient's denominator is not 0, and the two have one value.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from ...terms import ONE, ZERO, Term, apply, num, var
from ..records import signs as sg
from .context import Context
from .forms import UNITY, Base, Form, TooLarge, as_exponent, make, pieces_of

HIGHEST_POWER, MOST_PRODUCTS, SHORT_SUM = 200, 30_000_000, 12
_ARITHMETIC = ("add", "sub", "neg", "mul", "div")


class Quotient(NamedTuple):
    above: Any
    below: Any


def is_arithmetic(term: Term) -> bool:
    is_whole_power = term.op == "pow" and term.args[1].op == "num" and term.args[1].value.denominator == 1
    return is_whole_power or term.op in _ARITHMETIC


class Quotients:
    """Call it on the terms that it was made for, or on their parts."""

    def __init__(self, context: Context, terms: Iterable[Term]) -> None:
        self.context = context
        #: What each unknown stands for, and the variable that stands for it.
        self.unknowns: dict[Form, Term] = {}
        self._flat: dict[Term, Term] = {}
        for term in terms:
            self._flattened(term)
        self.ring = fmpq_mpoly_ctx.get(("u", max(1, len(self.unknowns))), "lex")
        one = self.ring.constant(1)
        self._done = {name: Quotient(self.ring.gen(k), one) for k, name in enumerate(self.unknowns.values())}

    def __call__(self, term: Term) -> Quotient:
        return self._quotient(self._flat[term])

    def signs(self, quotient: Quotient) -> int:
        """The signs that the monomials alone allow."""
        each = [self.context.signs(unknown.term) for unknown in self.unknowns]
        return sg.times(monomial_signs(quotient.above, each), monomial_signs(quotient.below, each) & sg.NONZERO)

    def _flattened(self, term: Term) -> Term:
        """An equal term that is arithmetic on the unknowns' variables. Any other part is taken in its normal form."""
        if term not in self._flat:
            if term.op == "num":
                self._flat[term] = term
            elif is_arithmetic(term):
                self._flat[term] = apply(term.op, *map(self._flattened, term.args))
            else:
                self._flat[term] = self._of_form(self.context.form(term))
        return self._flat[term]

    def _of_form(self, form: Form) -> Term:
        factors = (
            self._root(base, piece, count.denominator) ** count.numerator
            for base, exponent in form.powers.items()
            for piece, count in pieces_of(exponent)
        )
        return math.prod(factors, start=num(form.coefficient))

    def _root(self, base: Base, piece: Form, degree: int) -> Term:
        """base^(piece/degree). Unless that exponent is 1, the form promises that the base is not negative."""
        is_plain = piece == UNITY and degree == 1
        if is_plain and base.whole is not None:
            return self._of_form(base.whole)
        if is_plain and base.kind == "sum":
            return _total([self._of_form(monomial.scaled(coefficient)) for monomial, coefficient in base.parts.items()])
        unknown = make(1, {base: as_exponent(piece.scaled(Fraction(1, degree)))})
        return self.unknowns.setdefault(unknown, var(f"u{len(self.unknowns)}"))

    def _quotient(self, flat: Term) -> Quotient:
        if flat not in self._done:
            self._done[flat] = self._computed(flat)
        return self._done[flat]

    def _computed(self, flat: Term) -> Quotient:
        if flat.op == "num":
            return Quotient(self.ring.constant(fmpq(flat.value.numerator, flat.value.denominator)), self.ring.constant(1))
        left = self._quotient(flat.args[0])
        if flat.op == "neg":
            return Quotient(-left.above, left.below)
        if flat.op == "pow":
            return _power(left, flat.args[1].value.numerator)
        right = self._quotient(flat.args[1])
        if flat.op == "mul":
            return _times(left, right)
        if flat.op == "div":
            return _times(left, _power(right, -1))
        return _plus(left, right if flat.op == "add" else Quotient(-right.above, right.below))


def monomial_signs(polynomial: Any, each: Sequence[int]) -> int:
    """The signs of a polynomial, as far as those of its coefficients and of its unknowns give them."""
    total = sg.NOUGHT
    for degrees, coefficient in polynomial.terms():
        powers = (sg.raised(signs, int(degree)) for signs, degree in zip(each, degrees, strict=False))
        total = sg.plus(total, reduce(sg.times, powers, sg.POSITIVE if coefficient > 0 else sg.NEGATIVE))
    return total


def polynomial_term(polynomial: Any, unknowns: Sequence[Term]) -> Term:
    """The polynomial with these terms for its unknowns, as its positive monomials minus its negative ones."""
    positive: list[Term] = []
    negative: list[Term] = []
    for degrees, coefficient in polynomial.terms():
        factors = [x if degree == 1 else x ** int(degree) for x, degree in zip(unknowns, degrees, strict=False) if degree]
        size = num(abs(Fraction(int(coefficient.p), int(coefficient.q))))
        if size is not ONE or not factors:
            factors.insert(0, size)
        (positive if coefficient > 0 else negative).append(reduce(Term.__mul__, factors))
    if not positive:
        return -_total(negative)
    return difference(_total(positive), negative)


def _total(terms: list[Term]) -> Term:
    """Halved, so that a long sum is not a deep one."""
    if len(terms) <= SHORT_SUM:
        return reduce(Term.__add__, terms) if terms else ZERO
    return _total(terms[: len(terms) // 2]) + _total(terms[len(terms) // 2 :])


def difference(minuend: Term, subtrahends: list[Term]) -> Term:
    if len(subtrahends) <= SHORT_SUM:
        return reduce(Term.__sub__, subtrahends, minuend)
    return minuend - _total(subtrahends)


def _product(a: Any, b: Any) -> Any:
    if len(a) * len(b) > MOST_PRODUCTS:
        raise TooLarge("too many monomials")
    return a * b


def _reduced(above: Any, below: Any) -> Quotient:
    if below.is_one():
        return Quotient(above, below)
    common = above.gcd(below)
    common *= (below / common).leading_coefficient()
    return Quotient(above / common, below / common)


def _plus(a: Quotient, b: Quotient) -> Quotient:
    if a.below == b.below:
        return _reduced(a.above + b.above, a.below)
    return _reduced(_product(a.above, b.below) + _product(b.above, a.below), _product(a.below, b.below))


def _times(a: Quotient, b: Quotient) -> Quotient:
    return _reduced(_product(a.above, b.above), _product(a.below, b.below))


def _power(base: Quotient, exponent: int) -> Quotient:
    above, below = base if exponent >= 0 else base[::-1]
    if abs(exponent) > HIGHEST_POWER or below.is_zero():
        raise TooLarge("too high a power, or a divisor that is 0")
    one = above**0
    return _reduced(*(reduce(_product, [part] * abs(exponent), one) for part in (above, below)))
