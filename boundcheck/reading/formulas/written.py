"""Terms together with how they were written, which is what decides whether a reading is the only one."""

from __future__ import annotations

from dataclasses import dataclass, field

from ...terms import InputError
from ..drafts import Draft
from ..scanning.tokens import Source, Span, Token

#: Forms that nothing written beside them can reach into.
CLOSED = ("number", "name", "group", "fence", "call", "fraction", "root")
#: The form of a mean with no brackets of its own, which takes in the factors after it.
OPEN_MEAN = "open mean"
_MOST_TERMS = 2_000


@dataclass(slots=True)
class Piece:
    #: None for what is no number: a set, a list, a bracketed condition.
    term: Draft | None
    #: One of CLOSED, or power, bare (as in `ln x`), big, signed, product, sum, infinity, set, dots, list, structure.
    form: str
    start: int
    end: int
    first: Token
    #: The unbracketed "argument", "root", "exponent" or "divisor" that it ends in, which might reach further.
    loose: str = ""
    #: Where that part starts.
    loose_from: int = 0
    #: Whether only braces, which do not show, hold it together.
    braced: bool = False
    #: The name that it ends in, perhaps raised to a power; a bracket after that may be a function's argument.
    last_name: Token | None = None
    #: For brackets and structures: what is inside, and the brackets themselves.
    items: list[Item] = field(default_factory=list)
    brackets: str = ""
    #: For a mean: its brackets.
    argument: Piece | None = None


@dataclass(slots=True)
class Item:
    """What stands between two separators: `0 < x < 1`, `n integer`, or just `x`."""

    sides: list[Piece]
    relations: list[Token]
    kinds: list[Token]
    start: int
    end: int
    separator: Token | None = None
    #: The words beyond those for numbers, each with its constant, or with the set that a function is defined on.
    words: list[tuple[str, Draft | Token | None]] = field(default_factory=list)

    @property
    def after(self) -> str:
        """The separator before it."""
        return self.separator.value if self.separator else ""

    @property
    def alone(self) -> Piece | None:
        """Its one piece, if it says nothing about it."""
        return None if self.relations or self.kinds else self.sides[0]

    @property
    def continues(self) -> bool:
        """Whether it starts with a relation, as `<= c` does."""
        return len(self.relations) == len(self.sides)


def number_of(piece: Piece, source: Source) -> Draft:
    """The piece's term, where a real number is needed."""
    if piece.term is None or piece.form in ("infinity", "otherwise", "condition"):
        raise not_a_number(piece, source)
    return piece.term


def end_of(piece: Piece, source: Source) -> Draft:
    """The piece's term, where infinity is allowed."""
    return piece.term if piece.form == "infinity" and piece.term is not None else number_of(piece, source)


def check_length(place: Span, count: int, source: Source) -> None:
    if count > _MOST_TERMS:
        raise source.unreadable(
            place, f"more than {_MOST_TERMS} terms in a row, which is the limit", "Write a sum with its ends."
        )


def not_a_number(piece: Piece, source: Source) -> InputError:
    if piece.form == "infinity":
        return source.unreadable(
            piece, "infinity is not a real number", "It can only end a sum or an interval, or bound a variable."
        )
    if piece.form == "dots":
        return source.unreadable(piece, "the dots leave terms to be guessed", "Write a sum or a product with its ends.")
    if piece.form == "list" and len(piece.items) > 1:
        return source.unreadable(
            piece, "this is a list, where one number is needed", "Write decimals with a point, and 1000 with no comma."
        )
    return source.unreadable(piece, "this is not a number", "Sets and conditions cannot be part of a formula.")


def arguments_of(group: Piece, source: Source) -> list[Piece]:
    """The pieces of a list whose only separators are commas."""
    pieces = []
    for index, item in enumerate(group.items):
        if item.alone is None or item.after != ("," if index else ""):
            raise source.unreadable(item, "a number is needed here", "Separate arguments by commas, and keep conditions outside.")
        pieces.append(item.alone)
    return pieces
