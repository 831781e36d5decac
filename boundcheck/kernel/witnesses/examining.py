"""The kernel's finding on a structured claim at one instance."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...terms import RATES, Claim, Declined, Term, as_term
from ..constants.closed_reals import NoValue, Real, Reals
from ..records.interval import Interval, precision
from ..witness import OUTSIDE, UNSURE, Finding
from .exact_spectra import Spectra
from .listing import Listing
from .membership import Membership
from .writing_out import Place, Writer

#: The relative widths to which integrals are enclosed. The next is tried if one does not decide.
TOLERANCES = (1e-5, 1e-9)


class Examined(NamedTuple):
    finding: Finding
    #: Both sides of the link that fails: closed terms, or intervals where only enclosures are known.
    sides: tuple[Term | Interval, ...] = ()


def examine_instance(claim: Claim, witness: Mapping[str, Any]) -> Examined:
    """`witness` has the form of a verdict's, with closed terms for its numbers.

    >>> from boundcheck.terms import num, read_claim
    >>> law = {"P": [num(1) / 2, num(1) / 2], "X": [num(0), num(2)]}
    >>> examine_instance(read_claim("E[X^2] <= E[X]^2", "X random"), law).sides
    (2, 1)
    """
    for tolerance in TOLERANCES:
        on, writer = Spectra(), None
        try:
            with precision():
                writer = Writer(Listing(claim, witness, on), on, tolerance)
                membership = Membership(writer, claim.domain)
                if not membership.holds():
                    return Examined(OUTSIDE)
                examined = _judged(claim, writer)
                membership.require_gradients()
                return examined
        except (Declined, NoValue, OverflowError, RecursionError):
            if writer is None or not writer.has_integrated:
                break
    return Examined(UNSURE)


def _judged(claim: Claim, writer: Writer) -> Examined:
    on = writer.on
    try:
        sides = [writer.value(side, Place({})) for side in claim.sides]
    except NoValue as failure:
        return Examined(Finding("undefined", subterm=failure.part))
    doubt = None
    for link, left, right in zip(claim.links, sides, sides[1:], strict=False):
        try:
            if not _holds(on, left, link.op, right):
                terms = [as_term(left), as_term(right)]
                return Examined(Finding("false", link), tuple(on.context.enclose(t) if t.variables else t for t in terms))
        except Declined as declined:
            doubt = declined
    if doubt:
        raise doubt
    return Examined(Finding("true"))


def _holds(on: Reals, left: Real, op: str, right: Real) -> bool:
    """A rate f <~ g is false where g <= 0 < f, since no constant helps there."""
    if op not in RATES:
        return on.holds(left, op, right)
    pairs = {"<~": [(left, right)], ">~": [(right, left)], "~~": [(left, right), (right, left)]}[op]
    return not any(on.holds(small, ">") and on.holds(large, "<=") for small, large in pairs)
