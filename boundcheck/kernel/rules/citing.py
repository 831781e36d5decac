"""The rule that takes an instance of one of the certificate's lemmas. Lemmas are spelt out as goals are, outcomes and all."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from ...terms import (
    FUNCTION_CLASSES,
    PREDICTABLE,
    CertificateError,
    Claim,
    Sort,
    Term,
    apply,
    fresh_name,
    names_in,
    relations_of,
    subject_name,
    symbol,
    var,
    variables_of,
    with_indices,
)
from ..admission import require_gradients
from ..goal import AnyTerm, Goal, Goals, is_plainly_whole
from ..opening import is_random_family, outcome_count, spelt_out
from ..queries import renamed
from .quantifiers import obligations

_LAWS = ("independent", "rademacher")


@dataclass(frozen=True)
class Cited:
    """A claim that holds for all values of its names, but for its `quantities`: each of those is one fixed function."""

    name: str
    claim: Claim
    quantities: frozenset[str] = frozenset()
    #: An assumed claim may hold only for some values of these.
    exists: frozenset[str] = frozenset()

    def __str__(self) -> str:
        return self.name

    @cached_property
    def statement(self) -> Claim:
        return spelt_out(renamed(self.claim))

    @cached_property
    def names(self) -> dict[str, Term]:
        """Those that an instance gives terms for. The space's own names, and the quantities, stay."""
        kinds = dict(self.statement.domain.scope)
        every = (symbol(name, kinds[name]) if name in kinds else var(name) for name in sorted(self.statement.variables))
        free = (name for name in every if name.name not in self.quantities | self.exists)
        return {name.name: name for name in free if not name.kind.fixed or is_random_family(name)}

    @cached_property
    def own_names(self) -> frozenset[str]:
        """Those that are said to exist, with the names of their space."""
        return self.statement.variables - self.names.keys() - self.quantities if self.exists else frozenset()

    @cached_property
    def conditions(self) -> tuple[Term, ...]:
        domain = self.statement.domain
        return (*(relation.term for relation in domain.conditions), *domain.assumptions)


def quantities_of(assumed: Claim) -> frozenset[str]:
    """An assumed lemma speaks of all functions of a class. A function of no class is one fixed quantity."""
    parts = (part for term in assumed.domain.assumptions for part in term.subterms(bound=True))
    classed = {subject_name(part.args[0]) for part in parts if part.op in FUNCTION_CLASSES}
    return frozenset(name for name, kind in assumed.domain.scope if kind.sort is Sort.FUNCTION) - classed


def use(goal: Goal, lemma: Cited, at: dict[str, AnyTerm], indices: list[Term]) -> Goals:
    """E |- L is a lemma     D |- E[t]     D |- L[t] is defined     D, L[t] |- C
    ---------------------------------------------------------------------------- use
                                       D |- C
    `at` gives a term t for each of the lemma's names. That of a sequence is its entry at the first few of `indices`, which are
    new. Where such a term has no value, let the entry be 0: what is defined in the instance then reads no such entry.
    """
    statement = lemma.statement
    if statement.is_rate or lemma.exists:
        raise CertificateError(f"{lemma} holds only up to a constant, or only for some values")
    goal = with_quantities(goal, lemma)
    _require_terms(goal, lemma, at, indices)
    _require_laws(goal, lemma, at, indices)
    reshaped = [name for name in lemma.names.values() if name.kind.rank and not family_of(at[name.name], name, indices)]
    for term in (*statement.sides, *lemma.conditions):
        _require_plain_reads(term, statement.domain.integers, is_reshaped=bool(reshaped))
    values = {**at, **space_of(goal, lemma)}

    def put(term: Term) -> Term:
        return put_in(term, values, indices, names_in(goal.scope))

    assumed = set(map(_canonical, goal.assumptions))
    conditions = [put(condition) for condition in lemma.conditions if condition.op not in _LAWS]
    premises = [each for condition in conditions if _canonical(condition) not in assumed for each in obligations(goal, condition)]
    links = Claim(tuple(map(put, statement.sides)), statement.ops).links
    for link in links:
        require_gradients(goal, link.gap)
    defined = [goal.asking(link.gap.eq(link.gap)) for link in links if reshaped]
    return *premises, *defined, goal.knowing(*links)


def with_quantities(goal: Goal, lemma: Cited) -> Goal:
    for name, kind in sorted(lemma.statement.domain.scope):
        if name in lemma.quantities and (name, kind) not in goal.scope:
            goal.require_new(var(name))
            goal = goal.with_name(symbol(name, kind))
    return goal


def space_of(goal: Goal, lemma: Cited) -> dict[str, Term]:
    """The lemma is taken in the goal's own space, and under its own distribution. Only the count of outcomes may be renamed."""
    theirs, ours = outcome_count(lemma.statement.domain.scope), outcome_count(goal.scope)
    renaming = {theirs.name: ours} if theirs is not None and ours is not None else {}
    for name, kind in lemma.statement.domain.scope:
        if kind.fixed and name not in lemma.names and name not in renaming and (name, kind) not in goal.scope:
            raise CertificateError(f"{lemma} speaks of {name}, and the goal does not")
    return renaming


def put_in(term: Term, at: Mapping[str, Term], indices: Sequence[Term], avoid: frozenset[str] = frozenset()) -> Term:
    """The term with all these names replaced at once. Its bound indices first give way, so that none captures a name."""
    taken = avoid | at.keys() | variables_of(at.values()) - variables_of(indices)

    def free_name(binder: Term, _: int) -> str:
        return fresh_name(binder.index.name, taken | binder.body.variables - {binder.index.name})

    def visit(part: Term) -> Term:
        if part.op == "entry" and part.args[0].name in at:
            family, *where = part.args
            return at[family.name].subs({index.name: visit(value) for index, value in zip(indices, where, strict=False)})
        if part.args:
            return apply(part.op, *map(visit, part.args))
        return at.get(part.name, part) if part.op in ("var", "symbol") else part

    return visit(with_indices(term, free_name))


def family_of(value: Term, name: Term, indices: Sequence[Term]) -> Term | None:
    """The goal's sequence, if the value only renames the lemma's."""
    return value.args[0] if value.op == "entry" and value.args[1:] == tuple(indices[: name.kind.rank]) else None


def _canonical(term: Term) -> Term:
    return with_indices(term, lambda _, depth: f"_{depth}")


def _require_terms(goal: Goal, lemma: Cited, at: Mapping[str, Term], indices: Sequence[Term]) -> None:
    if set(at) != set(lemma.names):
        raise CertificateError(f"an instance of {lemma} gives a term for each of {', '.join(lemma.names)}, and for no other")
    for position, index in enumerate(indices):
        goal.require_new(index)
        if index in indices[:position]:
            raise CertificateError(f"{index} stands for two indices")
    for key, name in lemma.names.items():
        value, rank = at[key], name.kind.rank
        if value.sort is not name.kind.sort or rank > len(indices):
            raise CertificateError(f"{value} cannot stand for {name}")
        if strangers := value.variables - goal.variables - variables_of(indices[:rank]):
            raise CertificateError(f"the goal has no variable {min(strangers)}")
        if not rank:
            goal.require_defined(value)
        elif value.sort is Sort.FUNCTION and value.op == "entry" and not family_of(value, name, indices):
            raise CertificateError(f"the functions {name} can only be renamed")
    goal.require_integers(*(at[name] for name in lemma.statement.domain.integers))


def _require_plain_reads(term: Term, integers: frozenset[str], is_reshaped: bool) -> None:
    """Two things would be lost when a term stands for an entry.

    The condition x[n/2] > 0 says that n is even. And a test such as `a or b` has a value where a part of it has none.
    """
    if term.op == "entry" and not all(is_plainly_whole(index, integers) for index in term.args[1:]):
        raise CertificateError(f"an index of {term} is not plainly an integer")
    tests = [test for test in term.args if test.sort is Sort.TRUTH] if term.sort is not Sort.TRUTH else []
    if is_reshaped and not all(map(relations_of, tests)):
        raise CertificateError(f"the sequences in {term} can only be renamed")
    if not term.is_binder:
        parts = [(argument, integers) for argument in term.args]
    else:
        name = term.index.name
        parts = [(term.body, integers - {name} if term.op == "integral" else integers | {name})]
        parts += [(end, integers) for end in term.ends]
    for part, whole in parts:
        _require_plain_reads(part, whole, is_reshaped)


def _require_laws(goal: Goal, lemma: Cited, at: Mapping[str, Term], indices: Sequence[Term]) -> None:
    """Functions of disjoint sets of independent entries are independent.

    Signs stay signs, and predictable names stay predictable. Of the others, only a sign-dependent name may read the signs.
    """
    laws = [law for law in lemma.conditions if law.op in _LAWS]
    if not laws:
        return
    signs = {law.args[0] for law in laws if law.op == "rademacher"}
    our_signs = {law.args[0] for law in goal.assumptions if law.op == "rademacher"}
    random = [name for name in lemma.names.values() if is_random_family(name)]
    images = {name: family_of(at[name.name], name, indices) for name in random}
    reads = {name: list(_reads(_canonical(at[name.name]), indices[name.kind.rank - 1])) for name in random}
    families = {name: {entry.args[0] for entry in reads[name]} for name in random}
    for name in (name for name in random if name.kind.dependence == PREDICTABLE):
        if (image := images[name]) is None or image.kind != name.kind:
            raise CertificateError(f"{at[name.name]} is not a predictable name")
    for name in (name for name in random if not name.kind.dependence):
        if name in signs and images[name] not in our_signs:
            raise CertificateError(f"{at[name.name]} is not a fair sign")
        if any(read.kind.dependence for read in families[name]) or any(images[sign] in families[name] for sign in signs - {name}):
            raise CertificateError(f"{at[name.name]} is not shown to be independent of the signs")
    if signs:
        _require_whole_ranges(lemma)
    for law in (law for law in laws if law.op == "independent"):
        read = set().union(*(families[name] for name in law.args)) - our_signs
        is_joint = not read or any(read <= set(ours.args) for ours in goal.assumptions if ours.op == "independent")
        are_apart = not any(families[one] & families[other] for one, other in combinations(law.args, 2))
        own = {name: tuple(indices[: name.kind.rank - 1]) for name in law.args}
        keep_to_their_own = all(entry.args[1:-1][: len(own[name])] == own[name] for name in law.args for entry in reads[name])
        if not (is_joint and are_apart and keep_to_their_own):
            raise CertificateError(f"the instance of {law} is not shown")


def _require_whole_ranges(lemma: Cited) -> None:
    """Only then are the laws of all the signs that it reads among the lemma's conditions."""
    statement = lemma.statement
    parts = [part for term in (*statement.sides, *lemma.conditions) for part in term.subterms(bound=True) if part.is_binder]
    whole = statement.domain.integers | {part.index.name for part in parts if part.index.name not in statement.variables}
    for part in parts:
        reads_chance = any(is_random_family(symbol(name, kind)) for name, kind in part.scope)
        is_whole = part.op not in ("every", "integral") and all(is_plainly_whole(end, whole) for end in part.ends)
        if reads_chance and not is_whole:
            raise CertificateError(f"the range of {part} is not plainly one of integers")


def _reads(term: Term, outcome: Term) -> Iterator[Term]:
    """The entries at this outcome. The term depends on the outcome through these alone."""
    if outcome.name not in term.variables:
        return
    if term.op == "entry" and is_random_family(term.args[0]) and outcome.name not in variables_of(term.args[:-1]):
        if term.args[-1] is not outcome:
            raise CertificateError(f"{term} reads another outcome")
        yield term
    elif not term.args:
        raise CertificateError(f"{outcome} stands elsewhere than as the outcome of a random name")
    else:
        for argument in term.args:
            yield from _reads(argument, outcome)
