"""One rate's search for a constant or an escape, in rounds of growing effort."""

from __future__ import annotations

import itertools
from dataclasses import replace
from fractions import Fraction

from ...kernel.records.atoms import exp, log
from ...kernel.records.interval import precision
from ...terms import Claim, Term, read_term, variables_of
from ..prove import Attempt
from ..proving.engine import Engine
from ..tactics import TACTICS
from .found import Strength
from .one_rate import Question, RateRound
from .polylog import outgrows_every_log, overall, own_variables, relaxed
from .rough_values import has_sums

ROUNDS = (
    RateRound(Strength(6, 0.4, 0, 0), escapes=2, path_steps=25, escape_steps=300, constant_steps=900),
    RateRound(Strength(8, 0.7, 1.1, 0), escapes=3, path_steps=300, escape_steps=500, constant_steps=1500),
    RateRound(Strength(10, 1.1, 1.9, 2), escapes=4, path_steps=1200, escape_steps=1500, constant_steps=3000),
    RateRound(Strength(12, 1.9, 3.3, 12), escapes=6, path_steps=4000, escape_steps=4000, constant_steps=20_000),
)
LEVELS = len(ROUNDS)
#: When logarithms are ignored: the powers k of log(M) with which a proof is tried, and the powers c of M for an escape.
LOG_POWERS = [Fraction(halves, 2) for halves in (1, 2, 3, 4, 6, 8, 10, 12, 16, 24, 40, 100, 200)]
SMALL_POWERS = (Fraction(1, 10), Fraction(1, 100), Fraction(1, 10**4))
PROOFS_A_ROUND = 2


class RateSearch:
    """Decides a claim with <~, >~ or ~~. With `ignore_logs`, the certificate is of a claim that states the factor allowed.

    The search draws nothing at random, so `seed` changes nothing.

    >>> from boundcheck.terms import read_claim
    >>> RateSearch(read_claim("log(n) <~ sqrt(n)", "n >= 1")).advance(0, float("inf")).constant
    2
    """

    def __init__(self, claim: Claim, seed: int = 0, constant_depends_on: tuple[str, ...] = (), ignore_logs: bool = False) -> None:
        self.claim, self.depends_on, self.ignore_logs = claim, tuple(sorted(set(constant_depends_on))), ignore_logs
        self.engine = Engine(TACTICS)
        self.questions: dict[Claim, Question] = {}
        self.factors: dict[Question, tuple[Term, Fraction | int]] = {}

    def advance(self, level: int, deadline: float) -> Attempt:
        plan = ROUNDS[level]
        with precision():
            plain = self._question(self.claim)
            plain.explore(plan.path_steps, plan.escapes, deadline)
            found = self._up_to_logs(plain, plan, deadline) if self.ignore_logs else plain.decide(plan, deadline)
            found = found or (plain.prove_as_it_stands(plan, deadline) if level and not self.ignore_logs else None)
        out_of_time = any(question.out_of_time for question in self.questions.values())
        return found or Attempt(open=(plain.stuck,) if plain.stuck else (), out_of_time=out_of_time)

    def _question(self, claim: Claim) -> Question:
        if claim not in self.questions:
            self.questions[claim] = Question(claim, self.depends_on, self.engine)
        return self.questions[claim]

    def _relaxed(self, base: Term, power: Fraction | int, steps: float, deadline: float) -> Question:
        """The claim with the factor base^power allowed, once paths have been tried on it."""
        question = self._question(relaxed(self.claim, base, power))
        self.factors[question] = base, power
        question.retry([rise.path for other in self.questions.values() for _, rise in other.rises], deadline)
        question.explore(steps, 1, deadline)
        return question

    def _up_to_logs(self, plain: Question, plan: RateRound, deadline: float) -> Attempt | None:
        if not plain.rises and (found := plain.prove(plan, deadline)):
            return found
        sizes = {name: plain.sizes(name) for name in sorted(own_variables(self.claim) - set(self.depends_on))}
        every = overall([size for found in sizes.values() for size in found], self.claim)
        # The less a factor holds, the more the verdict says.
        written = {part for side in self.claim.sides for part in side.subterms()}
        logged = variables_of(part for part in written if part.op in ("log", "log2", "log10", "sum"))
        named = [size for name in sizes if name in logged for size in sizes[name] if not size.args or size.args[-1] in written]
        few = overall(named, self.claim)
        if any(map(has_sums, self.claim.sides)):  # A sum cannot be followed far enough to tell a logarithm from a small power.
            return self._with_logs([few, every], plan, deadline) or self._beyond_logs(sizes, every, plan, deadline)
        return self._beyond_logs(sizes, every, plan, deadline) or self._with_logs([few, every], plan, deadline)

    def _beyond_logs(self, sizes: dict[str, list[Term]], size: Term, plan: RateRound, deadline: float) -> Attempt | None:
        """An escape that outgrows every power of log(size). The slowest factor that shows this is the first to be explored."""
        slowest = self._relaxed(exp(log(size) ** Fraction(1, 4)), 1, plan.path_steps, deadline)
        plainer = (self._relaxed(size, power, 0, deadline) for power in (SMALL_POWERS if slowest.rises else ()))
        # An integer cannot come near an end without reaching it.
        real = {name: own for name, own in sizes.items() if name not in self.claim.domain.integers}
        for question in itertools.chain(plainer, [slowest]):
            found = question.refute(plan, deadline)
            if found is None or found.escape is None or found.certificate is None:
                continue
            if outgrows_every_log(found.escape, read_term(found.certificate["growth"]), real, size):
                return replace(found, factor=self.factors[question])
        return None

    def _with_logs(self, sizes: list[Term], plan: RateRound, deadline: float) -> Attempt | None:
        """A proof with one of the least powers of log(size) that no path speaks against."""
        for size in dict.fromkeys(size for size in sizes if size.variables):
            questions = (self._relaxed(log(size), power, plan.path_steps, deadline) for power in LOG_POWERS)
            for question in itertools.islice((question for question in questions if not question.rises), PROOFS_A_ROUND):
                if found := question.prove(plan, deadline):
                    return replace(found, factor=self.factors[question])
        return None
