"""The order of attempts on one claim. This runs in the worker, so it keeps its caller told of the best verdict so far."""

from __future__ import annotations

import os
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from ..kernel.replay import Replayed
from ..results import Evidence, Status, Verdict
from ..results.rendering import point_text
from ..results.witness_tables import place_text
from ..search.refuting import ROUNDS, Failure, RefuteSearch
from ..terms import Claim
from ..workers.child import report
from .guard import confirmed
from .rate_verdicts import rate_verdict
from .reach import reach_of
from .stated_witnesses import values_text, with_safe_constants

if TYPE_CHECKING:
    from ..search.counterexamples import InstanceFailure, InstanceSearch
    from ..search.lemmas.citing_search import CitingSearch
    from .library import Library


def decide(
    claim: Claim,
    seconds: float,
    seed: int,
    constant_depends_on: tuple[str, ...] = (),
    ignore_logs: bool = False,
    library: Library | None = None,
    quantities: frozenset[str] = frozenset(),
) -> Verdict:
    """Refutation and proof take turns, each with more steps than in its turn before, so that neither waits for the other."""
    deadline = time.monotonic() + seconds
    citing = _citing_search(claim, library) if library and not ignore_logs else None
    if library and (fixed := claim.variables & quantities.union(*(lemma.quantities for lemma in library.lemmas.values()))):
        return _from_lemmas_alone(claim, citing, fixed, seed, deadline)
    refuter, faults = _refuter(claim, seed), list[str]()
    proofs = _proof_attempts(claim, seed, deadline, constant_depends_on, ignore_logs, citing)
    still_open: tuple[str, ...] = ()
    whole_rounds, is_late = 0, False
    for level in range(ROUNDS):
        with _surviving(faults, "counterexamples"):
            refuter.advance(level, deadline)
            whole_rounds += not refuter.out_of_time
        if refuter.failure:
            return failed(claim, refuter.failure, seed)
        report(_undecided(refuter, whole_rounds, seed, still_open, faults))
        with _surviving(faults, "a proof"):
            # Whatever levels the prover has left come after the last round of refutation.
            for attempt in islice(proofs, 1 if level + 1 < ROUNDS else None):
                if attempt.status:
                    replayed = confirmed(attempt, claim, constant_depends_on, ignore_logs)
                    verdict = _proved(claim, attempt, replayed, seed)
                    return rate_verdict(verdict, replayed, ignore_logs) if claim.is_rate else verdict
                still_open = tuple(attempt.open) or still_open
                is_late |= attempt.out_of_time
                report(_undecided(refuter, whole_rounds, seed, still_open, faults))
        if time.monotonic() > deadline:
            break
    is_late |= refuter.out_of_time or time.monotonic() > deadline
    return replace(_undecided(refuter, whole_rounds, seed, still_open, faults), out_of_time=is_late)


def _citing_search(claim: Claim, library: Library) -> CitingSearch:
    from ..search.lemmas.citing_search import CitingSearch
    from ..search.lemmas.lemma_instances import Offer

    lemmas, conditional, domain = library.lemmas, library.conditional(), library.domain
    offers = [Offer(lemmas[name], hint, domain, name in conditional) for name, hint in library.offered]
    return CitingSearch(claim, offers, library.entries)


def _from_lemmas_alone(claim: Claim, search: CitingSearch | None, fixed: frozenset[str], seed: int, deadline: float) -> Verdict:
    """Nothing is known of a quantity but what the lemmas say, so no point can test or refute a claim about it."""
    from ..search.prove import levels_within

    reason = f"No proof was found from what the lemmas say of {', '.join(sorted(fixed))}, and a quantity cannot be tested."
    report(verdict := Verdict(Status.UNKNOWN, Evidence.RIGOROUS, claim, reason=reason, seed=seed))
    faults: list[str] = []
    with _surviving(faults, "a proof"):
        for level in range(levels_within(deadline - time.monotonic())) if search else ():
            assert search is not None
            attempt = search.advance(level, deadline)
            if attempt.status:
                return _proved(claim, attempt, confirmed(attempt, claim), seed)
            verdict = replace(verdict, out_of_time=attempt.out_of_time)
    if search and search.contradiction:
        verdict = replace(verdict, reason=f"Here {' and '.join(search.contradiction)} cannot all hold, so they prove nothing.")
    return replace(verdict, notes=tuple(faults))


def _refuter(claim: Claim, seed: int) -> RefuteSearch | InstanceSearch:
    if claim.is_scalar:
        return RefuteSearch(claim, seed)
    from ..search.counterexamples import InstanceSearch  # NumPy takes a while to load.

    return InstanceSearch(claim, seed)


@contextmanager
def _surviving(faults: list[str], goal: str) -> Iterator[None]:
    """The searches are untrusted, so a fault in one cannot make a verdict wrong. The other goes on; the verdict says so."""
    try:
        yield
    except (ImportError, SyntaxError, MemoryError):
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{os.path.basename(place.filename)}, line {place.lineno}"
        faults.append(f"the search for {goal} stopped on a fault in boundcheck ({error!r:.100} in {where}). Please report it")


def _proof_attempts(
    claim: Claim, seed: int, deadline: float, depends_on: tuple[str, ...], ignore_logs: bool, citing: CitingSearch | None
) -> Iterator[Any]:
    """With lemmas, each level is tried with them and then without."""
    search: Any
    if not claim.is_scalar:
        from ..search.prove import levels_within
        from ..search.structures.structured_search import StructuredSearch

        search, levels = StructuredSearch(claim, replaying=False), levels_within(deadline - time.monotonic())
    elif claim.is_rate:
        from ..search.rates import LEVELS, RateSearch

        search, levels = RateSearch(claim, seed, depends_on, ignore_logs), LEVELS
    else:
        from ..search.prove import ProofSearch, levels_within

        search, levels = ProofSearch(claim, replaying=False), levels_within(deadline - time.monotonic())
    for level in range(levels):
        if time.monotonic() < deadline:
            cited = citing.advance(level, deadline) if citing else None
            yield cited if cited and cited.status else search.advance(level, deadline)


def _proved(claim: Claim, attempt: Any, replayed: Replayed, seed: int) -> Verdict:
    status = Status(replayed.status)
    return Verdict(
        status,
        Evidence.RIGOROUS,
        claim,
        reason="No point meets the conditions, so the claim says nothing." if status == Status.VACUOUS else "",
        certificate=attempt.certificate,
        proof=tuple(attempt.proof),
        notes=reach_of(claim),
        seed=seed,
        details={"trusts": list(replayed.trusts), "assumes": [lemma.name for lemma in replayed.assumes]},
    )


def failed(claim: Claim, failure: Failure | InstanceFailure, seed: int) -> Verdict:
    """The verdict for a point that the kernel has examined."""
    point, finding = failure.point, failure.finding
    shown = with_safe_constants(claim, point)
    verdict = Verdict(Status.UNDEFINED, Evidence.RIGOROUS, claim, point=shown, subterm=finding.subterm, seed=seed)
    if finding.link is None:
        return verdict
    reason = f"The part {finding.link} fails." if len(claim.links) > 1 else ""
    if finding.link.rate_pairs:
        reason += " No constant helps where one side is positive and its bound is not."
    # Printing the sides can take longer than judging them.
    report(verdict := replace(verdict, status=Status.REFUTED, reason=reason.strip()))
    sides = finding.link.subs(point).sides if isinstance(failure, Failure) else failure.sides
    return replace(verdict, values=values_text(*sides))


def _undecided(
    refuter: RefuteSearch | InstanceSearch, whole_rounds: int, seed: int, still_open: tuple[str, ...], faults: list[str]
) -> Verdict:
    claim = refuter.claim
    verdict = Verdict(Status.UNKNOWN, Evidence.RIGOROUS, claim, open=still_open, seed=seed, notes=tuple(faults))
    if refuter.suspect is not None and not claim.is_scalar:
        return replace(
            verdict, reason=f"{place_text(claim, refuter.suspect)}it seems to fail, but the kernel cannot confirm that."
        )
    if refuter.suspect is not None:
        return replace(
            verdict, reason=f"It seems to fail at or near {point_text(refuter.suspect)}, but the kernel cannot confirm that."
        )
    if not refuter.cases:
        searched = "No point of the domain was found at which both sides could be compared."
        return replace(verdict, reason=searched if claim.variables else "The sides could not be compared.")
    if claim.is_rate:
        return replace(verdict, reason="Neither a constant nor a path to infinity was found, and points cannot test a rate.")
    if whole_rounds < ROUNDS:
        reason = f"The search for a counterexample ended early, after {refuter.cases} points, so the claim is not tested."
        return replace(verdict, reason=reason, cases=refuter.cases)
    tightness, tightest = refuter.tightest() or (None, None)
    if not isinstance(refuter, RefuteSearch):
        # Instances are tested in floats. Only a failure goes to the kernel.
        verdict = replace(verdict, evidence=Evidence.FLOATING, details={"tolerance": refuter.tolerance})
    return replace(
        verdict, status=Status.TESTED, cases=refuter.cases, informative=refuter.cases, tightness=tightness, tightest=tightest
    )
