"""Theorems 1 to 4: the risk of a maximum-margin classifier.

The paper hides a polylogarithmic factor, which no number can refute. Instances test an explicit form of the same rate,
whose argument is in docs/papers/margins.md.
"""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ... import geometry
from ...entries.bound import Bound
from ...geometry.families import basis_margin, occupancy, occupancy_bits
from ...geometry.lp_norms import norms
from ...kernel.queries import simplify
from ...kernel.records.interval import precision
from ...measuring.arguments import read_exponent
from ...measuring.from_exact import as_fmpq
from ...results import Evidence, Measurement
from ...strategies import seeds
from ...terms import apply, num
from . import measured
from .shared import DECAYS, SAMPLES, TYPE, TYPES, banach_entropy, hilbert_entropy, sample_sizes, short_below

_WHERE = f"{SAMPLES}, Delta > 0, 0 < delta < 1"
_RISK = "the risk of a maximum-margin classifier with margin Delta, with probability 1 - delta"
_SKETCHED = "Theorem 3 has only a sketch of a proof, and Theorems 1, 2 and 4 rest on it."
_EXPLICIT = "For a Delta fixed in advance, and any hyperplane that separates the sample with that margin."
_HALF = Fraction(1, 2)


def _theorem(name: str, source: str, rate: str, where: str, note: str, from_data: Any, standing: str = "unproved") -> Bound:
    return Bound(
        f"margins.{name}",
        f"(polylog*{rate} + log(1/delta))/ell",
        where=f"{_WHERE}, polylog > 0{where}",
        quantity=_RISK,
        source=source,
        standing=standing,
        trivial=1,
        note=note,
        from_data=from_data,
    )


def _explicit(bound: Bound, entropy: str, where: str = "", **changes: Any) -> Bound:
    """`entropy` is Theorem 6 or 7 at Delta/2."""
    return bound.explicit_form(f"({entropy} + log(1/delta))/(ell*log(3/2))", _WHERE + where, **{"note": _EXPLICIT} | changes)


risk_heavy_tail = _theorem(
    "risk_heavy_tail",
    "Theorem 1",
    "sqrt(zeta(2*alpha)*ell)/Delta",
    ", alpha > 1",
    f"For |x_i| <= C*i^(-alpha); polylog also hides the factor C. {_SKETCHED}",
    measured.sample_size,
)
risk_spectral = _theorem(
    "risk_spectral",
    "Theorem 2",
    "sqrt(ell)/Delta",
    "",
    "The theorem scales each eigenfunction to mean square 1, and then the risk can stay at 1/4 while the bound tends to 0. "
    "Its proof scales the sum of squares to 1, and under that scaling the statement stands or falls with Theorem 4.",
    measured.sample_size,
    standing="false",
)
risk_banach = _theorem(
    "risk_banach",
    "Theorem 3",
    "T*r*ell^(1/p)/Delta",
    f", r >= 0, {TYPE}",
    f"For E norm(x)^p = r^p in a space of type p with constant T. {_SKETCHED}",
    measured.in_banach_space,
)
risk_hilbert = _theorem(
    "risk_hilbert", "Theorem 4", "r*sqrt(ell)/Delta", ", r >= 0", f"For E norm(x)^2 = r^2. {_SKETCHED}", measured.in_hilbert_space
)
_summed = risk_spectral.repair(
    risk_spectral.term,
    quantity=f"{_RISK}, if each eigenfunction has sum of f(v)^2 = 1",
    standing="unproved",
    note=_SKETCHED,
)

_heavy_tail = _explicit(
    risk_heavy_tail, hilbert_entropy("C*sqrt(zeta(2*alpha))", "(Delta/2)"), ", alpha > 1, C > 0", from_data=measured.heavy_tailed
)
_spectral = _explicit(risk_spectral, hilbert_entropy("1", "(Delta/2)"), standing="false", note=risk_spectral.note)
_spectral_summed = _explicit(_summed, hilbert_entropy("1", "(Delta/2)"))
_banach = _explicit(risk_banach, banach_entropy("(1/p)", "p", "(Delta/2)"), f", r >= 0, {TYPE}")
_hilbert = _explicit(risk_hilbert, hilbert_entropy("r", "(Delta/2)"), ", r >= 0")


def missed_spikes(ell: int, directions: int, mass: Fraction, delta: Fraction, p: Any = 2) -> tuple[Fraction, dict[str, Any]]:
    """The origin is labeled +1, and so many unit spikes of this mass are labeled -1. A classifier errs on those it has not seen.

    If it sees the origin and at most j spikes, its margin is at least j^(1/p - 1)/2. This returns the risk that it has at
    the least j that is more likely than delta, and that margin.
    """
    with precision(occupancy_bits(directions, ell)):
        chances = accumulate(occupancy(directions, mass, ell)[0])
        seen = next(j for j, chance in enumerate(chances) if chance > as_fmpq(delta))
    margin = num(max(seen, 1)) ** (1 / Fraction(p) - 1) / 2
    return (directions - seen) * mass, {"ell": ell, "Delta": margin, "delta": delta}


#: `rarity` is the number of samples for each draw of one spike, in units of ell.
_SPIKES: dict[str, Any] = {
    "directions": st.integers(1, 40),
    "rarity": st.integers(1, 20),
    "delta": st.sampled_from([Fraction(1, 20), Fraction(1, 2), Fraction(1, 1000), Fraction(1, 10**9)]),
    "cases": 30,
    "climb": 30,
}
_ONE_SPIKE = {"directions": 1, "rarity": 1, "delta": Fraction(1, 20)}


@_hilbert.test(ell=sample_sizes(4, 9), extremal=[{"ell": 10**4, **_ONE_SPIKE}], **_SPIKES)
def rare_spikes(ell: int, directions: int, rarity: int, delta: Fraction) -> tuple[Fraction, dict[str, Any]]:
    """The risk that is exceeded with probability delta, exactly, when one class is a few rare orthogonal vectors."""
    mass = Fraction(1, rarity * ell)
    risk, parameters = missed_spikes(ell, directions, mass, delta)
    return risk, parameters | {"r": apply("sqrt", directions * mass)}


@_banach.test(ell=sample_sizes(4, 9), p=TYPES, extremal=[{"ell": 10**4, "p": Fraction(3, 2), **_ONE_SPIKE}], **_SPIKES)
def rare_spikes_in_l_p(ell: int, p: Fraction, directions: int, rarity: int, delta: Fraction) -> tuple[Fraction, dict[str, Any]]:
    """The risk that is exceeded with probability delta, exactly, when one class is a few rare basis vectors of l_p."""
    mass = Fraction(1, rarity * ell)
    risk, parameters = missed_spikes(ell, directions, mass, delta, p)
    return risk, parameters | {"r": num(directions * mass) ** (1 / p), "p": p, "T": 1}


@_heavy_tail.test(ell=sample_sizes(5, 15), alpha=DECAYS, extremal=[{"ell": 10**5, "alpha": 10, **_ONE_SPIKE}], **_SPIKES)
def rare_features(ell: int, alpha: Fraction, directions: int, rarity: int, delta: Fraction) -> tuple[Fraction, dict[str, Any]]:
    """The risk that is exceeded with probability delta, exactly, when one class has one of the first few features set."""
    risk, parameters = missed_spikes(ell, directions, Fraction(1, rarity * ell), delta)
    return risk, parameters | {"alpha": alpha, "C": num(directions) ** alpha}


@_spectral_summed.test(ell=sample_sizes(5, 9), extremal=[{"ell": 10**5, **_ONE_SPIKE}], **_SPIKES)
def lone_vertices(ell: int, directions: int, rarity: int, delta: Fraction) -> tuple[Fraction, dict[str, Any]]:
    """The risk that is exceeded with probability delta, exactly, when one class is a clique and the other a few lone vertices.

    With a loop at every vertex and k >= 1, each lone vertex maps to a unit vector, and the whole clique to one short
    vector. All are orthogonal, so the margin is no smaller than if the clique lay at 0.
    """
    return missed_spikes(ell, directions, Fraction(1, rarity * ell), delta)


def _unseen_spike(ell: int, mass: Fraction) -> dict[str, Any]:
    """With twice this delta no sample is the one spike, and then the classifier errs on all its mass."""
    return {"ell": ell, "Delta": _HALF, "delta": apply("exp", ell * apply("log", 1 - mass)) / 2}


#: At so small a delta the entropy no longer counts, and the tightness nears log(3/2).
_UNSEEN: dict[str, Any] = {
    "ell": sample_sizes(12, 18),
    "mass": st.integers(1, 30).map(lambda percent: Fraction(percent, 100)),
    "extremal": [{"ell": 10**18, "mass": Fraction(1, 100)}],
    "cases": 6,
    "climb": 0,
}


@_hilbert.test(**_UNSEEN)
def unseen_class(ell: int, mass: Fraction) -> tuple[Fraction, dict[str, Any]]:
    """The risk when one class is a unit vector that no sample shows, at the confidence of that event."""
    return mass, _unseen_spike(ell, mass) | {"r": apply("sqrt", mass)}


@_banach.test(**_UNSEEN)
def unseen_class_in_l_p(ell: int, mass: Fraction) -> tuple[Fraction, dict[str, Any]]:
    """The same risk of an unseen class, in l_p with p = 3/2."""
    return mass, _unseen_spike(ell, mass) | {"r": num(mass) ** Fraction(2, 3), "p": Fraction(3, 2), "T": 1}


@_heavy_tail.test(**_UNSEEN)
def unseen_feature(ell: int, mass: Fraction) -> tuple[Fraction, dict[str, Any]]:
    """The risk when one class has the first feature set and no sample shows it, at the confidence of that event."""
    return mass, _unseen_spike(ell, mass) | {"alpha": 2, "C": 1}


@_spectral_summed.test(**_UNSEEN)
def unseen_vertex(ell: int, mass: Fraction) -> tuple[Fraction, dict[str, Any]]:
    """The risk when one class is a lone vertex beside a clique and no sample shows it, at the confidence of that event."""
    return Fraction(1, round(1 / mass)), _unseen_spike(ell, Fraction(1, round(1 / mass)))


@_spectral.test(extremal=[{"ell": 10**digits} for digits in (3, 4, 5, 6)])
def mean_normalisation(ell: int) -> tuple[Fraction, dict[str, Any]]:
    """A risk that is certain on a regular graph of 4*ell vertices with balanced labels, at k = 0 and with mean of f(v)^2 = 1.

    The vertices map to orthogonal vectors of norm sqrt(4*ell). All that were not drawn get one label, and each class has
    at least ell of them.
    """
    vertices = 4 * ell
    margin = simplify(apply("sqrt", vertices) * basis_margin(ell, ell // 2, read_exponent(2)))
    return Fraction(vertices // 2 - ell, vertices), {"ell": ell, "Delta": margin, "delta": _HALF}


_RUNS, _RANK = 31, 3
#: The chance that fewer than _RANK of _RUNS draws lie on one side of the median, or on the other.
_MEDIAN_ERROR = 2 * sum(math.comb(_RUNS, below) for below in range(_RANK)) / 2**_RUNS
_ATOMS, _DIMENSION, _LARGE_SAMPLE = 40, 5, 10**12


def _median_risk(seed: int, alpha: Fraction, p: Fraction) -> tuple[Measurement, dict[str, Any], float]:
    """On a law of power-law points, two common and the others rare: the median risk, the parameters, and r."""
    rng = np.random.default_rng(seed)
    points = geometry.power_law_sampler(1, alpha, _DIMENSION)(rng, 4 * _ATOMS)
    points = np.vstack([np.outer([1, -1], np.eye(_DIMENSION)[0]), points[np.abs(points[:, 0] - 0.7) > 0.15][:_ATOMS]])
    labels = np.where(points[:, 0] > 0.7, 1, -1)
    weights = np.array([0.5, 0.5] + [0.005 / _LARGE_SAMPLE] * (len(points) - 2))
    weights /= weights.sum()
    risks = []
    for _ in range(_RUNS):
        seen = rng.multinomial(_LARGE_SAMPLE, weights[::-1])[::-1] > 0
        risks.append(geometry.max_margin_classifier(points[seen], labels[seen], p).risk(points, labels, weights=weights).value)
    risks.sort()
    median = Measurement(risks[_RUNS // 2], risks[_RANK - 1], risks[-_RANK], Evidence.STATISTICAL, None, _MEDIAN_ERROR)
    parameters = {"ell": _LARGE_SAMPLE, "Delta": short_below(geometry.margin(points, labels, p).low), "delta": _HALF}
    return median, parameters, float(weights @ norms(points, float(p)) ** float(p)) ** float(1 / p)


@_heavy_tail.test(seed=seeds(), alpha=DECAYS, cases=3, climb=0)
def fitted_on_power_laws(seed: int, alpha: Fraction) -> tuple[Measurement, dict[str, Any]]:
    """The median risk of classifiers fitted to samples of a law with |x_i| <= i^(-alpha)."""
    median, parameters, _ = _median_risk(seed, alpha, Fraction(2))
    return median, parameters | {"alpha": alpha, "C": 1}


@_hilbert.test(seed=seeds(), alpha=DECAYS, cases=3, climb=0)
def fitted(seed: int, alpha: Fraction) -> tuple[Measurement, dict[str, Any]]:
    """The median risk of classifiers fitted to samples of a law with common and rare points."""
    median, parameters, r = _median_risk(seed, alpha, Fraction(2))
    return median, parameters | {"r": r}


@_banach.test(seed=seeds(), alpha=DECAYS, p=TYPES, cases=3, climb=0)
def fitted_in_l_p(seed: int, alpha: Fraction, p: Fraction) -> tuple[Measurement, dict[str, Any]]:
    """The median risk of classifiers fitted in l_p to samples of a law with common and rare points."""
    median, parameters, r = _median_risk(seed, alpha, p)
    return median, parameters | {"r": r, "p": p, "T": 1}
