"""A structured witness as a person would write it: numbers in a line; sequences, laws and functions in small tables."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any

from ..terms import Claim, Kind, Sort
from .rendering import jsonable

_MOST_COLUMNS, _MOST_ROWS, _WIDEST_TABLE = 12, 14, 110
Table = list[list[str]]


def numbers_text(claim: Claim, point: Mapping[str, Any]) -> str:
    """The plain numbers, vectors and matrices, on one line. The dimension is left out where a vector shows it."""
    kinds = dict(claim.domain.scope)
    shows_dim = any(part.name == "dim" for side in claim.sides for part in side.subterms(bound=True))
    singles = {name: value for name, value in jsonable(point).items() if _is_single(name, kinds.get(name), value)}
    return ", ".join(
        f"{name} = {_text(value)}" for name, value in singles.items() if name != "dim" or shows_dim or name not in kinds
    )


def _is_single(name: str, kind: Kind | None, value: Any) -> bool:
    return isinstance(value, str) if kind is None else not (kind.rank or kind.random or kind.sort is Sort.FUNCTION)


def place_text(claim: Claim, point: Mapping[str, Any]) -> str:
    """`At n = 2` with any tables, and then the blank or the line break before the rest of the sentence."""
    numbers = numbers_text(claim, point)
    lines = [f"  {line}" for table in _tables(dict(claim.domain.scope), jsonable(point)) for line in _aligned(table)]
    if not lines:
        return f"At {numbers} " if numbers else ""
    return "\n".join([f"At {numbers} and" if numbers else "At", *lines, ""])


def _text(value: Any) -> str:
    if not isinstance(value, list):
        return str(value)
    if isinstance(value[0], list):
        return f"[{', '.join('[' + _text(row)[1:-1] + ']' for row in value)}]"
    runs = [(entry, len(list(run))) for entry, run in groupby(value)]
    return f"({', '.join(f'{entry} {count} times' if count > 5 else ', '.join([entry] * count) for entry, count in runs)})"


def _tables(kinds: Mapping[str, Kind], point: Mapping[str, Any]) -> Iterator[Table]:
    sequences: dict[str, dict[int, str]] = {}
    laws, functions = [], []
    for name, kind in sorted(kinds.items()):
        if name not in point or kind.fixed:
            continue
        for index, value in (point[name] if kind.rank else {"": point[name]}).items():
            label = f"{name}[{index.replace(',', ', ')}]" if index else name
            if kind.sort is Sort.FUNCTION:
                functions.append(_function_table(label, value["points"]))
            elif kind.random:
                laws.append([label, *map(_text, value)])
            elif index:
                *outer, last = index.split(",")
                sequences.setdefault(f"{name}[{', '.join([*outer, 'i'])}]", {})[int(last)] = _text(value)
    if sequences:
        yield _sequence_table(sequences)
    if laws:
        yield [["probability", *point["P"]], *laws]
    yield from filter(None, functions)


def _sequence_table(rows: Mapping[str, Mapping[int, str]]) -> Table:
    """A long run of equal columns is written once."""
    indices = sorted({index for row in rows.values() for index in row})
    columns = [["i", *rows]]
    for (_, cells), run in groupby(
        enumerate(indices), lambda pair: (pair[1] - pair[0], [r.get(pair[1], "") for r in rows.values()])
    ):
        alike = [str(index) for _, index in run]
        columns += [[f"{alike[0]} to {alike[-1]}", *cells]] if len(alike) > 4 else [[index, *cells] for index in alike]
    return [list(row) for row in zip(*columns, strict=True)]


def _function_table(name: str, points: list[list[Any]]) -> Table:
    labels = ["x", f"{name}(x)", f"grad({name}, x)"]
    return [[label, *map(_text, column)] for label, column in zip(labels, zip(*points, strict=True), strict=False)]


def _aligned(table: Table) -> Iterator[str]:
    """A table that is too wide is turned. What is then too long is cut; `witness` has it all."""
    if len(table[0]) > _MOST_COLUMNS or sum(max(map(len, column)) + 2 for column in zip(*table, strict=True)) > _WIDEST_TABLE:
        table = [list(column) for column in zip(*table, strict=True)]
    if len(table) > _MOST_ROWS:
        table = [*table[: _MOST_ROWS - 3], ["..."] * len(table[0]), *table[-2:]]
    if len(table[0]) > _MOST_COLUMNS:
        table = [[*row[: _MOST_COLUMNS - 3], "...", *row[-2:]] for row in table]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
