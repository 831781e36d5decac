"""The rule for an assumed lemma which says that something exists, as that a supremum is attained."""

from __future__ import annotations

from ...terms import CertificateError, Claim, Term, names_in, symbol, var
from ..goal import Goal, Goals
from .citing import Cited, put_in, with_quantities
from .quantifiers import obligations


def obtain(goal: Goal, lemma: Cited, at: dict[str, Term]) -> Goals:
    """where E, some u meets A and L: a lemma     u is new     D |- E[t]     D, A[t], L[t] |- C
    ------------------------------------------------------------------------------------------- obtain
                                               D |- C
    E are the conditions that do not speak of u. Each point of D extends by such a u, of which C says nothing. The lemma's space
    and distribution count among u, so the goal may have neither if the lemma has.
    """
    statement, goal = lemma.statement, with_quantities(goal, lemma)
    if not lemma.exists or set(at) != set(lemma.names) or any(name.op != "var" for name in lemma.names.values()):
        raise CertificateError(f"{lemma} must say that something exists for all values of some real variables, each given here")
    for name in sorted(lemma.own_names):
        goal.require_new(var(name))
    if strangers := {name for value in at.values() for name in value.variables} - goal.variables:
        raise CertificateError(f"the goal has no variable {min(strangers)}")
    goal.require_defined(*at.values())
    goal.require_integers(*(at[name] for name in statement.domain.integers & at.keys()))

    def put(term: Term) -> Term:
        return put_in(term, at, (), names_in(goal.scope))

    extended = goal
    for name, kind in statement.domain.scope:
        extended = extended.with_name(symbol(name, kind))
    for name in statement.domain.integers & lemma.own_names:
        extended = extended.with_integer(name)
    premises: list[Goal] = []
    for condition in lemma.conditions:
        if condition.variables & lemma.own_names:
            extended = extended.granting(put(condition), derived=False)
        else:
            premises += obligations(goal, put(condition))
    return *premises, extended.knowing(*Claim(tuple(map(put, statement.sides)), statement.ops).links)
