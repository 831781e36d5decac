"""Where a claim is likeliest to fail: on the domain's boundary, at equality, at poles, corners, jumps and turning points."""

from __future__ import annotations

import random
from functools import cached_property
from typing import NamedTuple

from ...kernel.evident.derivative import NotDifferentiable, derivative
from ...numerics.functions import TURN
from ...numerics.roots import MAX_SIZE, solve
from ...numerics.simplest import complexity, tidy
from ...numerics.variable_order import from_the_end
from ...terms import ONE, OO, PI, ZERO, Relation, Term, var
from .problem import Terrain, sums_in

MOST_EQUATIONS = 40
_STEPPED = ("floor", "ceil", "gamma", "factorial", "digamma")


class Recurring(NamedTuple):
    """A landmark that recurs: `place` holds TURN, and `counter` gives the turn that a point is nearest to."""

    place: Term
    counter: Term


class Stage(NamedTuple):
    """How to choose one variable, once those before it have values."""

    name: str
    #: The conditions that can be judged now.
    conditions: tuple[Relation, ...]
    #: Their boundaries, solved for this variable.
    edges: tuple[Term, ...]
    #: Whether an equality fixes the variable at one of its edges.
    is_pinned: bool


Plan = tuple[Stage, ...]


class Landmarks:
    def __init__(self, problem: Terrain) -> None:
        self.problem = problem
        self._found: dict[tuple[str, bool], tuple[list[Term], list[Recurring]]] = {}

    def plan(self, rng: random.Random | None = None) -> Plan:
        """An order for the variables in which side conditions are solved for, not hit by luck. It is built from the end."""
        conditions, stages = list(self.problem.conditions), []

        def demerit(name: str, own: tuple[Relation, ...]) -> tuple[float, ...]:
            return -self._merit(name, own) - (rng.random() * 3 if rng else 0), -self.problem.names.index(name)

        for name, mine in from_the_end(self.problem.names, conditions, demerit):
            pins = [condition for condition in mine if condition.op == "==" and _edges(condition, name)]
            edges = tuple(dict.fromkeys(edge for condition in pins[:1] or mine for edge in _edges(condition, name)))
            if pins:
                # What else is asked of this variable is now asked of those that it depends on.
                edge = rng.choice(edges) if rng else edges[0]
                moved = [c.subs({name: edge}) for c in mine if c is not pins[0] and TURN.name not in edge.variables]
                conditions += [c for c in moved if c.variables and c.left.size + c.right.size < MAX_SIZE]
            stages.append(Stage(name, mine, edges, bool(pins)))
        return tuple(reversed(stages))

    def _merit(self, name: str, conditions: tuple[Relation, ...]) -> float:
        """How well the variable would do as the last to be chosen."""
        merit, is_defined = 0.0, False
        for condition in conditions:
            if len(condition.variables) == 1 and condition.op != "==":
                continue
            alone = var(name) in condition.sides
            if not _edges(condition, name):
                merit -= 10 if condition.op == "==" else 2
            elif condition.op == "==" and len(condition.variables) == 1:
                return -100  # A fixed value comes first, so that others can be tied to it.
            elif condition.op == "==":
                merit -= 5 * is_defined + (0 if alone else 4 if name in self.problem.integers else 2)
                is_defined = True
            else:
                merit += 0.5 * alone
        return merit + 3 * is_defined

    def of(self, name: str, thorough: bool) -> tuple[list[Term], list[Recurring]]:
        """The variable's landmarks as terms in the other variables, and its recurring ones."""
        if (name, thorough) not in self._found:
            equations = self._equations + (self._turning_points(name) if thorough else [])
            roots = [root for left, right in equations for root in solve(left, right, name)]
            roots = [root for root in dict.fromkeys(roots) if root.variables <= {*self.problem.names, TURN.name}]
            families = [family for root in roots if TURN.name in root.variables for family in families_of(root, name)]
            for argument, step in self.cycles:
                families += [Recurring(root, argument / step) for root in solve(argument, tidy(step * TURN), name)]
            places = sorted((root for root in roots if TURN.name not in root.variables), key=complexity)
            self._found[name, thorough] = places, families
        return self._found[name, thorough]

    @cached_property
    def cycles(self) -> list[tuple[Term, Term]]:
        """(argument, step): a function jumps, peaks or has a pole where its argument is a multiple of the step."""
        parts = [*self.problem.parts, *(part for c in self.problem.conditions for part in c.gap.subterms())]
        parts += [part for _, relation in self.problem.requirements for part in relation.gap.subterms()]
        found = [(part.args[0], ONE) for part in parts if part.op in _STEPPED]
        found += [(part.args[0], PI / 2) for part in parts if part.op in ("sin", "cos", "tan")]
        names = set(self.problem.names)
        return [cycle for cycle in dict.fromkeys(found) if cycle[0].variables and cycle[0].variables <= names]

    @cached_property
    def _equations(self) -> list[tuple[Term, Term]]:
        problem = self.problem
        equations = [link.sides for link in problem.links]
        for _, relation in problem.requirements:
            equations.append(relation.sides)
            for fold in sums_in(problem.parts):
                index = fold.index.name
                if index in relation.variables:
                    equations += [relation.subs({index: end}).sides for end in (TURN, *fold.ends) if end is not OO]
        for part in problem.parts:
            if part.op == "abs" or (part.op == "pow" and part.args[1].op == "num"):
                equations.append((part.args[0], ZERO))
            elif part.op in ("min", "max"):
                equations += zip(part.args, part.args[1:], strict=False)
        return list(dict.fromkeys(equations))[:MOST_EQUATIONS]

    def _turning_points(self, name: str) -> list[tuple[Term, Term]]:
        found = []
        for relation in (*self.problem.links, *self.problem.conditions):
            if name in relation.variables and relation.gap.size < MAX_SIZE / 3:
                try:
                    found.append((tidy(derivative(relation.gap, name)), ZERO))
                except NotDifferentiable:
                    continue
        return found


def families_of(root: Term, name: str) -> list[Recurring]:
    return [Recurring(root, counter) for counter in solve(root, var(name), TURN.name)[:1] if TURN.name not in counter.variables]


def _edges(condition: Relation, name: str) -> tuple[Term, ...]:
    return solve(condition.left, condition.right, name)
