"""Making use of the explicit bounds that the conditions give, where putting one in would make the gap look harder."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from ....kernel.evident.forms import expand
from ....kernel.goal import Goal
from ....kernel.records.atoms import log
from ....terms import ONE, ZERO, Relation, Term, var
from ...proving.gaps import by_variable, core_of, is_algebraic, is_inequality, is_strict, like
from ...proving.plan import Move, Node, is_evident, tactic
from ...proving.samples import explicit_bounds, movable, samples_of
from .cases import normalised, to_core

MOST_CHOICES = 16
SHARES = [Fraction(share) for share in ("1/2", "1/4", "3/4", "1/10")]


@tactic(0.057)
def transitivity(goal: Goal) -> Iterator[Move]:
    """A linear gap says nothing by itself, so its variables give way to their bounds."""
    context, gap = goal.context, goal.conclusion.gap
    slopes = {monomial.term: c for monomial, c in expand(context.form(gap)).items() if monomial.term.variables}
    if not is_inequality(goal.conclusion) or len(slopes) < 2 or any(x.op != "var" for x in slopes):
        return
    choices = []
    for x, slope in slopes.items():
        useful = (bound for bound in explicit_bounds(goal.hypotheses, x.name) if bound.op[0] == (">" if slope > 0 else "<"))
        choices.append(
            [*(bound for bound in useful if bound.right.variables and not bound.right.variables & gap.variables), None]
        )
    for choice in itertools.islice(itertools.product(*choices), MOST_CHOICES):
        bounds = [bound for bound in choice if bound is not None]
        if all(is_algebraic(context.form(bound.right)) for bound in bounds):
            continue
        rest = gap.replace({bound.left: bound.right for bound in bounds})
        if samples_of(goal).supports(rest >= 0 if any(map(is_strict, bounds)) else like(goal, rest)):
            yield Move(0.057, partial(_chain, bounds, rest))
            return


def _chain(bounds: list[Relation], rest: Term, node: Node) -> None:
    flags = {"strict": True} if is_strict(node.goal.conclusion) and any(map(is_strict, bounds)) else {}
    normalised(node.saying(f"Use {' and '.join(map(str, bounds))}.").then("via", bound=rest, **flags))


@tactic(0.056, looks_for=["log", "log2", "log10"])
def absorbing(goal: Goal) -> Iterator[Move]:
    """In B*m - A*log(m), a share of B*m absorbs the logarithm by a tangent. Then m >= a*log(b) brings in no log(log(b))."""
    if not is_inequality(goal.conclusion):
        return
    context, samples = goal.context, samples_of(goal)
    core = core_of(context, goal.conclusion.gap)
    for name in movable(core.term):
        lows = [bound.right for bound in explicit_bounds(goal.hypotheses, name) if bound.op[0] == ">"]
        if not any(part.op.startswith("log") and part.variables for low in lows for part in low.subterms()):
            continue
        x, groups = var(name), {key.term: c.term for key, c in by_variable(core.parts, name).items()}
        rest, loss = groups.pop(ONE, ZERO), -groups.pop(log(x), ZERO)
        if len(groups) != 1 or not is_evident(goal, loss > 0):
            continue
        [(power, gain)] = groups.items()
        degree = context.form(log(power) / log(x)).term
        if name in degree.variables or not is_evident(goal, gain * degree > 0):
            continue
        for share in SHARES:
            touch = context.form(loss / (degree * share * gain)).term
            remainder = (1 - share) * gain * power + rest - loss / degree * (log(touch) - 1)
            if any(samples.supports(like(goal, remainder.subs({name: low}))) for low in lows):
                yield Move(0.056, partial(_absorb, power / touch, loss / degree, remainder))
                return


def _absorb(ratio: Term, weight: Term, remainder: Term, node: Node) -> None:
    core = core_of(node.goal.context, node.goal.conclusion.gap)
    rest, tangent = to_core(core.term, core.scale.term, node).using("log.tangent", ratio)
    node.saying(f"Use {tangent}.")
    step, rest = rest.apply("via", bound=remainder)
    step.apply("rewrite", to=tangent, factor=weight)
    normalised(rest.back_to(node.goal))
