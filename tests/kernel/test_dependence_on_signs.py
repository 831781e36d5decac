"""Names that depend on Rademacher signs, against spaces that are written out in full."""

import itertools
import math
import random
from fractions import Fraction

import pytest

import boundcheck as bc
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.opening import spelt_out
from boundcheck.kernel.rules.independent import independence
from boundcheck.kernel.witnesses.examining import examine_instance
from boundcheck.symbolic import latex
from boundcheck.terms import CertificateError, num, read_claim, read_term, var

WHERE = "s[t] rademacher, r rademacher, v[t] predictable, u sign_dependent, X random, Y random, independent(X, Y)"
#: What each entry is a function of.
ARGUMENTS = {
    **{name: [name] for name in ("s[1]", "s[2]", "r", "X", "Y")},
    "v[1]": ["r", "X", "Y"],
    "v[2]": ["r", "X", "Y", "s[1]"],
    "v[3]": ["r", "X", "Y", "s[1]", "s[2]"],
    "u": ["r", "X", "Y", "s[1]", "s[2]"],
}
COINS = ARGUMENTS["u"]


def generic_law(arguments=ARGUMENTS):
    """Each entry's value at each of the 32 outcomes, which are equally likely."""
    rng, outcomes = random.Random(0), [dict(zip(COINS, row, strict=True)) for row in itertools.product((1, -1), repeat=5)]
    law = {}
    for name, coins in arguments.items():
        table = {row: row[0] if name in COINS else rng.randint(1, 999) for row in itertools.product((1, -1), repeat=len(coins))}
        law[name] = [table[tuple(outcome[coin] for coin in coins)] for outcome in outcomes]
    return law


def factorises(law, some, others):
    def mean(names):
        return Fraction(sum(math.prod(law[name][k] + 2 for name in names) for k in range(32)), 32)

    return mean(some + others) == mean(some) * mean(others)


def is_accepted(goal, some, others):
    def at(name, outcome):
        return name.replace("]", f", {outcome}]") if "[" in name else f"{name}[{outcome}]"

    term = read_term("*".join([*(at(name, "a") for name in some), *(at(name, "b") for name in others)]), (), goal.scope)
    try:
        *apart, _, _ = independence(goal, term, var("a"), var("b"))
    except CertificateError:
        return False
    return all(each.context.shows(each.conclusion) for each in apart)


def test_the_rule_accepts_just_what_factorises_in_a_generic_space():
    claim, law = spelt_out(read_claim("E[u] <= 0", WHERE)), generic_law()
    goal = Goal.on(claim.domain, claim.links[0])
    singles = [(name,) for name in ARGUMENTS]
    for some, others in itertools.product([*singles, *itertools.combinations(ARGUMENTS, 2)], singles):
        truth = factorises(law, some, others)
        assert is_accepted(goal, some, others) == is_accepted(goal, others, some) == truth, (some, others)


def test_forgetting_that_signs_are_signs_frees_nothing():
    claim = spelt_out(read_claim("E[u] <= 0", WHERE))
    assert not is_accepted(Goal.on(claim.domain, claim.links[0]).keeping_assumptions([]), ["u"], ["s[1]"])


def state_of(law, weights=(Fraction(1, 32),) * 32):
    witness = {"P": list(map(num, weights))}
    for label, values in law.items():
        name, _, index = label.rstrip("]").partition("[")
        column = list(map(num, values))
        witness[name] = {**witness.get(name, {}), index: column} if index else column
    return examine_instance(read_claim("E[u] <= 0", WHERE), witness).finding.state


def test_a_witness_may_use_all_that_is_declared():
    assert state_of(generic_law()) == "false"


@pytest.mark.parametrize(
    "change", [{"v[1]": ["s[1]"]}, {"v[2]": ["s[2]", "X"]}, {"X": ["s[2]"]}, {"s[2]": ["s[1]"]}, {"r": ["X"]}]
)
def test_a_witness_may_use_nothing_more(change):
    assert state_of(generic_law(ARGUMENTS | change)) == "outside"


def test_listed_signs_are_fair_and_jointly_independent():
    law = generic_law()
    assert state_of(law | {"s[2]": [a * b for a, b in zip(law["s[1]"], law["r"], strict=True)]}) == "outside"
    assert state_of(law | {"s[2]": [2 * sign for sign in law["s[2]"]]}) == "outside"
    assert state_of(law, [Fraction(2 + sign, 64) for sign in law["s[2]"]]) == "outside"
    assert state_of({name: values for name, values in law.items() if name != "r"}) == "unsure"


@pytest.mark.parametrize(
    ("where", "complaint"),
    [
        ("s rademacher, u predictable", "no index"),
        ("s rademacher, u sign_dependent, X random, independent(u, X)", "cannot also be independent"),
        ("u rademacher, u sign_dependent", "cannot also be rademacher"),
        ("s rademacher, u random, v[t] predictable, v[t] sign_dependent", "two kinds|Keep one"),
    ],
)
@pytest.mark.parametrize("read", [read_claim, bc.read])
def test_refused_declarations(read, where, complaint):
    with pytest.raises(bc.InputError, match=complaint):
        read("E[u] <= 0", where)


def test_a_history_needs_signs():
    with pytest.raises(bc.InputError, match="there are none"):
        bc.read("E[X[1]*v[1]] <= 0", "X[t] random, v[t] predictable")


def test_the_declarations_read_back():
    where = r"\sigma_t \text{ Rademacher}, v_t \text{ is predictable}, u \text{ depends on the signs}"
    claim = bc.read(r"\mathbb{E} \sum_{t=1}^T \sigma_t \langle u, v_t \rangle \le T", where)
    assert claim.where.startswith("u sign_dependent vector, v[i] predictable vector")
    assert read_claim(claim.text, claim.where) == bc.read(claim.text, claim.where) == bc.read(latex(claim)) == claim


@pytest.mark.parametrize(
    ("claim", "status"),
    [("E[s[2]*v[2]*s[1]] == 0", "proved"), ("E[s[1]*v[2]] == 0", "refuted"), ("E[s[2]*u] == 0", "refuted")],
)
def test_verdicts(claim, status):
    assert bc.check(claim, "s[t] rademacher, v[t] predictable, u sign_dependent", budget=120).status == status
