"""A lemma: a claim or a chain of steps, with the outcome that its author declares."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from types import FrameType
from typing import TYPE_CHECKING, Any

from ..results import Status, Verdict
from ..terms import Claim, InputError
from .runs.locations import shown_path
from .runs.outcome import FAILURES, Assumption, Declared
from .runs.task_list import Plan, Task

if TYPE_CHECKING:
    from ..reading.derivation import Derivation

OUTCOMES = ("proved", "tested", "refuted", "undefined", "vacuous")
ASSUMED, CONCLUSION = "assumed", "conclusion"
#: A module's list of the lemmas made at its top level. Without it, one that no variable keeps would never be checked.
MADE_HERE = "__boundcheck_lemmas__"
_SEVERAL_ROWS = re.compile(r"\\\\|\n\s*&?\s*([<>=≤≥]|\\[lg]e)")


class Lemma:
    """A named claim that `boundcheck verify` and pytest hold to its declared outcome.

    `claim` is text, LaTeX or SymPy; or a chain, as a list of steps or one align text. `expect` is "proved" (which `tested`
    also meets, unless a proof is required), or how the claim is known to fail: "refuted", "undefined" or "vacuous". An
    erratum that stops failing is an error too. Its `repair` is the corrected claim, or a Lemma with other conditions.

    >>> draft = Lemma("draft", "sqrt(x) <= x", where="x >= 0", expect="refuted", repair="sqrt(x) <= x + 1/4")
    >>> {name: verdict.survived for name, verdict in draft.verify().items()}
    {'draft': False, 'draft/repaired': True}

    A chain has a result for each step, counted from 1, and one for its conclusion. Each can be declared on its own:

    >>> slip = Lemma("slip", ["2*x*y <= x^2 + y^2", "<= x^2", "<= 2*x^2 + y^2"], expect={2: "refuted"})
    >>> [name for name, verdict in slip.verify().items() if not verdict.survived]
    ['slip/2']

    With `expect="assumed"` the claim is a sentence: a cited theorem, or an argument that is not scalar. It is listed, and
    not checked. `supports` names the bounds whose derivation this is a step of, for `boundcheck show`. `note` is printed
    with an erratum. The other options are those of `check`; `budget` is for each step.
    """

    def __init__(
        self,
        name: str,
        claim: Any,
        where: Any = "",
        *,
        expect: str | Mapping[Any, str] = "proved",
        source: str = "",
        note: str = "",
        repair: Any = None,
        supports: Any = (),
        constant_depends_on: str | Iterable[str] = (),
        ignore_logs: bool = False,
        budget: float = 10,
    ) -> None:
        from ..workers.capped import checked_budget

        if not isinstance(name, str) or not name.strip():
            raise InputError(f'a lemma needs a name first, as in Lemma("tangent", "log(x) <= x - 1", "x > 0"), not {name!r:.60}.')
        self.name, self.expect, self.source, self.note = name, expect, str(source), str(note)
        self.supports = tuple(getattr(bound, "name", bound) for bound in _several(supports))
        #: A single claim as it was read; a chain's steps; or the sentence that is assumed. Only one of the three is set.
        self.claim: Claim | None = None
        self.derivation: Derivation | None = None
        self.assumption = ""
        try:
            self.options = {
                "budget": checked_budget(budget),
                "constant_depends_on": _several(constant_depends_on),
                "ignore_logs": ignore_logs,
            }
            self._read(claim, where)
            self._expected = self._declared_outcomes()
            self.repair = self._repair(repair, where)
        except InputError as error:
            raise InputError(f"lemma {name!r}: {error}") from None
        self._record(sys._getframe(1))

    def _read(self, claim: Any, where: Any) -> None:
        from ..reading import read
        from ..reading.derivation import read_derivation

        if self.expect == ASSUMED:
            self.assumption = _sentence(claim, where)
        elif isinstance(claim, list | tuple) or (isinstance(claim, str) and _SEVERAL_ROWS.search(claim)):
            self.derivation = read_derivation(claim, where)
        else:
            self.claim = read(claim, where)

    @property
    def claims(self) -> dict[int | str, Claim]:
        """What is checked: a single claim under 1, or a chain's steps under their numbers and then its "conclusion"."""
        if self.derivation is None:
            return {} if self.claim is None else {1: self.claim}
        steps: dict[int | str, Claim] = {number: step.claim for number, step in enumerate(self.derivation.steps, 1)}
        return steps | {CONCLUSION: self.derivation.conclusion} if len(steps) > 1 else steps

    def expected(self, step: int | str) -> Status:
        return self._expected.get(step, Status.PROVED)

    def _declared_outcomes(self) -> dict[int | str, Status]:
        steps = list(self.claims)
        if self.assumption:
            return {}
        declared = self.expect if isinstance(self.expect, Mapping) else dict.fromkeys(steps, self.expect)
        for step, outcome in declared.items():
            if step not in steps:
                raise InputError(f"expect names the step {step!r}, but the steps are {', '.join(map(repr, steps))}.")
            if outcome not in OUTCOMES:
                raise InputError(
                    f"expect is one of {', '.join(OUTCOMES)} or {ASSUMED}, not {outcome!r:.40}. "
                    'For one step of a chain, write expect={2: "refuted"}.'
                )
        return {step: Status(outcome) for step, outcome in declared.items()}

    def _repair(self, repair: Any, where: Any) -> Lemma | None:
        if repair is None:
            return None
        if set(self._expected.values()) <= {Status.PROVED, Status.TESTED}:
            raise InputError('it has a repair, but nothing in it is declared to fail. Add expect="refuted".')
        if isinstance(repair, Lemma):
            return repair
        options: dict[str, Any] = self.options
        return Lemma(f"{self.name}/repaired", repair, where, source=self.source, **options)

    def _record(self, caller: FrameType) -> None:
        """Note where it was made: at the line of a module's top level that led here, or else at the call itself."""
        frame: FrameType | None = caller
        while frame is not None and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        # Far up the stack of any call is the top level of the running program, which did not ask for a lemma.
        if frame is not None and (frame is caller or frame.f_globals.get("__name__") != "__main__"):
            frame.f_globals.setdefault(MADE_HERE, []).append(self)
            caller = frame
        self.file, self.line = caller.f_code.co_filename, caller.f_lineno

    def verify(self, seed: int = 0, *, executor: Executor | None = None) -> dict[str, Verdict]:
        """Each result's verdict, the repair's included."""
        return plan_lemma(self).verdicts(seed, executor)

    def __repr__(self) -> str:
        from ..results.rendering import printable

        lines = [
            f"{self.name}   ({'; '.join(filter(None, (self.source, ASSUMED if self.assumption else f'expected {self.expect}')))})"
        ]
        lines += (
            [self.assumption] if self.assumption else [str(claim) for step, claim in self.claims.items() if step != CONCLUSION]
        )
        return "\n  ".join(map(printable, lines))


def plan_lemma(lemma: Lemma, group: str = "", repairs: str = "") -> Plan:
    """`repairs` names the lemma that this one repairs, after which its results are then named."""
    entry = f"{repairs}/repaired" if repairs else lemma.name
    location = f"{shown_path(lemma.file)}:{lemma.line}"
    plan = Plan(assumed=[Assumption(entry, lemma.assumption, lemma.source, location)] if lemma.assumption else [])
    is_chain = len(lemma.claims) > 1
    for step, claim in lemma.claims.items():
        declared = Declared(
            name=f"{entry}/{step}" if is_chain else entry,
            expected=lemma.expected(step),
            group=group,
            source=lemma.source,
            location=location,
            note=lemma.note,
            entry=entry,
            repairs=repairs,
            claim=claim,
            fails_somewhere=is_chain and lemma.expect in FAILURES,
        )
        plan.tasks.append(Task(declared, partial(_checker(lemma, step), **lemma.options)))
    if lemma.repair is not None:
        plan.add(plan_lemma(lemma.repair, group, repairs=entry))
    return plan


def _checker(lemma: Lemma, step: int | str) -> Callable[..., Verdict]:
    from ..checking.chaining import check_conclusion, check_step
    from ..checking.check import check

    if lemma.derivation is None:
        return partial(check, lemma.claim)
    return (
        partial(check_conclusion, lemma.derivation)
        if step == CONCLUSION
        else partial(check_step, lemma.derivation, int(step) - 1)
    )


def _several(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)


def _sentence(text: Any, where: Any) -> str:
    from ..reading import read

    if isinstance(text, str) and text.strip():
        try:
            read(text, where)
        except InputError:
            return " ".join(text.split())
    raise InputError(
        'a scalar step is checked, never assumed. Leave out expect="assumed", or say in words what is taken on trust.'
    )
