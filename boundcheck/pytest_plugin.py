"""Collects the `Lemma` and `Bound` objects of test files: one item a result, and errata as strict expected failures.

pytest loads this in every project of the environment, so it imports nothing more until a test file has made an entry.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from pathlib import Path

    from .entries.runs.outcome import Result
    from .entries.runs.task_list import Plan, Task


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("boundcheck")
    group.addoption("--boundcheck-seed", type=int, default=0, metavar="S", help="The seed for lemmas and bounds (default: 0).")
    group.addoption("--boundcheck-require", choices=["proved"], help="Fail the lemmas and bounds that are only tested.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "boundcheck: a result of a Lemma or a Bound")


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector: pytest.Collector) -> Any:
    report = yield
    in_use = "boundcheck.entries.lemma" in sys.modules or "boundcheck.entries.bound" in sys.modules
    if in_use and report.passed and type(collector) is pytest.Module and _is_collected(collector):
        report.result[:0] = _items(collector)
    return report


def _is_collected(module: pytest.Module) -> bool:
    """Under --lf pytest passes over a file without importing it. Asking for `.obj` would import it."""
    imported = getattr(module, "_obj", None)
    return imported is not None and getattr(imported, "__test__", True)


def _items(module: pytest.Module) -> list[ResultItem]:
    from .entries.lemma import Lemma, plan_lemma
    from .entries.runs.portable import Portable
    from .entries.runs.task_list import Plan
    from .entries.runs.tasks import plan_bound
    from .targets.naming import is_catalogued
    from .targets.scripts import entries_in

    items = []
    for entry in entries_in(vars(module.obj).values()):
        if is_catalogued(entry):
            continue
        plan = plan_lemma(entry) if isinstance(entry, Lemma) else plan_bound(Portable(entry))
        whole = _Run(plan)
        for task in plan.tasks:
            # Which step of a chain is its erratum may only be known once all have run.
            run = whole if task.declared.fails_somewhere else _Run(Plan([task]))
            items.append(ResultItem.from_parent(module, name=task.declared.name, task=task, run=run))
    return items


class _Run:
    """A plan that runs when its first result is asked for."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.results: dict[str, Result] = {}

    def result(self, name: str, config: pytest.Config) -> Result:
        if not self.results:
            seed, require = config.getoption("boundcheck_seed"), config.getoption("boundcheck_require")
            self.results = {result.name: result for result in self.plan.run(seed=seed, require_proof=require == "proved")}
        return self.results[name]


class Erratum(Exception):
    """A declared failure that still fails."""


class ResultItem(pytest.Item):
    def __init__(self, *, task: Task, run: _Run, **node: Any) -> None:
        super().__init__(**node)
        self.declared, self.run = task.declared, run
        self.add_marker("boundcheck")
        if self.declared.bound is not None and self.name == self.declared.bound.name:
            self.add_marker(pytest.mark.skip(reason=f"{self.name} has no property. Add one with @bound.test(...)."))

    def runtest(self) -> None:
        from .report.safe_text import printable

        result = self.run.result(self.name, self.config)
        self.user_properties += [("status", str(result.verdict.status)), ("evidence", str(result.verdict.evidence))]
        if result.is_erratum:
            witness = " ".join(line.strip() for line in str(result.verdict).split("\n")[1:])
            self.add_marker(
                pytest.mark.xfail(strict=True, raises=Erratum, reason=f"declared {result.declared.expected}. {witness}")
            )
            raise Erratum(str(result.verdict))
        if result.remark:
            place = f"\n{self.declared.location}" if self.declared.location else ""
            pytest.fail(printable(f"{self.name}: {result.remark}\n{result.verdict}{place}"), pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if isinstance(excinfo.value, Erratum) else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        file, _, line = self.declared.location.rpartition(":")
        return self.path, int(line) - 1 if file.endswith(self.path.name) else 0, self.name
