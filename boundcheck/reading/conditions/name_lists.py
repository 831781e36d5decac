"""Commas that share a condition along a list of names, as in `x, y > 0` and `0 < x, y < 1`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...terms import InputError
from ..drafts import draft
from ..formulas.ellipses import run_between
from ..formulas.guessed_values import rough_value
from ..formulas.names import Context
from ..formulas.written import Item, Piece
from ..scanning.tokens import Source, Token

RISING, FALLING = ("<", "<="), (">", ">=")
_LISTING = (",", "and")


def is_name(piece: Piece | None) -> bool:
    return piece is not None and piece.form == "name" and piece.first.type == "NAME"


def is_closed(piece: Piece, context: Context) -> bool:
    return piece.term is not None and context.is_closed(piece.term)


def not_a_condition(item: Item, source: Source) -> InputError:
    hint = {"&": " For a minimum, write min(a, b).", "or": " For a maximum, write max(a, b)."}.get(item.after, "")
    return source.unreadable(item, "this is not a condition", f"Write a relation such as x > 0, or `n integer`.{hint}")


def unshared(items: list[Item], source: Source, context: Context) -> Iterator[Item]:
    """The items, with a condition of its own for each name that shared one."""
    items, index = _with_runs(with_counting_as_sets(items), source, context), 0
    while index < len(items):
        start = _after_names(items, index + 1) if is_name(items[index].alone) else index
        if start == index:
            shared, index = _shared_forward(items, index, source, context)
            yield from shared
        elif _takes_names(items, start):
            for name in items[index : start + 1]:
                yield replace(items[start], sides=[name.sides[0], *items[start].sides[1:]])
            index = start + 1
        elif items[index].after == "for":  # "for all x"
            yield from (replace(name, kinds=[Token("KIND", "real", name.start, name.end)]) for name in items[index:start])
            index = start
        else:
            raise not_a_condition(items[start - 1], source)


def _with_runs(items: list[Item], source: Source, context: Context) -> list[Item]:
    """`x_1, ..., x_n` becomes one name, whose term is a draft "run" that holds the general entry and its range."""
    result: list[Item] = []
    for place, item in enumerate(items):
        dots = result[-1].alone if result and place > 1 else None
        if not (dots and dots.form == "dots" and is_name(item.sides[0]) and is_name(result[-2].sides[-1]) and item.sides[0].term):
            result.append(item)
            continue
        result.pop()
        start = len(result) - 1
        while (
            start
            and result[start].alone
            and is_name(result[start - 1].sides[-1])
            and result[start - 1].sides[-1].first.value == item.sides[0].first.value
        ):
            start -= 1
        written = [each.sides[-1].term for each in result[start:] if each.sides[-1].term]
        run = run_between(written, item.sides[0].term, dots, source, context)
        opening = result[-run.written]
        name = replace(item.sides[0], term=draft("run", run.folded("sum")))
        joined = replace(item, sides=[*opening.sides[:-1], name, *item.sides[1:]], relations=opening.relations + item.relations)
        result[-run.written :] = [replace(joined, separator=opening.separator, start=opening.start)]
    return result


def _after_names(items: list[Item], index: int) -> int:
    while index < len(items) and items[index].after in _LISTING and is_name(items[index].alone):
        index += 1
    return index


def _takes_names(items: list[Item], index: int) -> bool:
    """Whether the item there can end a list of names."""
    return index < len(items) and items[index].after in _LISTING and is_name(items[index].sides[0]) and not items[index].continues


def _shared_forward(items: list[Item], index: int, source: Source, context: Context) -> tuple[list[Item], int]:
    """The item, shared with the names after it where it can be, and the place of the next."""
    item = items[index]
    if item.continues or not is_name(item.sides[-1]):
        return [item], index + 1
    end = _after_names(items, index + 1)
    names = [item.sides[-1], *(other.sides[0] for other in items[index + 1 : end])]
    if not _takes_names(items, end):
        return [replace(item, sides=[*item.sides[:-1], name]) for name in names], end
    closing = items[end]
    names.append(closing.sides[0])
    if not item.relations:  # "integers m, n >= 1"
        if item.kinds and item.kinds[0].start < item.sides[0].start:
            return [
                replace(closing, sides=[name, *closing.sides[1:]], kinds=item.kinds + closing.kinds) for name in names
            ], end + 1
        return [item], index + 1
    opens = len(item.relations) == 1 and len({name.term for name in names}) == len(names)
    if opens and _encloses(item, closing, names, context):
        context.notes.append(f"{source.quote(item, closing)} bounds each of its names on both sides")
        whole = replace(closing, relations=item.relations + closing.relations, kinds=item.kinds + closing.kinds)
        return [replace(whole, sides=[item.sides[0], name, *closing.sides[1:]]) for name in names], end + 1
    if opens and len(names) > 2 and is_closed(item.sides[0], context):
        cause = "this name may share the condition before it or the one after"
        raise source.ambiguous(items[index + 1], cause, ("a semicolon after it", "one before it"))
    return [item], index + 1


def _encloses(opening: Item, closing: Item, names: list[Piece], context: Context) -> bool:
    """Whether they are the two ends of `0 < x, y < 1`."""
    ops = {relation.value for relation in opening.relations + closing.relations}
    if not closing.relations or not (ops <= set(RISING) or ops <= set(FALLING)):
        return False
    enclosed = {name.first.value for name in names}
    is_apart = all(side.term is not None and not side.term.variables & enclosed for side in closing.sides[1:])
    low, high = opening.sides[0], closing.sides[1]
    if low.term and high.term and is_closed(low, context) and is_closed(high, context):
        width = rough_value(high.term) - rough_value(low.term)
        if (width if ops <= set(RISING) else -width) <= 0:
            return False
    return is_apart and (is_closed(opening.sides[0], context) or len(names) > 2)


def with_counting_as_sets(items: list[Item]) -> list[Item]:
    """`k = 1, 2, ..., n` becomes `k in {1, 2, ..., n}`."""
    result: list[Item] = []
    index = 0
    while index < len(items):
        item, index = items[index], index + 1
        ahead = items[index : index + 4]
        dots = next((place for place, other in enumerate(ahead) if other.sides[0].form == "dots"), None)
        is_equation = [relation.value for relation in item.relations] == ["=="] and not item.continues
        if is_equation and dots is not None and all(other.alone for other in ahead[: dots + 1]):
            end = index + dots + 1
            end += end < len(items) and items[end].after == "," and items[end].alone is not None
            first = item.sides[1]
            listed = [Item([first], [], [], first.start, first.end), *items[index:end]]
            collection = Piece(None, "list", first.start, listed[-1].end, first.first, items=listed, brackets="{}")
            item, index = (
                replace(item, sides=[item.sides[0], collection], relations=[replace(item.relations[0], value="in")]),
                end,
            )
        result.append(item)
    return result
