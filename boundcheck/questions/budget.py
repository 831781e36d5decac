"""Setting a question up, and spending one budget on the many checks that answer it."""

from __future__ import annotations

import copy
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..checking.check import as_claim, check, checked_seed
from ..reading import read_expression, read_value
from ..results import Evidence, Status, Verdict
from ..terms import ONE, OO, Claim, Domain, InputError, Relation, Term
from ..terms.scope import names_in
from ..workers.capped import Stopped, call, checked_budget, warm_up

#: It is proved exactly where the domain is empty.
ABSURD = ONE <= 0
_LEAST_SECONDS = 0.02


class Allowance:
    """The clock and the seed of one question."""

    def __init__(self, budget: float, seed: int) -> None:
        budget, self.seed = checked_budget(budget), checked_seed(seed)
        warm_up()
        self.deadline = time.monotonic() + budget
        #: Whether any part was cut short.
        self.out_of_time = False

    @property
    def seconds(self) -> float:
        return self.deadline - time.monotonic()

    def part(self, share: float) -> Allowance:
        """An allowance that ends when that share of the time that is left has gone."""
        part = copy.copy(self)
        part.deadline = time.monotonic() + self.seconds * share
        return part

    def check(self, claim: Claim, share: float = 1.0) -> Verdict:
        """A verdict within that share of the time that is left."""
        if self.seconds * share < _LEAST_SECONDS:
            verdict = Verdict(Status.UNKNOWN, Evidence.RIGOROUS, claim, out_of_time=True)
        else:
            verdict = check(claim, budget=self.seconds * share, seed=self.seed)
        self.out_of_time |= verdict.out_of_time
        return verdict

    def proves(self, relation: Relation, domain: Domain, share: float = 1.0) -> bool:
        return is_established(self.check(Claim.of(relation, domain), share))

    def proofs(self, relations: Iterable[Relation], domain: Domain, share: float = 1.0) -> tuple[Verdict, ...] | None:
        """A proof of each relation on the domain, or None if one is not found."""
        found = []
        for relation in relations:
            found.append(self.check(Claim.of(relation, domain), share))
            if not is_established(found[-1]):
                return None
        return tuple(found)

    def work(self, target: str, *arguments: Any, share: float = 1.0) -> Any:
        """Call a function of this package in the worker; its last argument is its seconds. If cut short, its last report."""
        seconds = max(self.seconds * share, _LEAST_SECONDS)
        try:
            return call(f"boundcheck.questions.{target}", *arguments, seconds, budget=seconds)
        except Stopped as stop:
            self.out_of_time |= stop.out_of_time
            return stop.progress


def is_established(verdict: Verdict) -> bool:
    return verdict.status in (Status.PROVED, Status.VACUOUS)


def has_failed(verdict: Verdict) -> bool:
    return verdict.status in (Status.REFUTED, Status.UNDEFINED)


def seems_to_hold(verdict: Verdict) -> bool:
    """Not proved, but with no failure at the points that there was time for."""
    return verdict.status in (Status.TESTED, Status.UNKNOWN) and bool(verdict.cases)


def own_conditions(claim: Claim, name: str) -> tuple[Relation, ...]:
    return tuple(condition for condition in claim.domain.conditions if condition.variables == {name})


def restricted(claim: Claim, *conditions: Relation) -> Claim:
    return replace(claim, domain=claim.domain & Domain(conditions))


def with_constant(claim: Claim, name: str, value: Term) -> Claim:
    """The claim at one value of the constant, which must meet the conditions that are on it alone."""
    others = tuple(condition for condition in claim.domain.conditions if condition.variables != {name})
    return replace(claim, domain=replace(claim.domain, conditions=others)).subs({name: value})


def posed(allowance: Allowance, question: str, claim: Any, where: Any, at: Mapping[Any, Any] | None) -> Claim:
    """The claim with the values of `at` put in."""
    stated = as_claim(claim, where)
    if stated.is_rate:
        raise InputError(f"{question} needs a plain relation, not one up to a constant. Write <= with the constant as a letter.")
    return fixed(allowance, stated, at)


def fixed(allowance: Allowance, claim: Claim, at: Mapping[Any, Any] | None) -> Claim:
    """Put the values in, and refuse them if they break a condition. Conditions that they meet are dropped."""
    values = values_of(at, claim.variables)
    for name, value in values.items():
        if name in names_in(claim.domain.scope):
            raise InputError(
                f"`at` gives values to numbers, and {name} is not one. Put what is known of it among the conditions."
            )
        if value in (OO, -OO):
            raise InputError(f"{name} cannot be infinite here. Take the limit first, for example with a bound's `.at`.")
    if not values:
        return claim
    whole = [Domain((), frozenset([name])) for name in sorted(claim.domain.integers)]
    kept = []
    for part in [*whole, *(Domain((condition,)) for condition in claim.domain.conditions)]:
        for condition in part.subs(values).conditions:
            verdict = None if condition.variables else allowance.check(Claim.of(condition), 0.2)
            if verdict is not None and has_failed(verdict):
                given = ", ".join(f"{name} = {values[name]}" for name in sorted(part.variables & set(values)))
                raise InputError(f"{given or 'the question'} breaks the condition {part}.")
            if verdict is None or verdict.status != Status.PROVED:
                kept.append(condition)
    given_values = claim.subs(values)
    return replace(given_values, domain=replace(given_values.domain, conditions=tuple(kept)))


def values_of(at: Mapping[Any, Any] | None, variables: frozenset[str]) -> dict[str, Term]:
    if at is not None and not isinstance(at, Mapping):
        raise InputError(f'`at` gives values by name, as in at={{"d": 10}}, not {at!r:.60}.')
    return {known_name(name, variables): read_value(value) for name, value in (at or {}).items()}


def known_name(name: Any, variables: frozenset[str]) -> str:
    """A variable's name, given as text or as a SymPy symbol."""
    text = str(name).strip().lstrip("\\")
    if text not in variables:
        raise InputError(
            f"{text[:40]!r} is not a free variable here. The free variables: {', '.join(sorted(variables)) or 'none'}."
        )
    return text


def check_scalar(question: str, claim: Claim) -> None:
    if not claim.is_scalar:
        raise InputError(
            f"{question} takes claims about real numbers and their sums only, and this one has sequences, vectors, means, "
            "integrals or cases. Try single values with check."
        )


def only_variable(question: str, claim: Claim, name: str | None = None) -> str:
    check_scalar(question, claim)
    names = sorted(claim.variables)
    if not names:
        raise InputError(f"{question} needs a claim with a variable, and this one has none. Use check.")
    name = name or names[0]
    if others := [other for other in names if other != name]:
        example = ", ".join(f'"{other}": ...' for other in others)
        raise InputError(
            f"{question} needs a claim in one variable, but beside {name} the parameter{'s' * (len(others) > 1)} "
            f"{', '.join(others)} {'are' if len(others) > 1 else 'is'} free. Give values, as in at={{{example}}}."
        )
    return name


def is_bound(value: Any) -> bool:
    from ..entries.bound import Bound

    return isinstance(value, Bound)


def about_bounds(allowance: Allowance, first: Any, op: str, second: Any, where: Any, at: Mapping[Any, Any] | None) -> Claim:
    """A relation between two Bounds, SymPy expressions or texts. A Bound brings its conditions, and may take a limit for `at`."""
    formulas = [read_expression(side.term if is_bound(side) else side, where) for side in (first, second)]
    sides, domain = [term for term, _ in formulas], formulas[0][1] & formulas[1][1]
    bounds = {position: side for position, side in enumerate((first, second)) if is_bound(side)}
    for bound in bounds.values():
        domain = bound.domain & domain
    values = values_of(at, Claim(tuple(sides), (op,), domain).variables)
    for position, bound in bounds.items():
        if own := {name: value for name, value in values.items() if name in bound.parameters}:
            sides[position] = bound.evaluate(own).term
    gone = {name for name, value in values.items() if value in (OO, -OO) and not any(name in side.variables for side in sides)}
    kept = tuple(condition for condition in domain.conditions if not condition.variables & gone)
    domain = replace(domain, conditions=kept, integers=domain.integers - gone)
    claim = Claim(tuple(sides), (op,), domain)
    return fixed(allowance, claim, {name: value for name, value in values.items() if name in claim.variables})
