import math
from fractions import Fraction

import mpmath
import pytest

from boundcheck import schatten as s
from boundcheck.terms import InputError


class Memoriser:
    """The Bayes learner."""

    def __init__(self):
        self.seen = {}

    def predict(self, x):
        return self.seen.get(x.argmax(), 0)

    def update(self, x, y):
        self.seen[x.argmax()] = y


@pytest.mark.parametrize("kind", ["agnostic", "realizable", "rank one"])
@pytest.mark.parametrize("p", [1, 3, math.inf])
def test_the_closed_form_is_the_bayes_learners_risk_against_the_best_operator(kind, p):
    M, n, c = 3, 2, 2
    distribution = s.BasisDistribution(M, c, p, kind)
    support = distribution.support([1, -1, 1])
    risk = (support.ys**2).sum() / M * (1 - 1 / M) ** n
    least = distribution.least_excess_risk(n)
    assert least.value == pytest.approx(risk - s.best_in_hindsight(*support, c, p).value / M)
    assert distribution.excess_risk(Memoriser, n).value == pytest.approx(least.value)
    assert distribution.excess_risk(lambda: s.GradientDescent(c, p, n), n).low > least.high


def test_sizes_at_which_floats_cancel():
    M, n, p = 2 * 10**42, 100, Fraction(21, 20)
    with mpmath.workdps(120):
        expected = (1 - mpmath.mpf(1) / M) ** n - (1 - mpmath.mpf(M) ** (-mpmath.mpf(20) / 21)) ** 2
    measured = s.BasisDistribution(M, 1, p).least_excess_risk(n)
    assert 0 < measured.low <= expected <= measured.high < measured.low * (1 + 1e-14)


@pytest.mark.parametrize("n", [1, 2, 10, 1000])
def test_rank_one_labels_force_one_over_n_plus_one_for_every_p(n):
    assert s.BasisDistribution((n + 1) ** 2, 1, 1, "rank one").least_excess_risk(n).high >= 1 / (n + 1)


def test_a_larger_problem_is_sampled():
    distribution = s.BasisDistribution(10, 1, 2)
    measured = distribution.excess_risk(Memoriser, 5, samples=500)
    assert measured.evidence == "statistical" and measured.low < distribution.least_excess_risk(5).value < measured.high
    with pytest.raises(InputError, match="too long"):
        s.BasisDistribution(10**6, 1, 2).excess_risk(Memoriser, 5)
    with pytest.raises(InputError, match="kind must be"):
        s.BasisDistribution(2, 1, 2, "hard")
