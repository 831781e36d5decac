"""The steps that take a goal apart, in words: lemmas on the way, cases, inductions and sums."""

from __future__ import annotations

from ...kernel.goal import Goal
from ...kernel.opening import outcome_count
from ...results.sentences import Formula
from ...terms import Relation, Term, var
from ..proving.plan import Node
from .calculus_words import turning
from .closing_words import by_real_numbers, evidently, needed_facts
from .neat_terms import unordered
from .outline import ROUTINE, is_side_condition, is_sign_of_a_fold
from .passage import Passage

#: The facts that a reader would use without naming them, by how their names start or end.
_UNSAID = ("sum.", "total.", "integer.", ".keeps", ".reflects")
_ADD, _AVERAGE = "Now add these up.", "Now take means."
_GIVING = {_ADD: "Adding these up gives {}.", _AVERAGE: "Taking means gives {}."}


def _first(passage: Passage, node: Node) -> None:
    """A goal on the way, with its proof."""
    wanted = passage.plainest(node.goal)
    lines = passage.aside(node, wanted)
    if lines and lines[-1] in _GIVING:
        passage.lines += lines[:-1]
        passage.say(_GIVING[lines[-1]], wanted)
    elif lines and not lines[-1].depth and any(passage.is_same(formula, wanted) for formula in lines[-1].formulas):
        passage.lines += lines
    else:
        if not passage.has_just_said(wanted):
            passage.say("Next, {}." if any(line.startswith("First, ") for line in passage.lines) else "First, {}.", wanted)
        passage.because(lines)


def any_step(passage: Passage, node: Node, goals: list[Node] | None = None) -> Node | None:
    """The passage goes on with the last goal that takes an idea. Those before it are told first."""
    goals = node.children if goals is None else goals
    if not goals:
        return None
    *earlier, main = [goal for goal in goals if passage.outline.ideas(goal)] or goals[-1:]
    if main is not goals[-1] and node.note and passage.outline.is_minor(main) and node.rule != "fact":
        main = goals[-1]
    for goal in earlier:
        if not passage.outline.is_minor(goal):
            _first(passage, goal)
    return main


def citing(passage: Passage, node: Node) -> Node | None:
    *premises, rest = node.children
    name = node.arguments["name"]
    if ".reflects" in name and not passage.outline.ideas(rest):
        return any_step(passage, node, premises)
    news = [relation for relation in rest.goal.known if relation not in node.goal.known]
    if news and not node.note and not any(part in name for part in _UNSAID):
        passage.say("Use {}.", passage.listed(news))
    for premise in premises:
        if not passage.outline.is_minor(premise):
            _first(passage, premise)
    return rest


def cutting(passage: Passage, node: Node) -> Node | None:
    (lemma, rest), outline = node.children, passage.outline
    wanted, ideas = lemma.goal.conclusion, outline.ideas(lemma)
    if node.note and passage.has_just_said(wanted):
        is_identity = wanted.op == "==" and node.goal.scope and "induction" not in ideas
        passage.because([] if is_identity or not ideas else passage.aside(lemma))
    elif wanted.op == "==" and ideas & {"add_up", "swap"} and ideas <= {"add_up", "swap", "combine", "note"}:
        _by_linearity(passage, wanted)
    elif wanted.op == "==" and not ideas and rest.rule == "substitute":
        pass
    elif not outline.ideas(rest) and (ideas or (node.tactic and not node.note and rest.rule != "cut")):
        if node.note and ideas <= ROUTINE and is_side_condition(wanted) and node.tactic != "factors":
            return rest
        if lemma.rule != "termwise":
            passage.restate(lemma.goal, "It is enough to show that {}." if ideas else "It is enough that {}, which is evident.")
        return lemma
    elif not outline.is_minor(lemma):
        _first(passage, lemma)
    return rest


def using_a_lemma(passage: Passage, node: Node) -> Node | None:
    (lemma, *conditions, rest), outline = node.children, passage.outline
    is_cited = bool(node.note) and not lemma.rule and not lemma.note
    if is_cited or not outline.ideas(lemma):
        if not is_cited and not any(map(outline.ideas, (*conditions, rest))):
            evidently(passage, node)
            return None
        return any_step(passage, node, [*conditions, rest])
    if lemma.note and lemma.summarised:
        passage.say_note(lemma)
        if not outline.ideas(rest):
            return None
    elif not lemma.rule and not outline.ideas(rest):
        by_real_numbers(passage, node)
        return None
    else:
        own = {name: value for name, value in passage.meanings.items() if name.name not in node.arguments["at"]}
        if lemma.rule == "induct":
            passage.lines += passage.aside(lemma, meanings=own)
        elif not outline.ideas(lemma) <= ROUTINE or not node.note:
            facts = [fact for fact in lemma.goal.hypotheses if fact not in node.goal.hypotheses]
            where = passage.parts(" whenever {}", passage.listed(facts)) if facts else ""
            passage.say("In general, {}{}.", lemma.goal.conclusion, where)
            passage.because(passage.aside(lemma, meanings=own))
    return any_step(passage, node, [*conditions, rest])


def naming(passage: Passage, node: Node) -> Node:
    name, value = node.arguments["variable"], node.arguments["value"]
    if not any(name in formula.sides for line in passage.lines[-3:] for formula in line.formulas):
        passage.say("Write {} for {}.", name, value)
    return node.children[0]


def attaining(passage: Passage, node: Node) -> Node:
    if not node.note:
        passage.say("Let {} be attained at {}.", node.arguments["fold"], node.arguments["index"])
    return node.children[-1]


def _condition(goal: Goal, case: Goal) -> list[Relation | Term]:
    added: list[Relation | Term] = [
        *(r for r in case.hypotheses if r not in goal.hypotheses),
        *(a for a in case.assumptions if a not in goal.assumptions),
    ]
    return added or [case.hypotheses[-1]]


def splitting(passage: Passage, node: Node) -> Node | None:
    ideas = passage.outline.ideas
    possible = [case for case in node.children if case.goal.scope or not case.goal.context.is_empty]
    if not possible:
        evidently(passage, node.children[0])
    if len(possible) <= 1:
        return next(iter(possible), None)
    passage.restate(node.goal)
    if node.rule == "split" and not isinstance(following := turning(passage, node), bool):
        return following
    cases = [
        (passage.listed(_condition(node.goal, case.goal)), passage.aside(case, passage.stated) if ideas(case) else [])
        for case in possible
    ]
    short, *_, long = sorted(cases, key=lambda case: len(case[1]))
    if not long[1]:
        passage.say("Check the cases {}.", passage.listed(condition for condition, _ in cases))
    elif all(lines == long[1] for _, lines in cases):
        passage.lines += long[1]
    else:
        is_lopsided = len(cases) == 2 and len(short[1]) <= 2 and len(short[1]) < len(long[1])
        for condition, lines in [short] if is_lopsided else cases:
            passage.say("If {}:" if lines else "If {}, this is evident.", condition)
            passage.then(lines)
        if is_lopsided:
            passage.say("Now let {}.", long[0])
            passage.lines += long[1]
    return None


def _base_and_step(passage: Passage, n: Term, start: Term, base: Node, step: Node) -> None:
    wanted = base.goal.conclusion
    is_one_value = base.goal.plainly_shows(n >= start)
    first = wanted.subs({n.name: start}) if is_one_value else wanted
    passage.say("Base: for {} it reads {}.", n.eq(start) if is_one_value else n <= start, first)
    passage.because(passage.aside(base, first) if passage.outline.ideas(base) else [])
    passage.say("Step: let {}, and assume it for {}.", n > start, n - 1)
    lines = passage.aside(step, wanted)
    passage.lines += [line.deeper() for line in lines]
    if not lines:
        used = needed_facts(passage, step)
        passage.say("Then {}, which {}.", passage.listed(used) if used else wanted, "gives it" if used else "is evident")
        passage.lines[-1] = passage.lines[-1].deeper()


def inducting(passage: Passage, node: Node) -> None:
    n, (base, *_, step) = var(node.arguments["variable"]), node.children
    passage.say("We show {} by induction on {}.", node.goal.conclusion, n)
    _base_and_step(passage, n, node.arguments["start"], base, step)


def _index_of(node: Node, inside: Goal) -> Term:
    return var(min(inside.integers - node.goal.integers))


def _range(j: Term, binder: Term) -> Formula:
    return Formula((binder.first, j, binder.last), ("<=", "<="))


def inducting_over_a_range(passage: Passage, node: Node) -> Node:
    statement, (*each, rest) = node.arguments["statement"], node.children
    j = _index_of(node, each[0].goal) if each and statement.body.op != "all" else statement.index
    passage.say("We show by induction on {} that {} for {}.", j, statement.at(j), _range(j, statement))
    for goal in each:
        if goal.rule == "split" and goal.arguments["on"] == (j <= statement.first):
            _base_and_step(passage, j, statement.first, *goal.children)
        else:
            passage.say("Assume it below {}.", j)
            passage.lines += [line.deeper() for line in passage.aside(goal)]
    return rest


def adding_up(passage: Passage, node: Node) -> Node | None:
    (each, *_, rest), relation, outline = node.children, node.arguments["relation"], passage.outline
    is_plain = outline.ideas(each) <= ROUTINE
    if is_plain and is_sign_of_a_fold(relation) and (outline.ideas(rest) or node.note):
        return rest
    if is_plain and relation.op == "==":
        _by_linearity(passage, relation)
        return rest
    ending = _termwise(passage, node, each)
    if not outline.ideas(rest):
        passage.say(ending)
        return None
    passage.say(_GIVING[ending], relation)
    return rest


def _by_linearity(passage: Passage, equality: Relation) -> None:
    if len(set(map(unordered, passage.formula(equality).sides))) > 1:
        passage.say("By linearity, {}.", equality)


def _termwise(passage: Passage, node: Node, each: Node) -> str:
    """Tell the goal at one index. The sentence that adds it up is returned."""
    j, is_mean = _index_of(node, each.goal), each.goal.hypotheses[-1].right is outcome_count(node.goal.scope)
    passage.say("{}, {}.", "At each outcome" if is_mean else passage.parts("For each {}", j), each.goal.conclusion)
    passage.because(passage.aside(each))
    return _AVERAGE if is_mean else _ADD


def term_by_term(passage: Passage, node: Node) -> None:
    ending = _termwise(passage, node, node.children[0])
    passage.say("Now multiply these." if node.goal.conclusion.left.op == "prod" else ending)


def for_every_index(passage: Passage, node: Node) -> Node:
    *each, rest = node.children
    for goal in each:
        if not passage.outline.is_minor(goal):
            _termwise(passage, node, goal)
    return rest


def by_independence(passage: Passage, node: Node) -> None:
    passage.say("By independence, {}.", node.goal.conclusion)
