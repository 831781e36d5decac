import importlib
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import pytest

from boundcheck import InputError
from boundcheck.workers.executors import run_all

WORK = """
import os, pathlib

def square(folder, n):
    mark = pathlib.Path(folder, str(n))
    first = not mark.exists()
    mark.write_text("x" if first else mark.read_text() + "x")
    if n == "always dies" or (n == "dies once" and first):
        os._exit(1)
    return n if n == "dies once" else n * n
"""


@pytest.fixture
def square(tmp_path, monkeypatch):
    (tmp_path / "mortal_work.py").write_text(WORK)
    monkeypatch.syspath_prepend(tmp_path)
    yield partial(importlib.import_module("mortal_work").square, tmp_path)
    del sys.modules["mortal_work"]
    assert not multiprocessing.active_children()


def pool():
    return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))


def test_results_keep_their_order_on_any_executor(square):
    expected, seen = [n * n for n in range(9)], []
    assert run_all(square, range(9), jobs=3, progress=seen.append) == expected
    assert sorted(seen) == list(range(9))
    for make in (ThreadPoolExecutor, pool):
        with make() as executor:
            assert run_all(square, range(9), executor=executor) == expected


def test_a_death_costs_one_retry_and_then_one_result(square, tmp_path):
    items = [2, "dies once", 3, "always dies", 4]
    assert run_all(square, items, jobs=2, lost=lambda item: "lost") == [4, "dies once", 9, "lost", 16]
    assert [len((tmp_path / str(item)).read_text()) for item in items] == [1, 2, 1, 2, 1]
    with pytest.raises(RuntimeError, match="always dies"):
        run_all(square, items, jobs=2)


def test_a_users_pool_that_breaks_does_not_end_the_run(square):
    with pool() as executor:
        assert run_all(square, [2, "always dies", 3, 4], executor=executor, lost=lambda item: "lost") == [4, "lost", 9, 16]


def test_a_dask_worker_that_dies(square):
    distributed = pytest.importorskip("distributed")
    import dask

    options = {"n_workers": 1, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None, "silence_logs": 60}
    config = {"distributed.scheduler.allowed-failures": 0}
    with dask.config.set(config), distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        assert run_all(square, [2, "always dies", 3, 4], executor=client, lost=lambda item: "lost") == [4, "lost", 9, 16]


def test_what_cannot_be_sent_runs_here():
    assert run_all(lambda _: os.getpid(), [1, 2], jobs=2) == [os.getpid()] * 2


def test_an_error_in_a_worker_is_raised(square):
    with pytest.raises(TypeError, match="NoneType"):
        run_all(square, [1, None], jobs=2)


@pytest.mark.parametrize("options", [{"jobs": 0}, {"jobs": 1.5}, {"executor": 4}])
def test_bad_options(options):
    with pytest.raises(InputError, match=next(iter(options))):
        run_all(abs, [1], **options)
