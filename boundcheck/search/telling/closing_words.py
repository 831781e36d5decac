"""The steps that close a goal, in words: what is evident, an exact identity, and a lemma about real numbers."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ...kernel.arrays.expansion import expansion_in
from ...kernel.evident.quotients import Quotients, difference
from ...kernel.goal import Goal
from ...results.sentences import Formula
from ...terms import ONE, ZERO, Relation, Term, fresh_name, var, variables_of
from ..proving.plan import DEAD_ENDS, Node
from .neat_terms import neat, summands, written
from .outline import ROUTINE
from .passage import Passage

#: An identity with more characters than this is left to the certificate, and a shorter term than this needs no name.
LONGEST_IDENTITY, LONGEST_UNNAMED = 900, 16
MOST_FACTS = 10


def factored(passage: Passage, goal: Goal) -> Term | None:
    """The gap as a product, if that shows what the goal as it is written does not."""
    gap = goal.conclusion.gap
    found = passage.shortest(goal, gap, factored=True)
    parts = summands(found)
    is_product = len(parts) == 1 and any(base.op in ("add", "sub") for base, _ in parts[0][1]) and len(str(found)) < 200
    return found if is_product and len(summands(passage.stated.gap)) > 1 else None


def evidently(passage: Passage, node: Node) -> None:
    goal, wanted = node.goal, node.goal.conclusion
    if not goal.scope and goal.context.is_empty:
        passage.say("The conditions contradict each other.")
    elif not passage.is_same(passage.stated, wanted):
        left, right = passage.formula(wanted).sides
        if neat(left - right) is ZERO or passage.shortest(goal, wanted.gap) is ZERO:
            passage.say("The two sides are then equal.")
        elif not passage.has_just_said(wanted) and wanted not in goal.known:
            product = factored(passage, goal) if wanted.right is ZERO else None
            shown = passage.plainest(goal) if product is None or wanted.op[0] == "<" else Relation(product, wanted.op, ZERO)
            passage.say("What is left, {}, is evident.", shown)
    elif not passage.lines and (product := factored(passage, goal)):
        passage.say("The difference is {}.", product)


def needed_facts(passage: Passage, start: Node) -> list[Relation]:
    """For a proof with no idea in it: those of the derived facts from which its last goal is evident."""
    node = start
    while (node := passage.outline.resolved(node)).children:
        node = node.children[-1]
    goal, needed = node.goal, list(node.goal.known)
    with suppress(*DEAD_ENDS):
        for fact in goal.known if len(needed) <= MOST_FACTS else ():
            fewer = [other for other in needed if other != fact]
            needed = fewer if replace(goal, known=tuple(fewer)).context.shows(goal.conclusion) else needed
    return needed if len(needed) <= MOST_FACTS else []


def _has_factor(term: Term, factor: Term) -> bool:
    is_odd_power = term.op == "pow" and term.args[1].op == "num" and term.args[1].value % 2 == 1
    inside = term.args[:1] if is_odd_power else term.args if term.op in ("mul", "div", "neg") else ()
    return term is factor or any(_has_factor(part, factor) for part in inside)


def _multiplied_out(goal: Goal, term: Term) -> Term:
    """As the rule `combine` sees it, which reads the sign off the monomials."""
    quotients = Quotients(goal.context, [term])
    unknowns = [unknown.term for unknown in quotients.unknowns]

    def polynomial(found: Any) -> Term:
        return written(
            (Fraction(int(c.p), int(c.q)), tuple((x, int(k)) for x, k in zip(unknowns, degrees, strict=False) if k))
            for degrees, c in found.terms()
        )

    above, below = quotients(term)
    return neat(polynomial(above) / polynomial(below))


def expanded(passage: Passage, node: Node) -> None:
    goal = node.goal
    if passage.lines and "expand" in passage.lines[-1] and goal.conclusion.op != "==":
        gap = neat(goal.context.form(expansion_in(goal.context).real(goal.conclusion.gap)).term)
        passage.say("They are equal." if gap is ZERO else "The difference comes to {}.", *[gap] * (gap is not ZERO))


def _made_direct(goal: Goal, multiplier: Term, terms: list[Term]) -> tuple[Term, list[Term]] | None:
    """The terms that use the denial of the goal, taken over to the multiplier, if that leaves it evidently positive."""
    gap = goal.conclusion.gap
    denying = [term for term in terms if _has_factor(term, gap)]
    if not denying and not _has_factor(multiplier, gap) and multiplier is not ZERO:
        return multiplier, terms
    mark = var(fresh_name("D", goal.variables))
    factor = neat(multiplier - sum((term.replace({gap: mark}) / mark for term in denying), ZERO)).replace({mark: gap})
    is_positive = goal.conclusion.op not in ("==", "!=") and not goal.obstacle(factor) and goal.context.shows(factor > 0)
    return (factor, [term for term in terms if term not in denying]) if is_positive else None


def identity(passage: Passage, node: Node) -> None:
    if node.note:
        return
    passage.restate(node.goal)
    goal, wanted, multiplier = node.goal, node.goal.conclusion, node.arguments.get("multiplier", ONE)
    given = node.arguments["summands"]
    remainder = _multiplied_out(goal, difference(multiplier * wanted.gap, given))
    terms = [term for term in (*given, remainder) if passage.shortest(goal, term, factored=True) is not ZERO]
    direct = None if wanted.op == "!=" else _made_direct(goal, multiplier, terms)
    if sum(len(str(term)) for term in terms) > LONGEST_IDENTITY:
        passage.say("This follows from an exact identity of {} terms, which the certificate lists.", len(terms))
    elif direct is None:
        _absurd(passage, goal, [*terms, -multiplier * wanted.gap])
    else:
        multiplier, terms = direct
        subject = "left side" if passage.stated.right is ZERO and passage.stated.op[0] != "<" else "difference"
        scaled = passage.parts("The {}{}", subject, "" if multiplier is ONE else passage.parts(", times {},", multiplier))
        if wanted.op == "==":
            reason = "which is 0 by the conditions"
        elif len(terms) > 1:
            reason = "where no term is negative" + " and not all are 0" * (wanted.op in ("<", ">"))
        else:
            reason = "which is positive" if wanted.op in ("<", ">") else "which is not negative"
        passage.say("{} is {}, {}.", scaled, passage.sum_of(terms), reason)


def _absurd(passage: Passage, goal: Goal, terms: list[Term]) -> None:
    """The terms add up to 0, and cannot if the goal fails."""
    wanted, excess = goal.conclusion, var(fresh_name("D", goal.variables | variables_of(passage.meanings.values())))
    named = [term.replace({wanted.gap: -excess}) if wanted.gap.args else term for term in terms]
    total = passage.sum_of([term for term in named if neat(term) is not ZERO])
    if wanted.gap.args:
        op = wanted.negated().op.replace("<", ">")
        passage.say("Suppose not, so that {}.", Formula((excess, -wanted.gap, ZERO), ("=", op)))
    else:
        passage.say("Suppose not, so that {}.", wanted.negated())
    if wanted.op in ("==", "!="):
        passage.say("Then {} cannot be 0, by the signs of its factors. Yet it expands to 0.", total)
    else:
        passage.say("Then no term of {} is negative, and not all are 0. Yet it expands to 0.", total)


def by_real_numbers(passage: Passage, node: Node) -> None:
    """The goal is a case of a lemma with variables for its sums, entries and norms. The short ones are put back."""
    lemma, at = node.children[0], node.arguments["at"]
    values = {var(name): value.replace(passage.meanings) for name, value in at.items()}
    named = [name for name, value in values.items() if len(str(passage.formula(value))) > LONGEST_UNNAMED]
    moved = {var(step.arguments["variable"]) for step in passage.outline.steps(lemma) if step.rule in ("slide", "chord")}
    named += [name for name, value in values.items() if name in moved and value.op not in ("entry", "var") and name not in named]
    meanings = {**passage.meanings, **{name: value for name, value in values.items() if name not in named}}
    if not lemma.goal.conclusion.variables and passage.outline.ideas(lemma) <= ROUTINE:
        passage.say("This contradicts the conditions.")
        return
    lines = passage.aside(lemma, meanings=meanings)
    used = lemma.goal.conclusion.variables | variables_of(side for line in lines for f in line.formulas for side in f.sides)
    idle = {name.name for name in named} - used
    if named := [name for name in named if name.name in used]:
        passage.say("Write {}.", passage.listed(passage.parts("{} for {}", name, values[name]) for name in named))
        outer, passage.meanings = passage.meanings, meanings
        facts = [fact for fact in lemma.goal.hypotheses if len(fact.variables) > 1 and not fact.variables & idle]
        facts = [fact for fact in facts if fact.variables & variables_of(named)]
        passage.say("{} need {}.", passage.parts("Given {}, we", passage.listed(facts)) if facts else "We", lemma.goal.conclusion)
        passage.meanings = outer
    else:
        passage.restate(node.goal)
    passage.lines += lines
