"""Standard bounds on functions, and their matcher. None is trusted: each is a lemma that the search proves when it uses it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ..kernel.goal import Goal
from ..kernel.records.atoms import is_integer
from ..terms import Claim, Relation, Term, read_claim

# A bound is looked up by its left side. "close" ones serve exact claims, "order" ones rates, and "sign" ones side conditions.
_TABLE = """
close | log(x) <= x - 1 | x > 0
close | log(x) >= 1 - 1/x | x > 0
close | log(x) <= x/e | x > 0
close | log(x) >= 2*(x - 1)/(x + 1) | x >= 1
close | log(x) <= 2*(x - 1)/(x + 1) | 0 < x <= 1
close | log(x) <= (x - 1)/sqrt(x) | x >= 1
close | log(x) >= (x - 1)/sqrt(x) | 0 < x <= 1
close | exp(x) >= 1 + x |
close | exp(x) >= e*x |
close | exp(x) >= 1 + x + x^2/2 | x >= 0
close | exp(x) <= 1 + x + x^2/2 | x <= 0
close | exp(x) <= 1/(1 - x) | x < 1
close | x^r >= 1 + r*(x - 1) | x > 0, r >= 1
close | x^r <= 1 + r*(x - 1) | x > 0, 0 <= r <= 1
close | x^r >= 1 + r*(x - 1) | x > 0, r <= 0
close | x^r <= exp(r*(x - 1)) | x > 0, r >= 0
close | x^r >= 1 + r*log(x) | x > 0
close | sqrt(x) <= (1 + x)/2 | x >= 0
close | sin(x) <= x | x >= 0
close | sin(x) >= x - x^3/6 | x >= 0
close | sin(x) >= 2*x/pi | 0 <= x <= pi/2
close | cos(x) >= 1 - x^2/2 |
close | cos(x) <= 1 - x^2/2 + x^4/24 |
close | atan(x) <= x | x >= 0
close | tanh(x) <= x | x >= 0
close | cosh(x) <= exp(x^2/2) |
close order | erfc(x) <= exp(-x^2) | x >= 0
close | erfc(x) <= exp(-x^2)/(x*sqrt(pi)) | x > 0
close | erfc(x) >= 2*exp(-x^2)/(sqrt(pi)*(x + sqrt(x^2 + 2))) | x >= 0
close | binomial(x, r) <= x^r/gamma(r + 1) | x integer, r integer, x >= 1, 0 <= r <= x
order | log(binomial(x, k)) <= k*log(e*x/k) | x integer, k integer, 1 <= k <= x
order | log(binomial(x, k)) >= k*log(x/k) | x integer, k integer, 1 <= k <= x
order | log(factorial(x)) <= x*log(x) | x >= 1
order | log(factorial(x)) >= x*log(x)/4 | x >= 1
order | factorial(x) <= 3*sqrt(x)*x^x*exp(-x) | x >= 1
order | factorial(x) >= sqrt(x)*x^x*exp(-x) | x > 0
order | gamma(x) <= 3*x^x*exp(-x)/sqrt(x) | x >= 1
order | gamma(x) >= x^x*exp(-x)/sqrt(x) | x > 0
order | erfc(x) <= exp(-x^2)/x | x > 0
order | erfc(x) >= exp(-x^2)/(2*(1 + x)) | x >= 0
order | zeta(x) <= x/(x - 1) | x > 1
order | zeta(x) >= 1/(x - 1) | x > 1
order | abs(sin(x)) <= abs(x) |
sign | binomial(x, k) >= 1 | x integer, k integer, k >= 1, k <= x
"""


class StandardBound(NamedTuple):
    """A row of the table, with terms for its variables."""

    lemma: Claim
    at: dict[str, Term]

    @property
    def general(self) -> Goal:
        return Goal.on(self.lemma.domain, self.lemma.links[0])

    @property
    def relation(self) -> Relation:
        return self.lemma.links[0].subs(self.at)

    @property
    def conditions(self) -> list[Relation]:
        whole = [is_integer(self.at[name]) for name in sorted(self.lemma.domain.integers)]
        return whole + [condition.subs(self.at) for condition in self.lemma.domain.conditions]


@cache
def standard_bounds(use: str) -> list[Claim]:
    rows = (line.split("|") for line in _TABLE.strip().splitlines())
    return [read_claim(statement, where) for uses, statement, where in rows if use in uses.split()]


def bounds_on(term: Term, use: str) -> Iterator[StandardBound]:
    """
    >>> from boundcheck.terms import read_term
    >>> [instance.relation for instance in bounds_on(read_term("zeta(2*s)"), "order")]
    [zeta(2*s) <= 2*s/(2*s - 1), zeta(2*s) >= 1/(2*s - 1)]
    """
    for lemma in standard_bounds(use):
        at: dict[str, Term] = {}
        if _match(lemma.sides[0], term, at):
            yield StandardBound(lemma, at)


def _match(pattern: Term, term: Term, at: dict[str, Term]) -> bool:
    if pattern.op == "var":
        return at.setdefault(pattern.name, term) is term
    same = pattern.op == term.op and len(pattern.args) == len(term.args) > 0
    return same and all(_match(part, other, at) for part, other in zip(pattern.args, term.args, strict=True))
