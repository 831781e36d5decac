"""What each class of functions says of two points, which are both reals or both vectors.

The bounds on curvature are Theorems 2.1.5 and 2.1.10 of Nesterov, "Lectures on Convex Optimization". Taken at every pair
of points, the two-point inequalities say all that a class does (Taylor, Hendrickx and Glineur, 2017).
"""

from __future__ import annotations

from collections.abc import Callable

from ...terms import ZERO, Relation, Sort, Term, apply
from .theorem_form import Statement, Theorem

REAL, VECTOR, FUNCTION = Sort.REAL, Sort.VECTOR, Sort.FUNCTION


def size(x: Term) -> Term:
    return apply("norm" if x.sort is VECTOR else "abs", x)


def _squared(x: Term) -> Term:
    return size(x) ** 2 if x.sort is VECTOR else x**2


def _tangent(f: Term, x: Term, y: Term) -> Term:
    """The tangent at x, taken at y."""
    slope = apply("grad", f, x)
    return apply("value", f, x) + (apply("inner", slope, y - x) if x.sort is VECTOR else slope * (y - x))


def _parabola(f: Term, curvature: Term, x: Term, y: Term) -> Term:
    return _tangent(f, x, y) if curvature is ZERO else _tangent(f, x, y) + curvature / 2 * _squared(y - x)


def _above(f: Term, curvature: Term, x: Term, y: Term) -> Relation:
    return apply("value", f, y) >= _parabola(f, curvature, x, y)


def _below(f: Term, curvature: Term, x: Term, y: Term) -> Relation:
    return apply("value", f, y) <= _parabola(f, curvature, x, y)


def _change(op: str, f: Term, x: Term, y: Term) -> Term:
    return apply(op, f, y) - apply(op, f, x)


def _between(f: Term, least: Term, most: Term, x: Term, y: Term) -> Relation:
    """For a curvature from `least` to `most`: f less its least curvature is convex, and smooth with the difference."""
    excess = apply("value", f, y) - _parabola(f, least, x, y)
    if least is ZERO:
        return most * excess >= _squared(_change("grad", f, x, y)) / 2
    return (most - least) * excess >= _squared(_change("grad", f, x, y) - least * (y - x)) / 2


def _of_points(constants: int, points: int, statement: Callable[..., Statement]) -> Theorem:
    """Its arguments are the function, then the constants of its classes, then the points."""
    return Theorem([(FUNCTION, *[REAL] * constants, *[sort] * points) for sort in (REAL, VECTOR)], statement)


def _bounded_gradient(f: Term, bound: Term, x: Term, has_gradient: Term) -> Statement:
    return [has_gradient, apply("lipschitz", f, bound)], [size(apply("grad", f, x)) <= bound]


FUNCTION_THEOREMS: dict[str, Theorem] = {
    "increasing.keeps": Theorem(
        [(FUNCTION, REAL, REAL)],
        lambda f, x, y: ([apply("increasing", f), x <= y], [apply("value", f, x) <= apply("value", f, y)]),
    ),
    "convex.tangent": _of_points(0, 2, lambda f, x, y: ([apply("convex", f)], [_above(f, ZERO, x, y)])),
    "concave.tangent": _of_points(0, 2, lambda f, x, y: ([apply("concave", f)], [_below(f, ZERO, x, y)])),
    "strongly_convex.parabola": _of_points(1, 2, lambda f, m, x, y: ([apply("strongly_convex", f, m)], [_above(f, m, x, y)])),
    "smooth.below": _of_points(1, 2, lambda f, c, x, y: ([apply("smooth", f, c)], [_below(f, c, x, y)])),
    "smooth.above": _of_points(1, 2, lambda f, c, x, y: ([apply("smooth", f, c)], [_above(f, -c, x, y)])),
    "smooth.gradients": _of_points(
        1, 2, lambda f, c, x, y: ([apply("smooth", f, c)], [size(_change("grad", f, x, y)) <= c * size(y - x)])
    ),
    "smooth.interpolation": _of_points(1, 2, lambda f, c, x, y: ([apply("smooth", f, c)], [_between(f, -c, c, x, y)])),
    "convex.interpolation": _of_points(
        1, 2, lambda f, c, x, y: ([apply("convex", f), apply("smooth", f, c)], [_between(f, ZERO, c, x, y)])
    ),
    "concave.interpolation": _of_points(
        1, 2, lambda f, c, x, y: ([apply("concave", f), apply("smooth", f, c)], [_between(f, -c, ZERO, x, y)])
    ),
    "strongly_convex.interpolation": _of_points(
        2, 2, lambda f, m, c, x, y: ([apply("strongly_convex", f, m), apply("smooth", f, c)], [_between(f, m, c, x, y)])
    ),
    "lipschitz.values": _of_points(
        1, 2, lambda f, c, x, y: ([apply("lipschitz", f, c)], [size(_change("value", f, x, y)) <= c * size(y - x)])
    ),
    "convex.lipschitz": _of_points(1, 1, lambda f, c, x: _bounded_gradient(f, c, x, apply("convex", f))),
    "concave.lipschitz": _of_points(1, 1, lambda f, c, x: _bounded_gradient(f, c, x, apply("concave", f))),
    "smooth.lipschitz": _of_points(2, 1, lambda f, s, c, x: _bounded_gradient(f, c, x, apply("smooth", f, s))),
    "strongly_convex.lipschitz": _of_points(2, 1, lambda f, m, c, x: _bounded_gradient(f, c, x, apply("strongly_convex", f, m))),
}
