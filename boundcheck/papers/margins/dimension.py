"""Lemmas 2, 4 and 5: the VC dimension of gap-tolerant classifiers on a ball, and its exact value in a Hilbert space.

A shattered set shows that the dimension is at least its size, so each property here measures such a size.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ... import geometry
from ...entries.bound import Bound
from ...geometry.cloud import Cloud
from ...geometry.families import basis_margin
from ...geometry.margins import margin_of
from ...measuring.arguments import read_exponent
from ...results import Status
from ...strategies import point_sets
from ...terms import Term, apply, num
from . import measured
from .shared import TYPE, TYPES, short_below

Sized = tuple[int, dict[str, Any]]
_BALL = "R > 0, Delta > 0"
_IN_HILBERT_SPACE = "the VC dimension on a ball of radius R in a Hilbert space"
#: The largest even number of points that can be shattered.
_EVEN = "2*floor((R^2/Delta^2 + 1)/2)"
_RATIOS = st.builds(Fraction, st.integers(10, 400), st.integers(10, 40))

vc_hilbert = Bound(
    "margins.vc_hilbert",
    "floor(R^2/Delta^2) + 1",
    where=_BALL,
    quantity=_IN_HILBERT_SPACE,
    source="Lemma 2",
    standing="false",
    note="The equilateral triangle is shattered at Delta = 3*R/4, where the bound is 2. It is too small by 1, exactly for "
    "R^2/Delta^2 in [16/9, 2), [96/25, 4), [288/49, 6), ... Theorem 6, which uses it, survives.",
    false_where=f"{_EVEN} - {_EVEN}/({_EVEN} + 1)^2 <= R^2/Delta^2, R^2/Delta^2 < {_EVEN}",
    from_data=measured.hilbert_ball,
)
_rounded_up = vc_hilbert.repair("floor(R^2/Delta^2 + 2/9) + 1", note="The triangle shows that 2/9 cannot be lowered.")
vc_hilbert_exact = Bound(
    "margins.vc_hilbert_exact",
    f"min({_EVEN} + 1, floor(R^2/Delta^2 + {_EVEN}/({_EVEN} + 1)^2) + 1)",
    where=_BALL,
    quantity=_IN_HILBERT_SPACE,
    source="derived",
    note="Not in the paper; docs/papers/margins.md has the argument. It is an equality if the space has enough dimensions: "
    "n points can be shattered just when R^2/Delta^2 >= n - 1 for even n, or >= n - 1 - (n - 1)/n^2 for odd n, and the "
    "regular simplex is then shattered.",
    from_data=measured.hilbert_ball,
)
vc_banach_upper = Bound(
    "margins.vc_banach_upper",
    "(3*T*R/Delta)^(p/(p - 1)) + 64",
    where=f"{_BALL}, {TYPE}",
    quantity="the VC dimension on a ball of radius R in a space of type p with constant T",
    source="Lemma 4",
    note="The proof's lambda = 8 needs 193 points, but lambda = 3 works from 58, so the lemma stands.",
    from_data=measured.banach_ball,
)
vc_banach_lower = Bound(
    "margins.vc_banach_lower",
    "(R/Delta)^(p/(p - 1))",
    where=f"{_BALL}, 1 < p <= 2",
    side="lower",
    quantity="the VC dimension on a ball of radius R in l_p",
    source="Lemma 5",
    standing="false",
    trivial="min(2, floor(R/Delta) + 1)",
    note="At p = 3/2 and Delta = 25*R/32 the bound is 2.097 and the dimension is 2. It fails only by rounding, and only "
    "for l_p: the claim that some space of type p attains it is not refuted.",
    false_where="p == 3/2, R/Delta <= 32/25, (R/Delta)^3 > 2",
    from_data=measured.banach_ball,
)
_rounded_down = vc_banach_lower.repair("floor((R/Delta)^(p/(p - 1)))", note="So many basis vectors are shattered.")


def _shattered(points: np.ndarray, delta: Any, p: Any = 2) -> int:
    """The size of the set if the kernel proves that it is shattered, and otherwise 0."""
    return len(points) * (geometry.shatters(points, delta, p).status == Status.PROVED)


@cache
def _least_simplex_margin(n: int) -> Any:
    """Measured for each number of +1s; by symmetry it does not matter which vertices have them."""
    vertices = geometry.simplex(n)
    margins = [geometry.margin(vertices, np.arange(n) < k) for k in range(1, n // 2 + 1)]
    return min(margins, key=float).exact


@vc_hilbert_exact.test(extremal=[{"n": n} for n in range(2, 9)])
@vc_hilbert.test(extremal=[{"n": n} for n in range(2, 9)])
@cache
def simplex(n: int) -> Sized:
    """The regular simplex, at the least margin of its labelings, with a certificate that it is shattered."""
    delta = _least_simplex_margin(n)
    return _shattered(geometry.simplex(n), delta), {"R": 1, "Delta": delta}


def _at_least_margin(points: np.ndarray) -> Sized | None:
    points = points.round(4)
    cloud, least = Cloud.read(points, 2, affine=True, gram=False), 1.0
    for rest in product((1, -1), repeat=len(points) - 1):
        least = min(least, margin_of(cloud, np.array([1, *rest]), exactly=False).low)
        if least < 0.01:
            return None
    delta = short_below(least)
    return _shattered(points, delta), measured.hilbert_ball(points, {}) | {"Delta": delta}


@vc_hilbert.test(points=point_sets(4, min_size=4), extremal=[{"points": np.eye(4)}], cases=30, climb=20, expect="tested")
def four_points(points: np.ndarray) -> Sized | None:
    """Four random points, just below the least margin of their labelings. The lemma is right about even numbers of points."""
    return _at_least_margin(points)


@vc_hilbert_exact.test(points=point_sets(5, min_size=2), cases=30, climb=25)
@_rounded_up.test(points=point_sets(5, min_size=2), cases=30, climb=25)
def clouds(points: np.ndarray) -> Sized | None:
    """Random points, just below the least margin of their labelings."""
    return _at_least_margin(points)


def _thresholds() -> list[dict[str, Term]]:
    """R/Delta at which a simplex is just shattered, and a little less. Its margins are those of a basis, scaled."""
    ratios = [apply("sqrt", Fraction(n - 1, n)) / basis_margin(n, n // 2, read_exponent(2)) for n in (*range(2, 12), 1000, 1001)]
    return [{"ratio": ratio * share} for ratio in ratios for share in (1, 1 - Fraction(1, 10**30))]


@vc_hilbert_exact.test(ratio=_RATIOS, extremal=_thresholds, cases=30, climb=0, side="lower")
def attained(ratio: Any) -> Sized:
    """The largest simplex that is shattered, which shows that the formula is not too large either."""
    return geometry.largest_shattered(ratio, 1).value, {"R": ratio, "Delta": 1}


@vc_banach_upper.test(ratio=_RATIOS, p=TYPES, extremal=[{"ratio": 1000, "p": Fraction(2)}], cases=30, climb=0)
def centred_basis(ratio: Fraction, p: Fraction) -> Sized:
    """Basis vectors of l_p, moved so that the most of them are shattered inside the ball."""
    return geometry.largest_shattered(ratio, 1, p).value, {"R": ratio, "Delta": 1, "p": p, "T": 1}


@vc_banach_lower.test(extremal=[{"n": n, "p": p} for n in (3, 4, 6) for p in (Fraction(2), Fraction(3, 2))], expect="tested")
@cache
def basis(n: int, p: Fraction) -> Sized:
    """n basis vectors at the proof's Delta = n^(1/p - 1), where the bound is n, with a certificate that they are shattered."""
    delta = num(n) ** (1 / p - 1)
    return _shattered(geometry.basis(n), delta, p), {"R": 1, "Delta": delta, "p": p}


@_rounded_down.test(ratio=_RATIOS, p=TYPES, extremal=[{"ratio": 2, "p": Fraction(3, 2)}], cases=30, climb=0)
def largest_found(ratio: Fraction, p: Fraction) -> Sized:
    """The largest shattered set that is found in l_p, at any R/Delta."""
    return geometry.largest_shattered(ratio, 1, p).value, {"R": ratio, "Delta": 1, "p": p}


vc_banach_lower.lemma(
    "three_points",
    "abs(1 - (1 + u + v)/3)^(3/2) + abs(u - (1 + u + v)/3)^(3/2) + abs(v - (1 + u + v)/3)^(3/2)"
    " < (25/24)^(3/2)*(1 + abs(u)^(3/2) + abs(v)^(3/2))",
    "-1 <= u <= 1, -1 <= v <= 1",
    refutes=True,
    budget=600,
    description="At p = 3/2, R = 1, Delta = 25/32 the bound is 32768/15625 = 2.097, but no three points are shattered.",
    assumed=[
        "Each of three points that are shattered at Delta = 25/32 lies at least 2*Delta from the midpoint of the other two, "
        "and so at least 4*Delta/3 = 25/24 from the centroid of all three.",
        "In each coordinate the three entries, in some order, are a multiple of (1, u, v) with |u|, |v| <= 1. Summing the claim "
        "over the coordinates, points of the unit ball of l_(3/2) cannot all lie that far from their centroid.",
    ],
)
