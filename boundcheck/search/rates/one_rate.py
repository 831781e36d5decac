"""One rate exactly as a certificate would state it: the paths tried on it, and the attempts at an escape and at a constant."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ...kernel.goal import Goal
from ...kernel.queries import renamed, safe_names
from ...kernel.replay import CONTRADICTION
from ...numerics import effort
from ...terms import Claim, Term, var
from ..prove import Attempt, ProofSearch
from ..proving.engine import Engine
from ..proving.plan import DEAD_ENDS
from ..proving.samples import samples_of
from ..telling.explaining import retold
from .dominance import Dominance
from .escapes import prove_escape
from .found import Strength
from .paths import Path, Paths, Rise, rise_along
from .polylog import sizes
from .proof_store import ProofStore
from .rough_values import has_sums

UNLIMITED = 1e9


SMALL_CONSTANTS = ("1", "4")


class RateRound(NamedTuple):
    strength: Strength
    #: How many promising paths are given a proof.
    escapes: int
    #: Steps for trying paths, for the proof of each escape, and for the constant.
    path_steps: int
    escape_steps: int
    constant_steps: int


class Question:
    def __init__(self, claim: Claim, depends_on: tuple[str, ...], engine: Engine) -> None:
        self.claim, self.depends_on, self.engine = claim, depends_on, engine
        # The kernel works with other names for variables called e or pi.
        safe, self.aliases = renamed(claim), safe_names(claim.variables)
        self.originals = {alias.name: var(name) for name, alias in self.aliases.items()}
        self.fixed = frozenset(var(name).subs(self.aliases).name for name in depends_on)
        self.domain = Goal.on(safe.domain, CONTRADICTION)
        self.pairs = [pair for link in safe.links for pair in link.rate_pairs]
        self.names = sorted(safe.variables)
        self.paths: Paths | None = None
        self.untried: Iterator[Path] = iter(())
        #: The paths along which a ratio seems unbounded, each with the number of its pair.
        self.rises: list[tuple[int, Rise]] = []
        self.stuck = ""
        self.out_of_time = False

    @contextlib.contextmanager
    def _allowing(self, steps: float, deadline: float) -> Iterator[effort.Effort]:
        """The block ends early if the steps or the time run out, or if the kernel declines."""
        with effort.allowing(steps, deadline, self.engine.memory) as spent, contextlib.suppress(*DEAD_ENDS):
            try:
                yield spent
            finally:
                self.out_of_time |= spent.out_of_time

    def sizes(self, name: str) -> list[Term]:
        return [size.subs(self.originals) for size in sizes(self.domain, var(name).subs(self.aliases).name)]

    def explore(self, steps: float, wanted: int, deadline: float) -> None:
        """Try further paths. The steps run out only between two of them, so that the next call can go on."""
        with self._allowing(UNLIMITED, deadline) as work:
            if self.paths is None:
                self.paths = Paths(self.domain, self.pairs, self.names, self.fixed)
                self.untried = iter(self.paths)
            stop = work.spent + steps
            while len(self.rises) < wanted and work.spent < stop and (path := next(self.untried, None)) is not None:
                if self._rises_along(path):
                    # A find is worth a proof at once, and rivals to it only a short look.
                    stop = min(stop, work.spent + steps / 5)

    def retry(self, paths: Iterable[Path], deadline: float) -> None:
        """Try paths that served for a claim with the same domain."""
        with self._allowing(UNLIMITED, deadline):
            for path in paths:
                if all(rise.path != path for _, rise in self.rises):
                    self._rises_along(path)

    def _rises_along(self, path: Path) -> bool:
        found = [(which, rise) for which, pair in enumerate(self.pairs) if (rise := rise_along(self.domain, *pair, path))]
        self.rises += found[:1]
        return bool(found)

    def decide(self, plan: RateRound, deadline: float) -> Attempt | None:
        """A doubtful rise may not keep a proof waiting: a faint one, or one in a long sum, which is only estimated."""
        estimated = plan.strength.guessing and any(has_sums(large - small) for small, large in self.pairs)
        if estimated or all(rise.is_faint for _, rise in self.rises):
            return self.prove(plan, deadline) or self.refute(plan, deadline)
        return self.refute(plan, deadline) or self.prove(plan, deadline)

    def refute(self, plan: RateRound, deadline: float) -> Attempt | None:
        for which, rise in self.rises[: plan.escapes]:
            with self._allowing(plan.escape_steps, deadline):
                dominance = Dominance(ProofStore(self.engine), frozenset(), plan.strength)
                if escape := prove_escape(dominance, self.domain, *self.pairs[which], rise):
                    path = {var(name).subs(self.originals).name: str(value) for name, value in escape.path.items()}
                    fields = {"status": "refuted", "escape": path, "start": str(escape.start), "growth": str(escape.growth)}
                    attempt = self._finish(fields | {"pair": which, "integer": escape.whole}, plan.escape_steps, deadline)
                    if attempt.status:
                        return replace(attempt, proof=(self._escape_line(which, escape.start, escape.growth, escape.whole),))
        return None

    def _escape_line(self, which: int, start: Term, growth: Term, whole: bool) -> str:
        small, large = [pair for link in self.claim.links for pair in link.rate_pairs][which]
        ratio = "left/right" if self.claim.ops == ("<~",) else "right/left" if self.claim.ops == (">~",) else small / large
        return f"For every {'integer ' * whole}t >= {start} the path is in the domain, and there {ratio} > {growth}."

    def prove(self, plan: RateRound, deadline: float) -> Attempt | None:
        dominance = Dominance(ProofStore(self.engine), self.fixed, plan.strength)
        with self._allowing(plan.constant_steps, deadline):
            if not samples_of(self.domain).points:
                attempt = self._finish({"status": "vacuous"}, plan.escape_steps, deadline)
                if attempt.status:
                    return attempt
            bounds = []
            for small, large in self.pairs:
                if not (found := dominance.bound(self.domain, small, large)):
                    self.stuck = dominance.stuck or self.stuck
                    if self.paths and not self.rises:
                        self.retry(self.paths.towards(dominance.direction), deadline)
                    return None
                bounds.append(found)
            constant, lines = dominance.common(self.domain, (found.constant for found in bounds)), list[str]()
            for (small, large), found in zip(self.pairs, bounds, strict=True):
                dominance.widen(self.domain, small, large, found.constant, constant)
                told = found.lines or ("The sign of the difference is evident.",)
                lines += [f"{small} <~ {large}:", *(f"  {line}" for line in told)] if len(bounds) > 1 else told
            attempt = self._finish({"constant": str(constant)}, plan.constant_steps, deadline)
            if attempt.status:
                return replace(attempt, proof=retold(lines, self.domain)) if attempt.status == "proved" else attempt
        return None

    def prove_as_it_stands(self, plan: RateRound, deadline: float) -> Attempt | None:
        """An inequality such as Young's needs no comparison of orders: it holds with a small constant."""
        for constant in () if self.rises else SMALL_CONSTANTS:
            if (attempt := self._finish({"constant": constant}, plan.constant_steps, deadline)).status:
                return attempt
        return None

    def _finish(self, fields: dict[str, Any], steps: int, deadline: float) -> Attempt:
        """The general prover does what is left, and whoever asked replays the whole."""
        depends = {"depends_on": list(self.depends_on)} if self.depends_on else {}
        return ProofSearch(self.claim, fields=fields | depends, engine=self.engine, replaying=False).run(steps, deadline)
