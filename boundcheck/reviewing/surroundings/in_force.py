"""Which hypotheses are in force at each place, and which of them bear on a step."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from ..notation.clauses import Clause
from ..notation.nodes import ZERO, head_of
from ..notation.vocabulary import CONNECTIVES, ORDERS
from . import cues
from .consequences import of_a_member, of_a_relation
from .cues import Role
from .function_properties import properties
from .hypotheses import Hypothesis, is_called_positive, is_definite, is_unknown, relations
from .passages import Block, Passage, Walk

#: How many hypotheses a step is given: of those near it, and of those from afar.
MOST_NEAR, MOST_FAR = 40, 25
#: For how many formulas the running text is believed: about a plain letter, which is soon used again, and about any other symbol.
LETTERS_LAST, SYMBOLS_LAST = 120, 2500
#: And when it sets a symbol to another or to a number.
SETTINGS_LAST = 15
_LASTING = ("definition", "assumption", "condition", "hypothesis")
_HEDGE = re.compile(r"\b(if|iff|or|when|whenever|otherwise|unless|s\.?t|subject|such|exists|with prob\w*|w\.p)\b|\\exists|^:$")


def is_hedged(clauses: list[Clause], at: int) -> bool:
    """Whether a clause is a condition, or holds only under one that the formula names."""
    words = [clause.lead for clause in clauses[at : at + 2]] + [clauses[at].trail]
    return any(_HEDGE.search(re.sub(r"\(.*\)", "", some.lower())) for some in words)


def put_forward(passage: Passage, clause: Clause, defines: bool = False) -> Iterator[Hypothesis]:
    tokens = passage.formula.tokens
    for left, sign, right, at in relations(clause):
        if is_definite(left) and is_definite(right) and left is not right:
            token = tokens[min(clause.signs[at].place, len(tokens) - 1)]
            is_definition = (sign == ":=" or (defines and sign == "=" and left is clause.sides[0])) and is_unknown(left)
            found = Hypothesis(left, "=" if sign == ":=" else sign, right, token.file, token.line, passage.number, is_definition)
            found = replace(found, is_displayed=passage.formula.is_display, is_link=at > 0 and left is not clause.sides[0])
            yield found
            for each in () if found.is_link else of_a_relation(left, sign, right):
                yield replace(found, defines=False, **each._asdict())
    if [sign.text for sign in clause.signs] == [r"\in"]:
        token = tokens[min(clause.signs[0].place, len(tokens) - 1)]
        for member in (clause.sides[0], *clause.also):
            for left, sign, right, _ in of_a_member(member, clause.sides[1], passage.sets):
                if is_definite(left) and is_definite(right):
                    yield Hypothesis(left, sign, right, token.file, token.line, passage.number)


@dataclass
class _Scope:
    block: Block | None
    held: list[Hypothesis] = field(default_factory=list)
    #: Where the hypotheses start that end with the sentence, and those that end with the case.
    passing: int | None = None
    case: int | None = None


class InForce:
    """Call `enter` with each passage in order, then `bearing_on` for its steps, then `leave`."""

    def __init__(self, walk: Walk) -> None:
        self.walk, self.scopes = walk, [_Scope(None)]
        #: The latest definitions and bounds of each symbol, wherever they stood.
        self.meanings: dict[str, list[Hypothesis]] = defaultdict(list)
        self.statements: list[Block] = []
        self.assumptions: list[Hypothesis] = []
        self.cites: list[str] = []
        self.displays: list[int] = []
        self.stated = cache(self._stated)

    def _stated(self, passage: Passage) -> list[Hypothesis]:
        """What a formula says by itself."""
        defines = passage.role == Role.DEFINED or (
            passage.block is not None and passage.block.kind == "definition" and passage.role != Role.PASSING
        )
        defines |= passage.block is not None and passage.block.role == "algorithm"
        clauses = passage.clauses
        if passage.role == Role.MENTIONED and not passage.formula.labels:
            return []
        # What stands before an arrow may be only supposed, and then so is what follows it.
        if any(clause.lead in CONNECTIVES for clause in clauses[1:]) and not (
            passage.formula.is_display and passage.role == Role.DEDUCED and all(sign.text in ORDERS for sign in clauses[0].signs)
        ):
            return []
        found = [
            h for at, clause in enumerate(clauses) if not is_hedged(clauses, at) for h in put_forward(passage, clause, defines)
        ]
        if len(clauses) == 1 and not clauses[0].signs and is_called_positive(passage.before, passage.after):
            found.append(Hypothesis(clauses[0].sides[0], ">", ZERO, passage.formula.file, passage.formula.line, passage.number))
        return found + list(properties(self.walk.passages, passage.number))

    def _premises(self, statement: Block) -> list[Hypothesis]:
        """What a statement assumes or defines, and never what it concludes."""
        turn = next((passage.number for passage in statement.passages if re.search(r"\bthen\b", passage.before)), -1)
        found = []
        for passage in statement.passages:
            is_assumed = passage.role in (Role.DEFINED, Role.SUPPOSED, Role.PASSING)
            is_premise = is_assumed and (passage.number < turn or not passage.formula.is_display or "where" in passage.before)
            is_premise &= passage.role != Role.PASSING or not re.search(r"\b(exists?|there is|satisfies)\b", passage.sentence)
            found += [h for h in self.stated(passage) if is_premise or h.defines or not passage.clauses[0].signs]
        return found

    def _general(self, source: Passage) -> list[Hypothesis]:
        """What a formula of a statement says for all values of its symbols."""
        equations = [h for h in self._premises(source.blocks[-1]) if h.sign == "=" and h.number != source.number]
        tied = frozenset().union(*[h.left.symbols - h.right.symbols for h in equations])
        return [replace(h, is_general=True, tied=tied) for h in self.stated(source)]

    def enter(self, passage: Passage) -> None:
        shared = 1
        while (
            shared < len(self.scopes)
            and shared <= len(passage.blocks)
            and self.scopes[shared].block is passage.blocks[shared - 1]
        ):
            shared += 1
        for scope in self.scopes[shared:]:
            self._close(scope)
        del self.scopes[shared:]
        for block in passage.blocks[shared - 1 :]:
            statement = self.walk.statement_of(block) if block.role == "proof" else None
            self.scopes.append(_Scope(block, self._premises(statement) if statement else []))
            self.cites = []
        scope, breaks = self.scopes[-1], passage.breaks
        if "sentence" in breaks and scope.passing is not None:
            del scope.held[scope.passing :]
            scope.passing = None
        ends_case = cues.opens_case(passage.before) or "item" in breaks or ("paragraph" in breaks and scope.block is None)
        if scope.case is not None and ends_case and scope.passing is None:
            del scope.held[scope.case :]
            scope.case = None
        if "subsection" in breaks:
            self.scopes[0] = _Scope(None)
            self.cites = []
        if "chapter" in breaks:
            self.statements, self.assumptions = [], []
            self.meanings = defaultdict(
                list,
                {
                    name: [h for h in held if h.is_general or (len(name) > 1 and (h.sign != "=" or h.defines))]
                    for name, held in self.meanings.items()
                },
            )
        self.cites += passage.cites

    def _close(self, scope: _Scope) -> None:
        if scope.block and scope.block.role == "statement":
            self.statements.append(scope.block)

    def leave(self, passage: Passage) -> None:
        scope, role, block = self.scopes[-1], passage.role, passage.block
        found = [] if role == Role.MENTIONED else self.stated(passage)
        # "For i >= 1" limits what is said, but "if" and "for i = 1" make all that follows hang on them.
        is_setting = not passage.formula.is_display and any(h.sign == "=" and not h.right.symbols for h in found)
        is_condition = role == Role.PASSING and (is_setting or re.search(r"\b(if|when|whenever)\b", passage.sentence))
        if found and (role == Role.SUPPOSED or (is_condition and block is not None and block.role == "proof")):
            if scope.case is not None and is_condition and "§" not in passage.sentence:
                del scope.held[scope.case :]
            scope.case = len(scope.held) if scope.case is None else scope.case
        elif found and is_condition and scope.passing is None:
            scope.passing = len(scope.held)
        scope.held += found
        is_lasting = block is None or block.kind in _LASTING or block.role == "algorithm"
        for hypothesis in found if is_lasting and scope.passing is None and (scope.case is None or block) else ():
            self._remember(replace(hypothesis, is_general=True) if block and block.role == "statement" else hypothesis)
        if block is not None and block.kind in _LASTING[1:]:
            self.assumptions += [replace(hypothesis, is_general=True) for hypothesis in found]
        if passage.formula.is_display:
            self.cites = []
            self.displays.append(passage.number)

    def _remember(self, hypothesis: Hypothesis) -> None:
        sides = [hypothesis.left] if hypothesis.sign == "=" else [hypothesis.left, hypothesis.right]
        is_bound = hypothesis.sign != "=" and not (hypothesis.left.symbols and hypothesis.right.symbols)
        # That one symbol equals another, or a number, is seldom meant for long.
        is_meaning = hypothesis.sign == "=" and bool(hypothesis.right.symbols) and not is_unknown(hypothesis.right)
        is_meaning &= hypothesis.defines or hypothesis.is_displayed or len(head_of(hypothesis.left).text) > 1
        for side in sides if is_bound or is_meaning or (hypothesis.is_general and hypothesis.sign != "=") else ():
            if is_unknown(side):
                held = self.meanings[head_of(side).text]
                same = [
                    h
                    for h in held
                    if (h.left, ORDERS[h.sign][0]) == (hypothesis.left, ORDERS[hypothesis.sign][0])
                    and h.number != hypothesis.number
                ]
                held[:] = [h for h in held if h not in same or (h.defines and not hypothesis.defines)][-7:] + [hypothesis]

    def _cited(self, keys: Iterable[str], passage: Passage) -> Iterator[Hypothesis]:
        own = [self.walk.statement_of(block) if block.role == "proof" else block for block in passage.blocks]
        for key in keys:
            target = self.walk.labels.get(key)
            for source in target.passages if isinstance(target, Block) else [target] if target else []:
                is_stated = source.block is not None and source.block.role == "statement"
                if source.block not in own and (is_stated or source.number < passage.number):
                    yield from self._general(source) if is_stated else self.stated(source)

    def bearing_on(
        self, passage: Passage, symbols: frozenset[str], beside: list[Hypothesis], keys: list[str]
    ) -> list[Hypothesis]:
        """The most telling first. `beside` and `keys` are the hypotheses and the citations of the formula itself."""
        later = list(self.walk.following(passage))
        beside = beside + [
            h
            for other in later
            if not re.search(r"\b(if|when|otherwise)\b", other.sentence.rpartition("§")[2])
            for h in self.stated(other)
        ]
        keys = keys + self.cites + [key for other in later for key in other.cites]
        if cues.gives_grounds(passage.after) and not later and "¶" in cues.first_sentence(passage.after.lstrip(" .")):
            keys += self.walk.passages[passage.number + 1].cites[:2] if passage.number + 1 < len(self.walk.passages) else []
        found = [replace(h, bearing="beside") for h in beside]
        found += [replace(h, bearing="cited") for h in self._cited(keys, passage)][:MOST_NEAR]
        held = [h for scope in self.scopes for h in scope.held][::-1]
        linked = symbols.union(*[h.symbols for h in (*found, *held[:12]) if h.symbols & symbols])
        inner = {h for scope in self.scopes[1:] for h in scope.held}
        held = [
            h
            for h in held[:200]
            if h.symbols & linked and (passage.number - h.number <= SETTINGS_LAST or not _is_setting(h) or h in inner)
        ]
        for h in held[:MOST_NEAR]:
            is_far = h not in inner and (len(self.scopes) > 1 or passage.number - h.number > LETTERS_LAST // 2)
            found.append(replace(h, bearing="far" if is_far else "near", is_latest=h.number in self.displays[-2:]))
        distinct: dict[object, Hypothesis] = {}
        for hypothesis in (*found, *self._from_afar(passage, symbols)):
            distinct.setdefault((hypothesis.left, hypothesis.sign, hypothesis.right), hypothesis)
        return list(distinct.values())

    def _from_afar(self, passage: Passage, symbols: frozenset[str]) -> list[Hypothesis]:
        """Definitions and bounds of the step's symbols, standing assumptions, and recent statements that need no hypothesis."""

        def meanings(names: Iterable[str]) -> list[Hypothesis]:
            return [h for name in sorted(names) for h in self.meanings.get(name, ()) if passage.number - h.number <= _lasts(h)]

        direct = sorted(meanings(symbols), key=lambda h: -h.number)
        further = meanings(frozenset().union(*[h.symbols for h in direct]) - symbols)
        own = [self.walk.statement_of(block) for block in passage.blocks]
        blocks = [block for block in self.statements[-8:][::-1] if block not in own and not _is_conditional(block)]
        sources = [source for block in blocks for source in block.passages if source.role in (Role.DEDUCED, Role.SHOWN)]
        stated = [
            h
            for source in sources
            for h in self._general(source)
            if len(h.symbols & symbols) > 1 and (h.sign != "=" or h.right.symbols)
        ]
        return [*direct, *further][:MOST_FAR] + [h for h in self.assumptions[::-1] if h.symbols & symbols][:15] + stated[:10]


def _is_setting(hypothesis: Hypothesis) -> bool:
    return hypothesis.sign == "=" and hypothesis.left.size <= 3 and hypothesis.right.size <= 3


def _lasts(hypothesis: Hypothesis) -> float:
    if hypothesis.is_general:
        return math.inf
    side = hypothesis.left if hypothesis.left.symbols else hypothesis.right
    name = head_of(side).text
    is_plain = (len(name) == 1 and (side.op == "sym" or name.islower())) or (
        side.op == "sym" and hypothesis.sign == "=" and "{" not in name
    )
    return LETTERS_LAST if is_plain else SYMBOLS_LAST


def _is_conditional(statement: Block) -> bool:
    return any(
        re.search(r"\b(if|iff|suppose|assume|when|then|provided|independent)\b", x.before + x.after[:60])
        for x in statement.passages
    )
