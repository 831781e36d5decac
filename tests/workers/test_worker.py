"""The cap, and the life of the worker process. Each process that is signalled here was started here."""

import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import boundcheck
from boundcheck.terms import InputError
from boundcheck.workers.capped import Stopped, call

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, and needs Linux's limits and signals")
#: Prints its worker's id, and then gives it a power that takes minutes and that no signal handler can interrupt.
BUSY = """
from boundcheck.workers.capped import call
print(call("os:getpid"), flush=True)
try:
    call("builtins:pow", 3, 10**9, budget=300)
except KeyboardInterrupt:
    print(call("math:factorial", 4), flush=True)
"""


def status(pid):
    """The process's state and its CPU time in ticks, as Linux gives them."""
    try:
        with open(f"/proc/{pid}/stat") as file:
            fields = file.read().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError):
        return "Z", 0
    return fields[0], int(fields[11])


def soon(condition):
    deadline = time.monotonic() + 20
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return condition()


def ends(pid):
    return soon(lambda: status(pid)[0] == "Z")


def test_the_worker_is_kept_and_hands_back_exceptions():
    first = call("os:getpid")
    with pytest.raises(ValueError, match="negative"):
        call("math:factorial", -1)
    assert call(os.getpid) == first != os.getpid()


def test_what_a_call_prints_does_not_reach_the_answers():
    assert call("builtins:print", "noise", flush=True) is None


def test_the_cap_holds_inside_a_huge_power():
    with pytest.raises(Stopped, match="time"):
        call("builtins:pow", 3, 10**9, budget=0.05)
    assert call("math:factorial", 3) == 6


@linux_only
def test_memory_is_capped():
    with pytest.raises(Stopped, match="memory"):
        call("builtins:bytearray", 2**30)


def test_a_worker_that_dies_is_replaced():
    with pytest.raises(Stopped, match="killed"):
        call("os:_exit", 1)
    os.kill(idle := call("os:getpid"), signal.SIGTERM)
    assert sys.platform != "linux" or ends(idle)
    assert call("os:getpid") != idle


def test_threads_get_their_own_answers():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda n: call("operator:neg", n), range(60))) == [-n for n in range(60)]


@pytest.mark.parametrize("budget", [0, -1, float("nan"), "5", None, True])
def test_a_bad_budget_is_refused(budget):
    with pytest.raises(InputError, match="budget"):
        call("os:getpid", budget=budget)


@linux_only
@pytest.mark.parametrize("blow", [signal.SIGINT, getattr(signal, "SIGKILL", None)], ids=["ctrl-c", "killed"])
def test_no_busy_worker_is_left_behind(blow):
    listening = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with subprocess.Popen([sys.executable, "-c", listening + BUSY], stdout=subprocess.PIPE, text=True) as parent:
        worker = int(parent.stdout.readline())
        before = status(worker)[1]
        assert soon(lambda: status(worker)[1] > before + 10)
        parent.send_signal(blow)
        assert parent.stdout.read() == ("24\n" if blow == signal.SIGINT else "")
    assert ends(worker)


def test_the_worker_runs_the_callers_copy_of_the_package(tmp_path):
    copy = shutil.copytree(os.path.dirname(boundcheck.__file__), tmp_path / "boundcheck")
    program = "from boundcheck.workers.capped import call; print(call('boundcheck:__file__.lower'))"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=tmp_path, timeout=120)
    assert done.stdout.strip() == str(copy / "__init__.py").lower()


@linux_only
def test_a_script_with_no_main_guard_may_fork_and_use_a_pool(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing\n"
        "from boundcheck.workers.capped import call\n"
        "mine = call('os:getpid')\n"
        "with multiprocessing.get_context('fork').Pool(1) as pool:\n"
        "    theirs = pool.apply(call, ['os:getpid'])\n"
        "print(mine != theirs, mine == call('os:getpid'))\n"
    )
    done = subprocess.run([sys.executable, str(script)], capture_output=True, text=True, cwd=tmp_path, timeout=120)
    assert (done.stdout, done.stderr) == ("True True\n", "")


@linux_only
@pytest.mark.parametrize("closed", ["<&-", ">&-", "<&- >&- 2>&-"])
def test_closed_streams_and_a_noisy_start_do_not_disturb_the_workers(tmp_path, closed):
    (tmp_path / "sitecustomize.py").write_text("print('welcome', flush=True); print('to the cluster')")
    (tmp_path / "script.py").write_text(
        "from boundcheck.workers.capped import call\n"
        "from boundcheck.workers.executors import run_all\n"
        "if __name__ == '__main__':\n"
        "    open('answer', 'w').write(str([call('math:factorial', 4), *run_all(abs, [-1, -2], jobs=2)]))\n"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    subprocess.run(["sh", "-c", f'"$0" script.py {closed}', sys.executable], cwd=tmp_path, env=environment, timeout=120)
    assert (tmp_path / "answer").read_text() == "[24, 1, 2]"


@linux_only
@pytest.mark.parametrize("blow", ["SIGTERM", "SIGKILL"])
def test_a_pools_busy_workers_end_with_their_parent(tmp_path, blow):
    (tmp_path / "script.py").write_text(
        "import os\n"
        "from boundcheck.workers.executors import run_all\n"
        "def work(_):\n"
        "    os.write(1, b'%d\\n' % os.getpid())\n"
        "    return 3 ** 10**9\n"
        "if __name__ == '__main__':\n"
        "    run_all(work, [1, 2], jobs=2)\n"
    )
    with subprocess.Popen([sys.executable, "script.py"], cwd=tmp_path, stdout=subprocess.PIPE) as parent:
        workers = [int(parent.stdout.readline()) for _ in range(2)]
        parent.send_signal(getattr(signal, blow))
    left = [worker for worker in workers if not ends(worker)]
    for worker in left:
        os.kill(worker, signal.SIGKILL)
    assert not left
