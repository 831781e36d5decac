"""The form of a classical theorem about vectors, matrices or unknown functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ...terms import Kind, Relation, Sort, Term, apply, fresh_name, var, variables_of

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
