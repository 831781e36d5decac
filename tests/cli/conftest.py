import json
import subprocess
import sys
import textwrap
from dataclasses import dataclass

import pytest

from boundcheck.cli.app import run


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=lambda word: pytest.fail(f"{word} is not JSON"))

    @property
    def results(self):
        return {result["name"]: result for result in self.json["results"]}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("COLUMNS", "120")


@pytest.fixture
def cli(capsys):
    """Run a command in this process."""
    return lambda *words: Run(run(words), *capsys.readouterr())


@pytest.fixture
def start():
    """Start a command as a process of its own."""
    started = []

    def start(*words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen([sys.executable, "-m", "boundcheck", *words], **pipes | options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        header = "import boundcheck as bc\n" if name.endswith(".py") else ""
        path.write_text(header + textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return name

    return write
