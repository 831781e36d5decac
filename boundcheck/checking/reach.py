"""For which distributions a proof holds. The kernel proves a claim for those of finite support.

By Richter's theorem (1957), any distribution agrees in finitely many means with one of finite support, on points of its own. For
one independent family this can be done member by member.
"""

from __future__ import annotations

from ..terms import MEANS, OO, Claim, Term, is_random


def reach_of(claim: Claim) -> tuple[str, ...]:
    """A note, if the claim has random names other than signs."""
    signs = {law.args[0].name for law in claim.domain.assumptions if law.op == "rademacher"}
    if not {name for name, kind in claim.domain.scope if kind.random} - signs:
        return ()
    if _has_endless_means(claim) or not _is_one_free_family(claim):
        return ("this is shown for finite support, and says nothing of other distributions",)
    return ("by Richter's theorem this holds for every distribution under which the means exist",)


def _has_endless_means(claim: Claim) -> bool:
    parts = (part for term in (*claim.sides, *claim.domain.terms) for part in term.subterms(bound=True))
    endless = (part for part in parts if part.op in ("integral", "every") or (part.is_binder and OO in part.ends))
    return any(m.op in MEANS and b.index.name in m.variables for b in endless for m in b.body.subterms(bound=True))


def _is_one_free_family(claim: Claim) -> bool:
    """Whether independence is of one family, none of whose members an almost sure condition ties to anything else random."""
    families = [law for law in claim.domain.assumptions if law.op == "independent"]
    members = {name.name for law in families for name in law.args}
    sure = [_random_reads(condition) for condition in claim.domain.assumptions if is_random(condition)]
    is_tied = any(len(reads) > 1 and any(read.variables & members for read in reads) for reads in sure)
    return len(families) <= 1 and not is_tied


def _random_reads(term: Term) -> set[Term]:
    """Outside the means. A sum or a product over entries counts as more than one."""
    if not is_random(term):
        return set()
    if term.op in ("symbol", "entry"):
        return {term}
    inner = set().union(*map(_random_reads, term.args))
    return inner | {term} if term.is_binder and term.op != "all" else inner
