"""Replace a function by a standard bound. The bounds are lemmas that the search proves in turn, or listed facts."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial

from ...kernel.facts import FACTS
from ...kernel.goal import Goal
from ...terms import ONE, ZERO, Claim, Relation, Term, num, read_claim
from .domain import range_bounds
from .inducting import folds
from .plan import Move, Node, is_evident
from .polynomial import eliminate, eliminated
from .replacing import fits, polarity, replace
from .samples import samples_of
from .shape import core_of, difficulty, is_inequality, is_strict
from .structure import cases_on, normalised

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


def classical(goal: Goal) -> Iterator[Move]:
    """The listed facts on gamma, digamma and zeta, and the cases that open a binomial coefficient."""
    context = goal.context
    core = core_of(context, goal.conclusion.gap)
    for part in core.term.subterms():
        if part.op == "binomial":
            n, k = part.args
            for condition in [c for c in (k >= 0, k <= n) if not is_evident(goal, c)][:1]:
                yield Move(0.1, partial(cases_on, condition))
        if part.op == "atan" and part.variables and is_evident(goal, part.args[0] > 0) and part.args[0].op == "div":
            yield Move(0.35, partial(_by_identity, "atan.reciprocal", list(part.args)))
    if not is_inequality(goal.conclusion):
        return
    for base in dict.fromkeys(base for monomial in core.parts for base in monomial.powers if base.term.variables):
        for name, at in _facts_on(base.term, core.term):
            premises, conclusion = FACTS[name](*at)
            if all(samples_of(goal).allows(premise) for premise in premises) and (
                remainder := eliminated(goal, conclusion, base)
            ):
                if samples_of(goal).supports(remainder >= 0) and samples_of(goal).allows(core.term >= remainder):
                    yield Move(0.1, partial(_by_fact, name, at, remainder))
                    break


def _facts_on(part: Term, whole: Term) -> list[tuple[str, list[Term]]]:
    if part.op == "log" and part.args[0].op == "gamma":
        x = part.args[0].args[0]
        return [(f"gamma.stirling_{kind}", [x]) for kind in ("plain", "upper", "lower")] + [("gamma.tangent", [x, ONE])]
    if part.op == "digamma":
        return [("digamma.upper", list(part.args)), ("digamma.lower", list(part.args))]
    if part.op == "zeta":
        ends = [fold.args[3] for fold in folds(whole)] + [ZERO, ONE, num(2), num(4), num(10)]
        return [(f"zeta.tail_{side}", [part.args[0], end]) for end in ends for side in ("lower", "upper")]
    return []


def _by_fact(name: str, at: list[Term], remainder: Term, node: Node) -> None:
    rest = node.using(name, *at)
    node.saying(f"Use {rest.goal.known[-1]}.")
    normalised(eliminate(rest, remainder, is_strict(rest.goal.known[-1])).back_to(node.goal))


def _by_identity(name: str, at: list[Term], node: Node) -> None:
    rest = node.using(name, *at)
    identity = rest.goal.known[-1]
    normalised(replace(rest.saying(f"Use {identity}."), identity.left, "==", identity.right).back_to(node.goal))
