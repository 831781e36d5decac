"""The Gram method over a range: what holds at each index is added up with weights, and a potential telescopes.

Each quadratic in the iterates gives a row whose multiplier may have any sign: its steps add up to its change from end to end.
So the programme finds the potential, together with the inequality of one step.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import NamedTuple

from ...kernel.goal import Goal
from ...terms import ONE, ZERO, Sort, Term, apply
from ..proving.plan import Node
from . import potentials
from .coefficients import MINUS, UNIT, Coefficient
from .gram import Attempt, Gram, Means
from .linearising import Monomial, Poly, add_into, has_structure
from .programme import Block, Row, Source
from .setting import Setting
from .square_blocks import gram_block, scalar_block, vector_basis
from .telescoping import by_steps
from .two_points import class_rows
from .writing import Parts, summand, with_signs, write

MOST_WEIGHTS = 7


class Step(NamedTuple):
    """What a row adds to the inequality of one step. It has just one of these."""

    #: Not negative at each index.
    row: Row | None = None
    #: At the index.
    potential: Term | None = None
    #: The term of one of the goal's sums, which the definitions change.
    body: Term | None = None


class SummedGram(Gram):
    """If it `is_wide`, the potential may grow with the index, and the conditions on a step's parameters give weights."""

    def __init__(self, goal: Goal, binder: Term, is_wide: bool) -> None:
        self.binder, self.is_wide = binder, is_wide
        self.index, inside = goal.inside(binder)
        self.ends = binder.first, goal.context.form(binder.last + 1).term
        self.sums = potentials.sums_over(goal, binder)
        self.bodies = [each.at(self.index) for each in self.sums]
        self.reals = [apply("norm", b) ** 2 if b.sort is Sort.VECTOR else b for b in self.bodies if b.sort is not Sort.MATRIX]
        inside = self._with_one_step(Node(inside)).goal
        self.states = potentials.iterates(inside, self.index)
        self.quadratics = list(potentials.quadratics(inside, self.index, self.states, [goal.conclusion.gap, *self.bodies]))
        self.steps: dict[Row, Step] = {}
        self._sums: dict[Monomial, Poly] = {}
        super().__init__(Setting(inside, self.index.name))
        for term in (*self.reals, *(self._at(q, at) for q in self.quadratics for at in (self.index + 1, self.index, *self.ends))):
            self.linear(term)
        # Adding up makes many more sums of vectors, whose squares are of no use.
        self.basis = vector_basis(self.linear)

    def _with_one_step(self, node: Node) -> Node:
        return potentials.with_one_step(node, self.index, self.bodies)

    def _at(self, term: Term, index: Term) -> Term:
        return term.subs({self.index.name: index})

    def _is_steady(self, row: Row) -> bool:
        return self.linear.is_steady(row.term)

    def _is_an_end(self, term: Term) -> bool:
        """Whether it reads an iterate at a fixed index."""
        families = {state.args[0] for state in self.states}
        return any(part.op == "entry" and part.args[0] in families and self.linear.is_steady(part) for part in term.subterms())

    def class_rows(self, terms: Sequence[Term]) -> Iterator[Row]:
        """One step speaks of its own points, and of those that are no iterates. The ends speak among themselves."""
        terms = [*terms, *(premise.gap for premise in self.setting.goal.premises)]
        values = [quadratic for quadratic in self.quadratics if quadratic.op == "value"]
        steps, ends = ([self._at(v, at) for v in values for at in pair] for pair in ((self.index, self.index + 1), self.ends))
        inside = class_rows(self.setting, [*self.reals, *steps, *terms], lambda point: not self._is_an_end(point))
        yield from (row for row in inside if not self._is_steady(row))
        yield from class_rows(self.setting, [*terms, *ends], self.linear.is_steady)

    def ordered(self, usual: list[Attempt], quadratic: list[Attempt]) -> list[Attempt]:
        """With a potential there are too many rows for norms that are not squared."""
        if self.setting.odd_sizes(map(self.linear, self.reals)) or not quadratic:
            return usual
        return quadratic if self.states else quadratic + usual

    def _summed(self, poly: Poly, weight: Term = ONE) -> Poly:
        linear, total = self.linear, dict[Monomial, Coefficient]()
        for monomial, coefficient in (poly if weight is ONE else linear.product(linear(weight), poly)).items():
            if monomial not in self._sums:
                moving = tuple(power for power in monomial if not linear.is_steady(linear.atoms[power[0]].term))
                steady = tuple(power for power in monomial if power not in moving)
                added = linear.poly(apply("sum", linear.term_of(moving), self.index, *self.binder.ends))
                self._sums[monomial] = linear.product({steady: UNIT}, added)
            add_into(total, self._sums[monomial], coefficient)
        return total

    def _growing(self) -> tuple[list[Term], list[Term]]:
        """The terms that a potential may have, and the weights that they call for."""
        goal, count = self.setting.goal, self.setting.goal.context.form(self.index - self.binder.first).term
        if not self.is_wide or not self.states:
            return self.quadratics, [ONE] * bool(self.states)
        growths, margins = potentials.growths_of_steps(goal, self.index), potentials.margins(goal, self.states)
        if growths and margins:
            rises = [self._at(growth, self.index + 1) - growth for growth in growths]
            return [growth * margin for growth, margin in itertools.product(growths, margins)], [*rises, *growths]
        return [*self.quadratics, *(count * quadratic for quadratic in self.quadratics)], [ONE, count]

    def _change(self, step: Step) -> Poly:
        """What a row that is 0 adds up."""
        if step.potential is None:
            return self.linear(step.body or ZERO)
        return self.linear(self._at(step.potential, self.index + 1) - step.potential)

    def _vanishing_rows(self, candidates: list[Term]) -> Iterator[Row]:
        """Each is a term outside the sums, less the sum of what it is made of."""
        rewritten = [(each, body) for each, body in zip(self.sums, self.bodies, strict=True) if each.op == "sum"]
        steps = [(each, Step(body=body)) for each, body in rewritten if self.setting.eliminations(body) is not body]
        steps += [(self._at(p, self.ends[1]) - self._at(p, self.ends[0]), Step(potential=p)) for p in candidates]
        for position, (outside, step) in enumerate(steps):
            poly = add_into(dict(self.linear(outside)), self._summed(self._change(step)), MINUS)
            if any(poly):
                row = Row(poly, ZERO, "==", cost=3 + position / 100)
                self.steps[row] = step
                yield row

    def _weights(self, polys: Sequence[Poly], first: list[Term]) -> list[Term]:
        """Those that the sums have, as far as they are evidently not negative."""
        linear, context = self.linear, self.setting.goal.context
        monomials = dict.fromkeys(monomial for poly in polys for monomial in poly)
        seen = [linear.term_of(tuple(p for p in m if not has_structure(linear.atoms[p[0]].term))) for m in monomials]
        conditions = (h.gap for h in self.setting.hypotheses if self.is_wide and not has_structure(h.gap) and h.op[0] in "<>")
        seen += [weight * gap for gap in conditions if gap.op != "entry" for weight in dict.fromkeys((ONE, *seen))]
        found = {context.form(weight): weight for weight in reversed([*first, *seen])}
        return [weight for weight in reversed(found.values()) if context.shows(weight >= 0)][:MOST_WEIGHTS]

    def _multiples_of_equalities(self, polys: Sequence[Poly]) -> Iterator[Row]:
        """An equality among one step's parameters, such as y[t]^2 == 1, times each product of vectors."""
        equalities = [row for row in self.given if row.op == "==" and not has_structure(row.term) and not self._is_steady(row)]
        atoms = self.linear.atoms
        products = dict.fromkeys(tuple(p for p in m if has_structure(atoms[p[0]].term)) for poly in polys for m in poly)
        for equality, product in itertools.product(equalities, filter(None, products)):
            yield self.setting.product(equality, Row({product: UNIT}, self.linear.term_of(product), "==", cost=0))

    def _added_up(self, weight: Term, row: Row) -> Row:
        each = replace(row, term=row.term if weight is ONE else weight * row.term, op="==" if row.op == "==" else ">=")
        added = Row(self._summed(row.poly, weight), ZERO, each.op, cost=row.cost)
        self.steps[added] = Step(each)
        return added

    def _block_added_up(self, weight: Term, block: Block) -> Block:
        products = [[self._summed(poly, weight) for poly in line] for line in block.products]
        return Block(block.basis, products, lambda combination: self._added_up(weight, block.square(combination)))

    def parts(self, target: Poly, means: Means) -> tuple[list[Row], list[Block]]:
        linear, (candidates, growths) = self.linear, self._growing()
        vanishing = list(self._vanishing_rows(candidates))
        changes = [self._change(self.steps[row]) for row in vanishing]
        vectors = (linear.vector(self.setting.eliminations(body)) for body in self.bodies if body.sort is Sort.VECTOR)
        summands = [*(c for vector in vectors for c in vector.values()), *(linear(b) for b in self.bodies if b.sort is Sort.REAL)]
        weights = self._weights([*summands, *changes], growths)
        wanted = [target, *[self.gap] * (means is not Means.QUADRATIC), *map(linear, self.reals), *changes]
        every = [row for row in self.rows(wanted, means) if has_structure(row.term)]
        every += self._multiples_of_equalities(wanted)
        every += self.setting.orthogonal_rows(self.basis)
        rows = [*vanishing, *filter(self._is_steady, every)]
        rows += [self._added_up(weight, row) for weight in weights for row in every if not self._is_steady(row)]
        if means is Means.ROWS:
            return rows, []
        basis, polys = self.basis, [*wanted, *(row.poly for row in self.given if row in every)]
        outside = [gram_block(linear, list(filter(linear.is_steady, basis))), scalar_block(self.setting, polys, is_steady=True)]
        inside = [gram_block(linear, [v for v in basis if not self._is_an_end(v)]), scalar_block(self.setting, polys)]
        moving = [block for block in inside if not all(map(linear.is_steady, block.basis))]
        return rows, [*outside, *itertools.starmap(self._block_added_up, itertools.product(weights, moving))]

    def finish(self, node: Node, parts: Parts, factor: Term) -> None:
        """The term of one step is the sum of its rows, less the rise in the potential, with the goal's own terms put back."""
        steps = [(c, self.steps[row]) for c, row in parts if row in self.steps]
        each = [(c, step.row) for c, step in steps if step.row]
        plain: Poly = {}
        for coefficient, step in steps:
            add_into(
                plain, self.linear(step.row.term) if step.row else self._change(step), coefficient if step.row else -coefficient
            )
        term = reduce(Term.__add__, (c.term * step.body for c, step in steps if step.body), self.linear.written(plain))
        held = [summand(c, Row({}, step.potential)) for c, step in steps if step.potential]
        total = apply("sum", term, self.index, *self.binder.ends)
        outer = [(c, row) for c, row in parts if row not in self.steps]
        if steps:
            potential = reduce(Term.__add__, held) if held else None
            node, relation = by_steps(with_signs(self.setting, node, each), total, potential, partial(self._one_step, each=each))
            outer.append((UNIT, Row({}, relation.gap, sources=(Source(relation, None, ""),))))
        write(self.setting, node, outer, factor)

    def _one_step(self, node: Node, each: Parts) -> None:
        write(self.setting, self._with_one_step(node), each)
