"""From the programme's floats to exact multipliers in the parameters.

First the fewest rows are kept. The equations then fix most multipliers. Each one that is still free has an interval of good
values at each sample, and gets the simplest product of the problem's own factors that lies in all of them. If the result has a
wrong sign at another sample, the work starts again with that one among them.
"""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from ...terms import ONE, Term
from .coefficients import NIL, UNIT, Coefficient, Parameters
from .completing import squares
from .exact_values import RIGHT, Equation, LinearSystem, factors_of, simplest_products
from .programme import LARGEST, Choice, Programme, Row

FIRST_SAMPLES, RESTARTS, MOST_KEPT, MOST_TRIES, MOST_ZEROS = 3, 5, 40, 7, 24
#: A value that costs less than this is taken without a look at the other unknowns.
SIMPLE = 2
NEGLIGIBLE = 1e-4
Fixed: TypeAlias = dict[int, Coefficient]


class Identity(NamedTuple):
    """The target is the sum of these multiples."""

    parts: list[tuple[Coefficient, Row]]
    #: The coefficients inside the squares.
    inner: list[Coefficient]


class Fitting:
    def __init__(self, programme: Programme, parameters: Parameters, conditions: Sequence[Term]) -> None:
        self.whole, self.parameters, self.conditions = programme, parameters, conditions
        has_parameters = any(coefficient.exact is None for coefficient in programme.coefficients())
        self.samples = list(range(FIRST_SAMPLES if has_parameters else 1))
        #: Those of the last programme that had multipliers at every sample that was tried.
        self.factors: list[Coefficient] = []

    def identity(self) -> Identity | None:
        for _ in range(RESTARTS):
            choice, self.factors = self._fewest(), []
            if choice is None:
                return None
            programme = self.whole.within(choice)
            self.factors = factors_of(self.parameters, programme.coefficients(), self.conditions)
            if (values := self._exact(programme)) is None:
                return None
            identity = self._identity(programme, values)
            wrong = _wrong_signs(identity, programme.is_strict)
            if not wrong.any():
                return identity
            if wrong[self.samples].any():
                return None
            self.samples.insert(0, int(wrong.argmax()))
        return None

    def _is_enough(self, programme: Programme, choice: Choice, fixed: Fixed | None = None) -> bool:
        return all(programme.solve(sample, choice, fixed) is not None for sample in self.samples)

    def _fewest(self) -> Choice | None:
        whole = self.whole
        remainder = frozenset(k for k, row in enumerate(whole.rows) if row.term is ONE)
        choice: Choice | None = Choice(remainder, frozenset())
        for sample in self.samples:
            if choice and (sample == self.samples[0] or whole.solve(sample, choice) is None):
                choice = self._widened(choice, sample)
        if choice is None or len(choice.rows) > MOST_KEPT:
            return None
        for k in sorted(choice.rows - remainder, key=lambda k: (-whole.rows[k].cost, k)):
            fewer = choice._replace(rows=choice.rows - {k})
            choice = fewer if self._is_enough(whole, fewer) else choice
        return self._without_idle_members(choice)

    def _without_idle_members(self, choice: Choice) -> Choice:
        whole = self.whole
        solutions = [whole.solve(sample, choice) for sample in self.samples] if choice.members else []
        used = (member for member, k in whole.diagonal.items() for found in solutions if found is None or found[k] > NEGLIGIBLE)
        fewer = choice._replace(members=choice.members & frozenset(used))
        return fewer if fewer != choice and self._is_enough(whole, fewer) else choice

    def _widened(self, choice: Choice, sample: int) -> Choice | None:
        """With what the cheapest solution at this sample uses."""
        whole = self.whole
        if (found := whole.solve(sample, whole.everything)) is None:
            return None
        for least in (30 * NEGLIGIBLE, NEGLIGIBLE / 10):
            rows = {k for k in range(len(whole.rows)) if abs(found[k]) > least}
            # The first block is that of the vectors, whose squares can stand in for many rows.
            members = {(b, i) for (b, i), k in whole.diagonal.items() if found[k] > least / 10 or b == 0}
            wider = Choice(choice.rows | rows, choice.members | members)
            if whole.solve(sample, wider) is not None:
                return wider
        return whole.everything

    def _exact(self, programme: Programme) -> list[Coefficient] | None:
        system, unknowns = LinearSystem(), range(len(programme.columns))
        equations: dict[object, Equation] = {monomial: {RIGHT: c} for monomial, c in programme.target.items()}
        for k, column in enumerate(programme.columns):
            for monomial, coefficient in column.items():
                equations.setdefault(monomial, {})[k] = coefficient
        entries = list(enumerate(programme.entries, len(programme.rows)))
        fixed: Fixed = {}
        is_consistent = all(map(system.assume, sorted(equations.values(), key=len)))
        while is_consistent:
            # In a psd matrix, a 0 on the diagonal makes its whole line 0.
            void = {(b, i) for k, (b, i, j) in entries if i == j and system.value(k) is NIL}
            chosen = {k: NIL for k, (b, i, j) in entries if {(b, i), (b, j)} & void and system.value(k) is not NIL}
            free = [k for k in unknowns if system.value(k) is None]
            if not free and not chosen:
                return [system.value(k) or NIL for k in unknowns]
            chosen = chosen or self._choose(programme, free, fixed)
            is_consistent = bool(chosen) and all(system.assume({k: UNIT, RIGHT: value}) for k, value in chosen.items())
            fixed |= chosen
        return None

    def _choose(self, programme: Programme, free: list[int], fixed: Fixed) -> Fixed:
        """A value for one more unknown, which leaves the programme feasible; or none."""

        def is_good(guess: Fixed) -> bool:
            return self._is_enough(programme, programme.everything, fixed | guess)

        multipliers = [k for k in free if k < len(programme.rows) and programme.rows[k].term is not ONE]
        others = [k for k in free if k not in multipliers]
        options = []
        for k in [*multipliers, *others][:MOST_TRIES]:
            products = simplest_products(self.parameters, self.factors, self.samples, self._intervals(programme, k, fixed))
            for cost, value in itertools.islice(products, 2):
                if cost >= SIMPLE:
                    options.append((cost, {k: value}))
                elif is_good({k: value}):
                    return {k: value}
        guesses = [guess for _, guess in sorted(options, key=lambda option: option[0])[:4]]
        # An entry that can vanish is a cross term that cancels. That is likelier than a long product which has failed before.
        zeros = [{k: NIL} for k in others[:MOST_ZEROS]]
        return next(filter(is_good, zeros + guesses if len(self.samples) > FIRST_SAMPLES else guesses + zeros), {})

    def _intervals(self, programme: Programme, k: int, fixed: Fixed) -> np.ndarray:
        ends = np.full((len(self.samples), 2), np.nan)
        for (position, sample), (side, way) in itertools.product(enumerate(self.samples), enumerate((-1, 1))):
            if (found := programme.solve(sample, programme.everything, fixed, (k, way))) is not None:
                margin = np.inf if abs(found[k]) > 0.99 * LARGEST else NEGLIGIBLE * (1 + 3 * abs(found[k]))
                ends[position, side] = (found[k] + way * margin) * programme.scaled(sample)[1][k]
        return ends

    def _identity(self, programme: Programme, values: list[Coefficient]) -> Identity:
        identity = Identity([(c, row) for c, row in zip(values, programme.rows, strict=False) if c], [])
        entries = dict(zip(programme.entries, values[len(programme.rows) :], strict=True))
        for b, block in enumerate(programme.blocks):
            size = range(len(block.basis))
            matrix = {(i, j): entries[b, max(i, j), min(i, j)] for i in size for j in size}
            for weight, row, inner in squares(self.parameters.context, block, matrix):
                identity.parts.append((weight, row))
                identity.inner.extend(inner)
        return identity


def _wrong_signs(identity: Identity, is_strict: bool) -> np.ndarray:
    """At each sample, whether a multiplier is negative; or, for a strict goal, whether no strict row counts."""
    negative = np.any([NIL.values, *(c.values < 0 for c, row in identity.parts if row.op != "==")], axis=0)
    counting = np.any([NIL.values, *(c.values > 0 for c, row in identity.parts if row.op == ">")], axis=0)
    return negative | ~counting if is_strict else negative
