"""Terms as a person would write them. Like terms are collected, but nothing is multiplied out or factored.

The result has the term's value wherever the term has one.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import TypeAlias

from ...terms import ONE, OO, ZERO, E, Sort, Term, apply, num
from ..proving.gaps import is_whole_power

#: Each base with its whole exponent. At most one base is a vector or a matrix.
Factors: TypeAlias = tuple[tuple[Term, int], ...]
Summand: TypeAlias = tuple[Fraction, Factors]

_SIGNS = {"add": (1, 1), "plus": (1, 1), "sub": (1, -1), "minus": (1, -1), "neg": (-1,), "opposite": (-1,)}
_EXPONENTS = {"mul": (1, 1), "scale": (1, 1), "div": (1, -1), "shrink": (1, -1)}
_VALUES = {("exp", ZERO): ONE, ("exp", ONE): E, ("log", ONE): ZERO, ("log", E): ONE}
_OF_NO_TERMS = {"sum": ZERO, "prod": ONE}
#: A power of a number is worked out if it has no more bits than this.
MOST_BITS = 24


@lru_cache(maxsize=4096)
def neat(term: Term) -> Term:
    if not term.args or term is -OO:
        return term
    found = summands(term)
    return written(found) if found or term.sort is Sort.REAL else term


@lru_cache(maxsize=4096)
def summands(term: Term) -> tuple[Summand, ...]:
    if term.op not in _SIGNS:
        coefficient, factors = _product(term)
        if abs(coefficient) == 1 and len(factors) == 1 and factors[0][1] == 1 and factors[0][0].op in _SIGNS:
            return tuple((coefficient * each, inner) for each, inner in summands(factors[0][0]))
        return ((coefficient, factors),) if coefficient else ()
    collected: dict[frozenset[tuple[Term, int]], Summand] = {}
    for sign, argument in zip(_SIGNS[term.op], term.args, strict=True):
        for coefficient, factors in summands(argument):
            before, spelt = collected.get(frozenset(factors), (Fraction(0), factors))
            collected[frozenset(factors)] = before + sign * coefficient, spelt
    return tuple(summand for summand in collected.values() if summand[0])


def written(parts: Iterable[Summand]) -> Term:
    """Their sum, which starts with a positive one if there is any."""
    parts = list(parts)
    if not parts:
        return ZERO
    coefficient, factors = parts.pop(next((place for place, part in enumerate(parts) if part[0] > 0), 0))
    total = _monomial(coefficient, factors)
    for coefficient, factors in parts:
        total = apply("add" if coefficient > 0 else "sub", total, _monomial(abs(coefficient), factors))
    return total


def _product(term: Term) -> Summand:
    if term.op == "num":
        return term.value, ()
    if term.op in _SIGNS:
        found = summands(term)
        if len(found) == 1:
            return found[0]
        return (Fraction(1), ((neat(term), 1),)) if found or term.sort is not Sort.REAL else (Fraction(0), ())
    if term.op in _EXPONENTS:
        return _multiplied(zip(map(_product, term.args), _EXPONENTS[term.op], strict=True)) or (Fraction(1), ((term, 1),))
    inner = _inside(term)
    if is_whole_power(inner):
        return _raised(inner.args[0], int(inner.args[1].value)) or (Fraction(1), ((inner, 1),))
    return (Fraction(1), ((inner, 1),)) if inner.op not in ("num", *_SIGNS, *_EXPONENTS) else _product(inner)


def _raised(base: Term, exponent: int) -> Summand | None:
    coefficient, factors = found = _product(base)
    bits = abs(exponent) * math.log2(max(abs(coefficient.numerator), coefficient.denominator))
    if not factors:
        return _multiplied([(found, exponent)]) if bits <= MOST_BITS else None
    is_one_factor = abs(coefficient) == 1 and len(factors) == 1
    return _multiplied([(found if is_one_factor or abs(exponent) == 1 else (Fraction(1), ((base, 1),)), exponent)])


def _multiplied(parts: Iterable[tuple[Summand, int]]) -> Summand | None:
    """None for a division by 0."""
    coefficient, powers = Fraction(1), dict[Term, int]()
    for (number, factors), exponent in parts:
        if not number and exponent < 0:
            return None
        coefficient *= number**exponent
        for base, power in factors:
            powers[base] = powers.get(base, 0) + power * exponent
    return coefficient, tuple((base, power) for base, power in powers.items() if power)


def _inside(term: Term) -> Term:
    """A term that is no sum or product, with neat arguments and the plainest values put in."""
    if not term.args:
        return term
    term = apply(term.op, *map(neat, term.args))
    if term.op in _OF_NO_TERMS and term.last is not OO:
        length = neat(term.last - term.first + 1)
        if length.op == "num" and length.value <= 1:
            return neat(term.at(term.first)) if length is ONE else _OF_NO_TERMS[term.op]
        return term.body if term.body is _OF_NO_TERMS[term.op] else term
    if term.op in ("maxover", "minover") and term.first is term.last:
        return neat(term.at(term.first))
    head = term.args[0]
    if term.op == "pow" and (head is ONE or term.args[1] is num(Fraction(1, 2))):
        return neat(apply("sqrt", head))
    if term.op == "sqrt" and head.op == "num" and head.value >= 0:
        root = Fraction(math.isqrt(head.value.numerator), math.isqrt(head.value.denominator))
        return num(root) if root**2 == head.value else term
    if term.op == "abs" and head.op == "num":
        return num(abs(head.value))
    return _VALUES.get((term.op, head), term) if len(term.args) == 1 else term


def _monomial(coefficient: Fraction, factors: Factors) -> Term:
    arrays = [base for base, _ in factors if base.sort is not Sort.REAL]
    reals = sorted(((base, power) for base, power in factors if base.sort is Sort.REAL), key=lambda each: _is_long(each[0]))
    is_decimal = "/" not in str(num(coefficient)) and abs(coefficient.numerator) > 1
    top, bottom = (coefficient, 1) if is_decimal else (Fraction(coefficient.numerator), coefficient.denominator)
    above = [base if power == 1 else base**power for base, power in reals if power > 0] + arrays
    below = [num(bottom)] * (bottom > 1) + [base if power == -1 else base**-power for base, power in reals if power < 0]
    if abs(top) != 1 or not above:
        above.insert(0, num(top))
    elif top < 0:
        above[0] = -above[0]
    product = reduce(Term.__mul__, above)
    return product / reduce(Term.__mul__, below) if below else product


def _is_long(factor: Term) -> bool:
    """Letters go before brackets and functions: n*log(2), and not log(2)*n."""
    return bool(factor.args) and factor.op not in ("entry", "coordinate", "pow")


@lru_cache(maxsize=4096)
def unordered(term: Term) -> object:
    """One value for all terms that differ only in the order of their summands and factors."""

    def of_base(base: Term) -> object:
        return unordered(base) if base.op in _SIGNS else (base.op, *map(unordered, base.args)) if base.args else base

    if term.sort is not Sort.REAL:
        return term
    return frozenset((number, frozenset((of_base(b), power) for b, power in factors)) for number, factors in summands(term))
