"""What can be checked of assumed lemmas: that the refuter lets them stand, and that a model makes them true together."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from ..kernel.records.atoms import is_integer
from ..kernel.rules.citing import put_in, quantities_of
from ..results import Evidence, Status, Verdict
from ..terms import (
    ARRAYS,
    NAME,
    ONE,
    ZERO,
    Claim,
    Domain,
    InputError,
    Kind,
    Sort,
    Term,
    apply,
    fresh_name,
    is_random,
    read_term,
    relations_of,
    symbol,
    var,
    variables_of,
)
from .using import Source

#: For each quantity, its parameters and a formula in them.
Model = dict[str, tuple[tuple[Term, ...], Term]]
Pairs = tuple[tuple[str, str], ...]
Check = Callable[..., Verdict]
MOST_GUESSES, SECONDS_A_GUESS = 8, 3


def read_model(pairs: Iterable[tuple[str, str]]) -> Model:
    model: Model = {}
    for key, text in (pair for pair in pairs if "(" in pair[0]):
        name = key.partition("(")[0].strip()
        head = read_term(key, scope=frozenset({(name, Kind(Sort.FUNCTION))}))
        parameters, formula = head.args[1:], read_term(text)
        if head.op != "value" or not _are_names(parameters) or not formula.variables <= variables_of(parameters):
            raise InputError(
                f'a model gives each quantity a formula in its parameters, as in {{"regret(c, T)": "c*T"}}, not {key}.'
            )
        if model.setdefault(name, _settled(parameters, formula)) != _settled(parameters, formula):
            raise InputError(f"two assumed lemmas have different models for {name}. Give them one, so that they hold together.")
    return model


def _are_names(terms: tuple[Term, ...]) -> bool:
    return all(term.op == "var" for term in terms) and len(set(terms)) == len(terms)


def _settled(parameters: tuple[Term, ...], formula: Term) -> tuple[tuple[Term, ...], Term]:
    places = tuple(var(f"place{number}") for number in range(len(parameters)))
    return places, formula.replace(dict(zip(parameters, places, strict=True)))


def in_model(claim: Claim, model: Model) -> Claim:
    """The claim with the model's formulas for its quantities."""

    def visit(term: Term) -> Term:
        args = tuple(map(visit, term.args))
        if term.op == "value" and term.args[0].name in model:
            parameters, formula = model[term.args[0].name]
            if formula.variables and len(parameters) != len(args) - 1:
                raise InputError(f"the model gives {term.args[0]} {len(parameters)} parameters, and the lemma has {term}.")
            return formula.subs({place.name: value for place, value in zip(parameters, args[1:], strict=False)})
        return apply(term.op, *args) if args else term

    scope = frozenset(each for each in claim.domain.scope if each[0] not in model)
    return Claim(tuple(map(visit, claim.sides)), claim.ops, replace(claim.domain, scope=scope).mapped(visit))


def check_existence(claim: Claim, exists: frozenset[str]) -> None:
    others = claim.variables - quantities_of(claim)
    if strangers := exists - others:
        raise InputError(f"`exists` names {min(strangers)}, which is a quantity or is not in the lemma.")
    if left := {name for name, kind in claim.domain.scope if not kind.fixed} & others - exists:
        raise InputError(f"{min(left)} must be in `exists` too: such a lemma holds for all values of real variables only.")


def with_witnesses(claim: Claim, model: Iterable[tuple[str, str]], exists: frozenset[str]) -> list[Claim]:
    """The claim with the model's terms for what it says to exist, and then each condition on those, as a claim of its own."""
    kinds, at = dict(claim.domain.scope), dict[str, Term]()
    places = [var(f"place{number}") for number in range(max((kind.rank for kind in kinds.values()), default=0))]
    for key, text in (pair for pair in model if "(" not in pair[0]):
        name, *letters = NAME.findall(key) or [key]
        kind = kinds.get(name, Kind(Sort.REAL))
        if name not in exists or len(letters) != kind.rank:
            raise InputError(f'the model gives {key}, which is neither a quantity, as "q(x)", nor an entry of what `exists`.')
        value = read_term(text, letters, claim.domain.scope).subs(dict(zip(letters, places, strict=False)))
        if value is ZERO and kind.sort in ARRAYS:
            value = ZERO * (apply("entry", symbol(name, kind), *places[: kind.rank]) if kind.rank else symbol(name, kind))
        at[name] = value
    if not at:
        return [claim]
    stated = (*(relation.term for relation in claim.domain.conditions), *claim.domain.assumptions)
    said = [term for term in stated if term.variables & at.keys() and term.op != "independent"]
    said += [is_integer(var(name)).term for name in sorted(claim.domain.integers & at.keys())]
    left = tuple(term for term in stated if term.variables.isdisjoint(at))
    rest = Domain((), claim.domain.integers - at.keys(), left, frozenset(each for each in kinds.items() if each[0] not in at))
    sides = tuple(put_in(side, at, places) for side in claim.sides)
    return [Claim(sides, claim.ops, rest), *(each for term in said for each in _as_claims(put_in(term, at, places), rest))]


def _as_claims(condition: Term, domain: Domain) -> Iterator[Claim]:
    if condition.op == "all" and condition.first is condition.last:
        yield from _as_claims(condition.at(condition.first), domain)
    elif condition.op == "all":
        index = var(fresh_name(condition.index.name, domain.variables | condition.variables))
        inside = Domain((condition.first <= index, index <= condition.last), frozenset({index.name}))
        yield from _as_claims(condition.at(index), domain & inside)
    elif is_random(condition) or not relations_of(condition):
        yield Claim.of(apply("probability" if is_random(condition) else "indicator", condition).eq(1), domain)
    else:
        yield from (Claim.of(link, domain) for link in relations_of(condition) or ())


def screened(check: Check, claim: Claim, model: Pairs, exists: frozenset[str], **options: object) -> Verdict:
    """The verdict on an assumed statement in its model. With a quantity and no model it cannot be put to the refuter."""
    formulas = read_model(model)
    if missing := quantities_of(claim) - formulas.keys():
        return Verdict(Status.UNKNOWN, Evidence.RIGOROUS, claim, reason=f"It has no model for {', '.join(sorted(missing))}.")
    main, *conditions = (check(each, **options) for each in with_witnesses(in_model(claim, formulas), model, exists))
    # A condition on an empty range is met.
    doubted = [each for each in conditions if each.status not in (Status.PROVED, Status.VACUOUS)]
    verdict = min([main, *doubted], key=lambda each: (each.survived, each.status in (Status.PROVED, Status.UNKNOWN)))
    return replace(verdict, notes=(*verdict.notes, "this is the assumed lemma in its model")) if model else verdict


def doubts(check: Check, assumed: Iterable[Source], seed: int) -> tuple[str, ...]:
    """A note, unless a model makes these lemmas true together. For a quantity that has none, a few are guessed."""
    sources = [source for source in assumed if quantities_of(source.claim)]
    given = read_model(pair for source in sources for pair in source.model)
    unscreened = [source.claim for source in sources if quantities_of(source.claim) - read_model(source.model).keys()]
    missing = sorted(frozenset().union(*map(quantities_of, unscreened)) - given.keys())
    choices = itertools.product(*(list(_guesses(name, unscreened)) for name in missing))
    for choice in itertools.islice(choices, MOST_GUESSES):
        model = given | dict(zip(missing, choice, strict=True))
        if all(_holds(check, in_model(claim, model), seed) for claim in unscreened):
            return ()
    return ("no model is known in which the assumed lemmas hold together. If they cannot, this says nothing. Give them model=",)


@lru_cache(maxsize=256)
def _holds(check: Check, claim: Claim, seed: int) -> bool:
    return check(claim, budget=SECONDS_A_GUESS, seed=seed).survived


def _guesses(name: str, claims: list[Claim]) -> Iterator[tuple[tuple[Term, ...], Term]]:
    """Each formula that a lemma compares the quantity with; then 0 and 1."""
    for link in (link for claim in claims for link in claim.links):
        for side, other in (link.sides, link.sides[::-1]):
            is_bare = side.op == "value" and side.args[0].name == name and _are_names(side.args[1:])
            if is_bare and other.is_scalar and other.variables <= side.variables:
                yield _settled(side.args[1:], other)
    yield from (((), ZERO), ((), ONE))
