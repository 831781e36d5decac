"""The line cut into pieces, on each of which a claim in one variable seems to behave in one way; and proving that it does."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal

from ..results import Status, Verdict
from ..results.verdict import as_sympy
from ..terms import OO, Claim, Domain, Relation, Term, var
from .budget import ABSURD, Allowance, has_failed, is_established

#: A "boundary" is a narrow range around a change that has no closed form. Of an "unclear" piece nothing is known.
Kind = Literal["holds", "fails", "undefined", "outside", "boundary", "unclear"]
MOST_RESCANS = 8
#: No piece may use up the time that is needed to show that the pieces leave no gap.
_MOST_SHARE = 0.85


@dataclass(frozen=True)
class Segment:
    kind: Kind
    low: Term
    high: Term
    has_low: bool = True
    has_high: bool = True
    #: Which link of the claim fails.
    link: int = 0
    #: For a boundary, the change itself to some thirty digits.
    estimate: Term | None = None
    is_proved: bool = False
    #: For a piece on which the claim holds, the verdict that says so.
    verdict: Verdict | None = None
    #: Every verdict that its proof needs, and the one that leaves no point between it and the piece before.
    support: tuple[Verdict, ...] = ()

    @property
    def is_point(self) -> bool:
        return self.low is self.high

    def conditions(self, name: str) -> tuple[Relation, ...]:
        x = var(name)
        if self.is_point:
            return (x.eq(self.low),)
        lower = () if self.low is -OO else (Relation(self.low, "<=" if self.has_low else "<", x),)
        upper = () if self.high is OO else (Relation(x, "<=" if self.has_high else "<", self.high),)
        return (*(lower if upper else [condition.mirrored() for condition in lower]), *upper)

    def text(self, name: str) -> str:
        return str(Domain(self.conditions(name))).replace("==", "=").removeprefix(f"{name} real, ") or f"every {name}"

    def to_dict(self) -> dict[str, Any]:
        return {"low": str(self.low), "high": str(self.high), "low_included": self.has_low, "high_included": self.has_high}

    def as_set(self, is_integer: bool) -> Any:
        import sympy

        low, high = (sympy.oo if end is OO else -sympy.oo if end is -OO else as_sympy(end) for end in (self.low, self.high))
        if self.is_point:
            return sympy.FiniteSet(low)
        if not is_integer:
            return sympy.Interval(low, high, not self.has_low, not self.has_high)
        if self.low is -OO and self.high is OO:
            return sympy.S.Integers
        return sympy.FiniteSet(*sympy.Range(low, high + 1)) if high - low < 10 else sympy.Range(low, high + 1)


def proved_pieces(allowance: Allowance, claim: Claim, name: str, only: Kind | None = None) -> list[Segment]:
    """Scan, and check each piece. A point at which a piece is refuted is something that the scan missed: scan again with it."""
    hints: list[Term] = []
    known: dict[Segment, Segment] = {}
    pieces = [Segment("unclear", -OO, OO, False, False)]
    for rounds_left in reversed(range(MOST_RESCANS)):
        scanned = allowance.work("changes:scan", claim, name, hints, False, share=0.5)
        if scanned is None:
            break
        pieces, count = scanned, len(hints)
        waiting = [piece for piece in pieces if piece not in known and piece.kind not in ("boundary", "unclear")]
        waiting = [piece for piece in waiting if only in (None, piece.kind)]
        waiting.sort(key=lambda piece: (piece.kind != "outside", not piece.is_point, piece.kind != "holds"))
        for position, piece in enumerate(waiting):
            known[piece], surprise = _checked(allowance, claim, name, piece, min(_MOST_SHARE, 1.5 / (len(waiting) - position)))
            if surprise is not None and surprise not in hints and rounds_left:
                hints.append(surprise)
        if len(hints) == count:
            break
    pieces = [known.get(piece, piece) for piece in pieces]
    return pieces if only else _covering(allowance, claim, name, pieces)


def _covering(allowance: Allowance, claim: Claim, name: str, pieces: list[Segment]) -> list[Segment]:
    """The pieces, with proofs that each starts no later than the one before it ends. Any gap that may be left is unclear.

    So a point that is in no piece is past the end of the first, hence past the end of each, and the last has none.
    """
    x, covering = var(name), []
    end, has_end = -OO, False
    for piece in pieces:
        if piece.low is not -OO and end is not OO:
            past = Domain(() if end is -OO else (x > end if has_end else x >= end,), claim.domain.integers)
            seam = allowance.check(Claim.of(x >= piece.low if piece.has_low else x > piece.low, past))
            if seam.status == Status.PROVED:
                piece = replace(piece, support=(*piece.support, seam))
            else:
                covering.append(Segment("unclear", end, piece.low, not has_end and end is not -OO, not piece.has_low))
        covering.append(piece)
        end, has_end = piece.high, piece.has_high
    return covering if end is OO else [*covering, Segment("unclear", end, OO, not has_end and end is not -OO, False)]


def support_of(pieces: list[Segment]) -> tuple[Verdict, ...]:
    return tuple(verdict for piece in pieces for verdict in piece.support)


def _checked(allowance: Allowance, claim: Claim, name: str, piece: Segment, share: float) -> tuple[Segment, Term | None]:
    """The piece with what was proved of it, and a point at which it turned out to be otherwise."""
    cell = Domain(piece.conditions(name), claim.domain.integers)
    if piece.kind == "outside":
        goals = [Claim.of(ABSURD, cell & claim.domain)]
    else:
        # The piece must lie in the domain too. A claim that holds on it is checked last, and its verdict is kept.
        goals = [Claim.of(condition, cell) for condition in claim.domain.conditions if condition not in cell.conditions]
        if piece.kind == "holds":
            goals.append(replace(claim, domain=cell))
        elif piece.kind == "fails":
            goals.append(Claim.of(claim.links[piece.link].negated(), cell))
        else:
            goals.append(Claim.of(ABSURD, cell & Domain(tuple(side.eq(side) for side in claim.sides))))
    support = []
    for goal in goals:
        verdict = allowance.check(goal.subs({name: piece.low}) if piece.is_point else goal, share)
        if has_failed(verdict):
            return replace(piece, kind="unclear"), (verdict.point or {}).get(name)
        if not is_established(verdict):
            return replace(piece, kind=piece.kind if verdict.status == Status.TESTED or verdict.out_of_time else "unclear"), None
        support.append(verdict)
    return replace(piece, is_proved=True, support=tuple(support), verdict=verdict if piece.kind == "holds" else None), None


def status_of(pieces: list[Segment]) -> Status:
    if any(piece.kind == "unclear" for piece in pieces):
        return Status.UNKNOWN
    if not all(piece.is_proved or piece.kind == "boundary" for piece in pieces):
        return Status.TESTED
    return Status.VACUOUS if all(piece.kind == "outside" for piece in pieces) else Status.PROVED
