"""The order in which one step is tried: a proof, a proof under a plain condition, evidence of a slip."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

from ...search.prove import Attempt
from ..findings import Finding, Kind, Repair
from ..normalising.word_polynomials import OutOfWork, TooLong, atoms_of
from ..notation.latex_out import relation_latex
from ..steps import Step
from .cases_for_kernel import Case
from .cited_classics import cited_classic
from .evidence import Suspicion, against_the_chain, near_misses, plain_algebra, reversals
from .evident_signs import NONE, Signs, assumed
from .monotone import Core, core_of
from .moves import Route
from .premises import Setting
from .rereadings import rereadings
from .routes import EXPANSIONS, Search
from .typical_values import failures, is_closed

#: How many suspicions of one step are put to the kernel, and how many other readings are tried.
MOST_SUSPICIONS, MOST_REREADINGS = 3, 8


def decide(step: Step, budget: float = 10.0) -> Finding | None:
    """None for an inline relation that is neither proved nor wrong. `budget` caps the seconds of the kernel's searches."""
    shown = relation_latex(step.left, step.sign, step.right) if step.sign else ""
    found = Finding(
        step.file, step.line, Kind.DEFINITION, shown, reason=step.reason and f"{step.reason[0].upper()}{step.reason[1:]}."
    )
    if step.standing in ("statement", "unread"):
        return replace(found, finding=Kind.UNREAD) if step.standing == "unread" else found
    try:
        outcome = _Inquiry(_setting_of(step), time.monotonic() + budget).finding()
    except (TooLong, RecursionError):
        outcome = replace(found, finding=Kind.UNREAD, reason="Multiplied out it is too long, or it divides by zero.")
    except OutOfWork:
        outcome = replace(found, finding=Kind.OPEN, reason="The search for a proof reached its limit.")
    if outcome.finding in (Kind.PROVED, Kind.ERROR):
        return outcome
    if outcome.finding == Kind.UNSUPPORTED and step.standing == "step" and not step.is_inline:
        return replace(outcome, reason=outcome.reason + cited_classic(step.words))
    return None if step.is_inline else found if step.standing == "either" else outcome


def _setting_of(step: Step) -> Setting:
    """Matrices are taken to be symmetric, as a condition, only where that brings the sides together."""
    plain = Setting(step)
    gap = plain.link.gap(plain.normaliser)
    if any(base.has(lambda part: part.op == "mat") for base in atoms_of(gap)):
        symmetric = Setting(step, symmetric=True)
        if len(symmetric.link.gap(symmetric.normaliser)) < len(gap):
            return symmetric
    return plain


class _Inquiry:
    def __init__(self, setting: Setting, deadline: float) -> None:
        self.setting, self.step, self.deadline = setting, setting.step, deadline
        self.signs = Signs(setting)
        self.expansions = 2 if self.step.is_inline else EXPANSIONS

    @cached_property
    def searches(self) -> list[tuple[Core, Search]]:
        """For the whole step, and then for the part in which its sides differ."""
        whole, core = Core(self.setting.link), core_of(self.signs, self.setting.link)
        found = [(whole, Search(self.setting, self.signs, whole.link, self.expansions))]
        if core.under and not found[0][1].found:
            found.append((core, Search(self.setting, self.signs, core.link, self.expansions)))
        return found

    def routes(self) -> list[tuple[Core, Route]]:
        found = [(core, route) for core, search in self.searches if (route := search.found or search.conditional)]
        return sorted(found, key=lambda pair: len(assumed(pair[0].grounds | pair[1].grounds)))

    def _routes_to_prove(self) -> Iterator[tuple[Core, Route]]:
        """Last, where a route to the whole step was too much for the kernel, one to the part in which the sides differ."""
        routes = [(core, route) for core, route in self.routes() if not _begs_the_question(self.setting, core, route)]
        yield from routes
        if routes and len(self.searches) == 1:
            core = core_of(self.signs, self.setting.link)
            if core.under and (route := Search(self.setting, self.signs, core.link, self.expansions).found):
                yield core, route

    def plausible(self) -> Iterator[tuple[Core, Route]]:
        """Routes that leave plain algebra which holds at typical points."""
        for core, search in reversed(self.searches):
            for route in search.near[:5]:
                if is_closed(self.signs, route.gap) and failures(self.signs, route.gap, search.is_equality, until=True) == 0:
                    yield core, route

    def finding(self) -> Finding:
        unproved: Case | None = None
        for core, route in self._routes_to_prove():
            case = Case(self.setting, self.signs, core, route.moves, route.grounds)
            if proof := self._proof(case):
                return _proved(case, proof)
            unproved = unproved or case
        for core, route in islice(self.plausible(), 0 if unproved else 1):
            case = unproved = Case(self.setting, self.signs, core, route.moves, route.grounds)
            case.add_signs()
            case.add_related()
            if proof := self._proof(case):
                return _proved(case, proof)
        if unproved:
            return unproved.finding(Kind.OPEN, "It seems to hold, but no proof was found.")
        return self._error() or self._unsupported("It does not follow from what was read. It may rest on a citation or on prose.")

    def _proof(self, case: Case) -> Attempt | None:
        """With as few conditions as will do."""
        proof = case.proof(self.deadline)
        stages = (case.add_multiples, case.assume_granted, case.assume_positive)
        for stage in stages[:1] if self.step.is_inline else stages:
            if not proof and stage() | case.add_signs():
                proof = case.proof(self.deadline)
        return proof

    def _unsupported(self, reason: str) -> Finding:
        return Finding(self.step.file, self.step.line, Kind.UNSUPPORTED, self.setting.link.latex, reason=reason)

    def suspicions(self) -> Iterator[Suspicion]:
        for core, search in self.searches:
            yield from near_misses(self.setting, self.signs, core, search)
        for core, search in self.searches:
            yield from reversals(self.setting, self.signs, core)
            yield from plain_algebra(self.setting, self.signs, core, search)
        if self._is_the_odd_one(against_the_chain(self.step)):
            yield Suspicion(
                self.searches[0][0], (), "It points the other way from the rest of its chain, which so concludes nothing."
            )

    def _is_the_odd_one(self, others: list[int]) -> bool:
        """Of just two, that is the one that does not follow, or else the later."""
        if len(others) != 1 or others[0] < self.step.at:
            return bool(others)
        return bool(_Inquiry(Setting(replace(self.step, at=others[0])), self.deadline).routes())

    def _error(self) -> Finding | None:
        if self.step.is_excused or self.step.is_inline:
            return None
        for suspicion in islice(self.suspicions(), MOST_SUSPICIONS):
            for other, how in islice(rereadings(self.setting, suspicion.is_hidden), MOST_REREADINGS):
                if any(not assumed(route.slack) for _, route in _Inquiry(other, self.deadline).routes()):
                    return self._unsupported(f"It does not follow as it was read, though it seems to if {how}.")
            case = Case(self.setting, self.signs, suspicion.core, suspicion.moves, NONE, suspicion.is_reversed)
            case.add_signs()
            case.add_related()
            witness = case.witness(self.deadline)
            repair = self._repair(suspicion) if witness is not None else None
            if witness is not None and (repair or not suspicion.repaired):
                values = {name: str(value) for name, value in witness.items() if name in case.claim.variables}
                return case.finding(Kind.ERROR, suspicion.evidence, witness=values, repair=repair)
        return None

    def _repair(self, suspicion: Suspicion) -> Repair | None:
        if not suspicion.repaired or not suspicion.route:
            return None
        case = Case(self.setting, self.signs, suspicion.repaired, suspicion.route.moves, suspicion.route.grounds)
        if suspicion.route.gap:
            case.add_related()
        proof = self._proof(case)
        if not proof or not proof.certificate:
            return None
        return Repair(
            suspicion.change, suspicion.repaired.link.latex, case.claim.text, case.claim.where, proof.certificate, proof.proof
        )


def _begs_the_question(setting: Setting, core: Core, route: Route) -> bool:
    """Whether the step says only that an unknown is positive, and that would be its condition."""
    return (
        not route.moves
        and atoms_of(core.link.gap(setting.normaliser)) == set(assumed(route.grounds)) != set()
        and len(route.gap) == 1
    )


def _proved(case: Case, proof: Attempt) -> Finding:
    conditions = " and ".join(case.conditions_in_words())
    reason = conditions and f"It holds if {conditions}, which was not found in the text."
    return case.finding(Kind.CONDITIONAL if conditions else Kind.PROVED, reason, certificate=proof.certificate, proof=proof.proof)
