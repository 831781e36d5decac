"""Instances of the assumptions, at the indices that a goal reads."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from ...kernel.evident.context import Context, context_of
from ...kernel.goal import Goal
from ...kernel.opening import WEIGHTS
from ...kernel.records.atoms import is_integer
from ...terms import ZERO, Relation, Term, apply, relations_of, var
from ..proving.plan import Move, Node, tactic

MOST_INSTANCES = 12


class Read(NamedTuple):
    """An entry or a coordinate, with None for each index that a binder around it moves."""

    family: Term
    indices: tuple[Term | None, ...]


class Instance(NamedTuple):
    assumption: Term
    at: tuple[Term, ...]
    #: For each end of each range, the relations by way of which it is evident that the index lies within it.
    ways: tuple[tuple[Relation, ...], ...]
    condition: Term


def reads_of(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[Read]:
    if term.is_scalar:
        return
    if term.op in ("entry", "coordinate"):
        family, *indices = term.args
        if family.op == "entry":
            # The coordinates of a sequence of vectors form one table.
            family, indices = apply("entry", family.args[0], *(ZERO for _ in family.args[1:])), [*family.args[1:], *indices]
        yield Read(family, tuple(None if index.variables & bound else index for index in indices))
    if term.is_binder:
        yield from reads_of(term.body, bound | {term.index.name})
    for argument in term.ends if term.is_binder else term.args:
        yield from reads_of(argument, bound)


def index_context(goal: Goal) -> Context:
    """What is evident of the indices, at a small part of the cost of the goal's own context."""
    sizes = goal.integers | {name for name, kind in goal.scope if kind.fixed and not kind.rank}
    return context_of(tuple(relation for relation in goal.premises if relation.variables <= sizes), goal.integers)


def _quantified(assumption: Term) -> tuple[list[str], Term]:
    names = []
    while assumption.op in ("all", "every"):
        names.append(assumption.index.name)
        assumption = assumption.body
    return names, assumption


def _matches(context: Context, pattern: Read, read: Read, names: list[str]) -> Iterator[tuple[str, Term]]:
    """Values of the quantified names at which an index of the pattern, a name plus an offset, is that of the read."""
    if pattern.family is not read.family or any(
        (a is None) > (b is None) for a, b in zip(pattern.indices, read.indices, strict=True)
    ):
        return
    for general, special in zip(pattern.indices, read.indices, strict=True):
        moving = [name for name in names if general is not None and name in general.variables]
        if general is None or special is None or len(moving) != 1:
            continue
        value = special if general.op == "var" else context.form(special - general + var(moving[0])).term
        if general.op == "var" or moving[0] not in context.form(general - var(moving[0])).term.variables:
            yield moving[0], value


def instance_at(context: Context, assumption: Term, at: Iterable[Term]) -> Instance | None:
    """The instance, if its indices evidently lie in their ranges."""
    at, condition, ranges = tuple(at), assumption, list[Relation]()
    for index in at:
        ranges += [condition.first <= index, index <= condition.last] if condition.op == "all" else []
        condition = condition.at(index)
    ways = [way for relation in ranges if (way := way_to(context, relation)) is not None]
    is_inside = len(ways) == len(ranges) and all(context.shows(is_integer(index)) for index in at)
    return Instance(assumption, at, tuple(ways), condition) if is_inside else None


def way_to(context: Context, relation: Relation) -> tuple[Relation, ...] | None:
    """No step if a <= b is evident. In nested ranges it may be so only by way of a third index."""
    if context.shows(relation):
        return ()
    for name in sorted(context.integers - relation.variables) if len(context.integers) > 3 else ():
        steps = (relation.left <= var(name), var(name) <= relation.right)
        if all(map(context.shows, steps)) and context_of(steps, context.integers).shows(relation):
            return steps
    return None


def _instances(goal: Goal, reads: list[Read]) -> Iterator[Instance]:
    context = index_context(goal)
    for assumption in goal.assumptions:
        names, core = _quantified(assumption)
        values: dict[str, dict[Term, None]] = {name: {} for name in names}
        for pattern, read in itertools.product(dict.fromkeys(reads_of(core)) if names else (), reads):
            for name, value in _matches(context, pattern, read, names):
                values[name][context.form(value).term] = None
        choices = itertools.product(*(values[name] for name in names)) if names else ()
        found = (instance_at(context, assumption, at) for at in choices)
        yield from itertools.islice(filter(None, found), MOST_INSTANCES)


def _settled_reads(context: Context, terms: Iterable[Term]) -> list[Read]:
    reads = (read for term in terms for read in reads_of(term))
    settled = (Read(read.family, tuple(i if i is None else context.form(i).term for i in read.indices)) for read in reads)
    return list(dict.fromkeys(settled))


def wanted_instances(goal: Goal, terms: Iterable[Term]) -> list[Instance]:
    """Those that read what the terms read; and then, of the entries that these bring in, those that bring in no more."""
    context = index_context(goal)
    reads = _settled_reads(context, terms)
    first = list(_instances(goal, reads))
    wider = list(dict.fromkeys(reads + _settled_reads(context, (instance.condition for instance in first))))
    known = set(wider)
    families = {read.family for read in wider}

    def brings_nothing(instance: Instance) -> bool:
        return all(read in known or read.family not in families for read in _settled_reads(context, [instance.condition]))

    second = filter(brings_nothing, _instances(goal, wider)) if len(wider) > len(reads) else ()
    return [instance for instance in dict.fromkeys((*first, *second)) if not _is_granted(goal, instance.condition)]


def _is_granted(goal: Goal, condition: Term) -> bool:
    links = relations_of(condition)
    return all(link in goal.premises for link in links) if links else condition in goal.assumptions


def granted(node: Node, instances: Iterable[Instance]) -> Node:
    """Go on with these instances at hand."""
    for instance in instances:
        *ranges, node = node.apply("instance", assumption=instance.assumption, at=list(instance.at))
        for child, way in zip(ranges, instance.ways, strict=True):
            for step in way:
                proof, child = child.apply("cut", lemma=step)  # noqa: PLW2901
                proof.close("evident")
            child.close("evident")
    return node


def instantiated(node: Node, *terms: Term) -> Node:
    """Go on with what the assumptions say of the entries in these terms."""
    return granted(node, wanted_instances(node.goal, terms))


@tactic(0, looks_for=["all", "every"])
def instances(goal: Goal) -> Iterator[Move]:
    sides = [side for relation in (goal.conclusion, *goal.hypotheses) for side in relation.sides]
    weights = [part for relation in goal.known for part in relation.gap.subterms() if part.args[:1] == (WEIGHTS,)]
    if found := wanted_instances(goal, sides + weights):
        yield Move(0, partial(granted, instances=found))
