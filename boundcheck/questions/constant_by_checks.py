"""The best constant by `check` alone, for claims about sequences, vectors or means, on which no estimate can descend."""

from __future__ import annotations

from bisect import bisect_left
from fractions import Fraction

from ..numerics.simplest import simplest_between
from ..results import Status, Verdict
from ..terms import Claim, Domain, InputError, Relation, fresh_name, num, var, variables_of
from .budget import Allowance, has_failed, is_established, own_conditions, restricted, seems_to_hold, with_constant

_SIZES = tuple(map(Fraction, ("0", "1e-3", "1/4", "1/2", "1", "2", "4", "10", "1e3", "1e9")))
_SHARE = 0.2


class ConstantSearch:
    """The claim gets harder as `sign` times the constant grows, by the verdict `monotone`. It is bisected on that."""

    def __init__(self, allowance: Allowance, claim: Claim, name: str) -> None:
        self.allowance, self.claim, self.name = allowance, claim, name
        self.verdicts: dict[Fraction, Verdict] = {}
        link = self._link()
        tried: list[tuple[int, Verdict]] = []
        for sign in (-1, 1):
            tried.append((sign, self._monotone(link, sign)))
            if is_established(tried[-1][1]):
                break
        if all(has_failed(verdict) for _, verdict in tried):
            raise InputError(
                f"the claim is not monotone in {name}, so there is no one best value. Restrict {name} or the domain."
            )
        self.sign, self.monotone = max(tried, key=lambda pair: (is_established(pair[1]), not has_failed(pair[1])))

    def _link(self) -> Relation:
        name, domain = self.name, self.claim.domain
        links = [link for link in self.claim.links if name in link.variables]
        others = variables_of([*domain.assumptions, *(each for each in domain.conditions if each.variables != {name})])
        if len(links) != 1 or links[0].op in ("==", "!=") or name in others:
            raise InputError(
                f"beyond real numbers and their sums, best needs {name} to stand in one inequality, and in no condition with "
                "another name. Try single values with check."
            )
        return links[0]

    def _monotone(self, link: Relation, sign: int) -> Verdict:
        better = var(fresh_name(self.name, self.claim.variables))
        change = {self.name: better}
        beyond = better > var(self.name) if sign > 0 else better < var(self.name)
        allowed = (each.subs(change) for each in own_conditions(self.claim, self.name))
        stated = Claim.of(link.gap.subs(change) <= link.gap, self.claim.domain)
        return self.allowance.check(restricted(stated, beyond, *allowed), _SHARE)

    def bracket(self, tolerance: Fraction) -> tuple[Fraction, Fraction] | None:
        """A value at which the claim was not seen to fail, and one at which it does: as close as there was time for."""
        values = {side * size for size in _SIZES for side in (1, -1)}
        ladder = sorted(filter(self._is_allowed, values), key=lambda value: self.sign * value)
        at = bisect_left(ladder, True, key=self._fails)
        if at in (0, len(ladder)):
            return None
        good, bad = ladder[at - 1], ladder[at]
        while abs(bad - good) > tolerance and self._seems_good(good):
            # A best constant is mostly a simple number, so each that holds is tried as the best.
            near = good + self.sign * tolerance * (min(abs(good), Fraction(1)) or 1) / 10
            if self._is_allowed(near) and self._fails(near):
                return good, near
            margin = abs(bad - good) / 8
            middle = simplest_between(min(good, bad) + margin, max(good, bad) - margin)
            if not self._is_allowed(middle) or not (self._fails(middle) or self._seems_good(middle)):
                break
            good, bad = (good, middle) if self._fails(middle) else (middle, bad)
        return good, bad

    def _is_allowed(self, value: Fraction) -> bool:
        conditions = (each.subs({self.name: num(value)}) for each in own_conditions(self.claim, self.name))
        return self.allowance.proofs(conditions, Domain()) is not None

    def _fails(self, value: Fraction) -> bool:
        if value not in self.verdicts:
            self.verdicts[value] = self.allowance.check(with_constant(self.claim, self.name, num(value)), _SHARE)
        return has_failed(self.verdicts[value])

    def _seems_good(self, value: Fraction) -> bool:
        return self.verdicts[value].status == Status.PROVED or seems_to_hold(self.verdicts[value])
