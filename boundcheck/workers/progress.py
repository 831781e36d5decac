"""A line of progress for long work. It is shown only to a person: on a terminal or in a notebook."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import shutil
import sys
import threading
import time
from typing import ClassVar, TextIO

from ..results.rendering import printable

QUIET_SECONDS = 2.0
_SECONDS_BETWEEN_UPDATES = 0.1
_BAR = 20


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


class Progress:
    """`with Progress("counting", total) as progress`, and `progress.advance(amount)` as the work goes.

    Work that counts its own results calls `progress.show(done, total, name)` instead, which is shown at once.
    """

    #: Work inside other work leaves the line to the outer one, and keeps its clock going.
    _line = threading.Lock()
    _holder: ClassVar[Progress | None] = None

    def __init__(self, label: str = "", total: float = 1) -> None:
        self.label, self.total, self.done, self.width = label, total, 0.0, 0
        self.start = time.monotonic()
        self.due = self.start + QUIET_SECONDS
        self.visible = False

    def __enter__(self) -> Progress:
        watched = is_terminal(sys.stderr) or "ipykernel" in sys.modules
        self.visible = watched and multiprocessing.parent_process() is None and self._line.acquire(blocking=False)
        if self.visible:
            Progress._holder = self
        return self

    def advance(self, amount: float = 1) -> None:
        self.done += amount
        if (holder := Progress._holder) is not None and holder.label:
            holder._tick()

    def _tick(self) -> None:
        if (now := time.monotonic()) >= self.due:
            self.due = now + _SECONDS_BETWEEN_UPDATES
            share = min(1, self.done / self.total)
            self._draw(share, f"{self.label}: {share:.0%} after {now - self.start:.0f} s")

    def show(self, done: int, total: int, name: str) -> None:
        if self.visible:
            self._draw(done / max(total, 1), f"{done}/{total} {printable(' '.join(name.split()))}")

    def __exit__(self, *_: object) -> None:
        if self.visible:
            Progress._holder = None
            self._line.release()
        if self.width:
            self._write("", end="\r")

    def _draw(self, share: float, words: str) -> None:
        line = f"[{'#' * int(_BAR * share):.<{_BAR}}] {words}"
        self._write(line[: shutil.get_terminal_size().columns - 1])

    def _write(self, text: str, end: str = "") -> None:
        self.width = max(self.width, len(text))
        with contextlib.suppress(OSError):  # A terminal that has gone changes no result.
            print(f"\r{text:<{self.width}}", end=end, file=sys.stderr, flush=True)
