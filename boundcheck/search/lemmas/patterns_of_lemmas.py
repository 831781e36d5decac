"""Matching a part of a lemma against a part of a goal. A match only proposes an instance, which the kernel then checks."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import TypeAlias

from ...kernel.goal import Goal
from ...kernel.rules.citing import Cited, put_in, space_of
from ...numerics.effort import spend
from ...terms import ONE, ZERO, Sort, Term, apply, names_in, variables_of, with_indices

#: Terms for some of a lemma's names.
Values: TypeAlias = dict[str, Term]
#: For each index that is bound around a pattern, the goal's index that answers to it.
Bound: TypeAlias = Mapping[Term, Term]
MOST_FACTORS = 5
_ARITHMETIC = ("add", "sub", "mul", "div", "neg")
_COMMUTING = ("add", "mul", "plus", "inner", "min", "max")


def canonical(term: Term) -> Term:
    return with_indices(term, lambda _, depth: f"_{depth}")


def _factors(term: Term) -> list[Term]:
    return [factor for part in term.args for factor in _factors(part)] if term.op == "mul" else [term]


def _product(factors: list[Term]) -> Term:
    return reduce(lambda left, right: left * right, factors) if factors else ONE


class Matcher:
    def __init__(self, goal: Goal, lemma: Cited, indices: list[Term]) -> None:
        self.goal, self.lemma, self.indices = goal, lemma, indices
        self.space = {} if lemma.exists else space_of(goal, lemma)

    def open_names(self, pattern: Term, values: Values, bound: Bound | None = None) -> frozenset[str]:
        return (pattern.variables & self.lemma.names.keys()) - values.keys() - variables_of(bound or ())

    def put(self, pattern: Term, values: Values, bound: Bound | None = None) -> Term:
        inner = {index.name: ours for index, ours in (bound or {}).items()}
        return put_in(pattern, {**values, **self.space, **inner}, self.indices, names_in(self.goal.scope))

    def alike(self, one: Term, other: Term) -> bool:
        if one.sort is not other.sort or one.scope != other.scope:
            return False
        if canonical(one) is canonical(other):
            return True
        return one.sort is Sort.REAL and self.goal.context.form(one) == self.goal.context.form(other)

    def matches(self, pattern: Term, term: Term, values: Values, bound: Bound) -> Iterator[Values]:
        """Each way to extend the values so that the pattern becomes the term."""
        spend(0.01)
        if pattern.sort is not term.sort:
            return
        if not self.open_names(pattern, values, bound):
            if self.alike(self.put(pattern, values, bound), term):
                yield values
        elif not pattern.args:
            if term.variables.isdisjoint(variables_of(bound.values())):
                yield values | {pattern.name: term}
        elif pattern.op == "entry" and pattern.args[0].name in self.open_names(pattern.args[0], values):
            yield from self._entries(pattern, term, values, bound)
        elif pattern.is_binder:
            if term.op == pattern.op:
                for found in self._each(pattern.ends, term.ends, values, bound):
                    yield from self.matches(pattern.body, term.body, found, {**bound, pattern.index: term.index})
        else:
            by_parts = list(itertools.islice(self._by_parts(pattern, term, values, bound), 6))
            yield from by_parts or self._solved(pattern, term, values, bound)

    def _each(self, patterns: tuple[Term, ...], terms: tuple[Term, ...], values: Values, bound: Bound) -> Iterator[Values]:
        if not patterns:
            yield values
            return
        for found in self.matches(patterns[0], terms[0], values, bound):
            yield from self._each(patterns[1:], terms[1:], found, bound)

    def _entries(self, pattern: Term, term: Term, values: Values, bound: Bound) -> Iterator[Values]:
        """At bound indices a sequence may be any term in them. Elsewhere it can only be one of the goal's sequences."""
        family, *where = pattern.args
        own = self.indices[: len(where)]
        if all(index in bound for index in where) and len(set(where)) == len(where):
            value = term.subs({bound[index].name: new for index, new in zip(where, own, strict=True)})
            if value.variables.isdisjoint(variables_of(bound.values())):
                yield values | {family.name: value}
        elif term.op == "entry" and len(term.args) == len(pattern.args):
            renaming = values | {family.name: apply("entry", term.args[0], *own)}
            yield from self._each(tuple(where), term.args[1:], renaming, bound)

    def _by_parts(self, pattern: Term, term: Term, values: Values, bound: Bound) -> Iterator[Values]:
        if pattern.op == term.op and len(pattern.args) == len(term.args):
            yield from self._each(pattern.args, term.args, values, bound)
            if pattern.op in _COMMUTING:
                yield from self._each(pattern.args, term.args[::-1], values, bound)
        mirrored = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}.get(pattern.op)
        if mirrored == term.op:
            yield from self._each(pattern.args, term.args[::-1], values, bound)
        factors = _factors(term)
        if pattern.op == "mul" and len(factors) <= MOST_FACTORS and (len(factors) > 2 or (len(factors) == 1 and bound)):
            for sides in itertools.product((True, False), repeat=len(factors)):
                left = [factor for factor, is_left in zip(factors, sides, strict=True) if is_left]
                right = [factor for factor, is_left in zip(factors, sides, strict=True) if not is_left]
                yield from self._each(pattern.args, (_product(left), _product(right)), values, bound)
        if pattern.op == "mul" and term.op == "div":
            yield from self._each(pattern.args, (term.args[0], 1 / term.args[1]), values, bound)

    def _solved(self, pattern: Term, term: Term, values: Values, bound: Bound) -> Iterator[Values]:
        """Undo an operation of which only one argument is still open, so that 1 + x matches 1 - u, and 2*t matches eps."""
        if pattern.op not in _ARITHMETIC:
            return
        is_open = [bool(self.open_names(argument, values, bound)) for argument in pattern.args]
        if sum(is_open) != 1:
            return
        position = is_open.index(True)
        other = ZERO if pattern.op == "neg" else self.put(pattern.args[1 - position], values, bound)
        undone = {
            "add": lambda: term - other,
            "sub": lambda: other - term if position else term + other,
            "mul": lambda: term / other,
            "div": lambda: other / term if position else term * other,
            "neg": lambda: -term,
        }[pattern.op]()
        tidy = self.goal.context.form(undone).term
        yield from self.matches(pattern.args[position], tidy if tidy.size <= undone.size else undone, values, bound)
