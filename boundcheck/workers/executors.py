"""Running many pieces of work, here, in processes or on any executor, with the same results in the same order."""

from __future__ import annotations

import multiprocessing
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor, as_completed
from contextlib import closing, suppress
from typing import Any, TypeVar

from ..terms import InputError
from .pool import DIED, in_processes

Item = TypeVar("Item")
Result = TypeVar("Result")


def run_all(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    *,
    jobs: int = 1,
    executor: Executor | None = None,
    lost: Callable[[Item], Result] | None = None,
    retry_here: bool = False,
    progress: Callable[[int], object] | None = None,
    finished: Callable[[int, Result], object] | None = None,
) -> list[Result]:
    """`[function(item) for item in items]`, in `jobs` processes or on `executor`.

    An item that cannot be sent to another process, such as one that holds a lambda, runs in this one. An item whose worker
    dies is tried once more, and after that its result is `lost(item)`. With `retry_here`, whatever `executor` does not
    finish runs in this process instead. `progress` gets the index of each finished item, and `finished` its result too.

    >>> run_all(abs, [-2, 3])
    [2, 3]
    """
    if isinstance(jobs, bool) or not isinstance(jobs, int) or jobs < 1:
        raise InputError(f"jobs is the number of processes, 1 or more; got {jobs!r}")
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"executor must be a concurrent.futures executor, such as ProcessPoolExecutor(2); got {executor!r}")
    if executor is not None and hasattr(executor, "get_executor"):  # a Dask client
        executor = executor.get_executor(pure=False)
    work = list(items)
    results: dict[int, Result] = {}
    with closing(_outcomes(function, work, jobs, executor, retry_here)) as outcomes:  # type: ignore[type-var]
        for index, result in outcomes:
            if result is DIED and lost is None:
                raise RuntimeError(f"the worker died each time that it ran {work[index]!r}")
            results[index] = lost(work[index]) if result is DIED and lost else result
            if finished:
                finished(index, results[index])
            if progress:
                progress(index)
    return [results[index] for index in range(len(work))]


def _outcomes(
    function: Callable[[Any], Any], work: list[Any], jobs: int, executor: Executor | None, retry_here: bool
) -> Iterator[tuple[int, Any]]:
    sent: dict[int, Any] = {}
    if executor is not None or (jobs > 1 and len(work) > 1):
        shares_memory = isinstance(executor, ThreadPoolExecutor)
        sent = {index: item for index, item in enumerate(work) if shares_memory or pickles((function, item))}
        if executor is None:
            yield from in_processes(function, sent, jobs, multiprocessing.get_context("spawn"), attempts=2)
        elif retry_here:
            yield from _on_executor_or_here(function, sent, executor)
        else:
            yield from _on_executor(function, sent, executor)
    for index, item in enumerate(work):
        if index not in sent:
            yield index, function(item)


def _finishing(
    function: Callable[[Any], Any], work: dict[int, Any], executor: Executor
) -> Generator[tuple[int, Future[Any]], None, None]:
    """The futures of what the executor took, as they finish. Leaving cancels the rest."""
    futures: dict[Future[Any], int] = {}
    try:
        with suppress(BrokenExecutor):
            for index, item in work.items():
                futures[executor.submit(function, item)] = index
        for future in as_completed(futures):
            yield futures[future], future
    finally:
        for future in futures:
            future.cancel()


def _on_executor_or_here(function: Callable[[Any], Any], work: dict[int, Any], executor: Executor) -> Iterator[tuple[int, Any]]:
    stranded = dict(work)
    # An executor that was shut down raises RuntimeError.
    with suppress(RuntimeError), closing(_finishing(function, work, executor)) as finished:
        for index, future in finished:
            if future.exception() is None:
                del stranded[index]
                yield index, future.result()
    for index, item in stranded.items():
        yield index, function(item)


def _on_executor(function: Callable[[Any], Any], work: dict[int, Any], executor: Executor) -> Iterator[tuple[int, Any]]:
    stranded, suspects = dict(work), []
    with closing(_finishing(function, work, executor)) as finished:
        for index, future in finished:
            error = future.exception()
            if isinstance(error, BrokenExecutor):
                continue
            del stranded[index]
            if type(error).__name__ == "KilledWorker":
                suspects.append(index)
            else:
                yield index, future.result()
    # Dask has made its own retries, but it blames every item that the dead worker held. Alone, the innocent ones finish.
    for index in suspects:
        yield from _on_executor(function, {index: work[index]}, executor) if len(suspects) > 1 else [(index, DIED)]
    # One death breaks a whole process pool and does not say whose it was, so the rest runs where a death has one owner.
    # The platform's own start method asks nothing of the script that its pool did not.
    width = getattr(executor, "_max_workers", 1)
    yield from in_processes(function, stranded, width, multiprocessing.get_context(), attempts=1)


def pickles(value: object) -> bool:
    try:
        pickle.dumps(value)
    except (pickle.PicklingError, AttributeError, TypeError):
        return False
    return True
