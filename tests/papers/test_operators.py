import math
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from boundcheck import schatten as s
from boundcheck.papers import operators
from boundcheck.papers.operators import batch_rates, complexities


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("regret_upper", {"c": 2, "T": 1000, "p": 3}, 2400),
        ("regret_upper", {"c": 1, "T": 100, "p": 1}, 60),
        ("regret_upper", {"c": 1, "T": 100, "p": sp.oo}, 600),
        ("rademacher_upper", {"c": 2, "T": 16, "p": 4}, 96),
        ("rank_one_sum", {"c1": 2, "c2": 3, "T": 8, "q": 1.5}, 24),
        ("rank_one_sum", {"c1": 2, "c2": 3, "T": 9, "q": sp.oo}, 18),
        ("regret_finite_rank", {"c": 2, "d": 5, "T": 9}, 360),
        ("regret_kernel", {"c": 2, "T": 9}, 72),
        ("regret_lower", {"c": 2, "T": 64, "p": 3}, 64),
        ("batch_lower", {"c": 2, "n": 9, "p": 3}, sp.Rational(1, 9)),
        ("batch_lower", {"c": 1, "n": 8, "p": 1.5}, sp.Rational(1, 192)),
        ("batch_lower", {"c": 1, "n": 5, "p": 1}, sp.Rational(1, 300)),
        ("batch_lower", {"c": 1, "p": 1}, 1 / (12 * sp.Symbol("n") ** 2)),
        ("batch_lower", {"c": 1, "p": sp.oo}, sp.Rational(1, 12)),
        ("batch_realizable_lower", {"c": 2, "n": 16, "p": 4}, sp.Rational(1, 8)),
        ("separation_rademacher", {"T": 7}, sp.Rational(7, 2)),
        ("separation_regret", {"T": 4}, 2 + 16 * sp.sqrt(sp.log(8))),
        ("regret_minimax", {"c": 2, "T": 100, "p": 1.5}, 76),
        ("regret_minimax", {"c": 1, "T": 64, "p": 3}, 28),
        ("regret_minimax", {"c": 1, "T": 64, "p": sp.oo}, 64),
    ],
)
def test_values_worked_out_by_hand(name, values, expected):
    assert getattr(operators, name).at(values) == expected


def test_where_the_bounds_begin_to_say_something():
    assert [operators.regret_upper.evaluate({"c": 1, "T": T, "p": 3}).beats_trivial for T in (216, 217)] == [False, True]
    assert [operators.separation_regret.evaluate({"T": T}).beats_trivial for T in (437, 438)] == [False, True]


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, math.inf])
def test_the_minimax_regret_is_met_from_both_sides(p):
    T, c = 5, 2
    value = float(operators.regret_minimax.at(c=c, T=T, p=p))
    hardest = s.rank_one_stream(T, c=c) if p <= 2 else s.diagonal_stream(T, c=c)
    played = s.mean_regret(lambda: s.VovkAzouryWarmuth(c, p, T), *hardest, c, p)
    assert (played.value, played.worst) == pytest.approx((value, value))
    # On streams that are nearly as hard, the forecaster does predict, and stays below.
    random = np.random.default_rng(0)
    for _ in range(20):
        xs = hardest.xs + 0.05 * random.standard_normal((T, T))
        xs /= np.linalg.norm(xs, axis=1, keepdims=True)
        regret = s.regret(s.VovkAzouryWarmuth(c, p, T), xs, hardest.ys * random.choice([1, -1], (T, 1)), c, p)
        assert 0.9 * value < regret.value <= value + 1e-9


def test_a_tree_attains_lemma_3_2_in_the_plane():
    for pair in complexities._adaptive_pairs():
        assert s.rank_one_sum_norm(**pair).value == pytest.approx(math.sqrt(pair["v"].depth))


def test_how_close_the_batch_distributions_come():
    assert batch_rates.hard_distributions(2, 1, 1)[0].exact / operators.batch_lower.at(c=1, n=2, p=1) == Fraction(27, 16)
    assert batch_rates.hard_distributions(1, 1, 1)[0].exact == Fraction(1, 4)
    assert batch_rates.hard_distribution(1, 1, 1)[0].exact == Fraction(1, 8)
