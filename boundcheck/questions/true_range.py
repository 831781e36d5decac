"""`holds_on`: the true range of a claim in one variable."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..results import Status
from .answer import Answer
from .budget import Allowance, only_variable, posed
from .segments import Segment, proved_pieces, status_of, support_of

_MOST_LISTED = 12


@dataclass(frozen=True, repr=False, kw_only=True)
class TrueRange(Answer):
    """The domain in three SymPy sets: `holds` and `fails` are proved, and `undecided` is the rest."""

    variable: str
    pieces: tuple[Segment, ...]

    @property
    def holds(self) -> Any:
        return self._set("holds")

    @property
    def fails(self) -> Any:
        """Where the claim is false or has no value."""
        return self._set("fails")

    @property
    def undecided(self) -> Any:
        """A narrow interval around each end that has no closed form, and any piece that was not proved."""
        return self._set("undecided")

    def _part(self, part: str) -> list[Segment]:
        if part == "undecided":
            return [piece for piece in self.pieces if not piece.is_proved]
        return self._of("holds") if part == "holds" else self._of("fails", "undefined")

    def _of(self, *kinds: str, is_proved: bool = True) -> list[Segment]:
        return [piece for piece in self.pieces if piece.kind in kinds and piece.is_proved == is_proved]

    def _set(self, part: str) -> Any:
        import sympy

        sets = [piece.as_set(self.variable in self.claim.domain.integers) for piece in self._part(part)]
        return sympy.Union(*sets)

    def _lines(self) -> list[str]:
        if self.status == Status.VACUOUS:
            return ["No point meets the conditions."]
        groups = {
            "It holds for": self._of("holds"),
            "It fails for": self._of("fails"),
            "It is undefined for": self._of("undefined"),
            "Not proved, but it seems to hold for": self._of("holds", is_proved=False),
            "Not proved, but it seems to fail for": self._of("fails", "undefined", is_proved=False),
            "Undecided:": self._of("boundary", "unclear", "outside", is_proved=False),
        }
        return [f"{words} {listed(pieces, self.variable)}." for words, pieces in groups.items() if pieces]

    def _fields(self) -> dict[str, Any]:
        parts = {part: [piece.to_dict() for piece in self._part(part)] for part in ("holds", "fails", "undecided")}
        return {"variable": self.variable, **parts}


def listed(pieces: list[Segment], name: str) -> str:
    more = f"; and {len(pieces) - _MOST_LISTED} more ranges" if len(pieces) > _MOST_LISTED else ""
    return "; ".join(piece.text(name) for piece in pieces[:_MOST_LISTED]) + more


def holds_on(claim: Any, where: Any = "", *, at: Mapping[Any, Any] | None = None, budget: float = 10, seed: int = 0) -> TrueRange:
    """The set on which a claim in one variable holds, and the set on which it fails, each with a proof.

    This is what "for small x" or "for large n" really means. `at` gives values to any other variables.

    >>> holds_on("2^n >= n^2", "n integer, n >= 0")
    proved (rigorous)    2^n >= n^2   where n integer, n >= 0
      It holds for 0 <= n <= 2; n >= 4.
      It fails for n = 3.
    """
    allowance = Allowance(budget, seed)
    stated = posed(allowance, "holds_on", claim, where, at)
    name = only_variable("holds_on", stated)
    pieces = proved_pieces(allowance, stated, name)
    status = status_of(pieces)
    late = allowance.out_of_time and status not in (Status.PROVED, Status.VACUOUS)
    return TrueRange(
        status=status, claim=stated, out_of_time=late, variable=name, pieces=tuple(pieces), support=support_of(pieces)
    )
