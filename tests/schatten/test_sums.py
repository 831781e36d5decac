import itertools
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy.optimize import minimize

from boundcheck import schatten as s
from boundcheck.terms import InputError


def brute_force(v, w, q, T):
    """v and w are functions of the earlier signs."""
    norms = []
    for signs in itertools.product((1, -1), repeat=T):
        total = sum(signs[t] * np.outer(v(signs[:t]), w(signs[:t])) for t in range(T))
        norms.append(np.linalg.norm(np.linalg.svd(total, compute_uv=False), q))
    return np.mean(norms)


def adaptive(seed, dimension):
    def vector(signs):
        drawn = np.random.default_rng([seed, *(sign + 1 for sign in signs), len(signs)]).standard_normal(dimension)
        return drawn / np.linalg.norm(drawn)

    return vector


@pytest.mark.parametrize("q", [1, 1.5, 2, 3, math.inf])
@pytest.mark.parametrize("shape", [(1, 3, 3), (5, 2, 9), (6, 20, 20), (6, 4, 1)])
def test_fixed_vectors_agree_with_brute_force(q, shape):
    T, a, b = shape
    random = np.random.default_rng(T)
    v, w = random.standard_normal((T, a)), random.standard_normal((T, b))
    for repeated in (False, True):  # Equal terms cancel on half the patterns, which are then of deficient rank.
        if repeated:
            v[-1], w[-1] = v[0], w[0]
        expected = brute_force(lambda signs: v[len(signs)], lambda signs: w[len(signs)], q, T)
        measured = s.rank_one_sum_norm(v, w, q)
        assert measured.low <= expected <= measured.high <= expected * (1 + 1e-11)


@pytest.mark.parametrize("q", [1, 1.5, 2, 4, math.inf])
def test_the_three_closed_forms(q):
    T, parallel = 9, np.ones((9, 1))
    assert s.rank_one_sum_norm(2 * np.eye(T), 3 * np.eye(T), q).value == pytest.approx(6 * T ** (1 / q))
    assert s.rank_one_sum_norm(parallel, np.eye(T), q).value == pytest.approx(3)
    assert s.rank_one_sum_norm(parallel, parallel, q).value == pytest.approx(T * math.comb(8, 4) / 2**8)
    assert s.rank_one_sum_norm(1e-170 * np.eye(T), 1e170 * np.eye(T), q).value == pytest.approx(T ** (1 / q))
    uneven = np.logspace(-40, 40, T)
    assert s.rank_one_sum_norm(np.diag(uneven), np.diag(1 / uneven), q).value == pytest.approx(T ** (1 / q))
    assert s.rank_one_sum_norm(0 * parallel, parallel, q).value == 0


@pytest.mark.parametrize("q", [1, 2.5, math.inf])
def test_trees_agree_with_brute_force(q):
    v, w = adaptive(1, 2), adaptive(2, 7)
    first, second = s.Tree.from_function(5, v), s.Tree.from_function(5, w)
    assert s.rank_one_sum_norm(first, second, q).value == pytest.approx(brute_force(v, w, q, 5))
    assert s.rank_one_sum_norm(first, np.eye(5), q).value == pytest.approx(brute_force(v, lambda x: np.eye(5)[len(x)], q, 5))
    assert s.rank_one_sum_norm(first, second, 2, power=2).value == pytest.approx(5)


@pytest.mark.parametrize("power", [1, 2])
def test_a_long_sum_is_sampled_with_an_interval_that_holds_the_truth(power):
    parallel = np.ones((101, 1))
    truth = 101 * math.comb(100, 50) / 2**100 if power == 1 else 101
    measured = s.rank_one_sum_norm(parallel, parallel, 1, power=power, samples=None if power == 1 else 20000)
    assert measured.evidence == "statistical" and measured.error_probability == 1e-6
    assert 0 < measured.low < truth < measured.high < 2 * truth


def test_sampling_gives_one_answer_on_any_executor():
    v = np.random.default_rng(0).standard_normal((300, 3))
    with ThreadPoolExecutor(2) as executor:
        assert s.rank_one_sum_norm(v, v, 1, executor=executor) == s.rank_one_sum_norm(v, v, 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: s.rank_one_sum_norm(np.eye(3), np.eye(2), 1), "v has 3 rounds and w has 2"),
        (lambda: s.rank_one_sum_norm(np.eye(300), np.eye(300), 1), "4000 sums of 300 terms"),
        (lambda: s.Tree(np.eye(4)), "not 4"),
        (lambda: s.Tree.from_function(40, len), "greatest depth"),
        (lambda: s.Tree(np.eye(3)).along([1, 0]), "1 or -1"),
        (lambda: s.sequential_rademacher(np.eye(30), np.eye(30), 1, 2), "2\\^30"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize(
    ("T", "p", "share"), [(1, 1, 2 / 3), (4, math.inf, 2 / 3), (2, 2, 0.7258), (3, 2, 0.7276), (8, 2, 0.7002)]
)
def test_the_complexity_on_basis_vectors(T, p, share):
    measured = s.sequential_rademacher(*s.diagonal_stream(T, c=2), 2, p)
    assert measured.value / (3 * 2**2 * T ** max(1 / 2, 1 - 1 / p)) == pytest.approx(share, abs=6e-5)
    assert measured.high == pytest.approx(measured.value, rel=1e-3)


@pytest.mark.parametrize("p", [1, 1.5, 2, 4, math.inf])
def test_the_complexity_agrees_with_a_general_optimiser(p):
    x, y, random = adaptive(3, 2), adaptive(4, 2), np.random.default_rng(0)

    def supremum(signs):
        xs, ys = (np.array([vector(signs[:t]) for t in range(2)]) for vector in (x, y))

        def negated(entries):
            f = entries.reshape(2, 2)
            f = f / max(1, np.linalg.norm(np.linalg.svd(f, compute_uv=False), p))
            return -(signs @ ((xs @ f.T - ys) ** 2).sum(axis=1))

        return -min(minimize(negated, random.standard_normal(4), method="Nelder-Mead").fun for _ in range(3))

    found = np.mean([supremum(np.array(signs)) for signs in itertools.product((1, -1), repeat=2)])
    measured = s.sequential_rademacher(s.Tree.from_function(2, x), s.Tree.from_function(2, y), 1, p)
    assert found <= measured.value + 1e-6 and measured.value == pytest.approx(found, rel=2e-2)
    assert measured.value <= measured.high <= measured.value * (1.001 if p >= 2 else 1.3)
