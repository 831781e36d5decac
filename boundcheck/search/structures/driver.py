"""The search on goals beyond real variables. A goal in real variables alone goes to the scalar engine."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ...kernel.evident.context import Context
from ...kernel.goal import Goal
from ...numerics import effort
from ...terms import Relation
from ..proving.engine import Engine, seems_true
from ..proving.plan import DEAD_ENDS, Move, Node, Tactic, premise_size, tactic

#: What each earlier plan that failed adds to a move's cost.
DETOUR, DEEPEST = 0.1, 60
#: The allowance of a goal that should follow from what is at hand.
ROUTINE = 0.009


class Round(NamedTuple):
    allowance: float
    #: What the scalar engine gets for each goal that is handed to it.
    scalar_allowances: tuple[float, ...]
    scalar_steps: int


ROUNDS = (
    Round(0.6, (0.7,), 1400),
    Round(1.0, (1.1, 1.5), 1500),
    Round(1.5, (1.5, 1.9), 2500),
    Round(2.0, (1.9, 2.3), 4000),
    Round(3.0, (2.8, 3.3, 4), 15_000),
)


class Methods(NamedTuple):
    #: These lose nothing, so the first of them that has a move is the only one tried.
    preparing: tuple[Tactic, ...]
    general: tuple[Tactic, ...]
    #: Whether no small instance shows a goal false. A plan that leaves such a goal is dropped.
    is_plausible: Callable[[Goal], bool]


def is_scalar_goal(goal: Goal) -> bool:
    sides = (side for relation in (goal.conclusion, *goal.premises) for side in relation.sides)
    return not goal.scope and not goal.assumptions and all(side.is_scalar for side in sides)


def shows(goal: Goal, relation: Relation) -> bool:
    """Whether the relation is defined and evident."""
    return goal.plainly_shows(relation) or (goal.obstacle(relation.gap) is None and goal.context.shows(relation))


@tactic(0)
def evidence(goal: Goal) -> Iterator[Move]:
    if shows(goal, goal.conclusion):
        yield Move(0, lambda node: node.close("evident"))


@tactic(0)
def early_evidence(goal: Goal) -> Iterator[Move]:
    """A goal's whole context is costly. It waits until the premises have taken in the sums of the conclusion."""
    stated = {part for relation in goal.premises for side in relation.sides for part in side.subterms()}
    folds = (part for part in goal.conclusion.gap.subterms() if part.is_binder and not part.is_scalar)
    if goal.conclusion.op == "==" or stated.issuperset(folds):
        yield from evidence(goal)


def _count_contexts(node: Node) -> None:
    effort.spend(0.3)
    if "context" in vars(node.goal):
        effort.spend_once((Context, node.goal.premises), premise_size(node.goal) / 10)
    for child in node.children:
        _count_contexts(child)


class _Plans:
    """A goal's plans in order of cost, each built once."""

    def __init__(self, goal: Goal, methods: Methods) -> None:
        self.goal, self.methods = goal, methods
        self.built: list[tuple[float, Node]] = []
        self.order = itertools.count()
        self.queue: list[tuple[float, int, Move | Tactic]] = []
        if goal.plainly_shows(goal.conclusion):
            self.built.append((0, Node(goal)))
            self.built[0][1].close("evident")
            return
        terms = (*(side for relation in (goal.conclusion, *goal.premises) for side in relation.sides), *goal.assumptions)
        operations = {part.op for term in terms for part in term.subterms(bound=True)}

        def suited(tactics: tuple[Tactic, ...]) -> list[Tactic]:
            return [each for each in tactics if not each.looks_for or each.looks_for & operations]

        for move in (move for each in suited(methods.preparing) for move in self._moves(each)):
            if plan := self._plan(move):
                self.built.append((0, plan))
                return
        for each in suited(methods.general):
            heapq.heappush(self.queue, (each.least_cost, next(self.order), each))

    def _moves(self, source: Tactic) -> list[Move]:
        effort.spend(0.2 + self.goal.conclusion.gap.size / 200)
        found = []
        with suppress(*DEAD_ENDS):
            for move in source(self.goal):
                move.tactic = source.name
                found.append(move)
        return found

    def _plan(self, move: Move) -> Node | None:
        effort.spend(2)
        plan = Node(self.goal)
        plan.tactic = move.tactic
        with suppress(*DEAD_ENDS):
            move.build(plan)
            _count_contexts(plan)
            if plan.rule and all(self._is_worth_trying(hole.goal) for hole in plan.holes()):
                return plan
        return None

    def _is_worth_trying(self, goal: Goal) -> bool:
        # An equation that a plan leaves beyond real variables is bookkeeping, or has been tried by its tactic.
        if goal.conclusion in goal.premises or (goal.scope and goal.conclusion.op == "==" and goal != self.goal):
            return True
        return goal != self.goal and (seems_true(goal) if is_scalar_goal(goal) else self.methods.is_plausible(goal))

    def _advance(self) -> None:
        # An item leaves the queue only once its work is done, since the steps may run out in the middle.
        cost, _, item = self.queue[0]
        if isinstance(item, Move):
            plan = self._plan(item)
            heapq.heappop(self.queue)
            if plan:
                self.built.append((0.005 if item.final else cost, plan))
                self.queue = [] if item.final else self.queue
        else:
            moves = self._moves(item)
            heapq.heappop(self.queue)
            for move in moves:
                heapq.heappush(self.queue, (move.cost, next(self.order), move))

    def within(self, allowance: float) -> Iterator[tuple[float, Node]]:
        for position in itertools.count():
            detour = DETOUR * position
            while position == len(self.built) and self.queue and self.queue[0][0] + detour <= allowance:
                self._advance()
            if position == len(self.built) or self.built[position][0] + detour > allowance:
                return
            yield self.built[position][0] + detour, self.built[position][1]


class Driver:
    """Its proofs are kept with the scalar engine's, which can therefore list the steps of a whole proof."""

    def __init__(self, methods: Methods, scalar: Engine) -> None:
        self.methods, self.scalar, self.proofs = methods, scalar, scalar.proofs
        self.round = ROUNDS[0]
        self.plans: dict[Goal, _Plans] = {}
        #: For each round and goal, the allowance with which it failed.
        self.failed: dict[tuple[Round, Goal], float] = {}
        self.path: set[Goal] = set()
        self.routine: set[Goal] = set()
        scalar.memory[Driver] = self

    def solve(self, goal: Goal, allowance: float) -> bool:
        if goal in self.proofs:
            return True
        allowance = min(allowance, ROUTINE) if goal in self.routine else allowance
        if self.failed.get((self.round, goal), -1) >= allowance or goal in self.path or len(self.path) > DEEPEST:
            return False
        if is_scalar_goal(goal):
            is_proved, allowance = self._solve_scalar(goal), self.round.allowance
        else:
            is_proved = self._solve_structured(goal, allowance)
        if not is_proved:
            self.failed[self.round, goal] = allowance
        return is_proved

    def _solve_scalar(self, goal: Goal) -> bool:
        work = effort.current.get()
        limit, work.limit = work.limit, min(work.limit, work.spent + self.round.scalar_steps)
        try:
            with suppress(effort.Exhausted):
                any(self.scalar.solve(goal, allowance) for allowance in self.round.scalar_allowances)
        finally:
            work.limit = limit
        effort.spend(0)
        return goal in self.proofs

    def _solve_structured(self, goal: Goal, allowance: float) -> bool:
        if goal not in self.plans:
            effort.spend(0.5)
        self.path.add(goal)
        try:
            if goal not in self.plans:
                self.plans[goal] = _Plans(goal, self.methods)
            for cost, plan in self.plans[goal].within(allowance):
                if all(self.solve(hole.goal, allowance - cost) for hole in plan.holes()):
                    self.proofs[goal] = plan
                    return True
        finally:
            self.path.discard(goal)
        return False


def is_provable(goal: Goal, allowance: float = 0.0) -> bool:
    """For a tactic that would like a fact, and can do without: whether the running search proves it with this allowance."""
    driver: Driver = effort.current.get().memory[Driver]
    return driver.methods.is_plausible(goal) and driver.solve(goal, allowance)


def routine(node: Node) -> Node:
    """The node's goal is to follow from what is at hand. If it does not, the search does not start afresh on it."""
    effort.current.get().memory[Driver].routine.add(node.goal)
    return node
