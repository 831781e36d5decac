"""What a bound states, apart from how it is evaluated, tested and printed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from ..terms import InputError, Term
from .bound_formulas import read_conditions, read_exact, read_formula

SIDES = ("upper", "lower")
STANDINGS = ("holds", "false", "unproved")


class BoundStatement:
    """The formula, its domain and its standing. `Bound` documents the arguments."""

    def __init__(
        self,
        name: str,
        expr: Any,
        where: Any = "",
        *,
        side: str = "upper",
        quantity: str = "",
        source: str = "",
        standing: str = "holds",
        trivial: Any = None,
        strict: bool = False,
        note: str = "",
        false_where: str | Sequence[str] = (),
        limit_at: Mapping[str, Any] | None = None,
        from_data: Callable[[Any, dict[str, Term]], Mapping[str, Any]] | None = None,
    ) -> None:
        if not isinstance(name, str) or not name.strip():
            raise InputError(f'a bound needs a name first, as in Bound("hoeffding", "2*exp(-2*n*t^2)"), not {name!r:.60}.')
        check_choice(name, "side", side, SIDES)
        check_choice(name, "standing", standing, STANDINGS)
        self.name, self.side, self.standing, self.strict = name, side, standing, strict
        self.quantity, self.source, self.note, self.from_data = quantity, source, note, from_data
        self.term, self.domain = read_formula(expr, where)
        self.trivial_term = None if trivial is None else read_formula(trivial, where)[0]
        self.parameters = tuple(sorted(self.term.variables | self.domain.variables, key=lambda name: (name.lower(), name)))
        self.false_where = tuple(map(read_conditions, [false_where] if isinstance(false_where, str) else false_where))
        if any(domain.assumptions or domain.scope for domain in (self.domain, *self.false_where)) or self.term.scope:
            raise InputError(
                f"{name}: a bound's parameters are numbers, and its conditions are relations between them. "
                "Give a norm or a mean a name of its own, or state the claim as a Lemma."
            )
        self.limit_at = {key: read_exact(key, value) for key, value in (limit_at or {}).items()}
        named = set(self.limit_at).union(*(part.variables for part in (*self.false_where, self.trivial_term) if part is not None))
        if stray := named - set(self.parameters):
            raise InputError(f"{name}: {min(stray)} is not a parameter of the bound. Give it a condition in `where`.")
        self.repaired: Self | None = None
        self.explicit: Self | None = None
        #: The bound that this one repairs, or makes explicit.
        self.parent: Self | None = None
        self._own_symbols = {symbol.name: symbol for symbol in getattr(expr, "free_symbols", ())}

    @property
    def formula(self) -> str:
        """The bound in the plain language."""
        return str(self.term)

    @property
    def where(self) -> str:
        """The domain in the plain language."""
        return str(self.domain)

    @cached_property
    def symbols(self) -> dict[str, Any]:
        """The SymPy symbol of each parameter."""
        from sympy import Symbol

        return {name: self._own_symbols.get(name, Symbol(name)) for name in self.parameters}

    @cached_property
    def expr(self) -> Any:
        """The formula in SymPy. For values use `at`: SymPy's own floors and maxima can be wrong."""
        return self.as_sympy(self.term)

    @cached_property
    def trivial(self) -> Any:
        """The trivial bound in SymPy, or None."""
        return None if self.trivial_term is None else self.as_sympy(self.trivial_term)

    def as_sympy(self, term: Term) -> Any:
        from ..symbolic import to_sympy

        return to_sympy(term, self.symbols)

    @property
    def relation(self) -> str:
        """How the quantity stands to the formula."""
        return ("<" if self.side == "upper" else ">") + ("" if self.strict else "=")

    def to_dict(self) -> dict[str, Any]:
        words = {
            key: getattr(self, key) for key in ("name", "source", "quantity", "side", "standing", "formula", "where", "note")
        }
        return words | {
            "parameters": list(self.parameters),
            "trivial": None if self.trivial_term is None else str(self.trivial_term),
            "repaired": self.repaired and self.repaired.to_dict(),
            "explicit": self.explicit and self.explicit.to_dict(),
        }

    def as_printed(self) -> Self:
        """The bound that this one repairs or makes explicit, at whatever remove."""
        return self if self.parent is None else self.parent.as_printed()


def check_choice(name: str, option: str, value: object, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise InputError(f"{name}: {option} must be {' or '.join(map(repr, allowed))}, not {value!r:.40}.")
