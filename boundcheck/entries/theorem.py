"""A bound's own theorem: that its quantity, written in the language, stands to its formula as the bound says."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from ..checking.using import Source, Use, declaring, quantities_in, resolved
from ..results import Verdict
from ..terms import CertificateError, Claim, Domain, InputError, var
from .bound_statement import BoundStatement
from .properties import Property

#: The stored proofs of the catalogues' theorems.
CERTIFICATES = Path(__file__).resolve().parent.parent / "papers" / "certificates"
THEOREM = "theorem"


@dataclass(frozen=True, eq=False, repr=False)
class Theorem(Property):
    """Its claim is made from the bound each time, so it cannot drift from the formula or the domain."""

    quantity: Any
    where: Any
    uses: tuple[Use, ...]
    budget: float
    _resolving: list[bool] = field(default_factory=list)

    @property
    def is_whole(self) -> bool:
        """Whether it covers the bound's whole domain."""
        return self.label == THEOREM

    @cached_property
    def sources(self) -> tuple[Use, ...]:
        if self._resolving:
            raise InputError(f"{self.name} is used in its own proof. Take it out of one `uses`.")
        self._resolving.append(True)
        try:
            return resolved(self.uses)
        finally:
            self._resolving.clear()

    @property
    def claim(self) -> Claim:
        from ..reading import read_expression

        formula, relation = self.bound.term, self.bound.relation
        # Where the formula has only a limit, there is nothing to state.
        domain = self.bound.domain & Domain(tuple(var(name).ne(value) for name, value in self.bound.limit_at.items()))
        try:
            where = declaring(quantities_in(self.sources), self.quantity, self.where)
            quantity, wider = read_expression(self.quantity, [domain, *(where if isinstance(where, list | tuple) else [where])])
            claim = Claim((quantity, formula), (relation,), domain & wider)
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None
        parameters = set(self.bound.parameters)
        added = [str(each) for each in wider.conditions if each not in domain.conditions and each.variables <= parameters]
        added += [str(each) for each in wider.assumptions if each.variables <= parameters]
        added += [f"{name} integer" for name in sorted(wider.integers & parameters - domain.integers)]
        if added and self.is_whole:
            raise InputError(f"{self.name}: {added[0]} narrows the bound's domain. Put it in the bound, or name a part=.")
        return claim

    @property
    def file(self) -> Path:
        return CERTIFICATES / f"{self.name.removesuffix(f'/{THEOREM}').replace('/', '.')}.json"

    def stored(self) -> dict[str, Any] | None:
        try:
            return json.loads(self.file.read_bytes())
        except (OSError, ValueError):
            return None

    def within(self, budget: float | None) -> Property:
        return self if budget is None else replace(self, budget=budget)

    def replaces(self, other: Property) -> bool:
        return isinstance(other, Theorem)

    def run(self, seed: int = 0) -> Verdict:
        return _decide(self.name, self.claim, self.sources, self.stored(), budget=self.budget, seed=seed)

    def search(self, seed: int = 0) -> Verdict:
        """The verdict without the stored certificate."""
        return _decide(self.name, self.claim, self.sources, None, budget=self.budget, seed=seed)

    def as_source(self) -> Source:
        return self._source

    @cached_property
    def _source(self) -> Source:
        stored = self.stored()
        work = partial(_decide, self.name, self.claim, self.sources, stored, budget=self.budget)
        return Source(self.name, self.claim, work, quantities_in(self.sources) | _fixed_in(stored), uses=self.sources)


def _fixed_in(certificate: dict[str, Any] | None) -> frozenset[str]:
    from ..kernel.replay import read_lemmas

    assumed = [entry for entry in (certificate or {}).get("lemmas", ()) if entry.get("assumed")]
    return frozenset().union(*(lemma.quantities for lemma, _ in read_lemmas(assumed)))


def _decide(name: str, claim: Claim, uses: tuple[Use, ...], stored: Any, *, budget: float, seed: int = 0) -> Verdict:
    """A stored certificate counts only if the kernel finds that it proves this very claim."""
    from ..checking.check import check_given
    from ..checking.replaying import replay_as
    from ..kernel.rules.citing import quantities_of

    notes: tuple[str, ...] = ()
    if stored is not None:
        try:
            return replace(replay_as(claim, stored, budget=max(budget, 60)), subject=name)
        except CertificateError as error:
            notes = (f"the stored certificate was set aside: {error}",)
    # A function of no class here is the name of the bound's quantity, so no other function can refute the bound.
    verdict = check_given(claim, uses, quantities_of(claim), budget=budget, seed=seed)
    return replace(verdict, subject=name, notes=(*verdict.notes, *notes), details={"assumes": []} | verdict.details)


def new_theorem(bound: BoundStatement, quantity: Any, where: Any, uses: tuple[Use, ...], part: str, budget: float) -> Theorem:
    label = f"{part}/{THEOREM}" if part else THEOREM
    return Theorem(bound, label, "proved", "", quantity, where, uses, budget)
