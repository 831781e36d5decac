"""Terms to and from SymPy, and as LaTeX. SymPy is imported only when a conversion needs it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..terms import Relation, Term
from .typesetting import latex

__all__ = ["from_sympy", "latex", "to_sympy"]


def to_sympy(term: Term | Relation, symbols: Mapping[str, Any] | None = None) -> Any:
    """The term in SymPy, with `symbols` for the names that they give and plain symbols for the rest.

    Arithmetic is carried out. What SymPy may get wrong or never finish is left standing: the floor of
    an irrational number, a maximum, a huge power, the truth of a relation.

    >>> from boundcheck.terms import read_term
    >>> to_sympy(read_term("sqrt(8)/2 + x"))
    x + sqrt(2)
    >>> to_sympy(read_term("9^9^9"))
    9**387420489
    """
    from .sympy_out import export

    return export(term, symbols or {})


def from_sympy(expression: Any) -> Term:
    """The term that a SymPy expression spells, node for node. Nothing is evaluated.

    >>> import sympy
    >>> from_sympy(sympy.sqrt(sympy.Symbol("T")) / 2 - 0.1)
    sqrt(T)/2 - 0.1
    """
    from .sympy_in import term_of

    return term_of(expression)
