"""What a part of a proof amounts to, so that the routine can be folded away."""

from __future__ import annotations

from collections.abc import Iterator

from ...terms import ZERO, Relation
from ..proving.engine import Engine
from ..proving.plan import Node

#: These tactics gather what is always worth knowing. Only the goal that they prepare is told.
PREPARING = frozenset(("instances", "fold_facts", "forgetting", "unfolding", "members_of_extremes", "inner_means", "atom_facts"))
#: A reader would take these steps without a word.
_BOOKKEEPING = frozenset(
    ("evident", "restate", "rewrite", "substitute", "via", "cut", "lemma", "name", "forget", "instance", "expand", "exchange",
     "single_out", "alike")
)  # fmt: skip
_MINOR_TACTICS = ("equalities", "factors")
#: A side condition that takes only these steps is not proved in words.
ROUTINE = frozenset(("combine", "algebra", "subdivide", "split", "fact", "member", "note"))


def is_side_condition(relation: Relation) -> bool:
    """Whether it looks like a sign or a range, of the kind that a step needs of its terms."""
    is_short = all(side.is_scalar and side.size <= 3 for side in relation.sides)
    return relation.op == "!=" or is_short or (relation.op != "==" and relation.right.op == "num")


def is_sign_of_a_fold(relation: Relation) -> bool:
    return relation.op != "==" and relation.left.is_binder and relation.right is ZERO


class Outline:
    def __init__(self, engine: Engine) -> None:
        self.resolved = engine.resolved
        self._ideas: dict[Node, frozenset[str]] = {}

    def onward(self, node: Node) -> Node | None:
        """Where the proof goes on, if this step only prepares the goal or shows that a term has a value."""
        if node.tactic in PREPARING and not node.note:
            last = node
            while last.children:
                last = last.children[-1]
            return None if last is node else last
        if node.rule == "cut" and not node.note:
            lemma, rest = node.children
            left, right = lemma.goal.conclusion.sides
            is_routine = node.tactic in ("definedness", "domain_conditions") and self.ideas(lemma) <= ROUTINE | {"add_up"}
            return rest if left is right or is_routine else None
        return None

    def ideas(self, start: Node) -> frozenset[str]:
        """The rules from here on that are more than bookkeeping, and "note" if a tactic has something to say."""
        path, node = [], start
        # Proofs are long rather than deep, so the last goal of each step is followed without recursion.
        while node not in self._ideas:
            found = {"note"} if node.note and node.tactic not in _MINOR_TACTICS else set()
            following: Node | None = None
            if not node.summarised:
                following = self.onward(node) if node.rule else self.resolved(node)
            if not node.summarised and following is None:
                found |= {node.rule} - _BOOKKEEPING
                found.update(*map(self.ideas, node.children[:-1]))
                following = node.children[-1] if node.children else None
            path.append((node, found))
            if following is None:
                break
            node = following
        below = self._ideas.get(node, frozenset())
        for node, found in reversed(path):
            below = self._ideas[node] = below | found
        return self._ideas[start]

    def steps(self, start: Node) -> Iterator[Node]:
        waiting = [start]
        while waiting:
            yield (node := self.resolved(waiting.pop()))
            waiting += node.children

    def is_minor(self, node: Node) -> bool:
        """Whether this goal, beside the main one, can go unmentioned."""
        wanted, ideas = node.goal.conclusion, self.ideas(node)
        if is_sign_of_a_fold(wanted):
            return ideas <= ROUTINE | {"add_up", "termwise"}
        return not ideas or wanted.left is wanted.right or (ideas <= ROUTINE and is_side_condition(wanted))
