"""One claim's search for a proof from given lemmas.

Instances are taken at the start, each in the light of those before it. They are also offered as a tactic, so that a lemma can
be used inside a sum or an induction.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from ...kernel.certificate import CITING_RULES
from ...kernel.goal import Goal
from ...kernel.opening import spelt_out
from ...kernel.queries import renamed
from ...kernel.records.interval import precision
from ...kernel.replay import CONTRADICTION, opening_goals
from ...numerics import effort
from ...terms import Claim, Declined
from ..prove import Attempt
from ..proving.engine import Engine
from ..proving.plan import DEAD_ENDS, Move, Node, Tactic
from ..structures.driver import ROUNDS, Driver, is_scalar_goal, shows
from ..structures.methods import METHODS
from ..structures.probes import draw_for
from ..structures.structured_search import StructuredSearch
from ..tactics import TACTICS
from .lemma_instances import Instance, Offer, instances_of

#: How many instances of each lemma are taken in a pass, and how many passes there are.
BREADTHS = ((1, 1), (2, 1), (4, 2))
MOST_MOVES, MOST_INSTANCES, MOST_CASES = 3, 24, 4


def citing(offers: Sequence[Offer]) -> Tactic:
    def citing_a_lemma(goal: Goal) -> Iterator[Move]:
        suited = [offer for offer in offers if offer.lemma.statement.is_scalar or not is_scalar_goal(goal)]
        found = [instance for offer in suited for instance in instances_of(goal, offer) if instance.fit >= 0.5]
        for instance in sorted(found, key=lambda instance: -instance.fit)[:MOST_MOVES]:
            yield Move(0.01 if instance.fit > 1 else 0.1 if instance.fit == 1 else 0.3, instance.taken)

    return Tactic(citing_a_lemma, 0.01, frozenset())


class CitingSearch(StructuredSearch):
    """`entries` are the lemmas as a certificate lists them. It keeps only those on which its proof rests."""

    def __init__(self, claim: Claim, offers: Sequence[Offer], entries: list[dict[str, Any]]) -> None:
        super().__init__(claim, replaying=False)
        self.offers, self.entries = list(offers), entries
        # What is said of a quantity is taken only at the start, where it can be seen whether the proof needs it.
        tactic = citing([offer for offer in offers if not offer.lemma.quantities and not offer.lemma.exists])
        self.engine = Engine(TACTICS._replace(general=(tactic, *TACTICS.general)))
        self.driver = Driver(METHODS._replace(general=(tactic, *METHODS.general)), self.engine)
        self.has_quantities = any(offer.lemma.quantities & claim.variables for offer in offers)
        self.contradiction: tuple[str, ...] = ()

    def run(self, steps: float, deadline: float) -> Attempt:
        with effort.allowing(steps, deadline, self.engine.memory) as spent, precision(), suppress(*DEAD_ENDS):
            # An instance with any function for a quantity would show true goals false.
            if not self.claim.is_scalar and not self.has_quantities:
                draw_for(opening_goals(self.heads[0])[1][-1], *spelt_out(renamed(self.claim)).sides)
            while self.round < len(ROUNDS) and not self.contradiction:
                self.driver.round = ROUNDS[self.round]
                if not self.round and self._proves(empty := self.head | {"status": "vacuous"}):
                    return self._with_lemmas(empty)
                for head in self.heads:
                    if all(map(self._proves_goal, opening_goals(head)[1])):
                        return self._with_lemmas(head)
                self.round += 1
        return Attempt(out_of_time=spent.out_of_time)

    def _with_lemmas(self, head: dict[str, Any]) -> Attempt:
        nodes = (node for goal in opening_goals(head)[1] for node in self.engine.steps(goal))
        needed = {node.arguments["lemma"].name for node in nodes if node.rule in CITING_RULES}
        for entry in reversed(self.entries):
            if entry["name"] in needed:
                needed |= {step["lemma"] for step in entry.get("proof", ()) if step["rule"] in CITING_RULES}
        kept = [entry for entry in self.entries if entry["name"] in needed]
        return self._finished(head | {"lemmas": kept} if kept else head)

    def _solves(self, goal: Goal) -> bool:
        return self.driver.solve(goal, self.driver.round.allowance)

    def _proves_goal(self, goal: Goal, cases: int = 0) -> bool:
        if goal in self.engine.proofs or (cases < MOST_CASES and self._proves_by_cases(goal, cases)):
            return True
        for breadth, passes in BREADTHS[: self.round + 2]:
            plan, last, taken = self._gathered(goal, breadth, passes)
            if taken and self._solves(last.goal):
                if any(instance.offer.is_conditional for instance in taken):
                    plan = self._without_idle_assumptions(goal, plan, last, taken)
                self.engine.proofs[goal] = plan
                return True
        return self._solves(goal)

    def _proves_by_cases(self, goal: Goal, cases: int) -> bool:
        """Where a lemma is the goal itself but for a condition, that condition splits it."""
        guards = None
        for instance in (each for offer in self.offers for each in self._instances(goal, offer)[:1] if each.fit > 1):
            if any(shows(goal, guard.negated()) for guard in instance.guards):
                continue
            unmet = [
                guard for guard in instance.guards if not shows(goal, guard) and not self._solves_cheaply(goal.asking(guard))
            ]
            if not unmet:
                return False
            guards = guards or unmet
        if not guards or goal.obstacle(guards[0].gap):
            return False
        plan = Node(goal)
        if not all(self._proves_goal(case.goal, cases + 1) for case in plan.apply("split", on=guards[0])):
            return False
        self.engine.proofs[goal] = plan
        return True

    def _gathered(self, goal: Goal, breadth: int, passes: int) -> tuple[Node, Node, list[Instance]]:
        """A plan that takes the likeliest instances whose conditions can be shown; its last node; and those instances."""
        plan = node = Node(goal)
        taken: list[Instance] = []
        waiting = self.offers * passes
        while waiting and len(taken) < MOST_INSTANCES:
            before, idle = len(taken), []
            for offer in waiting:
                count = 0
                for instance in self._instances(node.goal, offer)[: breadth + 2]:
                    if count < breadth and (instance.fit or not count) and (rest := self._taking(node, instance)):
                        node, count = rest, count + 1
                        taken.append(instance)
                idle += [] if count else [offer]
            # A lemma that found no use may find one in what the others have brought.
            waiting = idle if len(taken) > before else []
        return plan, node, taken

    def _instances(self, goal: Goal, offer: Offer) -> list[Instance]:
        memory, key = self.engine.memory, (instances_of, goal, offer)
        if key not in memory:
            memory[key] = instances_of(goal, offer)
        return memory[key]  # type: ignore[return-value]

    def _taking(self, node: Node, instance: Instance) -> Node | None:
        trial = Node(node.goal)
        with suppress(*DEAD_ENDS):
            effort.spend(1)
            rest = instance.taken(trial)
            conditions = [hole.goal for hole in trial.holes() if hole is not rest]
            if all(map(self.driver.methods.is_plausible, conditions)) and all(map(self._solves, conditions)):
                vars(node).update(vars(trial))
                return rest
        return None

    def _without_idle_assumptions(self, goal: Goal, plan: Node, last: Node, taken: list[Instance]) -> Node:
        """The plan without each instance that rests on an assumption and is not needed."""
        if self._solves_cheaply(last.goal.asking(CONTRADICTION)) and not self._solves_cheaply(goal.asking(CONTRADICTION)):
            self.contradiction = tuple(dict.fromkeys(instance.offer.lemma.name for instance in taken))
            raise Declined("the lemmas contradict each other")
        for doubted in [instance for instance in taken if instance.offer.is_conditional]:
            with effort.share_of_steps(0.25):
                fewer = [instance for instance in taken if instance is not doubted]
                shorter = Node(goal)
                node: Node | None = shorter
                for instance in fewer:
                    node = node and self._taking(node, instance)
                if node and self._solves(node.goal):
                    plan, taken = shorter if fewer else self.engine.proofs[goal], fewer
        return plan

    def _solves_cheaply(self, goal: Goal) -> bool:
        with effort.share_of_steps(0.1):
            self.driver.solve(goal, 0.01)
        return goal in self.engine.proofs
