"""One structured claim's search for a proof, in rounds of growing effort."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ...kernel.opening import spelt_out
from ...kernel.queries import renamed
from ...kernel.records.interval import precision
from ...kernel.replay import opening_goals
from ...numerics import effort
from ...terms import Claim
from ..prove import STEPS, Attempt, ProofSearch
from ..proving.plan import DEAD_ENDS
from .driver import ROUNDS, Driver
from .methods import METHODS
from .probes import draw_for

#: The constants that are tried for a rate.
CONSTANTS = ("1", "2", "4", "16", "256")
#: The steps of the first turns. Most proofs end within them, and then spare the refuter its long rounds.
FIRST_TURNS = (1200, 2400, 2400)


class StructuredSearch(ProofSearch):
    def __init__(self, claim: Claim, fields: dict[str, Any] | None = None, replaying: bool = True) -> None:
        super().__init__(claim, fields, replaying=replaying)
        self.claim = claim
        self.driver = Driver(METHODS, self.engine)
        self.heads = [self.head | {"constant": constant} for constant in CONSTANTS] if claim.is_rate else [self.head]

    def advance(self, level: int, deadline: float) -> Attempt:
        return self.run(FIRST_TURNS[level] if level < len(FIRST_TURNS) else 2 * STEPS[level], deadline)

    def run(self, steps: float, deadline: float) -> Attempt:
        with effort.allowing(steps, deadline, self.engine.memory) as spent, precision(), suppress(*DEAD_ENDS):
            draw_for(opening_goals(self.heads[0])[1][-1], *spelt_out(renamed(self.claim)).sides)
            while self.round < len(ROUNDS):
                self.driver.round = ROUNDS[self.round]
                # A claim that says nothing is to be called vacuous, even if it could be proved.
                if proved := next(filter(self._proves, [self.head | {"status": "vacuous"}, *self.heads]), None):
                    return self._finished(proved)
                self.round += 1
        return Attempt(out_of_time=spent.out_of_time)

    def _proves(self, head: dict[str, Any]) -> bool:
        goals = opening_goals(head)[1]
        allowance = self.driver.round.allowance
        return all(map(METHODS.is_plausible, goals)) and all(self.driver.solve(goal, allowance) for goal in goals)
