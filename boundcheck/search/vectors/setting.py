"""A goal as the Gram method sees it: its definitions put in, its parameters sampled, and its hypotheses as rows."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from ...kernel.goal import Goal
from ...terms import ONE, Declined, Relation, Sort, Term, apply, names_in, var
from ..proving.plan import Node, is_evident
from ..structures.scalar_closing import by_scalars
from .coefficients import UNIT, Parameters
from .eliminating import Eliminations, orthogonal, vanishing_array
from .linearising import Linearisation, Monomial, Poly, has_structure
from .programme import Row, Source

REMAINDER = Row({(): UNIT}, ONE, ">", cost=0)


def sign_of(relation: Relation) -> str:
    """How its gap compares with 0."""
    return relation.op.replace("<", ">")


class Setting:
    def __init__(self, goal: Goal, moving: str = "") -> None:
        self.goal, self.eliminations = goal, Eliminations(goal, moving)
        rewriting = self.eliminations
        plain = [r for r in rewriting.others if not has_structure(r.gap) and not has_structure(rewriting(r.gap))]
        plain = [relation for relation in plain if moving not in relation.variables or relation.variables <= goal.integers]
        #: On the parameters that are left.
        self.conditions = list(map(rewriting.relation, plain))
        self.hypotheses = [relation for relation in rewriting.others if relation not in plain]
        self.parameters = Parameters(goal.context, self.conditions)
        self.linear = Linearisation(goal.context, self.parameters, rewriting, moving)
        self._labels = itertools.count(1)

    def next_label(self) -> int:
        return next(self._labels)

    def identity(self, node: Node) -> None:
        self.eliminations.identity(node)

    def showing(self, node: Node, relation: Relation) -> Node:
        """Go on with a relation among the parameters, which is left to the search unless it is evident."""
        is_plain = is_evident(node.goal, relation)
        # `combine` reads the sign of a product off its factors, unless a premise states it.
        if relation in node.goal.premises or (
            is_plain and not any(part.op in ("add", "sub", "neg") for part in relation.gap.subterms())
        ):
            return node
        showing, rest = node.apply("cut", lemma=relation)
        if is_plain:
            showing.apply("evident")
        elif not any(part.is_binder and not part.is_scalar for part in relation.gap.subterms()):
            by_parameters(showing)
        return rest

    def odd_sizes(self, polys: Iterable[Poly]) -> list[int]:
        """The norms, absolute values and roots that are not squared."""
        powers = (power for poly in polys for monomial in poly for power in monomial)
        return list(dict.fromkeys(atom for atom, exponent in powers if exponent % 2 and self.linear.atoms[atom].is_size))

    def cleared(self, poly: Poly) -> tuple[Poly, Term]:
        """The polynomial times a positive monomial that clears its divisors, and that monomial."""
        needed: dict[int, int] = {}
        for atom, exponent in (power for monomial in poly for power in monomial):
            if exponent < 0 and has_structure(term := self.linear.atoms[atom].term):
                step = 1 if self.goal.context.shows(term >= 0) else 2
                needed[atom] = max(needed.get(atom, 0), step * math.ceil(-exponent / step))
        monomial: Monomial = tuple(sorted(needed.items()))
        return (self.linear.product({monomial: UNIT}, poly) if needed else poly), self.linear.term_of(monomial)

    def row(self, relation: Relation, sources: tuple[Source, ...] = (), cost: float = 1) -> Row:
        poly, factor = self.cleared(self.linear(relation.gap))
        return Row(poly, relation.gap if factor is ONE else factor * relation.gap, sign_of(relation), sources, cost)

    def rows(self, relation: Relation, sources: tuple[Source, ...] = (), cost: float = 1) -> Iterator[Row]:
        """The relation's row; and if it compares a norm with something, that of the squares."""
        with suppress(Declined):
            row = self.row(relation, sources, cost)
            yield row
            total = relation.left + relation.right
            if self.odd_sizes([row.poly]) and (row.op == "==" or self.goal.context.shows(total >= 0)):
                poly, factor = self.cleared(self.linear(relation.gap * total))
                term = relation.gap * total if factor is ONE else factor * relation.gap * total
                op = ">=" if row.op == ">" and not self.goal.context.shows(total > 0) else row.op
                yield Row(poly, term, op, sources, cost, is_squared=True)

    def hypothesis_rows(self) -> Iterator[Row]:
        for relation in self.hypotheses:
            if relation.op != "!=":
                yield from self.rows(relation)
            elif self.goal.context.shows(relation.gap > 0):
                yield from self.rows(relation.gap > 0)

    def orthogonal_rows(self, basis: Sequence[Term]) -> Iterator[Row]:
        """From each equality of vectors that defines none of them, as one of a mean does."""
        for premise, vector in itertools.product(self.hypotheses, basis):
            if (difference := vanishing_array(premise)) and difference.sort is Sort.VECTOR:
                relation = apply("inner", difference, vector).eq(0)
                derive = partial(orthogonal, premise=premise, difference=difference, relation=relation)
                yield self.row(relation, (Source(relation, derive, f"As {difference} is 0"),))

    def product(self, first: Row, second: Row) -> Row:
        ops = {first.op, second.op}
        op = "==" if "==" in ops else ">=" if ">=" in ops else ">"
        poly = self.linear.product(first.poly, second.poly)
        return Row(poly, first.term * second.term, op, first.sources + second.sources, first.cost + second.cost)


def by_parameters(node: Node) -> None:
    """Close a goal by a scalar lemma with the conditions on the parameters that bear on it."""
    goal = node.goal
    plain = [relation for relation in goal.premises if not has_structure(relation.gap)]
    names = goal.conclusion.variables
    while (wider := names.union(*(relation.variables for relation in plain if relation.variables & names))) != names:
        names = wider
    kept = [relation for relation in plain if relation.variables & names]
    bare = goal.keeping(kept, ()).context
    for x in map(var, sorted(names - names_in(goal.scope))):
        kept += [sign for sign in (x > 0, x >= 0) if goal.context.shows(sign) and not bare.shows(sign)][:1]
    by_scalars(node, kept)
