"""A finished proof as lines of prose: each idea and each goal that it leaves, with the routine folded away."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import takewhile

from ...kernel.goal import Goal
from ...results.sentences import Sentence, as_sentence
from ...terms import ZERO
from ..proving.engine import Engine
from ..proving.plan import DEAD_ENDS, Node
from . import calculus_words, closing_words, step_words
from .outline import Outline
from .passage import Passage, Teller
from .spoken_terms import spoken

MOST_LINES = 150
#: A rule that has no entry is told by its tactic's note, and by the goals that it leaves.
TELLERS: dict[str, Teller] = {
    "evident": closing_words.evidently,
    "combine": closing_words.identity,
    "expand": closing_words.expanded,
    "slide": calculus_words.sliding,
    "chord": calculus_words.concavity,
    "cut": step_words.cutting,
    "lemma": step_words.using_a_lemma,
    "name": step_words.naming,
    "attained": step_words.attaining,
    "fact": step_words.citing,
    "classical": step_words.citing,
    "split": step_words.splitting,
    "cases": step_words.splitting,
    "induct": step_words.inducting,
    "induction": step_words.inducting_over_a_range,
    "generalise": step_words.for_every_index,
    "add_up": step_words.adding_up,
    "termwise": step_words.term_by_term,
    "independence": step_words.by_independence,
}


def explain(engine: Engine, goals: list[Goal]) -> tuple[str, ...]:
    passage = Passage(Outline(engine), _follow, goals[0], goals[0].conclusion)
    try:
        for goal in goals:
            passage.goal = goal
            _defined(passage, engine.proofs[goal])
            lines = passage.aside(engine.proofs[goal]) or _evident(passage, goal)
            if len(goals) > 1:
                passage.say("To show {}:", goal.conclusion)
                passage.because(lines)
            else:
                passage.lines += lines
    except DEAD_ENDS:
        return ("The steps have formulas too large to write out. They are in the certificate.",)
    except Exception as error:  # A proof must not be lost for want of words.
        return (f"A fault in boundcheck ({error!r:.100}) kept the steps from being told. Please report it.",)
    return _shortened(_without_repeats(passage.lines))


def retold(lines: Iterable[str], goal: Goal) -> tuple[str, ...]:
    """Lines that were put together as text, with their formulas made neat."""
    sentences = [as_sentence(line, goal.variables, goal.scope) for line in lines]
    return _shortened([Sentence((p if isinstance(p, str) else spoken(p) for p in each.parts), each.depth) for each in sentences])


def _follow(passage: Passage, start: Node) -> None:
    node: Node | None = start
    while node is not None:
        passage.goal = node.goal
        if node.note:
            # A tactic on real variables speaks of the goal's sides.
            if not node.goal.scope and node.rule:
                passage.restate(node.goal)
            passage.say_note(node)
        if node.summarised:
            return
        if not node.rule:
            node = passage.outline.resolved(node)
        else:
            node = passage.outline.onward(node) or TELLERS.get(node.rule, step_words.any_step)(passage, node)


def _defined(passage: Passage, node: Node) -> None:
    """Why the claim has a value, if that takes a thought. Later goals are defined for like reasons, which go unsaid."""
    if node.tactic == "definedness" and passage.outline.onward(node) and passage.outline.ideas(node.children[0]):
        needed = node.children[0].goal.conclusion
        if needed.op in ("<", ">", "<=", ">="):
            passage.say("Note that {}.", needed)


def _without_repeats(lines: list[Sentence]) -> list[Sentence]:
    kept, seen, place = list[Sentence](), set[tuple[str, ...]](), 0
    while place < len(lines):
        line, place = lines[place], place + 1
        below = tuple(each.deeper(-line.depth) for each in takewhile(lambda each: each.depth > line.depth, lines[place:]))  # noqa: B023
        if len(below) > 2 and below in seen:
            line, place = line.ending(": argue as above."), place + len(below)
        seen.add(below)
        kept.append(line)
    return kept


def _evident(passage: Passage, goal: Goal) -> list[Sentence]:
    wanted = goal.conclusion
    gap = passage.shortest(goal, wanted.gap, factored=True)
    if gap is ZERO:
        parts = passage.parts("The two sides are equal once they are simplified.")
    elif not gap.variables:
        parts = passage.parts("The difference is {}." if gap.op == "num" else "Interval arithmetic gives the sign of {}.", gap)
    elif gap.is_scalar and len(str(gap)) < 200:
        parts = passage.parts(
            "The difference is {}, whose sign is evident" + " from the conditions" * bool(goal.premises) + ".", gap
        )
    else:
        parts = passage.parts(
            "It follows at once from the conditions." if goal.premises or goal.assumptions else "It is evident."
        )
    return [Sentence(parts)]


def _shortened(lines: list[Sentence]) -> tuple[str, ...]:
    """A proof that no one would read to its end loses its deepest levels, and says so."""
    depth = max(line.depth for line in lines)
    while depth and sum(line.depth <= depth for line in lines) > MOST_LINES:
        depth -= 1
    kept = [line for line in lines if line.depth <= depth]
    if len(kept) == len(lines):
        return tuple(lines)
    return tuple(line.ending(": see the certificate.") if line.depth == depth and line.endswith(":") else line for line in kept)
