"""The iterates of a goal's recurrences, and the terms in them from which a potential may be made."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

from ...kernel.evident.forms import make
from ...kernel.goal import Goal
from ...terms import ONE, OO, Sort, Term, apply
from ..proving.plan import Node
from ..structures.assumption_instances import Instance, granted, index_context, instance_at, instantiated, wanted_instances
from .linearising import has_structure


def _entries(term: Term) -> list[Term]:
    return [part for part in term.subterms(bound=True) if part.op == "entry"]


def recurrences(goal: Goal) -> list[Term]:
    """The assumptions about a range that read one sequence at two indices."""

    def is_recurrence(assumption: Term) -> bool:
        families = [entry.args[0] for entry in _entries(assumption.body) if assumption.index.name in entry.variables]
        return len(set(families)) < len(families)

    return [a for a in goal.assumptions if a.op == "all" and has_structure(a) and a.body.op != "all" and is_recurrence(a)]


def _range(goal: Goal, binder: Term) -> tuple[object, ...]:
    return tuple(map(goal.context.form, binder.ends))


def _sums(terms: Iterable[Term]) -> list[Term]:
    parts = dict.fromkeys(part for term in terms for part in term.subterms())
    return [part for part in parts if part.op in ("sum", "total") and part.last is not OO]


def sums_over(goal: Goal, binder: Term) -> list[Term]:
    """Those of the goal that have the binder's range."""
    found = _sums(relation.gap for relation in (goal.conclusion, *goal.premises))
    return [each for each in found if _range(goal, each) == _range(goal, binder)]


def ranges_of(goal: Goal) -> list[Term]:
    """A binder for each range that is worth adding up over: first those of the conclusion."""
    found: dict[object, Term] = {}
    stated, derived = (
        list(filter(has_structure, _sums(r.gap for r in each))) for each in ((goal.conclusion, *goal.hypotheses), goal.known)
    )
    for binder in (*stated, *recurrences(goal), *derived):
        found.setdefault(_range(goal, binder), binder)
    return list(found.values())


def steps_at(goal: Goal, index: Term) -> list[Instance]:
    """One instance of each recurrence, at the index or next to it."""
    context, nearby = index_context(goal), (index, index - 1, index + 1)
    options = ([instance_at(context, step, [at]) for at in nearby] for step in recurrences(goal))
    return [instance for each in options for instance in list(filter(None, each))[:1]]


def with_one_step(node: Node, index: Term, terms: Iterable[Term]) -> Node:
    """Go on with one step of each recurrence, and with what is assumed of the entries that it and the terms read."""
    steps, found = recurrences(node.goal), steps_at(node.goal, index)
    node = granted(node, found)
    node = node.then("forget", keep=[a for a in node.goal.assumptions if a not in steps]) if steps else node
    return instantiated(node, *terms, *(instance.condition for instance in found))


def with_bounds(node: Node, terms: Iterable[Term]) -> Node:
    """Go on with what the assumptions other than the recurrences say of the entries in these terms."""
    steps = recurrences(node.goal)
    return granted(node, [found for found in wanted_instances(node.goal, terms) if found.assumption not in steps])


def iterates(goal: Goal, index: Term) -> list[Term]:
    """The entries whose successors the premises about vectors and functions read too."""

    def normal(entry: Term) -> Term:
        return apply("entry", entry.args[0], *(goal.context.form(each).term for each in entry.args[1:]))

    entries = (entry for premise in goal.premises if has_structure(premise.gap) for entry in _entries(premise.gap))
    read = dict.fromkeys(normal(entry) for entry in entries if index.name in entry.variables and entry.sort is not Sort.FUNCTION)
    return [entry for entry in read if normal(entry.subs({index.name: index + 1})) in read]


def quadratics(goal: Goal, index: Term, states: list[Term], terms: list[Term]) -> Iterator[Term]:
    """Values, distances and products of the iterates. Those that read best come first."""
    parts = list(dict.fromkeys(part for term in (*terms, *(p.gap for p in goal.premises)) for part in term.subterms()))
    fixed = [part for part in parts if part.op == "symbol" and part.sort is Sort.VECTOR]
    applied = (part.args[:2] for part in parts if part.op in ("value", "grad"))
    functions = dict.fromkeys((f, point.sort) for f, point in applied if index.name not in f.variables)
    for x in states:
        yield from (apply("value", f, x) for f, sort in functions if sort is x.sort)
        if x.sort is Sort.REAL:
            yield from (x**2, x)
        elif x.sort is Sort.VECTOR:
            yield from (apply("norm", x - u) ** 2 for u in fixed)
            yield apply("norm", x) ** 2
            yield from (apply("inner", x, u) for u in fixed)
    yield from (apply("inner", x, y) for x, y in itertools.combinations(states, 2) if x.sort is y.sort is Sort.VECTOR)


def growths_of_steps(goal: Goal, index: Term) -> list[Term]:
    """For each step size that changes with the index, its reciprocal."""
    parts = dict.fromkeys(part for step in goal.known if index.name in step.variables for part in step.gap.subterms())
    sizes = [part.args[0] if part.op == "scale" else 1 / part.args[1] for part in parts if part.op in ("scale", "shrink")]
    sizes += [premise.right for premise in goal.known if premise.op == "==" and premise.left in sizes]
    forms = [goal.context.form(1 / size) for size in sizes if not has_structure(size)]
    moving = (make(1, {b: e for b, e in form.powers.items() if index.name in b.term.variables}).term for form in forms)
    return [growth for growth in dict.fromkeys(moving) if growth is not ONE]


def margins(goal: Goal, states: list[Term]) -> list[Term]:
    """For each bound on an iterate's distance, by how much the squares differ."""
    bounds = (premise if premise.op[0] == "<" else premise.mirrored() for premise in goal.known)
    own = (r for r in bounds if r.op[0] == "<" and not has_structure(r.right) and set(_entries(r.left)) & set(states))
    return [r.right**2 - r.left**2 if r.left.op == "norm" else r.gap for r in own if len(_entries(r.gap)) == 1]
