"""One walk through a document, which gives each formula its words, its environments and its citations."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from ...tex.items import (
    Begin,
    Document,
    End,
    Formula,
    Heading,
    Item,
    Label,
    ListItem,
    Paragraph,
    Reference,
    Text,
    source,
)
from ..notation.clauses import Clause, clauses
from ..notation.lexemes import Unreadable
from ..notation.nodes import head_of
from . import cues
from .consequences import SetOf, sets_defined

#: Statements whose displays are worked out like those of the running text.
_DISCURSIVE = ("remark", "example", "note", "exercise", "solution", "discussion", "comment")


@dataclass(eq=False)
class Block:
    """A statement, a proof or an algorithm."""

    role: str
    kind: str
    passages: list[Passage] = field(default_factory=list)
    #: For a proof, the labels in its title, and the statement before it.
    keys: tuple[str, ...] = ()
    follows: Block | None = None
    #: Before which of the document's formulas it speaks of a contradiction, near or after which a false line may be meant.
    contradictions: list[int] = field(default_factory=list)


@dataclass(eq=False)
class Passage:
    """A formula in its place."""

    formula: Formula
    #: Its place among the document's items, and among its formulas.
    item: int
    number: int
    clauses: list[Clause]
    problem: str
    blocks: tuple[Block, ...]
    #: The words since the formula before it, and the whole of its sentence so far.
    before: str
    sentence: str
    #: What has ended since the formula before it: "sentence", "paragraph", "item", "subsection", "section", "chapter".
    breaks: frozenset[str]
    #: The labels cited since the formula before it.
    cites: list[str]
    #: The latest definition of each set by its conditions.
    sets: dict[str, SetOf]
    after: str = ""

    @property
    def block(self) -> Block | None:
        return self.blocks[-1] if self.blocks else None

    @cached_property
    def role(self) -> cues.Role:
        return cues.role_of(self.sentence, self.formula.is_display, self.after)


@cache
def _parsed(tokens: tuple[str, ...]) -> tuple[list[Clause], str]:
    try:
        return clauses(tokens), ""
    except Unreadable as problem:
        return [], str(problem)


def asides(formula: Formula) -> tuple[list[Clause], list[str]]:
    """The formulas and the citations in a display's tags and words."""
    text = " ".join([source(formula.tokens), *(row.tag for row in formula.rows)])
    inline = [tuple(re.findall(r"\\[A-Za-z]+|\\.|.", found)) for found in re.findall(r"\$([^$]+)\$", text)]
    keys = [key.strip() for found in re.findall(r"\\[A-Za-z]*ref\{([^}]*)\}", text) for key in found.split(",")]
    keys += [key for row in formula.rows for item in row.intertext if isinstance(item, Reference) for key in item.keys]
    return [clause for tokens in inline for clause in _parsed(tokens)[0]], keys


class Walk:
    def __init__(self, document: Document) -> None:
        self.passages: list[Passage] = []
        self.labels: dict[str, Passage | Block] = {}
        self._open: list[Block | None] = []
        self._statement: Block | None = None
        self._before, self._sentence = "", ""
        self._breaks: set[str] = set()
        self._cites: list[str] = []
        self._sets: dict[str, SetOf] = {}
        for at, item in enumerate(document.items):
            self._visit(at, item)
        self._close()
        _parsed.cache_clear()

    def _visit(self, at: int, item: Item) -> None:
        match item:
            case Text():
                self._say(re.sub(r"\s+", " ", item.text.lower()))
            case Formula():
                self._formula(at, item)
            case Reference():
                self._cites += item.keys
                self._say(" ¶ ")
            case Label() if block := next(reversed(self._blocks()), None):
                self.labels[item.key] = block
            case Paragraph() if self._sentence.strip() and not self._sentence.endswith("§"):
                self._breaks.add("paragraph")
            case Paragraph():
                self._break("paragraph")
            case ListItem():
                self._break("item")
                self._say(_words(item.title))
            case Heading():
                self._break(*["paragraph", "item", "subsection", "section", "chapter"][: max(2, 5 - max(item.level, 0))])
                self._say(_words(item.title) + ". ")
                self._sets = {} if "chapter" in self._breaks else self._sets
            case Begin():
                self._begin(item)
            case End() if self._open:
                if block := self._open.pop():
                    self._break("paragraph")
                    self._statement = block if block.role == "statement" and block.kind != "definition" else self._statement

    def _blocks(self) -> tuple[Block, ...]:
        return tuple(block for block in self._open if block)

    def _begin(self, begin: Begin) -> None:
        if begin.role not in ("statement", "proof", "algorithm", "float") or begin.kind in _DISCURSIVE:
            self._open.append(None)
            return
        self._break("paragraph")
        keys = tuple(key for item in begin.title if isinstance(item, Reference) for key in item.keys)
        self._open.append(Block(begin.role, begin.kind, keys=keys, follows=self._statement))

    def _say(self, words: str) -> None:
        self._before += words
        for block in self._blocks() if "contradict" in words else ():
            block.contradictions.append(len(self.passages))
        self._sentence = cues.last_sentence(self._sentence + words)[-400:]
        if cues.ends_sentence(words):
            self._breaks.add("sentence")

    def _break(self, *kinds: str) -> None:
        self._say(" . ")
        self._breaks.update(kinds)

    def _close(self) -> None:
        if self.passages:
            self.passages[-1].after = self._before

    def _formula(self, at: int, formula: Formula) -> None:
        self._close()
        texts = tuple(token.text for token in formula.tokens)
        found, problem = ([], formula.problem) if formula.problem else _parsed(texts)
        if formula.is_display and found and not found[0].stretches[0] and (previous := self._chain_before()):
            found = [replace(found[0], sides=[previous.sides[-1], *found[0].sides[1:]]), *found[1:]]
        passage = Passage(
            formula,
            at,
            len(self.passages),
            found,
            problem,
            self._blocks(),
            self._before,
            self._sentence,
            frozenset(self._breaks),
            self._cites,
            self._sets,
        )
        for clause in found:
            name = head_of(clause.sides[0]).text
            if defined := next(sets_defined(clause), None):
                self._sets = self._sets | {name: defined}
            elif name in self._sets and clause.signs and clause.signs[0].text in ("=", ":="):
                self._sets = {other: kept for other, kept in self._sets.items() if other != name}
        self.passages.append(passage)
        for block in passage.blocks[-1:]:
            block.passages.append(passage)
        self.labels.update(dict.fromkeys(formula.labels, passage))
        self._before, self._breaks, self._cites = "", set(), []
        self._sentence += "§"
        if (
            next((text for text in reversed(texts) if text.strip() and text not in _AFTER_A_STOP), "") == "."
            and "\\right" not in texts[-3:]
        ):
            self._sentence, self._breaks = "", {"sentence"}

    def _chain_before(self) -> Clause | None:
        """The chain that a display goes on with, if it starts with a relation."""
        displays = [passage for passage in self.passages[-8:] if passage.formula.is_display and passage.blocks == self._blocks()]
        return max(reversed(displays[-1].clauses), key=lambda clause: len(clause.signs), default=None) if displays else None

    def statement_of(self, proof: Block) -> Block | None:
        named = (self.labels.get(key) for key in proof.keys)
        return next((block for block in named if isinstance(block, Block)), proof.follows)

    def following(self, passage: Passage) -> Iterator[Passage]:
        """The inline formulas after a display that say what it rests on, as in "where ..." and "since ..."."""
        if not cues.gives_grounds(passage.after):
            return
        for later in self.passages[passage.number + 1 : passage.number + 12]:
            is_first = later.number == passage.number + 1
            if later.formula.is_display or cues.ends_sentence(later.before.lstrip(" .") if is_first else later.before):
                return
            if not is_first and "sentence" in later.breaks:
                return
            yield later


_AFTER_A_STOP = ("\\,", "\\;", "\\:", "~", "\\qedhere", "\\\\", "\\end{aligned}", "\\end{split}")


def _words(items: Iterable[Item]) -> str:
    return "".join(item.text.lower() for item in items if isinstance(item, Text))
