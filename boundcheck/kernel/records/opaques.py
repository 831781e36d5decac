"""One record for each operation on sequences, vectors, matrices, unknown functions and conditions.

To what is evident, a real that one of these gives is an unknown. The record says only where it has a value, and its range.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...terms import DIM, OO, RELATIONS, Relation, Term, apply
from .atoms import ATOMS, Conditions, is_integer
from .interval import HALF_LINE, NIL, UNIT, WHOLE, Interval


@dataclass(frozen=True)
class Opaque:
    """It has a value exactly where its arguments have, and one of the alternatives of `domain` holds."""

    domain: Callable[..., Sequence[Conditions]] | None = None
    values: Interval = WHOLE
    is_integer: bool = False


def is_symmetric(matrix: Term) -> Relation:
    return apply("schatten", matrix - apply("transpose", matrix), 2).eq(0)


def is_psd(matrix: Term) -> Relation:
    """`eigmin` has a value only on a symmetric matrix, so this says both."""
    return apply("eigmin", matrix) >= 0


def is_pd(matrix: Term) -> Relation:
    return apply("eigmin", matrix) > 0


def _is_invertible(matrix: Term) -> Relation:
    return apply("det", matrix).ne(0)


def _coordinate_domain(array: Term, *indices: Term) -> Sequence[Conditions]:
    return [[condition for index in indices for condition in (is_integer(index), index >= 1, index <= DIM)]]


def _norm_domain(array: Term, exponent: Term = OO) -> Sequence[Conditions]:
    return [[] if exponent is OO else [exponent >= 1]]


def _power_domain(matrix: Term, exponent: Term) -> Sequence[Conditions]:
    return [[is_integer(exponent), exponent >= 0], [is_integer(exponent), _is_invertible(matrix)]]


_ALWAYS = ("plus", "minus", "opposite", "scale", "times", "inner", "outer", "transpose", "trace", "det", "value", "grad")
OPAQUES: dict[str, Opaque] = {
    **dict.fromkeys((*_ALWAYS, *RELATIONS, "chain", "equal"), Opaque()),
    "entry": Opaque(lambda family, *indices: [list(map(is_integer, indices))]),
    "coordinate": Opaque(_coordinate_domain),
    "shrink": Opaque(lambda array, divisor: [[divisor.ne(0)]]),
    "power": Opaque(_power_domain),
    **dict.fromkeys(("norm", "schatten"), Opaque(_norm_domain, HALF_LINE)),
    "rank": Opaque(values=HALF_LINE, is_integer=True),
    "inv": Opaque(lambda matrix: [[_is_invertible(matrix)]]),
    **dict.fromkeys(("eigmin", "eigmax", "expm"), Opaque(lambda matrix: [[is_symmetric(matrix)]])),
    "sqrtm": Opaque(lambda matrix: [[is_symmetric(matrix), is_psd(matrix)]]),
    "logm": Opaque(lambda matrix: [[is_symmetric(matrix), is_pd(matrix)]]),
    "indicator": Opaque(values=Interval(NIL, UNIT), is_integer=True),
}


def domain_of(term: Term) -> tuple[Sequence[Conditions], bool] | None:
    """Alternatives under which the outermost operation has a value, and whether it has none elsewhere. None without a record."""
    if term.op in ATOMS:
        atom = ATOMS[term.op]
        return atom.domain(*term.args) if atom.domain else [[]], atom.domain_is_exact
    if term.op in OPAQUES:
        domain = OPAQUES[term.op].domain
        return domain(*term.args) if domain else [[]], True
    return None
