"""The normal form of vectors and matrices, and of the reals that are made from them.

An array is a combination of words with real coefficients. Wherever the context holds and a term is defined, its expansion is
defined and has the same value.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import TypeAlias

from ...terms import ARRAYS, DIM, IDENTITY, OO, SIGNATURES, ZERO, Sort, Term, apply, fresh_name, num, var, with_indices
from ..caches import remembered
from ..evident.context import Context
from ..evident.forms import NOTHING, UNITY, Form, TooLarge, add, as_form, expand, make, multiply, power
from ..records.interval import fraction
from ..records.opaques import is_symmetric
from . import words
from .words import Letter, Word, word_term

Array: TypeAlias = dict[Word, Form]
MOST_PRODUCTS, MOST_REPEATS = 4000, 16
TWO = num(2)


def euclidean(array: Term) -> Term:
    """The norm of a vector, or the Frobenius norm of a matrix."""
    return apply("norm", array) if array.sort is Sort.VECTOR else apply("schatten", array, 2)


def is_euclidean(term: Term) -> bool:
    return term.op in ("norm", "schatten") and term.args[1:] in ((), (TWO,))


def collected(parts: Iterable[tuple[Word, Form]]) -> Array:
    summands: dict[Word, list[Form]] = {}
    for word, coefficient in parts:
        summands.setdefault(word, []).append(coefficient)
    totals = ((word, add(*summands[word])) for word in sorted(summands, key=words.spelling))
    return {word: total for word, total in totals if total.coefficient}


def scaled(array: Array, factor: Form) -> Array:
    return collected((word, multiply(factor, coefficient)) for word, coefficient in array.items())


def transposed(array: Array) -> Array:
    return collected((words.transposed(word), coefficient) for word, coefficient in array.items())


def array_term(array: Array, like: Term) -> Term:
    """The array as a term. `like` has its shape, and serves to write a zero."""
    total = None
    for word, coefficient in array.items():
        is_subtracted = total is not None and coefficient.coefficient < 0
        size = coefficient.scaled(-1) if is_subtracted else coefficient
        part = word_term(word) if size == UNITY else size.term * word_term(word)
        total = part if total is None else total - part if is_subtracted else total + part
    return ZERO * like if total is None else total


@remembered(200)
def expansion_in(context: Context) -> Expansion:
    return Expansion(context)


class Expansion:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._reals: dict[Term, Term] = {}
        self._arrays: dict[Term, Array] = {}

    # Reals.

    def form(self, term: Term) -> Form:
        return self.context.form(self.real(term))

    def real(self, term: Term) -> Term:
        if term not in self._reals:
            self._reals[term] = self._real(term)
        return self._reals[term]

    def _real(self, term: Term) -> Term:
        op, args = term.op, term.args
        if op == "sum" and term.last is not OO:
            return self._sum(term).term
        if not args or term.is_binder or SIGNATURES[op].lazy:
            return term
        if op == "pow" and args[1] is TWO and is_euclidean(args[0]):
            array = self.array(args[0].args[0])
            return self._inner(array, array).term
        if SIGNATURES[op].scalar:
            return apply(op, *map(self.real, args))
        if op == "inner":
            return self._inner(self.array(args[0]), self.array(args[1])).term
        if op == "trace":
            return self._trace(self.array(args[0])).term
        if op in ("norm", "schatten"):
            return self.length(args[0]) if is_euclidean(term) else self._homogeneous(term)
        if op == "coordinate":
            parts = self.array(args[0]).items()
            return add(*(multiply(c, self._coordinate(word_term(word), args[1:])) for word, c in parts)).term
        return self._with_expanded_parts(term)

    def _with_expanded_parts(self, term: Term) -> Term:
        return apply(term.op, *map(self.expanded_part, term.args)) if term.args else term

    def expanded_part(self, part: Term) -> Term:
        if part.sort in ARRAYS:
            return array_term(self.array(part), part)
        if part.sort is Sort.REAL and part is not OO:
            return self.form(part).term
        return self._with_expanded_parts(part) if part.op == "entry" else part

    def length(self, term: Term) -> Term:
        array = self.array(term)
        return apply("sqrt", self._inner(array, array).term) if array else ZERO

    def _homogeneous(self, norm: Term) -> Term:
        """A norm lets out the size of a factor: the coefficient of a lone word, or else the first number."""
        array, exponent = self.array(norm.args[0]), self.expanded_part(norm.args[1])
        if not array:
            return ZERO
        (word, first), *others = array.items()
        factor = UNITY.scaled(first.coefficient) if others else first
        rest = scaled(array, power(factor, -1)) if others else {word: UNITY}
        return apply("abs", factor.term) * apply(norm.op, array_term(rest, norm.args[0]), exponent)

    def _coordinate(self, array: Term, indices: tuple[Term, ...]) -> Form:
        if array.op == "outer":
            return self.form(apply("coordinate", array.args[0], indices[0]) * apply("coordinate", array.args[1], indices[1]))
        if array.op == "total":
            index = var(fresh_name("i_", array.variables.union(*(position.variables for position in indices))))
            return self.form(apply("sum", apply("coordinate", array.at(index), *indices), index, *array.ends))
        return self.context.form(apply("coordinate", array, *indices))

    def _inner(self, left: Array, right: Array) -> Form:
        """For vectors the product is a number, the coefficient of the empty word. For matrices it is the trace."""
        product = self._product(transposed(left), right)
        are_vectors = any(word and word[-1].is_column for word in right)
        return product.get((), NOTHING) if are_vectors else self._trace(product)

    def _trace(self, array: Array) -> Form:
        return add(*(multiply(coefficient, self._word_trace(word)) for word, coefficient in array.items()))

    def _word_trace(self, word: Word) -> Form:
        row = next((position for position, letter in enumerate(word) if letter.is_row), None)
        return self.closed(word if row is None else words.joined(word[row:], word[:row])[0])

    def closed(self, word: Word) -> Form:
        """The value of `words.closed_term`. It passes through a sum of matrices, and `W' W` is the square of a norm."""
        choices = words.equal_closings(word)
        word = choices[0]
        if not word:
            return self.context.form(DIM)
        for position, letter in enumerate(word):
            if letter.base.op == "total" and letter.base.sort is Sort.MATRIX and not letter.is_inverted:
                index = var(fresh_name("i_", words.closed_term(word).variables))
                each = (
                    *word[:position],
                    Letter(letter.base.at(index), is_transposed=letter.is_transposed),
                    *word[position + 1 :],
                )
                return self.form(apply("sum", words.closed_term(each), index, *letter.base.ends))
        root = next(filter(None, map(words.square_root, choices)), None)
        return self._settled([euclidean(word_term(root)) ** 2] if root else list(map(words.closed_term, choices)))

    def _settled(self, equals: list[Term]) -> Form:
        """The first of these equal terms; or their value, if the hypotheses fix it, as they do for a unit vector."""
        forms = list(map(self.context.form, equals))
        spans = (self.context.enclose(form.term) for form in forms)
        return next((as_form(fraction(span.lo)) for span in spans if span.is_point), forms[0])

    # Arrays.

    def array(self, term: Term) -> Array:
        """The result is shared: do not change it."""
        if term not in self._arrays:
            self._arrays[term] = self._array(term)
        return self._arrays[term]

    def _array(self, term: Term) -> Array:
        op, args = term.op, term.args
        if term is IDENTITY:
            return {(): UNITY}
        if op == "plus":
            return collected([*self.array(args[0]).items(), *self.array(args[1]).items()])
        if op == "minus":
            return self.array(args[0] + -args[1])
        if op == "opposite":
            return scaled(self.array(args[0]), UNITY.scaled(-1))
        if op == "scale":
            return scaled(self.array(args[1]), self.form(args[0]))
        if op == "shrink":
            return scaled(self.array(args[0]), power(self.form(args[1]), -1))
        if op == "times":
            return self._product(self.array(args[0]), self.array(args[1]))
        if op == "outer":
            return self._product(self.array(args[0]), transposed(self.array(args[1])))
        if op == "transpose":
            return transposed(self.array(args[0]))
        if op == "inv":
            return self._inverse(args[0])
        if op == "power":
            return self._power(term)
        if op == "total":
            return self._total(term)
        return self._letter(self._with_expanded_parts(term), is_known_symmetric=op in ("expm", "logm", "sqrtm"))

    def _letter(self, term: Term, is_known_symmetric: bool = False) -> Array:
        symmetric = term.sort is Sort.MATRIX and (is_known_symmetric or self.context.shows(is_symmetric(term)))
        return {(Letter(with_indices(term, lambda _, depth: "k" + "_" * depth), symmetric),): UNITY}

    def _product(self, left: Array, right: Array) -> Array:
        if len(left) * len(right) > MOST_PRODUCTS:
            raise TooLarge("too many products of vectors or matrices")
        pairs = ((self.word_product(a, b), multiply(left[a], right[b])) for a in left for b in right)
        return collected((word, multiply(c, factor)) for product, factor in pairs for word, c in product.items())

    def word_product(self, left: Word, right: Word) -> Array:
        for piece, value in self._cancellations(left + right):
            for start in range(max(0, len(left) - len(piece) + 1), len(left)):
                if (left + right)[start : start + len(piece)] == piece:
                    before, after = left[:start], right[start + len(piece) - len(left) :]
                    return self._product(self._product({before: UNITY}, value), {after: UNITY})
        number, word = words.joined(left, right)
        return {word: self.closed(number) if number else UNITY}

    def _cancellations(self, word: Word) -> Iterator[tuple[Word, Array]]:
        """If X is c*W + R, then inv(X)*W is (Id - inv(X)*R)/c; likewise W*inv(X). W is the last word of X, so this ends."""
        for inverse in (letter for letter in word if letter.is_inverted and letter.base.op in ("plus", "minus")):
            *others, (last, c) = self.array(inverse.inverted().term).items() or [((), NOTHING)]
            if others and not words.has_vectors(last) and self.context.shows(c.term.ne(0)):
                rest, alone = scaled(dict(others), UNITY.scaled(-1)), {(inverse,): UNITY}
                for piece, product in (((inverse, *last), (alone, rest)), ((*last, inverse), (rest, alone))):
                    if any(word[start : start + len(piece)] == piece for start in range(len(word))):
                        yield piece, scaled(collected([((), UNITY), *self._product(*product).items()]), power(c, -1))

    def _inverse(self, matrix: Term) -> Array:
        """If a product of square matrices has an inverse, so has each factor."""
        array = self.array(matrix)
        if len(array) != 1 or any(map(words.has_vectors, array)):
            array = self._letter(array_term(array, matrix), is_known_symmetric=array == transposed(array))
        [(word, coefficient)] = array.items()
        return {tuple(letter.inverted() for letter in reversed(word)): power(coefficient, -1)}

    def _power(self, term: Term) -> Array:
        base, count = self.array(term.args[0]), self._small_integer(term.args[1])
        if count is None:
            return self._letter(self._with_expanded_parts(term), is_known_symmetric=base == transposed(base))
        factor = self._inverse(term.args[0]) if count < 0 else base
        return reduce(self._product, [factor] * abs(count), {(): UNITY})

    def _small_integer(self, term: Term) -> int | None:
        form = self.form(term)
        is_small = not form.powers and form.coefficient.denominator == 1 and -MOST_REPEATS <= form.coefficient <= MOST_REPEATS
        return int(form.coefficient) if is_small else None

    # Finite sums. Each is split into sums of one monomial each, which what lacks the index then leaves.

    def _opened(self, binder: Term) -> tuple[Term, Expansion]:
        """The binder with a new index and ends in normal form, and the expansion inside it."""
        first, last = (self.context.form(end).term for end in binder.ends)
        index = var(fresh_name("i_", self.context.variables | binder.variables))
        return binder.rebound(binder.at(index), index, first, last), type(self)(self.context.over(index.name, first, last))

    def _written_out(self, binder: Term) -> list[Term] | None:
        """The terms of a short sum."""
        count = 0 if self.context.shows(binder.last < binder.first) else self._small_integer(binder.last - binder.first + 1)
        return None if count is None else [binder.at(binder.first + k) for k in range(count)]

    def _can_leave(self, part: Term, binder: Term) -> bool:
        """A part of the term of an empty sum need not have a value."""
        if binder.index.name in part.variables:
            return False
        return self.context.shows(binder.first <= binder.last) or self.context.obstacle(part) is None

    def _monomials(self, form: Form, binder: Term) -> Iterator[tuple[Form, Form]]:
        """For each monomial, the factor that leaves the sum, and the factor that stays."""
        for monomial, coefficient in expand(form).items():
            steady = {base: e for base, e in monomial.powers.items() if self._can_leave(make(1, {base: e}).term, binder)}
            moving = {base: e for base, e in monomial.powers.items() if base not in steady}
            yield self.form(make(coefficient, steady).term), make(1, moving)

    def _sum(self, term: Term) -> Form:
        if (terms := self._written_out(term)) is not None:
            return add(*map(self.form, terms))
        binder, inside = self._opened(term)
        parts = self._monomials(inside.form(binder.body), binder)
        return add(*(multiply(steady, self._monomial_sum(moving, binder)) for steady, moving in parts))

    def _monomial_sum(self, monomial: Form, binder: Term) -> Form:
        """The sum of c[i]*inner(x[i], y) is inner(sum of c[i]*x[i], y)."""
        products = [base for base in monomial.powers if base.term.op == "inner"]
        if len(products) == 1 and monomial.powers[products[0]] == 1:
            weight = make(1, {base: e for base, e in monomial.powers.items() if base is not products[0]}).term
            sides = products[0].term.args
            for moving, steady in (sides, sides[::-1]):
                if self._can_leave(steady, binder):
                    return self.form(apply("inner", apply("total", weight * moving, binder.index, *binder.ends), steady))
        return self._settled([apply("sum", monomial.term, binder.index, *binder.ends)])

    def _total(self, term: Term) -> Array:
        if (terms := self._written_out(term)) is not None:
            return collected(part for each in terms for part in self.array(each).items())
        binder, inside = self._opened(term)
        parts = (
            scaled(self._word_total(moving, word, binder), steady)
            for word, coefficient in inside.array(binder.body).items()
            for steady, moving in self._monomials(coefficient, binder)
        )
        return collected(item for part in parts for item in part.items())

    def _word_total(self, weight: Form, word: Word, binder: Term) -> Array:
        if self._can_leave(word_term(word), binder):
            return scaled(self.array(word_term(word)), self._monomial_sum(weight, binder))
        if len(word) > 1 and word[0].base.sort is Sort.MATRIX and self._can_leave(word[0].term, binder):
            return self._product(self.array(word[0].term), self._word_total(weight, word[1:], binder))
        total = binder.rebound(array_term({word: weight}, binder))
        return self._letter(total, is_known_symmetric=word == words.transposed(word))
