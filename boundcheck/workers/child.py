"""The inside of a worker process: it takes calls from its parent, one at a time, and never outlives it."""

from __future__ import annotations

import contextlib
import faulthandler
import gc
import importlib
import os
import pickle
import pkgutil
import sys
import traceback
from typing import IO, Any

#: A call that watches the clock has this many seconds past its budget to hand in its answer.
GRACE = 0.25
MEMORY_BYTES = 850 * 2**20
#: Terms and their caches make few cycles, so collecting after Python's usual 700 new objects wastes time.
YOUNG_OBJECTS = 50_000
RECURSION_LIMIT = 6000
#: The answers start after this. What comes before it was printed while Python started, by a sitecustomize for one.
GREETING = b"\0boundcheck worker\0"
_HEADER = 8
_answers: IO[bytes] | None = None


def send(pipe: IO[bytes], message: bytes) -> None:
    rest = memoryview(len(message).to_bytes(_HEADER, "big") + message)
    while rest:
        rest = rest[pipe.write(rest) :]


def receive(pipe: IO[bytes]) -> bytes:
    return _read(pipe, int.from_bytes(_read(pipe, _HEADER), "big"))


def _read(pipe: IO[bytes], count: int) -> bytes:
    parts = []
    while count:
        parts.append(pipe.read(min(count, 2**20)))
        if not parts[-1]:
            raise EOFError
        count -= len(parts[-1])
    return b"".join(parts)


def await_greeting(pipe: IO[bytes]) -> None:
    latest = _read(pipe, len(GREETING))
    while latest != GREETING:
        latest = latest[1:] + _read(pipe, 1)


def fill_closed_streams() -> None:
    """Open the null device for a closed stdin, stdout or stderr. A new pipe would otherwise take its number, and pass for it."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def report(progress: Any) -> None:
    """Leave word with the caller, who gets it as `Stopped.progress` if this call is cut short."""
    if _answers is not None:
        send(_answers, pickle.dumps(("progress", progress)))


def serve(preload: str, lifeline: str) -> None:
    global _answers
    if lifeline:
        die_with_parent(int(lifeline))
    with open(os.dup(0), "rb", buffering=0) as requests, open(os.dup(1), "wb", buffering=0) as _answers:
        os.dup2(2, 1)  # What a library prints must not mix with the answers.
        _answers.write(GREETING)
        sys.setrecursionlimit(RECURSION_LIMIT)
        sys.set_int_max_str_digits(0)
        _limit_memory()
        gc.set_threshold(YOUNG_OBJECTS)
        with contextlib.suppress(Exception):  # The first call meets the same error, and hands it to the caller.
            importlib.import_module(preload)
        with contextlib.suppress(EOFError, BrokenPipeError):
            while not _is_bloated():
                send(_answers, _answer(receive(requests), _answers))
    os._exit(0)


def _answer(request: bytes, answers: IO[bytes]) -> bytes:
    try:
        target, args, options, budget = pickle.loads(request)
        if isinstance(target, str):
            target = pkgutil.resolve_name(target)
        send(answers, pickle.dumps(("started", None)))
        # The parent kills an overrun. Should it be unable to, this timer does: it runs in C, and needs no interpreter lock.
        faulthandler.dump_traceback_later(budget + GRACE + 2, exit=True)
        return pickle.dumps(("returned", target(*args, **options)))
    except Exception as error:
        if type(error).__module__.partition(".")[0] != "boundcheck":
            error.add_note("In the worker process:\n" + "".join(traceback.format_tb(error.__traceback__, limit=-12)))
        try:
            answer = pickle.dumps(("raised", error))
            pickle.loads(answer)
        except Exception:
            answer = pickle.dumps(("raised", RuntimeError(traceback.format_exc(limit=-12))))
        return answer
    finally:
        faulthandler.cancel_dump_traceback_later()


def die_with_parent(lifeline: int) -> None:
    """The parent holds this pipe open and never writes. When it goes, Linux sends SIGIO, which ends us even inside a C call."""
    import fcntl
    import select
    import signal

    signal.signal(signal.SIGIO, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGIO])
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
    watcher = select.poll()
    watcher.register(lifeline)
    if watcher.poll(0):
        os._exit(0)


def _is_bloated() -> bool:
    """Whether earlier calls have left so much in the caches that the next one had better start afresh."""
    with contextlib.suppress(OSError), open("/proc/self/statm") as sizes:
        return int(sizes.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") > MEMORY_BYTES / 3
    return False


def _limit_memory() -> None:
    with contextlib.suppress(ImportError, ValueError, OSError):  # Not every system has these limits.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
