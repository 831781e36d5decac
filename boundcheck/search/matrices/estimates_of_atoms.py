"""For one atom of a goal, the instances of the classical theorems that may bound it, or give its value."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...kernel.arrays.expansion import array_term, is_euclidean
from ...kernel.arrays.operations import det, eigmax, eigmin, inner, inv, norm, rank, trace, transpose
from ...terms import DIM, IDENTITY, ONE, OO, Relation, Sort, Term, apply
from .decomposing import Pair, difference, has_matrices, summands_of
from .definiteness import SideProver, Way, theorem

MOST_NEAR = 8


class Estimate(NamedTuple):
    #: None if the relation is left to the search.
    way: Way | None
    #: With the atom on its left. None if it is one of the theorem's own conclusions.
    relation: Relation | None = None


def _arrays_in(atom: Term) -> list[Term]:
    return [part for part in atom.args if part.sort in (Sort.VECTOR, Sort.MATRIX)] if not atom.is_binder else []


class Estimator:
    """The atoms of the goal and of its premises say which decompositions and exponents are worth trying."""

    def __init__(self, prover: SideProver, atoms: Sequence[Term]) -> None:
        self.prover, self.atoms = prover, atoms
        arrays = [
            part
            for atom in atoms
            if atom.op in ("schatten", "norm", "eigmin", "eigmax", "rank", "det")
            for part in _arrays_in(atom)
        ]
        self.near = [each for each in dict.fromkeys(arrays) if prover.array(each)][:MOST_NEAR]
        self.exponents = list(dict.fromkeys(atom.args[1] for atom in atoms if atom.op == "schatten"))
        self.matrices = list(dict.fromkeys(part for atom in atoms for part in atom.subterms() if part.sort is Sort.MATRIX))

    def __call__(self, atom: Term) -> Iterator[Estimate]:
        method = getattr(self, "_eigenvalue" if atom.op in ("eigmin", "eigmax") else f"_{atom.op}", None)
        for found in method(atom, *atom.args) if method else ():
            yield Estimate(found) if isinstance(found, Way) else found

    def _splittings(self, array: Term) -> list[Pair]:
        return self.prover.splittings(array, self.near)

    def _ordered(self, matrix: Term) -> Iterator[Pair]:
        """Pairs of a smaller and a larger matrix in the Loewner order, of which this is one."""
        prover = self.prover
        others = [*(each for each in self.matrices if each.op == matrix.op or each in self.near), *self._moved(matrix)]
        if matrix.op in ("inv", "sqrtm", "logm"):
            others += [apply(matrix.op, each) for each in self._moved(matrix.args[0])]
        for other in dict.fromkeys(others):
            if not prover.are_equal(other, matrix) and prover.array(other):
                yield from (pair for pair in ((matrix, other), (other, matrix)) if prover.is_psd(pair[1] - pair[0]))

    def _moved(self, matrix: Term) -> Iterator[Term]:
        """Without a summand, or with the other side of a premise in its place."""
        prover, array = self.prover, self.prover.array(matrix)
        yield from (rest for _, rest in prover.splittings(matrix))
        for stated in prover.stated:
            parts = prover.array(stated)
            for word in (word for word in parts if word in array and word and len(parts) > 1):
                if (c := prover.ratio(array[word], parts[word])) is not None:
                    yield array_term(difference(array, prover.array(c * stated)), matrix)

    def _linear(self, atom: Term, matrix: Term, weight: Term) -> Iterator[Estimate]:
        """The atom is inner(weight, matrix*weight), or trace(matrix*weight)."""
        name = "psd.form" if weight.sort is Sort.VECTOR else "psd.trace"
        pairs = [(eigmin(matrix) * IDENTITY, matrix), (matrix, eigmax(matrix) * IDENTITY)]
        for small, large in [*pairs, *self._ordered(matrix), *self._by_determinants(matrix)]:
            other, op = (large, "<=") if small is matrix else (small, ">=")
            bound = inner(weight, other * weight) if weight.sort is Sort.VECTOR else trace(other * weight)
            yield Estimate(theorem(name, large - small, weight), Relation(atom, op, bound))

    def _by_determinants(self, matrix: Term) -> Iterator[Pair]:
        if any(atom.op == "det" for atom in self.atoms):
            for small, large in self._ordered(matrix):
                if large is matrix:
                    yield matrix, det(matrix) / det(small) * small

    def _inner(self, atom: Term, x: Term, y: Term) -> Iterator[Way | Estimate]:
        prover = self.prover
        for matrix, vector in prover.quadratic_forms(x, y):
            yield from self._linear(atom, matrix, vector)
        yield theorem("cauchy_schwarz.form", IDENTITY, x, y)
        for left, right in ((x, y), (y, x)):
            for matrix, vector in prover.factorings(right):
                yield theorem("cauchy_schwarz.form", IDENTITY, prover.tidy(transpose(matrix)) * left, vector)
                yield theorem("cauchy_schwarz.form", matrix, left, vector)
            forms = (matrix for each in self.atoms if each.op == "inner" for matrix, _ in prover.quadratic_forms(*each.args))
            for matrix in dict.fromkeys(forms):
                other = matrix.args[0] if matrix.op == "inv" else inv(matrix)
                yield theorem("cauchy_schwarz.form", matrix, left, other * right, lemmas=[det(matrix).ne(0)])

    def _norm(self, atom: Term, vector: Term, *exponent: Term) -> Iterator[Way | Estimate]:
        if not is_euclidean(atom):
            return
        for matrix, rest in self.prover.factorings(vector):
            yield theorem("schatten.operator", matrix, rest)
            yield theorem("eigen.stretch", matrix, rest)
        for first, second in self._splittings(vector) if has_matrices(vector) else ():
            yield Estimate(None, atom <= norm(first) + norm(second))
        for matrix in (each for each in self.matrices if each.op == "inv"):
            if any(self.prover.are_equal(matrix.args[0] * vector, each) for each in self.near if each.sort is Sort.VECTOR):
                yield theorem("schatten.operator", matrix, matrix.args[0] * vector)

    def _trace(self, atom: Term, matrix: Term) -> Iterator[Way | Estimate]:
        prover = self.prover
        yield from self._linear(atom, matrix, IDENTITY)
        yield theorem("eigen.psd", matrix)
        yield theorem("schatten.trace", matrix)
        for first, second in prover.cyclic_factorings(matrix):
            yield theorem("schatten.trace", first * second)
            yield from self._linear(atom, first, second) if prover.is_psd(second) else ()
            yield from [theorem("klein.entropy", first, second.args[0])] if second.op == "logm" else ()
        if matrix.op in ("expm", "sqrtm", "logm"):
            yield from self._trace_of_a_function(matrix.op, matrix.args[0])

    def _trace_of_a_function(self, op: str, matrix: Term) -> Iterator[Way]:
        others = [each.args[0] for each in self.matrices if each.op == op and each.args[0] is not matrix]
        for first, second in self.prover.splittings(matrix, others):
            names = {"expm": ("golden_thompson", "peierls_bogoliubov"), "sqrtm": ("rotfeld",)}.get(op, ())
            yield from (theorem(name, *pair) for name in names for pair in ((first, second), (second, first)))
        if op == "logm":
            yield theorem("det.logm", matrix)
        for other in others:
            yield from (theorem("loewner.expm", *pair) for pair in ((matrix, other), (other, matrix)) if op == "expm")
            yield from [theorem("klein.sqrtm", matrix, other)] if op == "sqrtm" else ()

    def _eigenvalue(self, atom: Term, matrix: Term) -> Iterator[Way | Estimate]:
        prover = self.prover
        if (c := prover.identity_multiple(matrix)) is not None:
            yield theorem("eigen.identity", matrix, c)
            return
        yield from (theorem("eigen.scale", *pair) for pair in prover.scalings(matrix))
        for first, second in self._splittings(matrix):
            yield from (theorem("weyl", first, second), theorem("weyl", second, first))
        yield from (theorem("eigen.order", matrix), theorem("eigen.psd", matrix))
        if matrix.op in ("inv", "expm"):
            yield theorem("eigen.inverse" if matrix.op == "inv" else "eigen.expm", matrix.args[0])
        if matrix.op == "total":
            yield theorem("weyl.total", matrix)

    def _schatten(self, atom: Term, matrix: Term, p: Term) -> Iterator[Way | Estimate]:
        prover = self.prover
        if (c := prover.identity_multiple(matrix)) is not None:
            yield theorem("schatten.identity", matrix, c, p)
            return
        if pair := prover.rank_one(matrix):
            yield theorem("schatten.outer", *pair, p)
            return
        for first, second in self._splittings(matrix):
            yield theorem("schatten.triangle", first, second, p)
        for first, second in prover.factorings(matrix):
            yield from self._of_a_product(first, second, p)
        yield from self._in_other_norms(matrix, p)
        if p in (OO, ONE):
            yield from (theorem("eigen.psd", matrix), theorem("eigen.order", matrix))
        yield from (theorem("loewner.schatten", *pair, p) for pair in (self._ordered(matrix) if prover.is_psd(matrix) else ()))
        if matrix.op == "total":
            yield theorem("schatten.total", matrix, p)
        elif matrix.op == "power" and p is OO:
            yield theorem("schatten.power", *matrix.args)
        flipped = prover.tidy(transpose(matrix))
        if flipped.size < matrix.size or any(prover.are_equal(flipped, each) for each in self.near if each is not matrix):
            yield theorem("schatten.transpose", flipped, p)

    def _of_a_product(self, first: Term, second: Term, r: Term) -> Iterator[Way]:
        yield theorem("schatten.product", first, second, r)
        if self.prover.is_transpose(first, second):
            yield theorem("schatten.gram", second, r)
        if r is not OO:
            context, finite = self.prover.context, [p for p in self.exponents if p is not OO]
            for p in dict.fromkeys([*finite, context.form(2 * r).term]):
                if context.shows(p > r):
                    partners = (q for q in finite if context.shows((1 / p + 1 / q).eq(1 / r)))
                    q = next(partners, context.form(p * r / (p - r)).term)
                    yield from (theorem("schatten.hoelder", first, second, *pair, r) for pair in ((p, q), (q, p)))

    def _in_other_norms(self, matrix: Term, p: Term) -> Iterator[Way]:
        has_trace = any(atom.op == "trace" for atom in self.atoms)
        ranks = [rank(matrix), DIM, *(r.right for r in self.prover.goal.premises if r.op == "<=" and r.left.op == "rank")]
        ranks += [self.prover.context.form(each.last - each.first + 1).term for each in matrix.subterms() if each.op == "total"]
        for q in dict.fromkeys([*self.exponents, *[ONE] * has_trace, OO]):
            for low, high in ((p, q), (q, p)) if q is not p else ():
                if low is not OO and (high is OO or not self.prover.context.shows(low > high)):
                    yield theorem("schatten.falls", matrix, low, high)
                    yield from (theorem("schatten.rank", matrix, k, low, high) for k in dict.fromkeys(ranks) if low is p)

    def _rank(self, atom: Term, matrix: Term) -> Iterator[Way]:
        prover = self.prover
        if pair := prover.rank_one(matrix):
            yield theorem("rank.outer", *pair)
        yield from (theorem("rank.sum", *pair) for pair in self._splittings(matrix))
        for c, rest in prover.scalings(matrix):
            yield theorem("rank.product", c * IDENTITY, rest)
        for first, second in prover.factorings(matrix):
            yield from (theorem("rank.product", first, second), theorem("rank.transpose", second))
        yield from (theorem(name, matrix) for name in ("rank.dimension", "rank.invertible"))
        if matrix.op in ("total", "transpose"):
            yield theorem("rank.total", matrix) if matrix.op == "total" else theorem("rank.transpose", matrix.args[0])

    def _det(self, atom: Term, matrix: Term) -> Iterator[Way]:
        prover = self.prover
        if (c := prover.identity_multiple(matrix)) is not None:
            yield theorem("det.identity", matrix, c)
            return
        yield from (theorem("det.scale", *pair) for pair in prover.scalings(matrix))
        yield from (theorem("det.product", *pair) for pair in prover.factorings(matrix))
        if name := {"inv": "det.inverse", "transpose": "det.transpose", "expm": "det.expm"}.get(matrix.op):
            yield theorem(name, matrix.args[0])
        for first, second in self._splittings(matrix):
            if pair := prover.rank_one(first):
                yield theorem("det.rank_one", second, *pair)
            if first is IDENTITY:
                yield from (theorem("det.sylvester", *pair) for pair in prover.factorings(second))
            yield theorem("det.minkowski", first, second)
            for (t, a), (_, b) in itertools.product(prover.scalings(first), prover.scalings(second)):
                yield theorem("det.concave", t, a, b)
        if matrix.op in ("scale", "shrink") and len(parts := summands_of(matrix.args[matrix.op == "scale"])) == 2:
            yield theorem("det.concave", ONE / 2, *parts)
        yield from (theorem("loewner.det", *pair) for pair in self._ordered(matrix))
        yield theorem("det.mean", matrix)
        if any(part.op == "coordinate" for each in self.atoms for part in each.subterms(bound=True)):
            yield theorem("det.hadamard", matrix)
        for other in (each.args[0] for each in self.atoms if each.op == "det" and each is not atom):
            yield theorem("det.tangent", matrix, other)
            yield from self._dividing(matrix, other)

    def _dividing(self, matrix: Term, other: Term) -> Iterator[Way]:
        """The other determinant may be this one times a third."""
        for factor in (each for each in self.atoms if each.op == "det" and each.args[0] not in (matrix, other)):
            for pair in ((other, factor.args[0]), (factor.args[0], other)):
                yield from [theorem("det.product", *pair)] if self.prover.are_equal(pair[0] * pair[1], matrix) else ()
        for c in (
            each.args[1] if each.op == "shrink" else 1 / each.args[0]
            for each in other.subterms()
            if each.op in ("scale", "shrink")
        ):
            yield theorem("det.scale", c, other)

    def _coordinate(self, atom: Term, array: Term, *indices: Term) -> Iterator[Way]:
        if array.sort is Sort.MATRIX:
            yield theorem("schatten.entry", array, *indices)

    def array_identities(self, atom: Term) -> Iterator[tuple[Way, Term, Term]]:
        """A matrix inside the atom, and what a theorem makes of it."""
        for part in (part for part in atom.subterms() if part.sort is Sort.MATRIX):
            ways = []
            if part.op == "inv":
                splittings = self.prover.splittings(part.args[0])
                ways = [
                    theorem("inv.rank_one", rest, *pair) for first, rest in splittings if (pair := self.prover.rank_one(first))
                ]
            elif part.op == "minus" and part.args[0].op == part.args[1].op == "inv":
                ways = [theorem("inv.difference", *(each.args[0] for each in part.args))]
            for way in ways:
                yield way, part, way.conclusions[0].left.args[0].args[1]
