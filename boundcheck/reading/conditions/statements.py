"""Statements: which items of a text are claimed, and which are conditions pasted along with them."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...terms import RATES, RELATIONS
from ..drafts import Draft, conjuncts, together
from ..formulas.names import Context
from ..formulas.written import Item, number_of
from ..scanning.tokens import Source, Token
from .connectives import flattened
from .domains import LOEWNER, conditions_of, define


@dataclass
class Statement:
    """sides[0] relations[0] sides[1] ...; if it starts with a relation, its first side is the last of the statement before."""

    source: Source
    item: Item
    sides: list[Draft] = field(default_factory=list)
    relations: list[Token] = field(default_factory=list)
    conditions: list[Draft] = field(default_factory=list)


def statements_of(items: list[Item], source: Source, context: Context) -> list[Statement]:
    blocks: list[list[Item]] = []
    for item in flattened(items, source):
        if item.after == "row" or not blocks:
            blocks.append([])
        blocks[-1].append(item)
    return [statement for block in blocks for statement in _block(block, source, context)]


def _block(items: list[Item], source: Source, context: Context) -> list[Statement]:
    arrows = [item.separator for item in items[1:] if item.separator and item.after == "then"]
    if len(arrows) > 1:
        raise source.unreadable(arrows[1], "this is a second implication", "Check each on its own.")
    cuts = [index for index, item in enumerate(items) if item.after in ("then", ":")]
    start = cuts[-1] if cuts else len(items) - 1 if items[0].after == "for" else 0
    if items[start].after == "for":
        raise source.unreadable(
            items[start], "no claim follows these conditions", "Put a colon between the conditions and the claim."
        )
    end = next((index for index in range(start + 1, len(items)) if items[index].after == "for"), len(items))
    claim, unmarked = items[start], items[start + 1 : end]
    claimed = [claim, *unmarked]
    only_defines = [relation.value for relation in claim.relations] in ([":="], ["=:"])
    are_conditions = all(item.after not in ("and", "&") for item in unmarked[:1]) and all(
        _is_simple(item, context) for item in unmarked
    )
    are_memberships = all(_declares(item) for item in unmarked if not item.alone)
    if (
        any(not item.alone for item in unmarked)
        and are_conditions
        and (only_defines or are_memberships or not _is_simple(claim, context))
    ):
        claimed, end = [claim], start + 1
        context.notes.append(f"{source.quote(unmarked[0], unmarked[-1])} is taken as a condition")
    conditions = conditions_of(items[:start], source, context, leading=True) + conditions_of(items[end:], source, context)
    statements = [_statement(item, source, context) for item in claimed]
    for statement in statements:
        statement.conditions = conditions + statement.conditions
    return statements


def _declares(item: Item) -> bool:
    return bool(item.kinds) or any(relation.value in ("in", "not in", ":=") for relation in item.relations)


def _is_simple(item: Item, context: Context) -> bool:
    """Whether it looks like a condition: it only places names among themselves and among numbers, or defines one."""
    return _declares(item) or all(
        side.form in ("name", "dots", "condition") or (side.term is not None and context.is_closed(side.term))
        for side in item.sides
    )


def _statement(item: Item, source: Source, context: Context) -> Statement:
    statement = Statement(source, item)
    sides, relations = list(item.sides), list(item.relations)
    if item.alone and item.alone.first.value == "Or":
        remedy = "Claim one of them, and put the opposite of the other among the conditions. For a maximum write max(a, b)."
        raise source.unreadable(item.alone.first, "a claim has no alternatives", remedy)
    if item.kinds and source.derivation and not relations:
        statement.conditions = conditions_of([item], source, context)
        return statement
    if item.kinds:
        raise source.unreadable(item.kinds[0], "this is a condition, not a claim", "Put it among the conditions.")
    if [relation.value for relation in relations] == ["in"] and len(sides) == 2:
        interval = together(conditions_of([item], source, context))
        links = interval.args if interval.op == "chain" else [each for each in conjuncts(interval) if each.op != "real"]
        if not links or any(link.op not in RELATIONS for link in links) or (len(links) > 1 and interval.op != "chain"):
            raise source.unreadable(item, "only membership of an interval can be claimed", "Write inequalities.")
        statement.sides = [links[0].args[0], *(link.args[1] for link in links)]
        statement.relations = [Token("RELATION", link.op, relations[0].start, relations[0].end) for link in links]
        return statement
    if relations and relations[0].value == ":=" and not item.continues:
        statement.conditions.append(define(sides[0], sides[1], source, context))
        sides, relations = sides[1:], relations[1:]
    if relations and relations[-1].value == "=:" and len(sides) > 1:
        statement.conditions.append(define(sides[-1], sides[-2], source, context))
        sides, relations = sides[:-1], relations[:-1]
    for relation in relations:
        if relation.value not in (*RELATIONS, *RATES, *LOEWNER):
            raise source.unreadable(
                relation, "this relation cannot stand here", "Use <, <=, >, >=, ==, != or <~. A definition comes first."
            )
    statement.sides, statement.relations = [number_of(side, source) for side in sides], relations
    return statement
