"""The closing step: each real that is no function of reals becomes a new variable, and the scalar engine does the rest."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from flint import arb

from ...kernel.evident.context import Context, context_of
from ...kernel.evident.forms import Form
from ...kernel.goal import Goal
from ...kernel.records.atoms import is_integer
from ...terms import SIGNATURES, Domain, Relation, Term, fresh_name, var, variables_of
from ..proving.engine import seems_true
from ..proving.plan import Move, Node, tactic
from ..proving.samples import samples_of
from .driver import shows


def atoms_of(*items: Term | Relation) -> list[Term]:
    """The largest parts that are no functions of reals, such as x[i], inner(u, v) and a sum of entries."""
    terms = (side for item in items for side in (item.sides if isinstance(item, Relation) else (item,)))
    return list(dict.fromkeys(atom for term in terms for atom in _atoms(term)))


def _atoms(term: Term) -> list[Term]:
    if term.is_scalar:
        return []
    if not term.args or not SIGNATURES[term.op].scalar or (term.is_binder and not term.body.is_scalar):
        return [term]
    return [atom for argument in term.args for atom in _atoms(argument)]


def _stem(atom: Term) -> str:
    if atom.op in ("entry", "symbol"):
        return "_".join(re.findall(r"[A-Za-z0-9]+", str(atom))[:2]) + "_" * (atom.op == "symbol")
    return "S" if atom.is_binder else "u"


class Abstraction:
    """Variables for the atoms of some relations. Atoms that are evidently multiples of each other share one."""

    def __init__(self, goal: Goal, relations: Sequence[Relation], also: Iterable[Term] = ()) -> None:
        self.goal = goal
        self.values: dict[str, Term] = {}
        self.changes: dict[Term, Term] = {}
        self._by_shape: dict[Form, Term] = {}
        parts = (part for relation in relations for side in relation.sides for part in side.subterms(bound=True))
        self._taken = set(goal.variables | variables_of(parts))
        for atom in dict.fromkeys((*also, *atoms_of(*relations))):
            self.changes[atom] = self._stand_in(atom)

    def _stand_in(self, atom: Term) -> Term:
        context = self.goal.context
        form = context.form(atom)
        if form.term.is_scalar and context.obstacle(form.term) is None:
            return form.term
        if (twin := self._by_shape.setdefault(form.monomial, atom)) is not atom:
            ratio = context.form(atom / twin)
            return self.changes[twin] if form == context.form(twin) else ratio.term * self.changes[twin]
        name = fresh_name(_stem(atom), self._taken)
        self._taken.add(name)
        self.values[name] = atom
        return var(name)

    def general(self, conclusion: Relation, premises: Iterable[Relation]) -> Goal:
        """The scalar statement, with what is evident of each atom among its conditions."""
        statement = conclusion.replace(self.changes)
        conditions = [relation.replace(self.changes) for relation in premises]
        names = variables_of([statement, *conditions])
        whole = frozenset(name for name in names if name in self.goal.integers or self._is_whole(name))
        for name in sorted(names.intersection(self.values)):
            for signs in ([var(name) > 0, var(name) >= 0, var(name) < 0, var(name) <= 0], [var(name) <= 1]):
                shown = next((sign for sign in signs if self.goal.context.shows(sign.subs(self.values))), None)
                if shown is not None and not self._plain(conditions, whole).shows(shown):
                    conditions.append(shown)
        kept = (relation for relation in conditions if relation.left is not relation.right)
        return Goal.on(Domain(tuple(dict.fromkeys(kept)), whole), statement)

    @staticmethod
    def _plain(conditions: list[Relation], whole: frozenset[str]) -> Context:
        return context_of(tuple(relation for relation in conditions if len(relation.variables) == 1), whole)

    def _is_whole(self, name: str) -> bool:
        atom = self.values.get(name)
        return atom is not None and atom.op in ("symbol", "rank", "indicator") and self.goal.context.shows(is_integer(atom))

    def close(self, node: Node, general: Goal) -> None:
        at = {name: value for name, value in self.values.items() if name in general.variables}
        node.instance_of(general, at)
        for child in node.children[1:]:
            if child.goal.conclusion not in child.goal.premises:
                child.goal.require_evident(child.goal.conclusion)
            child.close("evident")


def by_scalars(node: Node, premises: Iterable[Relation], hiding: Iterable[Term] = ()) -> Goal:
    """Close a defined goal by a scalar lemma with just these premises, which must be evident. It returns that lemma.

    The terms in `hiding` become variables too, so that the lemma does not see how they are made.
    """
    premises = list(premises)
    abstraction = Abstraction(node.goal, [node.goal.conclusion, *premises], hiding)
    general = abstraction.general(node.goal.conclusion, premises)
    abstraction.close(node, general)
    return general


def _connected(general: Goal, seeds: frozenset[str], barred: frozenset[str]) -> Goal:
    """With the conditions that bear on these names, directly or through others, and hold no barred name."""
    usable = [relation for relation in general.hypotheses if not relation.variables & barred]
    names = seeds
    while (wider := names | variables_of(relation for relation in usable if relation.variables & names)) != names:
        names = wider
    kept = tuple(relation for relation in usable if relation.variables & names or not relation.variables)
    return Goal.on(Domain(kept, general.integers & names), general.conclusion)


def _selections(general: Goal, atoms: frozenset[str]) -> Iterator[Goal]:
    """From few conditions to many: first those with no atom but the conclusion's, then those a step away, then all."""
    wanted = general.conclusion.variables
    near = wanted | variables_of(relation for relation in general.hypotheses if relation.variables & wanted - general.integers)
    for barred in (atoms - wanted, atoms - near, frozenset()):
        yield _connected(general, wanted or general.variables, barred)


def _cores(goal: Goal, hiding: Iterable[Term] = ()) -> Iterator[tuple[Abstraction, Goal]]:
    """The scalar lemmas that seem true, from few conditions to many."""
    if goal.obstacle(goal.conclusion.gap):
        return
    premises = [relation for relation in goal.premises if relation.left is not relation.right]
    abstraction = Abstraction(goal, [goal.conclusion, *premises], (t for t in hiding if goal.obstacle(t) is None))
    whole = abstraction.general(goal.conclusion, premises)
    for general in dict.fromkeys(_selections(whole, frozenset(abstraction.values))):
        is_defined = general.hypotheses == whole.hypotheses or general.obstacle(general.conclusion.gap) is None
        if seems_true(general) and (is_defined or all(map(arb.is_finite, samples_of(general).values(general.conclusion.gap)))):
            yield abstraction, general


def try_scalars(node: Node, hiding: Iterable[Term]) -> None:
    """Close the goal by a scalar lemma with variables for these terms, if one seems true. Otherwise it is left to the search."""
    found = None if shows(node.goal, node.goal.conclusion) else next(_cores(node.goal, hiding), None)
    if found and samples_of(found[1]).points:
        found[0].close(node, found[1])


@tactic(0)
def scalar_core(goal: Goal) -> Iterator[Move]:
    cores = _cores(goal)
    for first in itertools.islice(cores, 1):
        is_sampled = bool(samples_of(first[1]).points)
        # With no sample, nothing shows that fewer conditions will do.
        abstraction, general = first if is_sampled else [first, *cores][-1]
        yield Move(0 if is_sampled or goal.conclusion.gap.is_scalar else 0.008, partial(abstraction.close, general=general))


@tactic(0.4)
def scalar_core_with_more(goal: Goal) -> Iterator[Move]:
    """The samples may have missed that the first lemma lacks a condition."""
    for abstraction, general in list(_cores(goal))[1:][-1:]:
        yield Move(0.4, partial(abstraction.close, general=general))
