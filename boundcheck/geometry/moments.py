"""Moments of sums of vectors with random signs, and Rademacher type."""

from __future__ import annotations

import math
from concurrent.futures import Executor
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np
from flint import arb

from ..kernel.queries import sign_of
from ..kernel.records.interval import precision
from ..measuring.arguments import Exponent, read_exponent, read_probability, read_real
from ..measuring.arrays import Numbers, as_numbers
from ..measuring.from_exact import as_ball, measured_ball, measured_formula, measured_term
from ..measuring.monte_carlo import run_batches, sampled_mean
from ..numerics.digits import nearest_float
from ..results import Evidence, Measurement
from ..terms import ONE, OO, PI, InputError, Term, apply, num
from .cloud import EPS
from .lp_norms import norms
from .signed_sums import total_of_l1_norms, total_over_signs

#: The most coordinates of signed sums that are enumerated: in floats, by sorting, and in Arb.
_MAX_ENUMERATED, _MAX_SORTED, _MAX_IN_BALLS = 2**31, 2**25, 2**14
_COST_OF_POWERS = 4
_MAX_FLOAT_POWER = 64
_MAX_EXACT_ENTRIES = 10_000
_DEFAULT_SAMPLES = 100_000


def rademacher_moment(
    vectors: Any,
    p: Any = 2,
    power: Any = 1,
    *,
    samples: int | None = None,
    seed: int = 0,
    error_probability: float = 1e-6,
    executor: Executor | None = None,
) -> Measurement:
    """E ||s_1 x_1 + ... + s_n x_n||_p^power, for rows x_i, independent uniform signs s_i, and p >= 1.

    At p = power = 2 the cross terms cancel, leaving the sum of ||x_i||^2. Otherwise all signs are enumerated, up to about
    28 vectors, or 44 at p = power = 1. More are sampled, as they are if `samples` is given. The evidence is rigorous
    for a few exact vectors, and wherever the sum can be kept in integers.

    >>> rademacher_moment([[3, 0], [4, 0]]).value   # the norm is 7 or 1, equally often
    4.0
    >>> rademacher_moment([[1]] * 20).exact
    Fraction(230945, 65536)
    """
    numbers, exponent, degree = as_numbers(vectors, "vectors"), read_exponent(p), read_real(power, "power", strict=True)
    error_probability = read_probability(error_probability, "error_probability")
    numbers = _reduced(numbers)
    if numbers.floats.shape[1] == 1:
        exponent = Exponent(num(2), 2.0) if degree is num(2) else Exponent(ONE, 1.0)
    if not numbers.floats.any():
        return measured_term(num(0), "all vectors are 0")
    if samples is None and _can_enumerate(numbers.floats.shape, exponent, degree):
        return _exactly(numbers, exponent, degree) or _in_floats(numbers.floats, exponent, degree)
    unit, scale = _scaled(numbers.floats, exponent.value, degree)
    draw = partial(_random_moments, _on_a_grid(unit), exponent.value, nearest_float(degree))
    batch = max(1, min(5000, 10**6 // sum(unit.shape)))
    values = run_batches(draw, _DEFAULT_SAMPLES if samples is None else samples, batch, seed, executor)
    return sampled_mean(np.concatenate(values) * scale, 0, scale * (1 + 1e-9), error_probability)


def _reduced(numbers: Numbers) -> Numbers:
    """Without zero rows and columns. Vectors with disjoint supports have one norm under all signs, so they become one."""
    nonzero = numbers.floats != 0
    if nonzero.sum(axis=0).max() == 1:
        return Numbers(numbers.floats[nonzero][None], numbers.given[nonzero][None])
    return numbers.take(np.ix_(nonzero.any(axis=1), nonzero.any(axis=0))) if nonzero.any() else numbers


def _is_mean_square(p: Exponent, degree: Term) -> bool:
    return p.is_euclidean and degree is p.term


def _can_enumerate(shape: tuple[int, ...], p: Exponent, degree: Term) -> bool:
    size, dimension = shape
    if p.term is degree is ONE and size <= 44:
        return 2 ** (size // 2) * dimension <= _MAX_SORTED
    cost = 1 if p.is_euclidean or p.is_polyhedral else _COST_OF_POWERS
    return _is_mean_square(p, degree) or (size < 64 and 2 ** (size - 1) * (dimension + 1) * cost <= _MAX_ENUMERATED)


def _exactly(numbers: Numbers, p: Exponent, degree: Term) -> Measurement | None:
    size, dimension = numbers.floats.shape
    if size * dimension > _MAX_EXACT_ENTRIES or (numbers.is_float and (numbers.floats % 1).any()):
        return None
    rows = [numbers.terms(row) for row in range(size)]
    if all(entry.op == "num" for row in rows for entry in row):
        mean = _rational_moment([[entry.value for entry in row] for row in rows], p, degree)
        if mean is not None:
            return measured_term(num(mean), "all signs, in integers")
    if numbers.is_float or not (_is_mean_square(p, degree) or 2 ** (size - 1) * dimension <= _MAX_IN_BALLS):
        return None
    with precision(128):
        return measured_ball(_ball_moment(rows, p, degree), "all signs, in ball arithmetic")


def _rational_moment(rows: list[list[Fraction]], p: Exponent, degree: Term) -> Fraction | None:
    """The moment, where every term is an integer once denominators are cleared, and the total fits in 62 bits."""
    if _is_mean_square(p, degree):
        return sum((entry**2 for row in rows for entry in row), Fraction(0))
    inner, power = 1.0 if p.term is OO else p.value, nearest_float(degree)
    if p.term not in (OO, num(int(inner))) or not power < 64 or degree is not num(int(power)) or power % inner:
        return None
    scale = math.lcm(*(entry.denominator for row in rows for entry in row))
    whole = [[int(entry * scale) for entry in row] for row in rows]
    if sum(abs(entry) for row in whole for entry in row) ** int(power) << (len(rows) if power == inner == 1 else 17) >= 2**62:
        return None

    def measure(sums: np.ndarray) -> np.ndarray:
        sizes = np.abs(sums).max(axis=0) if p.term is OO else (np.abs(sums) ** int(inner)).sum(axis=0)
        return sizes ** int(power // inner)

    vectors = np.array(whole, dtype=np.int64)
    total = total_of_l1_norms(vectors) if p.term is degree is ONE else total_over_signs(vectors, measure)
    return Fraction(int(total), 2 ** (len(rows) - 1) * scale ** int(power))


def _ball_moment(rows: list[list[Term]], p: Exponent, degree: Term) -> arb:
    balls = [list(map(as_ball, row)) for row in rows]
    if _is_mean_square(p, degree):
        return sum(entry * entry for row in balls for entry in row)
    sums, power = balls[:1], as_ball(degree)
    for row in balls[1:]:
        sums = [[a + sign * b for a, b in zip(partial_sum, row, strict=True)] for partial_sum in sums for sign in (1, -1)]
    if p.term is OO:
        return sum(_power(reduce(arb.max, map(abs, vector)), power) for vector in sums) / len(sums)
    inner = as_ball(p.term)
    return sum(_power(sum(_power(entry, inner) for entry in vector), power / inner) for vector in sums) / len(sums)


def _power(ball: arb, exponent: arb) -> arb:
    """|ball|^exponent. Arb gives no power of a ball that holds 0."""
    size = abs(ball)
    return size**exponent if size > 0 else size if size.is_zero() else (size.upper() ** exponent).union(arb(0))


def _scaled(vectors: np.ndarray, p: float, degree: Term) -> tuple[np.ndarray, float]:
    """The vectors, so scaled that no signed sum has a norm above 1, and the factor that this takes from the moment."""
    if nearest_float(degree) > _MAX_FLOAT_POWER:
        raise InputError(f"power {degree} is too large for floats, which would underflow; the limit is {_MAX_FLOAT_POWER}.")
    largest = np.abs(vectors).max()
    reach = float(norms(np.abs(vectors / largest).sum(axis=0), p))
    with np.errstate(over="ignore"):
        scale = float((largest * reach) ** nearest_float(degree))
    if not math.isfinite(scale):
        raise InputError(f"the norms to the power {degree} are beyond the range of floats. Rescale the vectors.")
    return vectors / largest / reach, scale


def _norm_powers(sums: np.ndarray, p: float, power: float) -> np.ndarray:
    """For sums of norm at most 1, along axis 0. They are overwritten."""
    if p == 2:
        return np.einsum("ij,ij->j", sums, sums) ** (power / 2)
    if p > 16:
        return norms(sums, p, axis=0) ** power
    np.abs(sums, out=sums)
    return (sums if p == 1 else np.power(sums, p, out=sums)).sum(axis=0) ** (power / p)


def _in_floats(vectors: np.ndarray, p: Exponent, degree: Term) -> Measurement:
    (size, dimension), power = vectors.shape, nearest_float(degree)
    unit, scale = _scaled(vectors, p.value, degree)
    if _is_mean_square(p, degree):
        mean = float(np.square(unit).sum())
    elif p.term is degree is ONE:
        mean = total_of_l1_norms(unit) / 2 ** (size - 1)
    else:
        mean = total_over_signs(unit, partial(_norm_powers, p=p.value, power=power)) / 2 ** (size - 1)
    # Rounding moves each norm by at most `error`, and so the moment's root by no more, or the moment by error^power.
    error = (min(size, 64) + min(dimension, 1024) + 16) * EPS
    root = max(power, 1)
    low, high = (max(0.0, mean ** (1 / root) + sign * error ** (power / root)) ** root for sign in (-1, 1))
    return Measurement(mean * scale, low * scale, high * scale, Evidence.FLOATING, method="all signs, in floats")


def _on_a_grid(unit: np.ndarray) -> np.ndarray:
    """Rounded so that every signed sum of rows is exact. Else its last digits would depend on how many threads BLAS has."""
    step = 2.0 ** (math.frexp(float(np.abs(unit).sum(axis=0).max()))[1] - 52)
    return np.trunc(unit / step) * step


def _random_moments(unit: np.ndarray, p: float, power: float, rng: np.random.Generator, count: int) -> np.ndarray:
    return _norm_powers(unit.T @ (2.0 * rng.integers(0, 2, (len(unit), count), dtype=np.int8) - 1), p, power)


def type_term(p: Exponent) -> Term:
    """The type constant of l_p, for a finite p."""
    if sign_of(p.term - 2) in (-1, 0):
        return ONE
    return apply("sqrt", 2) * (apply("gamma", (p.term + 1) / 2) / apply("sqrt", PI)) ** p.inverse


def type_constant(p: Any) -> Measurement:
    """The least T with E ||sum of s_i x_i||^s <= T^s * sum of ||x_i||^s for all vectors of l_p, where s = min(2, p).

    It is 1 for p <= 2. Above 2 it is the p-th moment norm of a Gaussian, Haagerup's best constant in Khintchine's inequality.

    >>> round(type_constant(4).value ** 4, 12)
    3.0
    """
    exponent = read_exponent(p)
    if exponent.term is OO:
        return Measurement(math.inf, math.inf, math.inf, Evidence.RIGOROUS, method="l_oo has no type above 1")
    return measured_formula(type_term(exponent), "the closed form")


def type_ratio(vectors: Any, p: Any, **sampling: Any) -> Measurement:
    """The least T that serves these vectors in `type_constant`, which is therefore at least this.

    >>> round(type_ratio([[1, 1], [1, -1]], 4).value ** 4, 12)
    2.0
    """
    numbers, exponent = as_numbers(vectors, "vectors"), read_exponent(p)
    if not numbers.floats.any():
        raise InputError("vectors: all are 0, so the ratio is 0/0. Give at least one other vector.")
    degree = exponent.term if exponent.value < 2 else num(2)
    moment = rademacher_moment(numbers.given, exponent.term, degree, **sampling)
    if moment.evidence == Evidence.RIGOROUS:
        with precision(128):
            lengths = sum(_ball_moment([numbers.terms(row)], exponent, degree) for row in range(len(numbers.floats)))
            return measured_ball(_power(arb(moment.low).union(arb(moment.high)) / lengths, 1 / as_ball(degree)), moment.method)
    s = nearest_float(degree)
    lengths = float((norms(numbers.floats, exponent.value) ** s).sum())
    value, low, high = ((end / lengths) ** (1 / s) for end in (moment.value, moment.low, moment.high))
    return Measurement(value, low, high, moment.evidence, None, moment.error_probability, moment.method)
