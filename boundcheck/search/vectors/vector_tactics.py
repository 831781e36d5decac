"""The moves for goals with vectors or unknown functions."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from ...kernel.arrays.expansion import expansion_in
from ...kernel.goal import Goal
from ...kernel.replay import CONTRADICTION
from ...terms import DIM, OO, ZERO, Declined, Relation, Term, apply
from ..proving.plan import Move, Node, applying, is_evident, tactic
from ..structures.driver import routine
from ..structures.scalar_closing import atoms_of, by_scalars
from ..structures.summing.inducting import is_in_an_induction
from .coefficients import NoParameters
from .contracting import decays
from .coordinates import as_sums, has_coordinates
from .eliminating import Eliminations, vanishing_array
from .few_vectors import by_entries
from .gram import Gram
from .linearising import has_structure
from .potentials import growths_of_steps, iterates, margins, ranges_of, recurrences, with_one_step
from .setting import Setting
from .summing import SummedGram
from .telescoping import needs_peeling, peeled
from .two_points import applications, classes_of

LOOKED_FOR = ("inner", "norm", "value", "grad", "trace", "schatten", "coordinate")


@tactic(0, looks_for=LOOKED_FOR)
def expanding(goal: Goal) -> Iterator[Move]:
    if has_structure(goal.conclusion.gap):
        yield Move(0, _by_expanding)


def _by_expanding(node: Node) -> None:
    eliminations = Eliminations(node.goal)
    put_in = eliminations.in_words(node.goal.conclusion.gap)
    eliminations.identity(node.saying(f"{put_in}It follows by expanding both sides."))


@tactic(0.009, looks_for=LOOKED_FOR)
def cancelling(goal: Goal) -> Iterator[Move]:
    """If all that is left after expanding is what the premises speak of, the rest is a scalar claim."""
    gap = goal.conclusion.gap
    if goal.conclusion.op in ("<=", ">=") and has_structure(gap) and not goal.obstacle(gap):
        left = expansion_in(goal.context).real(gap)
        if set(atoms_of(left)) <= set(atoms_of(*goal.premises)) and not set(atoms_of(gap)) <= set(atoms_of(left)):
            yield Move(0.009, partial(_by_cancelling, left=left))


def _by_cancelling(node: Node, left: Term) -> None:
    same, rest = node.saying(f"Expanded, this says {left >= 0}.").apply("via", bound=left)
    same.apply("expand")
    routine(rest)


@tactic(0.01, looks_for=LOOKED_FOR)
def gram_matrix(goal: Goal) -> Iterator[Move]:
    conclusion = goal.conclusion
    if has_structure(conclusion.gap) and conclusion.op == "==":
        yield Move(0.01, _both_ways)
    elif has_structure(conclusion.gap) and conclusion.op == "!=":
        for op in "><":
            yield Move(0.05, partial(_knowing, relation=Relation(conclusion.left, op, conclusion.right)))
    elif kink := _subtracted_kink(goal):
        yield Move(0.01, partial(_by_cases, kink=kink))
    else:
        yield Move(0.01, _by_gram)
        yield Move(0.25, partial(_by_gram, is_thorough=True))


def _knowing(node: Node, relation: Relation) -> None:
    node.knowing(relation).apply("evident")


def _both_ways(node: Node) -> None:
    left, right = node.goal.conclusion.sides
    node.knowing(left <= right, left >= right).apply("evident")


def _by_contradiction(node: Node) -> Node:
    """What is said of parameters alone follows only where its denial leaves no vectors."""
    goal = node.goal
    if goal.conclusion.op not in ("==", "!=") and has_structure(Eliminations(goal)(goal.conclusion.gap)):
        return node
    if goal.conclusion != CONTRADICTION:
        holds, node = node.saying("Suppose not.").apply("split", on=goal.conclusion)
        holds.apply("evident")
    node, rest = node.apply("cut", lemma=ZERO > 0)
    rest.apply("evident")
    return node


def _by_gram(node: Node, is_thorough: bool = False) -> None:
    node = _by_contradiction(node)
    if factor := next(_factors_of_equalities(node.goal), None):
        node.apply("split", on=factor.eq(0))
        return
    if base := next(_bases_that_may_vanish(node.goal), None):
        node.apply("split", on=base.eq(0))
        return
    try:
        setting = Setting(node.goal)
    except NoParameters:
        emptying, rest = node.apply("cut", lemma=CONTRADICTION)
        by_scalars(emptying, [premise for premise in node.goal.premises if not has_structure(premise.gap)])
        rest.apply("evident")
        return
    if hidden := next(_hidden_equalities(setting), None):
        node.apply("split", on=hidden.eq(0))
    else:
        Gram(setting, is_thorough=is_thorough).prove(node)


def _factors_of_equalities(goal: Goal) -> Iterator[Term]:
    """Terms in the parameters of which a condition makes one 0, as y^2 == 1 does of y - 1 and y + 1."""
    for condition in Eliminations(goal).others:
        if condition.op == "==" and not has_structure(condition.gap) and not recurrences(goal):
            left, right = condition.sides
            bases = [base.term for base in goal.context.form(left**2 - right**2 if left.op == "abs" else condition.gap).powers]
            if len(bases) > 1 and not any(base.eq(0) in goal.premises for base in bases):
                yield from (base for base in bases if base.ne(0) not in goal.premises)


def _bases_that_may_vanish(goal: Goal) -> Iterator[Term]:
    """The laws of a parameter's powers need it positive."""
    for part in goal.conclusion.gap.subterms():
        if part.op == "pow" and part.args[1].variables & goal.integers and not has_structure(part):
            base = part.args[0]
            if goal.context.shows(base >= 0) and not goal.context.shows(base > 0) and base.eq(0) not in goal.premises:
                yield base


def _hidden_equalities(setting: Setting) -> Iterator[Term]:
    """The gaps of those inequalities among the parameters that leave no room."""
    for condition in setting.conditions:
        is_open = condition.gap.eq(0) not in setting.goal.premises and condition.gap.ne(0) not in setting.goal.premises
        values = setting.parameters(condition.gap) if condition.op in ("<=", ">=") and is_open else None
        if values and not values.values.any():
            yield condition.gap


@tactic(0.02, looks_for=["sum", "total", "all"])
def adding_up_steps(goal: Goal) -> Iterator[Move]:
    if goal.conclusion.op in ("==", "!=") or is_in_an_induction(goal) or decays(goal) or _subtracted_kink(goal):
        return
    for position, binder in enumerate(ranges_of(goal)[:2]):
        is_peeled = needs_peeling(goal, binder)
        if position and is_peeled:
            continue
        move = partial(_by_summing, binder=binder)
        yield Move(0.02 + 0.1 * position, partial(move, is_peeled=is_peeled, is_wide=False))
        # A step size that changes is compared with the next one, which the last index does not have.
        yield Move(0.12 + 0.1 * position, partial(move, is_peeled=is_peeled or _has_growing_margins(goal, binder), is_wide=True))


def _has_growing_margins(goal: Goal, binder: Term) -> bool:
    index, inside = goal.inside(binder)
    inside = with_one_step(Node(inside), index, []).goal
    return bool(growths_of_steps(inside, index) and margins(inside, iterates(inside, index)))


def _by_summing(node: Node, binder: Term, is_peeled: bool, is_wide: bool) -> None:
    # Instances of a recurrence at the ends would only stand in the way.
    goal = node.goal
    known = [
        relation
        for relation in goal.known
        if not vanishing_array(relation) and (relation.op != "==" or has_structure(relation.gap))
    ]
    node = node.keeping(list(goal.hypotheses), known) if len(known) < len(goal.known) else node
    if is_peeled:
        node, binder = peeled(node, binder)
    node = _by_contradiction(node)
    SummedGram(node.goal, binder, is_wide).prove(node)


@tactic(0.15, looks_for=["inner"])
def sizes_in_sums(goal: Goal) -> Iterator[Move]:
    """A sum of inner products of two sequences is at most that of their norms' products, which is a sum of reals."""
    for fold in (part for part in goal.conclusion.gap.subterms() if part.op == "sum" and part.last is not OO):
        products = [
            part for part in fold.body.subterms() if part.op == "inner" and all(fold.index.name in v.variables for v in part.args)
        ]
        if len(products) == 1 and not recurrences(goal):
            sizes = fold.rebound(
                fold.body.replace({products[0]: apply("norm", products[0].args[0]) * apply("norm", products[0].args[1])})
            )
            for relation in (fold <= sizes, -fold <= sizes):
                if relation not in goal.premises:
                    yield Move(0.15, partial(_adding_up, relations=(fold <= sizes, -fold <= sizes)))
                    return


def _adding_up(node: Node, relations: Iterable[Relation]) -> None:
    node.saying("Use Cauchy-Schwarz on each term.")
    for relation in relations:
        node = node.then("add_up", relation=relation)


@tactic(0.1, looks_for=["norm", "inner"])
def coordinates(goal: Goal) -> Iterator[Move]:
    relations = (goal.conclusion, *goal.hypotheses)
    has_norms = any(atom.op in ("norm", "inner") for atom in atoms_of(*relations))
    is_new = not any(relation.op == "==" and relation.right.is_binder and relation.right.last is DIM for relation in goal.known)
    if has_norms and is_new and any(has_coordinates(term) for term in (*(r.gap for r in relations), *goal.assumptions)):
        yield Move(0.1, as_sums)


@tactic(0.2, looks_for=["inner", "norm"])
def gram_entries(goal: Goal) -> Iterator[Move]:
    if has_structure(goal.conclusion.gap):
        yield Move(0.2, by_entries)


def _subtracted_kink(goal: Goal) -> Term | None:
    """An absolute value, a maximum or a minimum in the goal of which a bound from the far side is needed."""
    gap = goal.conclusion.gap
    for part in reversed(list(gap.subterms())):
        if part.op in ("abs", "max", "min") and has_structure(part) and len(part.args) <= 2:
            with suppress(Declined):
                linear = Setting(goal).linear
                atoms = {atom for monomial in linear(part) for atom, _ in monomial}
                signs = {c.sign for m, c in linear(gap).items() if any(atom in atoms for atom, _ in m)}
                if signs - {-1 if part.op == "min" else 1}:
                    return part
    return None


def _by_cases(node: Node, kink: Term) -> None:
    first, second = (kink.args[0], -kink.args[0]) if kink.op == "abs" else kink.args
    test = first >= 0 if kink.op == "abs" else first >= second if kink.op == "max" else first <= second
    for case, value in zip(node.apply("split", on=test), (first, second), strict=True):
        case.apply("substitute", old=kink, new=value)


@tactic(0.05, looks_for=["increasing"])
def orders(goal: Goal) -> Iterator[Move]:
    """An increasing function says something of two points once it is known which is the larger."""
    gaps = [relation.gap for relation in (goal.conclusion, *goal.premises)]
    for function, classes in classes_of(goal).items():
        points = dict.fromkeys(application.args[1] for application in applications(goal, function, gaps))
        for x, y in itertools.combinations(points, 2) if "increasing" in classes else ():
            if not is_evident(goal, x <= y) and not is_evident(goal, x >= y):
                yield Move(0.05, applying("split", on=x <= y))
                return
