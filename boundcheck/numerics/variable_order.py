"""The order in which to give variables values, so that conditions are solved for and not hit by luck."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from ..terms import Relation

#: How badly a variable would do as the last to be chosen, given the conditions on it that are left.
Demerit = Callable[[str, tuple[Relation, ...]], tuple[float, ...]]


def from_the_end(
    names: Iterable[str], conditions: list[Relation], demerit: Demerit
) -> Iterator[tuple[str, tuple[Relation, ...]]]:
    """Each variable with the conditions that it completes, the last first. Between two, the caller may add to `conditions`."""
    left = list(names)
    while left:
        own = {name: tuple(condition for condition in conditions if name in condition.variables) for name in left}
        name = min(left, key=lambda name: demerit(name, own[name]))  # noqa: B023
        left.remove(name)
        conditions[:] = [condition for condition in conditions if name not in condition.variables]
        yield name, own[name]
