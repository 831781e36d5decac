"""Theorem 8: ordinary hyperplanes on sparse data, where P[x_i != 0] <= C*i^(-alpha)."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from flint import arb
from hypothesis import strategies as st

from ... import geometry
from ...entries.bound import Bound
from ...kernel.records.interval import precision
from ...measuring.from_exact import as_fmpq
from ...results import Evidence, Measurement
from ...terms import Term, apply
from . import measured
from .shared import DECAYS, SAMPLES, sample_sizes

_ENTROPY = "(C/(alpha - 1)*ell^(1/alpha) + 1)*log(ell)"
_POWER = "(alpha/(alpha - 1))"
_A = "(4/eps^2*(C*2^(1/alpha)/(alpha - 1) + log(4/delta)))"
_B = "(8/eps^2*(C/(alpha - 1) + 2 + log(8/delta)))"

entropy_sparse = Bound(
    "margins.entropy_sparse",
    _ENTROPY,
    where=f"{SAMPLES}, C > 0, alpha > 1",
    quantity="the annealed entropy of ordinary hyperplanes, where P[x_i != 0] <= C*i^(-alpha)",
    source="Theorem 8",
    standing="false",
    trivial="ell*log(2)",
    note="It fails for small samples: at ell = 1 it is 0, and a continuous law on a line has the entropy log(2*ell). "
    "The order of growth, ell^(1/alpha)*log(ell), survives.",
    false_where=[f"{_ENTROPY} < log(2)", f"C >= 1, {_ENTROPY} < log(2*ell)"],
    from_data=measured.sparse,
)
entropy_sparse.repair(
    "C/(alpha - 1)*ell^(1/alpha) + ceil(ell^(1/alpha))*log(ell) + log(2)",
    note="The paper's argument, with the cut-off ceil(ell^(1/alpha)) and Cover's count of at most 2*ell^k in dimension k.",
)
sample_size_sparse = Bound(
    "margins.sample_size_sparse",
    f"2*{_A}^{_POWER}*log({_A}^{_POWER})",
    where="C > 0, alpha > 1, 0 < eps <= 1, 0 < delta < 1",
    quantity="the samples that ERM needs for an excess risk below eps*sqrt(least risk), with probability 1 - delta",
    source="Theorem 8",
    standing="false",
    note="The value can miss the proof's own sufficient condition. And where the least risk is 0, no sample size reaches "
    "the goal for every law. A bound of the same order that does not depend on the dimension holds for relative deviations.",
    false_where="delta <= 1/4",
    from_data=measured.sparse,
)
_relative = sample_size_sparse.repair(
    f"(2*{_POWER}*{_B}*log({_POWER}*{_B}))^{_POWER}/2",
    quantity="the samples from which every hyperplane has risk - empirical risk <= eps*sqrt(risk), with probability 1 - delta",
    note="It follows from Vapnik's relative bound 4*exp(H(2*ell) - eps^2*ell/4) and the repaired entropy bound.",
    inherit=False,
)


@cache
def _labelings_on_a_line(ell: int) -> int:
    return geometry.count_dichotomies(np.arange(ell)[:, None], 0).exact


@entropy_sparse.test(
    ell=st.integers(1, 30),
    alpha=DECAYS,
    extremal=[{"ell": 2, "alpha": 3}, {"ell": 1, "alpha": 2}, {"ell": 15, "alpha": 10}],
    cases=8,
    climb=0,
)
def line(ell: int, alpha: Fraction) -> tuple[Term, dict[str, Any]]:
    """A continuous law on the first axis. Its ell points are distinct, so their labelings can be counted once for all."""
    return apply("log", _labelings_on_a_line(ell)), {"ell": ell, "C": 1, "alpha": alpha}


@entropy_sparse.test(
    ell=sample_sizes(3, 5),
    alpha=st.integers(2, 4),
    C=st.sampled_from([Fraction(1), Fraction(1, 2), Fraction(2)]),
    extremal=[{"ell": 100, "alpha": 3, "C": Fraction(2)}],
    cases=10,
    climb=0,
    expect="tested",
)
def keywords(ell: int, alpha: int, C: Fraction) -> tuple[Measurement, dict[str, Any]]:
    """Large samples of independent 0/1 features, the first of which is always set if C >= 1; summed over every subset."""
    chances = [min(Fraction(1), C / i**alpha) for i in range(1, 4 if C >= 1 else 3)]
    pages = list(product((0, 1), repeat=len(chances)))
    weights = [math.prod(chance if bit else 1 - chance for chance, bit in zip(chances, page, strict=True)) for page in pages]
    return geometry.annealed_entropy(pages, ell, 0, weights=weights), {"ell": ell, "C": C, "alpha": alpha}


def _needed(fails: Callable[[int], bool]) -> Measurement:
    """One more than a sample size that certainly `fails`, by bisection. Any size that suffices for good is at least this."""
    failing, passing = 1, 2
    with precision(256):
        while fails(passing):
            failing, passing = passing, passing**2
        while passing - failing > 1:
            middle = (failing + passing) // 2
            failing, passing = (middle, passing) if fails(middle) else (failing, middle)
    return Measurement(passing, passing, math.inf, Evidence.RIGOROUS)


def _balls(*values: Fraction) -> list[arb]:
    return [arb(as_fmpq(Fraction(value))) for value in values]


_TENTH = Fraction(1, 10)
_EXAMPLE = {"C": 1, "alpha": 2, "eps": _TENTH, "delta": _TENTH}
_SETTINGS: dict[str, Any] = {
    "C": st.sampled_from([Fraction(1), Fraction(1, 10), Fraction(10), Fraction(1000)]),
    "alpha": DECAYS,
    "eps": st.sampled_from([_TENTH, Fraction(1, 2), Fraction(9, 10), Fraction(1, 100)]),
    "delta": st.sampled_from([_TENTH, Fraction(1, 2), Fraction(1, 10**6)]),
}


@sample_size_sparse.test(extremal=[{"mass": Fraction(1, 10**digits)} for digits in range(6, 12)])
def rare_feature(mass: Fraction) -> tuple[Measurement, dict[str, Any]]:
    """The samples that ERM needs if a rare point e_1 has a label of its own, and all other mass is at 0.

    The least risk is 0, so any error misses the goal. While e_1 is unseen, ERM errs half the time for one of its two labels.
    """
    return _needed(lambda ell: arb(as_fmpq(1 - mass)) ** ell / 2 > as_fmpq(_TENTH)), _EXAMPLE


@sample_size_sparse.test(extremal=[_EXAMPLE], cases=20, climb=0, **_SETTINGS)
def own_condition(C: Fraction, alpha: Fraction, eps: Fraction, delta: Fraction) -> tuple[Measurement, dict[str, Any]]:
    """The least sample size that meets the sufficient condition in the proof, which the printed value is said to meet."""

    def fails(ell: int) -> bool:
        c, a, e, d = _balls(C, alpha, eps, delta)
        return e**2 * arb(ell) ** (1 - 1 / a) / 4 < c * 2 ** (1 / a) * arb(2 * ell).log() / (a - 1) + (4 / d).log()

    return _needed(fails), {"C": C, "alpha": alpha, "eps": eps, "delta": delta}


@_relative.test(extremal=[_EXAMPLE], cases=25, climb=0, **_SETTINGS)
def vapnik_condition(C: Fraction, alpha: Fraction, eps: Fraction, delta: Fraction) -> tuple[Measurement, dict[str, Any]]:
    """The least sample size at which Vapnik's relative bound, with the repaired entropy, is at most delta."""

    def fails(ell: int) -> bool:
        c, a, e, d = _balls(C, alpha, eps, delta)
        cut_off = arb(2 * ell) ** (1 / a)
        entropy = c / (a - 1) * cut_off + cut_off.ceil() * arb(2 * ell).log() + arb(2).log()
        return entropy - e**2 * ell / 4 > (d / 4).log()

    return _needed(fails), {"C": C, "alpha": alpha, "eps": eps, "delta": delta}


@_relative.test(extremal=[_EXAMPLE], cases=25, climb=0, **_SETTINGS)
def unseen_point(C: Fraction, alpha: Fraction, eps: Fraction, delta: Fraction) -> tuple[Measurement, dict[str, Any]] | None:
    """The samples that are needed to see a point whose mass is just over eps^2. Until then some hyperplane misses the goal."""
    mass = eps**2 * Fraction(101, 100)
    if mass > C or 1 - mass <= delta:
        return None
    return _needed(lambda ell: arb(as_fmpq(1 - mass)) ** ell > as_fmpq(delta)), {
        "C": C,
        "alpha": alpha,
        "eps": eps,
        "delta": delta,
    }
