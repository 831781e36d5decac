"""`check`: a verdict on one claim, within a budget."""

from __future__ import annotations

import numbers
import os
import re
import shlex
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from ..results import Evidence, Status, Verdict
from ..terms import Claim, InputError
from ..workers.capped import Stopped, call, checked_budget, warm_up
from .using import Use, beneath, declaring, quantities_in, resolved

_FILES_NAME = re.compile(r"[^<>=\n]{1,300}\.(tex|py|json)", re.IGNORECASE)

_FAILED = (Status.REFUTED, Status.UNDEFINED)


def check(
    claim: Any,
    where: Any = "",
    *,
    budget: float = 10,
    seed: int = 0,
    constant_depends_on: Iterable[str] | str = (),
    ignore_logs: bool = False,
    uses: Any = (),
) -> Verdict:
    """Prove the claim on the whole domain `where`, or find an exact point at which it fails, or say how far it was tested.

    The claim is text, LaTeX or a SymPy relation; `where` is text, or a list of texts and relations. One `seed` gives one
    verdict on every machine, unless `budget` seconds run out first, which the verdict says. For a rate `f <~ g`,
    `constant_depends_on` names the variables that the constant may depend on, and `ignore_logs` allows logarithmic factors.
    The proof may take instances of what `uses` names: Lemmas, Bounds with a theorem, and the catalogues' names.

    >>> check("log(1+x) >= x - x^2/2", "x > -1")
    refuted (rigorous)   log(1 + x) >= x - x^2/2   where x > -1
      At x = -1/2 the left is log(1/2) = -0.693147... and the right is -5/8 = -0.625.
      Note: log is the natural logarithm.
    >>> check("2^n >= n^2", "n integer, n >= 0").witness
    {'n': 3}
    """
    budget, seed = checked_budget(budget), checked_seed(seed)
    warm_up()
    lemmas = resolved(uses)
    stated = as_claim(claim, declaring(quantities_in(lemmas), claim, where))
    names = _constant_names(stated, constant_depends_on, ignore_logs)
    return check_given(stated, lemmas, budget=budget, seed=seed, names=names, ignore_logs=bool(ignore_logs))


def check_given(
    stated: Claim,
    uses: tuple[Use, ...],
    quantities: frozenset[str] = frozenset(),
    *,
    budget: float,
    seed: int,
    names: tuple[str, ...] = (),
    ignore_logs: bool = False,
) -> Verdict:
    """`quantities` are fixed functions of the claim, besides those that its lemmas speak of."""
    given: tuple[Any, ...] = ()
    if uses or quantities:
        from .library import library_of

        given = library_of(stated, uses, seed), quantities

    def decide(reading: Claim) -> Verdict:
        try:
            return call("boundcheck.checking.attempts:decide", reading, budget, seed, names, ignore_logs, *given, budget=budget)
        except Stopped as stop:
            return _cut_short(stop, reading, seed)

    verdict = decide(stated)
    if verdict.assumes:
        from .assuming import doubts

        assumed = (source for source in beneath(uses) if source.is_assumed and source.name in verdict.assumes)
        verdict = replace(verdict, notes=(*verdict.notes, *doubts(check, assumed, seed)))
    return _with_constants(stated, decide) if stated.maybe_constant and verdict.status in _FAILED else verdict


def _with_constants(claim: Claim, decide: Callable[[Claim], Verdict]) -> Verdict:
    """A name that was only guessed to be random must not be what refutes a claim."""
    from ..reading.meaning.finishing import with_constants

    verdict = decide(with_constants(claim))
    if verdict.status in _FAILED:
        return verdict
    name, names = min(claim.maybe_constant), ", ".join(sorted(claim.maybe_constant))
    reason = (
        f"It fails with {names} random, and is {verdict.status} with {names} constant. Declare `{name} random` or `{name} real`."
    )
    return Verdict(Status.UNKNOWN, Evidence.RIGOROUS, claim, reason=reason, seed=verdict.seed)


def _cut_short(stop: Stopped, claim: Claim, seed: int) -> Verdict:
    """The worker's last report says `tested` only if the search for a counterexample had run to its end."""
    verdict = stop.progress
    if verdict is None:
        verdict = Verdict(Status.UNKNOWN, Evidence.RIGOROUS, claim, reason="Nothing could be evaluated.", seed=seed)
    if verdict.status == Status.REFUTED:
        return verdict
    if stop.out_of_time:
        return replace(verdict, out_of_time=True)
    return replace(verdict, status=Status.UNKNOWN, reason=f"The search did not finish: {stop}.")


def as_claim(claim: Any, where: Any = "") -> Claim:
    if isinstance(claim, Claim) and isinstance(where, str) and not where:
        return claim
    _refuse_a_files_name(claim)
    from ..reading import read

    return read(claim, where)


def _refuse_a_files_name(claim: Any) -> None:
    name = os.fspath(claim) if isinstance(claim, os.PathLike) else claim
    if isinstance(name, str) and (file := _FILES_NAME.fullmatch(name.strip())):
        command = "replay" if file[1].lower() == "json" else "verify"
        raise InputError(f"{file[0]} is a file's name, not a claim. Write `boundcheck {command} {shlex.quote(file[0])}`.")


def checked_seed(seed: Any) -> int:
    if isinstance(seed, bool) or not isinstance(seed, numbers.Integral):
        raise InputError(f"seed={seed!r} is not an integer. Write seed=0, or leave it out.")
    return int(seed)


def _constant_names(claim: Claim, given: Any, ignore_logs: bool) -> tuple[str, ...]:
    listed = given.split(",") if isinstance(given, str) else given if isinstance(given, Iterable) else [given]
    names = tuple(name for item in listed if (name := str(item).strip()))
    if (names or ignore_logs) and not claim.is_rate:
        option = "constant_depends_on" if names else "ignore_logs"
        raise InputError(f"{option} is for claims up to a constant. Write the claim with <~, or leave the option out.")
    if strangers := [name for name in names if name not in claim.variables]:
        known = ", ".join(sorted(claim.variables)) or "none"
        raise InputError(
            f"constant_depends_on names {strangers[0]!r}, which is not a variable of the claim. Its variables: {known}."
        )
    return names
