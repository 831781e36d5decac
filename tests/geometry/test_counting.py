import math
import subprocess
import sys
from fractions import Fraction
from math import comb

import numpy as np
import pytest
import sympy as sp

from boundcheck import geometry as g
from boundcheck.geometry.labelings import backend
from boundcheck.terms import InputError
from boundcheck.workers import progress

HAIR = sp.Rational(1, 10**40)


def count(*arguments, **options):
    measured = g.count_dichotomies(*arguments, **options)
    p = options.get("p", (*arguments, 2)[2])
    needs_powers = p not in (1, 2, math.inf, sp.oo) and arguments[1] != 0 and measured.method == "enumeration"
    assert measured.low == measured.value == measured.high
    assert (measured.evidence, measured.exact) == (("floating", None) if needs_powers else ("rigorous", measured.value))
    return measured.value


def test_six_points_in_the_plane():
    points = np.array([[2, 0], [1, 2], [3, 3], [-1, 1], [-2, -1], [0, -2]])
    assert [count(points, 0.5), count(points, 1), count(points @ points.T, 1, gram=True)] == [24, 8, 8]
    assert count(np.vstack([points, points]), 0.5) == 24


@pytest.mark.parametrize(
    "family, n, delta, expected",
    [
        (g.simplex, 3, "3/4", 8),
        (g.simplex, 6, "1/2", 14),
        (g.simplex, 10, "1/2", 22),
        (g.simplex, 10, "1/3", 1024),
        (g.basis, 4, "1/2", 16),
        (g.basis, 5, "1/2", 12),
        (g.basis, 9, "1/3", 512),
        (g.basis, 10, "1/3", 352),
        (g.basis, 8, "sqrt(2)/4", 256),
        (g.basis, 8, "sqrt(2)/4 + 10^(-40)", 256 - 70),
        (g.basis, 40, "1/sqrt(40) + 10^(-40)", 2**40 - comb(40, 20)),
        (g.simplex, 20, "1/sqrt(19)", 2**20),
    ],
)
def test_symmetric_sets_at_their_ties(family, n, delta, expected):
    assert count(family(n), sp.sympify(delta)) == expected


def test_a_rounded_delta_is_not_the_tie():
    below = math.nextafter(math.sqrt(2) / 4, 0)
    assert (count(np.eye(8), math.sqrt(2) / 4), count(np.eye(8), below)) == (186, 256)


@pytest.mark.parametrize("p", [1, sp.Rational(3, 2), 3, sp.oo])
@pytest.mark.parametrize("n, k", [(4, 2), (5, 2)])
def test_ties_in_other_norms(n, k, p):
    delta = sp.Rational(1, 2 * k) if p is sp.oo else (sp.S(k) ** (1 - p) + sp.S(n - k) ** (1 - p)) ** (1 / sp.S(p)) / 2
    assert (count(g.basis(n), delta, p), count(g.basis(n), delta + HAIR, p)) == (2**n, 2 if p == 1 else 2 + 2 * n)
    delta = sp.S(n) ** (1 / sp.S(p) - 1)
    assert [count(g.basis(n), each, p, affine=False) for each in (delta, delta + HAIR)] == [2**n, 0]


def test_ties_with_irrational_inner_products():
    assert [count(g.basis(4, R=sp.pi), sp.pi / 2 + more) for more in (0, HAIR)] == [16, 10]
    triangle = [[0, 0], [1, 0], [0, 1 + sp.sqrt(2)]]
    half_height = (1 + sp.sqrt(2)) / sp.sqrt(4 + 2 * sp.sqrt(2)) / 2
    assert [count(triangle, half_height + more) for more in (0, HAIR)] == [8, 6]


@pytest.mark.parametrize("j, length, delta", [(5, 2, "1/sqrt(2)"), (6, 1, "1/2"), (4, 3, "3/4"), (30, 2, "1/sqrt(3)")])
def test_the_origin_and_a_basis(j, length, delta):
    points, most = np.vstack([np.zeros(j), length * np.eye(j)]), sp.floor(length**2 / (4 * sp.sympify(delta) ** 2))
    assert count(points, delta) == 2 * sum(comb(j, i) for i in range(most + 1))


@pytest.mark.parametrize("p", [1, 1.5, 2, math.inf])
def test_points_on_a_line(p):
    assert count([[0.1], [0.3], [0.4], [0.9], [1.1], [1.29]], 0.1, p) == 2 + 2 * 3


@pytest.mark.parametrize("n, d", [(4, 2), (5, 2), (6, 3), (12, 2), (11, 4), (3, 5)])
def test_covers_count(n, d):
    points = np.random.default_rng(n).standard_normal((n, d))
    assert count(points, 0) == count(points, 1e-9) == 2 * sum(comb(n - 1, i) for i in range(d + 1))
    assert count(points, 0, affine=False) == 2 * sum(comb(n - 1, i) for i in range(d))


def test_ordinary_hyperplanes_off_general_position():
    cube = [[i >> 2, i >> 1 & 1, i & 1] for i in range(8)]
    assert count(cube, 0) == 104  # the threshold functions of three variables
    assert count([[0.1, 0.1], [0.2, 0.2], [0.3, 0.3]], 0) == 6
    assert count([[0.1, 0.1], [0.2, 0.2], [0.3, 0.1 + 0.2]], 0) == 8
    assert count([[sp.cos(2 * sp.pi * i / 7), sp.sin(2 * sp.pi * i / 7)] for i in range(7)], 0) == 2 + 7 * 6
    assert count([[0, 0], [1, 0]], 0, affine=False) == 0
    assert count([[10**30], [10**30 + 1]], Fraction(1, 2)) == 4
    assert count([[0.0]], 5) == count([[0.0], [-0.0]], 0) == 2


@pytest.mark.parametrize("affine", [True, False])
@pytest.mark.parametrize("p", [1, 1.5, 2, 3, math.inf])
def test_random_sets_agree_with_brute_force(p, affine, oracle_margins):
    for size, dimension in [(6, 2), (6, 5)] + [(9, 4)] * (p == 2):
        points = np.random.default_rng(size + dimension).standard_normal((size, dimension))
        margins = oracle_margins(points, p, affine)
        for delta in (0.05, 0.3, 0.7):
            assert count(points, delta, p, affine=affine) == 2 * (margins >= delta).sum()


@pytest.mark.parametrize("p", [1, 2, math.inf])
def test_random_ties_survive_a_scale_and_a_shift_that_floats_round(p, oracle_margins):
    rng = np.random.default_rng(7)
    for shift in (0, 1000, 10**7):
        whole = rng.integers(-4, 5, (5, 2))
        margins, tie = oracle_margins(whole, p), g.margin(whole, whole[:, 0] > whole[:, 0].mean(), p).exact
        points = (whole + 10 * shift) / 10
        assert count(points, sp.S(tie) / 10, p) == 2 * (margins > tie - 1e-6).sum()
        assert count(points, sp.S(tie) / 10 + HAIR, p) == 2 * (margins > tie + 1e-6).sum()


def test_numba_gives_the_same_answers(monkeypatch):
    pytest.importorskip("numba")
    rng = np.random.default_rng(0)
    cases = [(rng.standard_normal((size, d)), delta) for size, d, delta in [(14, 8, 0.3), (25, 2, 0.01), (10, 3, 0), (2, 1, 0.1)]]
    cases += [((rng.integers(-3, 4, (7, 2)) + 10**6) / 10, 0.05)]
    cases += [(np.eye(8), "sqrt(2)/4"), (np.eye(8), "sqrt(2)/4 + 10^(-14)")]

    def answers():
        counts = [count(points, delta, affine=affine) for points, delta in cases for affine in (True, False)]
        return counts, g.annealed_entropy(cases[0][0][:8], 5, 0.9).exact

    expected = answers()
    monkeypatch.setenv("BOUNDCHECK_NUMBA", "1")
    assert backend.euclidean_steps(10**6) is backend.compiled() is not None
    assert answers() == expected


def test_it_works_where_numba_is_not_installed():
    script = (
        "import sys; sys.modules['numba'] = None; import os; del os.environ['BOUNDCHECK_NUMBA']; import numpy as np\n"
        "from boundcheck import geometry; print(geometry.count_dichotomies(np.eye(12), 0.1))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "4096 (rigorous)\n"


def test_too_much_work_is_refused_with_its_size_or_sampled():
    points = np.random.default_rng(0).standard_normal((60, 100))
    with pytest.raises(InputError, match=r"60 points have 2\^60 labelings.*samples="):
        g.count_dichotomies(points, 0.01)
    with pytest.raises(InputError, match="at most 1,000 distinct points"):
        g.count_dichotomies(np.arange(2000)[:, None], 1)
    few = points[:10, :4]
    sampled = g.count_dichotomies(few, 0.1, samples=3000)
    assert sampled.evidence == "statistical" and sampled.low < count(few, 0.1) < sampled.high < 1.5 * sampled.low


@pytest.mark.parametrize("delta", [-1, math.nan, math.inf, "x", None, [1]])
def test_a_bad_delta_is_refused(delta):
    with pytest.raises(InputError, match="Delta"):
        g.count_dichotomies([[0], [1]], delta)


@pytest.mark.parametrize("terminal", [True, False])
def test_long_work_shows_progress_on_a_terminal_only(terminal, capsys, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    g.count_dichotomies(np.eye(5), 0.1)
    printed = capsys.readouterr()
    assert printed.out == "" and ("counting labelings" in printed.err and printed.err.endswith(" \r")) == terminal


def test_a_count_that_rests_on_float_powers_is_not_called_rigorous():
    points = [[0, 0], [1, 0], [0, 1], [2, 3]]
    assert [g.count_dichotomies(points, 0.3, p).evidence for p in (1, 1.5, 2)] == ["rigorous", "floating", "rigorous"]
    assert g.annealed_entropy(points, 3, 0.3, p=3).evidence == "floating"


def test_threads_change_no_outcome(monkeypatch):
    numba = pytest.importorskip("numba")
    from boundcheck.geometry.labelings import numba_steps

    points = np.random.default_rng(3).standard_normal((15, 6))
    monkeypatch.setenv("BOUNDCHECK_NUMBA", "0")
    expected = count(points, 0.05)
    monkeypatch.delenv("BOUNDCHECK_NUMBA")
    monkeypatch.setattr(numba_steps, "_ROWS_A_THREAD", 50)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 3)
    backend.compiled()
    assert count(points, 0.05) == expected
