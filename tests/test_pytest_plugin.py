import subprocess
import sys

import pytest

LEMMAS = """
import boundcheck as bc
from hypothesis import strategies as st

bc.Lemma("kept_by_no_variable", "2*x*y <= x^2 + y^2")
steps = [bc.Lemma("cube", "x^3 >= x", where="{cube}")]
draft = bc.Lemma("draft", "x^2 >= x", where="{draft}", expect="refuted")
cited = bc.Lemma("cited", "It is well known.", expect="assumed")
used = bc.bound("operators.regret_kernel")
heads = bc.Bound("heads", "1/(2*n)", where="n integer, n >= 1")

@heads.test(n=st.integers(1, 9))
def fair(n):
    return 0.5**n, {{"n": n}}

def test_plain():
    assert bc.check("1 < 2")
"""


@pytest.fixture
def run(pytester, monkeypatch):
    # pytester forgets the modules that its run imported, and extension modules cannot be imported twice.
    monkeypatch.setattr("_pytest.pytester.SysModulesSnapshot.restore", lambda self: sys.modules.pop("test_mine", None))

    def run(*options, text=None, cube="x >= 1", draft="x >= 0"):
        pytester.makepyfile(test_mine=text or LEMMAS.format(cube=cube, draft=draft))
        return pytester.runpytest("-p", "no:cacheprovider", *options)

    return run


def test_each_result_is_an_item_and_an_erratum_is_an_expected_failure(run):
    result = run("-v", "-rx")
    result.assert_outcomes(passed=4, xfailed=1)
    result.stdout.fnmatch_lines(["*::kept_by_no_variable PASSED*", "*::heads/fair PASSED*", "XFAIL*draft*x = 1/2*"])


def test_a_broken_lemma_fails_with_its_witness(run):
    result = run(cube="x >= 0")
    result.assert_outcomes(passed=3, xfailed=1, failed=1)
    result.stdout.fnmatch_lines(["cube: Expected proved, but it is refuted.", "*At x = 1/2*", "test_mine.py:5"])


def test_an_erratum_that_stops_failing_fails(run):
    result = run(draft="x >= 1")
    result.assert_outcomes(passed=4, failed=1)
    result.stdout.fnmatch_lines(["draft: Declared refuted, but it no longer fails."])


def test_a_proof_can_be_required_and_items_selected(run):
    run("--boundcheck-require", "proved", "-m", "boundcheck").assert_outcomes(passed=2, xfailed=1, failed=1, deselected=1)
    run("test_mine.py::cube").assert_outcomes(passed=1)


def test_a_file_with_only_a_chain(run):
    text = 'import boundcheck as bc\nbc.Lemma("c", ["x <= x + 1", "<= x"], expect="refuted")'
    run(text=text).assert_outcomes(passed=2, xfailed=1)


def test_other_projects_pay_for_nothing(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_modules():\n"
        "    ours = {name for name in sys.modules if name.startswith('boundcheck')}\n"
        "    assert ours == {'boundcheck', 'boundcheck.pytest_plugin'} and 'sympy' not in sys.modules\n"
    )
    run = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def test_last_failed_imports_no_file_that_pytest_passes_over(pytester):
    pytester.makepyfile(
        test_a="import boundcheck as bc\nslip = bc.Lemma('slip', '2 <= 1')",
        test_b="import pytest\npytest.importorskip('no_such_library')\ndef test_b(): pass",
        test_c="def test_c(): assert False",
    )
    pytester.runpytest_subprocess().assert_outcomes(failed=2, skipped=1)
    pytester.runpytest_subprocess("--lf").assert_outcomes(failed=2)
