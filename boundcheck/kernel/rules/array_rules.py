"""The rules for vectors, matrices and unknown functions. See docs/internals/arrays.md."""

from __future__ import annotations

from ...terms import ARRAYS, DIM, CertificateError, Kind, Relation, Sort, Term, names_in, symbol, var, variables_of
from ..arrays.determinant_theorems import DETERMINANT_THEOREMS
from ..arrays.eigenbasis import Eigenbasis
from ..arrays.expansion import expansion_in
from ..arrays.function_classes import FUNCTION_THEOREMS
from ..arrays.loewner_theorems import LOEWNER_THEOREMS
from ..arrays.schatten_theorems import SCHATTEN_THEOREMS
from ..arrays.theorem_form import Theorem
from ..arrays.trace_theorems import TRACE_THEOREMS
from ..arrays.vector_theorems import VECTOR_THEOREMS
from ..goal import AnyTerm, Goal, Goals
from ..opening import are_equal
from ..records.opaques import is_symmetric
from ..records.signs import ALLOWED, within
from .quantifiers import obligations

MATRIX_THEOREMS = LOEWNER_THEOREMS | SCHATTEN_THEOREMS | DETERMINANT_THEOREMS | TRACE_THEOREMS
THEOREMS: dict[str, Theorem] = VECTOR_THEOREMS | FUNCTION_THEOREMS | MATRIX_THEOREMS


def expand(goal: Goal) -> Goals:
    """C is defined     the expansion of gap(C) evidently has the sign that C asks for
    ---------------------------------------------------------------------------------- expand
                                         D |- C
    Where a term is defined, its expansion has the same value. With `cut`, this grants that a term equals its expansion.
    """
    gap = goal.conclusion.gap
    goal.require_defined(gap)
    expanded = expansion_in(goal.context).form(gap)
    if not goal.context.is_empty and not within(goal.context.form_signs(expanded), ALLOWED[goal.conclusion.op]):
        raise CertificateError(f"{goal.conclusion} does not follow by expanding: the difference is {expanded}")
    return ()


def exchange(goal: Goal, old: AnyTerm, new: AnyTerm) -> Goals:
    """D |- norm(a - b) == 0     D[b for a] |- C[b for a]
    ----------------------------------------------------- exchange
                           D |- C
    a and b are vectors, or matrices with the Frobenius norm. At a point of D both are defined, and are one array.
    """
    if old.sort not in ARRAYS or new.sort is not old.sort:
        raise CertificateError(f"{old} and {new} are not two vectors or two matrices")
    return goal.asking(are_equal(old, new)), goal.replacing({old: new})


def classical(goal: Goal, name: str, at: list[AnyTerm], new: list[str] = ()) -> Goals:  # type: ignore[assignment]
    """P implies that some u meets Q, a listed theorem     its arguments are defined     D |- P     D, Q |- C
    --------------------------------------------------------------------------------------------------------- classical
                                                     D |- C
    The names u, if the theorem has any, are new: each point of D extends by their values. A function's class must be assumed.
    """
    theorem = THEOREMS.get(name)
    if theorem is None or tuple(term.sort for term in at) not in theorem.sorts or len(new) != len(theorem.new):
        raise CertificateError(f"no theorem {name!r} takes these terms, and {len(new)} new name(s)")
    goal.require_defined(*at)
    if new and DIM.name not in names_in(goal.scope):
        raise CertificateError("the goal has no space of vectors")
    names = list(map(symbol, new, theorem.new))
    extended = _with_new_names(goal, names, at)
    premises, conclusions = theorem.statement(*at, *names)
    for conclusion in conclusions:
        extended = extended.granting(_as_condition(conclusion))
    return *(left for premise in premises for left in obligations(goal, _as_condition(premise))), extended


def diagonalise(goal: Goal, matrix: AnyTerm, vectors: list[AnyTerm], reals: list[Term], new: list[str]) -> Goals:
    """S, the vectors and the reals are defined     D |- S is symmetric     D, each real == its value in an eigenbasis |- C
    --------------------------------------------------------------------------------------------------------- diagonalise
                                                         D |- C
    The spectral theorem. At each point of D, take an orthonormal basis of eigenvectors of S. The new names are sequences of
    reals: the first lists the eigenvalues, and each of the others the coordinates of one of the vectors.
    """
    if matrix.sort is not Sort.MATRIX or any(x.sort is not Sort.VECTOR for x in vectors) or len(new) != 1 + len(vectors):
        raise CertificateError("it takes a matrix, some vectors, and a new name for each of these")
    goal.require_defined(matrix, *vectors, *reals)
    sequences = [symbol(name, Kind(Sort.REAL, rank=1)) for name in new]
    basis = Eigenbasis(dict(zip((matrix, *vectors), sequences, strict=True)))
    extended = _with_new_names(goal, sequences, [matrix, *vectors, *reals])
    return goal.asking(is_symmetric(matrix)), extended.knowing(*(real.eq(basis.value(real)) for real in reals))


def _with_new_names(goal: Goal, names: list[Term], terms: list[Term]) -> Goal:
    for each in names:
        goal.require_new(var(each.name))
        if each.name in variables_of(terms):
            raise CertificateError(f"{each} is not a new variable")
        goal = goal.with_name(each)
    return goal


def _as_condition(part: Relation | Term) -> Term:
    return part.term if isinstance(part, Relation) else part
