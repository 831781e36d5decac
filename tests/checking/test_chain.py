import json
import pickle

import pytest

import boundcheck as bc
from boundcheck.checking import chaining as chains
from boundcheck.reading.derivation import read_derivation
from boundcheck.results import Evidence, Status, Verdict

ALIGN = r"""\begin{align}
  2ab &\le a^2 + b^2 && \text{(for $a \ge b$)} \\
      &\le (a - b)^2 \label{slip} \\
      &\le (a + b)^2.
\end{align}"""


def test_a_bad_step_is_found_on_its_line_and_the_conclusion_stands():
    result = bc.chain(ALIGN, "a, b >= 0")
    assert [step.status for step in result.steps] == ["proved", "refuted", "proved"]
    assert result.conclusion.status == "proved" and not result and not result.survived
    point = result.steps[1].witness
    assert point["a"] * point["b"] > 0
    assert result.steps[0].claim.where == "a >= 0, b >= 0"
    assert "Step 2 (line 3) fails; the conclusion is proved all the same" in str(result)
    assert [step["line"] for step in json.loads(json.dumps(result.to_dict()))["steps"]] == [2, 3, 4]
    assert "&lt;=" in result._repr_html_() and "<=" not in result._repr_html_()


@pytest.mark.parametrize(
    ("steps", "conclusion"),
    [
        (["a == b", "== c"], "a == c"),
        (["a", "<= b", "< c", "= d"], "a < d"),
        (["a >= b >= c", "c == d"], "a >= d"),
        (["a <= b", "<~ c"], "a <~ c"),
        ("a <= b\n  + 1\n  <= c", "a <= c"),
    ],
)
def test_the_conclusion_joins_the_relations(steps, conclusion):
    assert pickle.loads(pickle.dumps(read_derivation(steps))).conclusion.text == conclusion


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        (["a <= b", "== c", ">= d"], "both ways"),
        (["a != b", "!= c"], "both ways"),
        (["<= b"], "nothing comes before"),
        (["a <= b", "c"], "in no relation"),
        (["a <= b", "<= 1/2x"], "step 2"),
        (["h := k + 1", "k := h", "h <= 1"], "in terms of itself"),
        (["h := 1", "h := 2", "h <= 1"], "twice"),
        ([], "no step"),
    ],
)
def test_a_malformed_chain_is_refused(steps, cause):
    with pytest.raises(bc.InputError, match=cause):
        bc.chain(steps)


@pytest.mark.parametrize(
    "remark",
    [
        r"\quad (\text{by Jensen's inequality})",
        r"\qquad \text{(for $n \ge 2$)}",
        r"\quad (\text{for } n \ge 2)",
        r"&& \text{since } n \ge 2",
        r"&& (n \ge 2)",
        r"&& n \ge 2",
        r"&& \eqref{eq:a}",
        r"\quad \text{Jensen}",
        r"\tag{by $n \ge 2$}",
    ],
)
def test_a_remark_beside_a_step_does_not_restrict_it(remark):
    derivation = read_derivation(rf"\begin{{align}} a &\le b {remark} \\ &\le c {remark} \end{{align}}")
    assert [str(step.claim) for step in derivation.steps] == ["a <= b", "b <= c"]


def test_a_definition_that_has_a_value_everywhere_is_a_condition():
    (step,) = bc.chain([r"\eta := 1/x", r"\eta x \le 1"], "x > 0").steps
    assert step.status == "proved" and "eta == 1/x" in step.certificate["where"]


def test_a_definition_with_no_value_does_not_shrink_the_domain():
    result = bc.chain(["h := sqrt(x)", "0 <= x", "<= h^2"], "x >= -1")
    assert [step.status for step in result.steps] == ["refuted", "undefined"]


def test_a_step_that_needs_earlier_ones_says_so_and_uses_only_proved_ones(monkeypatch):
    def weak_prover(claim, **options):
        is_proved = claim.text == "a <= b" or "a <= b" in claim.where
        return Verdict(Status.PROVED if is_proved and claim.text != "b <= c" else Status.TESTED, Evidence.RIGOROUS, claim)

    monkeypatch.setattr(chains, "check", weak_prover)
    result = bc.chain(["a <= b", "<= c", "<= d"])
    assert [step.status for step in result.steps] == ["proved", "tested", "proved"]
    assert (result.steps[1].claim.where, result.steps[2].claim.where) == ("", "a <= b")
    assert result.steps[2].details["uses"] == [1] and "assumes" in str(result.steps[2])
    assert chains.check_step(read_derivation(["a <= b", "<= c", "<= d"]), 2) == result.steps[2]
    with pytest.raises(TypeError, match="survived"):
        bool(result)
    # A step proved under conditions of its own says nothing outside them.
    assert bc.chain(["a <= b for a > 0", "b <= d"]).steps[1].status == "tested"


def test_a_constant_may_depend_on_a_defined_name_that_its_step_lacks():
    result = bc.chain(["r := b/a", "r*a*n == b*n", "<~ a*n"], "a > 0, b >= a, n >= 1", constant_depends_on="r", budget=60)
    assert [step.status for step in result.steps] == ["proved", "proved"]
