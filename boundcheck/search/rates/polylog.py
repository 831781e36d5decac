"""What it means to ignore logarithmic factors, as ordinary claims that a certificate can state.

Let M be e plus the sizes of the claim's own variables. Then f <~ g up to logarithms if f <~ g*log(M)^k for some k.
No k will do if even f <~ g*M^c fails for some c > 0, since log(M)^k <~ M^c for every k.
"""

from __future__ import annotations

from fractions import Fraction

from ...kernel.goal import Goal
from ...kernel.queries import limit, simplify
from ...kernel.records.atoms import absolute, exp, log
from ...terms import ONE, OO, RATES, ZERO, Claim, Domain, E, Term, var, variables_of
from ..proving.gaps import total
from ..proving.plan import is_evident
from ..proving.samples import explicit_bounds
from ..tactics.scalar.tidying import range_bounds
from .monomials import multiplied, raised


def own_variables(claim: Claim) -> frozenset[str]:
    """Those in the claim's sides, and in their definitions. One that only the conditions name may be as large as it likes.

    >>> from boundcheck.terms import read_claim
    >>> sorted(own_variables(read_claim("L <~ d", "L == log(T), T >= 2, d >= 1, delta == exp(-d)")))
    ['L', 'T', 'd']
    """
    definitions = [each for each in claim.domain.conditions if each.op == "==" and each.left.op == "var"]
    own = variables_of(claim.sides)
    for _ in definitions:
        own |= variables_of(each.right for each in definitions if each.left.name in own)
    return own


def sizes(domain: Goal, name: str) -> list[Term]:
    """What is large near the edges of the variable's range: x, 1/x, or 1/(1 - x) for x < 1."""
    x, span = var(name), domain.context.enclose(var(name))
    found = [] if span.is_finite else [x if is_evident(domain, x >= 0) else absolute(x)]
    stated = [bound for bound in explicit_bounds(domain.hypotheses, name) if not bound.right.variables]
    for side in "><":
        for bound in (b for b in (*stated, *range_bounds(domain, x, x)) if b.op[0] == side):
            distance = (x if bound.right is ZERO else x - bound.right) if side == ">" else bound.right - x
            if is_evident(domain, distance > 0) and not domain.context.enclose(distance).lo > 1e-30:
                found.append(1 / distance)
                break
    return found


def overall(parts: list[Term], claim: Claim) -> Term:
    return total([exp(1) if "e" in claim.variables else E, *parts])


def outgrows_every_log(path: dict[str, Term], growth: Term, known: dict[str, list[Term]], size: Term) -> bool:
    """Whether an escape from a factor in M = `size` is also one from the logarithms of any size that M lacks.

    `known` has the sizes that were found for each real variable. Conditions such as 1/x >= 2 only imply an end, so a variable
    that tends to some c with none of its sizes growing may have 1/|x - c| as a further one. That does no harm if its logarithm
    stays below a power of log(M), or below every power of `growth`, which the escape has to spare.
    """
    late = Domain((var("t") > 10**100,))

    def at_last(term: Term) -> Term | None:
        return limit(simplify(term, late), "t", OO)

    for name, own in known.items():
        if not simplify(path[name], late).variables or any(at_last(1 / part.subs(path)) is ZERO for part in own):
            continue
        end = at_last(path[name])
        if end is None or end in (OO, -OO):
            return False
        nearness = simplify(log(1 / absolute(path[name] - end)), late)
        shares = nearness / log(size.subs(path)) ** 2, log(nearness) / log(growth)
        if not any(at_last(share) is ZERO for share in shares):
            return False
    return True


def relaxed(claim: Claim, base: Term, power: Fraction | int) -> Claim:
    """The claim in which each rate's larger side has the further factor base^power.

    >>> from boundcheck.terms import read_claim
    >>> relaxed(read_claim("f ~~ g"), var("L"), 2)
    g/L^2 <~ f <~ g*L^2
    """

    def scaled(side: Term, count: int) -> Term:
        factor = raised(base, abs(count) * power) if count else ONE
        return side / factor if count < 0 else multiplied(side, factor)

    if claim.ops == (">~",):
        return Claim((scaled(claim.sides[0], 1), claim.sides[1]), claim.ops, claim.domain)
    sides, ops, count = [claim.sides[0]], [], 0
    for position, link in enumerate(claim.links):
        steps = [(link.op, link.right)]
        if link.op == "~~" and position == 0:
            sides, ops, steps = [scaled(link.right, -1), link.left], ["<~"], [("<~", link.right)]
        elif link.op == "~~":
            steps = [("<~", link.right), ("<~", link.left), ("<~", link.right)]
        for op, side in steps:
            count += 0 if op not in RATES else 1 if op == "<~" else -1
            ops.append(op)
            sides.append(scaled(side, count))
    return Claim(tuple(sides), tuple(ops), claim.domain)
