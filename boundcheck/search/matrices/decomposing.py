"""The ways to see a vector or a matrix as a sum, a product or a multiple: as it is written, and as it expands."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce

from ...kernel.arrays import words
from ...kernel.arrays.expansion import Array, array_term, collected, expansion_in, scaled, transposed
from ...kernel.arrays.operations import transpose
from ...kernel.evident.context import Context
from ...kernel.evident.forms import UNITY, Form, multiply, power
from ...terms import IDENTITY, ONE, ZERO, Sort, Term

Pair = tuple[Term, Term]
MOST_SUMMANDS = 5


def has_matrices(term: Term) -> bool:
    sorts = {kind.sort for _, kind in term.scope}
    return Sort.MATRIX in sorts or (Sort.VECTOR in sorts and any(part.op == "outer" for part in term.subterms(bound=True)))


def factors_of(term: Term) -> list[Term]:
    if term.op == "power" and term.args[1].op == "num" and 2 <= term.args[1].value <= 4:
        return factors_of(term.args[0]) * int(term.args[1].value)
    return [factor for part in term.args for factor in factors_of(part)] if term.op == "times" else [term]


def product_of(factors: Iterable[Term]) -> Term:
    listed = list(factors)
    return reduce(Term.__mul__, listed) if listed else IDENTITY


def summands_of(term: Term) -> list[Term]:
    if term.op not in ("plus", "minus"):
        return [term]
    first, second = map(summands_of, term.args)
    return first + (second if term.op == "plus" else [-part for part in second])


def sum_of(parts: list[Term]) -> Term:
    return reduce(lambda total, part: total - part.args[0] if part.op == "opposite" else total + part, parts)


def difference(left: Array, right: Array) -> Array:
    return collected([*left.items(), *scaled(right, UNITY.scaled(-1)).items()])


class Decomposer:
    def __init__(self, context: Context) -> None:
        self.context, self.kernel = context, expansion_in(context)
        self.array = self.kernel.array

    def tidy(self, term: Term) -> Term:
        """Its expansion, if that is shorter."""
        return min(term, array_term(self.array(term), term), key=lambda each: each.size)

    def are_equal(self, a: Term, b: Term) -> bool:
        return a is b or self.array(a) == self.array(b)

    def is_transpose(self, a: Term, b: Term) -> bool:
        return self.array(a) == transposed(self.array(b))

    def ratio(self, a: Form, b: Form) -> Term | None:
        """a/b, if it evidently has a value."""
        quotient = multiply(a, power(b, -1)).term
        divisors = (part.args[1] for part in quotient.subterms() if part.op == "div")
        return quotient if all(self.context.shows(divisor.ne(0)) for divisor in divisors) else None

    def identity_multiple(self, matrix: Term) -> Term | None:
        array = self.array(matrix)
        return ZERO if not array else array[()].term if set(array) == {()} else None

    def scalings(self, term: Term) -> Iterator[Pair]:
        """A number other than 1, and the array that it multiplies."""
        if term.op == "scale":
            yield term.args[0], term.args[1]
        elif term.op == "shrink":
            yield 1 / term.args[1], term.args[0]
        elif term.op == "opposite":
            yield -ONE, term.args[0]
        elif len(array := self.array(term)) == 1:
            yield from ((c.term, words.word_term(word)) for word, c in array.items() if c != UNITY and word)

    def splittings(self, term: Term, near: Iterable[Term] = ()) -> list[Pair]:
        """Two arrays that add up to it. The first is a summand, or is among the arrays `near` it, up to its sign."""
        array, written = self.array(term), summands_of(term)
        found = [(term.args[0], term.args[1] if term.op == "plus" else -term.args[1])] if len(written) > 1 else []
        if 1 < len(written) <= MOST_SUMMANDS:
            found += [(part, sum_of(written[:k] + written[k + 1 :])) for k, part in enumerate(written)]
        for other in near:
            if other.sort is term.sort and not set(self.array(other)).isdisjoint(array):
                for part in (other, -other):
                    rest = difference(array, self.array(part))
                    is_idle = set(rest) == set(array) == set(self.array(part))
                    if rest and not is_idle and len(rest) < len(array) + len(self.array(part)):
                        found.append((part, array_term(rest, term)))
        if 1 < len(array) <= MOST_SUMMANDS:
            for word, c in array.items():
                found.append((array_term({word: c}, term), array_term(difference(array, {word: c}), term)))
        found += self._telescoping(term)
        distinct = {tuple(self.array(first).items()): (first, second) for first, second in reversed(found)}
        return list(distinct.values())[::-1]

    def _telescoping(self, term: Term) -> Iterator[Pair]:
        """A*B - C*D is A*(B - D) + (A - C)*D."""
        if term.op == "minus" and all(part.op == "times" for part in term.args):
            (a, b), (c, d) = (part.args for part in term.args)
            if not self.are_equal(a, c) and not self.are_equal(b, d):
                yield a * (b - d), (a - c) * d
                yield c * (b - d), (a - c) * b

    def factorings(self, term: Term) -> list[Pair]:
        """A matrix, and the array that it multiplies."""
        written = factors_of(term)
        found = [(product_of(written[:k]), product_of(written[k:])) for k in range(1, len(written))]
        if term.op == "minus" and term.args[0].op == term.args[1].op == "inv":
            # The resolvent identity.
            first, second = term.args
            rest = self.tidy(second.args[0] - first.args[0]) * second
            found += [(first, rest)] if self.are_equal(term, first * rest) else []
        array = self.array(term)
        for cut in range(1, min(map(len, array), default=0) + 1):
            heads, tails = {word[:cut] for word in array}, {word[-cut:] for word in array}
            if len(heads) == 1 and not words.has_vectors(head := heads.pop()):
                found.append((words.word_term(head), array_term({word[cut:]: c for word, c in array.items()}, term)))
            if len(tails) == 1 and len(array) > 1:
                tail = tails.pop()
                if term.sort is Sort.VECTOR or not words.has_vectors(tail):
                    found.append((array_term({word[:-cut]: c for word, c in array.items()}, IDENTITY), words.word_term(tail)))
        proper = [
            pair
            for pair in reversed(found)
            if all(part.sort is Sort.VECTOR or self.identity_multiple(part) is None for part in pair)
        ]
        return list({tuple(self.array(first).items()): (first, second) for first, second in proper}.values())[::-1]

    def cyclic_factorings(self, matrix: Term) -> list[Pair]:
        """Two matrices whose product has the same trace."""
        written = factors_of(matrix)
        turns = (product_of(written[k:] + written[:k]) for k in range(1, len(written) * (len(written) > 2)))
        pairs = [pair for each in (matrix, *turns) for pair in self.factorings(each)]
        return list(dict.fromkeys(each for pair in pairs for each in (pair, pair[::-1])))

    def quadratic_forms(self, x: Term, y: Term) -> Iterator[Pair]:
        """A matrix M and a vector v, such that inner(x, y) is inner(v, M*v)."""
        for left, right in ((x, y), (y, x)):
            for matrix, vector in self.factorings(right):
                if self.are_equal(left, vector):
                    yield matrix, vector
                for other, same in self.factorings(left) if left is x else ():
                    if self.are_equal(same, vector):
                        yield self.tidy(transpose(other)) * matrix, vector

    def rank_one(self, matrix: Term) -> Pair | None:
        """x and y, if it is outer(x, y)."""
        if matrix.op == "outer":
            return matrix.args[0], matrix.args[1]
        for c, rest in self.scalings(matrix):
            if pair := self.rank_one(rest):
                return c * pair[0], pair[1]
        array = self.array(matrix)
        is_outer = len(array) == 1 and words.has_vectors(next(iter(array)))
        return self.rank_one(array_term(array, matrix)) if is_outer else None
