"""What there is to verify, and running it."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from typing import TypeAlias

from ...results import Evidence, Status, Verdict
from ...terms import InputError
from ...workers.executors import run_all
from .outcome import FAILURES, Assumption, Declared, Outcome, Result, Unread

#: Told how many results are done, how many there are, and the latest one's name.
Listener: TypeAlias = Callable[[int, int, str], None]


@dataclass(frozen=True)
class Task:
    """One result. `work(seed=...)` gives its verdict, takes a `budget` too, and is all that goes to a worker."""

    declared: Declared
    work: Callable[..., Verdict]

    @property
    def identity(self) -> tuple[object, ...]:
        declared = self.declared
        return declared.name, declared.location, declared.expected, declared.claim or declared.bound


@dataclass(frozen=True)
class _Stopped:
    """Why a task gave no verdict."""

    reason: str
    error: Outcome | None = None


@dataclass
class Plan:
    tasks: list[Task] = field(default_factory=list)
    assumed: list[Assumption] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)

    def add(self, other: Plan) -> None:
        """Take in another plan. What is reached twice, as a file and through its folder, counts once."""
        known = {task.identity for task in self.tasks}
        self.tasks += [task for task in other.tasks if task.identity not in known]
        self.assumed += [step for step in other.assumed if step not in self.assumed]
        self.unread += [unread for unread in other.unread if unread not in self.unread]

    def run(
        self,
        *,
        seed: int = 0,
        budget: float | None = None,
        require_proof: bool = False,
        jobs: int = 1,
        executor: Executor | None = None,
        progress: Listener | None = None,
    ) -> list[Result]:
        """Every result, in order. A verdict depends on its task and the seed alone, so the workers change nothing."""
        done = count()

        def tell(index: int | None = None) -> None:
            if progress:
                progress(next(done), len(self.tasks), "" if index is None else self.tasks[index].declared.name)

        tell()
        died = _Stopped("The worker process died each time that it ran this.")
        work = [task.work for task in self.tasks]
        options = {"seed": seed} if budget is None else {"seed": seed, "budget": budget}
        answers = run_all(partial(_attempt, options), work, jobs=jobs, executor=executor, lost=lambda _: died, progress=tell)
        results = [_result(task.declared, answer, require_proof) for task, answer in zip(self.tasks, answers, strict=True)]
        return [result for result in _excused(_settled(results)) if result.remark or not result.declared.quiet]

    def verdicts(self, seed: int = 0, executor: Executor | None = None) -> dict[str, Verdict]:
        """The verdicts by name, for a caller who wants bad input and faults raised."""
        results = self.run(seed=seed, executor=executor)
        for result in results:
            if result.error is not None:
                raise (InputError if result.error == Outcome.BAD_INPUT else RuntimeError)(
                    f"{result.name}: {result.verdict.reason}"
                )
        return {result.name: result.verdict for result in results}


def _attempt(options: Mapping[str, float], work: Callable[..., Verdict]) -> Verdict | _Stopped:
    """An error in one task is that task's result, and the others go on."""
    try:
        return work(**options)
    except InputError as error:
        return _Stopped(str(error), Outcome.BAD_INPUT)
    except SystemExit as error:
        return _Stopped(f"The code under test called sys.exit({error.code!r}).", Outcome.BAD_INPUT)
    except Exception:
        return _Stopped(traceback.format_exc(), Outcome.FAULT)


def _result(declared: Declared, answer: Verdict | _Stopped, require_proof: bool) -> Result:
    if isinstance(answer, Verdict):
        return Result(declared, answer, require_proof)
    evidence = Evidence.RIGOROUS if declared.claim else Evidence.FLOATING
    return Result(declared, Verdict(Status.UNKNOWN, evidence, declared.claim, reason=answer.reason), require_proof, answer.error)


def _excused(results: list[Result]) -> list[Result]:
    """No proof is required of an assumed lemma, nor of the tests of a bound whose theorem is proved."""
    proved = {id(each.declared.bound) for each in results if each.declared.is_theorem and each.verdict.status == Status.PROVED}
    return [
        replace(result, require_proof=False) if result.declared.screens or id(result.declared.bound) in proved else result
        for result in results
    ]


def _settled(results: list[Result]) -> list[Result]:
    """Where a chain is declared to fail somewhere, pin that on the steps that do fail, or else on the least certain one."""
    chains: dict[tuple[str, str], list[int]] = {}
    for index, result in enumerate(results):
        if result.declared.fails_somewhere:
            chains.setdefault((result.declared.group, result.declared.entry), []).append(index)
    for steps in chains.values():
        failing = [index for index in steps if results[index].verdict.status in FAILURES]
        blamed = failing or [min(steps, key=lambda index: results[index].verdict.survived)]
        for index in set(steps).difference(blamed):
            results[index] = replace(results[index], declared=replace(results[index].declared, expected=Status.PROVED))
    return results
