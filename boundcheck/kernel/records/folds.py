"""One record for each binder that joins its terms over a range of integers. Of any other binder nothing is evident."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ...terms import ONE, ZERO, Term
from .interval import NIL, Interval
from .signs import ANY, NEGATIVE, POSITIVE, plus


@dataclass(frozen=True)
class Fold:
    #: The operation that joins two terms.
    pair: str
    #: The value on an empty range; None if there is none.
    empty: Term | None
    #: The signs of the value on a range that is not empty, given those of the terms.
    signs: Callable[[int], int]
    #: Holds the value of `count` terms that all lie in `each`. `alike` says that they are equal.
    block: Callable[[Interval, Interval, bool], Interval]
    #: The value of n equal terms, given the term and n >= 0.
    repeated: Callable[[Term, Term], Term] | None = None
    #: Whether it is a linear map of its terms. Only then can it have a value on an endless range.
    is_linear: bool = False


def _product_block(each: Interval, count: Interval, alike: bool) -> Interval:
    if alike or not each.lo < NIL < each.hi:
        return each**count
    # Factors of either sign do not multiply as the powers of one number do.
    size = abs(each) ** count
    return size.hull(-size)


def _extreme(pair: str) -> Fold:
    """The value is one of the terms."""
    return Fold(pair, None, signs=lambda each: each, block=lambda each, count, alike: each)


_SUM = Fold(
    "add",
    ZERO,
    signs=lambda each: plus(each, each),
    block=lambda each, count, alike: count * each,
    repeated=lambda term, count: term * count,
    is_linear=True,
)
_PRODUCT = Fold(
    "mul",
    ONE,
    signs=lambda each: ANY if each & NEGATIVE else each | POSITIVE,
    block=_product_block,
    repeated=lambda term, count: term**count,
)
#: A `total`, the sum of vectors or matrices, is no real: the kernel asks only whether it has a value.
FOLDS: dict[str, Fold] = {"sum": _SUM, "total": _SUM, "prod": _PRODUCT, "maxover": _extreme("max"), "minover": _extreme("min")}
