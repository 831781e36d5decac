"""The adversaries' streams. Each target has norm c and a fair sign, so every learner loses at least c^2 a round on average."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..measuring.arguments import float_radius, read_count, read_exponent, read_real, read_rows
from ..measuring.from_exact import measured_formula
from ..results import Measurement
from ..terms import InputError, apply, num

MOST_ENTRIES = 25_000_000


class Stream(NamedTuple):
    """Inputs and targets, a round a row."""

    xs: np.ndarray
    ys: np.ndarray


def block_stream(T: int, d: int, *, c: Any = 1, signs: ArrayLike | None = None) -> Stream:
    """A fresh basis vector each round, and targets c*s_t that cycle through d orthogonal directions. The signs default to +1.

    >>> block_stream(4, 2, signs=[1, 1, -1, 1]).ys.tolist()
    [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, 1.0]]
    """
    targets = _targets(T, d, c, signs, T)
    return Stream(np.eye(len(targets)), targets)


def diagonal_stream(T: int, *, c: Any = 1, signs: ArrayLike | None = None) -> Stream:
    """A fresh input and a fresh target direction each round: the hardest stream for p >= 2."""
    return block_stream(T, T, c=c, signs=signs)


def rank_one_stream(T: int, *, c: Any = 1, signs: ArrayLike | None = None) -> Stream:
    """A fresh input each round, and one target direction: the hardest stream for p <= 2."""
    return block_stream(T, 1, c=c, signs=signs)


def repeated_input_stream(T: int, d: int = 1, *, c: Any = 1, signs: ArrayLike | None = None) -> Stream:
    """One input throughout, with the targets of `block_stream`. It forces a regret of only c^2, on average."""
    targets = _targets(T, d, c, signs, 1)
    return Stream(np.ones((len(targets), 1)), targets)


def _targets(T: int, d: int, c: Any, signs: ArrayLike | None, input_dimension: int) -> np.ndarray:
    T, d = read_count(T, "T"), read_count(d, "d")
    if T * max(d, input_dimension) > MOST_ENTRIES:
        raise InputError(f"a stream of {T} rounds has over {MOST_ENTRIES} entries. forced_regret needs no matrices.")
    chosen = np.ones((T, 1)) if signs is None else read_rows(signs, "signs")
    if chosen.shape != (T, 1) or not (np.abs(chosen) == 1).all():
        raise InputError(f"signs must be {T} numbers, each 1 or -1.")
    targets = np.zeros((T, d))
    targets[np.arange(T), np.arange(T) % d] = float_radius(c) * chosen[:, 0]
    return targets


def forced_regret(T: int, d: int, c: Any, p: Any) -> Measurement:
    """The least mean regret that any learner can have on `block_stream(T, d)` with fair signs, where d divides T. Exact.

    No learner does better than predicting 0, which loses c^2 T. The best operator has d orthogonal rows of norm
    c d^(-1/p), each spread evenly over its T/d inputs.

    >>> forced_regret(64, 64, c=1, p=3).exact, forced_regret(10**6, 1, c=1, p=1).exact
    (28, 1999)
    """
    T, d, size = read_count(T, "T"), read_count(d, "d"), read_real(c, "c", strict=True)
    if T % d:
        raise InputError(f"d = {d} must divide T = {T}, so that the blocks are alike.")
    entry = size * num(d) ** -read_exponent(p).inverse / apply("sqrt", T // d)
    return measured_formula(T * size**2 - T * (size - entry) ** 2, "the closed form of the best operator")
