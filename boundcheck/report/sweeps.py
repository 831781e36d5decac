"""A bound over a grid of parameters."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from itertools import islice, product
from typing import Any

from ..entries.bound import Bound
from ..entries.runs.portable import Portable
from ..targets.naming import find_bound
from ..terms import InputError
from ..workers.executors import run_all
from .sweep_rows import SweepRows

MAX_ROWS = 100_000


class Sweep(SweepRows):
    """A table of a bound's values, with `.rows`, `.to_csv()` and `.to_dict()`."""

    def __repr__(self) -> str:
        from .terminal.listings import sweep_text

        return sweep_text(self, width=120, colour=False)


def sweep(
    bound: Bound | str, grid: Mapping[str, Any], *, digits: int = 15, data: Any = None, executor: Executor | None = None
) -> Sweep:
    """The bound at every combination of the values in `grid`, each a number or a list of numbers.

    The values are correctly rounded to `digits`, on any `concurrent.futures` executor. `data` supplies the parameters
    that can be measured on it.

    >>> print(sweep("operators.regret_upper", {"c": 1, "T": [100, 1000], "p": 3}, digits=6).to_csv())
    c,T,p,value
    1,100,3,129.266
    1,1000,3,600
    """
    return run_sweep(find_bound(bound), grid, digits, data, executor=executor)


def run_sweep(portable: Portable, grid: Mapping[str, Any], digits: int, data: Any, **running: Any) -> Sweep:
    if not isinstance(grid, Mapping):
        raise InputError(f'the grid maps each parameter to its values, as in {{"T": [10, 100]}}, and is not {grid!r:.60}.')
    axes = {name: _values(name, values) for name, values in grid.items()}
    if (count := math.prod(map(len, axes.values()))) > MAX_ROWS:
        raise InputError(f"this table would have {count} rows, and the limit is {MAX_ROWS}. Give fewer values.")
    points = list(product(*axes.values()))
    rows = run_all(partial(_row, portable, digits, data), [dict(zip(axes, point, strict=True)) for point in points], **running)
    return Sweep(portable.bound.name, tuple(map(str, axes)), tuple(tuple(map(str, point)) for point in points), tuple(rows))


def _values(name: str, values: Any) -> list[Any]:
    found = list(islice(values, MAX_ROWS + 1)) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    if not found:
        raise InputError(f"{name} has no values. Give it at least one.")
    return found


def _row(portable: Portable, digits: int, data: Any, point: dict[str, Any]) -> dict[str, Any]:
    evaluation = portable.bound.evaluate(point, data)
    return evaluation.to_dict(digits) | {"limits": list(evaluation.limits)}
