"""Products of vectors and matrices, as words whose letters do not commute.

A vector is a column, and its transpose a row. So A*x is the word `A x`, outer(x, y) is `x y'`, and inner(x, A*y) is `x' A y`.
The empty word is the identity.
"""

from __future__ import annotations

from functools import reduce
from typing import NamedTuple, TypeAlias

from ...terms import IDENTITY, Sort, Term, apply
from ...terms.printing import identity


class Letter(NamedTuple):
    #: A vector or a matrix that is not taken apart.
    base: Term
    is_symmetric: bool = False
    is_transposed: bool = False
    is_inverted: bool = False

    @property
    def is_column(self) -> bool:
        return self.base.sort is Sort.VECTOR and not self.is_transposed

    @property
    def is_row(self) -> bool:
        return self.base.sort is Sort.VECTOR and self.is_transposed

    def transposed(self) -> Letter:
        return self if self.is_symmetric else self._replace(is_transposed=not self.is_transposed)

    def inverted(self) -> Letter:
        return self._replace(is_inverted=not self.is_inverted)

    @property
    def term(self) -> Term:
        """Of a column or a matrix."""
        term = apply("inv", self.base) if self.is_inverted else self.base
        return apply("transpose", term) if self.is_transposed else term


Word: TypeAlias = tuple[Letter, ...]


def spelling(word: Word) -> tuple[object, ...]:
    """What words are sorted by."""
    return len(word), *((identity(letter.base), letter.is_inverted, letter.is_transposed) for letter in word)


def transposed(word: Word) -> Word:
    return tuple(letter.transposed() for letter in reversed(word))


def has_vectors(word: Word) -> bool:
    return any(letter.base.sort is Sort.VECTOR for letter in word)


def joined(left: Word, right: Word) -> tuple[Word, Word]:
    """The product: a word from a row to a column, which is a number (empty if there is none), and the word around it."""
    while left and right and left[-1] == right[0].inverted():
        left, right = left[:-1], right[1:]
    rows = [position for position, letter in enumerate(left) if letter.is_row]
    columns = [position for position, letter in enumerate(right) if letter.is_column]
    if not rows or not columns:
        return (), left + right
    start, stop = rows[-1], columns[0] + 1
    return left[start:] + right[:stop], left[:start] + right[stop:]


def word_term(word: Word) -> Term:
    """The vector or the matrix."""
    row = next((position for position, letter in enumerate(word) if letter.is_row), None)
    if row is not None:
        return apply("outer", word_term(word[:row]), word_term(transposed(word[row:])))
    if not word:
        return IDENTITY
    return reduce(lambda right, letter: letter.term * right, reversed(word[:-1]), word[-1].term)


def closed_term(word: Word) -> Term:
    """The number that a word from a row to a column is; or the trace of a word of matrices."""
    if has_vectors(word):
        return apply("inner", word[0].base, word_term(word[1:]))
    return apply("trace", word_term(word))


def equal_closings(word: Word) -> list[Word]:
    """Words whose `closed_term`s have one value, in order. A number is its own transpose, and the trace is cyclic."""
    if has_vectors(word):
        return sorted([word, transposed(word)], key=spelling)
    while len(word) > 1 and word[0] == word[-1].inverted():
        word = word[1:-1]
    turns = [word[start:] + word[:start] for start in range(len(word))] or [word]
    return sorted([*turns, *map(transposed, turns)], key=spelling)


def square_root(word: Word) -> Word | None:
    """W, if the word is `W' W` and not empty."""
    half = word[len(word) // 2 :]
    return half if word and transposed(half) + half == word else None
