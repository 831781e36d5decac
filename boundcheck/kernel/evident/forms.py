"""Normal forms: a rational number times powers of bases, where sums are multiplied out and factored again.

A form is defined where each of its powers is. Every operation here keeps two things: where its arguments are defined
its result is defined, and has the right value. That needs one promise from the caller: a base with an exponent that is
not a rational number is positive wherever the form is used.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from flint import fmpz_mpoly_ctx

from ...terms import ONE, Declined, E, Term, apply, num
from ...terms.printing import identity
from ..caches import remembered

Rational: TypeAlias = int | Fraction
Exponent: TypeAlias = "int | Fraction | Form"
#: Monomials (forms with coefficient 1) and their coefficients.
Polynomial: TypeAlias = "dict[Form, Rational]"
MOST_MONOMIALS, MOST_BITS, MOST_DEGREE = 1200, 30_000, 48


class TooLarge(Declined):
    """A normal form that would cost too much to write out."""


class Base:
    """What is raised to a power. By `kind`:

    "atom": a variable, pi, or a function's value; `inner` is the base under it if that function is log.
    "e": the constant. "sum": `parts`, added up. "abs": the absolute value of the base `inner`.
    "whole": the form `whole`, which is not negative and is kept in one piece: a prime, or minus a negative base.
    """

    def __init__(
        self, kind: str, term: Term, inner: Base | None = None, parts: Polynomial | None = None, whole: Form | None = None
    ) -> None:
        self.kind, self.term, self.inner, self.parts, self.whole = kind, term, inner, parts or {}, whole
        # Bases are told apart, ordered and cached by their keys. `identity` is a text that no other term has. The parts count
        # too, since x^y + 1 has other parts where x is known to be positive.
        mark = "|" if kind == "abs" else kind[0]
        content = self._content()
        self.key: str = mark + identity(term) + (f"\n{content}\n" if content else "")

    def _content(self) -> str:
        if self.inner:
            return self.inner.key
        return self.whole.shape if self.whole else "+".join(part.shape for part in self.parts)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Base) and self.key == other.key

    @cached_property
    def form(self) -> Form:
        return make(1, {self: 1})


class Form:
    """`coefficient` times the product of base^exponent over `powers`. Build one with `make`."""

    def __init__(self, coefficient: Rational, powers: Mapping[Base, Exponent], shape: str) -> None:
        self.coefficient, self.powers, self.shape = coefficient, powers, shape
        self.key = f"{coefficient.numerator:x}/{coefficient.denominator:x}{shape}"

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and self.key == other.key

    def __repr__(self) -> str:
        return str(self.term)

    def scaled(self, factor: Rational) -> Form:
        return Form(_tidy(self.coefficient * factor), self.powers, self.shape) if factor else NOTHING

    @cached_property
    def monomial(self) -> Form:
        return Form(1, self.powers, self.shape)

    @cached_property
    def term(self) -> Term:
        above: list[Term] = []
        below: list[Term] = []
        negative = self.coefficient < 0
        for base, exponent in self.powers.items():
            if negative and exponent in (1, -1) and any(c < 0 for c in base.parts.values()):
                # 1 - p reads better than -(p - 1).
                (above if exponent == 1 else below).append(polynomial_term({m: -c for m, c in base.parts.items()}))
                negative = False
                continue
            falls = base.kind != "e" and not isinstance(exponent, Form) and exponent < 0
            (below if falls else above).append(_power_term(base, times(exponent, -1) if falls else exponent))
        size = magnitude(self.coefficient)
        if size.numerator != 1:
            above.insert(0, num(size.numerator))
        if size.denominator != 1:
            below.insert(0, num(size.denominator))
        top = _product(above, negative)
        return top / _product(below) if below else top


def _product(factors: list[Term], negative: bool = False) -> Term:
    first, *rest = factors or [ONE]
    return math.prod(rest, start=-first if negative else first)


def _power_term(base: Base, exponent: Exponent) -> Term:
    if exponent == 1:
        return base.term
    if base.kind == "e":
        return apply("exp", as_form(exponent).term)
    return apply("sqrt", base.term) if exponent == Fraction(1, 2) else base.term ** as_form(exponent).term


def polynomial_term(parts: Polynomial) -> Term:
    ordered = sorted(parts, key=lambda monomial: (parts[monomial] < 0, not monomial.powers, monomial.key))
    if len(ordered) > 24:
        halves = ordered[: len(ordered) // 2], ordered[len(ordered) // 2 :]
        return apply("add", *(polynomial_term({monomial: parts[monomial] for monomial in half}) for half in halves))
    total = ordered[0].scaled(parts[ordered[0]]).term if ordered else num(0)
    for monomial in ordered[1:]:
        total = apply("add" if parts[monomial] > 0 else "sub", total, monomial.scaled(magnitude(parts[monomial])).term)
    return total


def magnitude(value: Rational) -> Rational:
    return -value if value < 0 else value


def _tidy(value: Rational) -> Rational:
    return value.numerator if value.denominator == 1 else value


NOTHING, UNITY = Form(0, {}, ""), Form(1, {}, "")
EULER = Base("e", E)


def as_form(value: Exponent) -> Form:
    return value if isinstance(value, Form) else UNITY.scaled(value)


def as_exponent(form: Form) -> Exponent:
    return form if form.powers else form.coefficient


def plus(a: Exponent, b: Exponent) -> Exponent:
    if isinstance(a, Form) or isinstance(b, Form):
        return as_exponent(add(as_form(a), as_form(b)))
    return _tidy(a + b)


def times(a: Exponent, b: Exponent) -> Exponent:
    if isinstance(a, Form) or isinstance(b, Form):
        return as_exponent(multiply(as_form(a), as_form(b)))
    return _tidy(a * b)


def make(coefficient: Rational, powers: Mapping[Base, Exponent]) -> Form:
    """The form, with whole^1 opened and abs(b)^2 written b^2."""
    if not coefficient:
        return NOTHING
    kept: dict[Base, Exponent] = {}
    opened = []
    for base in sorted(powers, key=lambda base: base.key):
        exponent = powers[base]
        if base.whole is not None and (count := math.floor(constant_part(exponent))):
            opened.append(power(base.whole, count))
            exponent = plus(exponent, -count)
        elif base.kind == "abs" and base.inner and (count := 2 * math.floor(constant_part(exponent) / Fraction(2))):
            opened.append(power(base.inner.form, count))
            exponent = plus(exponent, -count)
        if exponent != 0:
            kept[base] = exponent
    shape = "".join(
        f"[{base.key}^{e if type(e) is int and -99 < e < 99 else '{' + as_form(e).key + '}'}]" for base, e in kept.items()
    )
    form = Form(_tidy(coefficient), kept, shape)
    return multiply(form, *opened) if opened else form


def multiply(*forms: Form) -> Form:
    coefficient: Rational = 1
    powers: dict[Base, Exponent] = {}
    for form in forms:
        coefficient *= form.coefficient
        for base, exponent in form.powers.items():
            powers[base] = plus(powers[base], exponent) if base in powers else exponent
    return make(coefficient, powers)


def power(form: Form, n: int) -> Form:
    """form^n, where that is defined."""
    size = max(abs(form.coefficient.numerator), form.coefficient.denominator)
    if (size > 1 and abs(n) * size.bit_length() > MOST_BITS) or (n < 0 and not form.coefficient):
        raise TooLarge("a power with too many digits, or none")
    coefficient = Fraction(form.coefficient) ** (n if size > 1 or n == 0 else 2 + n % 2)
    return make(coefficient, {base: times(exponent, n) for base, exponent in form.powers.items()})


def constant_part(exponent: Exponent) -> Rational:
    return pieces(exponent).get(UNITY, 0) if isinstance(exponent, Form) else exponent


@remembered(20_000)
def pieces(exponent: Form) -> Polynomial:
    """The form as a rational combination of monomials, such that adding 1 to it changes only the piece UNITY."""
    divisor = make(1, {b: -e for b, e in exponent.powers.items() if b.kind == "sum" and isinstance(e, int) and e < 0})
    above, below = dict(expand(multiply(exponent, divisor))), expand(divisor)
    if not below:
        raise TooLarge("a divisor that is 0")
    lead = max(below, key=lambda monomial: monomial.key)
    constant = _tidy(Fraction(above.get(lead, 0), below[lead]))
    accumulate(above, below, -constant)
    found: Polynomial = {UNITY: constant} if constant else {}
    for monomial, coefficient in above.items():
        piece = multiply(monomial, power(divisor, -1))
        accumulate(found, {piece.monomial: piece.coefficient}, coefficient)
    return found


def accumulate(total: Polynomial, parts: Polynomial, factor: Rational) -> None:
    for monomial, coefficient in parts.items():
        total[monomial] = _tidy(total.get(monomial, 0) + coefficient * factor)
        if not total[monomial]:
            del total[monomial]


@remembered(50_000)
def expand(form: Form) -> Polynomial:
    """The form with every whole, positive power of a sum multiplied out. The result is shared: do not change it."""
    counts = {
        base: math.floor(constant_part(e)) for base, e in form.powers.items() if base.kind == "sum" and constant_part(e) >= 1
    }
    if not counts:
        return {form.monomial: form.coefficient} if form.coefficient else {}
    for base, n in counts.items():
        if n > 1 and (n > 2 * MOST_DEGREE or math.comb(n + len(base.parts) - 1, n) > MOST_MONOMIALS // 2):
            raise TooLarge("too high a power of a sum")
    rest = {base: plus(e, -counts[base]) if base in counts else e for base, e in form.powers.items()}
    total = expand(make(form.coefficient, rest))
    for base, count in counts.items():
        for _ in range(count):
            total, previous = {}, total
            if len(previous) * len(base.parts) > 4 * MOST_MONOMIALS:
                raise TooLarge("too many monomials")
            for a, coefficient in previous.items():
                for b in base.parts:
                    accumulate(total, _expand_product(a, b), coefficient * base.parts[b])
    return total


@remembered(100_000)
def _expand_product(a: Form, b: Form) -> Polynomial:
    return expand(multiply(a, b))


@remembered(50_000)
def add(*summands: Form) -> Form:
    forms = [form for form in summands if form.coefficient]
    if len({form.shape for form in forms}) <= 1:
        return forms[0].monomial.scaled(sum(form.coefficient for form in forms)) if forms else NOTHING
    # The least power of each base comes out first, so that no sum is multiplied out without need and none is left below.
    shared: dict[Base, Exponent] = {}
    for base in dict.fromkeys(base for form in forms for base in form.powers):
        exponents = [form.powers.get(base, 0) for form in forms]
        least = min(map(constant_part, exponents))
        symbolic = {plus(exponent, -constant_part(exponent)) for exponent in exponents}
        shared[base] = plus(symbolic.pop(), least) if len(symbolic) == 1 else least
    total: Polynomial = {}
    for form in forms:
        rest = {base: plus(form.powers.get(base, 0), times(exponent, -1)) for base, exponent in shared.items()}
        accumulate(total, expand(make(form.coefficient, rest)), 1)
    return multiply(make(1, shared), factor(total))


def factor(parts: Polynomial) -> Form:
    """The polynomial as a product. Each pair of a base and a piece of its exponents serves as one unknown."""
    if len(parts) <= 1:
        return next((monomial.scaled(coefficient) for monomial, coefficient in parts.items()), NOTHING)
    rows = [{(b, piece): c for b, e in monomial.powers.items() for piece, c in pieces_of(e)} for monomial in parts]
    unknowns = sorted({unknown for row in rows for unknown in row}, key=lambda unknown: (unknown[0].key, unknown[1].key))
    # Each unknown's degrees are shifted to start at 0 and scaled to integers, as are the coefficients.
    least = [min(row.get(unknown, 0) for row in rows) for unknown in unknowns]
    shifted = [[row.get(unknown, 0) - low for unknown, low in zip(unknowns, least, strict=True)] for row in rows]
    scales = [math.lcm(*(degree.denominator for degree in column)) for column in zip(*shifted, strict=True)]
    multiple = math.lcm(*(coefficient.denominator for coefficient in parts.values()))
    table: dict[tuple[int, ...], int] = {}
    for degrees, coefficient in zip(shifted, parts.values(), strict=True):
        vector = tuple(int(degree * scale) for degree, scale in zip(degrees, scales, strict=True))
        table[vector] = table.get(vector, 0) + int(coefficient * multiple)

    def monomial_of(degrees: Iterable[Rational]) -> Form:
        return multiply(
            *(make(1, {b: times(as_exponent(piece), d)}) for (b, piece), d in zip(unknowns, degrees, strict=True) if d)
        )

    content, factors = _irreducibles(table)
    if len(factors) == 1 and factors[0][1] == 1 and not any(least) and len(table) == len(parts):
        return _primitive(parts)
    product = [monomial_of(least).scaled(Fraction(content, multiple))]
    for polynomial, count in factors:
        total: Polynomial = {}
        for vector, coefficient in polynomial.items():
            form = monomial_of(_tidy(Fraction(int(degree), scale)) for degree, scale in zip(vector, scales, strict=True))
            accumulate(total, {form.monomial: form.coefficient}, int(coefficient))
        product.append(power(_primitive(total), count))
    return multiply(*product)


def _irreducibles(table: dict[tuple[int, ...], int]) -> tuple[int, list[tuple[dict[tuple[int, ...], int], int]]]:
    """The content, and the factors with their multiplicities; or the polynomial whole, if it is too large to factor."""
    count = len(next(iter(table)))
    if max(map(max, table)) <= MOST_DEGREE and len(table) * count <= 4000:
        # python-flint overflows while it sorts factors that have long coefficients.
        with suppress(OverflowError):
            content, factors = fmpz_mpoly_ctx.get(("x", count), "lex").from_dict(table).factor()
            return int(content), [(polynomial.to_dict(), int(times)) for polynomial, times in factors]
    return 1, [(table, 1)]


def pieces_of(exponent: Exponent) -> Iterable[tuple[Form, Rational]]:
    return pieces(exponent).items() if isinstance(exponent, Form) else [(UNITY, exponent)]


def _primitive(parts: Polynomial) -> Form:
    """A number times one base, whose parts have coprime integer coefficients and a positive lead."""
    if len(parts) <= 1:
        return factor(parts)
    ordered = sorted(parts, key=lambda monomial: (not monomial.powers, monomial.key))
    content = Fraction(math.gcd(*(c.numerator for c in parts.values())), math.lcm(*(c.denominator for c in parts.values())))
    content *= 1 if parts[ordered[0]] > 0 else -1
    scaled = {monomial: _tidy(parts[monomial] / content) for monomial in ordered}
    return make(content, {Base("sum", polynomial_term(scaled), parts=scaled): 1})
