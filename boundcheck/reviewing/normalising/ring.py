"""Products, powers, logarithms and inner products of polynomials."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from fractions import Fraction

from flint import fmpz

from ...kernel.evident.forms import magnitude
from ..notation.nodes import NOTHING, Node, head_of, node, number
from .word_polynomials import (
    MOST_TERMS,
    NO_POWERS,
    UNIT,
    Monomial,
    OutOfWork,
    Poly,
    Powers,
    Rational,
    TooLong,
    Word,
    atom,
    common_powers,
    constant,
    has_words,
    inverted,
    letter,
    merged,
    monomial_tree,
    rank,
    ratio,
    scaled,
    total,
    tree_of,
    value_of,
)

#: Higher powers of a sum are not multiplied out.
HIGHEST = 6
#: How many products one normaliser forms. That takes a few seconds.
MOST_WORK = 150_000
_BITS = 200
_NUMBERS = ("num", "norm", "number", "prob", "indicator", "trace")


def is_row(part: Node) -> bool:
    return part.op == "transpose" and part.args[0].op == "vec"


class Ring(ABC):
    """`constants` are the unknowns that may leave a mean or a supremum, though the notation does not show on what they depend.

    With `symmetric`, each matrix is taken to be its own transpose.
    """

    def __init__(self, constants: frozenset[Node] = frozenset(), symmetric: bool = False) -> None:
        self.constants, self.symmetric = constants, symmetric
        #: How many bound variables have been given a name of their own for a while.
        self.opened = 0
        self.work = MOST_WORK
        #: The laws that were used, in words, and the unknowns that they take to be positive.
        self.laws: dict[str, None] = {}
        self.positives: dict[Node, None] = {}
        #: The polynomial of each atom that is a sum, and for a norm or an absolute value that of its argument.
        self.contents: dict[Node, Poly] = {}
        #: The word of each atom that is an inner product.
        self.words: dict[Node, Word] = {}

    def times(self, first: Poly, second: Poly) -> Poly:
        if len(first) * len(second) > 4 * MOST_TERMS:
            raise TooLong
        if len(first) == 1 and UNIT in first:
            return scaled(second, first[UNIT])
        products = [
            self.term(merged(powers, others), word + more, weight * other, bool(word and more))
            for (powers, word), weight in first.items()
            for (others, more), other in second.items()
        ]
        return products[0] if len(products) == 1 else total(products)

    def term(self, powers: Powers, word: Word, weight: Rational, is_joined: bool = True) -> Poly:
        """One product in normal form."""
        self.work -= 1
        if self.work < 0:
            raise OutOfWork
        if is_joined and len(word) > 1:
            numbers, word = self._contracted(word)
            powers = merged(powers, numbers)
        for base, exponent in powers:
            if expansion := self._expansion(base, exponent):
                rest = self.term(merged(powers, frozenset([(base, -expansion[1])])), word, weight, False)
                return self.times(expansion[0], rest)
        return {(powers, word): weight}

    def _expansion(self, base: Node, exponent: Rational) -> tuple[Poly, int] | None:
        """A whole power of the base that is no atom, and which power that is."""
        if base.op == "num" and not 0 < exponent < 1:
            whole = math.floor(exponent)
            if abs(whole) > _BITS:
                raise TooLong
            return constant(Fraction(base.text) ** whole), whole
        if exponent < 1 or exponent > HIGHEST or base not in self.contents:
            return None
        content = self.contents[base]
        if base.op == "add":
            return content, 1
        if exponent < 2:
            return None
        return self.inner(content, content) if base.op == "norm" else self.times(content, content), 2

    def _contracted(self, word: Word) -> tuple[Powers, Word]:
        kept: list[tuple[Node, Rational]] = []
        numbers = NO_POWERS
        for part, exponent in word:
            start = next((at for at in reversed(range(len(kept))) if kept[at][0].op == "vec" or is_row(kept[at][0])), None)
            if part.op == "vec" and start is not None and is_row(kept[start][0]):
                numbers = merged(numbers, self._dot((*kept[start:], (part, 1))))
                del kept[start:]
            elif kept and kept[-1][0] is part and part.op != "vec" and not is_row(part):
                exponent += kept.pop()[1]
                kept += [(part, exponent)] if exponent else []
            else:
                kept.append((part, exponent))
        self.laws["products of vectors and matrices are associative and bilinear, and do not commute"] = None
        return numbers, tuple(kept)

    def _dot(self, word: Word) -> Powers:
        mirror, half = self.turned(word), len(word) // 2
        if mirror == word and len(word) % 2 == 0:
            return frozenset([(node("norm", monomial_tree((NO_POWERS, word[half:])), NOTHING), 2)])
        word = min(word, mirror, key=lambda either: rank((NO_POWERS, either)))
        product = node("number", monomial_tree((NO_POWERS, word)))
        self.words[product] = word
        return frozenset([(product, 1)])

    def turned(self, word: Word) -> Word:
        return tuple((self._turned(part), exponent) for part, exponent in reversed(word))

    def _turned(self, part: Node) -> Node:
        if part.op == "transpose":
            return part.args[0]
        is_hessian = head_of(part).text.startswith(r"\nabla^2")
        return part if part.op == "mat" and (self.symmetric or is_hessian) else node("transpose", part)

    def transposed(self, poly: Poly) -> Poly:
        return {(powers, self.turned(word)): weight for (powers, word), weight in poly.items()}

    def as_vector(self, poly: Poly) -> Poly:
        """Where a term is not known to end in a vector, all of it that is not plainly a number is one."""
        parts = []
        for (powers, word), weight in poly.items():
            if not word:
                numbers = frozenset([(base, exponent) for base, exponent in powers if exponent < 0 or base.op in _NUMBERS])
                powers, word = numbers, ((node("vec", monomial_tree((powers - numbers, ()))), 1),)
            elif word[-1][0].op != "vec":
                word = ((node("vec", monomial_tree((NO_POWERS, word))), 1),)
            parts.append({(powers, word): weight})
        return total(parts)

    def inner(self, first: Poly, second: Poly) -> Poly:
        self.laws["the inner product is bilinear and symmetric, and a plain norm is its norm"] = None
        return self.times(self.transposed(self.as_vector(first)), self.as_vector(second))

    def factored(self, poly: Poly, keep_sign: bool) -> tuple[Rational, Powers]:
        """A number as a weight times powers of atoms, of which one may be a sum."""
        if has_words(poly):
            return 1, frozenset([(node("number", tree_of(poly)), 1)])
        if len(poly) == 1:
            [((powers, _), weight)] = poly.items()
            return weight, powers
        common = common_powers(poly)
        rest = total([self.term(merged(powers, inverted(common)), (), weight) for (powers, _), weight in poly.items()])
        if len(rest) <= 1:
            return self.factored(self.times(rest, {(common, ()): 1}), keep_sign) if rest else (0, NO_POWERS)
        lead = rest[min(rest, key=rank)]
        lead = magnitude(lead) if keep_sign else lead
        content = scaled(rest, ratio(1, lead))
        self.contents[whole := tree_of(content)] = content
        return lead, merged(common, frozenset([(whole, 1)]))

    def power(self, poly: Poly, exponent: Rational) -> Poly:
        is_whole = exponent.denominator == 1
        if is_whole and 0 <= exponent <= HIGHEST and (len(poly) > 1 or has_words(poly)):
            found = constant(1)
            for _ in range(int(exponent)):
                found = self.times(found, poly)
            return found
        if has_words(poly) and all(part.op != "vec" and not is_row(part) for _, word in poly for part, _ in word):
            return self._matrix_power(poly, exponent)
        weight, powers = self.factored(poly, not is_whole) if poly else (0, NO_POWERS)
        if (
            magnitude(exponent) > _BITS
            or (weight == 0 and exponent <= 0)
            or max(abs(weight.numerator), weight.denominator) >> _BITS
        ):
            raise TooLong
        if is_whole or weight == 0:
            raised = frozenset([(base, own * exponent) for base, own in powers])
            return self.term(raised, (), Fraction(weight) ** int(exponent)) if weight else {}
        return self.term(frozenset([(base, own * exponent) for base, own in self._positive_parts(poly, weight, powers)]), (), 1)

    def _positive_parts(self, poly: Poly, weight: Rational, powers: Powers) -> Powers:
        """The factors of what stands under a root or a logarithm, each of which must be positive to be taken apart."""
        if weight < 0:
            return frozenset([(node("number", tree_of(poly)), 1)])
        unsure = {base: own for base, own in powers if base.op not in ("num", "norm", "prob") and base.text not in ("exp", "abs")}
        if len(unsure) > 1 or any(own.numerator % 2 == 0 for own in unsure.values()):
            self.positives.update(dict.fromkeys(unsure))
        return merged(powers, merged(_primes(weight.numerator), inverted(_primes(weight.denominator))))

    def _matrix_power(self, poly: Poly, exponent: Rational) -> Poly:
        if len(poly) == 1:
            [((powers, word), weight)] = poly.items()
            if len(word) == 1 and (word[0][1] == 1 or exponent.denominator == 1):
                return self.times(self.power({(powers, ()): weight}, exponent), letter(word[0][0], word[0][1] * exponent))
        return letter(node("mat", tree_of(poly)), exponent)

    def logarithm(self, poly: Poly) -> Poly:
        weight, powers = self.factored(poly, True) if poly else (0, NO_POWERS)
        if weight == 0:
            raise TooLong
        parts = self._positive_parts(poly, weight, powers)
        return total([scaled(self._logarithm_of(base), exponent) for base, exponent in parts])

    def _logarithm_of(self, base: Node) -> Poly:
        return self.poly(base.args[0]) if base.op == "fn" and base.text == "exp" else atom(node("fn", base, text="ln"))

    def exponential(self, poly: Poly) -> Poly:
        if has_words(poly):
            return letter(node("mat", node("fn", tree_of(poly), text="exp")))
        found = constant(1)
        for monomial, weight in poly.items():
            tree = monomial_tree(monomial)
            is_logarithm = tree.op == "fn" and tree.text == "ln"
            found = self.times(
                found, self.power(self.poly(tree.args[0]), weight) if is_logarithm else atom(node("fn", tree, text="exp"), weight)
            )
        return found

    @abstractmethod
    def poly(self, tree: Node) -> Poly:
        """The normal form of a term."""

    @abstractmethod
    def canonical(self, tree: Node) -> Node:
        """The one tree of a term, or of a part of a name."""

    def is_zero(self, poly: Poly) -> bool:
        """Sums in denominators are cleared first."""
        for _ in range(4):
            below = [
                (exponent, base) for powers, _ in poly for base, exponent in powers if exponent < 0 and base in self.contents
            ]
            if len(poly) < 2 or not below:
                break
            exponent, base = min(below, key=lambda power: (power[0], power[1].order))
            factor: Monomial = (frozenset([(base, math.ceil(-exponent))]), ())
            poly = self.times(poly, {factor: 1})
        return value_of(poly) == 0


def _primes(whole: int) -> Powers:
    if whole.bit_length() > 60:
        return frozenset([(number(whole), 1)])
    return frozenset([(number(int(prime)), int(count)) for prime, count in fmpz(whole).factor()])
