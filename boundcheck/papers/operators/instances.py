"""Domains, strategies and instances that several of the paper's bounds share."""

from __future__ import annotations

import math
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ... import schatten
from ...strategies.float_arrays import normalised

ROUNDS = "T integer, T >= 1"
ONLINE = f"c > 0, {ROUNDS}, p >= 1"
LANDMARKS = (1, Fraction(3, 2), 2, 3, math.inf)
RADII = st.sampled_from([1, 2, Fraction(1, 4), Fraction(7, 3), 10])
HORIZONS = st.integers(1, 10**9)
LEARNERS = st.sampled_from(["gradient descent", "mirror descent", "Vovk-Azoury-Warmuth"])


def grid(**axes: Any) -> list[dict[str, Any]]:
    """Every combination of the values given for each name."""
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def make_learner(name: str, c: Any, p: Any, T: int) -> schatten.Learner:
    if name == "Vovk-Azoury-Warmuth":
        return schatten.VovkAzouryWarmuth(c, p, T)
    if name == "mirror descent" and p < math.inf:
        return schatten.MirrorDescent(c, max(p, 2), T)
    return schatten.GradientDescent(c, p, T)


def hardest_directions(T: int, p: Any) -> int:
    """The number of target directions in the hardest block stream."""
    return 1 if p <= 2 else T


def noisy_stream(seed: int, T: int, inputs: int, outputs: int, c: Any) -> schatten.Stream:
    """Random unit inputs, with targets of norm c that are partly a linear function of them."""
    random = np.random.default_rng(seed)
    xs = normalised(random.standard_normal((T, inputs)))
    ys = xs @ random.standard_normal((inputs, outputs)) + random.choice([0, 1, 100]) * random.standard_normal((T, outputs))
    return schatten.Stream(xs, float(c) * normalised(ys))
