"""One-sided limits, by expansions in h and L = log(1/h) as h falls to 0, with the other variables held fixed."""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from ...terms import OO, Declined, Term, apply, fresh_name, var
from ..records.atoms import ATOMS, exp, log
from ..records.interval import fraction
from ..records.signs import NEGATIVE, POSITIVE
from .context import Context
from .derivative import derivative
from .forms import NOTHING, UNITY, Form, add, as_form, multiply

#: (a, b) stands for h^a*L^-b. Orders add under products, and the smaller tuple is the larger function.
Order = tuple[Fraction | int, Fraction | int]
CONSTANT: Order = (0, 0)
LOGARITHM: Order = (0, -1)
FLAT = 10**6


class NoLimit(Declined):
    """The expansion does not settle the limit."""


class Series(NamedTuple):
    """The sum of coefficient*order over `terms`, plus O(error)."""

    terms: list[tuple[Order, Form]]
    error: Order = (FLAT, 0)

    @property
    def lead(self) -> Order:
        return self.terms[0][0] if self.terms else self.error


def _join(a: Order, b: Order) -> Order:
    return a[0] + b[0], a[1] + b[1]


def _scale(order: Order, factor: Fraction | int) -> Order:
    return order[0] * factor, order[1] * factor


def find_limit(context: Context, term: Term, name: str, to: Term, side: int) -> Term:
    """The limit as `name` tends to `to` (from above if side is 1), which may be OO or -OO; so may the limit.

    The term must be defined all along the way, and `to` defined and free of `name`.
    """
    h = var(fresh_name("h", context.variables | term.variables | to.variables))
    approach = {OO: 1 / h, -OO: -1 / h}.get(to) or to + side * h
    moved = term.subs({name: approach})
    for length in (2, 4, 7):
        try:
            expander = _Expander(context, h, length)
            series = expander.expand(moved)
            if series.lead < CONSTANT:
                return OO if expander.sign(series) > 0 else -OO
            if series.error > CONSTANT:
                return dict(series.terms).get(CONSTANT, NOTHING).term
        except Declined:
            continue
    raise NoLimit(f"no limit of {term} as {name} tends to {to}")


class _Expander:
    def __init__(self, context: Context, h: Term, length: int) -> None:
        self.context, self.h, self.length = context, h, length
        self.done: dict[Term, Series] = {h: Series([((1, 0), UNITY)])}

    def collect(self, terms: Iterable[tuple[Order, Form]], error: Order) -> Series:
        groups: dict[Order, list[Form]] = {}
        for order, coefficient in terms:
            if order < error:
                groups.setdefault(order, []).append(coefficient)
        kept: list[tuple[Order, Form]] = []
        for order in sorted(groups):
            if len(kept) == self.length:
                return Series(kept, order)
            if (total := add(*groups[order])).coefficient:
                kept.append((order, total))
        return Series(kept, error)

    def plus(self, a: Series, b: Series) -> Series:
        return self.collect(a.terms + b.terms, min(a.error, b.error))

    def times(self, a: Series, b: Series) -> Series:
        products = ((_join(p, q), multiply(c, d)) for p, c in a.terms for q, d in b.terms)
        return self.collect(products, min(_join(a.error, b.lead), _join(b.error, a.lead)))

    def scaled(self, a: Series, factor: Form, order: Order = CONSTANT) -> Series:
        return self.collect(((_join(p, order), multiply(c, factor)) for p, c in a.terms), _join(a.error, order))

    def constant(self, term: Term) -> Series:
        if self.context.obstacle(term):
            raise NoLimit(f"{term} may be undefined")
        return self.collect([(CONSTANT, self.context.form(term))], (FLAT, 0))

    def sign(self, a: Series) -> int:
        """The sign that the function has for all small h."""
        signs = self.context.form_signs(a.terms[0][1]) if a.terms else None
        if signs not in (POSITIVE, NEGATIVE):
            raise NoLimit("the leading coefficient may be 0")
        return 1 if signs == POSITIVE else -1

    def expand(self, term: Term) -> Series:
        if term not in self.done:
            self.done[term] = self._expand(term) if self.h.name in term.variables else self.constant(term)
        return self.done[term]

    def _expand(self, term: Term) -> Series:
        op, args = term.op, term.args
        if op not in ATOMS:
            raise NoLimit(f"no expansion of {op}")
        if op in ("add", "sub"):
            return self.plus(self.expand(args[0]), self.scaled(self.expand(args[1]), as_form(1 if op == "add" else -1)))
        if op in ("mul", "div"):
            return self.times(self.expand(args[0]), self.expand(args[1] if op == "mul" else args[1] ** -1))
        if op == "pow":
            exponent = self.context.form(args[1]) if self.h.name not in args[1].variables else None
            if exponent and not exponent.powers:
                return self.power(self.expand(args[0]), Fraction(exponent.coefficient))
            return self.expand(exp(args[1] * log(args[0])))
        if op in ("min", "max") and len(args) == 2:
            return self.extreme(op, *args)
        atom = ATOMS[op]
        if atom.laws and not atom.limits:
            for conditions, equal in atom.laws(*args):
                if not conditions:
                    return self.expand(equal)
        if len(args) != 1:
            raise NoLimit(f"no expansion of {op}")
        inner = self.expand(args[0])
        if op in ("neg", "abs"):
            return self.scaled(inner, as_form(-1 if op == "neg" else self.sign(inner)))
        if op == "log":
            return self.log(inner)
        if inner.lead >= CONSTANT:
            return self.taylor(apply(op, self.h), inner)
        if op == "exp":
            return self.exp(inner)
        if self.sign(inner) not in atom.limits:
            raise NoLimit(f"{op} has no known limit there")
        value, rate = atom.limits[self.sign(inner)]
        return self.collect(self.constant(value).terms, _scale(inner.lead, -rate))

    def extreme(self, op: str, a: Term, b: Term) -> Series:
        try:
            return self.expand(a if (self.sign(self.expand(a - b)) > 0) == (op == "max") else b)
        except NoLimit:
            # min and max move no further than their arguments do.
            (first, drift), (second, other_drift) = self.settle(self.expand(a)), self.settle(self.expand(b))
            return self.collect(self.constant(apply(op, first, second)).terms, min(drift.lead, other_drift.lead))

    def settle(self, a: Series) -> tuple[Term, Series]:
        """The limit, and the small remainder."""
        if a.error <= CONSTANT or a.lead < CONSTANT:
            raise NoLimit("the argument has no limit")
        return dict(a.terms).get(CONSTANT, NOTHING).term, Series([term for term in a.terms if term[0] > CONSTANT], a.error)

    def taylor(self, function: Term, inner: Series) -> Series:
        """`function`, a term in h, of a convergent series. Each derivative used, and the next, is defined at the limit."""
        centre, small = self.settle(inner)
        total, product = Series([]), Series([(CONSTANT, UNITY)])
        for k in range(self.length + 1):
            coefficient = self.constant(function.subs({self.h.name: centre}) / math.factorial(k))
            total = self.plus(total, self.times(coefficient, product) if k < self.length else Series([], product.lead))
            function, product = derivative(function, self.h.name), self.times(product, small)
        return total

    def relative(self, a: Series) -> Series:
        """The series over its leading term: 1 plus something small."""
        self.sign(a)
        return self.scaled(a, self.context.form(1 / a.terms[0][1].term), _scale(a.lead, -1))

    def power(self, a: Series, exponent: Fraction) -> Series:
        if exponent.denominator == 1 and 1 <= exponent <= 6:
            return a if exponent == 1 else self.times(a, self.power(a, exponent - 1))
        if not a.terms and exponent > 0:
            return Series([], _scale(a.error, exponent))
        unit = self.taylor(self.h**exponent, self.relative(a))
        return self.times(self.scaled(unit, UNITY, _scale(a.lead, exponent)), self.constant(a.terms[0][1].term ** exponent))

    def log(self, a: Series) -> Series:
        unit = self.taylor(log(self.h), self.relative(a))
        # log(L) is O(L^(1/8)).
        lead = self.collect([(LOGARITHM, as_form(-a.lead[0]))], (0, Fraction(-1, 8)) if a.lead[1] else (FLAT, 0))
        return self.plus(self.plus(lead, self.constant(log(a.terms[0][1].term))), unit)

    def exp(self, a: Series) -> Series:
        """Of an unbounded series."""
        sign, coefficient = self.sign(a), a.terms[0][1]
        rest = Series(a.terms[1:], a.error)
        if a.lead == LOGARITHM and not coefficient.powers and rest.lead >= CONSTANT and rest.error > CONSTANT:
            return self.scaled(self.taylor(exp(self.h), rest), UNITY, (-coefficient.coefficient, 0))
        if sign > 0:
            raise NoLimit("exponential growth")
        if a.lead < LOGARITHM:
            return Series([], (FLAT, 0))
        # The argument is eventually below any fraction of its leading term.
        most = self.context.enclose(coefficient.term).hi
        rate = -fraction(most) if a.lead == LOGARITHM and -FLAT < most < -1e-9 else 0
        return Series([], (rate * Fraction(99, 100), 0) if rate > 0 else (0, FLAT))
