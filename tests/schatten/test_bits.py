import itertools
import math

import numpy as np
import pytest

from boundcheck import schatten as s
from boundcheck.terms import InputError


def image(k, x, size):
    """f_k(x), from the definition."""
    result = np.zeros(size)
    if k:
        result[k - 1] = sum(x[n] for n in range(len(x)) if k >> n & 1)
    return result


def loss(k, x, y):
    return ((image(k, x, 64) - np.pad(y, (0, 64 - len(y)))) ** 2).sum()


def random_stream(seed, T):
    random = np.random.default_rng(seed)
    xs, ys = random.standard_normal((T, 3)), random.standard_normal((T, 5)) + [0, 0, 2, 0, 0]
    xs[:, 0] += 2
    return xs / np.abs(xs).sum(axis=1, keepdims=True), ys / np.linalg.norm(ys, axis=1, keepdims=True)


def test_every_schatten_norm_is_the_root_of_the_number_of_bits():
    for k, p in itertools.product((0, 1, 3, 6, 23), (1, 2, math.inf)):
        assert s.norm(s.bit_operator(k), p) == pytest.approx(math.sqrt(k.bit_count()))
    assert s.bit_operator(6) @ [1, 10, 100] == pytest.approx(image(6, [1, 10, 100], 6))


def test_the_best_operator_and_the_complexity_agree_with_brute_force():
    xs, ys = random_stream(0, 4)
    losses = np.array([[loss(k, x, y) for x, y in zip(xs, ys, strict=True)] for k in range(64)])
    best = s.best_bit_operator(xs, ys)
    assert (best.value, best.k) == pytest.approx((losses.sum(axis=1).min(), losses.sum(axis=1).argmin())) and best.k
    expected = np.mean([(losses @ signs).max() for signs in itertools.product((1, -1), repeat=4)])
    assert s.bit_rademacher(xs, ys).value == pytest.approx(expected) and expected <= 4 / 2 + 2 * 2
    assert s.bit_rademacher([[1]], [[-1]]).value == 1.5
    assert s.bit_rademacher(np.eye(7), np.zeros(7)).value == 3.5


@pytest.mark.parametrize(("T", "expected"), [(1, 1), (2, 31 / 16), (100, 73.8525), (1000, 277.865)])
def test_the_experts_regret_on_a_constant_stream(T, expected):
    assert s.bit_regret(s.BitExperts(T), np.ones(T), np.ones(T)).value == pytest.approx(expected, rel=2e-6)
    assert s.bit_regret(s.BitExperts(T, averaged=True), np.ones(T), np.ones(T)).value <= 5 / 4 + 16 * math.log(2 * T)


@pytest.mark.parametrize("averaged", [False, True])
def test_the_grouped_weights_equal_those_of_all_the_experts(averaged):
    T = 6
    xs, ys = random_stream(1, T)
    lists = [sorted((np.flatnonzero(np.abs(y) >= 1 / (2 * math.sqrt(T))) + 1).tolist(), reverse=True) for y in ys]
    experts = [(i, k) for i in range(T) for k in lists[i] + [0] * (4 * T - len(lists[i]))]
    rate, totals, expected = 1 / 8 if averaged else math.sqrt(2 * math.log(len(experts)) / T) / 4, np.zeros(len(experts)), 0
    for t in range(T):
        advice = np.array([image(k if t > i else 0, xs[t], 5) for i, k in experts])
        weights, losses = np.exp(-rate * totals) / np.exp(-rate * totals).sum(), ((advice - ys[t]) ** 2).sum(axis=1)
        expected += ((weights @ advice - ys[t]) ** 2).sum() if averaged else weights @ losses
        totals += losses
    assert s.bit_regret(s.BitExperts(T, averaged=averaged), xs, ys).loss == pytest.approx(expected)
    assert totals.min() <= s.best_bit_operator(xs, ys).value + 5 / 4


def test_drawn_predictions_have_the_expected_loss():
    learner, x = s.BitExperts(100), np.ones(1)
    for _ in range(60):
        learner.update(x, x)
    drawn = np.mean([(learner.predict(x)[0] - 1) ** 2 for _ in range(2000)])
    assert 0.1 < drawn < 0.9 and drawn == pytest.approx(learner.expected_loss(x, x), abs=0.04)


def test_the_experts_refuse_a_stream_outside_their_setting():
    with pytest.raises(InputError, match="round 1, x must have l_1 norm"):
        s.bit_regret(s.BitExperts(2), [[0.7, 0.7]], [[1]])
    with pytest.raises(InputError, match="T = 2 rounds"):
        s.bit_regret(s.BitExperts(2), np.ones(3), np.ones(3))
