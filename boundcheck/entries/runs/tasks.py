"""Lemmas, bounds and documents as tasks."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...results import Status, Verdict
from ...results.rendering import jsonable
from ...terms import InputError
from ...workers.executors import pickles
from ..lemma import CONCLUSION, Lemma
from .outcome import FAILURES, Assumption, Declared, Unread
from .portable import Portable, as_printed
from .task_list import Plan, Task

if TYPE_CHECKING:
    from ...reading.documents.document import Display

_SHIPPED_PROOFS = Path(__file__).resolve().parents[2] / "_proofs"


def shown_path(path: str | Path) -> str:
    """Relative to the current folder if it lies there. The package's copy of proofs/ goes by that name."""
    absolute = Path(path).resolve()
    if absolute.is_relative_to(_SHIPPED_PROOFS):
        return str("proofs" / absolute.relative_to(_SHIPPED_PROOFS))
    return os.path.relpath(absolute) if absolute.is_relative_to(Path.cwd()) else str(path)


def plan_lemma(lemma: Lemma, group: str = "", repairs: str = "") -> Plan:
    """`repairs` names the lemma that this one repairs, after which its results are then named."""
    entry = f"{repairs}/repaired" if repairs else lemma.name
    location = f"{shown_path(lemma.file)}:{lemma.line}"
    plan = Plan(assumed=[Assumption(entry, lemma.assumption, lemma.source, location)] if lemma.assumption else [])
    is_chain = len(lemma.claims) > 1
    for step, claim in lemma.claims.items():
        declared = Declared(
            name=f"{entry}/{step}" if is_chain else entry,
            expected=lemma.expected(step),
            group=group,
            source=lemma.source,
            location=location,
            note=lemma.note,
            entry=entry,
            repairs=repairs,
            claim=claim,
            fails_somewhere=is_chain and lemma.expect in FAILURES,
        )
        plan.tasks.append(Task(declared, partial(_checker(lemma, step), **lemma.options)))
    if lemma.repair is not None:
        plan.add(plan_lemma(lemma.repair, group, repairs=entry))
    return plan


def _checker(lemma: Lemma, step: int | str) -> Callable[..., Verdict]:
    from ...checking.chaining import check_conclusion, check_step
    from ...checking.check import check

    if lemma.derivation is None:
        return partial(check, lemma.claim)
    return (
        partial(check_conclusion, lemma.derivation)
        if step == CONCLUSION
        else partial(check_step, lemma.derivation, int(step) - 1)
    )


def plan_bound(portable: Portable, group: str = "") -> Plan:
    plan = Plan()
    for name, tested in portable.bound.properties().items():
        bound = tested.bound
        repairs = as_printed(bound).name if "/repaired" in bound.name else ""
        declared = Declared(
            name, Status(tested.expect), group, bound.source, note=bound.note, entry=bound.name, repairs=repairs, bound=bound
        )
        plan.tasks.append(Task(declared, partial(_run_property, portable, name)))
    return plan


def _run_property(portable: Portable, name: str, seed: int) -> Verdict:
    verdict = portable.bound.properties()[name].run(seed)
    if portable.here is None and not pickles(verdict):  # an instance may hold a lambda, and has to travel back
        return replace(verdict, point=jsonable(verdict.point), tightest=jsonable(verdict.tightest))
    return verdict


def plan_documents(paths: Sequence[Path], unmarked: bool = False) -> Plan:
    """A file that another of them \\input's is checked as part of that one, with its macros and conditions."""
    if not paths:
        return Plan()
    from ...reading.documents.document import read_document

    plan, documents = Plan(), {}
    for path in paths:
        try:
            documents[path] = read_document(path, unmarked=unmarked)
        except InputError as error:
            plan.unread.append(Unread(str(path), str(error)))
    contents = {
        path: {Path(file).resolve() for file in {display.file for display in displays}} for path, displays in documents.items()
    }
    for path, displays in documents.items():
        if any(path.resolve() in files for other, files in contents.items() if other != path):
            del contents[path]
        else:
            plan.add(_plan_displays(displays, str(path)))
    return plan


def _plan_displays(displays: Sequence[Display], group: str) -> Plan:
    from ...checking.chaining import check_step

    plan, places = Plan(), Counter[str]()
    for display in displays:
        entry = f"{display.file}:{display.line}"
        if display.derivation is None:
            plan.unread.append(Unread(entry, display.problem, unmarked=not display.marked))
            continue
        for index, step in enumerate(display.derivation.steps):
            place = f"{step.file or display.file}:{step.line}"
            places[place] += 1
            declared = Declared(
                name=place if places[place] == 1 else f"{place}/{places[place]}",
                expected=Status.REFUTED if index in display.errata or display.fails_somewhere else Status.PROVED,
                group=group,
                source=display.label,
                location=place,
                entry=entry,
                claim=step.claim,
                fails_somewhere=display.fails_somewhere,
                any_failure=True,
                unmarked=not display.marked,
            )
            plan.tasks.append(Task(declared, partial(check_step, display.derivation, index)))
    return plan
