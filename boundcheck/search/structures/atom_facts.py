"""What is known of an atom apart from the goal, and what makes a term defined."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...kernel.goal import Goal
from ...kernel.records.opaques import domain_of
from ...terms import Relation
from ..proving.plan import Move, Node, tactic


class AtomFact(NamedTuple):
    relation: Relation
    #: From a node, the node that knows the relation. Without it the relation is cut in, and left to the search.
    derive: Callable[[Node], Node] | None = None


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
