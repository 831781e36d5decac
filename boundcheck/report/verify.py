"""`verify`: find everything that was named, run it, and report."""

from __future__ import annotations

from concurrent.futures import Executor
from typing import Any

from ..entries.runs.outcome import Assumption, Result
from ..entries.runs.task_list import Listener, Plan
from ..results.rendering import lemma_text
from ..targets.naming import plan_targets
from ..terms import InputError
from ..workers.capped import checked_budget
from .report import Report


def verify(
    *targets: Any,
    seed: int = 0,
    budget: float | None = None,
    require: str | None = None,
    unmarked: bool = False,
    executor: Executor | None = None,
) -> Report:
    """Check bounds and lemmas against what is declared of them, as `boundcheck verify` does.

    A target is a `Bound`, a `Lemma`, a name from the catalogue, a paper's name, a .py or .tex file, or a folder. With
    none, it is the whole catalogue. `require="proved"` does not accept `tested`. `unmarked` also tries the displays of a
    .tex file that have no comment. `budget` is the seconds for each claim, in place of those that it declares.
    The verdicts are the same on any `concurrent.futures` executor.

    >>> from boundcheck import Lemma
    >>> report = verify(Lemma("draft", "sqrt(x) <= x", where="x >= 0", expect="refuted"))
    >>> bool(report), report["draft"].status
    (True, 'refuted')
    """
    if require not in (None, "proved"):
        raise InputError(f'require is "proved" or None, not {require!r:.40}.')
    if isinstance(seed, bool) or not hasattr(seed, "__index__"):
        raise InputError(f"seed is an integer, not {seed!r:.40}.")
    budget = None if budget is None else checked_budget(budget)
    return run_plan(
        plan_for(targets, unmarked), seed=int(seed), budget=budget, require_proof=require == "proved", executor=executor
    )


def plan_for(targets: tuple[Any, ...], unmarked: bool = False) -> Plan:
    from ..papers import catalogue

    plan = plan_targets(targets or catalogue().values(), unmarked=unmarked)
    if not (plan.tasks or plan.unread):
        raise InputError(
            f"nothing to verify in {', '.join(map(str, targets))}{': its steps are all assumed' if plan.assumed else ''}.\n"
            "  In a .py file, make Lemma or Bound objects at the top level.\n"
            "  In a .tex file, put the comment `% boundcheck: where CONDITIONS` before a display, or pass --all."
        )
    return plan


def run_plan(
    plan: Plan,
    *,
    seed: int = 0,
    budget: float | None = None,
    require_proof: bool = False,
    jobs: int = 1,
    executor: Executor | None = None,
    progress: Listener | None = None,
) -> Report:
    results = plan.run(seed=seed, budget=budget, require_proof=require_proof, jobs=jobs, executor=executor, progress=progress)
    rested_on = [
        Assumption(result.name, statement, result.declared.source)
        for result in results
        for statement in result.verdict.details.get("assumed", ())
    ]
    listed = {step.name for step in plan.assumed}
    cited = {step.name: step for result in results for step in _cited_by(result) if step.name not in listed}
    return Report(tuple(results), (*plan.assumed, *cited.values(), *rested_on), tuple(plan.unread), seed)


def _cited_by(result: Result) -> list[Assumption]:
    """The assumed lemmas of its certificate, which may come from a file that this run has not read."""
    lemmas = (result.verdict.certificate or {}).get("lemmas", ()) if result.verdict.assumes else ()
    return [Assumption(each["name"], lemma_text(each), f"beneath {result.name}") for each in lemmas if each.get("assumed")]
