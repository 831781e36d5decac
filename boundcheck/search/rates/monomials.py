"""A term as a constant times powers of quantities that are not negative: the shape in which rates are compared."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ...kernel.evident.context import Context
from ...kernel.evident.forms import Exponent, Form, as_exponent, as_form, expand, make, plus, times
from ...kernel.evident.normal import summands
from ...kernel.records.atoms import ATOMS, absolute, exp, log
from ...kernel.records.signs import NONNEGATIVE, NONPOSITIVE, NOUGHT, POSITIVE, within
from ...terms import ONE, ZERO, E, Relation, Term, apply, num, var
from ..proving.gaps import total

HALF = Fraction(1, 2)
SUMS = ("add", "sub")


class Needs(Exception):
    """The argument can go on once this relation is known, or the domain is split on it."""

    def __init__(self, relation: Relation) -> None:
        self.relation = relation


def raised(base: Term, exponent: Exponent) -> Term:
    if exponent == 1 or base is ONE:
        return base
    return apply("sqrt", base) if exponent == HALF else base ** as_form(exponent).term


def multiplied(*factors: Term) -> Term:
    first, *rest = [factor for factor in factors if factor is not ONE] or [ONE]
    return math.prod(rest, start=first)


@dataclass(frozen=True)
class Product:
    """`constant`, which is positive, times quantity^exponent over `powers`."""

    constant: Term = ONE
    powers: dict[Term, Exponent] = field(default_factory=dict)

    def __mul__(self, other: Product) -> Product:
        powers = dict(self.powers)
        for quantity, exponent in other.powers.items():
            powers[quantity] = plus(powers.get(quantity, 0), exponent)
        return Product(multiplied(self.constant, other.constant), {q: e for q, e in powers.items() if e != 0})

    def __pow__(self, exponent: Exponent) -> Product:
        return Product(raised(self.constant, exponent), {q: times(e, exponent) for q, e in self.powers.items() if exponent != 0})

    def __truediv__(self, other: Product) -> Product:
        return self * other**-1

    @property
    def term(self) -> Term:
        below = {q: times(e, -1) for q, e in self.powers.items() if not isinstance(e, Form) and e < 0}
        top = multiplied(self.constant, *(raised(q, e) for q, e in self.powers.items() if q not in below))
        return top / multiplied(*(raised(q, e) for q, e in below.items())) if below else top


class Reader:
    """Reads terms as products. Whatever holds only the variables in `fixed` is a constant.

    x^p is the quantity x with the exponent p if `free_exponents`; otherwise it is the quantity exp(p*log(x)).
    """

    def __init__(self, context: Context, fixed: frozenset[str], free_exponents: bool) -> None:
        self.context, self.fixed, self.free_exponents = context, fixed, free_exponents
        self._quantities: dict[tuple[Form, bool], Term] = {}
        self._products: dict[Term, Product] = {}

    def is_constant(self, term: Term) -> bool:
        return term.variables <= self.fixed

    def is_positive(self, term: Term) -> bool:
        return within(self.context.signs(term), POSITIVE)

    def tidy(self, term: Term) -> Term:
        return self.context.form(term).term

    def sign(self, term: Term) -> int:
        """1 if the term is never negative, -1 if never positive, 0 if both."""
        signs = self.context.signs(term)
        if not within(signs, NONNEGATIVE) and not within(signs, NONPOSITIVE):
            raise Needs(self._deciding(term))
        return 0 if within(signs, NOUGHT) else 1 if signs & POSITIVE else -1

    def _deciding(self, term: Term) -> Relation:
        if term.op in ("mul", "div", "neg") or (term.op == "pow" and term.args[1].op == "num"):
            for argument in term.args:
                self.sign(argument)
        return term.args[0] >= 1 if _is_log(term) else term >= 0

    def require_positive(self, quantity: Term) -> None:
        if not self.is_positive(quantity):
            for inner in self.size(quantity).powers if quantity.op in ("mul", "div", "pow", "sqrt") else ():
                if inner is not quantity:
                    self.require_positive(inner)
            if quantity.op == "add" and all(self.context.shows(part >= 0) for part in quantity.args):
                for part in (part for part in quantity.args if self.sign(part)):
                    self.require_positive(part)
            raise Needs(quantity.args[0] > 1 if _is_log(quantity) else quantity > 0)

    def signed_parts(self, term: Term) -> tuple[list[Term], list[Term]]:
        """Terms that are not negative: those that the sum adds, and those that it takes away."""
        added: list[Term] = []
        taken: list[Term] = []
        for written, part in summands(term):
            if sign := self.sign(part):
                (added if sign == written else taken).append(part if sign > 0 else self.size(part).term)
        return added, taken

    def size(self, term: Term) -> Product:
        """The absolute value of a term that is defined."""
        if term not in self._products:
            found = self._size(term)
            self._products[term] = Product(self.tidy(found.constant), found.powers)
        return self._products[term]

    def _size(self, term: Term) -> Product:
        op, args = term.op, term.args
        if self.is_constant(term) and self.is_positive(term):
            return Product(term)
        if self.is_constant(term) and self.is_positive(-term):
            return Product(-term)
        if op in ("neg", "abs"):
            return self.size(args[0])
        if op in ("mul", "div"):
            return self.size(args[0]) * self.size(args[1]) ** (1 if op == "mul" else -1)
        if op == "sqrt":
            return self.size(args[0]) ** HALF
        if op == "pow":
            return self._power(*args)
        if op == "exp":
            return self._exponential(args[0])
        if op in ("log2", "log10") or (op == "log" and len(args) == 2):
            return self.size(log(args[0]) / log(args[1] if op == "log" else num(int(op[3:]))))
        if op == "log":
            return self._logarithm(args[0])
        if op in ("sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "loggamma"):
            return self.size(ATOMS[op].laws(*args)[0][1])  # type: ignore[misc]
        if op == "binomial" and self.context.shows(args[1] >= 0) and self.context.shows(args[1] <= args[0]):
            top, left, right = (apply("factorial", self.tidy(count)) for count in (*args, args[0] - args[1]))
            return self.size(top / (left * right))
        if op in ("min", "max"):
            return self._extreme(term)
        if op == "sum" and len((form := self.context.form(term)).powers) + (form.coefficient != 1) > 1:
            return self.size(form.term)
        return self._sum(term) if op in SUMS else self._quantity(term)

    def _power(self, base: Term, exponent: Term) -> Product:
        power = as_exponent(self.context.form(exponent))
        if not isinstance(power, Form):
            return self.size(base) ** power
        self.require_positive(base)
        if self.is_constant(exponent):
            return self.size(base) ** power
        if (
            self.free_exponents
            and base.variables == exponent.variables
            and all(self._is_confined(var(x)) for x in base.variables)
        ):
            return self._quantity(base**exponent)
        if not self.free_exponents or self.is_constant(base):
            return self._exponential(exponent if base is E else exponent * log(base))
        inside = self.size(base)
        scale = Product() if inside.constant is ONE else self._exponential(exponent * log(inside.constant))
        return scale * Product(ONE, inside.powers) ** power

    def _is_confined(self, term: Term) -> bool:
        span = self.context.enclose(term)
        return bool(span.is_finite and span.lo > 0)

    def _exponential(self, exponent: Term) -> Product:
        found = Product()
        for written, part in [piece for summand in summands(exponent) for piece in self._multiplied_out(*summand)]:
            if self.is_constant(part):
                found *= Product(exp(part)) ** written
            elif sign := self.sign(part):
                size = self.size(part)
                moving = Product(ONE, size.powers).term
                base = self.size(moving.args[0]) if moving.op == "log" else self._quantity(exp(moving))
                found *= base ** times(as_exponent(self.context.form(size.constant)), written * sign)
        return found

    def _multiplied_out(self, written: int, term: Term) -> list[tuple[int, Term]]:
        """The summands of the normal form, unless they cancel each other."""
        parts = [monomial.scaled(c).term for monomial, c in expand(self.context.form(term)).items()]
        agree = any(all(self.context.shows(sign * part >= 0) for part in parts) for sign in (1, -1))
        return [(written, part) for part in (parts if len(parts) > 1 and agree else [term])]

    def _logarithm(self, argument: Term) -> Product:
        inside = self.size(argument)
        exponent = next(iter(inside.powers.values()), 1)
        if inside.constant is ONE and all(e in (exponent, times(exponent, -1)) for e in inside.powers.values()):
            root = Product(ONE, {quantity: 1 if e == exponent else -1 for quantity, e in inside.powers.items()}).term
            if root.op == "exp" or (exponent not in (1, -1) and self.is_positive(root)):
                return self.size(as_form(exponent).term) * self.size(root.args[0] if root.op == "exp" else log(root))
        if self.context.shows(argument <= 1) and not self.context.shows(argument >= 1):
            return self._quantity(log(replace(inside**-1, constant=self.tidy(1 / inside.constant)).term))
        return self._quantity(log(argument))

    def _extreme(self, term: Term) -> Product:
        first, second, *others = term.args
        if others:
            return self.size(apply(term.op, apply(term.op, first, second), *others))
        for small, large in ((first, second), (second, first)):
            if self.context.shows(small <= large):
                return self.size(large if term.op == "max" else small)
        return self._quantity(term)

    def _sum(self, term: Term) -> Product:
        """A difference is worth factoring, since that shows what cancels."""
        parts = summands(term)
        if not all(self.context.shows(written * part >= 0) for written, part in parts):
            if sorted(written for written, _ in parts) == [-1, 1] and any(_is_log(part) for _, part in parts):
                over, under = (part.args[0] if _is_log(part) else exp(part) for _, part in parts)
                if all(_is_log(part) or not part.variables for _, part in parts):
                    return self.size(log(self.tidy(over / under)))
            form = self.context.form(term)
            as_long = [e == 1 and len(base.parts) >= len(parts) for base, e in form.powers.items()] == [True]
            if form.coefficient and not as_long:
                factors = [(base, make(1, {base: e}).term, e) for base, e in form.powers.items()]
                sizes = (
                    self._quantity(b.term) ** e if b.kind == "sum" and isinstance(e, int) else self.size(t) for b, t, e in factors
                )
                return math.prod(sizes, start=Product(num(abs(Fraction(form.coefficient)))))
        return self._quantity(term)

    def _quantity(self, term: Term) -> Product:
        """Terms that differ by a constant factor are one quantity."""
        if self.is_constant(term) and self.is_positive(term):
            return Product(term)
        if not self.context.shows(term >= 0):
            term = _opposite(term) if self.context.shows(term <= 0) else absolute(term)
        form = self.context.form(term)
        first = self._quantities.setdefault((form.monomial, form.coefficient > 0), term)
        scale = Fraction(form.coefficient) / self.context.form(first).coefficient if form.coefficient else 1
        return Product(num(scale), {first: 1})


def _is_log(term: Term) -> bool:
    return term.op == "log" and len(term.args) == 1


def _opposite(term: Term) -> Term:
    parts = summands(term)
    found = total(part for written, part in parts if written < 0)
    for written, part in parts:
        if written > 0:
            found = -part if found is ZERO else found - part
    return found
