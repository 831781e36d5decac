"""`compare`: which of two bounds is smaller, and where they cross."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..results import Status, Verdict
from ..results.verdict import as_sympy
from ..terms import Claim, Term
from .answer import Answer
from .budget import Allowance, about_bounds, has_failed, is_established
from .segments import Segment, proved_pieces, status_of, support_of
from .true_range import listed


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison(Answer):
    """`le` and `ge` are the verdicts on first <= second and on first >= second, over the whole domain."""

    le: Verdict
    ge: Verdict
    #: With one free variable, where first <= second holds and fails, integer conditions relaxed.
    pieces: tuple[Segment, ...] = ()

    @property
    def crossovers(self) -> list[Any] | None:
        """Where the order changes, as sorted SymPy numbers: exact, or Floats. None if several variables are free."""
        if len(self.claim.variables) > 1 or not self.claim.is_scalar:
            return None
        return [as_sympy(place) if is_exact else as_sympy(place).evalf(20) for place, is_exact in self._crossings()]

    def _crossings(self) -> list[tuple[Term, bool]]:
        """A single point at which the bounds touch is no crossing, and nor is a pole."""
        found: list[tuple[Term, bool]] = []
        side, estimate = None, None
        is_discrete = bool(self.claim.domain.integers) and not _can_relax(self.claim)
        for piece in self.pieces:
            if piece.kind == "boundary":
                estimate = piece.estimate
            elif piece.kind not in ("holds", "fails"):
                side = estimate = None
            elif is_discrete or not piece.is_point:
                if side not in (None, piece.kind):
                    found.append((piece.low, True) if estimate is None else (estimate, False))
                side, estimate = piece.kind, None
        return found

    def _title(self) -> str:
        where = f"   where {self.claim.where}" if self.claim.where else ""
        return f"{self.claim.sides[0]}   against   {self.claim.sides[1]}{where}"

    def _lines(self) -> list[str]:
        if Status.VACUOUS in (self.le.status, self.ge.status):
            return ["No point meets the conditions."]
        if self.le.status == self.ge.status == Status.PROVED:
            return ["They are equal everywhere."]
        lines = [f"first {op} second: {v.status}. {v.witness_text()}".rstrip() for op, v in (("<=", self.le), (">=", self.ge))]
        if self.status == Status.UNDEFINED and Status.UNDEFINED not in (self.le.status, self.ge.status):
            lines.append(self.support[0].witness_text())
        if self.status == Status.UNDEFINED:
            lines.append("Add conditions under which both have a value.")
        if crossings := self._crossings():
            (name,) = self.claim.variables
            places = ", ".join(str(place) if is_exact else _shortened(place) for place, is_exact in crossings)
            lines.append(f"They cross at {name} = {places}" + "." * (not places.endswith(".")))
            for kind, words in (("holds", "The first is no larger"), ("fails", "The second is smaller")):
                lines.append(f"{words} for {listed([piece for piece in self.pieces if piece.kind == kind], name)}.")
        if self.pieces and status_of(list(self.pieces)) != Status.PROVED:
            lines.append("That there is no other crossing was not proved.")
        if self.support and self.support[0].status in (Status.TESTED, Status.UNKNOWN):
            lines.append("That both have a value everywhere was not proved.")
        return lines

    def _fields(self) -> dict[str, Any]:
        places = (
            None if len(self.claim.variables) > 1 or not self.claim.is_scalar else [str(place) for place, _ in self._crossings()]
        )
        return {"le": self.le.to_dict(), "ge": self.ge.to_dict(), "crossovers": places}


def compare(
    first: Any, second: Any, where: Any = "", *, at: Mapping[Any, Any] | None = None, budget: float = 10, seed: int = 0
) -> Comparison:
    """Is one bound below the other everywhere? If not, and one variable is free, where do they cross?

    Each is a Bound, a SymPy expression or text. A Bound's own conditions apply too, and `at` gives values to parameters.

    >>> compare("8*sqrt(T)", "T/2", "T >= 1").crossovers
    [256]
    """
    allowance = Allowance(budget, seed)
    claim = about_bounds(allowance, first, "<=", second, where, at)
    le = allowance.check(claim, 0.4)
    ge = allowance.check(replace(claim, ops=(">=",)), 0.6)
    defined = [] if is_established(le) or is_established(ge) else [_definedness(allowance, claim, le, ge)]
    statuses = {verdict.status for verdict in (le, ge, *defined)}
    pieces: list[Segment] = []
    if claim.is_scalar and len(claim.variables) == 1 and has_failed(le) and has_failed(ge):
        relaxed = replace(claim, domain=replace(claim.domain, integers=frozenset())) if _can_relax(claim) else claim
        pieces = proved_pieces(allowance, relaxed, min(claim.variables))
        statuses.add(status_of(pieces))
    gravest_first = (Status.UNDEFINED, Status.VACUOUS, Status.UNKNOWN, Status.TESTED)
    status = next((status for status in gravest_first if status in statuses), Status.PROVED)
    late = allowance.out_of_time and status in (Status.TESTED, Status.UNKNOWN)
    support = (*defined, *support_of(pieces))
    return Comparison(status=status, claim=claim, out_of_time=late, support=support, le=le, ge=ge, pieces=tuple(pieces))


def _definedness(allowance: Allowance, claim: Claim, *known: Verdict) -> Verdict:
    """Whether both bounds have a value on the whole domain. Two points at which their order differs do not say."""
    if undefined := [verdict for verdict in known if verdict.status == Status.UNDEFINED]:
        return undefined[0]
    difference = claim.sides[0] - claim.sides[1]
    return allowance.check(Claim.of(difference.eq(difference), claim.domain), 0.3)


def _can_relax(claim: Claim) -> bool:
    """A sum has no value between the integers of its end."""
    folds = [part for side in claim.sides for part in side.subterms() if part.is_binder]
    return not any(end.variables for fold in folds for end in fold.ends)


def _shortened(estimate: Term) -> str:
    from ..numerics.digits import decimal_text

    return decimal_text(estimate, 12)
