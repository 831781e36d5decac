"""Geometric rates. What a bound multiplies by rate^T at the start is shown, by induction, to shrink at that rate."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...kernel.goal import Goal
from ...terms import Relation, Term, apply, fresh_name, var
from ..proving.plan import Move, Node, tactic
from ..structures.assumption_instances import instantiated
from ..structures.summing.inducting import by_induction, is_in_an_induction
from .linearising import has_structure
from .potentials import recurrences


def decays(goal: Goal) -> list[Term]:
    """The powers and exponentials in the conclusion whose exponent holds the end of a recurrence."""
    lengths = frozenset().union(*(step.last.variables for step in recurrences(goal)))
    powers = (part for part in goal.conclusion.gap.subterms() if part.op in ("pow", "exp") and not has_structure(part))
    return [power for power in powers if power.args[-1].variables & lengths]


def _factors(term: Term) -> list[Term]:
    return (
        [*_factors(term.args[0]), *_factors(term.args[1])]
        if term.op == "mul"
        else _factors(term.args[0])
        if term.op == "div"
        else [term]
    )


def _starting_terms(goal: Goal, decay: Term) -> Iterator[Term]:
    """What the decay multiplies, and what the hypotheses bound."""
    for part in goal.conclusion.gap.subterms():
        if part.op in ("mul", "div") and decay in part.subterms():
            yield from (factor for factor in _factors(part) if has_structure(factor))
    for premise in goal.hypotheses:
        small, large = premise.sides if premise.op[0] == "<" else premise.sides[::-1]
        if premise.op[0] in "<>" and has_structure(small) and not has_structure(large):
            yield from (small**2, small) if small.op == "norm" else (small,)


def _inducting(node: Node, statement: Relation, k: Term, start: Term, end: Term) -> None:
    instantiated(by_induction(node, statement, k, start, end), statement.left.replace({k: end}))


@tactic(0.03, looks_for=["all"])
def contractions(goal: Goal) -> Iterator[Move]:
    k = var(fresh_name("k", goal.variables))
    for decay in decays(goal)[:1] if not is_in_an_induction(goal) else ():
        [length, *_] = map(var, sorted(decay.args[-1].variables & goal.integers))
        ends = [part.args[1] for part in goal.conclusion.gap.subterms() if part.op == "entry" and length.name in part.variables]
        for rank, initial in enumerate(dict.fromkeys(_starting_terms(goal, decay)) if ends else ()):
            entries = [part for part in initial.subterms() if part.op == "entry" and not part.args[1].variables]
            if entries and len({entry.args[1] for entry in entries}) == 1:
                start = entries[0].args[1]
                now, before = (decay.replace({length: goal.context.form(at - ends[0] + length).term}) for at in (k, start))
                rate = (
                    now
                    if goal.context.shows(before.eq(1)) or goal.context.form(before.args[-1]).term.value == 0
                    else now / before
                )
                later = initial.replace({entry: apply("entry", entry.args[0], k) for entry in entries})
                yield Move(
                    0.03 + rank / 20, partial(_inducting, statement=later <= rate * initial, k=k, start=start, end=ends[0])
                )
