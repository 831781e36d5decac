import math
import pickle
import runpy
from fractions import Fraction

import pytest
import sympy as sp
from flint import arb
from hypothesis import strategies as st

from boundcheck.entries.bound import Bound
from boundcheck.results import Evidence, Measurement
from boundcheck.terms import InputError

COINS = "n integer, n >= 1, t > 0"


def fair_coins(n, t):
    """P(|mean - 1/2| >= t), exactly.

    This paragraph is not part of the description.
    """
    return Fraction(sum(math.comb(n, k) for k in range(n + 1) if abs(k / n - 0.5) >= t), 2**n), {"n": n, "t": t}


def with_coins(formula, **options):
    bound = Bound("tail", formula, COINS, trivial=1, **options)
    bound.test(n=st.integers(1, 60), t=st.floats(0.01, 0.5))(fair_coins)
    return bound


def judged(quantity, formula="1", parameters=None, **options):
    bound = Bound("b", formula, **options)
    bound.test()(lambda: (quantity, parameters or {}))
    return bound.verify()["b/lambda"]


def test_a_true_bound_is_tested_and_a_false_one_refuted():
    verdict = with_coins("2*exp(-2*n*t^2)").verify()["tail/fair_coins"]
    assert (verdict.status, verdict.evidence) == ("tested", "floating")
    assert 0 < verdict.informative < verdict.cases and 0.6 < verdict.tightness < 1
    refuted = with_coins("2*exp(-3*n*t^2)").verify()["tail/fair_coins"]
    n, t = refuted.witness.values()
    assert refuted.status == "refuted" and fair_coins(n, t)[0] > 2 * math.exp(-3 * n * t**2)


def test_a_bound_that_never_beats_the_trivial_one_is_unknown():
    verdict = with_coins("1 + t/n").verify()["tail/fair_coins"]
    assert (verdict.status, verdict.informative) == ("unknown", 0)
    assert [verdict.status for verdict in Bound("bare", "x").verify().values()] == ["unknown"]


def test_an_erratum_is_declared_and_its_repair_meets_the_same_property():
    bound = with_coins("2*exp(-3*n*t^2)", standing="false")
    bound.repair("2*exp(-2*n*t^2)")
    expected = {"tail/fair_coins": "refuted", "tail/repaired/fair_coins": "tested"}
    assert {name: each.expect for name, each in bound.properties().items()} == expected
    assert {name: verdict.status for name, verdict in bound.verify().items()} == expected
    assert bound.properties()["tail/fair_coins"].description == "P(|mean - 1/2| >= t), exactly."


def test_a_free_factor_is_tested_through_an_explicit_form():
    bound = Bound("rate", "polylog/n", "polylog > 0, n >= 1")
    bound.explicit_form("2/n", "n >= 1").test(n=st.integers(1, 9))(lambda n: (Fraction(1, n), {"n": n}))
    ((name, verdict),) = bound.verify().items()
    assert (name, verdict.status, verdict.tightness) == ("rate/explicit/lambda", "tested", 0.5)
    assert "explicit form 2/n" in verdict.notes[0] and "rate/explicit" in bound.evaluate({"n": 2}).notes[0]


@pytest.mark.parametrize(
    ("quantity", "formula", "options", "status", "evidence"),
    [
        (1, "1", {}, "tested", "rigorous"),
        (1, "1", {"strict": True}, "refuted", "rigorous"),
        (1 + Fraction(1, 10**60), "1", {}, "refuted", "rigorous"),
        (1 + 1e-12, "1", {}, "tested", "floating"),
        (1 + 1e-8, "1", {}, "refuted", "floating"),
        (sp.log(6), "log(2) + log(3)", {}, "tested", "rigorous"),
        (sp.sqrt(2), "1.41421356237309504880", {}, "refuted", "rigorous"),
        (Fraction(1, 10**500), "exp(-1200)", {}, "refuted", "rigorous"),
        (Fraction(1, 10**600), "exp(-1200)", {}, "tested", "rigorous"),
        (arb(1, 0.1), "0.95", {}, "tested", "rigorous"),
        (arb(1, 0.1), "0.85", {}, "refuted", "rigorous"),
        (Fraction(1, 2), "1", {"side": "lower"}, "refuted", "rigorous"),
        (Measurement(0, 0, math.inf, Evidence.RIGOROUS), "1", {"side": "lower"}, "tested", "rigorous"),
        (Measurement(3, 0.5, 4, Evidence.FLOATING), "1", {}, "tested", "floating"),
        (Measurement(3, 2, 4, Evidence.STATISTICAL, error_probability=1e-3), "1", {}, "refuted", "statistical"),
        (math.nan, "1", {}, "undefined", "floating"),
    ],
)
def test_how_each_kind_of_quantity_is_judged(quantity, formula, options, status, evidence):
    verdict = judged(quantity, formula, **options)
    assert (verdict.status, verdict.evidence) == (status, evidence)


def test_a_float_parameter_never_gives_a_rigorous_refutation():
    # The float 0.1 is a little more than 1/10, at which the bound is evaluated.
    assert judged(Fraction(0.1), "t", {"t": 0.1}).status == "tested"
    assert judged(Fraction(0.1), "t", {"t": Fraction(1, 10)}).status == "refuted"


def test_tightness_is_the_quantity_over_the_bound():
    assert judged(3, "2", side="lower").tightness == 1.5
    assert judged(Fraction(1, 10**1000), "4*10^-1000").tightness == pytest.approx(0.25)


def test_extremal_instances_come_first_and_the_climb_goes_further():
    seen, bound = [], Bound("peak", "1")

    @bound.test(x=st.floats(0, 10), extremal=[{"x": 7.0}], cases=10)
    def hill(x):
        seen.append(x)
        return 1 / (1 + 100 * (x - math.pi) ** 2), {}

    verdict = bound.verify()["peak/hill"]
    assert seen[0] == 7 and verdict.tightest["x"] == pytest.approx(math.pi, abs=1e-3)
    assert verdict.details["instances"][0]["quantity"] == verdict.tightness
    assert len(bound.instances()) == verdict.cases


def test_instances_outside_the_domain_are_skipped():
    bound = Bound("b", "n", "n >= 3")
    bound.test(n=st.integers(1, 5))(lambda n: (3, {"n": n}))
    assert bound.verify()["b/lambda"].cases == 3
    assert "needs n >= 3" in judged(9, "n", {"n": 1}, where="n >= 3").notes[0]


def test_one_property_alone_gives_the_same_verdict():
    alone = with_coins("2*exp(-2*n*t^2)").properties()["tail/fair_coins"].run(seed=3)
    bound = with_coins("2*exp(-2*n*t^2)")
    assert pickle.loads(pickle.dumps(alone)).to_dict() == bound.verify(seed=3)["tail/fair_coins"].to_dict()
    assert alone.details != bound.verify(seed=4)["tail/fair_coins"].details


def test_a_scalar_claim_refutes_only_when_it_is_proved():
    bound = Bound("b", "1", standing="false")
    bound.lemma("true", "x^2 >= 0", refutes=True, assumed="the reduction")
    bound.lemma("false", "x^2 >= 1", refutes=True)
    bound.lemma("step", "x^2 + 1 > 0")
    results = bound.verify()
    assert [verdict.status for verdict in results.values()] == ["refuted", "unknown", "proved"]
    assert results["b/true"].certificate and results["b/true"].details["assumed"] == ["the reduction"]


def test_running_a_file_again_replaces_its_property(tmp_path):
    bound, file = Bound("b", "1"), tmp_path / "more.py"
    for value, status in ((2, "refuted"), (0.5, "tested")):
        file.write_text(f"@bound.test()\ndef measured():\n    return {value}, {{}}\n")
        runpy.run_path(str(file), {"bound": bound})
        assert [verdict.status for verdict in bound.verify().values()] == [status]


def test_mistakes_in_a_property_are_named():
    bound = Bound("b", "n + m")
    with pytest.raises(InputError, match="b/lambda: the function takes"):
        bound.test(k=st.integers())(lambda n: n)
    with pytest.raises(InputError, match="with a strategy"):
        bound.test(fair_coins)
    with pytest.raises(InputError, match="no value for the parameter m"):
        judged(1, "n + m", {"n": 1})
    with pytest.raises(InputError, match="no parameter 'N'"):
        judged(1, "n", {"N": 1})
    bound.test(n=st.integers())(lambda n: n)
    with pytest.raises(InputError, match="the quantity and the parameters"):
        bound.verify()
    with pytest.raises(InputError, match="already has a property"):
        bound.test(n=st.integers())(lambda n: n)
