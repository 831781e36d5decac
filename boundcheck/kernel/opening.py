"""A claim as goals. What the language says by means and properties, a goal says by sums and relations.

A distribution of finite support is a number of outcomes, each with a weight P[w] > 0, the weights adding up to 1. A random name
is then a sequence with one more index, the last, for the outcome. A mean is a weighted sum, and a condition on random names
holds at each outcome. So no goal has an implicit outcome, and the rules for sums and for `all` serve random variables too.
"""

from __future__ import annotations

from ..terms import (
    MEANS,
    SIZE,
    ZERO,
    Claim,
    Domain,
    Kind,
    Relation,
    Sort,
    Term,
    apply,
    fresh_name,
    is_random,
    symbol,
    var,
    variables_of,
)
from .fair_signs import laws_of_signs
from .records.atoms import is_integer
from .records.opaques import is_pd, is_psd, is_symmetric

#: The outcomes' weights. They are `fixed`: independence and fair signs are said of this one distribution.
WEIGHTS = symbol("P", Kind(Sort.REAL, rank=1, fixed=True))
_AS_RELATION = {"integer": is_integer, "symmetric": is_symmetric, "psd": is_psd, "pd": is_pd}


def weight(outcome: Term) -> Term:
    return apply("entry", WEIGHTS, outcome)


def outcome_count(scope: frozenset[tuple[str, Kind]]) -> Term | None:
    """The number of outcomes, in the scope of a goal that has any."""
    return next((symbol(name, kind) for name, kind in scope if kind == SIZE and name != "dim"), None)


def is_random_family(name: Term) -> bool:
    """Whether it is a random name, spelt out. Like the weights, such a family belongs to the space."""
    return name.kind.fixed and name.kind.rank > 0 and name is not WEIGHTS


def are_equal(left: Term, right: Term) -> Relation:
    """Of two vectors or two matrices; the right one may be the number 0."""
    difference = left if right is ZERO else left - right
    size = apply("norm", difference) if left.sort is Sort.VECTOR else apply("schatten", difference, 2)
    return size.eq(0)


def spelt_out(claim: Claim) -> Claim:
    """A claim that says the same, with no mean, no random name, and no property of a number or a matrix."""
    if claim.is_scalar:
        return claim
    domain, parts = claim.domain, [part for term in (*claim.sides, *claim.domain.terms) for part in term.subterms(bound=True)]
    outcomes = _Outcomes(variables_of(parts) | claim.variables)
    stated = (*(relation.term for relation in domain.conditions), *domain.assumptions, *laws_of_signs(claim))
    conditions = [outcomes.at_each(condition) for condition in stated]
    if any(kind.random for _, kind in domain.scope) or any(part.op in MEANS for part in parts):
        conditions += outcomes.distribution()
    scope = frozenset((name, _by_outcome(kind)) for name, kind in domain.scope)
    sides = tuple(outcomes.explicit(side, None) for side in claim.sides)
    return Claim(sides, claim.ops, Domain((), domain.integers, tuple(conditions), scope))


def _by_outcome(kind: Kind) -> Kind:
    return Kind(kind.sort, kind.rank + 1, fixed=True, dependence=kind.dependence) if kind.random else kind


class _Outcomes:
    def __init__(self, taken: frozenset[str]) -> None:
        self.count = symbol(fresh_name("outcomes", taken), SIZE)
        # One name serves all means: a mean is a constant, so an inner one never reads the outer one's outcome.
        self.index = var(fresh_name("w", taken))

    def distribution(self) -> list[Term]:
        each = weight(self.index)
        return [apply("all", (each > 0).term, self.index, 1, self.count), self.total(each).eq(1).term]

    def total(self, term: Term) -> Term:
        return apply("sum", term, self.index, 1, self.count)

    def mean(self, explicit: Term) -> Term:
        return self.total(weight(self.index) * explicit)

    def at_each(self, condition: Term) -> Term:
        if not is_random(condition):
            return self.explicit(condition, None)
        return apply("all", self.explicit(condition, self.index), self.index, 1, self.count)

    def explicit(self, term: Term, outcome: Term | None) -> Term:
        """The term at this outcome. Without one, it has no random name outside a mean."""
        if term.op in ("independent", "rademacher"):
            return apply(term.op, *(symbol(name.name, _by_outcome(name.kind)) for name in term.args))
        name, *indices = term.args if term.op == "entry" else (term,)
        if name.op == "symbol" and name.kind.random:
            assert outcome is not None, "a claim's random names stand inside means"
            indices = [self.explicit(index, outcome) for index in indices]
            return apply("entry", symbol(name.name, _by_outcome(name.kind)), *indices, outcome)
        if term.is_scalar or not term.args:
            return term
        args = [self.explicit(argument, self.index if term.op in MEANS else outcome) for argument in term.args]
        if term.op == "mean":
            return self.mean(args[0])
        if term.op == "variance":
            return self.mean((args[0] - self.mean(args[0])) ** 2)
        if term.op == "probability":
            return self.mean(apply("indicator", args[0]))
        if term.op == "equal":
            return are_equal(*args).term
        if term.op in _AS_RELATION:
            return _AS_RELATION[term.op](args[0]).term
        return apply(term.op, *args)
