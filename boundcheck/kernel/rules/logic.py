"""The rules of logic and algebra. Each takes a goal and returns what is left to prove, or raises CertificateError.

D stands for a goal's hypotheses. "D |- C" always includes that C is defined on D.
"""

from __future__ import annotations

from ...terms import ONE, OO, CertificateError, Domain, Relation, Term, var, variables_of
from ..evident.forms import multiply
from ..goal import Goal, Goals
from ..records import signs as sg
from ..records.atoms import is_integer
from ..records.facts import FACTS
from ..records.signs import ALLOWED, within


def evident(goal: Goal) -> Goals:
    """The context shows that C is defined, and the sign of its gap; or that D is empty."""
    goal.require_evident(goal.conclusion)
    return ()


def rewrite(goal: Goal, to: Relation, factor: Term = ONE) -> Goals:
    """C and k are defined     gap(C) = k*gap(R) in normal form     D |- R
    ------------------------------------------------------------------------ rewrite
                                  D |- C
    The last premise makes R defined, so both forms hold on all of D. The signs of k and of R's gap must give C's.
    """
    context, gap = goal.context, goal.conclusion.gap
    goal.require_defined(gap, factor)
    alike = context.form(gap) == multiply(context.form(factor), context.form(to.gap))
    if not alike and context.form(gap - factor * to.gap).coefficient:
        raise CertificateError(f"{gap} is not {factor} times {to.gap}")
    if not within(sg.times(context.signs(factor), ALLOWED[to.op]), ALLOWED[goal.conclusion.op]):
        raise CertificateError(f"the signs of {factor} and of {to.gap} do not give {goal.conclusion}")
    return (goal.asking(to),)


def via(goal: Goal, bound: Term, strict: bool = False) -> Goals:
    """D |- gap(C) >= b     D |- b >= 0
    ----------------------------------- via
                  D |- C
    If C is strict then so is one premise: the first if `strict`, else the second.
    """
    needs_strict, gap = goal.require_inequality(), goal.conclusion.gap
    first = gap > bound if strict else gap >= bound
    second = bound > 0 if needs_strict and not strict else bound >= 0
    return goal.asking(first), goal.asking(second)


def split(goal: Goal, on: Relation) -> Goals:
    """R is defined     D, R |- C     D, not R |- C
    ----------------------------------------------- split
                        D |- C
    The halves cover D only where R has a value: without the first premise, log(x) <= 0 would lose every x <= 0.
    """
    goal.require_defined(*on.sides)
    return goal.given(on), goal.given(on.negated())


def cut(goal: Goal, lemma: Relation) -> Goals:
    """D |- L     D, L |- C
    ----------------------- cut
            D |- C
    """
    return goal.asking(lemma), goal.knowing(lemma)


def restate(goal: Goal, hypotheses: list[Relation], known: list[Relation]) -> Goals:
    """each of E is evident on D     E |- C
    --------------------------------------- restate
                    D |- C
    E describes a domain that holds D. A variable that no longer occurs need not be an integer.
    """
    for relation in hypotheses + known:
        goal.require_evident(relation)
    return (goal.keeping(hypotheses, known).without_idle_integers(),)


def substitute(goal: Goal, old: Term, new: Term) -> Goals:
    """D |- a == b     D[b for a] |- C[b for a]
    ------------------------------------------- substitute
                      D |- C
    At a point of D both terms have one value, so each changed relation means there what it meant before.
    """
    return goal.asking(old.eq(new)), goal.replacing({old: new})


def name(goal: Goal, variable: Term, value: Term) -> Goals:
    """t is defined     u is new     D[u for t], u == t |- C[u for t]
    ----------------------------------------------------------------- name
                                D |- C
    Each point of D extends by u = t. If t is evidently an integer, so is u.
    """
    goal.require_new(variable)
    if not value.variables <= goal.variables:
        raise CertificateError(f"{value} has a variable that the goal lacks")
    goal.require_defined(value)
    named = goal.replacing({value: variable}).given(variable.eq(value))
    return (named.with_integer(variable.name) if goal.context.shows(is_integer(value)) else named,)


def fact(goal: Goal, name: str, at: list[Term]) -> Goals:
    """P implies Q, a listed fact     D |- P     Q is defined     D, Q |- C
    ----------------------------------------------------------------------- fact
                                    D |- C
    The parts of P are defined once P is proved. A fact also asserts that a series or an integral of its own making converges.
    """
    if name not in FACTS or FACTS[name].__code__.co_argcount != len(at):
        raise CertificateError(f"no fact {name!r} takes {len(at)} terms")
    premises, conclusion = FACTS[name](*at)
    given = {part for term in at for part in term.subterms()}
    limits = (part for part in conclusion.gap.subterms() if part.op == "integral" or (part.op == "sum" and part.last is OO))
    made = set(limits) - given
    assumed = frozenset(part for premise in premises for side in premise.sides for part in side.subterms())
    goal.require_defined(*at, assumed=assumed)
    goal.require_defined(*conclusion.sides, assumed=assumed | made)
    return *map(goal.asking, premises), goal.knowing(conclusion)


def lemma(goal: Goal, statement: Relation, conditions: list[Relation], integers: list[str], at: dict[str, Term]) -> Goals:
    """E |- L     the terms t are defined     D |- E[t]     D, L[t] |- C
    -------------------------------------------------------------------- lemma
                                   D |- C
    The first premise is about all values of its variables, which are reals, so it holds at the values of t.
    """
    general = Goal.on(Domain(tuple(conditions), frozenset(integers)), statement)
    goal.require_real(*(variables_of([statement, *conditions]) | set(integers)) - set(at))
    goal.require_defined(*at.values())
    goal.require_integers(*(var(name).subs(at) for name in integers))
    return general, *(goal.asking(condition.subs(at)) for condition in conditions), goal.knowing(statement.subs(at))
