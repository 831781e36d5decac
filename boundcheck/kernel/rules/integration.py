"""The rules for integrals. I is integral(f, x, a, b), and a may be -oo and b may be oo.

An integral is Lebesgue's on compact ranges, with a limit at each end and at finitely many inner points. Only these rules show
that one has a value, and they ask that f has one wherever a < x < b. Every term is measurable. With a == b an integral is 0.
"""

from __future__ import annotations

from ...terms import OO, ZERO, CertificateError, Relation, Term, apply, fresh_name, relations_of, var, variables_of
from ..constants.closed_reals import NoValue
from ..constants.quadrature import enclose_integral
from ..evident.derivative import derivative
from ..evident.enclosure import Enclosure
from ..evident.one_sided_limits import find_limit
from ..goal import Condition, Goal, Goals
from ..records.atoms import ATOMS
from .calculus import require_no_zero_to_zero

INFINITE = (OO, -OO)
MOST_DIGITS = 12
#: The arguments that hold the integrals of a combination. The others are coefficients.
_LINEAR_PLACES = {"add": (0, 1), "sub": (0, 1), "neg": (0,), "mul": (1,), "div": (0,)}


def antiderivative(
    goal: Goal, integral: Term, index: Term, primitive: Term, low_limit: bool = False, high_limit: bool = False
) -> Goals:
    """D |- a <= b     D, a < x < b |- F is defined     D, a < x < b |- f == F'     D |- G is defined     D, I == G |- C
    ------------------------------------------------------------------------------------------------------- antiderivative
                                                       D |- C
    The fundamental theorem of calculus. F is a term in the new variable x, and G is F(b) - F(a). F' is made of continuous atoms,
    and F is continuous up to an end at which it is defined, as in `slide`. With a `limit`, a < b, and F's limit stands for its
    value; an infinite end needs that.
    """
    _require_upwards(goal, integral)
    goal.knowing(integral.eq(integral)).require_new(index)
    order = _ordered(integral.first, "<" if low_limit or high_limit else "<=", integral.last)
    low = _at_end(goal, primitive, index, integral.first, 1, low_limit)
    high = _at_end(goal, primitive, index, integral.last, -1, high_limit)
    inside, gain = goal.given(*between(integral, index)), high - low
    return (
        *map(goal.asking, order),
        inside.asking(primitive.eq(primitive)),
        inside.asking(integral.at(index).eq(derivative(primitive, index.name))),
        goal.asking(gain.eq(gain)),
        goal.knowing(integral.eq(gain)),
    )


def _at_end(goal: Goal, primitive: Term, x: Term, end: Term, side: int, limit: bool) -> Term:
    if limit:
        value = find_limit(goal.context, primitive, x.name, end, side)
        if value in INFINITE:
            raise CertificateError(f"{primitive} has no finite limit at {end}")
        return value
    if end in INFINITE:
        raise CertificateError(f"{x} reaches {end} only as a limit")
    require_no_zero_to_zero(goal.asking(primitive >= 0), x.name, end)
    return primitive.subs({x.name: end})


def squeeze(goal: Goal, chain: Condition) -> Goals:
    """L and H are defined     D |- a <= b     D, a < x < b |- L[x] <= f <= H[x]     D, L <= I <= H |- C
    ----------------------------------------------------------------------------------------------------- squeeze
                                                 D |- C
    L and H are combinations of integrals from a to b, and L[x] has each one's term in its place. The integrals of f - L[x] >= 0
    over compact ranges rise, and stay below H - L; so I has a value. A link may be strict, and then a < b.
    """
    links = relations_of(chain) or []
    if len(links) != 2 or any(link.op not in ("<", "<=") for link in links):
        raise CertificateError(f"{chain} is not of the form L <= integral(...) <= H")
    (low, integral), high = links[0].sides, links[1].right
    _require_upwards(goal, integral)
    goal.require_defined(low, high)
    x = new_variable(goal, chain)
    order = _ordered(integral.first, "<" if any(link.op == "<" for link in links) else "<=", integral.last)
    inside = goal.given(*between(integral, x))
    each = (Relation(integrand(link.left, integral, x), link.op, integrand(link.right, integral, x)) for link in links)
    return *map(goal.asking, order), *map(inside.asking, each), goal.knowing(*links)


def integrand(combination: Term, like: Term, x: Term) -> Term:
    """The combination, with its term at x in the place of each integral. All must have the ends of `like`."""
    if combination is ZERO:
        return ZERO
    if combination.op == "integral" and combination.ends == like.ends:
        return combination.at(x)
    if combination.op == "sum" and combination.last is not OO and combination.index.name not in variables_of(like.ends):
        return combination.rebound(integrand(combination.body, like, x))
    if combination.op not in _LINEAR_PLACES:
        raise CertificateError(f"{combination} is not a combination of integrals from {like.first} to {like.last}")
    places = _LINEAR_PLACES[combination.op]
    return apply(combination.op, *(integrand(part, like, x) if k in places else part for k, part in enumerate(combination.args)))


def continuous(goal: Goal, integral: Term) -> Goals:
    """D |- a <= b     D, a <= x <= b |- f is defined     D, I is defined |- C
    -------------------------------------------------------------------------- continuous
                                     D |- C
    a and b are finite, and x stands only under atoms that have a derivative, which are continuous. So f is continuous on a
    compact range. A power may jump where its base is 0, so a goal for each exponent with x in it asks that the base is positive.
    """
    _require_upwards(goal, integral)
    if any(end in INFINITE for end in integral.ends):
        raise CertificateError(f"{integral} has an infinite end")
    x = new_variable(goal, integral)
    term = integral.at(x)
    moving = [part for part in term.subterms(bound=True) if x.name in part.variables and part is not x]
    for part in moving:
        if part.op not in ATOMS or part.op == "sgn" or not ATOMS[part.op].derivative:
            raise CertificateError(f"{part} is not known to be continuous")
    bases = [part.args[0] > 0 for part in moving if part.op == "pow" and x.name in part.args[1].variables]
    closed = goal.given(x >= integral.first, x <= integral.last)
    return (
        goal.asking(integral.first <= integral.last),
        *map(closed.asking, (term.eq(term), *bases)),
        goal.knowing(integral.eq(integral)),
    )


def quadrature(goal: Goal, integral: Term, low: Term, high: Term, digits: int) -> Goals:
    """I has no variable     an enclosure of I lies from l to h     D, l <= I <= h |- C
    ------------------------------------------------------------------------------------ quadrature
                                        D |- C
    l and h are numbers. The enclosure is the one by which a witness is checked. It is finite only if I is shown to have a value.
    """
    _require_upwards(goal, integral)
    if integral.variables or not all(part.is_scalar for part in integral.args):
        raise CertificateError(f"{integral} has a parameter, or is not made of functions of reals")
    if low.op != "num" or high.op != "num" or not 0 <= digits <= MOST_DIGITS:
        raise CertificateError(f"the bounds must be numbers, and the digits at most {MOST_DIGITS}")
    try:
        span = enclose_integral(integral.body, integral.index, integral.first, integral.last, 10.0**-digits)
    except NoValue:
        raise CertificateError(f"{integral} has no value") from None
    enclose = Enclosure({})
    if not (span.is_finite and enclose(low).hi <= span.lo and span.hi <= enclose(high).lo):
        raise CertificateError(f"{integral} is not shown to lie from {low} to {high}")
    return (goal.knowing(low <= integral, integral <= high),)


def split_range(goal: Goal, integral: Term, at: Term) -> Goals:
    """J and K are defined     D |- a <= c <= b     D, a < c < b |- f(c) is defined     D, I == J + K |- C
    ------------------------------------------------------------------------------------------------------- split_range
                                                  D |- C
    J is the integral of f from a to c, and K that from c to b.
    """
    _require_upwards(goal, integral)
    before, after = integral.rebound(last=at), integral.rebound(first=at)
    goal.require_defined(at, before, after)
    order = (*_ordered(integral.first, "<=", at), *_ordered(at, "<=", integral.last))
    has_value = goal.given(*between(integral, at)).asking(integral.at(at).eq(integral.at(at)))
    return *map(goal.asking, order), has_value, goal.knowing(integral.eq(before + after))


def reverse(goal: Goal, integral: Term) -> Goals:
    """J is defined     D, I == -J |- C
    ------------------------------------ reverse
                  D |- C
    J is the integral of f from b to a. This is what it means that an integral is signed.
    """
    _require_integral(integral)
    turned = integral.rebound(first=integral.last, last=integral.first)
    goal.require_defined(turned)
    return (goal.knowing(integral.eq(-turned)),)


def rescale(goal: Goal, integral: Term, factor: Term) -> Goals:
    """k > 0 or k < 0 is evident     J is defined     D, I == k*J |- C
    ------------------------------------------------------------------- rescale
                                 D |- C
    J is the integral of f(k*u) over u from a/k to b/k, with these ends in normal form. This is the substitution x = k*u.
    """
    _require_upwards(goal, integral)
    scaled = rescaled(goal, integral, factor)
    goal.require_defined(scaled)
    return (goal.knowing(integral.eq(factor * scaled)),)


def rescaled(goal: Goal, integral: Term, factor: Term) -> Term:
    goal.require_defined(factor)
    is_positive = goal.context.shows(factor > 0)
    goal.require_evident(factor > 0 if is_positive else factor < 0)
    infinities = {OO: OO, -OO: -OO} if is_positive else {OO: -OO, -OO: OO}
    first, last = (infinities[end] if end in INFINITE else goal.context.form(end / factor).term for end in integral.ends)
    u = var(fresh_name("u", integral.variables | factor.variables | goal.variables))
    return integral.rebound(integral.at(factor * u), u, first, last)


def between(integral: Term, x: Term) -> tuple[Relation, ...]:
    """That x lies strictly inside the range."""
    return *(bound.mirrored() for bound in _ordered(integral.first, "<", x)), *_ordered(x, "<", integral.last)


def new_variable(goal: Goal, term: Term) -> Term:
    """One that neither the goal nor the term has, free or bound."""
    return var(fresh_name("x", goal.variables | variables_of(term.subterms(bound=True))))


def _ordered(small: Term, op: str, large: Term) -> tuple[Relation, ...]:
    """Of an infinite end there is nothing to say."""
    return () if small is -OO or large is OO else (Relation(small, op, large),)


def _require_integral(term: Term) -> None:
    if term.op != "integral":
        raise CertificateError(f"{term} is not an integral")


def _require_upwards(goal: Goal, integral: Term) -> None:
    """Each end is a defined number, or is infinite on its own side."""
    _require_integral(integral)
    if integral.first is OO or integral.last is -OO:
        raise CertificateError(f"{integral} runs downwards, and must be reversed first")
    goal.require_defined(*(end for end in integral.ends if end not in INFINITE))
