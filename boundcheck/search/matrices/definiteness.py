"""Side conditions, by theorems alone: that a matrix is symmetric, psd, pd or invertible, and the signs that follow."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ...kernel.arrays import words
from ...kernel.arrays.expansion import array_term, scaled
from ...kernel.arrays.operations import det, eigmax, eigmin, inner, inv, norm
from ...kernel.goal import Goal
from ...kernel.records.opaques import domain_of, is_pd, is_psd, is_symmetric
from ...kernel.rules.array_rules import THEOREMS
from ...numerics import effort
from ...terms import DIM, IDENTITY, ONE, OO, ZERO, CertificateError, Declined, Relation, Sort, Term, apply, relations_of
from ..proving.plan import Node
from ..structures.assumption_instances import instantiated
from ..structures.driver import shows
from ..vectors.eliminating import vanishing_array
from .decomposing import Decomposer, difference, factors_of, has_matrices, product_of

DEEPEST, MOST_SUBTRACTED = 12, 3


class Way(NamedTuple):
    """A theorem at some terms, or else the rule that closes the goal. The lemmas are proved first."""

    name: str
    at: tuple[Term, ...] = ()
    lemmas: tuple[Relation, ...] = ()

    @property
    def needs(self) -> list[Relation | Term]:
        return [*self.lemmas, *(THEOREMS[self.name].statement(*self.at)[0] if self.name in THEOREMS else ())]

    @property
    def conclusions(self) -> list[Relation]:
        return [each for each in THEOREMS[self.name].statement(*self.at)[1] if isinstance(each, Relation)]


def theorem(name: str, *at: Term, lemmas: Iterable[Relation] = ()) -> Way:
    """An exponent oo is left out."""
    return Way(name, tuple(term for term in at if term is not OO), tuple(lemmas))


def definite_matrix(relation: Relation) -> Term | None:
    """The matrix that is said to be psd or pd."""
    is_such = relation.left.op == "eigmin" and relation.op in (">=", ">") and relation.right is ZERO
    return relation.left.args[0] if is_such else None


def symmetric_matrix(relation: Relation) -> Term | None:
    array = vanishing_array(relation)
    is_such = array is not None and array.op == "minus" and array.sort is Sort.MATRIX and relation == is_symmetric(array.args[0])
    return array.args[0] if array is not None and is_such else None


def prover_of(goal: Goal) -> SideProver:
    return _prover(goal.asking(ONE >= 0))


@effort.remembered
def _prover(goal: Goal) -> SideProver:
    return SideProver(goal)


class SideProver(Decomposer):
    """It takes the terms that it is asked about to be defined."""

    def __init__(self, goal: Goal) -> None:
        super().__init__(goal.context)
        self.goal = goal
        both_ways = [each for premise in goal.premises for each in (premise, premise.mirrored())]
        #: The premises that call a matrix psd or pd.
        self.stated = {matrix: each for each in both_ways if (matrix := definite_matrix(each))}
        self._ways: dict[Relation, Way | None] = {}
        self._depth, self._subtracted = 0, 0

    def can(self, condition: Relation | Term) -> bool:
        if isinstance(condition, Relation):
            return self.way(condition) is not None
        index, inside = self.goal.inside(condition)
        each = condition.at(index)
        return all(map(prover_of(instantiated(Node(inside), each).goal).can, relations_of(each) or ()))

    def is_psd(self, matrix: Term) -> bool:
        return self.can(is_psd(matrix))

    def way(self, relation: Relation) -> Way | None:
        if relation not in self._ways and self._depth < DEEPEST:
            effort.current.get().spent += 0.15
            # While it is open, a relation is no help to itself.
            self._ways[relation], self._depth = None, self._depth + 1
            try:
                with suppress(Declined, CertificateError):
                    self._ways[relation] = next((way for way in self._options(relation) if all(map(self.can, way.needs))), None)
            except effort.Exhausted:
                del self._ways[relation]
                raise
            finally:
                self._depth -= 1
        return self._ways.get(relation)

    def sign_of(self, atom: Term) -> Relation | None:
        if atom.op not in ("det", "trace", "eigmin", "eigmax", "inner") or not has_matrices(atom):
            return None
        return next(filter(self.can, (atom > 0, atom >= 0)), None)

    def _options(self, relation: Relation) -> Iterator[Way]:
        if relation in self.goal.premises or self.context.shows(relation):
            yield Way("evident")
        elif not has_matrices(relation.gap):
            return
        elif matrix := definite_matrix(relation):
            yield from self._definite(matrix, "pd" if relation.op == ">" else "psd")
        elif (array := vanishing_array(relation)) is not None and not self.array(array):
            yield Way("expand")
        elif matrix := symmetric_matrix(relation):
            yield from self._symmetric(matrix)
        elif relation.right is ZERO and relation.op in (">", ">=", "!="):
            yield from self._signs(relation.left, relation.op)
        elif relation.left.op == "rank" and (relation.op, relation.right) == ("<=", DIM):
            yield theorem("rank.dimension", relation.left.args[0])

    def _symmetric(self, matrix: Term) -> Iterator[Way]:
        array = self.array(matrix)
        bases = dict.fromkeys(letter.base for word in array for letter in word if not letter.is_symmetric)
        doubtful = [base for base in bases if base.sort is Sort.MATRIX]
        if matrix.op == "total":
            yield theorem("symmetric.total", matrix)
        if doubtful and doubtful != [matrix]:
            as_symmetric = {
                tuple(x._replace(is_symmetric=True, is_transposed=False) if x.base in doubtful else x for x in word): c
                for word, c in array.items()
            }
            if len(as_symmetric) == len(array) and as_symmetric == {
                words.transposed(word): c for word, c in as_symmetric.items()
            }:
                yield Way("expand", lemmas=tuple(map(is_symmetric, doubtful)))
        elif doubtful:
            for part, rest in self.splittings(matrix, self.stated):
                yield theorem("symmetric.sum", part, rest)

    def _signs(self, atom: Term, op: str) -> Iterator[Way]:
        kind = "psd" if op == ">=" else "pd"
        if atom.op == "det":
            yield from self._invertible(atom.args[0]) if op == "!=" else ()
            yield theorem(f"{kind}.det", atom.args[0])
        elif atom.op == "trace":
            for a, b in [(atom.args[0], IDENTITY), *self.cyclic_factorings(atom.args[0])]:
                yield theorem(f"{kind}.trace", a, b)
        elif atom.op == "inner" and op == ">=":
            for matrix, vector in self.quadratic_forms(*atom.args):
                yield theorem("psd.form", matrix, vector)
        elif atom.op == "eigmax":
            yield theorem("eigen.order", atom.args[0], lemmas=[(is_psd if op == ">=" else is_pd)(atom.args[0])])
        elif atom.op == "eigmin":
            yield Way("evident", lemmas=(atom > 0,))
        elif atom.op == "schatten" and atom.args[1] in (OO, ONE):
            matrix = atom.args[0]
            yield theorem("eigen.psd", matrix, lemmas=[apply("eigmax" if atom.args[1] is OO else "trace", matrix) > 0])

    def _invertible(self, matrix: Term) -> Iterator[Way]:
        if matrix.op == "times":
            yield theorem("det.product", *matrix.args, lemmas=[det(part).ne(0) for part in matrix.args])
        elif matrix.op in ("transpose", "inv"):
            name = "det.transpose" if matrix.op == "transpose" else "det.inverse"
            yield theorem(name, matrix.args[0], lemmas=[det(matrix.args[0]).ne(0)])
        elif matrix.op == "plus" and matrix.args[1].op == "outer":
            rest, (x, y) = matrix.args[0], matrix.args[1].args
            yield theorem("det.rank_one", rest, x, y, lemmas=[det(rest).ne(0), (1 + inner(y, inv(rest) * x)).ne(0)])

    def _definite(self, matrix: Term, kind: str) -> Iterator[Way]:
        array = self.array(matrix)
        for other, premise in self.stated.items():
            if self.array(other) == array and (premise.op == ">" or kind == "psd"):
                yield Way("exchange", (other,))
        if (c := self.identity_multiple(matrix)) is not None:
            yield theorem("eigen.identity", matrix, c, lemmas=[c > 0 if kind == "pd" else c >= 0])
            return
        yield from self._by_shape(matrix, kind)
        if len(array) == 1 and (expanded := array_term(array, matrix)) is not matrix:
            yield from self._by_shape(expanded, kind)
        if len(array) > 1:
            for word, coefficient in array.items() if kind == "pd" else list(array.items())[:1]:
                part = {word: coefficient}
                yield theorem(f"{kind}.sum", array_term(part, matrix), array_term(difference(array, part), matrix))
        if self._subtracted < MOST_SUBTRACTED:
            self._subtracted += 1
            try:
                found = next((way for way in self._by_subtracting(matrix, kind) if all(map(self.can, way.needs))), None)
            finally:
                self._subtracted -= 1
            yield from [found] if found else ()
        if kind == "pd":
            yield theorem("pd.invertible", matrix)

    def _by_shape(self, matrix: Term, kind: str) -> Iterator[Way]:
        op, args = matrix.op, matrix.args
        if op == "plus":
            yield from (theorem(f"{kind}.sum", *pair) for pair in (args, args[::-1])[: 1 + (kind == "pd")])
        for c, rest in self.scalings(matrix):
            yield theorem(f"{kind}.scale", c, rest)
        if name := {"inv": "pd.inverse", "expm": "pd.expm", "sqrtm": f"{kind}.sqrtm"}.get(op):
            yield theorem(name, args[0])
        if kind == "pd":
            return
        if op == "total":
            yield theorem("psd.total", matrix)
        elif op == "outer" and self.are_equal(*args):
            yield theorem("psd.outer", args[0])
        elif op == "power":
            yield theorem("psd.power", *args)
        if len(factors := factors_of(matrix)) > 1 and self.is_transpose(factors[0], factors[-1]):
            yield theorem("psd.congruence", product_of(factors[1:-1]), factors[-1])
        if op == "minus":
            yield from self._comparing(matrix, *args)

    def _comparing(self, matrix: Term, large: Term, small: Term) -> Iterator[Way]:
        ways = [theorem("rayleigh", part) for part in (large, small)]
        if large.op == small.op and large.op in ("sqrtm", "logm"):
            ways.append(theorem(f"loewner.{large.op}", small.args[0], large.args[0]))
        if small.op == "inv" or large.op == "inv":
            inverses = [part.args[0] if part.op == "inv" else self._inverse_multiple(part) for part in (large, small)]
            ways += [theorem("loewner.inverse", *inverses)] if inverses[0] is not None and inverses[1] is not None else []  # type: ignore[arg-type]
        if small.op == "outer":
            ways.append(theorem("psd.outer", small.args[0]))
        for _, rest in self.scalings(large):
            ways.append(theorem("det.ratio", rest, small))
        for way in ways:
            if any(self.are_equal(matrix, each.left.args[0]) for each in way.conclusions):
                yield way
        sides = [factors_of(large), factors_of(small)]
        share_ends = all(len(side) > 2 and side[0] is sides[0][0] and side[-1] is sides[0][-1] for side in sides)
        if share_ends and self.is_transpose(sides[0][0], sides[0][-1]):
            yield theorem("psd.congruence", product_of(sides[0][1:-1]) - product_of(sides[1][1:-1]), sides[0][-1])

    def _inverse_multiple(self, matrix: Term) -> Term | None:
        c = self.identity_multiple(matrix)
        return IDENTITY / c if c is not None and self.context.shows(c > 0) else None

    def _by_subtracting(self, matrix: Term, kind: str) -> Iterator[Way]:
        """A multiple of a matrix that is known to be psd takes away a word that is not."""
        array = self.array(matrix)
        doubtful = [word for word, c in array.items() if word and not self.is_psd(array_term({word: c}, matrix))]
        for word in doubtful[:1] or [word for word in array if word]:
            for piece in self._pieces(word, array):
                parts = self.array(piece)
                c = self.ratio(array[word], parts[word]) if word in parts and parts != array else None
                if c is not None and self.context.shows(c >= 0):
                    pair = (
                        piece if c is ONE else c * piece,
                        array_term(difference(array, scaled(parts, self.kernel.form(c))), matrix),
                    )
                    yield from (theorem(f"{kind}.sum", *each) for each in (pair, pair[::-1])[: 1 + (kind == "pd")])

    def _pieces(self, word: words.Word, others: Iterable[words.Word]) -> Iterator[Term]:
        yield from self.stated
        term = words.word_term(word)
        if term.op == "outer":
            yield norm(term.args[0]) ** 2 * IDENTITY - term
        elif word == words.transposed(word):
            for other in (words.word_term(each) for each in others if each != word and term.op in ("inv", "sqrtm", "logm")):
                yield from [other - term] if other.op == term.op else ()
            yield from (term - eigmin(term) * IDENTITY, eigmax(term) * IDENTITY - term)


def establish(node: Node, way: Way | None = None) -> None:
    """Close the goal in this way, or in the prover's own. What cannot be closed so is left to the search."""
    relation = node.goal.conclusion
    if relation in node.goal.premises:
        node.close("evident")
        return
    if way is None and node.goal.assumptions and prover_of(node.goal).way(relation) is None:
        node = instantiated(node, *relation.sides)
    way = way or prover_of(node.goal).way(relation)
    if way is None:
        return
    for lemma in way.lemmas:
        node = knowing(defined(node, *lemma.gap.needed), lemma)
    if way.name in ("evident", "expand"):
        defined(node, relation.gap).apply(way.name)
    elif way.name == "premise":
        _conclude(node, [each for each in node.goal.premises if set(each.sides) == set(way.at)])
    elif way.name == "exchange":
        _respell(node, way.at[0])
    else:
        *premises, rest = defined(node, *way.at).apply("classical", name=way.name, at=list(way.at))
        for premise in premises:
            establish(premise)
        _conclude(rest, way.conclusions)


def _conclude(node: Node, granted: list[Relation]) -> None:
    relation = node.goal.conclusion
    if relation in node.goal.premises:
        node.close("evident")
        return
    prover = prover_of(node.goal)
    if matrix := definite_matrix(relation):
        others = (other for each in granted if (other := definite_matrix(each)) and prover.are_equal(other, matrix))
        if (other := next(others, matrix)) is not matrix:
            _respell(node, other)
            return
    node = defined(node, relation.gap)
    if shows(node.goal, relation):
        node.close("evident")
        return
    wanted = prover.kernel.form(relation.gap)
    for each in granted:
        for gap in (each.gap, -each.gap)[: 1 + (each.op == "==")]:
            if prover.kernel.form(gap) == wanted:
                is_equation = relation.op == "=="
                same, rest = node.apply("cut", lemma=relation.gap.eq(gap)) if is_equation else node.apply("via", bound=gap)
                same.apply("expand")
                rest.apply("evident")
                return
    raise CertificateError(f"the theorem does not give {relation}")


def _respell(node: Node, known: Term) -> None:
    """Close a goal that calls a matrix psd or pd, as a premise does in another spelling."""
    matrix = node.goal.conclusion.left.args[0]
    node = defined(node, matrix)
    if known in matrix.subterms():
        node = defined(node, eigmin(matrix))
        same, rest = node.apply("substitute", old=eigmin(matrix), new=eigmin(known))
    else:
        same, rest = node.apply("exchange", old=known, new=matrix)
    same.apply("expand")
    rest.apply("evident")


def knowing(node: Node, relation: Relation, way: Way | None = None) -> Node:
    if shows(node.goal, relation):
        return node
    proof, rest = node.apply("cut", lemma=relation)
    establish(proof, way)
    return rest


def defined(node: Node, *terms: Term) -> Node:
    """Go on with the terms defined. A condition that the prover cannot show is left to the search."""
    for term in terms:
        while term is not OO and (found := node.goal.obstacle(term)):
            part, before = found.part, node
            if part.is_binder:
                node = node.then("alike", left=part, right=part)
                continue
            node = signed(node, *part.needed)
            cases = (domain_of(part) or ([], False))[0]
            for condition in max(cases, key=lambda case: sum(map(prover_of(node.goal).can, case)), default=()):
                node = knowing(node, condition)
            if node is before:
                raise CertificateError(f"{part} may be undefined")
    return node


def signed(node: Node, *terms: Term) -> Node:
    """Go on with the signs of the determinants, traces, eigenvalues and quadratic forms in these defined terms."""
    prover = prover_of(node.goal)
    for part in (part for term in terms for part in term.subterms()):
        if (sign := prover.sign_of(part)) is not None:
            node = knowing(node, sign)
    return node
