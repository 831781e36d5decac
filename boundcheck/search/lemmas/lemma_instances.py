"""The instances of a lemma that bear on a goal, the likeliest first."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

from ...kernel.goal import Goal
from ...kernel.opening import is_random_family, outcome_count, spelt_out
from ...kernel.records.atoms import is_integer
from ...kernel.rules.citing import Cited, with_quantities
from ...terms import NO_SCOPE, Claim, Domain, Relation, Sort, Term, apply, fresh_name, relations_of, symbol, var, variables_of
from ..proving.plan import DEAD_ENDS, Node
from .patterns_of_lemmas import Matcher, Values, canonical

MOST_RANK, MOST_STARTS, MOST_WAYS = 4, 16, 3
_PLAIN = ("add", "sub", "mul", "div", "neg")


@dataclass(frozen=True, eq=False)
class Offer:
    """A lemma that a proof may use, with the terms that its author gave for some names, in the claim's language."""

    lemma: Cited
    #: For each such name, its indices and its term.
    hint: Mapping[str, tuple[tuple[Term, ...], Term]] = field(default_factory=dict)
    domain: Domain = Domain()
    is_conditional: bool = False

    def hinted(self, indices: list[Term]) -> Values:
        values = {}
        for key, (own, term) in self.hint.items():
            name = self.lemma.names[key]
            value = term.subs({index.name: new for index, new in zip(own, indices, strict=False)})
            values[key] = _spelt(value, self.domain, indices[name.kind.rank - 1] if is_random_family(name) else None)
        return values


def _spelt(term: Term, domain: Domain, outcome: Term | None) -> Term:
    """The term as a goal has it: with sums for its means, and at this outcome if it is random."""
    if term.is_scalar or term.sort is Sort.FUNCTION:
        return term
    number = term if term.sort is Sort.REAL else apply("norm" if term.sort is Sort.VECTOR else "trace", term)
    if outcome is None:
        spelt = spelt_out(Claim((number,), (), domain)).sides[0]
    else:
        spelt = spelt_out(Claim((apply("mean", number),), (), domain)).sides[0].at(outcome).args[1]
    return spelt if term.sort is Sort.REAL else spelt.args[0]


@dataclass(frozen=True)
class Instance:
    offer: Offer
    values: tuple[tuple[str, Term], ...]
    indices: tuple[Term, ...]
    links: tuple[Relation, ...]
    #: The share of the conclusion's landmarks that the goal has too.
    fit: float
    #: Its conditions on real variables alone, by which a goal may be split into cases.
    guards: tuple[Relation, ...]

    def taken(self, node: Node) -> Node:
        """Go on with the instance at hand. Its conditions are left as holes."""
        lemma, values = self.offer.lemma, dict(self.values)
        numbers = [value for key, value in self.values if not lemma.names[key].kind.rank and value.sort is Sort.REAL]
        whole = [is_integer(value) for key, value in self.values if key in lemma.statement.domain.integers]
        node = node.defining(*numbers).knowing(*whole)
        if lemma.exists:
            node.saying(f"By {lemma.name} there are {', '.join(sorted(lemma.exists))} with {self.links[0]}.")
            return node.then("obtain", lemma=lemma, at=values)
        rank = max((name.kind.rank for name in lemma.names.values()), default=0)
        node.saying(f"By {lemma.name}, {' and '.join(map(str, self.links))}.")
        return node.then("use", lemma=lemma, at=values, indices=list(self.indices[:rank]))


def _landmarks(sides: tuple[Term, ...]) -> list[Term]:
    """The largest parts that are more than arithmetic, by which one knows the statement again."""
    found: list[Term] = []
    for side in sides:
        is_plain = side.op in _PLAIN or (side.op == "pow" and side.args[1].op == "num")
        found += _landmarks(side.args) if is_plain else [side] if side.args and side.variables else []
    return list(dict.fromkeys(found))


def _single_links(condition: Term) -> list[Term]:
    """all(a <= x[i] <= b, ...) as two conditions."""
    if condition.op == "all":
        return [condition.rebound(body=link) for link in _single_links(condition.body)]
    return list(condition.args) if condition.op == "chain" else [condition]


def _parts(sides: tuple[Term, ...] | list[Term]) -> list[Term]:
    parts = dict.fromkeys(part for side in sides for part in side.subterms() if part.sort is not Sort.FAMILY)
    return sorted(parts, key=lambda part: -part.size)


class Finder:
    def __init__(self, goal: Goal, offer: Offer) -> None:
        self.offer, self.lemma, self.goal = offer, offer.lemma, with_quantities(goal, offer.lemma)
        taken = self.goal.variables | variables_of(part for term in self.terms for part in term.subterms(bound=True))
        self.indices = [var(fresh_name(f"k_{number}", taken)) for number in range(1, MOST_RANK + 1)]
        self.matcher = Matcher(self.goal, self.lemma, self.indices)
        self.landmarks = _landmarks(self.lemma.statement.sides)

    @cached_property
    def terms(self) -> list[Term]:
        relations = (self.goal.conclusion, *self.goal.premises)
        return [*(side for relation in relations for side in relation.sides), *self.goal.assumptions]

    @cached_property
    def targets(self) -> list[Term]:
        """The conclusion's parts, then those of what was derived, latest first, then those of the hypotheses."""
        relations = (self.goal.conclusion, *self.goal.known[::-1], *self.goal.hypotheses)
        return list(dict.fromkeys(part for relation in relations for part in _parts(relation.sides)))

    @cached_property
    def facts(self) -> list[Term]:
        stated = (*(relation.term for relation in self.goal.premises), *self.goal.assumptions)
        return [link for condition in stated for link in _single_links(condition)]

    def instances(self) -> list[Instance]:
        hinted = self.offer.hinted(self.indices)
        allowed = self.goal.variables | variables_of(self.indices)
        if not variables_of(hinted.values()) <= allowed or self.lemma.own_names & self.goal.variables:
            return []
        found: dict[tuple[Term, ...], Instance] = {}
        starts = itertools.chain(itertools.islice(self._starts(hinted), MOST_STARTS), [hinted])
        for start in starts:
            with suppress(*DEAD_ENDS):
                for values in itertools.islice(self._completions(start), MOST_WAYS):
                    instance = self._instance(values)
                    found.setdefault(tuple(canonical(link.term) for link in instance.links), instance)
        premises = {canonical(relation.term) for relation in self.goal.premises}
        new = [instance for key, instance in found.items() if not premises.issuperset(key)]
        return sorted(new, key=lambda instance: -instance.fit)

    def _starts(self, values: Values) -> Iterator[Values]:
        """The values at which a side of the lemma, or one of its landmarks, is a part of the goal."""
        sides = self.lemma.statement.sides
        if len(sides) == 2:
            yield from self._found(self.lemma.statement.links[0].term, [self.goal.conclusion.term], values)
        smaller = [part for part in _parts(sides) if part.args and part.variables] if not self.landmarks else []
        patterns = dict.fromkeys((*sorted(self.landmarks, key=lambda part: -part.size), *sides, *smaller))
        for pattern in (pattern for pattern in patterns if pattern.args and self.matcher.open_names(pattern, values)):
            yield from self._found(pattern, [term for term in self.targets if term.op == pattern.op], values)

    def _found(self, pattern: Term, terms: list[Term], values: Values) -> Iterator[Values]:
        for term in terms:
            with suppress(*DEAD_ENDS):
                yield from itertools.islice(self.matcher.matches(pattern, term, values, {}), 2)

    def _completions(self, values: Values) -> Iterator[Values]:
        """Names that are still open get their terms from other landmarks, from the conditions, or else keep their names."""
        open_names = self.lemma.names.keys() - values.keys()
        if not open_names:
            yield values
            return
        kept = {key: own for key in sorted(open_names) if (own := self._own(self.lemma.names[key])) is not None}
        if len(kept) == len(open_names):
            yield values | kept
        for wider in self._extensions(values):
            yield from self._completions(wider)

    def _extensions(self, values: Values) -> Iterator[Values]:
        conditions = [link for condition in self.lemma.conditions for link in _single_links(condition)]
        for link in (link for condition in conditions for link in relations_of(condition) or () if link.op == "=="):
            for name, formula in (link.sides, link.sides[::-1]):
                if name.op == "var" and name.name not in values and not self.matcher.open_names(formula, values):
                    yield values | {name.name: self.matcher.put(formula, values)}
                    return
        sources = [(pattern, self.targets) for pattern in self.landmarks]
        sources += [(pattern, self.facts) for pattern in sorted(conditions, key=lambda part: -part.size)]
        for pattern, terms in sources:
            if self.matcher.open_names(pattern, values) and pattern.op not in ("independent", "rademacher"):
                suited = [term for term in terms if term.op == pattern.op or pattern.sort is Sort.TRUTH]
                if found := list(itertools.islice(self._found(pattern, suited, values), MOST_WAYS)):
                    yield from found
                    return

    def _own(self, name: Term) -> Term | None:
        """The goal's name of the same spelling and kind, as a value."""
        kinds = dict(self.goal.scope)
        ours = symbol(name.name, kinds[name.name]) if name.name in kinds else var(name.name)
        is_size = ours.kind.fixed and not ours.kind.rank and ours.sort is name.sort and ours is not outcome_count(self.goal.scope)
        if name.name not in self.goal.variables or (ours is not name and not is_size):
            return None
        return apply("entry", ours, *self.indices[: name.kind.rank]) if name.kind.rank else ours

    def _instance(self, values: Values) -> Instance:
        statement = self.lemma.statement
        sides = tuple(self.matcher.put(side, values) for side in statement.sides)
        marks = [self.matcher.put(mark, values) for mark in self.landmarks] or list(sides)
        near = _parts(self.goal.conclusion.sides)
        fit = sum(1 if self._is_among(mark, near) else 0.8 if self._is_among(mark, self.targets) else 0 for mark in marks)
        is_goal = any(self.matcher.alike(link.gap, self.goal.conclusion.gap) for link in Claim(sides, statement.ops).links)
        links = Claim(sides, statement.ops).links
        plain = (self.matcher.put(each.term, values) for each in statement.domain.conditions if each.term.scope == NO_SCOPE)
        guards = tuple(link for term in plain if term.variables <= self.goal.variables for link in relations_of(term) or ())
        ordered = tuple(sorted(values.items()))
        return Instance(self.offer, ordered, tuple(self.indices), links, fit / len(marks) + is_goal, guards)

    def _is_among(self, mark: Term, terms: list[Term]) -> bool:
        return any(term.op == mark.op and self.matcher.alike(mark, term) for term in terms)


def instances_of(goal: Goal, offer: Offer) -> list[Instance]:
    with suppress(*DEAD_ENDS):
        return Finder(goal, offer).instances()
    return []
