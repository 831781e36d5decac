"""Annealed entropy: the logarithm of the mean number of labelings of a random sample."""

from __future__ import annotations

import contextlib
import math
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from flint import arb, fmpq

from ..kernel.records.interval import precision
from ..measuring.arguments import read_count, read_exponent, read_probability, read_real, read_weights
from ..measuring.from_exact import as_ball, as_fmpq, as_term, measured_ball, measured_term
from ..measuring.monte_carlo import mean_range, run_batches
from ..results import Evidence, Measurement
from ..terms import ZERO, InputError, Term, apply
from .cloud import Cloud
from .families import MAX_SEEN, Spikes, binomials, family_entropy, recognise
from .labelings.counting import MAX_WORK, count, is_within, read_problem
from .labelings.numpy_steps import REALISED
from .labelings.stages import Decider
from .labelings.tree import leaves
from .samplers import Sampler, draw_points
from .separation.exact_reals import Undecided

MAX_ELL = 10**18
#: The most labels of subsets that the exact sum visits, in l_2; the other norms cost this many times as much.
_MAX_WORK, _COST_WITHOUT_INNER_PRODUCTS = 2.5e7, 40
_MAX_EXACT_BITS = 2000
_SAMPLES = 400
#: The most work for the samples, about two minutes, unless their number was asked for.
_MAX_SAMPLED_WORK = 2 * MAX_WORK
_MAX_BINOMIALS = 200_000
#: Larger laws are checked for a closed form first.
_ALWAYS_ENUMERATED = 6


def annealed_entropy(
    points: Any,
    ell: int,
    Delta: Any,
    p: Any = 2,
    *,
    weights: Any = None,
    affine: bool = True,
    gram: bool = False,
    samples: int | None = None,
    seed: int = 0,
    error_probability: float = 1e-6,
    executor: Executor | None = None,
) -> Measurement:
    """log E N, where N is `count_dichotomies` of ell independent draws. It is at most ell*log(2).

    The draws are rows of `points`, with probabilities in proportion to `weights`; or `points` is a sampler, a function
    `(rng, size)` that returns `size` rows. The result is rigorous for about a dozen distinct rows or for small ell, and
    for any number of basis vectors of one length and weight, with or without 0. Otherwise, or if `samples` is given,
    it is the mean over that many samples (400 by default), with a range that is valid however skewed N is. If the 400 would
    take minutes they are refused at once; a number of `samples` that is given is run.

    Three draws from two far points are all the same, with N = 2, once in four times, and otherwise have N = 4:

    >>> annealed_entropy([[1], [-1]], 3, Delta=1).exact
    log(7/2)
    """
    ell = read_count(ell, "ell", most=MAX_ELL)
    sampled = partial(
        _sampled, _SAMPLES if samples is None else samples, seed, read_probability(error_probability, "error_probability")
    )
    if callable(points):
        if weights is not None or gram:
            raise InputError("weights and gram describe rows of points. Leave them out for a sampler.")
        delta = read_real(Delta, "Delta")
        draw = partial(_drawn_cloud, points, ell, delta, read_exponent(p).term, affine)
        if samples is None:
            _check_sampling(draw(np.random.default_rng(0)), delta)
        return sampled(executor, partial(_count_sample, draw, delta), 2 * affine, ell)
    cloud, delta = read_problem(points, Delta, p, affine, gram)
    cloud, masses = _merged(cloud, read_weights(weights, len(cloud)))
    if samples is None and (found := _without_sampling(cloud, masses, ell, delta)) is not None:
        return found
    size, dimension = min(ell, len(cloud)), cloud.unit.shape[1]
    # No points have more labelings than Cover's count for general position.
    most_bits = size if cloud.gram else math.log2(2 * sum(binomials(size - 1, min(size - 1, dimension - 1 + cloud.affine))))
    subsets = _SubsetCounts(cloud, np.array(masses, dtype=float), ell, delta)
    first, second = (subsets.rows(np.random.default_rng(trial)) for trial in range(2))
    if samples is None and not np.array_equal(first, second):  # A subset that comes again is counted once.
        _check_sampling(cloud.take(first), delta)
    return sampled(executor, subsets, 2 * cloud.affine, most_bits)


def _check_sampling(typical: Cloud, delta: Term) -> None:
    if not is_within(_MAX_SAMPLED_WORK / _SAMPLES, typical, delta):
        raise InputError(
            f"a sample has about {len(typical):,} distinct points, and counting the labelings of {_SAMPLES} such samples would "
            "take minutes or more. Use a smaller ell or a larger Delta, or pass samples=10 for a rough range."
        )


def spike_entropy(mass: Any, length: Any, ell: int, Delta: Any, p: Any = 2) -> Measurement:
    """The annealed entropy of a law that is 0 but for a `mass` on very many axes, all at the distance `length` from 0.

    This is the limit as the number of axes grows, so that no spike is drawn twice. A hyperplane can cut off at most
    s = floor((length/(2*Delta))^(p/(p-1))) spikes from 0, so E N is close to 2*sum(binomial(ell, i)*mass^i, i, 0, s).

    >>> round(spike_entropy(1 / 124, "2*sqrt(31)", ell=10_000, Delta=1).value, 2)
    59.12
    """
    ell, share = read_count(ell, "ell", most=MAX_ELL), read_real(mass, "mass")
    spikes = Spikes(read_real(length, "length", strict=True), read_real(Delta, "Delta"), read_exponent(p))
    with precision(128 + ell.bit_length()):
        rho = as_ball(share)
        if rho > 1:
            raise InputError(f"mass is a probability, so it is at most 1, not {share}.")
        try:
            most = spikes.most_against_origin(ell)
            if _MAX_BINOMIALS < most < ell:
                raise InputError(f"the sum has {most:,} terms; the limit is {_MAX_BINOMIALS:,}. Use a larger Delta.")
            terms = (ways * rho**size for size, ways in enumerate(binomials(ell, most, arb(1))))
            mean = 2 * ((1 + rho) ** ell if most == ell else sum(terms))
            # A sample of spikes alone was counted as if it had the origin too.
            if (2 * rho) ** ell < arb(2) ** -200:
                mean += arb(0, 2.0**-198)
            else:
                mean += rho**ell * (spikes.count(ell, False, arb(1)) - spikes.count(ell, True, arb(1)))
        except Undecided:
            raise InputError("a margin could not be told from Delta. Move Delta a little.") from None
        return measured_ball(mean.log(), "the closed form for spikes")


def _merged(cloud: Cloud, masses: list[Fraction]) -> tuple[Cloud, list[Fraction]]:
    """The distinct points that have mass."""
    merged: dict[int, Fraction] = {}
    for first, mass in zip(cloud.classes().tolist(), masses, strict=True):
        if mass:
            merged[first] = merged.get(first, 0) + mass
    return cloud.take(list(merged)), list(merged.values())


def _without_sampling(cloud: Cloud, masses: list[Fraction], ell: int, delta: Term) -> Measurement | None:
    size, seen = len(cloud), min(len(cloud), ell)
    family = recognise(cloud) if size > _ALWAYS_ENUMERATED and seen <= MAX_SEEN else None
    if family and len(spread := {mass for row, mass in enumerate(masses) if row != family.origin}) == 1:
        with contextlib.suppress(Undecided):
            return family_entropy(family.spikes(delta), family.size, spread.pop(), ell)
    cost = 1 if cloud.p.is_euclidean and delta is not ZERO else _COST_WITHOUT_INNER_PRODUCTS
    if seen > 20 or cost * size * max(1, size // 20) * sum(math.comb(size, k) * 2**k for k in range(seen + 1)) > _MAX_WORK:
        return None
    return _over_subsets(cloud, masses, ell, delta)


def _over_subsets(cloud: Cloud, masses: list[Fraction], ell: int, delta: Term) -> Measurement:
    """N depends only on which points are drawn, and one walk counts the labelings of every subset."""
    certain, possible = Counter[tuple[int, ...]](), Counter[tuple[int, ...]]()
    decider = Decider(cloud, delta)
    for block in leaves(decider, ell):
        for counts, labels in ((certain, block.labels[block.outcomes == REALISED]), (possible, block.labels)):
            packed = np.packbits(labels != 0, axis=1)
            _, firsts, repeats = np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True, return_counts=True)
            for first, repeated in zip(firsts, repeats.tolist(), strict=True):
                counts[tuple(np.flatnonzero(labels[first]).tolist())] += 2 * repeated
    low = _log_mean(certain, masses, ell)
    if certain != possible:
        low = replace(low, high=_log_mean(possible, masses, ell).high, exact=None)
    return low if decider.evidence == Evidence.RIGOROUS else replace(low, evidence=decider.evidence, exact=None)


def _log_mean(counts: Counter[tuple[int, ...]], masses: list[Fraction], ell: int) -> Measurement:
    """By inclusion and exclusion, E N is a combination of the chances mass(T)^ell that all draws fall in a subset T."""
    factors = Counter({subset: number for subset, number in counts.items() if subset})
    if not factors:
        return Measurement(-math.inf, -math.inf, -math.inf, Evidence.RIGOROUS, method="no labeling is realised")
    for point in range(len(masses)):
        for subset in [subset for subset in factors if point in subset]:
            factors[tuple(other for other in subset if other != point)] -= factors[subset]
    chances = Counter[Fraction]()
    for subset, factor in factors.items():
        chances[sum((masses[point] for point in subset), Fraction(0))] += factor
    method = "the sum over all subsets"
    if ell * max(mass.denominator.bit_length() for mass in chances) <= _MAX_EXACT_BITS:
        mean = sum((factor * as_fmpq(mass) ** ell for mass, factor in chances.items()), fmpq(0))
        return measured_term(apply("log", as_term(mean)), method)
    with precision(256 + 2 * ell.bit_length() + max(mass.denominator.bit_length() for mass in chances)):
        mean = sum((factor * arb(as_fmpq(mass)) ** ell for mass, factor in chances.items()), arb(0))
        return measured_ball(mean.log(), method)


@dataclass
class _SubsetCounts:
    """N for a sample of the rows, remembered by the subset that was drawn."""

    cloud: Cloud
    masses: np.ndarray
    ell: int
    delta: Term
    known: dict[bytes, tuple[int, int]] = field(default_factory=dict)

    def rows(self, rng: np.random.Generator) -> np.ndarray:
        return np.flatnonzero(rng.multinomial(self.ell, self.masses))

    def __call__(self, rng: np.random.Generator) -> tuple[int, int]:
        rows = self.rows(rng)
        if rows.tobytes() not in self.known:
            self.known[rows.tobytes()] = _count_range(self.cloud.take(rows), self.delta)
        return self.known[rows.tobytes()]


def _drawn_cloud(sampler: Sampler, ell: int, delta: Term, p: Term, affine: bool, rng: np.random.Generator) -> Cloud:
    return read_problem(draw_points(sampler, rng, ell), delta, p, affine, False)[0].distinct()


def _count_sample(draw: Callable[[np.random.Generator], Cloud], delta: Term, rng: np.random.Generator) -> tuple[int, int]:
    return _count_range(draw(rng), delta)


def _count_range(cloud: Cloud, delta: Term) -> tuple[int, int]:
    found = count(cloud, delta, remedy="Use a smaller ell or a larger Delta.")
    return found.low, found.high


def _repeat(
    draw: Callable[[np.random.Generator], tuple[int, int]], rng: np.random.Generator, times: int
) -> list[tuple[int, int]]:
    return [draw(rng) for _ in range(times)]


def _sampled(
    samples: int, seed: int, error_probability: float, executor: Executor | None, draw: Any, least: int, most_bits: float
) -> Measurement:
    counts = [pair for batch in run_batches(partial(_repeat, draw), samples, 10, seed, executor) for pair in batch]
    # Counts may be beyond floats, so they are taken as shares of the largest.
    largest = max(1, *(high for _, high in counts))
    lows, highs = (np.array([number / largest for number in column]) for column in zip(*counts, strict=True))
    headroom = most_bits - math.log2(largest) + 1e-12
    most = 2**headroom if headroom < 900 else math.inf
    low, high = mean_range(lows, least / largest, most, error_probability)[0], mean_range(highs, 0, most, error_probability)[1]
    value, low, high = (math.log(share) + math.log(largest) if share else -math.inf for share in (lows.mean(), low, high))
    high = min(high, most_bits * math.log(2) * (1 + 1e-12))
    return Measurement(value, min(low, value), high, Evidence.STATISTICAL, None, error_probability, f"{len(counts):,} samples")
