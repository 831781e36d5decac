"""Exponential moments and tails of independent bounded terms, measured exactly on laws with two values."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from math import comb
from typing import Any

from hypothesis import strategies as st

from ...entries.bound import Bound
from ...terms import apply
from .rows import Measured

_TAIL = "n integer, n >= 1, t > 0, a < b"
_IN_A_RANGE = "X[i] random, independent(X), all(a <= X[i] <= b, i, 1, n)"
_DEVIATION = "sum(X[i] - E[X[i]], i, 1, n)/n"
_CENTRED = (
    "X[i] random, n integer, n >= 1, independent(X), all(E[X[i]] == 0, i, 1, n), all(X[i] <= b, i, 1, n), "
    "sum(E[X[i]^2], i, 1, n) <= v"
)
_CENTRED_TAIL = "P[sum >= t], for independent centred terms that are at most b, whose variances add up to at most v"

hoeffding_lemma = Bound(
    "classics.hoeffding_lemma",
    "exp(lambda^2*(b - a)^2/8)",
    where="a <= b",
    quantity="E[exp(lambda*(X - E[X]))], for X in [a, b]",
    source="Hoeffding's lemma",
)
hoeffding_lemma.theorem("E[exp(lambda*(X - E[X]))]", "X random, a <= X <= b")

hoeffding = Bound(
    "classics.hoeffding",
    "exp(-2*n*t^2/(b - a)^2)",
    where=_TAIL,
    quantity="P[mean - E[mean] >= t], for the mean of n independent terms in [a, b]",
    source="Hoeffding's inequality",
    trivial=1,
)
hoeffding.theorem(f"P[{_DEVIATION} >= t]", _IN_A_RANGE)

hoeffding_two_sided = Bound(
    "classics.hoeffding_two_sided",
    "2*exp(-2*n*t^2/(b - a)^2)",
    where=_TAIL,
    quantity="P[|mean - E[mean]| >= t], for the mean of n independent terms in [a, b]",
    source="Hoeffding's inequality",
    trivial=1,
)
hoeffding_two_sided.theorem(f"P[abs({_DEVIATION}) >= t]", _IN_A_RANGE)

bennett_lemma = Bound(
    "classics.bennett_lemma",
    "exp(v*(exp(lambda*b) - 1 - lambda*b)/b^2)",
    where="lambda >= 0, b > 0, v >= 0",
    quantity="E[exp(lambda*X)], for a centred X <= b with variance at most v",
    source="Bennett's lemma",
)
bennett_lemma.theorem("E[exp(lambda*X)]", "X random, E[X] == 0, X <= b, E[X^2] <= v")

bennett = Bound(
    "classics.bennett",
    "exp(-v/b^2*((1 + b*t/v)*log(1 + b*t/v) - b*t/v))",
    where="t > 0, b > 0, v > 0",
    quantity=_CENTRED_TAIL,
    source="Bennett's inequality",
    trivial=1,
)
bennett.theorem("P[sum(X[i], i, 1, n) >= t]", _CENTRED)

bernstein = Bound(
    "classics.bernstein",
    "exp(-t^2/(2*(v + b*t/3)))",
    where="t > 0, b > 0, v > 0",
    quantity=_CENTRED_TAIL,
    source="Bernstein's inequality",
    trivial=1,
)
bernstein.theorem("P[sum(X[i], i, 1, n) >= t]", _CENTRED)

_CHANCES = st.integers(1, 31).map(lambda share: Fraction(share, 32))
_HALF = Fraction(1, 2)
_COINS: dict[str, Any] = {
    "n": st.integers(1, 120),
    "chance": _CHANCES,
    "level": _CHANCES,
    "width": st.integers(1, 4),
    "extremal": [
        {"n": n, "chance": chance, "level": level, "width": 2}
        for n, chance, level in [(1, _HALF, _HALF), (400, _HALF, _HALF / 2), (400, Fraction(1, 32), Fraction(1, 8))]
    ],
    "cases": 30,
    "climb": 20,
}


def _heads(n: int, chance: Fraction) -> dict[Fraction, Fraction]:
    """The law of the number of heads in n tosses, less its mean."""
    up, whole = chance.as_integer_ratio()
    return {k - n * chance: Fraction(comb(n, k) * up**k * (whole - up) ** (n - k), whole**n) for k in range(n + 1)}


def _jump(law: dict[Fraction, Fraction], level: Fraction) -> Fraction:
    """A tail jumps at the values of its law, so those are the hardest thresholds. This is the one at that share of the way up."""
    values = sorted(value for value in law if value > 0)
    return values[int(level * len(values))]


def _tail(law: dict[Fraction, Fraction], threshold: Fraction) -> Fraction:
    return sum((chance for value, chance in law.items() if value >= threshold), Fraction(0))


def _coin_moment(chance: Fraction, rate: Fraction) -> Any:
    return apply("exp", rate * (1 - chance)) * chance + apply("exp", -rate * chance) * (1 - chance)


_ONE_COIN: dict[str, Any] = {
    "chance": _CHANCES,
    "width": st.integers(1, 4),
    "rate": st.integers(1, 48).map(lambda count: Fraction(count, 16)),
    "extremal": [{"chance": chance, "width": 2, "rate": Fraction(1, 4)} for chance in (_HALF, Fraction(1, 32))],
    "cases": 30,
    "climb": 20,
}


@hoeffding_lemma.test(**_ONE_COIN)
def one_coin(chance: Fraction, width: int, rate: Fraction) -> Measured:
    """The exact moment of a variable that takes only the ends of its range."""
    return _coin_moment(chance, rate * width), {"lambda": rate, "a": -1, "b": width - 1}


@bennett_lemma.test(**_ONE_COIN)
def centred_coin(chance: Fraction, width: int, rate: Fraction) -> Measured:
    """The exact moment of a centred variable with two values."""
    return _coin_moment(chance, rate * width), {"lambda": rate, "b": width * (1 - chance), "v": width**2 * chance * (1 - chance)}


@hoeffding.test(**_COINS)
def coins(n: int, chance: Fraction, level: Fraction, width: int) -> Measured:
    """The exact tail of n tosses of a biased coin."""
    law = _heads(n, chance)
    excess = _jump(law, level)
    return _tail(law, excess), {"n": n, "t": excess * width / n, "a": -1, "b": width - 1}


@hoeffding_two_sided.test(**_COINS)
def both_tails_of_coins(n: int, chance: Fraction, level: Fraction, width: int) -> Measured:
    """The two exact tails of n tosses of a biased coin."""
    law = _heads(n, chance)
    excess = _jump(law, level)
    both = _tail(law, excess) + _tail({-value: mass for value, mass in law.items()}, excess)
    return both, {"n": n, "t": excess * width / n, "a": -1, "b": width - 1}


@bennett.test(**_COINS)
@bernstein.test(**_COINS)
def centred_coins(n: int, chance: Fraction, level: Fraction, width: int) -> Measured:
    """The exact tail of n tosses of a biased coin. With rare heads it nears the Poisson law, which is the extreme case."""
    law = _heads(n, chance)
    excess = _jump(law, level)
    return _tail(law, excess), {"t": excess * width, "b": width * (1 - chance), "v": n * width**2 * chance * (1 - chance)}


@bennett.test(ends=st.lists(st.tuples(st.integers(1, 3), st.integers(1, 9)), min_size=1, max_size=10), level=_CHANCES, cases=30)
@bernstein.test(ends=st.lists(st.tuples(st.integers(1, 3), st.integers(1, 9)), min_size=1, max_size=10), level=_CHANCES, cases=30)
def unlike_terms(ends: list[tuple[int, int]], level: Fraction) -> Measured:
    """The exact tail of a sum of centred terms, each with its own two values. They may fall far below -b."""
    ways = Counter({0: 1})
    for up, down in ends:
        rising = Counter({at + up: count * down for at, count in ways.items()})
        ways = rising + Counter({at - down: count * up for at, count in ways.items()})
    law = {Fraction(at): Fraction(count, ways.total()) for at, count in ways.items()}
    t = _jump(law, level)
    return _tail(law, t), {"t": t, "b": max(up for up, _ in ends), "v": sum(up * down for up, down in ends)}
