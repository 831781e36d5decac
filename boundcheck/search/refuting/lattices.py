"""Points that need a good rational approximation: waves that peak together far out, and integer points close to a curve."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, permutations, product

from flint import fmpq, fmpz_mat

from ...numerics.balls import fraction, magnitude
from ...numerics.functions import TURN
from ...numerics.roots import solve
from ...terms import ONE, PI, ZERO, Term, num, var
from .landmarks import Landmarks
from .problem import OFFSET, Coordinate, Sample, Terrain

_MOST_WAVES = 3
_MOST_CONVERGENTS = 250


def resonances(problem: Terrain, landmarks: Landmarks, start: Sample | None) -> Iterator[Sample]:
    """Samples made by moving one variable, or two integer ones, from a point of the domain if one is known."""
    exact = dict.fromkeys(problem.names, ONE) if start is None else problem.exact(start)
    for name in problem.names[:4]:
        for value in _in_phase(problem, landmarks.cycles, exact, name):
            yield _changed(exact, {name: value})
    for first, second in islice(permutations(sorted(problem.integers), 2), 6):
        yield from (_changed(exact, values) for values in _along_curve(problem, landmarks, exact, first, second))


def _changed(point: dict[str, Term], values: dict[str, Term]) -> Sample:
    return tuple(Coordinate.at(name, value) for name, value in (point | values).items())


def _number(problem: Terrain, term: Term, bits: int) -> Fraction | None:
    value = problem.value(term, (Coordinate("_", OFFSET, fmpq(2) ** bits),), bits)
    return None if value is None or abs(magnitude(value)) > 2000 else fraction(value)


def _in_phase(problem: Terrain, cycles: list[tuple[Term, Term]], point: dict[str, Term], name: str) -> Iterator[Term]:
    """Values of one variable at which every linear argument of a wave or a floor is close to a peak, a zero or a jump."""
    others = {other: value for other, value in point.items() if other != name}
    bits = 400 + 4 * min(problem.bits, 200)
    # Each phase counts whole periods, with the shares of a period that are worth aiming at.
    phases = [
        (argument.subs(others) / (2 * PI if step is not ONE else 1), (0, 0.25, 0.5, 0.75) if step is not ONE else (0, 0.5))
        for argument, step in cycles
        if name in argument.variables and _is_linear(problem, argument.subs(others), name)
    ][:_MOST_WAVES]
    is_integer = name in problem.integers
    if len(phases) < (1 if is_integer else 2):
        return
    for targets in product(*(map(Fraction, shares) for _, shares in phases)):
        aims = [phase - target for (phase, _), target in zip(phases, targets, strict=True)]
        # A real variable meets the first target exactly. Then only the integer TURN is left to choose.
        path = next(iter((TURN,) if is_integer else solve(aims.pop(0), TURN, name)), None)
        nearest = _number(problem, next(iter(solve(path or ZERO, point[name], TURN.name)), ZERO), bits)
        if path is None or nearest is None:
            continue
        origin = round(nearest)
        values = [[_number(problem, aim.subs({name: path}).subs({TURN.name: origin + k}), bits) for k in (0, 1)] for aim in aims]
        lines = [(b - a, a) for a, b in values if a is not None and b is not None]
        for scale in (4, 8, 12, 16, 24, 32, 48, 64, 100, 160):
            problem.effort.spent += 300
            yield from (path.subs({TURN.name: origin + turn}) for turn in _close_to_integers(lines, scale))


def _is_linear(problem: Terrain, term: Term, name: str) -> bool:
    bend = problem.value(term.subs({name: 3}) - 2 * term.subs({name: 5}) + term.subs({name: 7}), ())
    return bend is not None and bend.is_zero()


def _close_to_integers(lines: list[tuple[Fraction, Fraction]], scale: int) -> list[int]:
    """Integers k of about `scale` bits, of either sign, for which every slope*k + intercept is nearly an integer."""
    size, unit = len(lines), 2 ** (scale + 20)
    weight = unit * 2 ** (scale // max(1, size))
    rows = [[2**20, *(round(slope % 1 * weight) for slope, _ in lines)]]
    rows += [[0, *(weight * (i == j) for j in range(size))] for i in range(size)]
    basis = fmpz_mat(rows).lll()
    found = []
    for centre in (2 * unit, -2 * unit):
        # Babai's rounding: the lattice point whose coordinates in the reduced basis are nearest to the target's.
        target = fmpz_mat([[centre], *([-round(intercept % 1 * weight)] for _, intercept in lines)])
        coordinates = [entry.round() for entry in basis.transpose().solve(target).entries()]
        found.append(int((fmpz_mat([coordinates]) * basis)[0, 0]) // 2**20)
    return found


def _along_curve(problem: Terrain, landmarks: Landmarks, point: dict[str, Term], x: str, y: str) -> Iterator[dict[str, Term]]:
    """Where a landmark for x tends to a line x = slope*y, the slope's convergents come closest to it (Pell's equation)."""
    edges = [root for condition in problem.conditions for root in solve(condition.left, condition.right, x)]
    for place in [place for place in (*landmarks.of(x, False)[0], *edges) if y in place.variables][:4]:
        ratio = (place / var(y)).subs({**point, y: num(2) ** 1000, TURN.name: 0})
        slope = _number(problem, ratio, 900)
        if slope is None or not Fraction(1, 2**100) < abs(slope) < 2**100:
            continue
        top, bottom, top_before, bottom_before = 1, 0, 0, 1
        for _ in range(_MOST_CONVERGENTS):
            whole, slope = divmod(slope, 1)
            top, bottom, top_before, bottom_before = whole * top + top_before, whole * bottom + bottom_before, top, bottom
            yield {x: num(top), y: num(bottom)}
            if slope < Fraction(1, 2**100):
                break
            slope = 1 / slope
