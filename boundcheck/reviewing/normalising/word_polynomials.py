"""Polynomials whose monomials are powers of numbers, which commute, times a word of vectors and matrices, which do not."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from ...kernel.evident.forms import magnitude
from ..notation.nodes import ONE, TWO, Node, added, multiplied, node, number

Rational: TypeAlias = int | Fraction
Powers: TypeAlias = frozenset[tuple[Node, Rational]]
Word: TypeAlias = tuple[tuple[Node, Rational], ...]
Monomial: TypeAlias = tuple[Powers, Word]
#: Never changed once it is made.
Poly: TypeAlias = dict[Monomial, Rational]

NO_POWERS: Powers = frozenset()
UNIT: Monomial = (NO_POWERS, ())
MOST_TERMS = 400


class TooLong(Exception):
    """A normal form would be too long, or has no value."""


class OutOfWork(Exception):
    """One step has had all the work that it is allowed."""


def ratio(above: Rational, below: Rational) -> Rational:
    value = Fraction(above, below)
    return value.numerator if value.denominator == 1 else value


def constant(value: Rational) -> Poly:
    return {UNIT: value} if value else {}


def atom(tree: Node, exponent: Rational = 1) -> Poly:
    return {(frozenset([(tree, exponent)]), ()): 1}


def letter(tree: Node, exponent: Rational = 1) -> Poly:
    return {(NO_POWERS, ((tree, exponent),)): 1}


def value_of(poly: Poly) -> Rational | None:
    return 0 if not poly else poly.get(UNIT) if len(poly) == 1 else None


def has_words(poly: Poly) -> bool:
    return any(word for _, word in poly)


def scaled(poly: Poly, factor: Rational) -> Poly:
    return poly if factor == 1 else {monomial: factor * weight for monomial, weight in poly.items()} if factor else {}


def total(polys: Iterable[Poly]) -> Poly:
    found: Poly = {}
    for poly in polys:
        for monomial, weight in poly.items():
            if monomial not in found:
                found[monomial] = weight
            elif combined := found[monomial] + weight:
                found[monomial] = combined
            else:
                del found[monomial]
    if len(found) > MOST_TERMS:
        raise TooLong
    return found


def minus(first: Poly, second: Poly) -> Poly:
    return total((first, scaled(second, -1)))


def merged(first: Powers, second: Powers) -> Powers:
    if not first or not second:
        return first or second
    exponents = dict(first)
    for base, exponent in second:
        exponents[base] = exponents.get(base, 0) + exponent
    return frozenset([power for power in exponents.items() if power[1]])


def inverted(powers: Powers) -> Powers:
    return frozenset([(base, -exponent) for base, exponent in powers])


def common_powers(poly: Poly) -> Powers:
    """The greatest monomial that divides each term, with no negative power left."""
    terms = [dict(powers) for powers, _ in poly]
    least = ((base, min(term.get(base, 0) for term in terms)) for base in {base for term in terms for base in term})
    return frozenset([power for power in least if power[1]])


def atoms_of(poly: Poly) -> set[Node]:
    return {base for powers, word in poly for base, _ in (*powers, *word)}


def rank(monomial: Monomial) -> tuple[int, int]:
    """An order of monomials that is the same in every process, with 1 first."""
    powers, word = monomial
    key = sum([hash((base.order, exponent)) for base, exponent in powers]), *[(base.order, exponent) for base, exponent in word]
    return len(powers) + len(word), hash(key)


def in_order(powers: Powers) -> list[tuple[Node, Rational]]:
    return sorted(powers, key=lambda power: (power[0].size, power[0].order))


def _power_tree(base: Node, exponent: Rational) -> Node:
    return base if exponent == 1 else node("pow", base, node("div", ONE, TWO) if 2 * exponent == 1 else number(exponent))


def monomial_tree(monomial: Monomial, weight: Rational = 1) -> Node:
    powers, word = monomial
    factors = [_power_tree(*power) for power in (*in_order(powers), *word)]
    product = multiplied(factors if magnitude(weight) == 1 else [number(magnitude(weight)), *factors])
    return node("neg", product) if weight < 0 else product


def tree_of(poly: Poly) -> Node:
    """The one tree of a polynomial."""
    return added([monomial_tree(monomial, poly[monomial]) for monomial in (sorted(poly, key=rank) if len(poly) > 1 else poly)])
