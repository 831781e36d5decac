"""Monte Carlo: batches that give the same result on any executor, and ranges that are valid at any sample size."""

from __future__ import annotations

import math
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import TypeVar

import numpy as np

from ..results import Evidence, Measurement
from ..workers.executors import run_all
from ..workers.progress import Progress
from .arguments import read_count

Result = TypeVar("Result")
MAX_SAMPLES = 10_000_000
_MAX_DISTINCT_VALUES = 4096


def run_batches(
    function: Callable[[np.random.Generator, int], Result],
    samples: int,
    batch: int,
    seed: int,
    executor: Executor | None = None,
    label: str = "sampling",
) -> list[Result]:
    """`function(rng, count)` for each batch, in order. A batch's random numbers depend only on the seed and its place.

    A batch that the executor loses, or cannot pickle, is run again here.
    """
    samples, seed = read_count(samples, "samples", most=MAX_SAMPLES), read_count(seed, "seed", 0)
    batches = [(start // batch, min(batch, samples - start)) for start in range(0, samples, batch)]
    with Progress(label or "sampling", len(batches)) as progress:
        work = partial(_run_batch, function, seed)
        return run_all(work, batches, executor=executor, retry_here=True, progress=lambda _: progress.advance())


def _run_batch(function: Callable[[np.random.Generator, int], Result], seed: int, batch: tuple[int, int]) -> Result:
    index, count = batch
    return function(np.random.default_rng([seed, index]), count)


def mean_range(values: np.ndarray, least: float, most: float, error_probability: float) -> tuple[float, float]:
    """A range that holds the mean of independent draws from [least, most], but for `error_probability`.

    If the mean of X >= 0 is at most m, the product of 1 + s*(X/m - 1) over the draws has mean at most 1 for any stake s
    in [0, 1], and so has its average over fixed stakes. By Markov's inequality a large average rules m out. This is the
    betting construction of confidence intervals; it needs no normal approximation and adapts to the variance.

    >>> low, high = mean_range(np.tile([0.0, 1.0], 500), 0, 1, 0.05)
    >>> round(low, 2), round(high, 2)
    (0.45, 0.55)
    """
    values = np.clip(np.asarray(values, dtype=float), least, most)
    low = least + _least_mean(values - least, error_probability / 2)
    return low, most - _least_mean(most - values, error_probability / 2) if math.isfinite(most) else math.inf


def _least_mean(values: np.ndarray, error_probability: float) -> float:
    top = float(values.max())
    if top <= 0:
        return 0.0
    distinct, counts = np.unique(values / top, return_counts=True)
    if len(distinct) > _MAX_DISTINCT_VALUES:
        # Rounding draws down lowers the product, so the range stays valid.
        ranks = np.arange(0, len(distinct), len(distinct) // _MAX_DISTINCT_VALUES + 1)
        ranks = np.union1d(ranks, np.arange(len(distinct) - 256, len(distinct)))
        distinct, counts = distinct[ranks], np.add.reduceat(counts, ranks)
    stakes = 0.99 * 0.5 ** np.arange(12)[:, None]
    ruled_out, possible = 0.0, float(values.mean()) / top
    for _ in range(40):
        mean = (ruled_out + possible) / 2
        gain = np.logaddexp.reduce(np.log1p(stakes * (distinct / mean - 1)) @ counts) - math.log(len(stakes))
        ruled_out, possible = (mean, possible) if gain >= -math.log(error_probability) else (ruled_out, mean)
    return ruled_out * top


def sampled_mean(values: np.ndarray, least: float, most: float, error_probability: float) -> Measurement:
    low, high = mean_range(values, least, most, error_probability)
    value = min(max(float(np.mean(values)), low), high)
    return Measurement(value, low, high, Evidence.STATISTICAL, None, error_probability, f"the mean of {len(values):,} samples")
