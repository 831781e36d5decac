"""Which inline formulas after a comment are claims, and which only set the scene."""

from __future__ import annotations

import re

from ...tex.items import Formula, Text

_ORDERS = {"<", ">", "≤", "≥", "≲", "≳"} | {
    f"\\{name}" for name in "le leq ge geq leqslant geqslant lesssim gtrsim lt gt".split()
}
_RELATIONS = _ORDERS | {"=", "≠", "\\ne", "\\neq", "\\asymp"}
_SENTENCE_END = re.compile(r"(?<!i\.e)(?<!e\.g)[.!?](?: |$)")
#: These words govern the rest of their sentence, up to a "then".
_SUPPOSES = re.compile(r"\b(?:let|suppose|assume|fix|define|consider|choose|take|set)\b(?!.*(?:\bthen\b|;))", re.IGNORECASE)
_CONCLUDES = re.compile(r"\b(?:have|get|obtain|gives|holds|follows|clearly|thus|hence|therefore|so|claim)\b", re.IGNORECASE)
#: These govern the rest of their clause.
_RESTRICTS = re.compile(
    r"\b(?:for|if|when|whenever|where|with|given|since|because|by|using|as|provided|unless|on|case|[a-z]{3,}ing)\b"
    r"(?!.*(?:[,;:]|\b(?:then|(?<!such )that|we|one|gives|yields|holds)\b))",
    re.IGNORECASE,
)


def asserted(passed: list[Text | Formula], *, before_display: bool) -> list[Formula]:
    """The relations that are asserted in the first sentence that asserts any."""
    found: list[Formula] = []
    restricted: list[Formula] = []
    sentence = ""
    for item in passed:
        if isinstance(item, Text):
            *ended, sentence = _SENTENCE_END.split(sentence[-300:] + item.text)
            if ended and (found or restricted):
                return found or restricted[-1:]  # a whole sentence is not made of restrictions
            continue
        # Before a display, an equation most often gives a name.
        relations = _ORDERS if before_display and not _CONCLUDES.search(sentence) else _RELATIONS
        if _states(item, relations) and not _SUPPOSES.search(sentence):
            (restricted if _RESTRICTS.search(sentence) else found).append(item)
        sentence += "$"
    return found


def holds_stray_relation(passed: list[Text | Formula]) -> bool:
    """Whether the prose looks like a formula in an environment that is not known."""
    return any(isinstance(item, Text) and re.search("[<>≤≥]| = ", item.text) for item in passed)


def _states(formula: Formula, relations: set[str]) -> bool:
    depth = 0
    for token in formula.tokens:
        depth += {"{": 1, "}": -1}.get(token.text, 0)
        if not depth and token.text in relations:
            return True
    return bool(formula.problem)
