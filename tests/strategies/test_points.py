import math

import numpy as np
import pytest
from hypothesis import find, given, settings

import boundcheck as bc
from boundcheck import geometry as g
from boundcheck import strategies

seeded = settings(max_examples=30, derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize("p", [1, 2, math.inf])
def test_point_sets_stay_in_their_ball(p):
    @seeded
    @given(strategies.point_sets(5, min_size=2, max_dimension=3, R=2, p=p))
    def check(points):
        assert 2 <= len(points) <= 5 and points.shape[1] <= 3 and np.linalg.norm(points, p, axis=1).max() <= 2 + 1e-12

    check()


@seeded
@given(strategies.labeled_point_sets(separable=True))
def test_separable_sets_have_a_margin(pair):
    assert 0 < g.margin(*pair).low < math.inf


@seeded
@given(strategies.graphs(6, weighted=True) | strategies.graphs(5, min_size=4))
def test_graphs_are_symmetric_with_no_loop_or_isolated_vertex(graph):
    assert (graph == graph.T).all() and not graph.diagonal().any() and (graph.sum(axis=1) > 0).all()


def test_the_extremal_sets_come_up():
    assert (
        find(strategies.extremal_point_sets(), lambda points: points.shape == (3, 2), settings=seeded).tolist()
        == g.simplex(3).tolist()
    )
    verdict = bc.test(
        lambda points: (g.count_dichotomies(points, 0.74), 7), given={"points": strategies.point_sets(3, min_size=3)}
    )
    assert verdict.status == "refuted"


def test_bad_sizes_are_refused():
    for strategy in (strategies.point_sets, strategies.labeled_point_sets, strategies.extremal_point_sets, strategies.graphs):
        with pytest.raises(bc.InputError, match="max_size"):
            strategy(2, min_size=3)
