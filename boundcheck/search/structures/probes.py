"""A goal's small instances in floats, on which an idea is tried before a proof is spent on it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ...kernel.goal import Goal
from ...numerics import effort
from ...terms import Declined, Domain, Relation, Term, variables_of
from ..instances import Batch, instances
from ..instances.float_operations import OPERATIONS
from ..instances.tracked import Array, floats

SHAPES, ROWS, MOST_VIEWS, NOISE = 8, 64, 18, 1e-7
LARGEST_EXPONENT, CANCELLING, ROUGH, RARE = 150, 1e-9, 1e-5, 0.03
_INDICES = (1, 2, 3, 0, 4, 5, 8, -1)


class _View(NamedTuple):
    """The rows of a batch that meet a goal's conditions when its new integers have these values."""

    batch: Batch
    at: Mapping[str, int]
    rows: Array


class Probe:
    """With no instance it has no opinion, and allows everything."""

    def __init__(self, views: list[_View]) -> None:
        self.views = views
        self.size = sum(int(view.rows.sum()) for view in views)
        self._values: dict[Term, Array] = {}
        #: The instances at which some exponential has left the range of floats.
        self._is_wild = np.zeros(self.size, bool)

    def values(self, term: Term, instead: Mapping[Term, Array] | None = None) -> Array:
        """One value for each instance, and nan for none. `instead` gives other values for some parts."""
        with np.errstate(all="ignore"):
            return self._value(term, dict(instead)) if instead else self._value(term, self._values)

    def _value(self, term: Term, known: dict[Term, Array]) -> Array:
        if term not in known:
            if term.op in OPERATIONS and all(argument.sort is term.sort for argument in term.args) and term.sort == "number":
                known[term] = OPERATIONS[term.op](*(self._value(argument, known) for argument in term.args))
                if term.op == "exp":
                    is_wild = abs(known[term.args[0]]) > LARGEST_EXPONENT
                    known[term], self._is_wild = np.where(is_wild, np.nan, known[term]), self._is_wild | is_wild
            elif term.op == "num":
                known[term] = np.full(self.size, float(term.value))
            else:
                known[term] = self._values[term] if term in self._values else self._values.setdefault(term, self._atom(term))
        return known[term]

    def _atom(self, term: Term) -> Array:
        effort.current.get().spent += len(self.views) * term.size / 600
        return np.concatenate([np.zeros(0), *(_at(view, term)[view.rows] for view in self.views)])

    def fails(self, relation: Relation, instead: Mapping[Term, Array] | None = None) -> Array:
        """Where it is clearly false."""
        left, right = self.values(relation.left, instead), self.values(relation.right, instead)
        found = is_false(left, relation.op, right)
        if found.any() and not instead:
            with np.errstate(all="ignore"):
                found &= abs(left - right) > CANCELLING * (self._bulk(relation.left) + self._bulk(relation.right))
        return found

    def _bulk(self, term: Term) -> Array:
        """The size that the term would have if nothing in it cancelled."""
        if term.op in ("add", "sub", "neg"):
            return sum(map(self._bulk, term.args))
        if term.op in ("mul", "div"):
            first, second = term.args
            return self._bulk(first) * (self._bulk(second) if term.op == "mul" else 1 / abs(self.values(second)))
        return abs(self.values(term))

    def allows(self, relation: Relation, instead: Mapping[Term, Array] | None = None) -> bool:
        return not self.fails(relation, instead).any()

    def has_values(self, term: Term) -> bool:
        """At a fair share of the instances. The others may be a degenerate case."""
        return bool(3 * np.isfinite(self.values(term)).sum() >= self.size)

    def confirms(self, relation: Relation) -> bool:
        """Whether it is allowed, has a value throughout, and never ties if it is strict."""
        gap = self.values(relation.gap)
        gap = gap[~self._is_wild & ~np.concatenate([np.zeros(0, bool), *(view.batch.doubtful[view.rows] for view in self.views)])]
        has_ties = relation.op in ("<", ">", "!=") and (gap == 0).any()
        return self.allows(relation) and not np.isnan(gap).any() and not has_ties

    def loses_values(self, term: Term, before: Term) -> bool:
        """Whether the term has no value at more than a few instances at which the other has one."""
        is_lost = np.isnan(self.values(term)) & ~np.isnan(self.values(before))
        return bool((is_lost & ~self._is_wild).mean() >= 0.03)

    def direction(self, relation: Relation, part: Term) -> int:
        """1 if the relation's gap seems to rise with the part, -1 if to fall, and 0 if neither."""
        gap, value = self.values(relation.gap), self.values(part)
        moved = self.values(relation.gap, {part: value + 1e-3 * abs(value) + 1e-6})
        rises, falls = is_false(moved, "<=", gap).any(), is_false(moved, ">=", gap).any()
        return int(rises) - int(falls)


def is_false(left: Array, op: str, right: Array) -> Array:
    with np.errstate(all="ignore"):
        gap = left - right if op[0] == ">" else right - left
        noise = NOISE * (abs(left) + abs(right)) + 1e-9
        return abs(gap) > noise if op == "==" else np.zeros(len(gap), bool) if op == "!=" else gap < -noise


def _at(view: _View, term: Term) -> Array:
    view.batch.error = np.zeros(view.batch.size)
    try:
        with np.errstate(all="ignore"):
            values = floats(view.batch.value(term, view.at))[:, 0]
    except Declined:
        values = np.full(1, np.nan)
    view.batch.take_steps()
    # A rough integral is no ground for dropping an idea.
    return np.where(view.batch.doubtful | (view.batch.error > ROUGH * abs(values)), np.nan, values)


def _meeting(view: _View, conditions: list[Relation | Term]) -> _View:
    rows = view.rows
    for condition in conditions:
        if not rows.any():
            break
        if isinstance(condition, Relation) and condition.op == "==":
            left, right = _at(view, condition.left), _at(view, condition.right)
            rows = rows & (abs(left - right) <= 1e-12 * (abs(left) + abs(right)))
        else:
            rows = rows & (_at(view, condition.term if isinstance(condition, Relation) else condition) == 1)
    return view._replace(rows=rows)


class _Source(NamedTuple):
    goal: Goal
    views: list[_View]


def draw_for(goal: Goal, *terms: Term) -> None:
    """Draw instances of the goal's domain, from which those of the goals below it are picked."""
    memory = effort.current.get().memory
    sources: dict[Domain, _Source] = memory.setdefault(_Source, {})
    domain = Domain(goal.hypotheses, goal.integers, goal.assumptions, goal.scope)
    if domain not in sources:
        effort.spend(20)
        batches = instances(domain, [*goal.conclusion.sides, *terms], shapes=SHAPES, size=ROWS)
        # With one outcome nothing is random, and one such batch is enough.
        varied = [batch for batch in batches[1:] if batch.layout.shape.support > 1]
        kept = map(_tamed, [*batches[:1], *varied] if varied else batches)
        views = [_View(batch, batch.layout.sizes, np.ones(batch.size, bool)) for batch in kept]
        sources[domain] = _Source(goal, _without_accidents(views, goal.conclusion))


def _without_accidents(views: list[_View], conclusion: Relation) -> list[_View]:
    """A rare failure is the refuter's to confirm. Here it is taken for rounding, as near a singular matrix."""
    fails = [Probe([view]).fails(conclusion) for view in views]
    if sum(each.sum() for each in fails) > RARE * sum(map(len, fails)):
        return views
    return [view._replace(rows=~each) for view, each in zip(views, fails, strict=True)]


def _tamed(batch: Batch) -> Batch:
    """Without the rows that hold very large or very small numbers, at which rounding would cast out true ideas."""
    sizes = np.hstack([np.ones((batch.size, 1)), *(abs(cell).reshape(batch.size, -1) for cell in batch.cells.values())])
    is_tame = ((sizes <= 24) & ((sizes == 0) | (sizes >= 1e-3))).all(1)
    return batch.rows(is_tame) if is_tame.sum() >= 4 else batch


def _extended(views: list[_View], names: list[str], conditions: list[Relation | Term]) -> Iterator[_View]:
    """Each condition is tested as soon as its names have values."""
    ready = [condition for condition in conditions if condition.variables.isdisjoint(names)]
    kept = [view for view in (_meeting(view, ready) for view in views) if view.rows.any()]
    if not names:
        return iter(kept)
    wider = [view._replace(at={**view.at, names[0]: index}) for view in kept for index in _INDICES]
    return _extended(wider, names[1:], [condition for condition in conditions if condition not in ready])


def probe_of(goal: Goal) -> Probe:
    names = variables_of((goal.conclusion, *goal.hypotheses)) | {name for name, _ in goal.scope}
    memory = effort.current.get().memory
    for source in memory.get(_Source, {}).values():
        if source.views and names <= source.goal.variables | goal.integers:
            # What was derived is true at each instance, and need not be tested.
            sides = tuple(assumption for assumption in goal.assumptions if assumption.op == "or")
            return _picked(source.goal, goal.hypotheses, goal.integers, sides)
    return Probe([])


@effort.remembered
def _picked(origin: Goal, hypotheses: tuple[Relation, ...], integers: frozenset[str], assumptions: tuple[Term, ...]) -> Probe:
    source = next(source for source in effort.current.get().memory[_Source].values() if source.goal is origin)
    new: list[Relation | Term] = [c for c in hypotheses if c not in origin.hypotheses]
    new += [c for c in assumptions if c not in origin.assumptions]
    # An index comes into the hypotheses after those on which its range depends.
    names = [name for condition in hypotheses for name in sorted(condition.variables & integers - origin.variables)]
    views = list(_extended(source.views, list(dict.fromkeys([*names, *sorted(integers - origin.variables)])), new))
    effort.spend(len(views) * len(new) / 40)
    return Probe(views[:: -(-len(views) // MOST_VIEWS) or 1])


def is_plausible(goal: Goal) -> bool:
    return probe_of(goal).allows(goal.conclusion)
