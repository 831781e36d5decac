"""What is known of an atom apart from the goal, and what makes a term defined."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from ...kernel.goal import Goal
from ...kernel.records.opaques import domain_of
from ...terms import Relation, Term
from ..proving.plan import Move, Node, Tactic, tactic
from .abstraction import atoms_of


class AtomFact(NamedTuple):
    relation: Relation
    #: From a node, the node that knows the relation. Without it the relation is cut in, and left to the search.
    derive: Callable[[Node], Node] | None = None


#: The facts that are always worth having about one atom of a goal.
FactSource: TypeAlias = Callable[[Goal, Term], Iterator[AtomFact]]


def supplying(sources: Sequence[FactSource]) -> Tactic:
    """A preparing tactic that adds the facts about each defined atom of the conclusion and the hypotheses, once."""

    def atom_facts(goal: Goal) -> Iterator[Move]:
        atoms = [atom for atom in atoms_of(goal.conclusion, *goal.hypotheses) if sources and goal.obstacle(atom) is None]
        facts = {fact.relation: fact for atom in atoms for source in sources for fact in source(goal, atom)}
        # A fact that is itself the goal must not be cut in again.
        new = [fact for fact in facts.values() if fact.relation not in goal.premises]
        if new := [fact for fact in new if fact.derive or fact.relation != goal.conclusion]:
            yield Move(0, partial(adding_facts, facts=new))

    return Tactic(atom_facts, 0, frozenset())


def adding_facts(node: Node, facts: list[AtomFact]) -> Node:
    for fact in facts:
        node = fact.derive(node) if fact.derive else node.then("cut", lemma=fact.relation)
    return node


@tactic(0)
def domain_conditions(goal: Goal) -> Iterator[Move]:
    """The conditions under which the innermost doubtful part has a value are proved first."""
    found = goal.obstacle(goal.conclusion.gap)
    domain = domain_of(found.part) if found and found.part.args else None
    for case in domain[0] if domain else ():
        yield Move(0, partial(_knowing, relations=case))


def _knowing(node: Node, relations: Sequence[Relation]) -> None:
    node.knowing(*relations)
