"""A goal, or the inside of one of its sums, seen as scalar algebra. A view only proposes: the kernel checks what comes of it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from ....kernel.evident.context import Context, context_of
from ....kernel.evident.forms import Form, as_exponent, expand, make, multiply, pieces_of, power
from ....kernel.goal import Goal
from ....kernel.opening import WEIGHTS, weight
from ....kernel.records.folds import FOLDS
from ....numerics.effort import remembered, spend
from ....terms import ONE, OO, Relation, Term, apply, fresh_name, relations_of, var
from ...proving.plan import Node
from ..assumption_instances import index_context, instantiated
from ..probes import Probe, probe_of
from ..scalar_closing import atoms_of

LONGEST_PREMISE, LONGEST_SIGN = 24, 9


def is_fold(term: Term) -> bool:
    """Whether it is a finite fold of reals that the scalar engine cannot see into."""
    return term.op in FOLDS and term.op != "total" and term.last is not OO and not term.is_scalar


def is_mean(term: Term) -> bool:
    return term.op == "sum" and term.last.op == "symbol" and term.last.name != "dim"


def is_weight(term: Term) -> bool:
    return term.op == "entry" and term.args[0] is WEIGHTS


def free_parts(term: Term, bound: frozenset[str] = frozenset()) -> Iterator[Term]:
    """The structured parts that hold no bound name, also those under a binder; inner ones first."""
    if term.is_scalar:
        return
    for argument in term.ends if term.is_binder else term.args:
        yield from free_parts(argument, bound)
    if term.is_binder:
        yield from free_parts(term.body, bound | {term.index.name})
    if not term.variables & bound:
        yield term


def folds_in(*relations: Relation) -> list[Term]:
    parts = (part for relation in relations for side in relation.sides for part in free_parts(side))
    return list(dict.fromkeys(filter(is_fold, parts)))


def outer_sums(*items: Relation | Term) -> list[Term]:
    """The sums that stand inside no other atom."""
    return [atom for atom in atoms_of(*items) if atom.op == "sum" and is_fold(atom)]


def is_index(name: str) -> bool:
    """Whether the kernel may have given this name to the index of a range."""
    return name.rstrip("0123456789") == "j"


def is_pointwise(goal: Goal) -> bool:
    """Whether the goal is about the terms at its newest index, so that its folds are mere parameters."""
    indices = [r.left for r in goal.hypotheses if r.op == "<=" and r.left.op == "var" and r.left.name in goal.integers]
    newest = {index.name for index in indices[-1:] if is_index(index.name)} & goal.conclusion.variables
    return bool(newest) and not any(newest & fold.variables for fold in folds_in(goal.conclusion))


def open_sums(goal: Goal) -> list[Term]:
    """The sums of the conclusion that a tactic should work on."""
    return [] if is_pointwise(goal) else distinct(view_of(goal), outer_sums(goal.conclusion))


def with_atom(relation: Relation, atom: Term, value: Term) -> Relation:
    """The relation with a value for the atom, except inside other atoms."""
    return relation.replace({**{other: other for other in atoms_of(relation)}, atom: value})


class View:
    """Each atom has a variable, but an indicator is seen into."""

    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.atoms: dict[Term, Term] = {}
        self._light = index_context(goal)
        self._by_form: dict[Form, Term] = {}

    def hide(self, term: Term) -> Term:
        return term.replace({atom: self._stand_in(atom) for atom in atoms_of(term)})

    def _stand_in(self, atom: Term) -> Term:
        if atom.op == "indicator" and relations_of(atom.args[0]):
            inner = atoms_of(*(relations_of(atom.args[0]) or ()))
            return atom.replace({part: self._stand_in(part) for part in inner})
        form = self._light.form(atom)
        if form.term.is_scalar and not atom.is_binder:
            return form.term
        if form not in self._by_form:
            self._by_form[form] = var(f"atom__{len(self.atoms)}")
            self.atoms[self._by_form[form]] = atom
        return self._by_form[form]

    def show(self, term: Term) -> Term:
        return term.replace({variable: atom for variable, atom in self.atoms.items() if variable.name in term.variables})

    @cached_property
    def premises(self) -> list[Relation]:
        hidden = (Relation(self.hide(r.left), r.op, self.hide(r.right)) for r in self.goal.premises if r.left is not r.right)
        return [relation for relation in hidden if relation.gap.size <= LONGEST_PREMISE]

    @cached_property
    def context(self) -> Context:
        spend(len(self.premises) / 4)
        for side in self.goal.conclusion.sides:
            self.hide(side)
        signs = [variable >= 0 for variable, atom in self.atoms.items() if self._light.shows(atom >= 0)]
        short = (relation for relation in self.premises if relation.gap.size <= LONGEST_SIGN)
        return context_of((*short, *signs), self.goal.integers)

    @cached_property
    def probe(self) -> Probe:
        return probe_of(self.goal)

    def form(self, term: Term) -> Form:
        return self.context.form(self.hide(term))

    def simplified(self, term: Term) -> Term:
        return self.show(self.form(term).term)

    def shows(self, relation: Relation) -> bool:
        return self.context.shows(Relation(self.hide(relation.left), relation.op, self.hide(relation.right)))

    def bounds_of(self, term: Term) -> Iterator[Relation]:
        """The premises that have the term alone on one side, written with it on the left."""
        hidden = self.hide(term)
        for relation in (turned for premise in self.premises for turned in (premise, premise.mirrored())):
            if relation.left is hidden and relation.op != "!=" and hidden not in relation.right.subterms():
                yield Relation(term, relation.op, self.show(relation.right))

    def value_of(self, fold: Term) -> Term:
        """What a premise says that it equals, if that holds no atom; the length of a sum of ones; or else the fold itself."""
        if fold.op == "sum" and fold.body is ONE and self._light.shows(fold.last - fold.first + 1 >= 0):
            return self._light.form(fold.last - fold.first + 1).term
        return next((bound.right for bound in self.bounds_of(fold) if bound.op == "==" and bound.right.is_scalar), fold)


class Inside(View):
    """At a new index in the range of some folds, with what the assumptions say of the entries that they read."""

    def __init__(self, goal: Goal, folds: tuple[Term, ...]) -> None:
        self.like = folds[0]
        self.index, inside = goal.inside(self.like)
        bodies = [fold.at(self.index) for fold in folds]
        super().__init__(instantiated(Node(inside.asking(sum(bodies[1:], bodies[0]) >= 0)), *bodies).goal)

    def body(self, fold: Term) -> Term:
        return fold.at(self.index)

    def moves(self, hidden: Term) -> bool:
        return self.index.name in self.show(hidden).variables

    def summed(self, body: Term, op: str = "sum") -> Term:
        index = var(fresh_name(self.like.index.name, body.variables - {self.index.name}))
        return apply(op, body.replace({self.index: index}), index, *self.like.ends)

    def factors(self, form: Form) -> list[Form]:
        """Its powers, with exp(a + b) as two."""
        return [
            make(1, {base: as_exponent(piece.scaled(count))})
            for base, exponent in form.powers.items()
            for piece, count in pieces_of(exponent)
        ]

    def parted(self, form: Form) -> tuple[Form, Form]:
        """The factor that is the same at each index, and the rest."""
        moving = multiply(*(factor for factor in self.factors(form) if self.moves(factor.term)))
        return multiply(form, power(moving, -1)), moving

    def monomials(self, form: Form) -> dict[Form, Term]:
        """The form as a combination of monomials that move with the index; the coefficients do not."""
        grouped: dict[Form, Term] = {}
        steady, moving = self.parted(form)
        for monomial, count in expand(moving).items():
            coefficient, rest = self.parted(multiply(monomial.scaled(count), steady))
            grouped[rest] = grouped[rest] + coefficient.term if rest in grouped else coefficient.term
        return {rest: self.show(self.context.form(coefficient).term) for rest, coefficient in grouped.items()}

    def moment(self, monomial: Form) -> Term:
        """The sum of the monomial, with the weight in front if it is a mean."""
        if not is_mean(self.like):
            return self.summed(self.show(monomial.term))
        rest = self.unweighted(monomial)
        return self.summed(weight(self.index) if rest is ONE else weight(self.index) * rest)

    def unweighted(self, form: Form) -> Term:
        return self.show(multiply(form, power(self.form(weight(self.index)), -1)).term)


@remembered
def view_of(goal: Goal) -> View:
    return View(goal)


@remembered
def inside_of(goal: Goal, *folds: Term) -> Inside:
    spend(1)
    return Inside(goal, folds)


def sums_like(goal: Goal, fold: Term) -> list[Term]:
    """The sums over this range that the goal speaks of, those of its conclusion first; and the count, unless it is a mean."""
    view, stated = view_of(goal), [relation for relation in goal.premises if relation.left is not relation.right]
    found = [other for other in folds_in(goal.conclusion, *stated) if other.op == "sum" and other.ends == fold.ends]
    count = [] if is_mean(fold) else [apply("sum", ONE, fold.index, *fold.ends)]
    return [*distinct(view, found), *count]


def distinct(view: View, atoms: Iterable[Term]) -> list[Term]:
    by_name: dict[Term, Term] = {}
    for atom in atoms:
        by_name.setdefault(view.hide(atom), atom)
    return list(by_name.values())


def inverted(term: Term, part: Term, value: Term) -> Term | None:
    """A guess at the value of the part, which occurs once, at which the term has the given value."""
    while term is not part:
        holding = [k for k, argument in enumerate(term.args) if part in argument.subterms()]
        if len(holding) != 1 or (term.op, holding[0]) not in _UNDOING or len(term.args) > 1 + (term.op in _BINARY):
            return None
        value, term = _UNDOING[term.op, holding[0]](value, term.args[-1 - holding[0]]), term.args[holding[0]]
    return value


_BINARY = ("add", "sub", "mul", "div", "pow")
_UNDOING = {
    **dict.fromkeys((("add", 0), ("add", 1)), lambda y, other: y - other),
    **dict.fromkeys((("mul", 0), ("mul", 1)), lambda y, other: y / other),
    ("sub", 0): lambda y, other: y + other,
    ("sub", 1): lambda y, other: other - y,
    ("div", 0): lambda y, other: y * other,
    ("div", 1): lambda y, other: other / y,
    ("pow", 0): lambda y, other: y ** (1 / other),
    ("pow", 1): lambda y, other: apply("log", y) / apply("log", other),
    ("neg", 0): lambda y, _: -y,
    ("abs", 0): lambda y, _: y,
    ("exp", 0): lambda y, _: apply("log", y),
    ("log", 0): lambda y, _: apply("exp", y),
    ("sqrt", 0): lambda y, _: y**2,
}
