"""Replace a function by a standard bound. The bounds are lemmas that the search proves in turn, never axioms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

from ....kernel.goal import Goal
from ....terms import Claim, Relation, Term, read_claim
from ...proving.gaps import core_of, difficulty, is_inequality
from ...proving.plan import Move, Node
from ...proving.samples import samples_of
from .cases import normalised
from .replacing import fits, polarity, replace
from .tidying import range_bounds

#: Each left side is one function of x, or of x and r.
_LEMMAS = """
log(x) <= x - 1 | x > 0
log(x) >= 1 - 1/x | x > 0
log(x) <= x/e | x > 0
log(x) >= 2*(x - 1)/(x + 1) | x >= 1
log(x) <= 2*(x - 1)/(x + 1) | 0 < x <= 1
log(x) <= (x - 1)/sqrt(x) | x >= 1
log(x) >= (x - 1)/sqrt(x) | 0 < x <= 1
exp(x) >= 1 + x |
exp(x) >= e*x |
exp(x) >= 1 + x + x^2/2 | x >= 0
exp(x) <= 1 + x + x^2/2 | x <= 0
exp(x) <= 1/(1 - x) | x < 1
x^r >= 1 + r*(x - 1) | x > 0, r >= 1
x^r <= 1 + r*(x - 1) | x > 0, 0 <= r <= 1
x^r >= 1 + r*(x - 1) | x > 0, r <= 0
x^r <= exp(r*(x - 1)) | x > 0, r >= 0
x^r >= 1 + r*log(x) | x > 0
sqrt(x) <= (1 + x)/2 | x >= 0
sin(x) <= x | x >= 0
sin(x) >= x - x^3/6 | x >= 0
sin(x) >= 2*x/pi | 0 <= x <= pi/2
cos(x) >= 1 - x^2/2 |
cos(x) <= 1 - x^2/2 + x^4/24 |
atan(x) <= x | x >= 0
tanh(x) <= x | x >= 0
cosh(x) <= exp(x^2/2) |
erfc(x) <= exp(-x^2) | x >= 0
erfc(x) <= exp(-x^2)/(x*sqrt(pi)) | x > 0
erfc(x) >= 2*exp(-x^2)/(sqrt(pi)*(x + sqrt(x^2 + 2))) | x >= 0
binomial(x, r) <= x^r/gamma(r + 1) | x integer, r integer, x >= 1, 0 <= r <= x
"""
MOST_ESTIMATES = 3


@cache
def _lemmas() -> list[Claim]:
    return [read_claim(*line.split("|")) for line in _LEMMAS.strip().splitlines()]


def estimates(goal: Goal) -> Iterator[Move]:
    if not is_inequality(goal.conclusion):
        return
    context, samples, gap = goal.context, samples_of(goal), goal.conclusion.gap
    found: list[tuple[Term, Term, partial[None]]] = []
    parts = dict.fromkeys([*gap.subterms(), *core_of(context, gap).term.subterms()])
    for part in [part for part in parts if part.variables and part.args and part.op not in ("add", "sub", "neg", "mul", "div")][
        :12
    ]:
        if (part.op == "pow" and part.args[1].op == "num" and part.args[1].value.denominator == 1) or not (
            op := polarity(goal, part)
        ):
            continue
        for lemma in _lemmas():
            at = dict(zip("xr", part.args, strict=False))
            if lemma.sides[0].op == part.op and lemma.ops[0] == op and len(lemma.sides[0].args) == len(part.args):
                bound = lemma.sides[1].subs(at)
                if (
                    all(samples.allows(c.subs(at)) for c in lemma.domain.conditions)
                    and fits(goal, part, op, bound)
                    and lemma.links[0].subs(at) != goal.conclusion
                ):
                    found.append((part, bound, partial(_by_lemma, part, lemma, at)))
        for relation in range_bounds(goal, part, part):
            if relation.op[0] == op[0] and fits(goal, part, op, relation.right):
                found.append((part, relation.right, partial(_by_range, relation)))
    here = difficulty(context, gap)
    priced = [
        (difficulty(context, gap.replace({part: bound})) if part in gap.subterms() else here - 0.3, build)
        for part, bound, build in found[:10]
    ]
    for left, build in sorted(priced, key=lambda option: option[0])[:MOST_ESTIMATES]:
        yield Move(0.3 if left < here - 0.2 else 0.55, build)


def _by_lemma(part: Term, lemma: Claim, at: dict[str, Term], node: Node) -> None:
    instance = lemma.links[0].subs(at)
    rest = node.saying(f"Use {lemma}.").then(
        "lemma", statement=lemma.links[0], conditions=list(lemma.domain.conditions), integers=sorted(lemma.domain.integers), at=at
    )
    normalised(replace(rest, part, instance.op, instance.right).back_to(node.goal))


def _by_range(relation: Relation, node: Node) -> None:
    normalised(replace(node.saying(f"Use {relation}."), relation.left, relation.op, relation.right))
