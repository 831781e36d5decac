"""`chain`: a verdict on each step of a derivation, and on its conclusion."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from ..reading.derivation import Derivation, read_derivation
from ..results import Status, Verdict
from ..results.chain import Chain
from ..terms import Claim, Domain, InputError, Relation, Term, var, variables_of
from ..terms.limits import MAX_DEPTH, MAX_TEXT_LENGTH
from ..workers.capped import checked_budget, warm_up
from .check import check
from .using import Use, at_own_names, declaring, proved_source, quantities_in, resolved, suits

_UNDECIDED = (Status.TESTED, Status.UNKNOWN)
_ALWAYS_DEFINED = {"num", "var", "const", "add", "sub", "mul", "neg", "exp", "abs", "min", "max", "floor", "ceil", "sin", "cos"}


def chain(
    steps: Any,
    where: Any = "",
    *,
    budget: float = 10,
    seed: int = 0,
    constant_depends_on: Iterable[str] | str = (),
    ignore_logs: bool = False,
    uses: Any = (),
) -> Chain:
    """Check each step of a derivation, and then the first side against the last, which may hold though a step fails.

    `steps` is a list such as ["a <= b", "<= c"], or one text such as an align block. `budget` is the seconds for each attempt.
    A step that cannot be proved alone may use the proved steps before it; they then stand among its conditions, in
    the verdict and in the certificate. With `uses`, as in `check`, they are lemmas of its certificate instead.

    >>> result = chain(["x <= x + 2", "<= x + 1", "<= x + 3"])
    >>> [step.status for step in result.steps], result.conclusion.status
    (['proved', 'refuted', 'proved'], 'proved')
    """
    warm_up()
    if isinstance(steps, Derivation) and where:
        raise InputError("this derivation has its conditions already. Leave `where` out.")
    lemmas = resolved(uses)
    where = declaring(quantities_in(lemmas), steps, where)
    derivation = steps if isinstance(steps, Derivation) else read_derivation(steps, where)
    if not derivation.conclusion.is_rate and (constant_depends_on or ignore_logs):
        raise InputError(
            "constant_depends_on and ignore_logs are for steps up to a constant. Write one with <~, or leave them out."
        )
    checker = _Checker(derivation, budget, seed, constant_depends_on, ignore_logs, lemmas)
    verdicts = tuple(checker.step(index) for index in range(len(derivation.steps)))
    return Chain(verdicts, checker.conclusion(), tuple(step.line for step in derivation.steps))


def check_step(derivation: Derivation, index: int, **options: Any) -> Verdict:
    """The verdict that `chain` gives on one step, counted from 0. Earlier steps are checked only if it needs them."""
    return _Checker(derivation, **options).step(index)


def check_conclusion(derivation: Derivation, **options: Any) -> Verdict:
    return _Checker(derivation, **options).conclusion()


@dataclass
class _Checker:
    derivation: Derivation
    budget: float = 10
    seed: int = 0
    constant_depends_on: Iterable[str] | str = ()
    ignore_logs: bool = False
    uses: tuple[Use, ...] = ()
    #: The name of a chain that is itself used. Its conclusion's certificate must then hold the proofs of its steps.
    used_as: str = ""
    verdicts: dict[Claim, Verdict] = field(default_factory=dict)
    steps: dict[int, Verdict] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.budget = checked_budget(self.budget)
        given = self.constant_depends_on
        listed = given.split(",") if isinstance(given, str) else given if isinstance(given, Iterable) else [given]
        self.constant_depends_on = [name for item in listed if (name := str(item).strip())]
        known = variables_of(side for step in self.derivation.steps for side in step.claim.sides)
        known |= variables_of(self.derivation.definitions)
        known = known.union(*(step.claim.domain.variables for step in self.derivation.steps))
        if strangers := sorted(set(self.constant_depends_on) - known):
            raise InputError(
                f"constant_depends_on names {strangers[0]!r}, which is in no step. Its variables: {', '.join(sorted(known))}."
            )

    def check(self, claim: Claim) -> Verdict:
        if claim not in self.verdicts:
            self.verdicts[claim] = self.check_using(claim, [each for each in self.uses if suits(each, claim)])
        return self.verdicts[claim]

    def check_using(self, claim: Claim, uses: list[Use]) -> Verdict:
        names = [name for name in self.constant_depends_on if claim.is_rate and name in claim.variables]
        ignore_logs = self.ignore_logs and claim.is_rate
        return check(claim, budget=self.budget, seed=self.seed, constant_depends_on=names, ignore_logs=ignore_logs, uses=uses)

    def from_steps(self, claim: Claim, indices: Iterable[int], others: Iterable[Use] = ()) -> Verdict | None:
        """The claim's proof with those of these steps that are proved as its lemmas, each at its own names."""
        steps = {index: self.step(index) for index in indices}
        lemmas = [
            at_own_names(proved_source(f"{self.used_as}/{index + 1}" if self.used_as else f"step {index + 1}", verdict), claim)
            for index, verdict in steps.items()
            if verdict.status == Status.PROVED and verdict.claim and not verdict.claim.is_rate
        ]
        verdict = self.check_using(claim, [*lemmas, *others]) if lemmas else None
        return verdict if verdict is not None and verdict.status == Status.PROVED else None

    def step(self, index: int) -> Verdict:
        if index not in self.steps:
            step = self.derivation.steps[index]
            verdict = self.decide(step.claim, index)
            self.steps[index] = replace(verdict, details=verdict.details | {"step": index + 1, "line": step.line})
        return self.steps[index]

    def conclusion(self) -> Verdict:
        count = len(self.derivation.steps)
        verdict = self.decide(self.derivation.conclusion, count if count > 1 else 0)
        gaps = [f"step {index + 1} does not start where step {index} ends" for index in self.derivation.gaps]
        return replace(verdict, notes=(*verdict.notes, *gaps))

    def decide(self, stated: Claim, earlier: int) -> Verdict:
        """The claim alone; if that stays open, with those of the first `earlier` steps that are proved."""
        claim, notes = self.with_sound_definitions(stated)
        # A definition would hide a point where its formula has no value, so that is looked for first.
        if not notes or self.check(claim).status != Status.UNDEFINED:
            claim = self.with_what_the_constant_needs(claim)
        cites_steps = bool(self.uses or self.used_as)
        is_conclusion = earlier == len(self.derivation.steps)
        helped = self.from_steps(claim, range(earlier)) if cites_steps and is_conclusion else None
        verdict = self.check(claim) if helped is None else helped
        if verdict.status in _UNDECIDED and cites_steps:
            helped = self.from_steps(claim, range(earlier), (each for each in self.uses if suits(each, claim)))
            verdict = verdict if helped is None else helped
        elif verdict.status in _UNDECIDED:
            proved = [index for index in range(earlier) if self.is_usable(self.step(index), index, claim)]
            helped = self.with_steps(claim, proved) if proved else None
            verdict = verdict if helped is None else helped
        return replace(verdict, notes=(*verdict.notes, *notes))

    def with_what_the_constant_needs(self, claim: Claim) -> Claim:
        """A constant that may depend on a defined name needs that definition, even in a step that does not use the name."""
        if not claim.is_rate:
            return claim
        formulas = _written_out(list(self.derivation.definitions))
        missing = [name for name in self.constant_depends_on if name in formulas and name not in claim.variables]
        return replace(claim, domain=claim.domain & Domain(tuple(var(name).eq(formulas[name]) for name in missing)))

    def is_usable(self, verdict: Verdict, index: int, claim: Claim) -> bool:
        """Whether that step is proved at every point of this claim's domain, so that assuming it leaves out no point."""
        proved, _ = self.with_sound_definitions(self.derivation.steps[index].claim)
        domain = proved.domain
        is_wider = claim.domain & domain == claim.domain & Domain()
        return verdict.status == Status.PROVED and not proved.is_rate and is_wider

    def with_steps(self, claim: Claim, proved: list[int]) -> Verdict | None:
        facts = [self.with_sound_definitions(self.derivation.steps[index].claim)[0].links[0] for index in proved]
        verdict = self.check(replace(claim, domain=claim.domain & Domain(tuple(facts))))
        if verdict.status != Status.PROVED:
            return None
        numbers = [index + 1 for index in proved]
        which = f"step {numbers[0]}" if len(numbers) == 1 else f"steps {', '.join(map(str, numbers))}"
        note = f"this uses {which}, proved before it; its certificate assumes {'that' if len(numbers) == 1 else 'them'}"
        return replace(verdict, notes=(*verdict.notes, note), details=verdict.details | {"uses": numbers})

    def with_sound_definitions(self, claim: Claim) -> tuple[Claim, list[str]]:
        """A definition may stay a condition only if it has a value everywhere. Otherwise its formula is put in for its name."""
        definitions = [definition for definition in self.derivation.definitions if definition in claim.domain.conditions]
        names = variables_of(definition.left for definition in definitions)
        free = replace(
            claim.domain,
            conditions=tuple(each for each in claim.domain.conditions if not each.variables & names),
            integers=claim.domain.integers - names,
            assumptions=tuple(each for each in claim.domain.assumptions if not each.variables & names),
        )
        formulas = _written_out(definitions)
        doubtful = {name: formula for name, formula in formulas.items() if not self.has_a_value(formula, free)}
        if not doubtful:
            return claim, []
        kept = tuple(each for each in claim.domain.conditions if each not in definitions or each.left.name not in doubtful)
        notes = [f"{name} was replaced by {formula}, which may have no value somewhere" for name, formula in doubtful.items()]
        return replace(claim, domain=replace(claim.domain, conditions=kept)).subs(doubtful), notes

    def has_a_value(self, formula: Term, domain: Domain) -> bool:
        if all(part.op in _ALWAYS_DEFINED for part in formula.subterms(bound=True)):
            return True
        return self.check(Claim.of(formula.eq(formula), domain)).status in (Status.PROVED, Status.VACUOUS)


def _written_out(definitions: list[Relation]) -> dict[str, Term]:
    """Each defined name's formula, with no defined name left in it."""
    formulas = {definition.left.name: definition.right for definition in definitions}
    while any(formula.variables & formulas.keys() for formula in formulas.values()):
        formulas = {name: formula.subs(formulas) for name, formula in formulas.items()}
        if any(formula.depth > MAX_DEPTH or formula.size > MAX_TEXT_LENGTH for formula in formulas.values()):
            raise InputError("written out, the definitions are past the limits on size and nesting. Split the chain.")
    return formulas
