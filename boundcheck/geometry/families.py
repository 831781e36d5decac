"""Closed forms for spikes: vectors of one length on different axes, with or without the origin beside them.

A regular simplex is such a family too, moved, as far as affine hyperplanes in l_2 can tell.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb, arb_poly

from ..kernel.queries import sign_of, simplify
from ..kernel.records.interval import precision
from ..kernel.rules.separation import compare
from ..measuring.arguments import Exponent
from ..measuring.from_exact import as_fmpq, measured_ball
from ..numerics.digits import nearest_float
from ..results import Evidence, Measurement
from ..terms import OO, Term, apply, num
from .cloud import Cloud
from .separation.exact_reals import Undecided

#: The most spikes that can be seen in one sample, if their number is finite.
MAX_SEEN = 3000
_MAX_EQUIDISTANT = 64
#: Floats decide between a margin and Delta only if they differ by this share.
_CLEARLY_APART = 1e-9


def basis_margin(size: int, k: int, p: Exponent) -> Term:
    """Of k unit vectors against the other size - k. The nearest points of the hulls are the centroids."""
    if p.term is OO:
        return num(Fraction(1, 2 * min(k, size - k)))
    if 2 * k == size:
        return num(size) ** (p.inverse - 1)
    return (num(k) ** (1 - p.term) + num(size - k) ** (1 - p.term)) ** p.inverse / 2


class Spikes:
    """How many labelings of spikes of this `length` are realised at `delta`. Undecided is raised at a tie beyond the kernel."""

    def __init__(self, length: Term, delta: Term, p: Exponent, affine: bool = True) -> None:
        self.p, self.affine = p, affine
        self.needed = delta / length
        self.rough = nearest_float(self.needed)

    def _reaches(self, rough: float, margin: Any) -> bool:
        if abs(rough - self.rough) > _CLEARLY_APART * rough:
            return rough > self.rough
        sign = compare(margin(), self.needed, self.p.term)
        if sign is None:
            raise Undecided
        return sign >= 0

    def _centroid_reaches(self, size: int, share: Fraction) -> bool:
        """Whether `share` of the distance from 0 to the centroid of so many spikes is at least Delta."""
        return self._reaches(share * size ** (1 / self.p.value - 1), lambda: share * num(size) ** (self.p.inverse - 1))

    def _split_reaches(self, size: int, k: int) -> bool:
        p = self.p.value
        rough = k ** (1 / p - 1) * (1 + (k / (size - k)) ** (p - 1)) ** (1 / p) / 2
        return self._reaches(rough, lambda: basis_margin(size, k, self.p))

    def most_against_origin(self, size: int) -> int:
        """The most spikes that a hyperplane can cut off from 0."""
        return bisect_left(range(1, size + 1), True, key=lambda k: not self._centroid_reaches(k, Fraction(1, 2)))

    def count(self, size: int, origin: bool, one: Any = 1) -> Any:
        """N for `size` spikes, and the origin if asked. It is an integer, or a ball if `one` is."""
        if not self.affine:
            return (2 * one) ** size if not origin and self._centroid_reaches(size, Fraction(1)) else 0
        if origin:
            most = self.most_against_origin(size)
            return (2 * one) ** (size + 1) if most == size else 2 * sum(binomials(size, most, one))
        most = bisect_left(range(1, size // 2 + 1), True, key=lambda k: not self._split_reaches(size, k))
        return (2 * one) ** size if most == size // 2 else 2 * sum(binomials(size, most, one))


def binomials(n: int, last: int, one: Any = 1) -> Iterator[Any]:
    """binomial(n, k) for k = 0..last, as integers or as balls."""
    value = one
    for k in range(last + 1):
        yield value
        value = value * (n - k) // (k + 1) if isinstance(value, int) else value * (n - k) / (k + 1)


def occupancy_bits(directions: int, ell: int) -> int:
    """A precision at which the cancellation in `occupancy` does no harm, even to a sum weighted by 2^j."""
    seen = min(directions, ell)
    return 128 + ell.bit_length() + int(seen * (4 + math.log2(directions / seen)))


def occupancy(directions: int, mass: Fraction, ell: int) -> tuple[list[arb], list[arb]]:
    """For ell draws of spikes that each have this mass, the rest being at the origin: the probabilities that exactly
    j = 0, 1, ... different spikes are drawn, with the origin and without it.

    By inclusion and exclusion each is binomial(directions, j) times a j-th difference, and these form a convolution.
    """
    seen = range(min(directions, ell) + 1)
    factorials = [arb.fac_ui(j) for j in seen]
    alternating = arb_poly([(-1) ** j / factorials[j] for j in seen])
    arrangements = [count * factorials[j] for j, count in enumerate(binomials(directions, seen[-1], arb(1)))]

    def staying_within(origin: Fraction) -> list[arb]:
        differences = arb_poly([arb(as_fmpq(origin + j * mass)) ** ell / factorials[j] for j in seen]) * alternating
        return [arrangements[j] * differences[j] for j in seen]

    either, without = staying_within(1 - directions * mass), staying_within(Fraction(0))
    return [both - alone for both, alone in zip(either, without, strict=True)], without


def family_entropy(spikes: Spikes, directions: int, mass: Fraction, ell: int) -> Measurement:
    """The annealed entropy of `directions` spikes of this mass each, and the rest of the mass at the origin."""
    with precision(occupancy_bits(directions, ell)):
        with_origin, without = occupancy(directions, mass, ell)
        mean = sum((chance * spikes.count(seen, False) for seen, chance in enumerate(without) if seen), arb(0))
        if directions * mass < 1:
            mean += sum(chance * spikes.count(seen, True) for seen, chance in enumerate(with_origin))
        if not mean > 0:
            raise Undecided
        return measured_ball(mean.log(), "the closed form for spikes")


@dataclass(frozen=True)
class Family:
    """A cloud of `size` spikes. `origin` is the row of the point 0, if it has one."""

    cloud: Cloud
    length: Term
    size: int
    origin: int | None

    def spikes(self, delta: Term) -> Spikes:
        return Spikes(self.length, delta, self.cloud.p, self.cloud.affine)

    def count(self, delta: Term) -> int | None:
        try:
            return self.spikes(delta).count(self.size, self.origin is not None)
        except Undecided:
            return None


def recognise(cloud: Cloud) -> Family | None:
    """The family that these distinct points exactly are, if any."""
    if len(cloud) < 2 or cloud.evidence != Evidence.RIGOROUS:
        return None
    return (None if cloud.gram else _on_axes(cloud)) or _equidistant(cloud)


def _on_axes(cloud: Cloud) -> Family | None:
    floats = cloud.numbers.floats
    if not len(cloud) - 1 <= np.count_nonzero(floats) <= len(cloud):
        return None
    rows, columns = (indices.tolist() for indices in np.nonzero(floats))
    if len(set(rows)) != len(rows) or len(set(columns)) != len(columns):
        return None
    lengths = [apply("abs", entry) for entry in dict.fromkeys(map(cloud.numbers.term, rows, columns))]
    if any(sign_of(length - lengths[0]) != 0 for length in lengths[1:]):
        return None
    return Family(cloud, simplify(lengths[0]), len(rows), next(iter(set(range(len(cloud))) - set(rows)), None))


def _equidistant(cloud: Cloud) -> Family | None:
    if not (cloud.p.is_euclidean and cloud.affine and len(cloud) <= _MAX_EQUIDISTANT):
        return None
    gram = cloud.unit @ cloud.unit.T
    pairs = np.triu_indices(len(cloud), 1)
    rough = (gram.diagonal()[:, None] + gram.diagonal() - 2 * gram)[pairs]
    if not np.ptp(rough) < _CLEARLY_APART * rough.max():
        return None
    products = [cloud.products(row) for row in range(len(cloud))]
    squares = list(dict.fromkeys(products[i][i] + products[j][j] - 2 * products[i][j] for i, j in zip(*pairs, strict=True)))
    if any(sign_of(square - squares[0]) != 0 for square in squares[1:]):
        return None
    return Family(cloud, simplify(apply("sqrt", squares[0] / 2)), len(cloud), None)
