import itertools
import json
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume
from hypothesis import strategies as st
from numpy.linalg import norm
from scipy.linalg import expm

from boundcheck import schatten as s
from boundcheck import strategies as S
from boundcheck.results import Evidence, Measurement
from boundcheck.terms import InputError
from boundcheck.testing.blackbox import test

QUICK = {"cases": 160, "climb": 200, "budget": 600}
SQUARE = S.matrices(shape=(2, 2))
DIRECTION = np.array([0.3, -1.1, 0.7, 2.2, -0.45])
BOX = st.lists(st.floats(-1, 1), min_size=5, max_size=5).map(np.array)


def mean_signed_sum(a):
    return np.abs(np.array(list(itertools.product((1, -1), repeat=len(a)))) @ a).mean()


def test_hoelder_is_tested_and_tight():
    verdict = test(lambda A, B: (s.norm(A @ B, 1), s.norm(A, 2) * s.norm(B, 2)), {"A": SQUARE, "B": SQUARE}, **QUICK)
    assert (verdict.status, verdict.evidence) == ("tested", "floating")
    assert 0.999 < verdict.tightness <= 1 and verdict.informative == verdict.cases > 160


def test_the_modulus_has_no_triangle_inequality():
    verdict = test(lambda A, B: (s.norm(A + B, 3), s.norm(s.modulus(A) + s.modulus(B), 3)), {"A": SQUARE, "B": SQUARE})
    assert (verdict.status, verdict.evidence) == ("refuted", "floating")
    assert [np.abs(matrix).sum() for matrix in verdict.witness.values()] == [1, 1]
    assert list(map(float, verdict.values)) == pytest.approx([2 ** (1 / 2), 2 ** (1 / 3)])
    assert json.loads(json.dumps(verdict.to_dict()))["witness"]["A"] == verdict.witness["A"].tolist()


@pytest.mark.parametrize("seed", range(3))
def test_khintchines_constant_is_found_to_four_digits(seed):
    verdict = test(lambda a: (0.7072 * norm(a), mean_signed_sum(a)), {"a": S.vectors(max_size=6)}, seed)
    assert verdict.witness["a"].tolist() == [1, 1]
    best = test(lambda a: (norm(a) / math.sqrt(2), mean_signed_sum(a)), {"a": S.vectors(max_size=6)}, seed, **QUICK)
    assert (best.status, best.tightness) == ("tested", pytest.approx(1))


@pytest.mark.parametrize(
    ("function", "strategy"),
    [
        (lambda x: (x @ DIRECTION, 0.9999 * norm(x) * norm(DIRECTION)), BOX),
        (lambda x: (math.exp(0.737) * (x + 0.263) + 1e-8, math.exp(x)), st.floats(-5, 5)),
        (lambda x: (1e-8 - (x - 0.737) ** 2, 0), st.floats(-5, 5)),
    ],
)
def test_the_climb_finds_what_sampling_misses(function, strategy):
    assert test(function, {"x": strategy}, cases=100, climb=0).status == "tested"
    left, right = function(**test(function, {"x": strategy}, cases=100, budget=600).witness)
    assert left > right


@pytest.mark.parametrize(
    ("strategy", "inside"),
    [
        (st.floats(0, 1, exclude_max=True), lambda x: 0 <= x < 1),
        (st.floats(-5, 5).filter(lambda x: x < 1), lambda x: x < 1),
        (st.floats(0, 1).map(lambda x: 1 - x * x), lambda x: 0 <= x <= 1),
        (st.integers(-9, 0) | st.sampled_from([0.5, 1]), lambda x: x in (*range(-9, 2), 0.5)),
    ],
)
def test_the_search_never_leaves_the_strategy(strategy, inside):
    seen = []
    assert test(lambda x: (seen.append(x) or x, 1), {"x": strategy}, **QUICK).status == "tested"
    assert all(map(inside, seen))


@pytest.mark.parametrize(
    ("function", "strategy"),
    [
        (lambda x: (math.log(1 + x), x), st.floats(0, 1e-12)),
        (lambda x: (math.log(1 + x) / x, 1), st.floats(1e-20, 1)),
        (lambda x: (math.log(1 + x) / x, 1), st.floats(1e-20, 1e-12)),
        (lambda x: ((1 + 1 / x) ** x, math.e), st.integers(1, 10**18)),
        (lambda x: (0.4, (1 - math.cos(x)) / x**2), st.floats(1e-20, 1)),
        (lambda x: (1, (x + 1) - x), st.floats()),
        (lambda x: ((x[0] + x[1]) ** 2 - x[0] ** 2 - x[1] ** 2, 2 * x[0] * x[1]), st.tuples(*[st.floats(-1e6, 1e6)] * 2)),
        (lambda x: (np.abs(x).max(), norm(x)), BOX),
        (lambda x: (np.log(1 + np.exp(x)), abs(x) + 1), st.floats(-1e4, 1e4)),
        (lambda x: (np.float32(x @ x), np.float32(norm(x)) ** 2), BOX),
    ],
)
def test_rounding_underflow_and_overflow_refute_nothing(function, strategy):
    assert test(function, {"x": strategy}, **QUICK).status == "tested"


def test_cancellation_at_round_numbers_is_no_jump():
    def golden_thompson(scale):
        A = scale * np.array([[1, 1, -1], [1, -1, 1], [-1, 1, 1]])
        return 3, np.trace(expm(A) @ expm(-A))

    verdict = test(golden_thompson, {"scale": st.floats(0, 20)}, **QUICK)
    assert verdict.status == "tested" and "rounding" in verdict.notes[0]


def test_what_is_set_aside_is_reported():
    assert "rounding" in test(lambda x: (1, (x + 1) - x), {"x": st.floats()}, **QUICK).notes[0]
    assert "OverflowError" in test(lambda x: (x, math.exp(x)), {"x": st.floats(0, 1e4)}, **QUICK).notes[0]


@pytest.mark.parametrize(
    ("function", "strategy"),
    [
        (lambda x: (math.log(x), 100), st.floats(1, 1e300)),
        (lambda x: (-math.log(x), 20), st.floats(1e-12, 1)),
        (lambda x: (2e-20 * x, 1e-20 * x), st.floats(0, 1)),
        (lambda x: (2 * x, x), st.floats(0, 1e-15)),
        (lambda x: (math.floor(x), 0.5), st.floats(0, 1)),
        (lambda x: (float(x > 5e4), 0.5), st.floats(0, 1e6)),
        (lambda x: (Fraction(10**30 + x, 10**30), 1), st.integers(0, 5)),
        (lambda x: (10**400 + x, 10**400), st.integers(0, 5)),
        (lambda x: (1e8 - (x - 50000.0) ** 2 + 1e9, 1e9), st.integers(1, 10**5)),
        (lambda x: (float(x), 1e6), st.integers(1, 10**9)),
        (lambda x: (np.random.default_rng(x).random(), 0.99), st.integers(10**6, 10**9)),
        (lambda x: (len(x), 3), st.binary()),
    ],
)
def test_real_failures_at_odd_scales_and_at_jumps_are_found(function, strategy):
    left, right = function(**test(function, {"x": strategy}).witness)
    assert left > right


def test_an_exception_or_a_nan_is_reported_with_its_input():
    raised = test(lambda n: (1 / (n - 3), 9), {"n": st.integers(0, 9)})
    assert (raised.status, raised.witness) == ("undefined", {"n": 3}) and "ZeroDivisionError" in str(raised)
    for root in (np.sqrt, lambda x: x**0.5):
        assert test(lambda x, root=root: (root(x), 9), {"x": st.floats(-3, 3)}).witness == {"x": -1}


def test_the_witness_is_what_the_function_was_given():
    def erasing(a):
        total = a.sum()
        a[:] = 0
        return total, 5

    assert test(erasing, {"a": S.vectors()}).witness["a"].sum() > 5
    assert test(erasing, {}, examples=[{"a": np.array([6.0])}]).witness["a"] == 6


def test_no_instance_is_no_test():
    assert test(lambda x: (assume(False), 1), {"x": st.floats()}).status == "unknown"
    assert test(lambda x: (x, 1), {"x": st.nothing()}).status == "unknown"
    assert test(lambda x: (x, 9), {"x": st.integers(1, 4)}).cases == 4


def test_one_seed_gives_one_run_and_the_budget_is_kept():
    def run(seed, **options):
        seen = []
        return seen, test(lambda x: (seen.append(x) or math.sin(x), 2), {"x": st.floats(-9, 9)}, seed, **QUICK | options)

    assert run(1)[0] == run(1)[0] != run(2)[0]
    seen, verdict = run(1, budget=0)
    assert len(seen) == 1 and verdict.out_of_time


def test_a_statistical_side_is_judged_by_its_interval():
    def sampled(low, risk):
        return lambda n: (Measurement(1.2, low, 1.5, Evidence.STATISTICAL, error_probability=risk), 1)

    given = {"n": st.integers(1, 20)}
    assert test(sampled(0.9, 1e-6), given).status == "tested"
    refuted = test(sampled(1.1, 1e-6), given)
    assert (refuted.status, refuted.evidence, refuted.error_probability) == ("refuted", "statistical", pytest.approx(20e-6))
    assert test(sampled(1.1, 0.05), given).status == "unknown"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: test(lambda x: x <= 1, {"x": st.floats()}), "pair"),
        (lambda: test(lambda x: (x, x), {"x": S.vectors(size=2)}), "array of shape"),
        (lambda: test(lambda x: ("1", 2), {"x": st.floats()}), "real number"),
        (lambda: test(lambda x: (x, 1), {"y": st.floats()}), "takes \\(x\\) but is given y"),
        (lambda: test(lambda x: (x, 1), {"x": S.vectors}), "Call it"),
        (lambda: test(lambda x: (x, 1), {"x": [1, 2]}), "sampled_from"),
        (lambda: test(lambda x: (x, 1), {"x": st.floats(1, 0)}), "strategy for x"),
        (lambda: test(lambda x: (x, 1), {}), "nothing to try"),
        (lambda: test("x <= 1", {"x": st.floats()}), "use check"),
        (lambda: test(lambda x: (x, 1), {"x": st.floats()}, cases=-1), "cases"),
    ],
)
def test_a_test_that_is_set_up_wrongly_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_range_with_one_end_is_said_in_words():
    from boundcheck import Measurement
    from boundcheck.testing.instance_sides import read_side

    assert str(read_side(Measurement(2.5, 2.5, float("inf"), "floating"))) == "at least 2.5"
    assert str(read_side(Measurement(1.0, -float("inf"), 1.5, "floating"))) == "at most 1.5"
