"""The rules, driven directly with arguments that no tactic would choose. From a false goal a false goal must be left."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest

from boundcheck.kernel.certificate import RULES
from boundcheck.kernel.goal import Goal
from boundcheck.kernel.records.facts import FACTS
from boundcheck.kernel.records.interval import precision
from boundcheck.kernel.replay import REFUSALS
from boundcheck.terms import OO, Relation, apply, num, read_term, var

from . import drawing, oracle
from .claims import is_provable
from .test_sum_soundness import ARGUMENTS as ARGUMENTS_FOR_SUMS


def _piece(rng, goal):
    parts = [part for r in (goal.conclusion, *goal.premises) for side in r.sides for part in side.subterms(bound=True)]
    return rng.choice(parts) if rng.random() < 0.6 else drawing.term(rng, rng.randrange(3))


def _relation(rng, goal):
    return Relation(_piece(rng, goal), rng.choice(list(oracle.RELATIONS)), rng.choice((num(0), _piece(rng, goal))))


def _end(rng, goal, infinite):
    bounds = [side for r in goal.premises for side in r.sides if side.op != "var"]
    return rng.choice([*bounds, *bounds, num(0), num(1), infinite, _piece(rng, goal)])


def _rewrite(rng, goal):
    factor = rng.choice((num(1), num(-1), _piece(rng, goal)))
    rest = goal.context.form(goal.conclusion.gap / factor).term
    return {"to": Relation(rest, rng.choice(list(oracle.RELATIONS)), num(0)), "factor": factor}


def _some(rng, items):
    return [item for item in items if rng.random() < 0.7]


def _substitute(rng, goal):
    old = _piece(rng, goal)
    return {"old": old, "new": rng.choice((goal.context.form(old).term, var("x")))}


def _fact(rng, goal):
    name = rng.choice(sorted(FACTS))
    return {"name": name, "at": [_piece(rng, goal) for _ in range(FACTS[name].__code__.co_argcount)]}


def _lemma(rng, goal):
    return {
        "statement": goal.conclusion, "conditions": _some(rng, goal.premises),
        "integers": rng.sample(drawing.NAMES, rng.randrange(2)), "at": {rng.choice(drawing.NAMES): _piece(rng, goal)},
    }  # fmt: skip


def _slide(rng, goal):
    side = rng.choice((1, -1))
    to = _end(rng, goal, -OO if side > 0 else OO)
    limit = to in (OO, -OO) or rng.random() < 0.3
    return {"variable": rng.choice("xxyn"), "to": to, "side": side, "limit": limit, "strict": rng.random() < 0.3}


def _chord(rng, goal):
    low, high = _end(rng, goal, -OO), _end(rng, goal, OO)
    low_limit, high_limit = (end in (OO, -OO) or rng.random() < 0.2 for end in (low, high))
    return {"variable": rng.choice("xxyn"), "low": low, "high": high, "low_limit": low_limit, "high_limit": high_limit}


def _enclose(rng, goal):
    def walk(depth):
        kind = rng.choice("ttthsslu" if depth else "ttth")
        return f"{kind}{rng.randrange(3)} " + "".join(walk(depth - 1) for _ in range({"s": 2, "l": 1, "u": 1}.get(kind, 0)))

    spans = {name: goal.context.enclose(var(name)) for name in goal.variables}
    lower = {name: num(Fraction(float(span.lo))) for name, span in spans.items() if span.lo.is_finite()}
    upper = {name: num(Fraction(float(span.hi))) for name, span in spans.items() if span.hi.is_finite()}
    return {"lower": lower, "upper": upper, "moves": walk(2)}


def _series(rng):
    return read_term(f"sum({rng.choice(('1/2^i', 'x^i', '1/i', '1/(i*(i + 1))', 'y/(i + n)^2'))}, i, {rng.choice('01n')}, oo)")


ARGUMENTS = {
    "evident": lambda rng, goal: {},
    "algebra": lambda rng, goal: {},
    "termwise": lambda rng, goal: {},
    "rewrite": _rewrite,
    "via": lambda rng, goal: {"bound": rng.choice((goal.conclusion.gap, _piece(rng, goal))), "strict": rng.random() < 0.5},
    "split": lambda rng, goal: {"on": _relation(rng, goal)},
    "cut": lambda rng, goal: {"lemma": _relation(rng, goal)},
    "restate": lambda rng, goal: {"hypotheses": _some(rng, goal.premises), "known": [_relation(rng, goal)]},
    "substitute": _substitute,
    "name": lambda rng, goal: {"variable": var(rng.choice(("u", "i", "j", "i_", "x"))), "value": _piece(rng, goal)},
    "fact": _fact,
    "lemma": _lemma,
    "slide": _slide,
    "chord": _chord,
    "induct": lambda rng, goal: {"variable": rng.choice("nnnx"), "start": rng.choice((num(0), num(1), _piece(rng, goal)))},
    "converge": lambda rng, goal: {"series": _series(rng), "bound": _piece(rng, goal), "upto": num(rng.randrange(3))},
    "telescope": lambda rng, goal: {"series": _series(rng), "index": var("k"), "primitive": read_term("-1/(k + 1)")},
    "enclose": _enclose,
}  # fmt: skip
#: These rules close a goal or refuse it, so on a false goal they must refuse.
CLOSING = ("evident", "algebra", "enclose")
#: After these, the false goal may fail only at some other point.
MOVING = ("slide", "chord", "induct")


def _false_goal(rng, rule):
    domain = drawing.domain(rng)
    if rule == "termwise":
        small = drawing.fold(rng, 2)
        large = apply(small.op, small.args[0] * drawing.term(rng, 0), *small.args[1:])
        point = drawing.failing_point(rng, [small <= large], domain.conditions, domain.integers, 8)
        found = point and (small <= large, dict.fromkeys(drawing.NAMES, oracle.ZERO) | point)
    else:
        found = drawing.barely_false(rng, domain, rng.choice((2, 2, 3)))
    return found and (Goal(found[0], domain.conditions, (), domain.integers), found[1])


def _near(rng, point, goal, arguments):
    """The point with any new variables, then its moves along one variable, then random points."""
    values = []
    for term in (arguments.get("value"), *(arguments["at"].values() if isinstance(arguments.get("at"), dict) else ())):
        try:
            values += [oracle.value(term, point)] if term else []
        except (oracle.Undefined, oracle.Unsure, KeyError):
            continue
    values += [Fraction(k) for k in range(-3, 14)]
    new = sorted(goal.variables - set(point))
    for chosen in itertools.product(values if len(new) < 2 else values[:4], repeat=len(new)):
        yield point | dict(zip(new, chosen, strict=True))
    point = dict.fromkeys(new, oracle.ZERO) | point
    moves = values + [Fraction(k, 12) for k in range(-36, 48)] + [Fraction(k) for k in (-100, -20, 20, 100)]
    for name in [arguments["variable"]] if isinstance(arguments.get("variable"), str) else drawing.NAMES:
        yield from (point | {name: value} for value in moves)
    yield from drawing.points(rng, goal.premises, goal.integers, goal.variables, 5)


def _may_fail(goal, point):
    try:
        whole = all(oracle.is_whole(point[name]) for name in goal.integers)
    except oracle.Unsure:
        whole = True
    possible = whole and not any(oracle.fails(premise, point) for premise in goal.premises)
    return possible and oracle.state(goal.conclusion, point) != "true"


CASE_BY_CASE = ("quantifiers", "integration", "combination", "orthant", "array_rules", "citing", "obtaining")


def test_every_rule_is_driven():
    """The rules of the first format here, and those for sums in their own file. The others are checked case by case."""
    case_by_case = {name for name, rule in RULES.items() if rule.__module__.rpartition(".")[2] in CASE_BY_CASE}
    assert set(ARGUMENTS) | set(ARGUMENTS_FOR_SUMS) | case_by_case == set(RULES)


@pytest.mark.parametrize("rule", ARGUMENTS)
def test_a_false_goal_leaves_a_false_goal(rule, monkeypatch):
    monkeypatch.setattr("boundcheck.kernel.rules.algebra.REPLAY_SECONDS", 1)
    counts = Counter()
    for rng in drawing.cases(rule, 70 if rule in CLOSING + MOVING else 20):
        if not (found := _false_goal(rng, rule)):
            continue
        goal, point = found
        for _ in range(1 if rule in ("evident", "algebra", "termwise") else 4):
            with precision():
                try:
                    arguments = ARGUMENTS[rule](rng, goal)
                    left = RULES[rule](goal, **arguments)
                except REFUSALS:
                    counts["refused"] += 1
                    continue
            counts["applied"] += 1
            if not any(_may_fail(rest, near) for rest in left for near in _near(rng, point, rest, arguments)):
                # The failure may lie only between the points tried; then at least no proof may exist.
                assert rule in MOVING and not all(map(is_provable, left)), (
                    f"{rule} {arguments} on {goal}, false at {point}: {left}"
                )
    assert counts["refused" if rule in CLOSING else "applied"] >= 3


@pytest.mark.parametrize(
    ("rule", "broken"),
    [
        ("split", lambda goal, on: (goal.given(on), goal.given(on.negated()))),
        ("evident", lambda goal: () if goal.context.shows(goal.conclusion) else (goal,)),
        ("slide", lambda goal, variable, to, **_: RULES["cut"](goal, var(variable) >= 0)[:1]),
    ],
)
def test_a_broken_rule_is_caught(rule, broken, monkeypatch):
    """The first two forget definedness, and the third forgets its goal."""
    monkeypatch.setitem(RULES, rule, broken)
    with pytest.raises(AssertionError, match="false at"):
        test_a_false_goal_leaves_a_false_goal(rule, monkeypatch)
