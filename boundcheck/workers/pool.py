"""Worker processes that each hold one item at a time.

When a worker of ProcessPoolExecutor dies the whole pool breaks, and Ctrl-C waits for running work. Here a death has one
known cause and costs nothing else, and leaving stops every worker.
"""

from __future__ import annotations

import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import parent_process, resource_tracker
from multiprocessing.connection import Connection, wait
from typing import Any

from .child import YOUNG_OBJECTS, die_with_parent, fill_closed_streams

#: The outcome of an item whose worker died on every attempt.
DIED: Any = object()
SECONDS_TO_STOP = 1


def in_processes(
    function: Callable[[Any], Any], work: dict[int, Any], jobs: int, context: Any, attempts: int
) -> Iterator[tuple[int, Any]]:
    """Each key of `work` with `function` of its item, or with DIED, as they finish. The function's errors are raised here."""
    waiting, deaths = [deque(work)] if work else [], Counter[int]()
    idle: list[_PoolProcess] = []
    busy: dict[Any, tuple[_PoolProcess, int]] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                worker = idle.pop() if idle else _PoolProcess(context)
                index = worker.take(waiting, [other.share for other, _ in busy.values()])
                busy[worker.pipe] = worker, index
                with suppress(OSError):  # a dead worker shows when its answer is read
                    worker.pipe.send((function, work[index]))
            for pipe in wait(list(busy)):
                worker, index = busy[pipe]
                try:
                    result, error = worker.pipe.recv()
                except (EOFError, OSError):
                    busy.pop(pipe)[0].stop()
                    deaths[index] += 1
                    if deaths[index] < attempts:
                        waiting.append(deque([index]))
                    else:
                        yield index, DIED
                    continue
                idle.append(busy.pop(pipe)[0])
                if error is not None:
                    raise error
                yield index, result
    finally:
        workers = idle + [worker for worker, _ in busy.values()]
        for worker in workers:
            worker.process.terminate()
        for worker in workers:
            worker.stop()


class _PoolProcess:
    def __init__(self, context: Any) -> None:
        fill_closed_streams()
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end,))
        with _deaf_to_ctrl_c():
            self.process.start()
        far_end.close()
        self.share = deque[int]()

    def take(self, shares: list[deque[int]], owned: list[deque[int]]) -> int:
        """Neighbouring items use the same lemmas and libraries, so it keeps to one stretch. Then it takes half of the longest."""
        if not self.share:
            self.share = longest = max(shares, key=len)
            if len(longest) > 1 and any(longest is share for share in owned):
                self.share = deque(reversed([longest.pop() for _ in range(len(longest) // 2)]))
                shares.append(self.share)
        index = self.share.popleft()
        shares[:] = filter(None, shares)
        return index

    def stop(self) -> None:
        self.pipe.close()
        self.process.join(SECONDS_TO_STOP)
        self.process.kill()
        self.process.join()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process started meanwhile inherits this, and so prints no traceback if Ctrl-C comes while it is starting up."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the block
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection) -> None:
    # Ctrl-C is the parent's to handle. Being terminated unwinds the stack, so that this worker's own children are stopped too.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _leave)
    _end_with_parent()
    gc.set_threshold(YOUNG_OBJECTS)
    sys.stdout = sys.stderr  # what users' code prints must not land in the parent's JSON
    with suppress(EOFError, OSError, KeyboardInterrupt):
        while True:
            pipe.send_bytes(_answer(pipe.recv_bytes()))


def _end_with_parent() -> None:
    """A parent that is terminated or killed cannot stop its workers, so each watches for that itself."""
    parent = parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    if sys.platform == "linux":
        die_with_parent(parent.sentinel)
    else:
        threading.Thread(target=watch, daemon=True).start()


def _answer(request: bytes) -> bytes:
    try:
        function, item = pickle.loads(request)
        return pickle.dumps((function(item), None))
    except Exception as error:
        error.add_note("".join(["In a worker process:\n", *traceback.format_tb(error.__traceback__)]))
        return pickle.dumps((None, error))


def _leave(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt
