"""Results for other programs: JSON and CSV."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..results.rendering import FORMAT, jsonable
from .safe_text import printable

_NUMBER = re.compile(r"[-+]?(oo|\d[\d.]*(e[-+]?\d+)?(/\d+)?)")


def as_json(document: Mapping[str, Any]) -> str:
    """Strict JSON in ASCII, with the format's number first."""
    return json.dumps(jsonable({"format": FORMAT, **document}), indent=2, allow_nan=False)


def as_csv(rows: Iterable[Sequence[object]]) -> str:
    """The rows as CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it.

    >>> print(as_csv([["x", "value"], ["-1/2", "=SUM(A1)"]]))
    x,value
    -1/2,'=SUM(A1)
    """
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([_cell(item) for item in row] for row in rows)
    return out.getvalue().removesuffix("\n")


def _cell(item: object) -> str:
    text = "" if item is None else printable(str(item))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text) else text
