"""Steps that rest on derivatives, in words."""

from __future__ import annotations

from typing import NamedTuple

from ...results.sentences import Formula, Part, Sentence
from ...terms import OO, ZERO, Relation, Term, var
from ..proving.plan import Node
from .passage import Passage

_ORDINALS = ("", "second ", "third ", "fourth ", "fifth ")
_TURNED = str.maketrans("<>", "><")


class _Descent(NamedTuple):
    """A slide, with the slides along the same variable that show its derivative's sign from that of a higher one."""

    slide: Node
    order: int
    #: The sign of that derivative of the subject, and its proof.
    sign: Relation
    proof: list[Sentence]


def _orientation(relation: Relation) -> int:
    """A relation with 0 on the right is told by its left side, which is the gap or minus the gap."""
    return -1 if relation.right is ZERO and relation.op[0] == "<" else 1


def _subject(passage: Passage) -> list[Part]:
    if passage.stated.right is ZERO:
        return ["the left side"]
    gap = passage.formula(passage.stated.gap)
    return ["the difference ", gap] if len(str(gap)) <= 80 else ["the larger side minus the smaller"]


def _next_slide(passage: Passage, node: Node) -> Node | None:
    """The slide that proves this very goal, if only bookkeeping comes first."""
    outline, wanted = passage.outline, node.goal.conclusion
    while not node.note and not node.summarised:
        passage.goal = node.goal
        if node.rule == "slide":
            return node if passage.is_same(node.goal.conclusion, wanted) else None
        if node.rule and not outline.onward(node) and (node.rule not in ("restate", "rewrite")):
            return None
        node = outline.onward(node) or node.children[-1] if node.rule else outline.resolved(node)
    return None


def _place(slide: Node) -> tuple[str, Term, bool]:
    return slide.arguments["variable"], slide.arguments["to"], slide.arguments.get("limit", False)


def _descent(passage: Passage, slide: Node) -> _Descent:
    slope, order, sign = slide.children[-2], 1, _orientation(passage.stated)
    while (higher := _next_slide(passage, slope)) and _place(higher) == _place(slide) and _vanishes(passage, higher):
        sign *= _orientation(slope.goal.conclusion)
        slope, order = higher.children[-2], order + 1
    left, op = slope.goal.conclusion.left, slope.goal.conclusion.op
    is_evident = not passage.outline.ideas(slope)
    derivative = passage.shortest(slope.goal, left if sign > 0 else -left, factored=is_evident)
    stated = Relation(derivative, op if sign > 0 else op.translate(_TURNED), ZERO)
    return _Descent(slide, order, stated, [] if is_evident else passage.aside(slope, stated))


def _vanishes(passage: Passage, slide: Node) -> bool:
    end = slide.children[-1].goal
    return passage.shortest(end, end.conclusion.gap, factored=True) is ZERO


def _derivative(passage: Passage, order: int, x: Term) -> list[Part]:
    name = f"{_ORDINALS[order - 1]}derivative" if order <= len(_ORDINALS) else f"derivative of order {order}"
    return passage.parts("As a function of {}, {} has the {}", x, _subject(passage), name)


def _where(slide: Node) -> Relation:
    x, to = var(slide.arguments["variable"]), slide.arguments["to"]
    return x > to if slide.arguments["side"] > 0 else x < to


def _end(passage: Passage, x: Term, to: Term, is_limit: bool) -> list[Part]:
    return passage.parts("as {}", Formula((x, to), ("->",))) if is_limit else passage.parts("at {}", x.eq(to))


def _value(passage: Passage, end: Node) -> Relation:
    """What is to be shown of the subject at an end."""
    sign, wanted = _orientation(passage.stated), end.goal.conclusion
    value = passage.shortest(end.goal, sign * wanted.gap, factored=not passage.outline.ideas(end))
    return Relation(value, wanted.op.replace(*("<>" if sign > 0 else "><")), ZERO)


def _at_the_end(passage: Passage, descent: _Descent) -> Node | None:
    (name, to, is_limit), end = _place(descent.slide), descent.slide.children[-1]
    place, extreme = _end(passage, var(name), to, is_limit), "least" if _orientation(passage.stated) > 0 else "greatest"
    subject = "the left side" if passage.stated.right is ZERO else "the difference"
    if descent.order == 1:
        opening = passage.parts("So {} is {} {}", subject, extreme, place)
    else:
        lower = "The first derivative vanishes" if descent.order == 2 else "The lower derivatives vanish"
        opening = passage.parts("{} {}. So {} is {} there", lower, place, subject, extreme)
    value, verb = _value(passage, end), "tends to" if is_limit else "equals"
    if not passage.outline.ideas(end):
        passage.say("{}, and {} {}.", opening, verb, value if value.left.op != "num" else value.left)
        return None
    passage.say("{}, and it remains to show that {}.", opening, value)
    passage.stated = value
    return end


def sliding(passage: Passage, node: Node) -> Node | None:
    passage.restate(node.goal)
    descent, where = _descent(passage, node), _where(node)
    opening = _derivative(passage, descent.order, var(node.arguments["variable"]))
    passage.say("{} {}{}.", opening, descent.sign, passage.parts(" for {}", where) if where.right not in (OO, -OO) else "")
    passage.because(descent.proof)
    return _at_the_end(passage, descent)


def turning(passage: Passage, split: Node) -> Node | bool | None:
    """Two cases that slide to one point from both sides, told as one. False if they are not such."""
    slides = [slide for case in split.children if (slide := _next_slide(passage, case))]
    if len(slides) < 2 or _place(slides[0]) != _place(slides[1]) or slides[0].arguments["side"] == slides[1].arguments["side"]:
        return False
    ends = [slide.children[-1] for slide in slides]
    if any(map(passage.outline.ideas, ends)) and passage.aside(ends[0]) != passage.aside(ends[1]):
        return False
    one, other = (_descent(passage, slide) for slide in slides)
    if one.order != other.order:
        return False
    opening = _derivative(passage, one.order, var(slides[0].arguments["variable"]))
    if one.sign.op == other.sign.op and one.proof == other.proof:
        passage.say("{} {}.", opening, one.sign)
        passage.because(one.proof)
    elif not one.proof and not other.proof:
        signs = [passage.parts("{} for {}", _in_words(each.sign.op), _where(each.slide)) for each in (one, other)]
        passage.say("{} {}, which is {} and {}.", opening, one.sign.left, *signs)
    else:
        passage.say("{} {}.", opening, one.sign.left)
        for each in (one, other):
            passage.say("For {} this is {}.", _where(each.slide), _in_words(each.sign.op))
            passage.because(each.proof)
    return _at_the_end(passage, one)


def _in_words(op: str) -> str:
    return {">": "positive", ">=": "at least 0", "<": "negative", "<=": "at most 0"}[op]


def concavity(passage: Passage, node: Node) -> None:
    passage.restate(node.goal)
    *_, bend, low, high = node.children
    x, sign, is_evident = var(node.arguments["variable"]), _orientation(passage.stated), not passage.outline.ideas(bend)
    second = passage.shortest(bend.goal, sign * bend.goal.conclusion.left, factored=is_evident)
    stated = second <= 0 if sign > 0 else second >= 0
    passage.say("{} {}.", _derivative(passage, 2, x), stated)
    passage.because([] if is_evident else passage.aside(bend, stated))
    passage.say("So it is {} at an end.", "concave, and least" if sign > 0 else "convex, and greatest")
    for key, end in (("low", low), ("high", high)):
        is_limit, value = node.arguments.get(f"{key}_limit", False), _value(passage, end)
        place = _end(passage, x, node.arguments[key], is_limit)
        passage.say("It {} {} {}.", "tends to" if is_limit else "is", value.left if value.left.op == "num" else value, place)
        passage.because(passage.aside(end, value) if passage.outline.ideas(end) else [])
