"""Sums of random signs, and the sum in Sauer's lemma, measured by counting."""

from __future__ import annotations

import itertools
from fractions import Fraction
from math import comb
from typing import Any

from hypothesis import strategies as st

from ...entries.bound import Bound
from ...terms import apply, num
from .rows import Measured, dot, tables

massart = Bound(
    "classics.massart",
    "r*sqrt(2*log(N))",
    where="N integer, N >= 1, r > 0",
    quantity="E[max of <s, a>], over N vectors a of norm at most r, for random signs s",
    source="Massart's lemma",
)
massart.theorem(
    "E[maxover(sum(s[i]*a[k, i], i, 1, n), k, 1, N)]",
    "s[i] rademacher, n integer, n >= 1, all(sum(a[k, i]^2, i, 1, n) <= r^2, k, 1, N)",
)

khintchine = Bound(
    "classics.khintchine",
    "r*sqrt(p)",
    where="p >= 1, r > 0",
    quantity="E[|<s, a>|^p]^(1/p), for a vector a of norm at most r and random signs s",
    source="Khintchine's inequality",
)
khintchine.theorem("E[abs(sum(s[i]*a[i], i, 1, n))^p]^(1/p)", "s[i] rademacher, n integer, n >= 1, sum(a[i]^2, i, 1, n) <= r^2")

sauer = Bound(
    "classics.sauer",
    "(e*n/d)^d",
    where="n integer, d integer, 1 <= d <= n",
    quantity="the number of subsets of at most d among n points, which bounds the growth function at VC dimension d",
    source="Sauer's lemma",
    trivial="2^n",
)
sauer.theorem("sum(binomial(n, i), i, 0, d)")


def _signs(n: int) -> list[tuple[int, ...]]:
    return list(itertools.product((-1, 1), repeat=n))


def _norm(row: list[int]) -> Any:
    return apply("sqrt", dot(row, row))


@massart.test(
    rows=tables(st.integers(-3, 3), 6, 12, shortest=2),
    extremal=[{"rows": list(map(list, _signs(n)))} for n in (1, 3)],
    cases=30,
    climb=30,
)
def every_sign(rows: list[list[int]]) -> Measured | None:
    """The exact mean of the largest product with a few whole vectors."""
    longest, signs = max(rows, key=lambda row: dot(row, row)), _signs(len(rows[0]))
    total = sum(max(dot(each, row) for row in rows) for each in signs)
    return (Fraction(total, len(signs)), {"N": len(rows), "r": _norm(longest)}) if any(longest) else None


@massart.test(n=st.integers(1, 60), size=st.integers(1, 9), extremal=[{"n": 60, "size": 9}], cases=12, climb=8)
def orthogonal_blocks(n: int, size: int) -> Measured:
    """2^size vectors, each with n ones in a block of its own: the exact mean of the largest of independent walks."""
    count, at_most = 2**size, list(itertools.accumulate(comb(n, k) for k in range(n)))
    return n - Fraction(2 * sum(ways**count for ways in at_most), 2 ** (n * count)), {"N": count, "r": apply("sqrt", n)}


@khintchine.test(
    row=st.lists(st.integers(1, 5), min_size=1, max_size=9),
    p=st.integers(1, 8),
    extremal=[{"row": [1], "p": 1}, {"row": [1] * 9, "p": 4}],
    cases=30,
    climb=20,
)
def exact_moments(row: list[int], p: int) -> Measured:
    """The exact moment, over all signs."""
    moment = Fraction(sum(abs(dot(each, row)) ** p for each in _signs(len(row))), 2 ** len(row))
    return num(moment) ** Fraction(1, p), {"p": p, "r": _norm(row)}


@sauer.test(
    d=st.integers(1, 12), more=st.integers(0, 400), extremal=[{"d": 1, "more": 3}, {"d": 9, "more": 400}], cases=30, climb=20
)
def small_subsets(d: int, more: int) -> Measured:
    """The subsets, counted by Pascal's rule."""
    of_size = [1] + [0] * d
    for _ in range(d + more):
        of_size = [1, *map(sum, itertools.pairwise(of_size))]
    return sum(of_size), {"n": d + more, "d": d}
