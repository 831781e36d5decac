"""`review`: find the paper, decide each of its steps, and report."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Callable
from concurrent.futures import Executor
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from ..reviewing import gathering
from ..reviewing.findings import Finding, Kind
from ..reviewing.judging.deciding import decide
from ..reviewing.steps import Step
from ..targets.manuscripts import Manuscript, find_manuscript
from ..terms import InputError
from ..tex.items import Document, Problem
from ..tex.reader import read
from ..workers.capped import checked_budget
from ..workers.executors import run_all
from ..workers.progress import Progress
from .review_record import Lines, Placed, ReviewRecord

#: Fewer steps than this are decided before a second process has paid for its start.
STEPS_FOR_TWO_PROCESSES = 40
_FAULT = "a fault in boundcheck stopped this step"
_ONLY = re.compile(r"(.+):([0-9]{1,9})(?:-([0-9]{1,9}))?")


class Review(ReviewRecord):
    """A finding for each relation of a paper. It has no truth value, since a review never says that a paper is right."""

    def to_html(self, path: str | os.PathLike[str] | None = None) -> str:
        """One page that works offline, also written to `path` if there is one."""
        from .html.review_page import review_page
        from .whole_files import check_page, write_file

        html = review_page(self)
        if path is not None:
            check_page(path)
            write_file(path, html)
        return html

    def __repr__(self) -> str:
        from .terminal.review_text import review_text

        return review_text(self, width=120, colour=False)

    def __bool__(self) -> bool:
        raise TypeError("a review is neither true nor false. Look at .errors or .counts.")


def review(
    paper: str | os.PathLike[str], *, only: str | None = None, budget: float | None = None, executor: Executor | None = None
) -> Review:
    """Look for the wrong step in a paper that no one has marked up, as `boundcheck review` does.

    `paper` is a main .tex file, a folder, or a .zip or .tar.gz. `only="proofs.tex:40-55"` reads everything and checks just
    those lines. `budget` is the seconds for each step. The findings are the same on any `concurrent.futures` executor.
    """
    return run_review(paper, only=only, budget=budget, jobs=1, executor=executor)


def run_review(
    paper: str | os.PathLike[str],
    *,
    only: str | None,
    budget: float | None,
    jobs: int | None,
    executor: Executor | None,
    interrupted: Callable[[Review], object] | None = None,
) -> Review:
    """`interrupted` gets what was found before Ctrl-C, which is then raised again."""
    work = _decided if budget is None else partial(_decided, budget=checked_budget(budget))
    manuscript = find_manuscript(paper)
    document = read(manuscript.files, manuscript.main)
    lines = None if only is None else _lines(only, manuscript, document)
    steps = gathering.steps(document, lines.has) if lines else gathering.steps(document)
    costly = [place for place, step in enumerate(steps) if step.standing in ("step", "either")]
    found = {place: work(steps[place]) for place in set(range(len(steps))).difference(costly)}

    def so_far() -> Review:
        placed = [Placed(steps[place].item, steps[place].token, each) for place, each in sorted(found.items()) if each]
        placed = sorted(placed + _problems(document, lines), key=lambda each: each.item)
        notes = _notes(manuscript, placed, lines)
        return Review(document, tuple(placed), manuscript.folder, lines, len(steps) - len(found), notes)

    def keep(index: int, finding: Finding | None) -> None:
        step = steps[costly[index]]
        found[costly[index]] = finding
        progress.show(len(found) - len(steps) + len(costly), len(costly), f"{step.file}:{step.line}")

    if jobs is None:
        jobs = min(2, _processors()) if len(costly) >= STEPS_FOR_TWO_PROCESSES and executor is None else 1
    try:
        with Progress() as progress:
            run_all(work, [steps[place] for place in costly], jobs=jobs, executor=executor, lost=_lost, finished=keep)
    except KeyboardInterrupt:
        if interrupted:
            interrupted(so_far())
        raise
    return so_far()


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _decided(step: Step, **options: float) -> Finding | None:
    try:
        return decide(step, **options)
    except Exception as error:  # one step must not cost the rest of a long review
        return Finding(step.file, step.line, Kind.UNREAD, reason=f"{_FAULT}: {error!r:.200}")


def _lost(step: Step) -> Finding:
    return Finding(step.file, step.line, Kind.OPEN, reason="the process that was deciding it died, twice")


def _problems(document: Document, lines: Lines | None) -> list[Placed]:
    return [
        Placed(place, -1, Finding(item.file, item.line, Kind.UNREAD, reason=item.reason))
        for place, item in enumerate(document.items)
        if isinstance(item, Problem) and (lines is None or lines.has(item.file, item.line))
    ]


def _notes(manuscript: Manuscript, placed: list[Placed], lines: Lines | None) -> tuple[str, ...]:
    notes = []
    if manuscript.rivals:
        notes.append(f"{manuscript.main} was taken as the main file, and not {', '.join(manuscript.rivals[:5])}.")
    if faults := [each.finding for each in placed if each.finding.reason.startswith(_FAULT)]:
        notes.append(f"At {faults[0].file}:{faults[0].line} {faults[0].reason}. Please report it. In all: {len(faults)}.")
    if not placed:
        notes.append("No relation was found on those lines." if lines else f"No display was found in {manuscript.main}.")
    return tuple(notes)


def _lines(only: str, manuscript: Manuscript, document: Document) -> Lines:
    """The file may be named from the main file's folder, from the current one, or by the end of its path."""
    parts = _ONLY.fullmatch(only) if isinstance(only, str) else None
    if not parts or not 0 < int(parts[2]) <= int(parts[3] or parts[2]):
        raise InputError(f"{only!r:.80} names no lines. Write FILE:FIRST-LAST, as in {manuscript.main}:40-55.")
    written = posixpath.normpath(Path(parts[1]).as_posix())
    names = [name for name in document.files if name == written]
    if not names and manuscript.folder is not None:
        names = [name for name in document.files if os.path.realpath(manuscript.folder / name) == os.path.realpath(written)][:1]
    names = names or [name for name in document.files if name.endswith(f"/{written}") or written.endswith(f"/{name}")]
    if len(names) != 1:
        nearest = ", ".join(names or get_close_matches(written, document.files, n=5, cutoff=0))
        raise InputError(f"{parts[1]} is not one of the paper's files. Name one such as {nearest}.")
    return Lines(names[0], int(parts[2]), int(parts[3] or parts[2]))
