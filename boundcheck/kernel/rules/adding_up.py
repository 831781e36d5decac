"""The rules that pass between a finite sum, product or extreme and its terms. A mean is such a sum."""

from __future__ import annotations

from ...terms import ARRAYS, OO, ZERO, CertificateError, Relation, Term, apply
from ..goal import AnyTerm, Goal, Goals
from ..opening import are_equal
from ..records.folds import FOLDS
from .quantifiers import obligations

_ARITHMETIC = {"add": (0, 1), "sub": (0, 1), "neg": (0,), "mul": (1,), "div": (0,)}
#: Linear in each argument that is a vector or a matrix.
_LINEAR_MAPS = ("inner", "trace", "coordinate")


def equality(left: Term, right: Term) -> Relation:
    return are_equal(left, right) if left.sort in ARRAYS else left.eq(right)


def require_fold(term: Term, *ops: str) -> None:
    if term.op not in ops or term.last is OO:
        raise CertificateError(f"{term} is not a finite {' or '.join(ops)}")


def _linear_places(term: Term) -> tuple[int, ...]:
    """The positions of the arguments that hold the sums. The others are coefficients."""
    if term.op in _ARITHMETIC:
        return _ARITHMETIC[term.op]
    totals = [place for place, argument in enumerate(term.args) if argument.op == "total"]
    if term.op not in _LINEAR_MAPS or not totals:
        raise CertificateError(f"{term} is not a combination of sums, written as c*sum(...) + sum(...)/d")
    return (totals[0],)


def _sums_in(combination: Term) -> list[Term]:
    if combination.op in ("sum", "total"):
        return [combination]
    return [] if combination is ZERO else [found for k in _linear_places(combination) for found in _sums_in(combination.args[k])]


def summand(combination: Term, index: Term) -> Term:
    """The combination, with its term at this index in the place of each sum."""
    if combination.op in ("sum", "total"):
        return combination.at(index)
    if combination is ZERO:
        return ZERO
    places = _linear_places(combination)
    return apply(combination.op, *(summand(part, index) if k in places else part for k, part in enumerate(combination.args)))


def add_up(goal: Goal, relation: Relation) -> Goals:
    """R compares combinations of sums from a to b     R is defined if its sums are     D, a <= j <= b |- R[j]     D, R |- C
    ------------------------------------------------------------------------------------------------------------------ add_up
                                                          D |- C
    R[j] has each sum's term at j in its place. The coefficients are the same at each j, so R is the sum of the R[j]. Each
    term has a value, so each sum has. If R is strict, one more goal asks that the range is not empty.
    """
    sums = [*_sums_in(relation.left), *_sums_in(relation.right)]
    if relation.op == "!=" or len({each.ends for each in sums}) != 1 or sums[0].last is OO:
        raise CertificateError(f"{relation} is no equation or inequality between finite sums over one range")
    goal.require_defined(*relation.sides, assumed=frozenset(sums))
    index, inside = goal.asking(relation).inside(sums[0])
    each = Relation(summand(relation.left, index), relation.op, summand(relation.right, index))
    has_a_term = [goal.asking(sums[0].first <= sums[0].last)] if relation.op in ("<", ">") else []
    return inside.asking(each), *has_a_term, goal.knowing(relation)


def alike(goal: Goal, left: AnyTerm, right: AnyTerm) -> Goals:
    """D, a <= j <= b |- f(j) == g(j)     D, fold(f, a, b) == fold(g, a, b) |- C
    ---------------------------------------------------------------------------- alike
                                     D |- C
    Equal terms have values, so both folds have. For a maximum or a minimum, one more goal asks that the range is not empty.
    """
    require_fold(left, *FOLDS)
    if (left.op, left.sort) != (right.op, right.sort) or left.ends != right.ends:
        raise CertificateError(f"{left} and {right} differ in more than their terms")
    index, inside = goal.asking(equality(left, right)).inside(left)
    has_a_term = [goal.asking(left.first <= left.last)] if FOLDS[left.op].empty is None else []
    return inside.asking(equality(left.at(index), right.at(index))), *has_a_term, goal.knowing(equality(left, right))


def member(goal: Goal, fold: Term, at: Term) -> Goals:
    """maxover(f, a, b) is defined     t is an integer     D |- a <= t     D |- t <= b     D, f(t) <= maxover(f, a, b) |- C
    ----------------------------------------------------------------------------------------------------------------- member
                                                         D |- C
    Likewise f(t) >= minover(f, a, b); and f(t) <= sum(f, a, b), with one more goal: that no term is negative.
    """
    require_fold(fold, "maxover", "minover", "sum")
    goal.require_defined(fold)
    goal.require_integers(at)
    none_negative = obligations(goal, apply("all", (fold.body >= 0).term, fold.index, *fold.ends)) if fold.op == "sum" else ()
    compared = fold.at(at) >= fold if fold.op == "minover" else fold.at(at) <= fold
    return goal.asking(fold.first <= at), goal.asking(at <= fold.last), *none_negative, goal.knowing(compared)


def attained(goal: Goal, fold: Term, index: Term) -> Goals:
    """maxover(f, a, b) is defined     k is new     D, k an integer, a <= k <= b, maxover(f, a, b) == f(k) |- C
    ----------------------------------------------------------------------------------------------------------- attained
                                                     D |- C
    The largest of finitely many numbers is one of them, so each point of D extends by such a k. Likewise the least.
    """
    require_fold(fold, "maxover", "minover")
    goal.require_defined(fold)
    goal.knowing(fold.eq(fold)).require_new(index)
    return (goal.with_integer(index.name).given(index >= fold.first, index <= fold.last, fold.eq(fold.at(index))),)
