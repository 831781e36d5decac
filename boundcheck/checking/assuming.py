"""What can be checked of assumed lemmas: that the refuter lets them stand, and that a model makes them true together."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from ..kernel.rules.citing import quantities_of
from ..results import Evidence, Status, Verdict
from ..terms import ONE, ZERO, Claim, InputError, Kind, Sort, Term, apply, names_in, read_term, var, variables_of
from .using import Source

#: For each quantity, its parameters and a formula in them.
Model = dict[str, tuple[tuple[Term, ...], Term]]
Check = Callable[..., Verdict]
MOST_GUESSES, SECONDS_A_GUESS = 8, 3


def read_model(pairs: Iterable[tuple[str, str]]) -> Model:
    model: Model = {}
    for key, text in pairs:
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


def screened(check: Check, claim: Claim, model: Iterable[tuple[str, str]], **options: object) -> Verdict:
    """The verdict on an assumed statement, with its model for its quantities. Without one it cannot be put to the refuter."""
    formulas = read_model(model)
    if missing := quantities_of(claim) - formulas.keys():
        return Verdict(Status.UNKNOWN, Evidence.RIGOROUS, claim, reason=f"It has no model for {', '.join(sorted(missing))}.")
    verdict = check(in_model(claim, formulas), **options)
    is_modelled = bool(formulas.keys() & names_in(claim.domain.scope))
    return replace(verdict, notes=(*verdict.notes, f"this is {claim.text} in its model")) if is_modelled else verdict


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
