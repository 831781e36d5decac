"""Play a learner against a stream, and measure its regret."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ..measuring.arguments import float_exponent, float_radius, read_stream
from ..results import Evidence, Measurement
from ..terms import InputError
from ..workers.progress import Progress
from .hindsight import ROUNDING, best_in_hindsight
from .trees import pattern_batches

MAX_AVERAGED_ROUNDS = 12


class Learner(Protocol):
    """Each round, `predict` sees the input, and then `update` sees the target. The number 0 stands for the zero vector.

    A learner that randomises may also have `expected_loss(x, y)`, which is then used in place of a sampled prediction.
    """

    def predict(self, x: np.ndarray) -> ArrayLike: ...

    def update(self, x: np.ndarray, y: np.ndarray) -> None: ...


def checked_learner(learner: Any) -> Learner:
    if isinstance(learner, type):
        raise InputError(f"{learner.__name__} is a class. Pass a learner made from it: {learner.__name__}(...).")
    for method in ("predict", "update"):
        if not callable(getattr(learner, method, None)):
            raise InputError(f"a learner has the methods predict(x) and update(x, y), but {learner!r:.60} has no {method}.")
    return learner


def fresh_learner(make_learner: Any) -> Learner:
    if not callable(make_learner):
        raise InputError("each run needs a new learner. Pass a function that makes one, such as lambda: MyLearner(...).")
    return checked_learner(make_learner())


def prediction_of(learner: Learner, x: np.ndarray, size: int, when: str) -> np.ndarray:
    given = learner.predict(x.copy())
    try:
        if given is None or np.iscomplexobj(given):
            raise TypeError
        prediction = np.array(given, dtype=float)
    except (TypeError, ValueError):
        raise InputError(f"{when} the learner predicted {given!r:.60}, which is not a vector of real numbers.") from None
    if prediction.shape == () and prediction == 0:
        return np.zeros(size)
    if prediction.size != size or prediction.squeeze().ndim > 1:
        raise InputError(f"{when} the learner's prediction has shape {prediction.shape}, but a target has {size} entries.")
    if not np.isfinite(prediction).all():
        raise InputError(f"{when} the learner's prediction holds NaN or an infinity. Is its step too large?")
    return prediction.reshape(size)


def losses_of(learner: Learner, inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The squared loss of each round. The learner gets copies, so it cannot alter the stream."""
    losses = np.empty(len(inputs))
    expected_loss = getattr(learner, "expected_loss", None)
    with Progress("playing the stream", len(inputs)) as progress:
        for t, (x, y) in enumerate(zip(inputs, targets, strict=True)):
            if expected_loss:
                losses[t] = expected_loss(x.copy(), y.copy())
            else:
                error = prediction_of(learner, x, len(y), f"in round {t + 1}") - y
                losses[t] = error @ error
            learner.update(x.copy(), y.copy())
            progress.advance()
    return losses


def regret_against(losses: np.ndarray, best: Measurement) -> Measurement:
    loss = float(losses.sum())
    low, high = loss * (1 - ROUNDING) - best.high, loss * (1 + ROUNDING) - best.low
    details = {**best.details, "loss": loss, "best_loss": best.value, "losses": losses}
    return Measurement(loss - best.value, low, high, Evidence.FLOATING, method=best.method, details=details)


def regret(learner: Learner, xs: ArrayLike, ys: ArrayLike, c: Any, p: Any) -> Measurement:
    """The learner's total squared loss on the stream, minus that of the best operator of Schatten p-norm at most c.

    It can be negative: regret bounds speak of the worst stream. They also assume ||x|| <= 1 and ||y|| <= c, which
    `.in_bounds` reports. `.loss`, `.losses`, `.best_loss` and `.operator` give the parts. The learner is left trained.

    >>> from boundcheck.schatten import GradientDescent
    >>> round(regret(GradientDescent(c=1, p=3, T=64), np.eye(64), np.eye(64), c=1, p=3).value, 9)   # 64 against the 36 of I/4
    28.0
    """
    inputs, targets = read_stream(xs, ys)
    c, p = float_radius(c), float_exponent(p)
    measured = regret_against(losses_of(checked_learner(learner), inputs, targets), best_in_hindsight(inputs, targets, c, p))
    longest = max(np.linalg.norm(inputs, axis=1).max(), np.linalg.norm(targets, axis=1).max() / c)
    measured.details["in_bounds"] = bool(longest <= 1 + 1e-9)
    return measured


def mean_regret(make_learner: Callable[[], Learner], xs: ArrayLike, ys: ArrayLike, c: Any, p: Any) -> Measurement:
    """The regret on the stream (x_t, s_t y_t), averaged over all 2^T signs, with a new learner for each.

    This is how a lower bound is forced: no learner can foresee a sign. `.worst` is the greatest regret among them.

    >>> from boundcheck.schatten import VovkAzouryWarmuth
    >>> round(mean_regret(lambda: VovkAzouryWarmuth(c=1, p=1, T=4), np.eye(4), np.ones(4), c=1, p=1).value, 9)
    3.0
    """
    inputs, targets = read_stream(xs, ys)
    if len(inputs) > MAX_AVERAGED_ROUNDS:
        raise InputError(f"{len(inputs)} rounds have 2^{len(inputs)} sign patterns; the most is {MAX_AVERAGED_ROUNDS} rounds.")
    runs = [
        regret(fresh_learner(make_learner), inputs, targets * signs[:, None], c, p)
        for (signs,) in pattern_batches(len(inputs), 1)
    ]
    value, low, high = np.mean([(run.value, run.low, run.high) for run in runs], axis=0).tolist()
    details = {"worst": max(run.value for run in runs)}
    return Measurement(value, low, high, Evidence.FLOATING, method=f"all 2^{len(inputs)} sign patterns", details=details)
