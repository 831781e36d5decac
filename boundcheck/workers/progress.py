"""A line of progress for long work. It is shown only to a person: on a terminal or in a notebook."""

from __future__ import annotations

import multiprocessing
import sys
import threading
import time

QUIET_SECONDS = 2.0
_SECONDS_BETWEEN_UPDATES = 0.25


class Progress:
    """`with Progress("counting", total) as progress`, and `progress.advance(amount)` as the work goes."""

    #: Work inside other work leaves the line to the outer one.
    _line = threading.Lock()

    def __init__(self, label: str, total: float) -> None:
        self.label, self.total, self.done, self.width = label, total, 0.0, 0
        self.start = time.monotonic()
        self.due = self.start + QUIET_SECONDS
        self.visible = False

    def __enter__(self) -> Progress:
        watched = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self.visible = watched and multiprocessing.parent_process() is None and self._line.acquire(blocking=False)
        return self

    def advance(self, amount: float = 1) -> None:
        self.done += amount
        if self.visible and (now := time.monotonic()) >= self.due:
            self.due = now + _SECONDS_BETWEEN_UPDATES
            self._write(f"{self.label}: {min(1, self.done / self.total):.0%} after {now - self.start:.0f} s")

    def __exit__(self, *_: object) -> None:
        if self.visible:
            self._line.release()
        if self.width:
            self._write("")

    def _write(self, text: str) -> None:
        self.width = max(self.width, len(text))
        print(f"\r{text:<{self.width}}", end="" if text else "\r", file=sys.stderr, flush=True)
