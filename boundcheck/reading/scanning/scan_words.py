"""What every notation shares: the list of tokens, and the scanning of English words and of named sets."""

from __future__ import annotations

import re
import unicodedata

from .descriptions import ALMOST_SURELY, BEFORE_A_CONSTANT, PROPERTY, WITH_A_CONSTANT, word_of
from .symbols import SET_NAMES, SUPERSCRIPTS, WORDS
from .tokens import CLOSERS, Source, Token

_SET_AFTER_IN = re.compile(r"(?:the\s+)?(?:([RZNQC])\1?|(reals|integers|naturals))(?![A-Za-z(\[])")
_SET_SCRIPT = re.compile(r"(?:[_^]?(?:\+\+?|\*|0|[>≥]=?[01])|[₊⁺₀])*")
_SPACE_SIZE = re.compile(r"\^([A-Za-z]|[0-9]+)(?!\w)|\^\((\w+)\s*[x×*]\s*(\w+)\)|([ᵈⁿᵏᵐ²³])(?:ˣ(.))?")
_AFTER_A_PROPERTY = re.compile(r"\s*(?:$|[,;.:)\]}$\\∀]|[A-Za-z]{2}|[A-Za-z]-)")
_NEXT = re.compile(r"\s*(.?)", re.DOTALL)


class WordScanner:
    """Each `scan_...` method looks at the text from `at` up to `end`, adds tokens, and returns where it stopped."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.end = len(source.text)
        self.tokens: list[Token] = []

    def add(self, kind: str, value: str, start: int, end: int, style: str = "") -> int:
        self.tokens.append(Token(kind, value, start, end, style))
        return end

    def add_structural(self, kind: str, value: str, start: int, end: int) -> int:
        self.tokens.append(Token(kind, value, start, end, is_structural=True))
        return end

    def refuse(self, start: int, end: int, cause: str, remedy: str) -> int:
        """Not an error yet: it may stand in an aside, or in a quantity that is given a name."""
        self.tokens.append(Token("UNKNOWN", "".join(self.text[start:end].split()), start, end, complaint=(cause, remedy)))
        return end

    def match(self, pattern: re.Pattern[str], at: int) -> re.Match[str] | None:
        return pattern.match(self.text, at, self.end)

    def next_character(self, at: int) -> str:
        return found[1] if (found := self.match(_NEXT, at)) else ""

    @property
    def last(self) -> Token:
        return self.tokens[-1] if self.tokens else Token("START", "", 0, 0)

    def scan_set(self, at: int) -> int | None:
        if self.last.type == "RELATION" and self.last.value == "in" and (found := self.match(_SET_AFTER_IN, at)):
            return self.add_set(found[1] or SET_NAMES[found[2].title()], at, found.end())
        return None

    def add_set(self, name: str, start: int, end: int) -> int:
        if name == "R" and not self.source.latex and (size := self.match(_SPACE_SIZE, end)):
            sizes = "×".join(SUPERSCRIPTS.get(each, each) for each in size.groups() if each)
            return self.add("SET", f"R^{sizes}", start, size.end())
        script = found[0] if (found := self.match(_SET_SCRIPT, end)) else ""
        suffix = unicodedata.normalize("NFKC", script.replace("₊", "_+").replace("⁺", "^+")).replace("≥", ">=")
        return self.add("SET", name + suffix, start, end + len(script))

    def scan_property(self, at: int) -> int | None:
        """A word such as `vector` or `-smooth`, where it follows what it describes. Elsewhere it may be a variable."""
        found = self.match(PROPERTY, at)
        before = next((token for token in reversed(self.tokens[-6:]) if token.type != "SEP"), None)
        if not found or before is None:
            return None
        word, is_adjacent = word_of(found), before is self.last or self.last.is_separator("row")
        follows = before.type in ("PROPERTY", "KIND", "COPULA") or (
            is_adjacent and before.type in ("NAME", "SET", "POSTFIX", *CLOSERS)
        )
        if re.match(r"an?\s", found[0]) and not is_adjacent:  # `A psd, a vector` is about a
            return None
        if found["hyphen"]:
            follows = word in WITH_A_CONSTANT and is_adjacent and (self.source.latex or before.end == at)
        ends = self.match(_AFTER_A_PROPERTY, found.end()) or (word in WITH_A_CONSTANT and self.next_character(found.end()) == "(")
        return self.add("PROPERTY", word, at, found.end(), "hyphen" if found["hyphen"] else "") if follows and ends else None

    def scan_words(self, at: int) -> int | None:
        if self.source.conditions and self.tokens and (idle := self.match(ALMOST_SURELY, at)):
            return idle.end()
        if end := self.scan_property(at):
            return end
        found = self.match(WORDS, at)
        if not found or not found.lastgroup:
            copula = BEFORE_A_CONSTANT.match(self.text, at)
            return self.add("COPULA", "", at, min(copula.end(), self.end)) if copula else None
        kind, _, value = found.lastgroup.partition("_")
        if kind == "UNKNOWN":
            return self.refuse(at, found.end(), "a negation is not read", "Write the opposite relation.")
        if kind == "KIND":
            value = re.sub(r"non-?\s?", "non", found[0])
            if self.last.value in ("a", "an") and len(self.tokens) > 1 and self.tokens[-2].type == "NAME":
                self.tokens.pop()  # the article in "n a positive integer"
            if self.last.type == "NAME" and self.next_character(found.end()) in ("<", ">", "≤", "≥"):  # "n integer >= 5"
                self.tokens.insert(-1, Token(kind, value, self.last.start, found.end()))
                return found.end()
        return self.add(kind, value.replace("_", " "), at, found.end())
