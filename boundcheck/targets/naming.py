"""From what a user names (a bound, a paper, a file, a folder, an object) to what there is to verify."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from ..entries.bound import Bound
from ..entries.lemma import Lemma, plan_lemma
from ..entries.runs.locations import shown_path
from ..entries.runs.outcome import Unread
from ..entries.runs.portable import Portable
from ..entries.runs.task_list import Plan
from ..entries.runs.tasks import plan_bound, plan_documents
from ..terms import InputError
from .folders import SUFFIXES, files_in
from .scripts import Script, entries_in

_PACKAGE = Path(__file__).resolve().parent.parent
_WORDY = re.compile(r"[\w./]*[A-Za-z]{3}[\w./]*")


def proofs_folder() -> Path:
    """The papers' derivations: the wheel's copy, or the checkout's own."""
    shipped = _PACKAGE / "_proofs"
    return shipped if shipped.is_dir() else _PACKAGE.parent / "proofs"


def is_catalogued(entry: object) -> bool:
    """Whether this is one of the catalogue's bounds, which a file may use without making it the file's own."""
    if not isinstance(entry, Bound):
        return False
    paper = sys.modules.get(f"boundcheck.papers.{entry.name.partition('.')[0]}")
    return entry.as_printed() in getattr(paper, "BOUNDS", ())


def find_bound(name: str | Bound) -> Portable:
    """A bound of the catalogue by its name, or one's own as FILE.py:NAME."""
    from ..papers import bound

    if isinstance(name, Bound):
        return Portable(name, partial(bound, name.name) if is_catalogued(name) else None)
    if not isinstance(name, str):
        raise InputError(f"a Bound or its name was expected, not {name!r:.60}.")
    file, separator, inner = name.partition(".py:")
    if separator:
        find = partial(Script.at(Path(f"{file}.py")).bound, inner)
        return Portable(find(), find)
    return find_bound(bound(name))


def find_bound_or_formula(text: str, parameters: Iterable[str]) -> Portable:
    """What is neither a bound's name nor a slip for one is a formula. A word is a formula only if it is given a value."""
    try:
        return find_bound(text)
    except InputError:
        is_wordy = _WORDY.fullmatch(text) and not set(text.split("/")) & set(parameters)
        if is_wordy or ".py:" in text or not text.strip():
            raise
    return Portable(Bound(text, text))


def plan_targets(targets: Iterable[Any], *, unmarked: bool = False) -> Plan:
    plan = Plan()
    for target in targets:
        plan.add(_plan_target(target, unmarked))
    return plan


def _plan_target(target: Any, unmarked: bool) -> Plan:
    from .. import papers

    if isinstance(target, Lemma):
        return plan_lemma(target)
    if isinstance(target, Bound):
        return plan_bound(find_bound(target), _paper_of(target))
    if isinstance(target, list | tuple | Mapping):
        return plan_targets(target.values() if isinstance(target, Mapping) else target, unmarked=unmarked)
    if not isinstance(target, str | os.PathLike):
        raise InputError(f"cannot verify {target!r:.60}. Give a Bound, a Lemma, a name from the catalogue, a file or a folder.")
    text = os.fspath(target)
    if not text.strip():
        raise InputError("an empty name is neither a bound nor a file. Leave it out to verify both papers.")
    if os.path.exists(text):
        return _plan_path(Path(text), unmarked)
    file, separator, inner = text.partition(".py:")
    if separator:
        return _narrowed(_plan_target(f"{file}.py", unmarked), inner, f"{file}.py")
    if text in papers.CATALOGUES:
        return plan_targets(getattr(papers, text).BOUNDS)
    if Path(text).parts[:1] == ("proofs",) and (shipped := proofs_folder().joinpath(*Path(text).parts[1:])).exists():
        return _plan_path(shipped, unmarked)
    if text.endswith((*SUFFIXES, "/")) or text.startswith((".", "/", "~")) or isinstance(target, os.PathLike):
        raise InputError(f"there is no file or folder {text}.")
    return _plan_name(text)


def _plan_name(name: str) -> Plan:
    """A bound's results, or only those under a longer name, such as margins.vc_hilbert/repaired."""
    head, slash, rest = name.partition("/")
    portable = find_bound(head)
    return _narrowed(plan_bound(portable, _paper_of(portable.bound)), portable.bound.name + slash + rest, portable.bound.name)


def _narrowed(plan: Plan, name: str, whole: str) -> Plan:
    """The results that have this name, or lie under it."""
    tasks = [task for task in plan.tasks if f"{task.declared.name}/".startswith(f"{name}/")]
    if not tasks and not plan.unread:
        names = ", ".join(task.declared.name for task in plan.tasks)
        raise InputError(f"there is no result {name}. The results of {whole} are {names or 'none'}.")
    return Plan(tasks, [step for step in plan.assumed if f"{step.name}/".startswith(f"{name}/")], plan.unread)


def _paper_of(bound: Bound) -> str:
    return sys.modules[f"boundcheck.papers.{bound.name.partition('.')[0]}"].TITLE if is_catalogued(bound) else ""


def _plan_path(path: Path, unmarked: bool) -> Plan:
    if not path.is_dir() and path.suffix.lower() not in SUFFIXES:
        remedy = (
            "Replay a certificate with `boundcheck replay`."
            if path.suffix == ".json"
            else "Give a .py file, a .tex file or a folder."
        )
        raise InputError(f"cannot verify {path}. {remedy}")
    files = files_in(path) if path.is_dir() else [path]
    plan = Plan()
    for file in files:
        if file.suffix.lower() == ".py":
            try:
                plan.add(_plan_script(file))
            except InputError as error:
                plan.unread.append(Unread(shown_path(file), str(error)))
    plan.add(plan_documents([file for file in files if file.suffix.lower() == ".tex"], unmarked))
    return plan


def _plan_script(path: Path, supporting: str | None = None) -> Plan:
    script, plan = Script.at(path), Plan()
    module = script.module()
    title = (module.__doc__ or "").strip().partition("\n")[0]
    group = f"{shown_path(path)}: {title}" if title else shown_path(path)
    entries = [entry for entry in entries_in(vars(module).values()) if not is_catalogued(entry)]
    names = [entry.name for entry in entries]
    if twice := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two entries are named {twice[0]!r}. Give each a name of its own.")
    for entry in entries:
        if isinstance(entry, Lemma):
            if supporting is None or supporting in entry.supports:
                plan.add(plan_lemma(entry, group))
        elif supporting is None:
            plan.add(plan_bound(Portable(entry, partial(script.bound, entry.name)), group))
    return plan


def plan_support(name: str) -> Plan:
    """A bound's own results, and the steps that support it: those in proofs/, or for one's own bound those in its file."""
    portable = find_bound(name)
    bound, plan = portable.bound.as_printed(), plan_bound(portable, "Tests of the bound itself")
    if is_catalogued(bound):
        files = [file for file in files_in(proofs_folder()) if file.suffix == ".py" and bound.name.encode() in file.read_bytes()]
    else:
        files = [Path(name.partition(".py:")[0] + ".py")]
    for file in files:
        plan.add(_plan_script(file, supporting=bound.name))
    return plan
