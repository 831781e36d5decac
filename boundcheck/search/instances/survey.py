"""What a domain asks of an instance, whether it is stated as in a claim or spelt out as in a goal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel.opening import WEIGHTS, outcome_count
from ...terms import DIM, FUNCTION_CLASSES, MATRIX_CLASSES, OO, SIZE, ZERO, Domain, Kind, Sort, Term, apply, variables_of

_REAL = Kind(Sort.REAL)


class Survey:
    def __init__(self, domain: Domain, terms: Sequence[Term]) -> None:
        self.terms = tuple(terms)
        stated = [*(relation.term for relation in domain.conditions), *domain.assumptions]
        self.parts = list(dict.fromkeys(part for term in (*terms, *stated) for part in term.subterms(bound=True)))
        scope = domain.scope.union(*(term.scope for term in terms))
        self.kinds = dict(scope)
        self.has_space = "dim" in self.kinds or any(kind.sort in (Sort.VECTOR, Sort.MATRIX) for kind in self.kinds.values())
        self.families = [[name.name for name in law.args] for law in stated if law.op == "independent"]
        self.signs = {law.args[0].name for law in stated if law.op == "rademacher"}
        self.is_spelt_out = outcome_count(scope) is not None
        self.dependent = {name for name, kind in scope if kind.dependence}
        #: The names of a goal whose last index is the outcome, and which must be known to be random.
        self.by_outcome = self.signs.union(self.dependent, *self.families) if self.is_spelt_out else set()
        if self.is_spelt_out and self.signs:
            self.by_outcome |= set(_read_at_outcomes(self.parts, outcome_count(scope)))
        self.random = self.by_outcome | {name for name, kind in scope if kind.random}
        self.classes: dict[str, list[Term]] = {}
        for part in self.parts:
            if part.op in FUNCTION_CLASSES:
                self.classes.setdefault(name_of(part.args[0]), []).append(part)
        #: For each function that is applied, how many numbers it takes; None for a vector.
        self.arities = {
            name_of(part.args[0]): None if part.args[1].sort is Sort.VECTOR else len(part.args) - 1
            for part in self.parts
            if part.op in ("value", "grad")
        }
        free = variables_of([*terms, *stated]) | domain.integers
        #: The real variables and the other names without indices.
        self.singles = sorted(name for name in free | set(self.kinds) if self._is_single(name))
        #: The integer variables that say how long something is.
        self.sizes = sorted(domain.integers & variables_of(index for part in self.parts for index in _counted_by(part)))
        #: For each name, the properties that a declaration gives to all of its entries.
        self.declared: dict[str, set[str]] = {name: {"integer"} for name in domain.integers}
        self.conditions = [condition for term in stated for condition in self._sorted_out(plain(term))]
        shaping = {*self.sizes, *(name for name, kind in self.kinds.items() if kind == SIZE)}
        self.on_sizes = [c for c in self.conditions if c.variables <= shaping]

    def kind(self, name: str) -> Kind:
        return self.kinds.get(name, _REAL)

    def _is_single(self, name: str) -> bool:
        kind = self.kind(name)
        if name in self.by_outcome:
            return kind.rank == 1
        return not kind.fixed and not kind.rank and kind.sort is not Sort.FUNCTION

    def _sorted_out(self, condition: Term) -> Iterator[Term]:
        """What is left to be met, once the draw and the space have done their part."""
        core = condition
        while core.op == "every" or (core.op == "all" and core.body.op in ("every", *FUNCTION_CLASSES)):
            core = core.body
        if core.op in ("independent", "rademacher", *FUNCTION_CLASSES):
            return
        if core is not condition and core.op in ("integer", *MATRIX_CLASSES) and core.args[0].op == "entry":
            self.declared.setdefault(name_of(core.args[0]), set()).add(core.op)
        elif condition.variables - {name for name, kind in self.kinds.items() if kind == SIZE} != {WEIGHTS.name} or not (
            self.is_spelt_out and _is_of_a_distribution(condition)
        ):
            yield condition


def _read_at_outcomes(parts: Sequence[Term], count: Term | None) -> Iterator[str]:
    """The names that were random before the claim was spelt out. Signs are independent of them."""
    for binder in (part for part in parts if part.is_binder and count in part.ends):
        entries = (part for part in binder.body.subterms(bound=True) if part.op == "entry" and part.args[-1] is binder.index)
        yield from (entry.args[0].name for entry in entries if entry.args[0] is not WEIGHTS)


def _is_of_a_distribution(condition: Term) -> bool:
    if condition.op == "all":
        return condition.body.op == ">" and condition.body.args[0].op == "entry" and condition.body.args[1] is ZERO
    return condition.op == "==" and condition.args[0].op == "sum" and condition.args[0].body.op == "entry"


def name_of(subject: Term) -> str:
    return subject.args[0].name if subject.op == "entry" else subject.name


def _counted_by(term: Term) -> Sequence[Term]:
    if term.op in ("entry", "coordinate", "power"):
        return term.args[1:]
    if term.op == "==" and DIM in term.args:
        return term.args
    return [end for end in term.ends if end is not OO] if term.is_binder and term.op != "integral" else []


def plain(condition: Term) -> Term:
    """A relation that spells out a property, or an equation of vectors or matrices, as that."""
    if condition.op in ("all", "every"):
        return condition.rebound(plain(condition.body))
    if condition.op not in ("==", ">=", ">", "<=") or len(condition.args) != 2:
        return condition
    left, right = condition.args
    if condition.op == "==" and left is apply("floor", right):
        return apply("integer", right)
    if right is not ZERO:
        return condition
    if left.op == "eigmin" and condition.op in (">=", ">"):
        return apply("psd" if condition.op == ">=" else "pd", left.args[0])
    if left.op not in ("norm", "schatten") or condition.op not in ("==", "<=") or variables_of(left.args[1:]):
        return condition
    inside = left.args[0]
    if inside.op == "minus" and inside.args[1].op == "transpose" and inside.args[1].args[0] is inside.args[0]:
        return apply("symmetric", inside.args[0])
    return apply("equal", *inside.args) if inside.op == "minus" else apply("equal", inside, ZERO)
