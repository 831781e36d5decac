"""Random instances of true lemmas: in a small exact world, if all the goals that a citing rule leaves hold, so does the goal."""

import itertools
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

from boundcheck.kernel.certificate import RULES, read_step
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.records.interval import precision
from boundcheck.kernel.replay import REFUSALS, read_lemmas
from boundcheck.terms import read_claim

from . import drawing
from .oracle import Undefined
from .structure_oracle import INDICES, SMALL, state, value, worlds

#: The lemmas share these names, and `i` is free here and bound there, so a careless substitution shows.
SPACE = read_claim("x + y + i <= a[1] + b[1] + m + n", "a[k] real, b[k] real, m integer, n integer")
#: Each is true.
LEMMAS = {
    "tangent": ("log(1 + x) <= x", "x > -1"),
    "squares": ("0 <= x^2 <= y^2", "0 <= x <= y"),
    "reciprocals": ("1/y < 1/x", "0 < x < y"),
    "no_integer_between": ("n^2 >= n", "n integer"),
    "written_out": ("sum(x*a[i], i, 1, 2) == x*a[1] + x*a[2]", "a[i] real"),
    "first_term": ("a[1] <= sum(a[i], i, 1, n)", "n integer, n >= 1, all(a[i] >= 0, i, 1, n)"),
    "largest": ("sum(a[i], i, 1, n) <= n*x", "n integer, n >= 0, all(a[i] <= x, i, 1, n)"),
    "cauchy": ("sum(a[i]*b[i], i, 1, n)^2 <= sum(a[i]^2, i, 1, n)*sum(b[i]^2, i, 1, n)", "n integer, a[i] real, b[i] real"),
}
#: Each holds for some z, and `_candidates` has one.
EXISTENCE = {
    "between": ("x < z < y", "x < y"),
    "ratio": ("z*x == y", "x != 0, z real"),
    "slack": ("x + z == y", "x <= y, z >= 0"),
}
REALS = ["x", "y", "x", "y", "i", "n", "-x", "x + y", "abs(y)", "y^2 + 1", "1/x", "a[1]", "0", "1", "1/2", "-2"]
WHOLES = ["n", "n", "m", "n - 1", "m + 1", "2", "3", "n/2", "x", "1/2"]
ENTRIES = ["a[k]", "b[k]", "a[k]^2", "abs(b[k])", "a[k + 1]", "a[k] - x", "1/a[k]", "1/(k - 1)", "k", "i", "i*k", "i - k", "y"]


def _lemma(name):
    claim, where = (LEMMAS | EXISTENCE)[name]
    entry = {"name": name, "claim": claim, "where": where, "assumed": True} | ({"exists": ["z"]} if name in EXISTENCE else {})
    return read_lemmas([entry])[0][0]


def _step(rng, lemma):
    pools = {"a": ENTRIES, "b": ENTRIES, "n": WHOLES}
    step = {"lemma": lemma.name, "at": {name: rng.choice(pools.get(name, REALS)) for name in lemma.names}}
    return step | ({"rule": "obtain"} if lemma.exists else {"rule": "use", "indices": ["k"]})


def _goal(rng, world):
    """It is true in about half of the worlds. Its hypotheses are true in this one, and make more terms evidently defined."""
    text = f"{rng.choice(REALS)} {rng.choice(['<=', '<', '>=', '!='])} {rng.choice(REALS)}"
    conclusion = read_claim(text, "a[k] real").links[0]
    true = [each for each in read_claim("0 <= 1", "x != 0, y > 0, n >= 1").domain.conditions if state(each, world) == "true"]
    return Goal.on(SPACE.domain, conclusion).given(*(each for each in true if rng.random() < 0.7))


def _holds(goal, world, candidates=()):
    """True, False, or None if the oracle cannot tell. New integers range over `INDICES`, and new reals over the candidates."""
    names = sorted(goal.variables - set(world))
    ranges = [map(Fraction, INDICES) if name in goal.integers else candidates for name in names]
    verdict = True
    for values in itertools.product(*ranges):
        point = world | dict(zip(names, values, strict=True))
        given = {state(each, point) for each in (*goal.premises, *goal.assumptions)}
        if given & {"false", "undefined"} or (found := state(goal.conclusion, point)) == "true":
            continue
        if "unsure" not in {*given, found}:
            return False
        verdict = None
    return verdict


def _candidates(arguments, world):
    try:
        x, y = (value(arguments["at"][name], world) for name in "xy")
    except Undefined:
        return SMALL
    return [(x + y) / 2, y - x, y / x if x else x]


@cache
def _worlds():
    return list(itertools.islice(worlds(SPACE.domain, SPACE.sides, seed=f"citing{drawing.SEED}"), 60))


def _trials(name):
    """How often the goal was true and false where the premises held, and the steps that were unsound."""
    lemma, counts, unsound = _lemma(name), Counter(), []
    for rng in drawing.cases(f"citing/{name}", 150):
        world = rng.choice(_worlds())
        goal, step = _goal(rng, world), _step(rng, lemma)
        try:
            with precision():
                rule, arguments = read_step(step, goal.scope, {name: lemma})
                *premises, rest = RULES[rule](goal, **arguments)
        except REFUSALS:
            continue
        if not all(_holds(each, world) for each in premises):
            counts["a premise fails"] += 1
            continue
        holds = _holds(goal, world)
        counts[holds] += 1
        if holds is False and _holds(rest, world, _candidates(arguments, world) if lemma.exists else ()):
            unsound.append(f"{step} on {goal} at {world}")
    return counts, unsound


@pytest.mark.parametrize("name", LEMMAS | EXISTENCE)
def test_a_goal_holds_if_all_the_goals_left_do(name):
    counts, unsound = _trials(name)
    assert not unsound, unsound[0]
    assert min(counts[True], counts[False]) >= 3, counts


@pytest.mark.parametrize(("rule", "name"), [("use", "squares"), ("use", "first_term"), ("use", "cauchy"), ("obtain", "between")])
def test_a_rule_that_forgets_its_premises_is_caught(rule, name, monkeypatch):
    honest = RULES[rule]
    monkeypatch.setitem(RULES, rule, lambda goal, **arguments: honest(goal, **arguments)[-1:])
    assert _trials(name)[1]
