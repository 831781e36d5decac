"""What a name stands for. A name that no scope lists is a real variable."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple, TypeAlias


class Sort(StrEnum):
    REAL = "number"
    VECTOR = "vector"
    MATRIX = "matrix"
    FUNCTION = "function"
    #: A sequence or a table as a whole. Only its entries have values.
    FAMILY = "sequence"
    #: A relation or another condition, where it stands inside a term or among the assumptions.
    TRUTH = "condition"


class Kind(NamedTuple):
    #: Of the name itself, or of its entries if it has indices.
    sort: Sort
    #: How many indices it takes.
    rank: int = 0
    random: bool = False
    #: It belongs to the space, and no rule may vary it. A fixed number is a size: a positive integer, such as `dim`.
    fixed: bool = False
    #: One of DEPENDENCES, for a random name that need not be independent of the Rademacher signs.
    dependence: str = ""


#: An entry whose first index is t is independent of the signs whose first index is t or more.
PREDICTABLE = "predictable"
#: The words that let a random name depend on the signs: on the earlier ones, or on all.
DEPENDENCES = (PREDICTABLE, "sign_dependent")
#: Each name that is not a real variable, with its kind.
Scope: TypeAlias = frozenset[tuple[str, Kind]]
NO_SCOPE: Scope = frozenset()
SIZE = Kind(Sort.REAL, fixed=True)
#: These names are reserved wherever there is a vector or a matrix.
SPACE: Scope = frozenset({("dim", SIZE), ("Id", Kind(Sort.MATRIX, fixed=True))})
ARRAYS = (Sort.VECTOR, Sort.MATRIX)


def names_in(scope: Scope) -> frozenset[str]:
    return frozenset(name for name, _ in scope)


def with_space(scope: Scope) -> Scope:
    needs_space = any(kind.sort in ARRAYS for _, kind in scope)
    return scope | SPACE if needs_space else scope
