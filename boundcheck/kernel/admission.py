"""The claims that goals would misstate. No proof of one is accepted."""

from __future__ import annotations

from collections.abc import Sequence

from ..terms import MEANS, OO, WITH_GRADIENTS, CertificateError, Claim, Term, declared_property, fresh_name, subject_name, var
from .goal import Goal
from .records.folds import FOLDS


def require_admissible(claim: Claim) -> None:
    _require_finitely_many_signs(claim)
    _require_gradients_in_tests(claim)


def _require_finitely_many_signs(claim: Claim) -> None:
    """A goal has finitely many outcomes, so it cannot hold the means of infinitely many independent fair signs."""
    sequences = {law.args[0].name for law in claim.domain.assumptions if law.op == "rademacher" and law.args[0].kind.rank}
    parts = [part for term in (*claim.sides, *claim.domain.terms) for part in term.subterms(bound=True)]
    for binder in filter(_is_endless, parts):
        # A declaration such as s[i] integer is met by a constant too. But a name that depends on the signs may copy them.
        sees_laws = any(part.op in MEANS or part.kind.dependence for part in binder.subterms(bound=True))
        is_harmless = binder.op == "every" and not sees_laws
        if not is_harmless and _picks_entries(binder.body, frozenset([binder.index.name]), sequences):
            raise CertificateError(f"{binder} may read infinitely many signs")


def _is_endless(term: Term) -> bool:
    return term.op in ("every", "integral") or (term.is_binder and OO in term.ends)


def _picks_entries(term: Term, moving: frozenset[str], sequences: set[str]) -> bool:
    """Whether the moving names bear on which entries of these sequences are read, if only through the ends of a range."""
    if term.op == "entry" and term.args[0].name in sequences and term.variables & moving:
        return True
    if term.is_binder and any(end.variables & moving for end in term.ends):
        moving |= {term.index.name}
    return any(_picks_entries(argument, moving, sequences) for argument in term.args)


def _require_gradients_in_tests(claim: Claim) -> None:
    """A gradient with no value fails a condition, which a goal may ignore. But indicator(a or b) == 0 is met if a and b fail."""
    parts = (part for term in claim.domain.terms for part in term.subterms(bound=True))
    for tester in (part for part in parts if part.op in ("indicator", "probability", "piecewise")):
        for test in (part for part in tester.subterms(bound=True) if part.op == "or"):
            for gradient in _doubtful_gradients(claim.domain.assumptions, test):
                raise CertificateError(f"{gradient.args[0]} is not shown to have a gradient in the test {test}")


def require_gradients(goal: Goal, term: Term) -> None:
    """To a goal, `grad` always has a value. So each function whose gradient the term reads must be assumed to have one."""
    if not _doubtful_gradients(goal.assumptions, term):
        return
    if term.op == "grad" and not _has_gradient(goal, term.args[0]):
        raise CertificateError(f"{term.args[0]} is not shown to have a gradient")
    if not term.is_binder:
        for argument in term.args:
            require_gradients(goal, argument)
        return
    if term.op not in FOLDS:
        raise CertificateError(f"a function in {term} is not shown to have a gradient")
    for end in term.ends:
        require_gradients(goal, end)
    index, inside = goal.inside(term)
    require_gradients(inside, term.at(index))


def require_gradients_in_conditions(assumed: Claim) -> None:
    """A condition on a gradient also says that it exists, and an assumed lemma may rest on that. No goal would ask for it."""
    goal = Goal.on(assumed.domain, assumed.links[0])
    for condition in (*(relation.term for relation in goal.hypotheses), *goal.assumptions):
        _require_gradients_under_quantifiers(goal, condition)


def _require_gradients_under_quantifiers(goal: Goal, condition: Term) -> None:
    if condition.op not in ("all", "every") or not _doubtful_gradients(goal.assumptions, condition):
        require_gradients(goal, condition)
    elif condition.op == "all":
        for end in condition.ends:
            require_gradients(goal, end)
        index, inside = goal.inside(condition)
        _require_gradients_under_quantifiers(inside, condition.at(index))
    else:
        name = fresh_name("j", goal.variables | condition.variables)
        _require_gradients_under_quantifiers(goal.with_integer(name), condition.at(var(name)))


def _doubtful_gradients(assumptions: Sequence[Term], term: Term) -> list[Term]:
    """Those of functions that no declaration covers, whatever their indices are."""
    properties = filter(None, map(declared_property, assumptions))
    declared = {subject_name(each.args[0]) for each in properties if each.op in WITH_GRADIENTS}
    return [part for part in term.subterms(bound=True) if part.op == "grad" and subject_name(part.args[0]) not in declared]


def _has_gradient(goal: Goal, function: Term) -> bool:
    return any(_gives_gradient(goal, assumption, function) for assumption in goal.assumptions)


def _gives_gradient(goal: Goal, assumption: Term, function: Term) -> bool:
    """Whether an instance of the assumption, at indices that evidently lie in its ranges, gives the function such a class."""
    if assumption.op not in ("all", "every"):
        return assumption.op in WITH_GRADIENTS and assumption.args[0] is function
    for index in function.args[1:]:
        in_range = [assumption.first <= index, index <= assumption.last] if assumption.op == "all" else []
        if all(map(goal.context.shows, in_range)) and _gives_gradient(goal, assumption.at(index), function):
            return True
    return False
