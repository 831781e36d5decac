import math
import sys

import numpy as np
import pytest

import boundcheck as bc

pytest.importorskip("matplotlib")


def lines(panel):
    return {line.get_label(): np.array(line.get_data(), dtype=float) for line in panel.lines}


def test_a_bound_with_its_trivial_one_and_its_instances(tmp_path):
    bound = bc.Bound("$mine", "c*sqrt(n)", where="n integer, n >= 2, c > 0", trivial="c*n")

    @bound.test(extremal=[{"n": 4, "c": 1}, {"n": 9, "c": 2}, {"n": 10**6, "c": 1}])
    def constant(n, c):
        return c, {"n": n, "c": c}

    main, ratios = bound.plot(tmp_path / "a.svg", c=1, n=(1, 1000)).axes
    (xs, ys), trivial = lines(main)[r"\$mine"], lines(main)["trivial bound"][1]
    assert math.isnan(ys[0]) and np.allclose(ys[1:], np.sqrt(xs[1:])) and np.allclose(trivial[1:], xs[1:]) and xs[-1] == 1000
    assert [line.get_xydata().tolist() for line in main.lines if line.get_marker() == "o"][0] == [[4, 1]]
    assert np.allclose(ratios.lines[0].get_xydata(), [[4, 1 / 2], [9, 1 / 3]])
    assert main.get_xscale() == "log" and "<svg" in (tmp_path / "a.svg").read_text()


def test_several_values_give_several_curves_and_a_repair_stands_beside_its_bound():
    bound = bc.Bound("b", "a*x", standing="false")
    bound.repair("a*x + 1")
    drawn = lines(bound.plot(a=[1, 2], x="0..1").axes[0])
    assert {label: ys[-1] for label, (_, ys) in drawn.items()} == {
        "b, a = 1 (false as printed)": 1,
        "b, a = 2 (false as printed)": 2,
        "b/repaired, a = 1": 2,
        "b/repaired, a = 2": 3,
    }


def test_values_beyond_floats_are_drawn_by_their_logarithm():
    (panel,) = bc.Bound("tail", "exp(-n)").plot(n=(1, 10**5)).axes
    xs, ys = lines(panel)["tail"]
    assert panel.get_ylabel().startswith("log10") and np.allclose(ys, -xs / math.log(10))


def test_both_sides_around_a_witness():
    verdict = bc.check("sqrt(x) <= x", "x >= 0")
    sides, slack = verdict.plot().axes
    xs, left = lines(sides)["left: sqrt(x)"]
    inside = xs >= 0
    assert np.allclose(left[inside], np.sqrt(xs[inside])) and np.isnan(left[~inside]).all() and not inside.all()
    assert np.allclose(slack.lines[0].get_ydata(), xs - left, equal_nan=True)
    assert lines(sides)["witness"][0, 0] == float(verdict.witness["x"])


@pytest.mark.parametrize(
    ("claim", "where"),
    [("x < 10^400", "x > 0"), ("n^2 >= 2^n", "n integer, n >= 1"), ("a*b >= 1", "a + b == 1"), ("1/x^2 > 0", "")],
)
def test_awkward_witnesses(claim, where):
    assert bc.check(claim, where).plot()._repr_png_().startswith(b"\x89PNG")


def test_a_rate_is_drawn_along_its_escape():
    _, ratio = bc.check("n^2 <~ n", "n >= 1").plot().axes
    assert ratio.get_ylabel() == "left / right" and np.all(np.diff(ratio.lines[0].get_ydata()) > 0)


def test_nothing_to_draw():
    with pytest.raises(bc.InputError, match="no witness"):
        bc.check("pi < 3").plot()


def test_without_matplotlib(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    with pytest.raises(bc.InputError, match="pip install"):
        bc.Bound("b", "x").plot(x=(0, 1))
