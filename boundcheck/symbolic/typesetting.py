"""Terms and claims, with their conditions, as LaTeX that `reading` reads back."""

from __future__ import annotations

from ..terms import (
    FUNCTION_CLASSES,
    MATRIX_CLASSES,
    MEANS,
    Claim,
    Domain,
    Relation,
    Sort,
    Term,
    fresh_name,
    names_in,
)
from .latex_names import Names, name_text, with_index
from .latex_terms import chain_text, typeset


def latex(item: Term | Relation | Claim | Domain) -> str:
    r"""LaTeX for a term, a relation, a claim with its conditions, or a domain.

    >>> from boundcheck.terms import read_claim
    >>> print(latex(read_claim("sqrt(2*T)/eta <= T^(2/3)", "T integer, eta > 0")))
    \frac{\sqrt{2 T}}{\eta} \le T^{\frac{2}{3}} \quad \text{for } T \in \mathbb{Z},\ \eta > 0
    """
    if isinstance(item, Term):
        return typeset(item, Names.of([item], item.variables))
    if isinstance(item, Domain):
        return _conditions(item, (), Names.of(item.terms, item.variables))
    claim = Claim.of(item) if isinstance(item, Relation) else item
    names = Names.of([*claim.sides, *claim.domain.terms], claim.variables)
    conditions = _conditions(claim.domain, claim.sides, names)
    word = "for" if claim.is_scalar else "where"
    return chain_text(claim.sides, claim.ops, names) + (rf" \quad \text{{{word} }} {conditions}" if conditions else "")


def _declarations(domain: Domain, sides: tuple[Term, ...], names: Names) -> list[str]:
    """What each name is, where a reader would not take it so from its use."""
    parts = [part for term in (*sides, *domain.terms) for part in term.subterms(bound=True)]
    said = {
        name
        for part in parts
        if part.op in (*MATRIX_CLASSES, *FUNCTION_CLASSES, "rademacher") and not part.args[0].args
        for name in part.args[0].variables
    }
    inside = {name for part in parts if part.op in MEANS for name in part.variables}
    inside |= {name for part in parts if part.op in ("scale", "norm", "equal") for name in part.variables if name[0].isupper()}
    reals = {part.name for part in parts if part.op == "var"} & inside & names.free - domain.integers
    listed = [
        rf"{names.text(name)} \text{{ real}}"
        for name in sorted(reals | names.free & {"gamma", "zeta"} & {part.op for part in parts})
    ]
    binders = [part for part in parts if part.is_binder]
    entries = ((binder, part) for binder in binders for part in binder.body.subterms(bound=True) if part.op == "entry")
    bound = {entry.args[0].name for binder, entry in entries if binder.index.name in entry.variables}
    for name, kind in sorted(domain.scope):
        chance = kind.dependence.replace("_", "-") or "random"
        words = [*([chance] if kind.random else []), *([] if kind.random and kind.sort is Sort.REAL else [kind.sort])]
        is_evident = name in said or (words == [Sort.REAL] and name not in inside)
        if not kind.fixed and not (is_evident and (name in bound or not kind.rank)):
            letters = [name_text(fresh_name("ijk"[place % 3] * (1 + place // 3), names.free)) for place in range(kind.rank)]
            subject = with_index(names.text(name), ",".join(letters)) if letters else names.text(name)
            quantifier = rf" \text{{ for all }} {', '.join(letters)}" if letters and name not in bound else ""
            listed.append(rf"{subject} \text{{ {' '.join(words).replace('number', 'real')}}}{quantifier}")
    return listed


def _conditions(domain: Domain, sides: tuple[Term, ...], names: Names) -> str:
    parts = _declarations(domain, sides, names)
    parts += [rf"{names.text(name)} \in \mathbb{{Z}}" for name in sorted(domain.integers)]
    parts += [
        rf"{name_text(name)} \in \mathbb{{R}}"
        for name in ("e", "pi")
        if name in names.free - domain.integers - names_in(domain.scope)
    ]
    rest = list(domain.conditions)
    while rest:
        links = [rest.pop(0)]
        while rest and rest[0].left is links[-1].right and rest[0].left.op == "var" and rest[0].op[0] == links[0].op[0] == "<":
            links.append(rest.pop(0))
        if len(links) == 1 and not links[0].left.variables:  # "0 < x, y < 1" would bind both names
            links = [links[0].mirrored()]
        parts.append(chain_text((links[0].left, *(link.right for link in links)), tuple(link.op for link in links), names))
    parts += [typeset(assumption, names) for assumption in domain.assumptions]
    return r",\ ".join(parts)
