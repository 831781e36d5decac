"""The Gram method: a goal's gap is a combination of hypotheses and of squared norms, since a Gram matrix is psd."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import TypeAlias

from ...terms import ONE, Declined, Relation, Term, apply
from ..proving.plan import Node
from . import sizes
from .coefficients import UNIT, Coefficient
from .completing import doubtful_divisors
from .coordinates import NORM_COST, norm_rows
from .fitting import Fitting, Identity
from .linearising import Monomial, Poly
from .programme import Block, Programme, Row
from .setting import REMAINDER, Setting, sign_of
from .square_blocks import gram_block, projections, scalar_block, vector_basis
from .two_points import class_rows
from .writing import Parts, strict_multiplier, write

MOST_ROWS, MOST_PRODUCTS, FEW_TRIANGLES = 500, 900, 12


def useful(target: Poly, rows: Sequence[Row], blocks: Sequence[Block]) -> list[Row]:
    """Without the rows that have a monomial which nothing could cancel."""
    provided = {*target, *(m for block in blocks for line in block.products for poly in line for m in poly)}
    kept = [row for row in dict.fromkeys(rows) if row.poly]
    while True:
        signs: dict[Monomial, list[int]] = {}
        for row in kept:
            for monomial, coefficient in row.poly.items():
                signs.setdefault(monomial, []).append(0 if row.op == "==" else coefficient.sign)
        stuck = {m for m, each in signs.items() if m not in provided and (len(each) == 1 or abs(sum(each)) == len(each))}
        fewer = [row for row in kept if row is REMAINDER or stuck.isdisjoint(row.poly)]
        if len(fewer) == len(kept):
            return kept
        kept = fewer


class Means(Enum):
    """What an identity may be made of."""

    #: Rows in which each norm is squared, and squares.
    QUADRATIC = auto()
    #: Every row, and no squares.
    ROWS = auto()
    ALL = auto()


Attempt: TypeAlias = tuple[tuple[Term, Term] | None, Means]


class Gram:
    """The search for one goal's identity. The classes are taken at the points of `terms` too. If it `is_thorough`, every
    product of two rows is a row."""

    def __init__(self, setting: Setting, terms: Sequence[Term] = (), is_thorough: bool = False) -> None:
        self.setting, self.linear, self.is_thorough = setting, setting.linear, is_thorough
        gap = setting.goal.conclusion.gap
        self.gap = self.linear(gap)
        self.given = [*setting.hypothesis_rows(), *self.class_rows([gap, *terms])]
        #: The factors of a programme that had multipliers at each sample, though no one formula for them was found.
        self.factors: list[Coefficient] = []

    def class_rows(self, terms: Sequence[Term]) -> Iterator[Row]:
        return class_rows(self.setting, [*terms, *(premise.gap for premise in self.setting.goal.premises)])

    def prove(self, node: Node) -> None:
        gap, is_strict = node.goal.conclusion.gap, sign_of(node.goal.conclusion) == ">"
        for sides, means in self._attempts(node):
            target, factor = self.setting.cleared(self.linear(sides[1] ** 2 - sides[0] ** 2 if sides else gap))
            if identity := self._identity(target, is_strict, means):
                if not self._is_split_at_a_divisor(node, identity):
                    self.finish(self._squaring(node, sides) if sides else node, identity.parts, factor)
                return
        undecided = next((factor for factor in self.factors if not factor.sign), None)
        if undecided is None:
            raise Declined("no identity was found")
        node.apply("split", on=undecided.term >= 0)

    def finish(self, node: Node, parts: Parts, factor: Term) -> None:
        write(self.setting, node, parts, factor)

    def _attempts(self, node: Node) -> list[Attempt]:
        """The two sides if they are to be squared, and the means. What is quick and reads best comes first."""
        target = self.setting.cleared(self.gap)[0]
        sized = [monomial for monomial in target if self.setting.odd_sizes([{monomial: UNIT}])]
        sides = self._sides(node, target, sized) if any(target[monomial].sign < 0 for monomial in sized) else None
        is_linear = all(monomial in sized and len(monomial) == 1 for monomial in target if monomial)
        if is_linear:
            attempts = [(None, Means.ROWS), (sides, Means.ROWS), (sides, Means.ALL), (None, Means.ALL)]
        else:
            attempts = [(None, Means.ROWS), (None, Means.ALL), (sides, Means.ROWS), (sides, Means.ALL)]
        if self.is_thorough:
            return list(dict.fromkeys(attempt for attempt in attempts if attempt[1] is Means.ALL))
        is_quadratic = not sized or (sides and not self.setting.odd_sizes([self.linear(sides[1] ** 2 - sides[0] ** 2)]))
        return self.ordered(list(dict.fromkeys(attempts)), [(sides, Means.QUADRATIC)] if is_quadratic else [])

    def ordered(self, usual: list[Attempt], quadratic: list[Attempt]) -> list[Attempt]:
        """The classes of functions bring many norms, and seldom need them unsquared."""
        return [*quadratic, *usual] if any(row.sources for row in self.given) else usual

    def _sides(self, node: Node, target: Poly, sized: list[Monomial]) -> tuple[Term, Term]:
        """As they are written, if both have a sign; else with the norms that are subtracted on the left."""
        conclusion, context = node.goal.conclusion, node.goal.context
        small, large = conclusion.sides if conclusion.op[0] == "<" else conclusion.sides[::-1]
        if context.shows(large >= 0) and context.shows(small >= 0):
            return small, large
        subtracted = {m: -c for m, c in target.items() if c.sign < 0 and (not m or m in sized)}
        return self.linear.written(subtracted), self.linear.written({m: c for m, c in target.items() if m not in subtracted})

    def _squaring(self, node: Node, sides: tuple[Term, Term]) -> Node:
        conclusion = node.goal.conclusion
        is_strict = sign_of(conclusion) == ">"
        node.saying(f"It is enough to compare the squares of {sides[0]} and {sides[1]}.")
        if set(sides) != set(conclusion.sides):
            difference, factor = sides[1] - sides[0], self.setting.cleared(self.linear(conclusion.gap))[1]
            expanding, node = node.apply("via", bound=difference if factor is ONE else difference / factor)
            self.setting.identity(expanding)
            node = node.rewritten(Relation(sides[0], "<" if is_strict else "<=", sides[1]), 1 / factor)
        return sizes.by_squares(node, *sides, is_strict)

    def _identity(self, target: Poly, is_strict: bool, means: Means) -> Identity | None:
        rows, blocks = self.parts(target, means)
        blocks = [block for block in blocks if block.basis]
        programme = Programme(target, useful(target, [REMAINDER, *rows], blocks)[:MOST_ROWS], blocks, is_strict)
        fitting = Fitting(programme, self.setting.parameters, [relation.gap for relation in self.setting.conditions])
        identity = fitting.identity()
        self.factors = fitting.factors or self.factors
        return identity

    def parts(self, target: Poly, means: Means) -> tuple[list[Row], list[Block]]:
        rows = [*self.rows([target, self.gap], means), *self.setting.orthogonal_rows(vector_basis(self.linear))]
        if means is Means.ROWS:
            return rows, []
        polys = [
            target,
            *[self.gap] * (means is Means.ALL),
            *(row.poly for row in rows if row in self.given or row.cost == NORM_COST),
        ]
        basis = vector_basis(self.linear) + projections(self.linear, target) * self.is_thorough
        return rows, [
            gram_block(self.linear, basis),
            scalar_block(self.setting, polys),
        ]

    def rows(self, targets: Sequence[Poly], means: Means) -> list[Row]:
        setting, atoms = self.setting, self.linear.atoms
        if means is Means.QUADRATIC:
            return [row for row in self.given if not setting.odd_sizes([row.poly])]
        rows = [*self.given, *norm_rows(setting)]
        rows += sizes.scalar_rows(setting)
        polys = [*targets, *(row.poly for row in rows)]
        norms = [self.linear.poly(apply("norm", vector)) for vector in list(self.linear.named) if self.is_thorough]
        odd = setting.odd_sizes([*polys, *norms])
        mentioned = dict.fromkeys(atom for poly in polys for monomial in poly for atom, _ in monomial)
        signed = (atoms[n].term for n in dict.fromkeys((*odd, *mentioned)) if n in odd or not atoms[n].is_size)
        signs = [setting.row(term >= 0, cost=0.1) for term in signed if setting.goal.context.shows(term >= 0)]
        sized = [*odd, *(number for number, atom in enumerate(atoms) if atom.vector and atom.degree == 1)]
        triangles, products = list(sizes.triangle_rows(setting, sized)), list(sizes.cauchy_schwarz_rows(setting, sized))
        bounds = [row for row in rows if not row.is_squared and self._is_of_degree_one(row)]
        pairs = [*itertools.combinations_with_replacement([*signs, *bounds], 2)]
        pairs += itertools.product(triangles, signs) if len(triangles) <= FEW_TRIANGLES or self.is_thorough else ()
        every = [*signs, *rows, *triangles, *products]
        if self.is_thorough:
            pairs += itertools.islice(((b, a) for n, a in enumerate(every) for b in every[: n + 1]), MOST_PRODUCTS)
        return [*every, *(setting.product(*pair) for pair in dict.fromkeys(pairs))]

    def _is_of_degree_one(self, row: Row) -> bool:
        return all(len(m) <= 1 and all(e == 1 and self.linear.atoms[atom].is_size for atom, e in m) for m in row.poly)

    def _is_split_at_a_divisor(self, node: Node, identity: Identity) -> bool:
        """Where a divisor of the multipliers is 0, or what makes the sum strictly positive is, the goal is argued apart."""
        context, strict = node.goal.context, strict_multiplier(node.goal, identity.parts)
        doubtful = [d for c in (*(c for c, _ in identity.parts), *identity.inner) for d in doubtful_divisors(context, c)]
        doubtful += [name for name in doubtful_divisors(context, UNIT / strict) if not name.args] if strict else []
        if doubtful:
            node.apply("split", on=doubtful[0].eq(0))
        return bool(doubtful)
