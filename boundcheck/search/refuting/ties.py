"""A descent has ended with its slack all but gone. Where exactly does it vanish?"""

from __future__ import annotations

from collections.abc import Iterator

from flint import arb, fmpq

from ...numerics.balls import fraction, magnitude
from ...numerics.closed_forms import closed_forms
from ...numerics.simplest import roundings
from ...terms import Term, num, var
from .descent import Descent, with_offset
from .problem import Coordinate, Sample

_RECOGNISING_STEPS = 3000


def is_near_a_tie(descent: Descent) -> bool:
    """Whether equality itself would do: it would break a strict relation, or reach a domain that has no interior."""
    tier, slack = descent.reading.slack
    is_wanted = tier == 2 or (tier < 2 and descent.aim.relation.op in ("<", ">", "!="))
    return is_wanted and (slack.is_zero() or magnitude(slack) < -50)


def exact_guesses(descent: Descent) -> Iterator[Sample]:
    """The sample with closed forms for its coordinates, trusting fewer digits each time."""
    problem, sample = descent.problem, descent.sample
    values = {position: problem.value(var(sample[position].name), sample, 200) for position in _real(descent)}
    for bits in (100, 48, 24):
        guess = list(sample)
        for position, value in values.items():
            problem.effort.spent += _RECOGNISING_STEPS
            if value is not None and (
                forms := closed_forms(arb(0) if magnitude(value) < -bits else value, bits, problem.constants)
            ):
                guess[position] = Coordinate.at(sample[position].name, forms[0])
        yield tuple(guess)


def crossing(descent: Descent) -> dict[str, Term] | None:
    """The sample to twelve digits, if the sides pass through each other there, inside the domain."""
    problem, sample = descent.problem, descent.sample
    values = {coordinate.name: problem.value(var(coordinate.name), sample, 60) for coordinate in sorted(sample)}
    for position in _real(descent) if all(value is not None for value in values.values()) else ():
        beside = [with_offset(sample, position, sample[position].offset * (1 + fmpq(side, 2**40))) for side in (1, -1)]
        above, below = (problem.value(descent.aim.relation.gap, other) for other in beside)
        if (
            above is not None
            and below is not None
            and above * below < 0
            and all(problem.admits(s, problem.conditions) for s in beside)
        ):
            return {name: num(roundings(fraction(value), 12)[0]) for name, value in values.items()}
    return None


def _real(descent: Descent) -> list[int]:
    return [position for position in descent.free if descent.sample[position].name not in descent.problem.integers]
