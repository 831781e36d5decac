"""The law of each Rademacher sign that a claim reads.

Finitely many outcomes carry only finitely many independent fair signs. A goal that could assume the law at every index could
take more signs than there are outcomes, and so prove anything. The law is therefore granted at the entries that the claim's own
variables pick out. All other entries may be taken to be 0, which is independent of everything.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..terms import Claim, Term, apply
from .goal import is_plainly_whole


def laws_of_signs(claim: Claim) -> list[Term]:
    """That s^2 == 1 almost surely and E[s] == 0, for each sign s that is read."""
    names = {law.args[0] for law in claim.domain.assumptions if law.op == "rademacher"}
    terms = (*claim.sides, *claim.domain.terms) if names else ()
    return list(dict.fromkeys(law for term in terms for law in _laws(term, names, claim.domain.integers)))


def _laws(term: Term, names: set[Term], integers: frozenset[str]) -> Iterator[Term]:
    """An index or an end that is not plainly an integer may have no value, and then no law is stated."""
    name, *indices = term.args if term.op == "entry" else (term,)
    if name in names:
        if len(indices) == name.kind.rank and all(is_plainly_whole(index, integers) for index in indices):
            yield (term**2).eq(1).term
            yield apply("mean", term).eq(0).term
    elif not term.is_binder:
        for argument in term.args:
            yield from _laws(argument, names, integers)
    elif term.op not in ("every", "integral") and all(is_plainly_whole(end, integers) for end in term.ends):
        for law in _laws(term.body, names, integers | {term.index.name}):
            yield apply("all", law, term.index, *term.ends) if term.index.name in law.variables else law
