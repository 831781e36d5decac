"""One relation of a paper, with all that is needed to decide it in another process."""

from __future__ import annotations

from dataclasses import dataclass, field

from .notation.nodes import NOTHING, Node
from .surroundings.hypotheses import Hypothesis
from .surroundings.usage import Key, Symbol


@dataclass(frozen=True)
class Step:
    file: str
    line: int
    #: The index of its formula among the document's items, and of its sign among that formula's tokens (-1 if it has none).
    item: int
    token: int = -1
    #: The whole chain, and which of its signs this is.
    sides: tuple[Node, ...] = (NOTHING, NOTHING)
    signs: tuple[str, ...] = ("",)
    at: int = 0
    #: "step"; "statement", if it is not checked; "either", if it is a statement unless it is proved or wrong; or "unread".
    standing: str = "step"
    #: Why it is no step.
    reason: str = ""
    is_inline: bool = False
    #: Whether words in the display give grounds for its chain, which may not have been read.
    is_annotated: bool = False
    #: Whether the words round it let it be false, as in a proof by contradiction, or let it define anew.
    is_excused: bool = False
    #: The sentence round it and the words in its display, in lower case.
    words: str = ""
    hypotheses: tuple[Hypothesis, ...] = ()
    table: dict[Key, Symbol] = field(default_factory=dict)

    @property
    def left(self) -> Node:
        return self.sides[self.at]

    @property
    def sign(self) -> str:
        return self.signs[self.at]

    @property
    def right(self) -> Node:
        return self.sides[self.at + 1]
