"""A lemma: a claim or a chain of steps, with the outcome that its author declares."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import TYPE_CHECKING, Any

from ..checking.using import Source, Use, declaring, listed, quantities_in, resolved, use
from ..results import Status, Verdict
from ..results.rendering import lemma_text, printable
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

    `uses` lists what the proof may take instances of: Lemmas, Bounds, and names in this file or in the catalogue.

    With `expect="assumed"` the claim is a cited theorem, or what a quantity means. A function of no class in it is one fixed
    quantity, and `model` gives formulas for the quantities under which it is true. It may hold only for some values of the names
    in `exists`. It may also be a sentence, which is only
    listed and cannot be used.

    >>> cited = Lemma("cited", "regret(T) <= 2*sqrt(T)", "regret function, T >= 1", expect="assumed", model={"regret(T)": 0})
    >>> Lemma("mean", "regret(4*n)/n <= 4", "n >= 1", uses=[cited]).verify()["mean"].standing
    'proved, given cited'

    `supports` names the bounds whose derivation this is a step of, for `boundcheck show`. `note` is printed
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
        uses: Any = (),
        model: Mapping[str, Any] | None = None,
        exists: str | Iterable[str] = (),
    ) -> None:
        from ..workers.capped import checked_budget

        if not isinstance(name, str) or not name.strip():
            raise InputError(f'a lemma needs a name first, as in Lemma("tangent", "log(x) <= x - 1", "x > 0"), not {name!r:.60}.')
        self.name, self.expect, self.source, self.note = name, expect, str(source), str(note)
        self.supports = tuple(getattr(bound, "name", bound) for bound in _several(supports))
        #: A single claim as it was read; a chain's steps; or the sentence that is assumed.
        self.claim: Claim | None = None
        self.derivation: Derivation | None = None
        self.assumption = ""
        self.uses = listed(uses)
        self._neighbours: list[Lemma] = []
        self._source: Source | None = None
        self._made_from = self.uses
        self._is_resolving, self._unread = False, ""
        try:
            self.options: dict[str, Any] = {
                "budget": checked_budget(budget),
                "constant_depends_on": _several(constant_depends_on),
                "ignore_logs": ignore_logs,
            }
            self.model = _pairs(model)
            self.exists = frozenset(name for text in _several(exists) for name in str(text).replace(",", " ").split())
            where = declaring(self._quantities_at_hand(sys._getframe(1)), claim, where)
            self._read(claim, where)
            self._expected = self._declared_outcomes()
            self.repair = self._repair(repair, where)
        except InputError as error:
            raise InputError(f"lemma {name!r}: {error}") from None
        self._record(sys._getframe(1))

    def _read(self, claim: Any, where: Any) -> None:
        from ..reading import read
        from ..reading.derivation import read_derivation

        if (self.model or self.exists) and self.expect != ASSUMED:
            raise InputError('`model` or `exists` belongs to an assumed lemma. Add expect="assumed", or leave it out.')
        if self.exists and not self.model:
            raise InputError('with `exists` it needs a model, which gives its quantities and shows an example: model={"n": 1}.')
        if self.expect == ASSUMED:
            self._read_assumed(claim, where)
        elif isinstance(claim, list | tuple) or (isinstance(claim, str) and _SEVERAL_ROWS.search(claim)):
            self.derivation = read_derivation(claim, where)
        else:
            self.claim = read(claim, where)

    def _read_assumed(self, claim: Any, where: Any) -> None:
        """Text that is no claim is a sentence, unless conditions or a model show that a claim was meant."""
        from ..checking.assuming import check_existence, read_model
        from ..reading import read

        if self.uses:
            raise InputError("an assumed lemma has no proof, and so uses nothing. Leave `uses` out.")
        try:
            self.claim = read(claim, declaring(read_model(self.model), claim, where))
            self.assumption = lemma_text({**self.claim.to_dict(), "assumed": True, "exists": sorted(self.exists)})
        except InputError as error:
            if self.model or not isinstance(claim, str) or not claim.strip():
                raise
            self.assumption, self._unread = " ".join(claim.split()), str(error)
        if self.claim and self.exists:
            check_existence(self.claim, self.exists)

    def _quantities_at_hand(self, caller: FrameType) -> frozenset[str]:
        """Those of the lemmas that it uses, as far as they are made yet. They need no declaration."""
        earlier = {lemma.name: lemma for lemma in caller.f_globals.get(MADE_HERE, ())}
        found: set[str] = set()
        for each in self.uses:
            with suppress(InputError):
                found |= quantities_in(resolved([each], earlier.get))
        return frozenset(found)

    def at(self, terms: Mapping[str, Any] | None = None, /, **more: Any) -> Use:
        """For `uses=`: the instance with these terms for some names, as in `lemma.at({"x[i]": "a[i]^2"}, n="T")`."""
        return use(self, terms, **more)

    def sources(self) -> tuple[Use, ...]:
        """What it uses, with every name looked up."""
        if self._is_resolving:
            raise InputError(f"the lemmas form a cycle: {self.name} is used in its own proof. Take it out of one `uses`.")
        self._is_resolving = True
        try:
            return resolved(self.uses, {lemma.name: lemma for lemma in self._neighbours}.get)
        finally:
            self._is_resolving = False

    def as_source(self) -> Source:
        """The lemma as another proof uses it. A chain stands for its conclusion."""
        from ..checking.assuming import screened
        from ..checking.chaining import check_conclusion
        from ..checking.check import check
        from ..kernel.rules.citing import quantities_of

        if self._source is not None and self._made_from == listed(self.uses):
            return self._source
        uses, self._made_from = self.sources(), listed(self.uses)
        if self.assumption and self.claim is None:
            raise InputError(f"{self.name} is assumed in prose, and cannot be used. As a claim it is not read: {self._unread}")
        if self.derivation is not None:
            work = partial(check_conclusion, self.derivation, uses=uses, used_as=self.name, **self.options)
            self._source = Source(self.name, self.derivation.conclusion, work, quantities_in(uses), uses=uses)
        elif self.assumption and self.claim:
            work = partial(screened, check, self.claim, self.model, self.exists, **self.options)
            self._source = Source(
                self.name, self.claim, work, quantities_of(self.claim), is_assumed=True, model=self.model, exists=self.exists
            )
        else:
            assert self.claim is not None
            work = partial(check, self.claim, uses=uses, **self.options)
            self._source = Source(self.name, self.claim, work, quantities_in(uses), uses=uses)
        return self._source

    @property
    def claims(self) -> dict[int | str, Claim]:
        """What is checked: a single claim under 1, or a chain's steps under their numbers and then its "conclusion"."""
        if self.derivation is None:
            return {} if self.claim is None or self.assumption else {1: self.claim}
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
        return Lemma(f"{self.name}/repaired", repair, where, source=self.source, uses=self.uses, **self.options)

    def _record(self, caller: FrameType) -> None:
        """Note where it was made: at the line of a module's top level that led here, or else at the call itself."""
        frame: FrameType | None = caller
        while frame is not None and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        # Far up the stack of any call is the top level of the running program, which did not ask for a lemma.
        if frame is not None and (frame is caller or frame.f_globals.get("__name__") != "__main__"):
            self._neighbours = frame.f_globals.setdefault(MADE_HERE, [])
            self._neighbours.append(self)
            caller = frame
        self.file, self.line = caller.f_code.co_filename, caller.f_lineno

    def verify(self, seed: int = 0, *, executor: Executor | None = None) -> dict[str, Verdict]:
        """Each result's verdict, the repair's included."""
        return plan_lemma(self).verdicts(seed, executor)

    def __repr__(self) -> str:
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
    if lemma.assumption and lemma.claim is not None and (lemma.model or not lemma.as_source().quantities):
        name = f"{entry}/{'model' if lemma.model else 'screened'}"
        screening = Declared(name, Status.TESTED, group, lemma.source, location, entry=entry, screens=True, quiet=not lemma.model)
        plan.tasks.append(Task(screening, lemma.as_source().verdict))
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
        plan.tasks.append(Task(declared, _checker(lemma, step)))
    if lemma.repair is not None:
        plan.add(plan_lemma(lemma.repair, group, repairs=entry))
    return plan


def _checker(lemma: Lemma, step: int | str) -> Callable[..., Verdict]:
    from ..checking.chaining import check_conclusion, check_step

    if lemma.derivation is None or (step == CONCLUSION and lemma.uses):
        return lemma.as_source().verdict
    if step == CONCLUSION:
        return partial(check_conclusion, lemma.derivation, **lemma.options)
    return partial(check_step, lemma.derivation, int(step) - 1, uses=lemma.sources(), **lemma.options)


def _several(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)


def _pairs(model: Any) -> tuple[tuple[str, str], ...]:
    if not isinstance(model, Mapping | None):
        raise InputError(f'a model gives each quantity a formula, as in model={{"regret(c, T)": "c*T"}}, not {model!r:.40}.')
    return tuple((str(key), str(value)) for key, value in (model or {}).items())
