"""The lines that tell the proof of one goal, and what the reader has been told is left to show."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeAlias

from ...kernel.goal import Goal
from ...results.sentences import Formula, Part, Sentence, as_sentence
from ...terms import ONE, RELATIONS, ZERO, Relation, Term
from ..proving.plan import DEAD_ENDS, Node
from .neat_terms import neat, unordered
from .outline import Outline
from .spoken_terms import rebuilt, spoken

Item: TypeAlias = str | int | Term | Relation | Formula | list[Part]
#: It tells one step, and returns the node at which the same passage goes on.
Teller: TypeAlias = Callable[["Passage", Node], Node | None]
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?=[A-Z(])")


@dataclass
class Passage:
    outline: Outline
    follow: Callable[[Passage, Node], None]
    goal: Goal
    #: What the reader takes to be the goal.
    stated: Relation
    #: The terms to show for some variables of a lemma about real numbers.
    meanings: Mapping[Term, Term] = field(default_factory=dict)
    lines: list[Sentence] = field(default_factory=list)

    def formula(self, item: Term | Relation | Formula) -> Formula:
        if isinstance(item, Term) and item.op in RELATIONS:
            item = Formula(item.args, (item.op,))
        if not isinstance(item, Formula):
            item = Formula((item,)) if isinstance(item, Term) else Formula(item.sides, (item.op,))
        return spoken(Formula(tuple(self._counted(side.replace(self.meanings)) for side in item.sides), item.ops))

    def _counted(self, term: Term) -> Term:
        """With n for the sum of n ones."""

        def change(part: Term) -> Term:
            is_count = part.op == "sum" and part.body is ONE and part.variables <= self.goal.variables
            return part.last - part.first + 1 if is_count and self.goal.plainly_shows(part.last >= part.first - 1) else part

        return rebuilt(term, change) if "sum(1," in str(term) else term

    def parts(self, template: str, *items: Item) -> list[Part]:
        first, *rest = template.split("{}")
        parts: list[Part] = [first]
        for item, text in zip(items, rest, strict=True):
            parts += item if isinstance(item, list) else [str(item) if isinstance(item, str | int) else self.formula(item)]
            parts.append(text)
        return [part for part in parts if part]

    def listed(self, items: Iterable[Item]) -> list[Part]:
        *others, last = items
        return self.parts(", ".join(["{}"] * len(others)) + " and {}" if others else "{}", *others, last)

    def sum_of(self, terms: list[Term]) -> list[Part]:
        """A sum in which each term stays whole."""
        shown = [self.formula(term).sides[0] for term in terms or [ZERO]]
        # The first term of a sum prints without brackets.
        first = next((term for term in shown if term.op not in ("add", "sub") or len(shown) == 1), None)
        if first is None:
            return self.parts("the sum of {}", self.listed([Formula((term,))] for term in shown))
        shown.remove(first)
        return [Formula((sum(shown, first),))]

    def say(self, template: str, *items: Item) -> None:
        self.lines.append(Sentence(self.parts(template, *items)))

    def say_note(self, node: Node) -> None:
        goals = [node.goal, *(child.goal for child in node.children)]
        variables, scope = frozenset().union(*(g.variables for g in goals)), frozenset().union(*(g.scope for g in goals))
        for text in _BETWEEN_SENTENCES.split(node.note):
            parts = as_sentence(text, variables, scope).parts
            line = Sentence(part if isinstance(part, str) else self.formula(part) for part in parts)
            is_idle = len(line.formulas) == 1 and line.formulas[0].ops == ("=",) and len(set(line.formulas[0].sides)) == 1
            self.lines += [] if is_idle else [line]

    def aside(self, node: Node, stated: Relation | None = None, meanings: Mapping[Term, Term] | None = None) -> list[Sentence]:
        """The proof of another goal, which the reader knows as `stated`."""
        meanings = self.meanings if meanings is None else meanings
        passage = Passage(self.outline, self.follow, node.goal, node.goal.conclusion if stated is None else stated, meanings)
        self.follow(passage, node)
        return passage.lines

    def because(self, lines: list[Sentence]) -> None:
        """Put these under the last line, as its proof."""
        if lines:
            self.lines[-1:] = [self.lines[-1].ending(":"), *(line.deeper() for line in lines)]

    def then(self, lines: list[Sentence]) -> None:
        """Likewise, but a single sentence goes on the same line."""
        opening = lines[0].parts[0] if len(lines) == 1 else None
        if isinstance(opening, str) and opening[0].isupper():
            self.lines[-1] = Sentence((*self.lines[-1].ending(", ").parts, opening[0].lower() + opening[1:], *lines[0].parts[1:]))
        else:
            self.because(lines)

    def shortest(self, goal: Goal, term: Term, factored: bool = False) -> Term:
        """The term made neat, or its normal form if that is shorter, or if its factors are wanted."""
        options = [neat(term)]
        with suppress(*DEAD_ENDS):
            options += [neat(goal.context.form(term).term)] if term.is_scalar else []
        return options[-1] if factored else min(options, key=lambda option: len(str(option)))

    def is_same(self, one: Relation | Formula, other: Relation) -> bool:
        """Whether the two say the same, with the same difference between their sides."""
        if self._difference(one) == self._difference(other):
            return True
        with suppress(*DEAD_ENDS):
            if isinstance(one, Relation) and one.gap.is_scalar and other.gap.is_scalar and not self.goal.scope:
                return _kind(one.op) == _kind(other.op) and not self.goal.context.form(one.gap - other.gap).coefficient
        return False

    def _difference(self, item: Relation | Formula) -> object:
        sides, ops = item if isinstance(item, Formula) else self.formula(item)
        if len(ops) != 1 or (op := "==" if ops[0] == "=" else ops[0]) not in RELATIONS or sides[0].sort is not ONE.sort:
            return None
        return _kind(op), unordered(Relation(sides[0], op, sides[1]).gap)

    def has_just_said(self, relation: Relation) -> bool:
        return bool(self.lines) and any(self.is_same(formula, relation) for formula in self.lines[-1].formulas)

    def plainest(self, goal: Goal) -> Relation:
        wanted = goal.conclusion
        return Relation(self.shortest(goal, wanted.left), wanted.op, ZERO) if wanted.right is ZERO else wanted

    def restate(self, goal: Goal, template: str = "It remains to show that {}.") -> None:
        """Say what the goal has become, if the reader cannot know."""
        if not self.is_same(self.stated, goal.conclusion):
            self.stated = self.plainest(goal)
            if not self.has_just_said(self.stated):
                self.say(template, self.stated)


def _kind(op: str) -> str:
    return op.replace("<", ">")
