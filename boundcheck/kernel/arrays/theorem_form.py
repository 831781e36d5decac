"""The form of a classical theorem about vectors, matrices or unknown functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ...terms import CertificateError, Kind, Relation, Sort, Term, apply, fresh_name, var, variables_of

#: Premises and conclusions. Each is a relation between numbers, or another condition.
Statement: TypeAlias = tuple[Sequence[Relation | Term], Sequence[Relation | Term]]


@dataclass(frozen=True)
class Theorem:
    """Where its arguments are defined and its premises true, its conclusions are defined and true."""

    #: Each list of sorts that the arguments may have.
    sorts: Sequence[tuple[Sort, ...]]
    #: From the arguments, and then the new names.
    statement: Callable[..., Statement]
    #: The kinds of the things that it says exist.
    new: tuple[Kind, ...] = ()


def ranging(op: str, body: Callable[[Term], Term], first: Term | int, last: Term | int, *around: Term) -> Term:
    """A binder whose index is no name of the terms `around`, which must be all that the body mentions."""
    index = var(fresh_name("i", variables_of(around)))
    return apply(op, body(index), index, first, last)


def over(op: str, total: Term, of_term: Callable[[Term], Term], *around: Term) -> Term:
    """A binder over the range of a sum of arrays, whose body is made from that sum's term."""
    require_total(total)
    return ranging(op, lambda index: of_term(total.at(index)), total.first, total.last, total, *around)


def require_total(term: Term) -> None:
    if term.op != "total":
        raise CertificateError(f"{term} is not a sum of vectors or matrices")


def listed(table: dict[str, Theorem]) -> Callable[..., Callable[[Callable[..., Statement]], Callable[..., Statement]]]:
    """A decorator that enters a statement in the table. Each signature is a word in M, v and r: matrix, vector and real."""
    sorts = {"M": Sort.MATRIX, "v": Sort.VECTOR, "r": Sort.REAL}

    def theorem(name: str, *signatures: str, new: str = "") -> Callable[[Callable[..., Statement]], Callable[..., Statement]]:
        def enter(statement: Callable[..., Statement]) -> Callable[..., Statement]:
            arguments = [tuple(sorts[letter] for letter in signature) for signature in signatures]
            table[name] = Theorem(arguments, statement, tuple(Kind(sorts[letter]) for letter in new))
            return statement

        return enter

    return theorem
