"""Theorems 6 and 7, and Lemma 1: the annealed entropy of gap-tolerant classifiers.

These bounds beat the trivial ell*log(2) only for large ell, so the instances are laws whose entropy is known at any ell.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ... import geometry
from ...entries.bound import Bound
from ...geometry.families import Spikes, family_entropy
from ...measuring.arguments import read_exponent
from ...results import Measurement
from ...strategies import point_sets
from ...terms import ONE, num
from . import measured
from .shared import SAMPLES, TYPE, TYPES, banach_entropy, hilbert_entropy, sample_sizes

Measured = tuple[Measurement, dict[str, Any]]
_MOMENTS = st.sampled_from([Fraction(2), Fraction(1), Fraction(4), Fraction(1, 2)])
_WIDTHS = st.integers(1, 20).map(lambda steps: Fraction(steps, 20))

entropy_hilbert = Bound(
    "margins.entropy_hilbert",
    hilbert_entropy("r", "Delta"),
    where=f"{SAMPLES}, r >= 0, Delta > 0",
    quantity="the annealed entropy, where E norm(x)^2 = r^2 in a Hilbert space",
    source="Theorem 6",
    trivial="ell*log(2)",
    note="The proof uses Lemma 2, which is false as printed. It goes through with R^2 a whole multiple of Delta^2, where "
    "the lemma is exact, so the theorem stands.",
    from_data=measured.in_hilbert_space,
)
entropy_banach = Bound(
    "margins.entropy_banach",
    banach_entropy("(p/(p + gamma*(p - 1)))", "gamma", "Delta"),
    where=f"{SAMPLES}, r >= 0, Delta > 0, {TYPE}, gamma > 0",
    quantity="the annealed entropy, where E norm(x)^gamma = r^gamma in a space of type p with constant T",
    source="Theorem 7",
    trivial="ell*log(2)",
    note="It never beats the trivial bound for ell <= 589.",
    from_data=measured.with_any_moment,
)
submultiplicative = Bound(
    "margins.submultiplicative",
    "N1*N2",
    where="N1 integer, N2 integer, N1 >= 1, N2 >= 1",
    quantity="the number of labelings of a union, where its two parts have N1 and N2",
    source="Lemma 1",
)


def _spike_law(ell: int, cut: int, drawn: int, p: Fraction, gamma: Fraction) -> Measured:
    """Unit spikes, of which a sample has `drawn` on average, and exactly `cut` can be cut off from 0."""
    mass, delta = Fraction(drawn, ell), num(cut) ** (1 / p - 1) / 2
    return geometry.spike_entropy(mass, 1, ell, delta, p), {"ell": ell, "r": num(mass) ** (1 / gamma), "Delta": delta}


@entropy_hilbert.test(
    ell=sample_sizes(4, 9),
    cut=st.integers(1, 60),
    drawn=st.integers(1, 200),
    extremal=[{"ell": 10**4, "cut": 31, "drawn": 81}, {"ell": 200, "cut": 2, "drawn": 4}],
    cases=30,
    climb=40,
)
def spikes(ell: int, cut: int, drawn: int) -> Measured:
    """A law that is mostly 0, and otherwise one of very many orthogonal vectors. Only the logarithm is slack on it."""
    return _spike_law(ell, cut, drawn, Fraction(2), Fraction(2))


@entropy_banach.test(
    ell=sample_sizes(5, 9),
    cut=st.integers(1, 200),
    drawn=st.integers(1, 600),
    p=TYPES,
    gamma=_MOMENTS,
    extremal=[{"ell": 10**4, "cut": 31, "drawn": 81, "p": Fraction(2), "gamma": Fraction(2)}],
    cases=30,
    climb=40,
)
def spikes_in_l_p(ell: int, cut: int, drawn: int, p: Fraction, gamma: Fraction) -> Measured:
    """A law that is mostly 0, and otherwise one of very many basis vectors of l_p."""
    entropy, parameters = _spike_law(ell, cut, drawn, p, gamma)
    return entropy, parameters | {"T": 1, "p": p, "gamma": gamma}


def _uniform_basis(ell: int, size: int, delta: Fraction, p: Fraction) -> Measured:
    entropy = family_entropy(Spikes(ONE, num(delta), read_exponent(p)), size, Fraction(1, size), ell)
    return entropy, {"ell": ell, "r": 1, "Delta": delta}


@entropy_hilbert.test(
    ell=sample_sizes(3, 6),
    size=st.integers(2, 100),
    delta=_WIDTHS,
    extremal=[{"ell": 500, "size": 100, "delta": Fraction(1, 2)}],
    cases=20,
    climb=20,
)
def basis(ell: int, size: int, delta: Fraction) -> Measured:
    """The uniform law on orthonormal vectors, by its closed form."""
    return _uniform_basis(ell, size, delta, Fraction(2))


@entropy_banach.test(
    ell=sample_sizes(5, 8),
    size=st.integers(2, 100),
    delta=_WIDTHS,
    p=TYPES,
    gamma=_MOMENTS,
    extremal=[{"ell": 10**5, "size": 100, "delta": Fraction(1, 4), "p": Fraction(3, 2), "gamma": Fraction(4)}],
    cases=20,
    climb=20,
)
def basis_in_l_p(ell: int, size: int, delta: Fraction, p: Fraction, gamma: Fraction) -> Measured:
    """The uniform law on basis vectors of l_p, by its closed form."""
    entropy, parameters = _uniform_basis(ell, size, delta, p)
    return entropy, parameters | {"T": 1, "p": p, "gamma": gamma}


@entropy_hilbert.test(points=point_sets(5), ell=sample_sizes(2, 4), delta=_WIDTHS, cases=25, climb=25)
def clouds(points: np.ndarray, ell: int, delta: Fraction) -> Measured:
    """The uniform law on a few random points, summed over every subset that a sample can be."""
    points = points.round(3)
    return geometry.annealed_entropy(points, ell, delta), measured.in_hilbert_space(points, {}) | {"ell": ell, "Delta": delta}


@submultiplicative.test(
    points=point_sets(7, min_size=3, max_dimension=3),
    split=st.integers(1, 6),
    delta=st.integers(0, 10).map(lambda steps: Fraction(steps, 20)),
    extremal=[{"points": np.array([[0], [0.1], [1]]), "split": 2, "delta": Fraction(1, 4)}],
    cases=40,
    climb=0,
)
def two_parts(points: np.ndarray, split: int, delta: Fraction) -> tuple[Measurement, dict[str, Any]] | None:
    """The labelings of random points and of two parts of them, counted. Parts that are both shattered would show nothing."""
    points, split = points.round(3), min(split, len(points) - 1)
    first, second = (geometry.count_dichotomies(part, delta).high for part in (points[:split], points[split:]))
    if first * second == 2 ** len(points):
        return None
    return geometry.count_dichotomies(points, delta), {"N1": first, "N2": second}
