"""Brackets around conditions, `or`, and relations that are written as calls."""

from __future__ import annotations

from dataclasses import replace

from ..formulas.function_names import IMPLICATIONS, MEMBERSHIP_CALLS, RELATION_CALLS
from ..formulas.written import Item, Piece, arguments_of
from ..scanning.tokens import Source

_OF_EVENTS = {"union": "Or", "within": "And"}


def flattened(items: list[Item], source: Source) -> list[Item]:
    """With brackets around conditions opened, and Eq(a, b) or Element[n, Integers] written with signs."""
    result, pending = [], with_alternatives(items, source)[::-1]
    while pending:
        item = pending.pop()
        piece = item.alone
        name = piece.first.value if piece and piece.form == "structure" else ""
        if piece and (name == "And" or (piece.form == "list" and _holds_conditions(piece))):
            first, *rest = with_alternatives(piece.items, source)
            pending += [*reversed(rest), replace(first, separator=first.separator or item.separator)]
        elif len(signs := {each.value for each in item.relations}) == 1 and signs <= _OF_EVENTS.keys() and _joins_events(item):
            events = [Item([side], [], [], side.start, side.end) for side in item.sides]
            joined = Piece(
                None, "structure", item.start, item.end, replace(item.relations[0], value=_OF_EVENTS[min(signs)]), items=events
            )
            pending.append(Item([joined], [], [], item.start, item.end, item.separator))
        elif piece and name in IMPLICATIONS:
            if sum(each.after == "," for each in piece.items) != 1:
                raise source.unreadable(piece, f"{name} takes 2 arguments", "Check the commas.")
            first, *rest = (
                replace(each, separator=replace(piece.first, value="then")) if each.after == "," else each for each in piece.items
            )
            pending += with_alternatives([replace(first, separator=item.separator), *rest], source)[::-1]
        elif piece and (name in RELATION_CALLS or name in MEMBERSHIP_CALLS):
            sides = arguments_of(piece, source)
            if len(sides) != 2:
                raise source.unreadable(piece, f"{name} takes 2 arguments", "Check the commas.")
            result.append(replace(item, sides=sides, relations=[replace(piece.first, value=RELATION_CALLS.get(name, "in"))]))
        else:
            result.append(item)
    return result


def with_alternatives(items: list[Item], source: Source) -> list[Item]:
    """`a or b` becomes Or(a, b)."""
    result: list[Item] = []
    for place, item in enumerate(items):
        if item.after != "or" or not item.separator:
            result.append(item)
            continue
        if not result:
            raise source.unreadable(item.separator, "nothing comes before this", "Put a condition on each side of it.")
        before = result[-1]
        if before.after in ("and", "&") or any(each.after in ("and", "&") for each in items[place + 1 : place + 2]):
            raise source.ambiguous(
                item.separator, "this may bind tighter than `and` or less tightly", ("brackets", "a comma for `and`")
            )
        is_listed = place > 1 and items[place - 1].after == "or"
        sides = [*(before.sides[0].items if is_listed else [replace(before, separator=None)]), replace(item, separator=None)]
        either = Piece(None, "structure", before.start, item.end, replace(item.separator, value="Or"), items=sides)
        result[-1] = Item([either], [], [], before.start, item.end, before.separator)
    return result


def _joins_events(item: Item) -> bool:
    return not item.kinds and not item.continues and all(side.form == "list" and _holds_conditions(side) for side in item.sides)


def _holds_conditions(piece: Piece) -> bool:
    return any(item.alone is None or item.alone.form in ("list", "structure", "condition") for item in piece.items)
