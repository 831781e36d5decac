"""Calls under a cap of time and memory, made in a process that can be killed.

No signal stops z3 or a huge power, so the work is done in a subprocess (child.py). It is not a `multiprocessing` child, which
would import the user's script again and which a pool's or Dask's worker may not start. Idle workers are kept for the next
call; each thread that calls at the same time gets its own.
"""

from __future__ import annotations

import atexit
import contextlib
import numbers
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from ..terms import InputError
from .child import GRACE, await_greeting, fill_closed_streams, receive, send

#: Starting Python and importing the target are not charged to the budget, but they have a limit of their own.
START_SECONDS = 120.0
MAX_BUDGET = 1e6
MAX_IDLE = 4
#: The first folder serves only to find this very copy of boundcheck, should another be installed.
_BOOT = """
import sys
sys.path[:] = sys.argv[3:]
import boundcheck
del sys.path[0]
from boundcheck.workers.child import serve
serve(*sys.argv[1:3])
"""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Stopped(Exception):
    """A call reached a limit. `progress` is the last thing that it reported, if anything."""

    def __init__(self, out_of_time: bool, progress: Any = None) -> None:
        super().__init__(out_of_time, progress)
        self.out_of_time, self.progress = out_of_time, progress

    def __str__(self) -> str:
        return "the time budget ran out" if self.out_of_time else "the worker process ran out of memory or was killed"


def checked_budget(budget: Any) -> float:
    if isinstance(budget, bool) or not isinstance(budget, numbers.Real) or not float(budget) > 0:
        raise InputError(f"budget={budget!r} is not a positive number of seconds. Write budget=10, or leave it out.")
    return min(float(budget), MAX_BUDGET)


def call(target: str | Callable[..., Any], *args: Any, budget: float = 10, **options: Any) -> Any:
    """`target(*args, **options)` in a worker, within `budget` seconds and 1 GB, or else `Stopped`.

    `target` is a module's function, or its name as "module:function", which spares the caller the import. Its exceptions
    are raised here.

    >>> call("math:factorial", 5, budget=1)
    120
    """
    budget = checked_budget(budget)
    request = pickle.dumps((target, args, options, budget))
    for _ in range(MAX_IDLE + 2):
        worker = _take()
        try:
            failed, result = worker.run(request, budget)
        except _Gone:  # It retired, or was killed, while it was idle.
            worker.end()
            continue
        except BaseException:  # Ctrl-C too: a worker in the middle of a call is of no further use.
            worker.end()
            raise
        _give_back(worker)
        if failed:
            raise result
        return result
    raise RuntimeError(f"boundcheck could not start its worker process with {sys.executable}")


def warm_up(module: str = "boundcheck.checking.attempts") -> None:
    """Have a worker ready, so that it imports `module` while the caller does something else."""
    _give_back(_take(module))


class _Gone(Exception):
    """The worker ended before it began the call."""


class _Worker:
    def __init__(self, preload: str) -> None:
        root = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        # A user's own random.py, beside their script or in the current folder, must not shadow a library's.
        own = {"", os.getcwd(), os.path.dirname(os.path.abspath(sys.argv[0])) if sys.argv else ""}
        path = sorted((entry for entry in sys.path if isinstance(entry, str)), key=own.__contains__)
        fill_closed_streams()
        watched, held = os.pipe()
        self.lifeline = open(held, "wb", buffering=0)  # noqa: SIM115 (it stays open for as long as the worker may live)
        linux = sys.platform == "linux"
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", _BOOT, preload, str(watched) if linux else "", root, *path],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                pass_fds=[watched] if linux else [],
                # One order for sets of names in every process, so that a seed gives one verdict.
                env=os.environ | _ONE_THREAD | {"PYTHONHASHSEED": "0"},
                # The terminal's Ctrl-C goes to the caller alone, who then ends the worker.
                start_new_session=True,
            )
        finally:
            os.close(watched)
        assert self.process.stdin and self.process.stdout
        self.requests, self.answers = self.process.stdin, self.process.stdout
        self.timed_out = self.has_greeted = False
        _living.add(self)

    def run(self, request: bytes, budget: float) -> tuple[bool, Any]:
        """Whether the call raised, and its exception or its result."""
        progress, started = None, False
        timer = self._kill_after(START_SECONDS)
        try:
            if not self.has_greeted:
                await_greeting(self.answers)
                self.has_greeted = True
            send(self.requests, request)
            while True:
                kind, content = pickle.loads(receive(self.answers))
                if kind == "started":
                    timer.cancel()
                    timer, started = self._kill_after(budget + GRACE), True
                elif kind == "progress":
                    progress = content
                elif kind == "raised" and isinstance(content, MemoryError):
                    raise Stopped(False, progress)
                elif kind == "raised" and isinstance(content, TimeoutError):  # It kept to the budget by itself.
                    return True, Stopped(True, progress)
                else:
                    return kind == "raised", content
        except (EOFError, BrokenPipeError):
            if not started and not self.timed_out:
                raise _Gone from None
            raise Stopped(self.timed_out, progress) from None
        finally:
            timer.cancel()
            timer.join()

    def _kill_after(self, seconds: float) -> threading.Timer:
        def kill() -> None:
            self.timed_out = True
            self.process.kill()

        timer = threading.Timer(seconds, kill)
        timer.daemon = True
        timer.start()
        return timer

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        self.close()

    def close(self) -> None:
        for pipe in (self.requests, self.answers, self.lifeline):
            pipe.close()
        _living.discard(self)


# Single operations on a list or a set are atomic, so there is no lock for a fork to inherit.
_idle: list[_Worker] = []
_living: set[_Worker] = set()


def _take(preload: str = "") -> _Worker:
    with contextlib.suppress(IndexError):
        while True:
            worker = _idle.pop()
            if worker.process.poll() is None and not worker.timed_out:
                return worker
            worker.end()
    return _Worker(preload)


def _give_back(worker: _Worker) -> None:
    if len(_idle) < MAX_IDLE:
        _idle.append(worker)
    else:
        worker.end()


def _end_all() -> None:
    _idle.clear()
    for worker in list(_living):
        worker.end()


def _disown_all() -> None:
    """After a fork the workers are still the parent's. Holding their pipes open would keep them alive past it."""
    _idle.clear()
    for worker in list(_living):
        worker.process.returncode = 0
        worker.close()


atexit.register(_end_all)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_all)
