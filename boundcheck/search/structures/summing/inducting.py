"""Induction on a length or an index, with a potential to strengthen the statement where that is needed."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from functools import partial

from ....kernel.evident.forms import expand, polynomial_term
from ....kernel.goal import Goal
from ....kernel.records.folds import FOLDS
from ....kernel.rules.independent import signs_of
from ....kernel.rules.rearranging import joined, singled_out
from ....terms import OO, ZERO, Relation, Term, apply, fresh_name, num, relations_of, var
from ...proving.plan import Move, Node, applying, tactic
from ...proving.samples import explicit_bounds
from ..assumption_instances import granted, index_context, instance_at, instantiated
from ..driver import routine
from ..probes import probe_of
from ..scalar_closing import atoms_of
from .sum_steps import defining, substituting
from .term_by_term import isolated
from .views import View, folds_in, free_parts, is_fold, outer_sums, view_of, with_atom

MOST_UNFOLDED, MOST_MOVES = 6, 4
#: Builds the step of an induction, given its node and its index.
Step = Callable[[Node, Term], None]


def _tidy_indices(goal: Goal, term: Term) -> Term:
    """With x[j] for x[j - 1 + 1], and likewise in the ends of folds."""
    if term.is_scalar:
        return term
    light = index_context(goal)
    places = range(1, len(term.args)) if term.op == "entry" else range(2, 4) if term.op in FOLDS else ()
    parts = [
        light.form(part).term if k in places and part is not OO else _tidy_indices(goal, part) for k, part in enumerate(term.args)
    ]
    return apply(term.op, *parts) if parts else term


def _is_counted(goal: Goal, term: Term) -> bool:
    """A fold of reals, or a signed sum of vectors or matrices. Other sums of these are left to the Gram method."""
    return is_fold(term) or (term.op == "total" and not signs_of(goal).isdisjoint(term.body.subterms()))


def with_term_apart(goal: Goal, fold: Term, at: Term) -> Term:
    return _tidy_indices(goal, joined(fold, singled_out(fold, at)))


def _last_apart(goal: Goal, fold: Term) -> Term:
    return with_term_apart(goal, fold, fold.last)


def writing_apart(node: Node, fold: Term, at: Term) -> Node:
    """Go on with the fold's term at this index written apart. It may be a sum of vectors or matrices."""
    node, new = defining(node, fold), with_term_apart(node.goal, fold, at)
    if fold.op != "total":
        return substituting(node, fold, new, lambda equal: equal.apply("single_out", fold=fold, at=at))
    equal, rest = node.apply("exchange", old=fold, new=new)
    equal.apply("single_out", fold=fold, at=at)
    return rest


def _peeled(goal: Goal, term: Term, is_due: Callable[[Term], bool]) -> Term:
    if term.op in FOLDS and is_due(term):
        return _peeled(goal, _last_apart(goal, term), is_due)
    return apply(term.op, *(_peeled(goal, part, is_due) for part in term.args)) if term.args and not term.is_scalar else term


def peeling(node: Node, is_due: Callable[[Term], bool]) -> Node:
    """Go on with the last term of these folds written apart, also under other binders."""
    while True:
        atoms = [atom for atom in folds_in(node.goal.conclusion) if atom.op in FOLDS]
        totals = [part for part in free_parts(node.goal.conclusion.gap) if part.op == "total"]
        due = next(filter(is_due, reversed([*totals, *atoms])), None)
        outer = next((atom for atom in atoms if _peeled(node.goal, atom, is_due) is not atom), None)
        if due is not None:
            node = writing_apart(node, due, due.last)
        elif outer is not None:
            new = _peeled(node.goal, outer, is_due)
            node = substituting(node, outer, new, partial(_peel_inside, old=outer, new=new, is_due=is_due))
        else:
            return node


def _peel_inside(node: Node, old: Term, new: Term, is_due: Callable[[Term], bool]) -> None:
    peeling(node.apply("alike", left=old, right=new)[0], is_due)


def is_in_an_induction(goal: Goal) -> bool:
    return any(map(_is_hypothesis_of_a_step, goal.assumptions))


def hypotheses_of_steps(goal: Goal) -> list[Term]:
    return list(filter(_is_hypothesis_of_a_step, goal.assumptions))


def _is_hypothesis_of_a_step(assumption: Term) -> bool:
    return assumption.op == "all" and assumption.index.name.startswith("k_")


def by_induction(node: Node, statement: Relation, k: Term, start: Term, end: Term, stepping: Step | None = None) -> Node:
    """Go on with the statement at k = end. Its base and its step are left to the search."""
    index = var(fresh_name("k_", node.goal.variables | statement.variables))
    claim = apply("all", statement.replace({k: index}).term, index, start, end)
    each, rest = node.apply("induction", statement=claim)
    j, earlier = each.goal.hypotheses[-1].left, each.goal.assumptions[-1]
    base, step = each.apply("split", on=j <= start)
    base.apply("substitute", old=j, new=start)
    if (before := instance_at(index_context(step.goal), earlier, [j - 1])) is not None:
        step = granted(step, [before])
        if stepping:
            stepping(step, j)
        else:
            peeling(step, partial(_is_longer, step.goal, j=j, statement=statement, k=k))
    *_, rest = rest.apply("instance", assumption=claim, at=[end])
    return rest.then("forget", keep=list(node.goal.assumptions))


def _is_longer(goal: Goal, fold: Term, j: Term, statement: Relation, k: Term) -> bool:
    """Whether the fold ends where one of the statement's folds ends at j, and none ends at j - 1."""
    light = index_context(goal)
    ends = [part.last for part in statement.gap.subterms(bound=True) if part.op == fold.op and k.name in part.last.variables]
    now, before = ({light.form(end.replace({k: at})) for end in ends} for at in (j, j - 1))
    return light.form(fold.last) in now - before


@tactic(0.02, looks_for=FOLDS)
def increments(goal: Goal) -> Iterator[Move]:
    """If sums cancel from the growth of the gap, and that seems to have a sign, it is all that a step needs."""
    view = view_of(goal)
    for earlier in filter(_is_hypothesis_of_a_step, goal.assumptions):
        [before] = relations_of(earlier.at(earlier.last)) or []
        growth = view.simplified(goal.conclusion.gap - before.gap)
        wanted = growth.eq(0) if before.op == "==" else growth >= 0
        if len(folds_in(wanted)) < len(folds_in(goal.conclusion)) and view.probe.allows(wanted):
            yield Move(0.02, applying("cut", lemma=wanted))


@tactic(0, looks_for=FOLDS)
def unfolding(goal: Goal) -> Iterator[Move]:
    """A fold of a few terms is written out."""
    light = index_context(goal)

    def written_out(term: Term) -> Term:
        if term.is_scalar or not term.args:
            return term
        count = light.form(term.last - term.first + 1).term if _is_counted(goal, term) else ZERO - 1
        if count.op == "num" and count.value.denominator == 1 and 0 <= count.value <= MOST_UNFOLDED:
            parts = [written_out(_tidy_indices(goal, term.at(term.first + k))) for k in range(int(count.value))]
            empty = ZERO * term.at(term.first) if term.op == "total" else FOLDS[term.op].empty
            return joined(term, parts) if parts else term if empty is None else empty
        return apply(term.op, *map(written_out, term.args))

    for atom in atoms_of(goal.conclusion, *goal.hypotheses):
        if (new := written_out(atom)) is not atom and goal.obstacle(atom) is None:
            yield Move(0, partial(_write_out, old=atom, new=new))


def _write_out(node: Node, old: Term, new: Term) -> None:
    def prove(equal: Node) -> None:
        if old.op == new.op and old.is_binder and old.ends == new.ends:
            equal.then("alike", left=old, right=new).apply("evident")
        else:
            has_arrays = any(part.op == "total" for part in old.subterms())
            defining(instantiated(equal, new), new).apply("expand" if has_arrays else "evident")

    substituting(node, old, new, prove)


def _recurs(goal: Goal, entry: Term) -> bool:
    """Whether an assumption ties entries of this sequence to each other."""
    for assumption in goal.assumptions if entry.op == "entry" else ():
        if len({part for part in assumption.subterms(bound=True) if part.op == "entry" and part.args[0] is entry.args[0]}) > 1:
            return True
    return False


def _lengths(goal: Goal) -> list[Term]:
    """The integers on which the conclusion's ranges and indices depend."""
    parts = [part for side in goal.conclusion.sides for part in side.subterms(bound=True)]
    places = [part.last for part in parts if _is_counted(goal, part)]
    places += [i for part in parts if _recurs(goal, part) for i in part.args[1:]]
    names = (name for place in places for name in sorted(place.variables & goal.integers & goal.conclusion.variables))
    return list(map(var, dict.fromkeys(names)))


def _in_places(term: Term, n: Term, k: Term) -> Term:
    """With k for n in indices and in the ends of folds only."""
    if n.name not in term.variables or not term.args:
        return term
    places = range(1, len(term.args)) if term.op == "entry" else range(2, 4) if term.op in FOLDS else ()
    return apply(term.op, *(p.replace({n: k}) if at in places else _in_places(p, n, k) for at, p in enumerate(term.args)))


def _starts(goal: Goal, n: Term) -> list[Term]:
    lowest = index_context(goal).enclose(n).lo
    others = [bound.right for bound in explicit_bounds(goal.premises, n.name) if bound.op == ">=" and bound.right.variables]
    whole = [term for term in others if term.variables <= goal.integers]
    return whole[:1] or ([num(int(lowest.floor().unique_fmpz()))] if lowest.is_finite() else [])


def _monomials(view: View, term: Term, is_chosen: Callable[[Term], bool]) -> Term:
    parts = expand(view.form(term)).items()
    return view.show(polynomial_term({monomial: c for monomial, c in parts if is_chosen(view.show(monomial.term))}))


def _later_part(view: View, term: Term, is_later: Callable[[Term], bool]) -> Term:
    """The monomials of the term that read such an entry."""
    return _monomials(view, term, lambda part: any(map(is_later, part.subterms(bound=True))))


def _potentials(goal: Goal, wanted: Relation, n: Term) -> Iterator[Term]:
    """What a telescoping sum leaves at its far end, which the bound has thrown away."""
    view, light = view_of(goal), index_context(goal)
    for fold in (fold for fold in outer_sums(wanted) if n.name in fold.last.variables):
        after = light.form(fold.last + 1).term

        def reads(part: Term, index: Term) -> bool:
            return part.op == "entry" and any(light.form(each - index).term is ZERO for each in part.args[1:])

        last_term = with_atom(wanted, fold, _tidy_indices(goal, fold.at(fold.last))).gap
        yield _later_part(view, last_term, partial(reads, index=after))
        start = with_atom(wanted, fold, ZERO).gap
        lasting = _monomials(view, start, lambda part: n.name not in part.variables and not folds_in(part.eq(0)))
        for initial in (_later_part(view, start, partial(reads, index=fold.first)), lasting):
            entries = [part for part in initial.subterms(bound=True) if reads(part, fold.first)]
            later = {e: apply("entry", e.args[0], *(after if i is fold.first else i for i in e.args[1:])) for e in entries}
            yield initial.replace(later) if later else ZERO


def _sharper(goal: Goal) -> Iterator[Relation]:
    """The conclusion; with a sum alone on one side; and with first entries in the place of their bounds."""
    alone = (isolated(goal, fold) for fold in outer_sums(goal.conclusion)[:2])
    bounds = [r for premise in goal.hypotheses for r in (premise, premise.mirrored()) if r.right.op == "var" and r.left.scope]
    for wanted in dict.fromkeys([goal.conclusion, *(each for each in alone if each is not None)]):
        yield wanted
        for bound in bounds:
            if bound.right.name in wanted.variables and not folds_in(bound):
                yield wanted.replace({bound.right: bound.left})


def _statements(goal: Goal, n: Term, k: Term) -> Iterator[Relation]:
    for wanted in _sharper(goal):
        potentials = [] if wanted.op == "==" else [each for each in _potentials(goal, wanted, n) if each is not ZERO]
        for stronger in (wanted, *(Relation(wanted.gap, ">" + wanted.op[1:], potential) for potential in potentials)):
            yield stronger.replace({n: k})
            yield Relation(_in_places(stronger.left, n, k), stronger.op, _in_places(stronger.right, n, k))


def _induct(node: Node, statement: Relation, k: Term, start: Term, n: Term) -> None:
    routine(instantiated(by_induction(node, statement, k, start, n), *statement.replace({k: n}).sides))


def _candidates(goal: Goal) -> Iterator[Move]:
    k = var(fresh_name("k", goal.variables | {p.index.name for p in goal.conclusion.gap.subterms(bound=True) if p.is_binder}))
    for n in _lengths(goal):
        for start in _starts(goal, n):
            anywhere = goal.with_integer(k.name).given(k >= start, k <= n)
            later = probe_of(anywhere.given(k > start))
            for rank, statement in enumerate(dict.fromkeys(_statements(goal, n, k))):
                growth = Relation(statement.gap, "==" if statement.op == "==" else ">=", statement.gap.replace({k: k - 1}))
                if k.name in statement.variables and probe_of(anywhere).confirms(statement):
                    cost = 0.1 if later.size and later.allows(growth) else 0.2 if rank < 2 else 0.3
                    yield Move(cost + rank / 1000, partial(_induct, statement=statement, k=k, start=start, n=n))


@tactic(0.1, looks_for=[*FOLDS, "entry"])
def inductions(goal: Goal) -> Iterator[Move]:
    if not is_in_an_induction(goal) and goal.conclusion.op != "!=":
        yield from itertools.islice(sorted(_candidates(goal), key=lambda move: move.cost), MOST_MOVES)
