"""A bound's values on a grid, as rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ..results.rendering import FORMAT
from .export import as_csv


@dataclass(frozen=True, repr=False)
class SweepRows:
    """One row for each combination of the values, the last parameter changing fastest.

    A row is a dict with "parameters", "value" (a decimal string, or None if a parameter is left free), "exact" and "notes".
    """

    name: str
    #: The parameters, in the order given, and each row's values for them as they were given.
    columns: tuple[str, ...]
    labels: tuple[tuple[str, ...], ...]
    rows: tuple[dict[str, Any], ...]

    def cells(self) -> list[list[str]]:
        """The heading and the rows, as text. What was measured on data has its columns too."""
        measured = list(self.rows[0]["measured"])
        body = [
            [*labels, *(row["measured"].get(name, "") for name in measured), row["value"] or row["exact"]]
            for labels, row in zip(self.labels, self.rows, strict=True)
        ]
        return [[*self.columns, *measured, "value"], *body]

    def to_csv(self) -> str:
        return as_csv(self.cells())

    def to_dict(self) -> dict[str, Any]:
        """What `eval --json` prints. A single row's fields stand at the top level as well."""
        return {"format": FORMAT, "name": self.name, **(self.rows[0] if len(self.rows) == 1 else {}), "rows": list(self.rows)}
