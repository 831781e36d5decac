"""The one rule that uses independence. It speaks of whole means, never of one outcome."""

from __future__ import annotations

from collections.abc import Iterator

from ...terms import PREDICTABLE, CertificateError, Relation, Term, apply
from ..goal import Goal, Goals
from ..opening import is_random_family, outcome_count, weight
from ..records.folds import FOLDS


def _reads(goal: Goal, term: Term, outcome: Term, other: Term) -> Iterator[tuple[Goal, Term]]:
    """Each entry that the term reads at this outcome, with the goal inside the binders around it."""
    if outcome.name not in term.variables:
        return
    if term.op == "entry" and term.args[-1] is outcome and is_random_family(term.args[0]):
        parts, inner = term.args[1:-1], iter([(goal, term)])
    elif term.op in FOLDS:
        index, inside = goal.inside(term)
        parts, inner = term.ends, _reads(inside, term.at(index), outcome, other)
    elif term.args and not term.is_binder:
        parts, inner = (), (read for argument in term.args for read in _reads(goal, argument, outcome, other))
    else:
        raise CertificateError(f"{outcome} stands elsewhere than as the outcome of a random name")
    if any(part.variables & {outcome.name, other.name} for part in parts):
        raise CertificateError(f"which entries {term} reads depends on the outcome")
    yield from inner


def _differ(one: Term, other: Term) -> Relation:
    """That two entries of one family are not the same entry."""
    pairs = list(zip(one.args[1:-1], other.args[1:-1], strict=True))
    if not pairs:
        raise CertificateError(f"{one.args[0]} is not independent of itself")
    return sum(((a - b) ** 2 for a, b in pairs[1:]), (pairs[0][0] - pairs[0][1]) ** 2) > 0


def _unseen(entry: Term, sign: Term) -> Relation:
    """That an entry of a name which may depend on the signs does not depend on this one."""
    indices, of_the_sign = entry.args[1:-1], sign.args[1:-1]
    if entry.args[0].kind.dependence != PREDICTABLE or not of_the_sign:
        raise CertificateError(f"{entry.args[0]} may depend on {sign.args[0]}")
    return indices[0] <= of_the_sign[0]


def _apart(signs: set[Term], one: Term, other: Term) -> Iterator[Relation]:
    """What must hold of two entries that are read on opposite sides."""
    if one.args[0] is other.args[0]:
        yield _differ(one, other)
    for entry, sign in ((one, other), (other, one)):
        if entry.args[0].kind.dependence and sign.args[0] in signs:
            yield _unseen(entry, sign)


def signs_of(goal: Goal) -> set[Term]:
    return {law.args[0] for law in goal.assumptions if law.op == "rademacher"}


def _require_independent(goal: Goal, some: set[Term], others: set[Term]) -> None:
    """Names other than signs must be in one joint family, unless one side has none. No dependent name is in a family."""
    some, others = some - signs_of(goal), others - signs_of(goal)
    families = (set(law.args) for law in goal.assumptions if law.op == "independent")
    if some and others and not any(some | others <= family for family in families):
        raise CertificateError(f"{', '.join(sorted(map(str, some | others)))} are not assumed to be jointly independent")


def independence(goal: Goal, term: Term, outer: Term, inner: Term) -> Goals:
    """F(w, v) reads independent entries at w and at v     D |- E_w E_v F is defined     D, E_w F(w, w) == E_w E_v F |- C
    ----------------------------------------------------------------------------------------------------------- independence
                                                        D |- C
    E_w is the weighted sum over the outcomes w. F is a function of the entries U that it reads at w and V that it reads at
    v, and further goals show that none is in both. The law of (U, V) is then the product of the laws of U and V.
    If U has a name that depends on the signs, V has only signs, and further goals show that U depends on none of them.
    """
    count = outcome_count(goal.scope)
    if count is None:
        raise CertificateError("the goal has no random variables")
    goal.require_new(outer)
    goal.with_integer(outer.name).require_new(inner)
    both = goal.with_integer(outer.name).with_integer(inner.name)
    if strangers := term.variables - both.variables:
        raise CertificateError(f"the goal has no variable {min(strangers)}")
    firsts, seconds = list(_reads(both, term, outer, inner)), list(_reads(both, term, inner, outer))
    _require_independent(goal, {entry.args[0] for _, entry in firsts}, {entry.args[0] for _, entry in seconds})
    disjoint = [
        inside.asking(relation)
        for around, first in firsts
        for inside, second in _reads(around, term, inner, outer)
        for relation in _apart(signs_of(goal), first, second)
    ]

    def mean(body: Term, outcome: Term) -> Term:
        return apply("sum", weight(outcome) * body, outcome, 1, count)

    double = mean(mean(term, inner), outer)
    diagonal = mean(term.subs({inner.name: outer}), outer)
    return *disjoint, goal.asking(double.eq(double)), goal.knowing(diagonal.eq(double))
