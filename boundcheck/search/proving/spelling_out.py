"""z3 leaves no proof. Once a proof is found, each step that rests on z3 is proved again without it, where that is cheap."""

from __future__ import annotations

import math
from contextlib import suppress
from contextvars import ContextVar
from typing import Protocol

from ...kernel.goal import Goal
from ...numerics import effort
from .plan import DEAD_ENDS, Node

STEPS, ALLOWANCES = 1200, (0.3, 0.7, 1.1, 1.5)
#: Whether a tactic may close a goal by z3.
z3_allowed: ContextVar[bool] = ContextVar("z3_allowed", default=True)


class Prover(Protocol):
    proofs: dict[Goal, Node]
    memory: dict[object, object]

    def solve(self, goal: Goal, allowance: float) -> bool: ...


def spell_out(node: Node, prover: Prover) -> None:
    """Put a proof without z3 in the node's place, if the prover finds one."""
    outer, token = effort.current.get(None), z3_allowed.set(False)
    deadline = outer.deadline if outer else math.inf
    try:
        with effort.allowing(STEPS, deadline, prover.memory), suppress(*DEAD_ENDS):
            if any(prover.solve(node.goal, allowance) for allowance in ALLOWANCES):
                found = _whole(prover.proofs[node.goal], prover)
                node.rule, node.arguments, node.children = found.rule, found.arguments, found.children
                node.note, node.summarised = found.note, found.summarised
    finally:
        z3_allowed.reset(token)


def _whole(node: Node, prover: Prover) -> Node:
    """The node, with each hole below it filled."""
    node = node if node.rule else prover.proofs[node.goal]
    node.children = [_whole(child, prover) for child in node.children]
    return node
