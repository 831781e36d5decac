"""The proofs found so far, and how a rate's proof adds to them: by a fact, a lemma, or a weighted sum of inequalities."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...kernel.goal import Goal
from ...kernel.records.facts import FACTS
from ...numerics.effort import spend
from ...terms import ONE, CertificateError, Relation, Term
from ..prove import ALLOWANCES
from ..proving.engine import Engine
from ..proving.plan import Node, is_evident

#: Inequalities, each with a factor that is not negative.
Uses = Sequence[tuple[Term, Relation]]


class ProofStore:
    """A `domain` is a goal of which only the hypotheses matter. What a plan leaves open goes to the general prover."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        #: How far the general prover may search for a side condition.
        self.allowance = 0.7

    def enter(self, goal: Goal, build: Callable[[Node], object]) -> Relation:
        """Prove the goal by this plan, or raise CertificateError."""
        if goal not in self.engine.proofs:
            spend(1)
            plan = Node(goal)
            build(plan)
            for hole in plan.holes():
                self.require(hole.goal, hole.goal.conclusion)
            # A plan may lead back to its own goal, which is then proved already.
            self.engine.proofs.setdefault(goal, plan)
        return goal.conclusion

    def search(self, goal: Goal, allowance: float) -> bool:
        """Ask the general prover, with its own growing allowances up to this one."""
        return any(self.engine.solve(goal, step) for step in (*(a for a in ALLOWANCES if a < allowance), allowance))

    def require(self, domain: Goal, relation: Relation) -> Relation:
        if not self.search(domain.asking(relation), self.allowance):
            raise CertificateError(f"{relation} is not proved")
        return relation

    def fact(self, domain: Goal, name: str, *at: Term) -> Relation:
        return self.enter(domain.asking(FACTS[name](*at)[1]), lambda node: node.using(name, *at).rest.apply("evident"))

    def lemma(self, domain: Goal, general: Goal, at: dict[str, Term]) -> Relation:
        """An instance of a general statement, which the prover must prove for all values."""
        if not self.search(general, 2 * self.allowance + 0.4):
            raise CertificateError(f"{general} is not proved")
        instance = domain.asking(general.conclusion.subs(at))
        return self.enter(instance, lambda node: node.instance_of(general, at).rest.apply("evident"))

    def combine(self, domain: Goal, relation: Relation, uses: Uses) -> Relation:
        """The relation's gap is the sum of factor*gap over `uses`, and a remainder that is plainly not negative."""

        def build(node: Node) -> None:
            if is_evident(domain, relation):
                return
            node = node.defining(relation.gap)
            for factor, used in uses:
                rest = node.goal.conclusion.gap - (used.gap if factor is ONE else factor * used.gap)
                step = node
                if node.goal.context.form(rest).coefficient:
                    step, node = node.apply("via", bound=rest)
                step.then("rewrite", to=used, **({} if factor is ONE else {"factor": factor})).back_to(domain)
                if step is node:
                    return

        return self.enter(domain.asking(relation), build)
