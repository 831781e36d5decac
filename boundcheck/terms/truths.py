"""Conditions as terms of the sort TRUTH, and the way between them and relations."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from .scope import Sort
from .signatures import MEANS, RELATIONS
from .term import Relation, Term, apply


def chain_of(sides: Sequence[Term], ops: Sequence[str]) -> Term:
    """sides[0] ops[0] sides[1] ..., as one condition."""
    links = list(map(apply, ops, sides, sides[1:]))
    return links[0] if len(links) == 1 else apply("chain", *links)


def relations_of(condition: Term) -> list[Relation] | None:
    """The links of a relation or a chain between numbers; None for any other condition."""
    links = condition.args if condition.op == "chain" else (condition,)
    if any(link.op not in RELATIONS for link in links):
        return None
    return [Relation(link.args[0], link.op, link.args[1]) for link in links]


def is_random(term: Term) -> bool:
    """Whether it has a random name outside every mean. Independence and fair signs are said of laws, so they have none."""
    if term.op in (*MEANS, "independent", "rademacher") or not any(kind.random for _, kind in term.scope):
        return False
    return term.op == "symbol" or any(map(is_random, term.args))


def is_plain_relation(relation: Relation) -> bool:
    """Whether it compares two numbers that do not depend on the outcome."""
    return all(side.sort is Sort.REAL and not is_random(side) for side in relation.sides)


def sorted_conditions(conditions: Iterable[Relation | Term]) -> tuple[tuple[Relation, ...], tuple[Term, ...]]:
    """The plain relations, and apart from them the assumptions: all else that a condition can say."""
    relations: list[Relation] = []
    assumptions: list[Term] = []
    for condition in conditions:
        links = [condition] if isinstance(condition, Relation) else relations_of(condition)
        if links and all(map(is_plain_relation, links)):
            relations += links
        else:
            assumptions.append(condition.term if isinstance(condition, Relation) else condition)
    return tuple(relations), tuple(assumptions)
