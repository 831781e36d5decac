"""The rules for sums with random arguments: in a small exact world, what a rule grants is true if its other goals are."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest

from boundcheck.kernel.certificate import RULES, read_step
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.opening import spelt_out
from boundcheck.kernel.records.interval import precision
from boundcheck.kernel.replay import REFUSALS
from boundcheck.terms import read_claim

from . import drawing
from .structure_oracle import state, worlds

SEQUENCES = ("x[1] + y[1] + a[1, 1] <= c + m + n", "x[i] real, y[i] real, a[i, k] real, m integer, n integer")
RANDOM = [
    ("E[X[1] + Z + s[1] + s[2]] <= x[m] + n", f"X[i] random, Z random, s[i] rademacher, x[i] real, m integer, n integer{more}")
    for more in ("", ", independent(X)")
]
ENDS = [("1", "n"), ("1", "n"), ("m", "n"), ("0", "n - 1"), ("1", "2"), ("1", "n/2")]
TERMS = ["x[i]", "y[i]", "x[i]^2", "abs(x[i])", "1", "i", "c", "x[i]*y[i]", "1/x[i]", "x[i + 1]", "x[i]^2 + 1", "sqrt(y[i])"]
PLACES = ["1", "2", "n", "m", "n - 1", "n + 1", "3/2", "c"]
READS = ["X[1, o]", "X[2, o]", "X[m, o]", "Z[o]", "s[1, o]", "s[2, o]", "sum(X[i, o], i, 1, n)", "x[o]", "o", "1", "X[1, o]^2"]


def _fold(rng, ops=("sum",), ends=None):
    return "{}({}, i, {}, {})".format(rng.choice(ops), rng.choice(TERMS), *(ends or rng.choice(ENDS)))


def _combination(rng, ends):
    forms = ["{}", "{}", "c*{}", "{}/c", "-{}", "{} + {}", "2*{} - {}", "{}*{}", "0", "{} + 1", "{}^2"]
    return rng.choice(forms).format(*(_fold(rng, ends=ends if rng.random() < 0.95 else None) for _ in range(2)))


def _add_up(rng):
    ends = rng.choice(ENDS)
    return {"relation": f"{_combination(rng, ends)} {rng.choice(['<=', '<', '>', '==', '!='])} {_combination(rng, ends)}"}


def _alike(rng):
    ops, ends = [rng.choice(EVERY)], rng.choice(ENDS)
    left = _fold(rng, ops, ends)
    return {"left": left, "right": rng.choice([left, _fold(rng, ops, ends), _fold(rng, EVERY, ends)])}


def _swap(rng):
    inner, turned = rng.choice([("1, m", "1, n"), ("1, i", "k, n"), ("i, n", "1, k"), ("1, i - 1", "k + 1, n"), ("1, i", "1, n")])
    term, last = rng.choice(["a[i, k]", "x[i]/y[k]", "i*k^2"]), rng.choice("nnm")
    other = rng.choice([term, term, term, "a[k, i]"])
    return {"left": f"sum(sum({term}, k, {inner}), i, 1, n)", "right": f"sum(sum({other}, i, {turned}), k, 1, {last})"}


def _independence(rng):
    first, second, third = (rng.choice(READS).replace("o]", f"{o}]").replace("o", o, rng.random() < 0.1) for o in "aab")
    return {
        "term": rng.choice(["{}*{}*{}", "abs({} + {} - {})", "max({}, {}*{})"]).format(first, second, third),
        "outer": "a",
        "inner": "b",
    }


EVERY = ("sum", "prod", "maxover", "minover")
ARGUMENTS = {
    "add_up": _add_up,
    "alike": _alike,
    "member": lambda rng: {"fold": _fold(rng, EVERY), "at": rng.choice(PLACES)},
    "attained": lambda rng: {"fold": _fold(rng, EVERY), "index": rng.choice("kkkn")},
    "single_out": lambda rng: {"fold": _fold(rng, EVERY), "at": rng.choice(PLACES)},
    "swap": _swap,
    "exponentiate": lambda rng: {"fold": _fold(rng)},
    "independence": _independence,
}


def _points(goal, world):
    """The world's extensions by the goal's new integers, at which its hypotheses hold."""
    names = sorted(goal.integers - set(world))
    for values in itertools.product(range(-1, 5), repeat=len(names)):
        point = world | dict(zip(names, map(Fraction, values), strict=True))
        if all(state(hypothesis, point) == "true" for hypothesis in goal.hypotheses):
            yield point


def _trials(rule):
    for claim in RANDOM if rule == "independence" else [SEQUENCES]:
        spelt = spelt_out(read_claim(*claim))
        found = list(itertools.islice(worlds(spelt.domain, spelt.sides, seed=f"{rule}{drawing.SEED}"), 40))
        found = [world for world in found if rule != "independence" or {world["m"], world["n"]} <= {1, 2}]
        for rng in drawing.cases(rule + claim[1], 60 if rule == "independence" else 150):
            world = rng.choice(found)
            # What is so in this world may be a hypothesis, so that more is evidently defined.
            true = [r for r in read_claim("0 <= 1", "n >= 1, n >= m, c > 0").domain.conditions if r.variables <= set(world)]
            goal = Goal.on(spelt.domain, spelt.links[0]).given(*(r for r in true if state(r, world) == "true"))
            yield goal, world, {"rule": rule, **ARGUMENTS[rule](rng)}


def _outcomes(rule):
    counts = Counter()
    for goal, world, step in _trials(rule):
        try:
            with precision():
                *premises, rest = RULES[rule](goal, **read_step(step, goal.scope)[1])
        except REFUSALS:
            continue
        if all(state(each.conclusion, point) == "true" for each in premises for point in _points(each, world)):
            is_sound = any(all(state(fact, point) in ("true", "unsure") for fact in rest.known) for point in _points(rest, world))
            counts[is_sound] += 1
    return counts


@pytest.mark.parametrize("rule", ARGUMENTS)
def test_what_a_rule_grants_is_true_where_its_premises_are(rule):
    counts = _outcomes(rule)
    assert not counts[False]
    assert counts[True] >= 8


@pytest.mark.parametrize("rule", ["member", "swap", "independence"])
def test_a_rule_that_forgets_its_premises_is_caught(rule, monkeypatch):
    honest = RULES[rule]
    monkeypatch.setitem(RULES, rule, lambda goal, **arguments: honest(goal, **arguments)[-1:])
    assert _outcomes(rule)[False]
