"""The search: depth first over the tactics' moves, with an allowance that grows from round to round."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterator

from ...kernel.goal import Goal
from ...kernel.replay import REFUSALS
from ...numerics.effort import spend
from ..tactics.scalar import (
    angles,
    bisecting,
    both_sides,
    cases,
    collars,
    estimates,
    grouping,
    integers,
    new_variables,
    polynomial,
    sliding,
    special_functions,
    tidying,
    turning,
)
from ..tactics.sums import finite, induction, infinite
from .plan import Move, Node, is_evident
from .samples import samples_of

Tactic = Callable[[Goal], Iterator[Move]]
#: The first of these that has a move is the only one tried.
PREPARING: tuple[Tactic, ...] = (tidying.equalities, cases.simplification, tidying.tidy)
#: Each with the least cost of its moves, so that it is not even asked while cheaper moves are left.
TACTICS: tuple[tuple[float, Tactic], ...] = (
    (0, cases.two_sided),
    (0, polynomial.algebra),
    (0.012, tidying.narrowing),
    (0.015, cases.factors),
    (0.015, cases.hidden_signs),
    (0.025, bisecting.boxes),
    (0.03, new_variables.sizes),
    (0.035, cases.kinks),
    (0.035, tidying.punctures),
    (0.035, both_sides.both_sides),
    (0.035, integers.roundings),
    (0.035, integers.ranges),
    (0.035, integers.gaps),
    (0.035, finite.sums),
    (0.035, infinite.series),
    (0.035, special_functions.inverses),
    (0.04, new_variables.namings),
    (0.052, new_variables.scalings),
    (0.055, polynomial.hypotheses),
    (0.055, sliding.slides),
    (0.06, integers.residues),
    (0.07, turning.turns),
    (0.09, collars.collars),
    (0.1, special_functions.classical),
    (0.1, angles.angles),
    (0.12, polynomial.squares),
    (0.14, grouping.sharing),
    (0.14, induction.inductions),
    (0.2, new_variables.inversions),
    (0.3, estimates.estimates),
)
#: What each earlier plan that failed adds to a move's cost.
DETOUR, DEEPEST = 0.25, 70


class _Choices:
    """A goal's plans in order of cost, each built once."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.plans: list[tuple[float, Node]] = []
        self.count = 0
        self.queue: list[tuple[float, int, Move | Tactic]] = []
        for cost, item in self._opening():
            self._push(cost, item)

    def _push(self, cost: float, item: Move | Tactic) -> None:
        self.count += 1
        heapq.heappush(self.queue, (cost, self.count, item))

    def _opening(self) -> list[tuple[float, Move | Tactic]]:
        goal = self.goal
        has_points = bool(samples_of(goal).points)
        defined = goal.context.obstacle(goal.conclusion.gap) is None
        for tactic in PREPARING if defined and has_points else PREPARING[:1]:
            for move in _moves(tactic, goal):
                if plan := _built(move, goal):
                    self.plans.append((0, plan))
                    return []
        if not has_points:
            return [
                (0, tidying.contradiction),
                (0.1, tidying.emptiness),
                *((cost + 1, tactic) for cost, tactic in TACTICS if defined),
            ]
        return list(TACTICS) if defined else [(0, cases.definedness), (0, infinite.series)]

    def within(self, allowance: float) -> Iterator[tuple[float, Node]]:
        position = 0
        while True:
            while position == len(self.plans) and self.queue and self.queue[0][0] + DETOUR * position <= allowance:
                cost, _, item = self.queue[0]
                if isinstance(item, Move):
                    plan = _built(item, self.goal)
                    heapq.heappop(self.queue)
                    if plan:
                        self.plans.append((0.005 if item.final else cost, plan))
                        self.queue = [] if item.final else self.queue
                else:
                    moves = _moves(item, self.goal)
                    heapq.heappop(self.queue)
                    for move in moves:
                        self._push(move.cost, move)
            if position == len(self.plans) or self.plans[position][0] + DETOUR * position > allowance:
                return
            yield self.plans[position][0] + DETOUR * position, self.plans[position][1]
            position += 1


def _moves(tactic: Tactic, goal: Goal) -> list[Move]:
    spend(0.1 + goal.conclusion.gap.size / 200)
    found = []
    try:
        for move in tactic(goal):
            found.append(move)  # noqa: PERF402
    except REFUSALS:
        pass
    return found


def _built(move: Move, goal: Goal) -> Node | None:
    """The move's plan, unless the kernel refuses it, it leads back to the goal, or a sample shows one of its goals false."""
    spend(2)
    plan = Node(goal)
    try:
        move.build(plan)
        if plan.rule and all(hole.goal != goal and seems_true(hole.goal) for hole in plan.holes()):
            return plan
    except REFUSALS:
        pass
    return None


def seems_true(goal: Goal) -> bool:
    return is_evident(goal, goal.conclusion) or samples_of(goal).allows(goal.conclusion)


class Engine:
    def __init__(self) -> None:
        self.proofs: dict[Goal, Node] = {}
        self.choices: dict[Goal, _Choices] = {}
        self.failed: dict[Goal, float] = {}
        #: For a goal that failed, the goal at which its first plan stuck.
        self.stuck: dict[Goal, Goal] = {}
        self.path: set[Goal] = set()
        self.memory: dict[object, object] = {}

    def solve(self, goal: Goal, allowance: float) -> bool:
        if goal in self.proofs:
            return True
        if self.failed.get(goal, -1) >= allowance or goal in self.path or len(self.path) > DEEPEST:
            return False
        spend(1)
        if goal not in self.choices:
            if is_evident(goal, goal.conclusion):
                self.proofs[goal] = Node(goal)
                self.proofs[goal].apply("evident")
                return True
            self.choices[goal] = _Choices(goal)
        self.path.add(goal)
        try:
            for cost, plan in self.choices[goal].within(allowance):
                open_goal = next((hole.goal for hole in plan.holes() if not self.solve(hole.goal, allowance - cost)), None)
                if open_goal is None:
                    self.proofs[goal] = plan
                    return True
                if plan is self.choices[goal].plans[0][1]:
                    self.stuck[goal] = open_goal
        finally:
            self.path.discard(goal)
        self.failed[goal] = allowance
        return False

    def resolved(self, node: Node) -> Node:
        return node if node.rule else self.proofs[node.goal]

    def steps(self, goal: Goal) -> Iterator[Node]:
        """The proof's nodes, depth first."""
        waiting = [self.proofs[goal]]
        while waiting:
            node = self.resolved(waiting.pop())
            yield node
            waiting += reversed(node.children)
