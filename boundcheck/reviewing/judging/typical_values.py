"""Floats at a few points such as a paper might mean: counts are large, an epsilon is small, and a constant is positive.

They only screen. A step that holds at such points raises no alarm, since prose that was not read may confine it to them.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from contextlib import suppress

from ..normalising.word_polynomials import UNIT, Poly, atoms_of, has_words
from ..notation.nodes import Node, head_of
from ..surroundings.usage import family, letter
from .evident_signs import Signs

_SMALL = (r"\epsilon", r"\varepsilon", r"\delta", r"\gamma", r"\eta")
_COUNTS = "n m N M T K t k d"
_FUNCTIONS: dict[str, Callable[..., float]] = {"ln": math.log, "abs": abs, "max": max, "min": min}
_FUNCTIONS |= {name: getattr(math, name) for name in "exp floor ceil sin cos tan sinh cosh tanh".split()}
POINTS, _TRIES = 20, 80


def is_small(unknown: Node) -> bool:
    return unknown.op in ("sym", "sub") and family(head_of(unknown).text) in _SMALL


def is_count(unknown: Node) -> bool:
    return unknown.op == "sym" and letter(unknown.text) == unknown.text and unknown.text in _COUNTS.split()


def _is_function(signs: Signs, atom: Node) -> bool:
    """Bars round a set or a vector are none."""
    return atom.op == "fn" and atom.text in _FUNCTIONS and (atom.text != "abs" or atom in signs.normaliser.contents)


class _Point:
    def __init__(self, signs: Signs, rng: random.Random) -> None:
        self.signs, self.rng = signs, rng
        self.values: dict[Node, float] = {}

    def of_poly(self, poly: Poly) -> tuple[float, float]:
        """Its value, and the size of its terms."""
        for base in sorted(atoms_of(poly).difference(self.values), key=lambda base: base.order):
            self.values[base] = self._of_atom(base)
        terms = [
            weight * math.prod([math.pow(self.values[base], exponent) for base, exponent in (*powers, *word)])
            for (powers, word), weight in poly.items()
        ]
        return math.fsum(terms), math.fsum(map(abs, terms))

    def _of_atom(self, atom: Node) -> float:
        poly = self.signs.normaliser.poly
        if atom.op in ("add", "num") or (
            atom.op == "number" and not has_words(poly(atom.args[0])) and atom not in self.signs.normaliser.words
        ):
            atom = atom.args[0] if atom.op == "number" else atom
            return self.of_poly(poly(atom))[0]
        if _is_function(self.signs, atom):
            return _FUNCTIONS[atom.text](*(self.of_poly(poly(argument))[0] for argument in atom.args))
        if (word := self.signs.normaliser.words.get(atom)) and self.signs.of_atom(atom).value == 0:
            return self.rng.uniform(-1, 1) * math.prod(self._length(part) for part, _ in word)
        counts = is_count(atom) or atom in self.signs.indices
        low, high = (2.0, 200.0) if counts else (0.02, 0.6) if is_small(atom) or atom.op == "prob" else (0.1, 10.0)
        ends = [
            (float(-gap.get(UNIT, 0) / slope), slope)
            for _, gap in self.signs.bounds.get(atom, ())
            for monomial, slope in gap.items()
            if monomial != UNIT
        ]
        for _ in range(10):
            value = math.exp(self.rng.uniform(math.log(low), math.log(high)))
            value = round(value) if counts else -value if self.signs.of_atom(atom).value < 0 else value
            if all((value - end) * slope >= 0 for end, slope in ends):
                return value
        return self.rng.uniform(min(ends)[0], max(ends)[0] + (max(ends)[1] > 0))

    def _length(self, part: Node) -> float:
        vector = part.args[0] if part.op == "transpose" else part
        return (
            self.of_poly(self.signs.normaliser.inner({(frozenset(), ((vector, 1),)): 1}, {(frozenset(), ((vector, 1),)): 1}))[0]
            ** 0.5
            if vector.op == "vec"
            else 1.0
        )


def failures(signs: Signs, gap: Poly, is_equality: bool, until: bool | None = None) -> float | None:
    """The share of typical points at which the gap is negative, or is not zero. None if too few were found.

    The trial ends at the first point whose outcome is `until`.
    """
    rng, outcomes = random.Random(0), list[bool]()
    limits: list[Poly] | None = None
    for _ in range(_TRIES):
        point = _Point(signs, rng)
        with suppress(ArithmeticError, ValueError):
            value, size = point.of_poly(gap)
            if limits is None:
                limits = [
                    other for _, other in signs.gaps if len(other) > 1 and plain_unknowns(signs, other) <= set(point.values)
                ]
            if all(point.of_poly(other)[0] >= 0 for other in limits) and math.isfinite(size):
                outcomes.append(abs(value) > 1e-9 * size and (is_equality or value < 0))
        if outcomes[-1:] == [until]:
            return float(until or 0)
        if len(outcomes) == POINTS:
            break
    return sum(outcomes) / len(outcomes) if len(outcomes) >= 3 else None


def plain_unknowns(signs: Signs, poly: Poly) -> set[Node]:
    """The atoms of a polynomial that the kernel takes as unknown reals."""
    found: set[Node] = set()
    for base in atoms_of(poly):
        if base.op in ("add", "num") or _is_function(signs, base):
            found.update(*(plain_unknowns(signs, signs.normaliser.poly(argument)) for argument in base.args))
        else:
            found.add(base)
    return found


def is_closed(signs: Signs, gap: Poly) -> bool:
    """Whether the gap is plain algebra: no unknown stands in just one place, with nothing to weigh it against."""
    terms = [plain_unknowns(signs, {(frozenset([(base, 1)]), ()): 1}) for powers, word in gap for base, _ in (*powers, *word)]
    lone = [unknown for term in terms for unknown in term if sum(unknown in other for other in terms) == 1]
    return len(set().union(*terms)) <= 10 and all(
        is_count(unknown) or is_small(unknown) or unknown in signs.bounds for unknown in lone
    )
