"""Proof trees under construction. A node is made only by a kernel rule, so a tactic cannot skip a premise."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...kernel.certificate import RULES
from ...kernel.goal import Goal
from ...kernel.records.atoms import ATOMS, is_integer
from ...kernel.records.facts import FACTS
from ...numerics.effort import spend_once
from ...terms import OO, CertificateError, Declined, InputError, Relation, Term
from .samples import samples_of

#: How an idea turns out not to work. Any other exception is a fault of ours, and is left to be reported.
DEAD_ENDS = (Declined, CertificateError, InputError)


class Used(NamedTuple):
    """The node from which to go on, and what is now at hand there."""

    rest: Node
    conclusion: Relation


class Node:
    """A goal, and the rule applied to it. Without a rule it is a hole, left to the search."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.rule = ""
        self.arguments: dict[str, Any] = {}
        self.children: list[Node] = []
        #: What this step says in a proof on paper; empty for bookkeeping.
        self.note = ""
        #: The note says it all, so the steps below are not told.
        self.summarised = False
        #: At the root of a plan, the name of the tactic that made it.
        self.tactic = ""

    def apply(self, rule: str, /, **arguments: Any) -> list[Node]:
        self.children = [Node(goal) for goal in RULES[rule](self.goal, **arguments)]
        # Beyond real variables, most goals never build their context, and the driver counts those that do.
        for child in () if self.goal.scope else self.children:
            spend_once(child.goal.premises, premise_size(child.goal) / 12)
        self.rule, self.arguments = rule, arguments
        return self.children

    def then(self, rule: str, /, **arguments: Any) -> Node:
        """Apply a rule, and go on with its last goal."""
        return self.apply(rule, **arguments)[-1]

    def close(self, rule: str, /, **arguments: Any) -> None:
        """Record a rule that leaves nothing, and that the tactic has just run piece by piece. Replay runs it again."""
        self.rule, self.arguments = rule, arguments

    def saying(self, note: str, summarised: bool = False) -> Node:
        self.note, self.summarised = f"{self.note} {note}".strip(), summarised
        return self

    def depth_first(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.depth_first()

    def holes(self) -> Iterator[Node]:
        return (node for node in self.depth_first() if not node.rule)

    def knowing(self, *relations: Relation) -> Node:
        """Go on with these relations at hand, cutting in those that are not evident."""
        node = self
        for relation in relations:
            if not is_evident(node.goal, relation):
                node = node.then("cut", lemma=relation)
        return node

    def defining(self, *terms: Term) -> Node:
        """Go on with these terms evidently defined."""
        node = self
        for term in terms:
            while found := node.goal.context.obstacle(term):
                case = next((case for case in domain_cases(found.part) if all(map(samples_of(node.goal).allows, case))), None)
                if case is None or (following := node.knowing(*case)) is node:
                    raise CertificateError(f"{found.part} may be undefined")
                node = following
        return node

    def using(self, fact: str, *at: Term) -> Used:
        """Go on with an instance of one of the kernel's facts."""
        return Used(self.then("fact", name=fact, at=list(at)), FACTS[fact](*at)[1])

    def instance_of(self, general: Goal, at: dict[str, Term]) -> Used:
        """Go on with an instance of a statement that is left to prove for all values."""
        conditions, integers = list(general.hypotheses), sorted(general.integers)
        rest = self.then("lemma", statement=general.conclusion, conditions=conditions, integers=integers, at=at)
        return Used(rest, general.conclusion.subs(at))

    def subtracting(self, *relations: Relation) -> Node:
        """Go on with what is left of the gap without the gaps of these inequalities."""
        node = self
        for relation in relations:
            step, node = node.apply("via", bound=node.goal.conclusion.gap - relation.gap)
            step.defining(step.goal.conclusion.gap).apply("rewrite", to=relation)
        return node

    def rewritten(self, to: Relation, factor: Term) -> Node:
        if to == self.goal.conclusion:
            return self
        node = self.defining(factor)
        if to.op not in ("==", "!="):
            node = node.knowing(factor > 0)
        return node.then("rewrite", to=to, **({} if factor.op == "num" and factor.value == 1 else {"factor": factor}))

    def keeping(self, hypotheses: list[Relation], known: list[Relation]) -> Node:
        """Go on with only these, which must be evident."""
        hypotheses = list(dict.fromkeys(hypotheses))
        return self.then("restate", hypotheses=hypotheses, known=[r for r in dict.fromkeys(known) if r not in hypotheses])

    def unless_evident(self) -> Node:
        """Close the goal if what is now at hand makes it evident. What the tactic goes on to build is then thrown away."""
        if not is_evident(self.goal, self.goal.conclusion):
            return self
        self.apply("evident")
        return Node(self.goal)

    def back_to(self, goal: Goal) -> Node:
        """Forget what was derived since `goal`."""
        if self.goal.premises == goal.premises:
            return self
        return self.keeping(list(goal.hypotheses), list(goal.known))


@dataclass
class Move:
    """A way to go on, built only when the search gets to it. The search spends `cost` of its allowance on the way down."""

    cost: float
    build: Callable[[Node], object]
    #: Nothing is lost by this move, so it is free once its turn has come, and no later move is tried.
    final: bool = False
    #: The engine fills this in.
    tactic: str = ""


def applying(rule: str, /, **arguments: Any) -> Callable[[Node], object]:
    """What a move builds, if that is one rule."""
    return lambda node: node.apply(rule, **arguments)


@dataclass(frozen=True)
class Tactic:
    moves: Callable[[Goal], Iterator[Move]]
    #: The tactic is not even asked while moves that cost less than this are left.
    least_cost: float
    #: It is asked only if the goal holds one of these operations; always, if none is named.
    looks_for: frozenset[str]

    @property
    def name(self) -> str:
        return self.moves.__name__

    def __call__(self, goal: Goal) -> Iterator[Move]:
        return self.moves(goal)


def tactic(least_cost: float, looks_for: Iterable[str] = ()) -> Callable[[Callable[[Goal], Iterator[Move]]], Tactic]:
    """Make a tactic of a function from a goal to moves."""
    return lambda moves: Tactic(moves, least_cost, frozenset(looks_for))


def premise_size(goal: Goal) -> int:
    return sum(relation.gap.size for relation in goal.premises)


def is_evident(goal: Goal, relation: Relation) -> bool:
    context = goal.context
    return relation in goal.premises or (context.obstacle(relation.gap) is None and context.shows(relation))


def domain_cases(part: Term) -> list[list[Relation]]:
    if part.is_binder and part.op != "integral":
        return [[is_integer(end) for end in part.ends if end is not OO]]
    domain = ATOMS[part.op].domain if part.op in ATOMS else None
    return [list(case) for case in domain(*part.args)] if domain else []
