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
from ...terms import ONE, OO, ZERO, Relation, Sort, Term, apply, num
from ..proving.plan import Node
from ..structures.instances import granted, index_context, instance_at, instantiated
from .blocks import gram_block, scalar_block, vector_basis
from .coefficients import MINUS, UNIT
from .gram import Gram
from .linearising import Monomial, Poly, add_into, has_structure
from .programme import Block, Row, Source
from .setting import Setting
from .two_points import class_rows
from .writing import Parts, summand, with_signs, write

MOST_WEIGHTS = 7
_SUMS = ("sum", "total")


class Step(NamedTuple):
    """What a row adds to the inequality of one step."""

    #: It is not negative at each index. None for a row that only rewrites.
    row: Row | None
    #: The part that is added up, and the potential at the index.
    term: Term = ZERO
    potential: Term = ZERO


def _entries(term: Term) -> list[Term]:
    return [part for part in term.subterms(bound=True) if part.op == "entry"]


def recurrences(goal: Goal) -> list[Term]:
    """The assumptions about a range that read one sequence at two indices."""

    def is_recurrence(assumption: Term) -> bool:
        families = [entry.args[0] for entry in _entries(assumption.body) if assumption.index.name in entry.variables]
        return len(set(families)) < len(families)

    return [a for a in goal.assumptions if a.op == "all" and has_structure(a) and a.body.op != "all" and is_recurrence(a)]


def ranges_of(goal: Goal) -> list[Term]:
    """A binder for each range that is worth adding up over: first those of the conclusion."""
    parts = [part for relation in (goal.conclusion, *goal.hypotheses) for part in relation.gap.subterms()]
    binders = [part for part in parts if part.op in _SUMS and has_structure(part) and part.last is not OO]
    found: dict[object, Term] = {}
    for binder in (*binders, *recurrences(goal)):
        found.setdefault(tuple(map(goal.context.form, binder.ends)), binder)
    return list(found.values())


class SummedGram(Gram):
    """Unless it `is_wide`, the potential does not grow with the index, and norms are squared wherever the goal allows."""

    def __init__(self, goal: Goal, binder: Term, is_wide: bool) -> None:
        self.outer, self.binder, self.is_wide = goal, binder, is_wide
        self.index, inside = goal.inside(binder)
        parts = (part for relation in (goal.conclusion, *goal.premises) for part in relation.gap.subterms())
        ends = tuple(map(goal.context.form, binder.ends))
        self.sums = [p for p in dict.fromkeys(parts) if p.op in _SUMS and tuple(map(goal.context.form, p.ends)) == ends]
        self.bodies = [part.at(self.index) for part in self.sums]
        setting = Setting(self._instantiated(Node(inside)).goal, self.index.name)
        self.states = list(self._states(setting.goal))
        self.potentials = list(self._potentials(setting))
        reals = [apply("norm", body) ** 2 if body.sort is Sort.VECTOR else body for body in self.bodies]
        self.reals = [term for term in reals if term.sort is Sort.REAL]
        self.steps: dict[Row, Step] = {}
        self._sums: dict[Monomial, Poly] = {}
        for term in self.reals:
            setting.linear(term)
        super().__init__(setting)

    def class_rows(self, terms: Sequence[Term]) -> Iterator[Row]:
        """One step speaks of its own points, and of those that are no iterates. The ends speak among themselves."""
        name, gaps = self.index.name, [premise.gap for premise in self.setting.goal.premises]
        values = [potential for potential in self.potentials if potential.op == "value"]
        steps, ends = (
            [value.subs({name: at}) for value in values for at in pair] for pair in ((self.index, self.index + 1), self._ends())
        )
        inside = class_rows(self.setting, [*self.reals, *steps, *terms, *gaps], lambda point: not self._is_an_end(point))
        yield from (row for row in inside if not self._is_steady(row))
        yield from class_rows(self.setting, [*terms, *gaps, *ends], self.linear.is_steady)

    def _is_an_end(self, term: Term) -> bool:
        """Whether it reads an iterate at a fixed index."""
        families = {state.args[0] for state in self.states}
        return any(part.op == "entry" and part.args[0] in families and self.linear.is_steady(part) for part in term.subterms())

    def _ends(self) -> tuple[Term, Term]:
        return self.binder.first, self.outer.context.form(self.binder.last + 1).term

    def _instantiated(self, node: Node) -> Node:
        """Go on with one step of each recurrence, and with what is assumed of the entries that are then read."""
        context, steps = index_context(node.goal), recurrences(node.goal)
        nearby = (self.index, self.index - 1, self.index + 1)
        options = ([instance_at(context, step, [at]) for at in nearby] for step in steps)
        found = [instance for each in options for instance in list(filter(None, each))[:1]]
        node = granted(node, found)
        node = node.then("forget", keep=[a for a in node.goal.assumptions if a not in steps]) if steps else node
        return instantiated(node, *self.bodies, *(instance.condition for instance in found))

    def _states(self, goal: Goal) -> Iterator[Term]:
        """The entries whose successors one step reads too."""
        name = self.index.name
        entries = [e for r in goal.premises for e in _entries(r.gap) if name in e.variables and e.sort is not Sort.FUNCTION]
        normal = dict.fromkeys(map(partial(_normal, goal), entries))
        return (entry for entry in normal if _normal(goal, entry.subs({name: self.index + 1})) in normal)

    def _potentials(self, setting: Setting) -> Iterator[Term]:
        goal, name = setting.goal, self.index.name
        terms = [goal.conclusion.gap, *self.bodies, *(premise.gap for premise in goal.premises)]
        parts = list(dict.fromkeys(part for term in terms for part in term.subterms()))
        fixed = [part for part in parts if part.op == "symbol" and part.sort is Sort.VECTOR]
        functions = dict.fromkeys(
            (p.args[0], p.args[1].sort) for p in parts if p.op in ("value", "grad") and name not in p.args[0].variables
        )
        vectors = [state for state in self.states if state.sort is Sort.VECTOR]
        for state in self.states:
            yield from (apply("value", f, state) for f, sort in functions if sort is state.sort)
            if state.sort is Sort.REAL and (functions or not vectors or self.is_wide):
                yield from (state, state**2)
        for x in vectors:
            yield from (apply("norm", x - u) ** 2 for u in fixed)
            yield apply("norm", x) ** 2
            yield from (apply("inner", x, u) for u in fixed)
        yield from (apply("inner", x, y) for x, y in itertools.combinations(vectors, 2))

    def summed(self, poly: Poly) -> Poly:
        total: Poly = {}
        for monomial, coefficient in poly.items():
            if monomial not in self._sums:
                moving = tuple(power for power in monomial if not self.linear.is_steady(self.linear.atoms[power[0]].term))
                steady = tuple(power for power in monomial if power not in moving)
                added = self.linear.poly(self._sum(self.linear.term_of(moving)))
                self._sums[monomial] = self.linear.product({steady: UNIT}, added)
            add_into(total, self._sums[monomial], coefficient)
        return total

    def _sum(self, body: Term) -> Term:
        return apply("sum", body, self.index, *self.binder.ends)

    def _weight_of(self, monomial: Monomial) -> Monomial:
        return tuple((atom, exponent) for atom, exponent in monomial if not has_structure(self.linear.atoms[atom].term))

    def _is_steady(self, row: Row) -> bool:
        return self.index.name not in row.term.variables

    def _rewriting_rows(self) -> Iterator[tuple[Row, Poly]]:
        """Each is 0. With it comes what it adds up."""
        linear, name = self.linear, self.index.name
        for part, body in zip(self.sums, self.bodies, strict=True):
            if part.op == "sum" and self.setting.eliminations(body) is not body:
                row = Row(add_into(dict(linear(part)), self.summed(linear(body)), MINUS), ZERO, "==", cost=0.1)
                self.steps[row] = Step(None, body - linear.written(linear(body)))
                yield row, linear(body)
        for position, (weight, quadratic) in enumerate(itertools.product(self._growths(), self.potentials)):
            potential = quadratic if weight is ONE else weight * quadratic
            first, last, following = (potential.subs({name: at}) for at in (*self._ends(), self.index + 1))
            change = linear(following - potential)
            row = Row(add_into(dict(linear(last - first)), self.summed(change), MINUS), ZERO, "==", cost=3 + position / 100)
            self.steps[row] = Step(None, -linear.written(change), potential)
            yield row, change

    def _growths(self) -> list[Term]:
        return [ONE, self.outer.context.form(self.index - self.binder.first).term] if self.is_wide else [ONE]

    def _weights(self, polys: Sequence[Poly]) -> list[Term]:
        """Those that the sums have, as far as they are evidently not negative."""
        seen = [self.linear.term_of(self._weight_of(monomial)) for poly in polys for monomial in poly]
        conditions = (h.gap for h in self.setting.hypotheses if self.is_wide and not has_structure(h.gap) and h.op[0] in "<>")
        seen += [weight * gap for gap in conditions if gap.args for weight in (ONE, *dict.fromkeys(seen)) if gap.op != "entry"]
        growths = self._growths() if self.states or not seen else []
        found = dict.fromkeys(self.setting.goal.context.form(weight).term for weight in (*growths, *seen))
        return [weight for weight in found if self.setting.goal.context.shows(weight >= 0)][:MOST_WEIGHTS]

    def _added_up(self, weight: Term, row: Row, poly: Poly) -> Row:
        each = replace(row, term=row.term if weight is ONE else weight * row.term, op="==" if row.op == "==" else ">=")
        added = Row(poly, ZERO, each.op, cost=row.cost)
        self.steps[added] = Step(each, each.term)
        return added

    def parts(self, target: Poly, has_squares: bool) -> tuple[list[Row], list[Block]]:
        linear = self.linear
        rewriting = list(self._rewriting_rows())
        inside = [self.gap, *map(linear, self.reals), *(poly for _, poly in rewriting)]
        totals = [
            c for body in self.bodies if body.sort is Sort.VECTOR for c in linear.vector(self.setting.eliminations(body)).values()
        ]
        weights = self._weights(
            [*totals, *(linear(body) for body in self.bodies if body.sort is Sort.REAL), *(p for _, p in rewriting)]
        )
        if self.is_wide or self.setting.odd_sizes([target, *inside]):
            every = self.rows([target, *inside])
        else:
            every = [row for row in self.given if not self.setting.odd_sizes([row.poly])]
        every = [row for row in every if has_structure(row.term)]
        rows = [*(row for row, _ in rewriting), *filter(self._is_steady, every)]
        basis = vector_basis(linear)
        polys = [target, *inside, *(row.poly for row in self.given if row in every)]
        blocks = [gram_block(linear, list(filter(linear.is_steady, basis))), scalar_block(self.setting, polys, is_steady=True)]
        basis = [vector for vector in basis if not self._is_an_end(vector)]
        for weight in weights:

            def added(poly: Poly, weight: Term = weight) -> Poly:
                return self.summed(linear.product(linear(weight), poly))

            rows += [self._added_up(weight, row, added(row.poly)) for row in every if not self._is_steady(row)]
            for block in (gram_block(linear, basis), scalar_block(self.setting, polys)) if has_squares else ():
                if not all(map(linear.is_steady, block.basis)):
                    products = [list(map(added, line)) for line in block.products]
                    blocks.append(Block(block.basis, products, partial(self._added_square, weight, block)))
        return rows, blocks if has_squares else []

    def _added_square(self, weight: Term, block: Block, combination: Term) -> Row:
        return self._added_up(weight, block.square(combination), {})

    def finish(self, node: Node, parts: Parts, factor: Term) -> None:
        steps = [(c, self.steps[row]) for c, row in parts if row in self.steps]
        each = [(c, step.row) for c, step in steps if step.row]
        # With the definitions put in, the term of one step is the sum of `each`, less the change in the potential.
        plain: Poly = {}
        for coefficient, step in steps:
            add_into(plain, self.linear(step.term) if step.row or step.potential is not ZERO else {}, coefficient)
        rewritten = [c.term * step.term for c, step in steps if not step.row and step.potential is ZERO]
        term = reduce(Term.__add__, rewritten, self.linear.written(plain))
        potentials = [summand(c, Row({}, step.potential)) for c, step in steps if step.potential is not ZERO]
        potential = reduce(Term.__add__, potentials) if potentials else ZERO
        first, last = (potential.subs({self.index.name: at}) for at in self._ends())
        relation = self._sum(term) >= (first - last if potentials else ZERO)
        derive = partial(self._adding_up, relation=relation, each=each, potential=potential)
        reason = f"With the potential {potential}, the steps add up" if potentials else "Added up"
        outer = [(c, row) for c, row in parts if row not in self.steps]
        lemma = [(UNIT, Row({}, relation.gap, sources=(Source(relation, derive, reason, is_routine=False),)))] if steps else []
        write(self.setting, with_signs(self.setting, node, each), [*outer, *lemma], factor)

    def _adding_up(self, node: Node, relation: Relation, each: Parts, potential: Term) -> Node:
        name, (first, after) = self.index.name, self._ends()
        showing, rest = node.apply("cut", lemma=relation)
        drop = potential - potential.subs({name: self.index + 1}) if potential is not ZERO else ZERO
        compared = self._sum(drop) <= relation.left
        termwise, showing = showing.apply("cut", lemma=compared)
        [step] = termwise.apply("termwise")
        write(self.setting, self._instantiated(step), each)
        total = compared.gap
        if potential is not ZERO:
            whole = self._sum(potential).rebound(last=after)
            for fact, at, sign in (
                ("sum.split", (whole, first), 1),
                ("sum.split", (whole, self.binder.last), -1),
                ("sum.shift", (whole.rebound(first=first + 1),), 1),
            ):
                showing, equality = showing.using(fact, *at)
                total = total + num(sign) * equality.gap
        expanding, signed = showing.apply("via", bound=ZERO + total)
        expanding.apply("expand")
        signed.apply("combine", summands=_summands(total))
        return rest


def _summands(total: Term) -> list[Term]:
    return [*_summands(total.args[0]), total.args[1]] if total.op == "add" else [total]


def _normal(goal: Goal, entry: Term) -> Term:
    return apply("entry", entry.args[0], *(goal.context.form(index).term for index in entry.args[1:]))
