"""What a review says of one relation."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any


class Kind(StrEnum):
    ERROR = "error"
    CONDITIONAL = "conditional"
    UNSUPPORTED = "unsupported"
    OPEN = "open"
    PROVED = "proved"
    DEFINITION = "definition"
    UNREAD = "unread"


@dataclass(frozen=True)
class Use:
    """One hypothesis of a claim, and where it comes from. A law, such as Cauchy-Schwarz, has the place of the step."""

    #: In the plain language, as it stands in the claim's conditions.
    hypothesis: str
    file: str
    line: int
    #: The paper's relation in LaTeX, or the name of the law.
    source: str = ""


@dataclass(frozen=True)
class Repair:
    """A step near the printed one that the kernel has proved."""

    #: The edit, in words.
    change: str
    latex: str
    claim: str
    where: str
    certificate: dict[str, Any]
    proof: tuple[str, ...] = ()


@dataclass(frozen=True)
class Finding:
    file: str
    line: int
    finding: Kind
    #: The step as it was read, in LaTeX.
    latex: str = ""
    claim: str = ""
    where: str = ""
    uses: tuple[Use, ...] = ()
    #: What each unknown real stands for, in LaTeX.
    names: dict[str, str] = field(default_factory=dict)
    certificate: dict[str, Any] | None = None
    #: The kernel's proof of the claim, in words.
    proof: tuple[str, ...] = ()
    #: Exact numbers in the plain language, under the names of the claim.
    witness: dict[str, str] | None = None
    repair: Repair | None = None
    reason: str = ""

    def to_dict(self) -> dict[str, Any]:
        """The fields that apply, ready for JSON."""
        fields = vars(self) | {
            "finding": self.finding.value,
            "uses": [dict(vars(use)) for use in self.uses],
            "proof": list(self.proof),
            "repair": self.repair and vars(self.repair) | {"proof": list(self.repair.proof)},
        }
        kept = {"line"} | ({"where", "uses"} if self.claim else set()) | ({"witness"} if self.witness is not None else set())
        return {key: value for key, value in fields.items() if value or key in kept}
