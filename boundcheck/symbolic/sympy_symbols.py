"""What SymPy's symbols are called here, and what they were declared to be."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import sympy
from sympy.core.facts import InconsistentAssumptions

from ..reading.drafts import ZERO, Draft, draft, num, together, var
from ..reading.scanning.spelling import plain_name
from ..terms import InputError, fresh_name

_SIGNS = {"zero": "==", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
_STATED = (*_SIGNS, "integer", "even", "odd")


def bound_names(expression: Any) -> dict[Any, str]:
    """A new name for each index that would otherwise capture another symbol of its name."""
    binders = expression.atoms(sympy.Sum, sympy.Product, sympy.Integral)
    indices = {getattr(index, "label", index) for binder in binders for index in binder.variables}
    if not indices:
        return {}
    symbols = expression.atoms(sympy.Symbol)
    taken = [symbol.name for symbol in symbols]
    names: dict[Any, str] = {}
    for index in sorted(indices, key=sympy.default_sort_key):
        name = plain_name(index.name.lstrip("_"))
        has_twin = any(
            other != index and other.name.lstrip("_") and plain_name(other.name.lstrip("_")) == name for other in symbols
        )
        if index in expression.free_symbols and has_twin:
            raise _called_alike(name)
        if index not in expression.free_symbols and (has_twin or index.is_Dummy):
            names[index] = fresh_name(name, [name, *taken, *names.values()])
    return names


def _called_alike(name: str) -> InputError:
    return InputError(f"two different SymPy symbols would both be called {name}. Rename one of them.")


def assumptions_of(expressions: Iterable[Any], read: Callable[[Any], Draft]) -> list[Draft]:
    """What the symbols were declared to be: positive, integer, a matrix, and so on."""
    listed = list(expressions)
    bases = {base for expression in listed for base in expression.atoms(sympy.IndexedBase)}
    symbols = {symbol for expression in listed for symbol in expression.free_symbols if not isinstance(symbol, sympy.Indexed)}
    symbols -= {base.label for base in bases}
    seen: dict[str, Any] = {}
    conditions = []
    for symbol in sorted(symbols, key=sympy.default_sort_key):
        name = plain_name(str(symbol.name))
        twin = seen.setdefault(name, symbol)
        if twin is not symbol and (
            symbol.is_Dummy or twin.is_Dummy or twin.name != symbol.name or type(twin) is not type(symbol)
        ):
            raise _called_alike(name)
        conditions += _declared(symbol, var(name), read)
    for entry in sorted(
        {entry for expression in listed for entry in expression.atoms(sympy.Indexed)}, key=sympy.default_sort_key
    ):
        indices = [var(fresh_name(f"{letter}", seen)) for letter in "ijklpqrs"[: entry.rank]]
        for condition in _assumed(draft("entry", *indices, name=plain_name(str(entry.base.label))), entry.base.assumptions0):
            for index in reversed(indices):
                condition = draft("forall", condition, index, together([]))
            conditions.append(condition)
    return list(dict.fromkeys(conditions))


def _declared(symbol: Any, name: Draft, read: Callable[[Any], Draft]) -> list[Draft]:
    if isinstance(symbol, sympy.MatrixSymbol):
        rows, columns = symbol.shape
        if columns not in (1, rows):
            raise InputError(f"{name.name} is {rows} by {columns}. Only square matrices and column vectors are read.")
        return [draft("vector" if columns == 1 else "matrix", name), draft("dimension", read(rows))]
    if isinstance(symbol, sympy.Idx):
        ends = [(">=", symbol.lower), ("<=", symbol.upper)]
        return [draft("integer", name), *(draft(op, name, read(end)) for op, end in ends if end is not None)]
    if type(symbol).__name__ == "RandomSymbol":
        if type(symbol.pspace).__name__ != "PSpace":
            remedy = "Use a RandomSymbol with no distribution, and state what is known of it as conditions."
            raise InputError(f"{name.name} has a given distribution, and a claim is about all distributions. {remedy}")
        return [draft("random", name)]
    return _assumed(name, symbol.assumptions0)


def _assumed(subject: Draft, given: dict[str, bool]) -> list[Draft]:
    """The assumptions as conditions. One that these do not imply is refused, not dropped."""
    try:
        facts = sympy.Dummy("x", None, **({"real": True} | given)).assumptions0 if given.get("real") is not False else given
    except InconsistentAssumptions:
        facts = given | {"real": False}
    stated = {fact: True for fact in _STATED if facts.get(fact)} | ({"integer": False} if facts.get("integer") is False else {})
    implied = sympy.Dummy("x", None, real=True, **stated).assumptions0
    if beyond := sorted(
        (fact for fact in facts if implied.get(fact) != facts[fact]), key=lambda fact: (not facts[fact], fact != "prime", fact)
    ):
        fact = "real" if facts.get("real") is False else beyond[0]
        raise InputError(
            f"the symbol {subject.name} is declared {fact}={facts[fact]}, which no condition can say. Use a real or integer one."
        )
    conditions = [draft(op, subject, ZERO) for fact, op in _SIGNS.items() if facts.get(fact)][:1]
    if not facts.get("zero") and (facts.get("even") or facts.get("odd")):
        halves = num(2) * draft("floor", subject / 2)
        conditions.append(draft("==", subject, halves + 1 if facts["odd"] else halves))
    if facts.get("integer") is False:
        conditions.append(draft("<", draft("floor", subject), subject))
    return conditions + [draft("integer", subject)] * bool(facts.get("integer"))
