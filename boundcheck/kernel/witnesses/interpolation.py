"""Whether some function of a class has given values and gradients at given points."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, permutations
from typing import NamedTuple

from ...terms import Declined
from ..constants.closed_reals import NOUGHT, Real
from .exact_arrays import Arrays, Vector

_TWO = Fraction(2)


class Datum(NamedTuple):
    """A number is held as a vector of length 1."""

    x: Vector
    value: Real
    gradient: Vector | None


class Limits(NamedTuple):
    """None stands for no limit. f - low*|x|^2/2 is convex, f - high*|x|^2/2 is concave, and f is `steepest`-Lipschitz."""

    low: Real | None = None
    high: Real | None = None
    steepest: Real | None = None
    rises: bool = False


def limits_of(on: Arrays, properties: Sequence[tuple[str, Real]]) -> Limits:
    """Each property comes with its constant, which is 0 for those that have none."""

    def extreme(op: str, numbers: list[Real]) -> Real | None:
        return on.apply(op, *numbers) if len(numbers) > 1 else next(iter(numbers), None)

    def constants(*names: str) -> list[Real]:
        return [constant for name, constant in properties if name in names]

    lows = constants("convex", "strongly_convex") + [on.opposite(constant) for constant in constants("smooth")]
    highs, steepest = constants("concave", "smooth"), constants("lipschitz")
    return Limits(extreme("max", lows), extreme("min", highs), extreme("min", steepest), bool(constants("increasing")))


def is_interpolable(on: Arrays, data: Sequence[Datum], limits: Limits) -> bool:
    """Raises Declined where only necessary conditions are known."""
    low, high, steepest, rises = limits
    if any(on.equal(a.x, b.x) for a, b in combinations(data, 2)) or (rises and any(len(a.x) > 1 for a in data)):
        raise Declined("a point is listed twice, or a function of several numbers is said to increase")
    if steepest is not None and on.holds(steepest, "<"):
        return False
    if low is None and high is None:
        return all(_keeps_order_and_distance(on, a, b, limits) for a, b in permutations(data, 2))
    if low is not None and high is not None and on.holds(low, ">", high):
        return False
    if not all(_fits_curvature(on, a, b, low, high) for a, b in permutations(data, 2)):
        return False
    return _keeps_slopes(on, data, limits) if rises or steepest is not None else True


def _keeps_order_and_distance(on: Arrays, a: Datum, b: Datum, limits: Limits) -> bool:
    """Such data extend to a Lipschitz function by McShane's theorem, and on the line to a broken line."""
    rise = on.minus(b.value, a.value)
    if limits.rises and on.holds(a.x[0], "<", b.x[0]) and on.holds(rise, "<"):
        return False
    return limits.steepest is None or on.holds(rise, "<=", on.scale(limits.steepest, on.norm(on.minus(b.x, a.x))))


def _gradient(datum: Datum) -> Vector:
    if datum.gradient is None:
        raise Declined("this class needs a gradient at each point")
    return datum.gradient


def _fits_curvature(on: Arrays, a: Datum, b: Datum, low: Real | None, high: Real | None) -> bool:
    """The condition of Taylor, Hendrickx and Glineur (2017), for f less a quadratic. On all pairs, it is also sufficient."""
    curvature = high if low is None else low
    assert curvature is not None
    step = on.minus(b.x, a.x)
    parabola = on.total([a.value, on.inner(_gradient(a), step), on.scale(on.shrink(curvature, _TWO), on.inner(step, step))])
    excess = on.minus(b.value, parabola)
    if low is None or high is None:
        return on.holds(excess, "<=" if low is None else ">=")
    turn = on.minus(on.minus(_gradient(b), _gradient(a)), on.scale(low, step))
    room = on.scale(_TWO, on.minus(high, low))
    return on.holds(excess, ">=") and on.holds(on.scale(room, excess), ">=", on.inner(turn, turn))


def _keeps_slopes(on: Arrays, data: Sequence[Datum], limits: Limits) -> bool:
    """For data that fit the curvature. A convex or concave interpolant needs no gradients beyond the hull of those listed."""
    low, high, steepest, rises = limits
    if low is not None and on.holds(low, ">"):
        return False  # Its gradient takes every value.
    if high is not None and on.holds(high, "<"):
        return False
    for gradient in map(_gradient, data):
        if rises and on.holds(gradient[0], "<"):
            return False
        if steepest is not None and on.holds(on.inner(gradient, gradient), ">", on.scale(steepest, steepest)):
            return False
    pairs = list(permutations(data, 2))
    if all(_fits_curvature(on, a, b, NOUGHT, high) for a, b in pairs):
        return True
    if all(_fits_curvature(on, a, b, low, NOUGHT) for a, b in pairs):
        return True
    if low is None or high is None or len(data[0].x) > 1:
        raise Declined("no sufficient condition is known for this class")
    floor = NOUGHT if rises else on.opposite(steepest)
    rising = [(a, b) for a, b in pairs if on.holds(a.x[0], "<", b.x[0])]
    return all(
        _fits_between(on, a, b, (high, low), steepest, "<=") and _fits_between(on, a, b, (low, high), floor, ">=")
        for a, b in rising
    )


def _fits_between(on: Arrays, a: Datum, b: Datum, bends: tuple[Real, Real], cap: Real | None, op: str) -> bool:
    """On the line, the extreme derivative from a to b bends one way up to the cap, stays there, and bends back.

    Every rise between the two extremes' integrals is that of a mixture of them. One that never meets its cap is the
    extreme that the condition on curvature speaks of.
    """
    if cap is None:
        return True
    climbs = on.minus(cap, _gradient(a)[0]), on.minus(_gradient(b)[0], cap)
    there, back = (on.shrink(climb, bend) for climb, bend in zip(climbs, bends, strict=True))
    width = on.minus(b.x[0], a.x[0])
    if on.holds(on.plus(there, back), ">=", width):
        return True
    corners = on.shrink(on.minus(on.scale(climbs[1], back), on.scale(climbs[0], there)), _TWO)
    return on.holds(on.minus(b.value, a.value), op, on.plus(on.scale(cap, width), corners))
