"""Where indices run: the entries that a formula speaks of, and the ends that conditions give to a letter."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ..drafts import OO, ZERO, Draft, Key, draft, shifted, var, with_offset

Ends = tuple[Draft, Draft]


@dataclass(frozen=True)
class Extent:
    """From where to where one index of a sequence runs, or else, with no key, the `letter` of a sum."""

    ends: Ends
    key: Key | None = None
    position: int = 0
    letter: str = ""


def extents(formula: Draft, ranges: dict[str, Ends] | None = None) -> Iterator[Extent]:
    around = ranges or {}

    def at_end(term: Draft, end: int) -> Draft:
        base, offset = with_offset(term)
        return shifted(base.subs({name: ends[end] for name, ends in around.items()}), offset)

    if formula.op == "entry":
        for position, index in enumerate(formula.args):
            yield Extent((at_end(index, 0), at_end(index, 1)), formula.key, position)
    if not formula.is_binder:
        for argument in formula.args:
            yield from extents(argument, around)
    elif len(formula.bound_parts[2]) == 2:
        body, index, (first, last) = formula.bound_parts
        ends = at_end(first, 0), at_end(last, 1)
        if formula.op not in ("all", "integral") and last is not OO:
            yield Extent(ends, letter=index.name)
        yield from extents(body, around | {index.name: ends})


def hull(ranges: list[Ends], positive: Collection[str]) -> list[Ends]:
    """As few ranges as cover these. Ends are compared if they differ by a number, and the `positive` names are 1 or more."""
    lows, highs = ([with_offset(ends[side]) for ends in ranges] for side in (0, 1))
    least = min((offset for base, offset in lows if base is ZERO), default=None)
    widest: dict[Ends, tuple[int, int]] = {}
    for (low, below), (high, above) in zip(lows, highs, strict=True):
        low, below = (low, below) if least is None else (ZERO, least)
        before = widest.get((low, high), (below, above))
        widest[low, high] = min(before[0], below), max(before[1], above)
    surely_reached = [1 + above for (_, high), (_, above) in widest.items() if high.op == "var" and high.name in positive]
    if (ZERO, ZERO) in widest and any(widest[ZERO, ZERO][1] <= reached for reached in surely_reached):
        del widest[ZERO, ZERO]
    return [(shifted(low, below), shifted(high, above)) for (low, high), (below, above) in widest.items()]


def indexed_by(letter: str, formula: Draft) -> list[tuple[Draft, int]]:
    """Each entry that has the letter in an index, with that index's position."""
    entries = (part for part in formula.parts(lambda part: letter not in part.variables) if part.op == "entry")
    return [(entry, position) for entry in entries for position, index in enumerate(entry.args) if letter in index.variables]


def links(condition: Draft) -> list[Draft]:
    parts = condition.args[:1] if condition.op == "either" else condition.args
    return [link for part in parts for link in links(part)] if condition.op in ("and", "chain", "either") else [condition]


class Bounds(NamedTuple):
    first: Draft | None
    last: Draft | None
    #: What else is asked of the letter.
    guards: list[Draft]


def bounds(letter: str, conditions: Draft) -> Bounds:
    """The least and the greatest whole number that the conditions allow."""
    ends: dict[str, Draft] = {}
    guards = []
    for link in links(conditions):
        if link.op in ("integer", "real") or letter not in link.variables:
            continue
        small, large = link.args[::-1] if link.op in (">", ">=") else link.args if link.op in ("<", "<=") else (ZERO, ZERO)
        side, end = ("last", large) if small is var(letter) else ("first", small) if large is var(letter) else ("", ZERO)
        if not side or letter in end.variables or side in ends:
            guards.append(link)
            continue
        step = 0 if link.op in ("<=", ">=") else 1 if side == "first" else -1
        is_whole = all(part.op in ("var", "num", "add", "sub", "mul") and part.value.denominator == 1 for part in end.parts())
        rounding = "floor" if (side == "last") == (step == 0) else "ceil"
        ends[side] = shifted(end if is_whole else draft(rounding, end), step)
    return Bounds(ends.get("first"), ends.get("last"), guards)


def short_text(end: Draft) -> str:
    """An end, for a note."""
    if end.op in _SIGNS:
        return _SIGNS[end.op].join(map(short_text, end.args))
    return str(end.value) if end.op == "num" else end.name if not end.args else "its end"


_SIGNS = {"add": " + ", "sub": " - "}
