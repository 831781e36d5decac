"""Terms as polynomials in inner products, norms and function values, with coefficients in the parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from ...kernel.arrays import words
from ...kernel.arrays.expansion import TWO, expansion_in, is_euclidean
from ...kernel.arrays.words import Word
from ...kernel.evident.context import Context
from ...kernel.evident.forms import UNITY, expand
from ...terms import ONE, ZERO, Sort, Term, apply, num
from ..proving.gaps import is_whole_power
from .coefficients import MINUS, NIL, UNIT, Coefficient, Parameters, constant

#: Pairs of an atom's number and its exponent, in order.
Monomial: TypeAlias = tuple[tuple[int, Fraction | int], ...]
Poly: TypeAlias = dict[Monomial, Coefficient]
Vector: TypeAlias = dict[Word, Poly]
HIGHEST_POWER = 8
_NOT_PARAMETERS = (Sort.VECTOR, Sort.MATRIX, Sort.FUNCTION)


def has_structure(term: Term) -> bool:
    """Whether it speaks of a vector, a matrix or an unknown function. Any other term is a parameter."""
    return any(kind.sort in _NOT_PARAMETERS for _, kind in term.scope)


def add_into(total: Poly, part: Poly, factor: Coefficient = UNIT) -> Poly:
    for monomial, coefficient in part.items():
        if summed := total.get(monomial, NIL) + coefficient * factor:
            total[monomial] = summed
        else:
            total.pop(monomial, None)
    return total


def _merged(a: Monomial, b: Monomial) -> Monomial:
    if not a or not b:
        return a or b
    exponents = dict(a)
    for atom, exponent in b:
        exponents[atom] = exponents.get(atom, 0) + exponent
    return tuple(sorted(item for item in exponents.items() if item[1]))


@dataclass
class Atom:
    term: Term
    #: If it has a `definition`, that is its power of this degree.
    degree: int = 0
    definition: Poly | None = None
    #: For a Euclidean norm, the vector.
    vector: Vector | None = None

    @property
    def is_size(self) -> bool:
        """A norm, an absolute value or a square root."""
        return self.degree == 2 or self.term.op == "norm"


class Linearisation:
    """Call it on a term. `rewriting` first removes what the equalities define; `moving` names an index that is no parameter."""

    def __init__(self, context: Context, parameters: Parameters, rewriting: Callable[[Term], Term], moving: str = "") -> None:
        self.context, self.parameters, self.rewriting = context, parameters, rewriting
        self.kernel = expansion_in(context)
        self.moving = moving
        self.atoms: list[Atom] = []
        #: A term for each word, as the claim writes it.
        self.spelt: dict[Word, Term] = {}
        #: The vectors that stand in inner products and norms.
        self.named: dict[Term, Vector] = {}
        self._numbers: dict[object, int] = {}
        self._polys: dict[Term, Poly] = {}
        self._vectors: dict[Term, Vector] = {}
        self._products: dict[tuple[Word, Word], Poly] = {}

    def __call__(self, term: Term) -> Poly:
        return self.poly(self.rewriting(term))

    def is_steady(self, term: Term) -> bool:
        return self.moving not in term.variables

    def is_parameter(self, term: Term) -> bool:
        return not has_structure(term) and self.is_steady(term)

    def term_of(self, monomial: Monomial) -> Term:
        factors = [self.atoms[atom].term if e == 1 else self.atoms[atom].term ** e for atom, e in monomial]
        return reduce(Term.__mul__, factors) if factors else ONE

    def written(self, poly: Poly) -> Term:
        parts = [self.term_of(m) if c is UNIT else c.term * self.term_of(m) if m else c.term for m, c in poly.items()]
        return reduce(Term.__add__, parts) if parts else ZERO

    def product(self, left: Poly, right: Poly) -> Poly:
        total: Poly = {}
        for a, first in left.items():
            for b, second in right.items():
                add_into(total, self._reduced(_merged(a, b)) if a and b else {a or b: UNIT}, first * second)
        return total

    def _reduced(self, monomial: Monomial) -> Poly:
        for number, exponent in monomial:
            atom = self.atoms[number]
            if atom.definition is not None and exponent >= atom.degree:
                return self.product(self._reduced(_merged(monomial, ((number, -atom.degree),))), atom.definition)
        return {monomial: UNIT}

    def _atom(self, key: object, make: Callable[[], Atom]) -> Poly:
        if key not in self._numbers:
            atom = make()
            self._numbers[key] = len(self.atoms)
            self.atoms.append(atom)
        return {((self._numbers[key], 1),): UNIT}

    def poly(self, term: Term) -> Poly:
        """Of a term that is already rewritten. The result is shared: do not change it."""
        if term not in self._polys:
            self._polys[term] = self._poly(term)
        return self._polys[term]

    def _poly(self, term: Term) -> Poly:
        op, args = term.op, term.args
        if self.is_parameter(term):
            return add_into({}, {(): self.parameters(term)})
        if op in ("add", "sub"):
            return add_into(dict(self.poly(args[0])), self.poly(args[1]), UNIT if op == "add" else MINUS)
        if op == "neg":
            return add_into({}, self.poly(args[0]), MINUS)
        if op in ("mul", "div"):
            return self.product(self.poly(args[0]), self.poly(args[1]) if op == "mul" else self._reciprocal(args[1]))
        if op == "pow" and args[1].op == "num" and args[1].value.denominator <= 2 and abs(args[1].value) <= HIGHEST_POWER:
            return self._power(args[0], args[1].value)
        if op == "sqrt":
            return self._root(term, args[0])
        if op == "abs":
            return self._absolute(term)
        if op == "inner":
            return self.inner(self._named(args[0]), self._named(args[1]))
        if op == "norm" and is_euclidean(term):
            return self._norm(term)
        if op == "schatten" and is_euclidean(term):
            return self._frobenius(term)
        return self._leaf(term)

    def _frobenius(self, term: Term) -> Poly:
        form = self.kernel.form(term)
        is_itself = form.term.op == term.op or term in self.kernel.real(term**TWO).subterms()
        return self._atom(form, lambda: Atom(term)) if is_itself else self._root(term, term**TWO)

    def _leaf(self, term: Term) -> Poly:
        form = self.kernel.form(term)
        if form.term.op == term.op or not term.args:
            return self._atom(form, lambda: Atom(term))
        return self.poly(form.term)

    def _power(self, base: Term, exponent: Fraction) -> Poly:
        if exponent.denominator == 2:
            return self._power(apply("sqrt", base), 2 * exponent)
        if exponent == 2 and is_euclidean(base):
            array = base.args[0]
            return self.poly(apply("inner", array, array) if base.op == "norm" else self.kernel.real(base**TWO))
        factor = self.poly(base) if exponent > 0 else self._reciprocal(base)
        return reduce(self.product, [factor] * abs(int(exponent)), {(): UNIT})

    def _reciprocal(self, term: Term) -> Poly:
        if term.op == "mul":
            return self.product(*map(self._reciprocal, term.args))
        if is_whole_power(term):
            return self.poly(term.args[0] ** num(-term.args[1].value))
        poly = self.poly(term)
        if len(poly) != 1:
            poly = self._atom(("whole", self.kernel.form(term)), lambda: Atom(term, 1, self.poly(term)))
        [(monomial, coefficient)] = poly.items()
        return self.product({(): UNIT / coefficient}, self._reduced(tuple((atom, -e) for atom, e in monomial)))

    def _root(self, term: Term, square: Term) -> Poly:
        poly = self.poly(square)
        if len(poly) == 1:
            [(monomial, coefficient)] = poly.items()
            if coefficient.sign > 0 and all(self.context.shows(self.atoms[atom].term >= 0) for atom, _ in monomial):
                return {tuple((atom, Fraction(e, 2)) for atom, e in monomial): self.parameters(apply("sqrt", coefficient.term))}
        return self._atom(("root", self.kernel.form(square)), lambda: Atom(term, 2, poly))

    def _absolute(self, term: Term) -> Poly:
        inside = term.args[0]
        for signed in (inside, -inside):
            if self.kernel.form(term) == self.kernel.form(signed):
                return self.poly(signed)
        return self._atom(self.kernel.form(term), lambda: Atom(term, 2, self.poly(inside**2)))

    # Vectors.

    def vector(self, term: Term) -> Vector:
        if term not in self._vectors:
            self._vectors[term] = self._vector(term)
        return self._vectors[term]

    def _vector(self, term: Term) -> Vector:
        op, args = term.op, term.args
        if op in ("plus", "minus"):
            return self.combination([({(): UNIT}, args[0]), ({(): UNIT if op == "plus" else MINUS}, args[1])])
        if op == "opposite":
            return self.combination([({(): MINUS}, args[0])])
        if op == "scale":
            return self.combination([(self.poly(args[0]), args[1])])
        if op == "shrink":
            return self.combination([(self._reciprocal(args[1]), args[0])])
        array = self.kernel.array(term)
        for word, coefficient in array.items():
            self.spelt.setdefault(word, term if len(array) == 1 and coefficient == UNITY else words.word_term(word))
        return {word: self.poly(coefficient.term) for word, coefficient in array.items()}

    def combination(self, parts: Iterable[tuple[Poly, Term]]) -> Vector:
        total: Vector = {}
        for factor, term in parts:
            for word, coefficient in self.vector(term).items():
                add_into(total.setdefault(word, {}), self.product(factor, coefficient))
        return {word: coefficient for word, coefficient in total.items() if coefficient}

    def _named(self, term: Term) -> Vector:
        return self.named.setdefault(term, self.vector(term))

    def inner(self, left: Vector, right: Vector) -> Poly:
        total: Poly = {}
        for a, first in left.items():
            for b, second in right.items():
                add_into(total, self.product(self.product(first, second), self._word_product(a, b)))
        return total

    def _word_product(self, a: Word, b: Word) -> Poly:
        if (a, b) not in self._products:
            closed = self.kernel.closed(words.joined(words.transposed(a), b)[0])
            total: Poly = {}
            for monomial, count in expand(closed).items():
                factors = (self._closed_power(base.term, e) for base, e in monomial.powers.items())
                add_into(total, reduce(self.product, factors, {(): UNIT}), constant(count))
            self._products[a, b] = self._products[b, a] = total
        return self._products[a, b]

    def _closed_power(self, base: Term, exponent: object) -> Poly:
        if base.op == "inner":
            return self._atom(self.context.form(base), lambda: Atom(base))
        assert isinstance(exponent, int | Fraction)
        if base.op == "norm":
            [word] = self.vector(base.args[0])
            return reduce(self.product, [self._word_norm(word)] * int(exponent))
        return self.poly(base if exponent == 1 else base**exponent)

    def _word_norm(self, word: Word) -> Poly:
        norm = apply("norm", self.spelt[word])
        vector: dict[Word, Poly] = {word: {(): UNIT}}
        if word not in self._numbers and not (size := self.kernel.form(norm)).term.scope:
            # The hypotheses fix it. It is still an atom, for the inequalities in which it stands.
            self._atom(word, lambda: Atom(norm, 1, self.poly(size.term), vector))
        [monomial] = self._atom(word, lambda: Atom(norm, vector=vector))
        return self._reduced(monomial)

    def _norm(self, term: Term) -> Poly:
        vector = self._named(term.args[0])
        if len(vector) <= 1:
            sizes = (self.product(self.poly(apply("abs", self.written(c))), self._word_norm(word)) for word, c in vector.items())
            return next(sizes, {})
        for number, atom in enumerate(self.atoms):
            if atom.vector and (ratio := self._ratio(vector, atom.vector)):
                return {((number, 1),): ratio if ratio.sign > 0 else -ratio}
        return self._atom(self.kernel.form(term), lambda: Atom(term, 2, self.inner(vector, vector), vector))

    def _ratio(self, vector: Vector, other: Vector) -> Coefficient | None:
        """The parameter, evidently not 0, by which the other is multiplied to give the vector."""
        if vector.keys() != other.keys() or not has_plain_coefficients(vector) or not has_plain_coefficients(other):
            return None
        first = next(iter(vector))
        if not other[first][()].values.all():
            return None
        ratio = vector[first][()] / other[first][()]
        if not ratio.sign or any(vector[word][()] - ratio * other[word][()] for word in vector):
            return None
        return ratio if self.context.obstacle(ratio.term) is None and self.context.shows(ratio.term.ne(0)) else None


def has_plain_coefficients(vector: Vector) -> bool:
    return all(coefficient.keys() == {()} for coefficient in vector.values())
