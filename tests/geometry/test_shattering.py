import json
import math
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

import boundcheck as bc
from boundcheck import geometry as g
from boundcheck.kernel.replay import replay

HAIR = sp.Rational(1, 10**40)


def assert_proved(verdict):
    assert (verdict.status, verdict.evidence) == ("proved", "rigorous")
    assert replay(json.loads(json.dumps(verdict.certificate))).subject == verdict.certificate["claim"]


def test_the_triangle_at_its_tie():
    verdict = g.shatters(g.simplex(3), 0.75)
    assert_proved(verdict)
    assert bc.replay(verdict.certificate).status == "proved"
    refuted = g.shatters(g.simplex(3), sp.Rational(3, 4) + HAIR)
    assert (refuted.status, refuted.evidence) == ("refuted", "rigorous") and not refuted
    assert json.loads(json.dumps(refuted.to_dict()))["witness"] == {"labels": list(refuted.witness["labels"])}


@pytest.mark.parametrize("p", [1, sp.Rational(3, 2), 2, 3, sp.oo])
@pytest.mark.parametrize("n, affine", [(4, True), (3, False)])
def test_a_basis_at_its_tie(n, affine, p):
    delta = sp.S(n) ** (1 / sp.S(p) - 1)
    assert_proved(g.shatters(g.basis(n), delta, p, affine=affine))
    assert g.shatters(g.basis(n), delta + HAIR, p, affine=affine).status == "refuted"


@pytest.mark.parametrize("affine", [True, False])
@pytest.mark.parametrize("p", [1, 1.5, 2, math.inf])
def test_the_least_margin_is_the_threshold(p, affine, oracle_margins, oracle_margin):
    points = np.random.default_rng(4).standard_normal((5, 6)) + 3 * affine
    least = oracle_margins(points, p, affine).min()
    assert_proved(g.shatters(points, least * (1 - 1e-5), p, affine=affine))
    labels = g.shatters(points, least * (1 + 1e-5), p, affine=affine).witness["labels"]
    assert oracle_margin(points, labels, p, affine) < least * (1 + 1e-5)


def test_small_and_degenerate_sets():
    assert_proved(g.shatters([[7]], 100))
    assert_proved(g.shatters([[0, 0], [2, 0], [1, 1e-30]], 0))
    assert g.shatters([[1], [1]], 0).witness == {"labels": (1, -1)}
    assert g.shatters([[0, 0], [1, 1], [0, 1], [1, 0]], 0).witness == {"labels": (1, 1, -1, -1)}
    assert g.shatters([[0]], 0, affine=False).status == "refuted"


def test_gram_matrices():
    assert_proved(g.shatters([[1, -0.5, -0.5], [-0.5, 1, -0.5], [-0.5, -0.5, 1]], 0.75, gram=True))
    rounded = np.array([[1, -0.5, -0.5], [-0.5, 1, -0.5], [-0.5, -0.5, 1 - 1e-15]])
    verdicts = [g.shatters(rounded, delta, gram=True) for delta in (0.7, 0.75, 0.8)]
    assert [(v.status, v.evidence) for v in verdicts] == [
        ("tested", "floating"),
        ("unknown", "floating"),
        ("refuted", "floating"),
    ]


def test_large_sets_are_refuted_or_sampled_but_never_proved():
    points = np.random.default_rng(0).standard_normal((500, 3))
    verdict = g.shatters(points, 0.01)
    assert verdict.evidence == "rigorous" and g.margin(points, verdict.witness["labels"]).high < 0.01
    verdict = g.shatters(np.eye(30), 0.1)
    assert (verdict.status, verdict.evidence, verdict.certificate) == ("tested", "statistical", None)
    assert g.shatters(np.eye(30), 1 / sp.sqrt(30) + HAIR).status == "refuted"


@pytest.mark.parametrize(
    "squared, size",
    [("99/100", 1), (1, 2), ("16/9 - 10^(-30)", 2), ("16/9", 3), ("299/100", 3), (3, 4), ("96/25", 5), (10**6, 10**6 + 1)],
)
def test_the_largest_shattered_set_in_hilbert_space(squared, size):
    found = g.largest_shattered(f"sqrt({squared})", 1)
    assert found.low == found.high == found.exact == size


@pytest.mark.parametrize(
    "R, p", [(Fraction(3, 2), Fraction(3, 2)), (1.3, 1.5), (1.25, 1.25), (2, 3), (Fraction(7, 4), 4), (2, 2)]
)
def test_the_largest_set_found_lies_in_the_ball_and_is_shattered(R, p):
    found = g.largest_shattered(R, 1, p)
    assert found.lower_bound <= found.value == len(found.points) <= found.upper_bound
    assert np.linalg.norm(found.points.astype(float), float(p), axis=1) == pytest.approx(float(R))
    assert_proved(g.shatters(found.points.astype(float), 1 - 1e-6, p))


def test_the_extreme_norms_have_no_largest_set():
    assert g.largest_shattered(1, 1, 1).low == g.largest_shattered(1, 1, math.inf).low == math.inf
    assert g.largest_shattered(1, Fraction(25, 32), 1.5).value == 2
