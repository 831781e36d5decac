"""What is evident only by a chain of hypotheses is written out, one hypothesis a step, by the rules `cut` and `via`.

The kernel can still follow a short chain by itself, since stored certificates rely on that.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from ...kernel.evident.context import CHAINED_FACTS, Context
from ...kernel.evident.forms import Base, expand
from ...kernel.goal import Goal
from ...kernel.records.signs import decided
from ...numerics import effort
from ...terms import ZERO, Relation, Term, num
from .plan import DEAD_ENDS, Node

STEPS, MOST_CUTS, MOST_MULTIPLES = 400, 4, 12


class _Unchained(Context):
    """A context that knows ranges, signs and normal forms, and follows no chain. It lists where a chain might have helped."""

    def __init__(self, context: Context) -> None:
        vars(self).update(vars(context), facts={})
        self.undecided: list[Base] = []
        self._forget()

    def _chained_signs(self, base: Base) -> int:
        found = super()._chained_signs(base)
        if not decided(found):
            self.undecided.append(base)
        return found

    def settles(self, relation: Relation) -> bool:
        return self.obstacle(relation.gap) is None and self.shows(relation)


def unchained(leaf: Node) -> Node:
    """Steps to take in place of one by `evident`. That one stays if it needs no chain, or if the chain is not found."""
    goal = leaf.goal
    if goal.conclusion in goal.premises or goal.scope or not goal.context.facts or goal.context.is_empty:
        return leaf
    with effort.allowing(STEPS, math.inf, {}), suppress(*DEAD_ENDS):
        root = node = Node(goal)
        for _ in range(MOST_CUTS):
            plain = _Unchained(node.goal.context)
            if plain.settles(goal.conclusion):
                node.apply("evident")
                return root
            if _subtract_hypotheses(node, CHAINED_FACTS):
                return root
            lemma = next(_chained_signs(node.goal, plain), None)
            if lemma is None:
                break
            shown, node = node.apply("cut", lemma=lemma)
            if not _subtract_hypotheses(shown, CHAINED_FACTS):
                break
    return leaf


def _chained_signs(goal: Goal, plain: _Unchained) -> Iterator[Relation]:
    """The signs that a chain gave, innermost first."""
    for base in plain.undecided:
        term = base.term
        for relation in (term > 0, term < 0, term >= 0, term <= 0):
            if goal.context.shows(relation) and not plain.shows(relation) and plain.obstacle(term) is None:
                yield relation


def _subtract_hypotheses(node: Node, most: int) -> bool:
    """Close the node by taking multiples of at most this many hypotheses from its gap."""
    goal = node.goal
    plain = _Unchained(goal.context)
    if goal.conclusion.op in ("==", "!=") or plain.obstacle(goal.conclusion.gap):
        return False
    for count in range(1, most + 1):
        if found := _chain(goal, plain, goal.conclusion, count):
            for rest, is_strict in found:
                step, node = node.apply("via", bound=rest, **({"strict": True} if is_strict else {}))
                step.apply("evident")
            node.apply("evident")
            return True
    return False


def _chain(goal: Goal, plain: _Unchained, wanted: Relation, count: int) -> list[tuple[Term, bool]] | None:
    """What is left of the gap after each hypothesis, and whether that step makes the inequality strict."""
    if not count:
        return [] if plain.settles(wanted) else None
    needs_strict = wanted.op in ("<", ">")
    for _, (factor, premise) in zip(range(MOST_MULTIPLES), _multiples(goal, plain, wanted.gap), strict=False):
        effort.spend(1)
        rest = plain.form(wanted.gap - num(factor) * premise.gap).term
        is_strict = needs_strict and premise.op in ("<", ">")
        later = _chain(goal, plain, rest > ZERO if needs_strict and not is_strict else rest >= ZERO, count - 1)
        if later is not None and plain.settles(wanted.gap > rest if is_strict else wanted.gap >= rest):
            return [(rest, is_strict), *later]
    return None


def _multiples(goal: Goal, plain: _Unchained, gap: Term) -> Iterator[tuple[Fraction, Relation]]:
    """The multiples of a hypothesis that are not negative, and cancel a monomial of the gap."""
    own = expand(plain.form(gap))
    for premise in goal.premises:
        parts = expand(plain.form(premise.gap)) if premise.op != "!=" else {}
        for factor in dict.fromkeys(Fraction(own[m]) / c for m, c in parts.items() if m in own and m.powers):
            if len(parts) > 1 and (factor > 0 or premise.op == "=="):
                yield factor, premise
