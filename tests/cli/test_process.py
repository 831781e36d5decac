"""What only a whole process shows: signals, pipes, terminals and what gets imported."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="signals and pseudo-terminals")


def imported(start, *words):
    process = start(*words, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}, text=True)
    names = {line.rpartition("|")[2].strip() for line in process.communicate()[1].split("\n")}
    assert process.returncode == 0 and "click" in names
    return names


def test_help_and_check_load_nothing_heavy(start):
    heavy = {"sympy", "numpy", "scipy", "hypothesis", "rich", "matplotlib"}
    assert not imported(start, "--help") & {*heavy, "flint", "z3", "lark"}
    assert not imported(start, "check", "x^2 >= 0", "--certificate", "proof.json") & heavy
    assert not imported(start, "replay", "proof.json") & {*heavy, "lark", "boundcheck.search"}


@pytest.mark.parametrize(("words", "code"), [(("check", "1 < 2"), 0), (("check", "2 < 1", "--json"), 1), (("eval", "--help"), 0)])
def test_a_closed_pipe_changes_no_exit_code(start, words, code):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(*words, stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", code)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_exits_130_and_leaves_no_process(start, write, jobs):
    slow = """
        import os, pathlib, time
        slow = bc.Bound("slow", "n", where="n > 0")
        other = bc.Lemma("other", "1 < 2")

        @slow.test(extremal=[{"n": 1}])
        def waits(n):
            pathlib.Path(f"{os.getpid()}.pid").touch()
            time.sleep(600)
    """
    process = start(
        "verify", write("slow.py", slow), "--jobs", jobs, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    )
    while not list(Path().glob("*.pid")):
        assert process.poll() is None
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)
    assert (process.communicate(timeout=60)[1], process.returncode) == (b"interrupted\n", 130)
    with pytest.raises(ProcessLookupError):
        os.kill(int(next(Path().glob("*.pid")).stem), 0)


def test_an_ascii_terminal(start, write):
    process = start(
        "verify", write("mine.py", 'bc.Lemma("Hölder \\x1b[2J", "1 ≤ 2")'), env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert rb"H\xf6lder \x1b[2J" in process.communicate()[0] and process.returncode == 0


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_progress_and_colour_unless_it_declines(start, write, no_color):
    ours, theirs = os.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    process = start("verify", write("mine.py", 'bc.Lemma("easy", "1 < 2")'), stdout=theirs, stderr=theirs, env=environment)
    shown = b""
    while b"All as declared" not in shown:
        assert process.poll() in (None, 0)
        shown += os.read(ours, 4096)
    assert b"1/1 easy" in shown and (b"\x1b[" in shown) == (not no_color)
    process.wait()
    os.close(ours)
    os.close(theirs)


def test_version_names_the_trusted_libraries(cli):
    import flint

    out = cli("--version").out
    assert f"python-flint {flint.__version__}" in out and "z3-solver" in out


def test_completion(cli, monkeypatch, capsys):
    assert "_BOUNDCHECK_COMPLETE=zsh_complete" in cli("completion", "zsh").out
    for name, value in (
        ("_BOUNDCHECK_COMPLETE", "bash_complete"),
        ("COMP_WORDS", "boundcheck show operators.ra"),
        ("COMP_CWORD", "2"),
    ):
        monkeypatch.setenv(name, value)
    with pytest.raises(SystemExit):
        cli()
    assert capsys.readouterr().out.split() == ["plain,operators.rademacher_upper", "plain,operators.rank_one_sum"]


@pytest.mark.parametrize("hide", ["", "sys.modules['IPython'] = None"])
def test_the_repl_with_and_without_ipython(tmp_path, hide):
    session = "print('value', operators.regret_kernel.at(c=1, T=49), check(x**2 >= x).status)\ncheck('x <= (')\n"
    program = f"import sys\n{hide}\nfrom boundcheck.cli import main\nmain(['repl'])"
    environment = os.environ | {"IPYTHONDIR": str(tmp_path)}
    run = subprocess.run([sys.executable, "-c", program], input=session, capture_output=True, text=True, env=environment)
    assert run.returncode == 0 and "value 42 refuted" in run.stdout and ("In [" in run.stdout) == (not hide)
    assert "error:" in run.stderr and "Traceback" not in run.stdout + run.stderr
