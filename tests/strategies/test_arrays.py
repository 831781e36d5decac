import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from hypothesis import find, settings
from hypothesis import strategies as st

from boundcheck import strategies as S
from boundcheck.terms import InputError
from boundcheck.testing.draws import Mood, drawing


def examples(strategy, count=80):
    random = Random(0)
    for index in range(count):
        with drawing({"x": strategy}, (), random, list(Mood)[index % 4]) as (arguments, _):
            drawn = arguments["x"]
        yield drawn


def lengths(rows):
    return np.linalg.norm(rows, axis=-1)


@pytest.mark.parametrize(
    ("strategy", "promise"),
    [
        (S.vectors(5, min_size=2, max_entry=3), lambda a: a.ndim == 1 and 2 <= len(a) <= 5 and np.abs(a).max() <= 3),
        (S.vectors(size=3, nonnegative=True), lambda a: a.shape == (3,) and (a >= 0).all()),
        (S.vectors(), lambda a: (a @ a > 0) == a.any()),
        (S.vectors(size=1000), lambda a: a.shape == (1000,)),
        (S.unit_vectors(), lambda a: math.isclose(lengths(a), 1)),
        (S.matrices(shape=(2, 3)), lambda A: A.shape == (2, 3) and A.dtype == float),
        (S.matrices(st.sampled_from([(1, 2), (3, 3)])), lambda A: A.shape in [(1, 2), (3, 3)]),
        (S.matrices((4, 4), rank=2), lambda A: np.linalg.matrix_rank(A) <= 2 and np.abs(A).max() <= 10),
        (S.unit_rows(), lambda A: np.allclose(lengths(A), 1)),
        (S.symmetric_matrices(), lambda A: (A == A.T).all()),
        (S.positive_definite_matrices(3), lambda A: (A == A.T).all() and np.linalg.eigvalsh(A)[0] > 0.0099),
        (S.orthogonal_matrices(), lambda Q: np.allclose(Q @ Q.T, np.eye(len(Q)))),
        (S.signs(4), lambda a: a.shape == (4,) and (np.abs(a) == 1).all()),
        (S.exponents(1.1, 2), lambda p: isinstance(p, Fraction) and Fraction(11, 10) <= p <= 2),
        (S.streams(c=2), lambda z: len(z.xs) == len(z.ys) and max(*lengths(z.xs), *lengths(z.ys) / 2) <= 1 + 1e-12),
        (S.trees(3, c=2), lambda tree: tree.depth == 3 and lengths(tree.nodes).max() <= 2 + 1e-12),
    ],
)
def test_each_strategy_keeps_its_promise_and_varies(strategy, promise):
    drawn = list(examples(strategy))
    assert all(map(promise, drawn))
    assert len(set(map(repr, drawn))) > 10


def test_extremal_cases_come_up():
    assert {1, 2, math.inf} <= set(examples(S.exponents(), 200))
    ranks = {np.linalg.matrix_rank(A) for A in examples(S.matrices((3, 3)), 400)}
    assert {1, 2, 3} <= ranks
    assert any(len(z.xs) > 4 and np.array_equal(z.xs, np.eye(len(z.xs))) for z in examples(S.streams()))


def test_they_work_in_plain_hypothesis():
    found = find(S.matrices((2, 2)), lambda A: np.trace(A) >= 1, settings=settings(database=None, derandomize=True))
    assert np.abs(found).sum() == 1


@pytest.mark.parametrize(
    "make",
    [
        lambda: S.vectors(max_size=0),
        lambda: S.vectors(2, min_size=3),
        lambda: S.vectors(max_entry=math.inf),
        lambda: S.matrices(shape=3),
        lambda: S.matrices(shape=(2, 2.5)),
        lambda: S.exponents(3, 2),
        lambda: S.streams(c=-1),
    ],
)
def test_bad_arguments_are_refused_at_once(make):
    with pytest.raises(InputError):
        make()
