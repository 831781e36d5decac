"""The Gram method: a goal's gap is a combination of hypotheses and of squared norms, since a Gram matrix is psd."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

import numpy as np

from ...terms import ONE, ZERO, Declined, Relation, Term, apply
from ..proving.plan import Node
from . import sizes
from .coefficients import UNIT, Coefficient
from .fitting import Fitting, Identity
from .linearising import Poly, has_plain_coefficients
from .programme import Block, Programme, Row
from .setting import REMAINDER, Setting, sign_of
from .two_points import class_rows

MOST_VECTORS, MOST_SCALARS, MOST_ROWS, MOST_PRODUCTS = 14, 8, 500, 900


def vector_basis(setting: Setting) -> list[Term]:
    """Few vectors that span the named ones: differences such as x - z if the claim needs no more, else the words themselves."""
    linear = setting.linear
    named = [vector for vector in linear.named.values() if vector]
    words = list(dict.fromkeys(word for vector in named for word in vector))
    if not words or not all(map(has_plain_coefficients, named)):
        return [linear.spelt[word] for word in words]
    table = np.array([[v[word][()].values[s] if word in v else 0 for word in words] for v in named for s in range(3)])
    basis: list[Term] = []
    origins: list[np.ndarray] = []
    rank = np.linalg.matrix_rank(table, tol=1e-9)
    units = np.eye(len(words))
    options = [(linear.spelt[word], unit) for word, unit in zip(words, units, strict=True)]
    options += [(a - b, u - v) for (a, u), (b, v) in itertools.combinations(options, 2)]
    for term, direction in options:
        is_inside = len(basis) < rank and np.linalg.matrix_rank([*table, direction], tol=1e-9) == rank
        if is_inside and np.linalg.matrix_rank([*origins, direction]) > len(origins):
            basis.append(term)
            origins.append(direction)
    return basis if len(basis) == rank else [linear.spelt[word] for word in words]


def gram_block(setting: Setting) -> Block:
    linear, basis = setting.linear, vector_basis(setting)[:MOST_VECTORS]
    products = [[linear.inner(linear.vector(a), linear.vector(b)) for b in basis[: i + 1]] for i, a in enumerate(basis)]
    return Block(basis, products, lambda v: Row({}, apply("norm", v) ** 2))


def scalar_block(setting: Setting, polys: Sequence[Poly]) -> Block:
    """Squares of combinations of 1, of the norms that are not squared, and of the other reals that are."""
    linear = setting.linear
    powers = [power for poly in polys for monomial in poly for power in monomial]
    squared = (atom for atom, exponent in powers if exponent == 2 and not linear.atoms[atom].is_size)
    atoms = list(dict.fromkeys([*squared, *setting.odd_sizes(polys)]))[:MOST_SCALARS]
    monomials = [((atom, 1),) for atom in atoms] + [()] * bool(atoms)
    products = [[linear.product({a: UNIT}, {b: UNIT}) for b in monomials[: i + 1]] for i, a in enumerate(monomials)]
    return Block(list(map(linear.term_of, monomials)), products, lambda v: Row({}, v**2))


def useful(target: Poly, rows: Sequence[Row], blocks: Sequence[Block]) -> list[Row]:
    """Without the rows that have a monomial which nothing could cancel."""
    provided = {*target, *(m for block in blocks for line in block.products for poly in line for m in poly)}
    kept = [row for row in dict.fromkeys(rows) if row.poly]
    while True:
        signs: dict[object, list[int]] = {}
        for row in kept:
            for monomial, coefficient in row.poly.items():
                signs.setdefault(monomial, []).append(0 if row.op == "==" else coefficient.sign)
        stuck = {m for m, each in signs.items() if m not in provided and (len(each) == 1 or abs(sum(each)) == len(each))}
        fewer = [row for row in kept if row is REMAINDER or stuck.isdisjoint(row.poly)]
        if len(fewer) == len(kept):
            return kept
        kept = fewer


class Gram:
    """The search for one goal's identity. `rows` and `blocks` may be added to before it starts."""

    def __init__(self, setting: Setting, terms: Sequence[Term] = ()) -> None:
        self.setting, self.linear = setting, setting.linear
        gap = setting.goal.conclusion.gap
        self.linear(gap)
        self.rows = [*setting.hypothesis_rows(), *class_rows(setting, [gap, *terms])]
        self.blocks: list[Block] = []
        #: The factors of a programme that had multipliers at each sample, though no one formula for them was found.
        self.factors: list[Coefficient] = []

    def prove(self, node: Node, is_thorough: bool = False) -> None:
        conclusion = node.goal.conclusion
        target, factor = self.setting.cleared(self.linear(conclusion.gap))
        odd = self.setting.odd_sizes([target])
        is_linear = bool(odd) and all(sum(e for _, e in m) <= 1 and self.setting.odd_sizes([{m: UNIT}]) for m in target if m)
        has_squares = odd and any(c.sign < 0 and self.setting.odd_sizes([{m: UNIT}]) for m, c in target.items())
        attempts = (
            [(False, False), (True, False), (True, True), (False, True)]
            if is_linear
            else [(False, False), (False, True), (True, False), (True, True)]
        )
        for is_squared, has_blocks in attempts:
            if (is_squared and not has_squares) or (is_thorough and not has_blocks):
                continue
            sides = self._sides(node, target) if is_squared else None
            goal_poly, multiplier = (
                self.setting.cleared(self.linear(sides[1] ** 2 - sides[0] ** 2)) if sides else (target, factor)
            )
            if identity := self._identity(goal_poly, sign_of(conclusion) == ">", has_blocks, is_thorough):
                if self._is_split_at_a_divisor(node, identity):
                    return
                self.write(self._squaring(node, sides, factor) if sides else node, identity, multiplier)
                return
        self._split_at_a_sign(node)

    def _sides(self, node: Node, target: Poly) -> tuple[Term, Term]:
        """The sides to square: as they are written if the larger has a sign; else with the norms that are subtracted on the left."""
        conclusion, context = node.goal.conclusion, node.goal.context
        small, large = conclusion.sides if conclusion.op[0] == "<" else conclusion.sides[::-1]
        if context.shows(large >= 0) and context.shows(small >= 0):
            return small, large
        subtracted = {m: -c for m, c in target.items() if c.sign < 0 and (not m or self.setting.odd_sizes([{m: UNIT}]))}
        return self.linear.written(subtracted), self.linear.written({m: c for m, c in target.items() if m not in subtracted})

    def _squaring(self, node: Node, sides: tuple[Term, Term], factor: Term) -> Node:
        is_strict = sign_of(node.goal.conclusion) == ">"
        node.saying(f"It is enough to compare the squares of {sides[0]} and {sides[1]}.")
        if set(sides) != set(node.goal.conclusion.sides):
            difference = sides[1] - sides[0]
            expanding, node = node.apply("via", bound=difference if factor is ONE else difference / factor)
            self.setting.identity(expanding)
            node = node.rewritten(Relation(sides[0], "<" if is_strict else "<=", sides[1]), 1 / factor)
        return sizes.by_squares(node, *sides, is_strict)

    def _identity(self, target: Poly, is_strict: bool, has_blocks: bool, is_thorough: bool) -> Identity | None:
        rows = self._rows(target, is_thorough)
        blocks = (
            [gram_block(self.setting), scalar_block(self.setting, [target, *(row.poly for row in self.rows)])]
            if has_blocks
            else []
        )
        blocks = [block for block in (*blocks, *self.blocks * has_blocks) if block.basis]
        rows = useful(target, [REMAINDER, *rows], blocks)[:MOST_ROWS]
        conditions = [relation.gap for relation in self.setting.conditions]
        fitting = Fitting(Programme(target, rows, blocks, is_strict), self.setting.parameters, conditions)
        identity = fitting.identity()
        self.factors = fitting.factors if fitting.is_feasible else self.factors
        return identity

    def _rows(self, target: Poly, is_thorough: bool) -> list[Row]:
        setting, atoms = self.setting, self.linear.atoms
        rows = [*self.rows, *sizes.scalar_rows(setting)]
        if is_thorough:
            for vector in list(self.linear.named):
                self.linear.poly(apply("norm", vector))
        every = [number for number, atom in enumerate(atoms) if atom.is_size]
        odd = setting.odd_sizes([target, *(row.poly for row in rows), *({((n, 1),): UNIT} for n in every if is_thorough)])
        mentioned = dict.fromkeys(atom for poly in (target, *(row.poly for row in rows)) for m in poly for atom, _ in m)
        signed = (atoms[n].term for n in dict.fromkeys((*odd, *mentioned)) if n in odd or not atoms[n].is_size)
        signs = [setting.row(term >= 0, cost=0.1) for term in signed if setting.goal.context.shows(term >= 0)]
        triangles = list(sizes.triangle_rows(setting, odd))
        products = list(sizes.cauchy_schwarz_rows(setting, odd))
        bounds = [row for row in rows if not row.is_squared and self._is_of_degree_one(row)]
        pairs = [*itertools.combinations_with_replacement([*signs, *bounds], 2)]
        pairs += itertools.product(triangles, signs) if len(triangles) <= 12 or is_thorough else ()
        if is_thorough:
            every_row = [*signs, *rows, *triangles, *products]
            pairs += itertools.islice(((b, a) for n, a in enumerate(every_row) for b in every_row[: n + 1]), MOST_PRODUCTS)
        return [*rows, *signs, *triangles, *products, *(setting.product(*pair) for pair in dict.fromkeys(pairs))]

    def _is_of_degree_one(self, row: Row) -> bool:
        atoms = self.linear.atoms
        return all(len(m) <= 1 and all(e == 1 and (atoms[atom].is_size) for atom, e in m) for m in row.poly)

    def _is_split_at_a_divisor(self, node: Node, identity: Identity) -> bool:
        """Where a divisor of the multipliers is 0, the goal needs an argument of its own."""
        context = node.goal.context
        for form in (c.form for c in (*(c for c, _ in identity.parts), *identity.inner)):
            for base, exponent in form.powers.items():
                if isinstance(exponent, int | Fraction) and exponent < 0 and not context.shows(base.term.ne(0)):
                    node.apply("split", on=base.term.eq(0))
                    return True
        return False

    def _split_at_a_sign(self, node: Node) -> None:
        undecided = next((factor for factor in self.factors if not factor.sign), None)
        if undecided is None:
            raise Declined("no identity was found")
        node.apply("split", on=undecided.term >= 0)

    def write(self, node: Node, identity: Identity, factor: Term = ONE) -> None:
        """Close the goal, whose gap times the positive factor is the sum in the identity."""
        is_strict = sign_of(node.goal.conclusion) == ">"
        strict = next((c for c, row in identity.parts if row.op == ">" and c.values.min() > 0), None) if is_strict else None
        for coefficient, row in identity.parts:
            if row.op != "==":
                node = self.setting.showing(node, coefficient.term > 0 if coefficient is strict else coefficient.term >= 0)
        summands = [c.term if row is REMAINDER else row.term if c.term is ONE else c.term * row.term for c, row in identity.parts]
        total = reduce(Term.__add__, summands) if len(summands) > 1 else ZERO + (summands[0] if summands else ZERO)
        expanding, rest = node.apply("via", bound=total if factor is ONE else total / factor)
        self.setting.identity(expanding)
        labels: dict[Term, str] = {}
        for source in (source for _, row in identity.parts for source in row.sources):
            if source.relation.gap not in labels:
                labels[source.relation.gap] = label = f"({len(labels) + 1})"
                following = source.derive(rest.saying(f"{label} {source.reason}, {source.relation}."))
                for child in rest.children[:-1]:
                    child.summarised = True
                rest = following
        rest.saying(_in_words(summands, labels)).apply("combine", summands=summands, multiplier=factor)


def _in_words(summands: list[Term], labels: dict[Term, str]) -> str:
    if not summands:
        return "The two sides are the same when they are expanded."
    text = " + ".join(map(str, summands))
    for gap, label in sorted(labels.items(), key=lambda item: -item[0].size):
        text = text.replace(f"({gap})", label).replace(str(gap), label)
    return f"Expanded, the difference is {text}, and no term of that is negative."
