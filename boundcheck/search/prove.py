"""One claim's search for a proof, in rounds of growing effort."""

from __future__ import annotations

import itertools
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ..kernel.certificate import FORMAT, sealed
from ..kernel.goal import Goal
from ..kernel.records.interval import precision
from ..kernel.replay import opening_goals, replay
from ..numerics import effort
from ..terms import CertificateError, Claim, Term
from .proving.engine import Engine, seems_true
from .proving.plan import DEAD_ENDS
from .proving.samples import samples_of
from .tactics import TACTICS
from .telling.explaining import explain

#: The steps that each level adds.
STEPS = (100, 700, 2200, 2500, 6000, 12_000, 30_000, 100_000)
#: Few enough that the steps run out before the time does, on an ordinary machine.
STEPS_A_SECOND = 620
ALLOWANCES = (0.7, 1.1, 1.5, 1.9, 2.3, 2.8, 3.3, 4, 5, 6)


def levels_within(seconds: float) -> int:
    """How many levels suit a budget. Below the usual budget there are no fewer, and the clock ends the search."""
    return max(4, sum(total <= STEPS_A_SECOND * seconds for total in itertools.accumulate(STEPS)))


@dataclass(frozen=True)
class Attempt:
    status: str | None = None
    certificate: dict[str, Any] | None = None
    proof: tuple[str, ...] = ()
    open: tuple[str, ...] = ()
    out_of_time: bool = False
    constant: Term | None = None
    escape: dict[str, Term] | None = None
    #: Where logarithms are ignored: the base and the power of the factor with which the certificate states the claim.
    factor: tuple[Term, Fraction | int] | None = None


class ProofSearch:
    """`fields` are further entries of the certificate, such as a rate's constant or escape.

    A finished proof is replayed, unless the caller will see to that and says so by `replaying`.
    """

    def __init__(
        self, claim: Claim, fields: dict[str, Any] | None = None, engine: Engine | None = None, replaying: bool = True
    ) -> None:
        self.head = {"format": FORMAT, "kind": "proof", "status": "proved", **claim.to_dict(), **(fields or {})}
        self.engine = engine or Engine(TACTICS)
        self.round, self.replaying = 0, replaying

    def advance(self, level: int, deadline: float) -> Attempt:
        return self.run(STEPS[level], deadline)

    def run(self, steps: float, deadline: float) -> Attempt:
        """Go on from where the last call stopped, for this many more steps."""
        goals: list[Goal] = []
        with effort.allowing(steps, deadline, self.engine.memory) as spent, precision(), suppress(*DEAD_ENDS):
            goals = opening_goals(self.head)[1]
            if self.head["status"] == "proved" and not samples_of(goals[0]).points:
                empty = self.head | {"status": "vacuous"}
                if self.engine.solve(opening_goals(empty)[1][0], ALLOWANCES[min(self.round + 1, 3)]):
                    return self._finished(empty)
            while self.round < len(ALLOWANCES) and all(map(seems_true, goals)):
                if all(self.engine.solve(goal, ALLOWANCES[self.round]) for goal in goals):
                    return self._finished(self.head)
                self.round += 1
        still_open = [str(self._open_part(goal)) for goal in goals if goal not in self.engine.proofs]
        return Attempt(open=tuple(still_open[:3]), out_of_time=spent.out_of_time)

    def _finished(self, head: dict[str, Any]) -> Attempt:
        stated, goals = opening_goals(head)
        certificate = sealed(head, ((node.rule, node.arguments) for goal in goals for node in self.engine.steps(goal)))
        try:
            stated = replay(certificate) if self.replaying else stated
        except CertificateError as error:
            raise RuntimeError(f"the kernel refused a finished proof: {error}") from error
        return Attempt(stated.status, certificate, explain(self.engine, goals), constant=stated.constant, escape=stated.escape)

    def _open_part(self, goal: Goal) -> Goal:
        """Follow the first plans while they only prepare the goal or take it apart into cases."""
        seen = set()
        while goal in self.engine.stuck and goal not in seen:
            seen.add(goal)
            cost, plan = self.engine.choices[goal].plans[0]
            if cost > 0 and plan.rule != "split":
                break
            goal = self.engine.stuck[goal]
        return goal
