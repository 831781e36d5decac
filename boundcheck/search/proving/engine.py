"""The search: depth first over the tactics' moves, with an allowance that grows from round to round."""

from __future__ import annotations

import heapq
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from ...kernel.goal import Goal
from ...numerics.effort import spend
from .plan import DEAD_ENDS, Move, Node, Tactic, is_evident
from .samples import samples_of
from .spelling_out import spell_out
from .unchaining import unchained

#: What each earlier plan that failed adds to a move's cost.
DETOUR, DEEPEST = 0.25, 70


class Repertoire(NamedTuple):
    """The tactics, by the state of the goal that they serve."""

    #: These lose nothing, so the first of them that has a move is the only one tried.
    preparing: tuple[Tactic, ...]
    #: Further such, for a goal that is evidently defined and has sample points.
    tidying: tuple[Tactic, ...]
    general: tuple[Tactic, ...]
    #: For a goal that is not evidently defined.
    defining: tuple[Tactic, ...]
    #: For a goal in whose domain no point was found.
    emptying: tuple[Tactic, ...]


class _Choices:
    """A goal's plans in order of cost, each built once."""

    def __init__(self, goal: Goal, tactics: Repertoire) -> None:
        self.goal = goal
        self.plans: list[tuple[float, Node]] = []
        self.count = 0
        self.queue: list[tuple[float, int, Move | Tactic]] = []
        for cost, item in self._opening(tactics):
            self._push(cost, item)

    def _push(self, cost: float, item: Move | Tactic) -> None:
        self.count += 1
        heapq.heappush(self.queue, (cost, self.count, item))

    def _opening(self, tactics: Repertoire) -> list[tuple[float, Move | Tactic]]:
        goal = self.goal
        has_points = bool(samples_of(goal).points)
        defined = goal.context.obstacle(goal.conclusion.gap) is None
        for tactic in tactics.preparing + (tactics.tidying if defined and has_points else ()):
            for move in _moves(tactic, goal):
                if plan := _built(move, goal):
                    self.plans.append((0, plan))
                    return []
        sides = (side for relation in (goal.conclusion, *goal.hypotheses) for side in relation.sides)
        operations = {part.op for side in sides for part in side.subterms(bound=True)}

        def priced(listed: tuple[Tactic, ...], extra: float = 0) -> list[tuple[float, Move | Tactic]]:
            return [(t.least_cost + extra, t) for t in listed if not t.looks_for or t.looks_for & operations]

        if not has_points:
            return priced(tactics.emptying) + (priced(tactics.general, 1) if defined else [])
        return priced(tactics.general if defined else tactics.defining)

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
    with suppress(*DEAD_ENDS):
        for move in tactic(goal):
            move.tactic = tactic.name
            found.append(move)
    return found


def _built(move: Move, goal: Goal) -> Node | None:
    """The move's plan, unless the kernel refuses it, it leads back to the goal, or a sample shows one of its goals false."""
    spend(2)
    plan = Node(goal)
    plan.tactic = move.tactic
    with suppress(*DEAD_ENDS):
        move.build(plan)
        if plan.rule and all(hole.goal != goal and seems_true(hole.goal) for hole in plan.holes()):
            return plan
    return None


def seems_true(goal: Goal) -> bool:
    return is_evident(goal, goal.conclusion) or samples_of(goal).allows(goal.conclusion)


class Engine:
    """It keeps what it has proved and what has failed, so that a later call goes on from there."""

    def __init__(self, tactics: Repertoire) -> None:
        self.tactics = tactics
        self.proofs: dict[Goal, Node] = {}
        self.choices: dict[Goal, _Choices] = {}
        self.failed: dict[Goal, float] = {}
        #: For a goal that failed, the goal at which its first plan stuck.
        self.stuck: dict[Goal, Goal] = {}
        self.path: set[Goal] = set()
        #: The steps by z3 that one has tried to spell out.
        self.left_to_z3: set[Node] = set()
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
            self.choices[goal] = _Choices(goal, self.tactics)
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
        """The proof's nodes, depth first, with z3 and chains of hypotheses spelt out where that can be done."""
        waiting = [self.proofs[goal]]
        while waiting:
            node = self.resolved(waiting.pop())
            if node.rule == "algebra" and node not in self.left_to_z3:
                self.left_to_z3.add(node)
                spell_out(node, Engine(self.tactics))
            if node.rule == "evident":
                yield from unchained(node).depth_first()
                continue
            yield node
            waiting += reversed(node.children)
