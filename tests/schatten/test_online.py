import math

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize

from boundcheck import schatten as s
from boundcheck.terms import InputError


class Fixed:
    """Predicts by a rule, from the input and the last target."""

    def __init__(self, rule=lambda x, last: 0):
        self.rule, self.last = rule, 0

    def predict(self, x):
        return self.rule(x, self.last)

    def update(self, x, y):
        self.last = y


def random_stream(random, T, a, b):
    xs, ys = random.standard_normal((T, a)), random.standard_normal((T, b))
    return (rows / np.maximum(1, np.linalg.norm(rows, axis=1, keepdims=True)) for rows in (xs, ys))


@pytest.mark.parametrize("p", [1, 1.3, 2, 5, math.inf])
def test_the_best_operator_is_feasible_and_its_gap_is_small(p):
    random = np.random.default_rng(0)
    q = math.inf if p == 1 else 1 if p == math.inf else p / (p - 1)
    for T, a, b, decay, c in [(1, 3, 2, 1, 0.5), (9, 3, 4, 1, 0.3), (4, 9, 9, 1, 1), (30, 6, 3, 0.1, 5), (8, 2, 2, 1, 100)]:
        xs, ys = random_stream(random, T, a, b)
        xs *= decay ** np.arange(a)
        best = s.best_in_hindsight(xs, ys, c, p)
        residual = xs @ best.operator.T - ys
        gradient = 2 * residual.T @ xs
        assert s.norm(best.operator, p) <= c * (1 + 1e-12)
        assert best.value == pytest.approx((residual**2).sum()) and best.low <= best.value <= best.high
        assert best.gap < 1e-8
        assert np.sum(gradient * best.operator) + c * s.norm(gradient, q) < 1e-3


@pytest.mark.parametrize("p", [1.5, 2, 3])
def test_the_best_operator_agrees_with_a_general_optimiser(p):
    xs, ys = random_stream(np.random.default_rng(5), 6, 3, 2)
    ball = {"type": "ineq", "fun": lambda f: 0.4 - np.linalg.norm(np.linalg.svd(f.reshape(2, 3), compute_uv=False), p)}
    found = minimize(lambda f: ((xs @ f.reshape(2, 3).T - ys) ** 2).sum(), np.full(6, 0.01), constraints=ball, tol=1e-12)
    best = s.best_in_hindsight(xs, ys, 0.4, p)
    assert best.low - 1e-9 <= found.fun == pytest.approx(best.value, abs=1e-8)


def test_degenerate_streams():
    assert s.best_in_hindsight(np.zeros((3, 2)), np.ones(3), 1, 1).value == 3
    assert s.best_in_hindsight(np.eye(3), np.zeros(3), 1, 1).high == 0
    assert s.best_in_hindsight(pd.DataFrame({"x": [1, 1]}), pd.Series([1, 3]), 1, 2).value == pytest.approx(4)


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, math.inf])
def test_the_regret_of_predicting_zero_on_each_hard_stream(p):
    T, c, signs = 12, 2, np.random.default_rng(0).choice([1, -1], 12)
    cases = [
        (s.diagonal_stream(T, c=c, signs=signs), 2 * T ** (1 - 1 / p) - T ** (1 - 2 / p)),
        (s.rank_one_stream(T, c=c, signs=signs), 2 * math.sqrt(T) - 1),
        (s.repeated_input_stream(T, T, c=c, signs=signs), 1),
        (s.repeated_input_stream(T, c=c, signs=signs), signs.sum() ** 2 / T),
    ]
    for stream, expected in cases:
        measured = s.regret(Fixed(), *stream, c, p)
        assert measured.low - 1e-12 <= c**2 * expected <= measured.high + 1e-12 < measured.low + 1e-8
    for d in (1, 3, 12):
        forced = s.forced_regret(T, d, c, p)
        assert forced.evidence == "rigorous" and forced.low <= float(forced.exact) <= forced.high
        assert forced.value == pytest.approx(s.regret(Fixed(), *s.block_stream(T, d, c=c, signs=signs), c, p).value)
    assert s.forced_regret(T, 3, c, math.inf).exact == c**2 * (2 * 6 - 3)
    assert s.mean_regret(Fixed, *s.repeated_input_stream(5, c=c), c, p).value == pytest.approx(c**2)


def test_users_learners_on_the_diagonal_stream():
    xs = np.eye(64)
    ys = xs * np.random.default_rng(0).choice([-1, 1], 64)
    measured = s.regret(s.GradientDescent(1, 3, 64), xs, ys, c=1, p=3)
    assert (measured.value, measured.loss, measured.best_loss) == pytest.approx((28, 64, 36))
    assert measured.operator == pytest.approx(ys / 4) and measured.in_bounds
    assert s.regret(Fixed(lambda x, last: last), xs, ys, c=1, p=3).value == pytest.approx(91)
    assert s.regret(Fixed(lambda x, last: x), xs, xs, c=1, p=3).value == pytest.approx(-36)
    assert not s.regret(Fixed(), 2 * xs, ys, c=1, p=3).in_bounds
    # A learner pays, on average, for the squared norm of what it predicts.
    echo = s.mean_regret(lambda: Fixed(lambda x, last: x), *s.diagonal_stream(4), 1, 2)
    assert (echo.value, echo.worst) == pytest.approx((3 + 4, 16 - 1))


def test_a_learner_cannot_alter_the_stream():
    xs = np.eye(4)
    assert s.regret(Fixed(lambda x, last: np.multiply(x, 0, out=x)), xs, xs, 1, 2).value == pytest.approx(3)
    assert (xs == np.eye(4)).all()


@pytest.mark.parametrize("p", [1, 1.5, 2, 3])
def test_each_learner_keeps_its_guarantee(p):
    random, r = np.random.default_rng(7), max(p, 2)
    for T in (1, 2, 5, 12, 300):
        xs, ys = random_stream(random, T, 3, 2)
        if T == 300:  # Easy to learn, so that predicting 0 would break every guarantee.
            xs, ys = np.ones((T, 1)), np.ones((T, 1))
        guarantees = [
            (s.GradientDescent(1, p, T), 4 * T ** (1 - 1 / r)),
            (s.MirrorDescent(1, r, T), 4 * (2 * T) ** (1 - 1 / r)),
            (s.VovkAzouryWarmuth(1, p, T), 2 * T ** (1 - 1 / r) - T ** (1 - 2 / r)),
        ]
        for learner, most in guarantees:
            assert s.regret(learner, xs, ys, 1, p).low <= most


def test_the_learners_follow_their_textbook_updates():
    xs, ys = random_stream(np.random.default_rng(8), 6, 3, 2)
    c, p, q = 2, 3, 1.5
    forecaster, mirror, total = s.VovkAzouryWarmuth(c, p, 6, ridge=0.7), s.MirrorDescent(c, p, 6), np.zeros((2, 3))
    for t, (x, y) in enumerate(zip(xs, ys, strict=True)):
        ridge = ys[:t].T @ xs[:t] @ np.linalg.solve(0.7 * np.eye(3) + xs[: t + 1].T @ xs[: t + 1], x)
        assert forecaster.predict(x) + np.zeros(2) == pytest.approx(ridge)
        left, values, right = np.linalg.svd(-(c ** (p - 2)) / (4 * 12 ** (1 / q)) * total, full_matrices=False)
        f = left * values ** (q - 1) @ right
        f /= max(1, s.norm(f, p) / c)
        assert mirror.predict(x) + np.zeros(2) == pytest.approx(f @ x, abs=1e-7)
        total += 2 * np.outer(f @ x - y, x)
        forecaster.update(x, y)
        mirror.update(x, y)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: s.regret(Fixed, np.eye(2), np.eye(2), 1, 2), "is a class"),
        (lambda: s.regret(object(), np.eye(2), np.eye(2), 1, 2), "no predict"),
        (lambda: s.regret(Fixed(lambda x, last: 1.0), np.eye(2), np.eye(2), 1, 2), "round 1 .* shape"),
        (lambda: s.regret(Fixed(lambda x, last: None), np.eye(2), np.eye(2), 1, 2), "predicted None"),
        (lambda: s.regret(Fixed(lambda x, last: x * math.nan), np.eye(2), np.eye(2), 1, 2), "NaN"),
        (lambda: s.regret(Fixed(), np.eye(3), np.eye(2), 1, 2), "xs has 3 rows and ys has 2"),
        (lambda: s.mean_regret(Fixed(), np.eye(2), np.eye(2), 1, 2), "new learner"),
        (lambda: s.mean_regret(Fixed, np.eye(64), np.eye(64), 1, 2), "2\\^64"),
        (lambda: s.MirrorDescent(1, 1.5, 4), "2 <= p"),
        (lambda: s.forced_regret(5, 2, 1, 2), "must divide"),
        (lambda: s.diagonal_stream(3, signs=[1, 0, 1]), "1 or -1"),
        (lambda: s.diagonal_stream(10**6), "entries"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()
