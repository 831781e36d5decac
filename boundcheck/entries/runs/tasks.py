"""Bounds and documents as tasks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from ...results import Status, Verdict
from ...results.rendering import jsonable
from ...terms import InputError
from ...workers.executors import pickles
from ..theorem import Theorem
from .outcome import Declared, Unread
from .portable import Portable
from .task_list import Plan, Task

if TYPE_CHECKING:
    from ...reading.documents.document import Display


def plan_bound(portable: Portable, group: str = "") -> Plan:
    plan = Plan()
    for name, tested in portable.bound.properties().items():
        bound = tested.bound
        repairs = bound.as_printed().name if "/repaired" in bound.name else ""
        declared = Declared(
            name, Status(tested.expect), group, bound.source, note=bound.note, entry=bound.name, repairs=repairs, bound=bound
        )
        declared = replace(declared, is_theorem=isinstance(tested, Theorem) and tested.is_whole)
        plan.tasks.append(Task(declared, partial(_run_property, portable, name)))
    return plan


def _run_property(portable: Portable, name: str, seed: int, budget: float | None = None) -> Verdict:
    verdict = portable.bound.properties()[name].within(budget).run(seed)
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
